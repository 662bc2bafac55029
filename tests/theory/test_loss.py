import numpy as np
import pytest
import sympy as sp
from sympy import Rational

from theory import bayes_decisions, conditional_risks

eta, a, b = sp.symbols("eta a b", positive=True)


def test_the_loss_is_indexed_true_then_predicted():
    assert conditional_risks([1 - eta, eta], loss=[[0, a], [b, 0]]) == (b * eta, a * (1 - eta))


@pytest.mark.parametrize("form", [list, np.array, np.float32, sp.Matrix])
def test_a_tie_between_typed_decimals_is_exact(form):
    assert bayes_decisions([0.75, 0.25], loss=form([[0, 0.1], [0.3, 0]])) == (0, 1)


def test_a_gap_too_small_for_doubles_decides():
    gap = Rational(1, 10**40)
    assert bayes_decisions([sp.S.Half + gap, sp.S.Half - gap]) == (0,)
    assert bayes_decisions([1 - 1 / sp.sqrt(2), sp.sqrt(2) / 2]) == (1,)


@pytest.mark.parametrize(
    ("posterior", "loss", "message"),
    [
        ([0.5, 0.6], None, "totals 11/10"),
        ([-0.1, 1.1], None, "negative"),
        ([float("nan"), 1], None, "posterior contains nan"),
        (0.3, None, r"\[1 - eta, eta\]"),
        ([eta, 2 - eta], None, "not a probability vector"),
        ([1 - eta, eta], None, "depends on the sign"),
        ([0.5, 0.5], np.eye(3), r"shape \(3, 3\).*2 x 2"),
        ([0.5, 0.5], [[0, 1], [1]], "2 x 2"),
        ([0.5, 0.5], [[0, sp.oo], [1, 0]], "finite"),
        ([0.5, 0.5], [[0, "1"], [1, 0]], "type str"),
    ],
)
def test_bad_input_is_refused(posterior, loss, message):
    with pytest.raises(ValueError, match=message):
        bayes_decisions(posterior, loss=loss)
