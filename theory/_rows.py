"""Points on any domain, as the rows of an array, a data frame or a sparse matrix."""

import reprlib
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

# Kernel methods hold a matrix of test points by training points, so those come in blocks this long.
BLOCK = 2500


def as_rows(X: Any, name: str) -> Any:
    """`X` with its own type and values. A list becomes an array, and flat numbers one column."""
    remedy = "Give an array or a data frame, with one row for each point."
    try:
        rows = np.asarray(X) if isinstance(X, list) else X
    except ValueError as error:
        raise ValueError(f"{name} has rows of different lengths. {remedy}") from error
    if isinstance(rows, tuple):
        raise ValueError(f"{name} is a tuple. {remedy} Leave out the labels.")
    if not getattr(rows, "shape", ()) or 0 in rows.shape[1:]:
        raise ValueError(f"{name} is {reprlib.repr(X)}. {remedy}")
    if isinstance(X, list) and rows.dtype.kind == "U":
        cells = np.array(X, dtype=object)  # NumPy turns the numbers beside text into text.
        rows = rows if all(isinstance(cell, str) for cell in cells.flat) else cells
    if len(rows.shape) == 1 and (flat := np.asanyarray(rows)).dtype.kind in "biuf":
        return flat[:, np.newaxis]
    return rows.tocsr() if hasattr(rows, "tocsr") else rows


def take(X: Any, rows: ArrayLike | None = None) -> Any:
    """A copy of these rows, or of all. A pandas frame gets a new index, since rows may repeat."""
    indices = np.arange(X.shape[0]) if rows is None else np.asarray(rows, dtype=np.intp)
    return X.take(indices).reset_index(drop=True) if hasattr(X, "iloc") else X[indices]


def in_blocks(function: Callable[[Any], Any], X: Any) -> NDArray[Any]:
    """The function's answers for all rows. It is given copies, which it may change."""
    blocks = np.split(np.arange(X.shape[0]), range(BLOCK, X.shape[0], BLOCK))
    return np.concatenate([function(take(X, rows)) for rows in blocks])


def column_names(X: Any) -> list[Any] | None:
    return list(X.columns) if hasattr(X, "columns") else None
