"""The command behind `nox -s formal`. Exit 0: all is checked; 1: it fails; 2: Coq is missing."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from shutil import copytree
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from proofs_checks._claims import CLAIMS
from proofs_checks.formal._check import all_sources, check, check_certificates
from proofs_checks.formal._coq import Build, CheckFailedError, CoqMissingError, require_coq
from proofs_checks.formal._translator import UntranslatableError
from proofs_checks.formal.theorems import THEOREMS


@contextmanager
def failing_plainly() -> Iterator[None]:
    """Turn a failed check into its message and an exit code."""
    try:
        yield
    except (CheckFailedError, CoqMissingError, UntranslatableError) as error:
        typer.echo(f"FAILED: {error}", err=True)
        raise typer.Exit(2 if isinstance(error, CoqMissingError) else 1) from None


def main(
    seed: Annotated[int, typer.Option(min=0, help="Seed of the samples that Coq evaluates.")] = 0,
    pin: Annotated[bool, typer.Option("--pin", help="Record changed statements.")] = False,
    keep: Annotated[Path | None, typer.Option(help="A new folder to copy the build to.")] = None,
) -> None:
    """Have Coq's kernel check the theorems, and hold them against the Python."""
    with failing_plainly(), TemporaryDirectory(prefix="bayesproof-") as folder:
        require_coq()
        if keep and keep.exists():
            raise typer.BadParameter(f"{keep} exists. Name a new folder.", param_hint="--keep")
        check(Build(Path(folder)), all_sources(CLAIMS), seed=seed, pin=pin, progress=typer.echo)
        if keep:
            copytree(folder, keep)
        check_certificates(CLAIMS, progress=typer.echo)
    typer.echo("\nTheorems kernel-checked in this run, by claim:")
    for claim, theorems in THEOREMS.items():
        typer.echo("\n    ".join([f"  {claim}", *theorems]))
    typer.echo(
        f"\nOK: {len(THEOREMS)} of {len(CLAIMS)} claims have kernel-checked theorems. "
        "docs/claims.md says how much of each claim they cover."
    )


if __name__ == "__main__":
    typer.run(main)
