"""The rate at which a risk falls: the least-squares slope of its logarithm against log n."""

from collections.abc import Sequence

import numpy as np


def fitted_slope(sizes: Sequence[int], values: Sequence[float | None]) -> float | None:
    """The least-squares slope through the positive values, if two exist and none is unknown."""
    if None in values or (weights := _weights(sizes, np.array(values))) is None:
        return None
    return float(weights @ np.log([value or 1.0 for value in values]))


def slope_error(sizes: Sequence[int], runs: Sequence[np.ndarray]) -> float | None:
    """The standard error of the slope through the means, by the delta method."""
    means = np.array([np.mean(scores) for scores in runs])
    weights = _weights(sizes, means)
    if weights is None or min(map(len, runs)) < 2:
        return None
    errors = np.array(list(map(standard_error, runs)))
    return float(np.linalg.norm(weights * errors / np.where(means > 0, means, 1)))


def standard_error(scores: np.ndarray) -> float:
    return float(np.std(scores, ddof=1) / np.sqrt(len(scores)))


def _weights(sizes: Sequence[int], values: np.ndarray) -> np.ndarray | None:
    """The slope is the sum of these times the logarithms. A value of 0 has no weight."""
    positive = values > 0
    if positive.sum() < 2:
        return None
    x = np.log(np.array(sizes, dtype=float))
    centred = np.where(positive, x - x[positive].mean(), 0)
    return centred / (centred @ centred)
