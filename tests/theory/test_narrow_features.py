import mpmath
import numpy as np
import pytest
import sympy as sp
from sympy import Piecewise, Rational, acos, asin, cos, exp, log, pi, sin, sqrt

from theory import SymbolicDistribution, cell_probabilities, histogram_risk

x, z, w = sp.symbols("x z w")
FIFTH = Rational(1, 5)
R2 = (x - Rational(37, 100)) ** 2 + (z - 3 * FIFTH) ** 2


@pytest.mark.parametrize(
    "eta",
    [
        FIFTH + exp(-(10**6) * R2) / 5,
        FIFTH + exp(-(10**9) * R2) / 5,
        FIFTH + exp(sp.expand(-(10**6) * R2)) / 5,
        FIFTH + x / 2 - exp(-(10**6) * R2) / 1000,
        FIFTH + FIFTH / (1 + 10**8 * R2) ** 4,
        FIFTH + exp(-(10**12) * (x - z / 3 - FIFTH) ** 2) / 5,
        FIFTH + exp(-(10**6) * (R2 + (w - FIFTH) ** 2)) / 5,
        Piecewise((FIFTH + exp(-(10**7) * R2) / 5, x < z), (FIFTH, True)),
    ],
    ids=["bump", "narrower", "expanded", "dip in a slope", "rational", "ridge", "3d", "curved"],
)
def test_a_peak_between_the_nodes_is_refused(eta):
    distribution = SymbolicDistribution(eta, [x, z, w])
    with pytest.raises(ValueError, match="misses a narrow peak at x = "):
        cell_probabilities(distribution, 2, exact=False)
    with pytest.raises(ValueError, match="misses a narrow peak at x = "):
        histogram_risk(distribution, 10**6, 2)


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
    ],
    ids=["fine grid", "no mass", "wide", "curved", "cut off", "corner", "logarithm"],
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
