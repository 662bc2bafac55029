(** * The binomial distribution

    [over_binomial k q f] is E f(B), for B the number of successes in [k] trials of chance [q].

    Main results, for every number of trials:
    - [mean]: E B = k q.
    - [variance]: E (B - k q)^2 = k q (1 - q).
    - [jensen]: E |B/k - q| <= sqrt (q (1 - q) / k).
    - [few_points_le_chebyshev]: P(N <= k) <= n p / (n p - k)^2, if n p > k.
    - [error_le_split]: the mean error of B/N when N is binomial too, split at N = k.
    - [size_bias], [one_success_le_half]: the two facts behind the estimation bound. *)

From BayesProof Require Export Average.

(** [C] is the standard library's k! / (b! (k - b)!). *)
Definition binomial_mass (k : nat) (q : R) (b : nat) : R := C k b * q ^ b * (1 - q) ^ (k - b).

Definition over_binomial (k : nat) (q : R) (f : nat -> R) : R :=
  sum (S k) (fun b => binomial_mass k q b * f b).

(** ** One trial at a time *)

Lemma mass_none k q : binomial_mass k q 0 = (1 - q) ^ k.
Proof. unfold binomial_mass, C. rewrite Nat.sub_0_r. simpl. field. apply INR_fact_neq_0. Qed.

Lemma mass_all k q : binomial_mass k q k = q ^ k.
Proof. unfold binomial_mass, C. rewrite Nat.sub_diag. simpl. field. apply INR_fact_neq_0. Qed.

Lemma mass_pascal k q b :
  (b < k)%nat ->
  binomial_mass (S k) q (S b) = (1 - q) * binomial_mass k q (S b) + q * binomial_mass k q b.
Proof.
  intros Hb. unfold binomial_mass. rewrite <- pascal by exact Hb.
  replace (S k - S b)%nat with (S (k - S b)) by lia.
  replace (k - b)%nat with (S (k - S b)) by lia.
  simpl. ring.
Qed.

Lemma binomial_O q f : over_binomial 0 q f = f O.
Proof. unfold over_binomial. simpl sum. rewrite mass_none. ring. Qed.

(** Condition on the first trial. Every proof below goes through this. *)
Lemma binomial_S k q f :
  over_binomial (S k) q f = (1 - q) * over_binomial k q f + q * over_binomial k q (fun b => f (S b)).
Proof.
  unfold over_binomial. rewrite (sum_first (S k)), (sum_first k (fun b => binomial_mass k q b * f b)).
  cbn [sum]. rewrite !mass_none, !mass_all.
  rewrite (sum_ext k _ (fun b =>
    (1 - q) * (binomial_mass k q (S b) * f (S b)) + q * (binomial_mass k q b * f (S b)))).
  - rewrite sum_add, !sum_scale. simpl. ring.
  - intros b Hb. rewrite mass_pascal by exact Hb. ring.
Qed.

Lemma binomial_affine k q a f b g c h :
  (forall i, h i = a * f i + b * g i + c) ->
  over_binomial k q h = a * over_binomial k q f + b * over_binomial k q g + c.
Proof.
  revert f g h. induction k as [| k IH]; intros f g h Hh.
  - rewrite !binomial_O. apply Hh.
  - rewrite !binomial_S, (IH f g h Hh).
    rewrite (IH (fun i => f (S i)) (fun i => g (S i)) (fun i => h (S i))) by auto. ring.
Qed.

Lemma average_binomial k q : 0 <= q <= 1 -> is_average (over_binomial k q).
Proof.
  intros Hq. induction k as [| k IH].
  - rewrite (functional_extensionality _ _ (binomial_O q)). apply average_point.
  - rewrite (functional_extensionality _ _ (binomial_S k q)).
    apply average_mix; [exact Hq | exact IH | apply average_map, IH].
Qed.

(** ** Moments *)

Theorem mean k q : over_binomial k q INR = INR k * q.
Proof.
  induction k as [| k IH]; [rewrite binomial_O; simpl; ring |].
  rewrite binomial_S, (binomial_affine k q 1 INR 0 INR 1 (fun b => INR (S b)))
    by (intros; rewrite S_INR; ring).
  rewrite IH, S_INR. ring.
Qed.

Lemma second_moment k q :
  over_binomial k q (fun b => INR b ^ 2) = INR k * q * (1 - q) + (INR k * q) ^ 2.
Proof.
  induction k as [| k IH]; [rewrite binomial_O; simpl; ring |].
  rewrite binomial_S, (binomial_affine k q 1 (fun b => INR b ^ 2) 2 INR 1 (fun b => INR (S b) ^ 2))
    by (intros; rewrite S_INR; ring).
  rewrite IH, mean, S_INR. ring.
Qed.

Theorem variance k q : over_binomial k q (fun b => (INR b - INR k * q) ^ 2) = INR k * q * (1 - q).
Proof.
  rewrite (binomial_affine k q 1 (fun b => INR b ^ 2) (-2 * INR k * q) INR ((INR k * q) ^ 2))
    by (intros; ring).
  rewrite second_moment, mean. ring.
Qed.

Lemma frequency_variance k q :
  (0 < k)%nat -> over_binomial k q (fun b => (INR b / INR k - q) ^ 2) = q * (1 - q) / INR k.
Proof.
  intros Hk. apply lt_0_INR in Hk.
  rewrite (binomial_affine k q (/ INR k ^ 2) (fun b => (INR b - INR k * q) ^ 2) 0 INR 0)
    by (intros; field; lra).
  rewrite variance. field. lra.
Qed.

Theorem jensen k q :
  (0 < k)%nat -> 0 <= q <= 1 ->
  over_binomial k q (fun b => Rabs (INR b / INR k - q)) <= sqrt (q * (1 - q) / INR k).
Proof.
  intros Hk Hq. rewrite <- frequency_variance by exact Hk.
  apply (average_abs_le_root (average_binomial k q Hq)).
Qed.

Lemma frequency_error_le k q :
  (0 < k)%nat -> 0 <= q <= 1 ->
  over_binomial k q (fun b => Rabs (INR b / INR k - q)) <= / sqrt (INR k) / 2.
Proof.
  intros Hk Hq. eapply Rle_trans; [apply jensen; assumption |].
  apply lt_0_INR in Hk. rewrite sqrt_div_alt by exact Hk.
  pose proof (Rinv_0_lt_compat _ (sqrt_lt_R0 _ Hk)).
  enough (sqrt (q * (1 - q)) <= 1 / 2) by (unfold Rdiv in *; nra).
  rewrite <- (sqrt_pow2 (1 / 2)) by lra. apply sqrt_le_1_alt.
  pose proof (pow2_ge_0 (q - 1 / 2)). lra.
Qed.

Theorem few_points_le_chebyshev n p k :
  0 <= p <= 1 -> INR k < INR n * p ->
  over_binomial n p (fun N => indicator (N <=? k)) <= INR n * p / (INR n * p - INR k) ^ 2.
Proof.
  intros Hp Hk. pose proof (average_binomial n p Hp) as HE. pose proof (pos_INR k).
  set (margin := INR n * p - INR k). assert (0 < margin) by (unfold margin; lra).
  apply Rmult_le_reg_l with (margin ^ 2); [nra |].
  replace (margin ^ 2 * (INR n * p / margin ^ 2)) with (INR n * p) by (field; lra).
  apply Rle_trans with (INR n * p * (1 - p)); [| nra].
  rewrite <- variance, <- (average_scale HE). apply (average_le HE). intros N.
  destruct (Nat.leb_spec N k) as [Hfew | _]; simpl indicator.
  - apply le_INR in Hfew. unfold margin. nra.
  - pose proof (pow2_ge_0 (INR N - INR n * p)). lra.
Qed.

(** A cell has N ~ Binomial(n, p) points. Its estimate of q is B/N, or [empty] if N = 0. *)
Theorem error_le_split n p q empty k :
  0 <= p <= 1 -> 0 <= q <= 1 -> 0 <= empty <= 1 -> (0 < k)%nat ->
  let few := over_binomial n p (fun N => indicator (N <=? k)) in
  over_binomial n p (fun N => over_binomial N q (fun B =>
    Rabs ((if N =? 0 then empty else INR B / INR N) - q)))
  <= few / 2 + (1 - few) * / sqrt (INR k) / 2 + over_binomial n p (fun N => indicator (N =? 0)).
Proof.
  intros Hp Hq Hempty Hk few. set (small := / sqrt (INR k) / 2).
  assert (Hfalls : forall a b, (0 < a <= b)%nat -> / sqrt (INR b) <= / sqrt (INR a)).
  { intros a b [Ha Hab]. apply Rinv_le_contravar; auto using sqrt_lt_R0, sqrt_le_1_alt with real. }
  apply Rle_trans with (over_binomial n p (fun N =>
    (1 / 2 - small) * indicator (N <=? k) + 1 * indicator (N =? 0) + small)).
  - apply (average_le (average_binomial n p Hp)). intros N.
    destruct (Nat.eqb_spec N 0) as [-> | HN]; [rewrite binomial_O; simpl; by_cases; lra |].
    eapply Rle_trans; [apply frequency_error_le; [lia | exact Hq] |].
    destruct (Nat.leb_spec N k); simpl indicator.
    + specialize (Hfalls 1%nat N ltac:(lia)). simpl in Hfalls. rewrite sqrt_1 in Hfalls. lra.
    + specialize (Hfalls k N ltac:(lia)). unfold small. lra.
  - erewrite binomial_affine by reflexivity. fold few. unfold small. lra.
Qed.

(** ** One more trial *)

Lemma size_bias n p f :
  over_binomial (S n) p (fun N => INR N * f N) = INR (S n) * p * over_binomial n p (fun N => f (S N)).
Proof.
  revert f. induction n as [| n IH]; intros f.
  - rewrite binomial_S, !binomial_O. simpl. ring.
  - rewrite (binomial_S (S n)).
    rewrite (binomial_affine (S n) p 1 (fun N => INR N * f (S N)) 1 (fun N => f (S N)) 0
      (fun N => INR (S N) * f (S N))) by (intros; rewrite S_INR; ring).
    rewrite !IH, (S_INR (S n)), binomial_S. ring.
Qed.

Lemma chance_of_none n p : over_binomial n p (fun N => indicator (N =? 0)) = (1 - p) ^ n.
Proof.
  induction n as [| n IH]; [rewrite binomial_O; reflexivity |].
  rewrite binomial_S, IH, (binomial_affine n p 0 INR 0 INR 0) by (intros; simpl; ring).
  simpl. ring.
Qed.

Lemma chance_of_one n p :
  over_binomial (S n) p (fun N => indicator (N =? 1)) = INR (S n) * p * (1 - p) ^ n.
Proof.
  rewrite <- chance_of_none. etransitivity; [| apply (size_bias n p (fun N => indicator (N =? 1)))].
  apply integrand_ext. intros [| [| N]]; simpl; ring.
Qed.

Lemma chance_of_two n p :
  2 * over_binomial (S (S n)) p (fun N => indicator (N =? 2))
  = INR (S (S n)) * p * (INR (S n) * p * (1 - p) ^ n).
Proof.
  rewrite <- chance_of_one.
  etransitivity; [| apply (size_bias (S n) p (fun N => indicator (N =? 2)))].
  symmetry. rewrite (binomial_affine _ p 2 (fun N => indicator (N =? 2)) 0 INR 0); [ring |].
  intros [| [| [| N]]]; simpl; ring.
Qed.

(** With two trials or more, one success is no likelier than none and two together. *)
Lemma one_success_le_half n p :
  0 <= p <= 1 -> over_binomial (S (S n)) p (fun N => indicator (N =? 1)) <= 1 / 2.
Proof.
  intros Hp. pose proof (average_binomial (S (S n)) p Hp) as HE.
  assert (Htotal : over_binomial (S (S n)) p
    (fun N => indicator (N =? 0) + indicator (N =? 1) + indicator (N =? 2)) <= 1).
  { apply (average_le_const HE). intros [| [| [| N]]]; simpl; lra. }
  rewrite !(average_add HE), chance_of_none in Htotal.
  pose proof (chance_of_two n p) as Htwo. rewrite chance_of_one, !S_INR in *.
  assert (Hsquares : 0 <= (1 - p) ^ n
    * ((1 - p - (INR n + 2) * p / 2) ^ 2 + INR n * (INR n + 2) * p ^ 2 / 4)).
  { apply Rmult_le_pos; [apply pow_le; lra |].
    apply Rplus_le_le_0_compat; [apply pow2_ge_0 |]. pose proof (pos_INR n). nra. }
  simpl pow in *. lra.
Qed.
