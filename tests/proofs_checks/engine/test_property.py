import importlib
import math

import pytest
from hypothesis import strategies as st
from sympy import Rational, symbols, true

from proofs_checks import Claim, Proof, Property, verify
from theory import Statement

x = symbols("x", real=True)
SMALL = Statement((x >= 0,), x < 100)


def identity(subject, case):
    return {x: case}


def check(cases, observe=identity, statement=SMALL, rng=0, **options):
    claim = Claim("c", statement, evidence=Property(cases, observe, **options))
    return verify(claim, rng=rng).results[0]


def test_a_failure_shrinks():
    result = check(st.integers(0))
    assert (result.status, result.counterexample) == ("refuted", {"x": 100})
    assert (result.evidence[0].formula, result.evidence[0].case) == ("x < 100", "100")


def test_a_false_assumption_refutes_even_a_proved_statement():
    statement = Statement((x >= 0,), x**3 + 1 > x)
    evidence = (Proof(), Property(st.integers(), identity))
    result = verify(Claim("c", statement, evidence=evidence)).results[0]
    assert (result.status, result.evidence[1].formula) == ("refuted", "x >= 0")


def test_listed_cases_examples_and_several_observations_are_all_checked():
    assert check([1, 2, 3]).evidence[0].scope == "3 cases"
    assert check([*range(100)] * 3 + [100]).status == "refuted"
    assert check(st.just(1), examples=[500]).counterexample == {"x": 500}
    assert check([1], lambda subject, case: ({x: each} for each in (1, 200))).status == "refuted"


def test_floats_are_compared_exactly():
    assert check([0.1], statement=Statement((), x <= Rational(1, 10))).status == "refuted"


@pytest.mark.parametrize("value", [math.nan, math.inf])
def test_nan_and_infinity_refute(value):
    assert check([value], statement=Statement((), x > 0)).status == "refuted"


@pytest.mark.parametrize(
    "options",
    [
        {"cases": []},
        {"cases": st.integers().filter(lambda case: False)},
        {"cases": st.integers(), "observe": lambda subject, case: []},
        {"cases": [0], "statement": Statement((), 1 / x > 0)},
        {"cases": [0], "statement": Statement((), true)},
        {"cases": [0], "statement": Statement((x >= 0,), x**2 >= 0)},
    ],
)
def test_a_check_that_checked_nothing_is_inconclusive(options):
    assert check(**options).status == "inconclusive"


@pytest.mark.parametrize(
    ("observe", "message"),
    [
        (lambda subject, case: 1 / 0, "ZeroDivisionError"),
        (lambda subject, case: {}, "No value for x"),
        (lambda subject, case: None, "Return a dict"),
        (lambda subject, case: {x: "1"}, "not a finite real number"),
    ],
)
def test_an_observation_that_breaks_is_an_error(observe, message):
    result = check(st.integers(), observe)
    assert result.status == "error"
    assert message in result.evidence[0].detail


def test_code_that_fails_only_once_is_still_refuted():
    answers = iter([500])
    assert check(st.integers(), lambda subject, case: {x: next(answers, 1)}).status == "refuted"


def test_a_seed_gives_the_same_cases_whatever_is_imported(tmp_path, monkeypatch):
    def cases(rng):
        seen = []
        check(st.integers(), lambda subject, case: seen.append(case) or {x: 0}, rng=rng, effort=3)
        return seen

    before = cases(1)
    (tmp_path / "many_literals.py").write_text(f"NUMBERS = {list(range(10**6, 10**6 + 300))}")
    monkeypatch.syspath_prepend(tmp_path)
    importlib.import_module("many_literals")
    assert cases(1) == before != cases(2)
