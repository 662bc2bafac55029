"""Guess uses of Jensen's inequality, of which Cauchy-Schwarz and the log-sum inequality are cases.

If three terms have h = w f(x/w), with w >= 0 and a convex f, then h lies above w times the tangent
of f at any t, which is linear in w and x. At t = X/W the totals have H >= W f(X/W).
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import sympy as sp
from sympy.logic.boolalg import Boolean

from proofs_checks._engine.proving.algebra.clock import remembered
from proofs_checks._engine.proving.domains import conditions
from proofs_checks._engine.proving.vectors.finding.linear import combined_terms, seems_nonnegative
from proofs_checks._engine.proving.vectors.finding.moments import Moments
from proofs_checks._engine.proving.vectors.finding.numbers import series_in
from proofs_checks._engine.proving.vectors.goals import Goal
from theory._vectors import replaced, size

T = sp.Dummy("t", positive=True)
_MAX_SIZE = 40


@dataclass(frozen=True)
class Jensen:
    """`h` has the sign that makes `f`, a formula in T, convex. All four are soft."""

    moments: Moments
    h: sp.Expr
    w: sp.Expr
    x: sp.Expr
    f: sp.Expr

    def _total(self, term: sp.Expr) -> sp.Expr:
        return sp.expand(self.moments.total(self.moments.combination(term) or {}))

    @cached_property
    def point(self) -> sp.Expr:
        return self._total(self.x) / self._total(self.w)

    @cached_property
    def result(self) -> Boolean:
        least = self._total(self.w) * self.f.xreplace({T: self.point})
        return self.moments.hard(sp.Ge(self._total(self.h), least, evaluate=False))

    @cached_property
    def needs(self) -> dict[Boolean, sp.Expr]:
        """The totals that have to be positive, each with its term."""
        terms = (self.w, self.x) if self.needs_at(T) else (self.w,)
        totals = {self._total(x): x for x in terms if not self._total(x).is_Number}
        return {self.moments.hard(sp.Gt(x, 0, evaluate=False)): totals[x] for x in totals}

    def needs_at(self, t: sp.Symbol) -> list[Boolean]:
        """Return what gives the tangent at t a value."""
        found = conditions(sp.Tuple(self.f, self.f.diff(T)))
        return [self.moments.hard(replaced(each, {T: t})) for each in found if each.has(T)]

    def above_tangent(self, t: sp.Symbol) -> sp.Expr:
        value, slope = (each.xreplace({T: t}) for each in (self.f, self.f.diff(T)))
        return self.h - self.w * value - slope * (self.x - t * self.w)

    def on_each_part(self) -> list["Jensen"]:
        return [
            replace(self, h=self.h * c, w=self.w * c, x=self.x * c) for c in self.moments.weights
        ]


def candidates(moments: Moments, goal: Goal) -> Iterator[Jensen]:
    """One relation can be read in several ways, and is given only in the first."""
    simple, seen = moments.simple, set()
    weights = [w for w in simple if seems_nonnegative(moments, moments.combination(w) or {})]
    whole = [x for x in moments.terms.values() if not x.has(*moments.weights[0].free_symbols)]
    for h in dict.fromkeys([*combined_terms(moments, goal), *reversed(simple[1:]), *whole]):
        for w, x in ((w, x) for w in weights for x in simple if len({h, w, x}) == 3):
            found = _as_function(h / w, x / w, frozenset(moments.elements))
            if found and (key := frozenset((h, w, x))) not in seen:
                use = Jensen(moments, found[0] * h, w, x, found[0] * found[1])
                if not use.result.has(sp.zoo, sp.nan, sp.I):
                    seen.add(key)
                    yield use
    yield from _as_claimed(moments, goal, weights)


def _as_claimed(moments: Moments, goal: Goal, weights: list[sp.Expr]) -> Iterator[Jensen]:
    """Where the claim says H >= f(X) of two means, that may be the f to take."""
    own = [each for each in series_in([goal.claim]) if each in moments.terms]
    if len(own) != 2 or not isinstance(goal.claim, sp.Ge | sp.Le) or moments.apart is not None:
        return
    gap = moments.soft(goal.claim.gts) - moments.soft(goal.claim.lts)
    for high, mean in (own, own[::-1]):
        if (c := gap.diff(moments.soft(high))).is_Rational and c != 0:
            f = -gap.xreplace({moments.soft(high): 0, moments.soft(mean): T})
            for w in (x for x in weights if moments.total(moments.combination(x) or {}) == 1):
                yield Jensen(moments, c * moments.terms[high], w, moments.terms[mean], f)


@remembered
def _as_function(
    value: sp.Expr, argument: sp.Expr, elements: frozenset[sp.Symbol]
) -> tuple[int, sp.Expr] | None:
    """Write the value as f(argument), and return the sign of the curvature of f with it."""
    if not value.free_symbols & elements <= argument.free_symbols:
        return None
    for change in _changes(_unsigned(argument), elements):
        f = sp.expand(sp.expand_log(_unsigned(value).xreplace(change), force=True))
        f = sp.powdenest(f, force=True)
        if f.has(T) and not f.free_symbols & elements and size(f) < _MAX_SIZE:
            bend = f.diff(T, 2).xreplace(dict.fromkeys(f.free_symbols - {T}, sp.Rational(3, 5)))
            with suppress(TypeError):
                ways = {int(sp.sign(bend.subs(T, t).n())) for t in (0.3, 0.7)}
                return (ways.pop(), f) if ways in ({1}, {-1}) else None
    return None


def _unsigned(term: sp.Expr) -> sp.Expr:
    return term.replace(sp.Abs, lambda u: u)


@remembered
def _changes(ratio: sp.Expr, elements: frozenset[sp.Symbol]) -> list[dict[sp.Expr, sp.Expr]]:
    """Solve ratio = T for one entry, by undoing one operation after another."""
    for v in sorted(ratio.free_symbols & elements, key=str):
        left, right = ratio, T
        while left != v:
            if left.is_Add or left.is_Mul:
                rest, part = left.as_independent(v, as_Add=left.is_Add)
                if part == left:
                    break
                left, right = part, right - rest if left.is_Add else right / rest
            elif left.is_Pow and not left.exp.has(v):
                left, right = left.base, right ** (1 / left.exp)
            elif isinstance(left, sp.exp | sp.log):
                left, right = left.args[0], left.inverse()(right)
            else:
                break
        else:
            return [{v: right}]
    return []
