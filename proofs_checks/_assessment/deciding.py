"""Decisions of least expected loss from probabilities that were rounded when they were stored."""

import numpy as np

from proofs_checks._assessment.brackets import Codes, Floats

ABSTAIN = -1
_TIE = 1 + 1e-12


def decide(proba: Floats, loss: Floats, abstain: float | None = None) -> Codes:
    """The class of least expected loss in each row, and the last of those that tie.

    Chow's rule gives `ABSTAIN` where that costs less still. Risks that agree to 12 digits tie, so
    that 0.3 and 1 - 0.7 are one number, as the user means them.
    """
    costs = loss if abstain is None else with_abstention(loss, abstain)
    regrets = proba @ (costs - costs.min(axis=1, keepdims=True))
    is_best = regrets[:, : len(loss)] <= regrets.min(axis=1, keepdims=True) * _TIE
    last = len(loss) - 1 - is_best[:, ::-1].argmax(axis=1)
    return np.where(is_best.any(axis=1), last, ABSTAIN).astype(np.int8)


def with_abstention(loss: Floats, abstain: float) -> Floats:
    """The loss with one more column, which `ABSTAIN` indexes."""
    return np.column_stack([loss, np.full(len(loss), abstain)])
