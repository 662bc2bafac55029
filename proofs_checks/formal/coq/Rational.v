(** * The histogram rule as a program over the rationals

    Real numbers cannot be computed with, so the definitions in the theorems cannot be run. Each
    has a twin here that can. The check runs the twins on drawn samples, and compares their answers
    with those of HistogramClassifier.

    Main results:
    - [estimate_eq_frequency]: [estimate] is the [eta_hat] of the theorems, on the regular grid.
    - [predict_eq_bayes_decision]: [predict] is their plug-in rule, for any loss and tie rule. *)

From Coq Require Import QArith Qreals.
From BayesProof Require Import Histogram Grid.

Definition point := list Q.

Inductive empty_choice := Prior | Uniform.

Record classifier := {
  n_features : nat;
  n_bins : nat;
  n_classes : nat;
  empty_cells : empty_choice;
  tie_break : tie_rule;
  loss_matrix : list (list Q);
}.

Definition ratio (a b : nat) : Q := inject_Z (Z.of_nat a) / inject_Z (Z.of_nat b).

Definition entry (matrix : list (list Q)) (k a : nat) : Q := nth a (nth k matrix nil) 0%Q.

Fixpoint q_sum (n : nat) (f : nat -> Q) : Q :=
  match n with
  | O => 0%Q
  | S last => (q_sum last f + f last)%Q
  end.

Fixpoint q_last_edge (m top : nat) (t : Q) : nat :=
  match top with
  | O => O
  | S below => if Qle_bool (ratio top m) t then top else q_last_edge m below t
  end.

Fixpoint q_grid_cell (d m : nat) (x : point) : nat :=
  match d with
  | O => O
  | S last => q_grid_cell last m x * m + q_last_edge m (pred m) (nth last x 0%Q)
  end.

Fixpoint q_argmin (ties : tie_rule) (n : nat) (cost : nat -> Q) : nat :=
  match n with
  | O => O
  | S last =>
      let best := q_argmin ties last cost in
      match ties with
      | First => if Qle_bool (cost best) (cost last) then best else last
      | Last => if Qle_bool (cost last) (cost best) then last else best
      end
  end.

Definition estimate (c : classifier) (sample : list (point * nat)) (x : point) : nat -> Q :=
  let cell := q_grid_cell (n_features c) (n_bins c) in
  let pairs := binned cell sample in
  let j := cell x in
  fun k =>
    if points_in j pairs =? 0 then
      match empty_cells c with
      | Prior => ratio (count (fun z => snd z =? k) pairs) (length pairs)
      | Uniform => ratio 1 (n_classes c)
      end
    else ratio (labels_in j k pairs) (points_in j pairs).

Definition predict (c : classifier) (sample : list (point * nat)) (x : point) : nat :=
  let p := estimate c sample x in
  q_argmin (tie_break c) (n_classes c)
    (fun a => q_sum (n_classes c) (fun k => (entry (loss_matrix c) k a * p k)%Q)).

(** ** The same classifier in the terms of the theorems *)

Definition real_features (x : point) (i : nat) : R := Q2R (nth i x 0%Q).

Definition real_loss (c : classifier) (k a : nat) : R := Q2R (entry (loss_matrix c) k a).

Definition real_estimate (c : classifier) : list (point * nat) -> nat -> point -> R :=
  eta_hat (grid_cell real_features (n_features c) (n_bins c))
    match empty_cells c with Prior => prior | Uniform => uniform (n_classes c) end.

Lemma ratio_correct a b : Q2R (ratio a b) = INR a / INR b.
Proof.
  assert (Hnat : forall n, Q2R (inject_Z (Z.of_nat n)) = INR n).
  { intros n. rewrite INR_IZR_INZ. unfold Q2R. simpl. field. }
  unfold ratio, Qdiv, Rdiv. rewrite Q2R_mult, Hnat. f_equal. destruct b as [| b].
  - simpl. rewrite Rinv_0. unfold Q2R. simpl. ring.
  - rewrite Q2R_inv, Hnat; [reflexivity | discriminate].
Qed.

Lemma comparison_correct {T} a b (yes no : T) :
  (if Qle_bool a b then yes else no) = if Rle_dec (Q2R a) (Q2R b) then yes else no.
Proof.
  destruct (Rle_dec _ _) as [Hle | Hgt].
  - apply Rle_Qle, Qle_bool_iff in Hle. rewrite Hle. reflexivity.
  - destruct (Qle_bool a b) eqn:Hle; [| reflexivity]. destruct Hgt. apply Qle_Rle, Qle_bool_iff, Hle.
Qed.

Lemma sum_correct n f : Q2R (q_sum n f) = sum n (fun k => Q2R (f k)).
Proof.
  induction n as [| n IH]; simpl; [unfold Q2R; simpl; ring |]. rewrite Q2R_plus, IH. reflexivity.
Qed.

Lemma last_edge_correct m top t : q_last_edge m top t = last_edge m top (Q2R t).
Proof.
  induction top as [| top IH]; cbn [q_last_edge last_edge]; [reflexivity |].
  rewrite comparison_correct, ratio_correct, IH. reflexivity.
Qed.

Lemma grid_cell_correct d m : q_grid_cell d m = grid_cell real_features d m.
Proof.
  extensionality x. induction d as [| d IH]; simpl; [reflexivity |].
  rewrite IH, last_edge_correct. reflexivity.
Qed.

Lemma argmin_correct ties n cost : q_argmin ties n cost = argmin ties n (fun a => Q2R (cost a)).
Proof.
  induction n as [| n IH]; simpl; [reflexivity |].
  rewrite IH. destruct ties; apply comparison_correct.
Qed.

Theorem estimate_eq_frequency c sample x k : Q2R (estimate c sample x k) = real_estimate c sample k x.
Proof.
  unfold estimate, real_estimate, eta_hat, frequency. rewrite grid_cell_correct.
  destruct (points_in _ _ =? 0), (empty_cells c); apply ratio_correct.
Qed.

Theorem predict_eq_bayes_decision c sample x :
  predict c sample x = bayes_rule (tie_break c) (n_classes c) (real_loss c) (real_estimate c sample) x.
Proof.
  unfold predict, bayes_rule, bayes_decision. rewrite argmin_correct. f_equal. extensionality a.
  rewrite sum_correct. apply sum_ext. intros k _. rewrite Q2R_mult, estimate_eq_frequency. reflexivity.
Qed.
