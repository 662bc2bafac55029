"""At a point, Coq proves a translated formula if SymPy finds it true, and refutes it if not."""

from itertools import product

import pytest
import sympy
from sympy import Eq, Equivalent, Implies, Max, Min, Ne, Piecewise, Rational, Sum, Symbol, sqrt

from proofs_checks.formal._translator import UntranslatableError, binders, implication, proposition
from theory import Statement

x, y, value = sympy.symbols("x y value", real=True)
k, i = sympy.symbols("k i", integer=True, nonnegative=True)
z, base = Symbol("z", integer=True), Symbol("base", positive=True)

POINT = {x: Rational(-3, 2), y: 4, k: 3, z: -2, base: 4}
TERMS = [
    x - y - Rational(2, 3),
    -x - y,
    x - 2 * (y - z) * x,
    x / y / z,
    x**3 + y**-2,
    sqrt(y) + y ** Rational(-3, 2),
    x**z + x ** (k - 5) + y ** (2 * k * z + 11),
    base ** (x + 2),
    abs(x) + abs(y),
    Min(x, y, z) - 3 * Max(x, y, k),
    Piecewise((1, x > y), (2, Eq(x, y)), (3, y >= 4), (5, True)),
    Piecewise((1, y < 4), (2, x <= z), (3, True)),
    sympy.binomial(k, 2) + sympy.binomial(2, k),
    Sum(i**2 * x**i * sympy.binomial(k, i), (i, 0, k)),
]
RELATIONS = [x < y, x <= y, x > y, x >= y, Eq(x, y), Ne(x, y)]
CONNECTIVES = [
    (x > 0) & (y > 0),
    (x > 0) | (y > 0),
    ~((x > 0) & (y > 0)),
    Implies(x > 0, y > 0),
    Implies(Implies(x > 0, y > 0), x > 0),
    Equivalent(x > 0, y > 0),
]

PREAMBLE = """
From BayesProof Require Import Sums.
Lemma root_of_four : sqrt 4 = 2. Proof. apply sqrt_lem_1; lra. Qed.
Lemma power_of_four e : e = / 2 -> Rpower 4 e = 2.
Proof. intros ->. rewrite Rpower_sqrt, root_of_four; lra. Qed.
Ltac evaluate :=
  simpl; unfold choose, C; simpl; rewrite ?root_of_four, ?power_of_four by lra;
  repeat destruct (Req_EM_T _ _); repeat destruct (Rlt_dec _ _); by_cases; lra.
"""


def have_coq_agree(build, cases):
    script = [PREAMBLE]
    for number, (statement, point, holds) in enumerate(cases):
        arguments = " ".join(f"({point[symbol]})" for symbol in statement.symbols)
        script += [
            f"Definition f{number} {binders(statement)} := {implication(statement)}.",
            f"Goal {'' if holds else '~'} f{number} {arguments}. unfold f{number}. evaluate. Qed.",
            'Goal True. idtac "agreed". Abort.',
        ]
    assert build.ask("\n".join(script)).split() == ["agreed"] * len(cases)


def test_terms_have_sympys_values(compiled):
    cases = [
        (Statement((), Eq(term, value)), POINT | {value: term.subs(POINT).doit() + off}, off == 0)
        for term, off in product(TERMS, (0, 1))
    ]
    have_coq_agree(compiled, cases)


def test_formulas_have_sympys_truth_tables(compiled):
    points = [{x: a, y: b} for a, b in product((-1, 1), repeat=2)]
    cases = [
        (Statement((), formula), point, bool(formula.subs(point)))
        for formula, point in product(RELATIONS + CONNECTIVES, points)
    ]
    have_coq_agree(compiled, cases)


def test_assumptions_and_declared_signs_are_premises(compiled):
    statement = Statement((x > 0,), x > base)
    points = [(1, 2, False), (-1, 2, True), (1, 0, True)]
    have_coq_agree(compiled, [(statement, {x: a, base: b}, holds) for a, b, holds in points])


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        (sympy.exp(x) > x, "not on the translator's list"),
        (Equivalent(x > 0, y > 0, x > y), "not on the translator's list"),
        (Piecewise((1, x > 0)) > y, "not on the translator's list"),
        (Sum(x**i, (i, 1, k)) > y, "not on the translator's list"),
        (Symbol("n", even=True) > x, "not on the translator's list"),
        (x**y > 0, "not declared positive"),
        (sympy.binomial(k - 1, 2) > x, "a count must be"),
        (Symbol("sqrt", real=True) > 0, "rename the symbol"),
        (Symbol("a) (b", real=True) > 0, "rename the symbol"),
        (Sum(i, (i, 0, k)) > Symbol("i", real=True), "two different symbols"),
    ],
    ids=str,
)
def test_what_coq_might_read_otherwise_is_refused(formula, reason):
    with pytest.raises(UntranslatableError, match=reason):
        proposition(Statement((), formula))
