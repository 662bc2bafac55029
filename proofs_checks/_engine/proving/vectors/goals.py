"""What is to be shown about vectors, and how that reads as a statement about numbers.

In a goal, a sum or a product always has a value: it leaves out the terms that have none. A goal is
*valid* if its claim is true wherever none of its facts is false. So a fact may be one that has no
value, and a step need not show that the facts it adds have one.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import count, pairwise
from typing import Any

import sympy as sp
from sympy.logic.boolalg import Boolean

from proofs_checks._engine.proving.algebra.clock import remembered
from proofs_checks._engine.proving.attempt import OutOfReachError
from proofs_checks._engine.proving.sequents import require
from proofs_checks._notation.text import wrapped
from theory import Every, Statement
from theory._trees import assemble, with_args
from theory._vectors import BINDERS, free, parts, replaced, unfolded

SERIES = (sp.Sum, sp.Product)


@dataclass(frozen=True)
class Goal:
    """A new symbol must not take one of the `reserved` names either."""

    facts: tuple[Boolean, ...]
    claim: Boolean
    reserved: frozenset[str] = frozenset()

    def given(self, *facts: Boolean) -> "Goal":
        return replace(self, facts=tuple(dict.fromkeys([*self.facts, *map(standard, facts)])))

    def showing(self, claim: Boolean) -> "Goal":
        return replace(self, claim=standard(claim), reserved=self.names)

    @property
    def names(self) -> frozenset[str]:
        return self.reserved | {
            x.name for each in (*self.facts, self.claim) for x in _symbols(each)
        }


@lru_cache(maxsize=5_000)
def _symbols(formula: sp.Basic) -> frozenset[sp.Symbol]:
    return frozenset(formula.atoms(sp.Symbol))


@lru_cache(maxsize=5_000)
def standard(formula: Any) -> Any:
    """Give each range a binder and a standard index of its own, and multiply the indices out."""
    require(not any("\0" in x.name for x in free(formula)), "a standard index would capture it")
    return _standard(formula, {})


def _standard(node: Any, names: dict[sp.Symbol, sp.Symbol]) -> Any:
    if isinstance(node, sp.Indexed):
        return with_args(node, [node.base, *(whole(_standard(x, names)) for x in node.indices)])
    if isinstance(node, BINDERS):
        body, index, *ends = unfolded(node)
        own = sp.Symbol(f"\0{_height(body)}", integer=True)  # no index inside is that high
        if not (isinstance(node, Every) and ends[1] is sp.oo):
            ends = [whole(_standard(each, names)) for each in ends]
        return with_args(node, [_standard(body, names | {index: own}), sp.Tuple(own, *ends)])
    if not node.args:
        return names.get(node, node)
    return with_args(node, [_standard(each, names) for each in node.args])


def _height(node: sp.Basic) -> int:
    own = len(node.args) - 1 if isinstance(node, BINDERS) else 0
    return own + max(map(_height, node.args), default=0)


def whole(place: sp.Expr) -> sp.Expr:
    """Multiply out a polynomial in integers, and refuse anything else."""
    if place.is_Integer or (isinstance(place, sp.Symbol | sp.Indexed) and place.is_integer):
        return place
    if place.is_Add or place.is_Mul or (place.is_Pow and place.exp.is_Integer and place.exp > 0):
        return sp.expand(place.func(*map(whole, place.args)))
    raise OutOfReachError("an index, or an end of a range, is no polynomial in integers")


def bound(kind: type, body: Any, index: sp.Symbol, first: sp.Expr, last: sp.Expr) -> Any:
    """Build a Sum, a Product or an Every."""
    stored = {} if kind is Every else {"is_commutative": True}
    return standard(assemble(kind, [body, sp.Tuple(index, first, last)], stored))


def at(binder: Any, value: sp.Expr) -> Any:
    """Return the term of a series, or the case of an Every, at an index."""
    body, index, *_ = unfolded(binder)
    return standard(replaced(body, {index: whole(value)}))


def ends(binder: Any) -> tuple[sp.Expr, sp.Expr]:
    return unfolded(binder)[2:]


def in_order(*values: sp.Expr) -> list[Boolean]:
    pairs = pairwise(values)
    return [sp.Le(a, b, evaluate=False) for a, b in pairs if not sp.Tuple(a, b).has(sp.oo, -sp.oo)]


def implies(condition: Boolean, result: Boolean) -> Boolean:
    return assemble(sp.Implies, [condition, result], {})


@lru_cache(maxsize=5_000)
def unknowns(node: sp.Basic) -> tuple[Any, ...]:
    """Return the symbols, entries and series that are not inside a series or an entry."""
    if isinstance(node, (sp.Symbol, sp.Indexed, *SERIES)):
        return (node,)
    return tuple(dict.fromkeys(x for each in node.args for x in unknowns(each)))


def has_every(node: sp.Basic) -> bool:
    """Whether an Every is in it, other than inside a series."""
    return isinstance(node, Every) or (
        not isinstance(node, SERIES) and any(map(has_every, node.args))
    )


def about_numbers(facts: Iterable[Boolean], claim: Boolean) -> Statement:
    """Put an unknown for each entry and each series."""
    if any(map(has_every, (*facts, claim))):
        raise OutOfReachError("the rules of proof do not read Every in such a place")
    return Statement(list(map(abstracted, facts)), abstracted(claim))


@remembered
def abstracted(node: Any) -> Any:
    if isinstance(node, (sp.Indexed, *SERIES)):
        name = f"{text(node)}\0{next(_numbers())}"
        is_whole = isinstance(node, sp.Indexed) and node.is_integer
        return sp.Symbol(name, integer=True) if is_whole else sp.Symbol(name, real=True)
    return with_args(node, list(map(abstracted, node.args))) if node.args else node


@remembered
def _numbers() -> Any:
    return count()


def text(formula: sp.Basic) -> str:
    """Write it for a reader, with letters for the standard indices."""
    taken = {each.name for each in formula.atoms(sp.Symbol)}
    letters = (each for each in (*"kiljmn", *map("k{}".format, range(99))) if each not in taken)
    indices = sorted({x for x in parts(formula) if x.is_Symbol} - free(formula), key=str)
    return wrapped(_renamed(formula, {x: sp.Symbol(next(letters), integer=True) for x in indices}))


def _renamed(node: Any, names: dict[sp.Symbol, sp.Symbol]) -> Any:
    if not node.args or isinstance(node, sp.IndexedBase):
        return names.get(node, node)
    return with_args(node, [_renamed(each, names) for each in node.args])
