"""Statements about vectors: what they mean at a point, and what they refuse."""

import pickle
from fractions import Fraction

import numpy as np
import pytest
import sympy
from sympy import Eq, Idx, Implies, IndexedBase, Piecewise, Product, Rational, Sum, Symbol, log, oo

from theory import Every, Statement
from theory.statements import decision, neighbors, plug_in

p, a, M = (IndexedBase(name, real=True) for name in "paM")
i, j, k, n = sympy.symbols("i j k n", integer=True)
K = Symbol("K", integer=True, positive=True)
NONNEGATIVE, WHOLE = Every(p[k] >= 0, (k, 1, K)), Eq(Sum(p[k], (k, 1, K)), 1)
COLLISION = Statement((NONNEGATIVE, WHOLE), Sum(p[k] ** 2, (k, 1, K)) > 1 / K)
HALF = Rational(1, 2)


def holds(formula, **values):
    return Statement((), formula).violated_at(values) is None


@pytest.mark.parametrize(
    "values",
    [
        {p: [0.5, 0.5]},
        {"p": np.array([0.5, 0.5])},
        {"p": sympy.Matrix([HALF, HALF])},
        {p: {1: Fraction(1, 2), 2: HALF}},
        {"p[1]": HALF, p[2]: HALF},
    ],
    ids=["list", "array", "column", "dict", "entries"],
)
def test_each_way_to_give_a_vector(values):
    assert COLLISION.violated_at({K: 2} | values) == COLLISION.conclusion


def test_it_names_the_assumption_that_fails():
    assert COLLISION.violated_at({K: 2, p: [-1, 2]}) == NONNEGATIVE
    assert COLLISION.violated_at({K: 2, p: [1, 1]}) == WHOLE
    assert COLLISION.violated_at({K: 2, p: [1, 0]}) is None
    assert COLLISION.symbols == (K,)


def test_a_list_fills_the_range_that_is_read():
    assert holds(Eq(Sum(k * a[k], (k, 0, n - 1)), 7), n=2, a=[5, 7])
    assert holds(Eq(Sum(k * a[k], (k, 1, n)), 19), n=2, a=[5, 7])
    assert holds(Eq(Sum(a[k] - a[k - 1], (k, 1, n)), 6), n=2, a=[1, 9, 7])
    assert holds(Eq(Sum(i * M[i, k], (i, 1, 2), (k, 0, n)), 17), n=1, M=np.array([[1, 2], [3, 4]]))
    assert holds(Eq(Sum(a[k], (k, 1, n)), 0), n=0, a=[])
    assert holds(Eq(Sum(M[i, k], (k, i + 1, K), (i, 1, K)), 7), K=3, M=[[1, 2], [100, 4]])
    assert holds(Eq(Sum(a[(k - 2) ** 2], (k, 1, 3)), 15), a=[1, 7])
    assert holds(Eq(Sum(k * a[k], (k, 1, n)), 5), n=-2, a=[5, 7])


@pytest.mark.parametrize(
    ("formula", "values", "message"),
    [
        (NONNEGATIVE, {K: 2, p: [1, 1, -1]}, "p has 3 values, but .* entries 1 to 2"),
        (NONNEGATIVE, {K: 2, p: [1]}, "p has 1 values, but .* entries 1 to 2"),
        (Sum(p[k], (k, 2, K)) > 0, {K: 3, p: [1, 2, 3]}, "entries 2 to 3"),
        (Every(Implies(k >= 2, a[k] >= a[k - 1]), (k, 1, K)), {K: 2, a: [2, 1]}, "0 to 2"),
        (p[j] <= HALF, {j: 1, p: [0.25, 0.75]}, "No range .* at which index a list for p starts"),
        (NONNEGATIVE, {K: 2, p: {1: 1}}, r"No value for p\[2\]"),
        (NONNEGATIVE, {K: 1, p: 1}, "where its indices call for a list"),
        (NONNEGATIVE, {K: 1, p: [[1]]}, "where its indices call for a number"),
        (NONNEGATIVE, {K: 1, p: {"a": 1}}, "is no index of p"),
        (NONNEGATIVE, {K: 2, p: [0, 0], p[1]: 5}, r"p\[1\] is given twice"),
        (Sum(p[k**2], (k, 1, K)) > 0, {K: 10**9, p: [1]}, "too long for a list"),
    ],
)
def test_values_that_might_be_misread_are_refused(formula, values, message):
    with pytest.raises(ValueError, match=message):
        Statement((), formula).violated_at(values)


def test_a_dict_serves_where_the_range_is_too_long_for_a_list():
    assert holds(Eq(Sum(a[k**2], (k, 1, n)), 2500), n=2500, a={x**2: 1 for x in range(1, 2501)})


def test_an_empty_range_is_true_and_a_backward_sum_counts_negatively():
    assert holds(Every(a[k] > a[k] + 1, (k, 1, n)), n=0)
    assert holds(Every(a[k] < 0, (k, 1, n)), n=-3)
    assert holds(Eq(Sum(a[k], (k, 1, n)), -5), n=-1, a={0: 5})


def test_a_false_case_outweighs_one_without_a_value():
    positive = Every(log(a[k]) > 0, (k, 1, 2))
    assert not holds(positive, a=[0, 1])
    with pytest.raises(ArithmeticError):
        holds(positive, a=[0, 2])


def test_a_declaration_is_a_premise_about_every_entry():
    w = IndexedBase(Symbol("w"), positive=True)
    statement = Statement((), Sum(w[k], (k, 1, K)) > 1)
    assert statement.violated_at({K: 2, w: [3, 0]}) == statement.premises[-1]
    assert pickle.loads(pickle.dumps(statement)).premises == statement.premises


def test_every_binds_its_index():
    every = Every(p[k] <= p[j], (k, 1, K))
    assert k not in every.free_symbols
    assert every.subs(k, 3) == every
    assert every.subs(K, 3) == Every(p[k] <= p[j], (k, 1, 3))
    assert not holds(every.subs(j, k), K=2, k=1, p=[0, 1])
    assert (
        sympy.latex(NONNEGATIVE) == r"\left(\forall k \in \{1, \dots, K\} :\; {p}_{k} \geq 0\right)"
    )


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Every(p[k] == 0, (k, 1, K)), "not a SymPy formula"),
        (lambda: Every(p[k] > 0), "Give each as"),
        (lambda: Every(p[k] > 0, (k, K)), "Give each as"),
        (lambda: Statement((), Every(p[k] > 0, (k, 1, oo))), "has no end"),
        (lambda: Statement((), Sum(p[k], (k, 1, oo)) > 0), "has no end"),
        (lambda: Statement((), Sum(p[k], (k, 1, Symbol("N"))) > 0), "N is in an index, or in an"),
        (lambda: Statement((), p[a[1]] > 0), r'IndexedBase\("a", integer=True\)'),
        (lambda: Statement((), p[Idx("l")] > 0), "is an Idx"),
        (lambda: Statement((), p[1] > p[1, 2]), "different numbers of indices"),
        (lambda: Statement((), p[1] > p), "has no index"),
        (lambda: Statement((), p[1] > Symbol("p")), "are named p"),
        (lambda: Statement((), p[1] > Symbol("p[1]")), r"are named p\[1\]"),
        (lambda: Statement((), IndexedBase("z", prime=True)[1] > 2), "no checker can see"),
    ],
)
def test_what_has_no_clear_meaning_is_refused(build, message):
    with pytest.raises((TypeError, ValueError), match=message):
        build()


def test_sympy_keeps_a_case_inside_its_own_sum():
    rank = Sum(Piecewise((1, a[k] > a[i]), (0, True)), (k, 1, K))
    formula = Eq(Sum(rank * (rank - K), (i, 1, K)), -1)
    assert Statement((), formula).symbols == (K,)
    assert holds(formula, K=2, a=[0, 1])
    count = Sum(Piecewise((1, a[k] > 0), (0, True)), (k, 1, K))
    assert not holds(Sum(a[k] * count, (k, 1, K)) >= 0, K=2, a=[-1, HALF])
    assert Statement((), Piecewise((1, count > 0), (0, True)) > 0).symbols == (K,)


def test_sympy_does_not_take_an_empty_product_for_zero():
    assert not holds(Product(0, (k, 1, n)) <= 0, n=0)
    assert (Product(IndexedBase("g", nonnegative=True)[k], (k, 1, n)) >= 0) is not sympy.true


@pytest.mark.parametrize("weights", [(1, 1, 1), (3, 1, 0), (1, 4, 4)])
def test_the_statements_for_one_number_of_classes_hold_where_the_general_ones_do(weights):
    shares = [Fraction(each, sum(weights)) for each in weights]
    named = {f"{letter}_{c}": x for letter in "prw" for c, x in enumerate(shares)}
    named |= {f"q_{c}": 1 for c in range(3)} | {"d_0": -1, "d_1": 2, "d_2": -1}
    written_out = (
        decision.argmin_eq_argmax,
        decision.bayes_le_any_rule,
        decision.risks_reverse_posterior,
        neighbors.cover_hart,
        plug_in.regret_le_loss_gap_times_error,
    )
    assert [each(3).violated_at(named) for each in written_out] == [None] * 5
    general = {"K": 3, "j": 1 + shares.index(max(shares)), "p": shares}
    assert neighbors.general_cover_hart.violated_at(general) is None
    assert decision.general_argmin_eq_argmax.violated_at(general) is None
