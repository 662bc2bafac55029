"""A frame's columns as numbers for the rivals, and which of its rows are exactly equal."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from proofs_checks._assessment.brackets import Codes, Floats

_NUMBERS = ("integer", "floating", "mixed-integer-float", "integer-na", "decimal", "boolean")
_TIMES = ("datetime64", "datetime", "date")
_DURATIONS = ("timedelta64", "timedelta")
_LAST_LEVEL = 254  # boosted trees take 255 levels, so later ones share a code
_LARGEST = 1e100


@dataclass(frozen=True)
class Features:
    """`values` has shape (n, d), with NaN for a missing number. Equal rows share a group.

    Levels and groups are numbered as they first appear, so no row's codes depend on later rows.
    """

    values: Floats
    is_category: NDArray[np.bool_]
    groups: Codes

    @classmethod
    def of(cls, frame: pd.DataFrame, order: Codes) -> Self:
        """The frame's rows, in this order."""
        values = np.empty(frame.shape)
        groups: Codes = np.zeros(len(frame), np.int64)
        kinds = [kind_of(column) for _, column in frame.items()]
        for j, (name, whole) in enumerate(frame.items()):
            column = whole.take(order)
            try:
                # Groups come from the values as given: a float would merge two long integers.
                is_needed = kinds[j] == "categories" or groups[-1] < len(groups) - 1
                codes = pd.factorize(column, use_na_sentinel=False)[0] if is_needed else groups
                values[:, j] = as_numbers(column, kinds[j], codes)
            except (TypeError, ValueError, OverflowError, NotImplementedError) as error:
                raise ValueError(
                    f"The column {name!r} of X cannot be read ({error}). Give one number, "
                    "category or date in each cell."
                ) from error
            groups = _refined(groups, codes)
        return cls(values, np.array([kind == "categories" for kind in kinds], bool), groups)

    @classmethod
    def of_output(cls, proba: Floats | None, decisions: Codes) -> Self:
        """A model's output: the logarithms of its probabilities, and its decision."""
        frame = pd.DataFrame(proba, index=range(len(decisions)))
        exact = cls.of(frame.assign(decision=pd.Categorical(decisions)), np.arange(len(frame)))
        exact.values[:, :-1] = np.log(exact.values[:, :-1] + 1e-12)
        return exact

    def beside(self, other: Self) -> Self:
        return type(self)(
            np.hstack([self.values, other.values]),
            np.append(self.is_category, other.is_category),
            _refined(self.groups, other.groups),
        )

    @property
    def n_distinct(self) -> int:
        return int(self.groups.max()) + 1


def kind_of(column: pd.Series) -> str:
    """Whether a column holds "numbers", "dates", "durations" or "categories"."""
    inferred = pd.api.types.infer_dtype(column, skipna=True)
    kinds = {"numbers": _NUMBERS, "dates": _TIMES, "durations": _DURATIONS}
    return next((kind for kind, names in kinds.items() if inferred in names), "categories")


def as_numbers(column: pd.Series, kind: str, codes: Codes) -> Any:
    if kind == "categories":
        return np.minimum(codes, _LAST_LEVEL)
    if kind == "dates":
        column = pd.to_datetime(column, utc=True) - pd.Timestamp(0, unit="s", tz="UTC")
    if kind != "numbers":
        column = pd.to_timedelta(column).dt.total_seconds()
    return np.clip(column.to_numpy(np.float64, na_value=np.nan), -_LARGEST, _LARGEST)


def described(frame: pd.DataFrame) -> Iterable[dict[str, str]]:
    """How each column is read."""
    for name, column in frame.items():
        kind, missing = kind_of(column), int(column.isna().sum())
        reading = f"{column.nunique():,} {kind}" if kind == "categories" else kind
        gaps = f", {missing:,} missing" if missing else ""
        yield {"name": str(name), "role": "feature", "reading": reading + gaps}


def _refined(groups: Codes, codes: Codes) -> Codes:
    return pd.factorize(groups * len(groups) + codes)[0]
