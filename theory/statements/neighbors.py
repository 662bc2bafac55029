"""The k-nearest-neighbour rule. Its limit risk is the risk as n grows with k fixed.

Main statements: `general_cover_hart`, `limit_risk_le_bayes_plus_root`, `consistency`,
`curse_of_dimensionality`.
"""

from sympy import (
    Add,
    And,
    Eq,
    Equivalent,
    IndexedBase,
    Max,
    Min,
    Rational,
    S,
    Sum,
    log,
    sqrt,
    symbols,
)

from .._bounds import cover_hart_bound, jensen_bound
from .._every import Every
from .._statement import Statement
from ._notation import (
    CLASS,
    CLASSES,
    POINT,
    POINTS,
    ROUNDING,
    is_class,
    is_distribution,
    is_greatest,
    probabilities,
    vector,
    vectors,
)
from .binomial import mass

eta, eta_hat, frequency = symbols("eta eta_hat frequency", real=True)
decision, bayes_decision = symbols("decision bayes_decision", real=True)
limit_risk, bayes_risk, enumerated = symbols("limit_risk bayes_risk enumerated", real=True)
excess, level, plurality = symbols("excess level plurality", real=True)
error, distance, log_ratio = symbols("error distance log_ratio", real=True)
k, K, n, d = symbols("k K n d", integer=True, positive=True)

estimate_eq_frequency = Statement(
    (), (abs(eta_hat - frequency) <= ROUNDING * frequency) & Eq(decision, bayes_decision)
)
# Votes that are no whole numbers are added in floats. The decision is exact all the same.
estimate_eq_weighted_frequency = Statement(
    (), (abs(eta_hat - frequency) <= Rational(1, 10**14)) & Eq(decision, bayes_decision)
)


def vote_eq_argmax(n_classes: int) -> Statement:
    """A class has most votes c_j exactly when it has the greatest share c_j/k.

    Parameters
    ----------
    n_classes : int
        The number of classes, K.

    Returns
    -------
    Statement
        One equivalence for each class.
    """
    votes, total = vector("c", n_classes), symbols("k", real=True)
    shares = [c / total for c in votes]
    agreements = (
        Equivalent(is_greatest(votes, j), is_greatest(shares, j)) for j in range(n_classes)
    )
    counted = (total > 0, *(c >= 0 for c in votes), Eq(Add(*votes), total))
    return Statement(counted, And(*agreements))


decision_eq_plurality = Statement((), Eq(decision, plurality))


def cover_hart(n_classes: int) -> Statement:
    """The 1-NN limit risk at a point lies between r = 1 - max p and r (2 - K r/(K - 1)).

    Parameters
    ----------
    n_classes : int
        The number of classes, K.

    Returns
    -------
    Statement
        Both inequalities, for every posterior p.
    """
    p = vector("p", n_classes)
    r = 1 - Max(*p, evaluate=False)
    one_neighbor = 1 - Add(*(p_k**2 for p_k in p))
    return Statement(
        probabilities(p), (r <= one_neighbor) & (one_neighbor <= cover_hart_bound(r, n_classes))
    )


_p, _w = vectors("p w")
_j, _k, _x = symbols("j", integer=True), CLASS, POINT
_r, _limit = 1 - _p[_j], 1 - Sum(_p[_k] ** 2, CLASSES)
general_cover_hart = Statement(
    (K >= 2, *is_distribution(_p[_k]), *is_class(_j), Every(_p[_k] <= _p[_j], CLASSES)),
    (_r <= _limit) & (_limit <= cover_hart_bound(_r, K)),
)
# The same of the means, for a mass w[x] on each of n points, whose likeliest class is j[x].
_best = IndexedBase("j", integer=True)[_x]
_is_posterior = (*is_distribution(_p[_x, _k]), Every(_p[_x, _k] <= _p[_x, _best], CLASSES))
_r = Sum(_w[_x] * (1 - _p[_x, _best]), POINTS)
_limit = Sum(_w[_x] * (1 - Sum(_p[_x, _k] ** 2, CLASSES)), POINTS)
finite_cover_hart = Statement(
    (
        K >= 2,
        *is_distribution(_w[_x], POINTS),
        Every(And(*_is_posterior, *is_class(_best)), POINTS),
    ),
    (_r <= _limit) & (_limit <= cover_hart_bound(_r, K)),
)

mean_cover_hart = Statement(
    (K >= 2,), (bayes_risk <= limit_risk) & (limit_risk <= cover_hart_bound(bayes_risk, K))
)
# An equation, where all the classes but the likeliest are equally likely.
cover_hart_is_attained = Statement((K >= 2,), Eq(limit_risk, cover_hart_bound(bayes_risk, K)))


def limit_risk_le_bayes_plus_root(n_neighbors: int) -> Statement:
    """At a point, the limit risk is at most sqrt(eta (1 - eta)/k) above min(eta, 1 - eta).

    With z the vote's share less eta, a wrong vote costs at most abs(z) + z if eta < 1/2, and
    otherwise abs(z) - z. The mean of z is 0, and Jensen's inequality bounds that of abs(z).

    Parameters
    ----------
    n_neighbors : int
        The number of neighbours that vote, k.

    Returns
    -------
    Statement
        Both inequalities, for every eta from 0 to 1.
    """
    majorities = range((n_neighbors + 1) // 2, n_neighbors + 1)
    votes_one = Add(*(mass(b, n_neighbors, eta) for b in majorities))
    pointwise = votes_one * (1 - eta) + (1 - votes_one) * eta
    least = Min(eta, 1 - eta)
    gap = jensen_bound(eta, n_neighbors)
    return Statement((eta >= 0, eta <= 1), (least <= pointwise) & (pointwise <= least + gap))


# The bound is concave in min(eta, 1 - eta), so it holds of the means too.
mean_limit_risk_le_bayes_plus_root = Statement(
    assuming=(),
    conclusion=(bayes_risk <= limit_risk)
    & (limit_risk <= bayes_risk + jensen_bound(bayes_risk, k)),
)

limit_risk_eq_enumeration = Statement((), Eq(limit_risk, enumerated))
# `excess` is the mean over training samples of the real estimator's excess risk.
excess_near_limit = Statement((), abs(bayes_risk + excess - limit_risk) <= Rational(3, 200))

consistency = Statement((), excess <= level)

# X is d fair bits, and the label is one of them. `error` is |eta_hat - eta|, averaged over which
# bit that is. A neighbour that differs from x in t bits has the wrong label for t of the d choices,
# so the error at x is 1/d times `distance`, the mean of t over the k neighbours.
error_eq_distance = Statement((), abs(error - distance / d) <= ROUNDING)
# For any training point and a random x, t is Binomial(d, 1/2), so Hoeffding's lemma gives
# E exp(s (d/2 - t)) <= exp(s^2 d/8). Sum this over the n points, keep the k nearest, and apply
# Jensen's inequality: s (d/2 - E distance) <= log(n/k) + s^2 d/8. The best s gives the bound.
curse_of_dimensionality = Statement(
    (k <= n,), error + ROUNDING >= S.Half - sqrt(log(n / k) / (2 * d))
)
# With `log_ratio` for log(n/k): that bound falls to 1/4 only once n >= k exp(d/8).
sample_grows_exponentially = Statement(
    (log_ratio >= 0, S.Half - sqrt(log_ratio / (2 * d)) <= Rational(1, 4)), log_ratio >= d / 8
)
