"""Least squares on the class indicators."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ._base import PlugInRule
from ._labels import encode_labels
from ._linear_fit import fit_indicators
from ._validation import check_features, check_finite, weighted_rows


class LeastSquaresClassifier(PlugInRule):
    """Estimate the posterior by a linear fit, with an intercept, to each class's indicator.

    The estimates total 1 but can leave [0, 1], so there is no `predict_proba`. Where many fits are
    equally good, the one with the least coefficients on standardised columns is taken, so a
    feature's offset and unit never matter.

    Parameters
    ----------
    classes : sequence, default=None
        Every label, since a small sample can miss one. By default, those in the training data.
    loss : array-like or DataFrame of shape (n_classes, n_classes), default=None
        The cost of each decision, indexed [true, predicted]. None is the 0-1 loss. A frame is
        matched by its labels. A plain matrix follows `classes`, or else the sorted labels.
    ties : {"last", "first"}, default="last"
        Of several classes of least expected loss, predict the last or the first in `classes_`.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted.
    coef_ : ndarray of shape (n_classes, n_features)
        The slopes, with one row for each class, for two classes too.
    intercept_ : ndarray of shape (n_classes,)
        The intercepts. ``eta_hat(X)`` equals ``X @ coef_.T + intercept_``, but is computed on
        centred features, so that large offsets do not cancel.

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
        """Fit an affine function to the indicator of each class.

        Parameters
        ----------
        X : array-like of shape (n_rows, n_features)
            The training points. Every value must be finite.
        y : array-like of shape (n_rows,)
            Their labels, of any one type that can be sorted.
        sample_weight : array-like of shape (n_rows,), optional
            Non-negative weights. Each multiplies its row's squared error.

        Returns
        -------
        self : object
            The fitted classifier.

        Raises
        ------
        ValueError
            If the data or a parameter is invalid. The classifier is then left as it was.
        """
        with self._all_or_nothing():
            features = check_features(self, X, reset=True)
            classes, codes = encode_labels(y, len(features), self.classes)
            self._set_classes(classes, self.classes, y)
            features, codes, weights = weighted_rows(features, codes, sample_weight)
            self._line = fit_indicators(features, codes, len(classes), weights)
        return self

    def eta_hat(self, X: ArrayLike) -> np.ndarray:
        """Estimate the posterior by the fitted affine functions.

        Parameters
        ----------
        X : array-like of shape (n_rows, n_features)
            The points at which to estimate or decide.

        Returns
        -------
        eta_hat : ndarray of shape (n_rows, n_classes)
            The fitted values, which total 1 but may leave [0, 1]. The columns follow
            `classes_`.

        Raises
        ------
        ValueError
            If `X` is invalid, or an estimate overflows.
        """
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
        """The slopes, of shape (n_classes, n_features)."""
        self._check_fitted()
        return self._line.slopes * self._line.scale

    @property
    def intercept_(self) -> np.ndarray:
        """The intercepts, of shape (n_classes,)."""
        self._check_fitted()
        return self._line.levels - self._line.slopes @ self._line.shift
