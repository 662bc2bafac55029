"""The k-nearest-neighbour rule."""

import math
import reprlib
import warnings
from collections.abc import Iterable
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.metadata_routing import WARN

from ._base import FrequencyRule
from ._decision import frequencies
from ._foreign_options import check_metric, check_vote_weights, refuse_foreign, refusing_foreign
from ._labels import encode_labels
from ._leave_one_out import choose, warn_of_bootstrap
from ._polling import decide, leave_one_out_risks, refuse_overflow
from ._training_rows import TrainingRows
from ._validation import (
    as_doubles,
    check_features,
    check_finite,
    check_n_jobs,
    check_size,
    check_weights,
    is_whole,
)

# The square of anything smaller is not a normal double.
_LEAST_SPREAD = 2.0**-511


class KNNClassifier(FrequencyRule):
    """Estimate the posterior by the class frequencies among the k nearest training points.

    A distance is computed in float64, in the order of the features. Points tied at the k-th
    distance share the remaining votes equally, so row order never matters.

    Parameters
    ----------
    n_neighbors : int, "auto" or "loo", default="auto"
        k, at most the number of training rows n. "auto" is ceil(sqrt(n)). "loo" is the power of
        two with the least leave-one-out loss under `loss`, and of equal ones the greatest. It
        tries those below n, up to 256 or 2 floor(sqrt(n)), whichever is more.
    weights : {"uniform", "distance"}, default="uniform"
        With "distance" each vote is divided by its distance, and if any neighbour is at distance
        0, only those vote. None is "uniform", as in scikit-learn.
    metric : {"euclidean", "manhattan", "chebyshev"}, default="euclidean"
        The root of the sum of squared differences, the sum of absolute ones, or the greatest.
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
    loo_risks_ : dict
        Only after "loo": the leave-one-out mean loss of each k that was tried.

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

    # What a model lacks if it was pickled before these existed.
    weights: str | None = "uniform"
    metric = _metric = "euclidean"
    _rows: TrainingRows | None = None

    # Programs that route weights past this `fit`, to a scorer or a scaler, must keep working.
    __metadata_request__fit: ClassVar = {"sample_weight": WARN}

    @refusing_foreign
    def __init__(
        self,
        n_neighbors: int | str = "auto",
        *,
        weights: str | None = "uniform",
        metric: str = "euclidean",
        n_jobs: int | None = None,
        classes: Any = None,
        loss: Any = None,
        ties: str = "last",
    ) -> None:
        self.n_neighbors = n_neighbors
        self.weights = weights
        self.metric = metric
        self.n_jobs = n_jobs
        self.classes = classes
        self.loss = loss
        self.ties = ties

    def set_params(self, **params: Any) -> Self:
        """Set parameters, as for any estimator of scikit-learn.

        Parameters
        ----------
        **params : dict
            The new values, by name.

        Returns
        -------
        self : object
            The classifier.
        """
        refuse_foreign(params.keys() - self.get_params(deep=False), ValueError)
        return super().set_params(**params)

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Store a copy of the training points, indexed for the search.

        Parameters
        ----------
        X : array-like of shape (n_rows, n_features)
            The training points. Every value must be finite.
        y : array-like of shape (n_rows,)
            Their labels, of any one type that can be sorted.
        sample_weight : array-like of shape (n_rows,), optional
            Non-negative weights. The neighbours are the nearest rows that together weigh k. A
            whole weight repeats its row, and zero drops it. Unless all are whole, the positive
            weights are scaled to average 1.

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
        check_vote_weights(self.weights)
        check_metric(self.metric)
        with self._all_or_nothing():
            points = np.array(check_features(self, X, reset=True), np.float64, order="C")
            check_finite(points)
            classes, codes = encode_labels(y, len(points), self.classes, self.n_jobs)
            self._set_classes(classes, self.classes, y)
            weights = check_weights(sample_weight, len(points))
            self._rows = rows = TrainingRows(
                points, codes.copy(), len(classes), weights, self.metric
            )
            self._n_rows, self._metric = rows.size, self.metric
            if isinstance(k, int):
                self._check_enough_rows(k)
            if self.metric == "euclidean":
                _warn_of_underflow(points if weights is None else points[weights > 0])
            self._search = rows.voters(self.weights == "distance", self.n_jobs)
            self._set_k(k, weights)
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

    def kneighbors(
        self,
        X: ArrayLike | None = None,
        n_neighbors: int | None = None,
        return_distance: bool = True,
    ) -> tuple[np.ndarray, np.ndarray] | np.ndarray:
        """Find the training rows nearest to each point.

        Rows at equal distances come in the order of the training data, so a tie at the k-th
        distance is cut, where the votes share it. A row is listed once whatever its weight, and
        never if that is zero.

        Parameters
        ----------
        X : array-like of shape (n_rows, n_features), optional
            The points. By default the training rows, and then none is its own neighbour.
        n_neighbors : int, optional
            How many rows to list. By default, `n_neighbors_`.
        return_distance : bool, default=True
            Whether to return the distances too.

        Returns
        -------
        distances : ndarray of shape (n_rows, n_neighbors)
            The distances, the least first. Only if `return_distance`.
        indices : ndarray of shape (n_rows, n_neighbors)
            The positions of those rows in the training data.

        Raises
        ------
        ValueError
            If `X` is invalid, or there are too few rows to list.

        Examples
        --------
        >>> KNNClassifier(2).fit([[0], [1], [4]], [0, 1, 1]).kneighbors([[3]])
        (array([[1., 2.]]), array([[2, 1]]))
        """
        self._check_fitted()
        if self._rows is None:
            raise ValueError("This model was stored without its row numbers. Fit it again.")
        k = self.n_neighbors_ if n_neighbors is None else n_neighbors
        queries = None if X is None else self._queries(X)
        distances, indices = self._rows.nearest(queries, k, self.n_jobs)
        return (distances, indices) if return_distance else indices

    def _set_k(self, k: int | str, weights: np.ndarray | None) -> None:
        self.__dict__.pop("loo_risks_", None)
        if k == "loo":
            if self._n_rows < 2:
                raise ValueError("n_neighbors is 'loo', but n_samples = 1. Give at least 2 rows.")
            warn_of_bootstrap(weights)
            k, self.loo_risks_ = choose(
                leave_one_out_risks(
                    self._search, self._n_rows, self._decision, self.metric, self.n_jobs
                )
            )
        self.n_neighbors_ = math.isqrt(self._n_rows - 1) + 1 if isinstance(k, str) else k

    def _decide(self, X: ArrayLike) -> np.ndarray:
        ks = [self.n_neighbors_]

        def again(some: np.ndarray, **exact: bool) -> np.ndarray:
            return self._search.votes(self._queries(X)[some], np.array(ks), self.n_jobs, **exact)

        return decide(self._search, self._decision, self._votes(X, ks)[0], again)

    def _votes(self, X: ArrayLike, ks: list[int]) -> np.ndarray:
        """Numbers in proportion to the votes, of shape (len(ks), n_rows, n_classes)."""
        votes = self._search.votes(self._queries(X), np.array(ks, np.int64), self.n_jobs)
        refuse_overflow(votes[-1, :, 0] < 0, self._metric)
        return votes

    def _queries(self, X: ArrayLike) -> np.ndarray:
        queries = as_doubles(self._check_queries(X))
        check_finite(queries)
        return queries

    def _check_enough_rows(self, k: int) -> None:
        if k >= 2**63:
            raise ValueError(f"n_neighbors is {k}. Give less than 2**63.")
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
