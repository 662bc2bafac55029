(** * Consistency of the histogram rule

    The rule has m_n bins a feature, so M_n = m_n^d cells, and n training points. The distribution
    on the unit cube is arbitrary: it needs no density.

    Main results:
    - [excess_risk_le_holder]: for K classes and any loss, the expected excess risk is at most
      gap K (sqrt (M / (2 (n + 1))) + (L / 2) (sqrt d / m)^alpha).
    - [two_class_excess_risk_le_holder]: for two classes and the 0-1 loss, that is
      sqrt (2 M / (n + 1)) + L (sqrt d / m)^alpha.
    - [excess_le_rate]: with m near n^(1 / (2 alpha + d)), it is of order n^(-alpha / (2 alpha + d)).
    - [consistency]: it tends to 0 for Holder eta, if M and n / M grow without bound.
    - [universal_consistency]: the same for every Borel eta, without a rate. *)

From BayesProof Require Export Histogram Borel.

(** The numbers of bins are positive, and both M and n / M grow without bound. *)
Definition schedule (d : nat) (m : nat -> nat) : Prop :=
  (forall n, (0 < m n)%nat)
  /\ cv_infty (fun n => INR (m n ^ d))
  /\ cv_infty (fun n => INR n / INR (m n ^ d)).

(** ** Limits *)

Lemma limit_scale c u : Un_cv u 0 -> Un_cv (fun n => c * u n) 0.
Proof.
  intros Hu. rewrite <- (Rmult_0_r c). apply CV_mult; [| exact Hu].
  apply eventually_constant. exists O. reflexivity.
Qed.

Lemma limit_add u v : Un_cv u 0 -> Un_cv v 0 -> Un_cv (fun n => u n + v n) 0.
Proof. intros Hu Hv. rewrite <- (Rplus_0_r 0). apply CV_plus; assumption. Qed.

Lemma limit_sum K (u : nat -> nat -> R) :
  (forall k, (k < K)%nat -> Un_cv (fun n => u n k) 0) -> Un_cv (fun n => sum K (u n)) 0.
Proof.
  induction K as [| K IH]; intros Hu; simpl; [| apply limit_add; auto].
  apply eventually_constant. exists O. reflexivity.
Qed.

Lemma limit_sqrt u : Un_cv u 0 -> Un_cv (fun n => sqrt (u n)) 0.
Proof.
  intros Hu. rewrite <- sqrt_0. apply continuity_seq; [apply continuity_pt_sqrt; lra | exact Hu].
Qed.

Lemma limit_power u alpha : 0 < alpha -> Un_cv u 0 -> Un_cv (fun n => power (u n) alpha) 0.
Proof.
  intros Halpha Hu eps Heps. destruct (Hu (Rpower eps (/ alpha)) (exp_pos _)) as [N HN].
  exists N. intros n Hn. specialize (HN n Hn). unfold R_dist, power in *. rewrite Rminus_0_r in *.
  destruct (Rle_dec (u n) 0); [rewrite Rabs_R0; exact Heps |].
  rewrite Rabs_pos_eq in * by (lra || left; apply exp_pos).
  replace eps with (Rpower (Rpower eps (/ alpha)) alpha).
  - apply Rlt_Rpower_l; lra.
  - rewrite Rpower_mult, Rinv_l, Rpower_1; lra.
Qed.

Lemma bins_grow d m : schedule d m -> cv_infty (fun n => INR (m n)).
Proof.
  intros (_ & Hcells & _) bound. destruct (Hcells (bound ^ d)) as [N HN].
  exists N. intros n Hn. specialize (HN n Hn). rewrite pow_INR in HN.
  apply Rnot_le_lt. intros Hsmall.
  pose proof (pow_incr _ _ d (conj (pos_INR (m n)) Hsmall)). lra.
Qed.

Lemma estimation_bound_vanishes d m :
  schedule d m -> Un_cv (fun n => sqrt (INR (m n ^ d) / (2 * (INR n + 1)))) 0.
Proof.
  intros (Hm & _ & Hcrowded). apply limit_sqrt.
  apply (squeeze_to_zero _ (fun n => / (INR n / INR (m n ^ d)))); [| apply cv_infty_cv_0, Hcrowded].
  intros n Hn. apply lt_0_INR in Hn. rewrite Rinv_div. pose proof (pos_INR (m n ^ d)).
  assert (0 < / (2 * (INR n + 1))) by (apply Rinv_0_lt_compat; lra).
  assert (/ (2 * (INR n + 1)) <= / INR n) by (apply Rinv_le_contravar; lra).
  unfold Rdiv. nra.
Qed.

(** ** The rule *)

Section Rule.
  Context {A : Type} (P : Expectation A) (features : A -> nat -> R) (d : nat).
  Context (Hcube : on_unit_cube P features d).
  Context (K : nat) (HK : (0 < K)%nat) (eta : nat -> A -> R) (Heta : posterior P K eta).
  Context (empty : empty_rule) (Hempty : in_unit_interval empty).
  Context (loss : nat -> nat -> R) (ties : tie_rule).

  Theorem excess_risk_le_holder gap L alpha m n :
    loss_gap_le K loss gap -> (0 < m)%nat -> (0 < n)%nat ->
    0 <= L -> 0 < alpha -> (forall k, (k < K)%nat -> holder features d L alpha (eta k)) ->
    expected_excess_risk P K loss eta (grid_cell features d m) empty ties n
    <= gap * (INR K
       * (sqrt (INR (m ^ d) / (2 * (INR n + 1))) + L / 2 * power (sqrt (INR d) / INR m) alpha)).
  Proof.
    intros Hgap Hm Hn HL Halpha Hholder.
    pose proof (discrete_grid_cell P features d m Hcube Hm) as Hcell.
    eapply Rle_trans; [apply (excess_risk_le P K eta Heta _ _ Hcell empty Hempty loss gap); trivial |].
    apply Rmult_le_compat_l; [apply (loss_gap_nonneg K loss); trivial |].
    apply sum_le_const. intros k Hk. apply Rplus_le_compat_l, approximation_error_le_holder; auto.
    apply Heta, Hk.
  Qed.

  Lemma consistent_if_approximation_vanishes m :
    schedule d m ->
    (forall k, (k < K)%nat ->
       Un_cv (fun n => approximation_error P (grid_cell features d (m n)) (eta k)) 0) ->
    Un_cv (fun n => expected_excess_risk P K loss eta (grid_cell features d (m n)) empty ties n) 0.
  Proof.
    intros Hschedule Hvanishes. destruct (loss_gap_exists K loss) as [gap Hgap].
    eapply squeeze_to_zero.
    - intros n Hn.
      pose proof (discrete_grid_cell P features d (m n) Hcube (proj1 Hschedule n)) as Hcell.
      apply (excess_risk_le P K eta Heta _ _ Hcell empty Hempty loss gap ties n HK Hgap Hn).
    - apply limit_scale, limit_sum. intros k Hk.
      apply limit_add; [apply estimation_bound_vanishes, Hschedule | apply Hvanishes, Hk].
  Qed.

  Theorem consistency L alpha m :
    schedule d m ->
    0 <= L -> 0 < alpha -> (forall k, (k < K)%nat -> holder features d L alpha (eta k)) ->
    Un_cv (fun n => expected_excess_risk P K loss eta (grid_cell features d (m n)) empty ties n) 0.
  Proof.
    intros Hschedule HL Halpha Hholder.
    apply consistent_if_approximation_vanishes; [exact Hschedule |]. intros k Hk.
    pose proof (proj1 Hschedule) as Hm. pose proof (proj1 Heta k Hk) as Hintegrable.
    apply (squeeze_to_zero _ (fun n => L / 2 * power (sqrt (INR d) / INR (m n)) alpha)).
    - intros n _. split.
      + apply (approximation_error_nonneg P (m n ^ d)); auto using discrete_grid_cell.
      + apply approximation_error_le_holder; auto.
    - apply limit_scale, limit_power, limit_scale, cv_infty_cv_0, (bins_grow d); assumption.
  Qed.

  Theorem universal_consistency m :
    schedule d m -> (forall k, (k < K)%nat -> borel_function features d (eta k)) ->
    Un_cv (fun n => expected_excess_risk P K loss eta (grid_cell features d (m n)) empty ties n) 0.
  Proof.
    intros Hschedule Hborel.
    apply consistent_if_approximation_vanishes; [exact Hschedule |]. intros k Hk.
    apply approximation_error_vanishes; auto.
    - apply Hschedule.
    - apply (bins_grow d), Hschedule.
    - apply Heta, Hk.
    - intros x. apply (eta_range P K eta Heta), Hk.
  Qed.
End Rule.

Lemma posterior_two_classes {A} (P : Expectation A) eta :
  integrable P eta -> (forall x, 0 <= eta x <= 1) -> posterior P 2 (two_classes eta).
Proof.
  intros Heta Hrange. split; [intros; apply integrable_two_classes, Heta |].
  intros x. specialize (Hrange x). unfold two_classes.
  split; [intros k _; destruct (k =? 1) | simpl]; lra.
Qed.

Lemma holder_two_classes {A} features d L alpha (eta : A -> R) k :
  holder features d L alpha eta -> holder features d L alpha (two_classes eta k).
Proof.
  intros Hholder x y. unfold two_classes. destruct (k =? 1); [apply Hholder |].
  replace (1 - eta x - (1 - eta y)) with (- (eta x - eta y)) by ring.
  rewrite Rabs_Ropp. apply Hholder.
Qed.

Theorem two_class_excess_risk_le_holder {A} (P : Expectation A) features d eta empty ties L alpha m n :
  on_unit_cube P features d -> integrable P eta -> (forall x, 0 <= eta x <= 1) ->
  in_unit_interval empty -> (0 < m)%nat -> (0 < n)%nat ->
  0 <= L -> 0 < alpha -> holder features d L alpha eta ->
  expected_excess_risk P 2 zero_one (two_classes eta) (grid_cell features d m) empty ties n
  <= sqrt (2 * INR (m ^ d) / (INR n + 1)) + L * power (sqrt (INR d) / INR m) alpha.
Proof.
  intros Hcube Heta Hrange Hempty Hm Hn HL Halpha Hholder. eapply Rle_trans.
  - apply excess_risk_le_holder with (gap := 1) (L := L) (alpha := alpha);
      auto using posterior_two_classes, holder_two_classes, zero_one_gap.
  - pose proof (pos_INR n).
    replace (2 * INR (m ^ d) / (INR n + 1)) with (2 ^ 2 * (INR (m ^ d) / (2 * (INR n + 1))))
      by (field; lra).
    rewrite sqrt_mult_alt, sqrt_pow2 by lra. change (INR 2) with (1 + 1). lra.
Qed.

(** ** The rate *)

(** If n = s^(2 alpha + d) and s <= m <= 2 s, both terms of the bound are of order s^-alpha. *)
Lemma estimation_term_le s alpha d m :
  0 < s -> 0 <= m <= 2 * s ->
  sqrt (2 * m ^ d / (Rpower s (2 * alpha + INR d) + 1)) <= sqrt (2 ^ S d) * / Rpower s alpha.
Proof.
  intros Hs Hm. replace (2 * alpha) with (alpha + alpha) by ring.
  rewrite !Rpower_plus, Rpower_pow by exact Hs.
  set (u := Rpower s alpha). assert (Hu : 0 < u) by apply exp_pos. pose proof (pow_lt s d Hs).
  assert (Hn : 0 < u * u * s ^ d) by auto using Rmult_lt_0_compat.
  rewrite <- (sqrt_pow2 (/ u)), <- sqrt_mult_alt by auto using pow_le with real.
  apply sqrt_le_1_alt.
  replace (2 ^ S d * (/ u) ^ 2) with (2 * (2 * s) ^ d / (u * u * s ^ d))
    by (rewrite Rpow_mult_distr; simpl; field; lra).
  pose proof (pow_le m d (proj1 Hm)). pose proof (pow_incr _ _ d Hm).
  apply Rmult_le_compat; [lra | left; apply Rinv_0_lt_compat | | apply Rinv_le_contravar]; lra.
Qed.

Lemma approximation_term_le s alpha root m :
  0 < alpha -> 0 < root -> 0 < s <= m -> power (root / m) alpha <= Rpower root alpha * / Rpower s alpha.
Proof.
  intros Halpha Hroot [Hs Hm]. apply Rle_trans with (power (root / s) alpha).
  - apply power_le, Rmult_le_compat_l, Rinv_le_contravar; lra.
  - pose proof (Rdiv_lt_0_compat root s Hroot Hs). unfold power. by_cases; [lra |].
    replace root with (root / s * s) at 2 by (field; lra).
    rewrite <- Rpower_mult_distr by assumption. right. field. apply exp_neq_0.
Qed.

Theorem excess_le_rate {A} (P : Expectation A) features d eta empty ties L alpha m n :
  on_unit_cube P features d -> integrable P eta -> (forall x, 0 <= eta x <= 1) ->
  in_unit_interval empty -> (0 < d)%nat -> (0 < n)%nat ->
  0 <= L -> 0 < alpha -> holder features d L alpha eta ->
  let s := Rpower (INR n) (/ (2 * alpha + INR d)) in
  s <= INR m <= 2 * s ->
  expected_excess_risk P 2 zero_one (two_classes eta) (grid_cell features d m) empty ties n
  <= (sqrt (2 ^ S d) + L * Rpower (sqrt (INR d)) alpha)
     * Rpower (INR n) (- alpha / (2 * alpha + INR d)).
Proof.
  intros Hcube Heta Hrange Hempty Hd Hn HL Halpha Hholder s Hm.
  assert (Hs : 0 < s) by apply exp_pos. eapply Rle_trans.
  { apply two_class_excess_risk_le_holder with (L := L) (alpha := alpha); trivial.
    apply INR_lt. simpl. lra. }
  apply lt_0_INR in Hd, Hn.
  replace (Rpower (INR n) (- alpha / _)) with (/ Rpower s alpha)
    by (unfold s; rewrite <- Rpower_Ropp, Rpower_mult, Rmult_comm; reflexivity).
  replace (INR n) with (Rpower s (2 * alpha + INR d))
    by (unfold s; rewrite Rpower_mult, Rinv_l, Rpower_1; lra).
  pose proof (estimation_term_le s alpha d (INR m) Hs ltac:(lra)).
  pose proof (approximation_term_le s alpha _ (INR m) Halpha (sqrt_lt_R0 _ Hd) ltac:(lra)).
  rewrite pow_INR. nra.
Qed.
