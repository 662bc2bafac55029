"""A number that `theory` computes, against a reference that is computed another way."""

from sympy import Eq, symbols

from .._statement import Statement

value, reference, tolerance, misfit = symbols("value reference tolerance misfit", real=True)
excess, level = symbols("excess level", real=True)

eq_reference = Statement((), Eq(value, reference))
near_reference = Statement((), abs(value - reference) <= tolerance)
le_reference = Statement((), value <= reference + tolerance)

# `excess` is the mean over training samples of the real estimator's excess risk.
excess_le_level = Statement((), excess <= level)

# Pearson's statistic has mean 1 for each degree of freedom, at every sample size.
sample_follows_distribution = Statement((), misfit <= 2)
