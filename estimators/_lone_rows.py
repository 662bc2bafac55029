"""Rows that are alone in their cells: the sign of a grid too fine for its sample."""

import warnings

import numpy as np

from ._cell_counts import CellCounts, count_sample
from ._grid import Grid
from ._validation import are_counts

# A smaller sample is taken for a worked example, which may well give each row a cell.
_MIN_ROWS = 30


def warn_of_lone_rows(
    grid: Grid, cells: CellCounts, X: np.ndarray, weights: np.ndarray | None, n_jobs: int | None
) -> None:
    """Warn if most rows are alone. Whole weights are repeated rows, and other weights ignored."""
    if 2 * len(cells.keys) <= len(X):  # Too few cells are occupied, whatever they hold.
        return
    if weights is not None and not are_counts(weights):
        cells = count_sample(grid, X, np.zeros(len(X), np.int64), 1, None, n_jobs)
    n_alone, n = cells.count_alone(), int(cells.counts.sum()) // cells.one
    if n >= _MIN_ROWS and 2 * n_alone > n:
        remedy = "fewer features (by selection or PCA)"
        if max(grid.sizes) > 2:
            remedy = f"fewer bins, {remedy}"
        warnings.warn(
            f"Most training rows are alone in their cells ({n_alone} of {n}), so most predictions "
            "will rest on one label or none. The grid has too many cells for this sample, with up "
            f"to {max(grid.sizes)} bins a feature and n_features = {X.shape[1]}. Use {remedy}, or "
            "KNNClassifier.",
            stacklevel=3,
        )
