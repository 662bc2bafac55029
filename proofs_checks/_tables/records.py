"""A text file's rows, one by one, to locate a fault.

PyArrow is silent on an unclosed quote, and gives no column for a bad byte. Python's `csv` finds
both, but is too slow to read the table.
"""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from proofs_checks._notation.numbers import counted
from proofs_checks._tables.cells import quoted

BLOCK = 1 << 22
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")


def records(path: Path, separator: str, *, strict: bool = False) -> Iterator[list[str]]:
    with path.open(encoding="utf-8-sig", errors="surrogateescape", newline="") as file:
        # With no limit, a large file that is not text could be one line.
        lines = iter(lambda: file.readline(BLOCK), "")
        yield from csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def check_text(row: int, cells: list[str], names: list[str]) -> None:
    for index, cell in enumerate(cells if _NOT_TEXT.search("".join(cells)) else ()):
        if _NOT_TEXT.search(cell):
            name = quoted(names[index]) if index < len(names) else index + 1
            shown = quoted(re.sub("[\udc80-\udcff]", "\ufffd", cell))
            raise ValueError(
                f"Row {row}, column {name}: {shown} is not UTF-8 text. Save the file as CSV in "
                "UTF-8."
            )


def check_records(path: Path, separator: str, header: int, names: list[str]) -> None:
    """Raise a ValueError at the first row with a bad byte, a bad quote or the wrong width."""
    row = 0
    try:
        for row, cells in enumerate(records(path, separator, strict=True), 1):
            check_text(row, cells, names if row > header else [])
            if row > header and len(cells) != len(names) and "".join(cells).strip():
                raise ValueError(
                    f"Row {row} has {counted(len(cells), 'cell')}, but the table has "
                    f"{counted(len(names), 'column')}: {quoted(separator.join(cells))}. Give a "
                    f"cell for each column, and put any that holds {separator!r} in quotes. If "
                    "the row is a note, delete it."
                )
    except csv.Error as error:
        raise ValueError(
            f"Row {row + 1} opens a quote that does not close at the end of a cell. Close it, and "
            'write a quote inside a quoted cell twice, as "".'
        ) from error
