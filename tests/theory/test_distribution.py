import base64
import json
import pickle
from pathlib import Path

import latex2mathml.converter
import numpy as np
import pytest
import sympy as sp

from theory import NAMES, FiniteDistribution, GaussianClasses, SymbolicDistribution, named

x, z = sp.symbols("x z", real=True)
OWN = {
    "finite": lambda: FiniteDistribution.from_data([[0, 1], [0, 1], [2.5, 3]], ["a", "b", "b"]),
    "symbolic": lambda: SymbolicDistribution(
        sp.Piecewise((sp.Max(x, z), x < 0.3), (z / sp.pi, True)), [x, z], density=2 * z
    ),
    "gaussian": lambda: GaussianClasses(
        [[0, sp.sqrt(2)], [0.1, 1]], [[2, 1], [1, 3]], priors=[0.25, 0.75]
    ),
}
STORED = json.loads((Path(__file__).parent / "pickles_format_1.json").read_text())


def make(name):
    return OWN[name]() if name in OWN else named(name)


def assert_same(first, second):
    X, y = first.sample(50, rng=0)
    np.testing.assert_array_equal(np.c_[X, y], np.c_[second.sample(50, rng=0)])
    np.testing.assert_array_equal(first.eta(X), second.eta(X))
    assert first.estimate_bayes_risk() == second.estimate_bayes_risk()
    assert repr(first) == repr(second)
    assert (first.smoothness, first.margin) == (second.smoothness, second.margin)


@pytest.mark.parametrize("name", [*OWN, *NAMES])
def test_a_pickle_restores_it_and_does_not_change_with_use(name):
    distribution = make(name)
    stored = pickle.dumps(distribution)
    assert_same(distribution, pickle.loads(stored))
    assert pickle.dumps(distribution) == stored


@pytest.mark.parametrize("name", STORED)
def test_pickles_of_format_1_still_open(name):
    assert_same(make(name), pickle.loads(base64.b64decode(STORED[name])))


def test_a_later_format_is_refused():
    distribution = named("linear")
    with pytest.raises(ValueError, match=r"format 2.*Upgrade"):
        distribution.__setstate__({**distribution.__getstate__(), "version": 2})


def test_a_pickle_keeps_an_algebraic_constant():
    root = sp.CRootOf(x**5 + 3 * x - 2, 0)
    assert pickle.loads(pickle.dumps(SymbolicDistribution(root, x))).bayes_risk() == 1 - root


@pytest.mark.parametrize("name", [*OWN, *NAMES])
def test_a_notebook_shows_a_formula(name):
    latex = make(name)._repr_latex_()
    assert latex[0] == latex[-1] == "$"
    assert latex.count("{") == latex.count("}")
    assert "<mi>" in latex2mathml.converter.convert(latex[1:-1])


@pytest.mark.parametrize("name", [*OWN, "threenorm", "waveform"])
def test_seeds_sizes_and_losses(name):
    distribution = make(name)
    d, K = distribution.n_features, distribution.n_classes
    X, _ = distribution.sample(20, rng=np.random.default_rng(3))
    np.testing.assert_array_equal(X, distribution.sample(20, rng=3)[0])
    assert not np.array_equal(X, distribution.sample(20, rng=4)[0])
    assert [each.shape for each in distribution.sample(0)] == [(0, d), (0,)]
    assert distribution.eta(X[:0]).shape == (0, K)
    risk = distribution.estimate_bayes_risk().value
    for scale in (0, 1e-20, 1e20):
        scaled = distribution.estimate_bayes_risk(loss=scale * (1 - np.eye(K)))
        assert abs(scaled.value - scale * risk) <= 1e-8 * scale
        assert scaled.error <= 1e-7 * scale + 1e-300
    with pytest.raises(ValueError, match="n is -1"):
        distribution.sample(-1)
    with pytest.raises(ValueError, match=f"{K} x {K} matrix"):
        distribution.bayes_risk(loss=np.eye(K + 1))
    with pytest.raises(ValueError, match="loss contains inf"):
        distribution.estimate_bayes_risk(loss=np.full((K, K), float("inf")).tolist())
