"""A number that `theory` computes, against a reference that is computed another way."""

from sympy import Eq, symbols

from .._statement import Statement

value, reference, tolerance = symbols("value reference tolerance", real=True)

eq_reference = Statement((), Eq(value, reference))
near_reference = Statement((), abs(value - reference) <= tolerance)
