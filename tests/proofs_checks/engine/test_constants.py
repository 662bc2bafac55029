import pytest
from sympy import Min, Piecewise, Rational, S, Symbol, exp, symbols

from proofs_checks import best_constant
from theory import Statement

c, x, eta, eta_hat = symbols("c x eta eta_hat", real=True)
UNIT = (eta >= 0, eta <= 1)


def refutes(best, statement, end):
    return statement.violated_at(best.witness | {"c": end}) == statement.conclusion


def test_the_plug_in_constant_is_two():
    excess = Piecewise((1 - eta, eta_hat >= S.Half), (eta, True)) - Min(eta, 1 - eta)
    statement = Statement(UNIT, excess <= c * abs(eta - eta_hat))
    best = best_constant(statement, c)
    assert (best.status, best.value, best.high) == ("proved", 2, 2)
    assert 0 < best.high - best.low < 3e-9
    assert refutes(best, statement, best.low)


def test_three_neighbors_against_the_bayes_risk():
    votes_one = eta**3 + 3 * eta**2 * (1 - eta)
    risk = eta * (1 - votes_one) + (1 - eta) * votes_one
    statement = Statement(UNIT, risk <= c * Min(eta, 1 - eta))
    best = best_constant(statement, c)
    assert best.status == "proved"
    assert best.low < (17 + 7 * S(7) ** S.Half) / 27 <= best.high == best.value
    assert best.high - best.low < 2e-9
    assert refutes(best, statement, best.low)


def test_a_lower_bound_gets_its_greatest_constant():
    statement = Statement((x > 0, c > 0), x + 1 / (9 * x) >= c)
    best = best_constant(statement, c)
    assert (best.status, best.value, best.low) == ("proved", Rational(2, 3), Rational(2, 3))
    assert refutes(best, statement, best.high)


def test_an_integer_constant_stays_an_integer():
    whole = Symbol("c", integer=True)
    best = best_constant(Statement(UNIT, 45 * eta * (1 - eta) <= whole), whole)
    assert (best.status, best.low, best.value) == ("proved", 11, 12)


@pytest.mark.parametrize(("parity", "value"), [("even", 102), ("odd", 101)])
def test_a_constant_keeps_its_parity(parity, value):
    whole = Symbol("c", **{parity: True})
    best = best_constant(Statement(UNIT, 101 * eta <= whole), whole)
    assert (best.status, best.low, best.value) == ("proved", value - 2, value)


@pytest.mark.parametrize(("bound", "value"), [(1 / c, 4), (1 / c**2, 2)], ids=str)
def test_a_pole_is_not_taken_for_the_boundary(bound, value):
    best = best_constant(Statement(UNIT, eta * (1 - eta) <= bound), c)
    assert (best.status, abs(best.value)) == ("proved", value)
    assert best.high - best.low < 1e-8


def test_a_wide_bracket_is_inconclusive():
    best = best_constant(Statement((*UNIT, (c <= 1) | (c >= 9)), 5 * eta <= c), c)
    assert (best.status, best.value) == ("inconclusive", None)
    assert best.low < 5 < best.high


def test_a_searched_constant_is_only_tested():
    best = best_constant(Statement((x >= 0,), exp(x) >= 1 + x + c * x**2), c)
    assert (best.status, best.value) == ("passed", S.Half)


def test_a_bracket_that_hides_a_better_constant_is_not_proved():
    best = best_constant(Statement(UNIT, (c >= eta) | (c <= -7)), c)
    assert (best.status, best.value) == ("passed", 1)
    assert "not ruled out" in best.detail


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        (Statement((), x <= c), "fails at every"),
        (Statement((), x**2 + c**2 >= 2 * c * x), "holds at every"),
        (Statement((x > 1, x < 0), x <= c), "vacuous"),
    ],
)
def test_no_bracket_is_inconclusive(statement, reason):
    best = best_constant(statement, c)
    assert (best.status, best.value) == ("inconclusive", None)
    assert reason in best.detail


def test_a_foreign_symbol_is_refused():
    with pytest.raises(ValueError, match="not one of the statement's symbols"):
        best_constant(Statement((), x <= c), eta)
