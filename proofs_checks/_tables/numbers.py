"""Numbers as people write them, read without merging two that differ."""

import re
from collections.abc import Callable
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from proofs_checks._tables.cells import Column, all_match, first, matching, quoted

_GAPS = " '\u2019\u00a0\u202f\u2009"
_CURRENCY = "[$€£¥₹]"
_PREFIX = f"(?:[A-Z]{{0,2}}{_CURRENCY} ?)?"
_SUFFIX = f"(?:[{_GAPS}]?(?:%|{_CURRENCY})|[{_GAPS}][A-Za-zµ°][A-Za-z/²³]{{0,7}})?"
# Wider than what is read, so that (12) or 12kg gets a message and does not become a category.
LIKE_A_NUMBER = (
    rf"['(+\-\x{{2212}}]?{_PREFIX}-?[.,]?\p{{Nd}}[\p{{Nd}}.,{_GAPS}]*([eE][+-]?\d+)?{_SUFFIX}[)-]?"
    r"|-?\d+[.,]\d+\pL{1,3}|[A-Z]{3} -?[\d.,]+[.,]\d+|[+-]?(?i:inf|infinity)"
)
_OTHER = {".": ",", ",": "."}
_SPELLINGS = {
    mark: rf"[+-]?((\d+[{mark}]?\d*|[{mark}]\d+)([eE][+-]?\d{{1,4}})?|(?i:inf|infinity)"
    rf"|[1-9]\d{{0,2}}([{other}{_GAPS}]\d{{3}})+([{mark}]\d*)?)"
    for mark, other in _OTHER.items()
}


def read_numbers(
    column: Column, texts: pa.Array, file_mark: Callable[[], str], fix: str
) -> tuple[pa.Array | None, str]:
    """The texts as int64 or float64, and how they were read. None if they are codes.

    `file_mark` gives the decimal mark that the rest of the file shows, or "".
    """
    texts, unit = _without_unit(written := texts)
    if not (marks := _marks(texts)):
        if _are_codes(written.drop_null().unique()):
            return None, "codes"
        fits = max((matching(texts, x) for x in _SPELLINGS.values()), key=lambda x: x.true_count)
        like = f" like {quoted(column.cells[first(fits)].as_py())}" if fits.true_count else ""
        raise column.fault(
            pc.invert(fits), f"is not a number{like}, and the column holds numbers. {fix}"
        )
    mark = marks[0]
    if len(marks) > 1 and (marked := pc.match_substring_regex(texts, "[.,]")).true_count:
        mark = file_mark()
        if not mark:
            raise column.fault(
                marked,
                "may have decimals or a thousands separator, and the file does not show which. "
                "Save the column without separators, or with four decimals.",
            )
    reading = "numbers with decimal commas" if mark == "," else "numbers"
    gap = f"[{_OTHER[mark]}{_GAPS}]"
    if pc.match_substring_regex(texts, gap).true_count:
        texts = pc.replace_substring_regex(texts, gap, "")
        reading += f" {'and' if mark == ',' else 'with'} thousands separators"
    if mark == ",":
        texts = pc.replace_substring(texts, ",", ".")
    if pc.match_substring_regex(texts, r"^[+-]?0\d").true_count:
        return None, "codes with leading zeros"
    if unit == "%":
        # Moving the exponent rounds once, and dividing by 100 would round again.
        shifted = pc.replace_substring_regex(texts, r"^([^a-zA-Z]+)$", r"\1e-2")
        scale = pc.if_else(pc.equal(shifted, texts), 100.0, 1.0)
        return pc.divide(_floats(column, shifted), scale), f"{reading}, from percentages"
    reading += f", in {unit}" if unit else ""
    if not all_match(texts, r"[+-]?\d+(\.0*)?"):
        return _floats(column, texts), reading
    try:
        return pc.replace_substring_regex(texts, r"^\+|\.0*$", "").cast(pa.int64()), reading
    except pa.ArrowInvalid:
        return None, "integers too long for 64 bits"


def decimal_mark(columns: list[pa.Array], separator: str) -> str:
    """The one decimal mark that these columns of texts show, or "" if they leave it open."""
    shown = {marks[0] for x in columns if len(marks := _marks(_without_unit(x)[0])) == 1}
    if not shown and separator in ("", ","):
        # A quoted "1,234" may have come from either kind of spreadsheet.
        has_commas = any(matching(x, r"[^\pL]*\d,\d{3}\D*").true_count for x in columns)
        return "" if has_commas else "."
    if separator == "," and "," in shown:  # a quoted "1,2" may be a list
        return ""
    return shown.pop() if len(shown) == 1 else ""


def _are_codes(distinct: pa.Array) -> bool:
    """Whether all are like 1.2.3, or all like "1 Low" with a word for each number."""
    if all_match(distinct, r"\d+ \pL+"):
        return len(pc.utf8_ltrim(distinct, "0123456789").unique()) == len(distinct)
    return all_match(distinct, r"\d+(\.\d+){2,}")


def _marks(texts: pa.Array) -> list[str]:
    """The decimal marks with which every text is a number."""
    return [mark for mark, spelling in _SPELLINGS.items() if all_match(texts, spelling)]


def _without_unit(texts: pa.Array) -> tuple[pa.Array, str]:
    """The texts with plain minus signs, and without a currency or unit that all of them have."""
    if pc.string_is_ascii(texts).false_count:
        texts = pc.replace_substring_regex(texts, "[\u2212\u2013]", "-")
    example = texts[max(first(texts.is_valid()), 0)].as_py() or ""
    found = re.fullmatch(rf"[+-]?({_PREFIX})[^a-zA-Z]*?\d({_SUFFIX})", example)
    if not found or not (unit := "".join(found.groups()).strip()):
        return texts, ""
    pattern = rf"([+-]?)\Q{found[1]}\E(.*)\Q{found[2]}\E"
    # A cell without the unit is spoilt, so that it is the one that a message names.
    bare = pc.replace_substring_regex(texts, f"^{pattern}$", r"\1\2")
    has_unit = matching(texts, pattern)
    if has_unit.true_count < has_unit.false_count:
        return texts, ""
    return pc.if_else(has_unit, bare, "?"), unit


def _floats(column: Column, texts: pa.Array) -> pa.Array:
    values = texts.cast(pa.float64())
    ordered = np.sort(values.to_numpy(zero_copy_only=False))
    repeats = np.unique(ordered[1:][ordered[1:] == ordered[:-1]])
    spellings = texts.filter(pc.is_in(values, pa.array([*repeats, 0.0, -0.0]))).unique()
    if len(spellings) > pc.count_distinct(spellings.cast(pa.float64())).as_py():
        seen: dict[float, str] = {}
        for text in spellings.to_pylist():
            other = seen.setdefault(float(text), text)
            if other != text and Decimal(other) != Decimal(text):
                raise column.fault(
                    pc.equal(texts, text),
                    f"differs from {quoted(other)} by less than a float can hold. Round the "
                    "column, or name it in --categorical.",
                )
    return values
