"""`bayesproof verify` and `bayesproof claims`."""

import gc
import shlex
import time
from contextlib import closing
from difflib import get_close_matches
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated

import joblib
import typer

from proofs_checks._app.options import (
    CoqOption,
    HtmlOption,
    JobsOption,
    JsonOption,
    LatexOption,
    SeedOption,
    TimeoutOption,
)
from proofs_checks._app.outputs import check_outputs, usage_errors, write_outputs
from proofs_checks._app.overview import show_headlines, show_topics
from proofs_checks._app.terminal import (
    console,
    errors,
    plain,
    progress_bar,
    say,
    show_certificates,
    show_failure,
    show_results,
    show_statement,
    show_verdict,
)
from proofs_checks._engine.certifying.folder import paths_in
from proofs_checks._engine.claim import Claim
from proofs_checks._engine.proof import check_timeout
from proofs_checks._engine.results import Result
from proofs_checks._pages.wording import by_topic
from proofs_checks._running.parallel import in_workers
from proofs_checks._verification import collect, verify
from theory import Statement

Files = Annotated[
    list[Path] | None,
    typer.Argument(metavar="[FILE]...", help="Python files of claims. Default: the built-in ones."),
]
Only = Annotated[
    list[str] | None,
    typer.Option(metavar="GLOB", help="Claims to keep, such as 'plug_in.*'. May be repeated."),
]
Verbose = Annotated[
    bool, typer.Option("--verbose", help="Give each claim with its statement, evidence and proof.")
]

# A selection of up to this many claims is listed in full, and is not worth starting workers for.
_SHORT = 20
# Each worker holds all the libraries, and more would only wait for the slowest claim.
_MOST_WORKERS = 8


def verify_command(
    files: Files = None,
    only: Only = None,
    seed: SeedOption = 0,
    max_examples: Annotated[int, typer.Option(min=1, help="Cases to draw for a property.")] = 100,
    jobs: JobsOption = None,
    json: JsonOption = None,
    html: HtmlOption = None,
    verbose: Verbose = False,
    timeout: TimeoutOption = None,
    coq: CoqOption = None,
    latex: LatexOption = None,
) -> None:
    """Prove, test or refute each claim."""
    start = time.perf_counter()
    cores = min(joblib.cpu_count(), _MOST_WORKERS)
    with usage_errors():
        check_outputs(json, html, latex=latex)
        if timeout is not None:
            check_timeout(timeout)
        if jobs is None and not files and not only:  # the workers import while this process does
            with closing(in_workers([joblib.delayed(_load)()] * cores, cores)) as loading:
                _load()
                list(loading)
        claims = _select(collect(*files or ()), only or [])
        if coq is not None:
            paths_in(coq, map(str, claims))
        if jobs == 0:
            raise ValueError("--jobs is 0. Give a number of workers, or -1 for one a core.")
    is_long = len(claims) > _SHORT
    is_listed = verbose or not is_long
    if jobs is None and is_long and not files:
        jobs = cores

    waiting = dict.fromkeys(map(str, claims))
    with progress_bar(claims[0].name, len(claims), logged=False) as update:

        def advance(result: Result) -> None:
            del waiting[result.claim]
            update(len(claims) - len(waiting), len(claims), next(iter(waiting), "done"))
            if verbose and not errors.is_interactive:  # a log cannot show a moving bar
                errors.print(plain(f"{result.status:<12} {result.claim}"), soft_wrap=True)

        n_jobs = None if jobs == 1 else jobs
        report = verify(
            *claims,
            max_examples=max_examples,
            rng=seed,
            n_jobs=n_jobs,
            progress=advance,
            timeout=timeout,
            coq=coq,
        )

    paths = [f"./{file}" if str(file).startswith("-") else str(file) for file in files or ()]
    options = ["--seed", str(seed), "--max-examples", str(max_examples)]
    options += [] if timeout is None else ["--timeout", f"{timeout:g}"]
    try:
        if is_listed:
            show_results(report, _titles(files))
        else:
            show_headlines(report, () if files else claims)
            show_topics(report)
            if not report.ok:
                console.print()
        for claim, result in zip(claims, report.results, strict=True):
            if not result.ok:
                replay = ["bayesproof", "verify", *paths, "--only", claim.name, *options]
                show_failure(result, _statements(claim), shlex.join(replay))
        if coq is not None:
            show_certificates(report, coq, with_reasons=not is_listed)
        hint = "" if is_listed else "Every claim in full: --verbose."
        show_verdict(report, time.perf_counter() - start, hint)
    finally:  # also when the reader of a pipe has left
        write_outputs(report, json, html, latex=latex)
    raise typer.Exit(0 if report.ok else 1)


def claims_command(files: Files = None, only: Only = None) -> None:
    """List the claims and their statements, without checking them."""
    with usage_errors():
        claims = _select(collect(*files or ()), only or [])
    titles = _titles(files)
    for topic, group in by_topic(claims, str).items():
        if topic in titles:
            say(titles[topic], style="bold underline")
        for claim in group:
            note = plain(" (false)" if claim.expect == "refuted" else "", "cyan")
            console.print(plain(claim.name, "bold") + note, soft_wrap=True)
            show_statement(claim.description, claim.statement)
        console.print()


def _load() -> None:
    """Import the built-in claims. Their many objects last, so collect garbage less often."""
    gc.set_threshold(50_000)
    collect()
    gc.freeze()


def _titles(files: list[Path] | None) -> dict[str, str]:
    if files:  # a user's topic may share a name with one of ours
        return {}
    from proofs_checks._claims import TOPICS

    return TOPICS


def _statements(claim: Claim) -> list[Statement]:
    """Those that the claim's evidence checks in place of its own."""
    pieces = claim.evidence or ()
    lemmas = [each for piece in pieces for each in getattr(piece, "statements", ())]
    return [*lemmas, *filter(None, (getattr(piece, "statement", None) for piece in pieces))]


def _select(claims: tuple[Claim, ...], patterns: list[str]) -> tuple[Claim, ...]:
    names = [claim.name for claim in claims]
    chosen: set[str] = set()
    for pattern in patterns:
        # An exact name wins, so that a replay command works for a name such as "bound[2]".
        matches = [pattern] if pattern in names else [n for n in names if fnmatchcase(n, pattern)]
        if not matches:
            around = f"*{pattern}*"
            inside = [around] if any(fnmatchcase(name, around) for name in names) else []
            close = inside or get_close_matches(pattern, names, n=1)
            hint = f" Did you mean {close[0]!r}?" if close else ""
            raise ValueError(
                f"--only {pattern!r} matches no claim.{hint} `bayesproof claims` lists the names."
            )
        chosen.update(matches)
    return tuple(claim for claim in claims if claim.name in chosen or not patterns)
