"""What breaks the assumptions is warned of, and ordinary tables are not."""

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

from proofs_checks._assessment import cautions
from proofs_checks._assessment.inputs import read_sample
from tests.proofs_checks.assessment import truths

N = 600
RNG = np.random.default_rng(0)
X = pd.DataFrame({"a": RNG.random(N), "b": RNG.integers(5, size=N)})
Y = (RNG.random(N) < X["a"]).astype(int).to_numpy()


def warnings(y, X=None, proba=None, predicted=None):
    sample = read_sample(y, X, proba, predicted, None, None, np.random.default_rng(0))
    return list(cautions.about_sample(sample))


@pytest.mark.parametrize(
    ("name", "column", "sign"),
    [
        ("x", np.arange(N), "an id"),
        ("x", RNG.permutation(N) + 10**6, "an id"),
        ("x", [f"case-{i}" for i in RNG.permutation(N)], "an id"),
        ("patient_id", RNG.integers(100, size=N), "an id"),
        ("customerID", RNG.integers(10**9, size=N), "an id"),
        ("x", np.datetime64("2020-01-01") + RNG.integers(900, size=N), "a time"),
        ("created_at", RNG.integers(10**9, size=N), "a time"),
        ("orderDate", RNG.integers(10**9, size=N), "a time"),
        ("x", [f"2024-01-{day}" for day in RNG.integers(10, 30, N)], "a time"),
        ("x", RNG.random(N).cumsum(), "a time"),
        ("x", Y, "a copy of the label"),
        ("x", np.where(Y, "won", "lost"), "a copy of the label"),
        ("x", Y + RNG.normal(0, 0.01, N), "a copy of the label"),
        ("x", np.where(Y, RNG.random(N), np.nan), "a copy of the label"),
        ("x", Y ^ (np.arange(N) < 2), "a copy of the label"),
        ("x", [*map(str, RNG.random(N - 1).round(2)), "n/a"], "numbers as text"),
    ],
)
def test_a_suspect_column_is_named(name, column, sign):
    (warning,) = warnings(Y, X.assign(**{name: column}))
    assert f"{name!r}" in warning
    assert sign in warning


@pytest.mark.parametrize(
    "rows",
    [
        np.tile(np.arange(N), 2),
        np.append(np.arange(N), np.arange(10)),
        RNG.integers(N, size=N),
        np.append(np.arange(N), RNG.choice(np.flatnonzero(Y), 300)),
    ],
    ids=["twice", "a few", "resampled", "oversampled"],
)
def test_copied_rows_are_counted(rows):
    (warning,) = warnings(Y[rows], X.iloc[rows])
    assert warning.startswith(f"{len(rows) - len(set(rows))} of the {len(rows):,} rows look like")


def test_copies_are_seen_in_a_file_of_predictions():
    rows = np.random.default_rng(0).integers(N, size=3 * N)
    assert "duplicates" in warnings(Y[rows], proba=X["a"].to_numpy()[rows])[0]
    assert "duplicates" not in str(warnings(X["a"] > 0.5, proba=(X["a"] * 300).round() / 300))


def test_ordinary_repeats_and_names_raise_no_alarm():
    rng = np.random.default_rng(0)
    is_rare, code = rng.random(5_000) < 0.005, rng.integers(2_000, size=5_000)
    assert warnings(is_rare, rng.random((2_000, 4))[code]) == []
    amounts = rng.exponential(size=(5_000, 8)) * (np.arange(5_000) % 10 > 0)[:, None]
    assert warnings(amounts[:, 0] * rng.random(5_000) > 0.5, amounts) == []
    named = X.assign(air_quality_index=rng.integers(300, size=N), spend_to_date=rng.random(N))
    assert warnings(Y, named) == []
    assert warnings(Y[:30], rng.permutation(70)[:30] + 18) == []


def test_a_discrete_table_that_was_pasted_twice():
    X, eta = truths.draw("table", N, np.random.default_rng(1))
    y = truths.labels(eta, np.random.default_rng(2))
    assert warnings(y, X) == []
    assert "duplicates" in warnings(np.tile(y, 2), np.tile(X, (2, 1)))[0]


def test_a_model_that_has_seen_the_labels():
    assert "fitted or tuned on these rows" in warnings(Y, predicted=Y)[0]


def test_probabilities_of_the_wrong_class():
    assert "run against the labels" in warnings(Y, proba=1 - X["a"])[0]
    assert warnings(Y, proba=X["a"]) == warnings(Y, proba=np.full(N, 0.1)) == []


def test_labels_that_look_alike():
    assert warnings(["Yes", "yes ", "no"]) == [
        "The classes 'Yes' and 'yes ' differ only in case or spaces."
    ]


def test_indexes_in_different_orders():
    y = pd.Series(Y)
    assert "different orders" in next(cautions.about_alignment(y=y, X=X[::-1]))
    assert list(cautions.about_alignment(y=y, X=X, proba=y.set_axis(range(5, N + 5)))) == []


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "digits"])
def test_real_tables_raise_no_alarm(name):
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True, as_frame=True)
    assert warnings(y, X) == []


@pytest.mark.parametrize("shape", [(1, 500), (2, 30), (3, 10), (12, 2)])
def test_rows_that_recur_by_chance_raise_no_alarm_even_if_they_decide_the_label(shape):
    X = np.random.default_rng(0).integers(shape[1], size=(2_000, shape[0]))
    assert warnings(X.sum(axis=1) % 2, X) == []
