"""Gather the evidence for claims, and decide their statuses."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from numbers import Integral

import joblib

from proofs_checks._engine.claim import Claim, require_unique_names
from proofs_checks._engine.evidence import Run, describe_error
from proofs_checks._engine.proof import Proof
from proofs_checks._engine.prover import prove
from proofs_checks._engine.results import Outcome, Report, Result, Status
from proofs_checks._engine.search import search
from proofs_checks._engine.seeds import Seed, as_seed, derive_seed
from proofs_checks._engine.statistical import FALSE_ALARM_BUDGET, Statistical


def run_claims(
    claims: Sequence[Claim],
    *,
    max_examples: int,
    rng: Seed,
    n_jobs: int | None,
    progress: Callable[[Result], object] | None,
) -> Report:
    _check_arguments(claims, max_examples)
    seed = as_seed(rng)
    samplers = sum(isinstance(each, Statistical) for c in claims for each in c.evidence or ())
    arguments = (seed, int(max_examples), FALSE_ALARM_BUDGET / max(1, samplers))
    finished: Iterator[Result]
    if n_jobs is None:
        finished = (_run_claim(claim, *arguments) for claim in claims)
    else:
        parallel = joblib.Parallel(n_jobs, return_as="generator", batch_size=1)
        finished = parallel(joblib.delayed(_run_claim)(claim, *arguments) for claim in claims)
    results = []
    for result in finished:
        results.append(result)
        if progress:
            progress(result)
    return Report(tuple(results), seed)


def _check_arguments(claims: Sequence[Claim], max_examples: int) -> None:
    if not claims:
        raise ValueError("There is no claim to verify. For the built-in ones: verify(*collect()).")
    for claim in claims:
        if not isinstance(claim, Claim):
            raise TypeError(
                f"Expected a Claim, but got a {type(claim).__name__}. Write "
                "verify(Claim(name, statement)), or verify(*claims) for several."
            )
    require_unique_names(claims)
    if not isinstance(max_examples, Integral) or max_examples < 1:
        raise ValueError(f"max_examples is {max_examples!r}. Give a positive integer.")


def _run_claim(claim: Claim, seed: int, max_examples: int, alpha: float) -> Result:
    start = time.perf_counter()
    run = Run(claim.statement, claim.subject, derive_seed(seed, claim.name), max_examples, alpha)
    status, outcomes = _try_unaided(run) if claim.evidence is None else _gather(claim, run)
    witnesses = (each.counterexample for each in outcomes if each.status == "refuted")
    return Result(
        claim.name,
        status,
        outcomes,
        counterexample=next(witnesses, None),
        expect=claim.expect,
        statement=claim.statement,
        description=claim.description,
        seconds=time.perf_counter() - start,
    )


def _try_unaided(run: Run) -> tuple[Status, tuple[Outcome, ...]]:
    try:
        attempt = prove(run.statement)
        if attempt.outcome.status == "proved":
            return "proved", (replace(attempt.outcome, scope="pointwise"),)
        if not attempt.worth_searching:
            return attempt.outcome.status, (attempt.outcome,)
        searched = search(run.statement, effort=run.max_examples, rng=run.seed)
    except Exception as error:
        return "error", (Outcome("proof", "error", detail=describe_error(error)),)
    return searched.status, (attempt.outcome, searched)


def _gather(claim: Claim, run: Run) -> tuple[Status, tuple[Outcome, ...]]:
    pieces, outcomes = claim.evidence or (), []
    for position, piece in enumerate(pieces):
        try:
            outcomes.append(piece._check(replace(run, seed=derive_seed(run.seed, position))))
        except (Exception, SystemExit) as error:
            outcomes.append(Outcome(piece.kind, "error", detail=describe_error(error)))
    statuses = {outcome.status for outcome in outcomes}
    failures: tuple[Status, ...] = ("refuted", "error", "inconclusive")
    is_proved = any(isinstance(each, Proof) and each._covers(claim.statement) for each in pieces)
    success: Status = "proved" if is_proved else "passed"
    return next((each for each in failures if each in statuses), success), tuple(outcomes)
