"""Read the arguments of `assess`. Each error says what was given, and what to give instead."""

import reprlib
import warnings
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from proofs_checks._assessment.brackets import Codes, Floats
from proofs_checks._assessment.deciding import decide
from proofs_checks._assessment.features import Features, described
from proofs_checks._measuring.arguments import loss_array
from proofs_checks._tables.limits import check_class_count, check_size
from proofs_checks._tables.probabilities import complement, first_fault
from theory._loss_labels import as_labels, is_frame

_LARGEST_COST = 1e100


@dataclass(frozen=True)
class Sample:
    """The user's rows, shuffled, with labels and decisions as positions among the sorted classes.

    `frame` holds the features as they were given. `seen` is all that a rule may use: the
    `features`, and the `output` of the model, if there is one.
    """

    classes: list[Any]
    loss: Floats
    y: Codes
    proba: Floats | None
    decisions: Codes | None
    frame: pd.DataFrame
    features: Features
    output: Features | None
    seen: Features
    readings: list[dict[str, str]]


def read_sample(
    y: Any, X: Any, proba: Any, predicted: Any, classes: Any, loss: Any, rng: np.random.Generator
) -> Sample:
    labels, listed, codes = _read_labels(y, classes)
    if len(codes) < 2:
        raise ValueError("y has one row. Give at least two.")
    n, costs = len(codes), _read_loss(loss, labels, listed)
    frame = pd.DataFrame(index=range(n)) if X is None else _read_frame(X, "X", n)
    order = rng.permutation(n)
    eta, readings = (None, []) if proba is None else _read_proba(proba, labels, listed, n)
    eta = None if eta is None else eta[order]
    if predicted is None:
        decisions = None if eta is None else decide(eta, costs)
    else:
        decisions = _positions(_label_column(predicted, "predicted", n), labels, "predicted")[order]
    features = Features.of(frame, order)
    output = None if decisions is None else Features.of_output(eta, decisions)
    seen = features if output is None else features.beside(output)
    names = [x if isinstance(x, str | int | float) else str(x) for x in labels]
    readings += described(frame)
    return Sample(
        names, costs, codes[order], eta, decisions, frame, features, output, seen, readings
    )


def _read_frame(value: Any, name: str, n_rows: int | None = None) -> pd.DataFrame:
    """An array, a list, a sparse matrix or a frame of any library, as a pandas frame."""
    if shape := getattr(value, "shape", ()):
        check_size(shape[0], shape[1] if len(shape) > 1 else 1)
    if isinstance(value, list | tuple) and len({len(x) for x in value if _is_row(x)}) > 1:
        raise ValueError(f"The rows of {name} differ in length. Give None for a missing value.")
    try:
        frame = _as_pandas(value)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{name} is {reprlib.repr(value)}, which is not a table ({error}). Give an array, a "
            "list or a data frame, with one row for each case."
        ) from error
    check_size(*frame.shape)
    if n_rows is not None and len(frame) != n_rows:
        raise ValueError(f"{name} has {len(frame):,} rows, but y has {n_rows:,}. Give as many.")
    return frame


def _as_pandas(value: Any) -> pd.DataFrame:
    """Integers beside a gap stay objects, since as floats two long ones would merge."""
    if sparse.issparse(value):
        return pd.DataFrame(value.toarray(), copy=False)
    if hasattr(value, "to_pandas"):
        is_arrow = hasattr(value, "__arrow_c_stream__") or hasattr(value, "__arrow_c_array__")
        return pd.DataFrame(value.to_pandas(**{"integer_object_nulls": True} if is_arrow else {}))
    if isinstance(value, np.ma.MaskedArray):
        value = value.tolist()
    if isinstance(value, list | tuple) and not any(map(_is_row, value)):
        value = [x if isinstance(x, dict) else [x] for x in value]
    return pd.DataFrame(
        value, dtype=object if isinstance(value, list | tuple | dict) else None, copy=False
    )


def _is_row(value: Any) -> bool:
    return isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0


def _read_labels(y: Any, classes: Any) -> tuple[list[Any], list[Any], Codes]:
    """The classes in sorted order and as listed, and each row's position among the sorted."""
    column = _label_column(y, "y")
    is_listed = classes is not None
    if is_listed and (isinstance(classes, str | set) or not np.iterable(classes)):
        raise ValueError(f"classes is {classes!r}. Give a list of the labels.")
    found = _label_column(list(classes), "classes") if is_listed else column.unique()
    check_class_count(len(found), "classes" if is_listed else "y")
    listed = [int(x) if isinstance(x, float) and x.is_integer() else x for x in as_labels(found)]
    if len(set(listed)) < len(listed):
        raise ValueError(f"classes is {reprlib.repr(listed)}. Name each class once.")
    if not is_listed and (measured := [x for x in listed if isinstance(x, float)]):
        raise ValueError(f"y holds {measured[0]}, which is no class. Give integers or text.")
    if len(listed) < 2:
        raise ValueError(f"The only class is {listed[0]!r}. Give at least two, or list `classes`.")
    try:
        ordered = sorted(listed)
    except TypeError as error:
        raise ValueError(
            f"The labels {reprlib.repr(listed)} cannot be sorted. Give labels of one type."
        ) from error
    return ordered, listed if is_listed else ordered, _positions(column, ordered, "y")


def _read_proba(
    proba: Any, classes: list[Any], listed: list[Any], n_rows: int
) -> tuple[Floats, list[dict[str, str]]]:
    """The probabilities, of shape (n, K) in the order of the sorted classes, and their reading."""
    frame, K = _read_frame(proba, "proba", n_rows), len(classes)
    names = as_labels(frame.columns)
    if len(names) != K and (len(names), K) != (1, 2):
        raise ValueError(
            f"proba has shape {frame.shape}, but there are {K} classes, {reprlib.repr(classes)}. "
            "Give a column for each. If y lacks a class, list them all in `classes`."
        )
    owners = _owners(proba, names, classes)
    if owners is None:
        owners = list(range(K))[-len(names) :]
        if listed != classes:
            warnings.warn(
                f"proba is read in the order of the sorted classes, {reprlib.repr(classes)}, not "
                "as they are listed. Sort them, or give a frame with a column named for each.",
                stacklevel=5,
            )
    readings = [
        {"name": f"proba[{name!r}]", "role": "probability", "reading": f"P({classes[k]})"}
        for name, k in zip(names, owners, strict=True)
    ]
    try:
        table = frame.to_numpy(np.float64, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise ValueError(f"proba does not hold numbers ({error}). Give probabilities.") from error
    if fault := first_fault(table):
        raise ValueError(f"In row {fault[0]} of proba, {fault[2]}. Give probabilities.")
    table = table.clip(0, 1)
    if len(owners) < K:
        table, owners = np.hstack([table, complement(table)]), [*owners, 1 - owners[0]]
    return table[:, np.argsort(owners)], readings


def _owners(proba: Any, names: list[Any], classes: list[Any]) -> list[int] | None:
    """The class that each column of probabilities is named for, or None if they are not named."""
    index = {key: k for k, label in enumerate(classes) for key in (label, str(label))}
    owners = [index.get(name, -1) for name in names]
    has_columns, numbered = is_frame(proba) or isinstance(proba, dict), list(range(len(names)))
    if names == numbered and not has_columns and getattr(proba, "name", None) is None:
        return None
    if owners == [0] and (not has_columns or names[0] in (0, 1)):
        raise ValueError(
            f"The one column of proba is named {names[0]!r}, like the earlier class, but one "
            "column may also be the later class's. Give a column for each class."
        )
    if -1 not in owners and len(set(owners)) == len(owners):
        return owners
    if len(names) == 1 or names in (numbered, [f"column_{j}" for j in numbered]):
        return None
    raise ValueError(
        f"proba has the columns {reprlib.repr(names)}. Name them by the classes, "
        f"{reprlib.repr(classes)}, or give an array in that order."
    )


def _read_loss(loss: Any, classes: list[Any], listed: list[Any]) -> Floats:
    """The loss in the order of the sorted classes. A plain matrix follows those listed."""
    # To drop a row, as elsewhere, would hide a class that is rare and costly.
    if is_frame(loss) and max(loss.shape) > len(classes):
        raise ValueError(
            f"loss has shape {loss.shape}, but the classes are {reprlib.repr(classes)}. If y lacks "
            "a class, list them all in `classes`. For a cost of not deciding, give `abstain`."
        )
    order = [listed.index(label) for label in classes]
    matrix = loss_array(loss, listed)[np.ix_(order, order)]
    largest = read_number(float(np.abs(matrix).max()), "The largest loss")
    if 0 < np.ptp(matrix) < max(1e-9 * largest, 1 / _LARGEST_COST):
        raise ValueError(
            f"The losses differ by at most {np.ptp(matrix):g}, which rounding would blur. Subtract "
            "what they share, or scale them up."
        )
    return matrix


def read_number(
    value: Any, name: str, low: float = -_LARGEST_COST, high: float = _LARGEST_COST
) -> float:
    if not isinstance(value, Real) or isinstance(value, bool) or not low < float(value) < high:
        raise ValueError(f"{name} is {value!r}. Give a number strictly between {low} and {high}.")
    return float(value)


def _label_column(value: Any, name: str, n_rows: int | None = None) -> pd.Series:
    frame = _read_frame(value, name, n_rows)
    if frame.shape[1] != 1 or frame.empty:
        raise ValueError(f"{name} has shape {frame.shape}. Give one label a row, with shape (n,).")
    column = frame.iloc[:, 0]
    if (is_missing := column.isna().to_numpy()).any():
        raise ValueError(f"Row {is_missing.argmax()} of {name} has no label. Give one, or drop it.")
    if column.dtype == object and not all(map(pd.api.types.is_hashable, column)):
        raise ValueError(f"{name} holds lists or the like. Give one label a row.")
    return column


def _positions(column: pd.Series, classes: list[Any], name: str) -> Codes:
    codes, labels = pd.factorize(column)
    index = {label: k for k, label in enumerate(classes)}
    for code, label in enumerate(as_labels(labels)):
        if label not in index:
            raise ValueError(
                f"Row {(codes == code).argmax()} of {name} is {reprlib.repr(label)}, which is not "
                f"among the classes {reprlib.repr(classes)}. Correct it, or list it in `classes`."
            )
    return np.array([index[label] for label in as_labels(labels)])[codes]
