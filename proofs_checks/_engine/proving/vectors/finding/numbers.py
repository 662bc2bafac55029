"""Close a goal by the rules of proof about numbers."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

import sympy as sp
from sympy.logic.boolalg import Boolean

from proofs_checks._engine.proving.algebra.clock import for_at_most, remembered, seconds_allowed
from proofs_checks._engine.proving.algebra.polynomials import StuckError
from proofs_checks._engine.proving.attempt import OutOfReachError
from proofs_checks._engine.proving.finding.finder import Finder
from proofs_checks._engine.proving.finding.samples import counterexample
from proofs_checks._engine.proving.reading import read
from proofs_checks._engine.proving.rules import Algebra
from proofs_checks._engine.proving.sequents import Derivation, Sequent, premises
from proofs_checks._engine.proving.vectors.goals import (
    SERIES,
    Goal,
    about_numbers,
    has_every,
    unknowns,
)
from proofs_checks._engine.proving.vectors.steps import Numbers, Tree

_READING_SECONDS = 1.0
_USUAL_SECONDS, _MAX_STRETCH = 10.0, 6.0


def by_numbers(goal: Goal, seconds: float = 0) -> Tree | None:
    """Try algebra alone, and then any rules for so many seconds."""
    if has_every(goal.claim):
        return None
    near, far = (related(goal.facts, goal.claim, through_sums=each) for each in (False, True))
    tries = [(near, 0.0), (far, 0), (near, seconds), (far, seconds)]
    if goal.facts and isinstance(goal.facts[-1], sp.Eq) and series_in(goal.facts[-1:]):
        tries.append((related(goal.facts, sp.false), 0))  # the facts may contradict each other
    for facts, allowed in dict.fromkeys(tries):
        if step := _shown(facts, goal.claim, allowed):
            return Tree(step)
    return None


def by_algebra(facts: tuple[Boolean, ...], claim: Boolean) -> Numbers | None:
    return _shown(facts, claim, 0)


def related(
    facts: Sequence[Boolean], claim: sp.Basic, *, through_sums: bool = True
) -> tuple[Boolean, ...]:
    """Return the facts that share an unknown with the claim, or with another such fact."""
    reached, facts = set(unknowns(claim)), [each for each in facts if not has_every(each)]
    if not through_sums:
        facts = [x for x in facts if reached.issuperset(series_in([x]))]
    while reached and (
        more := {y for x in facts if _meets(x, reached) for y in unknowns(x)} - reached
    ):
        reached |= more
    return tuple(x for x in facts if claim is sp.false or _meets(x, reached))


def series_in(formulas: Iterable[sp.Basic]) -> list[sp.Expr]:
    found = (x for each in formulas if not has_every(each) for x in unknowns(each))
    return list(dict.fromkeys(x for x in found if isinstance(x, SERIES)))


def _stretched(seconds: float) -> float:
    """A proof that has more time than usual gives more to each try."""
    return seconds * min(max(seconds_allowed() / _USUAL_SECONDS, 1), _MAX_STRETCH)


def _meets(fact: Boolean, reached: set[sp.Basic]) -> bool:
    return not unknowns(fact) or not reached.isdisjoint(unknowns(fact))


@remembered
def _shown(facts: tuple[Boolean, ...], claim: Boolean, seconds: float) -> Numbers | None:
    with (
        for_at_most(_stretched(_READING_SECONDS + seconds)),
        suppress(StuckError, OutOfReachError, ValueError),
    ):
        goals, found = read(about_numbers(facts, claim)).goals, []
        if seconds and any(map(counterexample, goals)):
            return None
        for each in goals:
            if not (derivation := _by_algebra(each) or (seconds and _by_rules(each, seconds))):
                return None
            found.append(derivation)
        return Numbers(facts, tuple(found))
    return None


@remembered
def _by_algebra(goal: Sequent) -> Derivation | None:
    for rule in (Algebra(), Algebra(further=True)):
        with suppress(StuckError):
            premises(rule, goal)
            return Derivation(rule)
    return None


@remembered
def _by_rules(goal: Sequent, seconds: float) -> Derivation | None:
    with for_at_most(_stretched(seconds)):
        return Finder().find(goal)
    return None
