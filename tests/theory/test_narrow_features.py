import mpmath
import numpy as np
import pytest
import sympy as sp
from sympy import Piecewise, Rational, acos, asin, cos, exp, log, pi, sin, sqrt

from theory import SymbolicDistribution, cell_probabilities, eta_bar, histogram_risk, knn_limit_risk

x, z, w = sp.symbols("x z w")
HALF, FIFTH = Rational(1, 2), Rational(1, 5)
R2 = (x - Rational(37, 100)) ** 2 + (z - 3 * FIFTH) ** 2
R3 = R2 + (w - FIFTH) ** 2
AT = Rational(37, 100)


def logistic(u):
    return 1 / (1 + exp(-u))


@pytest.mark.parametrize(
    ("eta", "mass"),
    [
        (FIFTH + exp(-(10**5) * R2) / 4, np.pi / 4e5),
        (FIFTH + exp(-(10**9) * R2) / 5, np.pi / 5e9),
        (FIFTH + exp(sp.expand(-(10**6) * R2)) / 5, np.pi / 5e6),
        (FIFTH + (x - HALF) / 3 - exp(-(10**6) * R2) / 1000, -np.pi / 1e9),
        (FIFTH + exp(-(10**7) * R2) / 9 + exp(-(10**7) * R2.subs(x, 1 - x)) / 9, 2 * np.pi / 9e7),
        (FIFTH + FIFTH / (1 + 10**8 * R2) ** 4, np.pi / 15e8),
        (FIFTH + exp(-(10**12) * (x - z / 3 - FIFTH) ** 2) / 5, np.sqrt(np.pi) / 5e6),
        (FIFTH + exp(-(10**6) * R3) / 5, np.pi**1.5 / 5e9),
        (Piecewise((FIFTH + exp(-(10**7) * R2) / 5, x < z), (FIFTH, True)), np.pi / 5e7),
        (FIFTH + z * sqrt((x - 0.002) ** 2 + Rational(1, 10**16)) / 4, (0.002**2 + 0.998**2) / 16),
        (
            Piecewise((2 * FIFTH, x * z < Rational(1, 10**8)), (FIFTH, True)),
            (1 + np.log(1e8)) / 5e8,
        ),
    ],
    ids=[
        *("bump", "narrower", "expanded", "dip in a slope", "two", "rational", "ridge", "3d"),
        *("curved", "rounded kink", "thin region"),
    ],
)
def test_a_narrow_peak_lies_within_the_stated_error(eta, mass):
    distribution = SymbolicDistribution(eta, [x, z, w])
    estimate = distribution.estimate_bayes_risk()
    assert abs(estimate.value - (0.2 + mass)) <= estimate.error < 1e-11
    table = cell_probabilities(distribution, 2, exact=False)
    assert table[:, 1].sum() == pytest.approx(0.2 + mass, abs=5e-12)


def test_what_cannot_be_resolved_is_in_the_error_or_refused():
    ridge = SymbolicDistribution(FIFTH + exp(-(10**10) * (x - sin(z)) ** 2) / 5, [x, z])
    estimate = ridge.estimate_bayes_risk()
    assert abs(estimate.value - (0.2 + np.sqrt(np.pi) / 5e5)) <= estimate.error < 1e-3
    with pytest.raises(ValueError, match="accurate only to"):
        histogram_risk(ridge, 10**6, 2)


@pytest.mark.parametrize(
    ("eta", "density", "risk"),
    [
        (logistic(10**5 * (x - AT)), 1, 10.00001),
        (logistic(10**5 * (x - AT)), 2 * z, 10.00001),
        (logistic(10**5 * (x + z - Rational(7, 10))), 1, 7.000007),
        (exp(-(10**8) * (x - AT) ** 2), 1, 1000001 * np.sqrt(np.pi) * (1 - 0.5**0.5) / 1e4),
        (x, 1000 * exp(-(10**6) * (x - AT) ** 2) / sqrt(pi), 1000001 * (0.37 * 0.63 - 5e-7)),
    ],
    ids=["line", "plane", "diagonal", "peak", "density"],
)
def test_a_steep_posterior_is_not_stepped_over(eta, density, risk):
    steep = SymbolicDistribution(eta, [x, z], density=density)
    value = knn_limit_risk(steep, 1, loss=[[0, 1], [10**6, 0]], exact=False)
    assert value == pytest.approx(risk, rel=1e-10)


def test_a_vote_that_turns_near_zero_is_not_stepped_over():
    """One label of class 1 decides, so the risk is E (1 - eta)(1 - miss) + 10**6 eta miss."""
    k, line = 99_999, SymbolicDistribution(x, x)
    risk = 0.5 - 1 / (k + 2) + 10**6 / ((k + 1) * (k + 2))
    value = knn_limit_risk(line, k, loss=[[0, 1], [10**6, 0]], exact=False)
    assert value == pytest.approx(risk, abs=1e-9)


def test_a_large_loss_does_not_silence_an_error():
    steep = SymbolicDistribution(logistic(10**9 * (x - AT)), x)
    with pytest.warns(RuntimeWarning, match="accurate only to"):
        value = knn_limit_risk(steep, 1, loss=[[0, 10**10], [1, 0]], exact=False)
    assert value == pytest.approx(10, abs=1e-5)


def test_a_float_that_overflows_in_an_exponent_is_explained():
    with pytest.raises(ValueError, match="Rational"):
        SymbolicDistribution(logistic(-(10**5) * (x - 0.37)), x)


def test_an_overflow_is_in_the_error():
    odds = exp(10**5 * (x - Rational(95, 100)))
    estimate = SymbolicDistribution(odds / (1 + odds), [x, z], density=2 * z).estimate_bayes_risk()
    assert abs(estimate.value - 2e-5 * np.log(2)) <= estimate.error


def test_a_right_closed_form_is_not_withheld():
    steep = SymbolicDistribution(logistic(10**5 * (x - AT)), x)
    assert float(steep.bayes_risk()) == pytest.approx(2e-5 * np.log(2), rel=1e-14)


def test_a_peak_of_the_density_counts_towards_its_total():
    spike = 10**6 * exp(-(10**6) * R2) / pi
    with pytest.raises(ValueError, match="density totals"):
        SymbolicDistribution(x / 2, [x, z], density=1 + spike)
    estimate = SymbolicDistribution(x / 2, [x, z], density=(1 + spike) / 2).estimate_bayes_risk()
    assert abs(estimate.value - (0.5 + 0.37) / 4) <= estimate.error < 1e-11


def test_a_cell_of_tiny_mass_has_the_right_mean():
    """Beyond 1/2 the density is that of an exponential law, whose mean is 1/1000 further on."""
    density = 1000 * exp(-1000 * x) / (1 - exp(-1000))
    means = eta_bar(SymbolicDistribution(x, x, density=density), 2, exact=False)
    np.testing.assert_allclose(means[:, 1], [0.001, 0.501], rtol=1e-11)


@pytest.mark.parametrize(
    ("eta", "n_bins", "mean"),
    [
        (FIFTH + exp(-(10**6) * R2) / 5, 100, 0.2 + np.pi / 5e6),
        (FIFTH + exp(-(10**14) * R2) / 5, 2, 0.2),
        (exp(-1000 * R2), 2, np.pi / 1000),
        (Piecewise((exp(-2000 * R2), x < z + FIFTH), (0, True)), 3, np.pi / 2000),
        (Piecewise((exp(-(10**7) * R2), x > z), (0, True)), 2, 0),
        (x / (x + z), 3, 0.5),
        (-x * z * log(x * z), 2, 0.25),
        (sqrt(abs(x - z)), 3, 8 / 15),
        (3 * HALF - sin(x - z) / (x - z), 3, 1.5 - 2 * (float(mpmath.si(1)) + np.cos(1) - 1)),
    ],
    ids=[
        "fine grid",
        "no mass",
        "wide",
        "curved",
        "cut off",
        "corner",
        "logarithm",
        "root",
        "removable",
    ],
)
def test_a_peak_that_does_no_harm_is_not_refused(eta, n_bins, mean):
    table = cell_probabilities(SymbolicDistribution(eta, [x, z]), n_bins, exact=False)
    assert table[:, 1].sum() == pytest.approx(mean, abs=1e-11)


@pytest.mark.parametrize(
    ("eta", "density", "message"),
    [
        (FIFTH + 2 * exp(-(10**7) * R2), 1, r"eta is [12]\.\d+ at x = 0\.3[67]"),
        (FIFTH + 2 * exp(sp.expand(-(10**7) * R2)), 1, r"eta is [12]\."),
        (FIFTH + x / 2 - exp(-(10**12) * R2), 1, r"eta is -0\."),
        (Piecewise((FIFTH + exp(-(10**7) * R2), x < z), (0, True)), 1, r"eta is 1\."),
        (
            [FIFTH + x * exp(-(10**8) * R2), 4 * FIFTH - exp(-(10**7) * R2) / 2],
            1,
            r"total of eta is 0\.",
        ),
        (x, 1 - 2 * exp(-(10**14) * R2), r"density is -0\."),
    ],
    ids=["high", "expanded", "low", "curved", "total", "density"],
)
def test_a_narrow_peak_out_of_range_is_refused(eta, density, message):
    with pytest.raises(ValueError, match=message):
        SymbolicDistribution(eta, [x, z], density=density)


def test_a_peak_that_reaches_one_exactly_is_valid():
    distribution = SymbolicDistribution(FIFTH + 4 * exp(-(10**7) * R2) / 5, [x, z])
    assert distribution.eta([[0.37, 0.6]])[0, 1] == pytest.approx(1)


def test_a_removable_singularity_is_not_taken_for_a_peak():
    distribution = SymbolicDistribution(Rational(3, 2) - sin(x - z) / (x - z), [x, z])
    assert distribution.eta([[0.75, 0.25]])[0, 1] == pytest.approx(1.5 - 2 * np.sin(0.5))


@pytest.mark.parametrize(
    ("eta", "knots"),
    [
        (acos(cos(5 * x)) / pi, [k * np.pi / 10 for k in (1, 2, 3)]),
        (asin(sin(9 * x)) / pi + Rational(1, 2), [k * np.pi / 18 for k in range(1, 6)]),
        (sqrt(1 - cos(x)) / 2, []),
    ],
    ids=str,
)
def test_a_singular_point_leaves_the_enclosure_tight(eta, knots):
    f = sp.lambdify(x, eta, "mpmath")
    reference = mpmath.quad(lambda t: min(f(t), 1 - f(t)), [0, *knots, 1])
    estimate = SymbolicDistribution(eta, x).estimate_bayes_risk()
    assert estimate.method == "enclosure"
    assert abs(reference - estimate.value) <= estimate.error < 1e-8


def test_a_fast_wave_is_still_enclosed_to_rounding():
    estimate = SymbolicDistribution(FIFTH + sin(10**5 * x) / 10, x).estimate_bayes_risk()
    assert estimate.value == pytest.approx(0.2 + (1 - np.cos(1e5)) / 1e6, abs=1e-16)
    assert estimate.error < 1e-16
