"""The claim engine: statements in, proofs and counterexamples out."""
