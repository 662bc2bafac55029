import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sympy as sp
from scipy import sparse, stats
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from theory import (
    Distribution,
    NoClosedFormError,
    SimulatedDistribution,
    SymbolicDistribution,
    histogram_risk,
    knn_limit_risk,
)

x = sp.Symbol("x")


def uniform(n, rng):
    return rng.random(n)


def square(n, rng):
    return rng.random((n, 2))


def identity(x):
    return x


def first(X):
    return X[:, 0]


def patients(n, rng):
    wards = pd.Categorical(rng.choice(["A", "B"], n), ["A", "B"])
    return pd.DataFrame({"age": rng.integers(20, 90, n), "ward": wards})


def chance_ill(X):
    return X["age"] / 100 * np.where(X["ward"] == "A", 1, 0.5)


def pipeline():
    codes = make_column_transformer((OneHotEncoder(), ["ward"]), ("passthrough", ["age"]))
    return make_pipeline(codes, LogisticRegression(max_iter=1000))


@pytest.mark.parametrize(
    ("eta", "draw", "loss", "truth"),
    [
        (identity, uniform, None, 1 / 4),
        (identity, uniform, [[0, 1], [3, 0]], 3 / 8),
        (identity, uniform, [[0, 1], [999, 0]], 999 / 2000),
        (identity, uniform, [[-1, 0], [0, -1]], -3 / 4),
        (lambda x: np.c_[(1 - x) ** 2, 2 * x * (1 - x), x**2], uniform, None, 10 / 27),
        (
            lambda x: 1 / (1 + np.exp(-2 * x)),
            lambda n, rng: rng.normal(rng.choice([-1, 1], n)),
            None,
            stats.norm.cdf(-1),
        ),
    ],
)
def test_the_error_of_the_bayes_risk_covers_the_truth_and_is_small(eta, draw, loss, truth):
    estimate = SimulatedDistribution(eta, draw).estimate_bayes_risk(loss=loss)
    assert abs(estimate.value - truth) < estimate.error < 0.004
    assert estimate.method == "monte carlo"


def test_the_error_allows_for_a_region_that_no_point_fell_in():
    estimate = SimulatedDistribution(lambda x: (x < 1e-7) / 2, uniform).estimate_bayes_risk()
    assert estimate.value == 0
    assert 0.5e-7 < estimate.error == pytest.approx(7 / 3 * np.log(4e6) / 249_999)


def test_labels_follow_the_posterior():
    X, y = SimulatedDistribution(identity, uniform, classes=["well", "ill"]).sample(20_000, rng=0)
    assert X.shape == (20_000, 1)
    assert np.mean(y[X[:, 0] > 0.5] == "ill") == pytest.approx(3 / 4, abs=0.02)
    assert np.mean(y[X[:, 0] < 0.5] == "ill") == pytest.approx(1 / 4, abs=0.02)


def test_a_frame_of_posteriors_and_a_frame_of_losses_are_matched_by_label():
    labels = ["well", "ill"]
    mine = SimulatedDistribution(
        lambda x: pd.DataFrame({"ill": x**2, "well": 1 - x**2}), uniform, classes=labels
    )
    assert mine.eta([0.5]).tolist() == [[0.75, 0.25]]
    frame = pd.DataFrame([[0, 3], [1, 0]], index=labels[::-1], columns=labels[::-1])
    assert mine.estimate_bayes_risk(loss=frame) == mine.estimate_bayes_risk(loss=[[0, 1], [3, 0]])


DOMAINS = {
    "pandas": (chance_ill, patients),
    "polars": (lambda X: X["a"], lambda n, rng: pl.DataFrame({"a": rng.random(n), "b": ["x"] * n})),
    "integers": (lambda k: np.array([0.1, 0.9])[k], lambda n, rng: rng.integers(2, size=n)),
    "text": (lambda X: (X == "good") * 0.8, lambda n, rng: rng.choice(["good", "bad"], n)),
    "images": (lambda X: X[:, 0, 0], lambda n, rng: rng.random((n, 2, 3))),
    "sparse": (lambda X: X.toarray()[:, 0], lambda n, rng: sparse.csr_array(square(n, rng))),
    "missing": (lambda X: np.isnan(X[:, 0]) / 2, lambda n, rng: rng.choice([1, np.nan], (n, 1))),
    "float32": (lambda x: np.c_[x, 1 - x].astype(np.float32), uniform),
    "column": (identity, lambda n, rng: rng.random((n, 1))),
}


@pytest.mark.parametrize("name", DOMAINS)
def test_any_domain_keeps_its_type(name):
    eta, draw = DOMAINS[name]
    mine, drawn = SimulatedDistribution(eta, draw), draw(7, np.random.default_rng(5))
    X, y = mine.sample(7, rng=5)
    assert (type(X), X.shape[0], y.shape) == (type(drawn), 7, (7,))
    assert str(getattr(X, "dtypes", None) is None and X.dtype) == str(
        getattr(drawn, "dtypes", None) is None and drawn.dtype
    )
    given = np.asarray(eta(drawn)).reshape(7, -1)[:, -1]
    assert mine.eta(X)[:, 1] == pytest.approx(given, abs=1e-7)


def test_a_posterior_that_overwrites_its_input_does_not_spoil_the_sample():
    def halving(X):
        X /= 2
        return X[:, 0]

    X, _ = SimulatedDistribution(halving, square).sample(9, rng=1)
    assert X.tolist() == square(9, np.random.default_rng(1)).tolist()


@pytest.mark.parametrize(
    ("eta", "draw", "message"),
    [
        (0.5, square, r"^eta\(X\) is 0.5"),
        (first, None, r"^draw\(n, rng\) is None"),
        (square, first, r"^draw\(n, rng\) raised TypeError"),
        (lambda X: X["age"], square, r"^eta\(X\) raised IndexError"),
        (lambda X: None, square, r"^eta\(X\) is None"),
        (lambda X: 0.5, square, r"^eta\(X\) has shape \(\)"),
        (lambda X: X.T, square, r"^eta\(X\) has shape \(2, 101\)"),
        (lambda X: X[1:, 0], square, r"^eta\(X\) has shape \(100,\)"),
        (lambda X: ["high"] * len(X), square, r"^eta\(X\) is \['high'"),
        (lambda X: X[:, 0] + 0j, square, r"^eta\(X\) is array"),
        (lambda X: 2 * X[:, 0], square, r"^eta\(X\) is 1\.\d+ at the row \[0\."),
        (lambda X: X[:, 0] * np.nan, square, r"^eta\(X\) is nan"),
        (identity, square, r"^eta\(X\) is \[.*total 1"),
        (lambda X: X[:, 0] / X[:, 0].sum(), square, r"^eta\(X\) .*that row alone"),
        (lambda X: np.random.random(len(X)), square, r"^eta\(X\) .*that row alone"),
        (first, lambda n, rng: None, r"^draw\(n, rng\) is None"),
        (first, lambda n, rng: (square(n, rng), np.zeros(n)), r"^draw.* Leave out the labels"),
        (first, lambda n, rng: square(2 * (n // 2), rng), r"^draw\(101, rng\) has 100 rows"),
        (first, lambda n, rng: [[0]] + [[0, 1]] * (n - 1), r"^draw.* different lengths"),
        (first, lambda n, rng: np.random.random((n, 2)), r"^draw.* two samples for one seed"),
        (first, lambda n, _: square(n, np.random.default_rng(0)), r"^draw.* different seeds"),
        (identity, lambda n, rng: np.linspace(0, 1, n), r"^draw.* different seeds"),
    ],
)
def test_the_function_at_fault_is_named(eta, draw, message):
    with pytest.raises(ValueError, match=message):
        SimulatedDistribution(eta, draw)


def test_a_fault_that_is_rare_is_named_when_it_is_met():
    mine = SimulatedDistribution(lambda x: np.where(x > 0.9999, -1, x), uniform)
    with pytest.raises(ValueError, match=r"eta\(X\) is -1.0 at the row \[0.9999"):
        mine.estimate_bayes_risk()


@pytest.mark.parametrize("classes", ["ab", 2, ["a"], ["a", "a"], [0, "a"], [0, np.nan], {"a", "b"}])
def test_bad_classes_are_refused(classes):
    with pytest.raises(ValueError, match="classes is"):
        SimulatedDistribution(identity, uniform, classes=classes)


def test_other_columns_and_what_has_no_exact_value_are_refused():
    with pytest.raises(ValueError, match=r"Return shape \(101, 3\)"):
        SimulatedDistribution(identity, uniform, classes=[1, 2, 3])
    mine = SimulatedDistribution(chance_ill, patients)
    with pytest.raises(ValueError, match=r"columns \['age', 'ward'\], in that order"):
        mine.eta(mine.sample(3, rng=0)[0][["ward", "age"]])
    with pytest.raises(NoClosedFormError, match="estimate_bayes_risk"):
        mine.bayes_risk()
    with pytest.raises(ValueError, match="cannot be integrated"):
        histogram_risk(mine, 10, 2)


def test_from_model_has_the_tables_rows_and_the_models_exact_risk():
    X, y = SimulatedDistribution(chance_ill, patients, classes=["well", "ill"]).sample(300, rng=0)
    X.index = X.index[::-1] + 1000
    model = pipeline().fit(X, y)
    truth = np.minimum(*model.predict_proba(X).T).mean()
    mine = SimulatedDistribution.from_model(model, X)
    rows = set(X.itertuples(index=False))
    model.fit(X, y[::-1])
    X["age"] = 0

    for each in (mine, pickle.loads(pickle.dumps(mine))):
        sample, labels = each.sample(500, rng=1)
        assert (sample.dtypes.to_dict(), set(labels)) == (X.dtypes.to_dict(), {"ill", "well"})
        assert set(sample.itertuples(index=False)) <= rows
        assert sample.index.is_unique
        estimate = each.estimate_bayes_risk()
        assert (estimate.value, estimate.method) == (pytest.approx(truth, rel=1e-13), "closed form")
        assert np.minimum(*each.eta(sample).T).mean() == pytest.approx(truth, abs=0.03)


def test_from_model_takes_text():
    texts = ["good film", "bad film", "good", "bad"]
    model = make_pipeline(CountVectorizer(), LogisticRegression()).fit(texts, [True, False] * 2)
    X, y = SimulatedDistribution.from_model(model, texts).sample(50, rng=0)
    assert (set(X), y.dtype) == (set(texts), bool)


@pytest.mark.parametrize(
    ("model", "X", "message"),
    [
        (LogisticRegression, [[0]], "fitted classifier"),
        (LogisticRegression(), [[0]], r"model.predict_proba\(X\) raised NotFittedError"),
        (LogisticRegression().fit([[0], [1]], [0, 1]), [[0, 1]], "predict_proba.* 2 features"),
        (LogisticRegression().fit([[0], [1]], [0, 1]), np.empty((0, 1)), "no rows"),
        (LogisticRegression().fit([[0], [1]], [0, 1]), "data.csv", "X is 'data.csv'"),
    ],
)
def test_from_model_refuses(model, X, message):
    with pytest.raises(ValueError, match=message):
        SimulatedDistribution.from_model(model, X)


MAKERS = [
    lambda smoothness: SimulatedDistribution(np.square, uniform, smoothness=smoothness),
    lambda smoothness: SymbolicDistribution(x**2, x, smoothness=smoothness),
]


@pytest.mark.parametrize("make", MAKERS)
def test_stated_smoothness_is_exact_and_is_kept_and_tested(make):
    assert make(None).smoothness is None
    assert pickle.loads(pickle.dumps(make((2.0, 0.5)))).smoothness == (2, sp.Rational(1, 2))
    assert make([2, 1]).smoothness == (2, 1)
    with pytest.raises(ValueError, match="but it changes by"):
        make((1.9, 1))
    for bad in (2, (2,), (2, 0), (2, 1.5), (-1, 1), (x, 1), ("2", 1)):
        with pytest.raises(ValueError, match="smoothness"):
            make(bad)


class Ramp(Distribution):
    n_features, n_classes = 1, 2

    def __init__(self, top):
        self.top = top

    def _eta(self, X):
        return np.c_[1 - self.top * X, self.top * X]

    def _sample(self, n, rng):
        X = rng.random((n, 1))
        return X, (rng.random(n) < self._eta(X)[:, 1]) * 1


def test_a_family_needs_two_methods():
    ramp = pickle.loads(pickle.dumps(Ramp(1)))
    estimate = ramp.estimate_bayes_risk()
    assert abs(estimate.value - 1 / 4) < estimate.error < 0.002
    with pytest.warns(RuntimeWarning, match="accurate only to"):
        assert knn_limit_risk(ramp, 1, exact=False) == pytest.approx(1 / 3, abs=0.002)


@pytest.mark.parametrize(
    ("eta", "classes"),
    [
        (lambda x: pl.DataFrame({"1": x, "0": 1 - x}), [0, 1]),
        (lambda x: pd.DataFrame({"1": x, "0": 1 - x}), None),
        (lambda x: pd.DataFrame({True: x, False: 1 - x}), [False, True]),
        (lambda x: pd.DataFrame({2: x, 1: 1 - x}), [1.0, 2.0]),
        (lambda x: pd.DataFrame(np.c_[1 - x, x]), [1, 2]),
        (lambda x: pd.DataFrame({"p": 1 - x, "q": x}), ["a", "b"]),
        (lambda x: pd.DataFrame({"ill": x}), ["well", "ill"]),
        (lambda x: pd.Series(x, name=0), None),
    ],
)
def test_columns_go_by_name_only_if_they_name_the_classes(eta, classes):
    mine = SimulatedDistribution(eta, uniform, classes=classes)
    assert mine.eta([0.25]).tolist() == [[0.75, 0.25]]


@pytest.mark.parametrize(
    "eta",
    [
        lambda x: pd.DataFrame({"ill": x}),
        lambda x: pd.Series(x, name="ill"),
        lambda x: pd.DataFrame({"well": 1 - x, "Ill": x}),
    ],
)
def test_columns_that_name_only_some_classes_are_refused(eta):
    with pytest.raises(ValueError, match=r"^eta\(X\) has the columns"):
        SimulatedDistribution(eta, uniform, classes=["ill", "well"])


def test_columns_that_could_be_positions_or_classes_are_refused():
    with pytest.raises(ValueError, match="could be positions or the classes"):
        SimulatedDistribution(lambda x: pd.DataFrame(np.c_[x, 1 - x]), uniform, classes=[1, 0])


class Point:
    def __init__(self, x):
        self.x = x


def dated(n, rng):
    days = np.datetime64("2020-01-01") + np.arange(n)
    return pl.DataFrame(
        {"a": rng.random(n), "c": pl.Series(["a"] * n, dtype=pl.Categorical), "t": days}
    )


@pytest.mark.parametrize(
    ("eta", "draw"),
    [
        (lambda X: X["a"], dated),
        (lambda X: [point.x for point in X], lambda n, rng: list(map(Point, rng.random(n)))),
        (lambda x: x.map(float), lambda n, rng: pd.Series(rng.random(n))),
        (lambda x: x.filled(0), lambda n, rng: np.ma.masked_less(rng.random(n), 1e-9)),
    ],
)
def test_the_posterior_gets_what_the_sampler_gave(eta, draw):
    mine = SimulatedDistribution(eta, draw)
    assert mine.eta(mine.sample(4, rng=1)[0])[:, 1] == pytest.approx(
        uniform(4, np.random.default_rng(1))
    )
