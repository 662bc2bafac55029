"""The status of a claim, from the outcomes of its evidence. Only here is a claim called proved.

The manual, the Coq check and the reports ask this module too, so that they cannot disagree.
"""

from collections.abc import Sequence

from proofs_checks._engine.claim import Claim
from proofs_checks._engine.evidence import Evidence
from proofs_checks._engine.proof import Proof
from proofs_checks._engine.results import Outcome, Status

_FAILURES: tuple[Status, ...] = ("refuted", "error", "inconclusive")


def is_own_proof(piece: Evidence, claim: Claim) -> bool:
    """Return whether this is a proof of the claim's own statement, rather than of a lemma."""
    return isinstance(piece, Proof) and piece._covers(claim.statement)


def has_own_proof(claim: Claim) -> bool:
    """Return whether a prover is given the claim's own statement. Without that it can only pass."""
    return claim.evidence is None or any(is_own_proof(each, claim) for each in claim.evidence)


def intended_status(claim: Claim) -> Status:
    """Return the status that the claim has when all of its evidence does its job."""
    if claim.expect == "refuted":
        return "refuted"
    return "proved" if has_own_proof(claim) else "passed"


def proves_claim(outcome: Outcome) -> bool:
    """Return whether this is a proof of the claim itself. That of a lemma names its formula."""
    return outcome.status == "proved" and not outcome.formula and outcome.kind != "kernel"


def status_of(outcomes: Sequence[Outcome]) -> Status:
    """Return the worst failure if there is one, and otherwise "proved" or "passed"."""
    statuses = {outcome.status for outcome in outcomes}
    success: Status = "proved" if any(map(proves_claim, outcomes)) else "passed"
    return next((each for each in _FAILURES if each in statuses), success)
