"""The options of the commands that read a user's table, and how they show what was read."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any

import typer
from rich import box
from rich.table import Column, Table

from proofs_checks._app.terminal import console, plain, say

IgnoreOption = Annotated[
    list[str] | None,
    typer.Option("--ignore", metavar="COLUMN", help="A column to leave out. Repeatable."),
]
CategoricalOption = Annotated[
    list[str] | None,
    typer.Option(
        "--categorical",
        metavar="COLUMN",
        help="A feature whose values are categories, though they look like numbers or dates, or "
        "differ only in case. Repeatable.",
    ),
]

_ROLES = ("label", "probability", "decision", "feature", "ignored")
_MOST_NAMES = 24
_MOST_GROUPS = 30
_WIDEST_LOSS = 8


def show_reading(columns: Sequence[Mapping[str, str]], notes: Iterable[str]) -> None:
    """Print the notes on a file, and each column's role and reading. Those alike share a line."""
    say(" ".join(notes))
    groups = _grouped(columns)
    if len(groups) > _MOST_GROUPS:
        groups = _grouped([_without_counts(column) for column in columns])
    headings = (
        Column(each, overflow="fold", max_width=44) for each in ("columns", "role", "read as")
    )
    table = Table(*headings, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for (role, reading), names in groups.items():
        if len(names) > _MOST_NAMES:
            names = [*names[:3], f"... {names[-1]} ({len(names):,} columns)"]
        table.add_row(plain(", ".join(names)), role, plain(reading))
    console.print(table)
    console.print()


def show_loss(classes: Sequence[Any], matrix: Any) -> None:
    """Print a loss, with the true class of each row and the decision of each column."""
    rows = [[f"{float(cost):g}" for cost in row] for row in matrix]
    if len(classes) > _WIDEST_LOSS:
        say(f"The loss, with decisions in the order {', '.join(map(str, classes))}:")
        for label, row in zip(classes, rows, strict=True):
            say(" ".join(row), f"  true {label}: ")
    else:
        headings = [
            Column(plain(f"predict {x}"), justify="right", overflow="fold") for x in classes
        ]
        corner = Column("loss", overflow="fold")
        table = Table(corner, *headings, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
        for label, row in zip(classes, rows, strict=True):
            table.add_row(plain(f"true {label}"), *row)
        console.print(table)
    console.print()


def _grouped(columns: Sequence[Mapping[str, str]]) -> dict[tuple[str, str], list[str]]:
    groups: dict[tuple[str, str], list[str]] = {}
    for column in sorted(columns, key=lambda each: _ROLES.index(each["role"])):
        groups.setdefault((column["role"], column["reading"]), []).append(column["name"])
    return groups


def _without_counts(column: Mapping[str, str]) -> Mapping[str, str]:
    if column["role"] != "feature":
        return column
    reading = re.sub(r"^[\d,]+ categor\w+", "categories", column["reading"])
    return {**column, "reading": re.sub(r"[\d,]+ missing", "some missing", reading)}
