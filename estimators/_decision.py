"""The Bayes decision: the only argmin, and the only tie rule, in the package.

Rounding must not decide a tie. So the loss is scaled to whole numbers, and counts are compared in
integers. Estimates that are floats are first compared in floats, with a bound on the error of each
dot product. The few rows whose best class does not win by that much are redone in Fractions.
"""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ._kernels.rows import group_rows

_EPSILON = 2.0**-52
_TINY = 2.0**-1000


@dataclass(frozen=True, eq=False)
class Decision:
    """A loss and a tie rule. `loss` holds Fractions; None is the 0-1 loss."""

    loss: np.ndarray | None
    ties: str

    def __call__(self, votes: np.ndarray) -> np.ndarray:
        """The column of least `votes @ loss` in each row, computed as if without rounding.

        Votes are counts or estimates, on any positive scale: int64, Python integers, or finite
        floats, which are taken at their exact values.
        """
        if self.loss is None:
            return self._argmin(-votes)
        costs = _whole_costs(self.loss)
        if votes.dtype == object:
            return self._argmin(votes @ costs)
        largest = max(costs.max(), 1)
        if votes.dtype.kind == "i" and largest * len(costs) * (int(votes.max()) + 1) < 2**63:
            return self._argmin(votes @ costs.astype(np.int64))
        decisions, doubtful = self._in_floats(votes, (costs / largest).astype(np.float64))
        if len(doubtful):
            close = np.ascontiguousarray(votes[doubtful])
            firsts, groups = group_rows(close.view(np.int64))
            exact = np.array([list(map(Fraction, row)) for row in close[firsts].tolist()], object)
            decisions[doubtful] = self._argmin(exact @ costs)[groups]
        return decisions

    def within(self, eta: np.ndarray, error: float) -> tuple[np.ndarray, np.ndarray]:
        """Decisions from estimates whose errors total at most this, and the rows left in doubt."""
        costs = 1 - np.eye(eta.shape[1]) if self.loss is None else _whole_costs(self.loss)
        # Decisions of equal costs always tie, so only the one that `ties` takes is compared.
        order = range(len(costs))[:: 1 if self.ties == "last" else -1]
        kept = np.array(sorted({tuple(costs[:, j]): j for j in order}.values()))
        scaled = (costs[:, kept] / max(costs.max(), 1)).astype(np.float64)
        decisions, doubtful = self._in_floats(eta, scaled, error)
        return kept.take(decisions), doubtful

    def expected_loss(self, eta: np.ndarray) -> np.ndarray:
        """`eta @ loss` in floats."""
        loss = 1 - np.eye(eta.shape[1]) if self.loss is None else self.loss.astype(np.float64)
        with np.errstate(over="ignore", invalid="ignore"):
            risks = eta @ loss
        if not np.isfinite(risks).all():
            raise ValueError("An expected loss overflows float64. Scale the loss down.")
        return risks

    def _argmin(self, risks: np.ndarray) -> np.ndarray:
        if self.ties == "first":
            return risks.argmin(axis=1)
        return risks.shape[1] - 1 - risks[:, ::-1].argmin(axis=1)

    def _in_floats(
        self, votes: np.ndarray, costs: np.ndarray, error: float = _TINY
    ) -> tuple[np.ndarray, np.ndarray]:
        """Decisions under costs in [0, 1], and the rows where rounding could have changed one."""
        with np.errstate(over="ignore", invalid="ignore"):
            risks = votes @ costs
            decisions = self._argmin(risks)
            # Twice the error bound of a dot product whose factors were each rounded once.
            reach = 2 * (len(costs) + 3) * _EPSILON * (np.abs(votes) @ np.ones(len(costs))) + error
            least = risks[np.arange(len(risks)), decisions]
            beaten = np.count_nonzero(risks > (least + reach)[:, None], axis=1)
        return decisions, np.flatnonzero(beaten != costs.shape[1] - 1)


def _whole_costs(loss: np.ndarray) -> np.ndarray:
    """Non-negative Python integers that give the same decisions as the loss."""
    scale = math.lcm(*(entry.denominator for entry in loss.flat))
    rows = [[entry.numerator * (scale // entry.denominator) for entry in row] for row in loss]
    costs = np.array(rows, dtype=object)
    return costs - costs.min(axis=1, keepdims=True)


def frequencies(votes: np.ndarray) -> np.ndarray:
    """Votes over their totals along the last axis, each rounded once if they are exact."""
    if votes.dtype.kind == "f":  # BLAS would round a row differently in each batch.
        return votes / votes.sum(axis=-1, keepdims=True)
    totals = (votes @ np.ones(votes.shape[-1], votes.dtype))[..., None]
    if votes.dtype != object and totals.max() > 2**53:
        votes, totals = votes.astype(object), totals.astype(object)
    return (votes / totals).astype(np.float64, copy=False)
