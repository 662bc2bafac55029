"""Least squares on the class indicators."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ._base import PlugInRule
from ._labels import encode_labels
from ._linear_fit import fit_indicators
from ._validation import check_features, check_finite, check_weights, drop_weightless


class LeastSquaresClassifier(PlugInRule):
    """Estimate the posterior by a linear fit, with an intercept, to each class's indicator.

    The estimates total 1 but can leave [0, 1], so there is no `predict_proba`. Where many fits are
    equally good, the one with the least coefficients on standardised columns is taken, so a
    feature's offset and unit never matter.

    Parameters
    ----------
    classes : sequence, default=None
        Every label, since a small sample can miss one.
    loss : array-like or DataFrame of shape (n_classes, n_classes), default=None
        Indexed [true, predicted]. None is the 0-1 loss.
    ties : {"last", "first"}, default="last"
        Which of the best classes is predicted.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted.
    coef_ : ndarray of shape (n_classes, n_features)
    intercept_ : ndarray of shape (n_classes,)
        `eta_hat(X)` is `X @ coef_.T + intercept_`, computed without its cancellation.

    Examples
    --------
    >>> rule = LeastSquaresClassifier().fit([[0], [1], [2]], [0, 0, 1])
    >>> rule.eta_hat([[0], [2]]).round(3)
    array([[ 1.167, -0.167],
           [ 0.167,  0.833]])
    """

    def __init__(self, *, classes: Any = None, loss: Any = None, ties: str = "last") -> None:
        self.classes = classes
        self.loss = loss
        self.ties = ties

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit X, of shape (n_rows, n_features). A weight multiplies its row's squared error."""
        with self._all_or_nothing():
            features = check_features(self, X, reset=True)
            classes, codes = encode_labels(y, len(features), self.classes)
            self._set_classes(classes, self.classes, y)
            weights = check_weights(sample_weight, len(features))
            features, codes, weights = drop_weightless(features, codes, weights)
            self._line = fit_indicators(features, codes, len(classes), weights)
        return self

    def eta_hat(self, X: ArrayLike) -> np.ndarray:
        """The fitted values, of shape (n_rows, n_classes)."""
        queries = self._check_queries(X)
        eta = self._line(queries)
        if not np.isfinite(eta).all():
            check_finite(queries)
            raise ValueError(
                f"The estimate for row {np.argmin(np.isfinite(eta).all(axis=1))} of X overflows "
                "float64. Give rows nearer the range of the training data."
            )
        return eta

    @property
    def coef_(self) -> np.ndarray:
        self._check_fitted()
        return self._line.slopes * self._line.scale

    @property
    def intercept_(self) -> np.ndarray:
        self._check_fitted()
        return self._line.levels - self._line.slopes @ self._line.shift
