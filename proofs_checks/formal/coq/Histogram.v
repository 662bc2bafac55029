(** * The histogram estimate and its estimation error

    The results hold for every distribution, every partition into M cells, any number of classes,
    and any value in [0, 1] for an empty cell, which may depend on the binned sample.

    Main results:
    - [counts_are_binomial]: a cell's count N is Binomial(n, p_j), and given N its count of one
      class is Binomial(N, P_j).
    - [conditional_error_le_jensen], [cell_error_le_split]: the error in one cell.
    - [estimation_error_le_root]: E |eta_hat - eta_bar| <= sqrt (M / (2 (n + 1))) for n >= 1.
    - [error_le_estimation_plus_approximation]: the triangle inequality through eta_bar.
    - [excess_risk_le]: the bound on the expected excess risk, for any loss.
    - [sample_integrable]: the integrals in [iid] exist, for every statistic used here. *)

From BayesProof Require Export Sampling Approximation PlugIn.

(** A sample in which each point is replaced by its cell: pairs of a cell and a label. *)
Definition binned {A} (cell : A -> nat) (sample : list (A * nat)) : list (nat * nat) :=
  map (fun z => (cell (fst z), snd z)) sample.

Definition points_in (j : nat) : list (nat * nat) -> nat := count (fun z => fst z =? j).

Definition labels_in (j k : nat) : list (nat * nat) -> nat :=
  count (fun z => (fst z =? j) && (snd z =? k)).

(** The estimate for each class in an empty cell, given the binned sample. *)
Definition empty_rule := list (nat * nat) -> nat -> R.

Definition in_unit_interval (empty : empty_rule) : Prop := forall pairs k, 0 <= empty pairs k <= 1.

Definition prior : empty_rule :=
  fun pairs k => INR (count (fun z => snd z =? k) pairs) / INR (length pairs).

Definition uniform (K : nat) : empty_rule := fun _ _ => 1 / INR K.

Definition frequency (empty : empty_rule) (pairs : list (nat * nat)) (k j : nat) : R :=
  if points_in j pairs =? 0 then empty pairs k
  else INR (labels_in j k pairs) / INR (points_in j pairs).

Definition eta_hat {A} (cell : A -> nat) empty (sample : list (A * nat)) (k : nat) (x : A) : R :=
  frequency empty (binned cell sample) k (cell x).

(** The mean, over training samples of size [n], of the excess risk of the histogram rule. *)
Definition expected_excess_risk {A} (P : Expectation A) K loss eta cell empty ties (n : nat) : R :=
  iid (joint P K eta) n (fun sample =>
    excess_risk P K loss eta (bayes_rule ties K loss (eta_hat cell empty sample))).

Theorem prior_in_unit_interval : in_unit_interval prior.
Proof. intros pairs k. apply ratio_range. split; [apply pos_INR | apply le_INR, count_le_length]. Qed.

Theorem uniform_in_unit_interval K : (0 < K)%nat -> in_unit_interval (uniform K).
Proof. intros HK pairs k. apply ratio_range. apply le_INR in HK. simpl in HK. lra. Qed.

(** ** One cell, of mass p and class probability q *)

(** The squared error from N points with B in the class. If N = 0, it is the worst there can be. *)
Definition squared_error (q : R) (N B : nat) : R :=
  if N =? 0 then Rmax q (1 - q) ^ 2 else (INR B / INR N - q) ^ 2.

Lemma conditional_squared_error_le q N :
  0 <= q <= 1 ->
  INR (S N) * over_binomial N q (squared_error q N)
  <= if N =? 0 then Rmax q (1 - q) ^ 2 else 2 * q * (1 - q).
Proof.
  intros Hq. unfold squared_error. destruct (Nat.eqb_spec N 0) as [-> | HN].
  - rewrite binomial_O. simpl. lra.
  - rewrite frequency_variance, S_INR by lia.
    assert (Hone : 1 <= INR N) by (apply (le_INR 1); lia).
    pose proof (ratio_range 1 (INR N) ltac:(lra)).
    replace ((INR N + 1) * (q * (1 - q) / INR N)) with ((1 + 1 / INR N) * (q * (1 - q)))
      by (field; lra).
    assert (0 <= q * (1 - q)) by nra. nra.
Qed.

(** An empty cell can cost more than 1/2. Weighting by p turns "empty after n draws" into "one
    point after n + 1 draws", whose chance is at most 1/2, and the other cases make up for it. *)
Lemma weighted_squared_error_le n p q :
  (0 < n)%nat -> 0 <= p <= 1 -> 0 <= q <= 1 ->
  INR (S n) * p * over_binomial n p (fun N => over_binomial N q (squared_error q N)) <= 1 / 2.
Proof.
  intros Hn Hp Hq.
  pose proof (size_bias n p (fun N => over_binomial (pred N) q (squared_error q (pred N)))) as Hshift.
  cbn [pred] in Hshift. rewrite <- Hshift.
  set (if_empty := Rmax q (1 - q) ^ 2). set (otherwise := 2 * q * (1 - q)).
  pose proof (average_binomial (S n) p Hp) as HE.
  apply Rle_trans with
    (over_binomial (S n) p (fun N => (if_empty - otherwise) * indicator (N =? 1) + otherwise)).
  - apply (average_le HE). intros [| N]; [unfold otherwise; simpl; nra |].
    eapply Rle_trans; [apply conditional_squared_error_le, Hq |].
    destruct N; simpl; unfold if_empty, otherwise; lra.
  - rewrite (average_add HE), (average_scale HE), (average_const HE).
    set (chance := over_binomial (S n) p (fun N => indicator (N =? 1))).
    assert (0 <= chance) by (apply (average_nonneg HE); intros; apply indicator_range).
    assert (chance <= 1 / 2) by (destruct n; [lia | apply one_success_le_half, Hp]).
    assert (otherwise <= 1 / 2) by (pose proof (pow2_ge_0 (q - 1 / 2)); unfold otherwise; lra).
    assert (if_empty + otherwise <= 1) by (unfold if_empty, otherwise; by_cases; nra).
    nra.
Qed.

(** ** All the cells *)

Section Estimation.
  Context {A : Type} (P : Expectation A).
  Context (K : nat) (eta : nat -> A -> R) (Heta : posterior P K eta).
  Context (M : nat) (cell : A -> nat) (Hcell : discrete P M cell).

  (** The law of one binned draw. *)
  Let binned_draw (g : nat * nat -> R) : R := joint P K eta (fun z => g (cell (fst z), snd z)).

  Lemma integrable_binned_draw (g : nat * nat -> R) :
    integrable P (fun x => sum K (fun k => eta k x * g (cell x, k))).
  Proof.
    apply (integrable_select P M cell (fun j x => sum K (fun k => eta k x * g (j, k))) Hcell).
    destruct Heta. intros j _. integrability.
  Qed.

  (** The outer integrand of [iid] at size n + 1. The inner ones are instances of it. *)
  Theorem sample_integrable n F :
    integrable P (fun x => sum K (fun k =>
      eta k x * iid (joint P K eta) n (fun others => F (binned cell ((x, k) :: others))))).
  Proof.
    apply (integrable_binned_draw
      (fun z => iid (joint P K eta) n (fun others => F (z :: binned cell others)))).
  Qed.

  Lemma sum_eta_const x c : sum K (fun k => eta k x * c) = c.
  Proof.
    rewrite (sum_ext K _ (fun k => c * eta k x)) by (intros; ring).
    rewrite sum_scale, (proj2 (proj2 Heta x)). ring.
  Qed.

  Lemma average_binned_draw : is_average binned_draw.
  Proof.
    unfold binned_draw, joint. split; simpl.
    - intros c. rewrite (integrand_ext P _ _ (fun x => sum_eta_const x c)). apply mean_const.
    - intros f g. rewrite <- mean_add by apply integrable_binned_draw.
      apply integrand_ext. intros x. rewrite <- sum_add. apply sum_ext. intros. ring.
    - intros c f. rewrite <- mean_scale by apply integrable_binned_draw.
      apply integrand_ext. intros x. rewrite <- sum_scale. apply sum_ext. intros. ring.
    - intros f g Hfg. apply mean_le; [apply integrable_binned_draw .. |].
      intros x. apply sum_le. intros k Hk. apply Rmult_le_compat_l; [apply Heta, Hk | apply Hfg].
  Qed.

  Let binned_sample n (F : list (nat * nat) -> R) : R :=
    iid (joint P K eta) n (fun sample => F (binned cell sample)).

  Lemma average_binned_sample n : is_average (binned_sample n).
  Proof.
    replace (binned_sample n) with (iid binned_draw n); [apply average_iid, average_binned_draw |].
    extensionality F. symmetry. apply (iid_map (joint P K eta) (fun z => (cell (fst z), snd z))).
  Qed.

  Lemma eta_range k x : (k < K)%nat -> 0 <= eta k x <= 1.
  Proof. apply (probability_range K (fun k => eta k x)), Heta. Qed.

  Theorem counts_are_binomial n j k F :
    (k < K)%nat ->
    iid (joint P K eta) n (fun sample =>
      F (points_in j (binned cell sample)) (labels_in j k (binned cell sample)))
    = over_binomial n (cell_mass P cell j) (fun N =>
        over_binomial N (cell_mean P cell (eta k) j) (F N)).
  Proof.
    intros Hk. unfold binned.
    rewrite (iid_map _ _ n (fun pairs => F (points_in j pairs) (labels_in j k pairs))).
    apply (counts_of_events binned_draw (fun z => fst z =? j) (fun z => snd z =? k)).
    - apply average_binned_draw.
    - apply (integrand_ext P). intros x. simpl. apply sum_eta_const.
    - rewrite <- (mass_times_mean P M cell Hcell j _ 0 1 (proj1 Heta k Hk)) by auto using eta_range.
      apply (integrand_ext P). intros x. simpl.
      rewrite <- (sum_pick K k (fun label => indicator (cell x =? j) * eta label x) Hk).
      apply sum_ext. intros label _. rewrite (Nat.eqb_sym k).
      destruct (cell x =? j), (label =? k); simpl; ring.
  Qed.

  Context (empty : empty_rule) (Hempty : in_unit_interval empty).

  Section OneCell.
    Context (n j k : nat) (Hk : (k < K)%nat).
    Let p := cell_mass P cell j.
    Let q := cell_mean P cell (eta k) j.

    Let Hq : 0 <= q <= 1.
    Proof. apply (cell_mean_range P M cell Hcell); [apply Heta, Hk | auto using eta_range]. Qed.

    (** Whatever the empty cell gets, it does no worse than the end of [0, 1] that is far from q. *)
    Let far_end := if Rle_dec q (1 / 2) then 1 else 0.

    Lemma cell_error_le_worst (weight : nat -> R) :
      (forall N, 0 <= weight N) ->
      binned_sample n (fun pairs => weight (points_in j pairs) * Rabs (frequency empty pairs k j - q))
      <= over_binomial n p (fun N => over_binomial N q (fun B =>
           weight N * Rabs ((if N =? 0 then far_end else INR B / INR N) - q))).
    Proof.
      intros Hweight.
      set (worst N B := weight N * Rabs ((if N =? 0 then far_end else INR B / INR N) - q)).
      eapply Rle_trans; [| right; apply (counts_are_binomial n j k worst Hk)].
      apply (average_le (average_binned_sample n) _
        (fun pairs => worst (points_in j pairs) (labels_in j k pairs))).
      intros pairs. apply Rmult_le_compat_l; [apply Hweight |]. unfold frequency, far_end.
      destruct (points_in j pairs =? 0); [| lra]. pose proof (Hempty pairs k).
      destruct (Rle_dec q (1 / 2)); by_cases; lra.
    Qed.

    (** The mean error given N points, with both sides multiplied by the chance of N points. *)
    Theorem conditional_error_le_jensen N :
      binned_sample n (fun pairs =>
        indicator (points_in j pairs =? N) * Rabs (frequency empty pairs k j - q))
      <= (if N =? 0 then 1 else sqrt (q * (1 - q) / INR N))
         * over_binomial n p (fun points => indicator (points =? N)).
    Proof.
      pose proof (average_binomial n p (cell_mass_range P M cell Hcell j)) as HE.
      eapply Rle_trans.
      { apply (cell_error_le_worst (fun points => indicator (points =? N))).
        intros. apply indicator_range. }
      rewrite <- (average_scale HE). apply (average_le HE). intros points.
      rewrite (average_scale (average_binomial points q Hq)).
      destruct (Nat.eqb_spec points N) as [-> | _]; simpl indicator; [| lra].
      destruct (Nat.eqb_spec N 0) as [-> | HN].
      - rewrite binomial_O. unfold far_end. destruct (Rle_dec q (1 / 2)); by_cases; lra.
      - pose proof (jensen N q ltac:(lia) Hq). lra.
    Qed.

    Theorem cell_error_le_split level :
      (0 < level)%nat ->
      let few := over_binomial n p (fun N => indicator (N <=? level)) in
      binned_sample n (fun pairs => Rabs (frequency empty pairs k j - q))
      <= few / 2 + (1 - few) * / sqrt (INR level) / 2
         + over_binomial n p (fun N => indicator (N =? 0)).
    Proof.
      intros Hlevel few. pose proof (cell_mass_range P M cell Hcell j) as Hp.
      eapply Rle_trans; [| apply (error_le_split n p q far_end); trivial; unfold far_end; by_cases; lra].
      pose proof (cell_error_le_worst (fun _ => 1) (fun _ => Rle_0_1)) as Hworst.
      cbv beta in Hworst. rewrite (average_scale (average_binned_sample n)), Rmult_1_l in Hworst.
      eapply Rle_trans; [exact Hworst |]. right.
      apply integrand_ext. intros N. apply integrand_ext. intros B. apply Rmult_1_l.
    Qed.
  End OneCell.

  Lemma cell_squared_error_le n j k :
    (0 < n)%nat -> (k < K)%nat ->
    cell_mass P cell j
    * binned_sample n (fun pairs => (frequency empty pairs k j - cell_mean P cell (eta k) j) ^ 2)
    <= / (2 * (INR n + 1)).
  Proof.
    intros Hn Hk. set (p := cell_mass P cell j). set (q := cell_mean P cell (eta k) j).
    assert (Hp : 0 <= p <= 1) by apply (cell_mass_range P M cell Hcell).
    assert (Hq : 0 <= q <= 1).
    { apply (cell_mean_range P M cell Hcell); [apply Heta, Hk | auto using eta_range]. }
    apply Rle_trans with (p * over_binomial n p (fun N => over_binomial N q (squared_error q N))).
    - apply Rmult_le_compat_l; [apply Hp |].
      unfold p. unfold q at 2. rewrite <- (counts_are_binomial n j k (squared_error q) Hk).
      apply (average_le (average_binned_sample n) _
        (fun pairs => squared_error q (points_in j pairs) (labels_in j k pairs))).
      intros pairs. unfold frequency, squared_error. destruct (points_in j pairs =? 0); [| lra].
      pose proof (Hempty pairs k). by_cases; nra.
    - pose proof (weighted_squared_error_le n p q Hn Hp Hq) as Hhalf. rewrite S_INR in Hhalf.
      pose proof (pos_INR n). apply Rmult_le_reg_l with (2 * (INR n + 1)); [lra |].
      rewrite Rinv_r; lra.
  Qed.

  Theorem estimation_error_le_root n k :
    (0 < n)%nat -> (k < K)%nat ->
    iid (joint P K eta) n (fun sample =>
      P (fun x => Rabs (eta_hat cell empty sample k x - cell_average P cell (eta k) x)))
    <= sqrt (INR M / (2 * (INR n + 1))).
  Proof.
    intros Hn Hk. pose proof (average_binned_sample n) as Hsample.
    set (error := fun pairs j => frequency empty pairs k j - cell_mean P cell (eta k) j).
    change (binned_sample n (fun pairs => P (fun x => Rabs (error pairs (cell x))))
      <= sqrt (INR M / (2 * (INR n + 1)))).
    (* Jensen's inequality over the sample, and then over the query point. *)
    apply le_sqrt_of_square_le. eapply Rle_trans; [apply (average_square_le Hsample) |].
    apply Rle_trans with
      (binned_sample n (fun pairs => sum M (fun j => cell_mass P cell j * error pairs j ^ 2))).
    - apply (average_le Hsample). intros pairs.
      eapply Rle_trans.
      { apply (average_square_le (average_discrete P M cell Hcell) (fun j => Rabs (error pairs j))). }
      rewrite <- (mean_by_cells P M cell Hcell). right. apply integrand_ext. intros x. apply pow2_abs.
    - rewrite (average_sum Hsample). apply sum_le_const. intros j _.
      rewrite (average_scale Hsample). apply cell_squared_error_le; assumption.
  Qed.

  Lemma integrable_eta_hat sample k : integrable P (eta_hat cell empty sample k).
  Proof. apply (integrable_discrete P M cell _ Hcell). Qed.

  Theorem error_le_estimation_plus_approximation sample k :
    (k < K)%nat ->
    P (fun x => Rabs (eta_hat cell empty sample k x - eta k x))
    <= P (fun x => Rabs (eta_hat cell empty sample k x - cell_average P cell (eta k) x))
       + approximation_error P cell (eta k).
  Proof.
    intros Hk. apply mean_triangle.
    - apply integrable_eta_hat.
    - apply (integrable_cell_average P M cell Hcell).
    - apply Heta, Hk.
  Qed.

  (** The quantities of one sample that the last proof compares, as functions of its binned form. *)
  Let estimate pairs k x := frequency empty pairs k (cell x).
  Let estimation_error pairs k :=
    P (fun x => Rabs (estimate pairs k x - cell_average P cell (eta k) x)).

  Theorem excess_risk_le loss gap ties n :
    (0 < K)%nat -> loss_gap_le K loss gap -> (0 < n)%nat ->
    0 <= expected_excess_risk P K loss eta cell empty ties n
    <= gap * sum K (fun k => sqrt (INR M / (2 * (INR n + 1))) + approximation_error P cell (eta k)).
  Proof.
    intros HK Hgap Hn. pose proof (average_binned_sample n) as Hsample.
    pose proof (proj1 Heta) as Hintegrable. pose proof (loss_gap_nonneg K loss gap HK Hgap).
    assert (Hestimate : forall pairs k, integrable P (estimate pairs k)).
    { intros pairs k. apply (integrable_discrete P M cell _ Hcell). }
    change (expected_excess_risk P K loss eta cell empty ties n) with (binned_sample n (fun pairs =>
      excess_risk P K loss eta (bayes_rule ties K loss (estimate pairs)))).
    split.
    { apply (average_nonneg Hsample). intros pairs.
      apply Rge_le, Rge_minus, Rle_ge, bayes_le_any_rule; auto using discrete_bayes_rule. }
    apply Rle_trans with (binned_sample n (fun pairs =>
      gap * sum K (fun k => estimation_error pairs k + approximation_error P cell (eta k)))).
    - apply (average_le Hsample). intros pairs.
      eapply Rle_trans; [apply excess_le_loss_gap_times_error; eauto |].
      apply Rmult_le_compat_l; [assumption |]. apply sum_le. intros k Hk.
      rewrite mean_abs_sym. apply mean_triangle; eauto using integrable_cell_average.
    - rewrite (average_scale Hsample), (average_sum Hsample).
      apply Rmult_le_compat_l; [assumption |]. apply sum_le. intros k Hk.
      rewrite (average_add Hsample), (average_const Hsample).
      apply Rplus_le_compat_r, (estimation_error_le_root n k Hn Hk).
  Qed.
End Estimation.
