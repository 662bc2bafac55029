"""Observations for the statements that hold a value against a reference."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from .problems import Values


@contextmanager
def coarsely() -> Iterator[None]:
    """Drop `theory`'s warning that a float has fewer than 9 digits, where the reference has too."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The value .* is accurate only to", RuntimeWarning)
        yield


def side_by_side(values: Any, references: Any, tolerance: float = 0) -> Iterator[Values]:
    """Two nested sequences, entry by entry. Where their lengths differ, those are compared."""
    if not isinstance(references, Iterable):
        yield {"value": values, "reference": references, "tolerance": tolerance}
        return
    values, references = list(values), list(references)
    if len(values) != len(references):
        yield from side_by_side(len(values), len(references))
    for value, reference in zip(values, references, strict=False):
        yield from side_by_side(value, reference, tolerance)
