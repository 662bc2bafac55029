"""The steps of a proof about vectors. Whatever a step holds, valid premises make a goal valid."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from itertools import permutations
from typing import Any

import sympy as sp
from sympy.logic.boolalg import Boolean, Equivalent

from proofs_checks._engine.proving.checker import all_follow
from proofs_checks._engine.proving.reading import read
from proofs_checks._engine.proving.sequents import Derivation, require
from proofs_checks._engine.proving.vectors.goals import (
    SERIES,
    Goal,
    about_numbers,
    at,
    bound,
    ends,
    implies,
    in_order,
    whole,
)
from theory import Every
from theory._trees import all_of, negation, plus, times


class Step(ABC):
    @abstractmethod
    def premises(self, goal: Goal) -> list[Goal]:
        """Return what is left to show, or raise StuckError if the step does not apply."""


@dataclass(frozen=True, eq=False)
class Tree:
    """A step, and a tree for each of its premises."""

    step: Step
    branches: tuple["Tree", ...] = ()


def _require_new(symbol: Any, goal: Goal, *others: sp.Basic, **declared: bool) -> None:
    """A new symbol is declared to be nothing more than it has to be."""
    is_plain = type(symbol) is sp.Symbol and symbol == sp.Symbol(symbol.name, **declared)
    names = goal.names | {x.name for x in sp.Tuple(*others).atoms(sp.Symbol)}
    require(is_plain and symbol.name not in names and "\0" not in symbol.name, "it is not new")


@dataclass(frozen=True)
class Numbers(Step):
    """The rules of proof show the claim from these facts, whatever the sums and entries are."""

    facts: tuple[Boolean, ...]
    derivations: tuple[Derivation, ...]

    def premises(self, goal: Goal) -> list[Goal]:
        require(set(self.facts) <= set(goal.facts), "that is not known")
        goals = read(about_numbers(self.facts, goal.claim)).goals
        require(all_follow(goals, self.derivations, set()), "the rules do not show it")
        return []


@dataclass(frozen=True)
class Have(Step):
    """Show a fact, and then use it."""

    fact: Boolean

    def premises(self, goal: Goal) -> list[Goal]:
        return [goal.showing(self.fact), goal.given(self.fact)]


@dataclass(frozen=True)
class Cases(Step):
    """A condition and its negation are not both false."""

    condition: Boolean

    def premises(self, goal: Goal) -> list[Goal]:
        return [goal.given(negation(self.condition)), goal.given(self.condition)]


@dataclass(frozen=True)
class Let(Step):
    """Give a value a name. If it has none, the equation is not false."""

    symbol: sp.Symbol
    value: sp.Expr

    def premises(self, goal: Goal) -> list[Goal]:
        _require_new(self.symbol, goal, self.value, real=True)
        return [goal.given(sp.Eq(self.symbol, self.value, evaluate=False))]


@dataclass(frozen=True)
class Open(Step):
    """Take the claim apart at its outermost connective. An Every is shown at a new `index`."""

    index: sp.Symbol

    def premises(self, goal: Goal) -> list[Goal]:
        kind, args = type(goal.claim), goal.claim.args
        if kind is Every:
            _require_new(self.index, goal, integer=True)
            first, last = ends(goal.claim)
            return [
                goal.given(*in_order(first, self.index, last)).showing(at(goal.claim, self.index))
            ]
        if kind is sp.Or:
            return [goal.given(*map(negation, args[:-1])).showing(args[-1])]
        if kind is sp.Not:
            return [goal.given(*args).showing(sp.false)]
        if kind is sp.Implies:
            return [goal.given(args[0]).showing(args[1])]
        if kind is Equivalent:
            sides = args if args[1:] else args * 2  # two that are alike have become one
            return [goal.given(a).showing(b) for a, b in permutations(sides, 2)]
        require(kind is sp.And, "the claim has no parts")
        return list(map(goal.showing, args))


@dataclass(frozen=True)
class Use(Step):
    """Take a fact apart. An Every is used at `index`, and its negation fails at a new `index`."""

    fact: Boolean
    index: sp.Expr = sp.S.Zero

    def premises(self, goal: Goal) -> list[Goal]:
        require(self.fact in goal.facts, "that is not known")
        kind, args, index = type(self.fact), self.fact.args, self.index
        if kind is Every:
            first, last = ends(self.fact)
            inside = all_of(*in_order(first, whole(index), last))
            return [goal.showing(inside), goal.given(at(self.fact, index))]
        if kind is sp.Not and isinstance(args[0], Every):
            _require_new(index, goal, integer=True)
            first, last = ends(args[0])
            return [goal.given(*in_order(first, index, last), negation(at(args[0], index)))]
        if kind is sp.Implies:
            return [goal.showing(args[0]), goal.given(args[1])]
        if kind is sp.Or:
            return list(map(goal.given, args))
        require(kind is sp.And, "the fact has no parts")
        return [goal.given(*args)]


@dataclass(frozen=True)
class Induction(Step):
    """An Every holds at its first index, and passes from each `index` to the next."""

    index: sp.Symbol

    def premises(self, goal: Goal) -> list[Goal]:
        claim, m = goal.claim, self.index
        require(isinstance(claim, Every) and not claim._is_endless, "it is not about a range")
        _require_new(m, goal, integer=True)
        first, last = ends(claim)
        earlier = (*in_order(first, m), *in_order(m + 1, last), at(claim, m))
        return [
            goal.given(*in_order(first, last)).showing(at(claim, first)),
            goal.given(*earlier).showing(at(claim, m + 1)),
        ]


@dataclass(frozen=True)
class Split(Step):
    """A sum or a product is that of its terms up to the `cut`, and that of the others."""

    series: Any
    cut: sp.Expr

    def premises(self, goal: Goal) -> list[Goal]:
        require(isinstance(self.series, SERIES), "it is no series")
        first, last = ends(self.series)
        inside = all_of(*in_order(first - 1, whole(self.cut), last))
        return [goal.showing(inside), goal.given(self.equation)]

    @property
    def equation(self) -> Boolean:
        series, (first, last) = self.series, ends(self.series)
        kind = sp.Add if isinstance(series, sp.Sum) else sp.Mul

        def piece(a: sp.Expr, b: sp.Expr) -> sp.Expr:
            if (length := whole(b - a + 1)) in (0, 1):
                return at(series, a) if length else kind.identity
            index = sp.Dummy(integer=True)
            return bound(type(series), at(series, index), index, a, b)

        pieces = piece(first, self.cut), piece(self.cut + 1, last)
        return sp.Eq(series, kind(*pieces, evaluate=False), evaluate=False)


@dataclass(frozen=True)
class Same(Step):
    """Two entries of a vector are equal if their indices are."""

    first: sp.Indexed
    second: sp.Indexed

    def premises(self, goal: Goal) -> list[Goal]:
        a, b = self.first, self.second
        require(type(a) is type(b) is sp.Indexed and a.base == b.base, "they are of two vectors")
        return [goal.given(self.fact)]

    @property
    def fact(self) -> Boolean:
        pairs = zip(self.first.indices, self.second.indices, strict=True)
        are_equal = all_of(*(sp.Eq(i, j, evaluate=False) for i, j in pairs))
        return implies(are_equal, sp.Eq(self.first, self.second, evaluate=False))


@dataclass(frozen=True)
class Swap(Step):
    """A double sum may be taken in either order, if each of its terms has a value.

    Its ranges have to run forwards, and the inner one must not depend on the outer index.
    """

    series: sp.Sum

    def premises(self, goal: Goal) -> list[Goal]:
        outer, inner, term, i, k = self._parts()
        has_value = bound(
            Every, bound(Every, sp.Eq(term, term, evaluate=False), k, *inner), i, *outer
        )
        are_forwards = all_of(*(x for a, b in (outer, inner) for x in in_order(a - 1, b)))
        return [goal.showing(are_forwards), goal.showing(has_value), goal.given(self.equation)]

    @property
    def equation(self) -> Boolean:
        outer, inner, term, i, k = self._parts()
        swapped = bound(sp.Sum, bound(sp.Sum, term, i, *outer), k, *inner)
        return sp.Eq(self.series, swapped, evaluate=False)

    def _parts(self) -> tuple[Any, ...]:
        i, k = sp.Dummy(integer=True), sp.Dummy(integer=True)
        require(type(self.series) is sp.Sum, "it is no sum")
        row = at(self.series, i)
        require(type(row) is sp.Sum and not sp.Tuple(*ends(row)).has(i), "it is no rectangle")
        return ends(self.series), ends(row), at(row, k), i, k


@dataclass(frozen=True)
class Termwise(Step):
    """Add up a relation between the terms of some sums, at a new `index` in their common range.

    The term is `constant` plus each sum's own term times its coefficient. The index `apart` is left
    out of the total. Where no term is negative, none is above the total either.
    """

    sums: tuple[tuple[sp.Expr, sp.Sum], ...]
    constant: sp.Expr
    relation: type
    index: sp.Symbol
    apart: sp.Expr | None = None

    def premises(self, goal: Goal) -> list[Goal]:
        k, series = self.index, [each for _, each in self.sums]
        require(all(type(each) is sp.Sum for each in series), "they are not sums")
        require(len(set(map(ends, series))) == 1, "the sums have different ranges")
        require(self.relation in (sp.Ge, sp.Gt, sp.Eq), "that relation does not add up")
        _require_new(k, goal, self.total, integer=True)
        first, last = ends(series[0])
        is_long_enough = in_order(sp.Integer(self.relation is sp.Gt), self._count)
        is_inside = [] if self.apart is None else in_order(first, whole(self.apart), last)
        one = goal.given(*in_order(first, k, last), *self.others)
        return [
            goal.showing(all_of(*is_long_enough, *is_inside)),
            one.showing(self.relation(self.term, 0, evaluate=False)),
            goal.given(*self.results),
        ]

    @property
    def term(self) -> sp.Expr:
        return self._combined(self.constant, [at(each, self.index) for _, each in self.sums])

    @property
    def total(self) -> sp.Expr:
        sums = [each for _, each in self.sums]
        if self.apart is not None:
            sums = [plus(each, times(-1, at(each, self.apart))) for each in sums]
        constant = self.constant if self.constant == 0 else times(self.constant, self._count)
        return self._combined(constant, sums)

    @property
    def results(self) -> list[Boolean]:
        below = sp.Le(self.term, self.total, evaluate=False)
        each = implies(self.others[0], below) if self.others else below
        return [
            self.relation(self.total, 0, evaluate=False),
            bound(Every, each, self.index, *ends(self.sums[0][1])),
        ]

    @property
    def others(self) -> list[Boolean]:
        return [] if self.apart is None else [sp.Ne(self.index, self.apart, evaluate=False)]

    @property
    def _count(self) -> sp.Expr:
        first, last = ends(self.sums[0][1])
        return whole(last - first + int(self.apart is None))

    def _combined(self, constant: sp.Expr, values: list[sp.Expr]) -> sp.Expr:
        pairs = zip(self.sums, values, strict=True)
        terms = [value if c == 1 else times(c, value) for (c, _), value in pairs]
        return plus(*terms, *[constant] * (constant != 0))


STEPS = (Cases, Have, Induction, Let, Numbers, Open, Same, Split, Swap, Termwise, Use)
