"""Steps that lose nothing: take the facts apart, use them at the indices in sight, align ranges."""

from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from itertools import combinations
from typing import Any

import sympy as sp

from proofs_checks._engine.proving.vectors.finding.chains import Chain, fresh
from proofs_checks._engine.proving.vectors.finding.numbers import by_numbers, related, series_in
from proofs_checks._engine.proving.vectors.goals import (
    SERIES,
    Goal,
    at,
    ends,
    has_every,
    unknowns,
    whole,
)
from proofs_checks._engine.proving.vectors.steps import Same, Split, Step, Use
from theory import Every
from theory._vectors import free, parts

_MAX_STEPS = 60
_MAX_COMPARED = 3
_MAX_WRITTEN_OUT = 6


def prepared(chain: Chain, *terms: sp.Expr) -> Chain:
    """Use the facts at the indices of the claim, and of these terms."""
    return _taking(chain, lambda goal: _uses(goal, [goal.claim, *terms]))


def aligned(chain: Chain) -> Chain:
    """Cut the series so that their ranges agree, and use the facts on the terms that come loose."""
    cut = _taking(chain, _splits)
    return chain if cut is chain else prepared(cut)


def compared(chain: Chain) -> Chain:
    """Say of the claim's entries that two of a vector are equal where their indices are."""
    entries = (x for x in unknowns(chain.goal.claim) if isinstance(x, sp.Indexed))
    pairs = [Same(a, b) for a, b in combinations(entries, 2) if a.base == b.base]
    return reduce(Chain.then, pairs[:_MAX_COMPARED], chain)


def _taking(chain: Chain, steps: Callable[[Goal], Iterator[Step]]) -> Chain:
    tried: set[Step] = set()
    while len(tried) < _MAX_STEPS:
        if not (step := next((x for x in steps(chain.goal) if _key(x) not in tried), None)):
            break
        tried.add(_key(step))
        *sides, after = step.premises(chain.goal)
        if after != chain.goal and all(trees := list(map(by_numbers, sides))):
            chain = chain.then(step, *filter(None, trees))
    return chain


def _key(step: Step) -> Step:
    """A negated Every is used once, whatever its new index is called."""
    return Use(step.fact) if isinstance(step, Use) and isinstance(step.fact, sp.Not) else step


def _uses(goal: Goal, wanted: list[Any]) -> Iterator[Step]:
    plain = [each for each in goal.facts if not has_every(each)]
    stated = [each for each in plain if series_in([each]) or not wanted[0].args]
    seen = list(_entries([*wanted, *stated]))
    indices = {each.indices for each in seen}
    seen += [each for each in _entries(plain) if each.indices in indices]
    for fact in goal.facts:
        if isinstance(fact, sp.And) or (isinstance(fact, sp.Implies) and fact.has(Every, sp.Ne)):
            yield Use(fact)
        elif isinstance(fact, sp.Not) and isinstance(fact.args[0], Every):
            if fact.args[0] not in goal.facts:
                yield Use(fact, fresh(goal, "jil"))
        elif isinstance(fact, Every):
            yield from (Use(fact, each) for each in _matches(fact, seen, [*wanted, *plain]))


def _entries(formulas: Iterable[Any]) -> Iterator[sp.Indexed]:
    """Yield each entry, with a bound index as it stands."""
    return (x for each in formulas for x in parts(each) if isinstance(x, sp.Indexed))


def is_ground(index: sp.Expr) -> bool:
    return not any("\0" in each.name for each in free(index))


def _matches(every: Every, seen: list[sp.Indexed], formulas: list[Any]) -> list[sp.Expr]:
    """Return the indices at which the fact is about an entry in sight."""
    k, found = every.bound_symbols[0], list[sp.Expr]()
    for pattern in _entries([every.function]):
        for each in (x for x in seen if x.base == pattern.base):
            pairs = zip(pattern.indices, each.indices, strict=True)
            shifts = (whole(b - a + k) for a, b in pairs if k in free(a))
            found += filter(is_ground, shifts)
    if not found and any(
        k in free(x) for x in unknowns(every.function) if not isinstance(x, sp.Indexed)
    ):
        ground = (x for each in formulas if not has_every(each) for x in free(each))
        found += sorted({x for x in ground if x.is_integer} - free(every), key=str)
    return list(dict.fromkeys(found))


def _splits(goal: Goal) -> Iterator[Step]:
    """Write a short range out, and cut a long one at the ends of the others."""
    series = series_in([goal.claim, *goal.facts])
    done = {x.lhs for x in goal.facts if isinstance(x, sp.Eq) and _is_split(x)}
    cuts = dict.fromkeys(whole(x) for a, b in map(ends, series) for x in (b, a - 1))
    for each in (x for x in series if x not in done):
        first, last = ends(each)
        if is_short(each):
            yield Split(each, last - 1 if whole(last - first) > 0 else last)
        else:
            inner = (
                x for x in cuts if x not in (whole(first - 1), last) and _may_order(goal, x, last)
            )
            yield from (Split(each, x) for x in inner)


def _may_order(goal: Goal, a: sp.Expr, b: sp.Expr) -> bool:
    """Whether anything ties two ends together."""
    tied = related(goal.facts, a, through_sums=False)
    return a.is_Integer or b.is_Integer or not free(sp.Tuple(a, *tied)).isdisjoint(free(b))


def is_short(series: Any) -> bool:
    first, last = ends(series)
    return bool((more := whole(last - first)).is_Integer and -1 <= more < _MAX_WRITTEN_OUT)


def _is_split(equation: sp.Eq) -> bool:
    series, pieces = equation.args
    if not (isinstance(series, SERIES) and isinstance(pieces, sp.Add | sp.Mul)):
        return False
    k = sp.Dummy(integer=True)
    alike = (x for x in pieces.args if isinstance(x, SERIES) and at(x, k) == at(series, k))
    return any(True for _ in alike)
