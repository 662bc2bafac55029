"""A file's cells before they are given a meaning, and how a message points at one."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

_MARKERS = "na|n/a|n.a.|nan|-nan|nat|null|none|nil|missing|?|.|-|--|#n/a|#na|<na>|\\n|\u2013|\u2014"
MISSING_MARKERS = _MARKERS.split("|")
_TYPESET = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014\u2212", "''\"\"---")


@dataclass(frozen=True)
class Sheet:
    """A file's table. `read` gives a column's cells, and `rows` the file's number for each row.

    `separator` is "" for Parquet. `unused` gives the reason why a column is no feature by default.
    """

    names: list[str]
    read: Callable[[int], pa.Array]
    rows: NDArray[np.int64]
    separator: str
    unused: dict[int, str]
    notes: list[str]

    def column(self, index: int) -> "Column":
        return Column(self.names[index], self.read(index), self.rows)

    def find(self, name: str, option: str) -> list[int]:
        """The columns with this name. There is at least one."""
        if found := positions(name, self.names):
            return found
        raise no_such_column(name, self.names, option)


@dataclass(frozen=True)
class Column:
    name: str
    cells: pa.Array
    rows: NDArray[np.int64]

    def fault(self, where: Any, problem: str) -> ValueError:
        """An error about a cell: the one at this index, or the first for which `where` is true."""
        index = where if isinstance(where, int) else first(where)
        value = self.cells[index].as_py()
        shown = "the cell" if value is None or not str(value).strip() else quoted(value)
        return ValueError(f"Row {self.rows[index]}, column {quoted(self.name)}: {shown} {problem}")


def positions(name: str, names: list[str]) -> list[int]:
    """Where the name is, or failing that where it is but for case, spaces and underscores."""
    for key in (str.strip, lambda text: folded(text).replace("_", "")):
        wanted = key(name)
        if found := [index for index, each in enumerate(names) if key(each) == wanted]:
            return found
    return []


def no_such_column(name: str, names: list[str], option: str) -> ValueError:
    close = get_close_matches(name, names, n=1)
    fix = f"Did you mean {quoted(close[0])}?" if close else "Give a name from the row of names."
    return ValueError(
        f"{option} is {quoted(name)}, but the file's columns are {listed(names)}. {fix}"
    )


def folded(text: str) -> str:
    """What is left of a text without its case, spaces, typography and final period."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", re.sub("[\u200b\ufeff]", "", text)).translate(_TYPESET)
    return "".join(text.casefold().split()).removesuffix(".")


def composed(text: str) -> str:
    """The text with each accent joined to its letter, which macOS may store apart."""
    return unicodedata.normalize("NFC", text)


def quoted(value: Any) -> str:
    return repr(f"{value[:37]}..." if isinstance(value, str) and len(value) > 40 else value)


def listed(values: Iterable[Any], show: Callable[[Any], str] = quoted, most: int = 12) -> str:
    every = list(values)
    rest = f" and {len(every) - most:,} more" if len(every) > most else ""
    return ", ".join(map(show, every[:most])) + rest


def first(mask: Any) -> int:
    return pc.index(pa.array(mask) if isinstance(mask, np.ndarray) else mask, True).as_py()


def blanked(cells: pa.Array, where: pa.Array) -> pa.Array:
    return pc.if_else(where, None, cells) if where.true_count else cells


def trimmed(cells: pa.Array) -> pa.Array:
    """The texts without padding, and null where nothing else is left."""
    texts = pc.utf8_trim_whitespace(cells)
    return blanked(texts, pc.equal(texts, ""))


def matching(texts: pa.Array, pattern: str) -> pa.Array:
    return pc.match_substring_regex(texts, f"^(?:{pattern})$")


def all_match(texts: pa.Array, pattern: str) -> bool:
    """Whether all but the nulls match. The first few cells usually show that they do not."""
    return not any(matching(part, pattern).false_count for part in (texts[:200], texts))


def check_spellings(column: Column, texts: pa.Array, fix: str) -> None:
    """Refuse two texts that may be one value typed in two ways. The rarer is blamed."""
    counts = pc.value_counts(texts.drop_null())
    order = pc.array_sort_indices(counts.field("counts"), order="descending")
    seen: dict[str, str] = {}
    for text in counts.field("values").take(order).to_pylist():
        if composed(other := seen.setdefault(folded(text), text)) != composed(text):
            raise column.fault(
                pc.equal(texts, text),
                f"differs from {quoted(other)} in row {column.rows[first(pc.equal(texts, other))]} "
                f"only in case, spaces or punctuation. Spell them alike, or {fix}",
            )
