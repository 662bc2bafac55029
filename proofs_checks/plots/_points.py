"""Where a plot asks a distribution for its posterior, and where on the axes those points lie."""

from typing import Any

import numpy as np
from matplotlib.axis import Axis

from proofs_checks._measuring.excess import Floats
from proofs_checks._pages.canvas import LITERAL, short_label
from theory import Distribution
from theory._rows import column_names

_MOST_NAMES = 30


def own_points(distribution: Distribution, n: int) -> Any:
    """Its support or a sample, unless it has a posterior all over a grid: then None."""
    if distribution._support:
        return distribution._support.points
    return None if distribution._domain else distribution.sample(n, rng=0)[0]


def window(distribution: Distribution) -> list[tuple[float, float]]:
    """The range of each feature that holds nearly all of the distribution."""
    if distribution._domain == "cube":
        return [(0.0, 1.0)] * distribution.n_features
    low, high = np.quantile(distribution.sample(20_000, rng=0)[0], [0.002, 0.998], axis=0)
    margin = np.where(high > low, 0.06 * (high - low), 1)
    return list(zip((low - margin).tolist(), (high + margin).tolist(), strict=True))


def grid_sides(distribution: Distribution, count: int) -> list[Floats]:
    """For each feature, the centres of so many equal parts of the window."""
    return [a + (b - a) * (np.arange(count) + 0.5) / count for a, b in window(distribution)]


def coordinates(X: Any) -> list[tuple[Floats, list[str]]]:
    """Each feature as numbers. One that holds categories has their names too, for 0, 1, 2, ..."""
    if hasattr(X, "get_columns"):  # Polars finds no common type for some columns.
        columns: Any = [column.to_numpy() for column in X.get_columns()]
    else:
        columns = np.asarray(X.toarray() if hasattr(X, "toarray") else X).reshape(X.shape[0], -1).T
    found: list[tuple[Floats, list[str]]] = []
    for column in columns:
        try:
            found.append((column.astype(np.float64), []))
        except (TypeError, ValueError):
            names, codes = np.unique(column.astype(str), return_inverse=True)
            found.append((codes.astype(np.float64), names.tolist()))
    return found


def name_axis(axis: Axis, X: Any, feature: int, names: list[str]) -> None:
    """Label an axis with a frame's name for the feature, and its ticks with any categories."""
    if columns := column_names(X):
        axis.set_label_text(short_label(columns[feature]), **LITERAL)
    if names:
        ticks = range(0, len(names), len(names) // _MOST_NAMES + 1)
        axis.set_ticks(ticks, [short_label(names[tick]) for tick in ticks], **LITERAL)
