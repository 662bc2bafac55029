"""Guess relations between the terms of some sums, with coefficients that the statement suggests."""

from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from itertools import chain, combinations, islice, product
from typing import Any

import numpy as np
import sympy as sp

from proofs_checks._engine.proving.vectors.finding.moments import Moments, Vector, plus
from proofs_checks._engine.proving.vectors.finding.numbers import series_in
from proofs_checks._engine.proving.vectors.goals import Goal

_ORDERS = (sp.Ge, sp.Gt, sp.Le, sp.Lt)
_MULTIPLIERS = [sp.Rational(x) for x in (0, 1, -1, 2, -2, "1/2", "-1/2")]
_MAX_CONSTRAINTS = 3
_MAX_GAPS = 7
_ROUNDING = 1e-9


def seems_nonnegative(moments: Moments, combination: Vector) -> bool:
    sizes = sum(abs(moments.values({key: c})) for key, c in combination.items())
    return not np.any(moments.values(combination) < -_ROUNDING * sizes)


def _plausible(moments: Moments, terms: Iterator[sp.Expr]) -> Iterator[Vector]:
    for term in terms:
        combination = moments.combination(term)
        if combination and seems_nonnegative(moments, combination):
            yield combination


def signs(moments: Moments) -> Iterator[Vector]:
    terms = [*(w * x for x in moments.simple for w in moments.weights), *moments.terms.values()]
    return _plausible(moments, (s * x for x in dict.fromkeys(terms) for s in (1, -1)))


def by_the_facts(moments: Moments) -> Iterator[Vector]:
    return _plausible(moments, chain(_products(moments), _at_bounds(moments)))


def _gaps(moments: Moments) -> list[sp.Expr]:
    """Return what the facts say is not negative at each index."""
    facts = (x.args[0] if isinstance(x, sp.Not) else x for x in moments.facts_on_terms())
    found = []
    for fact, stated in zip(facts, moments.facts_on_terms(), strict=True):
        if isinstance(fact, _ORDERS):
            found.append(moments.soft(fact.gts - fact.lts) * (1 if fact is stated else -1))
        elif isinstance(stated, sp.Eq):
            found += [s * (moments.soft(fact.lhs) - moments.soft(fact.rhs)) for s in (1, -1)]
    return list(dict.fromkeys(found))[:_MAX_GAPS]


def _products(moments: Moments) -> Iterator[sp.Expr]:
    """Yield the assumed gaps, and their products with each other and with the terms."""
    stated = _gaps(moments)
    for n in (1, 2, 3):
        yield from (sp.Mul(*each) for each in combinations(stated, n))
    yield from (a * b for a in stated for b in moments.simple[1:] if a != b)


def _at_bounds(moments: Moments) -> Iterator[sp.Expr]:
    """Compare each term with its value at a bound on one of its entries."""
    for gap in _gaps(moments):
        held = gap.free_symbols & moments.elements
        if len(held) == 1 and (slope := gap.diff(v := held.pop())).is_Rational and slope:
            for term in (x for x in moments.simple if x.has(v) and not x.is_polynomial(v)):
                with suppress(ValueError):  # from a Min or a Max at a pole
                    limit = term.xreplace({v: sp.expand(v - gap / slope)})
                    yield from () if limit.has(sp.zoo, sp.nan) else (limit - term, term - limit)


def from_the_claim(moments: Moments, goal: Goal) -> Iterator[Vector]:
    """Read the claim term by term, less multiples of the assumptions on sums."""
    stated = [x for fact in goal.facts for x in _linear_forms(moments, fact)[:1]]
    constraints = [x for x in stated if len(x) > 1 or sp.S.One not in x][:_MAX_CONSTRAINTS]
    for form in _linear_forms(moments, goal.claim):
        constant, choices = form.get(sp.S.One, sp.S.Zero), []
        weight = reduce(sp.gcd, form.values()).as_coeff_Mul()[1]
        for each in constraints:
            cancelling = [constant / each[sp.S.One]] if sp.S.One in each else []
            choices.append(
                dict.fromkeys([sp.S.Zero, *cancelling, *(weight * x for x in _MULTIPLIERS)])
            )
        rests = (_less(form, constraints, each) for each in product(*choices))
        ranked = sorted(rests, key=lambda rest: (sp.S.One in rest, len(rest)))
        spread = (x | {sp.S.One: x[1] / moments.count} if 1 in x else x for x in ranked)
        if moments.is_nested:  # the samples know nothing of the inner sums
            yield from islice((each for each in ranked if 1 not in each), 2)
        yield from islice((x for x in spread if seems_nonnegative(moments, x)), 2)


def _less(form: Vector, constraints: list[Vector], multipliers: tuple[sp.Expr, ...]) -> Vector:
    for constraint, multiplier in zip(constraints, multipliers, strict=True):
        form = plus(form, constraint, -multiplier) if multiplier != 0 else form
    return form


def _linear_forms(moments: Moments, formula: Any) -> list[Vector]:
    """Return the gap between the sides, on each branch on which it is linear in the sums."""
    is_negated = isinstance(formula, sp.Not)
    formula = formula.args[0] if is_negated else formula
    own = [each for each in series_in([formula]) if each in moments.terms]
    if not own or not isinstance(formula, (*_ORDERS, sp.Eq)):
        return []
    gap = moments.soft(formula.lhs) - moments.soft(formula.rhs)
    way = 1 if isinstance(formula, sp.Ge | sp.Gt) != is_negated else -1
    symbols, found = list(map(moments.soft, own)), []
    for each in _branches(gap, symbols):
        slopes = {series: each.diff(x) for series, x in zip(own, symbols, strict=True)}
        if not sp.Tuple(*slopes.values()).has(*symbols):
            form = slopes | {sp.S.One: each.xreplace(dict.fromkeys(symbols, sp.S.Zero))}
            found += [plus({}, form, s) for s in ((1, -1) if formula.is_Equality else (way,))]
    return found


def _branches(gap: sp.Expr, symbols: list[sp.Symbol]) -> Iterator[sp.Expr]:
    for node in sp.ordered(gap.atoms(sp.Abs, sp.Min, sp.Max)):
        if node.has(*symbols):
            for value in (node.args[0], -node.args[0]) if isinstance(node, sp.Abs) else node.args:
                yield from _branches(gap.xreplace({node: value}), symbols)
            return
    yield gap


def combined_terms(moments: Moments, goal: Goal) -> Iterator[sp.Expr]:
    """Yield the term of all those sums together that the claim only adds up."""
    if goal.claim.is_Relational:
        gap = moments.soft(goal.claim.lhs) - moments.soft(goal.claim.rhs)
        slopes = {each: gap.diff(moments.soft(each)) for each in moments.terms}
        added = [c * moments.terms[x] for x, c in slopes.items() if c.is_Rational and c != 0]
        yield from [sp.Add(*added)] * (len(added) > 1)
