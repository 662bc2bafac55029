(** * The regular grid on the unit cube, and the Holder bound

    [features x i] is feature [i] of the point [x], for i < d. The grid has [m] bins a feature.
    Bins are half-open, the last is closed, and a value outside [0, 1] goes to the nearest bin.

    Main results:
    - [discrete_grid_cell]: the grid is a measurable partition into m^d cells.
    - [same_cell_distance_le]: a cell's diameter is at most sqrt d / m.
    - [approximation_error_le_holder]: E |eta_bar - eta| <= (L / 2) (sqrt d / m)^alpha. *)

From BayesProof Require Export Approximation.

(** The greatest i <= [top] with i / m <= t, or 0 if there is none. *)
Fixpoint last_edge (m top : nat) (t : R) : nat :=
  match top with
  | O => O
  | S below => if Rle_dec (INR top / INR m) t then top else last_edge m below t
  end.

Definition bin (m : nat) (t : R) : nat := last_edge m (pred m) t.

(** Cells are numbered in C order: the last feature varies fastest. *)
Fixpoint grid_cell {A} (features : A -> nat -> R) (d m : nat) (x : A) : nat :=
  match d with
  | O => O
  | S last => grid_cell features last m x * m + bin m (features x last)
  end.

Definition on_unit_cube {A} (P : Expectation A) (features : A -> nat -> R) (d : nat) : Prop :=
  forall i, (i < d)%nat -> integrable P (fun x => features x i) /\ forall x, 0 <= features x i <= 1.

Definition distance (d : nat) (u v : nat -> R) : R := sqrt (sum d (fun i => (u i - v i) ^ 2)).

(** t^alpha for t >= 0 and alpha > 0. The library's [Rpower] gives 1 at t = 0. *)
Definition power (t alpha : R) : R := if Rle_dec t 0 then 0 else Rpower t alpha.

Definition holder {A} (features : A -> nat -> R) d (L alpha : R) (f : A -> R) : Prop :=
  forall x y, Rabs (f x - f y) <= L * power (distance d (features x) (features y)) alpha.

Lemma power_le s t alpha : 0 < alpha -> s <= t -> power s alpha <= power t alpha.
Proof.
  intros Halpha Hst. unfold power. by_cases; try lra.
  - left. apply exp_pos.
  - apply Rle_Rpower_l; lra.
Qed.

(** ** One feature *)

Lemma last_edge_range m top t : (last_edge m top t <= top)%nat.
Proof. induction top; cbn [last_edge]; by_cases; lia. Qed.

Lemma bin_range m t : (0 < m)%nat -> (bin m t < m)%nat.
Proof. pose proof (last_edge_range m (pred m) t). unfold bin. lia. Qed.

Lemma last_edge_brackets m top t :
  0 <= t <= INR (S top) / INR m ->
  INR (last_edge m top t) / INR m <= t <= INR (S (last_edge m top t)) / INR m.
Proof.
  induction top as [| top IH]; intros Ht; cbn [last_edge]; [simpl in *; lra |].
  by_cases; [lra | apply IH; lra].
Qed.

Lemma bin_brackets m t :
  (0 < m)%nat -> 0 <= t <= 1 -> INR (bin m t) / INR m <= t <= INR (bin m t) / INR m + / INR m.
Proof.
  intros Hm Ht. pose proof (last_edge_brackets m (pred m) t) as Hbrackets.
  rewrite Nat.succ_pred_pos, S_INR in Hbrackets by exact Hm. apply lt_0_INR in Hm.
  replace (INR m / INR m) with 1 in Hbrackets by (field; lra).
  specialize (Hbrackets Ht). unfold bin. lra.
Qed.

Lemma discrete_bin {A} (P : Expectation A) m f :
  (0 < m)%nat -> integrable P f -> discrete P m (fun x => bin m (f x)).
Proof.
  intros Hm Hf.
  enough (Htop : forall top, (top < m)%nat -> discrete P m (fun x => last_edge m top (f x)))
    by (apply Htop; lia).
  induction top as [| top IH]; intros Htop; cbn [last_edge]; [apply discrete_const, Hm |].
  apply discrete_if; auto using integrable_const, discrete_const with arith.
Qed.

(** ** All the features *)

Lemma same_cell_same_bins {A} features d m (x y : A) i :
  (0 < m)%nat -> grid_cell features d m x = grid_cell features d m y -> (i < d)%nat ->
  bin m (features x i) = bin m (features y i).
Proof.
  intros Hm. induction d as [| d IH]; intros Hsame Hi; [lia |].
  simpl in Hsame. rewrite !(Nat.mul_comm _ m) in Hsame.
  apply Nat.div_mod_unique in Hsame as [Hearlier Hlast]; [| apply bin_range, Hm ..].
  destruct (Nat.eq_dec i d) as [-> | Hne]; [exact Hlast | apply IH; [exact Hearlier | lia]].
Qed.

Theorem discrete_grid_cell {A} (P : Expectation A) features d m :
  on_unit_cube P features d -> (0 < m)%nat -> discrete P (m ^ d) (grid_cell features d m).
Proof.
  intros Hcube Hm. induction d as [| d IH]; [apply discrete_const; auto |].
  specialize (IH (fun i Hi => Hcube i (Nat.lt_lt_succ_r _ _ Hi))).
  assert (Hbin : discrete P m (fun x => bin m (features x d))) by (apply discrete_bin, Hcube; auto).
  split; simpl.
  - intros x. pose proof (proj1 IH x). pose proof (bin_range m (features x d) Hm). nia.
  - intros j.
    apply (integrable_select P _ _ (fun c x => indicator (c * m + bin m (features x d) =? j)) IH).
    intros c _. apply (integrable_discrete P m _ (fun b => indicator (c * m + b =? j)) Hbin).
Qed.

Section UnitCube.
  Context {A : Type} (P : Expectation A) (features : A -> nat -> R) (d m : nat).
  Context (Hcube : on_unit_cube P features d) (Hm : (0 < m)%nat).

  Lemma same_cell_feature_le x y i :
    grid_cell features d m x = grid_cell features d m y -> (i < d)%nat ->
    features x i - features y i <= / INR m.
  Proof.
    intros Hsame Hi.
    pose proof (bin_brackets m _ Hm (proj2 (Hcube i Hi) x)) as Hx.
    pose proof (bin_brackets m _ Hm (proj2 (Hcube i Hi) y)) as Hy.
    rewrite (same_cell_same_bins features d m x y i Hm Hsame Hi) in Hx. lra.
  Qed.

  Lemma same_cell_distance_le x y :
    grid_cell features d m x = grid_cell features d m y ->
    distance d (features x) (features y) <= sqrt (INR d) / INR m.
  Proof.
    intros Hsame. assert (Hwidth : 0 < / INR m) by apply Rinv_0_lt_compat, lt_0_INR, Hm.
    unfold Rdiv. rewrite <- (sqrt_pow2 (/ INR m)), <- sqrt_mult_alt by (apply pos_INR || lra).
    apply sqrt_le_1_alt, sum_le_const. intros i Hi.
    pose proof (same_cell_feature_le x y i Hsame Hi).
    pose proof (same_cell_feature_le y x i (eq_sym Hsame) Hi). nra.
  Qed.

  Theorem approximation_error_le_holder L alpha f :
    0 <= L -> 0 < alpha -> integrable P f -> holder features d L alpha f ->
    approximation_error P (grid_cell features d m) f <= L / 2 * power (sqrt (INR d) / INR m) alpha.
  Proof.
    intros HL Halpha Hf Hholder. set (diameter := sqrt (INR d) / INR m).
    replace (L / 2 * power diameter alpha) with (L * power diameter alpha / 2) by field.
    apply (approximation_error_le_oscillation P (m ^ d)); auto using discrete_grid_cell.
    intros x y Hsame.
    eapply Rle_trans; [apply Rle_abs |]. eapply Rle_trans; [apply Hholder |].
    apply Rmult_le_compat_l; [exact HL |]. apply power_le, same_cell_distance_le; assumption.
  Qed.
End UnitCube.
