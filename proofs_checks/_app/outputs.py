"""How a command ends: its output files, or a message about bad input."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import combinations
from pathlib import Path
from typing import Any

import typer

from proofs_checks._app.terminal import errors, plain
from proofs_checks._storage.files import check_writable, write_atomically

_IMAGES = (".png", ".pdf", ".svg")


@contextmanager
def usage_errors() -> Iterator[None]:
    """Turn an error about the user's input into its message and exit code 2."""
    try:
        yield
    except (ValueError, ImportError, OSError) as error:
        errors.print(plain("Error: ", "bold red") + plain(error), soft_wrap=True)
        raise typer.Exit(2) from error


def check_outputs(
    json: Path | None,
    html: Path | None,
    plot: Path | None = None,
    *,
    latex: Path | None = None,
    source: Path | None = None,
) -> None:
    """Refuse, before the work starts, an output that could not be written, or is the `source`."""
    if plot and plot.suffix.lower() not in _IMAGES:
        raise ValueError(f"--plot is {plot}. End its name in one of {', '.join(_IMAGES)}.")
    given = {"--json": json, "--html": html, "--plot": plot, "--latex": latex}
    paths = {option: path for option, path in given.items() if path}
    for path in paths.values():
        check_writable(path)
        if path.suffix == ".py":
            raise ValueError(f"Refusing to write a report over the Python file {path}.")
        if source and source.exists() and path.exists() and path.samefile(source):
            raise ValueError(f"Refusing to write a report over the table {path}.")
    for (one, path), (other, other_path) in combinations(paths.items(), 2):
        if path.resolve() == other_path.resolve():
            raise ValueError(f"{one} and {other} are both {path}. Give each a file of its own.")


def write_outputs(
    results: Any, json_path: Path | None, html_path: Path | None, *, latex: Path | None = None
) -> None:
    """Write a `Report`, a `Study` or an `Assessment` to those of the paths that are given."""
    with usage_errors():
        if json_path is not None:
            write_atomically(json_path, json.dumps(results.to_dict(), indent=2) + "\n")
        if html_path is not None:
            results.to_html(html_path)
        if latex is not None:
            write_atomically(latex, results.to_latex())
