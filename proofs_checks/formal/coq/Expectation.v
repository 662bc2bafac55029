(** * The expectation of a distribution

    The theorems use only the properties of the integral listed in [Expectation]. Measure.v shows
    that the Lebesgue integral of every probability measure has them. Keeping the two apart lets
    the rest use plain real numbers and Coq's arithmetic tactics.

    Main results:
    - [Expectation]: the interface. [P f] is the mean of [f], and means nothing unless
      [integrable P f].
    - [discrete]: a measurable map into 0 .. n - 1, such as a decision rule or a partition.
    - [mean_by_value]: a mean is the sum of its parts over the values of such a map.
    - [average_discrete]: the law of such a map is an average. *)

From BayesProof Require Export Average.

Record Expectation (A : Type) := {
  integrable : (A -> R) -> Prop;
  mean :> (A -> R) -> R;

  integrable_const : forall c, integrable (fun _ => c);
  integrable_add : forall f g, integrable f -> integrable g -> integrable (fun x => f x + g x);
  integrable_scale : forall c f, integrable f -> integrable (fun x => c * f x);
  integrable_weight : forall w f,
    (forall x, 0 <= w x <= 1) -> integrable w -> integrable f -> integrable (fun x => w x * f x);
  integrable_step : forall f, integrable f -> integrable (fun x => indicator (at_most 0 (f x)));

  mean_const : forall c, mean (fun _ => c) = c;
  mean_add : forall f g, integrable f -> integrable g -> mean (fun x => f x + g x) = mean f + mean g;
  mean_scale : forall c f, integrable f -> mean (fun x => c * f x) = c * mean f;
  mean_nonneg : forall f, integrable f -> (forall x, 0 <= f x) -> 0 <= mean f;

  bounded_convergence : forall (f : nat -> A -> R) (limit : A -> R),
    (forall n, integrable (f n)) -> (forall n x, 0 <= f n x <= 1) ->
    (forall x, Un_cv (fun n => f n x) (limit x)) ->
    integrable limit /\ Un_cv (fun n => mean (fun x => Rabs (f n x - limit x))) 0;
}.
Arguments integrable {A}.
Arguments mean {A}.

Definition discrete {A} (P : Expectation A) (n : nat) (f : A -> nat) : Prop :=
  (forall x, (f x < n)%nat) /\ (forall k, integrable P (fun x => indicator (f x =? k))).

Section Closure.
  Context {A : Type} (P : Expectation A).

  Lemma integrable_ext f g : (forall x, f x = g x) -> integrable P f -> integrable P g.
  Proof. intros Hfg. replace g with f; [trivial | extensionality x; apply Hfg]. Qed.

  Lemma integrable_sub f g : integrable P f -> integrable P g -> integrable P (fun x => f x - g x).
  Proof.
    intros Hf Hg. apply (integrable_ext (fun x => f x + -1 * g x)); [intros; ring |].
    apply integrable_add, integrable_scale; assumption.
  Qed.

  Lemma integrable_scale_right c f : integrable P f -> integrable P (fun x => f x * c).
  Proof.
    intros Hf. apply (integrable_ext (fun x => c * f x)); [intros; ring |].
    apply integrable_scale, Hf.
  Qed.

  Lemma integrable_sum n f :
    (forall k, (k < n)%nat -> integrable P (fun x => f x k)) -> integrable P (fun x => sum n (f x)).
  Proof.
    induction n as [| n IH]; intros Hf; simpl; [apply integrable_const |].
    apply integrable_add; auto.
  Qed.

  Lemma integrable_if a b f g :
    integrable P a -> integrable P b -> integrable P f -> integrable P g ->
    integrable P (fun x => if Rle_dec (a x) (b x) then f x else g x).
  Proof.
    intros Ha Hb Hf Hg.
    apply (integrable_ext (fun x => indicator (at_most 0 (b x - a x)) * (f x - g x) + g x)).
    { intros x. unfold at_most. by_cases; simpl; lra. }
    apply integrable_add, Hg. apply integrable_weight.
    - intros x. apply indicator_range.
    - apply (integrable_step A P (fun x => b x - a x)), integrable_sub; assumption.
    - apply integrable_sub; assumption.
  Qed.

  Lemma integrable_abs f : integrable P f -> integrable P (fun x => Rabs (f x)).
  Proof.
    intros Hf. apply (integrable_ext (fun x => if Rle_dec 0 (f x) then f x else -1 * f x)).
    { intros x. by_cases; lra. }
    apply integrable_if; auto using integrable_const, integrable_scale.
  Qed.

  Lemma integrable_part n f k g :
    discrete P n f -> integrable P g -> integrable P (fun x => indicator (f x =? k) * g x).
  Proof. intros [_ Hf] Hg. apply integrable_weight; auto using indicator_range. Qed.

  (** A discrete map may choose, point by point, among integrable functions. *)
  Lemma integrable_select n f (g : nat -> A -> R) :
    discrete P n f -> (forall k, (k < n)%nat -> integrable P (g k)) ->
    integrable P (fun x => g (f x) x).
  Proof.
    intros Hf Hg.
    apply (integrable_ext (fun x => sum n (fun k => indicator (f x =? k) * g k x))).
    - intros x. apply (sum_pick n (f x) (fun k => g k x)), Hf.
    - apply integrable_sum. intros k Hk. apply (integrable_part n); auto.
  Qed.

  Lemma integrable_discrete n f (g : nat -> R) : discrete P n f -> integrable P (fun x => g (f x)).
  Proof. intros Hf. apply (integrable_select n f (fun k _ => g k) Hf). auto using integrable_const. Qed.

  Lemma discrete_const n k : (k < n)%nat -> discrete P n (fun _ => k).
  Proof. split; auto using integrable_const. Qed.

  Lemma discrete_if n a b f g :
    integrable P a -> integrable P b -> discrete P n f -> discrete P n g ->
    discrete P n (fun x => if Rle_dec (a x) (b x) then f x else g x).
  Proof.
    intros Ha Hb [Hf_range Hf] [Hg_range Hg]. split.
    - intros x. by_cases; auto.
    - intros k. eapply integrable_ext; [| apply (integrable_if a b _ _ Ha Hb (Hf k) (Hg k))].
      intros x. simpl. by_cases; reflexivity.
  Qed.

  Lemma discrete_widen n m f : (n <= m)%nat -> discrete P n f -> discrete P m f.
  Proof. intros Hnm [Hrange Hf]. split; [intros x; specialize (Hrange x); lia | exact Hf]. Qed.
End Closure.

(** Prove that a function is integrable, by following the shape of its formula. *)
Ltac integrability :=
  cbv beta;
  solve
    [ auto
    | apply integrable_const
    | apply integrable_add; integrability
    | apply integrable_sub; integrability
    | apply integrable_scale; integrability
    | apply integrable_scale_right; integrability
    | apply integrable_abs; integrability
    | apply integrable_sum; intros; integrability
    | eapply integrable_part; [eassumption | integrability]
    | eapply integrable_discrete; eassumption ].

Section Linearity.
  Context {A : Type} (P : Expectation A).

  Lemma mean_sub f g : integrable P f -> integrable P g -> P (fun x => f x - g x) = P f - P g.
  Proof.
    intros Hf Hg. rewrite (integrand_ext P _ (fun x => f x + -1 * g x)) by (intros; ring).
    rewrite mean_add, mean_scale by integrability. ring.
  Qed.

  Lemma mean_le f g : integrable P f -> integrable P g -> (forall x, f x <= g x) -> P f <= P g.
  Proof.
    intros Hf Hg Hfg. enough (0 <= P g - P f) by lra.
    rewrite <- mean_sub by assumption. apply mean_nonneg; [integrability |].
    intros x. specialize (Hfg x). lra.
  Qed.

  Lemma mean_le_const f c : integrable P f -> (forall x, f x <= c) -> P f <= c.
  Proof. intros Hf Hc. rewrite <- (mean_const A P c). apply mean_le; [integrability .. | exact Hc]. Qed.

  Lemma mean_sum n f :
    (forall k, (k < n)%nat -> integrable P (fun x => f x k)) ->
    P (fun x => sum n (f x)) = sum n (fun k => P (fun x => f x k)).
  Proof.
    induction n as [| n IH]; intros Hf; simpl; [apply mean_const |].
    rewrite mean_add, IH; auto using integrable_sum.
  Qed.

  Lemma mean_abs_le f : integrable P f -> Rabs (P f) <= P (fun x => Rabs (f x)).
  Proof.
    intros Hf.
    assert (P f <= P (fun x => Rabs (f x))).
    { apply mean_le; [integrability .. |]. intros x. apply Rle_abs. }
    assert (-1 * P f <= P (fun x => Rabs (f x))).
    { rewrite <- mean_scale by exact Hf.
      apply mean_le; [integrability .. |]. intros x. by_cases; lra. }
    apply Rabs_le. lra.
  Qed.

  Lemma mean_triangle f g h :
    integrable P f -> integrable P g -> integrable P h ->
    P (fun x => Rabs (f x - h x))
    <= P (fun x => Rabs (f x - g x)) + P (fun x => Rabs (g x - h x)).
  Proof.
    intros Hf Hg Hh. rewrite <- mean_add by integrability.
    apply mean_le; [integrability .. |]. intros x. by_cases; lra.
  Qed.

  Lemma mean_abs_sym f g : P (fun x => Rabs (f x - g x)) = P (fun x => Rabs (g x - f x)).
  Proof. apply integrand_ext. intros x. apply Rabs_minus_sym. Qed.

  Lemma mean_by_value n f (g : nat -> A -> R) :
    discrete P n f -> (forall k, (k < n)%nat -> integrable P (g k)) ->
    P (fun x => g (f x) x) = sum n (fun k => P (fun x => indicator (f x =? k) * g k x)).
  Proof.
    intros Hf Hg.
    rewrite <- (mean_sum n (fun x k => indicator (f x =? k) * g k x)) by (intros; integrability).
    apply integrand_ext. intros x. symmetry. apply (sum_pick n (f x) (fun k => g k x)), Hf.
  Qed.

  Lemma average_discrete n f : discrete P n f -> is_average (fun g => P (fun x => g (f x))).
  Proof.
    intros Hf. split; intros.
    - apply mean_const.
    - apply mean_add; integrability.
    - apply mean_scale; integrability.
    - apply mean_le; integrability.
  Qed.
End Linearity.
