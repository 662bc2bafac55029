import numpy as np
import pytest
import sympy as sp
from scipy import stats
from sympy import Piecewise, Rational, cos, pi, sqrt

from theory import SymbolicDistribution

x, z = sp.symbols("x z")
HALF = Rational(1, 2)


@pytest.mark.parametrize(
    ("density", "cdf"),
    [
        (30 * x * (1 - x) ** 4, stats.beta(2, 5).cdf),
        (
            sp.expand((x * (1 - x)) ** 15 / sp.beta(16, 16).rewrite(sp.gamma)),
            stats.beta(16, 16).cdf,
        ),
        (3 * sqrt(x) / 2, lambda t: t**1.5),
        (1 - cos(20 * pi * x), lambda t: t - np.sin(20 * np.pi * t) / (20 * np.pi)),
        (Piecewise((10**6, (x > 0.5) & (x < 0.500001)), (0, True)), stats.uniform(0.5, 1e-6).cdf),
        (
            HALF + Piecewise((5 * 10**5, x < 1e-6), (0, True)),
            lambda t: (t + np.minimum(1e6 * t, 1)) / 2,
        ),
    ],
    ids=["beta", "expanded", "root", "wave", "narrow", "spike"],
)
def test_samples_follow_the_density(density, cdf):
    X, _ = SymbolicDistribution(HALF, [z, x], density=density).sample(100_000, rng=1)
    assert stats.kstest(X[:, 1], cdf).pvalue > 1e-4
    assert stats.kstest(X[:, 0], "uniform").pvalue > 1e-4
    assert abs(np.corrcoef(X[1:, 1], X[:-1, 1])[0, 1]) < 0.015


def test_samples_follow_a_density_with_a_curved_support():
    density = Piecewise((4 / pi, x**2 + z**2 < 1), (0, True))
    X, _ = SymbolicDistribution(x, [x, z], density=density).sample(50_000, rng=1)
    assert stats.kstest((X**2).sum(axis=1), "uniform").pvalue > 1e-4
    assert stats.kstest(np.arctan2(*X.T) * 2 / np.pi, "uniform").pvalue > 1e-4


def test_eta_is_accurate_where_the_terms_of_a_polynomial_cancel():
    distribution = SymbolicDistribution(sp.expand(1 + sp.chebyshevt(30, 2 * x - 1)) / 2, x)
    t = np.linspace(0, 1, 101)
    reference = (1 + np.cos(30 * np.arccos(2 * t - 1))) / 2
    np.testing.assert_allclose(distribution.eta(t)[:, 1], reference, atol=1e-13)


def test_eta_keeps_the_side_of_a_jump_and_the_order_of_the_features():
    distribution = SymbolicDistribution(Piecewise((z, x < 0.3), (1, True)), [z, x])
    assert distribution.eta([[0.25, 0.3], [0.25, 0.29]]).tolist() == [[0, 1], [0.75, 0.25]]
