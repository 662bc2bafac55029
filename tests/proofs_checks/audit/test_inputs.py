"""A classifier that overwrites its input is found, and harms nothing."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from proofs_checks import audit
from tests.proofs_checks.audit import specimens
from tests.proofs_checks.audit.reading import by_name, run_here, with_status

INPUT = "input_is_unchanged"
Y = np.arange(30) % 2
X = np.random.default_rng(0).normal(size=(30, 2)) + Y[:, None]
FRAME = pd.DataFrame(X, columns=["a", "b"])
TABLES = {
    "array": (X, lambda X: X.fill(0)),
    "list": (X.tolist(), lambda X: X[0].append(0)),
    "sparse": (sparse.csr_array(X), lambda X: X.data.fill(1)),
    "pandas cell": (FRAME, lambda X: X.iloc.__setitem__((0, 0), 7.0)),
    "pandas column": (FRAME, lambda X: X.insert(2, "c", 0)),
    "pandas names": (FRAME, lambda X: setattr(X, "columns", ["A", "B"])),
    "pandas index": (
        FRAME,
        lambda X: setattr(X, "index", X.index + 1),
    ),
    "pandas objects": (FRAME.assign(c=[[] for _ in Y]), lambda X: X["c"].iloc[0].append(1)),
    "polars": (pl.DataFrame(X), lambda X: X.drop_in_place("column_0")),
}


def numbers(X):
    return np.array(X.toarray() if sparse.issparse(X) else X)[:, :2].astype(float)


class Overwrites(specimens.Sound):
    def __init__(self, method="", table="array", copy_X=True):
        self.method, self.table, self.copy_X = method, table, copy_X

    def _then(self, method, X, answer):
        if method == self.method:
            TABLES[self.table][1](X)
        return answer

    def fit(self, X, y):
        super().fit(numbers(X), y)
        self.kept_ = X
        if self.method == "y":
            y.sort()
        return self._then("fit", X, self)

    def predict(self, X):
        self._then("later", self.kept_, None)
        return self._then("predict", X, super().predict(numbers(X)))

    def predict_proba(self, X):
        return self._then("predict_proba", X, super().predict_proba(numbers(X)))

    def decision_function(self, X):
        return self._then("decision_function", X, self._scores(numbers(X)))


@pytest.mark.parametrize(
    ("method", "table"),
    [
        *((method, "array") for method in ("y", "later", "predict_proba", "decision_function")),
        *((method, table) for method in ("fit", "predict") for table in TABLES),
    ],
)
def test_an_overwrite_refutes_one_contract_and_spares_the_data(method, table):
    data = TABLES[table][0], Y
    pickled = pickle.dumps(data)
    report = audit(Overwrites(method, table), data=data, sizes=())
    assert repr(data) == repr(pickle.loads(pickled))
    assert np.array_equal(numbers(data[0]), X)
    assert with_status(report, "refuted") == {INPUT}
    assert len(with_status(report, "passed")) == 7
    script = by_name(report)[INPUT].script
    culprit = {"y": "fit overwrites y", "later": "a later call overwrites X"}
    assert str(run_here(script)[1]) == culprit.get(method, f"{method} overwrites X")
    assert run_here(script.replace(f"method={method!r}", "method=''"))[1] is None


def test_an_overwrite_moves_no_measurement():
    sound, faulty = (
        audit(each, sizes=[20], data=(X, Y)).findings
        for each in (specimens.Sound(), specimens.OverwritesItsInput())
    )
    assert faulty == sound


@pytest.mark.parametrize(
    ("classifier", "parameter"),
    [
        (RidgeClassifier(copy_X=False), "copy_X=False"),
        (make_pipeline(StandardScaler(copy=False), LogisticRegression()), "copy=False"),
        (GridSearchCV(RidgeClassifier(), {"copy_X": [False]}, cv=2), "copy_X=False"),
    ],
    ids=["own", "nested", "grid"],
)
def test_an_overwrite_that_was_asked_for_is_no_fault(classifier, parameter):
    report = audit(classifier, data=(X, Y), sizes=())
    assert report.ok
    assert parameter in by_name(report)[INPUT].evidence[0].detail


def test_leave_to_overwrite_x_does_not_cover_y():
    report = audit(Overwrites("y", copy_X=False), data=(X, Y), sizes=())
    assert with_status(report, "refuted") == {INPUT}


def tidy(X):
    X.sort_indices()
    return X


def test_another_layout_of_the_same_values_is_no_overwrite():
    unsorted = sparse.csr_array((X.ravel(), [1, 0] * 30, range(0, 61, 2)))
    pipeline = make_pipeline(FunctionTransformer(tidy), LogisticRegression())
    assert INPUT in with_status(audit(pipeline, data=(unsorted, Y), sizes=()), "passed")
