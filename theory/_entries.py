"""Read the values of a vector: a list, a dict by index, or one key for each entry.

A list does not say at which index it starts. So it has to be exactly as long as the stretch of
entries that the statement's ranges read, and is refused otherwise.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from numbers import Integral
from typing import Any

import numpy as np
import sympy

from theory._every import Every
from theory._vectors import BINDERS, entry, free, indices_in, parts, replaced, unfolded

_MAX_VISITS = 2_000
_ADVICE = "Give a list of just those entries, or a dict by index, such as {1: 0.5, 2: 0.5}."


def entries_given(
    vector: sympy.IndexedBase, rank: int, formulas: sympy.Basic, named: Mapping[Any, Any]
) -> dict[sympy.Symbol, Any]:
    singles = ((indices_in(key, vector), x) for key, x in named.items() if isinstance(key, str))
    found = {indices: value for indices, value in singles if indices}
    if vector.name in named:
        spans = cache(partial(_spans, vector, rank, formulas, named))  # only a list needs them
        for indices, value in _flattened(vector, named[vector.name], range(rank), spans):
            if indices in found:
                raise ValueError(f"{entry(vector, indices)} is given twice.")
            found[indices] = value
    return {entry(vector, indices): found[indices] for indices in sorted(found)}


def _flattened(
    vector: Any, value: Any, axes: range, spans: Callable[[], list[range | None]]
) -> Iterator[tuple[Any, Any]]:
    is_list = np.iterable(value) and not isinstance(value, str | set | frozenset)
    if (is_list or isinstance(value, sympy.MatrixBase)) != bool(axes):
        raise ValueError(
            f"The value of {vector.name} has {value!r} where its indices call for "
            f"{'a list' if axes else 'a number'}. Give one level of list for each index."
        )
    if not axes:
        yield (), value
        return
    if isinstance(value, Mapping):
        pairs = [(key if isinstance(key, tuple) else (key,), x) for key, x in value.items()]
    else:
        rows = list(np.array(value, object) if axes[1:] and hasattr(value, "shape") else value)
        span = _fitted(vector, spans()[axes[0]], len(rows))
        pairs = [((i,), x) for i, x in zip(span, rows, strict=True)]
    for key, item in pairs:
        if len(key) > len(axes) or not all(isinstance(each, Integral) for each in key):
            raise ValueError(f"{key} is no index of {vector.name}. Give whole numbers.")
        for rest, number in _flattened(vector, item, axes[len(key) :], spans):
            yield (*map(int, key), *rest), number


def _fitted(vector: Any, span: range | None, length: int) -> range:
    if span is None:
        raise ValueError(
            f"No range of the statement says at which index a list for {vector.name} starts. "
            "Give a dict by index, such as {1: 0.5, 2: 0.5}."
        )
    if len(span) != length:
        read = f"its entries {span[0]} to {span[-1]}" if span else "none of its entries"
        raise ValueError(
            f"{vector.name} has {length} values, but the statement reads {read}. {_ADVICE}"
        )
    return span


def _spans(vector: Any, rank: int, formulas: Any, named: Mapping[Any, Any]) -> list[range | None]:
    """For each index, the stretch that ranges and plain numbers read, or None if none does."""
    ends = (end for x in parts(formulas) if isinstance(x, BINDERS) for end in x.args[-1][1:])
    counts = {x for end in ends for x in free(end)} & free(formulas)
    values = {x: sympy.nsimplify(named[x.name], rational=True) for x in counts}
    seen: list[list[int] | None] = [None] * rank

    def visit(node: Any, is_read: bool) -> None:
        if isinstance(node, BINDERS):
            body, index, *limits = unfolded(node)
            first, last = (each.doit() for each in limits)
            if not isinstance(node, Every) and (last < first - 1) is sympy.true:
                first, last = last + 1, first - 1
            is_empty, samples = (last < first) is sympy.true, [first, last]
            if first.is_Integer and last.is_Integer and not _ends_tell(body, index):
                if last - first > _MAX_VISITS:
                    raise ValueError(f"The range of {index} is too long for a list. Give a dict.")
                samples += map(sympy.Integer, range(first + 1, last))
            for each in samples:
                visit(replaced(body, {index: each}), is_read and not is_empty)
            for each in limits:
                visit(each, is_read)
            return
        if isinstance(node, sympy.Indexed) and node.base == vector:
            for i, index in enumerate(each.doit() for each in node.indices):
                if index.is_Integer:
                    seen[i] = [*(seen[i] or ()), *[int(index)] * is_read]
        for each in node.args:
            visit(each, is_read)

    visit(replaced(formulas, values), True)
    return [x if x is None else range(min(x, default=1), max(x, default=0) + 1) for x in seen]


def _ends_tell(body: Any, index: sympy.Symbol) -> bool:
    """Whether the least and the greatest entry are read at the ends of the index's range."""
    ranges = (end for x in parts(body) if isinstance(x, BINDERS) for end in x.limits)
    indices = (each for x in parts(body) if isinstance(x, sympy.Indexed) for each in x.indices)
    return not any(x.has(index) for x in ranges) and all(
        (x - x.coeff(index) * index).has(index) is False and x.coeff(index).is_Rational
        for x in indices
    )
