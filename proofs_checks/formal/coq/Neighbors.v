(** * Nearest neighbours, at one point

    [1 - sum p_k^2] is the chance that two independent labels differ, which is the limit of the
    conditional risk of the 1-NN rule. That it is the limit is not proved here.

    Main results, for any number of classes:
    - [cover_hart]: with r = 1 - max p, r <= 1 - sum p_k^2 <= r (2 - K r / (K - 1)).
    - [vote_eq_argmax]: the classes with most votes are those with the highest frequency. *)

From BayesProof Require Export Sums.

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

Theorem vote_eq_argmax K (votes : nat -> R) n_neighbors a :
  0 < n_neighbors ->
  (forall b, (b < K)%nat -> votes b <= votes a)
  <-> (forall b, (b < K)%nat -> votes b / n_neighbors <= votes a / n_neighbors).
Proof.
  intros Hn. apply Rinv_0_lt_compat in Hn.
  split; intros Hbest b Hb; specialize (Hbest b Hb); unfold Rdiv in *; nra.
Qed.
