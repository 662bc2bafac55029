(** * Every probability measure has an [Expectation]

    This is the only file that uses MathComp-Analysis, and so the only one in SSReflect's style.
    Each lemma restates a fact about the library's Lebesgue integral for Coq's own real numbers.

    Main result:
    - [probability_measure_has_expectation]: for any measure of total mass 1 on any measurable
      space, there is an [Expectation] whose integrable functions and whose means are the library's.
      So every theorem about an [Expectation] holds for every probability measure. *)

From Coq Require Import Reals.
From BayesProof Require Expectation.
Set Warnings "-notation-overridden,-ambiguous-paths".
From mathcomp Require Import all_ssreflect ssralg ssrnum interval.
From mathcomp.classical Require Import boolp classical_sets functions.
From mathcomp.analysis Require Import Rstruct reals ereal signed topology normedtype sequences.
From mathcomp.analysis Require Import measure lebesgue_measure lebesgue_integral.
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
by rewrite integrable_pos_fin_num // integrable_neg_fin_num.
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
