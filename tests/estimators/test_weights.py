"""Weights reach the model inside PlugInClassifier, with metadata routing on or off."""

import pickle

import numpy as np
import pytest
import sklearn
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier, VotingClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_validate
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from estimators import LeastSquaresClassifier, PlugInClassifier

X = np.random.default_rng(0).random((80, 1))
Y = (np.random.default_rng(1).random(80) < X[:, 0]).astype(int)
W = np.where(Y == 1, 9.0, 1.0)
WEIGHTED = LogisticRegression().fit(X, Y, W).predict_proba(X)


@pytest.fixture
def routing():
    with sklearn.config_context(enable_metadata_routing=True):
        yield


def calibrated(model):
    fitted = CalibratedClassifierCV(model, cv=2).fit(X, Y, sample_weight=W)
    return fitted.calibrated_classifiers_[0].estimator


def validated(model):
    results = cross_validate(
        model, X, Y, cv=2, scoring=unweighted, params={"sample_weight": W}, return_estimator=True
    )
    return results["estimator"][0]


def piped(model):
    name = (
        "sample_weight" if sklearn.get_config()["enable_metadata_routing"] else "a__sample_weight"
    )
    return Pipeline([("a", model)]).fit(X, Y, **{name: W})


def unweighted(model, X, y, sample_weight=None):
    return 0.0


OUTSIDE = {
    "nothing": lambda model: model.fit(X, Y, W),
    "calibration": calibrated,
    "cross_validate": validated,
    "pipeline": piped,
    "search": lambda model: GridSearchCV(model, {}, scoring=unweighted).fit(X, Y, sample_weight=W),
    "voting": lambda model: VotingClassifier([("a", model)], voting="soft").fit(
        X, Y, sample_weight=W
    ),
    "bagging": lambda model: BaggingClassifier(model, 2, max_samples=80, random_state=0).fit(
        X, Y, sample_weight=W
    ),
}


@pytest.mark.parametrize("outside", OUTSIDE)
def test_without_routing(outside):
    bare, wrapped = map(
        OUTSIDE[outside], [LogisticRegression(), PlugInClassifier(LogisticRegression())]
    )
    assert_allclose(wrapped.predict_proba(X), bare.predict_proba(X))


@pytest.mark.parametrize("outside", OUTSIDE)
@pytest.mark.parametrize("asker", ["model", "wrapper"])
def test_with_routing(routing, outside, asker):
    model = LogisticRegression().set_fit_request(sample_weight=True)
    if asker == "model":
        rule = PlugInClassifier(model)
    else:
        rule = PlugInClassifier(LogisticRegression()).set_fit_request(sample_weight=True)
    wrapped, bare = map(OUTSIDE[outside], [rule, model])
    assert_allclose(wrapped.predict_proba(X), bare.predict_proba(X))


@pytest.mark.parametrize("enabled", [False, True])
def test_boosting(enabled):
    with sklearn.config_context(enable_metadata_routing=enabled):
        bare, wrapped = (
            AdaBoostClassifier(model, n_estimators=3).fit(X, Y).estimator_errors_
            for model in (LogisticRegression(C=99), PlugInClassifier(LogisticRegression(C=99)))
        )
    assert_allclose(wrapped, bare)


def test_weights_that_nobody_asked_for_or_declined_are_passed_on(routing):
    assert_allclose(piped(PlugInClassifier(LogisticRegression())).predict_proba(X), WEIGHTED)


@pytest.mark.parametrize("decliner", ["model", "wrapper"])
def test_weights_can_be_declined(routing, decliner):
    rule = PlugInClassifier(LogisticRegression())
    (rule.estimator if decliner == "model" else rule).set_fit_request(sample_weight=False)
    search = GridSearchCV(rule.set_score_request(sample_weight=True), {})
    expected = LogisticRegression().fit(X, Y).predict_proba(X)
    assert_allclose(search.fit(X, Y, sample_weight=W).predict_proba(X), expected)


def test_an_alias(routing):
    rule = PlugInClassifier(LinearRegression().set_fit_request(sample_weight="costs"))
    fitted = Pipeline([("a", rule)]).fit(X, Y, costs=W)[0]
    assert_allclose(fitted.eta_hat(X), LeastSquaresClassifier().fit(X, Y, W).eta_hat(X))


def test_a_pipeline_inside():
    inside = Pipeline([("a", StandardScaler(with_std=False)), ("b", LogisticRegression(tol=1e-9))])
    expected = clone(inside).fit(X, Y, b__sample_weight=W).predict_proba(X)
    rule = PlugInClassifier(inside)
    assert_allclose(rule.fit(X, Y, b__sample_weight=W).eta_hat(X), expected)
    with pytest.raises(ValueError, match="sample_weight"):
        rule.fit(X, Y, sample_weight=W)
    with sklearn.config_context(enable_metadata_routing=True):
        inside["a"].set_fit_request(sample_weight=False)
        inside["b"].set_fit_request(sample_weight=True)
        assert_allclose(piped(rule).predict_proba(X), expected)


def test_a_search_inside_gets_its_groups(routing):
    model = LogisticRegression().set_fit_request(sample_weight=True)
    rule = PlugInClassifier(GridSearchCV(model, {}, scoring=unweighted, cv=GroupKFold(2)))
    fitted = Pipeline([("a", rule)]).fit(X, Y, sample_weight=W, groups=np.arange(80) % 4)
    assert_allclose(fitted.predict_proba(X), WEIGHTED)


def test_a_model_that_takes_no_weights_is_treated_as_it_would_be_alone():
    model = KNeighborsClassifier()
    rule = PlugInClassifier(model)
    with pytest.raises(TypeError, match="sample_weight"):
        rule.fit(X, Y, sample_weight=W)
    with pytest.warns(UserWarning, match="does not appear to accept sample_weight"):
        calibrated(rule)
    with pytest.raises(ValueError, match="support sample_weight"):
        AdaBoostClassifier(rule).fit(X, Y)
    bare, wrapped = (BaggingClassifier(each, 2, random_state=0).fit(X, Y) for each in (model, rule))
    assert_allclose(wrapped.predict_proba(X), bare.predict_proba(X))
    assert pickle.loads(pickle.dumps(rule.fit))(X, Y).score(X, Y) == model.fit(X, Y).score(X, Y)


def test_a_frozen_model_needs_no_weights(routing):
    rule = PlugInClassifier(FrozenEstimator(LogisticRegression().fit(X, Y, W)))
    assert_allclose(rule.fit(X, Y, sample_weight=1 / W).eta_hat(X), WEIGHTED)


def test_weights_that_leave_one_class():
    rule = PlugInClassifier(LogisticRegression()).fit(X, Y, sample_weight=Y)
    assert rule.eta_hat(X[:1]).tolist() == [[0, 1]]
