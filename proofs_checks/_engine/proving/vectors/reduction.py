"""The prover for statements about vectors."""

import time

from proofs_checks._engine.evidence import describe_error
from proofs_checks._engine.proving.algebra.clock import proving_until, seconds_left
from proofs_checks._engine.proving.algebra.polynomials import StuckError
from proofs_checks._engine.proving.attempt import Attempt, given_up, settled
from proofs_checks._engine.proving.vectors.checking import goals, is_proof
from proofs_checks._engine.proving.vectors.finding.finder import find
from proofs_checks._engine.proving.vectors.finding.trimming import trimmed
from proofs_checks._engine.proving.vectors.narrating import lines
from proofs_checks._engine.results import Outcome
from proofs_checks._engine.searching.survey import Survey
from theory import Statement

_TRIMMING_SECONDS = 0.6


def by_reduction(statement: Statement, deadline: float) -> Attempt:
    """The smallest shapes give a point that meets the assumptions, or else a counterexample."""
    survey = Survey(statement, 0, (time.monotonic() + deadline) / 2)
    survey.glance()
    if survey.is_settled:
        return Attempt(survey.outcome("proof"), is_open=survey.refuting is None)
    if survey.admissible is None:
        return given_up("no point was found that meets the assumptions")
    try:
        with proving_until(deadline):
            wanted, trees = goals(statement), []
            for goal in wanted:
                if not (tree := find(goal)):
                    task = "it" if goal is wanted[-1] else "that it has a value everywhere"
                    return given_up(f"no reduction to one term shows {task}")
                trees.append(tree)
            stop = time.monotonic() + min(_TRIMMING_SECONDS, seconds_left() / 4)
            trees[-1] = trimmed(wanted[-1], trees[-1], stop)
            if not is_proof(statement, survey.admissible, trees):
                return settled("error", "the checker rejects the proof that was found")
            steps = tuple(lines(wanted[-1], trees[-1]))
    except TimeoutError:
        return given_up("the reduction to one term ran out of time")
    except StuckError as error:
        return given_up(f"the reduction to one term cannot take it: {error}")
    except (ArithmeticError, TypeError, ValueError) as error:  # SymPy's, while guessing
        return given_up(f"the reduction to one term failed: {describe_error(error)}")
    detail = "reduction to one term, replayed by the checker"
    return Attempt(Outcome("proof", "proved", detail=detail, steps=steps))
