from fractions import Fraction

import numpy as np
import pytest
import sympy as sp
from sympy import Piecewise, Rational, pi, sin, sqrt

from theory import SymbolicDistribution

x, z = sp.symbols("x z")
HALF = Rational(1, 2)


@pytest.mark.parametrize(
    ("eta", "variables", "density", "message"),
    [
        (2 * x, x, 1, r"eta is 1\.5 at x = 0\.75.*\[0, 1\]"),
        (x - Fraction(1, 10**30), x, 1, "eta is -5e-31"),
        (sin(pi * x) * (1 + Rational(1, 10**20)), x, 1, r"eta is 1 \+ 1e-20"),
        (1 / (2 * x - 1), x, 1, "eta is -"),
        (x + z, [x, z], 1, "eta is 1.* at .*x = "),
        (1.001 * sin(3 * x * z + x**2) ** 2, [x, z], 1, r"eta is 1\.00"),
        (sqrt(x - HALF), x, 1, "eta is undefined"),
        (Piecewise((x, x < HALF)), x, 1, "eta is undefined at x = 0.75"),
        ([x, x], x, 1, "total of eta is"),
        ([0.3, 0.3, 0.3], x, 1, "eta totals 9/10"),
        ([x / 3, (1 - x) / 3, 2 / 3], x, 1, "total of eta is 1 - 6.67e-17.*Rational"),
        ([2 * x, 1 - 2 * x], x, 1, r"eta\[1\] is -0\.5"),
        ([x], x, 1, "at least two classes"),
        (float("nan"), x, 1, "nan"),
        (sp.I * x, x, 1, "contains I"),
        ("x", x, 1, "SymPy expression"),
        (x > HALF, x, 1, "SymPy expression"),
        (x * z, x, 1, "free symbol z"),
        (x, x, z, "density has the free symbol z"),
        (x, sp.Symbol("x", real=True), 1, "assumptions"),
        (x, [x, x], 1, "repeat"),
        pytest.param(x, {x, z}, 1, "variables is", id="a set"),
        (HALF, sp.Symbol("n", integer=True), 1, "assumptions that fail"),
        (sp.besselj(0, x), x, 1, "besselj, which is not supported"),
        (x**51, x, 1, "degree 51, and the limit is 50.*Piecewise"),
        ((1 - x) ** 10**9, x, 1, "limit is 50"),
        (sp.frac(10**9 * x), x, 1, "more than 20,000 pieces"),
        (x, x, 4 * x - 1, r"density is -0\.5"),
        (x, x, x, "density totals 1/2"),
        (x, x, 0, "density totals 0"),
        (x, x, pi, "density totals pi"),
        (x, x, np.pi / 2 * sin(pi * x), "density totals"),
        (x, [x, z], Piecewise((4 / np.pi, x**2 + z**2 < 1), (0, True)), "density totals"),
        (x, x, 1 / (2 * sqrt(x)), "no bound.*near x = 0"),
    ],
    ids=lambda value: str(value)[:25],
)
def test_bad_formulas_are_refused(eta, variables, density, message):
    with pytest.raises(ValueError, match=message):
        SymbolicDistribution(eta, variables, density=density)


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ([[0.5, 1.5]], "unit cube"),
        ([[0.5, 0.5], [0.5, np.nan]], "NaN or infinity in row 1"),
        ([0.5, 0.5], r"shape \(n, 2\)"),
        ([[0, 0]], r"eta is \[nan, nan\] at \[0.0, 0.0\]"),
    ],
)
def test_bad_points_are_refused(X, message):
    with pytest.raises(ValueError, match=message):
        SymbolicDistribution(x / (x + z), [x, z]).eta(X)


def test_constant_floats_that_total_one_to_rounding_are_normalised():
    assert SymbolicDistribution([1 / 3, 1 / 3, 1 / 3], x).bayes_risk() == Rational(2, 3)
