"""Print a formula whatever the size of its numbers."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import sympy

_lock = threading.Lock()
_saved: list[int] = []


@contextmanager
def all_digits() -> Iterator[None]:
    """Lift Python's limit of 4,300 digits, which exact sums reach.

    It is one setting for all threads, so the last one out restores it.
    """
    with _lock:
        _saved.append(sys.get_int_max_str_digits())
        sys.set_int_max_str_digits(0)
    try:
        yield
    finally:
        with _lock:
            sys.set_int_max_str_digits(_saved.pop())


def term_order(formula: sympy.Basic) -> str | None:
    """Return the printers' `order`. To sort terms SymPy would evaluate a long constant."""
    series = formula.atoms(sympy.Sum, sympy.Product, sympy.Integral)
    return None if all(each.free_symbols for each in series) else "none"


@all_digits()
def as_text(formula: sympy.Basic) -> str:
    return str(sympy.sstr(formula, order=term_order(formula)))
