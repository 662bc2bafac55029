"""A frame's columns as numbers for the rivals, and which of its rows are exactly equal."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from proofs_checks._assessment.brackets import Codes, Floats

_KINDS = {
    "numbers": ("integer", "floating", "mixed-integer-float", "integer-na", "decimal", "boolean"),
    "dates": ("datetime64", "datetime", "date", "period"),
    "durations": ("timedelta64", "timedelta"),
}
_ISO_DATE = r"\d{4}-\d\d-\d\d(?:[ T]\d\d:.*)?"
# Days, weeks and years, in seconds.
_PERIODS = 86_400 * np.array([1, 7, 365.2425])
_LARGEST = 1e100


@dataclass(frozen=True)
class Features:
    """`values` has shape (n, d), with NaN for a missing number. Equal rows share a group.

    The frame's own columns come first, and then each date's place in its day, week and year.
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
            # pandas would compare long doubles as doubles.
            column = whole.take(order).astype(object) if whole.dtype == "g" else whole.take(order)
            try:
                # Groups come from the values as given: a float would merge two long integers.
                is_needed = kinds[j] == "categories" or groups[-1] < len(groups) - 1
                codes = pd.factorize(column, use_na_sentinel=False)[0] if is_needed else groups
                values[:, j] = _as_numbers(column, kinds[j], codes)
            except (TypeError, ValueError, OverflowError, NotImplementedError) as error:
                raise ValueError(
                    f"The column {name!r} of X cannot be read ({error}). Give one number, "
                    "category or date in each cell."
                ) from error
            groups = _refined(groups, codes)
        cycles = [values[:, [j]] % _PERIODS for j, kind in enumerate(kinds) if kind == "dates"]
        is_category = [kind == "categories" for kind in kinds] + [False] * 3 * len(cycles)
        values = np.hstack([values, *cycles]) if cycles else values
        return cls(values, np.array(is_category, bool), groups)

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
    """Whether a column holds "numbers", "dates", "durations", "ranks" or "categories"."""
    inferred = pd.api.types.infer_dtype(column, skipna=True)
    if inferred == "categorical" and getattr(column.dtype, "ordered", False):
        return "ranks"
    if inferred == "string" and len(texts := column.dropna()):
        parts = (texts.iloc[:10], texts)
        is_dates = all(part.astype(str).str.fullmatch(_ISO_DATE).all() for part in parts)
        return "dates" if is_dates else "categories"
    return next((kind for kind, names in _KINDS.items() if inferred in names), "categories")


def _as_numbers(column: pd.Series, kind: str, codes: Codes) -> Any:
    if kind == "categories":
        return codes
    if kind == "ranks":
        return column.cat.codes.where(column.notna())
    if kind == "dates":
        if pd.api.types.infer_dtype(column) == "period":
            column = pd.Series(pd.PeriodIndex(column).to_timestamp())
        moments = pd.to_datetime(column, utc=True, format="ISO8601", errors="coerce")
        column = moments - pd.Timestamp(0, unit="s", tz="UTC")
    if kind != "numbers":
        column = pd.to_timedelta(column).dt.total_seconds()
    return np.clip(column.to_numpy(np.float64, na_value=np.nan), -_LARGEST, _LARGEST)


def described(frame: pd.DataFrame) -> Iterable[dict[str, str]]:
    """How each column is read."""
    for name, column in frame.items():
        kind, missing = kind_of(column), int(column.isna().sum())
        levels = column.nunique() if kind == "categories" else None
        reading = kind if levels is None else "1 category" if levels == 1 else f"{levels:,} {kind}"
        gaps = f", {missing:,} missing" if missing else ""
        yield {"name": str(name), "role": "feature", "reading": reading + gaps}


def _refined(groups: Codes, codes: Codes) -> Codes:
    return pd.factorize(groups * len(groups) + codes)[0]
