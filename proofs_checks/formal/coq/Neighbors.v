(** * Nearest neighbours, in the limit

    As the sample grows, the labels of the k points nearest to x become independent draws from
    eta(x). That is not proved here: the results are about the risk of a vote among such draws.
    For k = 1 it is [1 - sum p_k^2], the chance that two of them differ.

    Main results:
    - [cover_hart]: with r = 1 - max p, r <= 1 - sum p_k^2 <= r (2 - K r / (K - 1)), for every K.
    - [mean_cover_hart]: the same over a distribution, with the Bayes risk for r.
    - [limit_risk_le_bayes_plus_root]: for two classes, a vote of k costs at most
      sqrt (eta (1 - eta) / k) more than the Bayes decision.
    - [vote_eq_argmax]: the classes with most votes are those with the highest frequency. *)

From BayesProof Require Export Binomial PlugIn.

Lemma squares_le_max K p top :
  probability_vector K p -> (forall k, (k < K)%nat -> p k <= top) -> sum K (fun k => p k ^ 2) <= top.
Proof.
  intros [Hp Htotal] Htop.
  replace top with (sum K (fun k => top * p k)) by (rewrite sum_scale, Htotal; ring).
  apply sum_le. intros k Hk. specialize (Hp k Hk). specialize (Htop k Hk). nra.
Qed.

Theorem cover_hart K p best :
  (2 <= K)%nat -> probability_vector K p ->
  (best < K)%nat -> (forall k, (k < K)%nat -> p k <= p best) ->
  let r := 1 - p best in
  r <= 1 - sum K (fun k => p k ^ 2) <= r * (2 - INR K * r / (INR K - 1)).
Proof.
  intros HK Hp Hbest Hmax r. apply le_INR in HK. simpl in HK. split.
  - pose proof (squares_le_max K p (p best) Hp Hmax). unfold r. lra.
  - (* The squares are least when the other classes have equal shares of [r]. *)
    set (share := r / (INR K - 1)).
    assert (Hspread : (p best - share) ^ 2 <= sum K (fun k => (p k - share) ^ 2)).
    { apply (term_le_sum K (fun k => (p k - share) ^ 2)); auto using pow2_ge_0. }
    rewrite sum_square_deviation, (proj2 Hp) in Hspread.
    replace (r * (2 - INR K * r / (INR K - 1)))
      with (1 - (p best - share) ^ 2 - 2 * share + INR K * share ^ 2) by (unfold share, r; field; lra).
    lra.
Qed.

Lemma cover_hart_at_bayes_decision K p :
  (2 <= K)%nat -> probability_vector K p ->
  let r := conditional_risk K zero_one p (bayes_decision Last K zero_one p) in
  r <= 1 - sum K (fun k => p k ^ 2) <= r * (2 - INR K * r / (INR K - 1)).
Proof.
  intros HK Hp. pose proof (bayes_decision_range Last K zero_one p ltac:(lia)) as Hbest.
  rewrite zero_one_risk, (proj2 Hp) by exact Hbest. apply cover_hart; trivial.
  apply argmin_eq_argmax; [exact Hbest |]. apply bayes_decision_is_best.
Qed.

Theorem mean_cover_hart {A} (P : Expectation A) K eta :
  (2 <= K)%nat -> posterior P K eta ->
  let r := risk P K zero_one eta (bayes_rule Last K zero_one eta) in
  r <= P (fun x => 1 - sum K (fun k => eta k x ^ 2)) <= r * (2 - INR K * r / (INR K - 1)).
Proof.
  intros HK [Heta Hvector] r.
  set (least := fun x =>
    conditional_risk K zero_one (fun k => eta k x) (bayes_rule Last K zero_one eta x)).
  assert (Hleast : integrable P least).
  { apply integrable_rule_risk, discrete_bayes_rule; trivial. lia. }
  assert (Hsquares : forall k, (k < K)%nat -> integrable P (fun x => eta k x ^ 2)).
  { intros k Hk. apply (integrable_ext P (fun x => eta k x * eta k x)); [intros; ring |].
    apply integrable_weight; auto. intros x. apply (probability_range K _ k (Hvector x) Hk). }
  pose proof (fun x => cover_hart_at_bayes_decision K _ HK (Hvector x)) as Hpointwise.
  split; [apply (mean_le P least); [integrability .. | apply Hpointwise] |].
  (* The upper bound is concave, so it lies under its tangent at [r]. *)
  apply le_INR in HK. simpl in HK. set (c := INR K / (INR K - 1)).
  assert (Hc : 0 < c) by (apply Rdiv_lt_0_compat; lra).
  apply Rle_trans with (P (fun x => (2 - 2 * c * r) * least x + c * r ^ 2)).
  - apply mean_le; [integrability .. |]. intros x.
    apply Rle_trans with (least x * (2 - INR K * least x / (INR K - 1))); [apply Hpointwise |].
    pose proof (Rmult_le_pos c _ (Rlt_le _ _ Hc) (pow2_ge_0 (least x - r))). unfold c in *. lra.
  - rewrite mean_add, mean_scale, mean_const by integrability. change (P least) with r. unfold c. lra.
Qed.

(** The conditional risk of a vote among [k] labels, each 1 with chance [eta]. A tie gives 1. *)
Definition vote_risk (k : nat) (eta : R) : R :=
  over_binomial k eta (fun ones => if threshold (INR ones / INR k) =? 1 then 1 - eta else eta).

Theorem limit_risk_le_bayes_plus_root k eta :
  (0 < k)%nat -> 0 <= eta <= 1 ->
  Rmin eta (1 - eta) <= vote_risk k eta <= Rmin eta (1 - eta) + sqrt (eta * (1 - eta) / INR k).
Proof.
  intros Hk Heta. pose proof (average_binomial k eta Heta) as HE. split.
  - rewrite <- (average_const HE (Rmin _ _)). apply (average_le HE). intros ones.
    destruct (_ =? 1); [apply Rmin_r | apply Rmin_l].
  - (* Only an error towards the rarer class costs. The error has mean 0, so that half of it has
       half the mean size, which Jensen's inequality bounds. *)
    set (side := if Rle_dec eta (1 - eta) then 1 else -1).
    apply Rle_trans with (over_binomial k eta (fun ones =>
      Rmin eta (1 - eta) + side * (INR ones / INR k - eta) + Rabs (INR ones / INR k - eta))).
    { apply (average_le HE). intros ones. unfold threshold, side. by_cases; simpl; lra. }
    pose proof (jensen k eta Hk Heta) as Hjensen. apply lt_0_INR in Hk.
    rewrite (average_affine HE (side / INR k) INR 1 (fun ones => Rabs (INR ones / INR k - eta))
               (Rmin eta (1 - eta) - side * eta)) by (intros; field; lra).
    rewrite Binomial.mean.
    replace (side / INR k * (INR k * eta)) with (side * eta) by (field; lra). lra.
Qed.

Theorem vote_eq_argmax K (votes : nat -> R) n_neighbors a :
  0 < n_neighbors ->
  (forall b, (b < K)%nat -> votes b <= votes a)
  <-> (forall b, (b < K)%nat -> votes b / n_neighbors <= votes a / n_neighbors).
Proof.
  intros Hn. apply Rinv_0_lt_compat in Hn.
  split; intros Hbest b Hb; specialize (Hbest b Hb); unfold Rdiv in *; nra.
Qed.
