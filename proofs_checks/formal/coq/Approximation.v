(** * Averaging over the cells of a partition

    A partition is a discrete map [cell] into 0 .. M - 1. [cell_average P cell eta] is eta_bar.
    Coq takes a / 0 to be 0, so the mean over a cell without mass is 0. No result depends on that.

    Main results:
    - [averaging_contracts]: E |g_bar - h_bar| <= E |g - h|.
    - [approximation_error_le_oscillation]: if f varies by at most w within every cell, then
      E |f_bar - f| <= w / 2.
    - [approximation_error_le_twice_any]: f_bar is within twice the error of any function that is
      constant on cells. *)

From BayesProof Require Export Expectation.

Definition cell_mass {A} (P : Expectation A) (cell : A -> nat) (j : nat) : R :=
  P (fun x => indicator (cell x =? j)).

Definition cell_mean {A} (P : Expectation A) (cell : A -> nat) (f : A -> R) (j : nat) : R :=
  P (fun x => indicator (cell x =? j) * f x) / cell_mass P cell j.

Definition cell_average {A} (P : Expectation A) cell (f : A -> R) (x : A) : R :=
  cell_mean P cell f (cell x).

Definition approximation_error {A} (P : Expectation A) cell (f : A -> R) : R :=
  P (fun x => Rabs (cell_average P cell f x - f x)).

(** Values that differ by at most [w] lie in one interval of length [w]. *)
Lemma interval_of_oscillation {A} (inside : A -> Prop) (f : A -> R) w :
  (forall x y, inside x -> inside y -> f x - f y <= w) ->
  exists low, forall x, inside x -> low <= f x <= low + w.
Proof.
  intros Hw. destruct (Classical_Prop.classic (exists y, inside y)) as [[y Hy] | Hempty].
  2: { exists 0. intros x Hx. destruct Hempty. exists x. exact Hx. }
  assert (Hbound : forall x, inside x ->
    is_upper_bound (fun t => exists z, inside z /\ t = f z) (f x + w)).
  { intros x Hx t (z & Hz & ->). specialize (Hw z x Hz Hx). lra. }
  destruct (completeness (fun t => exists z, inside z /\ t = f z)) as (high & Hupper & Hleast).
  - exists (f y + w). apply Hbound, Hy.
  - exists (f y), y. auto.
  - exists (high - w). intros x Hx.
    assert (f x <= high) by (apply Hupper; exists x; auto).
    assert (high <= f x + w) by (apply Hleast, Hbound, Hx).
    lra.
Qed.

(** On an interval, |t - centre| lies under a line whose height at the centre is w / 2. *)
Lemma abs_le_line low w centre :
  low <= centre <= low + w ->
  exists slope, forall t, low <= t <= low + w -> Rabs (t - centre) <= w / 2 + slope * (t - centre).
Proof.
  intros Hcentre. destruct (Req_dec w 0) as [-> | Hw].
  { exists 0. intros t Ht. by_cases; lra. }
  set (u := (centre - low) / w).
  assert (Hu : 0 <= u <= 1) by (apply ratio_range; lra).
  assert (Hplace : centre = low + u * w) by (unfold u; field; exact Hw).
  assert (Hquarter : u * (1 - u) * w <= / 4 * w).
  { apply Rmult_le_compat_r; [lra |]. pose proof (pow2_ge_0 (u - 1 / 2)). lra. }
  exists (1 - 2 * u). intros t Ht. rewrite Hplace. by_cases; nra.
Qed.

Section Partition.
  Context {A : Type} (P : Expectation A) (M : nat) (cell : A -> nat) (Hcell : discrete P M cell).

  Lemma integrable_cell_average f : integrable P (cell_average P cell f).
  Proof. apply (integrable_discrete P M cell _ Hcell). Qed.

  Lemma approximation_error_nonneg f : integrable P f -> 0 <= approximation_error P cell f.
  Proof.
    intros Hf. pose proof (integrable_cell_average f).
    apply mean_nonneg; [integrability | intros x; apply Rabs_pos].
  Qed.

  Lemma cell_mass_range j : 0 <= cell_mass P cell j <= 1.
  Proof.
    split; [apply mean_nonneg | apply mean_le_const]; try apply Hcell; intros; apply indicator_range.
  Qed.

  Lemma part_const j c : P (fun x => indicator (cell x =? j) * c) = cell_mass P cell j * c.
  Proof.
    rewrite Rmult_comm. unfold cell_mass. rewrite <- mean_scale by apply Hcell.
    apply integrand_ext. intros x. ring.
  Qed.

  Lemma part_le j f g :
    integrable P f -> integrable P g -> (forall x, cell x = j -> f x <= g x) ->
    P (fun x => indicator (cell x =? j) * f x) <= P (fun x => indicator (cell x =? j) * g x).
  Proof.
    intros Hf Hg Hfg. apply mean_le; [integrability .. |]. intros x.
    destruct (Nat.eqb_spec (cell x) j) as [Hx | _]; simpl; [specialize (Hfg x Hx) |]; lra.
  Qed.

  Lemma part_between j f low high :
    integrable P f -> (forall x, cell x = j -> low <= f x <= high) ->
    cell_mass P cell j * low <= P (fun x => indicator (cell x =? j) * f x) <= cell_mass P cell j * high.
  Proof.
    intros Hf Hrange. rewrite <- !part_const.
    split; (apply part_le; [integrability .. | apply Hrange]).
  Qed.

  Lemma mass_times_mean j f low high :
    integrable P f -> (forall x, cell x = j -> low <= f x <= high) ->
    P (fun x => indicator (cell x =? j) * f x) = cell_mass P cell j * cell_mean P cell f j.
  Proof.
    intros Hf Hrange. pose proof (part_between j f low high Hf Hrange) as Hpart. unfold cell_mean.
    destruct (Req_dec (cell_mass P cell j) 0) as [Hnull | Hmass]; [rewrite Hnull in *; lra |].
    field. exact Hmass.
  Qed.

  Lemma cell_mean_range j f :
    integrable P f -> (forall x, 0 <= f x <= 1) -> 0 <= cell_mean P cell f j <= 1.
  Proof.
    intros Hf Hrange. pose proof (part_between j f 0 1 Hf (fun x _ => Hrange x)).
    apply ratio_range. lra.
  Qed.

  Lemma mean_by_cells (g : nat -> R) :
    P (fun x => g (cell x)) = sum M (fun j => cell_mass P cell j * g j).
  Proof.
    rewrite (mean_by_value P M cell (fun j _ => g j) Hcell) by (intros; integrability).
    apply sum_ext. intros j _. apply part_const.
  Qed.

  Theorem averaging_contracts g h :
    integrable P g -> integrable P h ->
    P (fun x => Rabs (cell_average P cell g x - cell_average P cell h x))
    <= P (fun x => Rabs (g x - h x)).
  Proof.
    intros Hg Hh. unfold cell_average.
    rewrite (mean_by_cells (fun j => Rabs (cell_mean P cell g j - cell_mean P cell h j))).
    rewrite (mean_by_value P M cell (fun _ x => Rabs (g x - h x)) Hcell) by (intros; integrability).
    apply sum_le. intros j _.
    set (difference := fun x => indicator (cell x =? j) * g x - indicator (cell x =? j) * h x).
    apply Rle_trans with (Rabs (P difference)).
    - unfold difference. rewrite mean_sub by integrability. unfold cell_mean.
      destruct (cell_mass_range j) as [[Hmass | <-] _]; [| rewrite Rmult_0_l; apply Rabs_pos].
      rewrite <- (Rabs_pos_eq (cell_mass P cell j)) at 1 by lra.
      rewrite <- Rabs_mult. right. f_equal. field. lra.
    - eapply Rle_trans; [apply mean_abs_le; unfold difference; integrability |].
      right. apply integrand_ext. intros x. unfold difference.
      destruct (cell x =? j); simpl; by_cases; lra.
  Qed.

  Lemma part_deviation_le j f low w :
    integrable P f -> (forall x, cell x = j -> low <= f x <= low + w) ->
    P (fun x => indicator (cell x =? j) * Rabs (cell_mean P cell f j - f x))
    <= cell_mass P cell j * (w / 2).
  Proof.
    intros Hf Hrange. set (centre := cell_mean P cell f j).
    pose proof (mass_times_mean j f _ _ Hf Hrange) as Hcentre. fold centre in Hcentre.
    destruct (cell_mass_range j) as [[Hmass | Hnull] _].
    - pose proof (part_between j f _ _ Hf Hrange) as Hbetween. rewrite Hcentre in Hbetween.
      destruct (abs_le_line low w centre) as [slope Hline]; [nra |].
      apply Rle_trans with (P (fun x =>
        indicator (cell x =? j) * (w / 2 - slope * centre) + slope * (indicator (cell x =? j) * f x))).
      + apply mean_le; [integrability .. |]. intros x. rewrite Rabs_minus_sym.
        destruct (Nat.eqb_spec (cell x) j) as [Hx | _]; simpl; [| lra].
        specialize (Hline (f x) (Hrange x Hx)). lra.
      + rewrite mean_add, mean_scale, part_const, Hcentre by integrability. lra.
    - apply Rle_trans with (cell_mass P cell j * (Rabs (centre - low) + w)); [| rewrite <- Hnull; lra].
      rewrite <- part_const. apply part_le; [integrability .. |].
      intros x Hx. specialize (Hrange x Hx). by_cases; lra.
  Qed.

  Theorem approximation_error_le_oscillation f w :
    integrable P f -> (forall x y, cell x = cell y -> f x - f y <= w) ->
    approximation_error P cell f <= w / 2.
  Proof.
    intros Hf Hw. unfold approximation_error, cell_average.
    rewrite (mean_by_value P M cell (fun j x => Rabs (cell_mean P cell f j - f x)) Hcell)
      by (intros; integrability).
    rewrite <- (mean_const A P (w / 2)), (mean_by_cells (fun _ => w / 2)).
    apply sum_le. intros j _.
    destruct (interval_of_oscillation (fun x => cell x = j) f w) as [low Hlow].
    - intros x y Hx Hy. apply Hw. congruence.
    - apply (part_deviation_le j f low w Hf Hlow).
  Qed.

  Lemma approximation_error_le_twice_any f (level : nat -> R) :
    integrable P f ->
    approximation_error P cell f <= 2 * P (fun x => Rabs (f x - level (cell x))).
  Proof.
    intros Hf. set (step := fun x => level (cell x)).
    assert (Hstep : integrable P step) by (unfold step; integrability).
    assert (Hexact : approximation_error P cell step <= 0 / 2).
    { apply approximation_error_le_oscillation; [exact Hstep |]. unfold step. intros x y ->. lra. }
    pose proof (integrable_cell_average f) as Hf_bar.
    pose proof (integrable_cell_average step) as Hstep_bar.
    (* From f_bar to step_bar, from there to step, and on to f. *)
    pose proof (mean_triangle P _ _ _ Hf_bar Hstep_bar Hf) as Hfirst.
    pose proof (mean_triangle P _ _ _ Hstep_bar Hstep Hf) as Hsecond.
    pose proof (averaging_contracts f step Hf Hstep) as Hcontracts.
    rewrite (mean_abs_sym P step f) in Hsecond.
    unfold approximation_error, step in *. lra.
  Qed.
End Partition.
