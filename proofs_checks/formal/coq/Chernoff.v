(** * Chernoff's bound on a cell's vote, and the envelope of the excess risk

    There are two classes. The results hold for every n, distribution, partition, loss and tie rule,
    and for any estimate in an empty cell.

    Main results:
    - [vote_le_chernoff]: the chance that a weighted vote in a cell is wrong or tied.
    - [even_vote_le_chernoff]: for equal weights it is at most (1 - (sqrt p1 - sqrt p0)^2)^n.
    - [best_on_cells_le]: no rule that is constant on each cell beats [best_on_cells].
    - [excess_le_chernoff]: the expected excess risk is at most that of [best_on_cells], plus the
      sum over cells of what a wrong vote costs times the bound on its chance.
    - [zero_one_excess_le_chernoff]: the same, written out for the 0-1 loss. *)

From BayesProof Require Export Histogram.

(** P(X in cell j, Y = k). *)
Definition joint_mass {A} (P : Expectation A) (eta : nat -> A -> R) cell (j k : nat) : R :=
  P (fun x => indicator (cell x =? j) * eta k x).

(** The infimum over t >= 0 of u exp (t a) + v exp (- t b), where 0 < b and a u <= b v. *)
Definition overlap (u v a b : R) : R :=
  if Rlt_dec a 0 then 0
  else if Rle_dec (a * u) 0 then u
  else let s := b / (a + b) in Rpower (u / s) s * Rpower (v / (1 - s)) (1 - s).

(** The bound for a cell with the joint masses [p]. A label k favours the worse decision by
    [lean k], and the class that does so more is the one that misleads. *)
Definition misvote_bound (loss : nat -> nat -> R) (p : nat -> R) (n : nat) : R :=
  let best := bayes_decision Last 2 loss p in
  let lean k := loss k best - loss k (1 - best)%nat in
  let k := if Rle_dec (lean 0%nat) (lean 1%nat) then 1%nat else 0%nat in
  (1 - p k - p (1 - k)%nat + overlap (p k) (p (1 - k)%nat) (lean k) (- lean (1 - k)%nat)) ^ n.

Definition best_on_cells {A} (P : Expectation A) loss eta cell (x : A) : nat :=
  bayes_decision Last 2 loss (joint_mass P eta cell (cell x)).

(** ** The best exponent *)

Lemma exp_le x y : x <= y -> exp x <= exp y.
Proof. intros [Hlt | ->]; [left; apply exp_increasing, Hlt | lra]. Qed.

Lemma decay v b epsilon :
  0 <= v -> 0 < b -> 0 < epsilon ->
  exists start, 0 <= start /\ forall t, start <= t -> v * exp (t * - b) <= epsilon.
Proof.
  intros Hv Hb Hepsilon. set (start := v / epsilon / b).
  assert (Hstart : v = start * b * epsilon) by (unfold start; field; lra).
  assert (0 < b * epsilon) by nra. exists start. split; [nra |]. intros t Ht.
  assert (Hone : exp (t * b) * exp (t * - b) = 1).
  { rewrite <- exp_plus, <- exp_0. f_equal. ring. }
  pose proof (exp_ineq1_le (t * b)). pose proof (exp_pos (t * - b)).
  assert (start * b <= exp (t * b)) by nra. assert (v <= epsilon * exp (t * b)) by nra. nra.
Qed.

Lemma overlap_attained u v a b :
  0 < u -> 0 < a -> 0 < b -> a * u <= b * v ->
  exists t, 0 <= t /\ u * exp (t * a) + v * exp (t * - b) = overlap u v a b.
Proof.
  intros Hu Ha Hb Hlean. assert (Hv : 0 < v) by nra. unfold overlap.
  destruct (Rlt_dec a 0); [lra |]. destruct (Rle_dec (a * u) 0); [nra |]. cbv zeta.
  set (s := b / (a + b)). assert (Hs : s * (a + b) = b) by (unfold s; field; lra).
  assert (0 < s < 1) by nra. unfold Rpower. set (x := ln (u / s)). set (y := ln (v / (1 - s))).
  assert (Hx : u = s * exp x).
  { unfold x. rewrite exp_ln by (apply Rdiv_lt_0_compat; lra). field. lra. }
  assert (Hy : v = (1 - s) * exp y).
  { unfold y. rewrite exp_ln by (apply Rdiv_lt_0_compat; lra). field. lra. }
  assert (x <= y).
  { apply Rnot_lt_le. intros Hlt. apply exp_increasing in Hlt.
    assert (Hweights : b * (1 - s) = a * s) by lra. assert (0 < a * s) by nra.
    rewrite Hx, Hy, <- !Rmult_assoc, Hweights in Hlean. nra. }
  exists ((y - x) / (a + b)). split.
  - apply Rmult_le_pos; [lra | left; apply Rinv_0_lt_compat; lra].
  - rewrite Hx, Hy, !Rmult_assoc, <- !exp_plus.
    replace (x + (y - x) / (a + b) * a) with (s * x + (1 - s) * y) by (unfold s; field; lra).
    replace (y + (y - x) / (a + b) * - b) with (s * x + (1 - s) * y) by (unfold s; field; lra).
    ring.
Qed.

Lemma overlap_approached u v a b epsilon :
  0 <= u -> 0 <= v -> 0 < b -> a * u <= b * v -> 0 < epsilon ->
  exists t, 0 <= t /\ u * exp (t * a) + v * exp (t * - b) <= overlap u v a b + epsilon.
Proof.
  intros Hu Hv Hb Hlean Hepsilon.
  destruct (decay v b (epsilon / 2)) as (t & Ht & Hsmall); [lra .. |].
  destruct (Rlt_dec a 0) as [Ha | Ha]; [| destruct (Rle_dec (a * u) 0) as [Hnull | Hau]].
  - destruct (decay u (- a) (epsilon / 2)) as (r & Hr & Hother); [lra .. |].
    exists (t + r). specialize (Hsmall (t + r)). specialize (Hother (t + r)).
    rewrite Ropp_involutive in Hother. unfold overlap. destruct (Rlt_dec a 0); lra.
  - exists t. specialize (Hsmall t). unfold overlap.
    destruct (Rlt_dec a 0), (Rle_dec (a * u) 0); try lra.
    destruct (Rmult_integral a u) as [-> | ->]; [nra | rewrite Rmult_0_r, exp_0 |]; lra.
  - destruct (overlap_attained u v a b) as (r & Hr & Hleast); [nra .. |]. exists r. lra.
Qed.

Lemma overlap_even u v : 0 <= u <= v -> overlap u v 1 1 = 2 * sqrt u * sqrt v.
Proof.
  intros Huv. unfold overlap. destruct (Rlt_dec 1 0); [lra |]. destruct (Rle_dec (1 * u) 0).
  { replace u with 0 by lra. rewrite sqrt_0. ring. }
  cbv zeta. replace (1 - 1 / (1 + 1)) with (/ 2) by field. replace (1 / (1 + 1)) with (/ 2) by field.
  unfold Rdiv. rewrite Rinv_inv, !Rpower_sqrt, !sqrt_mult_alt by lra.
  rewrite <- (sqrt_sqrt 2) at 3 by lra. ring.
Qed.

Lemma even_base u v : 0 <= u <= v -> 1 - u - v + overlap u v 1 1 = 1 - (sqrt v - sqrt u) ^ 2.
Proof.
  intros Huv. rewrite overlap_even by exact Huv.
  pose proof (sqrt_sqrt u). pose proof (sqrt_sqrt v). lra.
Qed.

Lemma zero_one_misvote_bound p n :
  0 <= p 0%nat -> 0 <= p 1%nat ->
  misvote_bound zero_one p n = (1 - (sqrt (p 1%nat) - sqrt (p 0%nat)) ^ 2) ^ n.
Proof.
  intros H0 H1. unfold misvote_bound. apply (f_equal (fun base => base ^ n)).
  pose proof (bayes_decision_range Last 2 zero_one p ltac:(lia)) as Hrange.
  pose proof (bayes_decision_is_best Last 2 zero_one p) as Hbest.
  set (best := bayes_decision Last 2 zero_one p) in *. clearbody best.
  specialize (Hbest (1 - best)%nat ltac:(lia)). rewrite !zero_one_risk in Hbest by lia.
  destruct best as [| [|]]; [| | lia]; unfold zero_one; cbn [Nat.sub Nat.eqb indicator] in *.
  all: destruct (Rle_dec _ _); try lra; cbn [Nat.sub Nat.eqb indicator].
  all: replace (1 - 0 - (1 - 1)) with 1 by ring; replace (- (1 - 1 - (1 - 0))) with 1 by ring.
  all: rewrite even_base by lra; ring.
Qed.

Lemma le_pow_of_approached c x n :
  (forall epsilon, 0 < epsilon -> c <= (x + epsilon) ^ n) -> c <= x ^ n.
Proof.
  intros Hc. apply Rnot_lt_le. intros Hlt.
  destruct (derivable_continuous_pt _ x (derivable_pt_pow n x) (c - x ^ n)) as (delta & Hdelta & Hnear);
    [lra |].
  specialize (Hc (delta / 2)). specialize (Hnear (x + delta / 2)).
  unfold D_x, no_cond in Hnear. simpl in Hnear. unfold R_dist in Hnear.
  assert (Rabs ((x + delta / 2) ^ n - x ^ n) < c - x ^ n).
  { apply Hnear. repeat split; by_cases; lra. }
  by_cases; lra.
Qed.

(** ** The histogram's decision, from the counts *)

(** Whichever decision the rule takes in a cell, the labels there do not favour another. *)
Lemma decision_wins_vote ties loss empty pairs j other :
  (other < 2)%nat ->
  let decision := bayes_decision ties 2 loss (fun k => frequency empty pairs k j) in
  let cost := conditional_risk 2 loss (fun k => INR (labels_in j k pairs)) in
  cost decision <= cost other.
Proof.
  intros Hother decision.
  pose proof (bayes_decision_is_best ties 2 loss (fun k => frequency empty pairs k j) other Hother)
    as Hbest.
  fold decision in Hbest. clearbody decision. unfold conditional_risk, frequency in *. cbn [sum] in *.
  destruct (Nat.eqb_spec (points_in j pairs) 0) as [Hnone | Hsome].
  - assert (Hzero : forall k, labels_in j k pairs = 0%nat).
    { intros k. clear Hbest. unfold labels_in, points_in, count in *.
      induction pairs as [| z pairs IH]; simpl in *; [reflexivity |].
      destruct (fst z =? j); [discriminate | auto]. }
    rewrite !Hzero. simpl. lra.
  - assert (Hsize : 0 < / INR (points_in j pairs)) by (apply Rinv_0_lt_compat, (lt_INR 0); lia).
    apply (Rmult_le_reg_r _ _ _ Hsize). lra.
Qed.

Section Votes.
  Context {A : Type} (P : Expectation A) (eta : nat -> A -> R) (Heta : posterior P 2 eta).
  Context (M : nat) (cell : A -> nat) (Hcell : discrete P M cell).

  Let p := joint_mass P eta cell.
  Let draw (g : nat * nat -> R) : R := joint P 2 eta (fun z => g (cell (fst z), snd z)).
  Let samples n (F : list (nat * nat) -> R) : R :=
    iid (joint P 2 eta) n (fun sample => F (binned cell sample)).
  Let Hdraw : is_average draw := average_binned_draw P 2 eta Heta M cell Hcell.
  Let Hsamples n : is_average (samples n) := average_binned_sample P 2 eta Heta M cell Hcell n.

  Lemma draw_label j k :
    (k < 2)%nat -> draw (fun z => indicator ((fst z =? j) && (snd z =? k))) = p j k.
  Proof.
    intros Hk. apply (integrand_ext P). intros x. simpl.
    destruct k as [| [|]], (cell x =? j); try lia; simpl; ring.
  Qed.

  Lemma joint_mass_nonneg j k : (k < 2)%nat -> 0 <= p j k.
  Proof.
    intros Hk. rewrite <- draw_label by exact Hk.
    apply (average_nonneg Hdraw). intros z. apply indicator_range.
  Qed.

  Section OneCell.
    Context (j k : nat) (Hk : (k < 2)%nat).
    Let u := p j k.
    Let v := p j (1 - k).
    Let is label (z : nat * nat) := indicator ((fst z =? j) && (snd z =? label)).

    Lemma draw_moment x y :
      draw (fun z => exp (x * is k z + y * is (1 - k) z)) = 1 - u - v + u * exp x + v * exp y.
    Proof.
      rewrite (average_affine Hdraw (exp x - 1) (is k) (exp y - 1) (is (1 - k)) 1).
      - unfold is. rewrite !draw_label by lia. fold u v. ring.
      - intros z. unfold is.
        destruct (fst z =? j), (Nat.eqb_spec (snd z) k), (Nat.eqb_spec (snd z) (1 - k)); try lia;
          simpl; rewrite ?Rmult_0_r, ?Rmult_1_r, ?Rplus_0_r, ?Rplus_0_l, ?exp_0; ring.
    Qed.

    Lemma sample_moment n x y :
      samples n (fun pairs => exp (x * INR (labels_in j k pairs) + y * INR (labels_in j (1 - k) pairs)))
      = (1 - u - v + u * exp x + v * exp y) ^ n.
    Proof.
      set (F pairs := exp (x * INR (labels_in j k pairs) + y * INR (labels_in j (1 - k) pairs))).
      rewrite <- draw_moment. induction n as [| n IH].
      { unfold samples, F. simpl. rewrite <- exp_0. f_equal. ring. }
      change (samples (S n) F) with (draw (fun z => samples n (fun pairs => F (z :: pairs)))).
      cbn [pow]. rewrite <- IH, Rmult_comm, <- (average_scale Hdraw).
      apply integrand_ext. intros z. rewrite Rmult_comm, <- (average_scale (Hsamples n)).
      apply integrand_ext. intros pairs. unfold F, is, labels_in, count. cbn [filter].
      rewrite <- exp_plus. f_equal.
      destruct (_ && (snd z =? k)), (_ && (snd z =? 1 - k)); cbn [length indicator];
        rewrite ?S_INR; ring.
    Qed.

    (** Each label k adds [a] for the worse decision, and each other label [b] for the better. *)
    Theorem vote_le_chernoff n a b :
      0 < b -> a * u <= b * v ->
      samples n (fun pairs =>
        indicator (at_most (b * INR (labels_in j (1 - k) pairs)) (a * INR (labels_in j k pairs))))
      <= (1 - u - v + overlap u v a b) ^ n.
    Proof.
      intros Hb Hlean. apply le_pow_of_approached. intros epsilon Hepsilon.
      destruct (overlap_approached u v a b epsilon) as (t & Ht & Hnear);
        [apply joint_mass_nonneg; lia | apply joint_mass_nonneg; lia | assumption .. |].
      apply Rle_trans with ((1 - u - v + u * exp (t * a) + v * exp (t * - b)) ^ n).
      - (* Markov's inequality. *)
        rewrite <- sample_moment. apply (average_le (Hsamples n)). intros pairs.
        unfold at_most. destruct (Rle_dec _ _); cbn [indicator]; [| left; apply exp_pos].
        rewrite <- exp_0. apply exp_le. nra.
      - apply pow_incr. split; [| lra]. rewrite <- draw_moment.
        apply (average_nonneg Hdraw). intros z. left. apply exp_pos.
    Qed.

    Theorem even_vote_le_chernoff n :
      u <= v ->
      samples n (fun pairs => indicator (labels_in j (1 - k) pairs <=? labels_in j k pairs))
      <= (1 - (sqrt v - sqrt u) ^ 2) ^ n.
    Proof.
      intros Huv. rewrite <- even_base by (split; [apply joint_mass_nonneg |]; assumption).
      eapply Rle_trans; [| apply (vote_le_chernoff n 1 1); lra].
      apply (average_le (Hsamples n)). intros pairs.
      destruct (Nat.leb_spec (labels_in j (1 - k) pairs) (labels_in j k pairs)) as [Hle | _];
        [apply le_INR in Hle | apply indicator_range].
      unfold at_most. destruct (Rle_dec _ _); cbn [indicator]; lra.
    Qed.
  End OneCell.

  Context (loss : nat -> nat -> R).
  Let cost j := conditional_risk 2 loss (p j).

  Lemma risk_by_cells (decision : nat -> nat) :
    risk P 2 loss eta (fun x => decision (cell x)) = sum M (fun j => cost j (decision j)).
  Proof.
    pose proof (proj1 Heta 0%nat ltac:(lia)). pose proof (proj1 Heta 1%nat ltac:(lia)). unfold risk.
    rewrite (mean_by_value P M cell
      (fun j x => conditional_risk 2 loss (fun k => eta k x) (decision j)) Hcell)
      by (intros; apply integrable_conditional_risk, Heta).
    apply sum_ext. intros j _. unfold cost, conditional_risk, p, joint_mass. cbn [sum].
    rewrite Rplus_0_l, <- !mean_scale, <- mean_add by integrability.
    apply integrand_ext. intros x. ring.
  Qed.

  Theorem best_on_cells_le (decision : nat -> nat) :
    (forall j, (decision j < 2)%nat) ->
    risk P 2 loss eta (best_on_cells P loss eta cell) <= risk P 2 loss eta (fun x => decision (cell x)).
  Proof.
    intros Hrange. unfold best_on_cells. fold p.
    rewrite (risk_by_cells (fun j => bayes_decision Last 2 loss (p j))), risk_by_cells.
    apply sum_le. intros j _. apply bayes_decision_is_best, Hrange.
  Qed.

  Lemma cell_cost_le empty ties n j :
    samples n (fun pairs => cost j (bayes_decision ties 2 loss (fun k => frequency empty pairs k j)))
    <= cost j (bayes_decision Last 2 loss (p j))
       + Rabs (cost j 1 - cost j 0) * misvote_bound loss (p j) n.
  Proof.
    unfold misvote_bound. cbv zeta.
    pose proof (bayes_decision_range Last 2 loss (p j) ltac:(lia)) as Hrange.
    pose proof (bayes_decision_is_best Last 2 loss (p j)) as Hbest. fold (cost j) in Hbest.
    set (best := bayes_decision Last 2 loss (p j)) in *. clearbody best.
    specialize (Hbest (1 - best)%nat ltac:(lia)).
    replace (Rabs (cost j 1 - cost j 0)) with (cost j (1 - best) - cost j best)
      by (destruct best as [| [|]]; try lia; simpl Nat.sub in *; by_cases; lra).
    set (stake := cost j (1 - best) - cost j best). set (k := if Rle_dec _ _ then 1%nat else 0%nat).
    set (a := loss k best - loss k (1 - best)%nat).
    set (b := - (loss (1 - k)%nat best - loss (1 - k)%nat (1 - best)%nat)).
    assert (Hk : (k < 2)%nat /\ - b <= a).
    { unfold a, b, k. destruct (Rle_dec _ _); split; simpl in *; lia || lra. }
    destruct Hk as [Hk Horder]. clearbody k.
    assert (Hgap : forall q, conditional_risk 2 loss q (1 - best) - conditional_risk 2 loss q best
                             = b * q (1 - k)%nat - a * q k).
    { intros q. unfold conditional_risk, a, b. destruct k as [| [|]]; try lia; simpl; ring. }
    set (lost pairs :=
      indicator (at_most (b * INR (labels_in j (1 - k) pairs)) (a * INR (labels_in j k pairs)))).
    apply Rle_trans with (samples n (fun pairs => cost j best + stake * lost pairs)).
    - apply (average_le (Hsamples n)). intros pairs.
      pose proof (decision_wins_vote ties loss empty pairs j best Hrange) as Hvote. cbv zeta in Hvote.
      pose proof (bayes_decision_range ties 2 loss (fun k => frequency empty pairs k j) ltac:(lia)).
      set (decision := bayes_decision ties 2 loss _) in *.
      specialize (Hgap (fun k => INR (labels_in j k pairs))). cbv beta in Hgap.
      assert (decision = best \/ decision = (1 - best)%nat) as [Heq | Heq] by lia; rewrite Heq in *.
      all: unfold lost, at_most, stake; destruct (Rle_dec _ _); cbn [indicator]; lra.
    - rewrite (average_add (Hsamples n)), (average_const (Hsamples n)), (average_scale (Hsamples n)).
      apply Rplus_le_compat_l. destruct (Req_dec stake 0) as [-> | Hstake]; [lra |].
      assert (Hpositive : 0 < stake) by (unfold stake in *; lra).
      apply Rmult_le_compat_l; [lra |]. unfold stake, cost in Hpositive. rewrite Hgap in Hpositive.
      pose proof (joint_mass_nonneg j k Hk). pose proof (joint_mass_nonneg j (1 - k) ltac:(lia)).
      apply (vote_le_chernoff j k Hk); [| lra]. apply Rnot_le_lt. intros Hb. nra.
  Qed.

  Theorem excess_le_chernoff empty ties n :
    expected_excess_risk P 2 loss eta cell empty ties n
    <= excess_risk P 2 loss eta (best_on_cells P loss eta cell)
       + sum M (fun j => Rabs (cost j 1 - cost j 0) * misvote_bound loss (p j) n).
  Proof.
    set (decision pairs j := bayes_decision ties 2 loss (fun k => frequency empty pairs k j)).
    change (expected_excess_risk P 2 loss eta cell empty ties n) with (samples n (fun pairs =>
      excess_risk P 2 loss eta (fun x => decision pairs (cell x)))).
    unfold excess_risk, best_on_cells. fold p.
    set (bayes := risk P 2 loss eta (bayes_rule Last 2 loss eta)).
    rewrite (risk_by_cells (fun j => bayes_decision Last 2 loss (p j))).
    rewrite (integrand_ext _ _ (fun pairs => sum M (fun j => cost j (decision pairs j)) + - bayes))
      by (intros; rewrite risk_by_cells; reflexivity).
    rewrite (average_add (Hsamples n)), (average_const (Hsamples n)), (average_sum (Hsamples n)).
    pose proof (sum_le M _ _ (fun j _ => cell_cost_le empty ties n j)) as Hcells.
    rewrite sum_add in Hcells. unfold decision. lra.
  Qed.
End Votes.

Theorem zero_one_excess_le_chernoff {A} (P : Expectation A) eta M cell empty ties n :
  posterior P 2 eta -> discrete P M cell ->
  let p := joint_mass P eta cell in
  expected_excess_risk P 2 zero_one eta cell empty ties n
  <= excess_risk P 2 zero_one eta (best_on_cells P zero_one eta cell)
     + sum M (fun j =>
         Rabs (p j 1%nat - p j 0%nat) * (1 - (sqrt (p j 1%nat) - sqrt (p j 0%nat)) ^ 2) ^ n).
Proof.
  intros Heta Hcell p. eapply Rle_trans; [apply (excess_le_chernoff P eta Heta M cell Hcell) |].
  apply Rplus_le_compat_l. right. apply sum_ext. intros j _. fold p.
  rewrite zero_one_misvote_bound by (apply (joint_mass_nonneg P eta Heta M cell Hcell); lia).
  rewrite !zero_one_risk by lia. apply Rmult_eq_compat_r. by_cases; lra.
Qed.
