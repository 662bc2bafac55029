"""Recognise the histogram rule, which is the one whose finite-sample risk `theory` knows."""

from typing import Any

import numpy as np

import theory
from proofs_checks._engine.scoring import Floats

MAX_CELLS = 10**5


def is_ours(rule: Any) -> bool:
    """Whether this is a classifier of `estimators` itself. A subclass could decide otherwise."""
    return type(rule).__module__.startswith("estimators._")


def is_histogram(rule: Any) -> bool:
    return is_ours(rule) and type(rule).__name__ == "HistogramClassifier"


def has_unit_grid(rule: Any) -> bool:
    """Whether a histogram's cells are those of `theory`, which divide the unit cube."""
    if rule.bounds is None:
        return False
    low, high = rule.bounds
    return bool(np.all(np.equal(low, 0)) and np.all(np.equal(high, 1)))


def cell_table(distribution: theory.Distribution, n_bins: int) -> Floats | None:
    """P(X in cell, Y = k), of shape (n_cells, n_classes); None if `theory` does not know it."""
    if n_bins**distribution.n_features > MAX_CELLS:
        return None
    try:
        return np.asarray(theory.cell_probabilities(distribution, n_bins, exact=False), dtype=float)
    except ValueError:
        return None
