(** * Counterexamples to the false claims, as the Python states them

    Formulas.v is generated from the claims' SymPy statements on every run, and statements.txt
    shows it as Coq reads it. Symbols are bound in the order of their names. A claim that holds has
    a generated certificate instead.

    Main results: for a claim false.name, the theorem false_name, which is its negation. *)

From BayesProof Require Import Sums.
From BayesProof Require Formulas.

Theorem false_zero_row_loss_is_zero_one : Formulas.false_zero_row_loss_is_zero_one.
Proof. intros Hclaim. specialize (Hclaim (1 / 5) (3 / 5) (1 / 5)). by_cases; lra. Qed.

Theorem false_plug_in_constant_below_two : Formulas.false_plug_in_constant_below_two.
Proof. intros Hclaim. specialize (Hclaim 0 (1 / 2) 1). by_cases; lra. Qed.

Theorem false_squared_error_on_codes_is_bayes : Formulas.false_squared_error_on_codes_is_bayes.
Proof. intros Hclaim. specialize (Hclaim (2 / 5) (1 / 5) (2 / 5)). by_cases; lra. Qed.
