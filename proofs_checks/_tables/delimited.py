"""Split a text file into cells, all as text.

PyArrow reads the cells. It cannot find a header, is silent on an unclosed quote, and gives no
column for a bad byte. So Python's `csv` looks at the first rows, and locates such faults.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from proofs_checks._notation.numbers import counted
from proofs_checks._tables.cells import (
    Column,
    Sheet,
    composed,
    first,
    no_such_column,
    positions,
    quoted,
    trimmed,
)
from proofs_checks._tables.limits import check_size

_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_HEAD = 100
_BLOCK = 1 << 22
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")
_SUMMARY = re.compile(r"(grand |sub)?totals?( \S+)?:?|(sum|summe|gesamt|average|mean):?", re.I)


def read_delimited(path: Path, label: str) -> Sheet:
    separator, header, names = _find_header(path, label)
    n_lines = _count_lines(path, separator, header, names)
    table, rows, n_empty = _read_cells(path, separator, header, names)
    notes = [f"Read {counted(len(rows), 'row')}, with {_SEPARATORS[separator]} between the cells."]
    if header > 1:
        notes.append(f"The header is row {header}, and what is above it was skipped.")
    if n_empty:
        notes.append(f"Dropped {counted(n_empty, 'empty row')}.")
    if n_lines > header + len(rows) + n_empty:
        _check_records(path, separator, header, names)
        breaks = (first(pc.match_substring_regex(cells, "[\r\n]")) for cells in table.columns)
        if found := [index for index in breaks if index >= 0]:
            notes.append(f"A quoted cell in row {rows[min(found)]} runs over several lines.")

    def read(index: int) -> pa.Array:
        cells = table.column(index).combine_chunks()
        # PyArrow leaves the quotes on a cell that starts with a space.
        if pc.starts_with(cells, " ").true_count:
            cells = pc.replace_substring_regex(cells, r'^( +)"([^"]*)"( *)$', r"\1\2\3")
        return cells

    sheet = Sheet(names, read, rows, separator, {}, notes)
    sheet.unused.update({j: _unnamed(sheet, j) for j, name in enumerate(names) if not name})
    if len(rows) and len(names) > 1:
        label_at = positions(label, names)[0]
        _check_header(sheet, table, header, label_at)
        _check_last_row(sheet, table, label_at)
    return sheet


def _records(path: Path, separator: str, *, strict: bool = False) -> Iterator[list[str]]:
    with path.open(encoding="utf-8-sig", errors="surrogateescape", newline="") as file:
        # With no limit, a large file that is not text could be one line.
        lines = iter(lambda: file.readline(_BLOCK), "")
        yield from csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _find_header(path: Path, label: str) -> tuple[str, int, list[str]]:
    """The separator, and the number and names of the fullest early row that names the label."""
    heads: dict[str, list[list[str]]] = {separator: [] for separator in _SEPARATORS}
    for separator, head in heads.items():
        try:
            for record in islice(_records(path, separator), _HEAD):
                head.append([composed(cell).strip() for cell in record])
                if len(record) > _BLOCK // _HEAD:
                    break
        except csv.Error:  # an endless cell: the separator is wrong, or a later check reports it
            continue
    filled = [(s, n, x) for s, head in heads.items() for n, x in enumerate(head, 1) if any(x)]
    naming = [each for each in filled if positions(label, each[2])]
    if not filled:
        raise ValueError(f"{path} has no table at its start. Give a header, and then the rows.")
    widths = {separator: _usual_width(head) for separator, head in heads.items()}
    # The first cell does not count, because an index of rows has no name.
    separator, header, names = max(
        naming or filled, key=lambda each: (sum(map(bool, each[2][1:])), widths[each[0]])
    )
    if not naming:
        check_size(0, len(names))
        _check_text(header, names, [])
        raise no_such_column(label, names, "--label")
    while not names[-1]:
        names.pop()
    return separator, header, names + [""] * (_usual_width(heads[separator][header:]) - len(names))


def _usual_width(records: list[list[str]]) -> int:
    counts = Counter(len(record) for record in records if any(record))
    return max(counts, key=counts.__getitem__, default=0)


def _count_lines(path: Path, separator: str, header: int, names: list[str]) -> int:
    """The number of lines. A file that is too large or is not UTF-8 is refused here, unparsed."""
    n_lines = n_records = n_quotes = 0
    is_open = is_checked = False
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        while block := file.read(_BLOCK):
            if not is_checked and ("\0" in block or "\ufffd" in block):
                _check_records(path, separator, header, names)
                is_checked = True  # the file itself holds the replacement character
            parts = block.split('"')
            n_records += "".join(parts[n_quotes % 2 :: 2]).count("\n")
            n_quotes += len(parts) - 1
            check_size(n_records - header, len(names))
            n_lines, is_open = n_lines + block.count("\n"), not block.endswith("\n")
    return n_lines + is_open


def _read_cells(
    path: Path, separator: str, header: int, names: list[str]
) -> tuple[pa.Table, NDArray[np.int64], int]:
    """The rows below the header that hold anything, their numbers, and the count of the rest."""
    skipped: list[int] = []

    def on_other_width(row: pyarrow.csv.InvalidRow) -> str:
        skipped.append(row.number)
        is_empty = not row.text.replace(separator, "").replace('""', "").strip()
        return "skip" if row.number <= header or is_empty else "error"

    schema = pa.schema({str(index): pa.large_string() for index in range(len(names))})
    options = (
        # Threads would lose the numbers of the rows.
        pyarrow.csv.ReadOptions(column_names=schema.names, use_threads=False, block_size=_BLOCK),
        pyarrow.csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=on_other_width,
        ),
        pyarrow.csv.ConvertOptions(column_types=schema),
    )
    try:
        with pa.OSFile(str(path)) as file:
            table = pyarrow.csv.read_csv(file, *options)
    except pa.ArrowInvalid as error:
        _check_records(path, separator, header, names)
        raise ValueError(
            f"{path} cannot be split into cells ({str(error)[:100]!r}). Remove any space between "
            "a separator and a quote."
        ) from error
    rows = np.delete(np.arange(1, len(table) + len(skipped) + 1), np.array(skipped, int) - 1)
    n_above = int(np.searchsorted(rows, header, side="right"))
    table, rows = table.slice(n_above), rows[n_above:]
    empty = np.arange(len(rows))
    for cells in table.columns:
        if len(empty):
            empty = empty[pc.equal(pc.utf8_trim_whitespace(cells.take(empty)), "").to_numpy()]
    check_size(len(rows) - len(empty), len(names))
    if len(empty):
        table = table.filter(~np.isin(np.arange(len(rows)), empty))
    return table, np.delete(rows, empty), len(empty) + sum(row > header for row in skipped)


def _check_text(row: int, cells: list[str], names: list[str]) -> None:
    for index, cell in enumerate(cells if _NOT_TEXT.search("".join(cells)) else ()):
        if _NOT_TEXT.search(cell):
            name = quoted(names[index]) if index < len(names) else index + 1
            shown = quoted(re.sub("[\udc80-\udcff]", "\ufffd", cell))
            raise ValueError(
                f"Row {row}, column {name}: {shown} is not UTF-8 text. Save the file as CSV in "
                "UTF-8."
            )


def _check_records(path: Path, separator: str, header: int, names: list[str]) -> None:
    """Raise a ValueError at the first row with a bad byte, a bad quote or the wrong width."""
    row = 0
    try:
        for row, cells in enumerate(_records(path, separator, strict=True), 1):
            _check_text(row, cells, names if row > header else [])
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


def _unnamed(sheet: Sheet, index: int) -> str:
    """Why a column without a name can be left out."""
    is_filled = trimmed(cells := sheet.read(index)).is_valid()
    if index and is_filled.true_count:
        raise ValueError(
            f"Row {sheet.rows[first(is_filled)]}, column {index + 1}: "
            f"{quoted(cells[first(is_filled)].as_py())} is in a column with no name. Name the "
            f"column, or put any cell that holds {sheet.separator!r} in quotes."
        )
    return "no name, so an index of the rows" if is_filled.true_count else "no name, and empty"


def _check_header(sheet: Sheet, table: pa.Table, header: int, label: int) -> None:
    """If the label's name is also a label, see that the header is no case, and comes only once."""
    names, labels = sheet.names, sheet.column(label)
    if not (is_named := pc.equal(trimmed(labels.cells), names[label])).true_count:
        return
    pairs = zip(names, table.columns, strict=True)
    is_same = np.array(
        [pc.equal(pc.utf8_trim(x, " \t\ufeff"), name).to_numpy() for name, x in pairs]
    )
    numbers = [name for name in names if re.fullmatch(r"-?[\d.,]+", name)]
    if numbers[1:] and numbers in ([str(j + k) for j in range(len(numbers))] for k in (0, 1)):
        return  # the columns are named by their positions
    if numbers or (is_same.any(axis=1).all() and is_named.true_count > is_same.all(axis=0).sum()):
        raise ValueError(
            f"Row {header} looks like a case, and not a header: {quoted(names[label])} is also a "
            "label. Put a row of column names above the table, and give --label one of them. If "
            "that row is the header, rename the column."
        )
    if is_same.all(axis=0).any() or is_named.true_count == 1:
        raise labels.fault(is_named, f"repeats the header in row {header}. Delete one of the rows.")


def _check_last_row(sheet: Sheet, table: pa.Table, label: int) -> None:
    """Refuse a total or a note, which could pass for a case of a class of its own."""
    names = sheet.names
    last = [cells[-1].as_py().strip() for cells in table.columns]
    for index, text in enumerate(last):
        is_alone = any(map(str.isalpha, text)) and index == label == 0 and not any(last[1:])
        if is_alone or _SUMMARY.fullmatch(text):
            column = Column(names[index], trimmed(sheet.read(index)), sheet.rows)
            if pc.equal(column.cells, text).true_count == 1:
                raise column.fault(
                    len(table) - 1,
                    "looks like a total or a note below the table. Delete the row, or move it up "
                    "if it is a case.",
                )
