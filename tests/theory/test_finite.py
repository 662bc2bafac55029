from fractions import Fraction
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sympy import Rational

from theory import FiniteDistribution


@settings(max_examples=50)
@given(st.data(), st.integers(2, 3), st.integers(0, 2**32))
def test_the_risk_is_that_of_the_best_rule_and_of_the_sampler(data, K, seed):
    row = st.lists(st.integers(0, 5), min_size=K, max_size=K)
    weights = np.array(data.draw(st.lists(row, min_size=1, max_size=4).filter(np.any)))
    loss = np.array(data.draw(st.lists(row, min_size=K, max_size=K))) - 1
    rules = product(range(K), repeat=len(weights))
    risk = Rational(min((weights * loss.T[list(rule)]).sum() for rule in rules), weights.sum())
    joint = [[Fraction(int(each), int(weights.sum())) for each in own] for own in weights]
    distribution = FiniteDistribution(range(len(joint)), joint)
    assert distribution.bayes_risk(loss=loss) == risk
    estimate = distribution.estimate_bayes_risk(loss=loss)
    assert abs(Rational(estimate.value) - risk) <= estimate.error < 1e-15
    X, y = distribution.sample(10_000, rng=seed)
    assert weights[X[:, 0].astype(int), y].all()
    losses = loss[y, (distribution.eta(X) @ loss).argmin(axis=1)]
    assert abs(losses.mean() - float(risk)) <= 5.5 * stats.sem(losses) + 1e-12


def test_equal_points_are_merged():
    distribution = FiniteDistribution([0.0, 1, -0.0], [[0.3, 0], [0.1, 0.2], [0, 0.4]])
    assert distribution.points.tolist() == [[0], [1]]
    assert distribution.bayes_risk() == Rational(2, 5)


def test_from_data_takes_data_frames_and_any_labels():
    frame = pd.DataFrame({"a": [1, 1, 1, 2], "b": [True, True, True, False], "y": list("bbac")})
    distribution = FiniteDistribution.from_data(frame[["a", "b"]], frame["y"])
    assert distribution.classes == ("a", "b", "c")
    assert distribution.bayes_risk() == Rational(1, 4)
    np.testing.assert_allclose(distribution.eta([[1, 1]]), [[1 / 3, 2 / 3, 0]])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: FiniteDistribution([0], [[0.5, 0.6]]), "totals 11/10"),
        (lambda: FiniteDistribution([0], [[0.33] * 3]), "totals 99/100"),
        (lambda: FiniteDistribution([0], [[-0.5, 1.5]]), "negative entry -1/2"),
        (lambda: FiniteDistribution([0], [[np.nan, 1]]), "joint contains nan"),
        (lambda: FiniteDistribution([0, 1], [[0.5, 0.5]]), "one row for each point"),
        (lambda: FiniteDistribution([0, 1], [[0.5, 0.25], [0.25]]), "one row for each point"),
        (lambda: FiniteDistribution([np.nan], [[0.5, 0.5]]), "NaN or infinity in row 0"),
        (lambda: FiniteDistribution(["a"], [[0.5, 0.5]]), "not a table of real numbers"),
        (lambda: FiniteDistribution([2**60, 2**60 + 1], [[0.5, 0], [0, 0.5]]), "same double"),
        (lambda: FiniteDistribution([0], [[0.5, 0.5]]).eta([[1]]), "no posterior"),
        (lambda: FiniteDistribution.from_data([0, 1], [0]), "one label for each row"),
        (lambda: FiniteDistribution.from_data([0, 1], [0, 0]), "at least two classes"),
        (lambda: FiniteDistribution.from_data([0, 1], [0, np.nan]), "NaN or None"),
        (lambda: FiniteDistribution.from_data([0, 1], ["a", None]), "none missing"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.filterwarnings("error")
def test_from_data_warns_when_most_rows_are_unique():
    FiniteDistribution.from_data([0, 0, 1, 2], [0, 1, 0, 1])
    with pytest.warns(UserWarning, match="3 of the 5 rows of X are unique"):
        FiniteDistribution.from_data([0, 0, 1, 2, 3], [0, 1, 0, 1, 0])
