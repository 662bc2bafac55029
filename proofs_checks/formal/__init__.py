"""The Coq theorems, and the check that ties them to the Python. `nox -s formal` runs it."""
