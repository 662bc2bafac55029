(** * Independent samples, and the law of a cell's counts

    [iid E n F] is the expectation of [F] over [n] independent draws from [E], written as an
    iterated integral. [joint P K eta] draws X from [P], and then Y from eta(X).

    Main results:
    - [iid_map]: a statistic of the binned sample needs only the law of one binned draw.
    - [counts_of_events]: for two nested events, the larger one's count N is Binomial(n, p), and
      given N the smaller one's count is Binomial(N, q). *)

From Coq Require Export List.
From BayesProof Require Export Decision Binomial.

Fixpoint iid {Z} (E : (Z -> R) -> R) (n : nat) (F : list Z -> R) : R :=
  match n with
  | O => F nil
  | S others => E (fun z => iid E others (fun sample => F (z :: sample)))
  end.

Definition joint {A} (P : Expectation A) K (eta : nat -> A -> R) (g : A * nat -> R) : R :=
  P (fun x => sum K (fun k => eta k x * g (x, k))).

Definition count {Z} (event : Z -> bool) (sample : list Z) : nat := length (filter event sample).

Lemma count_le_length {Z} (event : Z -> bool) sample : (count event sample <= length sample)%nat.
Proof. unfold count. induction sample as [| z]; simpl; [| destruct (event z); simpl]; lia. Qed.

Lemma average_iid {Z} (E : (Z -> R) -> R) n : is_average E -> is_average (iid E n).
Proof.
  intros HE. induction n as [| n IH]; [apply (average_point nil) |].
  apply (average_bind E (fun z F => iid E n (fun sample => F (z :: sample))) HE).
  intros z. apply average_map, IH.
Qed.

Lemma iid_map {Y Z} (E : (Y -> R) -> R) (h : Y -> Z) n F :
  iid E n (fun sample => F (map h sample)) = iid (fun g => E (fun y => g (h y))) n F.
Proof.
  revert F. induction n as [| n IH]; intros F; simpl; [reflexivity |].
  apply integrand_ext. intros y. apply (IH (fun sample => F (h y :: sample))).
Qed.

Lemma counts_of_events {Z} (E : (Z -> R) -> R) (inside hit : Z -> bool) p q n F :
  is_average E ->
  E (fun z => indicator (inside z)) = p ->
  E (fun z => indicator (inside z && hit z)) = p * q ->
  iid E n (fun sample => F (count inside sample) (count (fun z => inside z && hit z) sample))
  = over_binomial n p (fun N => over_binomial N q (F N)).
Proof.
  intros HE Hp Hq. revert F. induction n as [| n IH]; intros F.
  { rewrite !binomial_O. reflexivity. }
  (* The first draw falls outside, or inside with a miss, or inside with a hit. *)
  set (if_outside := over_binomial n p (fun N => over_binomial N q (F N))).
  set (if_miss := over_binomial n p (fun N => over_binomial N q (F (S N)))).
  set (if_hit := over_binomial n p (fun N => over_binomial N q (fun B => F (S N) (S B)))).
  transitivity ((if_miss - if_outside) * p + (if_hit - if_miss) * (p * q) + if_outside).
  - rewrite <- Hq, <- Hp. cbn [iid]. apply (average_affine HE). intros z.
    unfold count in *. simpl filter. destruct (inside z), (hit z); simpl.
    + rewrite (IH (fun N B => F (S N) (S B))). fold if_hit. ring.
    + rewrite (IH (fun N => F (S N))). fold if_miss. ring.
    + rewrite IH. fold if_outside. ring.
    + rewrite IH. fold if_outside. ring.
  - rewrite binomial_S.
    rewrite (binomial_affine n p
      (1 - q) (fun N => over_binomial N q (F (S N)))
      q (fun N => over_binomial N q (fun B => F (S N) (S B)))
      0 (fun N => over_binomial (S N) q (F (S N)))) by (intros; rewrite binomial_S; ring).
    fold if_outside if_miss if_hit. ring.
Qed.
