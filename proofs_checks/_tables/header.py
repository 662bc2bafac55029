"""Find a text file's separator, and its row of names below any title."""

import csv
import re
from collections import Counter
from itertools import islice
from pathlib import Path
from statistics import median_high

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from proofs_checks._tables.cells import (
    Sheet,
    composed,
    first,
    listed,
    no_such_column,
    positions,
    quoted,
    trimmed,
)
from proofs_checks._tables.limits import check_size
from proofs_checks._tables.records import BLOCK, check_text, records

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_HEAD = 100
_NUMBER = re.compile(r"-?[\d.,]+")


def find_header(path: Path, label: str) -> tuple[str, int, list[str]]:
    """The separator, and the header's number and names.

    That is the first row that names the label and is as full as most below it, or else the fullest.
    """
    heads: dict[str, list[list[str]]] = {separator: [] for separator in SEPARATORS}
    for separator, head in heads.items():
        try:
            for record in islice(records(path, separator), _HEAD):
                head.append([composed(cell).strip() for cell in record])
                if len(record) > BLOCK // _HEAD:
                    break
        except csv.Error:  # an endless cell: the separator is wrong, or a later check reports it
            continue
    filled = [(s, n, x) for s, head in heads.items() for n, x in enumerate(head, 1) if any(x)]
    naming = [each for each in filled if positions(label, each[2])]
    if not filled:
        raise ValueError(f"{path} has no table at its start. Give a header, and then the rows.")
    widths = {separator: _usual_width(head) for separator, head in heads.items()}

    def rank(each: tuple[str, int, list[str]]) -> tuple[bool, int, int]:
        separator, row, cells = each
        usual = median_high([_n_filled(x) for x in heads[separator][row:] if any(x)] or [0])
        is_full = bool(naming) and 0 < usual <= _n_filled(cells)
        return is_full, -row if is_full else _n_filled(cells), widths[separator]

    separator, header, names = max(naming or filled, key=rank)
    if not naming:
        check_size(0, len(names))
        check_text(header, names, [])
        if len(names) == 1 and positions(label, names[0].replace('"', "").split()):
            raise ValueError(
                f"Row {header} has only spaces between its names. Save the file with commas, "
                "semicolons or tabs between the cells."
            )
        raise no_such_column(label, names, "--label")
    _check_above(heads[separator], header, label)
    while not names[-1]:
        names.pop()
    return separator, header, names + [""] * (_usual_width(heads[separator][header:]) - len(names))


def _n_filled(cells: list[str]) -> int:
    """The first cell does not count, because an index of rows has no name."""
    return sum(map(bool, cells[1:]))


def _check_above(head: list[list[str]], header: int, label: str) -> None:
    """Rows as wide as the header, just above it, may be the table's start and no title."""
    names, top = head[header - 1], header
    at = positions(label, names)[0]
    while top > 1 and len(above := head[top - 2]) == len(names) and above[at] and any(above[1:]):
        top -= 1
    is_label = any(cells[at : at + 1] == [names[at]] for cells in head[header:])
    if header - top > 1 or (top < header and (is_label or any(map(_NUMBER.fullmatch, names)))):
        raise ValueError(
            f"Row {header} has {quoted(names[at])}, but the table seems to start at row {top}, "
            f"with the columns {listed(head[top - 1])}. Give --label one of those, or delete the "
            "rows above the header."
        )


def _usual_width(rows: list[list[str]]) -> int:
    counts = Counter(len(cells) for cells in rows if any(cells))
    return max(counts, key=counts.__getitem__, default=0)


def check_header(sheet: Sheet, table: pa.Table, header: int, label: int) -> None:
    """If the label's name is also a label, see that the header is no case, and comes only once."""
    names, labels = sheet.names, sheet.column(label)
    if not (is_named := pc.equal(trimmed(labels.cells), names[label])).true_count:
        return
    pairs = zip(names, table.columns, strict=True)
    is_same = np.array(
        [pc.equal(pc.utf8_trim(x, " \t\ufeff"), name).to_numpy() for name, x in pairs]
    )
    numbers = [name for name in names if _NUMBER.fullmatch(name)]
    if numbers[1:] and numbers in ([str(j + k) for j in range(len(numbers))] for k in (0, 1)):
        return  # the columns are named by their positions
    if numbers or (is_same.any(axis=1).all() and is_named.true_count > is_same.all(axis=0).sum()):
        raise ValueError(
            f"Row {header} looks like a case, and not a header: {quoted(names[label])} is also a "
            "label. Put a row of column names above the table, and give --label one of them. If "
            "that row is the header, rename the column."
        )
    cells = (each[first(is_named)].as_py().strip() for each in table.columns)
    is_alone = is_named.true_count == 1 and not any(map(_NUMBER.fullmatch, cells))
    if is_same.all(axis=0).any() or is_alone:
        raise labels.fault(is_named, f"repeats the header in row {header}. Delete one of the rows.")
