"""Lemmas about any number of classes are proved, and refuted once they are just false."""

import pytest
import sympy
from hypothesis import strategies as st
from sympy import Eq, Equivalent, IndexedBase, Max, Min, Rational, Sum, Symbol, log

from proofs_checks import Claim, Proof, Property, Statistical, best_constant, verify
from proofs_checks._notation.text import wrapped
from proofs_checks._notation.values import show_point
from tests.proofs_checks.proving.vector_lemmas import (
    LEMMAS,
    NUDGE,
    K,
    a,
    closed,
    collision,
    each,
    entropy,
    i,
    inner,
    k,
    lemma,
    m,
    p,
    total,
)
from theory import Every, Statement

UNPROVED = {"hellman_raviv"}
PATIENT = 120  # seconds, so that no verdict depends on the machine's speed
n = Symbol("n", integer=True)


def result_of(statement, **options):
    return verify(Claim("lemma", statement, **options), timeout=PATIENT).results[0]


@pytest.mark.parametrize("name", sorted(LEMMAS.keys() - UNPROVED))
def test_it_is_proved(name):
    result = result_of(lemma(name), evidence=Proof())
    assert result.status == "proved", result.explain()
    assert result.evidence[0].steps


@pytest.mark.parametrize("name", sorted(LEMMAS.keys() - {"adagrad"}))
def test_a_slightly_false_variant_is_refuted(name):
    statement = lemma(name, NUDGE)
    result = result_of(statement)
    assert result.status == "refuted", result.explain()
    assert statement.violated_at(result.counterexample) == statement.conclusion
    assert result.counterexample.get("K", 0) <= 2


def test_a_counterexample_names_each_entry():
    statement = Statement((*closed(p), K >= 2), collision > 1 / K)
    half = Rational(1, 2)
    assert result_of(statement).counterexample == {"K": 2, "p[1]": half, "p[2]": half}


def test_the_smallest_counterexample_may_be_large():
    """The entropy of 21 equal classes is the first above 3."""
    found = result_of(Statement(inner(p), entropy <= 3)).counterexample
    assert list(found) == ["K", *(f"p[{c}]" for c in range(1, 22))]
    assert show_point(found) == "K = 21, p[1..21] = 1/21"


def test_the_empty_range_is_a_counterexample():
    statement = Statement((n >= 0, Every(a[k] > 0, (k, 1, n))), Sum(a[k], (k, 1, n)) > 0)
    assert result_of(statement).counterexample == {"n": 0}


@pytest.mark.parametrize("index", [K + 1, 0])
def test_an_entry_outside_the_range_is_any_number(index):
    found = result_of(Statement(closed(p), p[index] >= 0)).counterexample
    assert found[str(p[sympy.sympify(index).subs(K, found["K"])])] < 0


def test_an_assumption_without_every_gets_a_hint():
    result = result_of(Statement((p[k] >= 0,), total(p[k]) >= 0))
    assert "about one k alone, unless it is inside Every" in result.evidence[0].detail


@pytest.mark.parametrize(
    ("statement", "detail"),
    [
        (Statement(closed(p), entropy <= log(K)), r"is not a real number at K = 2"),
        (Statement((each(p[k] > 1), Eq(total(p[k]), 1)), m > 0), "no point"),
        (Statement((), Equivalent(each(1 / a[k] > 0), each(1 / a[i] > 0, i))), "is 0 at K = 1"),
        (Statement((), total(sympy.Function("f")(a[k])) > 0), "f cannot be evaluated"),
    ],
    ids=["no value", "vacuous", "alike sides", "unknown function"],
)
def test_it_is_left_open_with_the_reason(statement, detail):
    result = verify(Claim("lemma", statement), max_examples=5).results[0]
    assert result.status == "inconclusive"
    assert detail in result.explain()


@pytest.mark.parametrize(
    "statement",
    [
        Statement((), Equivalent(total(a[k]) > 0, total(a[i], i) > 0)),
        Statement(each(a[k] > 0), total(Min(1, 1 / a[k])) > 0),
        Statement((), total(Max(0, Min(a[k], p[k]))) <= total(abs(a[k]))),
        Statement(Every(a[k] >= 0, (k, 1, 3)), (a[1] + a[2]) ** 2 <= Sum(a[k], (k, 1, 3)) ** 2),
        Statement((), total(IndexedBase("w", positive=True)[k] ** 2) > 0),
    ],
    ids=["alike sides", "pole in a Min", "kink in a kink", "fixed length", "declared"],
)
def test_other_ways_to_write_a_lemma_are_proved(statement):
    assert result_of(statement).status == "proved"


@pytest.mark.parametrize(
    ("assuming", "scope"),
    [
        ((), "every K"),
        (m > 0, "every K"),
        (K <= 3, "every K that the assumptions allow"),
        ((each(p[k] >= 1), total(p[k]) <= 3), "every K that the assumptions allow"),
    ],
)
def test_the_scope_admits_that_assumptions_may_limit_the_length(assuming, scope):
    (outcome,) = result_of(Statement(assuming, total(p[k]) <= total(abs(p[k])))).evidence
    assert (outcome.status, outcome.scope) == ("proved", scope)


def test_the_proof_can_be_read():
    (outcome,) = result_of(lemma("collision")).evidence
    assert outcome.scope == "every K that the assumptions allow"
    assert "  Let t = 1/K." in outcome.steps
    assert any(line.startswith("  For each k from 1 to K: ") for line in outcome.steps)


def test_it_prints_as_a_textbook_would():
    assert wrapped(lemma("collision")) == (
        "if K integer, K > 0, (p[k] >= 0 for each k = 1..K), sum(p[k] for k = 1..K) = 1 "
        "then sum(p[k]^2 for k = 1..K) >= 1/K"
    )


@pytest.mark.parametrize(("spoilt", "status"), [(1, "passed"), (2, "refuted")])
def test_a_property_gives_a_list(spoilt, status):
    def observe(_, counts):
        return {K: len(counts), p: [Rational(x, spoilt * sum(counts)) for x in counts]}

    evidence = Property(st.lists(st.integers(1, 9), min_size=1), observe)
    result = result_of(lemma("collision"), evidence=evidence)
    assert result.status == status
    assert result.counterexample in (None, {"K": 1, "p[1]": Rational(1, 2)})


@pytest.mark.parametrize(("share", "status"), [(0.4, "passed"), (0.1, "refuted")])
def test_a_sampled_mean_is_held_against_a_known_vector(share, status):
    evidence = Statistical(
        lambda _, rng, size: rng.random(size), bounds=(0, 1), known=lambda _: {K: 2, p: [share] * 2}
    )
    assert result_of(Statement((), m <= total(p[k])), evidence=evidence).status == status


def test_best_constant_says_that_it_takes_no_vector():
    with pytest.raises(ValueError, match="has a vector or an Every"):
        best_constant(Statement(closed(p), collision <= m), m)
