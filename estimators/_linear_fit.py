"""The least-squares fit to class indicators, to the same bits for any order of the rows.

Columns are centred and brought to one size first, so offsets and units do no harm. A large sample
is solved from its normal equations, whose sums `_kernels/moments.py` makes independent of order.
The normal equations square the condition number, so they are used only if the eigenvalues of the
covariance show that rounding can move the solution by less than about 1e-9. Columns that are
exactly dependent, such as one-hot codes, are recognised and do not count against that.

Any other sample is reduced to the triangle of its QR factoring, by `_factoring.py`. The SVD of the
triangle then gives the solution of least norm.
"""

import math
from dataclasses import dataclass

import numpy as np

from ._factoring import factor
from ._kernels.moments import CHUNK, UNIT, WIDTH, add_moments, linear_values
from ._threads import block_rows, row_blocks
from ._validation import as_doubles, finite_ranges

_EPSILON = 2.0**-52
_NORMAL_EQUATIONS_ROWS = 1024
# The normal equations are used only if rounding can move their solution by less than this.
_NORMAL_EQUATIONS_ERROR = 1e-9
# A combination of columns that varies by more than this is never taken for rounding noise.
_MAX_NOISE = 1e-4
# Values that take no more products than this are not worth a wait for the compiler.
_UNCOMPILED_PRODUCTS = 1 << 16


@dataclass(frozen=True, eq=False)
class LinearFit:
    """x -> (x * scale - shift) @ slopes.T + levels. Scales are powers of two, or 0 if constant."""

    scale: np.ndarray
    shift: np.ndarray
    slopes: np.ndarray
    levels: np.ndarray

    def __call__(self, X: np.ndarray) -> np.ndarray:
        if len(X) * self.slopes.size <= _UNCOMPILED_PRODUCTS:
            # The kernel's operations in the kernel's order, and so its bits.
            with np.errstate(all="ignore"):
                products = (as_doubles(X) * self.scale - self.shift)[:, None] * self.slopes
                return np.cumsum(products, axis=2)[..., -1] + self.levels
        values = np.empty((len(X), len(self.levels)))
        for rows in row_blocks(len(X), block_rows(X)):
            block = as_doubles(X[rows])
            linear_values(block, self.scale, self.shift, self.slopes, self.levels, values[rows])
        return values


def fit_indicators(
    X: np.ndarray, codes: np.ndarray, n_classes: int, weights: np.ndarray | None
) -> LinearFit:
    """Weights, if any, are positive."""
    low, high = finite_ranges(X)
    scale = _power_below_one(np.maximum(-low, high)) * (low < high)
    ranges = low * scale, high * scale
    roots = np.empty(0) if weights is None else np.sqrt(weights) / np.sqrt(weights.max())
    fit = None
    if len(X) >= max(_NORMAL_EQUATIONS_ROWS, X.shape[1] + 1):
        fit = _by_normal_equations(X, codes, n_classes, roots, scale, ranges)
    if fit is None:
        fit = _by_factoring(as_doubles(X), codes, n_classes, roots, scale)
    return fit


def _power_below_one(sizes: np.ndarray) -> np.ndarray:
    """Powers of two that bring the sizes just below 1."""
    return np.ldexp(1.0, np.minimum(-np.frexp(sizes)[1], 1023))


def _by_normal_equations(
    X: np.ndarray,
    codes: np.ndarray,
    n_classes: int,
    roots: np.ndarray,
    scale: np.ndarray,
    ranges: tuple[np.ndarray, np.ndarray],
) -> LinearFit | None:
    (n, d), (low, high) = X.shape, ranges
    shift = (low + high) / 2
    zoom = _power_below_one(np.maximum(high - shift, shift - low))
    width = -(-(d + 1) // WIDTH) * WIDTH
    frame, scratch = np.array([scale, shift, zoom]), np.zeros((CHUNK, width))
    totals = np.zeros((3, width + n_classes, width), np.int64)
    for rows in row_blocks(n, max(block_rows(X), 2048)):
        add_moments(as_doubles(X[rows]), codes[rows], roots[rows], frame, scratch, totals)
    sums = (totals[0] * 2.0**32 + totals[1]) * UNIT
    weight = sums[width:, d].sum()
    means, priors = sums[:d, d] / weight, sums[width:, d] / weight
    products = sums[:d, :d] + np.triu(sums[:d, :d], 1).T
    varying = np.flatnonzero(scale)
    covariance = (products / weight - np.outer(means, means))[np.ix_(varying, varying)]
    targets = (sums[width:, :d] / weight - np.outer(priors, means))[:, varying]

    # A mean product is off by about this much, and the solution by that over the least eigenvalue.
    least_variance = UNIT * n / weight / _NORMAL_EQUATIONS_ERROR
    variances = covariance.diagonal()
    if np.any(variances < least_variance):
        return None
    deviations = np.sqrt(variances)
    squares, axes = np.linalg.eigh(covariance / np.outer(deviations, deviations))
    # Each row: a combination of the columns, whose variance is its entry of `squares`.
    combinations = np.zeros((len(varying), d))
    combinations[:, varying] = axes.T / deviations
    kept = squares >= least_variance * (combinations**2).sum(axis=1)
    if not kept.all():
        # The rest may be dropped only if constant, as the sum of one-hot columns is.
        floor = _rank_floor(math.sqrt(squares[-1]), n, d)
        rest = LinearFit(scale, shift, combinations[~kept] * zoom, np.zeros(np.sum(~kept)))
        if squares[~kept].max() > _MAX_NOISE**2 or _varies(rest, X, 2 * floor):
            return None
    combinations = combinations[kept]
    slopes = (targets @ combinations[:, varying].T / squares[kept]) @ combinations
    return LinearFit(scale, shift, slopes * zoom, priors - slopes @ means)


def _varies(fit: LinearFit, X: np.ndarray, limit: float) -> bool:
    """Whether any of the fit's values has a range beyond the limit. Most show it at once."""
    extremes = fit(X[:1])
    for rows in row_blocks(len(X), block_rows(X)):
        extremes = finite_ranges(np.vstack([extremes, fit(X[rows])]))
        if np.ptp(extremes, axis=0).max() > limit:
            return True
    return False


def _rank_floor(largest: float, n: int, d: int) -> float:
    """A singular value of the standardised columns that rounding alone does not reach."""
    return _EPSILON * largest * (16 + math.sqrt(n + d))


def _by_factoring(
    X: np.ndarray, codes: np.ndarray, n_classes: int, roots: np.ndarray, scale: np.ndarray
) -> LinearFit:
    n, d = X.shape
    shift, priors, triangle = factor(X, codes, n_classes, roots, scale)
    means, excess = np.split(triangle[0, 1:] / triangle[0, 0], [d])
    features, targets = triangle[1:, 1 : d + 1], triangle[1:, d + 1 :]

    slopes = np.zeros((n_classes, d))
    norms = np.linalg.norm(features, axis=0)
    varying = np.flatnonzero(norms)
    if len(varying):
        norms = norms[varying]
        left, sizes, right = np.linalg.svd(features[:, varying] / norms, full_matrices=False)
        # Columns that are dependent but for the rounding of their own values count as dependent.
        noise = _EPSILON * (1 + np.abs((shift + means)[varying] * triangle[0, 0]) / norms)
        floor = _rank_floor(sizes[0], n, d)
        kept = sizes > floor + np.minimum(np.abs(right) @ noise, _MAX_NOISE)
        slopes[:, varying] = (targets.T @ left[:, kept] / sizes[kept]) @ right[kept] / norms
    return LinearFit(scale, shift, slopes, priors + excess - slopes @ means)
