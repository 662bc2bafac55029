"""Look for a counterexample, confirm it exactly, and say what was found.

The budget counts work on the formula, not seconds, so that a seed gives one result on any machine
unless the time limit cuts in. `explorer` decides where to look.
"""

import time
from collections.abc import Callable, Sequence
from functools import partial

import sympy
from flint import arb, fmpq

from proofs_checks._engine.proving.smt import admissible_point
from proofs_checks._engine.results import Outcome
from proofs_checks._engine.searching.checkpoints import run_with_checkpoints
from proofs_checks._engine.searching.explorer import Explorer, RefutedError
from proofs_checks._engine.searching.survey import Survey
from proofs_checks._engine.searching.tidying import tidied
from proofs_checks._engine.searching.trials import BITS, WORK_PER_EFFORT, Trials
from proofs_checks._engine.witnesses import Assignment, examine, refutation, undefined_at
from proofs_checks._notation.numbers import counted
from theory import Statement
from theory._evaluation import Exact, UnsupportedError
from theory._precision import working_precision

_SECONDS = 90.0  # up to an effort of 100, and in proportion beyond
_TIDYING_WORK = 2_000_000
_AT_ONCE = 0.0  # a deadline that leaves no time to simplify a point

Save = Callable[[Outcome], None]


def search(
    statement: Statement,
    *,
    effort: int,
    rng: int,
    starts: Sequence[Assignment] = (),
    seconds: float | None = None,
) -> Outcome:
    """Return "refuted" with an exact witness, "passed" (tested only) or "inconclusive".

    `starts` are tried first, and may lack symbols. After `seconds` it returns what it has.
    """
    seconds = _SECONDS * max(1, effort / 100) if seconds is None else seconds
    work = partial(_search, statement, effort, rng, starts, seconds)
    if statement._is_indexed:
        work = partial(_search_shapes, statement, effort, rng, seconds)
    try:
        return run_with_checkpoints(seconds, work)
    except TimeoutError as error:
        return _inconclusive(f"no point was decided: {error}")
    except UnsupportedError as error:
        return _inconclusive(str(error))


def _search(
    statement: Statement,
    effort: int,
    rng: int,
    starts: Sequence[Assignment],
    seconds: float,
    save: Save,
) -> Outcome:
    deadline = time.monotonic() + seconds
    with working_precision(BITS):
        explorer = Explorer(
            statement,
            rng,
            effort * WORK_PER_EFFORT,
            deadline - seconds / 10,
            lambda: save(_unrefuted(explorer, _AT_ONCE)),
        )
        try:
            explorer.explore(starts, partial(admissible_point, statement, min(2, seconds / 4)))
        except RefutedError as error:
            return _confirmed(explorer, error.trial.point, deadline, save)
        return _unrefuted(explorer, deadline)


def _search_shapes(
    statement: Statement, effort: int, rng: int, seconds: float, save: Save
) -> Outcome:
    survey = Survey(statement, rng, time.monotonic() + 0.85 * seconds)
    for _ in survey.thoroughly(effort):
        save(survey.outcome("search"))
    return survey.outcome("search")


def _confirmed(explorer: Explorer, point: Assignment, deadline: float, save: Save) -> Outcome:
    statement, moves = explorer.statement, explorer.moves
    doubt = _inconclusive(f"it seems to fail near {_about(point)}, which could not be confirmed")
    save(doubt)
    trials = Trials(statement, moves.region, _TIDYING_WORK, (time.monotonic() + deadline) / 2)
    trials.max_terms = explorer.trials.max_terms
    for each in (tidied(point, moves, trials), point):
        if examine(statement, each) == "refutes":
            detail = "the witness is confirmed exactly"
            return refutation("search", statement, each, detail, _AT_ONCE)
    return doubt


def _unrefuted(explorer: Explorer, deadline: float) -> Outcome:
    trials = explorer.trials
    if explorer.undefined is not None:
        return _inconclusive(undefined_at(explorer.statement, explorer.undefined, deadline))
    if explorer.tightest is None:
        return _inconclusive("found no point that meets the assumptions and can be decided")
    least, point = explorer.tightest
    detail = "no counterexample"
    if point:
        room = f"a relative slack of {_short(least, 2)}" if least != 0 else "no slack"
        detail += f"; tightest near {_about(point)}, with {room}"
    if trials.undecided:
        detail += f"; {trials.undecided:,} more were too costly or too close to decide"
    if point and trials.work < trials.budget:
        detail += "; the time limit cut the search short"
    return Outcome("search", "passed", counted(trials.held, "point"), detail)


def _inconclusive(detail: str) -> Outcome:
    return Outcome("search", "inconclusive", detail=detail)


def _about(point: Assignment) -> str:
    return ", ".join(f"{symbol} = {_rounded(point[symbol])}" for symbol in sorted(point, key=str))


def _rounded(value: Exact) -> str:
    """Write four digits, or for a value just off a whole number how far off it is."""
    if not isinstance(value, fmpq):
        return str(value if sympy.count_ops(value) < 4 else value.evalf(4))
    whole = (value + fmpq(1, 2)).floor()
    if 0 < abs(whole) < 1000 and 0 < abs(value - whole) < fmpq(1, 1000):
        return f"{whole} {'+' if value > whole else '-'} {_short(arb(abs(value - whole)), 2)}"
    return _short(arb(value), 4)


def _short(number: arb, digits: int) -> str:
    if number == 0 or 1e-300 < abs(number) < 1e300:
        return f"{float(number):.{digits}g}"
    return str(number.mid().str(digits, radius=False))
