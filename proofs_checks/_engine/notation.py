"""Exact values as text."""

import re
from collections.abc import Mapping

import sympy
from flint import fmpq


def write_value(value: object) -> str:
    """Write a value in full. `str` refuses integers past 4,300 digits, which exact sums reach."""
    if isinstance(value, sympy.Rational):
        return str(fmpq(int(value.p), int(value.q)))
    return str(value)


def read_value(text: str) -> sympy.Rational | str:
    """Return a rational as a number. Anything else stays text, since parsing it would run it."""
    if not re.fullmatch(r"-?[0-9]+(/[1-9][0-9]*)?", text):
        return text
    value = fmpq(text)
    return sympy.Rational(int(value.p), int(value.q))


def show_value(value: object) -> str:
    """Write a value for reading: exact where that is short, with the decimal beside a long one."""
    text = write_value(value)
    if len(text) <= 12 or not isinstance(value, sympy.Expr):
        return text
    decimal = f"about {value.evalf(17)}"
    return f"{text} ({decimal})" if len(text) <= 80 else decimal


def show_point(point: Mapping[str, object]) -> str:
    return ", ".join(f"{name} = {show_value(value)}" for name, value in point.items())
