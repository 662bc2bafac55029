from itertools import pairwise

import mpmath
import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sympy import Piecewise, Rational, cos, exp, log, pi, sin, sqrt

from theory import NoClosedFormError, SymbolicDistribution
from theory._symbolic import integration

x, z, w = sp.symbols("x z w")
HALF, THIRD = Rational(1, 2), Rational(1, 3)
DISC = Piecewise((Rational(9, 10), x**2 + z**2 < HALF), (Rational(1, 5), True))


@pytest.mark.parametrize(
    ("eta", "loss", "risk"),
    [
        (x, None, Rational(1, 4)),
        (x, [[0, 1], [3, 0]], Rational(3, 8)),
        (x**2, None, (2 - sqrt(2)) / 3),
        ((1 + sin(4 * pi * x)) / 2, None, HALF - 1 / pi),
        ([(1 - x) ** 2, 2 * x * (1 - x), x**2], None, Rational(10, 27)),
    ],
)
def test_reference_values(eta, loss, risk):
    distribution = SymbolicDistribution(eta, x)
    assert sp.expand(distribution.bayes_risk(loss=loss) - risk) == 0
    estimate = distribution.estimate_bayes_risk(loss=loss)
    assert estimate.method == "enclosure"
    assert abs(risk - Rational(estimate.value)) <= Rational(estimate.error) < 1e-16


@pytest.mark.parametrize(
    ("eta", "variables", "density", "risk"),
    [
        (0.3, x, 1, Rational(3, 10)),
        (HALF, x, 1, HALF),
        (0.1 + 0.7 * x, x, 1, Rational(9, 28)),
        (sqrt(x), x, 1, Rational(1, 4)),
        (exp(-x), x, 1, log(2) - exp(-1)),
        (x / (1 + x**2), x, 1, log(2) / 2),
        (sp.frac(3 * x), x, 1, Rational(1, 4)),
        (sp.Min(1, 2 * x), x, 1, Rational(1, 8)),
        (abs(2 * x - 1), x, 1, Rational(1, 4)),
        (sp.Heaviside(x - THIRD) * x, x, 1, Rational(7, 36)),
        (HALF + (x - HALF) ** 2, x, 1, Rational(5, 12)),
        (sin(pi * x) ** 2 / 2, x, 1, Rational(1, 4)),
        ([sin(x) ** 2, cos(x) ** 2], x, 1, sin(2) / 4),
        ((1 + sin(60 * pi * x)) / 2, x, 1, HALF - 1 / pi),
        (sin(pi * x), x, pi * sin(pi * x) / 2, sqrt(3) / 4 - pi / 12),
        (2 * x, x, Piecewise((2, x < HALF), (0, True)), Rational(1, 4)),
        (z**2, [x, z, w], 2 * x, (2 - sqrt(2)) / 3),
        (x * z, [x, z], 1, Rational(3, 8) - log(2) / 4),
        ((x**2 + z**2) / 2, [x, z], 1, Rational(2, 3) - pi / 8),
        (sp.Poly(x, x), x, 1, Rational(1, 4)),
        (Piecewise((0.9, sqrt(x**2 + z**2) < 0.5), (0.2, True)), [x, z], 1, (1 - pi / 32) / 5),
        (DISC, [x, z], 1, Rational(1, 5) - pi / 80),
        (x / (x + z), [x, z], x + z, THIRD),
        (x, [x, z], Piecewise((2, x < z), (0, True)), Rational(1, 4)),
        ((1 + sin(pi * (x + z))) / 2, [x, z], 1, HALF - 1 / pi),
        ((1 + sin(2 * pi * x) * sin(2 * pi * z)) / 2, [x, z], 1, HALF - 2 / pi**2),
        ((x + z + w) / 3, [x, z, w], 1, Rational(35, 96)),
    ],
    ids=lambda value: str(value)[:30],
)
def test_closed_form_estimate_and_sampler_agree(eta, variables, density, risk):
    distribution = SymbolicDistribution(eta, variables, density=density)
    assert sp.expand(distribution.bayes_risk() - risk, force=True).simplify() == 0
    estimate = distribution.estimate_bayes_risk()
    assert abs(float(risk) - estimate.value) <= estimate.error + 1e-16 < 1e-11
    X, y = distribution.sample(40_000, rng=0)
    assert np.mean(distribution.eta(X).argmax(axis=1) != y) == pytest.approx(float(risk), abs=0.012)


def test_an_algebraic_crossing_stays_exact():
    risk = SymbolicDistribution((x**5 + 3 * x) / 4, x).bayes_risk()
    assert risk.has(sp.CRootOf)
    assert not risk.has(sp.Float)
    with mpmath.workdps(50):
        root = mpmath.findroot(lambda t: t**5 + 3 * t - 2, 0.6)
        reference = mpmath.quad(lambda t: 0.5 - abs((t**5 + 3 * t - 2) / 4), [0, root, 1])
        assert abs(mpmath.mpf(str(risk.evalf(45))) - reference) < 1e-40


@pytest.mark.parametrize("variables", [[x, z], [z, x]])
def test_an_algebraic_crossing_beside_another_feature(variables):
    first, second = variables
    alone = SymbolicDistribution((x**5 + 3 * x) / 4, x).bayes_risk()
    distribution = SymbolicDistribution((first**5 + 3 * first) / 4, [x, z], density=2 * second)
    assert abs((distribution.bayes_risk() - alone).evalf(40, chop=True)) < 1e-35


def test_a_truncated_normal_density_has_a_closed_form():
    bell = exp(-50 * (x - HALF) ** 2) * 10 / (sqrt(2 * pi) * sp.erf(5 / sqrt(2)))
    pdf = stats.truncnorm(-5, 5, 0.5, 0.1).pdf
    reference = mpmath.quad(lambda t: pdf(float(t)) * min(t**3, 1 - t**3), [0, 0.5 ** (1 / 3), 1])
    risk = SymbolicDistribution(x**3, x, density=bell).bayes_risk()
    assert float(risk) == pytest.approx(float(reference), abs=1e-13)


def test_crossings_closer_than_doubles_can_tell_are_found():
    gap = Rational(1, 10**20)
    risk = SymbolicDistribution(HALF - (x - THIRD) ** 2 + gap**2, x).bayes_risk()
    assert risk == HALF - Rational(1, 9) + gap**2 - Rational(8, 3) * gap**3


@pytest.mark.parametrize("eta", [(x + sin(3 * x)) / 2, x**x - x / 2, x * exp(x**3) / 3])
def test_without_a_closed_form_the_enclosure_holds_the_value(eta):
    distribution, f = SymbolicDistribution(eta, x), sp.lambdify(x, eta - HALF, "mpmath")
    with mpmath.workdps(30):
        grid = mpmath.linspace(mpmath.mpf("1e-9"), 1, 200)
        ends = [(a, b) for a, b in pairwise(grid) if f(a) * f(b) < 0]
        roots = [mpmath.findroot(f, pair, solver="anderson") for pair in ends]
        reference = mpmath.quad(lambda t: 0.5 - abs(f(t)), [0, *roots, 1])
        estimate = distribution.estimate_bayes_risk()
        assert abs(reference - estimate.value) <= estimate.error < 1e-16
    assert estimate.method == "enclosure"


def test_no_closed_form_names_the_alternative():
    with pytest.raises(NoClosedFormError, match="estimate_bayes_risk"):
        SymbolicDistribution(x**x, x).bayes_risk()


def test_a_narrow_peak_is_enclosed():
    estimate = SymbolicDistribution(exp(-(10**8) * (x - 0.3) ** 2) / 2, x).estimate_bayes_risk()
    assert estimate.value == pytest.approx(np.sqrt(np.pi) / 2e4, rel=1e-14)


@pytest.mark.usefixtures("in_this_process")
def test_endless_crossings_still_get_an_enclosure(monkeypatch):
    monkeypatch.setattr("theory._calculus.zeros._MOST_INTERVALS", 200)
    estimate = SymbolicDistribution((1 + sin(1 / x)) / 2, x).estimate_bayes_risk()
    t = (np.arange(10**6) + 0.5) / 10**6
    assert estimate.method == "enclosure"
    assert abs(np.mean(1 - abs(np.sin(1 / t))) / 2 - estimate.value) <= estimate.error < 0.01


def test_a_boundary_that_cannot_be_solved_gets_monte_carlo():
    estimate = SymbolicDistribution((x**3 + z**3 + x * z) / 3, [x, z]).estimate_bayes_risk()
    u, v = np.meshgrid(*[(np.arange(2000) + 0.5) / 2000] * 2)
    reference = np.mean(0.5 - abs((u**3 + v**3 + u * v) / 3 - 0.5))
    assert estimate.method == "monte carlo"
    assert abs(reference - estimate.value) <= estimate.error < 1e-4


def test_a_logistic_posterior_in_two_features_gets_quadrature():
    estimate = SymbolicDistribution(1 / (1 + exp(4 - 4 * x - 4 * z)), [x, z]).estimate_bayes_risk()
    reference = 2 * mpmath.quad(lambda s: (1 - s) / (1 + mpmath.exp(4 * s)), [0, 1])
    assert abs(reference - estimate.value) <= estimate.error < 1e-11


@pytest.mark.usefixtures("in_this_process")
def test_a_wrong_closed_form_is_never_returned(monkeypatch):
    true = integration.exact_integral
    monkeypatch.setattr(integration, "exact_integral", lambda p: true(p) + Rational(1, 10**9))
    with pytest.raises(NoClosedFormError, match="does not confirm"):
        SymbolicDistribution(x**2, x).bayes_risk()


@pytest.mark.usefixtures("in_this_process")
def test_a_missed_crossing_is_never_returned(monkeypatch):
    monkeypatch.setattr("theory._calculus.regions.cut", lambda _, low, high: [low, high])
    with pytest.raises(NoClosedFormError, match="does not confirm"):
        SymbolicDistribution(x**2, x).bayes_risk()


WEIGHTS = st.lists(st.integers(0, 6), min_size=1, max_size=5)


def bernstein(coefficients, t):
    n = len(coefficients) - 1
    return sum(
        c * sp.binomial(n, i) * t**i * (1 - t) ** (n - i) for i, c in enumerate(coefficients)
    )


@st.composite
def shapes(draw):
    """A formula in x with values in [0, 1]."""
    polynomial = bernstein([Rational(c, 6) for c in draw(WEIGHTS)], x)
    wave = Rational(draw(st.integers(2, 4)), 6) + sin(draw(st.integers(1, 5)) * pi * x) / 3
    knot = Rational(draw(st.integers(1, 6)), 7)
    jump = Piecewise((polynomial, x < knot), (1 - x, True))
    return draw(st.sampled_from([polynomial, wave, jump]))


@st.composite
def problems(draw):
    first, K = draw(shapes()), draw(st.integers(2, 3))
    share = Rational(draw(st.integers(0, 4)), 4) if first.has(sin) else x
    eta = [1 - first, first] if K == 2 else [first, (1 - first) * share, (1 - first) * (1 - share)]
    weights = draw(WEIGHTS.filter(any))
    density = bernstein([Rational(c * len(weights), sum(weights)) for c in weights], x)
    row = st.lists(st.integers(-2, 5), min_size=K, max_size=K)
    zero_one = (1 - np.eye(K, dtype=int)).tolist()
    return eta, density, draw(st.just(zero_one) | st.lists(row, min_size=K, max_size=K))


def assert_all_agree(distribution, loss, reference, accuracy, seed):
    exact, estimate = (
        distribution.bayes_risk(loss=loss),
        distribution.estimate_bayes_risk(loss=loss),
    )
    assert not exact.has(sp.Float)
    assert float(exact) == pytest.approx(reference, abs=accuracy)
    assert abs(float(exact) - estimate.value) <= estimate.error + 1e-15 < 1e-10
    X, y = distribution.sample(20_000, rng=seed)
    losses = np.array(loss)[y, (distribution.eta(X) @ loss).argmin(axis=1)]
    assert (
        abs(losses.mean() - reference)
        <= 5.5 * stats.sem(losses) + 10 * np.ptp(loss) / len(y) + accuracy
    )


@settings(max_examples=60)
@given(problems(), st.integers(0, 2**32))
def test_random_members_in_one_feature(problem, seed):
    eta, density, loss = problem
    t = (np.arange(70_000) + 0.5) / 70_000
    p, *posterior = (sp.lambdify(x, each)(t) + 0 * t for each in (density, *eta))
    reference = np.mean(p * (np.transpose(posterior) @ loss).min(axis=1))
    assert_all_agree(SymbolicDistribution(eta, x, density=density), loss, reference, 1e-7, seed)


@settings(max_examples=25)
@given(
    st.tuples(*[st.integers(0, 6)] * 4), st.integers(0, 2), st.integers(1, 3), st.integers(0, 99)
)
def test_random_members_in_two_features(corners, power, cost, seed):
    a, b, c, d = (Rational(corner, 6) for corner in corners)
    eta = (a * (1 - x) + b * x) * (1 - z) + (c * (1 - x) + d * x) * z
    density, loss = (power + 1) * (x**power + z**power) / 2, [[0, 1], [cost, 0]]
    u, v = np.meshgrid(*[(np.arange(500) + 0.5) / 500] * 2)
    p, q = (sp.lambdify((x, z), each)(u, v) for each in (density, eta))
    reference = np.mean(p * np.minimum(1 - q, cost * q))
    distribution = SymbolicDistribution(eta, [x, z], density=density)
    assert_all_agree(distribution, loss, reference, 2e-5, seed)
