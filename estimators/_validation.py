"""Checks on parameters, features and weights."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Rational, Real
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils.validation import validate_data

from ._threads import share_rows
from ._warning_filters import filters_kept

LARGEST = float(np.finfo(np.float64).max)
# What NaT becomes as a float.
_MISSING_TIME = -(2.0**63)


def typed_number(value: Any, name: str) -> Fraction:
    """The number as it was typed: the float 0.1 is 1/10."""
    if isinstance(value, Rational):
        number = Fraction(int(value.numerator), int(value.denominator))
    elif isinstance(value, np.bool_):
        number = Fraction(int(value))
    elif isinstance(value, Real | Decimal) and np.isfinite(float(value)):
        number = Fraction(str(value))
    else:
        raise ValueError(
            f"{name} contains {value!r}. Give finite real numbers, with no NaN or infinity."
        )
    if abs(number.numerator) > int(LARGEST) * number.denominator:
        raise ValueError(f"{name} contains a number beyond {LARGEST:.1e}. Scale it down.")
    return number


def describe(labels: Any, limit: int = 10) -> str:
    shown = [repr(label) for label in np.asarray(labels[: limit + 1], dtype=object).tolist()]
    return f"[{', '.join(shown[:limit])}{', ...' * (len(shown) > limit)}]"


def is_whole(value: Any) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def check_option(value: Any, name: str, options: tuple[str, str]) -> None:
    if not isinstance(value, str) or value not in options:
        raise ValueError(f"{name} is {value!r}. Give {options[0]!r} or {options[1]!r}.")


def check_size(value: Any, name: str) -> int | str:
    """A positive integer, "auto" or "loo"."""
    if isinstance(value, str) and value in ("auto", "loo"):
        return value
    if not is_whole(value) or value < 1:
        raise ValueError(f"{name} is {value!r}. Give an integer of at least 1, 'auto' or 'loo'.")
    return int(value)


def check_n_jobs(n_jobs: Any) -> None:
    if n_jobs is not None and (not is_whole(n_jobs) or n_jobs == 0):
        raise ValueError(
            f"n_jobs is {n_jobs!r}. Give a number of threads, -1 for every core, or None."
        )


def check_features(estimator: BaseEstimator, X: Any, *, reset: bool) -> np.ndarray:
    """X as a float matrix in any layout. The caller finds NaN, in a pass that it makes anyway."""
    # scikit-learn's checks cost more than a small fit, and a plain matrix needs none of them.
    if (
        type(X) is np.ndarray
        and X.ndim == 2
        and X.size
        and X.dtype == np.float64
        and not hasattr(estimator, "feature_names_in_")
        and (reset or X.shape[1] == estimator.n_features_in_)
    ):
        if reset:
            estimator.n_features_in_ = X.shape[1]
        return X
    if np.ma.is_masked(X):
        raise ValueError("X has masked entries. Drop those rows or impute the values.")
    try:
        with filters_kept():
            matrix = validate_data(
                estimator, X, reset=reset, dtype=[np.float64, np.float32], ensure_all_finite=False
            )
    except OverflowError as error:
        raise ValueError("X has an integer too large for float64. Scale it down.") from error
    if matrix.min() == _MISSING_TIME and np.asarray(X).dtype.kind in "mMO":
        raise ValueError("X contains NaT, a missing time. Drop such rows or impute the values.")
    return matrix


def as_doubles(X: np.ndarray) -> np.ndarray:
    """X in the one layout that the kernels take, copied only if need be."""
    return np.ascontiguousarray(X, dtype=np.float64)


def check_finite(X: np.ndarray) -> None:
    if not np.isfinite(X).all():
        refuse_non_finite(X)


def finite_ranges(X: np.ndarray) -> np.ndarray:
    """The least and the greatest value of each feature, of shape (2, n_features)."""
    n, d = X.shape
    # NumPy is slow down the columns of short rows, so fold many rows into one.
    fold, extremes = 1024 // d, X
    if fold > 1 and X.flags.c_contiguous and n > 4096:
        folded, rest = X[: n - n % fold].reshape(-1, fold * d), X[n - n % fold :]
        extremes = np.vstack([folded.min(0).reshape(-1, d), folded.max(0).reshape(-1, d), rest])
    ranges = np.array([extremes.min(axis=0), extremes.max(axis=0)], dtype=np.float64)
    if not np.isfinite(ranges).all():
        refuse_non_finite(X)
    return ranges + 0.0  # Which zero is the extreme would depend on the order of the rows.


def refuse_non_finite(X: np.ndarray) -> NoReturn:
    row, column = np.unravel_index(np.argmin(np.isfinite(X)), X.shape)
    found = "NaN" if np.isnan(X[row, column]) else "infinity"
    raise ValueError(
        f"X contains {found} in row {row}, column {column}. Features must be finite: "
        "drop such rows or impute the values."
    )


def check_weights(
    sample_weight: ArrayLike | None, n_rows: int, *, allow_all_zero: bool = False
) -> np.ndarray | None:
    if sample_weight is None:
        return None
    weights = _as_weights(sample_weight, n_rows)
    valid = (weights >= 0) & (weights < np.inf)
    if not valid.all():
        row = np.argmin(valid)
        raise ValueError(
            f"sample_weight is {weights[row]} in row {row}. "
            "Give weights that are not negative, NaN or infinite."
        )
    if not allow_all_zero and not weights.any():
        raise ValueError("sample_weight is zero in every row. Give some row a positive weight.")
    return weights


def _as_weights(sample_weight: ArrayLike, n_rows: int) -> np.ndarray:
    weights = np.asarray(sample_weight, dtype=np.float64)
    if weights.ndim == 0:
        weights = np.full(n_rows, weights)
    if weights.shape != (n_rows,):
        raise ValueError(
            f"sample_weight has shape {weights.shape}, but X has {n_rows} rows. "
            "Give one weight a row."
        )
    return weights


def are_counts(weights: np.ndarray) -> bool:
    """Whole weights count as repeated rows. Others, often scaled to total 1, say nothing of n."""
    return bool(weights.max() < 2**53 and (weights == np.floor(weights)).all())


def sample_size(n_rows: int, weights: np.ndarray | None) -> int:
    """n: the total of whole weights, or else the number of rows. Weights are positive."""
    if weights is None or not are_counts(weights):
        return n_rows
    total = int(weights.sum())
    return total if total < 2**53 else sum(map(int, weights.tolist()))


def weighted_rows(
    X: np.ndarray,
    codes: np.ndarray,
    sample_weight: ArrayLike | None,
    n_jobs: int | None = None,
    *,
    allow_all_zero: bool = False,
) -> tuple[np.ndarray, np.ndarray, np.ndarray | None]:
    """Check the weights, and leave out the rows of none, which must not move a bound."""
    if sample_weight is None:
        return X, codes, None
    weights = _as_weights(sample_weight, len(X))

    def are_positive(blocks: Iterator[slice]) -> bool:
        return all(weights[rows].min() > 0 and weights[rows].max() < np.inf for rows in blocks)

    if all(share_rows(are_positive, len(X), 1 << 16, n_jobs)):
        return X, codes, weights
    check_weights(weights, len(X), allow_all_zero=allow_all_zero)
    check_finite(X)
    kept = weights > 0
    return X[kept], codes[kept], weights[kept]
