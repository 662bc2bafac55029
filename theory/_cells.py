"""Exact values on a grid: the unit cube cut into n_bins parts along each feature.

Cells are listed with the last feature varying fastest. They are half-open, and the last is closed.
A point outside the cube counts in the nearest cell, as with HistogramClassifier(bounds=(0, 1)).
"""

from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike

from ._calculus.budgets import precision
from ._calculus.points import constant_sign
from ._distribution import Distribution, as_float, check_distribution
from ._errors import naming
from ._gridded import GriddedDistribution, Table
from ._numbers import Floats, as_count, as_rational

_LEAST_MASS = 1e-250
MOST_CELLS, MOST_EXACT_CELLS = 1_000_000, 10_000


def read_grid(distribution: Any, n_bins: Any, exact: bool) -> tuple[GriddedDistribution, int]:
    check_distribution(distribution)
    if not (gridded := distribution._gridded):
        raise ValueError(
            f"{distribution!r} cannot be integrated over the cells of the unit cube. Give "
            "a SymbolicDistribution or a FiniteDistribution, or simulate with proofs_checks.study."
        )
    bins, d = as_count(n_bins, "n_bins"), distribution.n_features
    if bins**d > MOST_CELLS:
        raise ValueError(
            f"n_bins is {bins}, which makes {bins}**{d} cells, and the limit is {MOST_CELLS:,}. "
            "Use fewer bins, or bound the excess risk with excess_risk_bound."
        )
    if exact and bins**d > MOST_EXACT_CELLS:
        raise ValueError(
            f"n_bins is {bins}, which makes {bins**d:,} cells, and the limit for exact values is "
            f"{MOST_EXACT_CELLS:,}. Pass exact=False for floats."
        )
    return gridded, bins


def cell_probabilities(
    distribution: Distribution, n_bins: int, *, exact: bool = True, edges: ArrayLike | None = None
) -> Any:
    """The probability that X lies in a cell and Y is k, for each cell of a grid and each class.

    Parameters
    ----------
    distribution : SymbolicDistribution or FiniteDistribution
        The distribution of (X, Y), with d features and K classes.
    n_bins : int
        The number of equal parts into which [0, 1] is cut along each feature.
    exact : bool, default=True
        Whether to return SymPy numbers or floats.
    edges : array-like of shape (d, n_bins + 1), optional
        Edges to use in place of the even grid, such as the `edges_` of a fitted
        `HistogramClassifier`. The outer cells then run on without end. Needs ``exact=False``.

    Returns
    -------
    tuple of tuples of sympy.Expr, or ndarray of shape (n_bins**d, K)
        A row for each cell, with the last feature varying fastest.

    Raises
    ------
    NoClosedFormError
        If `exact` is true and no closed form is found in time.
    ValueError
        If an argument is invalid or beyond a size limit, or if floats cannot reach their stated
        accuracy. The message names an alternative.

    Examples
    --------
    >>> from theory import named
    >>> cell_probabilities(named("linear"), 2)
    ((3/8, 1/8), (1/8, 3/8))
    """
    gridded, bins = read_grid(distribution, n_bins, exact)
    with naming("the cells' probabilities", exact):
        if edges is not None:
            return gridded._table_between(_inner_edges(edges, gridded.n_features, bins, exact))
        if exact:
            return tuple(map(tuple, gridded._cell_table(bins)))
        return gridded._float_cell_table(bins)


def _inner_edges(edges: ArrayLike, n_features: int, n_bins: int, exact: bool) -> Floats:
    if exact:
        raise ValueError("edges are floats, so the probabilities are too. Pass exact=False.")
    table = np.atleast_2d(np.asarray(edges, dtype=float))
    if table.shape != (n_features, n_bins + 1):
        raise ValueError(
            f"edges has shape {np.shape(edges)}. Give shape ({n_features}, {n_bins + 1}): "
            "a row of n_bins + 1 for each feature."
        )
    if not (table[:, 1:] >= table[:, :-1]).all():
        raise ValueError("edges has NaN, or a row that falls. Give each row in increasing order.")
    return table[:, 1:-1]


def eta_bar(distribution: Distribution, n_bins: int, *, exact: bool = True) -> Any:
    """The mean of the posterior on each cell of a grid: P(Y = k | X in cell).

    Parameters
    ----------
    distribution : SymbolicDistribution or FiniteDistribution
        The distribution of (X, Y), with d features and K classes.
    n_bins : int
        The number of equal parts into which [0, 1] is cut along each feature.
    exact : bool, default=True
        Whether to return SymPy numbers or floats.

    Returns
    -------
    tuple of tuples of sympy.Expr, or ndarray of shape (n_bins**d, K)
        A row for each cell, as in `cell_probabilities`. A cell of probability 0 gets the class
        priors.

    Raises
    ------
    NoClosedFormError
        If `exact` is true and no closed form is found in time.
    ValueError
        If an argument is invalid or beyond a size limit, or if floats cannot reach their stated
        accuracy. The message names an alternative.

    Examples
    --------
    >>> from theory import named
    >>> eta_bar(named("linear"), 2)
    ((3/4, 1/4), (1/4, 3/4))
    """
    table = cell_probabilities(distribution, n_bins, exact=exact)
    if exact:
        return _exact_means(table)
    masses = table.sum(axis=1)
    if len(faint := np.flatnonzero((masses > 0) & (masses < _LEAST_MASS))):
        raise ValueError(
            f"Cell {faint[0]} has a mass below {_LEAST_MASS:g}, too little to divide by in "
            "floats. Pass exact=True, or use fewer bins."
        )
    return _float_means(table)


def _exact_means(table: Table) -> Table:
    priors = tuple(sp.Add(*column) for column in zip(*table, strict=True))
    with precision(), naming("eta_bar", exact=True):
        means = {
            row: tuple(p / mass for p in row) if constant_sign(mass := sp.Add(*row)) else priors
            for row in set(table)
        }
    return tuple(means[row] for row in table)


def _float_means(table: Floats) -> Floats:
    filled = np.where(table.any(axis=1, keepdims=True), table, table.sum(axis=0))
    return filled / filled.sum(axis=1, keepdims=True)


def piecewise_risk(
    distribution: Distribution, decisions: ArrayLike, *, loss: Any = None, exact: bool = True
) -> Any:
    """The risk of a rule that predicts one class on each cell of a grid.

    Parameters
    ----------
    distribution : SymbolicDistribution or FiniteDistribution
        The distribution of (X, Y), with d features and K classes.
    decisions : array-like of int, of shape (n_bins, ..., n_bins)
        The class predicted on each cell, from 0 to K - 1. It has one axis for each feature.
    loss : array-like or data frame of shape (K, K), optional
        The cost of each decision, indexed [true, predicted]. The default is the 0-1 loss. A frame
        is matched to the classes by its labels.
    exact : bool, default=True
        Whether to return SymPy numbers or floats.

    Returns
    -------
    sympy.Expr or float
        The expected loss of the rule.

    Raises
    ------
    NoClosedFormError
        If `exact` is true and no closed form is found in time.
    ValueError
        If an argument is invalid or beyond a size limit, or if floats cannot reach their stated
        accuracy. The message names an alternative.

    Examples
    --------
    >>> from theory import named
    >>> piecewise_risk(named("linear"), [0, 1, 1])
    5/18
    """
    check_distribution(distribution)
    grid, d, K = np.asarray(decisions), distribution.n_features, distribution.n_classes
    if grid.ndim != d or len(set(grid.shape)) != 1 or not grid.size:
        raise ValueError(
            f"decisions has shape {grid.shape}, but there are {d} features. Give an array of "
            f"shape ({', '.join(['n_bins'] * d)})."
        )
    if grid.dtype.kind not in "biu" or grid.min() < 0 or grid.max() >= K:
        raise ValueError(f"decisions holds more than classes. Give integers from 0 to {K - 1}.")
    matrix, chosen = distribution._read_loss(loss), grid.ravel().astype(int)
    table = cell_probabilities(distribution, len(grid), exact=exact)
    if not exact:
        return float((table * np.array(matrix, dtype=float).T[chosen]).sum())
    rows = zip(table, chosen, strict=True)
    return sp.Add(*(p * as_rational(matrix[k][a]) for row, a in rows for k, p in enumerate(row)))


def histogram_approximation_error(
    distribution: Distribution, n_bins: int, *, exact: bool = True
) -> Any:
    r"""The mean distance between the posterior and its mean on each cell of a grid.

    It is the error that a histogram keeps, however large its training sample.

    Parameters
    ----------
    distribution : SymbolicDistribution or FiniteDistribution
        The distribution of (X, Y), with d features and K classes.
    n_bins : int
        The number of equal parts into which [0, 1] is cut along each feature.
    exact : bool, default=True
        Whether to return SymPy numbers or floats.

    Returns
    -------
    sympy.Expr or float
        :math:`E|\bar\eta(X) - \eta(X)|`. For K classes, half the L1 distance between the two
        vectors.

    Raises
    ------
    NoClosedFormError
        If `exact` is true and no closed form is found in time.
    ValueError
        If an argument is invalid or beyond a size limit, or if floats cannot reach their stated
        accuracy. The message names an alternative.

    Warns
    -----
    RuntimeWarning
        If the error of a float is above 1e-9. The warning states it.

    Examples
    --------
    >>> from theory import named
    >>> histogram_approximation_error(named("linear"), 5)
    1/20
    """
    gridded, bins = read_grid(distribution, n_bins, exact=False)
    if bins**gridded.n_features > MOST_EXACT_CELLS:
        raise ValueError(
            f"n_bins is {bins}, which makes {bins**gridded.n_features:,} cells, and the limit "
            f"for the approximation error is {MOST_EXACT_CELLS:,}. Use fewer bins, or "
            "holder_bound."
        )
    table = cell_probabilities(distribution, bins, exact=exact)
    # A cell too faint for eta_bar in floats adds nothing here.
    levels: Any = _exact_means(table) if exact else _float_means(table)
    with naming("the approximation error", exact):
        if exact:
            return gridded._distance(bins, levels)
        return as_float(gridded._estimate_distance(bins, levels))
