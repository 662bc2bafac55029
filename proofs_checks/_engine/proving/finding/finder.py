"""Search the moves depth first, with a budget that grows until a proof fits within it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from itertools import count, tee

from proofs_checks._engine.proving.algebra.calculus import substituted
from proofs_checks._engine.proving.algebra.clock import seconds_left
from proofs_checks._engine.proving.algebra.polynomials import StuckError
from proofs_checks._engine.proving.algebra.regions import EVERYWHERE
from proofs_checks._engine.proving.algebra.terms import ONE
from proofs_checks._engine.proving.finding.moves import Move
from proofs_checks._engine.proving.finding.samples import Sample, counterexample
from proofs_checks._engine.proving.finding.tactics import moves
from proofs_checks._engine.proving.rules import Change, Eliminate, Monotone
from proofs_checks._engine.proving.sequents import Derivation, Rule, Sequent, premises

_MAX_DEPTH = 60
_MAX_BUDGET = 24


class _FalseError(Exception):
    """There is no derivation to find."""


class Finder:
    """What it has found for one goal serves the others too.

    `failure` is the last point at which it met a goal to be false.
    """

    def __init__(self) -> None:
        self.failure: Sample | None = None
        self._found: dict[Sequent, Derivation] = {}
        self._failed: dict[Sequent, int] = {}
        self._moves: dict[Sequent, Iterator[Move]] = {}
        self._is_viable: dict[tuple[Sequent, tuple[Rule, ...]], bool] = {}
        self._ancestors: dict[Sequent, tuple[Rule, ...]] = {}  # each with the rules being tried
        self._was_short = False

    def find(self, goal: Sequent, most: int = _MAX_BUDGET) -> Derivation | None:
        self._ancestors.clear()
        with suppress(_FalseError):
            for budget in count(2 + len(goal.claim.term.variables), 2):
                self._was_short = False
                found = self._derive(goal, min(budget, most))
                if found or not self._was_short or budget >= most:
                    return found
        return None

    def _derive(self, goal: Sequent, budget: int) -> Derivation | None:
        if goal in self._found or goal in self._ancestors or len(self._ancestors) > _MAX_DEPTH:
            return self._found.get(goal)
        if self._failed.get(goal, -1) >= budget:
            return None
        seconds_left()
        found = self._try_moves(goal, budget)
        self._ancestors.pop(goal, None)
        if found:
            self._found[goal] = found
        else:
            self._failed[goal] = budget
        return found

    def _proposed(self, goal: Sequent) -> Iterator[Move]:
        return moves(goal)

    def _try_moves(self, goal: Sequent, budget: int) -> Derivation | None:
        """Each move that was worth a try and failed makes the later ones dearer."""
        tried: set[tuple[Rule, ...]] = set()
        if goal not in self._moves:
            self._moves[goal] = tee(self._proposed(goal), 1)[0]
        for move in copy(self._moves[goal]):
            if (left := budget - move.cost) < 0:
                self._was_short = True
                if budget <= 0 and not move.is_safe:
                    return None
                continue
            self._ancestors[goal] = rules = move.rules
            if (goal, rules) not in self._is_viable:
                self._is_viable[goal, rules] = self._seems_right(goal, rules)
            if rules not in tried and self._is_viable[goal, rules]:
                found = self._follow(goal, rules, left - min(len(tried), 2) * (not move.is_safe))
                if found or move.is_safe:
                    return found
                tried.add(rules)
        return None

    def _follow(self, goal: Sequent, rules: Sequence[Rule], budget: int) -> Derivation | None:
        goals, branches = premises(rules[0], goal), []
        self._was_short |= budget < 0
        for each in goals:
            is_chained = rules[1:] and each is goals[-1]
            found = (
                self._follow(each, rules[1:], budget) if is_chained else self._derive(each, budget)
            )
            if not found:
                return None
            branches.append(found)
        return Derivation(rules[0], tuple(branches))

    def _seems_right(self, goal: Sequent, rules: Sequence[Rule]) -> bool:
        """Whether the rules apply, and no premise is seen to fail."""
        with suppress(StuckError):
            goals = premises(rules[0], goal)
            if failure := next(filter(None, map(counterexample, goals)), None):
                self._trace_back(failure)
            elif goal not in goals:
                return not rules[1:] or (bool(goals) and self._seems_right(goals[-1], rules[1:]))
        return False

    def _trace_back(self, failure: Sample) -> None:
        """Give the variables that were removed their values, and see if the first goal fails."""
        root, sample = next(iter(self._ancestors)), Sample()
        values = list(failure.choices.items())
        for rule in (each for rules in reversed(self._ancestors.values()) for each in rules[::-1]):
            if isinstance(rule, Eliminate | Change):
                values.append((rule.x, rule.value))
            elif isinstance(rule, Monotone) and rule.anchor is not None:
                values.append((rule.x, rule.anchor))
        values += [(x, ONE) for x in sorted(root.region.variables | root.claim.term.variables)]
        for x, value in values:
            if x not in sample.choices and value.variables <= set(sample.choices):
                sample.choose(x, value)
        claim, is_inside = root.claim, all(map(sample.meets, root.region.facts))
        if is_inside and claim.relation in (">", "!=") and 0 in sample(claim.term):
            claim = claim.about(substituted(EVERYWHERE, claim.term, sample.exactly()))
        if is_inside and sample.breaks(claim):
            self.failure = sample
            raise _FalseError
