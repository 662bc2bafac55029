"""loss_scorer inside scikit-learn's model selection."""

import pickle

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.exceptions import UnsetMetadataPassedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import (
    FixedThresholdClassifier,
    GridSearchCV,
    KFold,
    TunedThresholdClassifierCV,
    cross_validate,
)

from estimators import HistogramClassifier, loss_scorer

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

LOSS = [[0, 1], [4, 0]]
# The second class has probability 0.1, 0.4 and 0.8 at 0, 1 and 2. LOSS predicts it from 0.2 on.
X = np.repeat([0.0, 1.0, 2.0], 100)[:, None]
Y = np.concatenate([np.tile(np.arange(10) < ones, 10) for ones in (1, 4, 8)]).astype(int)
EVERY_ROW = np.arange(300)
# Under these weights the rule predicts 1, and so loses 3 in 6. Unweighted, it loses 3 in 4.
ROWS, LABELS, WEIGHTS = np.zeros((8, 1)), np.array([0, 0, 0, 1] * 2), np.array([1.0, 1, 1, 3] * 2)
RELEASED_SCORER = (
    b"cestimators._scoring\n_LossScorer\n)\x81(dVloss\n(l(lI0\naI1\naa(lI4\naI0\naasVclasses\nNsb."
)


@pytest.fixture
def routing():
    with sklearn.config_context(enable_metadata_routing=True):
        yield


def scores(scoring, **params):
    rule = HistogramClassifier(1, loss=LOSS).set_fit_request(sample_weight=True)
    params["sample_weight"] = WEIGHTS
    return cross_validate(rule, ROWS, LABELS, cv=KFold(2), scoring=scoring, params=params)


def tuned(scorer, y=Y, rows=EVERY_ROW, **params):
    model = TunedThresholdClassifierCV(
        LogisticRegression(), scoring=scorer, thresholds=20, cv=[(EVERY_ROW, rows)]
    )
    if params:
        model.estimator.set_fit_request(sample_weight=False)
    return model.fit(X, y, **params)


def test_the_scorer_takes_routed_weights(routing):
    asking = loss_scorer(LOSS).set_score_request(sample_weight=True)
    for scorer in asking, loss_scorer(LOSS), pickle.loads(RELEASED_SCORER):
        assert scores(scorer)["test_score"].tolist() == [-0.5, -0.5]


def test_each_of_several_scorers_has_its_own_request(routing):
    requests = {"weighted": True, "plain": False, "alias": "other"}
    scoring = {
        name: loss_scorer(LOSS).set_score_request(sample_weight=request)
        for name, request in requests.items()
    }
    results = scores(scoring, other=LABELS)
    assert [results[f"test_{name}"][0] for name in requests] == [-0.5, -0.75, 0]
    with pytest.raises(UnsetMetadataPassedError):
        scores(loss_scorer(LOSS).set_score_request(sample_weight=None))


def test_several_scorers_get_weights_without_routing():
    scoring = {"loss": loss_scorer(LOSS), "accuracy": "accuracy"}
    search = GridSearchCV(
        HistogramClassifier(1, loss=LOSS), {}, scoring=scoring, refit="loss", cv=2
    )
    assert search.fit(ROWS, LABELS, sample_weight=WEIGHTS).best_score_ == -0.5


def scorers(labels, loss):
    frame = pd.DataFrame(loss, labels, labels)
    return loss_scorer(frame.iloc[::-1]), loss_scorer(loss, classes=labels), loss_scorer(loss)


@pytest.mark.parametrize("labels", [[0, 1], [1, 2], [-1, 1], ["ill", "well"]], ids=str)
def test_the_scorer_tunes_a_threshold(labels):
    for scorer in *scorers(labels, LOSS), pickle.loads(RELEASED_SCORER):
        model = pickle.loads(pickle.dumps(tuned(scorer, np.take(labels, Y))))
        assert model.predict([[0.0], [1.0]]).tolist() == labels
        assert model.best_score_ == pytest.approx(-(4 * 10 + 60 + 20) / 300)


def test_a_threshold_is_tuned_with_routed_weights(routing):
    model = tuned(loss_scorer(LOSS), sample_weight=np.where(Y, 1, 4))
    assert model.predict([[1.0], [2.0]]).tolist() == [0, 1]
    assert model.best_score_ == pytest.approx(-(4 * 50 + 4 * 20) / (130 + 4 * 170))


def test_a_fold_that_lacks_a_class():
    labels, loss = ["ill", "well"], [[0, 1], [4, -2]]
    y, positives = np.take(labels, Y), np.flatnonzero(Y)
    for scorer in scorers(labels, LOSS):
        assert tuned(scorer, y, positives).best_score_ == 0
        assert tuned(scorer, y, np.flatnonzero(1 - Y)).best_score_ == pytest.approx(-20 / 170)
    *named, plain = scorers(labels, loss)
    assert [tuned(scorer, y, positives).best_score_ for scorer in named] == [2, 2]
    with pytest.raises(ValueError, match="either row of loss"):
        tuned(plain, y, positives)


@pytest.mark.parametrize(("pos_label", "threshold"), [("ill", 0.8), ("well", 0.2)])
def test_the_positive_label_does_not_matter(pos_label, threshold):
    y = np.take(["ill", "well"], Y)
    model = FixedThresholdClassifier(LogisticRegression(), threshold=threshold, pos_label=pos_label)
    assert loss_scorer(LOSS)(model.fit(X, y), X, y) == pytest.approx(-0.4)
