"""Write a proved statement as a Coq file that stands alone, and have Coq check it.

Only two parts are trusted: `translation`, which says what the theorem is, and `kernel`, which reads
Coq's answer. A fault anywhere else gives a file that Coq rejects.

The proof is searched for again, among the steps that can be written in Coq. Each goal of the rules
becomes a lemma (`replaying`). Where the rules ask Z3, a certificate has an explicit combination of
the assumptions (`combinations`), which leaves Coq an identity for `field`. So Coq searches for
nothing, and needs only its standard library.
"""
