"""Pickles in which a formula stays as it is.

SymPy's own pickles call each constructor again, which evaluates what was built with
``evaluate=False``, and so can turn a false formula into a true one.
"""

import io
from functools import partial
from typing import Any

import cloudpickle
import sympy
from flint import arb, fmpq_poly

from theory._trees import assemble, attributes


class _FormulaPickler(cloudpickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, sympy.IndexedBase):  # whose label need not carry its declaration
            return partial(sympy.IndexedBase, **value.assumptions0), value._args
        if isinstance(value, sympy.Basic) and value._args:
            return assemble, (type(value), value._args, attributes(value))
        if isinstance(value, fmpq_poly):
            return fmpq_poly, (value.coeffs(),)
        if isinstance(value, arb):
            if not value.is_finite():
                return arb, ("nan",)
            return arb, (value.mid().man_exp(), value.rad().man_exp())
        return super().reducer_override(value)


def dumps(value: object) -> bytes:
    """Pickle what cloudpickle can, and FLINT's balls and polynomials, for `pickle.loads`."""
    with io.BytesIO() as file:
        _FormulaPickler(file).dump(value)
        return file.getvalue()
