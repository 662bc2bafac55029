"""Observations for the statements that hold a value against a reference."""

from collections.abc import Iterable, Iterator
from typing import Any

from .problems import Values


def side_by_side(values: Any, references: Any, tolerance: float = 0) -> Iterator[Values]:
    """Two nested sequences of the same shape, entry by entry."""
    if not isinstance(references, Iterable):
        yield {"value": values, "reference": references, "tolerance": tolerance}
        return
    for value, reference in zip(values, references, strict=True):
        yield from side_by_side(value, reference, tolerance)
