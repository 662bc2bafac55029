(** * The assumptions can be met, and the definitions give the known values

    A theorem whose assumptions contradict each other says nothing, and so does one about a
    definition that is always 0. This file guards against both.

    Main results:
    - [schedule_exists]: in every dimension, M and n / M can both grow without bound.
    - [assumptions_hold]: X uniform on [0, 1] with eta(x) = x meets every assumption about a
      distribution, a partition or a rule, all at once.
    - [step_is_learned]: [universal_consistency] applied to a jump, with no assumption left.
    - [label_has_posterior]: an instance of what [risk_eq_mean_conditional_risk] assumes.
    - [estimation_bound_is_attained]: the estimation error is 1/2 at n = M = 1 and eta = 1/2.
    - [risk_rises_with_n]: with one cell and eta = 3/5, the expected risk at n = 1, 2, 3 is 12/25,
      54/125, 294/625. *)

From BayesProof Require Import Consistency.
From BayesProof Require Measure.

(** ** A schedule: the greatest power of 2 for which M^2 <= n *)

Definition doubling (d n : nat) : nat := 2 ^ (Nat.log2 n / (2 * d)).

Lemma doubling_leaves_room d n : (0 < d -> 0 < n -> doubling d n ^ d * doubling d n ^ d <= n)%nat.
Proof.
  intros Hd Hn. unfold doubling. rewrite <- Nat.pow_mul_r, <- Nat.pow_add_r.
  apply Nat.log2_le_pow2; [exact Hn |]. pose proof (Nat.mul_div_le (Nat.log2 n) (2 * d)). lia.
Qed.

Lemma doubling_passes d level n : (0 < d -> 2 ^ (2 * d * level) <= n -> level < doubling d n ^ d)%nat.
Proof.
  intros Hd Hn. pose proof (Nat.pow_nonzero 2 (2 * d * level)).
  apply Nat.log2_le_pow2, Nat.div_le_lower_bound in Hn; [| lia ..].
  unfold doubling. rewrite <- Nat.pow_mul_r.
  eapply Nat.le_lt_trans; [| apply Nat.pow_gt_lin_r; auto]. nia.
Qed.

Lemma count_above bound : exists n, bound < INR n.
Proof.
  exists (Z.abs_nat (up bound)). rewrite INR_IZR_INZ, Zabs2Nat.id_abs, abs_IZR.
  eapply Rlt_le_trans; [apply archimed | apply Rle_abs].
Qed.

Theorem schedule_exists d : (0 < d)%nat -> schedule d (doubling d).
Proof.
  intros Hd.
  assert (Hcells : cv_infty (fun n => INR (doubling d n ^ d))).
  { intros bound. destruct (count_above bound) as [level Hlevel].
    exists (2 ^ (2 * d * level))%nat. intros n Hn.
    pose proof (lt_INR _ _ (doubling_passes d level n Hd Hn)). lra. }
  repeat split; [intros n; apply Nat.neq_0_lt_0, Nat.pow_nonzero; discriminate | exact Hcells |].
  intros bound. destruct (Hcells (Rmax 0 bound)) as [N HN]. exists (S N). intros n Hn.
  specialize (HN n ltac:(lia)).
  pose proof (le_INR _ _ (doubling_leaves_room d n Hd ltac:(lia))) as Hroom. rewrite mult_INR in Hroom.
  set (M := INR (doubling d n ^ d)) in *. apply Rmax_Rlt in HN.
  assert (INR n / M * M = INR n) by (field; lra). nra.
Qed.

(** ** The uniform distribution *)

Definition is_uniform {A} (P : Expectation A) (X : A -> R) : Prop :=
  forall t, 0 <= t <= 1 -> P (fun x => indicator (at_most (X x) t)) = t.

Lemma uniform_line : exists (P : Expectation R) X, is_uniform P X /\ on_unit_cube P (fun x _ => X x) 1.
Proof.
  destruct Measure.uniform_distribution_exists as (P & X & Hintegrable & Hrange & Hlaw).
  exists P, X. split; [| split; assumption].
  intros t Ht. etransitivity; [| apply (Hlaw t Ht)].
  apply integrand_ext. intros x. unfold at_most. by_cases; reflexivity.
Qed.

Lemma feature_is_holder {A} (X : A -> R) : holder (fun x _ => X x) 1 1 1 X.
Proof.
  intros x y. unfold distance, power. cbn [sum]. rewrite Rplus_0_l, <- Rsqr_pow2, sqrt_Rsqr_abs.
  destruct (Rle_dec _ 0); [| rewrite Rpower_1]; lra.
Qed.

Theorem assumptions_hold :
  exists (P : Expectation R) (X : R -> R),
    let features x (_ : nat) := X x in
    is_uniform P X
    /\ on_unit_cube P features 1
    /\ posterior P 2 (two_classes X)
    /\ (forall k, holder features 1 1 1 (two_classes X k))
    /\ borel_function features 1 X
    /\ (forall m, (0 < m)%nat -> discrete P (m ^ 1) (grid_cell features 1 m))
    /\ discrete P 2 (fun x => threshold (X x))
    /\ loss_gap_le 2 zero_one 1
    /\ in_unit_interval prior
    /\ schedule 1 (doubling 1).
Proof.
  destruct uniform_line as (P & X & Huniform & Hcube). exists P, X.
  destruct (Hcube O Nat.lt_0_1) as [Hintegrable Hrange].
  repeat simple apply conj;
    auto using posterior_two_classes, holder_two_classes, feature_is_holder, discrete_grid_cell,
      discrete_threshold, zero_one_gap, prior_in_unit_interval, schedule_exists.
  intros c. apply (borel_half_space (fun x _ => X x) 1 0 c Nat.lt_0_1).
Qed.

Lemma borel_two_values {A} features d (event : A -> bool) (yes no : R) :
  borel features d event -> borel_function features d (fun x => if event x then yes else no).
Proof.
  intros Hevent c.
  apply (borel_union features d (fun n =>
    if n =? 0 then if at_most yes c then event else fun _ => false
    else if at_most no c then fun x => negb (event x) else fun _ => false)).
  - intros n. destruct (n =? 0), (at_most yes c), (at_most no c);
      auto using borel_empty, borel_complement.
  - intros x. split.
    + intros Hx. exists (if event x then 0 else 1)%nat.
      destruct (event x) eqn:Hside; simpl; rewrite Hx, Hside; reflexivity.
    + intros [n Hn].
      destruct (n =? 0), (at_most yes c) eqn:Hyes, (at_most no c) eqn:Hno; try discriminate;
        destruct (event x); trivial; discriminate.
Qed.

Theorem step_is_learned :
  exists (P : Expectation R) (X : R -> R),
    let eta x := if at_most (X x) (1 / 3) then 1 / 4 else 3 / 4 in
    is_uniform P X
    /\ Un_cv (fun n => expected_excess_risk P 2 zero_one (two_classes eta)
         (grid_cell (fun x _ => X x) 1 (doubling 1 n)) prior Last n) 0.
Proof.
  destruct uniform_line as (P & X & Huniform & Hcube). exists P, X. split; [exact Huniform |].
  destruct (Hcube O Nat.lt_0_1) as [Hintegrable _].
  apply universal_consistency; auto using prior_in_unit_interval, schedule_exists.
  - apply posterior_two_classes; [| intros x; destruct (at_most _ _); lra].
    apply (integrable_ext P (fun x => if Rle_dec (X x) (1 / 3) then 1 / 4 else 3 / 4)).
    + intros x. unfold at_most. by_cases; reflexivity.
    + apply integrable_if; integrability.
  - intros k _. set (level := two_classes (fun eta => eta) k).
    replace (two_classes _ k)
      with (fun x => if at_most (X x) (1 / 3) then level (1 / 4) else level (3 / 4)).
    + apply borel_two_values, (borel_half_space (fun x _ => X x) 1 0 _ Nat.lt_0_1).
    + extensionality x. unfold level, two_classes. destruct (at_most _ _); reflexivity.
Qed.

(** The label is 0 on a quarter of the line, and the rule cannot see where. *)
Theorem label_has_posterior :
  exists (P : Expectation R) (label : R -> nat),
    let rule (_ : R) := 1%nat in
    let eta := two_classes (fun _ : R => 3 / 4) in
    posterior P 2 eta /\ discrete P 2 label /\ discrete P 2 rule
    /\ forall k a, (k < 2)%nat ->
       P (fun x => indicator (rule x =? a) * indicator (label x =? k))
       = P (fun x => indicator (rule x =? a) * eta k x).
Proof.
  destruct uniform_line as (P & X & Huniform & Hcube). destruct (Hcube O Nat.lt_0_1) as [HX _].
  set (label := fun x => if Rle_dec (X x) (1 / 4) then 0%nat else 1%nat). exists P, label.
  assert (Hlabel : discrete P 2 label).
  { apply discrete_if; auto using integrable_const, discrete_const. }
  assert (Hzero : P (fun x => indicator (label x =? 0)) = 1 / 4).
  { rewrite <- (Huniform (1 / 4)) by lra.
    apply integrand_ext. intros x. unfold label, at_most. by_cases; reflexivity. }
  repeat simple apply conj; auto using discrete_const.
  { apply posterior_two_classes; [integrability | intros; lra]. }
  intros k a Hk. unfold two_classes. rewrite mean_const, mean_scale by apply Hlabel. f_equal.
  destruct k as [| [| k]]; [rewrite Hzero; simpl; lra | | lia].
  rewrite (integrand_ext P _ (fun x => 1 - indicator (label x =? 0)))
    by (intros x; unfold label; by_cases; simpl; lra).
  rewrite mean_sub, mean_const, Hzero by (apply integrable_const || apply Hlabel). simpl. lra.
Qed.

(** ** One cell and a constant eta, under any distribution of X *)

Section OneCell.
  Context {A : Type} (P : Expectation A).

  Let one_cell (_ : A) := O.
  Let constant (q : R) := two_classes (fun _ : A => q).

  Theorem estimation_bound_is_attained :
    iid (joint P 2 (constant (1 / 2))) 1 (fun sample =>
      P (fun x =>
        Rabs (eta_hat one_cell prior sample 1 x - cell_average P one_cell (constant (1 / 2) 1) x)))
    = sqrt (INR 1 / (2 * (INR 1 + 1))).
  Proof.
    replace (INR 1 / (2 * (INR 1 + 1))) with ((1 / 2) ^ 2) by (simpl; field). rewrite sqrt_pow2 by lra.
    unfold joint, eta_hat, cell_average, cell_mean, cell_mass, frequency, constant, two_classes.
    cbn. rewrite !mean_const. by_cases; lra.
  Qed.

  Lemma one_cell_risk q sample :
    let share k := frequency prior (binned one_cell sample) k O in
    risk P 2 zero_one (constant q) (bayes_rule Last 2 zero_one (eta_hat one_cell prior sample))
    = if Rle_dec (share 0%nat) (share 1%nat) then 1 - q else q.
  Proof.
    intros share. unfold risk, bayes_rule, constant, two_classes.
    change (P (fun _ => conditional_risk 2 zero_one (fun k => if k =? 1 then q else 1 - q)
      (bayes_decision Last 2 zero_one share))
      = if Rle_dec (share 0%nat) (share 1%nat) then 1 - q else q).
    rewrite mean_const. clearbody share. unfold bayes_decision. simpl argmin.
    unfold conditional_risk, zero_one. simpl. by_cases; simpl in *; lra.
  Qed.

  Theorem risk_rises_with_n :
    let expected_risk n :=
      iid (joint P 2 (constant (3 / 5))) n (fun sample =>
        risk P 2 zero_one (constant (3 / 5))
          (bayes_rule Last 2 zero_one (eta_hat one_cell prior sample))) in
    expected_risk 1%nat = 12 / 25 /\ expected_risk 2%nat = 54 / 125 /\ expected_risk 3%nat = 294 / 625.
  Proof.
    cbv zeta. rewrite (functional_extensionality _ _ (one_cell_risk (3 / 5))).
    (* Write out every sample, and make the decision that each leads to. *)
    unfold joint, constant, two_classes, frequency. cbn -[Rle_dec]. rewrite !mean_const.
    repeat match goal with |- context [Rle_dec ?a ?b] => destruct (Rle_dec a b); try (exfalso; lra) end.
    all: lra.
  Qed.
End OneCell.
