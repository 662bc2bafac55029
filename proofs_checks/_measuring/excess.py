"""Score a fitted classifier against the true posterior, rather than against sampled labels.

At a point x, the excess risk of a decision is its conditional risk less the least one. Its mean
over points drawn from the distribution estimates R(f) - R* with none of the labels' noise.
`classes` is what the classifier calls the columns of the posterior: a list of labels, or their
number K for the labels 0, ..., K - 1.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from theory import Distribution
from theory._fitted import class_indices, predictions
from theory._loss_labels import Classes

Floats = NDArray[np.float64]

_MOST_SEEN = 0.25


def excess_range(loss: Floats) -> float:
    """The most that one decision can cost beyond another: every excess risk is in [0, this]."""
    return float(np.ptp(loss, axis=1).max())


def excess_risks(fitted: Any, X: Any, eta: Floats, loss: Floats, classes: Classes) -> Floats:
    """The excess risk of `fitted.predict` at n points, whose posteriors are `eta` (n, K)."""
    decisions = class_indices(predictions(fitted, X), classes, "predict(X)")
    risks = eta @ loss
    excess = risks[np.arange(len(eta)), decisions] - risks.min(axis=1)
    # Rounding can put a value just past the top of the range, on which the intervals rely.
    return np.minimum(excess, excess_range(loss))


def memorising(distribution: Distribution, n: int) -> str:
    """A caution if the distribution stands in for a population and n uses up its rows, or ""."""
    if (seen := distribution._share_seen(n)) <= _MOST_SEEN:
        return ""
    return (
        f"A sample of {n:,} holds about {seen:.0%} of the table's rows, which also score the fit. "
        "A rule that memorises them does better here than on new rows."
    )
