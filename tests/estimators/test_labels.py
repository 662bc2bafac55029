import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal

from estimators import HistogramClassifier

SORTED_LABELS = [
    np.array([False, True]),
    np.array([0, 5, 62], np.uint8),
    np.array([0, 63]),
    np.array([0, 64]),
    np.array([-1, 1], np.int8),
    np.array([-(2**63), 0, 2**63 - 1]),
    np.array([0, 2**63, 2**64 - 1], np.uint64),
    np.array([-1, 0, 2], np.float32),
    np.arange(300) * 7,
    np.array(["", "None", "nan", "é", "一二三"]),
    np.array([b"a", b"ab"]),
    np.array(["a", "b"], object),
    np.array(["a", "b"], np.dtypes.StringDType()),
    np.array([1, 2**80], object),
    np.array(["2020-01-01", "2021-01-01"], "datetime64[D]"),
]


# Sorted; hashed; and in blocks, of which the early ones lack some labels.
@pytest.mark.parametrize("n", [300, 3000, 70_000])
@pytest.mark.parametrize("labels", SORTED_LABELS, ids=lambda labels: f"{labels.dtype}{labels[:2]}")
def test_labels_come_back_as_they_went_in(labels, n):
    codes = (np.arange(n) * len(labels) // n)[::-1]
    rule = HistogramClassifier(len(labels), n_jobs=2).fit(codes[:, None], labels[codes])
    assert_array_equal(rule.classes_, labels, strict=True)
    assert_array_equal(rule.predict(np.arange(len(labels))[:, None]), labels, strict=True)


@pytest.mark.parametrize("last", [3, 99])
def test_a_label_that_first_appears_in_the_last_row(last):
    y = np.append(np.zeros(600_000, int), last)
    rule = HistogramClassifier(2, n_jobs=2).fit(y[:, None], y)
    assert rule.predict([[0], [last]]).tolist() == [0, last]


@pytest.mark.usefixtures("either_path")
def test_both_zeros_are_one_label():
    y = np.tile([0.0, -0.0, 1.0], 200)
    assert HistogramClassifier(1).fit(y[:, None], y).eta_hat([[0]]).tolist() == [[2 / 3, 1 / 3]]


@pytest.mark.parametrize(
    "series",
    [pd.Series, pd.Categorical, pl.Series, lambda y: pl.Series(y, dtype=pl.Categorical), tuple],
)
def test_columns_of_strings(rule, sample, series):
    X, y = sample
    expected = np.array(["x", "y", "z"])[rule.fit(X, y).predict(X)]
    assert_array_equal(rule.fit(X, series(["xyz"[code] for code in y])).predict(X), expected)


def test_a_sample_of_one_listed_class(rule, sample):
    X = sample[0]
    rule.set_params(classes=["z", "a", "m"]).fit(X, ["m"] * len(X))
    assert rule.classes_.tolist() == ["a", "m", "z"]
    assert rule.eta_hat(X[:1]).tolist() == [[0, 1, 0]]


def test_listed_labels_may_be_fractional():
    rule = HistogramClassifier(2, classes=[0.5, 1.5]).fit([[0], [1]], [0.5, 1.5])
    assert rule.predict([[1]]) == 1.5
