"""The Coq theorems, and the check that ties them to the Python: `python -m proofs_checks.formal`."""
