"""Score a fitted classifier against the true posterior, rather than against sampled labels.

At a point x, the excess risk of a decision is its conditional risk less the least one. Its mean
over points drawn from the distribution estimates R(f) - R* with none of the labels' noise.
`classes` is what the classifier calls the columns of the posterior: a list of labels, or their
number K for the labels 0, ..., K - 1.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from theory._fitted import class_indices, predictions
from theory._loss_labels import Classes

Floats = NDArray[np.float64]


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
