"""The claims bite: each bug is refuted by the claim that its row names."""

import pkgutil

import pytest

from proofs_checks import collect, verify
from tests.proofs_checks.claims import estimator_bugs, theory_bugs

CLAIMS = {claim.name: claim for claim in collect()}


@pytest.mark.parametrize("bug", [*estimator_bugs.BUGS, *theory_bugs.BUGS], ids=str)
def test_a_planted_bug_is_refuted(bug, monkeypatch):
    owner, _, attribute = bug.target.replace(":", ".").rpartition(".")
    owner = pkgutil.resolve_name(owner)
    monkeypatch.setattr(owner, attribute, bug.spoil(getattr(owner, attribute)))
    # With a single drawn case it is the listed ones that catch the bug, and so every seed does.
    (result,) = verify(CLAIMS[bug.claim], max_examples=1).results
    # A crash would fail the claim too, but would not show that a wrong number is noticed.
    assert result.status == "refuted", result.evidence
