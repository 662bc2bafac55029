"""Settle a statement within a time limit: replace integrals and limits, then try each prover."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import sympy

from proofs_checks._engine.proving.attempt import (
    Attempt,
    Goal,
    OutOfReachError,
    Prover,
    given_up,
    settled,
)
from proofs_checks._engine.proving.closed_forms import has_closable, without_integrals
from proofs_checks._engine.proving.deduction import by_rules
from proofs_checks._engine.proving.limits import with_guessed_limits, without_limits
from proofs_checks._engine.proving.reading import check_names
from proofs_checks._engine.proving.smt import by_solvers
from proofs_checks._engine.proving.solvers import SolverError
from proofs_checks._engine.proving.vectors.reduction import by_reduction
from proofs_checks._engine.shapes import only_instance
from proofs_checks._engine.witnesses import examine, refutation, refuted_at
from theory import Statement
from theory._evaluation import UnsupportedError, as_exact
from theory._isolation import WorkerError, run_within
from theory._printing import as_text

# Z3 settles most algebraic statements at once, and some only after longer than the rules take.
PROVERS: tuple[Prover, ...] = (by_solvers, by_rules, by_solvers)
_FIRST_TURN = 1.0  # seconds for a question, for a prover that has a second turn
TIMEOUT = 10.0
_MANY_ENTRIES = 8  # with more, the length of a fixed range is better ignored
_GRACE_SECONDS = 0.5  # for a prover that is out of time to say so


def prove(
    statement: Statement,
    *,
    timeout: float = TIMEOUT,
    second_opinion: bool = True,
    overtime: float = 0,
) -> Attempt:
    """Prove or refute the statement, in a worker that is killed once the time is up.

    Z3's second turn lasts at least `overtime` seconds, even if that is past the `timeout`. So does
    the one turn of a statement about vectors.
    """
    try:
        if statement._is_indexed:
            timeout, overtime = max(timeout, overtime), 0
        goal = partial(Goal, second_opinion=second_opinion, overtime=overtime)
        work = partial(_method(statement), statement, timeout, goal)
        return run_within(timeout + overtime + _GRACE_SECONDS, work)
    except TimeoutError as error:
        return given_up(f"no proof was found: {error}")
    except (OutOfReachError, UnsupportedError) as error:
        return given_up(str(error))
    except (SolverError, WorkerError) as error:
        return settled("error", str(error))


def _method(statement: Statement) -> Callable[[Statement, float, Callable[..., Goal]], Attempt]:
    if statement._is_indexed:
        return _with_vectors
    return _by_closed_forms if has_closable(statement) else _prove


def _with_vectors(statement: Statement, timeout: float, make_goal: Callable[..., Goal]) -> Attempt:
    """If every range and index is a number, the statement is written out as one about numbers."""
    deadline = time.monotonic() + timeout
    check_names(statement)
    if not (instance := only_instance(statement)):
        return by_reduction(statement, deadline)
    if len(instance.stand_ins) > _MANY_ENTRIES:
        with suppress(OutOfReachError):
            if not (attempt := by_reduction(statement, deadline - timeout / 2)).is_open:
                return attempt
    attempt = _method(instance.statement)(
        instance.statement, deadline - time.monotonic(), make_goal
    )
    if (found := attempt.outcome.counterexample) is None:
        return replace(attempt, hints=())
    point = instance.lifted({x: as_exact(found[x.name]) for x in instance.statement.symbols})
    return Attempt(refuted_at("proof", statement, point, attempt.outcome.detail))


def _by_closed_forms(
    statement: Statement, timeout: float, make_goal: Callable[..., Goal]
) -> Attempt:
    deadline = time.monotonic() + timeout
    check_names(statement)
    closed, steps = without_integrals(statement, deadline)
    attempt = _prove(closed if steps else statement, deadline - time.monotonic(), make_goal)
    if not steps:
        return attempt
    outcome = attempt.outcome
    detail = f"{outcome.detail}; verified closed forms"
    if outcome.status != "proved":
        detail = f"{outcome.detail}; with verified closed forms it is {as_text(closed.conclusion)}"
    formula = outcome.formula and as_text(statement.conclusion)
    outcome = replace(outcome, detail=detail, formula=formula, steps=steps + outcome.steps)
    return replace(attempt, outcome=outcome)


def _prove(statement: Statement, timeout: float, make_goal: Callable[..., Goal]) -> Attempt:
    goal = partial(make_goal, deadline=time.monotonic() + timeout)
    try:
        plain = without_limits(statement)
    except OutOfReachError:
        return _on_a_guess(goal(with_guessed_limits(statement)))
    attempt = _in_turn(goal(plain))
    outcome, detail = attempt.outcome, attempt.outcome.detail
    if plain is not statement and outcome.status == "refuted":
        detail += f"; limit by leading terms; with the limits' values it is {outcome.formula}"
        outcome = replace(outcome, formula=as_text(statement.conclusion))
    elif plain is not statement and outcome.status == "proved":
        detail += "; limit by leading terms"
    elif statement.conclusion is sympy.true and outcome.status == "proved":
        detail += "; True by SymPy's simplifier"  # x/x >= 1 arrives as this, without its x
    return replace(attempt, outcome=replace(outcome, detail=detail))


def _in_turn(goal: Goal) -> Attempt:
    """Return the first attempt that settles the goal. The provers share the time that is left."""
    attempts, refusal, waiting = [], "", list(PROVERS)
    while waiting:
        now = time.monotonic()
        share, prover = (goal.deadline - now) / len(waiting), waiting.pop(0)
        is_again = prover in waiting
        turn = replace(goal, deadline=now + share, patience=_FIRST_TURN if is_again else math.inf)
        if PROVERS.count(prover) > 1 and not is_again:
            turn = replace(turn, deadline=max(turn.deadline, now + goal.overtime))
        try:
            attempt = _confirmed(prover(turn), goal)
        except OutOfReachError as error:
            refusal, waiting = str(error), [each for each in waiting if each is not prover]
            continue
        if not attempt.is_open:
            return attempt
        attempts.append(attempt)
    reasons = dict.fromkeys(each.outcome.detail for each in attempts)
    hints = tuple(hint for each in attempts for hint in each.hints)
    return replace(given_up("; ".join(reasons) or refusal), hints=hints)


def _confirmed(attempt: Attempt, goal: Goal) -> Attempt:
    """Refute the statement at a point where the proof failed, if it is false there."""
    statement = goal.statement
    for hint in (dict.fromkeys(statement.symbols, as_exact(1)) | each for each in attempt.hints):
        if examine(statement, hint) == "refutes":
            detail = "found where the proof failed; the witness is confirmed exactly"
            return Attempt(refutation("proof", statement, hint, detail, goal.deadline))
    return attempt


def _on_a_guess(goal: Goal) -> Attempt:
    """What rests on a limit that was not proved is neither proved nor refuted."""
    basis = "SymPy's limit, which agrees with evaluation at huge n but is not proved"
    attempt = _in_turn(goal)
    if attempt.outcome.status == "proved":
        return settled("passed", f"it holds with {basis}")
    if attempt.outcome.status == "refuted":
        return settled("inconclusive", f"it reads {goal.statement}, which is false, with {basis}")
    return attempt
