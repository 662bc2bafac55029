"""Small classifiers: a sound one, broken ones, and honest but awkward ones."""

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin


class Sound(ClassifierMixin, BaseEstimator):
    """The nearest class mean in standard units, with a softmax over the distances."""

    def fit(self, X, y):
        X = np.asarray(X, dtype=float)
        self.classes_ = np.unique(y)
        self.scale_ = X.std(axis=0) + 1e-3
        self.means_ = np.array([X[y == label].mean(axis=0) for label in self._column_labels(y)])
        return self

    def _column_labels(self, y):
        return np.unique(y)

    def _scores(self, X):
        offsets = (np.asarray(X, dtype=float)[:, None] - self.means_) / self.scale_
        return -(offsets**2).sum(axis=2) / 2

    def predict_proba(self, X):
        return softmax(self._scores(X), axis=1)

    def predict(self, X):
        return self.classes_[self._scores(X).argmax(axis=1)]


# Broken.


class Unnormalised(Sound):
    def predict_proba(self, X):
        return 1.001 * super().predict_proba(X)


class Negative(Sound):
    def predict_proba(self, X):
        p = super().predict_proba(X)
        return 1.1 * p - 0.1 / p.shape[1]


class Underflowing(Sound):
    def predict_proba(self, X):
        weights = np.exp(1000 * self._scores(X))
        return weights / weights.sum(axis=1, keepdims=True)


class OneColumn(Sound):
    def predict_proba(self, X):
        p = super().predict_proba(X)
        return p[:, 1] if p.shape[1] == 2 else p


class ColumnsByFirstAppearance(Sound):
    """predict agrees with predict_proba here, so only the training labels can expose it."""

    def _column_labels(self, y):
        return list(dict.fromkeys(y.tolist()))


class ColumnsSortedAsText(Sound):
    def _column_labels(self, y):
        return sorted(set(y.tolist()), key=str)


class ColumnsReversed(Sound):
    def predict_proba(self, X):
        return super().predict_proba(X)[:, ::-1]


class CodesForClasses(Sound):
    def fit(self, X, y):
        return super().fit(X, np.unique(y, return_inverse=True)[1])


class WithoutClasses:
    def fit(self, X, y):
        self.inner = Sound().fit(X, y)

    def predict_proba(self, X):
        return self.inner.predict_proba(X)

    def predict(self, X):
        return self.inner.predict(X)


class ReturnsCodes(Sound):
    def predict(self, X):
        return self._scores(X).argmax(axis=1)


class ReturnsColumn(Sound):
    def predict(self, X):
        return super().predict(X)[:, None]


class ShiftedThreshold(Sound):
    def predict(self, X):
        p = self.predict_proba(X)
        p[:, 0] += 0.02
        return self.classes_[p.argmax(axis=1)]


class LeastLikely(Sound):
    def predict(self, X):
        return self.classes_[self._scores(X).argmin(axis=1)]


class SamplesItsPosterior(Sound):
    def predict(self, X):
        scores = self._scores(X)
        return self.classes_[(scores + np.random.gumbel(size=scores.shape)).argmax(axis=1)]


class CentresEachBatch(Sound):
    def _scores(self, X):
        return super()._scores(X - np.mean(X, axis=0) + self.means_.mean(axis=0))


class SlightlyPooled(Sound):
    def predict_proba(self, X):
        p = super().predict_proba(X)
        return 0.999 * p + 0.001 * p.mean(axis=0)


class Squeezes(Sound):
    def predict_proba(self, X):
        return np.squeeze(super().predict_proba(X))


class RefusesOneRow(Sound):
    def _scores(self, X):
        if len(X) == 1:
            raise ValueError("expected more than one value a channel")
        return super()._scores(X)


class WrongSecondChunk(Sound):
    def _scores(self, X):
        return super()._scores(X)[np.arange(len(X)) % 1024]


class FillsAQuota(ClassifierMixin, BaseEstimator):
    """Splits each batch evenly, so even copies of one row get different labels."""

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def predict(self, X):
        ranks = np.argsort(np.argsort(X[:, 0], kind="stable"))
        return self.classes_[2 * ranks // len(X)]


class TextCodes(ClassifierMixin, BaseEstimator):
    """Codes sort as text, "10" before "2", so the columns are wrong from 11 classes on."""

    def fit(self, X, y):
        self.classes_, codes = np.unique(y, return_inverse=True)
        self.inner_ = Sound().fit(X, codes.astype(str))
        return self

    def predict_proba(self, X):
        return self.inner_.predict_proba(X)

    def predict(self, X):
        return self.classes_[self.inner_.predict(X).astype(int)]


class ConsistentTextCodes(TextCodes):
    def predict(self, X):
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


class OverwritesItsInput(Sound):
    def fit(self, X, y):
        super().fit(X, y)
        X[:], y[:] = 0, y[0]
        return self

    def _scores(self, X):
        scores = super()._scores(X)
        X[:] = 0
        return scores


# Honest.


class LastOfTies(Sound):
    def predict_proba(self, X):
        p = np.ceil(2 * super().predict_proba(X))
        return p / p.sum(axis=1, keepdims=True)

    def predict(self, X):
        return self.classes_[::-1][self.predict_proba(X)[:, ::-1].argmax(axis=1)]


class RandomOfTies(LastOfTies):
    def predict(self, X):
        p = self.predict_proba(X)
        return self.classes_[(p + 1e-9 * np.random.random(p.shape)).argmax(axis=1)]


class RarelyExplores(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.inner_, self.classes_ = Sound().fit(X, y), np.unique(y)
        return self

    def predict(self, X):
        explores = np.random.default_rng(7).random(len(X)) < 0.005
        return np.where(explores, self.classes_[0], self.inner_.predict(X))


class Dropout(Sound):
    def _scores(self, X):
        scores = super()._scores(X)
        return scores + np.random.normal(size=scores.shape)


class SinglePrecision(Sound):
    """Works in float32, by matrix products that round differently at each batch size."""

    def _scores(self, X):
        points = (np.asarray(X) / self.scale_).astype(np.float32)
        means = (self.means_ / self.scale_).astype(np.float32)
        return points @ means.T - (means**2).sum(axis=1) / 2

    def predict_proba(self, X):
        return super().predict_proba(X).astype(np.float64)


class HalfPrecision(Sound):
    def predict_proba(self, X):
        return super().predict_proba(X).astype(np.float16)


class TipsTiesByBatchSize(ClassifierMixin, BaseEstimator):
    """Has no probabilities to show that discrete rows lie exactly on its boundary."""

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def predict(self, X):
        return self.classes_[(X[:, 0] - 1 + 1e-15 * (-1) ** len(X) > 0).astype(int)]


class IgnoresTheLabels(Sound):
    """On half of all two-class problems its columns look exchanged."""

    def fit(self, X, y):
        super().fit(X, y)
        self.means_ = self.means_[np.argsort(self.means_[:, 0])]
        return self


class UnsortedClasses(ColumnsByFirstAppearance):
    def fit(self, X, y):
        super().fit(X, y)
        self.classes_ = np.array(self._column_labels(y))
        return self


class Demanding(Sound):
    def __init__(self, least=100, error=ValueError):
        self.least, self.error = least, error

    def fit(self, X, y):
        if len(y) < self.least:
            raise self.error("too few rows")
        return super().fit(X, y)


class Narrow(Sound):
    """Raises on one kind of problem, with no tag to say so."""

    DEMANDS = (
        "string labels",
        "gaps between integer labels",
        "more than two classes",
        "negative features",
        "more than ten classes",
    )

    def __init__(self, demand="", error=ValueError):
        self.demand, self.error = demand, error

    def fit(self, X, y):
        is_text, count = y.dtype.kind == "U", len(set(y))
        made = is_text, not is_text and set(y) != set(range(count)), count > 2, X.min() < 0
        if (*made, count > 10)[self.DEMANDS.index(self.demand)]:
            raise self.error("not for me")
        return super().fit(X, y)


class CostSensitive(Sound):
    def __init__(self, loss=None):
        self.loss = loss

    def predict(self, X):
        return self.classes_[(self.predict_proba(X) @ np.array(self.loss)).argmin(axis=1)]


class Tagged(Sound):
    """Fails on whatever its tag rules out, in a way that the audit would report."""

    def __init__(self, tag=""):
        self.tag = tag

    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = self.tag != "binary"
        tags.input_tags.positive_only = self.tag == "positive"
        tags.non_deterministic = self.tag == "non-deterministic"
        return tags

    def predict_proba(self, X):
        outside = {
            "binary": len(self.classes_) > 2,
            "positive": np.min(X) < 0,
        }
        return super().predict_proba(X) + outside.get(self.tag, 0)
