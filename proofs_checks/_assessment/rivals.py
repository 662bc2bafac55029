"""The rules that compete with a model. Their settings affect how tight a bound is, never its truth.

Each learns from a limited number of rows, so that its work is about the same on any large table.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression

from estimators import KNNClassifier
from proofs_checks._assessment.blocks import Forecast, Rival
from proofs_checks._assessment.brackets import Codes, Floats
from proofs_checks._assessment.features import Features
from proofs_checks._assessment.inputs import Sample

_WORK = 20_000_000  # the cells that one fit may read, times the scores that it fits
_FEWEST_ROWS = 2_000
_ONE_HOT_COLUMNS = 400


def field(sample: Sample) -> tuple[list[Rival], int]:
    """The rivals, and how many of them come first and see no feature. Those recalibrate."""
    K, proba, output, seen = len(sample.loss), sample.proba, sample.output, sample.seen
    lookup = partial(_frequencies, K)
    rivals = [] if proba is None else [Rival("its own probabilities", proba, lambda *_: np.asarray)]
    if output is not None:
        rivals.append(Rival("logistic recalibration", output.values, _over(output, _linear, K)))
        rivals.append(Rival("a lookup of its output", output.groups, lookup))
    if proba is not None and K == 2:
        rivals.append(Rival("isotonic recalibration", proba[:, 1], _isotonic))
    rivals.append(Rival("a constant decision", np.zeros(len(sample.y), np.int8), lookup))
    n_blind, has_features = len(rivals), sample.frame.shape[1] > 0
    if has_features or proba is not None:
        rivals += [
            Rival("a linear rule", seen.values, _over(seen, _linear, K)),
            Rival("a quadratic rule", seen.values, _over(seen, _quadratic, K)),
            Rival("boosted trees", seen.values, _over(seen, _trees, K, levels=255)),
            Rival("k-NN", seen.values, _over(seen, partial(_neighbors, len(sample.y)), K)),
            Rival("a lookup of the row", seen.groups, lookup),
        ]
    return rivals, n_blind if has_features else len(rivals)


def _over(
    features: Features, learn: Callable[..., Forecast], K: int, levels: int = 32
) -> Callable[[Floats, Codes], Forecast]:
    """`learn`, with each category of more levels replaced by its levels' class frequencies."""

    def encoded(X: Floats, y: Codes) -> Forecast:
        is_long = features.is_category & (X.max(axis=0) >= levels)
        if not is_long.any():
            return learn(K, features.is_category, X, y)
        commonest = np.argsort(-np.bincount(y), kind="stable")[: min(K - 1, 4)]

        def encoder(rows: Any) -> Forecast:
            each = [_frequencies(K, codes[rows].astype(int), y[rows]) for codes in X.T[is_long]]

            def encode(asked: Floats) -> Floats:
                pairs = zip(each, asked.T[is_long].astype(int), strict=True)
                return np.hstack([asked[:, ~is_long], *(f(x)[:, commonest] for f, x in pairs)])

            return encode

        # A row that saw its own label would make its level look better than it is.
        folds, encode = np.arange(len(y)) % 5, encoder(slice(None))
        inputs = np.empty((len(y), encode(X[:1]).shape[1]))
        for fold in range(5):
            inputs[folds == fold] = encoder(folds != fold)(X[folds == fold])
        is_category = np.zeros(inputs.shape[1], bool)
        is_category[: (~is_long).sum()] = features.is_category[~is_long]
        forecast = learn(K, is_category, inputs, y)
        return lambda asked: forecast(encode(asked))

    return encoded


def _frequencies(K: int, groups: Codes, y: Codes) -> Forecast:
    """The class counts of each group, with one more row shared out as the classes are."""
    unseen = int(groups.max()) + 1
    counts = sparse.csr_array((np.ones(len(y)), (groups, y)), (unseen + 1, K))
    prior = np.bincount(y, minlength=K) / len(y)

    def forecast(asked: Codes) -> Floats:
        votes = counts[np.minimum(asked, unseen)].toarray() + prior
        return votes / votes.sum(axis=1, keepdims=True)

    return forecast


def _isotonic(p: Floats, y: Codes) -> Forecast:
    fitted = IsotonicRegression(out_of_bounds="clip").fit(p, y)
    return lambda asked: fitted.predict(asked)[:, None] * [-1, 1] + [1, 0]


def _linear(K: int, is_category: NDArray, X: Floats, y: Codes) -> Forecast:
    rows, encode, width = _standardised(is_category, X, _WORK // _n_scores(K))
    # The fewer rows there are for each coefficient, the more they are shrunk.
    model = LogisticRegression(C=min(rows / (100 * width), 10), max_iter=200)
    return _fitted(model, K, X[:rows], y[:rows], encode)


def _quadratic(K: int, is_category: NDArray, X: Floats, y: Codes) -> Forecast:
    rows, encode, width = _standardised(is_category, X, _WORK)
    is_usable = np.bincount(y[:rows])[y[:rows]] > 1  # one row has no covariance
    if width**2 * K > 1_000_000 or not is_usable.any():
        return _prior(K, y)
    model = QuadraticDiscriminantAnalysis(solver="eigen", covariance_estimator=_Covariance())
    return _fitted(model, K, X[:rows][is_usable], y[:rows][is_usable], encode)


def _neighbors(n: int, K: int, is_category: NDArray, X: Floats, y: Codes) -> Forecast:
    rows, encode, _ = _standardised(is_category, X, 10_000 * _WORK // n)
    return _fitted(KNNClassifier(), K, X[:rows], y[:rows], encode)


def _trees(K: int, is_category: NDArray, X: Floats, y: Codes) -> Forecast:
    scores = X.shape[1] * _n_scores(K)
    rows = min(len(X), max(_WORK // scores, _FEWEST_ROWS))
    rounds = int(np.clip(min(math.sqrt(rows), 50_000 / scores, 800 / _n_scores(K)), 5, 100))
    # A column of one value teaches nothing, and one that is all missing cannot be binned.
    varies = np.fmax.reduce(X[:rows]) > np.fmin.reduce(X[:rows])
    has_gaps = np.isnan(X[:rows])
    used = varies | (has_gaps.any(axis=0) & ~has_gaps.all(axis=0))
    if not used.any():
        return _prior(K, y)
    model = HistGradientBoostingClassifier(
        learning_rate=min(max(0.1, 3 / rounds), 0.3),
        max_iter=rounds,
        max_leaf_nodes=int(np.clip(math.sqrt(rows) / 6, 4, 48)),
        min_samples_leaf=int(np.clip(rows / 20, 2, 20)),
        l2_regularization=1.0,
        categorical_features=is_category[used] if is_category.any() else None,
        early_stopping=False,
        random_state=0,
    )
    return _fitted(model, K, X[:rows], y[:rows], lambda X: X[:, used])


class _Covariance:
    """A class's covariance, drawn towards the identity so that it always has an inverse."""

    def fit(self, X: Floats) -> None:
        n, d = X.shape
        weight = max(d / (n + d), 1e-3)
        self.covariance_ = (1 - weight) * np.atleast_2d(np.cov(X.T)) + weight * np.eye(d)


def _n_scores(K: int) -> int:
    return 1 if K == 2 else K


def _prior(K: int, y: Codes) -> Forecast:
    return lambda X: np.tile(np.bincount(y, minlength=K) / len(y), (len(X), 1))


def _fitted(model: Any, K: int, X: Floats, y: Codes, encode: Forecast) -> Forecast:
    """Fit a scikit-learn model to rows that may lack some of the K classes."""
    if y.min() == y.max():
        return _prior(K, y)
    model.fit(encode(X), y)
    return lambda asked: model.predict_proba(encode(asked)) @ np.eye(K)[model.classes_]


def _standardised(
    is_category: NDArray, X: Floats, cells: int
) -> tuple[int, Callable[[NDArray], Floats], int]:
    """How many rows fit in `cells`, a map to finite columns of about one scale, and their number.

    A missing number becomes the mean, with a column to mark it. A category gets a column for each
    of its first levels.
    """
    numbers, categories = ~is_category, np.flatnonzero(is_category)
    known = np.sort(X[:20_000, numbers], axis=0)  # with the missing last
    counts = np.count_nonzero(~np.isnan(known), axis=0)
    # The tails are drawn in, so that one wild value does not flatten a column.
    ends = np.take_along_axis(known, np.array([counts // 500, counts - 1 - counts // 500]), axis=0)
    known = known.clip(*ends)
    mean, spread = np.nanmean(known, axis=0), np.nanstd(known, axis=0)
    spread[spread == 0] = 1
    has_gaps = np.flatnonzero(numbers)[counts < len(known)]
    most = max(_ONE_HOT_COLUMNS // max(len(categories), 1), 2)
    levels = [np.arange(min(X[:, j].max() + 1, most)) for j in categories]

    def encode(X: Floats) -> Floats:
        scaled = np.nan_to_num(np.clip((X[:, numbers] - mean) / spread, -8, 8), copy=False)
        marks = (X[:, [j]] == each for j, each in zip(categories, levels, strict=True))
        return np.hstack([scaled, np.isnan(X[:, has_gaps]), *marks])

    width = encode(X[:1]).shape[1]
    return min(len(X), max(cells // width, _FEWEST_ROWS)), encode, width
