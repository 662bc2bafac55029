(** * Bayes decisions, for any number of classes and any loss

    [loss k a] is the cost of deciding [a] when the class is [k]. [eta k x] is P(Y = k | X = x).

    Main results:
    - [bayes_decision_is_best]: at one point, no decision has less conditional risk.
    - [bayes_le_any_rule], [bayes_le_any_randomised_rule]: no rule has less risk.
    - [argmin_eq_argmax]: under the 0-1 loss, the best decisions are the likeliest classes.
    - [risk_eq_mean_conditional_risk]: [risk] is the mean loss of the rule against the label. *)

From BayesProof Require Export Expectation.

Inductive tie_rule := First | Last.

(** The index below [n] at which [cost] is least. *)
Fixpoint argmin (ties : tie_rule) (n : nat) (cost : nat -> R) : nat :=
  match n with
  | O => O
  | S last =>
      let best := argmin ties last cost in
      match ties with
      | First => if Rle_dec (cost best) (cost last) then best else last
      | Last => if Rle_dec (cost last) (cost best) then last else best
      end
  end.

Definition zero_one (k a : nat) : R := 1 - indicator (a =? k).

Definition conditional_risk (K : nat) (loss : nat -> nat -> R) (p : nat -> R) (a : nat) : R :=
  sum K (fun k => loss k a * p k).

Definition bayes_decision ties K loss (p : nat -> R) : nat :=
  argmin ties K (conditional_risk K loss p).

(** The rule that takes [eta] for the truth. With an estimate for [eta] it is the plug-in rule. *)
Definition bayes_rule {A} ties K loss (eta : nat -> A -> R) (x : A) : nat :=
  bayes_decision ties K loss (fun k => eta k x).

Definition posterior {A} (P : Expectation A) (K : nat) (eta : nat -> A -> R) : Prop :=
  (forall k, (k < K)%nat -> integrable P (eta k))
  /\ (forall x, probability_vector K (fun k => eta k x)).

Definition risk {A} (P : Expectation A) K loss (eta : nat -> A -> R) (rule : A -> nat) : R :=
  P (fun x => conditional_risk K loss (fun k => eta k x) (rule x)).

Definition excess_risk {A} (P : Expectation A) K loss eta (rule : A -> nat) : R :=
  risk P K loss eta rule - risk P K loss eta (bayes_rule Last K loss eta).

(** ** At one point *)

Lemma argmin_range ties n cost : (argmin ties n cost <= pred n)%nat.
Proof. induction n; simpl; [lia |]. destruct ties; by_cases; lia. Qed.

Lemma argmin_le ties n cost a : (a < n)%nat -> cost (argmin ties n cost) <= cost a.
Proof.
  induction n as [| n IH]; intros Ha; [lia |].
  assert (a = n \/ cost (argmin ties n cost) <= cost a) as [-> | Hbest].
  { destruct (Nat.eq_dec a n); [left; assumption | right; apply IH; lia]. }
  all: simpl; destruct ties; by_cases; lra.
Qed.

Lemma bayes_decision_range ties K loss p : (0 < K)%nat -> (bayes_decision ties K loss p < K)%nat.
Proof. pose proof (argmin_range ties K (conditional_risk K loss p)). unfold bayes_decision. lia. Qed.

Theorem bayes_decision_is_best ties K loss p a :
  (a < K)%nat ->
  conditional_risk K loss p (bayes_decision ties K loss p) <= conditional_risk K loss p a.
Proof. apply argmin_le. Qed.

Lemma least_le_mixture K (cost weight : nat -> R) least :
  probability_vector K weight -> (forall a, (a < K)%nat -> least <= cost a) ->
  least <= sum K (fun a => weight a * cost a).
Proof.
  intros [Hweight Htotal] Hleast.
  replace least with (sum K (fun a => least * weight a)) by (rewrite sum_scale, Htotal; ring).
  apply sum_le. intros a Ha. specialize (Hweight a Ha). specialize (Hleast a Ha). nra.
Qed.

Lemma zero_one_risk K p a : (a < K)%nat -> conditional_risk K zero_one p a = sum K p - p a.
Proof.
  intros Ha. rewrite <- (sum_pick K a p Ha), <- sum_sub.
  apply sum_ext. intros k _. unfold zero_one. ring.
Qed.

Theorem argmin_eq_argmax K p a :
  (a < K)%nat ->
  (forall b, (b < K)%nat -> conditional_risk K zero_one p a <= conditional_risk K zero_one p b)
  <-> (forall b, (b < K)%nat -> p b <= p a).
Proof.
  intros Ha. split; intros Hbest b Hb; specialize (Hbest b Hb).
  - rewrite !zero_one_risk in Hbest by assumption. lra.
  - rewrite !zero_one_risk by assumption. lra.
Qed.

(** ** Over a distribution *)

Section Risk.
  Context {A : Type} (P : Expectation A) (K : nat) (loss : nat -> nat -> R).
  Context (eta : nat -> A -> R) (Heta : forall k, (k < K)%nat -> integrable P (eta k)).

  Lemma integrable_conditional_risk a :
    integrable P (fun x => conditional_risk K loss (fun k => eta k x) a).
  Proof. unfold conditional_risk. integrability. Qed.

  Lemma integrable_rule_risk rule :
    discrete P K rule -> integrable P (fun x => conditional_risk K loss (fun k => eta k x) (rule x)).
  Proof.
    intros Hrule.
    apply (integrable_select P K rule (fun a x => conditional_risk K loss (fun k => eta k x) a) Hrule).
    intros a _. apply integrable_conditional_risk.
  Qed.

  Lemma discrete_bayes_rule ties : (0 < K)%nat -> discrete P K (bayes_rule ties K loss eta).
  Proof.
    intros HK. unfold bayes_rule, bayes_decision.
    enough (Hprefix : forall n, (n <= K)%nat ->
      discrete P K (fun x => argmin ties n (conditional_risk K loss (fun k => eta k x)))) by auto.
    induction n as [| n IH]; intros Hn; simpl; [apply discrete_const, HK |].
    specialize (IH ltac:(lia)).
    destruct ties; apply discrete_if;
      auto using integrable_rule_risk, integrable_conditional_risk, discrete_const.
  Qed.

  Theorem bayes_le_any_rule ties rule :
    (0 < K)%nat -> discrete P K rule ->
    risk P K loss eta (bayes_rule ties K loss eta) <= risk P K loss eta rule.
  Proof.
    intros HK Hrule. apply mean_le; auto using integrable_rule_risk, discrete_bayes_rule.
    intros x. apply bayes_decision_is_best, Hrule.
  Qed.

  (** The randomised rule decides [a] at [x] with probability [chance a x]. *)
  Theorem bayes_le_any_randomised_rule ties chance :
    (0 < K)%nat -> posterior P K chance ->
    risk P K loss eta (bayes_rule ties K loss eta)
    <= P (fun x => sum K (fun a => chance a x * conditional_risk K loss (fun k => eta k x) a)).
  Proof.
    intros HK [Hchance Hvector]. apply mean_le.
    - apply integrable_rule_risk, discrete_bayes_rule, HK.
    - apply integrable_sum. intros a Ha.
      apply integrable_weight; auto using integrable_conditional_risk.
      intros x. apply (probability_range K _ a (Hvector x) Ha).
    - intros x. apply least_le_mixture; [apply Hvector |]. intros a. apply bayes_decision_is_best.
  Qed.

  (** Here a point of [A] carries a label too. The last assumption is the defining property of a
      conditional probability, on the events that the rule can tell apart. *)
  Theorem risk_eq_mean_conditional_risk label rule :
    discrete P K label -> discrete P K rule ->
    (forall k a, (k < K)%nat -> (a < K)%nat ->
       P (fun x => indicator (rule x =? a) * indicator (label x =? k))
       = P (fun x => indicator (rule x =? a) * eta k x)) ->
    P (fun x => loss (label x) (rule x)) = risk P K loss eta rule.
  Proof.
    intros Hlabel Hrule Hconditional. unfold risk.
    rewrite (mean_by_value P K rule (fun a x => loss (label x) a) Hrule)
      by (intros a _; apply (integrable_discrete P K label (fun k => loss k a) Hlabel)).
    rewrite (mean_by_value P K rule (fun a x => conditional_risk K loss (fun k => eta k x) a) Hrule)
      by (intros; apply integrable_conditional_risk).
    apply sum_ext. intros a Ha.
    (* Both sides have this form, with the label's indicators or with eta for [w]. *)
    assert (Hexpand : forall w, (forall k, (k < K)%nat -> integrable P (w k)) ->
      P (fun x => indicator (rule x =? a) * conditional_risk K loss (fun k => w k x) a)
      = sum K (fun k => loss k a * P (fun x => indicator (rule x =? a) * w k x))).
    { intros w Hw.
      rewrite (integrand_ext P _ (fun x =>
        sum K (fun k => loss k a * (indicator (rule x =? a) * w k x)))).
      - rewrite mean_sum by (intros; integrability).
        apply sum_ext. intros k Hk. apply mean_scale. integrability.
      - intros x. unfold conditional_risk. rewrite <- sum_scale. apply sum_ext. intros. ring. }
    transitivity (P (fun x =>
      indicator (rule x =? a) * conditional_risk K loss (fun k => indicator (label x =? k)) a)).
    - apply integrand_ext. intros x. f_equal.
      rewrite <- (sum_pick K (label x) (fun k => loss k a)) by apply Hlabel.
      apply sum_ext. intros. ring.
    - rewrite !Hexpand; [| exact Heta | intros; apply Hlabel].
      apply sum_ext. intros k Hk. rewrite Hconditional; trivial.
  Qed.
End Risk.
