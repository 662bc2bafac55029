"""Decide whether a column holds numbers, dates, truth values or categories."""

from collections.abc import Callable

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from proofs_checks._tables.cells import (
    MISSING_MARKERS,
    Column,
    all_match,
    blanked,
    check_spellings,
    composed,
    matching,
    quoted,
    trimmed,
)
from proofs_checks._tables.dates import LIKE_A_DATE, read_dates
from proofs_checks._tables.numbers import LIKE_A_NUMBER, read_numbers

_FIX = "Correct it, or empty it if it is missing. For categories, name the column in --categorical."
_EXACT = 2**53
_SAMPLE = 10_000


def read_feature(
    column: Column, file_mark: Callable[[], str], *, is_typed: bool, is_categorical: bool
) -> tuple[pd.Series, str]:
    """The column's values and how they were read. A file that `is_typed` says what it holds."""
    if is_categorical or pa.types.is_dictionary(column.cells.type):
        texts = as_texts(column)
        values, reading = _categories(texts if is_typed else _composed(trimmed(texts)))
    elif is_typed:
        values, reading = _stored(column)
    else:
        values, reading = _written(column, file_mark)
    if pa.types.is_floating(values.type):
        values = blanked(values, pc.is_nan(values))
    gaps = f", {values.null_count:,} missing" if values.null_count else ""
    return _series(values), reading + gaps


def as_texts(column: Column) -> pa.Array:
    """The cells as text, with null for NaN."""
    cells = column.cells
    if pa.types.is_floating(cells.type):
        cells = cells.cast(pa.float64())
        cells = blanked(cells, pc.is_nan(cells))
    try:
        return cells.cast(pa.large_string())
    except pa.ArrowException as error:
        raise ValueError(
            f"The column {quoted(column.name)} is of type {quoted(str(cells.type))}. Give one "
            "number, text or date in each cell, or name the column in --ignore."
        ) from error


def without_markers(texts: pa.Array) -> pa.Array:
    """The texts, with null for each usual way to write that a number is missing."""
    return blanked(texts, pc.is_in(pc.ascii_lower(texts), pa.array(MISSING_MARKERS, texts.type)))


def _written(column: Column, file_mark: Callable[[], str]) -> tuple[pa.Array, str]:
    texts = trimmed(column.cells)
    if texts.null_count == len(texts):
        return texts.cast(pa.float64()), "empty"
    present, remark = without_markers(texts), ""
    if present.null_count < len(present):
        if all_match(present, "(?i:true|false)"):
            return present.cast(pa.bool_()), "true or false"
        if _is_mostly(present, LIKE_A_DATE):
            return read_dates(column, present, _FIX)
        if _is_mostly(present, LIKE_A_NUMBER):
            numbers, remark = read_numbers(column, present, file_mark, _FIX)
            if numbers is not None:
                return numbers, remark
        elif matching(present, LIKE_A_NUMBER).true_count:
            remark = "some of them numbers"
    return _categories(_composed(_spelt_alike(column, texts)), remark)


def _is_mostly(texts: pa.Array, pattern: str) -> bool:
    """Whether half the cells match, or half the distinct values, since one word may fill most."""
    filled = texts.drop_null()
    sample = filled[:: len(filled) // _SAMPLE + 1]
    fits = (matching(each, pattern) for each in (sample, sample.unique()))
    return any(each.true_count >= max(each.false_count, 1) for each in fits)


def _stored(column: Column) -> tuple[pa.Array, str]:
    cells, kind = column.cells, column.cells.type
    if pa.types.is_floating(kind) or pa.types.is_null(kind):
        return cells.cast(pa.float64()), "numbers"
    if pa.types.is_boolean(kind):
        return cells, "true or false"
    if pa.types.is_date(kind) or pa.types.is_timestamp(kind):
        unit = "ns" if getattr(kind, "unit", "") == "ns" else "us"
        return cells.cast(pa.timestamp(unit)), "dates" + ", in UTC" * bool(getattr(kind, "tz", ""))
    if pa.types.is_duration(kind):
        return cells.cast(pa.int64()), f"numbers, in {kind.unit}"
    if pa.types.is_integer(kind) and (pc.max(cells).as_py() or 0) < 2**63:
        return cells.cast(pa.int64()), "numbers"
    texts = as_texts(column)
    if pa.types.is_integer(kind) or pa.types.is_decimal(kind):
        return _written(Column(column.name, texts, column.rows), lambda: ".")
    remark = "stored as text" * _is_mostly(texts, f"{LIKE_A_NUMBER}|{LIKE_A_DATE}")
    return _categories(_spelt_alike(column, texts), remark)


def _spelt_alike(column: Column, texts: pa.Array) -> pa.Array:
    check_spellings(column, texts, "name the column in --categorical to keep them apart.")
    return texts


def _composed(texts: pa.Array) -> pa.Array:
    if not pc.string_is_ascii(texts).false_count:
        return texts
    codes = texts.dictionary_encode()
    return pa.array(map(composed, codes.dictionary.to_pylist()), texts.type).take(codes.indices)


def _categories(texts: pa.Array, remark: str = "") -> tuple[pa.Array, str]:
    count = pc.count_distinct(texts).as_py()
    reading = "1 category" if count == 1 else f"{count:,} categories"
    return texts, reading + (remark and f" ({remark})")


def _series(values: pa.Array) -> pd.Series:
    """As pandas reads a file, with NaN for a gap, but for integers that a float would merge."""
    if values.null_count and pa.types.is_integer(values.type):
        ends = pc.min_max(values).as_py().values()
        if any(abs(end or 0) > _EXACT for end in ends):
            return values.to_pandas(types_mapper=lambda _: pd.Int64Dtype())
    if values.null_count and pa.types.is_boolean(values.type):
        values = values.cast(pa.float64())
    series = values.to_pandas()
    return series.mask(series.isna()) if series.dtype == object else series
