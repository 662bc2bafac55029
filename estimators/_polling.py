"""From neighbours' votes to exact decisions, and to the leave-one-out loss of each k."""

import functools
import math
from collections.abc import Callable
from fractions import Fraction

import numpy as np

from ._decision import Decision, frequencies
from ._index import Index
from ._leave_one_out import total_loss
from ._threads import row_blocks
from ._weighted_votes import WeightedVotes

Voters = Index | WeightedVotes

_LEAST_LAST_CANDIDATE = 256
# So many votes are held at once.
_VOTES = 1 << 21


def refuse_overflow(overflowed: np.ndarray, metric: str, name: str = "") -> None:
    if overflowed.any():
        kind, limit = ("squared distance", 150) if metric == "euclidean" else ("distance", 300)
        raise ValueError(
            f"The {kind} from {name or f'row {overflowed.argmax()} of X'} to its neighbours "
            f"overflows float64. Scale the features so that differences stay below 1e{limit}."
        )


def decide(
    voters: Voters, decision: Decision, votes: np.ndarray, again: Callable[..., np.ndarray]
) -> np.ndarray:
    """The exact decisions. `again(some, exact=True)` gives some rows' votes without rounding."""
    if not isinstance(voters, WeightedVotes) or votes.dtype.kind != "f":
        return decision(votes)
    decisions, doubtful = decision.within(frequencies(votes), voters.error)
    if len(doubtful):
        decisions[doubtful] = decision(again(doubtful, exact=True)[0])
    return decisions


def leave_one_out_risks(
    voters: Voters, n_rows: int, decision: Decision, metric: str, n_jobs: int | None
) -> dict[int, Fraction]:
    """The mean loss of each candidate for k, the greatest first. `n_rows` counts every copy."""
    most = min(max(2 * math.isqrt(n_rows), _LEAST_LAST_CANDIDATE), n_rows - 1)
    ks, weights = 1 << np.arange(most.bit_length()), voters.row_weights
    totals = dict.fromkeys(ks[::-1].tolist(), Fraction())

    def again(rows: np.ndarray, k: int, some: np.ndarray, **exact: bool) -> np.ndarray:
        return voters.votes_without(rows[some], np.array([k]), n_jobs, **exact)

    for block in row_blocks(len(weights), _VOTES // (len(ks) * voters.n_classes) + 1):
        rows = np.arange(block.start, block.stop)
        path = voters.votes_without(rows, ks, n_jobs)
        refuse_overflow(path[-1, :, 0] < 0, metric, "a row of X")
        for k, votes in zip(ks.tolist(), path, strict=True):
            decisions = decide(voters, decision, votes, functools.partial(again, rows, k))
            totals[k] += total_loss(decision.loss, voters.codes[rows], decisions, weights[rows])
    return {k: total / int(weights.sum()) for k, total in totals.items()}
