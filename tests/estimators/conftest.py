import numpy as np
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression

from estimators import HistogramClassifier, KNNClassifier, LeastSquaresClassifier, PlugInClassifier

OWN_RULES = {
    "histogram": HistogramClassifier(3),
    "knn": KNNClassifier(4),
    "least squares": LeastSquaresClassifier(),
}
RULES = {**OWN_RULES, "plug-in": PlugInClassifier(LogisticRegression())}


@pytest.fixture(params=RULES)
def rule(request):
    """Each of the four classifiers."""
    return clone(RULES[request.param])


@pytest.fixture(params=OWN_RULES)
def own_rule(request):
    """Each of the three that read X themselves."""
    return clone(OWN_RULES[request.param])


@pytest.fixture
def sample():
    """Three noisy classes, in two features that float32 holds exactly."""
    rng = np.random.default_rng(0)
    y = np.arange(90) % 3
    return np.round(16 * (rng.normal(size=(90, 2)) + y[:, None])) / 16, y
