"""Drop the facts and the steps that a proof can do without."""

import time
from functools import lru_cache

from sympy.logic.boolalg import Boolean

from proofs_checks._engine.proving.vectors.finding.numbers import by_algebra, series_in
from proofs_checks._engine.proving.vectors.goals import Goal
from proofs_checks._engine.proving.vectors.steps import Induction, Numbers, Open, Tree, Use


def trimmed(goal: Goal, tree: Tree, deadline: float) -> Tree:
    """After the deadline, only steps are dropped."""
    step = tree.step
    if isinstance(step, Numbers):
        is_mixed = series_in(step.facts) and by_algebra(step.facts, goal.claim)
        return Tree(_without(step, step.facts, goal.claim, deadline)) if is_mixed else tree
    *sides, last = zip(step.premises(goal), tree.branches, strict=True)
    end = trimmed(*last, deadline)
    if isinstance(step, Open | Induction) or _used(end).intersection(last[0].facts) - {*goal.facts}:
        return Tree(step, (*(trimmed(*each, deadline) for each in sides), end))
    return end


def _without(step: Numbers, facts: tuple[Boolean, ...], claim: Boolean, deadline: float) -> Numbers:
    """Drop all of these facts, or else what can be dropped of each half."""
    if time.monotonic() > deadline:
        return step
    if leaner := by_algebra(tuple(each for each in step.facts if each not in facts), claim):
        return leaner
    for half in (facts[len(facts) // 2 :], facts[: len(facts) // 2]) if facts[1:] else ():
        step = _without(step, half, claim, deadline)
    return step


@lru_cache(maxsize=5_000)
def _used(tree: Tree) -> frozenset[Boolean]:
    step = tree.step
    own = step.facts if isinstance(step, Numbers) else [step.fact] if isinstance(step, Use) else []
    return frozenset(own).union(*map(_used, tree.branches))
