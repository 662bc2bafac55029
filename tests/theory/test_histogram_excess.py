"""The excess risk and its envelope, held to references by their relative error."""

from fractions import Fraction
from math import comb

import mpmath
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.theory.test_histogram import (
    EMPTY,
    LINEAR,
    THREE,
    TIES,
    as_distribution,
    losses,
    over_every_sample,
    tables,
)
from theory import SymbolicDistribution, histogram_excess_bound, histogram_risk, named

x, z = sp.symbols("x z")
HALF, TINY = sp.S.Half, sp.Rational(1, 10**30)
ZERO_ONE = [[0, 1], [1, 0]]


def close_to(value, rel=1e-9):
    return pytest.approx(float(value), rel=rel, abs=1e-279)


def cell_costs(row, loss):
    return [sum(p * own[a] for p, own in zip(row, loss, strict=True)) for a in range(len(loss))]


def by_counts(table, n, loss, empty, ties):
    """For two classes and one point a cell, in fractions."""

    def decide(zeros, ones):
        first, second = cell_costs((zeros, ones), loss)
        return int(second < first or (second == first and ties == "last"))

    def chance_of_one(size, p, q):
        ones = (b for b in range(size + 1) if decide(size - b, b))
        return sum(comb(size, b) * q**b * p ** (size - b) for b in ones)

    total, priors = 0, [sum(column) for column in zip(*table, strict=True)]
    for p, q in table:
        rest, (zero, one) = 1 - p - q, cell_costs((p, q), loss)
        chance = sum(comb(n, N) * rest ** (n - N) * chance_of_one(N, p, q) for N in range(1, n + 1))
        elsewhere = chance_of_one(n, priors[0] - p, priors[1] - q)
        chance += elsewhere if empty == "prior" else rest**n * decide(1, 1)
        total += zero + chance * (one - zero) - min(zero, one)
    return total


def by_contour(table, n, a, b):
    """A false 1 costs a and a false 0 costs b. The vote is 1 if b ones - a zeros >= 0.

    Cauchy's formula reads a tail from the generating function, on the circle through its saddle.
    """

    def tail(up, p, down, q, least):
        radius = (q * down / (p * up)) ** (mpmath.mpf(1) / (up + down))

        def step(w):
            return 1 - p - q + p * w**up + q / w**down

        def integrand(angle):
            w = radius * mpmath.expj(angle)
            return ((step(w) / step(radius)) ** n * w ** (1 - least) / (w - 1)).real

        width = 1 / mpmath.sqrt(n * (p * radius**up * up**2 + q / radius**down * down**2))
        cuts = [width * k for k in (0, 0.1, 1, 3, 8, 20) if width * k < mpmath.pi]
        return step(radius) ** n * mpmath.quad(integrand, [*cuts, mpmath.pi]) / mpmath.pi

    with mpmath.workdps(30):
        rows = [[mpmath.mpf(p.numerator) / p.denominator for p in row] for row in table]
        chances = [tail(b, q, a, p, 0) if b * q < a * p else tail(a, p, b, q, 1) for p, q in rows]
        return sum(abs(b * q - a * p) * c for (p, q), c in zip(rows, chances, strict=True))


def linear_table(m):
    ones = [Fraction(2 * j + 1, 2 * m * m) for j in range(m)]
    return [[Fraction(1, m) - p, p] for p in ones]


@st.composite
def extreme_tables(draw):
    weight = st.integers(0, 5) | st.sampled_from([1000, 10**9, 10**20, 10**20 + 1, 10**60])
    row = st.lists(weight, min_size=2, max_size=2)
    rows = draw(st.lists(row, min_size=1, max_size=3).filter(lambda rows: any(map(any, rows))))
    return [[Fraction(each, sum(map(sum, rows))) for each in row] for row in rows]


@settings(max_examples=300)
@given(extreme_tables(), st.integers(1, 16), losses(2), EMPTY, TIES)
def test_two_classes_equal_the_fractions_and_stay_under_the_bound(table, n, loss, empty, ties):
    arguments, exact = (
        (as_distribution(table), n, len(table)),
        by_counts(table, n, loss, empty, ties),
    )
    options = {"loss": loss, "empty": empty, "ties": ties, "excess": True}
    assert histogram_risk(*arguments, **options) == close_to(exact)
    assert histogram_risk(*arguments, **options, exact=True) == exact
    assert Fraction(histogram_excess_bound(*arguments, loss=loss)) >= exact


@settings(max_examples=60)
@given(tables(3), st.integers(1, 4), losses(3), EMPTY, TIES)
def test_three_classes_equal_the_mean_over_every_sample(table, n, loss, empty, ties):
    risk, _ = over_every_sample(table, n, loss, empty, ties)
    exact = risk - sum(min(cell_costs(row, loss)) for row in table)
    arguments = as_distribution(table), n, len(table)
    options = {"loss": loss, "empty": empty, "ties": ties, "excess": True}
    assert histogram_risk(*arguments, **options) == close_to(exact)
    assert histogram_risk(*arguments, **options, exact=True) == exact


def test_three_classes_keep_their_digits_far_down():
    rare = Fraction(1, 10**9)
    arguments = as_distribution([[1 - 3 * rare, rare, 2 * rare]]), 60, 1
    exact = histogram_risk(*arguments, excess=True, exact=True)
    assert exact < 1e-240
    assert histogram_risk(*arguments, excess=True) == close_to(exact)


@pytest.mark.parametrize(
    ("n", "n_bins", "a", "b"),
    [(10**3, 2, 1, 1), (10**4, 4, 1, 1), (10**5, 8, 1, 3), (10**6, 20, 3, 2), (10**7, 20, 1, 1)],
)
def test_linear_equals_a_contour_integral(n, n_bins, a, b):
    exact = by_contour(linear_table(n_bins), n, a, b)
    assert exact > 1e-279
    value = histogram_risk(LINEAR, n, n_bins, loss=[[0, a], [b, 0]], excess=True)
    assert value == close_to(exact)


@pytest.mark.parametrize("n", [10**9, 10**11])
@pytest.mark.parametrize("deviations", [1, 13, 30])
def test_huge_samples_equal_a_contour_integral(n, deviations):
    step = Fraction(deviations, int(n**0.5))
    table = [[(1 + step) / 4, (1 - step) / 4], [(1 - 2 * step) / 4, (1 + 2 * step) / 4]]
    exact, arguments = by_contour(table, n, 1, 1), (as_distribution(table), n, 2)
    assert histogram_risk(*arguments, excess=True) == close_to(exact, rel=1e-8)
    assert exact < histogram_excess_bound(*arguments) < 100 * exact


def test_xor_is_not_rounding_noise():
    cell = [Fraction(9, 40), Fraction(1, 40)]
    exact = 2 * by_contour([cell, cell[::-1]], 4000, 1, 1)
    assert exact < 1e-180
    assert histogram_risk(named("xor"), 4000, 2, excess=True) == close_to(exact)


@pytest.mark.parametrize("name", ["linear", "xor", "sine", "holder", "checkerboard"])
def test_a_grid_that_follows_the_boundary_adds_nothing(name):
    assert histogram_risk(named(name), 10**9, 4, excess=True) == 0
    assert 0 < histogram_excess_bound(named(name), 10**9, 4) < 1e-320


@pytest.mark.parametrize(
    ("eta", "n_bins", "exact"),
    [
        (x, 7, Fraction(1, 196)),
        (sp.Min(x + TINY, 1), 2, TINY**2),
        (sp.Piecewise((0.1, x < HALF + TINY), (0.9, True)), 2, TINY * 4 / 5),
        (sp.Piecewise((0.1, x**2 + z**2 < TINY), (0.9, True)), 2, sp.pi * TINY / 5),
        ((x + z) / 2, 10, Fraction(1, 600)),
        (sp.Piecewise((0.9, x**2 + z**2 < 0.5), (0.7, True)), 5, 0),
    ],
    ids=str,
)
def test_the_grids_own_excess(eta, n_bins, exact):
    arguments = SymbolicDistribution(eta, sorted(eta.free_symbols, key=str)), 10**9, n_bins
    assert histogram_risk(*arguments, excess=True) == close_to(exact)
    assert exact <= histogram_excess_bound(*arguments) == close_to(exact, rel=1e-6)


def test_a_posterior_that_doubles_cannot_tell_from_a_half():
    """With one point, the vote is 0 half of the time."""
    flat = SymbolicDistribution(HALF + TINY * x, x)
    assert histogram_risk(flat, 1, 1, excess=True) == close_to(TINY / 2)


@pytest.mark.parametrize("empty", ["prior", "uniform"])
@pytest.mark.parametrize(
    ("distribution", "n_bins"),
    [
        (named("sine"), 3),
        (named("xor"), 3),
        (named("holder", n_features=2), 3),
        (SymbolicDistribution(x * z, [x, z], density=2 * x), 2),
        (THREE, 4),
    ],
    ids=str,
)
def test_formulas_in_floats_equal_their_closed_forms(distribution, n_bins, empty):
    exact = histogram_risk(distribution, 6, n_bins, empty=empty, exact=True, excess=True)
    assert histogram_risk(distribution, 6, n_bins, empty=empty, excess=True) == close_to(exact)


def test_an_excess_that_the_integrals_cannot_resolve_is_refused():
    """The two branches are equal, which doubles cannot know, and a tie has no regret to hide it."""
    one = sp.sin(x + z) ** 2 + sp.cos(x + z) ** 2
    with pytest.raises(ValueError, match=r"leave it an error of.*excess=False"):
        histogram_risk(SymbolicDistribution(one / 2 + TINY * x, [x, z]), 10, 2, excess=True)


def by_minimising(table, n, loss):
    """The envelope of a table with one point a cell. Each exponent comes from a ternary search."""
    total = 0
    for row in table:
        zero, one = cell_costs(row, loss)
        steps = [mpmath.mpf(1) * (own[0] - own[1]) * (1 if zero < one else -1) for own in loss]

        def growth(log_t, row=row, steps=steps):
            terms = zip(row, steps, strict=True)
            return sum(mpmath.expm1(mpmath.exp(log_t) * step) * p for p, step in terms)

        low, high = mpmath.mpf(-60), mpmath.mpf(6)
        for _ in range(120):
            left, right = (2 * low + high) / 3, (low + 2 * high) / 3
            low, high = (low, right) if growth(left) < growth(right) else (left, high)
        total += (1 + growth(low)) ** n * abs(zero - one)
    return total


@pytest.mark.parametrize(
    "loss",
    [
        ZERO_ONE,
        [[0, 1], [3, 0]],
        [[1, 3], [4, -1]],
        [[2, 1], [0, 3]],
        [[0, 1], [0, 3]],
        [[1, 1], [2, 0]],
    ],
    ids=["0-1", "costs", "diagonal", "reversed", "dominated", "weakly dominated"],
)
@pytest.mark.parametrize("n", [1, 30, 1000])
def test_the_bound_is_chernoffs_least(loss, n):
    table = [[Fraction(p, 30) for p in row] for row in [(0, 3), (4, 0), (2, 2), (0, 0), (7, 12)]]
    with mpmath.workdps(40):
        exact = by_minimising(table, n, loss)
        bound = histogram_excess_bound(as_distribution(table), n, 5, loss=loss)
        assert exact * (1 - mpmath.mpf("1e-25")) <= bound == close_to(exact)


@pytest.mark.parametrize(("n", "n_bins"), [(100, 4), (10**6, 100), (10**9, 1000), (10**12, 2000)])
def test_the_bound_under_equal_costs(n, n_bins):
    with mpmath.workdps(40):
        rows = [[mpmath.mpf(1) * p for p in row] for row in linear_table(n_bins)]
        exact = sum(abs(p - q) * (1 - (p**0.5 - q**0.5) ** 2) ** n for p, q in rows)
        assert exact <= histogram_excess_bound(LINEAR, n, n_bins) == close_to(exact, rel=1e-7)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((THREE, 10, 2), "3 classes, and this bound is for two"),
        ((named("twonorm"), 10, 2), "unit cube"),
        ((LINEAR, 0, 2), "n is 0"),
        ((LINEAR, 10, 10**7), "limit is 1,000,000"),
    ],
)
def test_the_bound_refuses_bad_requests(arguments, message):
    with pytest.raises(ValueError, match=message):
        histogram_excess_bound(*arguments)
