"""`bayesproof verify` and `bayesproof claims`."""

import shlex
from difflib import get_close_matches
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated

import typer
from rich.padding import Padding

from proofs_checks._app.options import (
    HtmlOption,
    JobsOption,
    JsonOption,
    SeedOption,
    check_outputs,
    usage_errors,
    write_outputs,
)
from proofs_checks._app.terminal import by_topic, console, errors, plain, progress_bar, show_report
from proofs_checks._engine.claim import Claim
from proofs_checks._engine.results import Result
from proofs_checks._verification import collect, verify

Files = Annotated[
    list[Path] | None,
    typer.Argument(metavar="[FILE]...", help="Python files of claims. Default: the built-in ones."),
]
Only = Annotated[
    list[str] | None,
    typer.Option(metavar="GLOB", help="Claims to keep, such as 'plug_in.*'. May be repeated."),
]


def verify_command(
    files: Files = None,
    only: Only = None,
    seed: SeedOption = 0,
    max_examples: Annotated[int, typer.Option(min=1, help="Cases to draw for a property.")] = 100,
    jobs: JobsOption = None,
    json: JsonOption = None,
    html: HtmlOption = None,
) -> None:
    """Prove, test or refute each claim."""
    with usage_errors():
        check_outputs(json, html)
        claims = _select(collect(*files or ()), only or [])
        if jobs == 0:
            raise ValueError("--jobs is 0. Give a number of workers, or -1 for one a core.")

    with progress_bar(claims[0].name, len(claims)) as update:
        upcoming = iter(claims[1:])

        def advance(result: Result) -> None:
            update(advance=1, description=str(next(upcoming, "done")))
            if not errors.is_terminal:  # a log cannot show a moving bar
                errors.print(plain(f"{result.status:<12} {result.claim}"), soft_wrap=True)

        report = verify(*claims, max_examples=max_examples, rng=seed, n_jobs=jobs, progress=advance)

    def replay(result: Result) -> str:
        options = ["--only", result.claim, "--seed", str(seed), "--max-examples", str(max_examples)]
        paths = [f"./{file}" if str(file).startswith("-") else str(file) for file in files or ()]
        return shlex.join(["bayesproof", "verify", *paths, *options])

    try:
        show_report(report, replay)
    finally:  # also when the reader of a pipe has left
        write_outputs(report, json, html)
    raise typer.Exit(0 if report.ok else 1)


def claims_command(files: Files = None, only: Only = None) -> None:
    """List the claims and their statements, without checking them."""
    with usage_errors():
        claims = _select(collect(*files or ()), only or [])
    for group in by_topic(claims, str).values():
        for claim in group:
            note = plain(" (false)" if claim.expect == "refuted" else "", "cyan")
            console.print(plain(claim.name, "bold") + note, soft_wrap=True)
            for line in filter(None, (plain(claim.description), plain(claim.statement, "dim"))):
                console.print(Padding(line, (0, 0, 0, 4), expand=False))
        console.print()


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
