"""The claims bite: each bug is refuted by the claim that its row names."""

import pytest

from proofs_checks import Claim, collect, verify
from tests.proofs_checks.claims import (
    assessment_bugs,
    bound_bugs,
    chernoff_bugs,
    estimator_bugs,
    gross_bugs,
    histogram_bugs,
    loss_bugs,
    neighbor_bugs,
    theory_bugs,
)

CLAIMS = {claim.name: claim for claim in collect()}
SOURCES = (
    estimator_bugs,
    theory_bugs,
    gross_bugs,
    loss_bugs,
    bound_bugs,
    chernoff_bugs,
    histogram_bugs,
    assessment_bugs,
    neighbor_bugs,
)
BUGS = [bug for source in SOURCES for bug in source.BUGS]


@pytest.mark.parametrize("bug", BUGS, ids=str)
def test_a_planted_bug_is_refuted(bug, monkeypatch, in_this_process):
    bug.plant(monkeypatch)
    claim, results = CLAIMS[bug.claim], []
    # A proof runs no code, and the first refutation decides the claim.
    pieces = [each for each in claim.evidence if each.kind != "proof"]
    for piece in pieces[bug.start :] + pieces[: bug.start]:
        alone = Claim(claim.name, claim.statement, evidence=piece, subject=claim.subject)
        # With a single drawn case it is the listed ones that catch the bug, and so every seed does.
        results += verify(alone, max_examples=1).results
        # A crash would fail the claim too, but would not show that a wrong number is noticed.
        if results[-1].status == "refuted":
            return
    pytest.fail("\n".join(result.explain() for result in results))
