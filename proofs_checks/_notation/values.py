"""Exact values as text: in full for programs, and as short decimals for people.

Rounding can make a counterexample look as if it were none: the float 0.1 breaks x <= 1/10. So a
point is rounded only as far as its statement allows, and is otherwise printed exactly.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from decimal import ROUND_CEILING, ROUND_FLOOR
from itertools import groupby, product
from typing import Any

import sympy
from flint import fmpq

from proofs_checks._notation.numbers import is_long_fraction, nearest_decimal
from proofs_checks._notation.text import wrapped
from theory import Statement
from theory._printing import all_digits

_ENTRY = re.compile(r"(.+)\[(-?[0-9]{1,9})\]")
_LEAST_RUN = 4
_DIGITS = (6, 12, 18, 24)
# Each rounded value doubles the points at which the statement is evaluated.
_MOST_ROUNDED = 4
_DOWN_AND_UP = (ROUND_FLOOR, ROUND_CEILING)
_CHEAP = (sympy.Atom, sympy.Add, sympy.Mul, sympy.Abs, sympy.Min, sympy.Max, sympy.Rel)


@all_digits()
def write_value(value: object) -> str:
    """Write a value exactly, for a program to read."""
    return str(value)


def read_value(text: str) -> sympy.Rational | str:
    """Return a rational as a number. Anything else stays text, since parsing it would run it."""
    if not re.fullmatch(r"-?[0-9]+(/[1-9][0-9]*)?", text):
        return text
    value = fmpq(text)
    return sympy.Rational(int(value.p), int(value.q))


def show_point(point: Mapping[str, Any], statement: Statement | None = None) -> str:
    """Write a point for reading. Its long fractions are rounded if `statement` is given.

    >>> x = sympy.Symbol("x", real=True)
    >>> point = {"x": sympy.Rational(0.1)}
    >>> show_point(point, Statement((), x < 0)), show_point(point, Statement((), 10 * x <= 1))
    ('x = about 0.100000', 'x = about 0.100000000000000006')
    """
    digits = _digits_enough(point, statement) if statement and not statement._is_indexed else None
    return ", ".join(f"{name} = {_show_value(value, digits)}" for name, value in _in_runs(point))


def _in_runs(point: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """Join neighbouring entries of a vector that are equal, as in p[2..9]."""

    def run(item: tuple[int, str]) -> object:
        entry = _ENTRY.fullmatch(item[1])
        return (entry[1], int(entry[2]) - item[0], point[item[1]]) if entry else item

    for _, group in groupby(enumerate(point), run):
        names = [name for _, name in group]
        if len(names) >= _LEAST_RUN:
            yield f"{names[0][:-1]}..{names[-1].rpartition('[')[2]}", point[names[0]]
        else:
            yield from ((name, point[name]) for name in names)


def _show_value(value: Any, digits: int | None) -> str:
    text = wrapped(value)
    if not is_long_fraction(value):
        is_obscure = len(text) > 12 and isinstance(value, sympy.Expr) and not value.is_Rational
        return f"{text} (about {value.evalf(17)})" if is_obscure else text
    if len(text) <= 12 or "." in text:  # such as 2^-48, or an exact decimal
        return text
    rounded = f"{nearest_decimal(value, digits or _DIGITS[2]):g}"
    return f"about {rounded}" if digits else f"{text} (about {rounded})"


def _digits_enough(point: Mapping[str, Any], statement: Statement) -> int | None:
    """The fewest digits at which unequal values look unequal and no comparison is in doubt.

    Rounding each value up or down, in every combination, must leave each relation of the statement
    with the same side larger.
    """
    long = {name: value for name, value in point.items() if is_long_fraction(value)}
    relations = sympy.Tuple(*statement.premises, statement.conclusion).atoms(sympy.Rel)
    nodes = (node for relation in relations for node in sympy.preorder_traversal(relation))
    if not 0 < len(long) <= _MOST_ROUNDED or not all(map(_is_cheap, nodes)):
        return None
    names = {*point, *(symbol.name for symbol in statement.symbols)}
    are_rational = all(isinstance(point.get(name), sympy.Rational) for name in names)
    if not are_rational or any(x.is_integer and x.name in long for x in statement.symbols):
        return None
    orders = [
        Statement((), order(*relation.args, evaluate=False))
        for relation in relations
        for order in (sympy.Le, sympy.Ge)
    ]

    def sides(changes: Mapping[str, Any]) -> list[Any]:
        return [order.violated_at({**point, **changes}) for order in orders]

    values = set(point.values())
    for digits in _DIGITS:
        ends = (
            [sympy.Rational(str(nearest_decimal(x, digits, way))) for way in _DOWN_AND_UP]
            for x in long.values()
        )
        corners = (dict(zip(long, corner, strict=True)) for corner in product(*ends))
        are_distinct = len({nearest_decimal(x, digits) for x in values}) == len(values)
        with suppress(ArithmeticError):
            if are_distinct and all(sides(corner) == sides({}) for corner in corners):
                return digits
    return None


def _is_cheap(node: sympy.Basic) -> bool:
    return isinstance(node, _CHEAP) or (node.is_Pow and node.args[1].is_Rational)
