"""Decide a SymPy formula at a point, with no rounding.

A value stays a rational while it can, and is otherwise a ball that surely contains it. Where a
ball cannot tell a number from 0, precision rises, and in the end SymPy has to show it to be 0.

Connectives follow Kleene: ``False & undefined`` is False and ``True | undefined`` is True, in any
order, because SymPy reorders their arguments. `Piecewise` evaluates only the branch that it takes.
"""

from theory._evaluation.evaluator import Evaluator, holds
from theory._evaluation.numbers import (
    Exact,
    UndecidedError,
    UndefinedError,
    UnsupportedError,
    as_exact,
    as_sympy,
)

__all__ = [
    "Evaluator",
    "Exact",
    "UndecidedError",
    "UndefinedError",
    "UnsupportedError",
    "as_exact",
    "as_sympy",
    "holds",
]
