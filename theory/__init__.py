"""What is true: distributions, their exact risks, and the bounds of plug-in classification."""

from ._bounds import (
    binomial_variance,
    chebyshev_bound,
    convergence_rate,
    cost_threshold,
    cover_hart_bound,
    estimation_bound,
    excess_risk_bound,
    holder_bound,
    jensen_bound,
    margin_bound,
    plug_in_bound,
    regret_bound,
    split_bound,
)
from ._distribution import Distribution, Estimate
from ._errors import NoClosedFormError
from ._finite import FiniteDistribution
from ._loss import bayes_decisions, conditional_risks
from ._statement import Statement

__all__ = [
    "Distribution",
    "Estimate",
    "FiniteDistribution",
    "NoClosedFormError",
    "Statement",
    "bayes_decisions",
    "binomial_variance",
    "chebyshev_bound",
    "conditional_risks",
    "convergence_rate",
    "cost_threshold",
    "cover_hart_bound",
    "estimation_bound",
    "excess_risk_bound",
    "holder_bound",
    "jensen_bound",
    "margin_bound",
    "plug_in_bound",
    "regret_bound",
    "split_bound",
]
