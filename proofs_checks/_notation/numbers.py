"""Counts, measurements, intervals and lists of numbers, as every report writes them."""

import math
from collections.abc import Iterable
from decimal import (
    MAX_EMAX,
    MIN_EMIN,
    ROUND_CEILING,
    ROUND_FLOOR,
    ROUND_HALF_EVEN,
    Context,
    Decimal,
    localcontext,
)
from typing import Any, Literal

_ABSENT = "\N{EN DASH}"
_MILLION = 10**6


def counted(number: int, noun: str) -> str:
    """Write a count with its noun, as in "1 case" and "2,000 cases"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def risk(value: float | None) -> str:
    """Write a risk or an error to three significant digits."""
    return _ABSENT if value is None else f"{value:#.3g}" if value else "0"


def slope(value: float | None) -> str:
    """Write a slope to two decimal places."""
    return _ABSENT if value is None else f"{value:z.2f}".replace("-", "\N{MINUS SIGN}")


def listed(numbers: Any) -> str:
    """Write a vector or a matrix in brackets, each entry to six significant digits."""
    if isinstance(numbers, Iterable):
        return f"[{', '.join(map(listed, numbers))}]"
    return f"{numbers:g}"


def interval(
    low: float | None, high: float | None, digits: int = 3, style: Literal["g", "f"] = "g"
) -> str:
    """Write an interval rounded outwards, so that what is printed covers what was computed.

    `digits` counts significant digits in the style "g", and decimal places in the style "f".

    >>> interval(0.01239, 0.01241), interval(0.01239, 0.01241, 3, "f")
    ('[0.0123, 0.0125]', '[0.012, 0.013]')
    """
    if low is None or high is None:
        return _ABSENT
    spec = f".{digits}{style}"
    ends = _rounded(low, spec, ROUND_FLOOR), _rounded(high, spec, ROUND_CEILING)
    return "[{}, {}]".format(*(f"{float(x):#{spec}}" if x or style == "f" else 0 for x in ends))


def upper_bound(bound: float, digits: int = 2) -> str:
    """Write a bound rounded upwards, so that what is printed is still a bound."""
    return f"{_rounded(bound, f'.{digits}g', ROUND_CEILING):f}"


def in_full(value: float, digits: int, direction: str = ROUND_HALF_EVEN) -> str:
    """Write a number to so many significant digits, with an exponent only if it is extreme."""
    rounded = _rounded(value + 0.0, f".{digits}g", direction).normalize()
    return f"{rounded:f}" if -7 < rounded.adjusted() < 12 else f"{rounded:g}"


def as_power(number: int) -> tuple[int, int] | None:
    """Return the base and exponent of a power of 10 or 2 that is too long to read in full."""
    if number < _MILLION:
        return None
    powers = ((base, round(math.log(number, base))) for base in (10, 2))
    return next(((base, k) for base, k in powers if base**k == number), None)


def is_long_fraction(value: Any) -> bool:
    """Return whether this is a SymPy fraction that reads better as a decimal."""
    return getattr(value, "q", 1) > 1 and max(abs(value.p), value.q) >= _MILLION


def nearest_decimal(fraction: Any, digits: int, direction: str = ROUND_HALF_EVEN) -> Decimal:
    """Round a rational number to so many significant digits."""
    context = Context(digits, direction, Emin=MIN_EMIN, Emax=MAX_EMAX)
    return context.divide(fraction.numerator, fraction.denominator)


def _rounded(value: float, spec: str, direction: str) -> Decimal:
    with localcontext(rounding=direction):
        return Decimal(format(Decimal(repr(float(value))), spec))
