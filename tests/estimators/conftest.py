import numpy as np
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression

from estimators import PlugInClassifier, _screen, _small, _tree
from proofs_checks._classifiers import RULES as LISTED

OWN_RULES = {name: rule for name, rule in LISTED.items() if not hasattr(rule, "estimator")}
RULES = {**OWN_RULES, "plug-in": PlugInClassifier(LogisticRegression())}


@pytest.fixture(params=RULES)
def rule(request):
    """Each classifier."""
    return clone(RULES[request.param])


@pytest.fixture(params=OWN_RULES)
def own_rule(request):
    """Each classifier that reads X itself, and wraps no other model."""
    return clone(OWN_RULES[request.param])


@pytest.fixture
def sample():
    """Three noisy classes, in two features that float32 holds exactly."""
    rng = np.random.default_rng(0)
    y = np.arange(90) % 3
    return np.round(16 * (rng.normal(size=(90, 2)) + y[:, None])) / 16, y


@pytest.fixture
def compiled(monkeypatch):
    """Small inputs go to the kernels, even in a new process."""
    monkeypatch.setattr(_small, "allowance", 0)


@pytest.fixture(params=["in NumPy", "compiled"])
def either_path(request, monkeypatch, compiled):
    monkeypatch.setattr(_small, "allowance", np.inf if request.param == "in NumPy" else 0)


@pytest.fixture
def calls(monkeypatch, compiled):
    """The search kernels that ran, so that a moved threshold cannot leave one untested."""
    names = set()

    def watch(module, name):
        kernel = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *args: (names.add(name), kernel(*args))[1])

    watch(_tree, "search_tree")
    watch(_tree, "search_packets")
    watch(_screen, "screen")
    watch(_screen, "screen_cells")
    return names
