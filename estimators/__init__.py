"""Exact, cost-sensitive plug-in classifiers for scikit-learn.

Each one estimates the posterior (`eta_hat`) and predicts the class of least expected loss.
"""

from ._histogram import HistogramClassifier
from ._least_squares import LeastSquaresClassifier
from ._neighbors import KNNClassifier
from ._plug_in import PlugInClassifier
from ._scoring import loss_scorer

__all__ = [
    "HistogramClassifier",
    "KNNClassifier",
    "LeastSquaresClassifier",
    "PlugInClassifier",
    "loss_scorer",
]
