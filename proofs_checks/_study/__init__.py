"""Convergence studies: how fast rules approach the Bayes risk, and how tight the bounds are."""

from proofs_checks._study.record import Study
from proofs_checks._study.studying import study

__all__ = ["Study", "study"]
