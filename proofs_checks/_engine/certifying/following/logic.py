"""Take the connectives of a goal and of its hypotheses apart, down to comparisons."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from proofs_checks._engine.certifying.showing.scopes import Scope
from proofs_checks._engine.certifying.showing.scripts import CaseNeededError
from proofs_checks._engine.certifying.showing.values import gap_of
from proofs_checks._engine.certifying.syntax import AND, FALSE, OR, RELATIONS, TRUE, Node, joined
from proofs_checks._engine.proving.algebra.polynomials import StuckError
from proofs_checks._engine.proving.sequents import require

Hypothesis = tuple[Node, str]  # a formula, and its proof


def prove(scope: Scope, goal: Node, waiting: Sequence[Hypothesis] = ()) -> None:
    """Close a scope's goal, from what it knows and the hypotheses that it has not yet taken in."""
    kind, *args = goal
    if found := dict([(TRUE, "I"), *waiting]).get(goal):
        scope.say(f"exact {found}.")
    elif kind in (AND, "<->"):
        parts = args if kind == AND else [("->", *args), ("->", *args[::-1])]
        waiting = taken_in(scope, waiting)
        blocks = [scope.block(partial(prove, goal=each, waiting=waiting)) for each in parts]
        scope.say("\n".join(["split.", *blocks]))
    elif kind in ("->", "not", OR):
        prove(scope, FALSE if kind == "not" else args[1], [*waiting, intro(scope, args[0], kind)])
    else:
        _by_cases(scope, goal, taken_in(scope, waiting))


def intro(scope: Scope, first: Node, kind: str = "->") -> Hypothesis:
    """Assume the first part of a goal, or of a disjunction that it fails."""
    label = scope.paper.label()
    scope.say(f"{'apply or_else; ' * (kind == OR)}intro {label}.")
    return ("not", first) if kind == OR else first, label


def part_of(scope: Scope, proof: str, formula: Node) -> Hypothesis:
    """Return what follows from one hypothesis by logic alone."""
    return formula, scope.have_by(formula, f"generalize {proof}; by_logic")


def taken_in(scope: Scope, hypotheses: Sequence[Hypothesis]) -> list[Hypothesis]:
    """Learn the comparisons that need no case, and return what is left."""
    waiting, stuck, branching = list(hypotheses), list[Hypothesis](), []
    while waiting:
        formula, proof = hypothesis = waiting.pop(0)
        ways = _ways(formula)
        if len(ways) == 1:
            waiting[:0] = (part_of(scope, proof, each) for each in ways[0])
        elif ways:
            branching.append(hypothesis)
        else:
            try:
                _learn(scope, formula, proof)
                waiting, stuck = waiting + stuck, []  # which may now have values
            except StuckError:
                stuck.append(hypothesis)
    return stuck + branching


def _learn(scope: Scope, formula: Node, proof: str) -> None:
    if formula[:2] == ("call", "whole"):
        return scope.learn(formula[2], "integer", proof)
    atom = formula[1] if formula[0] == "not" else formula
    require(atom[0] in RELATIONS, "it is no comparison")
    gap, lemma = gap_of(atom, negated=atom is not formula)
    return scope.learn(*gap, f"(proj1 {lemma} {proof})")


def _ways(formula: Node) -> list[list[Node]]:
    """Return the alternatives of a compound formula, each as the formulas that then hold."""
    is_negated = formula[0] == "not"
    kind, *args = formula[1] if is_negated else formula
    if kind == "not":
        return [args]
    if kind not in (AND, OR, "->", "<->"):
        return []
    (a, b), (not_a, not_b) = args, (("not", each) for each in args)
    if kind == "<->":
        return [[a, not_b], [not_a, b]] if is_negated else [[a, b], [not_a, not_b]]
    if kind == "->":
        return [[a, not_b]] if is_negated else [[not_a], [a, b]]
    parts = [not_a, not_b] if is_negated else [a, b]
    return [parts] if is_negated == (kind == OR) else [[each] for each in parts]


def _by_cases(scope: Scope, goal: Node, waiting: list[Hypothesis]) -> None:
    """The goal is a comparison, or false. Split only if it does not follow without."""

    def again(rest: list[Hypothesis], inner: Scope) -> None:
        left = taken_in(inner, rest)
        if not inner.is_absurd():
            _by_cases(inner, goal, left)

    needed = None
    try:
        return _close(scope, goal, searching=not waiting)
    except CaseNeededError as error:
        needed = error.fact
    except StuckError:
        if not waiting:
            raise
    if first := next((each for each in waiting if _ways(each[0])), None):
        cases = [joined(AND, each, TRUE) for each in _ways(first[0])]
        rest, label = [each for each in waiting if each != first], scope.paper.label()
        _, either = part_of(scope, first[1], (OR, *cases))
        blocks = [scope.block(partial(again, [(each, label), *rest])) for each in cases]
        return scope.say("\n".join([f"destruct {either} as [{label} | {label}].", *blocks]))
    for hypothesis in () if needed else waiting:
        with suppress(StuckError):
            try:
                _learn(scope, *hypothesis)
            except CaseNeededError as error:
                needed = needed or error.fact
    if needed:
        return scope.split(needed, partial(again, waiting))
    return _close(scope, goal, searching=True)


def _close(scope: Scope, goal: Node, *, searching: bool) -> None:
    if goal[0] in RELATIONS:
        gap, lemma = gap_of(goal)
        scope.say(f"exact (proj2 {lemma} {scope.holds(*gap, searching=searching)}).")
    elif goal[:2] == ("call", "whole"):
        scope.say(f"exact {scope.holds(goal[2], 'integer')}.")
    else:
        scope.contradict(searching=searching)
