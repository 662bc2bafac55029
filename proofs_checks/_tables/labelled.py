"""Read a user's labelled table from CSV, TSV or Parquet, and say how each column was read."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from proofs_checks._notation.numbers import counted
from proofs_checks._tables import posteriors
from proofs_checks._tables.cells import (
    MISSING_MARKERS,
    Column,
    Sheet,
    listed,
    positions,
    quoted,
    trimmed,
)
from proofs_checks._tables.features import read_feature, without_markers
from proofs_checks._tables.files import open_sheet
from proofs_checks._tables.labels import Classes
from proofs_checks._tables.numbers import decimal_mark

_ROLES = {"--label": "label", "--proba": "probability", "--predicted": "decision"}
_ROLES |= {"--ignore": "ignored", "--categorical": "feature"}


@dataclass(frozen=True)
class Labelled:
    """A file's features, labels and predictions.

    `classes` are sorted, unless they were listed. The columns of `proba` always follow the sorted
    classes. `columns` has the "name", "role" and "reading" of each column of the file, and `notes`
    has sentences on the file as a whole.
    """

    X: pd.DataFrame
    y: NDArray[Any]
    classes: list[Any]
    proba: NDArray[np.float64] | None
    predicted: NDArray[Any] | None
    columns: list[dict[str, str]]
    notes: list[str]


def read_labelled(
    path: str | PathLike[str],
    label: str,
    *,
    proba: Sequence[str] = (),
    predicted: str | None = None,
    ignore: Sequence[str] = (),
    categorical: Sequence[str] = (),
    classes: Sequence[str] | None = None,
) -> Labelled:
    """Read a file. The arguments are the command's options, and an error names them as such."""
    sheet = open_sheet(Path(path), label)
    options: dict[int, str] = {}
    label_at = _claim(sheet, options, label, "--label")
    decision_at = None if predicted is None else _claim(sheet, options, predicted, "--predicted")
    for option, names in (("--ignore", ignore), ("--categorical", categorical)):
        for name in names:
            _claim(sheet, options, name, option)

    @cache
    def file_mark() -> str:
        free = [j for j in range(len(sheet.names)) if options.get(j) in (None, "--proba")]
        # The first rows are enough to show it, and only a text file has any doubt.
        heads = [sheet.read(j)[:10_000] for j in free if sheet.separator and j not in sheet.unused]
        return decimal_mark([without_markers(trimmed(each)) for each in heads], sheet.separator)

    known = Classes.of(labels := sheet.column(label_at), classes, file_mark)
    y, values = known.read(labels, "label"), list(known.values.values())
    readings = {label_at: f"{len(values)} classes: {listed(values, _bare)}"}
    decisions = probabilities = None
    if decision_at is not None:
        decisions = known.read(sheet.column(decision_at), "decision")
        readings[decision_at] = "the class predicted"
    if proba:
        _check_count(len(proba), values, labels, y)
        pairs = [_pair(text, sheet, known) for text in proba]
        places = [_claim(sheet, options, name, "--proba") for _, name in pairs]
        columns = [sheet.column(index) for index in places]
        owners = posteriors.owners([pair[0] for pair in pairs], [x.name for x in columns], known)
        probabilities = posteriors.read_probabilities(columns, owners, known, file_mark)
        readings |= {j: f"P({_bare(owner)})" for j, owner in zip(places, owners, strict=True)}

    features, described, counts = {}, [], Counter(sheet.names)
    for index, name in enumerate(sheet.names):
        role = _ROLES[options.get(index, "--ignore" if index in sheet.unused else "--categorical")]
        if role == "feature":
            if counts[name] > 1:
                raise _repeated(sheet, positions(name, sheet.names))
            features[name], readings[index] = read_feature(
                sheet.column(index),
                file_mark,
                is_typed=not sheet.separator,
                is_categorical=index in options,
            )
        reading = readings.get(index) or sheet.unused.get(index, "not read")
        described.append({"name": name or f"column {index + 1}", "role": role, "reading": reading})
    markers = [each for each in values if str(each).lower() in MISSING_MARKERS]
    notes = [f"The label {quoted(each)} is a class, and not a missing value." for each in markers]
    X = pd.DataFrame(features, pd.RangeIndex(len(y)), copy=False)
    return Labelled(X, y, values, probabilities, decisions, described, sheet.notes + notes)


def _claim(sheet: Sheet, options: dict[int, str], name: str, option: str) -> int:
    """Record which option names a column, and return the column's position."""
    found = sheet.find(name, option)
    if len(found) > 1 and (option != "--ignore" or len({sheet.names[j] for j in found}) > 1):
        raise _repeated(sheet, found)
    for index in found:
        if index in options and (options[index] != option or option == "--proba"):
            raise ValueError(
                f"{options[index]} and {option} both name the column {quoted(name)}. Keep one."
            )
        options[index] = option
    return found[0]


def _check_count(n_given: int, classes: list[Any], labels: Column, y: NDArray[Any]) -> None:
    if n_given == len(classes) or (n_given, len(classes)) == (1, 2):
        return
    start = f"--proba names {counted(n_given, 'column')}, but there are {len(classes)} classes"
    fix = "If the labels lack a class, list them all in --classes."
    if n_given < len(classes):  # one of them may be a slip
        row = int((y == pd.Series(y).value_counts().index[-1]).argmax())
        fix = str(labels.fault(row, "is the rarest. Correct it, if it is no class."))
    raise ValueError(f"{start}, {listed(classes)}. Give a column for each. {fix}")


def _pair(text: str, sheet: Sheet, known: Classes) -> tuple[str | None, str]:
    ways, keys = posteriors.split(text, sheet), list(known.values)
    return next((x for x in ways if x[0] is None or positions(known.key(x[0]), keys)), ways[0])


def _repeated(sheet: Sheet, found: list[int]) -> ValueError:
    return ValueError(
        f"Columns {found[0] + 1} and {found[1] + 1} are named {quoted(sheet.names[found[0]])} and "
        f"{quoted(sheet.names[found[1]])}. Give each a name of its own."
    )


def _bare(label: Any) -> str:
    """A class as a reading shows it: in quotes only where it would otherwise be unclear."""
    text = str(label)
    return text if text.isprintable() and "," not in text and len(text) <= 40 else quoted(text)
