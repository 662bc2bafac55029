"""The columns of a model's probabilities: which class each belongs to, and its values."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from proofs_checks._tables.cells import Column, Sheet, listed, positions, quoted, trimmed
from proofs_checks._tables.features import as_texts, without_markers
from proofs_checks._tables.labels import Classes
from proofs_checks._tables.numbers import read_numbers
from proofs_checks._tables.probabilities import complement, first_fault

_PLAIN = {"p", "pr", "prob", "proba", "probs", "probability", "posterior", "score", "eta", "y"}
_PLAIN |= {"pred", "predict", "predicted", "class", "label", "of", "is", "hat", "(", ")", "="}
_NEGATIONS = {"not", "non", "no", "n", "neg", "negative", "false", "f"}
_AFFIRMATIONS = {"1", "yes", "y", "pos", "positive", "true", "t"}
_FIX = "Give each as --proba CLASS=COLUMN."


def split(text: str, sheet: Sheet) -> list[tuple[str | None, str]]:
    """The ways to read [CLASS=]COLUMN, where either may hold "=". There is at least one."""
    cuts = [(text[: x.start()], text[x.end() :]) for x in re.finditer("=", text)]
    ways: list[tuple[str | None, str]] = [(None, text), *cuts]
    return [way for way in ways if positions(way[1], sheet.names)] or ways[-1:]


def owners(given: Sequence[str | None], names: list[str], classes: Classes) -> list[Any]:
    """The class of each column: as `given`, or as its name says, or else in sorted order."""
    ordered = sorted(classes.values.values())
    found = {j: _named(text, classes) for j, text in enumerate(given) if text is not None}
    if len(set(found.values())) < len(found):
        raise ValueError(f"--proba gives a class twice: {listed(found.values())}. {_FIX}")
    bare = {j: _words(name) for j, name in enumerate(names) if j not in found}
    left = [label for label in ordered if label not in found.values()]
    said = {j: _mention(words, classes) for j, words in bare.items()}
    # The sign in p-1, or in R's X.1, may be a minus or only a joint.
    has_minus = any(str(label).startswith("-") for label in ordered)
    signed = {j for j in bare if has_minus and re.search(r"[^\W_][-.][1-9]", names[j])}
    plain = {j: label for j, (label, rest) in said.items() if label in left and rest <= _PLAIN}
    if len(set(plain.values())) == len(bare) and not signed:
        return [(found | plain)[j] for j in range(len(names))]
    numbers = [int(words[-1]) for words in bare.values() if words and words[-1].isdecimal()]
    is_misnumbered = numbers != sorted(numbers) or (numbers == [0] and len(names) == 1)
    for j, default in zip(bare, left[-len(bare) :], strict=True):
        label, rest = said[j]
        is_negated = rest & _NEGATIONS and (len(names) == 1 or default == ordered[-1])
        is_unclear = j in signed or (label is None and not _is_neutral(rest, ordered, len(names)))
        if (
            label not in (None, default)
            or is_negated
            or is_misnumbered
            or (is_unclear and left[1:])
        ):
            raise ValueError(
                f"In the order of the classes, {listed(ordered)}, the column {quoted(names[j])} "
                f"would be the probability of {quoted(default)}, but the names may mean otherwise. "
                + _FIX
            )
        found[j] = default
    return [found[j] for j in range(len(names))]


def read_probabilities(
    columns: list[Column], labels: list[Any], classes: Classes, file_mark: Callable[[], str]
) -> NDArray[np.float64]:
    """The probabilities, of shape (n, K) in the order of the sorted classes."""
    table = np.column_stack([_values(column, file_mark) for column in columns])
    if fault := first_fault(table):
        row, index, problem = fault
        names = [x.name for x in columns] if index is None else [columns[index].name]
        raise ValueError(
            f"Row {columns[0].rows[row]}, column{'s' * (index is None)} {listed(names)}: "
            f"{problem}. Give the model's probability of each class."
        )
    table = table.clip(0, 1)
    found = dict(zip(labels, table.T, strict=True))
    ordered = sorted(classes.values.values())
    return np.column_stack([found[x] if x in found else complement(table[:, 0]) for x in ordered])


def _values(column: Column, file_mark: Callable[[], str]) -> NDArray[np.float64]:
    values = column.cells
    if not pa.types.is_floating(values.type):
        texts = without_markers(trimmed(as_texts(column)))
        values, reading = read_numbers(column, texts, file_mark, "Give a probability.")
        if values is None:
            raise ValueError(f"The column {quoted(column.name)} has {reading}. Give probabilities.")
    return values.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)


def _named(text: str, classes: Classes) -> Any:
    found = positions(classes.key(text), list(classes.values))
    labels = list(classes.values.values())
    if len(found) != 1:
        raise ValueError(
            f"--proba names the class {quoted(text)}, but the classes are {listed(labels)}. "
            "Correct it, or list every class in --classes."
        )
    return labels[found[0]]


def _words(name: str) -> list[str]:
    """The words, numbers and signs of a name, so that pBad, p_bad and p.bad are alike."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[^\W_])[-.](?=\w)", " ", re.sub(r"\.0$", "", name))
    return re.findall(r"[^\W\d_]+|\d+|[^\w\s]", spaced.casefold())


def _mention(words: list[str], classes: Classes) -> tuple[Any, set[str]]:
    """The class that a name holds, or None, and the other words of the name."""
    spelt = [(_words(key), label) for key, label in classes.values.items()]
    # Of "spam" and "not spam" the longer is meant. The p that starts p_edible is no class.
    hits = [
        (len(own), start, label)
        for own, label in spelt
        for start in range(len(words))
        if own and words[start : start + len(own)] == own and (start or {*own} - _PLAIN)
    ]
    if not hits:
        return None, set(words)
    length, start, label = max(hits)
    return label, {*words[:start], *words[start + length :]}


def _is_neutral(words: set[str], ordered: list[Any], n_columns: int) -> bool:
    """Whether a name that holds no class cannot stand for one, as p_female can for F."""
    others, texts = words - _PLAIN, [str(label).casefold() for label in ordered]
    is_event = (
        len(texts) == 2 and texts[0] in {"0", "-1", *_NEGATIONS} and texts[1] in _AFFIRMATIONS
    )
    if is_event and (n_columns == 1 or others <= _NEGATIONS | _AFFIRMATIONS):
        return True  # one column, such as p_churn, is that of the event
    is_numbered = any(isinstance(x, str) and re.search(r"\d", x) for x in ordered)
    return all(word.isdecimal() and not is_numbered for word in others)
