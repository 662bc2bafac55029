"""The sums over one range, as a basis in which other terms can be written.

Terms are handled in a *soft* form: SymPy expressions in plain symbols, multiplied out with no
regard for signs or domains. That is only for guessing. A step has the sums as they stand.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
import sympy as sp
from flint import arb
from sympy.logic.boolalg import Boolean

from proofs_checks._engine.proving.algebra.enclosures import exact
from proofs_checks._engine.proving.algebra.polynomials import StuckError
from proofs_checks._engine.proving.attempt import OutOfReachError
from proofs_checks._engine.proving.finding.samples import samples
from proofs_checks._engine.proving.reading import read
from proofs_checks._engine.proving.vectors.finding.numbers import related, series_in
from proofs_checks._engine.proving.vectors.goals import (
    SERIES,
    Goal,
    about_numbers,
    abstracted,
    at,
    bound,
    ends,
    has_every,
    standard,
    unknowns,
)
from proofs_checks._engine.proving.vectors.steps import Termwise
from theory import xlogy
from theory._evaluation import Evaluator
from theory._information import Defined
from theory._trees import cases, with_args
from theory._vectors import free, size

Vector = dict[sp.Expr, sp.Expr]

TESTS = (sp.KroneckerDelta, sp.Eq, sp.Ne)
_SAMPLES = 60
_HUGE = 1e100


class Moments:
    """`one` is the goal at a new `index` of the range.

    The index `apart` is left out of every total. With a `cut`, each sum also has a part over the
    terms at which the cut is positive.
    """

    def __init__(
        self, one: Goal, index: sp.Symbol, sums: list[Any], apart: Any = None, cut: Any = None
    ) -> None:
        self.one, self.index, self.apart, self.cut = one, index, apart, cut
        self.range = ends(sums[0])
        self.count = self.range[1] - self.range[0] + int(apart is None)
        self._symbols: dict[sp.Basic, sp.Symbol] = {}
        self._nodes: dict[sp.Symbol, sp.Basic] = {}
        self._columns: dict[sp.Expr, Any] = {}
        self.elements = {index}
        self.weights: list[sp.Expr] = [sp.S.One]
        self.terms = {each: self.soft(at(each, index)) for each in sums}
        for each, term in list(self.terms.items()):
            vector = self.vector(term)
            is_exception = apart is not None and each.has(*TESTS)
            if is_exception or not all(c.is_Rational for c in vector.values()):
                plain = {self.hard(x): x for x in vector if x != 1}  # as sums of their own
                for own in (x for x in plain if not (is_exception and x.has(*TESTS))):
                    self.terms.setdefault(bound(sp.Sum, own, index, *self.range), plain[own])
        if cut is not None:
            test = sp.Gt(cut, 0, evaluate=False)
            inside = self._indicator(test)
            self.weights = [inside, 1 - inside]
            whole = [at(each, index) for each, term in self.terms.items() if not term.has(inside)]
            for term in [*whole, sp.S.One]:
                part = cases((term, test), (sp.S.Zero, sp.true))
                self.terms[bound(sp.Sum, part, index, *self.range)] = inside * self.soft(term)
        self._rows: dict[sp.Expr, tuple[Vector, Vector]] = {}
        self.relations: list[Vector] = []
        self._enter(sp.S.One, sp.S.One)
        for each in sorted(self.terms, key=self._complexity):
            self._enter(each, self.terms[each])

    @property
    def is_nested(self) -> bool:
        """Whether a term holds a series that varies with the index."""
        return any(isinstance(self._nodes.get(each), SERIES) for each in self.elements)

    def _complexity(self, series: sp.Sum) -> tuple[bool, int, int]:
        vector = self.vector(self.terms[series])
        return not all(c.is_Rational for c in vector.values()), len(vector), size(series)

    def soft(self, node: Any) -> Any:
        if isinstance(node, sp.Sum) and self.index in free(node) - free(sp.Tuple(*ends(node))):
            return self._inner(node)
        if isinstance(node, (sp.Indexed, *SERIES)):
            return self._symbol(node)
        if isinstance(node, xlogy):
            return self.soft(node.args[0]) * sp.log(self.soft(node.args[1]))
        if isinstance(node, Defined):
            return self.soft(node.definition)
        if isinstance(node, sp.KroneckerDelta):
            return self._indicator(sp.Eq(*node.args, evaluate=False))
        if isinstance(node, sp.Piecewise):
            value = self.soft(node.args[-1].expr)
            for piece, test in (pair.args for pair in reversed(node.args[:-1])):
                value += self._indicator(test) * (self.soft(piece) - value)
            return value
        args = list(map(self.soft, node.args))
        if self.cut is not None and not self.cut.has(node) and (gap := kink(node)) is not None:
            gap, cut = self.soft(gap), self.soft(self.cut)
            if way := next((s for s in (1, -1) if sp.expand(gap - s * cut) == 0), 0):
                sign = way * (2 * self._indicator(sp.Gt(self.cut, 0, evaluate=False)) - 1)
                middle = 0 if isinstance(node, sp.Abs) else sp.Add(*args)
                spread = sign * gap * (-1 if isinstance(node, sp.Min) else 1)
                return spread if middle == 0 else (middle + spread) / 2
        return node.func(*args) if args else node

    def hard(self, node: Any) -> Any:
        """Put the entries and the sums back."""
        return standard(self._hardened(sp.sympify(node)))

    def _hardened(self, node: Any) -> Any:
        if not node.args:
            return self._nodes.get(node, node)
        return with_args(node, list(map(self._hardened, node.args)))

    def _symbol(self, node: Any) -> sp.Symbol:
        if node not in self._symbols:
            signs = {"positive": True} if self._is_stated_positive(node) else {"real": True}
            symbol = self._symbols[node] = sp.Symbol(f"\1{len(self._symbols):03}", **signs)
            self._nodes[symbol] = node
            self.elements |= {symbol} if self.index in free(node) else set()
        return self._symbols[node]

    def _is_stated_positive(self, node: Any) -> bool:
        orders = (x for x in self.one.facts if isinstance(x, sp.Ge | sp.Gt | sp.Le | sp.Lt))
        return any(x.gts == node and x.lts.is_Rational and x.lts >= 0 for x in orders)

    def _indicator(self, test: Any) -> sp.Expr:
        if isinstance(test, sp.Eq | sp.Ne) and set(test.args) == {self.index, self.apart}:
            return sp.Integer(isinstance(test, sp.Ne))
        return self._symbol(cases((sp.S.One, test), (sp.S.Zero, sp.true)))

    def _inner(self, series: sp.Sum) -> sp.Expr:
        """Take what can be taken out of a sum inside the term."""
        index = sp.Dummy(integer=True)
        inner = Moments(self.one, index, [series])
        total = sp.S.Zero
        for monomial, c in inner.vector(inner.terms[series]).items():
            own = bound(sp.Sum, inner.hard(monomial), index, *inner.range)
            total += self.soft(inner.hard(c)) * (
                inner.count if monomial == 1 else self._symbol(own)
            )
        return total

    def vector(self, term: sp.Expr) -> Vector:
        """Write a soft term as monomials in the entries, with their coefficients."""
        found: Vector = {}
        expanded = sp.expand(sp.expand_log(term, force=True))
        if self.cut is not None:
            expanded = expanded.xreplace({self.weights[0] ** n: self.weights[0] for n in (2, 3)})
        for part in sp.Add.make_args(expanded):
            c, monomial = part.as_independent(*self.elements, as_Add=False)
            found[monomial] = found.get(monomial, 0) + c
        return plus({}, found, 1)

    def _reduced(self, term: sp.Expr) -> tuple[Vector, Vector]:
        """Return what is left of a term, and the combination of sums that was taken from it."""
        rest, taken = self.vector(term), Vector()
        for pivot, (row, combination) in self._rows.items():
            if c := rest.get(pivot):
                rest, taken = plus(rest, row, -c), plus(taken, combination, c)
        return rest, taken

    def _enter(self, series: sp.Expr, term: sp.Expr) -> None:
        rest, taken = self._reduced(term)
        combination = plus({series: sp.S.One}, taken, -1)
        if not rest:
            self.relations.append(combination)
            return
        pivot = max(rest, key=lambda x: (rest[x].is_Rational, size(x), sp.default_sort_key(x)))
        self._rows[pivot] = plus({}, rest, 1 / rest[pivot]), plus({}, combination, 1 / rest[pivot])

    def combination(self, term: sp.Expr) -> Vector | None:
        """Write a term in those of the sums, and a constant under the key 1."""
        rest, taken = self._reduced(term)
        return None if rest else taken

    @cached_property
    def simple(self) -> list[sp.Expr]:
        """The terms, and those of their monomials that have totals, before any cut."""
        inside = self.weights[0] if self.cut is not None else None
        terms = [sp.S.One, *(x for x in self.terms.values() if not (inside and x.has(inside)))]
        monomials = [x for term in terms for x in self.vector(term)]
        found = [x for x in monomials if self.combination(x * self.weights[0]) is not None]
        others = [x for x in terms if not set(self.vector(x)) <= set(found)]
        return sorted(dict.fromkeys([*found, *others]), key=size)

    def total(self, combination: Vector) -> sp.Expr:
        """Return the soft total, with the values that the facts give."""
        parts = []
        for series, c in combination.items():
            own = sp.S.Zero if self.apart is None or series == 1 else at(series, self.apart)
            own = self._symbol(own) if own.has(sp.Function) else self.soft(own)
            parts.append(c * (self.count if series == 1 else self._symbol(series) - own))
        return sp.Add(*parts).xreplace(self._values)

    @cached_property
    def _values(self) -> dict[sp.Expr, sp.Expr]:
        equations = (
            sorted(x.args, key=lambda y: y in self.terms) for x in self.one.facts if is_value(x)
        )
        return {self._symbol(series): self.soft(value) for value, series in equations}

    def step(self, combination: Vector, relation: type) -> Termwise | None:
        sums = tuple((self.hard(c), series) for series, c in combination.items() if series != 1)
        constant = self.hard(combination.get(sp.S.One, 0))
        return Termwise(sums, constant, relation, self.index, self.apart) if sums else None

    def facts_on_terms(self) -> Iterator[Boolean]:
        """Yield the facts about an entry at the index."""
        return (x for x in self._plain if any(self.index in free(y) - {y} for y in unknowns(x)))

    @cached_property
    def _plain(self) -> list[Boolean]:
        return [each for each in self.one.facts if not has_every(each)]

    def values(self, combination: Vector) -> Any:
        """Return a term's values at some points that meet the facts, with NaN for none."""
        total = np.zeros(len(self._points))
        for series, c in combination.items():
            term = series if series == 1 else at(series, self.index)
            total = total + self._column(self.hard(c)) * self._column(term)
        return total

    def _column(self, formula: sp.Expr) -> Any:
        if formula not in self._columns:
            values = self._columns[formula] = np.full(len(self._points), np.nan)
            for i, point in enumerate(self._points):
                with suppress(ArithmeticError, KeyError):
                    value = point.value(abstracted(formula))
                    if 0 in arb(value) or 1 / _HUGE < abs(arb(value)) < _HUGE:
                        values[i] = float(value)
        return self._columns[formula]

    @cached_property
    def _points(self) -> list[Evaluator]:
        terms = [at(each, self.index) for each in self.terms]
        scalars = [x for x in unknowns(self.one.claim) if not isinstance(x, SERIES)]
        everything = sp.Tuple(*terms, *scalars, self.count)
        facts = related(self._plain, everything, through_sums=False)
        named = sp.Eq(sp.Add(*unknowns(everything), evaluate=False), 0, evaluate=False)
        with suppress(StuckError, OutOfReachError, ValueError):
            reading = read(about_numbers(facts, named))
            found = [x for region in reading.regions for x in samples(region, reading.symbols)]
            return [
                Evaluator({s: exact(x.box[v]) for v, s in reading.symbols.items()}, symbolic=False)
                for x in found[:: 1 + len(found) // _SAMPLES]
            ]
        return []


def is_value(fact: Boolean) -> bool:
    """Whether it says what one sum is, without other sums."""
    sides = fact.args if isinstance(fact, sp.Eq) else ()
    return sum(isinstance(each, sp.Sum) for each in sides) == 1 == len(series_in(sides))


def kink(node: sp.Basic) -> sp.Expr | None:
    """Return the expression whose sign picks the branch of an Abs, or of a Min or Max of two."""
    if isinstance(node, sp.Abs):
        return node.args[0]
    if isinstance(node, sp.Min | sp.Max) and len(node.args) == 2:
        return sp.Add(node.args[0], sp.Mul(-1, node.args[1], evaluate=False), evaluate=False)
    return None


def plus(left: Vector, right: Vector, factor: Any) -> Vector:
    sums = ((key, left.get(key, 0) + factor * right.get(key, 0)) for key in left | right)
    tidy = ((key, c if c.is_Atom else sp.expand(c)) for key, c in sums)
    return {key: c for key, c in tidy if c != 0}
