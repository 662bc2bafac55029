import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.ensemble import BaggingClassifier
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from estimators import HistogramClassifier, KNNClassifier
from tests.estimators.neighbor_samples import problem

LOSS = np.array([[0, 3, 2], [1, 0, 7], [2, 1, 0]])


@pytest.mark.usefixtures("either_path")
@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("shape", ["uniform", "lattice", "piles", "one point"])
def test_the_risks_are_those_of_real_refits(shape, weights):
    X, y, _ = problem(shape, 33, 0, 2)
    rule = KNNClassifier("loo", weights=weights, metric="manhattan", loss=LOSS)
    risks = rule.fit(X, y).loo_risks_
    assert list(risks) == [1, 2, 4, 8, 16, 32]
    for k, risk in risks.items():
        predicted = cross_val_predict(rule.set_params(n_neighbors=k), X, y, cv=LeaveOneOut())
        assert risk == LOSS[y, predicted].sum() / 33


@pytest.mark.parametrize(("n", "d", "last"), [(2, 1, 1), (3000, 12, 256), (70_000, 1, 512)])
def test_large_samples_against_lists_of_neighbours(n, d, last):
    X, y, _ = problem("uniform", n, 0, d)
    rule = KNNClassifier("loo", classes=[0, 1, 2], loss=LOSS, ties="first", n_jobs=2).fit(X, y)
    assert max(rule.loo_risks_) == last
    labels = y[rule.kneighbors(n_neighbors=min(last, 32), return_distance=False)]
    for k in {1, min(last, 32)}:
        predicted = (LOSS[labels[:, :k]].sum(axis=1)).argmin(axis=1)
        assert rule.loo_risks_[k] == LOSS[y, predicted].sum() / n


def test_it_tunes_for_the_loss_and_not_for_accuracy():
    """The rare class is nowhere the likelier, and is costly to miss."""
    rng = np.random.default_rng(0)
    X = rng.random((24_000, 2))
    y = (rng.random(24_000) < 0.12 * X[:, 0] ** 3).astype(int)
    loss = np.array([[0, 1], [30, 0]])
    rule = KNNClassifier("loo", loss=loss).fit(X[:4000], y[:4000])
    nearest = KNNClassifier(1, loss=loss).fit(X[:4000], y[:4000])
    risks = [loss[y[4000:], each.predict(X[4000:])].mean() for each in (rule, nearest)]
    assert risks[0] < 0.7 * min(risks[1], loss[y].mean(axis=0).min())
    same = KNNClassifier(rule.n_neighbors_, loss=loss).fit(X[:4000], y[:4000])
    assert_array_equal(rule.eta_hat(X), same.eta_hat(X))


def test_the_risks_belong_to_the_last_fit(sample):
    rule = KNNClassifier("loo").fit(*sample)
    risks = rule.loo_risks_
    with pytest.raises(ValueError, match="n_samples = 1"):
        rule.fit([[0, 0]], [0])
    with pytest.raises(ValueError, match="n_samples = 90"):
        rule.set_params(n_neighbors=91).fit(*sample)
    assert rule.loo_risks_ == risks
    assert not hasattr(rule.set_params(n_neighbors=3).fit(*sample), "loo_risks_")


@pytest.mark.filterwarnings("error:Bagging repeats")
@pytest.mark.parametrize("kind", [KNNClassifier, HistogramClassifier])
def test_it_warns_where_bagging_makes_the_copies(kind, sample):
    with pytest.warns(UserWarning, match="Bagging repeats rows"):
        BaggingClassifier(kind("loo"), 2, random_state=0).fit(*sample)
    BaggingClassifier(kind("loo"), 2, max_samples=0.5, bootstrap=False).fit(*sample)
    kind("loo").fit(*sample, np.arange(90) % 3)


def test_memory_is_not_rows_times_classes_times_candidates(compiled):
    X, y = problem("uniform", 5000, 0, 2)[0], np.arange(5000) % 500
    KNNClassifier("loo").fit(X[:600], y[:600])
    tracemalloc.start()
    KNNClassifier("loo").fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 5000 * 500 * 9 / 3
