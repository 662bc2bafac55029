"""Limits on a mean loss that hold for every distribution, from independent rows.

The floor. On any sample, no rule loses less than the one that takes the best decision for each
distinct row. So the Bayes rule's total loss, which cannot be seen, is at least that rule's, which
can. The Bayes rule is fixed, so its losses are independent with mean R*, and any lower limit that
rises with their total stays valid when it is given a smaller total.

Scale the losses to [0, 1], and let S be the total of n with mean m. If each is 0 or 1, S is a
binomial B, and the limit is Clopper and Pearson's. Otherwise E f(S) <= E f(B) for every convex f,
since each loss is an average of 0 and 1. With f(s) = max(s - h, 0), Markov's inequality gives
P(S > h + E f(B) / alpha) <= alpha for any h, and the best h is the upper alpha-quantile of B. See
Hoeffding (1963), Probability inequalities for sums of bounded random variables, JASA 58(301).
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import betaincinv
from scipy.stats import binom

from proofs_checks._engine.confidence import mean_interval

Floats = NDArray[np.float64]
Codes = NDArray[np.integer]

_INWARDS = 1 - 1e-10  # far beyond the rounding of a total, or of a quantile


def floor(groups: Codes, y: Codes, loss: Floats, alpha: float) -> float:
    """A number that exceeds R* with probability at most alpha. Equal rows share a group."""
    least, span = float(loss.min()), float(np.ptp(loss))
    if not span:
        return least
    unit = (loss - least) / span
    limit = _least_share if np.isin(unit, (0, 1)).all() else _least_mean
    return least + span * limit(least_total(groups, y, unit), len(y), alpha)


def least_total(groups: Codes, y: Codes, loss: Floats) -> float:
    """The least total loss of any rule that decides alike within each group."""
    counts = sparse.csr_array((np.ones(len(y)), (groups, y)), (groups.max() + 1, len(loss)))
    certain = loss.min(axis=1)  # what even a rule that knew the label would pay
    mixed = counts[np.diff(counts.indptr) > 1]
    return float(certain[y].sum() + (mixed @ (loss - certain[:, None])).min(axis=1).sum())


def ceiling(losses: Floats, loss: Floats, alpha: float) -> float:
    """An upper limit on R*, if each loss has a mean of at least R* given those before it."""
    return mean_interval(losses, bounds=(loss.min(), loss.max()), alpha=min(2 * alpha, 0.5))[1]


def least_saving(savings: Floats, loss: Floats, alpha: float) -> float:
    """A lower limit on a number that the mean of each saving, given those before, cannot pass."""
    reach = np.ptp(loss, axis=1).max()
    return max(mean_interval(savings, bounds=(-reach, reach), alpha=min(2 * alpha, 0.5))[0], 0.0)


def mean_limits(values: Floats, possible: Floats, alpha: float) -> tuple[float, float]:
    """Limits for the mean of independent draws from `possible`. Each errs with chance alpha / 2."""
    least, most = float(possible.min()), float(possible.max())
    if len(np.unique(possible)) != 2:
        return mean_interval(values, bounds=(least, most), alpha=alpha)
    above, below = (
        _least_share(float((values == end).sum()), len(values), alpha / 2) * (most - least)
        for end in (most, least)
    )
    return least + above, most - below


def _least_share(count: float, n: int, alpha: float) -> float:
    return float(betaincinv(count, n - count + 1, alpha)) * _INWARDS if count else 0.0


def _least_mean(total: float, n: int, alpha: float) -> float:
    rejected, kept = 0.0, total / n
    for _ in range(32 if total else 0):
        m = (rejected + kept) / 2
        h = binom.isf(alpha, n, m)
        beyond = n * m * binom.sf(h - 1, n - 1, m) - h * binom.sf(h, n, m)
        if total * _INWARDS > h + beyond / alpha:
            rejected = m
        else:
            kept = m
    return rejected
