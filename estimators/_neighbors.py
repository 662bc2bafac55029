"""The k-nearest-neighbour rule."""

import math
import reprlib
import warnings
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ._base import FrequencyRule
from ._decision import frequencies
from ._labels import encode_labels
from ._screen import Screen
from ._tree import Tree
from ._validation import (
    as_doubles,
    check_features,
    check_finite,
    check_n_jobs,
    check_size,
    is_whole,
)

_SCREEN_FEATURES, _SCREEN_ROWS = 8, 256
# The square of anything smaller is not a normal double.
_LEAST_SPREAD = 2.0**-511


class KNNClassifier(FrequencyRule):
    """Estimate the posterior by the class frequencies among the k nearest training points.

    A distance is the float64 sum of squared differences, added in the order of the features.
    Points tied at the k-th distance share the remaining votes equally, so row order never matters.

    Parameters
    ----------
    n_neighbors : int or "auto", default="auto"
        k, at most the number of training rows. "auto" is ceil(sqrt(n)).
    n_jobs : int, default=None
        The number of threads, counted as in joblib. The result does not depend on it.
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
    n_neighbors_ : int
        The k in use.

    References
    ----------
    T. M. Cover and P. E. Hart (1967). Nearest neighbor pattern classification. IEEE Transactions
    on Information Theory 13(1), 21-27.

    Examples
    --------
    The point at 0 has one vote, and the two at distance 1 share the other.

    >>> rule = KNNClassifier(2).fit([[-1], [0], [1], [5]], ["a", "a", "b", "b"])
    >>> rule.predict_proba([[0]])
    array([[0.75, 0.25]])
    """

    def __init__(
        self,
        n_neighbors: int | str = "auto",
        *,
        n_jobs: int | None = None,
        classes: Any = None,
        loss: Any = None,
        ties: str = "last",
    ) -> None:
        self.n_neighbors = n_neighbors
        self.n_jobs = n_jobs
        self.classes = classes
        self.loss = loss
        self.ties = ties

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Store a copy of the training points, indexed for the search.

        Parameters
        ----------
        X : array-like of shape (n_rows, n_features)
            The training points. Every value must be finite.
        y : array-like of shape (n_rows,)
            Their labels, of any one type that can be sorted.

        Returns
        -------
        self : object
            The fitted classifier.

        Raises
        ------
        ValueError
            If the data or a parameter is invalid, or k exceeds the number of rows. The
            classifier is then left as it was.

        Warns
        -----
        RuntimeWarning
            If the rows are so close together that their squared distances underflow.
        """
        k = check_size(self.n_neighbors, "n_neighbors")
        check_n_jobs(self.n_jobs)
        with self._all_or_nothing():
            points = as_doubles(check_features(self, X, reset=True))
            check_finite(points)
            classes, codes = encode_labels(y, len(points), self.classes, self.n_jobs)
            self._set_classes(classes, self.classes, y)
            self._n_rows = len(points)
            self.n_neighbors_ = math.isqrt(len(points) - 1) + 1 if isinstance(k, str) else k
            self._check_enough_rows(self.n_neighbors_)
            _warn_of_underflow(points)
            # A scan's time grows with the rows, and a tree's doubles with each feature.
            n, d = points.shape
            screened = d >= _SCREEN_FEATURES and _SCREEN_ROWS <= n <= _SCREEN_ROWS << d
            self._search = (Screen if screened else Tree)(points, codes, len(classes))
        return self

    def eta_hat(self, X: ArrayLike) -> np.ndarray:
        """Estimate the posterior by the class frequencies among the k nearest training points.

        Parameters
        ----------
        X : array-like of shape (n_rows, n_features)
            The points at which to estimate or decide.

        Returns
        -------
        eta_hat : ndarray of shape (n_rows, n_classes)
            Each class's share of the k votes. The columns follow `classes_`.

        Raises
        ------
        sklearn.exceptions.NotFittedError
            If `fit` has not been called.
        ValueError
            If `X` is not finite, or has other features than the training data.
        """
        self._check_fitted()
        return frequencies(self._votes(X, [self.n_neighbors_])[0])

    def eta_hat_path(self, X: ArrayLike, n_neighbors: Iterable[int]) -> np.ndarray:
        """Compute `eta_hat` for many values of k, from one search.

        Parameters
        ----------
        X : array-like of shape (n_rows, n_features)
            The points at which to estimate or decide.
        n_neighbors : iterable of int
            The values of k, in any order, each from 1 to the number of training rows.

        Returns
        -------
        path : ndarray of shape (len(n_neighbors), n_rows, n_classes)
            The estimates for each k, in the order asked.

        Raises
        ------
        ValueError
            If `X` is invalid, or a value of k is out of range.

        Examples
        --------
        >>> rule = KNNClassifier().fit([[0], [1], [2], [3]], [0, 1, 1, 1])
        >>> rule.eta_hat_path([[0]], [1, 2, 4])[:, 0, 1]
        array([0.  , 0.5 , 0.75])
        """
        self._check_fitted()
        ks = list(n_neighbors) if np.iterable(n_neighbors) else []
        if not ks or not all(is_whole(k) and k >= 1 for k in ks):
            raise ValueError(
                f"n_neighbors is {reprlib.repr(n_neighbors)}. "
                "Give a sequence of integers of at least 1, such as [1, 5, 25]."
            )
        self._check_enough_rows(max(ks))
        rising = sorted(set(map(int, ks)))
        eta = frequencies(self._votes(X, rising))
        return eta if rising == ks else eta[np.searchsorted(rising, ks)]

    def _decide(self, X: ArrayLike) -> np.ndarray:
        return self._decision(self._votes(X, [self.n_neighbors_])[0])

    def _votes(self, X: ArrayLike, ks: list[int]) -> np.ndarray:
        """Whole numbers in proportion to the votes, of shape (len(ks), n_rows, n_classes)."""
        queries = as_doubles(self._check_queries(X))
        check_finite(queries)
        votes = self._search.votes(queries, np.array(ks, np.int64), self.n_jobs)
        overflowed = votes[-1, :, 0] < 0
        if overflowed.any():
            raise ValueError(
                f"The squared distance from row {overflowed.argmax()} of X to its neighbours "
                "overflows float64. Scale the features so that differences stay below 1e150."
            )
        return votes

    def _check_enough_rows(self, k: int) -> None:
        if k > self._n_rows:
            raise ValueError(
                f"n_neighbors is {k}, but the training set has n_samples = {self._n_rows}. "
                f"Give n_neighbors of at most {self._n_rows}, or more rows."
            )


def _warn_of_underflow(points: np.ndarray) -> None:
    # Doubles this close together are tiny or equal, and two rows usually settle the question.
    if math.dist(points[0], points[-1]) > _LEAST_SPREAD * points.shape[1]:
        return
    with np.errstate(over="ignore"):
        spread = np.abs(points - points[0]).max()
    if 0 < spread < _LEAST_SPREAD:
        warnings.warn(
            f"The rows of X differ by at most {spread:.1e}, so their squared distances underflow "
            "float64 and distinct points will tie. Scale the features up.",
            RuntimeWarning,
            stacklevel=3,
        )
