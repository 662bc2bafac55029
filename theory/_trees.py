"""Build SymPy trees without evaluating them.

Constructors, `subs` and `xreplace` all simplify: they cancel a factor that has no value, and some
of their rules are wrong. ``sympy.evaluate(False)`` stops only some of that.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import sympy
from sympy.functions.elementary.piecewise import ExprCondPair

_CACHES = ("_args", "_assumptions", "_mhash")


def attributes(node: sympy.Basic) -> dict[str, Any]:
    """Return what the node's constructor stored beside its arguments."""
    state: Any = object.__getstate__(node)
    own, slots = state
    return {name: each for name, each in ((own or {}) | slots).items() if name not in _CACHES}


def assemble(kind: type, args: Sequence[sympy.Basic], stored: Mapping[str, Any]) -> sympy.Basic:
    if kind is sympy.Indexed:  # which takes its declaration from its vector, and evaluates nothing
        return kind(*args)
    node = sympy.Basic.__new__(kind, *args)
    for name, each in stored.items():
        setattr(node, name, each)
    return node


def with_args(node: sympy.Basic, args: Sequence[sympy.Basic]) -> sympy.Basic:
    """Return the node with other arguments."""
    stored = attributes(node)
    if "_argset" in stored:  # two arguments may have become equal, and in Xor both count
        stored["_argset"] = tuple(args) if node.func is sympy.Xor else frozenset(args)
    return assemble(node.func, args, stored)


def plus(*terms: Any) -> sympy.Expr:
    return sympy.Add(*terms, evaluate=False)


def times(*factors: Any) -> sympy.Expr:
    return sympy.Mul(*factors, evaluate=False)


def all_of(*formulas: sympy.Basic) -> sympy.Basic:
    if len(formulas) < 2:
        return formulas[0] if formulas else sympy.true
    return assemble(sympy.And, formulas, {"_argset": frozenset(formulas)})


def negation(formula: sympy.Basic) -> sympy.Basic:
    return assemble(sympy.Not, [formula], {})


def cases(*pairs: tuple[sympy.Expr, sympy.Basic]) -> sympy.Expr:
    return assemble(sympy.Piecewise, [assemble(ExprCondPair, pair, {}) for pair in pairs], {})
