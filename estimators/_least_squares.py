"""Least squares on the class indicators."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ._base import PlugInRule
from ._labels import encode_labels
from ._validation import as_doubles, check_features, check_finite, check_weights


class LeastSquaresClassifier(PlugInRule):
    """Estimate the posterior by a linear fit, with an intercept, to each class's indicator."""

    def __init__(self, *, classes: Any = None, loss: Any = None, ties: str = "last") -> None:
        self.classes = classes
        self.loss = loss
        self.ties = ties

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        with self._all_or_nothing():
            X = as_doubles(check_features(self, X, reset=True))
            check_finite(X)
            classes, codes = encode_labels(y, len(X), self.classes)
            self._set_classes(classes, self.classes)
            w = check_weights(sample_weight, len(X))
            w = np.ones(len(X)) if w is None else w / w.max()
            X, codes, w = X[w > 0], codes[w > 0], w[w > 0]
            self._unit = np.ldexp(1.0, np.frexp(np.abs(X).max(axis=0))[1] - 1)
            self._shift = np.median(X / self._unit, axis=0)
            Z, Y = X / self._unit - self._shift, np.eye(len(classes))[codes]
            mean, prior = w @ Z / w.sum(), w @ Y / w.sum()
            Z, Y = (Z - mean) * np.sqrt(w)[:, None], (Y - prior) * np.sqrt(w)[:, None]
            norms = np.linalg.norm(Z, axis=0)
            norms[norms == 0] = np.inf
            self._slopes = np.linalg.lstsq(Z / norms, Y, rcond=1e-13)[0] / norms[:, None]
            self._level = prior - mean @ self._slopes
        return self

    def eta_hat(self, X: ArrayLike) -> np.ndarray:
        X = self._check_queries(X)
        check_finite(X)
        return (X / self._unit - self._shift) @ self._slopes + self._level
