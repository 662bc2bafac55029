"""A bound that a user states on a rule's expected excess risk, held against the runs."""

import math
import re
import reprlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from flint import arb
from sympy import Expr

from proofs_checks._notation.latex import as_latex
from proofs_checks._notation.text import wrapped
from proofs_checks._study.runs.series import RunSeries
from proofs_checks._study.summary.mean_limits import CONFIDENCE, lower_limit
from theory._evaluation import Evaluator, as_exact
from theory._numbers import as_expression
from theory._precision import working_precision

_BITS = 2048
_EXACT_ERROR = 1e-5  # relative; above that of an exact expectation


@dataclass(frozen=True)
class Bound:
    """A formula as text and as LaTeX, and its value at each size."""

    formula: str
    latex: str
    values: dict[int, float]

    def judged(
        self, series: list[RunSeries], rows: list[dict[str, Any]], rounding: float
    ) -> dict[str, Any]:
        """The sizes at which the expectation is shown to be above the bound.

        The sizes share the chance of a false alarm. `rounding` is that of a run.
        """
        contradicted = []
        for one, row in zip(series, rows, strict=True):
            if row["exact"] is None:
                alpha = (1 - CONFIDENCE) / len(self.values)
                least = max(lower_limit(one.finished()[0], alpha) - rounding, 0)
            else:
                least = row["exact"] * (1 - _EXACT_ERROR)
            if least > self.values[one.n]:
                contradicted.append(one.n)
        return {"formula": self.formula, "latex": self.latex, "contradicted": contradicted}


def read_bounds(bounds: Any, rules: Collection[str], sizes: list[int]) -> dict[str, Bound]:
    if bounds is None:
        return {}
    if not isinstance(bounds, Mapping):
        raise ValueError(
            f"bounds is {reprlib.repr(bounds)}. Give a dict from a rule's name to a SymPy "
            "expression in n, such as {'k-NN': 1 / sqrt(n)}."
        )
    if unknown := [name for name in bounds if name not in rules]:
        raise ValueError(f"bounds names {unknown[0]!r}, but the rules are {list(rules)}.")
    return {name: _read(given, f"The bound for {name!r}", sizes) for name, given in bounds.items()}


def _read(given: Any, name: str, sizes: list[int]) -> Bound:
    formula = as_expression(given, name)
    if others := sorted(str(x) for x in formula.free_symbols if str(x) != "n"):
        raise ValueError(f"{name} has the symbol {others[0]}. Give a value to each symbol but n.")
    values = {}
    for n in sizes:
        at = Evaluator(dict.fromkeys(formula.free_symbols, as_exact(n)))
        try:
            with working_precision(_BITS):
                ball = arb(at.value(formula))
                values[n] = float(ball)
                if not math.isfinite(values[n]) or ball.rad() > 1e-15 * abs(values[n]) + 1e-300:
                    raise ArithmeticError("it is too large, or loses its digits")
        except ArithmeticError as error:
            raise ValueError(f"{name}, {given}, has no value at n = {n:,}: {error}.") from error
    shown = given if isinstance(given, Expr) else formula  # with the decimals as typed
    latex = re.sub(r"\^\{(- )?\\frac\{(\d+)\}\{(\d+)\}\}", r"^{\1\2/\3}", as_latex(shown))
    return Bound(wrapped(shown), latex, values)
