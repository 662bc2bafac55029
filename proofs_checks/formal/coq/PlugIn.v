(** * The plug-in inequality: a good estimate of eta gives a good rule

    The estimate is any integrable function. It need not be a probability.

    Main results, for any number of classes and any loss:
    - [regret_le_loss_gap_times_error]: at one point.
    - [excess_le_loss_gap_times_error]: over a distribution.

    For two classes under the 0-1 loss, with R the risk and f* the Bayes rule:
    - [threshold_eq_bayes_decision]: the Bayes decision is 1 exactly when eta >= 1/2.
    - [excess_eq_weighted_disagreement]: R(f) - R* = E |2 eta - 1| 1{f <> f*}.
    - [excess_le_error_on_disagreement]: R(f) - R* <= 2 E |eta - eta_hat| 1{f <> f*}.
    - [excess_le_twice_error]: R(f) - R* <= 2 E |eta - eta_hat|.
    - [excess_le_margin_bound]: R(f) - R* <= 2 t P(0 < |eta - 1/2| <= t), if no error exceeds t. *)

From BayesProof Require Export Decision.

(** No two decisions differ in cost by more than [gap], whatever the class. *)
Definition loss_gap_le (K : nat) (loss : nat -> nat -> R) (gap : R) : Prop :=
  forall k a b, (k < K)%nat -> (a < K)%nat -> (b < K)%nat -> Rabs (loss k a - loss k b) <= gap.

Lemma zero_one_gap K : loss_gap_le K zero_one 1.
Proof. intros k a b _ _ _. unfold zero_one. destruct (a =? k), (b =? k); simpl; by_cases; lra. Qed.

Lemma loss_gap_nonneg K loss gap : (0 < K)%nat -> loss_gap_le K loss gap -> 0 <= gap.
Proof. intros HK Hgap. eapply Rle_trans; [apply Rabs_pos | apply (Hgap _ _ _ HK HK HK)]. Qed.

Lemma loss_gap_exists K loss : exists gap, loss_gap_le K loss gap.
Proof.
  set (row := fun k => sum K (fun a => Rabs (loss k a))).
  assert (Hentry : forall k a, (k < K)%nat -> (a < K)%nat -> Rabs (loss k a) <= sum K row).
  { intros k a Hk Ha. apply Rle_trans with (row k).
    - apply (term_le_sum K (fun a => Rabs (loss k a))); auto using Rabs_pos.
    - apply term_le_sum; [| exact Hk]. intros. apply sum_nonneg. auto using Rabs_pos. }
  exists (2 * sum K row). intros k a b Hk Ha Hb.
  pose proof (Hentry k a Hk Ha). pose proof (Hentry k b Hk Hb). by_cases; lra.
Qed.

Lemma product_le_gap_times_abs u v gap : Rabs u <= gap -> u * v <= gap * Rabs v.
Proof. intros Hgap. by_cases; nra. Qed.

Theorem regret_le_loss_gap_times_error K loss (p q : nat -> R) a b gap :
  (forall k, (k < K)%nat -> Rabs (loss k a - loss k b) <= gap) ->
  conditional_risk K loss q a <= conditional_risk K loss q b ->
  conditional_risk K loss p a - conditional_risk K loss p b
  <= gap * sum K (fun k => Rabs (p k - q k)).
Proof.
  intros Hgap Hbest.
  enough (Hterms :
    (conditional_risk K loss p a - conditional_risk K loss p b)
    - (conditional_risk K loss q a - conditional_risk K loss q b)
    <= gap * sum K (fun k => Rabs (p k - q k))) by lra.
  unfold conditional_risk. rewrite <- !sum_sub, <- sum_scale. apply sum_le. intros k Hk.
  pose proof (product_le_gap_times_abs _ (p k - q k) _ (Hgap k Hk)). lra.
Qed.

Theorem excess_le_loss_gap_times_error {A} (P : Expectation A) ties K loss gap eta eta_hat :
  (0 < K)%nat -> loss_gap_le K loss gap ->
  (forall k, (k < K)%nat -> integrable P (eta k)) ->
  (forall k, (k < K)%nat -> integrable P (eta_hat k)) ->
  excess_risk P K loss eta (bayes_rule ties K loss eta_hat)
  <= gap * sum K (fun k => P (fun x => Rabs (eta k x - eta_hat k x))).
Proof.
  intros HK Hgap Heta Hhat.
  pose proof (integrable_rule_risk P K loss eta Heta _ (discrete_bayes_rule P K loss _ Hhat ties HK)).
  pose proof (integrable_rule_risk P K loss eta Heta _ (discrete_bayes_rule P K loss _ Heta Last HK)).
  rewrite <- (mean_sum P K (fun x k => Rabs (eta k x - eta_hat k x))) by (intros; integrability).
  unfold excess_risk, risk. rewrite <- mean_sub, <- mean_scale by integrability.
  apply mean_le; [integrability .. |]. intros x.
  apply regret_le_loss_gap_times_error.
  - intros k Hk. apply Hgap; [exact Hk | apply bayes_decision_range, HK ..].
  - apply bayes_decision_is_best, bayes_decision_range, HK.
Qed.

(** ** Two classes under the 0-1 loss *)

(** The posterior of both classes, from that of class 1. *)
Definition two_classes {A} (eta : A -> R) (k : nat) (x : A) : R :=
  if k =? 1 then eta x else 1 - eta x.

Definition threshold (eta : R) : nat := if Rle_dec (1 / 2) eta then 1%nat else 0%nat.

Definition disagree (a b : nat) : R := 1 - indicator (a =? b).

Theorem threshold_eq_bayes_decision {A} (eta : A -> R) x :
  threshold (eta x) = bayes_rule Last 2 zero_one (two_classes eta) x.
Proof.
  unfold threshold, bayes_rule, bayes_decision. simpl argmin.
  unfold conditional_risk, zero_one, two_classes. simpl. by_cases; trivial; simpl in *; lra.
Qed.

Section TwoClasses.
  Context {A : Type} (P : Expectation A) (eta : A -> R) (Heta : integrable P eta).

  Lemma integrable_two_classes k : integrable P (two_classes eta k).
  Proof. unfold two_classes. destruct (k =? 1); integrability. Qed.

  Lemma discrete_threshold f : integrable P f -> discrete P 2 (fun x => threshold (f x)).
  Proof. intros Hf. apply discrete_if; auto using integrable_const, discrete_const. Qed.

  Lemma integrable_on_disagreement rule f :
    discrete P 2 rule -> integrable P f ->
    integrable P (fun x => f x * disagree (rule x) (threshold (eta x))).
  Proof.
    intros Hrule Hf.
    apply (integrable_select P 2 rule (fun a x => f x * disagree a (threshold (eta x))) Hrule).
    intros a _.
    apply (integrable_select P 2 _ (fun b x => f x * disagree a b) (discrete_threshold eta Heta)).
    intros b _. integrability.
  Qed.

  Theorem excess_eq_weighted_disagreement rule :
    discrete P 2 rule ->
    excess_risk P 2 zero_one (two_classes eta) rule
    = P (fun x => Rabs (2 * eta x - 1) * disagree (rule x) (threshold (eta x))).
  Proof.
    intros Hrule. unfold excess_risk, risk.
    rewrite <- mean_sub
      by auto using integrable_rule_risk, discrete_bayes_rule, integrable_two_classes.
    apply integrand_ext. intros x. rewrite <- threshold_eq_bayes_decision.
    assert (rule x = 0 \/ rule x = 1)%nat as [-> | ->] by (pose proof (proj1 Hrule x); lia).
    all: unfold conditional_risk, zero_one, two_classes, disagree, threshold; by_cases; simpl; lra.
  Qed.

  Theorem excess_le_error_on_disagreement eta_hat :
    integrable P eta_hat ->
    excess_risk P 2 zero_one (two_classes eta) (fun x => threshold (eta_hat x))
    <= 2 * P (fun x => Rabs (eta x - eta_hat x) * disagree (threshold (eta_hat x)) (threshold (eta x))).
  Proof.
    intros Hhat. pose proof (discrete_threshold eta_hat Hhat) as Hrule.
    rewrite excess_eq_weighted_disagreement by exact Hrule.
    rewrite <- mean_scale by (apply integrable_on_disagreement; integrability).
    apply mean_le.
    - apply integrable_on_disagreement; integrability.
    - apply integrable_scale, integrable_on_disagreement; integrability.
    - intros x. unfold disagree, threshold. by_cases; simpl; lra.
  Qed.

  Theorem excess_le_twice_error eta_hat :
    integrable P eta_hat ->
    excess_risk P 2 zero_one (two_classes eta) (fun x => threshold (eta_hat x))
    <= 2 * P (fun x => Rabs (eta x - eta_hat x)).
  Proof.
    intros Hhat. pose proof (discrete_threshold eta_hat Hhat) as Hrule.
    eapply Rle_trans; [apply excess_le_error_on_disagreement, Hhat |].
    apply Rmult_le_compat_l; [lra |]. apply mean_le.
    - apply integrable_on_disagreement; integrability.
    - integrability.
    - intros x. unfold disagree, threshold. by_cases; simpl; lra.
  Qed.

  (** Under a margin condition the mean on the right is at most C t^beta. *)
  Theorem excess_le_margin_bound eta_hat t :
    integrable P eta_hat -> (forall x, Rabs (eta x - eta_hat x) <= t) ->
    excess_risk P 2 zero_one (two_classes eta) (fun x => threshold (eta_hat x))
    <= 2 * t * P (fun x =>
         if Rle_dec (Rabs (eta x - 1 / 2)) 0 then 0
         else if Rle_dec (Rabs (eta x - 1 / 2)) t then 1 else 0).
  Proof.
    intros Hhat Herror. pose proof (discrete_threshold eta_hat Hhat) as Hrule.
    set (is_close := fun x => if Rle_dec (Rabs (eta x - 1 / 2)) 0 then 0 else _).
    assert (integrable P is_close) by (repeat apply integrable_if; integrability).
    rewrite excess_eq_weighted_disagreement, <- mean_scale by assumption.
    apply mean_le; [apply integrable_on_disagreement; integrability | integrability |].
    intros x. specialize (Herror x). unfold is_close, disagree, threshold. by_cases; simpl; lra.
  Qed.
End TwoClasses.
