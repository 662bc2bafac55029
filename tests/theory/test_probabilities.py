from fractions import Fraction

import numpy as np
import pytest
import sympy as sp
from scipy.special import softmax

import theory
from theory._numbers import as_probabilities

SCORES = np.random.default_rng(0).normal(size=2000)


@pytest.mark.parametrize(
    "values",
    [
        np.array([1, 2]) / 3,
        [Fraction(1, 3), 2 / 3],
        [1 / sp.sqrt(2), 1 - 0.5**0.5],
        softmax(SCORES),
        softmax(np.float32(SCORES)),
        softmax(np.float32(SCORES[:3])).tolist(),
        softmax(np.float16(SCORES[:3])),
        np.exp(SCORES[:3] - 1e4 - np.logaddexp.reduce(SCORES[:3] - 1e4)),
    ],
)
def test_computed_probabilities_are_normalised_exactly(values):
    exact = as_probabilities(values, "p")
    assert sp.simplify(sp.Add(*exact)) == 1
    assert np.array(exact, float) == pytest.approx(np.array(values, float), rel=2e-3)


@pytest.mark.parametrize(
    "values",
    [
        [0.33] * 3,
        np.float32([0.333] * 3),
        np.float16([0.33] * 3),
        [0.5, 0.5 + 1e-9],
        [Fraction(1, 2), Fraction(1, 2) + Fraction(1, 10**400)],
        [1e300, 1e-300],
        [0.0, 0.0],
        [],
    ],
)
def test_a_total_that_rounding_does_not_explain_is_refused(values):
    with pytest.raises(ValueError, match="p totals"):
        as_probabilities(values, "p")


@pytest.mark.parametrize("kind", [np.float64, np.float32])
def test_real_predictions_are_decided(kind):
    for p in kind(1 / (1 + np.exp(SCORES[:300]))):
        assert theory.bayes_decisions([p, 1 - p]) == (int(p < 0.5),)
        assert sum(theory.conditional_risks([p, 1 - p])) == 1


def test_ties_between_computed_probabilities_stay_exact():
    assert theory.bayes_decisions(np.array([1, 2]) / 3) == (1,)
    assert theory.bayes_decisions(np.float32([3, 1, 3]) / 7) == (0, 2)
    assert theory.conditional_risks([1 / 3] * 3) == (Fraction(2, 3),) * 3


def test_computed_probabilities_may_stand_beside_symbols():
    t = sp.Symbol("t", positive=True)
    assert sp.expand(sum(theory.conditional_risks([1 / 3 - t, 1 / 3 + t, 1 / 3]))) == 2


@pytest.mark.parametrize("kind", [np.float64, np.float32])
def test_a_computed_joint_is_normalised(kind):
    table = theory.FiniteDistribution(range(7), np.ones((7, 3), kind) / 21)
    assert (table.joint[0][0], table.bayes_risk()) == (Fraction(1, 21), Fraction(2, 3))
