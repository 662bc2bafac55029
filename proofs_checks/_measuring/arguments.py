"""Read the arguments that audits, studies and plots have in common, before any work starts.

Each function raises a ValueError that says what was given and what to give in its place.
"""

import math
import reprlib
from collections.abc import Callable, Iterable
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from theory import Distribution
from theory._loss import Loss, as_loss
from theory._loss_labels import Classes, loss_table

Progress = Callable[[int, int], object]


def read_count(value: Any, name: str, most: float = math.inf) -> int:
    """A whole number from 1 to `most`, of any numeric type: 1e2 is 100."""
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not is_number or not 1 <= value < math.inf or value % 1 != 0:
        raise ValueError(f"{name} is {value!r}. Give a whole number, at least 1.")
    if value > most:
        raise ValueError(f"{name} is {int(value):,}. Give at most {most:,}.")
    return int(value)


def read_counts(
    values: Any, name: str, most: float = math.inf, *, allow_empty: bool = False
) -> list[int]:
    """The distinct counts among `values`, in increasing order."""
    # Text and an array of no dimensions pass for iterable, and neither is a list of numbers.
    is_single = (isinstance(values, str) and values) or getattr(values, "ndim", 1) == 0
    given = list(values) if isinstance(values, Iterable) and not is_single else None
    if given is None or not (given or allow_empty):
        raise ValueError(f"{name} is {values!r}. Give a list of whole numbers, such as [10, 100].")
    return sorted({read_count(value, f"One of the {name}", most) for value in given})


def read_progress(progress: Any) -> Progress:
    """The function to call with the work done and its total. For None, one that does nothing."""
    if progress and not callable(progress):
        raise ValueError(f"progress is {progress!r}. Give a function of (done, total), or None.")
    return progress if callable(progress) else lambda done, total: None


def loss_array(loss: Any, classes: Classes) -> NDArray[np.float64]:
    """The loss in floats, indexed [true, predicted] in the order of `classes`.

    `classes` holds the labels, or is their number K for 0, ..., K - 1. None is the 0-1 loss.
    """
    table = _loss_table(loss, classes)
    K = len(table)
    remedy = f"Give a {K} x {K} matrix of finite numbers, indexed [true, predicted]."
    try:
        # Through text, a float32 is the decimal that was typed.
        entries = [float(str(x) if isinstance(x, np.floating) else x) for x in table.flat]
    except (TypeError, ValueError, OverflowError) as error:
        given = reprlib.repr(table.tolist())
        raise ValueError(f"loss is {given}, which is not a matrix of numbers. {remedy}") from error
    matrix = np.reshape(entries, (K, K))
    if not np.isfinite(matrix).all():
        raise ValueError(f"loss is {matrix.tolist()}, which is not finite. {remedy}")
    return matrix


def exact_loss(loss: Any, classes: Classes) -> Loss:
    """The same loss in fractions. One with an entry such as sqrt(2) is first rounded to floats."""
    table = _loss_table(loss, classes)
    try:
        return as_loss(table, len(table))
    except ValueError:
        return as_loss(loss_array(table, len(table)), len(table))


def _loss_table(loss: Any, classes: Classes) -> NDArray[Any]:
    if loss is not None and not isinstance(loss, list | tuple) and not np.ndim(loss):
        raise ValueError(
            f"loss is {loss!r}, which is not a matrix. Give a matrix of numbers or a labelled "
            "frame, indexed [true, predicted]."
        )
    return loss_table(loss, classes)


def check_distribution(distribution: Any, name: str = "distribution") -> None:
    if not isinstance(distribution, Distribution):
        raise ValueError(
            f"{name} is {reprlib.repr(distribution)}. Give a theory.Distribution, such as "
            "theory.named('sine') or theory.SimulatedDistribution(eta, draw)."
        )
