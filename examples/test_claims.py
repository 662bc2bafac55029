"""Each claim of a file as one pytest test."""

from pathlib import Path

import pytest

from proofs_checks import collect, verify


@pytest.mark.parametrize("claim", collect(Path(__file__).with_name("my_claims.py")), ids=str)
def test_claim(claim):
    verify(claim).raise_for_status()
