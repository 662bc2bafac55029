import pickle

import joblib
import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import estimators
from estimators import (
    KNNClassifier,
    PlugInClassifier,
    loss_scorer,
)
from proofs_checks._classifiers import CLASSIFIERS, COUNTING_RULES

DEFAULTS = [
    *(type(each.example)() for each in CLASSIFIERS.values() if each.label),
    PlugInClassifier(LogisticRegression()),
    PlugInClassifier(LinearRegression()),
]
OPTIONS = [KNNClassifier("loo"), KNNClassifier(weights="distance", metric="manhattan")]


def test_every_public_classifier_is_listed():
    public = {name for name in estimators.__all__ if name.endswith("Classifier")}
    assert {type(each.example).__name__ for each in CLASSIFIERS.values()} == public


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("ties", ["first", "last"])
@pytest.mark.parametrize("estimator", DEFAULTS + OPTIONS, ids=str)
def test_check_estimator(estimator, ties):
    results = check_estimator(clone(estimator).set_params(ties=ties), on_fail=None)
    failed = {
        each["check_name"]: each["exception"] for each in results if each["status"] == "failed"
    }
    if ties == "last" and type(estimator) in map(type, COUNTING_RULES.values()):
        # It requires predict to be NumPy's argmax, which gives a tie to the first class.
        failed.pop("check_classifiers_train", None)
    assert failed == {}
    assert len(results) > 50


def test_in_a_pipeline_under_a_search_for_the_least_loss(rule, sample):
    loss = [[0, 1, 1], [30, 0, 30], [1, 1, 0]]
    pipeline = make_pipeline(StandardScaler().set_output(transform="pandas"), rule)
    parameter = f"{pipeline.steps[-1][0]}__loss"
    search = GridSearchCV(pipeline, {parameter: [None, loss]}, scoring=loss_scorer(loss), cv=3)
    assert search.fit(*sample).best_params_ == {parameter: loss}


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("estimator", DEFAULTS, ids=str)
def test_calibration(estimator, n_classes, sample):
    X, y = (part[sample[1] >= 3 - n_classes] for part in sample)
    calibrated = CalibratedClassifierCV(estimator, cv=3).fit(X, y)
    assert_allclose(calibrated.predict_proba(X).sum(axis=1), 1)
    assert calibrated.score(X, y) > 1 / n_classes + 0.15


def read_only(X):
    X = X.copy()
    X.flags.writeable = False
    return X


def unaligned(X):
    return np.frombuffer(b"\0" + X.tobytes(), X.dtype, offset=1).reshape(X.shape)


FORMS = {
    "list": np.ndarray.tolist,
    "float32": lambda X: X.astype(np.float32),
    "integers": lambda X: X.astype(np.int16),
    "objects": lambda X: X.astype(object),
    "big-endian": lambda X: X.astype(X.dtype.newbyteorder()),
    "read-only": read_only,
    "unaligned": unaligned,
    "by columns": np.asfortranarray,
    "strided": lambda X: X[::-1].repeat(2, axis=0)[::-2],
    "pandas": lambda X: pd.DataFrame(X).add_prefix("x") if X.ndim == 2 else pd.Series(X),
    "nullable": lambda X: (pd.DataFrame(X) if X.ndim == 2 else pd.Series(X)).convert_dtypes(),
    "polars": lambda X: pl.DataFrame(X) if X.ndim == 2 else pl.Series(X),
}


@pytest.mark.parametrize("copies", [1, 60])
@pytest.mark.parametrize("form", FORMS)
def test_the_form_of_the_input_does_not_matter(own_rule, sample, form, copies):
    X, y = np.tile(16 * sample[0], (copies, 1)), np.tile(sample[1], copies)
    expected = clone(own_rule).fit(X, y).eta_hat(X)
    own_rule.fit(FORMS[form](X), FORMS[form](y))
    assert_array_equal(own_rule.eta_hat(FORMS[form](X)), expected)


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_columns_are_checked_by_name(rule, sample, frame):
    X, y = sample
    rule.fit(frame({"a": X[:, 0], "b": X[:, 1]}), y)
    assert rule.feature_names_in_.tolist() == ["a", "b"]
    with pytest.raises(ValueError, match="feature names"):
        rule.predict(frame({"b": X[:, 1], "a": X[:, 0]}))
    assert not hasattr(rule.fit(X, y), "feature_names_in_")


@pytest.mark.parametrize("d", [2, 12])
def test_a_saved_model_answers_the_same_and_owns_its_data(own_rule, d, tmp_path):
    rng = np.random.default_rng(0)
    X, queries, y = rng.random((300, d)), rng.random((50, d)), rng.integers(3, size=300)
    before = X.copy(), y.copy()
    expected = own_rule.fit(X, y).eta_hat(queries)
    assert_array_equal(X, before[0])
    assert_array_equal(y, before[1])
    X[:], y[:] = 0, 0
    joblib.dump(own_rule, tmp_path / "rule")
    mapped = joblib.load(tmp_path / "rule", mmap_mode="r")
    for model in (own_rule, pickle.loads(pickle.dumps(own_rule)), mapped):
        assert_array_equal(model.eta_hat(queries), expected)


@pytest.mark.parametrize(("n", "d"), [(40, 2), (900, 13), (5000, 3)])
def test_neither_row_order_nor_batching_changes_a_bit(own_rule, n, d):
    rng = np.random.default_rng(n)
    X, y = rng.normal(size=(n, d)).round(1), rng.integers(3, size=n)
    order = rng.permutation(n)
    for data in ([X, y], [X, y, rng.random(n)]):
        expected = own_rule.fit(*data).eta_hat(X)
        own_rule.fit(*(part[order] for part in data))
        assert_array_equal(own_rule.eta_hat(X[order]), expected[order])
        assert_array_equal(own_rule.eta_hat(X[7:8]), expected[7:8])
