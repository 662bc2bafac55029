"""The bounds of plug-in classification, as SymPy expressions.

Each function takes numbers or expressions. An argument that is known to lie outside the
bound's domain is refused; for a symbol, the domain is the caller's assumption.
"""

from typing import Any

import sympy as sp

from ._numbers import as_expression


def _within(value: Any, name: str, low: Any = 0, high: Any = None) -> sp.Expr:
    x = as_expression(value, name)
    unreal = x.is_number and not x.is_real
    if unreal or (x - low).is_negative or (high is not None and (x - high).is_positive):
        domain = f">= {low}" if high is None else f"in [{low}, {high}]"
        raise ValueError(f"{name} is {x}. Give a finite value {domain}.")
    return x


def _positive(value: Any, name: str, high: Any = None) -> sp.Expr:
    x = _within(value, name, 0, high)
    if x.is_zero:
        raise ValueError(f"{name} is 0. Give a value > 0.")
    return x


def cost_threshold(a: Any, b: Any) -> sp.Expr:
    """The least eta at which class 1 is optimal, if a false 1 costs a and a false 0 costs b.

    >>> cost_threshold(1, 3)
    1/4
    """
    a, b = _within(a, "a"), _within(b, "b")
    return a / _positive(a + b, "a + b")


def plug_in_bound(error: Any) -> sp.Expr:
    """Bounds the excess risk of the plug-in rule, given error = E|eta - eta_hat|.

    >>> plug_in_bound(0.1)
    1/5
    """
    return 2 * _within(error, "error")


def regret_bound(loss_gap: Any, error: Any) -> sp.Expr:
    """Bounds the regret under p of a decision a that is best under q, against a decision b.

    `loss_gap` is max_k |L(k, a) - L(k, b)|, and `error` is sum_k |p_k - q_k|.

    >>> regret_bound(3, 0.1)
    3/10
    """
    return _within(loss_gap, "loss_gap") * _within(error, "error")


def margin_bound(error: Any, constant: Any, exponent: Any) -> sp.Expr:
    """Bounds the excess risk, given error = sup|eta - eta_hat| and a margin condition.

    The condition is P(0 < |eta - 1/2| <= t) <= constant * t**exponent for every t > 0.

    >>> margin_bound(0.1, 2, 1)
    1/25
    """
    power = 1 + _within(exponent, "exponent")
    return 2 * _within(constant, "constant") * _within(error, "error") ** power


def binomial_variance(k: Any, q: Any) -> sp.Expr:
    """The variance of Binomial(k, q).

    >>> binomial_variance(30, 0.5)
    15/2
    """
    q = _within(q, "q", 0, 1)
    return _within(k, "k") * q * (1 - q)


def jensen_bound(q: Any, k: Any) -> sp.Expr:
    """Bounds E|B/k - q| for B ~ Binomial(k, q).

    >>> jensen_bound(0.5, 25)
    1/10
    """
    q = _within(q, "q", 0, 1)
    return sp.sqrt(q * (1 - q) / _positive(k, "k"))


def chebyshev_bound(n: Any, p: Any, k: Any) -> sp.Expr:
    """Bounds P(N <= k) for N ~ Binomial(n, p). It needs n p > k.

    >>> chebyshev_bound(100, 0.2, 10)
    1/5
    """
    mean, k = _within(n, "n") * _within(p, "p", 0, 1), _within(k, "k")
    if (mean - k).is_nonpositive:
        raise ValueError(f"n p is {mean} and k is {k}, but the bound needs n p > k. Lower k.")
    return mean / (mean - k) ** 2


def split_bound(few: Any, empty: Any, k: Any) -> sp.Expr:
    """Bounds a cell's mean error, given few = P(N <= k) and empty = P(N = 0), for k >= 1.

    >>> split_bound(0.2, 0.1, 4)
    2/5
    """
    few = _within(few, "few", 0, 1)
    return few / 2 + (1 - few) / (2 * sp.sqrt(_within(k, "k", 1))) + _within(empty, "empty", 0, 1)


def estimation_bound(n: Any, n_cells: Any) -> sp.Expr:
    """Bounds the histogram's E|eta_hat - eta_bar|, for every distribution and n >= 1.

    >>> estimation_bound(99, 2)
    1/10
    """
    return sp.sqrt(_positive(n_cells, "n_cells") / (2 * (_within(n, "n", 1) + 1)))


def holder_bound(constant: Any, exponent: Any, n_features: Any, n_bins: Any) -> sp.Expr:
    """Bounds E|eta_bar - eta| if |eta(x) - eta(z)| <= constant * ||x - z||**exponent.

    >>> holder_bound(1, 1, 1, 10)
    1/20
    """
    diameter = sp.sqrt(_within(n_features, "n_features", 1)) / _positive(n_bins, "n_bins")
    return _within(constant, "constant") / 2 * diameter ** _positive(exponent, "exponent", 1)


def excess_risk_bound(
    n: Any, n_bins: Any, n_features: Any, constant: Any, exponent: Any
) -> sp.Expr:
    """Bounds the histogram rule's expected excess risk, for two classes and a Holder eta.

    >>> excess_risk_bound(1999, 10, 1, 1, 1)
    1/5
    """
    approximation = holder_bound(constant, exponent, n_features, n_bins)
    n_cells = as_expression(n_bins, "n_bins") ** as_expression(n_features, "n_features")
    return plug_in_bound(estimation_bound(n, n_cells) + approximation)


def convergence_rate(n: Any, n_features: Any, exponent: Any) -> sp.Expr:
    """The order of `excess_risk_bound` at the best number of bins.

    >>> convergence_rate(1000, 1, 1)
    1/10
    """
    alpha = _positive(exponent, "exponent", 1)
    return _positive(n, "n") ** (-alpha / (2 * alpha + _within(n_features, "n_features", 1)))


def cover_hart_bound(risk: Any, n_classes: Any) -> sp.Expr:
    """Bounds the limit risk of the 1-nearest-neighbour rule, given the Bayes risk.

    >>> cover_hart_bound(0.25, 2)
    3/8
    """
    K = _within(n_classes, "n_classes", 2)
    r = _within(risk, "risk", 0, 1 - 1 / K)
    return r * (2 - K * r / (K - 1))
