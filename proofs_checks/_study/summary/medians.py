"""The median of the runs, and the sign test between two rules. Both are exact for any distribution.

A run falls below the median with a chance of at most 1/2, so the k-th smallest of R runs is above
the median with a chance of at most P(Binomial(R, 1/2) < k). Unlike an interval for the mean, this
one need not allow for a rare bad run, and is as narrow as the runs are close together.
"""

from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import bdtr

from proofs_checks._study.runs.series import RunSeries
from proofs_checks._study.summary.mean_limits import CONFIDENCE


def median_interval(excess: ArrayLike, worst: float) -> tuple[float, float]:
    """Limits that hold the median with probability `CONFIDENCE`.

    With under six runs no two of them will do, and the limits are those of every rule.
    """
    runs = np.sort(excess)
    k = int((bdtr(np.arange(len(runs)), len(runs), 0.5) <= (1 - CONFIDENCE) / 2).sum())
    return (float(runs[k - 1]), float(runs[-k])) if k else (0.0, max(worst, float(runs[-1])))


def comparisons(series: list[RunSeries], rounding: float) -> list[dict[str, Any]]:
    """A two-sided sign test for each pair of rules at each size, on the samples both fitted."""
    found = []
    for n in sorted({one.n for one in series}):
        for first, second in combinations([one for one in series if one.n == n], 2):
            # Test points mostly miss a small error. Against an exact score, that would be a win.
            exact = first.exact and second.exact
            gaps = second.by_repeat(exact=exact) - first.by_repeat(exact=exact)
            wins, losses = int((gaps > rounding).sum()), int((gaps < -rounding).sum())
            p_value = min(2 * float(bdtr(min(wins, losses), wins + losses, 0.5)), 1.0)
            pair = {"first": first.rule, "second": second.rule, "n": n}
            found.append(pair | {"wins": wins, "losses": losses, "p_value": p_value})
    return found
