"""Signs that the rows are not independent draws, or that the model has seen their labels.

None of these proves a fault, and their absence proves nothing either.
"""

import re
import reprlib
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from proofs_checks._assessment.brackets import Codes, Floats
from proofs_checks._assessment.features import Features, kind_of
from proofs_checks._assessment.inputs import Sample

_FEWEST = 20  # rows, below which any pattern may be chance
_SAMPLE = 20_000
_ID = re.compile(r"(?i)^(index$|unnamed|id[\W_])|(^|[\W_])(id|uuid|guid)$|(?-i:[a-z]I[dD]$)")
_TIME = re.compile(
    r"(?i)^time$|(^|[\W_])(?<!to[\W_])(date|datetime|timestamp)($|[\W_])|_at$"
    r"|(?-i:[a-z](Date|Timestamp|At)$)"
)


def about_sample(sample: Sample) -> Iterator[str]:
    yield from _about_labels(sample.classes)
    if sample.frame.shape[1]:
        yield from _about_columns(sample.frame, sample.features, sample.y)
        yield from _about_rows(sample.features, sample.y)
        yield from _about_output(sample)
    elif sample.proba is not None:  # one column, since the others are not independent of it
        last = pd.DataFrame(sample.proba[:, -1])
        yield from _about_rows(Features.of(last, np.arange(len(last))), sample.y)
    if sample.decisions is not None:
        yield from _about_model(sample.decisions, sample.proba, sample.y)


def _about_output(sample: Sample) -> Iterator[str]:
    groups = sample.features.groups
    splits = sample.seen.n_distinct / sample.features.n_distinct
    if splits == 1 or sample.decisions is None:
        return
    firsts = np.unique(groups, return_index=True)[1][groups]
    gap = 0 if sample.proba is None else np.abs(sample.proba - sample.proba[firsts]).max()
    start = "The predictions differ between rows with the same features"
    if gap > 1e-6 or (sample.decisions != sample.decisions[firsts]).any():
        yield (
            f"{start}, so the model has seen more than these. Its output counts as one more "
            "feature, for the best rule too."
        )
    elif splits > 2:  # the last bits can depend on a row's place in its batch, which costs little
        yield f"{start}, by at most {gap:.1g}. That lowers the floor: if it is noise, round them."


def _about_columns(frame: pd.DataFrame, features: Features, y: Codes) -> Iterator[str]:
    found: dict[str, list[Any]] = {}
    for j, (name, column) in enumerate(frame.items()):
        if sign := _sign(str(name), column, features.values[:_SAMPLE, j], y[:_SAMPLE]):
            found.setdefault(sign, []).append(name)
    for sign, names in found.items():
        listed = ", ".join(map(reprlib.repr, names[:5])) + ", ..." * (len(names) > 5)
        start = f"The column {listed}" if len(names) == 1 else f"Each of the columns {listed}"
        yield f"{start} {sign}"


def _sign(name: str, column: pd.Series, values: Floats, y: Codes) -> str | None:
    kind, known = kind_of(column), values[~np.isnan(values)]
    n_values = column.iloc[:_SAMPLE].nunique()
    is_whole = kind != "numbers" or bool((known % 1 == 0).all())
    is_unique = n_values >= max(0.99 * len(values), _FEWEST)
    is_rising = kind == "numbers" and n_values >= _FEWEST and column.is_monotonic_increasing
    if kind == "categories" and n_values >= _FEWEST and _is_numbers(column.iloc[:1000].dropna()):
        return "holds numbers as text, and is read as categories. Convert any that are amounts."
    if kind == "dates" or (_TIME.search(name) and n_values > 2):
        return (
            "looks like a time. If the data drift, the rows are not independent draws, and the "
            "bounds say nothing of the future."
        )
    # By chance, so many whole numbers in so short a range would repeat.
    longest = min(10 * len(column), len(column) ** 2 / 16)
    is_counter = kind == "numbers" and is_unique and np.ptp(known) <= longest
    is_named = _ID.search(name) and n_values >= _FEWEST
    if is_whole and (is_named or is_counter or (is_unique and kind == "categories")):
        return (
            "looks like an id. Leave it out: it can give the label away, and it hides the repeats "
            "that a floor needs. Rows that share an id are not independent."
        )
    if is_rising:
        return (
            "rises from row to row, like a time or an id. If it is either, leave it out, and "
            "check that the rows are independent draws."
        )
    if _gives_away(values, y):
        return (
            "looks like a copy of the label, which it all but determines. If it is not known when "
            "the decision is made, leave it out."
        )
    return None


def _is_numbers(column: pd.Series) -> bool:
    is_text = pd.api.types.infer_dtype(column) in ("string", "mixed", "mixed-integer")
    return is_text and pd.to_numeric(column, errors="coerce").notna().mean() > 0.9


def _gives_away(values: Floats, y: Codes) -> bool:
    """Whether neighbours in this column nearly always share their label, far beyond chance."""
    counts = np.bincount(y)
    by_chance = len(y) - (counts**2).sum() / len(y)
    changes = np.count_nonzero(np.diff(y[np.argsort(values, kind="stable")]))
    steps = min(len(np.unique(values)), 10 * len(counts)) - 1
    unavoidable = steps if steps < by_chance / 10 else np.count_nonzero(counts) - 1
    return bool(by_chance >= _FEWEST and changes - unavoidable <= 0.02 * by_chance)


def _about_model(decisions: Codes, proba: Floats | None, y: Codes) -> Iterator[str]:
    if _gives_away(decisions[:_SAMPLE].astype(float), y[:_SAMPLE]):
        yield (
            "The model's decisions all but copy the label. If it was fitted or tuned on these "
            "rows, no bound holds: assess it on rows that it has not seen."
        )
    if proba is not None:
        # A class's probability should be higher on its own rows than on the others.
        gains = proba[np.arange(len(y)), y] - proba.mean(axis=0)[y]
        shares = np.bincount(y, minlength=proba.shape[1]) / len(y)
        by_chance = np.sqrt(shares * (1 - shares)) @ proba.std(axis=0) / np.sqrt(len(y))
        if gains.mean() < -4 * by_chance - 1e-9:
            yield (
                "The probabilities run against the labels. Check which class each belongs to: a "
                "single column is that of the later class in sorted order."
            )


def _about_rows(features: Features, y: Codes) -> Iterator[str]:
    """A copy has its original's label, while a row that recurs by chance draws a new one."""
    n, n_distinct = len(y), features.n_distinct
    _, firsts, copies = np.unique(features.groups * n + y, return_index=True, return_counts=True)
    if n_distinct == n or len(copies) < _FEWEST:
        return
    # How many repeated rows have two labels, and how many would if labels were dealt at random.
    n_mixed = np.count_nonzero(np.bincount(features.groups[firsts]) > 1)
    sizes, n_groups = np.unique(np.bincount(features.groups), return_counts=True)
    by_chance = n_groups @ (1 - ((np.bincount(y) / n) ** sizes[:, None]).sum(axis=1))
    # How many rows would repeat if the columns were independent.
    sample = features.values[np.sort(firsts)[:_SAMPLE]]
    recurring = n * n / 2 * np.prod([_collision(column) for column in sample.T])
    is_suspect = by_chance >= max(10 * n_mixed, 4) and n - n_distinct > 10 * recurring
    if is_suspect or np.gcd.reduce(copies) > 1:
        yield (
            f"{n - len(copies):,} of the {n:,} rows look like duplicates of others, with their "
            "labels. Copies are not independent draws, and make every bound too sure. If they "
            "are copies, drop them."
        )


def _collision(column: Floats) -> float:
    """The chance that two rows agree in this column, which is no less than on its finest grid."""
    values, counts = np.unique(column, return_counts=True)
    steps = np.diff(values[~np.isnan(values)])
    least = steps.min() / (steps.sum() + steps.min()) if len(steps) else 0
    return max((counts * (counts - 1)).sum() / (len(column) * (len(column) - 1)), least)


def _about_labels(classes: list[Any]) -> Iterator[str]:
    seen: dict[str, Any] = {}
    for label in classes:
        if (other := seen.setdefault("".join(str(label).split()).casefold(), label)) != label:
            yield f"The classes {other!r} and {label!r} differ only in case or spaces."


def about_alignment(**arguments: Any) -> Iterator[str]:
    """Rows are matched by position, though pandas would match these by their index."""
    indexed = {k: x.index for k, x in arguments.items() if isinstance(x, pd.Series | pd.DataFrame)}
    first = next(iter(indexed), "")
    for name, index in indexed.items():
        other = indexed[first]
        if not index.equals(other) and set(index) == set(other):
            yield (
                f"{name} and {first} have the same index in different orders. Rows are matched by "
                "position: put them in one order."
            )
