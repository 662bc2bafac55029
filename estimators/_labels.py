"""Turning labels into codes 0..K-1 without sorting the sample."""

import itertools
import reprlib
from collections.abc import Iterator
from numbers import Real
from typing import Any

import numpy as np
from sklearn.utils.validation import column_or_1d

from ._kernels.rows import group_rows, small_values
from ._recoding import check_recoding, recoding_hint
from ._small import is_small
from ._threads import share_rows
from ._validation import describe
from ._warning_filters import filters_kept


def encode_labels(
    y: Any, n_rows: int, listed: Any = None, n_jobs: int | None = None, *, discrete: bool = True
) -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes, and each row's int64 position among them, which may be y itself."""
    labels = _as_labels(y, n_rows)
    found, codes = _factorize(labels, "y", n_jobs)
    if listed is None:
        if discrete:
            _refuse_continuous(found)
        return found, codes
    classes = named_classes(listed, found, "classes", may_name_more=True)
    new_codes = positions(found, classes, "y")
    return classes, codes if new_codes.tolist() == [*range(len(found))] else new_codes.take(codes)


def named_classes(
    listed: Any, shown: np.ndarray, source: str, *, may_name_more: bool = False
) -> np.ndarray:
    """The sorted classes, which must mean what the labels that y has `shown` do."""
    classes = sorted_classes(listed)
    is_recoded = check_recoding(
        shown.tolist(), classes.tolist(), source, may_name_more=may_name_more
    )
    if is_recoded and set(shown) <= set(classes):
        # A meta-estimator indexes arrays with the predictions, so True or 1.0 will not do for 1.
        return np.arange(len(classes))
    return classes


def sorted_classes(listed: Any) -> np.ndarray:
    labels = _as_array(listed, "classes")
    if labels.ndim != 1 or not labels.size:
        raise ValueError(f"classes is {reprlib.repr(listed)}. Give a flat list of every label.")
    classes, _ = _factorize(labels, "classes", None)
    if len(classes) < len(labels):
        raise ValueError(f"classes repeats a label: {describe(labels)}. List each one once.")
    return classes


def join_classes(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The sorted union. NumPy's own would turn numbers into strings to make them comparable."""
    if set(second.tolist()) <= set(first.tolist()):
        return first
    kinds = {first.dtype.kind, second.dtype.kind}
    dtype = None if len(kinds) == 1 or kinds <= set("biuf") else object
    return _factorize(np.concatenate([first, second], dtype=dtype), "y", None)[0]


def positions(labels: np.ndarray, classes: np.ndarray, name: str) -> np.ndarray:
    """Where each of a few distinct labels stands among the classes."""
    index = {label: position for position, label in enumerate(classes.tolist())}
    unlisted = [label for label in labels.tolist() if label not in index]
    if unlisted:
        raise ValueError(
            f"{name} has the unlisted labels {describe(unlisted)}, but classes is "
            f"{describe(classes)}. List every label in classes."
            + recoding_hint(unlisted, len(classes))
        )
    return np.array([index[label] for label in labels.tolist()], dtype=np.int64)


def _as_array(labels: Any, name: str) -> np.ndarray:
    if np.ma.is_masked(labels):
        raise ValueError(f"{name} has masked entries. Drop the rows without a label.")
    array = np.asarray(labels)
    # NumPy reads ["a", 1, nan] as three strings, which would hide the mistake.
    if array.dtype.kind == "U" and array.ndim == 1 and isinstance(labels, list | tuple):
        return array if all(isinstance(v, str) for v in labels) else np.array(labels, dtype=object)
    return array


def _as_labels(y: Any, n_rows: int) -> np.ndarray:
    if y is None:
        raise ValueError("This classifier requires y to be passed, but the target y is None.")
    labels = _as_array(y, "y")
    if labels.ndim != 1 or labels.dtype.kind == "c":
        with filters_kept():
            labels = column_or_1d(labels, warn=True)
    if len(labels) != n_rows:
        raise ValueError(
            f"X and y have inconsistent numbers of samples: {n_rows} rows and {len(labels)} "
            "labels. Give one label a row."
        )
    return labels


def _factorize(labels: np.ndarray, name: str, n_jobs: int | None) -> tuple[np.ndarray, np.ndarray]:
    if labels.dtype.kind in "OT":
        return _factorize_objects(labels, name)
    if is_small(labels):
        found, codes = np.unique(labels, return_inverse=True)
    elif labels.dtype.kind in "biu" and (small := _factorize_small(labels, n_jobs)):
        return small
    else:
        found, codes = _factorize_by_hashing(labels, n_jobs)
    if found.dtype.kind in "fmM" and not np.isfinite(found).all():
        _refuse_missing(found[~np.isfinite(found)][0], name)
    return found, codes


def _factorize_small(
    labels: np.ndarray, n_jobs: int | None
) -> tuple[np.ndarray, np.ndarray] | None:
    """The usual labels, small whole numbers, need one read and often no copy."""
    values = np.ascontiguousarray(labels, dtype=np.int64)
    present = 0
    for masks in share_rows(
        lambda blocks: [small_values(values[rows]) for rows in blocks], len(values), 1 << 19, n_jobs
    ):
        for mask in masks:
            if not mask:
                return None
            present |= mask
    found = [value for value in range(present.bit_length()) if present >> value & 1]
    if len(found) < present.bit_length():
        ranks = np.zeros(present.bit_length(), np.int64)
        ranks[found] = range(len(found))
        values = ranks.take(values)
    return np.array(found, dtype=labels.dtype), values


def _factorize_by_hashing(labels: np.ndarray, n_jobs: int | None) -> tuple[np.ndarray, np.ndarray]:
    """Group each block's labels by their bytes, then sort the few that stand for the groups."""
    codes = np.empty(len(labels), np.int64)

    def work(blocks: Iterator[slice]) -> list[tuple[slice, np.ndarray]]:
        done = []
        for rows in blocks:
            firsts, codes[rows] = group_rows(_as_words(labels[rows]))
            done.append((rows, labels[rows][firsts]))
        return done

    parts = list(itertools.chain(*share_rows(work, len(labels), 1 << 15, n_jobs)))
    found = np.unique(np.concatenate([distinct for _, distinct in parts]))
    for rows, distinct in parts:
        codes[rows] = np.searchsorted(found, distinct).take(codes[rows])
    return found, codes


def _factorize_objects(labels: np.ndarray, name: str) -> tuple[np.ndarray, np.ndarray]:
    items = labels.tolist()
    try:
        distinct = set(items)
        for label in distinct:
            if label is None or (isinstance(label, float) and not np.isfinite(label)):
                _refuse_missing(label, name)
        found = sorted(distinct)
    except TypeError as error:
        kinds = sorted({type(label).__name__ for label in items})
        raise ValueError(
            f"{name} has labels of type {' and '.join(kinds)}, which cannot be put in order. "
            "Give labels of one type, with none missing."
        ) from error
    index = {label: code for code, label in enumerate(found)}
    codes = np.fromiter(map(index.__getitem__, items), np.int64, len(items))
    return np.fromiter(found, labels.dtype, len(found)), codes


def _as_words(labels: np.ndarray) -> np.ndarray:
    raw = np.ascontiguousarray(labels).view(f"S{labels.itemsize}")
    padded = raw.astype(f"S{-(-labels.itemsize // 8) * 8}", copy=False)
    return padded.view(np.int64).reshape(len(labels), -1)


def _refuse_missing(label: Any, name: str) -> None:
    raise ValueError(
        f"{name} contains {label}. A label cannot be missing, NaN or infinity: drop such rows."
    )


def _refuse_continuous(found: np.ndarray) -> None:
    if found.dtype.kind in "fO":
        for label in found.tolist():
            if isinstance(label, Real) and label % 1:
                raise ValueError(
                    f"y looks continuous: it contains {label}. A classifier needs discrete "
                    "labels. Bin the target, or list its values in classes."
                )
