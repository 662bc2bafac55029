"""The formulas behind the built-in claims, one module a topic.

The claim ``plug_in.margin_le_error`` states
``theory.statements.plug_in.margin_le_error``. A ``general_`` statement is about any number of
classes, and a ``finite_`` one about any finite distribution. Where a claim has one of those, it
states that instead. A function writes a statement out for one number. Nothing here knows a solver
or an estimator. The manual's page of built-in claims typesets each formula, and cites its sources.

>>> from theory.statements import binomial
>>> binomial.variance_le_quarter.conclusion
q*(1 - q) <= 1/4
"""

from . import (
    assessment,
    bayes_risk,
    binomial,
    decision,
    false,
    histogram,
    least_squares,
    neighbors,
    plug_in,
    surrogate,
    truth,
)

__all__ = [
    "assessment",
    "bayes_risk",
    "binomial",
    "decision",
    "false",
    "histogram",
    "least_squares",
    "neighbors",
    "plug_in",
    "surrogate",
    "truth",
]
