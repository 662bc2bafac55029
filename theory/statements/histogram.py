"""The histogram rule on M = m^d cells. A cell holds N points, of which B have label 1.

eta_bar is the mean of eta over a cell. The estimation error is ``E |eta_hat - eta_bar|``, and the
approximation error is ``E |eta_bar - eta|``.

Main statements: `estimation_error_le_root`, `approximation_error_le_holder`, `consistency`,
`excess_le_rate`, `vote_le_chernoff`. In a name, "envelope" is an upper bound that tends to 0, and
"floor" is a lower bound that does not.
"""

from sympy import Add, And, Eq, Expr, Limit, Piecewise, Rational, S, expand_func, oo, sqrt, symbols

from .._bounds import (
    binomial_variance,
    convergence_rate,
    estimation_bound,
    excess_risk_bound,
    holder_bound,
    jensen_bound,
    plug_in_bound,
    split_bound,
)
from .._statement import Statement
from ._notation import ROUNDING
from .binomial import mass

eta, eta_hat, eta_bar, frequency = symbols("eta eta_hat eta_bar frequency", real=True)
decision, bayes_decision = symbols("decision bayes_decision", real=True)
error, estimation, approximation = symbols("error estimation approximation", real=True)
p, q, probability, few, empty = symbols("p q probability few empty", real=True)
distance, averaged_distance = symbols("distance averaged_distance", real=True)
risk, enumerated, excess, expected = symbols("risk enumerated excess expected", real=True)
L, alpha, jumps, density = symbols("L alpha jumps density", real=True)
epsilon, floor, misjudged, e, u, v = symbols("epsilon floor misjudged e u v", real=True)
N, B = symbols("N B", integer=True, nonnegative=True)
n, m, d, M, k = symbols("n m d M k", integer=True, positive=True)
# n and m as real numbers, which the solvers prefer.
size, bins = symbols("size bins", positive=True)

# What the floating-point path of `histogram_risk` and its relatives is accurate to.
ACCURACY = Rational(1, 10**11)

estimate_eq_frequency = Statement(
    (), (abs(eta_hat - frequency) <= ROUNDING * frequency) & Eq(decision, bayes_decision)
)

# `probability` is P(the cell holds N points, B of them with label 1).
counts_are_binomial = Statement((B <= N, n >= N), Eq(probability, mass(N, n, p) * mass(B, N, q)))

error_le_estimation_plus_approximation = Statement(
    (), abs(eta_hat - eta) <= abs(eta_hat - eta_bar) + abs(eta_bar - eta)
)
mean_error_le_estimation_plus_approximation = Statement((), error <= estimation + approximation)

conditional_error_le_jensen = Statement(
    assuming=(q >= 0, q <= 1),
    conclusion=error <= Piecewise((1, Eq(N, 0)), (jensen_bound(q, N) + ROUNDING, True)),
)

# `few` is P(N <= k), and `empty` is P(N = 0).
cell_error_le_split = Statement((empty <= few, few <= 1), error <= split_bound(few, empty, k))

estimation_error_le_root = Statement((), estimation <= estimation_bound(n, M))
float_estimation_error_le_root = Statement((), estimation <= estimation_bound(n, M) + ACCURACY)

# The key steps. Given N = k >= 1 points, the mean squared error is at most 2 q (1 - q)/(k + 1).
squared_error_le_reciprocal = Statement(
    assuming=(q >= 0, q <= 1),
    conclusion=binomial_variance(k, q) / k**2 <= 2 * q * (1 - q) / (k + 1),
)
# An empty cell's value e may be off by as much as 1, so N = 0 needs a term of its own. With
# u = (n + 1) p P(N = 0) and v = (n + 1) p E 1/(N + 1), the left side bounds (n + 1) p times the
# cell's mean squared error.
count_weights = (u >= 0, u <= S.Half, u <= v, v <= 1)
weighted_squared_error_le_half = Statement(
    assuming=(q >= 0, q <= 1, e >= 0, e <= 1, *count_weights),
    conclusion=(e - q) ** 2 * u + 2 * q * (1 - q) * (v - u) <= S.Half,
)
count_weights_are_bounded = Statement((), And(*count_weights))

averaging_contracts = Statement((), averaged_distance <= distance)

approximation_error_le_holder = Statement(
    (L >= 0, alpha > 0, alpha <= 1), approximation <= holder_bound(L, alpha, d, m)
)


def jump_envelope(n_bins: Expr, constant: Expr, n_features: Expr, jump_weight: Expr) -> Expr:
    """A bound on the approximation error when eta is Lipschitz between jumps along one feature.

    A jump crosses one layer of cells, of probability at most density/m, where the error is at
    most 1/2.

    Parameters
    ----------
    n_bins : Expr
        The number of bins along a feature, m.
    constant : Expr
        The Lipschitz constant of eta between its jumps.
    n_features : Expr
        The number of features, d.
    jump_weight : Expr
        The number of jumps times the largest density.

    Returns
    -------
    Expr
        The bound.
    """
    return holder_bound(constant, 1, n_features, n_bins) + jump_weight / (2 * n_bins)


approximation_error_vanishes = Statement(
    (), approximation <= jump_envelope(m, L, d, jumps * density)
)


def jump_envelope_le_epsilon(n_features: int) -> Statement:
    """The bound `jump_envelope` tends to 0 as m grows.

    Parameters
    ----------
    n_features : int
        The number of features, d.

    Returns
    -------
    Statement
        That the bound is at most epsilon once m is large enough.
    """
    weight = jumps * density
    return Statement(
        assuming=(epsilon > 0, L >= 0, weight >= 0, bins * epsilon >= L * n_features + weight),
        conclusion=jump_envelope(bins, L, n_features, weight) <= epsilon,
    )


risk_eq_enumeration = Statement((), Eq(risk, enumerated))

consistency = Statement(
    assuming=(L >= 0, alpha > 0, alpha <= 1, excess >= -ACCURACY),
    conclusion=excess <= excess_risk_bound(n, m, d, L, alpha) + ACCURACY,
)
consistency_without_density_floor = Statement(
    assuming=(excess >= -ACCURACY,),
    conclusion=excess
    <= plug_in_bound(estimation_bound(n, m**d) + jump_envelope(m, L, d, jumps * density))
    + ACCURACY,
)
# In one feature, with point masses at least 1/60 apart. A narrower cell holds one at most.
consistency_with_atoms = Statement(
    assuming=(excess >= -ACCURACY, (m <= 60) | Eq(approximation, 0)),
    conclusion=excess <= plug_in_bound(estimation_bound(n, m) + approximation) + ACCURACY,
)


def envelope_le_epsilon(n_features: int) -> Statement:
    """For Lipschitz eta, the bound on the excess risk tends to 0 as m and n/M grow.

    Parameters
    ----------
    n_features : int
        The number of features, d.

    Returns
    -------
    Statement
        That the bound is at most epsilon once m and n/M are large enough.
    """
    return Statement(
        assuming=(
            epsilon > 0,
            L >= 0,
            size * epsilon**2 >= 8 * bins**n_features,
            bins * epsilon >= 2 * L * n_features,
        ),
        conclusion=excess_risk_bound(size, bins, n_features, L, 1) <= epsilon,
    )


def envelope_vanishes(n_features: int, growth: Expr, exponent: Expr) -> Statement:
    """The bound on the excess risk tends to 0 when n = M m^growth and L = 1.

    Parameters
    ----------
    n_features : int
        The number of features, d.
    growth : Expr
        The power of m at which the number of points in a cell grows.
    exponent : Expr
        The Holder exponent, alpha.

    Returns
    -------
    Statement
        That the limit in m is 0.
    """
    envelope = excess_risk_bound(m ** (n_features + growth), m, n_features, 1, exponent)
    return Statement((), Eq(Limit(envelope, m, oo), 0))


# `risk` is the mean over training samples of the real estimator's risk.
mean_risk_near_expected = Statement((), abs(risk - expected) <= epsilon)

# `probability` is the chance that a cell's vote is wrong or tied. Its joint masses are p_0 and p_1.
p_0, p_1, bound, value, reference = symbols("p_0 p_1 bound value reference", real=True)
vote_le_chernoff = Statement(
    (p_0 >= 0, p_0 <= p_1), probability <= (1 - (sqrt(p_1) - sqrt(p_0)) ** 2) ** n
)
# Labels of mass `against` favour the worse decision by a, and those of mass `toward` the better
# by b.
against, toward, a, b = symbols("against toward a b", positive=True)
_overlap = (against * (a + b) / b) ** (b / (a + b)) * (toward * (a + b) / a) ** (a / (a + b))
weighted_vote_le_chernoff = Statement(
    (a * against <= b * toward,), probability <= (1 - against - toward + _overlap) ** n
)
# `bound` is what `histogram_excess_bound` returns.
excess_le_chernoff = Statement((), (excess >= 0) & (excess <= bound))
# What `histogram_risk` with excess=True is accurate to, for losses up to 10^9.
agrees_to_six_digits = Statement(
    (), abs(value - reference) <= reference / 10**6 + Rational(1, 10**270)
)

# Both conditions are needed.
# With m fixed, no sample can beat the best rule that is constant on each cell.
stalls_with_fixed_cells = Statement((floor > 0,), excess >= floor - ACCURACY)
# That rule's excess risk is `floor`, and `misjudged` bounds the cost of the cells that differ
# from it. For fixed m it tends to 0.
excess_near_floor = Statement(
    (), (excess >= floor - ACCURACY) & (excess <= floor + misjudged + ACCURACY)
)

# With eta = 1/4 and M = n, a cell of 1, 2 or 3 points decides 1 with these probabilities, and a
# wrong cell costs 1/2. Every other count can only add to the excess risk.
_WRONG = {1: Rational(1, 4), 2: Rational(7, 16), 3: Rational(5, 32)}
one_point_floor = S.Half * expand_func(Add(*(mass(N, n, 1 / n) * w for N, w in _WRONG.items())))
stalls_with_one_point_a_cell = Statement(
    (n >= 4,), (excess >= one_point_floor - ACCURACY) & (one_point_floor > Rational(9, 100))
)
# They add little. P(N >= 4) <= 1/24, and such a cell errs less than half the time. An empty cell
# follows the whole sample, which by Chernoff's bound errs with probability at most (3/4)^(n/2).
excess_near_one_point_floor = Statement(
    (n >= 4,), excess <= one_point_floor + Rational(1, 96) + Rational(3, 4) ** (n / 2) / 2
)
one_point_floor_stays = Statement((), Eq(Limit(one_point_floor, n, oo), Rational(95, 384) / S.Exp1))

# m is n^(1/(2 alpha + d)) rounded up, so it is less than twice that.
rate_constant = sqrt(2 ** (d + 1)) + L * sqrt(d) ** alpha
excess_le_rate = Statement(
    assuming=((m - 1) ** (2 * alpha + d) < n, n <= m ** (2 * alpha + d)),
    conclusion=excess <= rate_constant * convergence_rate(n, d, alpha),
)


def envelope_has_rate(n_features: int, exponent: Expr) -> Statement:
    """At m = n^(1/(2 alpha + d)) the bound over the rate tends to a constant, with L = 1.

    Parameters
    ----------
    n_features : int
        The number of features, d.
    exponent : Expr
        The Holder exponent, alpha.

    Returns
    -------
    Statement
        The value of the limit in m.
    """
    points = m ** (2 * exponent + n_features)
    envelope = excess_risk_bound(points, m, n_features, 1, exponent)
    ratio = envelope / convergence_rate(points, n_features, exponent)
    return Statement((), Eq(Limit(ratio, m, oo), sqrt(2) + sqrt(n_features) ** exponent))
