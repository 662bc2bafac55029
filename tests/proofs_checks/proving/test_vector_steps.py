"""The checker refuses each step that would lead from valid goals to a false one."""

import time

import pytest
import sympy as sp
from sympy import Eq, Ge, Gt, Sum, Symbol, log

from proofs_checks._engine.proving.algebra.clock import proving_until
from proofs_checks._engine.proving.algebra.polynomials import StuckError
from proofs_checks._engine.proving.vectors import steps
from proofs_checks._engine.proving.vectors.checking import follows, goals
from proofs_checks._engine.proving.vectors.finding.finder import find
from proofs_checks._engine.proving.vectors.goals import standard
from tests.proofs_checks.proving.vector_lemmas import K, M, a, each, i, j, k, lemma, p, total
from theory import Every, Statement

n, new = Symbol("n", integer=True), Symbol("new", integer=True)
STANDARD = Symbol("\0" + "0", integer=True)
SUM, LONGER = standard(total(a[k])), standard(Sum(a[k], (k, 1, K + 1)))


@pytest.fixture(autouse=True)
def _clock():
    with proving_until(time.monotonic() + 600):
        yield


def termwise(*sums, relation=Ge, index=new, apart=None):
    return steps.Termwise(tuple((sp.S.One, x) for x in sums), sp.S.Zero, relation, index, apart)


@pytest.mark.parametrize(
    "step",
    [
        steps.Open(j),
        steps.Open(Symbol("new", integer=True, positive=True)),
        steps.Open(STANDARD),
        steps.Induction(K),
        steps.Let(Symbol("j", real=True), sp.S.One),
        steps.Let(Symbol("t", real=True), Symbol("t", real=True) + 1),
        steps.Use(standard(each(a[k] > 1)), j),
        steps.Use(standard(each(a[k] > 0)), STANDARD),
        steps.Have(Every(Eq(Sum(STANDARD, (i, 1, 2)), 2), (j, 1, 1))),
        steps.Numbers((a[j] > 1,), ()),
        steps.Same(a[j], p[j]),
        steps.Swap(standard(Sum(M[i, k], (i, 1, k), (k, 1, K)))),
        termwise(SUM, LONGER),
        termwise(SUM, index=j),
        termwise(SUM, relation=sp.Ne),
        termwise(standard(sp.Product(a[k], (k, 1, K)))),
    ],
    ids=lambda step: type(step).__name__,
)
def test_a_step_that_does_not_apply_is_refused(step):
    (goal,) = goals(Statement((each(a[k] > 0), j >= 1), each(a[k] <= a[j])))
    with pytest.raises(StuckError):
        step.premises(goal)


@pytest.mark.parametrize(
    "step",
    [
        termwise(standard(Sum(a[k] ** 2, (k, 1, n)))),
        termwise(standard(Sum(a[k] ** 2 + 1, (k, 2, K))), relation=Gt),
        termwise(standard(total(a[k] ** 2 + 1)), relation=Gt, apart=sp.S.One),
        termwise(standard(total(a[k] ** 2)), apart=n),
        steps.Use(standard(each(a[k] > 0)), K + 1),
        steps.Split(SUM, K + 1),
        steps.Swap(standard(total(total(log(M[i, k])), i))),
    ],
    ids=["backwards", "empty", "empty without one", "apart outside", "use", "split", "no value"],
)
def test_a_step_outside_its_range_leaves_a_goal_that_cannot_be_shown(step):
    (goal,) = goals(Statement(each(a[k] > 0), a[1] > 1))
    assert not all(find(each, False) for each in step.premises(goal)[:-1])


def test_a_proof_does_not_fit_a_false_goal():
    true, false = (goals(lemma("collision", nudge))[-1] for nudge in (sp.S.Zero, sp.S.One))
    tree = find(true)
    assert follows(true, tree)
    assert not follows(false, tree)
    assert not follows(true, steps.Tree(tree.step, tree.branches[:-1]))


def test_a_sum_is_no_fact_until_its_terms_have_values():
    first, *_ = goals(Statement(total(log(a[k])) > 0, sp.true))
    assert not any(each.has(Sum) for each in first.facts)
