(** * Every probability measure has an [Expectation]

    This is the only file that uses MathComp-Analysis, and so the only one in SSReflect's style.
    Each lemma restates a fact about the library's Lebesgue integral for Coq's own real numbers.

    Main results:
    - [probability_measure_has_expectation]: for any measure of total mass 1 on any measurable
      space, there is an [Expectation] whose integrable functions and whose means are the library's.
      So every theorem about an [Expectation] holds for every probability measure.
    - [uniform_distribution_exists]: one of them is the uniform distribution on [0, 1]. *)

From Coq Require Import Reals.
From BayesProof Require Expectation.
Set Warnings "-notation-overridden,-ambiguous-paths".
From mathcomp Require Import all_ssreflect ssralg ssrnum interval.
From mathcomp.classical Require Import boolp classical_sets functions.
From mathcomp.analysis Require Import Rstruct reals ereal signed topology normedtype sequences.
From mathcomp.analysis Require Import measure numfun lebesgue_measure lebesgue_integral.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope classical_set_scope.
Local Open Scope ring_scope.

(** Coq's real numbers, as one of the library's models of the reals. *)
Notation real := real_realType.

(** The two libraries agree on the limit of a sequence. *)
Lemma Un_cvP (u : nat -> real) (limit : real) : Un_cv u limit <-> u --> (limit : real^o).
Proof.
rewrite (@cvgrPdist_lt _ [normedModType real of real^o] _ \oo _ u).
split => [converges | converges eps /RltP eps_gt0].
- move=> eps /RltP /converges [N close].
  by exists N => // n /ssrnat.leP /close /RltP; rewrite distrC.
- have [N _ close] := converges eps eps_gt0.
  by exists N => n /ssrnat.leP /close; rewrite /= distrC => /RltP.
Qed.

Section Probability.
Context d (T : measurableType d) (mu : {measure set T -> \bar real}).
Hypothesis total_mass : mu setT = 1%E.

Let summable (f : T -> real) := mu.-integrable setT (EFin \o f).
Let expect (f : T -> real) : real := Rintegral mu setT f.

Lemma summable_measurable f : summable f -> measurable_fun setT f.
Proof. by case => /EFin_measurable_fun. Qed.

Lemma integralE f : summable f -> (\int[mu]_x (f x)%:E = (expect f)%:E)%E.
Proof.
move=> f_summable; rewrite fineK // lebesgue_integral.integralE fin_numB.
by apply/andP; split; [exact: integrable_pos_fin_num | exact: integrable_neg_fin_num].
Qed.

Lemma summable_const c : summable (fun=> c).
Proof.
split; first exact: (measurable_fun_cst c%:E).
by rewrite (integral_cst mu measurableT `|c|%:E) total_mass mule1 ltey.
Qed.

Lemma summable_dominated (f g : T -> real) :
  measurable_fun setT f -> (forall x, `|f x| <= `|g x|) -> summable g -> summable f.
Proof.
move=> /EFin_measurable_fun f_measurable dominated.
by apply: le_integrable => // x _; rewrite /= lee_fin.
Qed.

Lemma summable_add f g : summable f -> summable g -> summable (fun x => f x + g x).
Proof. exact: (integrableD measurableT). Qed.

Lemma summable_scale c f : summable f -> summable (fun x => c * f x).
Proof. exact: (integrablerM measurableT c). Qed.

Lemma unit_norm (t : real) : Rle 0 t /\ Rle t 1 -> `|t| <= 1.
Proof. by case => /RleP t_ge0 /RleP t_le1; rewrite ger0_norm. Qed.

Lemma summable_weight (w f : T -> real) :
  (forall x, Rle 0 (w x) /\ Rle (w x) 1) -> summable w -> summable f ->
  summable (fun x => w x * f x).
Proof.
move=> w_unit /summable_measurable w_measurable f_summable.
apply: (summable_dominated _ f) => //.
- exact/measurable_funM/summable_measurable.
- by move=> x; rewrite normrM ler_pimull // unit_norm.
Qed.

Lemma summable_step f : summable f -> summable (fun x => if Rle_dec 0 (f x) then 1 else 0).
Proof.
move=> /summable_measurable f_measurable.
apply: (summable_dominated _ (fun=> 1)); last exact: summable_const.
- apply: measurable_fun_ifT; [| exact: measurable_fun_cst ..].
  apply: (measurable_fun_bool true).
  have -> : (fun x => is_left (Rle_dec 0 (f x))) @^-1` [set true] = setT `&` f @^-1` `[0, +oo[.
    by rewrite setTI; apply/funext => x; rewrite /preimage /= in_itv /= andbT.
  by apply: f_measurable => //; exact: measurable_itv.
- by move=> x; case: ifP; rewrite ?normr0.
Qed.

Lemma expect_const c : expect (fun=> c) = c.
Proof. by rewrite /expect /Rintegral (integral_cst mu measurableT c%:E) total_mass mule1. Qed.

Lemma expect_add f g : summable f -> summable g -> expect (fun x => f x + g x) = expect f + expect g.
Proof.
move=> f_summable g_summable.
by rewrite {1}/expect /Rintegral (integralD_EFin measurableT f_summable g_summable) !integralE.
Qed.

Lemma expect_scale c f : summable f -> expect (fun x => c * f x) = c * expect f.
Proof.
by move=> f_summable; rewrite {1}/expect /Rintegral (integralM measurableT f_summable c) integralE.
Qed.

Lemma expect_nonneg f : summable f -> (forall x, Rle 0 (f x)) -> Rle 0 (expect f).
Proof. by move=> _ f_ge0; apply/RleP/fine_ge0/integral_ge0 => x _; rewrite lee_fin; exact/RleP. Qed.

(** The library's dominated convergence theorem, with the constant 1 as the bound. *)
Lemma expect_limit (f : nat -> T -> real) (limit : T -> real) :
  (forall n, summable (f n)) -> (forall n x, Rle 0 (f n x) /\ Rle (f n x) 1) ->
  (forall x, Un_cv (f^~ x) (limit x)) ->
  summable limit /\ Un_cv (fun n => expect (fun x => `|f n x - limit x|)) 0.
Proof.
move=> f_summable f_unit converges.
have [] := @dominated_convergence _ T real mu setT measurableT
  (fun n => EFin \o f n) (EFin \o limit) (cst 1%E).
- by move=> n; case: (f_summable n).
- apply/EFin_measurable_fun/(measurable_fun_cvg (h := f)) => [n | x _].
  + exact: summable_measurable.
  + exact/Un_cvP.
- apply: aeW => x _; apply: cvg_EFin; first exact: nearW.
  by have /Un_cvP := converges x.
- exact: (summable_const 1).
- by apply: aeW => x n _; rewrite /= lee_fin unit_norm.
- move=> limit_summable /fine_cvg error_vanishes _.
  by split; [exact: limit_summable | apply/Un_cvP; exact: error_vanishes].
Qed.

Theorem probability_measure_has_expectation :
  exists P : Expectation.Expectation T, forall f : T -> real,
    (Expectation.integrable P f <-> mu.-integrable setT (EFin \o f))
    /\ (Expectation.integrable P f -> (\int[mu]_x (f x)%:E)%E = (Expectation.mean P f)%:E).
Proof.
exists (Expectation.Build_Expectation T summable expect
  summable_const summable_add summable_scale summable_weight summable_step
  expect_const expect_add expect_scale expect_nonneg expect_limit).
by move=> f; split; [| exact: integralE].
Qed.

End Probability.

(** ** The uniform distribution *)

Section Uniform.
Let line := [the measurableType _ of salgebraType (real.-ocitv.-measurable)].
Let unit_measurable : measurable (`[0, 1]%classic : set line) := measurable_itv _.
Let uniform : {measure set line -> \bar real} :=
  [the measure _ _ of mrestr [the measure _ _ of @lebesgue_measure real] unit_measurable].

Lemma length_up_to (t : real) : 0 <= t -> lebesgue_measure (`[0, t]%classic : set real) = t%:E.
Proof.
rewrite lebesgue_measure_itv hlength_itv /= lte_fin oppr0 adde0.
by rewrite le_eqVlt => /predU1P [<- | ->]; rewrite ?ltxx.
Qed.

Lemma uniform_total : uniform setT = 1%E.
Proof. by rewrite /= /mrestr setTI length_up_to. Qed.

(** The point itself. Outside [0, 1], where there is no mass, it is taken to be 0. *)
Let position (x : line) : real := \1_(`[0, 1]%classic : set real) x * x.

Lemma position_unit x : Rle 0 (position x) /\ Rle (position x) 1.
Proof.
rewrite /position indicE mem_setE in_itv /=; case: andP => [[x_ge0 x_le1] | _].
- by rewrite mul1r; split; apply/RleP.
- by rewrite mul0r; split; [exact: Rle_refl | exact: Rle_0_1].
Qed.

Lemma position_measurable : measurable_fun setT position.
Proof. by apply: measurable_funM; [exact: measurable_fun_indic | exact: measurable_fun_id]. Qed.

Lemma position_law (t : real) :
  0 <= t -> t <= 1 -> (\int[uniform]_x (if Rle_dec (position x) t then 1 else 0 : real)%R%:E = t%:E)%E.
Proof.
move=> t_ge0 t_le1; pose below := setT `&` position @^-1` `]-oo, t]%classic.
transitivity (\int[uniform]_x (\1_below x)%:E)%E.
  apply: eq_integral => x _; rewrite indicE /below setTI.
  case: Rle_dec => [is_below | is_above].
  - by rewrite mem_set //; exact/RleP.
  - by rewrite memNset // => /RleP.
rewrite integral_indic //; last by apply: position_measurable => //; exact: measurable_itv.
rewrite /= /mrestr -length_up_to // /below setIT setTI; congr lebesgue_measure.
apply/seteqP; split => x; rewrite /= /position indicE mem_setE !in_itv /=.
- by case=> + /andP [x_ge0 x_le1]; rewrite x_ge0 x_le1 mul1r.
- by case/andP => -> x_le; rewrite (le_trans x_le t_le1) mul1r.
Qed.

Theorem uniform_distribution_exists :
  exists (P : Expectation.Expectation R) (X : R -> R),
    Expectation.integrable P X
    /\ (forall x, Rle 0 (X x) /\ Rle (X x) 1)
    /\ forall t, Rle 0 t /\ Rle t 1 ->
       Expectation.mean P (fun x => if Rle_dec (X x) t then 1 else 0) = t.
Proof.
have [P is_integral] := probability_measure_has_expectation _ _ _ uniform_total.
have position_integrable : Expectation.integrable P position.
  apply/(proj1 (is_integral position)).
  apply: (summable_dominated _ _ _ _ (fun=> 1) position_measurable).
  - by move=> x; rewrite normr1; exact/unit_norm/position_unit.
  - exact: summable_const uniform_total _.
exists P, position; split=> //; split=> [| t [/RleP t_ge0 /RleP t_le1]]; first exact: position_unit.
apply: EFin_inj; rewrite -[RHS](position_law t t_ge0 t_le1); symmetry.
apply: (proj2 (is_integral _)).
have := Expectation.integrable_if P position (fun=> t) (fun=> 1) (fun=> 0).
move=> /(_ position_integrable) /(_ (Expectation.integrable_const _ _ _)).
move=> /(_ (Expectation.integrable_const _ _ _)) /(_ (Expectation.integrable_const _ _ _)).
by apply: Expectation.integrable_ext => x; case: Rle_dec.
Qed.

End Uniform.
