"""Reading a loss matrix: exactly, and in class order."""

from typing import Any

import numpy as np

from ._labels import describe
from ._validation import typed_number


def exact_loss(loss: Any, classes: np.ndarray, listed: Any = None) -> np.ndarray:
    """A K x K array of Fractions, indexed [true, predicted] in the order of `classes`.

    A frame is matched by its labels. A plain matrix follows `listed`, the classes as the user
    wrote them, if there is such a list.
    """
    if hasattr(loss, "columns"):
        entries = _match_frame(loss, classes)
    else:
        entries = _entries(loss)
        if entries.shape != (len(classes),) * 2:
            source = "y has" if listed is None else "classes lists"
            advice = ", or list every label in classes" * (listed is None)
            raise ValueError(
                f"loss has shape {entries.shape}, but {source} {len(classes)} classes "
                f"{describe(classes)}. Give a {len(classes)} x {len(classes)} matrix, "
                f"indexed [true, predicted]{advice}."
            )
        if listed is not None:
            order = _order(np.asarray(listed).tolist(), classes, "rows")
            entries = entries[order][:, order]
    return np.array([[typed_number(entry, "loss") for entry in row] for row in entries], object)


def _entries(matrix: Any) -> np.ndarray:
    # As an object, a float32 0.1 would become 0.10000000149, and an integer must not be rounded.
    return np.asarray(matrix) if isinstance(matrix, np.ndarray) else np.array(matrix, dtype=object)


def _match_frame(frame: Any, classes: np.ndarray) -> np.ndarray:
    columns = list(frame.columns)
    if hasattr(frame, "index"):
        rows = list(frame.index)
    else:
        # A Polars frame names its columns with strings and has no index: rows follow columns.
        rows, classes = columns, classes.astype(str)
        if frame.shape[0] != frame.shape[1]:
            raise ValueError(
                f"loss has shape {frame.shape}. Give a square frame with a column for each "
                "predicted class, and the true classes as rows in the same order."
            )
    row_order, column_order = _order(rows, classes, "rows"), _order(columns, classes, "columns")
    by_column = [frame[columns[j]].to_numpy() for j in column_order]
    return _entries([[column[i] for column in by_column] for i in row_order])


def _order(labels: list[Any], classes: np.ndarray, axis: str) -> list[int]:
    index = {label: position for position, label in enumerate(labels)}
    if len(index) < len(labels) or any(label not in index for label in classes.tolist()):
        raise ValueError(
            f"The {axis} of loss are labelled {describe(labels)}, but the classes are "
            f"{describe(classes)}. Label one row (true) and one column (predicted) with each class."
        )
    return [index[label] for label in classes.tolist()]
