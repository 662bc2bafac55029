"""The ways to look at a goal's sums: each range whole, with an index apart, or cut in two."""

from collections.abc import Iterator
from typing import Any

import sympy as sp

from proofs_checks._engine.proving.vectors.finding.chains import Chain, fresh
from proofs_checks._engine.proving.vectors.finding.moments import TESTS, Moments, kink
from proofs_checks._engine.proving.vectors.finding.numbers import by_numbers, related, series_in
from proofs_checks._engine.proving.vectors.finding.structure import is_ground, is_short, prepared
from proofs_checks._engine.proving.vectors.goals import Goal, at, ends, in_order, unknowns
from theory._trees import all_of
from theory._vectors import free, parts


def whole_and_apart(goal: Goal, *, is_thorough: bool = True) -> Iterator[Moments]:
    """Unless it is thorough, it keeps to the ranges of the claim's own sums, if there are any."""
    own = {ends(each) for each in series_in([goal.claim])}
    ranges = [x for x in _by_range(goal) if is_thorough or not own or ends(x[0]) in own]
    entries = unknowns(sp.Tuple(goal.claim, *related(goal.facts, goal.claim)))
    seen = [j for each in entries if isinstance(each, sp.Indexed) for j in each.indices]
    yield from (view(goal, sums) for sums in ranges)
    for sums in ranges:
        tested = (
            j for each in parts(sp.Tuple(*sums)) if isinstance(each, TESTS) for j in each.args
        )
        first, last = ends(sums[0])
        for j in dict.fromkeys(x for x in (*seen, *tested) if x.is_integer and is_ground(x)):
            if by_numbers(goal.showing(all_of(*in_order(first, j, last)))):
                yield view(goal, sums, j)


def cut_in_two(goal: Goal) -> Iterator[Moments]:
    """Cut each range at the first kink of its terms."""
    k = fresh(goal)
    for sums in _by_range(goal):
        kinks = (kink(node) for each in sums for node in parts(at(each, k)))
        for cut in [x for x in kinks if x is not None and k in free(x)][:1]:
            yield view(goal, sums, cut=cut)


def view(goal: Goal, sums: list[Any], apart: Any = None, cut: Any = None) -> Moments:
    k, (first, last) = fresh(goal), ends(sums[0])
    others = [] if apart is None else [sp.Ne(k, apart, evaluate=False)]
    one = Chain(goal.given(*in_order(first, k, last), *others))
    return Moments(prepared(one, *(at(x, k) for x in sums)).goal, k, sums, apart, cut)


def _by_range(goal: Goal) -> Iterator[list[Any]]:
    found = dict.fromkeys(parts(sp.Tuple(*series_in([goal.claim, *goal.facts]))))
    sums = [x for x in found if isinstance(x, sp.Sum) and is_ground(x) and not is_short(x)]
    return ([x for x in sums if ends(x) == span] for span in dict.fromkeys(map(ends, sums)))
