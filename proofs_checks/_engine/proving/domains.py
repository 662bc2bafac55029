"""Where a formula has a value, as a formula.

The condition is sufficient, and is read from left to right: each part has a value wherever those
before it hold. It is true of a formula that has a value everywhere.
"""

from collections.abc import Iterable
from typing import Any

import sympy as sp
from sympy.logic.boolalg import Boolean

from proofs_checks._engine.proving.meanings import DEFINITIONS, U, V
from theory import Every
from theory._information import Defined
from theory._trees import assemble, negation
from theory._vectors import BINDERS, parts, replaced, unfolded


def conditions(node: Any) -> list[Boolean]:
    return list(dict.fromkeys(each for each in _conditions(node) if not _is_plain_truth(each)))


def size(node: sp.Basic) -> int:
    return sum(1 for _ in parts(node))


def in_reading_order(formulas: Iterable[Boolean]) -> list[Boolean]:
    """Those that always have a value come first, since they may give one to the others."""
    return sorted(formulas, key=lambda each: size(sp.Tuple(*conditions(each))))


def is_whole(node: Any) -> bool:
    """Whether it is plainly an integer."""
    if node.is_Add or node.is_Mul or (node.is_Pow and node.exp.is_Integer and node.exp >= 0):
        return all(map(is_whole, node.args))
    is_plain = isinstance(node, sp.Symbol | sp.Indexed | sp.Integer)
    return isinstance(node, sp.floor | sp.ceiling) or (is_plain and bool(node.is_integer))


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
    return [assemble(sp.Implies, [condition, each], {}) for each in needs]


def _conditions(node: Any) -> list[Boolean]:
    kind, args = type(node), node.args
    if isinstance(node, BINDERS):
        body, index, first, last = unfolded(node)
        if needs := conditions(body):
            limit = sp.Tuple(_counting(index), first, last)
            inside = conditions(replaced(body, {index: limit[0]}))
            needs = [assemble(Every, [each, limit], {}) for each in inside]
            needs = [sp.Le(first - 1, last, evaluate=False)] * bool(
                needs and kind is not Every
            ) + needs
        return [*_integers(*(x for x in (first, last) if x.is_finite is not False)), *needs]
    if kind is sp.Indexed:
        return _integers(*node.indices)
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


def _counting(index: sp.Symbol) -> sp.Symbol:
    return index if index.is_integer else sp.Symbol(f"{index.name}'", integer=True)


def _integers(*values: sp.Expr) -> list[Boolean]:
    return [
        each
        for value in values
        for each in (*conditions(value), sp.Contains(value, sp.S.Integers, evaluate=False))
        if not is_whole(value)
    ]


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
        return [*[sp.Ge(u, 0, evaluate=False)] * (not is_whole(v)), *at_zero]
    if isinstance(node, sp.log):
        return [sp.Gt(u, 0, evaluate=False)]
    if isinstance(node, sp.asin):
        return [sp.Ge(u, -1, evaluate=False), sp.Le(u, 1, evaluate=False)]
    if isinstance(node, sp.factorial | sp.harmonic):
        return [*_integers(u), sp.Ge(u, 0, evaluate=False)]
    if isinstance(node, sp.binomial):
        return [*_integers(u, v), sp.Ge(u, 0, evaluate=False)]
    return []
