"""Split a text file into cells, all as text."""

import re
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
    all_match,
    first,
    positions,
    quoted,
    trimmed,
)
from proofs_checks._tables.header import SEPARATORS, check_header, find_header
from proofs_checks._tables.limits import check_size
from proofs_checks._tables.records import BLOCK, check_records

_SUMMARY = re.compile(r"(grand |sub)?totals?( \S+)?:?|(sum|summe|gesamt|average|mean):?", re.I)


def read_delimited(path: Path, label: str) -> Sheet:
    separator, header, names = find_header(path, label)
    n_lines = _count_lines(path, separator, header, names)
    table, rows, n_empty = _read_cells(path, separator, header, names)
    notes = [f"Read {counted(len(rows), 'row')}, with {SEPARATORS[separator]} between the cells."]
    if header > 1:
        notes.append(f"The header is row {header}, and what is above it was skipped.")
    if n_empty:
        notes.append(f"Dropped {counted(n_empty, 'empty row')}.")
    if n_lines > header + len(rows) + n_empty:
        check_records(path, separator, header, names)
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
        check_header(sheet, table, header, label_at)
        _check_last_row(sheet, table, label_at)
    return sheet


def _count_lines(path: Path, separator: str, header: int, names: list[str]) -> int:
    """The number of lines. A file that is too large or is not UTF-8 is refused here, unparsed."""
    n_lines = n_records = n_quotes = 0
    is_open = is_checked = False
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        while block := file.read(BLOCK):
            if not is_checked and ("\0" in block or "\ufffd" in block):
                check_records(path, separator, header, names)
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
        pyarrow.csv.ReadOptions(column_names=schema.names, use_threads=False, block_size=BLOCK),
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
        check_records(path, separator, header, names)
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


def _unnamed(sheet: Sheet, index: int) -> str:
    """Why a column without a name can be left out."""
    is_filled = (texts := trimmed(cells := sheet.read(index))).is_valid()
    if not is_filled.true_count:
        return "no name, and empty"
    if not index and (all_match(texts, r"\d+") or len(texts.unique()) == len(texts)):
        return "no name, so an index of the rows"
    fix = f"Name the column, or put any cell that holds {sheet.separator!r} in quotes."
    if index == len(sheet.names) - 1:
        fix = "If the rows start with their names, as from R, start the header with "
        fix += f"{sheet.separator!r}. If not, name the column, or quote any cell that holds one."
    raise ValueError(
        f"Row {sheet.rows[first(is_filled)]}, column {index + 1}: "
        f"{quoted(cells[first(is_filled)].as_py())} is in a column with no name. {fix}"
    )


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
