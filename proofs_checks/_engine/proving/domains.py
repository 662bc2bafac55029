"""Where a formula has a value, as a formula.

The condition is sufficient, and is read from left to right: each part has a value wherever those
before it hold. It covers the functions that certificates take, with indices that are whole.
"""

from collections.abc import Iterable
from typing import Any

import sympy as sp
from sympy.logic.boolalg import Boolean

from proofs_checks._engine.proving.meanings import DEFINITIONS, U, V
from proofs_checks._engine.proving.vectors.goals import implies
from theory import Every
from theory._information import Defined
from theory._trees import assemble, negation
from theory._vectors import BINDERS, replaced, size, unfolded


def conditions(node: Any) -> list[Boolean]:
    return list(dict.fromkeys(each for each in _conditions(node) if not _is_plain_truth(each)))


def in_reading_order(formulas: Iterable[Boolean]) -> list[Boolean]:
    """Those that always have a value come first, since they may give one to the others."""
    return sorted(formulas, key=lambda each: size(sp.Tuple(*conditions(each))))


def spelled_out(node: Any) -> Any:
    """Return the formula that a function stands for, or None."""
    if isinstance(node, Defined):
        return node.definition
    formula = DEFINITIONS.get((type(node), len(node.args)))
    return formula if formula is None else replaced(formula, dict(zip((U, V), node.args)))  # noqa: B905


def _is_plain_truth(formula: Any) -> bool:
    is_numeric = formula.is_Relational and all(each.is_Rational for each in formula.args)
    return formula is sp.true or (is_numeric and formula.func(*formula.args) is sp.true)


def _provided(condition: Boolean, needs: Iterable[Boolean]) -> list[Boolean]:
    if condition is sp.true:
        return list(needs)
    return [implies(condition, each) for each in needs]


def _conditions(node: Any) -> list[Boolean]:
    kind, args = type(node), node.args
    if isinstance(node, BINDERS):
        body, _, first, last = unfolded(node)
        needs = [assemble(Every, [each, args[-1]], {}) for each in conditions(body)]
        is_ordered = sp.Le(first - 1, last, evaluate=False)  # or else it reads other terms
        return [is_ordered] * (kind is sp.Product or (kind is sp.Sum and bool(needs))) + needs
    if kind is sp.Indexed:
        return []
    if kind is sp.Piecewise:
        needs = [sp.false]
        for value, test in (pair.args for pair in reversed(args)):
            if test is sp.true:
                needs = conditions(value)
            else:
                rest = [test] if needs == [sp.false] else _provided(negation(test), needs)
                own = conditions(value) if rest == [test] else _provided(test, conditions(value))
                needs = [*conditions(test), *rest, *own]
        return needs
    if kind in (sp.And, sp.Or, sp.Implies):
        needs = []
        for part in reversed(args if kind is sp.Implies else in_reading_order(args)):
            needs = [
                *conditions(part),
                *_provided(negation(part) if kind is sp.Or else part, needs),
            ]
        return needs
    inner = [each for part in args for each in conditions(part)]
    if (formula := spelled_out(node)) is not None:
        return [*inner, *conditions(formula)]
    return [*inner, *_own(node)]


def _own(node: Any) -> list[Boolean]:
    """What an operation asks of arguments that have values."""
    if not node.args or node.is_Boolean:
        return []
    u, v = node.args[0], node.args[-1]
    if node.is_Pow:
        if v.is_Rational and (v.q > 1 or v < 0):
            return [(sp.Ne if v.q == 1 else sp.Gt if v < 0 else sp.Ge)(u, 0, evaluate=False)]
        if v.is_Rational or (u.is_Rational and u > 0):
            return []
        at_zero = _provided(sp.Eq(u, 0, evaluate=False), [sp.Ge(v, 0, evaluate=False)])
        return [sp.Ge(u, 0, evaluate=False), *at_zero]
    if isinstance(node, sp.log):
        return [sp.Gt(u, 0, evaluate=False)]
    return []
