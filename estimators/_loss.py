"""Reading a loss matrix: exactly, and in class order. Nothing else in the package reads one."""

import warnings
from fractions import Fraction
from typing import Any

import numpy as np

from ._recoding import check_recoding, recoding_hint
from ._validation import describe, typed_number


def exact_loss(loss: Any, classes: np.ndarray, listed: Any = None) -> np.ndarray:
    """A K x K array of Fractions, indexed [true, predicted] in the order of `classes`.

    A frame is matched by its labels, with a warning for any that is no class. A plain matrix
    follows `listed`, the classes as the user wrote them, if there is such a list, with a warning
    if it would mean other costs in sorted order.
    """
    if classes.tolist() == list(range(len(classes))) and listed is not None:
        check_recoding([0], classes.tolist(), "classes")
    if _is_frame(loss):
        matched, dropped = _match_frame(loss, classes)
        if dropped:
            warnings.warn(
                f"loss has {' and '.join(dropped)}, which are not among the classes "
                f"{describe(classes)} and are dropped: only a class can be predicted. Remove them "
                "from the frame, or list in classes any that is a class which y lacks.",
                stacklevel=2,
            )
        return _fractions(matched)
    entries = _entries(loss)
    if entries.shape != (len(classes),) * 2:
        source = "y has" if listed is None else "classes lists"
        advice = ", or list every label in classes" * (listed is None)
        too_few = entries.ndim == 2 and len(classes) < len(entries)
        raise ValueError(
            f"loss has shape {entries.shape}, but {source} {len(classes)} classes "
            f"{describe(classes)}. Give a {len(classes)} x {len(classes)} matrix, "
            f"indexed [true, predicted]{advice}."
            + (recoding_hint(classes.tolist(), len(entries)) if too_few else "")
        )
    matrix = _fractions(entries)
    if listed is None:
        return matrix
    labels = np.asarray(listed).tolist()
    reordered = _reorder(matrix, labels, classes)
    if (reordered != matrix).any():
        warnings.warn(
            f"loss is read in the order in which the classes are listed, {describe(labels)}, and "
            "would mean other costs in sorted order. Sort the classes, or give a labelled frame.",
            stacklevel=2,
        )
    return reordered


def warn_of_other_order(loss: Any, classes: np.ndarray, other: Any, source: str) -> None:
    """Warn if a plain matrix, which was read in sorted order, could have followed `other`."""
    if loss is None or _is_frame(loss) or np.ndim(other) != 1:
        return
    known = set(classes.tolist())
    labels = [label for label in np.asarray(other).tolist() if label in known]
    if len(labels) == len(known) and labels != classes.tolist():
        matrix = _fractions(_entries(loss))
        if (_reorder(matrix, labels, classes) != matrix).any():
            warnings.warn(
                f"loss is read in the order of the sorted labels, {describe(classes)}, and would "
                f"mean other costs in that of {source}, {describe(labels)}. Give a labelled "
                "frame, or list the classes.",
                stacklevel=2,
            )


def categories(y: Any) -> list[Any] | None:
    """The order that a pandas Categorical or a Polars Enum declares."""
    declared = getattr(getattr(y, "dtype", None), "categories", None)
    return declared.to_list() if declared is not None and hasattr(declared, "to_list") else None


def cost_if_right(loss: Any, only: np.ndarray) -> Fraction:
    """loss[c, c], where `only` holds c alone and the other class of two is not known."""
    if _is_frame(loss):
        return _fractions(_match_frame(loss, only)[0])[0, 0]
    first, second = exact_loss(loss, np.arange(2)).diagonal()
    if first != second:
        raise ValueError(
            f"A fold has only the label {describe(only)}, which could be either row of loss. "
            "Give loss_scorer the classes, or a labelled frame."
        )
    return first


def _is_frame(loss: Any) -> bool:
    return hasattr(loss, "columns")


def _entries(matrix: Any) -> np.ndarray:
    # As an object, a float32 0.1 would become 0.10000000149, and an integer must not be rounded.
    return np.asarray(matrix) if isinstance(matrix, np.ndarray) else np.array(matrix, dtype=object)


def _fractions(entries: Any) -> np.ndarray:
    return np.array([[typed_number(entry, "loss") for entry in row] for row in entries], object)


def _reorder(matrix: np.ndarray, labels: list[Any], classes: np.ndarray) -> np.ndarray:
    order = _order(labels, classes.tolist(), "rows")
    return matrix[np.ix_(order, order)]


def _match_frame(frame: Any, classes: np.ndarray) -> tuple[list[list[Any]], list[str]]:
    """The entries for these classes, and words for the rows and the columns that are left out."""
    columns, names = list(frame.columns), classes.tolist()
    if hasattr(frame, "index"):
        rows = list(frame.index)
    else:
        # A Polars frame names its columns with strings and has no index: rows follow columns.
        names = classes.astype(str).tolist()
        rows = columns if len(frame) == len(columns) else [c for c in columns if c in names]
    check_recoding(classes.tolist(), rows if len(rows) == len(frame) else columns, "loss")
    column_order = _order(columns, names, "columns")
    if len(rows) != len(frame):
        raise ValueError(
            f"loss has shape {frame.shape} and the columns {describe(columns)}. Give a column for "
            f"each predicted class of {describe(names)}, and the true classes as rows in the same "
            "order."
        )
    row_order, known = _order(rows, names, "rows"), set(names)
    dropped = [
        f"the {axis} {describe(others, limit=len(others))}"
        for axis, labels in (("rows", rows), ("columns", columns))
        if (others := [label for label in labels if label not in known])
    ]
    by_column = [frame[columns[j]].to_numpy() for j in column_order]
    return [[column[i] for column in by_column] for i in row_order], dropped


def _order(labels: list[Any], classes: list[Any], axis: str) -> list[int]:
    index = {label: position for position, label in enumerate(labels)}
    missing = [label for label in classes if label not in index]
    if missing or len(index) < len(labels):
        fault = f"lack the classes {describe(missing)}" if missing else "repeat a label"
        raise ValueError(
            f"The {axis} of loss are labelled {describe(labels)}, and {fault}. Label one row "
            f"(true) and one column (predicted) with each of {describe(classes)}."
            + recoding_hint(missing, len(labels))
        )
    return [index[label] for label in classes]
