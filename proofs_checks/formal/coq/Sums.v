(** * Finite sums, indicators and probability vectors

    Classes, cells and features are numbered from 0, as in the Python. A vector is a function
    on [nat], of which only the first entries are read.

    Main results: the algebra of [sum], with [sum_pick] and [term_le_sum]. *)

From Coq Require Export Reals Lra Lia Psatz Bool FunctionalExtensionality.
#[global] Open Scope R_scope.

(** [sum n f] is f 0 + ... + f (n - 1). *)
Fixpoint sum (n : nat) (f : nat -> R) : R :=
  match n with
  | O => 0
  | S last => sum last f + f last
  end.

Definition indicator (event : bool) : R := if event then 1 else 0.

Definition at_most (t c : R) : bool := if Rle_dec t c then true else false.

(** The binomial coefficient. The library's [C n i] is n! / (i! (n - i)!), which is not 0 past n. *)
Definition choose (n i : nat) : R := if i <=? n then C n i else 0.

Definition probability_vector (K : nat) (p : nat -> R) : Prop :=
  (forall k, (k < K)%nat -> 0 <= p k) /\ sum K p = 1.

(** Split on the sign inside every [Rabs], [Rmin] and [Rmax], which leaves plain arithmetic. *)
Ltac by_cases :=
  unfold Rabs, Rmin, Rmax in *;
  repeat match goal with
  | |- context [Rcase_abs ?x] => destruct (Rcase_abs x)
  | |- context [Rle_dec ?x ?y] => destruct (Rle_dec x y)
  | _ : context [Rcase_abs ?x] |- _ => destruct (Rcase_abs x)
  | _ : context [Rle_dec ?x ?y] |- _ => destruct (Rle_dec x y)
  end.

Lemma indicator_range event : 0 <= indicator event <= 1.
Proof. destruct event; simpl; lra. Qed.

Lemma ratio_range a b : 0 <= a <= b -> 0 <= a / b <= 1.
Proof.
  intros Hab. destruct (Req_dec b 0) as [-> | Hb].
  - replace a with 0 by lra. lra.
  - assert (a = a / b * b) by (field; exact Hb). nra.
Qed.

Lemma le_sqrt_of_square_le a b : a ^ 2 <= b -> a <= sqrt b.
Proof.
  intros Hab. apply Rle_trans with (Rabs a); [apply Rle_abs |].
  rewrite <- sqrt_Rsqr_abs, Rsqr_pow2. apply sqrt_le_1_alt, Hab.
Qed.

Lemma sum_le n f g : (forall k, (k < n)%nat -> f k <= g k) -> sum n f <= sum n g.
Proof.
  induction n as [| n IH]; intros Hfg; simpl; [lra |].
  apply Rplus_le_compat; auto.
Qed.

Lemma sum_ext n f g : (forall k, (k < n)%nat -> f k = g k) -> sum n f = sum n g.
Proof. intros Hfg. apply Rle_antisym; apply sum_le; intros k Hk; rewrite (Hfg k Hk); lra. Qed.

Lemma sum_const n c : sum n (fun _ => c) = INR n * c.
Proof. induction n as [| n IH]; [simpl; ring |]. rewrite S_INR. simpl. lra. Qed.

Lemma sum_add n f g : sum n (fun k => f k + g k) = sum n f + sum n g.
Proof. induction n; simpl; lra. Qed.

Lemma sum_sub n f g : sum n (fun k => f k - g k) = sum n f - sum n g.
Proof. induction n; simpl; lra. Qed.

Lemma sum_scale n c f : sum n (fun k => c * f k) = c * sum n f.
Proof. induction n as [| n IH]; simpl; [| rewrite IH]; ring. Qed.

Lemma sum_le_const n f c : (forall k, (k < n)%nat -> f k <= c) -> sum n f <= INR n * c.
Proof. rewrite <- sum_const. apply sum_le. Qed.

Lemma sum_nonneg n f : (forall k, (k < n)%nat -> 0 <= f k) -> 0 <= sum n f.
Proof. intros Hf. apply sum_le in Hf. rewrite sum_const in Hf. lra. Qed.

Lemma sum_first n f : sum (S n) f = f O + sum n (fun k => f (S k)).
Proof. induction n; simpl in *; lra. Qed.

Lemma sum_pick n i f : (i < n)%nat -> sum n (fun k => indicator (i =? k) * f k) = f i.
Proof.
  induction n as [| n IH]; intros Hi; [lia |].
  simpl. destruct (Nat.eqb_spec i n) as [-> | Hne]; simpl.
  - rewrite (sum_ext n _ (fun _ => 0)), sum_const; [ring |].
    intros k Hk. destruct (Nat.eqb_spec n k); [lia | simpl; ring].
  - rewrite IH by lia. ring.
Qed.

Lemma term_le_sum n f i : (forall k, (k < n)%nat -> 0 <= f k) -> (i < n)%nat -> f i <= sum n f.
Proof.
  intros Hf Hi. rewrite <- (sum_pick n i f Hi). apply sum_le. intros k Hk.
  pose proof (Hf k Hk). pose proof (indicator_range (i =? k)). nra.
Qed.

Lemma probability_range K p k : probability_vector K p -> (k < K)%nat -> 0 <= p k <= 1.
Proof. intros [Hp <-] Hk. split; [auto | apply term_le_sum; assumption]. Qed.

Lemma probability_vector_nonempty K p : probability_vector K p -> (0 < K)%nat.
Proof. intros [_ Htotal]. destruct K; [simpl in Htotal; lra | lia]. Qed.

(** The square of the distance from the constant [c], expanded. It is never negative. *)
Lemma sum_square_deviation n f c :
  sum n (fun k => (f k - c) ^ 2) = sum n (fun k => f k ^ 2) - 2 * c * sum n f + INR n * c ^ 2.
Proof. induction n as [| n IH]; [simpl; ring |]. cbn [sum]. rewrite IH, S_INR. ring. Qed.
