(* What certificates are made of. Each gets a copy of the blocks that it names, and of those that
   they name. A block ends at a blank line, and is known by the first name that it declares. *)

(* Definitions that a theorem may use. *)

Definition whole (x : R) : Prop := exists n : Z, x = IZR n.

Definition holds (P : Prop) : bool := if ClassicalDedekindReals.sig_not_dec P then true else false.

Definition every (a b : R) (P : R -> Prop) : Prop := forall k, whole k -> a <= k -> k <= b -> P k.

Definition floor (x : R) : R := IZR (Int_part x).

Fixpoint folded (op : R -> R -> R) (start : R) (f : R -> R) (a : R) (n : nat) : R :=
  match n with O => start | S m => op (folded op start f a m) (f (a + INR m)) end.

Definition over (op : R -> R -> R) (start a b : R) (f : R -> R) : R :=
  folded op start f a (Z.to_nat (Int_part (b + 1 - a))).

Definition sum (a b : R) (f : R -> R) : R := (* f a + ... + f b; backwards it counts negatively *)
  over Rplus 0 a b f - over Rplus 0 (b + 1) (a - 1) f.

Definition product (a b : R) (f : R -> R) : R := (* f a * ... * f b; backwards it divides *)
  over Rmult 1 a b f / over Rmult 1 (b + 1) (a - 1) f.

(* Equations. *)

Ltac nonzero := repeat split; first [ assumption | apply exp_neq_0
  | match goal with H : _ <> 0 |- _ => solve [ contradict H; etransitivity; [ | exact H ]; ring ] end
  | lra ].

Definition eq_plus {a b c d} (p : a = b) (q : c = d) : a + c = b + d := f_equal2 Rplus p q.

Definition eq_mult {a b c d} (p : a = b) (q : c = d) : a * c = b * d := f_equal2 Rmult p q.

Definition eq_pow {a b} n (p : a = b) : a ^ n = b ^ n := f_equal (fun x => x ^ n) p.

Lemma eq_call {A B} {f g : A -> B} {a b} : f = g -> a = b -> f a = g b.
Proof. now intros -> ->. Qed.

Lemma named (a : R) : exists t, t = a. Proof. now exists a. Qed.

Lemma inv_is {a b} : a * b = 1 -> / a = b.
Proof. intros H. assert (a <> 0) by nra. apply (Rmult_eq_reg_l a); [rewrite H; field |]; trivial. Qed.

Definition eq_back (P : R -> Prop) {a b} (p : a = b) (H : P b) : P a := eq_ind_r P H p.

Lemma if_true {P : Prop} (a b : R) : P -> (if holds P then a else b) = a.
Proof. unfold holds. destruct ClassicalDedekindReals.sig_not_dec; tauto. Qed.

Lemma if_false {P : Prop} (a b : R) : ~ P -> (if holds P then a else b) = b.
Proof. unfold holds. destruct ClassicalDedekindReals.sig_not_dec; tauto. Qed.

Lemma max_is {a b} : 0 <= a - b -> Rmax a b = a /\ Rmax b a = a.
Proof. unfold Rmax. repeat destruct Rle_dec; lra. Qed.

Lemma min_is {a b} : 0 <= a - b -> Rmin a b = b /\ Rmin b a = b.
Proof. unfold Rmin. repeat destruct Rle_dec; lra. Qed.

Lemma abs_is {a} : 0 <= a -> Rabs a = a.
Proof. apply Rabs_pos_eq. Qed.

Lemma abs_is_minus {a} : 0 <= - a -> Rabs a = - a.
Proof. intros. apply Rabs_left1. lra. Qed.

(* Comparisons, as the sign of a gap. *)

Lemma gap_le {a b} : a <= b <-> 0 <= b - a. Proof. lra. Qed.

Lemma gap_lt {a b} : a < b <-> 0 < b - a. Proof. lra. Qed.

Lemma gap_ge {a b} : a >= b <-> 0 <= a - b. Proof. lra. Qed.

Lemma gap_gt {a b} : a > b <-> 0 < a - b. Proof. lra. Qed.

Lemma gap_eq {a b : R} : a = b <-> a - b = 0. Proof. lra. Qed.

Lemma gap_ne {a b : R} : a <> b <-> a - b <> 0. Proof. lra. Qed.

Lemma not_nonneg {a} : ~ 0 <= a <-> 0 < - a. Proof. lra. Qed.

Lemma not_pos {a} : ~ 0 < a <-> 0 <= - a. Proof. lra. Qed.

Lemma not_zero {a : R} : ~ a = 0 <-> a <> 0. Proof. tauto. Qed.

Lemma not_nonzero {a : R} : ~ a <> 0 <-> a = 0. Proof. lra. Qed.

Lemma negated {P Q N : Prop} : (P <-> Q) -> (~ Q <-> N) -> (~ P <-> N).
Proof. tauto. Qed.

Lemma by_contradiction {P N : Prop} : (~ P <-> N) -> (N -> False) -> P.
Proof. intros. apply Classical_Prop.NNPP. tauto. Qed.

Lemma or_else {P Q : Prop} : (~ P -> Q) -> P \/ Q.
Proof. pose proof (Classical_Prop.classic P). tauto. Qed.

Ltac by_logic := clear; first [ tauto | intro; apply Classical_Prop.NNPP; tauto ].

Lemma either {P N : Prop} : (~ P <-> N) -> P \/ N.
Proof. pose proof (Classical_Prop.classic P). tauto. Qed.

(* Signs. *)

Lemma weakly {a} : 0 < a -> 0 <= a. Proof. lra. Qed.

Lemma pos_nonzero {a} : 0 < a -> a <> 0. Proof. lra. Qed.

Lemma pos_mult {a b} : 0 < a -> 0 < b -> 0 < a * b. Proof. apply Rmult_lt_0_compat. Qed.

Lemma nonneg_mult {a b} : 0 <= a -> 0 <= b -> 0 <= a * b. Proof. apply Rmult_le_pos. Qed.

Lemma pos_plus {a b} : 0 < a -> 0 <= b -> 0 < a + b. Proof. lra. Qed.

Lemma pos_inv {a} : 0 < a -> 0 < / a. Proof. apply Rinv_0_lt_compat. Qed.

Lemma pos_square {a} : a <> 0 -> 0 < a ^ 2. Proof. nra. Qed.

Lemma pos_number n : 0 < IZR (Zpos n). Proof. now apply IZR_lt. Qed.

Lemma zero_mult {a} b : a = 0 -> 0 <= a * b. Proof. intros ->. lra. Qed.

Lemma zero_between {a} : 0 <= a -> 0 <= - a -> a = 0. Proof. lra. Qed.

Lemma absurd_zero {a} : 0 < a -> a = 0 -> False. Proof. lra. Qed.

Lemma nonneg_by_powers {a b} n : 0 <= a -> 0 <= a ^ S n - b ^ S n -> 0 <= a - b.
Proof.
  intros Ha H. apply Rnot_lt_le. intros Hb. assert (a ^ n <= b ^ n) by (apply pow_incr; lra).
  assert (0 < b ^ n) by (apply pow_lt; lra). simpl in H. nra.
Qed.

Lemma pos_by_powers {a b} n : 0 <= a -> 0 < a ^ S n - b ^ S n -> 0 < a - b.
Proof. intros Ha H. apply Rnot_le_lt. intros Hb. pose proof (pow_incr a b (S n)). lra. Qed.

Lemma nonneg_quadratic {a b c} x :
  0 <= a -> 0 <= 4 * a * c - b * b -> 0 < a \/ 0 <= c -> 0 <= a * x ^ 2 + b * x + c.
Proof.
  intros [Ha | <-] H Hc.
  - pose proof (pow2_ge_0 (2 * a * x + b)). nra.
  - replace b with 0 by nra. lra.
Qed.

Lemma pos_quadratic {a b c} x : 0 <= a -> 0 < 4 * a * c - b * b -> 0 < a * x ^ 2 + b * x + c.
Proof. intros Ha H. pose proof (pow2_ge_0 (2 * a * x + b)). nra. Qed.

(* Whole numbers. *)

Lemma whole_number n : whole (IZR n). Proof. now exists n. Qed.

Lemma whole_plus {a b} : whole a -> whole b -> whole (a + b).
Proof. intros [m ->] [n ->]. rewrite <- plus_IZR. apply whole_number. Qed.

Lemma whole_mult {a b} : whole a -> whole b -> whole (a * b).
Proof. intros [m ->] [n ->]. rewrite <- mult_IZR. apply whole_number. Qed.

Lemma whole_opp {a} : whole a -> whole (- a).
Proof. intros [n ->]. rewrite <- opp_IZR. apply whole_number. Qed.

Lemma whole_pow {a} n : whole a -> whole (a ^ n).
Proof. intros [m ->]. rewrite pow_IZR. apply whole_number. Qed.

Lemma whole_step {a} : whole a -> 0 < a -> 0 <= a - 1.
Proof. intros [n ->] H. apply lt_IZR in H. assert (1 <= IZR n) by (apply IZR_le; lia). lra. Qed.

Lemma whole_floor x : whole (floor x). Proof. apply whole_number. Qed.

Lemma floor_between x : 0 <= x - floor x /\ 0 < floor x + 1 - x.
Proof. unfold floor. pose proof (base_Int_part x). lra. Qed.

Lemma floor_is {x n} : whole n -> 0 <= x - n -> 0 < n + 1 - x -> floor x = n.
Proof.
  intros Hn Ha Hb. pose proof (floor_between x) as Hx. pose proof (whole_floor x) as Hf.
  pose proof (whole_step (whole_plus Hn (whole_opp Hf))).
  pose proof (whole_step (whole_plus Hf (whole_opp Hn))). lra.
Qed.

Ltac integer := repeat first [ assumption | apply whole_number | apply whole_plus | apply whole_opp ].

Lemma from_first (P : R -> Prop) {a} : whole a -> P a ->
  (forall k, whole k -> a <= k -> P k -> P (k + 1)) -> forall k, whole k -> a <= k -> P k.
Proof.
  intros [m ->] Ha Hstep k [n ->] Hk. apply le_IZR in Hk. pattern n. revert n Hk.
  apply Zlt_lower_bound_ind. intros n IH Hn. destruct (Z.eq_dec m n) as [<- |]; trivial.
  replace (IZR n) with (IZR (n - 1) + 1) by (rewrite minus_IZR; ring).
  apply Hstep; [integer | apply IZR_le | apply IH]; lia.
Qed.

Lemma every_by_induction {a b} (P : R -> Prop) : whole a -> (a <= b -> P a) ->
  (forall k, whole k -> a <= k -> k + 1 <= b -> P k -> P (k + 1)) -> every a b P.
Proof.
  intros Ha Hfirst Hstep. refine (from_first _ Ha Hfirst _).
  intros k Hk Hak IH Hb. apply Hstep, IH; trivial. lra.
Qed.

Lemma not_every {a b P} : ~ every a b P -> exists k, whole k /\ a <= k /\ k <= b /\ ~ P k.
Proof. intros H. apply Classical_Prop.NNPP. contradict H. intros k ? ? ?. apply Classical_Prop.NNPP. contradict H. now exists k. Qed.

(* Exponentials, logarithms and roots. *)

Lemma exp_of_plus {u v s t} : exp u = s -> exp v = t -> exp (u + v) = s * t.
Proof. intros <- <-. apply exp_plus. Qed.

Lemma exp_of_opp {u s} : exp u = s -> exp (- u) = / s.
Proof. intros <-. apply exp_Ropp. Qed.

Lemma exp_of_times {u s} n : exp u = s -> exp (IZR (Z.of_nat n) * u) = s ^ n.
Proof. intros <-. rewrite <- INR_IZR_INZ, <- Rpower_pow by apply exp_pos. unfold Rpower. now rewrite ln_exp. Qed.

Lemma ln_is {u t} : exp u = t -> ln t = u.
Proof. intros <-. apply ln_exp. Qed.

Lemma nonneg_by_exp {a b} : 0 <= exp a - exp b -> 0 <= a - b.
Proof. pose proof (exp_increasing a b). lra. Qed.

Lemma pos_by_exp {a b} : 0 < exp a - exp b -> 0 < a - b.
Proof. pose proof (exp_lt_inv b a). lra. Qed.

Lemma nonneg_by_ln {a b} : 0 < a -> 0 <= ln a - ln b -> 0 <= a - b.
Proof. pose proof (ln_increasing a b). lra. Qed.

Lemma pos_by_ln {a b} : 0 < a -> 0 < ln a - ln b -> 0 < a - b.
Proof. pose proof (ln_increasing a b). destruct (Req_dec a b) as [-> |]; lra. Qed.

Lemma nonneg_tangent u v : 0 <= exp u - exp v * (1 + (u - v)).
Proof.
  replace (exp u) with (exp v * exp (u - v)) by (rewrite <- exp_plus; f_equal; ring).
  pose proof (exp_pos v). pose proof (exp_ineq1_le (u - v)). nra.
Qed.

Lemma pos_tangent u v : u - v <> 0 -> 0 < exp u - exp v * (1 + (u - v)).
Proof.
  replace (exp u) with (exp v * exp (u - v)) by (rewrite <- exp_plus; f_equal; ring).
  intros H. pose proof (exp_pos v). pose proof (exp_ineq1 _ H). nra.
Qed.

Lemma apart_by_exp {u v} : exp u - exp v <> 0 -> u - v <> 0.
Proof. intros H E. replace u with v in H by lra. lra. Qed.

Definition root (n : nat) (u : R) : R := if Rlt_dec 0 u then exp (ln u / INR (S n)) else 0.

Lemma root_nonneg n u : 0 <= root n u.
Proof. unfold root. destruct Rlt_dec; [left; apply exp_pos | lra]. Qed.

Lemma exp_of_root n {u} : 0 < u -> exp (ln u / IZR (Z.of_nat (S n))) = root n u.
Proof. rewrite <- INR_IZR_INZ. unfold root. now destruct Rlt_dec. Qed.

Lemma root_power n {u} : 0 <= u -> root n u ^ S n = u.
Proof.
  intros [H | <-]; [| unfold root; destruct Rlt_dec; simpl; lra].
  rewrite <- (exp_of_times _ (exp_of_root n H)), <- (exp_ln u H) at 1 by trivial.
  rewrite <- (exp_ln u H) at 2. f_equal. rewrite ?ln_exp. field. apply not_0_IZR. lia.
Qed.

Lemma root_is n {u r} : 0 <= r -> r ^ S n = u -> root n u = r.
Proof.
  intros Hr <-. pose proof (root_power n (pow_le _ (S n) Hr)).
  pose proof (@nonneg_by_powers _ r n (root_nonneg n (r ^ S n))).
  pose proof (@nonneg_by_powers _ (root n (r ^ S n)) n Hr). lra.
Qed.

Lemma sqrt_is_root u : sqrt u = root 1 u.
Proof.
  destruct (Rle_lt_dec u 0); [rewrite sqrt_neg_0 by trivial; unfold root; destruct Rlt_dec; lra |].
  symmetry. apply root_is; [apply sqrt_pos | apply pow2_sqrt; lra].
Qed.

Fixpoint squared (n : nat) (a : Z) : Z := (* in units of 2^-100, rounded down *)
  match n with O => a | S m => squared m (a * a / 2 ^ 100) end.

Lemma exp_squared n : forall a x, (0 <= a)%Z -> IZR a <= 2 ^ 100 * exp (x / 2 ^ n) ->
  IZR (squared n a) <= 2 ^ 100 * exp x.
Proof.
  induction n as [| n IH]; intros a x Ha H; [now replace x with (x / 2 ^ 0) by field |].
  apply IH; [apply Z.div_pos; lia |]. assert (2 ^ n <> 0) by (apply pow_nonzero; lra).
  replace (x / 2 ^ n) with (x / 2 ^ S n + x / 2 ^ S n) by (simpl; now field). rewrite exp_plus.
  pose proof (IZR_le _ _ (Z.mul_div_le (a * a) (2 ^ 100) eq_refl)) as Hdiv. apply IZR_le in Ha.
  rewrite !mult_IZR in Hdiv. replace (IZR (2 ^ 100)) with (2 ^ 100) in Hdiv by now rewrite pow_IZR.
  nra.
Qed.

Lemma exp_above a b x c : ((0 <=? a) && (b <=? squared 40 a))%Z%bool = true ->
  IZR a <= 2 ^ 100 * (1 + x / 2 ^ 40) /\ 2 ^ 100 * c <= IZR b -> 0 <= exp x - c.
Proof.
  intros [Ha%Z.leb_le Hb%Z.leb_le%IZR_le]%andb_prop H. pose proof (exp_ineq1_le (x / 2 ^ 40)).
  pose proof (exp_squared 40 a x Ha). lra.
Qed.

Lemma ln_above {u a x c} : 0 <= exp x - c -> x = - a /\ c * u = 1 /\ 0 < u -> 0 <= ln u - a.
Proof.
  intros H (-> & Hc & Hu). apply nonneg_by_exp. rewrite exp_ln by trivial. pose proof (exp_pos a).
  assert (exp a * exp (- a) = 1) by (rewrite exp_Ropp; field; lra). assert (exp a * c <= 1) by nra. nra.
Qed.

Lemma ln_below {u b} : 0 <= exp b - u -> 0 < u -> 0 <= b - ln u.
Proof. intros. apply nonneg_by_exp. now rewrite exp_ln. Qed.

(* Waves. *)

Lemma pi_between : 0 <= PI - 103993 / 33102 /\ 0 <= 104348 / 33215 - PI.
Proof. pose proof (Machin.PI_2_3_7_ineq 6) as H. unfold tg_alt, Machin.PI_2_3_7_tg, Ratan_seq in H. simpl in H. lra. Qed.

Lemma sin_turned u : sin u = cos (u - 1 / 2 * PI).
Proof. rewrite <- cos_shift, <- cos_neg. f_equal. field. Qed.

Lemma cos_turned u : cos u = - sin (u - 1 / 2 * PI).
Proof. rewrite <- sin_shift, <- sin_neg. f_equal. field. Qed.

Lemma sin_mirrored u : sin u = - sin (- u). Proof. rewrite sin_neg. ring. Qed.

Lemma cos_mirrored u : cos u = cos (- u). Proof. now rewrite cos_neg. Qed.

Lemma atan_mirrored u : atan u = - atan (- u). Proof. rewrite atan_opp. ring. Qed.

Lemma on_the_circle u : sin u ^ 2 + cos u ^ 2 - 1 = 0.
Proof. pose proof (sin2_cos2 u). unfold Rsqr in *. lra. Qed.

Lemma sin_between u : 0 <= 1 + sin u /\ 0 <= 1 - sin u. Proof. pose proof (SIN_bound u). lra. Qed.

Lemma cos_between u : 0 <= 1 + cos u /\ 0 <= 1 - cos u. Proof. pose proof (COS_bound u). lra. Qed.

Lemma atan_between u : 0 < PI / 2 + atan u /\ 0 < PI / 2 - atan u.
Proof. pose proof (atan_bound u). lra. Qed.

Lemma sin_below {u} : 0 <= u -> 0 <= u - sin u.
Proof. intros [H%sin_lt_x | <-]; rewrite ?sin_0; lra. Qed.

Lemma sin_nonneg {u} : 0 <= u -> 0 <= PI - u -> 0 <= sin u.
Proof. intros. apply sin_ge_0; lra. Qed.

Lemma sin_pos {u} : 0 < u -> 0 < PI - u -> 0 < sin u.
Proof. intros. apply sin_gt_0; lra. Qed.

(* Derivatives, continuity and the mean value theorem. *)

Notation slope := derivable_pt_lim.

Lemma D_const c t : slope (fun _ => c) t 0. Proof. apply derivable_pt_lim_const. Qed.

Lemma D_id t : slope (fun x => x) t 1. Proof. apply derivable_pt_lim_id. Qed.

Lemma D_plus {f g t a b} : slope f t a -> slope g t b -> slope (fun x => f x + g x) t (a + b).
Proof. apply derivable_pt_lim_plus. Qed.

Lemma D_mult {f g t a b} :
  slope f t a -> slope g t b -> slope (fun x => f x * g x) t (a * g t + f t * b).
Proof. apply derivable_pt_lim_mult. Qed.

Lemma D_chain {f g t a b} : slope f t a -> slope g (f t) b -> slope (fun x => g (f x)) t (b * a).
Proof. apply derivable_pt_lim_comp. Qed.

Lemma D_opp u : slope Ropp u (- (1)). Proof. apply (derivable_pt_lim_opp id), D_id. Qed.

Lemma D_pow n u : slope (fun x => x ^ S n) u (IZR (Z.of_nat (S n)) * u ^ n).
Proof. rewrite <- INR_IZR_INZ. apply derivable_pt_lim_pow. Qed.

Lemma D_inv {u} : u <> 0 -> slope Rinv u (- (/ u) ^ 2).
Proof.
  intros H. replace (- (/ u) ^ 2) with ((0 * u - 1 * 1) / Rsqr u) by (unfold Rsqr; now field).
  eapply derivable_pt_lim_ext; [| exact (derivable_pt_lim_div _ _ _ _ _ (D_const 1 u) (D_id u) H)].
  intros x. apply Rmult_1_l.
Qed.

Lemma D_ln {u} : 0 < u -> slope ln u (/ u). Proof. apply derivable_pt_lim_ln. Qed.

Lemma D_root n {u} : 0 < u -> slope (root n) u (root n u / IZR (Z.of_nat (S n)) / u).
Proof.
  intros H. set (N := IZR (Z.of_nat (S n))).
  apply derivable_pt_lim_locally_ext with (fun x => exp (ln x / N)) 0 (u + 1); [lra | |].
  - intros x Hx. apply exp_of_root. lra.
  - rewrite <- (exp_of_root n H). fold N.
    replace (_ / N / u) with (exp (ln u / N) * (/ u * / N + ln u * 0)) by (unfold Rdiv; ring).
    exact (D_chain (D_mult (D_ln H) (D_const (/ N) u)) (derivable_pt_lim_exp _)).
Qed.

Lemma C_smooth {f t a} : slope f t a -> continuity_pt f t.
Proof. intros H. apply derivable_continuous_pt. now exists a. Qed.

Lemma C_plus {f g t} : continuity_pt f t -> continuity_pt g t -> continuity_pt (fun x => f x + g x) t.
Proof. apply continuity_pt_plus. Qed.

Lemma C_mult {f g t} : continuity_pt f t -> continuity_pt g t -> continuity_pt (fun x => f x * g x) t.
Proof. apply continuity_pt_mult. Qed.

Lemma C_chain {f g t} : continuity_pt f t -> continuity_pt g (f t) -> continuity_pt (fun x => g (f x)) t.
Proof. apply continuity_pt_comp. Qed.

Lemma C_at_zero (f : R -> R) : (forall x, x <= 0 -> f x = 0) ->
  (forall e, 0 < e -> exists d, 0 < d /\ forall x, 0 < x < d -> - e < f x < e) -> continuity_pt f 0.
Proof.
  intros Hleft Hright e He. destruct (Hright e He) as (d & Hd & H). exists d. split; trivial.
  intros x [_ Hx%Rabs_def2]. simpl. unfold R_dist. rewrite (Hleft 0) by lra.
  specialize (H x). specialize (Hleft x). apply Rabs_def1; lra.
Qed.

Lemma C_root n {u} : 0 <= u -> continuity_pt (root n) u.
Proof.
  intros [H | <-]; [exact (C_smooth (D_root n H)) |]. apply C_at_zero.
  - intros x Hx. unfold root. destruct Rlt_dec; lra.
  - intros e He. exists (e ^ S n). split; [now apply pow_lt |]. intros x Hx.
    pose proof (@pos_by_powers e (root n x) n) as H. rewrite root_power in H by lra.
    pose proof (root_nonneg n x). lra.
Qed.

Definition x_ln_x (x : R) : R := x * ln x.

Lemma D_x_ln_x {u} : 0 < u -> slope x_ln_x u (ln u + 1).
Proof.
  intros H. replace (ln u + 1) with (1 * ln u + u * / u) by (field; lra).
  exact (D_mult (D_id u) (D_ln H)).
Qed.

Lemma C_x_ln_x {u} : 0 <= u -> continuity_pt x_ln_x u.
Proof.
  intros [H | <-]; [exact (C_smooth (D_x_ln_x H)) |]. apply C_at_zero; unfold x_ln_x.
  - intros x Hx. unfold ln. destruct Rlt_dec; [exfalso |]; lra.
  - intros e He. exists (Rmin 1 (e * e / 4)). split; [apply Rmin_case; nra |].
    intros x [Hx [H1 H2]%Rmin_Rgt_l]. pose proof (sqrt_lt_R0 x Hx) as Hr.
    rewrite <- (sqrt_sqrt x) in H1, H2 |- * by lra. set (r := sqrt x) in *. rewrite ln_mult by trivial.
    pose proof (nonneg_tangent 0 (ln r)) as Hlow. pose proof (exp_ineq1_le (ln r)) as Hhigh.
    rewrite exp_0, exp_ln in * by trivial. assert (r < e / 2) by nra. assert (r < 1) by nra.
    assert (-1 < r * ln r < 0) by nra. nra.
Qed.

Lemma mean_value (P : R -> Prop) f a b : 0 < b - a -> continuity_pt f a -> continuity_pt f b ->
  (forall t, 0 < t - a -> 0 < b - t -> { d | slope f t d /\ P d }) ->
  exists d, P d /\ f b - f a = (b - a) * d.
Proof.
  intros Hab Ha Hb H.
  assert (D : forall t, a < t < b -> derivable_pt f t).
  { intros t Ht. destruct (H t) as (d & Hd & _); try lra. now exists d. }
  destruct (MVT f id a b D (fun t _ => derivable_pt_id t)) as (t & Ht & E); [lra | | |].
  - intros t [[Hat | <-] [Htb | ->]]; auto using derivable_continuous_pt.
  - intros t _. apply derivable_continuous_pt, derivable_pt_id.
  - destruct (H t) as (d & Hd & HP); try lra. exists d. split; trivial.
    rewrite derive_pt_id, (derive_pt_eq_0 _ _ _ _ Hd) in E. unfold id in E. lra.
Qed.

Lemma nonneg_rise f a b : 0 < b - a -> continuity_pt f a -> continuity_pt f b ->
  (forall t, 0 < t - a -> 0 < b - t -> { d | slope f t d /\ 0 <= d }) -> 0 <= f b - f a.
Proof. intros Hab Ha Hb H. destruct (mean_value _ f a b Hab Ha Hb H) as (d & Hd & E). nra. Qed.

Lemma pos_rise f a b : 0 < b - a -> continuity_pt f a -> continuity_pt f b ->
  (forall t, 0 < t - a -> 0 < b - t -> { d | slope f t d /\ 0 < d }) -> 0 < f b - f a.
Proof. intros Hab Ha Hb H. destruct (mean_value _ f a b Hab Ha Hb H) as (d & Hd & E). nra. Qed.

(* Sums and products. *)

Lemma count_whole n : Z.to_nat (Int_part (IZR n)) = Z.to_nat n.
Proof. f_equal. apply eq_IZR. apply (@floor_is (IZR n)); [integer | lra | lra]. Qed.

Lemma over_none op s a b f : whole a -> whole b -> b + 1 <= a -> over op s a b f = s.
Proof.
  intros [m ->] [n ->]. unfold over. rewrite <- plus_IZR, <- minus_IZR, count_whole.
  intros H%le_IZR. now replace (Z.to_nat _) with O by lia.
Qed.

Lemma over_next op s a b f : whole a -> whole b -> a - 1 <= b ->
  over op s a (b + 1) f = op (over op s a b f) (f (b + 1)).
Proof.
  intros [m ->] [n ->]. unfold over. rewrite <- !plus_IZR, <- !minus_IZR, !count_whole.
  intros H%le_IZR. replace (Z.to_nat (n + 1 + 1 - m)) with (S (Z.to_nat (n + 1 - m))) by lia.
  simpl. do 2 f_equal. rewrite INR_IZR_INZ, <- plus_IZR. f_equal. lia.
Qed.

Definition range (a b : R) : Prop := whole a /\ whole b /\ 0 <= b + 1 - a.

Lemma over_range (P : R -> Prop) {a b} : range a b -> P (a - 1) ->
  (forall k, range a k -> k + 1 <= b -> P k -> P (k + 1)) -> P b.
Proof.
  intros (Ha & Hb & H) Hnone Hstep. apply (@every_by_induction (a - 1) b P); integer; try lra; auto.
  intros. apply Hstep; repeat split; trivial. lra.
Qed.

Lemma sum_is {a b} f : range a b -> sum a b f = over Rplus 0 a b f.
Proof. intros (Ha & Hb & H). unfold sum. rewrite (over_none _ _ (b + 1)); integer; lra. Qed.

Lemma product_is {a b} f : range a b -> product a b f = over Rmult 1 a b f.
Proof. intros (Ha & Hb & H). unfold product. rewrite (over_none _ _ (b + 1)); integer; lra. Qed.

Lemma over_one op s {a} f : (forall x, op s x = x) -> whole a -> over op s a a f = f a.
Proof.
  intros Hs Ha. replace a with (a - 1 + 1) at 2 3 by ring.
  rewrite over_next, over_none; integer; trivial; lra.
Qed.

Lemma over_split op s {a c b} f : (forall x, op x s = x) ->
  (forall x y z, op (op x y) z = op x (op y z)) -> range a c -> range (c + 1) b ->
  over op s a b f = op (over op s a c f) (over op s (c + 1) b f).
Proof.
  intros Hs Hop (Ha & Hc & H) Hb. pattern b. apply (over_range _ Hb).
  - rewrite (over_none _ _ (c + 1)), Hs by (integer; lra). f_equal. ring.
  - intros k (? & ? & ?) _ IH. rewrite !over_next, IH; trivial; lra.
Qed.

Lemma sum_short {a b} f : range a b ->
  (b + 1 - a = 0 -> sum a b f = 0) /\ (b - a = 0 -> sum a b f = f a).
Proof.
  intros H. rewrite (sum_is f H). destruct H as (Ha & Hb & _). split; intros E.
  - apply over_none; trivial. lra.
  - replace b with a by lra. apply over_one; [apply Rplus_0_l | trivial].
Qed.

Lemma product_short {a b} f : range a b ->
  (b + 1 - a = 0 -> product a b f = 1) /\ (b - a = 0 -> product a b f = f a).
Proof.
  intros H. rewrite (product_is f H). destruct H as (Ha & Hb & _). split; intros E.
  - apply over_none; trivial. lra.
  - replace b with a by lra. apply over_one; [apply Rmult_1_l | trivial].
Qed.

Lemma range_joined {a c b} : range a c -> range (c + 1) b -> range a b.
Proof. unfold range. intuition lra. Qed.

Lemma sum_split {a c b} f : range a c -> range (c + 1) b -> sum a b f = sum a c f + sum (c + 1) b f.
Proof.
  intros H G. rewrite !sum_is by eauto using range_joined. apply over_split; trivial; intros; ring.
Qed.

Lemma product_split {a c b} f :
  range a c -> range (c + 1) b -> product a b f = product a c f * product (c + 1) b f.
Proof.
  intros H G. rewrite !product_is by eauto using range_joined. apply over_split; trivial; intros; ring.
Qed.

Ltac by_terms H :=
  rewrite ?(sum_is _ H); match type of H with range ?a ?b => pattern b; apply (over_range _ H);
  [ rewrite !over_none by (destruct H; integer; lra)
  | intros k (? & ? & ?) ? IH; rewrite !over_next by (trivial; lra) ] end.

Lemma total_plus {a b f g s t} :
  range a b -> sum a b f = s -> sum a b g = t -> sum a b (fun k => f k + g k) = s + t.
Proof. intros H <- <-. by_terms H; lra. Qed.

Lemma total_times {a b} c f : range a b -> sum a b (fun k => c * f k) = c * sum a b f.
Proof. intros H. by_terms H; nra. Qed.

Lemma total_const {a b} c : range a b -> sum a b (fun _ => c) = c * (b + 1 - a).
Proof. intros H. by_terms H; nra. Qed.

Lemma total_zero {a b f} : range a b -> every a b (fun k => f k = 0) -> sum a b f = 0.
Proof. intros H Hf. by_terms H; trivial. rewrite IH, Hf; integer; lra. Qed.

Lemma sum_swap {a b c d} (f : R -> R -> R) : range a b -> range c d ->
  sum a b (fun i => sum c d (f i)) = sum c d (fun k => sum a b (fun i => f i k)).
Proof.
  intros H G. assert (E : forall g h, (forall k, g k = h k) -> sum c d g = sum c d h).
  { intros g h Hk. by_terms G; trivial. now rewrite IH, Hk. }
  rewrite (E _ _ (fun k => sum_is (fun i => f i k) H)). by_terms H.
  - symmetry. apply (total_zero G). intros k _ _ _. apply over_none; destruct H; integer; lra.
  - rewrite IH, <- (total_plus (f := fun j => over Rplus 0 a k (fun i => f i j)) (g := f (k + 1)) G eq_refl eq_refl).
    apply E. intros j. symmetry. apply over_next; trivial; lra.
Qed.

Lemma total_nonneg {a b f} : range a b -> every a b (fun k => 0 <= f k) ->
  0 <= sum a b f /\ every a b (fun k => f k <= sum a b f).
Proof.
  intros H Hf. by_terms H; [split; [| intros k]; lra |].
  assert (0 <= f (k + 1)) by (apply Hf; integer; lra). split; [lra |]. intros j Hj Ha Hb.
  destruct (Req_dec j (k + 1)) as [-> |]; [lra |].
  assert (0 <= k + 1 - j - 1) by (apply whole_step; integer; lra).
  pose proof (proj2 IH j Hj Ha). simpl in *. lra.
Qed.

Lemma total_pos {a b f} : range a b -> 0 <= b - a -> every a b (fun k => 0 < f k) ->
  0 < sum a b f /\ every a b (fun k => f k <= sum a b f).
Proof.
  intros H Hb Hf. destruct (@total_nonneg a b f H) as [_ E]; [intros k ? ? ?; left; auto |].
  split; trivial. specialize (E a (proj1 H)). specialize (Hf a (proj1 H)). simpl in *. lra.
Qed.

Definition masked (j : R) (f : R -> R) (k : R) : R := if Req_EM_T k j then 0 else f k.

Lemma total_masked {a b j} f : range a (j - 1) -> range (j + 1) b ->
  range a b /\ sum a b f - f j = sum a b (masked j f).
Proof.
  intros Hlow Hhigh. assert (Hj : range (j - 1 + 1) j).
  { destruct Hlow as (_ & Hj & _). assert (whole (j - 1 + 1)) as G by (apply whole_plus; integer).
    repeat split; [| replace j with (j - 1 + 1) by ring | lra]; trivial. }
  pose proof (range_joined Hlow Hj) as Hupto. split; [exact (range_joined Hupto Hhigh) |].
  rewrite !(sum_split _ Hupto Hhigh), !(sum_split _ Hlow Hj), !(proj2 (sum_short _ Hj)) by ring.
  assert (E : forall c d, range c d -> j < c \/ d < j -> sum c d (masked j f) = sum c d f).
  { intros c d H Hout. by_terms H; trivial. rewrite IH. unfold masked. destruct Req_EM_T; lra. }
  rewrite !E by (trivial; lra). replace (j - 1 + 1) with j by ring. unfold masked. destruct Req_EM_T; lra.
Qed.

Lemma others_zero {a b j f} : range a (j - 1) -> range (j + 1) b ->
  every a b (fun k => k <> j -> f k = 0) -> sum a b f - f j = 0.
Proof.
  intros Hlow Hhigh Hf. destruct (total_masked f Hlow Hhigh) as [H ->]. apply (total_zero H).
  intros k ? ? ?. unfold masked. destruct Req_EM_T; auto.
Qed.

Lemma others_nonneg {a b j f} : range a (j - 1) -> range (j + 1) b ->
  every a b (fun k => k <> j -> 0 <= f k) ->
  0 <= sum a b f - f j /\ every a b (fun k => k <> j -> f k <= sum a b f - f j).
Proof.
  intros Hlow Hhigh Hf. destruct (total_masked f Hlow Hhigh) as [H ->].
  destruct (@total_nonneg a b (masked j f) H) as [Hsum E].
  - intros k ? ? ?. unfold masked. destruct Req_EM_T; auto. lra.
  - split; trivial. intros k Hk Ha Hb ?. generalize (E k Hk Ha Hb). unfold masked at 1. now destruct Req_EM_T.
Qed.

Lemma others_pos {a b j f} : range a (j - 1) -> range (j + 1) b -> 0 < b - a ->
  every a b (fun k => k <> j -> 0 < f k) ->
  0 < sum a b f - f j /\ every a b (fun k => k <> j -> f k <= sum a b f - f j).
Proof.
  intros Hlow Hhigh Hb Hf. destruct (@others_nonneg a b j f Hlow Hhigh) as [_ E]; [intros k ? ? ? ?; left; auto |].
  split; trivial. destruct Hlow as (Ha & _), Hhigh as (_ & Hz & _).
  pose proof (E a Ha). pose proof (E b Hz). pose proof (Hf a Ha). pose proof (Hf b Hz). simpl in *.
  destruct (Req_dec a j); lra.
Qed.
