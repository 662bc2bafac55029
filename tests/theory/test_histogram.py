from collections import Counter
from fractions import Fraction
from itertools import combinations_with_replacement
from math import factorial, prod

import mpmath
import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sympy import Rational

from theory import (
    FiniteDistribution,
    SymbolicDistribution,
    histogram_estimation_error,
    histogram_risk,
    named,
)

x, z = sp.symbols("x z")
LINEAR = named("linear")
THREE = SymbolicDistribution([(1 - x) ** 2, 2 * x * (1 - x), x**2], x)
EMPTY, TIES = st.sampled_from(["prior", "uniform"]), st.sampled_from(["last", "first"])


@pytest.mark.parametrize(
    ("distribution", "n_bins", "n", "empty", "risk", "error"),
    [
        (LINEAR, 2, 3, "prior", "13/32", "43/128"),
        (LINEAR, 2, 3, "uniform", "197/512", "311/1024"),
        (LINEAR, 3, 4, "prior", "15655/39366", "293995/944784"),
        (SymbolicDistribution(1 - x, x, density=2 * x), 2, 3, "prior", "523/1296", "1549/5184"),
        (named("step"), 3, 4, "uniform", "115/486", "1441937/6075000"),
    ],
)
def test_exact_reference_values(distribution, n_bins, n, empty, risk, error):
    for function, value in ((histogram_risk, risk), (histogram_estimation_error, error)):
        assert function(distribution, n, n_bins, empty=empty, exact=True) == Rational(value)
        rounded = function(distribution, n, n_bins, empty=empty)
        assert type(rounded) is float
        assert rounded == pytest.approx(float(Rational(value)), abs=1e-14)


@pytest.mark.parametrize(
    ("n_bins", "n", "empty", "risk", "digits"),
    [
        (4, 20, "uniform", 0.298858860660775, 14),
        (100, 10**6, "prior", 0.25003254045428, 14),
        (100, 10**6, "uniform", 0.25003254045428, 14),
        (1000, 10**9, "prior", 0.250000325413, 12),
        (1000, 10**9, "uniform", 0.250000325413, 12),
    ],
)
def test_float_reference_values(n_bins, n, empty, risk, digits):
    assert histogram_risk(LINEAR, n, n_bins, empty=empty) == pytest.approx(risk, abs=10**-digits)


def test_de_moivres_reference_value():
    error = histogram_estimation_error(SymbolicDistribution(Rational(1, 3), x), 30, 1, exact=True)
    assert error == Rational(14001991843840, 205891132094649)


def test_zero_in_empty_cells_just_breaks_the_bound_without_the_factor_two():
    uniform = histogram_estimation_error(SymbolicDistribution(0.6, x), 15, 8, empty="uniform")
    with_zero = uniform + (7 / 8) ** 15 * (0.6 - 0.1)
    assert with_zero == pytest.approx(0.365302, abs=5e-7)
    assert with_zero > np.sqrt(8 / 15) / 2


def test_the_risk_need_not_fall_with_n():
    risks = [histogram_risk(SymbolicDistribution(0.6, x), n, 1, exact=True) for n in (1, 2, 3)]
    assert risks == [Rational(12, 25), Rational(54, 125), Rational(294, 625)]


def as_distribution(table):
    return FiniteDistribution((np.arange(len(table)) + 0.5) / len(table), table)


@st.composite
def tables(draw, n_classes, max_cells=3):
    weight = st.integers(0, 5) | st.sampled_from([1000, 10**9])
    row = st.lists(weight, min_size=n_classes, max_size=n_classes)
    rows = draw(st.lists(row, min_size=1, max_size=max_cells).filter(np.any))
    return [[Fraction(each, sum(map(sum, rows))) for each in row] for row in rows]


def losses(n_classes):
    entries = ["0", "1", "3", "-1", "1/10", "3/10", "1.00000000000000000000001", "1e-30"]
    row = st.lists(st.sampled_from(entries).map(Fraction), min_size=n_classes, max_size=n_classes)
    zero_one = (1 - np.eye(n_classes, dtype=int)).tolist()
    return st.just(zero_one) | st.lists(row, min_size=n_classes, max_size=n_classes)


def over_every_sample(table, n, loss, empty, ties):
    K, risk, error = len(loss), 0, 0
    kinds = [(j, k) for j in range(len(table)) for k in range(K)]
    for sample in combinations_with_replacement(kinds, n):
        orders = factorial(n) // prod(map(factorial, Counter(sample).values()))
        chance = orders * prod(table[j][k] for j, k in sample)
        for j, joint in enumerate(table):
            labels = [k for cell, k in sample if cell == j]
            labels = labels or ([k for _, k in sample] if empty == "prior" else list(range(K)))
            totals = [sum(loss[k][a] for k in labels) for a in range(K)]
            decision = [a for a in range(K) if totals[a] == min(totals)][-(ties == "last")]
            for k, p in enumerate(joint):
                risk += chance * p * loss[k][decision]
                error += chance * abs(sum(joint) * labels.count(k) / len(labels) - p) / 2
    return risk, error


@pytest.mark.parametrize("K", [2, 3])
@settings(max_examples=60)
@given(data=st.data(), n=st.integers(1, 4), empty=EMPTY, ties=TIES)
def test_both_paths_equal_the_mean_over_every_sample(K, data, n, empty, ties):
    table, loss = data.draw(tables(K)), data.draw(losses(K))
    arguments = as_distribution(table), n, len(table)
    risk, error = over_every_sample(table, n, loss, empty, ties)
    assert histogram_risk(*arguments, loss=loss, empty=empty, ties=ties, exact=True) == risk
    assert histogram_estimation_error(*arguments, empty=empty, exact=True) == error
    assert abs(histogram_risk(*arguments, loss=loss, empty=empty, ties=ties) - risk) < 1e-13
    assert abs(histogram_estimation_error(*arguments, empty=empty) - error) < 1e-13


@settings(max_examples=100)
@given(tables(2, max_cells=4), st.integers(1, 90), losses(2), EMPTY, TIES)
def test_floats_equal_the_rationals(table, n, loss, empty, ties):
    arguments = as_distribution(table), n, len(table)
    for function, options in (
        (histogram_risk, {"loss": loss, "empty": empty, "ties": ties}),
        (histogram_estimation_error, {"empty": empty}),
    ):
        exact = function(*arguments, **options, exact=True)
        assert function(*arguments, **options) == pytest.approx(float(exact), abs=1e-13)


@pytest.mark.parametrize("n", [10**3, 10**5, 10**7 + 1])
@pytest.mark.parametrize(("false_one", "false_zero"), [(1, 1), (3, 7), (1, 999)])
def test_large_samples_near_the_threshold_equal_a_plain_sum(n, false_one, false_zero):
    threshold = Fraction(false_one, false_one + false_zero)
    masses, step = [Fraction(1, 5), Fraction(4, 5)], Fraction(1, 4 * int(n**0.5))
    shares = [threshold * (1 + step), threshold * (1 - 2 * step)]
    table = [[p * (1 - q), p * q] for p, q in zip(masses, shares, strict=True)]
    risk = error = 0.0
    for p, q in np.array([masses, shares], dtype=float).T:
        N = np.arange(max(1, int(n * p - 5 * n**0.5)), int(n * p + 5 * n**0.5))
        chances = stats.binom.pmf(N, n, p)
        zero = stats.binom.cdf((N * false_one - 1) // (false_one + false_zero), N, q)
        risk += p * chances @ (zero * q * false_zero + (1 - zero) * (1 - q) * false_one)
        s = np.floor(N * q)
        error += 2 * p * q * chances @ (stats.binom.cdf(s, N, q) - stats.binom.cdf(s - 1, N - 1, q))
    arguments, loss = (as_distribution(table), n, 2), [[0, false_one], [false_zero, 0]]
    assert histogram_risk(*arguments, loss=loss) == pytest.approx(risk, abs=1e-12)
    assert histogram_estimation_error(*arguments) == pytest.approx(error, abs=1e-12)


@pytest.mark.parametrize(("n", "n_bins"), [(30, 1000), (3000, 2000), (10**5, 30_000)])
def test_many_sparse_cells_equal_a_plain_sum(n, n_bins):
    """The tail that decides an empty cell is then interpolated."""
    q, N = (np.arange(n_bins) + 0.5) / n_bins, np.arange(1, 41)[:, np.newaxis]
    zero = (stats.binom.pmf(N, n, 1 / n_bins) * stats.binom.cdf((N - 1) // 2, N, q)).sum(axis=0)
    elsewhere = (n_bins / 2 - q) / (n_bins - 1)
    zero += stats.binom.pmf(0, n, 1 / n_bins) * stats.binom.cdf((n - 1) // 2, n, elsewhere)
    risk = np.mean(zero * q + (1 - zero) * (1 - q))
    assert histogram_risk(LINEAR, n, n_bins) == pytest.approx(risk, abs=1e-12)
    assert histogram_risk(LINEAR, n, n_bins, excess=True) == pytest.approx(risk - 0.25, abs=1e-12)


@pytest.mark.parametrize("n", [10**9, 10**11])
def test_one_cell_at_huge_n_equals_de_moivres_formula_in_high_precision(n):
    with mpmath.workdps(50):
        q, s = mpmath.mpf(3) / 10, 3 * n // 10
        error = 2 * mpmath.binomial(n - 1, s) * q ** (s + 1) * (1 - q) ** (n - s)
    value = histogram_estimation_error(SymbolicDistribution(0.3, x), n, 1)
    assert value == pytest.approx(float(error), rel=1e-10)


def test_a_tail_too_thin_for_doubles_does_no_harm():
    """P(Binomial(4000, 1/4) <= 5) is about exp(-1119.5)."""
    loss = [[0, 5.5], [3994.5, 0]]
    assert histogram_risk(SymbolicDistribution(0.25, x), 4000, 1, loss=loss) == 0.75 * 5.5


@pytest.mark.parametrize("function", [histogram_risk, histogram_estimation_error])
@pytest.mark.parametrize(
    ("distribution", "n_bins"),
    [(named("sine"), 3), (named("xor"), 3), (SymbolicDistribution(x * z, [x, z]), 2), (THREE, 3)],
    ids=str,
)
def test_irrational_cells_several_features_and_three_classes(function, distribution, n_bins):
    exact = function(distribution, 6, n_bins, exact=True)
    assert not exact.has(sp.Float)
    assert function(distribution, 6, n_bins) == pytest.approx(float(exact), abs=1e-13)


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((LINEAR, 10**6, 2), {"exact": True}, "limit with exact=True is 200.*exact=False"),
        ((LINEAR, 200, 100), {"exact": True}, "500,000 terms.*exact=False"),
        ((LINEAR, 10, 10**5), {"exact": True}, "10,000.*exact=False"),
        ((LINEAR, 10, 10**12), {}, "limit is 1,000,000.*excess_risk_bound"),
        ((named("holder", n_features=50), 10, 2), {}, r"2\*\*50 cells"),
        ((LINEAR, 10**12, 2), {}, "excess_risk_bound"),
        ((THREE, 10**6, 2), {}, "study"),
        ((named("twonorm"), 10, 2), {}, "unit cube"),
        (("linear", 10, 2), {}, "Give a Distribution"),
        ((LINEAR, 0, 2), {}, "n is 0"),
        ((LINEAR, 10.5, 2), {}, "n is 10.5"),
        ((LINEAR, 10, "auto"), {}, "n_bins is 'auto'"),
        ((LINEAR, 10, 2), {"empty": "zero"}, "'prior' or 'uniform'"),
        ((LINEAR, 10, 2), {"loss": [[0, 10**400], [1, 0]]}, "Scale the matrix down"),
        ((LINEAR, 10, 2), {"ties": "random"}, "'last' or 'first'"),
        ((LINEAR, 10, 2), {"loss": np.eye(3)}, "2 x 2 matrix"),
        ((LINEAR, 10, 2), {"loss": [[0, np.nan], [1, 0]]}, "loss contains nan"),
    ],
)
def test_bad_requests_are_refused(arguments, options, message):
    with pytest.raises(ValueError, match=message):
        histogram_risk(*arguments, **options)


def test_too_long_a_sum_is_refused():
    with pytest.raises(ValueError, match=r"terms.*estimation_bound"):
        histogram_estimation_error(LINEAR, 10**11, 10**5)
