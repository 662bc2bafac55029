(** * Averages: expectations that exist for every function

    A variable with finitely many values has an average, whatever function is applied to it.
    Binomial counts and binned samples are such variables, so reasoning about them needs no
    conditions of integrability. Expectation.v treats general distributions.

    Main results:
    - [average_point], [average_bind], [average_mix]: ways to build an average.
    - [average_abs_le_root]: Jensen's inequality, E |f| <= sqrt (E f^2). *)

From BayesProof Require Export Sums.

Record is_average {Z : Type} (E : (Z -> R) -> R) : Prop := {
  average_const : forall c, E (fun _ => c) = c;
  average_add : forall f g, E (fun z => f z + g z) = E f + E g;
  average_scale : forall c f, E (fun z => c * f z) = c * E f;
  average_le : forall f g, (forall z, f z <= g z) -> E f <= E g;
}.
Arguments average_const {Z E}.
Arguments average_add {Z E}.
Arguments average_scale {Z E}.
Arguments average_le {Z E}.

Lemma integrand_ext {Z} (E : (Z -> R) -> R) f g : (forall z, f z = g z) -> E f = E g.
Proof. intros Hfg. f_equal. extensionality z. apply Hfg. Qed.

Section Properties.
  Context {Z : Type} {E : (Z -> R) -> R} (HE : is_average E).

  Lemma average_affine a f b g c h :
    (forall z, h z = a * f z + b * g z + c) -> E h = a * E f + b * E g + c.
  Proof.
    intros Hh. rewrite (integrand_ext E _ _ Hh).
    rewrite !(average_add HE), !(average_scale HE), (average_const HE). reflexivity.
  Qed.

  Lemma average_nonneg f : (forall z, 0 <= f z) -> 0 <= E f.
  Proof. intros Hf. rewrite <- (average_const HE 0). apply (average_le HE), Hf. Qed.

  Lemma average_le_const f c : (forall z, f z <= c) -> E f <= c.
  Proof. intros Hf. rewrite <- (average_const HE c). apply (average_le HE), Hf. Qed.

  Lemma average_sum n f : E (fun z => sum n (f z)) = sum n (fun k => E (fun z => f z k)).
  Proof.
    induction n as [| n IH]; simpl; [apply (average_const HE) |].
    rewrite (average_add HE), IH. reflexivity.
  Qed.

  (** The variance is not negative. *)
  Lemma average_square_le f : E f ^ 2 <= E (fun z => f z ^ 2).
  Proof.
    assert (Hvariance : 0 <= E (fun z => (f z - E f) ^ 2)).
    { apply average_nonneg. intros z. apply pow2_ge_0. }
    rewrite (average_affine 1 (fun z => f z ^ 2) (-2 * E f) f (E f ^ 2)) in Hvariance
      by (intros; ring).
    lra.
  Qed.

  Lemma average_abs_le_root f : E (fun z => Rabs (f z)) <= sqrt (E (fun z => f z ^ 2)).
  Proof.
    apply le_sqrt_of_square_le. eapply Rle_trans; [apply average_square_le |].
    apply (average_le HE). intros z. rewrite pow2_abs. lra.
  Qed.
End Properties.

Lemma average_point {Z} (z : Z) : is_average (fun f => f z).
Proof. split; auto. Qed.

(** Draw [y] from [E], and then [z] from [F y]. *)
Lemma average_bind {Y Z} (E : (Y -> R) -> R) (F : Y -> (Z -> R) -> R) :
  is_average E -> (forall y, is_average (F y)) -> is_average (fun f => E (fun y => F y f)).
Proof.
  intros HE HF. split.
  - intros c. transitivity (E (fun _ => c)); [| apply HE]. apply integrand_ext. intros y. apply HF.
  - intros f g. rewrite <- (average_add HE). apply integrand_ext. intros y. apply HF.
  - intros c f. rewrite <- (average_scale HE). apply integrand_ext. intros y. apply HF.
  - intros f g Hfg. apply (average_le HE). intros y. apply HF, Hfg.
Qed.

Lemma average_map {Y Z} (E : (Y -> R) -> R) (h : Y -> Z) :
  is_average E -> is_average (fun f => E (fun y => f (h y))).
Proof.
  intros HE. apply (average_bind E (fun y f => f (h y)) HE). intros y. apply average_point.
Qed.

(** Draw from [F] with probability [q], and otherwise from [E]. *)
Lemma average_mix {Z} q (E F : (Z -> R) -> R) :
  0 <= q <= 1 -> is_average E -> is_average F -> is_average (fun f => (1 - q) * E f + q * F f).
Proof.
  intros Hq HE HF. split.
  - intros c. rewrite (average_const HE), (average_const HF). ring.
  - intros f g. rewrite (average_add HE), (average_add HF). ring.
  - intros c f. rewrite (average_scale HE), (average_scale HF). ring.
  - intros f g Hfg.
    pose proof (average_le HE f g Hfg). pose proof (average_le HF f g Hfg). nra.
Qed.
