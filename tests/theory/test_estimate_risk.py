from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import sympy as sp
from scipy.stats import norm

from estimators import HistogramClassifier
from proofs_checks import Claim, Statistical, verify
from theory import FiniteDistribution, GaussianClasses, SimulatedDistribution, Statement, named

LINEAR = named("linear")
SIMULATED = SimulatedDistribution(lambda x: x, lambda n, rng: rng.random(n))
COSTS = [[0, 1], [3, 0]]


def cut(at, labels=(0, 1)):
    return SimpleNamespace(predict=lambda X: np.array(labels)[(X[:, 0] > at) * 1])


@pytest.mark.parametrize(
    ("distribution", "loss", "truth", "most"),
    [
        (LINEAR, None, 0.6**2 / 2 + 0.4**2 / 2, 0.001),
        (LINEAR, COSTS, 3 * 0.6**2 / 2 + 0.4**2 / 2, 0.01),
        (SIMULATED, None, 0.6**2 / 2 + 0.4**2 / 2, 0.004),
        (SIMULATED, COSTS, 3 * 0.6**2 / 2 + 0.4**2 / 2, 0.012),
        (GaussianClasses([0, 2], [1, 1]), None, (norm.sf(0.6) + norm.cdf(-1.4)) / 2, 0.002),
    ],
)
def test_any_rule_gets_an_error_that_covers_its_risk(distribution, loss, truth, most):
    estimates = [distribution.estimate_risk(cut(0.6), loss=loss, rng=seed) for seed in range(20)]
    assert all(abs(each.value - truth) < each.error < most for each in estimates)
    values = [each.value for each in estimates]
    assert abs(np.mean(values) - truth) < 4 * np.std(values) / np.sqrt(20)
    assert estimates[0] == distribution.estimate_risk(cut(0.6), loss=loss)
    assert estimates[0].method == "monte carlo"


def test_no_rule_is_estimated_below_a_known_bayes_risk():
    assert min(LINEAR.estimate_risk(cut(0.5), rng=seed).value for seed in range(5)) == 1 / 4


@pytest.mark.parametrize(("bounds", "edge"), [((0, 1), 1 / 3), (None, 0.1 + 0.8 / 3)])
def test_a_histogram_is_integrated(bounds, edge):
    rule = HistogramClassifier(3, bounds=bounds).fit([[0.1], [0.5], [0.9]], [0, 1, 1])
    estimate = LINEAR.estimate_risk(rule, loss=COSTS)
    assert abs(estimate.value - (3 * edge**2 + (1 - edge) ** 2) / 2) <= estimate.error < 1e-10


def test_a_subclass_of_the_histogram_is_asked_at_points():
    class Shifted(HistogramClassifier):
        def predict(self, X):
            return super().predict(X - 0.1)

    estimate = LINEAR.estimate_risk(Shifted(2, bounds=(0, 1)).fit([[0.1], [0.9]], [0, 1]))
    assert abs(estimate.value - 0.26) < estimate.error < 0.001


@pytest.mark.parametrize("labels", [(0, 1), ("a", "b")])
def test_a_table_is_summed_for_its_own_labels_or_those_of_its_samples(labels):
    table = FiniteDistribution([0, 1], pd.DataFrame([[0.4, 0.1], [0.2, 0.3]], columns=["a", "b"]))
    estimate = table.estimate_risk(cut(0.5, labels), loss=COSTS)
    assert abs(estimate.value - 0.5) <= estimate.error < 1e-13
    assert estimate.method == "closed form"


def test_a_label_that_could_be_a_position_is_refused():
    table = FiniteDistribution([0, 1], pd.DataFrame([[0.4, 0.1], [0.2, 0.3]], columns=[1, 2]))
    assert table.estimate_risk(cut(0.5, (1, 2))).value == pytest.approx(0.3)
    with pytest.raises(ValueError, match="or among their positions"):
        table.estimate_risk(cut(5, (1, 2)))


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (HistogramClassifier, "predict method"),
        (len, "predict method"),
        (HistogramClassifier(), "not fitted"),
        (cut(0.5, (-1, 1)), "holds -1"),
        (SimpleNamespace(predict=lambda X: X > 0.5), "one label a row"),
        (HistogramClassifier(2).fit([[0, 0], [1, 1]], [0, 1]), "features"),
    ],
)
def test_what_is_no_fitted_rule_for_these_classes_is_refused(rule, message):
    with pytest.raises(ValueError, match=message):
        LINEAR.estimate_risk(rule)


@pytest.mark.parametrize(("level", "status"), [(0.15, "passed"), (0.02, "refuted")])
def test_a_statistical_claim_about_a_rule(level, status):
    def risks(rule, rng, size):
        fits = (rule.fit(*LINEAR.sample(20, rng=rng)) for _ in range(size))
        return [LINEAR.estimate_risk(fitted, rng=rng).value for fitted in fits]

    risk, best = sp.symbols("risk best", real=True)
    evidence = Statistical(risks, bounds=(0, 1), known=lambda _: {best: LINEAR.bayes_risk()})
    rule = HistogramClassifier(4, bounds=(0, 1))  # Its expected excess risk is near 0.049.
    claim = Claim("mine", Statement((), risk <= best + level), evidence=evidence, subject=rule)
    assert verify(claim).results[0].status == status


def test_a_rule_is_not_scored_on_the_sample_of_the_same_seed():
    X, _ = SIMULATED.sample(100_000, rng=0)
    memory = SimpleNamespace(predict=lambda Z: np.isin(Z[:, 0], X) & (Z[:, 0] > 0.5))
    estimate = SIMULATED.estimate_risk(memory)
    assert abs(estimate.value - 1 / 2) < estimate.error
