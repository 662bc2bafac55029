"""k-NN in code that was written for scikit-learn's: its options, its lists and its weights."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import config_context
from sklearn.base import clone
from sklearn.ensemble import AdaBoostClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier

from estimators import KNNClassifier, loss_scorer
from proofs_checks._claims.references import bayes_rule, weighted_neighbors
from tests.estimators.neighbor_samples import METRICS, SHAPES, problem

VOTINGS = "uniform", "distance"
LOSS = [[0, 0.3, 0.2], [0.1, 0, 0.7], [0.2, 0.1, 0]]


@pytest.mark.usefixtures("either_path")
@pytest.mark.parametrize("d", [1, 3, 14])
@pytest.mark.parametrize("weights", [*VOTINGS, None])
@pytest.mark.parametrize("metric", METRICS)
def test_the_answers_are_scikit_learns_where_no_distances_tie(metric, weights, d):
    X, y, queries = problem("uniform", 500, 300, d)
    ours = KNNClassifier(7, weights=weights, metric=metric, ties="first").fit(X, y)
    theirs = KNeighborsClassifier(7, weights=weights, metric=metric, algorithm="kd_tree").fit(X, y)
    assert_allclose(ours.predict_proba(queries), theirs.predict_proba(queries), rtol=0, atol=1e-14)
    assert_array_equal(ours.predict(queries), theirs.predict(queries))
    for asked in [(), (queries,), (None, 499), (queries, 500)]:
        assert_allclose(ours.kneighbors(*asked), theirs.kneighbors(*asked), rtol=1e-14)
    assert_array_equal(ours.kneighbors(return_distance=False), theirs.kneighbors()[1])


@pytest.mark.parametrize("voting", VOTINGS)
@pytest.mark.parametrize("shape", SHAPES)
def test_real_weights_against_fractions(shape, voting, compiled):
    for d, metric in zip((9, 2, 3), METRICS, strict=True):
        X, y, queries = problem(shape, 300, 6, d)
        weights = np.random.default_rng(d).lognormal(sigma=2, size=300)
        sample = X, y, weighted_neighbors.as_rows(weights, are_whole=False)
        settings = {"weights": voting, "metric": metric}
        for k in (1, 20):
            rule = KNNClassifier(k, loss=LOSS, **settings).fit(X, y, weights)
            eta = [weighted_neighbors.estimate(sample, 3, x, k, settings) for x in queries]
            assert_allclose(rule.eta_hat(queries), np.array(eta, float), rtol=0, atol=1e-14)
            assert rule.predict(queries).tolist() == [bayes_rule.decide(row, LOSS) for row in eta]


@pytest.mark.parametrize("k", [1, 12, "auto", "loo"])
@pytest.mark.parametrize("most", [3, 30])
@pytest.mark.parametrize("voting", VOTINGS)
@pytest.mark.parametrize(("shape", "d"), [("uniform", 10), ("lattice", 2), ("signed zeros", 3)])
def test_a_whole_weight_repeats_its_row_to_the_bit(shape, d, voting, most, k):
    X, y, queries = problem(shape, 300, 100, d)
    counts = np.random.default_rng(0).integers(most, size=300)
    weighted = KNNClassifier(k, weights=voting, loss=LOSS).fit(X, y, counts)
    repeated = clone(weighted).fit(X.repeat(counts, axis=0), y.repeat(counts))
    assert weighted.n_neighbors_ == repeated.n_neighbors_
    assert getattr(weighted, "loo_risks_", k) == getattr(repeated, "loo_risks_", k)
    assert_array_equal(weighted.eta_hat(queries), repeated.eta_hat(queries))
    assert_array_equal(weighted.predict(queries), repeated.predict(queries))


@pytest.mark.parametrize("voting", VOTINGS)
@pytest.mark.parametrize(("shape", "d"), [("decimals", 2), ("flags", 12), ("signed zeros", 4)])
def test_no_order_batch_or_thread_changes_a_bit(shape, d, voting):
    X, y, queries = problem(shape, 1200, 3000, d)
    rng = np.random.default_rng(0)
    weights, order = rng.random(1200), rng.permutation(1200)
    rule = KNNClassifier("loo", weights=voting).fit(X, y, weights)
    other = clone(rule).set_params(n_jobs=2).fit(X[order], y[order], weights[order])
    assert rule.loo_risks_ == other.loo_risks_
    ks = [3, rule.n_neighbors_, 300]
    path = rule.eta_hat_path(queries, ks)
    assert_array_equal(other.eta_hat_path(queries[::-1], ks), path[:, ::-1])
    assert_array_equal(other.eta_hat(queries[5:6]), path[1, 5:6])


def test_real_weights_are_relative():
    X, y, queries = problem("uniform", 200, 50, 2)
    weights, rule = np.random.default_rng(0).random(200), KNNClassifier()
    eta = rule.fit(X, y, weights).eta_hat(queries)
    assert rule.n_neighbors_ == 15
    for scale in (2.0**-900, 2.0**-8, 2.0**900):
        assert_array_equal(rule.fit(X, y, weights * scale).eta_hat(queries), eta)
    plain = rule.fit(X, y).eta_hat(queries)
    assert_array_equal(rule.fit(X, y, np.full(200, 1 / 200)).eta_hat(queries), plain)
    assert_allclose(
        KNNClassifier(200).fit(X, y, weights).eta_hat([[0, 0]])[0],
        np.bincount(y, weights) / weights.sum(),
    )


def test_it_can_be_boosted(sample):
    """Boosting gives weights that total 1, and starts with equal ones."""
    first, second = AdaBoostClassifier(KNNClassifier(15), n_estimators=2).fit(*sample).estimators_
    X, y = sample
    assert_array_equal(first.eta_hat(X), KNNClassifier(15).fit(X, y).eta_hat(X))
    missed = first.predict(X) != y
    weights = np.where(missed, 2 * (~missed).sum() / missed.sum(), 1)  # SAMME's, for 3 classes.
    assert_allclose(second.eta_hat(X), KNNClassifier(15).fit(X, y, weights).eta_hat(X), atol=1e-12)


def test_lists_keep_the_numbers_of_the_rows_as_given():
    X = pd.DataFrame({"x": [0.0, 1, 1, 1, 5]})
    rule = KNNClassifier(2).fit(X, [0, 1, 0, 1, 0], [0, 3, 1, 1, 1])
    assert rule.kneighbors(X[:1], 4, return_distance=False).tolist() == [[1, 2, 3, 4]]
    assert rule.kneighbors(n_neighbors=1)[1].tolist() == [[1], [2], [1], [1], [1]]


@pytest.mark.parametrize(
    ("X", "k"), [(None, 3), ([[0]], 4), ([[0]], 0), ([[0]], 1.5), (None, "loo")]
)
def test_lists_refuse_bad_k(X, k):
    with pytest.raises(ValueError, match=r"n_neighbors is .* training rows to list"):
        KNNClassifier(1).fit([[0], [1], [2]], [0, 1, 1]).kneighbors(X, k)


def test_k_may_not_exceed_the_total_weight():
    assert KNNClassifier(5).fit([[0], [1]], [0, 1], [2, 3]).eta_hat([[0]]).tolist() == [[0.4, 0.6]]
    with pytest.raises(ValueError, match="n_samples = 5"):
        KNNClassifier(6).fit([[0], [1]], [0, 1], [2, 3])


def test_a_setting_counts_from_the_next_fit(sample):
    rule = KNNClassifier(weights="distance", metric="manhattan").fit(*sample)
    before = rule.eta_hat(sample[0] + 0.1), rule.kneighbors()[0]
    rule.set_params(weights="uniform", metric="euclidean")
    assert_array_equal(rule.eta_hat(sample[0] + 0.1), before[0])
    assert_array_equal(rule.kneighbors()[0], before[1])


@pytest.mark.parametrize(
    ("option", "alternative"),
    [
        ({"p": 1}, "metric='manhattan'"),
        ({"algorithm": "kd_tree"}, "Leave it out"),
        ({"leaf_size": 30}, "Leave it out"),
        ({"metric_params": {}}, "PlugInClassifier"),
        ({"metric": "minkowski"}, "'euclidean' for p=2"),
        ({"metric": "cityblock"}, "name here is 'manhattan'"),
        ({"metric": "cosine"}, "Normalizer"),
        ({"metric": "precomputed"}, "PlugInClassifier"),
        ({"metric": max}, "PlugInClassifier"),
        ({"weights": np.exp}, "PlugInClassifier"),
        ({"weights": "inverse"}, "'uniform' or 'distance'"),
        ({"weights": np.ones(90)}, "sample_weight"),
    ],
    ids=lambda value: next(iter(value)) if isinstance(value, dict) else value,
)
def test_an_option_that_we_lack_names_the_alternative(option, alternative, sample):
    with pytest.raises((TypeError, ValueError), match=alternative):
        KNNClassifier(**option).fit(*sample)
    grid = {name: [value] for name, value in option.items()}
    with pytest.raises(ValueError, match=alternative):
        GridSearchCV(KNNClassifier(), grid, error_score="raise").fit(*sample)


def test_every_parameter_of_scikit_learns_is_taken_or_explained():
    for name in KNeighborsClassifier().get_params().keys() - KNNClassifier().get_params().keys():
        with pytest.raises(TypeError, match=f"has no parameter '{name}'"):
            KNNClassifier(**{name: None})


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_a_released_model_has_the_new_defaults_and_can_be_fitted_again():
    stored = Path(__file__).parents[1] / "released" / "b2f3411" / "models.pickle"
    X, models = pickle.loads(stored.read_bytes())
    old = [model for model, *_ in models if isinstance(model, KNNClassifier)]
    assert old
    for model in old:
        assert (clone(model).weights, clone(model).metric) == ("uniform", "euclidean")
        with pytest.raises(ValueError, match="Fit it again"):
            model.kneighbors(X)
        model.set_params(n_neighbors=1).fit(X, model.predict(X))
        assert not model.kneighbors(X)[0].any()


def test_a_subclass_may_have_a_parameter_that_we_lack():
    class Powered(KNNClassifier):
        def __init__(self, p=1):
            self.p = p

    assert Powered().set_params(p=3).p == 3


def test_routed_weights_reach_the_fit_only_on_request(sample):
    weights = np.random.default_rng(0).random(90)

    def fitted(rule):
        search = GridSearchCV(rule, {}, scoring=loss_scorer())
        return search.fit(*sample, sample_weight=weights).predict_proba(sample[0])

    plain, weighted = (KNNClassifier().fit(*sample, w).eta_hat(sample[0]) for w in (None, weights))
    with config_context(enable_metadata_routing=True):
        with pytest.warns(UserWarning, match="sample_weight"):
            assert_array_equal(fitted(KNNClassifier()), plain)
        assert_array_equal(fitted(KNNClassifier().set_fit_request(sample_weight=True)), weighted)


def test_rows_that_weigh_exactly_k_need_no_farther_ones():
    X, weights = [[0], [1], [2], [1e200], [1e200], [1e200]], [0.6, 0.4, 0.4] * 2
    rule = KNNClassifier(3).fit(X, [0, 0, 0, 1, 1, 1], weights)
    assert rule.eta_hat([[0], [1]]).tolist() == [[1, 0], [1, 0]]
    with pytest.raises(ValueError, match=r"row 1 .* overflows"):
        rule.predict([[0], [-1e200], [1]])


def test_a_row_without_weight_does_not_hide_underflow():
    with pytest.warns(RuntimeWarning, match="underflow"):
        KNNClassifier(1).fit([[0], [1e-170], [1]], [0, 1, 0], [1, 1, 0])


def test_k_must_fit_64_bits():
    with pytest.raises(ValueError, match="less than 2"):
        KNNClassifier(2**63).fit(np.zeros((3000, 1)), np.zeros(3000), 2.0**52)


@pytest.mark.parametrize(("ties", "best"), [("first", 1), ("last", 2)])
def test_equal_costs_and_tiny_weights_need_no_fractions(ties, best, monkeypatch):
    monkeypatch.delattr("estimators._weighted_votes.Fraction")
    X, y, queries = problem("uniform", 200, 50, 2)
    rule = KNNClassifier(weights="distance", loss=[[0, 1, 1], [1, 0, 0], [1, 0, 0]], ties=ties)
    rule.fit(X, y, np.geomspace(1e-200, 1, 200))
    expected = np.where(rule.eta_hat(queries)[:, 0] > 0.5, 0, best)
    assert_array_equal(rule.predict(queries), expected)


@pytest.mark.parametrize("least", [1e-100, 1e-260, 5e-324])
@pytest.mark.parametrize("voting", VOTINGS)
def test_weights_of_every_size(voting, least):
    X, y, queries = problem("every scale", 40, 12, 1)
    weights, settings = np.geomspace(least, 1, 40), {"weights": voting, "metric": "manhattan"}
    sample = X, y, weighted_neighbors.as_rows(weights, are_whole=False)
    eta = [weighted_neighbors.estimate(sample, 3, x, 3, settings) for x in queries]
    with np.errstate(all="raise"):
        rule = KNNClassifier(3, **settings).fit(X, y, weights)
        assert rule.predict(queries).tolist() == list(map(bayes_rule.decide, eta))
    assert_allclose(rule.eta_hat(queries), np.array(eta, float), rtol=0, atol=1e-14)


def test_a_screen_that_was_pickled_without_a_metric(compiled):
    X, y, queries = problem("uniform", 300, 20, 12)
    rule = KNNClassifier().fit(X, y)
    expected = rule.eta_hat(queries)
    rule._search = screen = rule._search._compiled
    del screen._metric, screen._in_shorts, screen._groups, rule._rows, rule._metric, rule.metric
    assert_array_equal(pickle.loads(pickle.dumps(rule)).eta_hat(queries), expected)
