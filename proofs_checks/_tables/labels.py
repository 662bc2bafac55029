"""The classes, and the columns that hold one in each row."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from proofs_checks._tables.cells import (
    Column,
    check_spellings,
    composed,
    listed,
    quoted,
    trimmed,
)
from proofs_checks._tables.features import as_texts
from proofs_checks._tables.limits import check_class_count

_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d{1,3})?", re.ASCII)
_COMMON = 5  # rows of a class. Where some class has fewer, one with a single row is no surprise.
LIST_THEM = "list every class in --classes."


@dataclass(frozen=True)
class Classes:
    """The classes, by the text that stands for each. That of a whole number has no decimals."""

    file_mark: Callable[[], str]
    values: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, column: Column, given: Sequence[str] | None, file_mark: Callable[[], str]) -> Self:
        """Those that are `given`, in their order, or else those of the column, sorted."""
        empty, texts = cls(file_mark), _filled(column, "label")
        if given is None:
            keys = empty._found(column, texts)
        else:
            check_class_count(len(given), "--classes")
            keys = [empty.key(text) for text in given]
            if "" in keys or len(set(keys)) < max(len(keys), 2):
                raise ValueError(f"--classes is {listed(given)}. Name two or more, each once.")
        values: dict[str, Any] = {key: key for key in keys}
        if pa.types.is_boolean(column.cells.type) and {*map(str.lower, keys)} == {"true", "false"}:
            values = {key.lower(): key.lower() == "true" for key in keys}
        elif all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", key) for key in keys):
            values = {key: int(key) for key in keys}
        if given is None:
            values = dict(sorted(values.items(), key=lambda pair: pair[1]))
        return replace(empty, values=values)

    def key(self, text: str) -> str:
        text = composed(text).strip()
        plain = text.replace("\N{MINUS SIGN}", "-")
        if not _NUMBER.fullmatch(plain) or re.match(r"[+-]?0\d", plain):
            return text
        if re.fullmatch(r"[+-]?[1-9]\d{0,2}[.,]\d{3}", plain) and self.file_mark() != plain[-4]:
            return text  # it may be thousands
        number = Decimal(plain.replace(",", "."))
        return str(int(number)) if number == int(number) else f"{number:f}".rstrip("0")

    def read(self, column: Column, noun: str) -> NDArray[Any]:
        """The class in each row of a column of labels or decisions."""
        codes = _filled(column, noun).dictionary_encode()
        places = {key: index for index, key in enumerate(self.values)}
        found = []
        for code, text in enumerate(codes.dictionary.to_pylist()):
            if (key := self.key(text)) not in places:
                raise column.fault(
                    pc.equal(codes.indices, code),
                    f"is not among the classes, {listed(self.values.values())}. Correct it, or "
                    + LIST_THEM,
                )
            found.append(places[key])
        labels = list(self.values.values())
        # Text of a fixed width would take the room of the longest label in every row.
        table = np.array(labels, object if isinstance(labels[0], str) else None)
        return table[found][codes.indices.to_numpy()]

    def _found(self, column: Column, texts: pa.Array) -> list[str]:
        name, distinct = f"The column {quoted(column.name)}", texts.unique()
        if len(distinct) > 1000:  # too many to be a few classes in several spellings
            check_class_count(len(distinct), name)
        keys = {text: self.key(text) for text in distinct.to_pylist()}
        numbers = {key for key in keys.values() if _NUMBER.fullmatch(key)}
        words = [text for text, key in keys.items() if key not in numbers]
        for text, key in keys.items():
            if key in numbers and not key.lstrip("+-").isdigit():
                problem = "is a measurement, and no class. Give a column of classes, or "
                raise column.fault(pc.equal(texts, text), problem + LIST_THEM)
        check_class_count(len(found := list(dict.fromkeys(keys.values()))), name)
        is_word = pc.is_in(texts, pa.array(words, texts.type))
        check_spellings(column, pc.if_else(is_word, texts, None), LIST_THEM)
        strays = [text for text in words if keys[text] not in ("NA", "None")]
        if strays and len(numbers) > len(words):
            problem = "is a word among labels that are numbers. Correct it, or "
            raise column.fault(pc.equal(texts, strays[0]), problem + LIST_THEM)
        _check_ends(column, texts)
        if len(found) < 2:
            raise ValueError(
                f"{name} has only the class {quoted(found[0])}. Give rows of two or more, or "
                + LIST_THEM
            )
        return found


def _check_ends(column: Column, texts: pa.Array) -> None:
    """A line of dashes, a row of units or a total would pass for a class of its own."""
    counts = pc.value_counts(inner := texts[1:-1]).field("counts")
    if len(counts) > 1 and pc.min(counts).as_py() >= _COMMON:
        for index in (0, len(texts) - 1):
            if not pc.equal(inner, texts[index]).true_count:
                problem = "is a label only at an end of the table, like a heading or a total. "
                raise column.fault(index, f"{problem}Delete the row, or {LIST_THEM}")


def _filled(column: Column, noun: str) -> pa.Array:
    texts = as_texts(column)
    if (is_empty := trimmed(texts).is_null()).true_count:
        raise column.fault(is_empty, f"has no {noun}. Give one, or delete the row.")
    return texts
