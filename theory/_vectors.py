"""Vectors in formulas, and the indices that sums, products and `Every` bind.

A vector is an `IndexedBase`: a number for every integer, or for every pair of them, and so on. At a
point each entry has a symbol of its own, such as ``p[1]``. SymPy's `free_symbols` and `subs` are
not used here, since the first lists bound entries as free, and the second evaluates.
"""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

import sympy

from theory._every import Every
from theory._trees import with_args

BINDERS = (sympy.Sum, sympy.Product, Every)
_INDICES = re.compile(r"\[ *-?[0-9]+ *(, *-?[0-9]+ *)*\]")


def parts(node: sympy.Basic) -> Iterator[sympy.Basic]:
    """Yield the node and all below it, apart from the vectors' own names."""
    yield node
    for each in node.args[isinstance(node, sympy.Indexed) :]:
        yield from parts(each)


def size(node: sympy.Basic) -> int:
    return sum(1 for _ in parts(node))


def unfolded(binder: Any) -> tuple[Any, sympy.Symbol, sympy.Expr, sympy.Expr]:
    """Return what the outermost index ranges over, that index, and its ends."""
    *inner, (index, first, last) = binder.args
    return with_args(binder, inner) if inner[1:] else inner[0], index, first, last


@lru_cache(maxsize=20_000)
def free(node: sympy.Basic) -> frozenset[sympy.Symbol]:
    """Return the free symbols that stand for numbers."""
    if isinstance(node, BINDERS):
        body, index, first, last = unfolded(node)
        return free(body) - {index} | free(first) | free(last)
    if not node.has(sympy.Indexed, Every):
        return frozenset(node.free_symbols)
    inside = frozenset().union(*map(free, node.args[isinstance(node, sympy.Indexed) :]))
    return inside & node.free_symbols if isinstance(node, sympy.Integral | sympy.Limit) else inside


def replaced(node: Any, values: Mapping[sympy.Symbol, sympy.Expr]) -> Any:
    """Put values for free symbols. Nothing is evaluated, and no index captures a symbol."""
    values = {symbol: value for symbol, value in values.items() if symbol in free(node)}
    if not values or node.is_Symbol:
        return values.get(node, node)
    if isinstance(node, sympy.Indexed):
        return with_args(node, [node.base, *(replaced(each, values) for each in node.indices)])
    if not isinstance(node, BINDERS):
        return with_args(node, [replaced(each, values) for each in node.args])
    body, index, *ends = unfolded(node)
    own = index
    while any(own in free(each) for each in values.values()) or own in free(body) - {index}:
        own = sympy.Symbol(f"{own.name}'", integer=True)
    limit = sympy.Tuple(own, *(replaced(each, values) for each in ends))
    return with_args(node, [replaced(body, {**values, index: own}), limit])


@lru_cache(maxsize=20_000)
def entry(vector: sympy.IndexedBase, indices: tuple[int, ...]) -> sympy.Symbol:
    """Return the symbol of an entry, declared as its vector is."""
    name = f"{vector.name}[{', '.join(map(str, indices))}]"
    return sympy.Symbol(name, **vector.assumptions0)


def indices_in(name: str, vector: sympy.IndexedBase) -> tuple[int, ...] | None:
    """Return the indices, if this is the name of one of the vector's entries."""
    rest = name.removeprefix(vector.name)
    is_entry = rest != name and _INDICES.fullmatch(rest)
    return tuple(map(int, rest[1:-1].split(","))) if is_entry else None


def ranks_in(formulas: sympy.Tuple) -> dict[sympy.IndexedBase, int]:
    """Return each vector with its number of indices.

    Raises a ValueError unless each is used in one way, with whole indices and in ranges that end.
    """
    ranks: dict[sympy.IndexedBase, int] = {}
    for node in parts(formulas):
        if isinstance(node, sympy.IndexedBase):
            raise ValueError(f"The vector {node} has no index. Write an entry, such as {node}[k].")
        if isinstance(node, sympy.Idx):
            raise ValueError(f'{node} is an Idx. Declare it as Symbol("{node}", integer=True).')
        is_ranging = isinstance(node, BINDERS) and node.has(sympy.Indexed, Every)
        if is_ranging and sympy.Tuple(*node.limits).has(sympy.oo, -sympy.oo):
            raise ValueError(f"{node} has no end. Give it a symbol as its end, such as K.")
        if isinstance(node, sympy.Indexed):
            if ranks.setdefault(node.base, len(node.indices)) != len(node.indices):
                raise ValueError(f"{node.base} is used with different numbers of indices.")
            if not node.base.label.is_Symbol:
                raise ValueError(f"{node.base} is no name. Declare a vector as IndexedBase('p').")
    for place in places(formulas):
        entries = (each for each in parts(place) if isinstance(each, sympy.Indexed))
        for each in (*sorted(free(place) & free(formulas), key=str), *(x.base for x in entries)):
            if not each.is_integer:
                raise ValueError(
                    f"{each} is in an index, or in an end of a range, so it has to be whole. "
                    f'Declare it as {type(each).__name__}("{each}", integer=True).'
                )
    return {vector: ranks[vector] for vector in sorted(ranks, key=str)}


def places(formula: sympy.Basic) -> Iterator[sympy.Expr]:
    """Yield each index of an entry, and each end of a range."""
    for node in parts(formula):
        if isinstance(node, sympy.Indexed):
            yield from node.indices
        elif isinstance(node, BINDERS):
            yield from (end for limit in node.args[1:] for end in limit[1:])
