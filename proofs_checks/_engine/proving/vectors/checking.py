"""The goals that make a statement about vectors true, and the replay of their proofs.

A goal's sums leave out the terms that have no value, and the statement's own do not. So an
assumption becomes a fact only once each term of its sums is shown to have a value.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import sympy as sp
from sympy.logic.boolalg import Boolean, Equivalent

from proofs_checks._engine.proving.algebra.polynomials import StuckError
from proofs_checks._engine.proving.checker import is_admissible
from proofs_checks._engine.proving.reading import check_names
from proofs_checks._engine.proving.vectors.goals import (
    SERIES,
    Goal,
    has_every,
    implies,
    in_order,
    standard,
)
from proofs_checks._engine.proving.vectors.steps import STEPS, Tree
from proofs_checks._engine.witnesses import Assignment
from theory import Every, Statement
from theory._trees import assemble, negation
from theory._vectors import BINDERS, parts, size, unfolded

_ALWAYS_VALUED = (
    *(sp.Symbol, sp.Rational, sp.Indexed, sp.Add, sp.Mul, sp.Abs, sp.Min, sp.Max, sp.exp, sp.Tuple),
    *(sp.Rel, sp.And, sp.Or, sp.Not, sp.Implies, Equivalent, type(sp.true), sp.Sum, Every),
)


def is_proof(statement: Statement, point: Assignment, trees: Sequence[Tree]) -> bool:
    """Whether the point meets the assumptions, and the trees show each goal in turn."""
    return is_admissible(statement, point) and _all_follow(goals(statement), trees)


def follows(goal: Goal, tree: Tree) -> bool:
    try:
        return type(tree.step) in STEPS and _all_follow(tree.step.premises(goal), tree.branches)
    except StuckError:
        return False


def _all_follow(goals: Sequence[Goal], trees: Sequence[Tree]) -> bool:
    return len(goals) == len(trees) and all(map(follows, goals, trees))


def goals(statement: Statement) -> list[Goal]:
    """The last has the conclusion as its claim. The others give the statement a value."""
    check_names(statement)
    premises, conclusion = list(map(standard, statement.premises)), standard(statement.conclusion)
    later = sorted((x for x in premises if any(True for _ in _on_terms(x))), key=size)
    known, found = Goal(tuple(x for x in premises if x not in later), conclusion), list[Goal]()
    for formula in later:
        found += map(known.showing, _on_terms(formula))
        known = known.given(formula)
    found += (known.showing(x) for each in statement.assuming for x in _on_cases(standard(each)))
    found += map(known.showing, _on_terms(conclusion))
    return [*dict.fromkeys(found), known]


def _has_value(node: sp.Basic) -> bool:
    """Whether it plainly has one everywhere."""
    return all(
        isinstance(x, _ALWAYS_VALUED) or (x.is_Pow and x.exp.is_Integer and x.exp > 0)
        for x in parts(node)
    )


def _inside(node: Any, needs: Any) -> Iterator[Boolean]:
    """Yield what the parts need, each only where it is evaluated."""
    if isinstance(node, BINDERS):
        yield from (assemble(Every, [each, node.args[1]], {}) for each in needs(node.args[0]))
    elif isinstance(node, sp.Implies):
        yield from needs(node.args[0])
        yield from (implies(node.args[0], each) for each in needs(node.args[1]))
    else:
        yield from (each for part in node.args for each in needs(part))


def _on_terms(node: Any) -> Iterator[Boolean]:
    """Yield claims that give a value to each term of each series."""
    yield from _inside(node, _on_terms)
    if isinstance(node, SERIES) and not _has_value(node):
        term, _, first, last = unfolded(node)
        yield from in_order(first - 1, last)  # or else the terms are at other indices
        yield assemble(Every, [sp.Eq(term, term, evaluate=False), node.args[1]], {})


def _on_cases(formula: Any) -> Iterator[Boolean]:
    """Yield claims that make a formula true or false, given that its series have values."""
    if has_every(formula) and not formula.is_Relational:
        yield from _inside(formula, _on_cases)
    elif not _has_value(formula):
        yield implies(negation(formula), negation(formula))
