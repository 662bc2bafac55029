"""Follow the structure of a proof in Coq: its connectives, its rules and its steps on sums."""
