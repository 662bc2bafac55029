"""Which cost of a user's loss belongs to which pair of classes.

A frame is matched by its labels, and a plain matrix follows the order of the classes.
`estimators` has a reader of its own, and a claim holds the two equal.
"""

import reprlib
import warnings
from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._numbers import as_table

# The labels of the classes, or their number K for the labels 0, ..., K - 1.
Classes = int | Iterable[Any]


def loss_table(loss: Any, classes: Classes) -> NDArray[Any]:
    """The user's own entries, of shape (K, K), indexed [true, predicted] as `classes` is."""
    labels = as_labels(classes)
    K = len(labels)
    if loss is None:
        return 1 - np.eye(K, dtype=int)
    table = _frame_table(loss, labels) if is_frame(loss) else _plain_table(loss, labels)
    if table.shape != (K, K):
        raise ValueError(
            f"loss has shape {table.shape}, but there are {K} classes. "
            f"Give a {K} x {K} matrix, indexed [true, predicted]."
        )
    return table


def as_labels(classes: Any) -> list[Any]:
    if isinstance(classes, Integral):
        return list(range(classes))
    return [label.item() if isinstance(label, np.generic) else label for label in classes]


def is_frame(loss: Any) -> bool:
    return hasattr(loss, "columns")


def _plain_table(loss: Any, classes: list[Any]) -> NDArray[Any]:
    table, order = as_table(loss), _sorting(classes)
    is_unsorted = order != sorted(order) and table.shape == (len(classes),) * 2
    if is_unsorted and (table[np.ix_(order, order)] != table).any():
        _warn(
            f"loss is read in the order in which the classes are listed, {_show(classes)}, and "
            "would mean other costs in sorted order. Sort the classes, or give a labelled frame."
        )
    return table


def _frame_table(frame: Any, classes: list[Any]) -> NDArray[Any]:
    if len(set(classes)) < len(classes):
        raise ValueError(f"The classes {_show(classes)} repeat a label. Name each class once.")
    columns, names = as_labels(frame.columns), classes
    if hasattr(frame, "index"):
        rows = as_labels(frame.index)
    else:
        names = [str(label) for label in classes]
        rows = _polars_rows(frame, names)
    is_complete = set(names) <= set(rows) & set(columns)
    if not is_complete and _is_in_class_order(frame, rows, columns, classes):
        return _plain_table(_entries(frame, range(len(rows)), columns), classes)
    row_order, column_order = _positions(rows, names, "rows"), _positions(columns, names, "columns")
    dropped = [
        f"the {axis} {_show(others)}"
        for axis, labels in (("rows", rows), ("columns", columns))
        if (others := [label for label in labels if label not in names])
    ]
    if dropped:
        _warn(
            f"loss has {' and '.join(dropped)}, which are not among the classes {_show(classes)} "
            "and are dropped: only a class can be predicted. Remove them from the frame."
        )
    return as_table(_entries(frame, row_order, [columns[j] for j in column_order]))


def _polars_rows(frame: Any, names: list[str]) -> list[str]:
    """A Polars frame names its columns with text and has no index: its rows follow its columns."""
    for rows in (list(frame.columns), [name for name in frame.columns if name in names]):
        if len(rows) == frame.shape[0]:
            return rows
    raise ValueError(
        f"loss has shape {frame.shape} and the columns {_show(list(frame.columns))}. Give a column "
        f"for each predicted class of {_show(names)}, and the true classes as rows in that order."
    )


def _entries(frame: Any, rows: Iterable[int], columns: list[Any]) -> list[list[Any]]:
    # A column at a time, since a common type would round integers and widen a float32.
    values = [frame[column].to_numpy() for column in columns]
    return [[column[i] for column in values] for i in rows]


def _is_in_class_order(frame: Any, rows: list[Any], columns: list[Any], classes: list[Any]) -> bool:
    """Whether a frame that does not name the classes has one reading only: as it is written."""
    K = len(classes)
    if not len(rows) == len(columns) == len(set(columns)) == K:
        return False
    codes, names = list(range(K)), [str(label) for label in classes]
    unnamed = [[str(k) for k in codes], [f"column_{k}" for k in codes]]
    if all([str(label) for label in axis] in (names, *unnamed) for axis in (rows, columns)):
        if classes == codes or set(classes).isdisjoint(codes):
            return True
        # Here a label such as 1 could be a class or a position. pandas' own index is a range.
        is_readable = hasattr(getattr(frame, "index", range(K)), "step")
    else:
        is_foreign = classes == codes and set(names).isdisjoint(map(str, columns))
        is_readable = is_foreign and rows == columns and _sorting(columns) == codes
    if is_readable:
        _warn(
            f"loss is labelled {_show(columns)}, and these are taken to stand for the classes "
            f"{_show(classes)}, in that order. Label it with the classes, or give a plain matrix."
        )
    return is_readable


def _positions(labels: list[Any], classes: list[Any], axis: str) -> list[int]:
    missing = [label for label in classes if label not in labels]
    if missing or len(set(labels)) < len(labels):
        fault = f"lack the classes {_show(missing)}" if missing else "repeat a label"
        raise ValueError(
            f"The {axis} of loss are labelled {_show(labels)}, and {fault}. Label one row (true) "
            f"and one column (predicted) with each of {_show(classes)}, or give a plain matrix "
            "in that order."
        )
    return [labels.index(label) for label in classes]


def _sorting(labels: list[Any]) -> list[int]:
    """The positions of the labels in sorted order. Labels of mixed types stay as they are."""
    try:
        return sorted(range(len(labels)), key=labels.__getitem__)
    except TypeError:
        return list(range(len(labels)))


def _show(labels: list[Any]) -> str:
    return f"[{', '.join(map(reprlib.repr, labels[:20]))}{', ...' * (len(labels) > 20)}]"


def _warn(message: str) -> None:
    warnings.warn(message, UserWarning, stacklevel=2)
