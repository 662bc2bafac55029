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
from ._catalogue import NAMES, named
from ._cells import cell_probabilities, eta_bar, histogram_approximation_error, piecewise_risk
from ._distribution import Distribution, Estimate
from ._errors import NoClosedFormError
from ._every import Every
from ._finite import FiniteDistribution
from ._gaussian.classes import GaussianClasses
from ._histogram.expectations import (
    histogram_estimation_error,
    histogram_excess_bound,
    histogram_risk,
)
from ._information import binary_entropy, binary_kl, xlogy
from ._loss import bayes_decisions, conditional_risks
from ._neighbors import knn_limit_risk
from ._simulated import SimulatedDistribution
from ._statement import Statement
from ._symbolic.distribution import SymbolicDistribution

__all__ = [
    "NAMES",
    "Distribution",
    "Estimate",
    "Every",
    "FiniteDistribution",
    "GaussianClasses",
    "NoClosedFormError",
    "SimulatedDistribution",
    "Statement",
    "SymbolicDistribution",
    "bayes_decisions",
    "binary_entropy",
    "binary_kl",
    "binomial_variance",
    "cell_probabilities",
    "chebyshev_bound",
    "conditional_risks",
    "convergence_rate",
    "cost_threshold",
    "cover_hart_bound",
    "estimation_bound",
    "eta_bar",
    "excess_risk_bound",
    "histogram_approximation_error",
    "histogram_estimation_error",
    "histogram_excess_bound",
    "histogram_risk",
    "holder_bound",
    "jensen_bound",
    "knn_limit_risk",
    "margin_bound",
    "named",
    "piecewise_risk",
    "plug_in_bound",
    "regret_bound",
    "split_bound",
    "xlogy",
]
