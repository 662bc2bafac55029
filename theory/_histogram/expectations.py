"""The histogram rule's expected risk and error: read the arguments, and choose the method."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from math import comb, lcm
from typing import Any

import numpy as np
import sympy as sp

from .._calculus.budgets import SECONDS, within
from .._calculus.points import constant_sign
from .._calculus.polynomials import Ring
from .._cells import cell_probabilities, read_grid
from .._distribution import Distribution
from .._errors import naming
from .._evaluation.numbers import as_sympy, to_fmpq
from .._loss import TIES, Loss, largest
from .._numbers import as_choice, as_count
from .._regrets import Regrets
from . import chernoff, sums, tails, windows

EMPTY = ("prior", "uniform")
LARGEST_N, LARGEST_EXACT_N = 10**11, 200
MOST_TERMS = 500_000

_EXCESS_ACCURACY = 1e-6


def histogram_risk(
    distribution: Distribution,
    n: int,
    n_bins: int,
    *,
    loss: Any = None,
    empty: str = "prior",
    ties: str = "last",
    exact: bool = False,
    excess: bool = False,
) -> Any:
    """The risk of the histogram rule on the unit cube, averaged over training samples of size n.

    The rule is that of ``HistogramClassifier(n_bins, bounds=(0, 1))``. Nothing is simulated: the
    result is a sum over the class counts that a cell can receive.

    Parameters
    ----------
    distribution : SymbolicDistribution or FiniteDistribution
        The distribution of (X, Y), with d features and K classes.
    n : int
        The size of the training sample.
    n_bins : int
        The number of equal parts into which [0, 1] is cut along each feature.
    loss : array-like or data frame of shape (K, K), optional
        The cost of each decision, indexed [true, predicted]. The default is the 0-1 loss. A frame
        is matched to the classes by its labels.
    empty : {"prior", "uniform"}, default="prior"
        The estimate in a cell with no training point: the class frequencies of the whole sample, or
        1/K for each class.
    ties : {"last", "first"}, default="last"
        Which class is predicted when several cost the same.
    exact : bool, default=False
        True gives a SymPy number, for n up to 200. False gives a float, accurate to 1e-11 times the
        largest loss; n may then be large if there are two classes.
    excess : bool, default=False
        True subtracts the Bayes risk, in a way that loses no digits. A float is then never
        negative, and is accurate to 1e-6 of its own size, plus 1e-279 times the largest loss. So a
        value too small for a double is 0.

    Returns
    -------
    float or sympy.Expr
        The expected loss, over the training sample and a new point, or its excess over the Bayes
        risk.

    Raises
    ------
    NoClosedFormError
        If `exact` is true and no closed form is found in time.
    ValueError
        If an argument is invalid or beyond a size limit, or if floats cannot reach their stated
        accuracy. The message names an alternative.

    References
    ----------
    L. Devroye, L. Györfi and G. Lugosi (1996). A Probabilistic Theory of Pattern Recognition.
    Springer.

    Examples
    --------
    >>> from theory import named
    >>> histogram_risk(named("linear"), 3, 2, exact=True)
    13/32
    >>> round(histogram_risk(named("linear"), 10**6, 100), 12)
    0.250032540454
    >>> print(f"{histogram_risk(named('xor'), 1000, 2, excess=True):.6e}")
    4.303439e-48
    """
    size, empty = _read(distribution, n, n_bins, empty, exact)
    K = distribution.n_classes
    matrix, ties = distribution._read_loss(loss), as_choice(ties, "ties", TIES)
    rule = size, matrix, empty, ties
    if excess and not exact:
        return _excess(_regrets(distribution, n_bins, matrix), *rule)
    if K == 2 and not exact:
        return windows.risk(cell_probabilities(distribution, n_bins, exact=False), *rule)
    _check_terms(size, comb(size + K, K), K)
    table = Counter(map(tuple, cell_probabilities(distribution, n_bins, exact=exact)))
    _check_terms(size, comb(size + K, K) * len(table), K)
    if not exact:
        return float(sums.risk(list(table.items()), 1, *rule))
    risk = _exactly(table, size, lambda cells, whole, _: sums.risk(cells, whole, *rule))
    if not excess:
        return risk
    with naming("the Bayes risk", exact=True):
        return risk - distribution._bayes_risk(matrix)


def _regrets(distribution: Distribution, n_bins: int, loss: Loss) -> Regrets:
    gridded, bins = read_grid(distribution, n_bins, exact=False)
    with naming("the excess risk on each cell", exact=False):
        return gridded._regrets(bins, loss)


def _excess(table: Regrets, n: int, loss: Loss, empty: str, ties: str) -> float:
    K, rule = len(loss), (n, loss, empty, ties)
    if K == 2:
        value = tails.excess(table, *rule)
        error = abs(tails.excess(table, *rule, at_worst=True) - value)
    else:
        _check_terms(n, comb(n + K, K) * len(np.unique(table.joint, axis=0)), K)
        value, error = sums.excess(table, *rule)
    if not error <= _EXCESS_ACCURACY * value + 4 * tails.UNDERFLOW * largest(loss):
        raise ValueError(
            f"The excess risk is about {value:.3g}, but the integrals over the cells leave it an "
            f"error of {error:.1e}, and the limit is {_EXCESS_ACCURACY:g} of its size. Pass "
            "excess=False for the risk itself, or simplify the formulas."
        )
    return value


def histogram_excess_bound(
    distribution: Distribution, n: int, n_bins: int, *, loss: Any = None
) -> float:
    r"""An upper bound on the histogram rule's expected excess risk, for two classes and any n.

    Let :math:`p_0` and :math:`p_1` be the probabilities that a point lies in a cell and has each
    class. Under the 0-1 loss, the cell's vote is wrong or tied with probability at most
    :math:`(1 - (\sqrt{p_1} - \sqrt{p_0})^2)^n`, and a wrong vote costs :math:`|p_1 - p_0|`. The
    bound is the excess risk of the best rule on the grid, plus that product for each cell. An empty
    cell is a tie, so the bound holds for every `empty` and `ties` of `histogram_risk`.

    Parameters
    ----------
    distribution : SymbolicDistribution or FiniteDistribution
        The distribution of (X, Y), with d features and two classes.
    n : int
        The size of the training sample.
    n_bins : int
        The number of equal parts into which [0, 1] is cut along each feature.
    loss : array-like or data frame of shape (2, 2), optional
        The cost of each decision, indexed [true, predicted]. The default is the 0-1 loss. A frame
        is matched to the classes by its labels.

    Returns
    -------
    float
        The bound. It is rounded upwards, and includes the stated errors of the cells' integrals.

    Raises
    ------
    ValueError
        If there are more than two classes, if the distribution has no cells, or if an argument is
        invalid or beyond a size limit.

    Notes
    -----
    Under another loss, let a label of mass u favour the cell's worse decision by a, and one of mass
    v favour the better by b. A wrong vote costs :math:`b v - a u`. With :math:`s = b/(a + b)`, its
    probability is at most :math:`(1 - u - v + (u/s)^s (v/(1 - s))^{1 - s})^n`. If both labels
    favour the better decision, that becomes :math:`(1 - u - v)^n`.

    References
    ----------
    H. Chernoff (1952). A measure of asymptotic efficiency for tests of a hypothesis based on the
    sum of observations. Annals of Mathematical Statistics 23(4).

    Examples
    --------
    >>> from theory import named
    >>> round(histogram_excess_bound(named("linear"), 100, 4), 6)
    0.056388
    >>> round(histogram_risk(named("linear"), 100, 4, excess=True), 6)
    0.013037
    """
    read_grid(distribution, n_bins, exact=False)
    if distribution.n_classes != 2:
        raise ValueError(
            f"The distribution has {distribution.n_classes} classes, and this bound is for two. "
            "Use histogram_risk with excess=True, or simulate with proofs_checks.study."
        )
    size, matrix = as_count(n, "n"), distribution._read_loss(loss)
    return chernoff.envelope(_regrets(distribution, n_bins, matrix), size, matrix)


def histogram_estimation_error(
    distribution: Distribution, n: int, n_bins: int, *, empty: str = "prior", exact: bool = False
) -> Any:
    r"""The mean distance between a histogram's estimate and the posterior's mean on each cell.

    The mean is over X and over training samples of size n. It comes from De Moivre's formula for
    the mean absolute deviation of a binomial variable.

    Parameters
    ----------
    distribution : SymbolicDistribution or FiniteDistribution
        The distribution of (X, Y), with d features and K classes.
    n : int
        The size of the training sample.
    n_bins : int
        The number of equal parts into which [0, 1] is cut along each feature.
    empty : {"prior", "uniform"}, default="prior"
        The estimate in a cell with no training point: the class frequencies of the whole sample, or
        1/K for each class.
    exact : bool, default=False
        True gives a SymPy number, for n up to 200. False gives a float, accurate to 1e-11; n may
        then be large, with any number of classes.

    Returns
    -------
    float or sympy.Expr
        :math:`E|\hat\eta(X) - \bar\eta(X)|`. For K classes, half the L1 distance between the two
        vectors.

    Raises
    ------
    NoClosedFormError
        If `exact` is true and no closed form is found in time.
    ValueError
        If an argument is invalid or beyond a size limit, or if floats cannot reach their stated
        accuracy. The message names an alternative.

    References
    ----------
    P. Diaconis and S. Zabell (1991). Closed form summation for classical distributions: variations
    on a theme of De Moivre. Statistical Science 6, 284-302.

    Examples
    --------
    >>> from theory import named
    >>> histogram_estimation_error(named("linear"), 3, 2, exact=True)
    43/128
    """
    size, empty = _read(distribution, n, n_bins, empty, exact)
    table = cell_probabilities(distribution, n_bins, exact=exact)
    if not exact:
        return windows.estimation_error(table, size, empty)
    cells = Counter(table)
    _check_terms(size, size * distribution.n_classes * len(cells), 2)
    return _exactly(cells, size, partial(sums.estimation_error, n=size, empty=empty))


def _read(distribution: Any, n: Any, n_bins: Any, empty: Any, exact: bool) -> tuple[int, str]:
    read_grid(distribution, n_bins, exact)
    size = as_count(n, "n")
    if exact and size > LARGEST_EXACT_N:
        raise ValueError(
            f"n is {size:,}, and the limit with exact=True is {LARGEST_EXACT_N}. "
            "Pass exact=False for a float that is accurate to 1e-11."
        )
    if size > LARGEST_N:
        raise ValueError(
            f"n is {size:,}, and the limit is {LARGEST_N:,}. "
            "Use estimation_bound or excess_risk_bound, which hold for every n."
        )
    return size, as_choice(empty, "empty", EMPTY)


def _check_terms(n: int, n_terms: int, n_classes: int) -> None:
    if n_terms > MOST_TERMS or n > LARGEST_EXACT_N:
        remedy = "pass exact=False" if n_classes == 2 else "simulate with proofs_checks.study"
        raise ValueError(
            f"At n = {n:,} the sum over class counts has {n_terms:,} terms or more. The limits are "
            f"n = {LARGEST_EXACT_N} and {MOST_TERMS:,} terms. Lower n or n_bins, or {remedy}."
        )


def _exactly(
    table: Counter[tuple[sp.Expr, ...]], n: int, total: Callable[[sums.Cells, Any, sums.Sign], Any]
) -> sp.Expr:
    """Add up in FLINT: in whole numbers, or else in polynomials of the constants that occur."""
    entries = [p for row in table for p in row]
    if all(p.is_Rational for p in entries):
        whole = lcm(*(p.q for p in entries))
        cells = [([to_fmpq(p) * whole for p in row], repeats) for row, repeats in table.items()]
        return as_sympy(total(cells, whole, lambda x: (x > 0) - (x < 0)) / whole ** (n + 1))

    def calculate() -> sp.Expr:
        ring = Ring(entries)
        cells = [(tuple(map(ring.lift, row)), repeats) for row, repeats in table.items()]
        return ring.lower(total(cells, 1, lambda x: constant_sign(ring.lower(x))))

    with naming("the sum over samples", exact=True):
        return within(SECONDS, calculate)
