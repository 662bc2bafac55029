"""Take the connectives of a goal and of its hypotheses apart, down to comparisons."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from proofs_checks._engine.certifying.equations import gap_of, opposite_of
from proofs_checks._engine.certifying.scopes import Scope
from proofs_checks._engine.certifying.scripts import CaseNeededError
from proofs_checks._engine.certifying.syntax import FALSE, RELATIONS, TRUE, Node
from proofs_checks._engine.proving.algebra.facts import above
from proofs_checks._engine.proving.algebra.polynomials import StuckError
from proofs_checks._engine.proving.algebra.terms import ZERO

Hypothesis = tuple[Node, str]  # a formula, and its proof


def prove(scope: Scope, goal: Node, waiting: Sequence[Hypothesis] = ()) -> None:
    """Close a scope's goal, from what it knows and the hypotheses that it has not yet taken in."""
    kind, *args = goal
    if goal == TRUE or (found := dict(waiting).get(goal)):
        scope.say(f"exact {'I' if goal == TRUE else found}.")
    elif kind in ("/\\", "<->"):
        parts = args if kind == "/\\" else [("->", *args), ("->", *args[::-1])]
        waiting = taken_in(scope, waiting)
        blocks = [scope.block(partial(prove, goal=each, waiting=waiting)) for each in parts]
        scope.say("\n".join(["split.", *blocks]))
    elif kind in ("->", "not", "\\/"):
        label = scope.paper.label()
        scope.say(f"{'apply or_else; ' * (kind == OR)}intro {label}.")
        assumed = ("not", args[0]) if kind == OR else args[0]
        prove(scope, FALSE if kind == "not" else args[1], [*waiting, (assumed, label)])
    else:
        _by_cases(scope, goal, taken_in(scope, waiting))


OR = "\\/"


def taken_in(scope: Scope, hypotheses: Sequence[Hypothesis]) -> list[Hypothesis]:
    """Learn the comparisons that need no case, and return what is left."""
    waiting, left = list(hypotheses), list[Hypothesis]()
    while waiting:
        formula, proof = hypothesis = waiting.pop(0)
        ways = _ways(formula)
        if len(ways) == 1:
            tactic = f"(generalize {proof}; by_logic)"
            waiting = [(each, scope.have(each, "", tactic)) for each in ways[0]] + waiting
            continue
        left.append(hypothesis)
        with suppress(StuckError):
            if not ways and _learned(scope, formula, proof):
                waiting, left = (
                    waiting + [x for x in left[:-1] if not _ways(x[0])],
                    [x for x in left if _ways(x[0])],
                )
    return left


def _learned(scope: Scope, formula: Node, proof: str) -> bool:
    is_negated = formula[0] == "not"
    atom = formula[1] if is_negated else formula
    if formula[:2] == ("call", "whole"):
        scope.learn(formula[2], "integer", proof)
    elif atom[0] in RELATIONS:
        gap, relation, lemma = gap_of(atom)
        if is_negated:
            gap, relation, opposite = opposite_of(gap, relation)
            lemma = f"(negated {lemma} {opposite})"
        scope.learn(gap, relation, f"(proj1 {lemma} {proof})")
    else:
        return False
    return True


def _ways(formula: Node) -> list[list[Node]]:
    """Return the alternatives of a compound formula, each as the formulas that then hold."""
    is_negated = formula[0] == "not"
    kind, *args = formula[1] if is_negated else formula
    if kind == "not":
        return [args] if is_negated else []
    if kind not in ("/\\", OR, "->", "<->"):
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

    def again(inner: Scope, rest: list[Hypothesis] = waiting) -> None:
        left = taken_in(inner, rest)
        if not inner.is_absurd():
            _by_cases(inner, goal, left)

    needed = None
    try:
        return _closed(scope, goal, searching=not waiting)
    except CaseNeededError as error:
        needed = error.fact
    except StuckError:
        if not waiting:
            raise
    for i, (formula, proof) in enumerate(waiting):
        if ways := _ways(formula):
            return _branching(
                scope, ways, proof, lambda x, new: again(x, new + waiting[:i] + waiting[i + 1 :])
            )
    for formula, proof in waiting:
        try:
            _learned(scope, formula, proof)
        except CaseNeededError as error:
            needed = needed or error.fact
        except StuckError:
            continue
    return scope.split(needed, again) if needed else _closed(scope, goal, searching=True)


def _branching(
    scope: Scope,
    ways: list[list[Node]],
    proof: str,
    work: Callable[[Scope, list[Hypothesis]], None],
) -> None:
    cases = [each[0] if len(each) == 1 else ("/\\", *each) for each in ways]
    label = scope.have((OR, *cases), "", f"(generalize {proof}; by_logic)")
    blocks = [scope.block(partial(work, new=[(each, label + "a")])) for each in cases]  # type: ignore[call-arg]
    scope.say("\n".join([f"destruct {label} as [{label}a | {label}a].", *blocks]))


def _closed(scope: Scope, goal: Node, *, searching: bool) -> None:
    if goal[0] in RELATIONS:
        gap, relation, lemma = gap_of(goal)
        scope.say(f"exact (proj2 {lemma} {scope.holds(gap, relation, searching=searching)}).")
    elif goal[:2] == ("call", "whole"):
        scope.say(f"exact {scope.holds(goal[2], 'integer')}.")
    else:
        scope.say(f"destruct (Rlt_irrefl _ {scope.show(above(ZERO, True), searching=searching)}).")
