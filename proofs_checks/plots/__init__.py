"""Matplotlib plots. Each draws on `ax`, or on a new pyplot figure, and returns the axes."""

from proofs_checks.plots._convergence import convergence
from proofs_checks.plots._decisions import decision_regions, posterior
from proofs_checks.plots._histogram import consistency_map, error_split

__all__ = ["consistency_map", "convergence", "decision_regions", "error_split", "posterior"]
