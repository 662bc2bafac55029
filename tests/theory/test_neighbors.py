from fractions import Fraction
from functools import partial
from itertools import product
from math import prod

import mpmath
import pandas as pd
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational

from theory import (
    FiniteDistribution,
    NoClosedFormError,
    SymbolicDistribution,
    histogram_risk,
    knn_limit_risk,
    named,
)

x, z = sp.symbols("x z")
LINEAR = named("linear")
THREE = SymbolicDistribution([(1 - x) ** 2, 2 * x * (1 - x), x**2], x)


def test_reference_values():
    risks = [knn_limit_risk(LINEAR, k) for k in (1, 3, 5)]
    assert risks == [Rational(1, 3), Rational(3, 10), Rational(2, 7)]


@pytest.mark.parametrize(("k", "excess"), [(1, 0.0946), (5, 0.0353), (25, 0.0077)])
def test_reference_excess_risks_on_a_sine(k, excess):
    sine = named("sine", amplitude=0.4, frequency=1)
    assert float(knn_limit_risk(sine, k) - sine.bayes_risk()) == pytest.approx(excess, abs=5e-5)


def test_the_reference_point_at_which_three_neighbours_do_worst():
    constant = SymbolicDistribution(Rational(29, 128), x)
    assert 1.3155 < knn_limit_risk(constant, 3) / constant.bayes_risk() < 1.3156


@pytest.mark.parametrize("k", [2, 101, 1000, 99_999])
def test_any_k_on_the_line(k):
    odd = k - 1 + k % 2
    risk = Rational(odd + 3, 4 * (odd + 2))
    assert knn_limit_risk(LINEAR, k, exact=False) == pytest.approx(float(risk), abs=1e-12)
    assert k > 200 or knn_limit_risk(LINEAR, k) == risk


@settings(max_examples=60)
@given(st.data(), st.integers(2, 3), st.integers(1, 4), st.sampled_from(["last", "first"]))
def test_it_equals_the_mean_over_every_sequence_of_votes(data, K, k, ties):
    row = st.lists(st.integers(0, 4), min_size=K, max_size=K)
    weights = data.draw(st.lists(row.filter(any), min_size=1, max_size=3))
    loss = data.draw(st.lists(row, min_size=K, max_size=K))
    joint = [[Fraction(each, sum(map(sum, weights))) for each in own] for own in weights]
    risk = 0
    for own, votes in product(joint, product(range(K), repeat=k)):
        totals = [sum(loss[vote][a] for vote in votes) for a in range(K)]
        decision = [a for a in range(K) if totals[a] == min(totals)][-(ties == "last")]
        chance = prod(own[vote] / sum(own) for vote in votes)
        risk += chance * sum(p * loss[true][decision] for true, p in enumerate(own))
    distribution = FiniteDistribution(range(len(joint)), joint)
    assert knn_limit_risk(distribution, k, loss=loss, ties=ties) == risk
    assert abs(knn_limit_risk(distribution, k, loss=loss, ties=ties, exact=False) - risk) < 1e-12


@pytest.mark.parametrize(
    "distribution",
    [THREE, named("holder"), named("xor"), SymbolicDistribution(x * z, [x, z])],
    ids=str,
)
def test_floats_equal_the_closed_form(distribution):
    exact = knn_limit_risk(distribution, 6)
    assert knn_limit_risk(distribution, 6, exact=False) == pytest.approx(float(exact), abs=1e-12)
    assert exact > distribution.bayes_risk()


def test_normal_classes_get_quadrature():
    risk = mpmath.quad(lambda t: mpmath.npdf(t - 2) / (1 + mpmath.exp(4 * t)), [-10, 0, 2, 12])
    assert knn_limit_risk(named("twonorm"), 1, exact=False) == pytest.approx(float(risk), abs=1e-12)
    with pytest.raises(NoClosedFormError, match="exact=False"):
        knn_limit_risk(named("twonorm"), 1)


def test_a_rough_float_comes_with_a_warning():
    with pytest.warns(RuntimeWarning, match="accurate only to"):
        knn_limit_risk(named("fukunaga_i_4i"), 1, exact=False)


@pytest.mark.parametrize(
    ("distribution", "k", "message"),
    [
        (LINEAR, 0, "k is 0"),
        (LINEAR, 2.5, "k is 2.5"),
        (LINEAR, 1001, "exact=False"),
        (LINEAR, 10**9, "bayes_risk"),
        (THREE, 500, "6,000 outcomes"),
        (None, 1, "Give a Distribution"),
    ],
)
def test_bad_requests_are_refused(distribution, k, message):
    with pytest.raises(ValueError, match=message):
        knn_limit_risk(distribution, k)


def test_a_labelled_loss_is_read_by_its_labels():
    table = FiniteDistribution.from_data([[0]] * 4, ["bad", "good", "good", "good"])
    frame = pd.DataFrame([[0, 1], [5, 0]], index=["good", "bad"], columns=["good", "bad"])
    for risk in (partial(knn_limit_risk, table, 3), partial(histogram_risk, table, 3, 1)):
        assert risk(loss=frame) == risk(loss=[[0, 5], [1, 0]]) != risk(loss=frame.to_numpy())
