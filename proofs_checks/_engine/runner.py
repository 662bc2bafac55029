"""Gather the evidence for claims, here or in worker processes."""

import contextlib
import gc
import os
import pickle
import time
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from numbers import Integral
from pathlib import Path

import joblib

from proofs_checks._engine.certifying.folder import certify, paths_in
from proofs_checks._engine.claim import Claim, require_unique_names
from proofs_checks._engine.evidence import Evidence, Run, describe_error
from proofs_checks._engine.proof import Proof, check_timeout, reach
from proofs_checks._engine.proving.prover import prove
from proofs_checks._engine.results import Outcome, Report, Result
from proofs_checks._engine.searching.search import search
from proofs_checks._engine.statistical import FALSE_ALARM_BUDGET, Statistical
from proofs_checks._engine.verdict import status_of
from proofs_checks._running.parallel import in_workers
from proofs_checks._running.seeds import Seed, as_seed, derive_seed
from proofs_checks._storage.files import StrPath
from theory._isolation import dumps

# Gives the function by which a worker gets hold of a claim.
Pack = Callable[[Claim], Callable[[], Claim]]

_TIMEOUT = 10.0  # for the proof and the search of a claim without evidence
_PROOF_SHARE = 0.6
_LEAST_SEARCH_SHARE = 0.3
_SOLVER_SECONDS = 10.0  # for Z3 on an algebraic statement that nothing quicker has settled
_SEARCH_SECONDS = 4.0  # at most, unless a timeout is given
_USUAL_EXAMPLES = 100

# A worker collects garbage after each task, and would go through all that it has imported.
_freeze_once = cache(gc.freeze)


def run_claims(
    claims: Sequence[Claim],
    *,
    max_examples: int,
    rng: Seed,
    n_jobs: int | None,
    progress: Callable[[Result], object] | None,
    timeout: float | None,
    coq: StrPath | None,
    pack: Pack,
) -> Report:
    _check_arguments(claims, max_examples)
    if timeout is not None:
        check_timeout(timeout)
        timeout = float(timeout)
    seed = as_seed(rng)
    samplers = sum(isinstance(each, Statistical) for c in claims for each in c.evidence or ())
    alpha = FALSE_ALARM_BUDGET / max(1, samplers)
    run = partial(
        _run_claim, seed=seed, max_examples=int(max_examples), alpha=alpha, timeout=timeout
    )
    if coq is not None:
        run = partial(_certifying, run, paths_in(coq, map(str, claims)), timeout)
    finished = map(run, claims) if n_jobs is None else _in_parallel(run, claims, pack, n_jobs)
    results = {}
    for result in finished:
        results[result.claim] = result
        if progress:
            progress(result)
    return Report(tuple(results[claim.name] for claim in claims), seed)


def _in_parallel(
    run: Callable[[Claim], Result], claims: Sequence[Claim], pack: Pack, n_jobs: int
) -> Iterator[Result]:
    """Yield the results as they finish. Some strategies cannot be pickled: their claims run here.

    A subject may compile its kernels on first use, and cache them on disk. So while one worker does
    that for the first claim, the others take the claims that have no subject.
    """
    pickles = {}
    for claim in (claims[0], *sorted(claims[1:], key=lambda each: each.subject is not None)):
        with contextlib.suppress(pickle.PicklingError, TypeError, RecursionError):
            pickles[claim] = dumps(pack(claim))
    tasks = (joblib.delayed(_run_pickled)(run, each, os.getpid()) for each in pickles.values())
    with warnings.catch_warnings():  # threads that each set a filter restore each other's
        yield from in_workers(tasks, n_jobs, batch_size=1)
    yield from (run(claim) for claim in claims if claim not in pickles)


def _run_pickled(run: Callable[[Claim], Result], pickled: bytes, sender: int) -> Result:
    claim = pickle.loads(pickled)()
    if os.getpid() != sender:
        _freeze_once()
    return run(claim)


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


def _run_claim(
    claim: Claim, seed: int, max_examples: int, alpha: float, timeout: float | None
) -> Result:
    start = time.perf_counter()
    own_seed = derive_seed(seed, claim.name)
    run = Run(claim.statement, claim.subject, own_seed, max_examples, alpha, claim.expect, timeout)
    outcomes = _gather(claim.evidence, run) if claim.evidence else _prove_or_search(run)
    witnesses = (each.counterexample for each in outcomes if each.status == "refuted")
    return Result(
        claim.name,
        status_of(outcomes if claim.evidence else outcomes[-1:]),  # a failed proof left it open
        outcomes,
        counterexample=next(witnesses, None),
        expect=claim.expect,
        statement=claim.statement,
        description=claim.description,
        seconds=time.perf_counter() - start,
    )


def _certifying(
    run: Callable[[Claim], Result], paths: Mapping[str, Path], timeout: float | None, claim: Claim
) -> Result:
    """Whatever comes of the certificate, the status stays as it was."""
    start, result = time.perf_counter(), run(claim)
    if result.status != "proved":
        return result
    outcome = certify(claim.name, claim.statement, paths[claim.name], timeout)
    return replace(
        result, evidence=(*result.evidence, outcome), seconds=time.perf_counter() - start
    )


def _prove_or_search(run: Run) -> tuple[Outcome, ...]:
    total, start = run.timeout or _TIMEOUT, time.monotonic()
    try:
        overtime = _SOLVER_SECONDS if run.timeout is None else 0
        attempt = prove(run.statement, timeout=_PROOF_SHARE * total, overtime=overtime)
        if attempt.is_open:
            # The time that a worker took to start does not come out of the search's own share.
            left = max(start + total - time.monotonic(), _LEAST_SEARCH_SHARE * total)
            if run.timeout is None:
                left = min(left, _SEARCH_SECONDS) * max(1, run.max_examples / _USUAL_EXAMPLES)
            return attempt.outcome, search(
                run.statement,
                effort=run.max_examples,
                rng=run.seed,
                starts=attempt.hints,
                seconds=left,
            )
    except Exception as error:
        return (Outcome("proof", "error", detail=describe_error(error)),)
    holds = attempt.outcome.status in ("proved", "passed")
    return (replace(attempt.outcome, scope=reach(run.statement)) if holds else attempt.outcome,)


def _gather(pieces: Sequence[Evidence], run: Run) -> tuple[Outcome, ...]:
    outcomes = []
    if run.timeout is not None and (proofs := sum(isinstance(each, Proof) for each in pieces)):
        run = replace(run, timeout=run.timeout / proofs)
    for position, piece in enumerate(pieces):
        try:
            outcomes.append(piece._check(replace(run, seed=derive_seed(run.seed, position))))
        except (Exception, SystemExit) as error:
            outcomes.append(Outcome(piece.kind, "error", detail=describe_error(error)))
    return tuple(outcomes)
