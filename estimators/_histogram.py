"""The histogram rule."""

import copy
import warnings
from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ._base import FrequencyRule
from ._bin_search import search_bins
from ._bins import automatic_bins, read_bins
from ._cell_counts import CellCounts, count_sample
from ._decision import frequencies
from ._grid import Grid, read_intervals
from ._labels import encode_labels, join_classes, named_classes, positions, sorted_classes
from ._lone_rows import warn_of_lone_rows
from ._validation import (
    check_features,
    check_n_jobs,
    check_option,
    describe,
    is_whole,
    sample_size,
    weighted_rows,
)

_MAX_LISTED_BINS = 10**6


class HistogramClassifier(FrequencyRule):
    """Estimate the posterior by the class frequencies in each cell of a regular grid.

    Cells are half-open, and the last is closed. An inner edge is the double nearest its exact
    value. A point outside the bounds belongs to the nearest cell. Only occupied cells are stored.

    Parameters
    ----------
    n_bins : int, sequence of int, "auto" or "loo", default="auto"
        The number of bins along every feature, or a number for each, at most 10**15. "auto" is
        ceil(n ** (1 / (d + 2))) for n rows and d features. "loo" is the fewest bins of least
        leave-one-out loss among 1, 2, 3, 4, 6, 8, 11, 16, ... These end at min(n, 16384), or with
        the first that leaves most rows alone in their cells.
    bounds : (low, high), default=None
        The ends of the grid. Each is one number for all features, or a sequence with one for each.
        None takes the range of the sample.
    empty : {"prior", "uniform"}, default="prior"
        The estimate in an empty cell: the training class frequencies, or 1/K.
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
    n_bins_ : int or ndarray of shape (n_features,)
        The number of bins in use along each feature. An array if `n_bins` is a sequence.
    edges_ : ndarray of shape (n_features, `n_bins_` + 1), or list of ndarray
        The edges of the bins along each feature, computed on request for up to 10**6 bins. A list
        if `n_bins` is a sequence.
    loo_risks_ : dict of int to float
        The mean leave-one-out loss of each number of bins that "loo" tried. It is absent under any
        other `n_bins`, and once another batch or model has been added.

    References
    ----------
    L. Devroye, L. Györfi and G. Lugosi (1996). A Probabilistic Theory of Pattern Recognition.
    Springer.

    Examples
    --------
    >>> rule = HistogramClassifier(2, bounds=(0, 1)).fit([[0.1], [0.6], [0.9]], ["a", "a", "b"])
    >>> rule.predict_proba([[0.2], [0.5]])
    array([[1. , 0. ],
           [0.5, 0.5]])
    >>> rule.predict([[0.2], [0.5]]).tolist()
    ['a', 'b']
    """

    def __init__(
        self,
        n_bins: int | str | Sequence[int] | np.ndarray = "auto",
        *,
        bounds: Any = None,
        empty: str = "prior",
        n_jobs: int | None = None,
        classes: Any = None,
        loss: Any = None,
        ties: str = "last",
    ) -> None:
        self.n_bins = n_bins
        self.bounds = bounds
        self.empty = empty
        self.n_jobs = n_jobs
        self.classes = classes
        self.loss = loss
        self.ties = ties

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Count the training points by cell and by label.

        Parameters
        ----------
        X : array-like of shape (n_rows, n_features)
            The training points. Every value must be finite.
        y : array-like of shape (n_rows,)
            Their labels, of any one type that can be sorted.
        sample_weight : array-like of shape (n_rows,), optional
            Non-negative weights, which are added without rounding. A whole weight repeats its
            row, and zero drops it.

        Returns
        -------
        self : object
            The fitted classifier.

        Raises
        ------
        ValueError
            If the data or a parameter is invalid. The classifier is then left as it was.

        Warns
        -----
        UserWarning
            If there are at least 30 rows, and most are alone in their cells.
        """
        with self._all_or_nothing():
            rows, weights = self._count(X, y, sample_weight, self.classes, first=True)
            warn_of_lone_rows(self._grid, self._cells, rows, weights, self.n_jobs)
        return self

    def partial_fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        classes: Any = None,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """Add a batch of training points to the counts.

        The first batch fixes the grid, also under "auto" and "loo". So give numbers for `n_bins`
        and `bounds` to get the model that `fit` would give on all the rows.

        Parameters
        ----------
        X : array-like of shape (n_rows, n_features)
            The training points. Every value must be finite.
        y : array-like of shape (n_rows,)
            Their labels, of any one type that can be sorted.
        classes : sequence, optional
            Every label. Unless it is given, here or to the constructor, any batch may bring new
            labels.
        sample_weight : array-like of shape (n_rows,), optional
            Non-negative weights, which are added without rounding. A whole weight repeats its
            row, and zero drops it.

        Returns
        -------
        self : object
            The fitted classifier.

        Raises
        ------
        ValueError
            If the data or a parameter is invalid. The classifier is then left as it was.

        Warns
        -----
        UserWarning
            If the grid was chosen from the first batch alone.

        Examples
        --------
        >>> rule = HistogramClassifier(1, bounds=(0, 1))
        >>> rule.partial_fit([[0.1]], [0]).partial_fit([[0.2]], [1]).eta_hat([[0.5]])
        array([[0.5, 0.5]])
        """
        first = not self.__sklearn_is_fitted__()
        listed = self.classes if first else self._listed
        if listed is None:
            listed = classes
        elif classes is not None:
            given = sorted_classes(classes)
            known = named_classes(listed, given, "classes")
            if given.tolist() != known.tolist():
                raise ValueError(
                    f"classes is {describe(given)}, but was {describe(known)} before. "
                    "Give the same labels each time."
                )
        with self._all_or_nothing():
            self._count(X, y, sample_weight, listed, first=first)
            if not first and (self.bounds is None or isinstance(self.n_bins, str)):
                warnings.warn(
                    "The first batch fixed the grid, so this model may differ from one fitted on "
                    "all the rows. Set n_bins and bounds.",
                    stacklevel=2,
                )
        return self

    def merge(self, other: "HistogramClassifier") -> Self:
        """Combine two fitted models into a new one, exactly as if fitted on the rows of both.

        Parameters
        ----------
        other : HistogramClassifier
            A fitted model with the same grid, features, `loss`, `empty` and `ties`.

        Returns
        -------
        merged : HistogramClassifier
            The new model. Neither of the two is changed.

        Raises
        ------
        TypeError
            If `other` is not a `HistogramClassifier`.
        ValueError
            If the models differ in one of those settings.

        Examples
        --------
        >>> left = HistogramClassifier(1, bounds=(0, 1)).fit([[0.1]], ["a"])
        >>> right = HistogramClassifier(1, bounds=(0, 1)).fit([[0.2]] * 3, ["b"] * 3)
        >>> left.merge(right).eta_hat([[0.5]])
        array([[0.25, 0.75]])
        """
        if not isinstance(other, HistogramClassifier):
            raise TypeError(f"Cannot merge a {type(other).__name__}. Give a HistogramClassifier.")
        self._check_fitted()
        other._check_fitted()
        theirs = other._settings()
        for name, setting in self._settings().items():
            if setting != theirs[name]:
                raise ValueError(
                    f"Cannot merge models that differ in {name}. Fit both on the same features "
                    "with the same parameters, and set n_bins and bounds."
                )
        merged = copy.copy(self)
        merged._listed = other._listed if self._listed is None else self._listed
        merged._add(other._cells, other.classes_)
        for part in (self, other):
            shared = positions(part.classes_, merged.classes_, "A model")
            loss = merged._decision.loss
            if loss is not None and np.any(loss[np.ix_(shared, shared)] != part._decision.loss):
                raise ValueError("Cannot merge models that differ in loss. Give both the same.")
        if rules := {part.n_bins for part in (self, other) if isinstance(part.n_bins, str)}:
            warnings.warn(
                f"Each part's {'rows' if 'loo' in rules else 'size'} chose the bins, so this model "
                "may differ from one fitted on all the rows. Set n_bins.",
                stacklevel=2,
            )
        return merged

    def eta_hat(self, X: ArrayLike) -> np.ndarray:
        """Estimate the posterior by the class frequencies in the cell of each point.

        Parameters
        ----------
        X : array-like of shape (n_rows, n_features)
            The points at which to estimate or decide.

        Returns
        -------
        eta_hat : ndarray of shape (n_rows, n_classes)
            The frequencies, or in an empty cell the estimate that `empty` names. The columns
            follow `classes_`.

        Raises
        ------
        sklearn.exceptions.NotFittedError
            If `fit` has not been called.
        ValueError
            If `X` is not finite, or has other features than the training data.
        """
        return self._by_cell(frequencies, X)

    @property
    def edges_(self) -> Any:
        """The edges of the bins: a row for each feature, in a list if `n_bins` is a sequence."""
        self._check_fitted()
        most = max(self._grid.sizes)
        if most > _MAX_LISTED_BINS:  # A notebook asks for every attribute to show a model.
            raise AttributeError(f"edges_ is given for at most 10**6 bins, not {most}.")
        edges = self._grid.edges()
        return np.array(edges) if is_whole(self.n_bins_) else edges

    def _is_the_histogram_rule(self) -> bool:
        """Whether a study may apply the histogram rule's theory. A subclass may be another rule.

        The theory is for one number of bins, which the size of the sample alone decides.
        """
        is_set = self.n_bins == "auto" if isinstance(self.n_bins, str) else is_whole(self.n_bins)
        return (
            type(self) is HistogramClassifier and is_set and is_whole(vars(self).get("n_bins_", 1))
        )

    def _decide(self, X: ArrayLike) -> np.ndarray:
        return self._by_cell(self._decision, X)

    def _by_cell(self, answer: Callable[[np.ndarray], np.ndarray], X: ArrayLike) -> np.ndarray:
        """Apply `answer` to the counts of each row's cell, once a cell if cells are the fewer."""
        queries = self._check_queries(X)
        found = self._cells.find(self._grid, queries, self.n_jobs)
        counts = self._cells.counts
        if len(found) > len(counts):
            return answer(np.vstack([counts, self._empty_votes])).take(found, axis=0)
        votes = counts.take(found, axis=0, mode="clip")
        votes[found == len(counts)] = self._empty_votes
        return answer(votes)

    def _count(
        self, X: Any, y: Any, sample_weight: Any, listed: Any, *, first: bool
    ) -> tuple[np.ndarray, np.ndarray | None]:
        """Count a batch. Returns its rows of positive weight, and their weights."""
        check_option(self.empty, "empty", ("prior", "uniform"))
        check_n_jobs(self.n_jobs)
        X = check_features(self, X, reset=first)
        classes, codes = encode_labels(y, len(X), listed, self.n_jobs)
        X, codes, weights = weighted_rows(
            X, codes, sample_weight, self.n_jobs, allow_all_zero=not first
        )
        self._listed = listed
        if first:
            self._set_classes(classes, listed, y)
            self._set_grid(X, codes, weights)
        if len(X):
            cells = count_sample(self._grid, X, codes, len(classes), weights, self.n_jobs)
        else:
            cells = CellCounts(self._cells.keys[:0], np.zeros((0, len(classes)), np.int64))
        if first:
            self._set_cells(cells)
        else:
            self._add(cells, classes, y)
        return X, weights

    def _set_grid(self, X: np.ndarray, codes: np.ndarray, weights: np.ndarray | None) -> None:
        n_bins = read_bins(self.n_bins, X.shape[1], getattr(self, "feature_names_in_", ()))
        intervals = read_intervals(self.bounds, X)
        self.__dict__.pop("loo_risks_", None)
        if n_bins == "loo":
            sample = X, codes, len(self.classes_), weights
            n_bins, self.loo_risks_ = search_bins(
                intervals, *sample, decision=self._decision, empty=self.empty, n_jobs=self.n_jobs
            )
        elif isinstance(n_bins, str):
            n_bins = automatic_bins(sample_size(len(X), weights), X.shape[1])
        self._grid = Grid(n_bins, intervals)
        self.n_bins_: Any = n_bins if isinstance(n_bins, int) else np.array(n_bins)

    def _set_cells(self, cells: CellCounts) -> None:
        self._cells = cells
        totals = cells.counts.sum(axis=0)
        self._empty_votes = totals if self.empty == "prior" else np.ones_like(totals)

    def _add(self, cells: CellCounts, classes: np.ndarray, y: Any = None) -> None:
        if self._listed is None:
            joined = join_classes(self.classes_, classes)
        else:
            joined = sorted_classes(self._listed)
        old = self._cells.with_columns(positions(self.classes_, joined, "The model"), len(joined))
        new = cells.with_columns(positions(classes, joined, "The other model"), len(joined))
        self._set_classes(joined, self._listed, y)
        self._set_cells(old + new)
        self.__dict__.pop("loo_risks_", None)

    def _settings(self) -> dict[str, Any]:
        return {
            "the number of features": self.n_features_in_,
            "feature names": list(getattr(self, "feature_names_in_", ())),
            "n_bins": self._grid.sizes,
            "bounds": self._grid.intervals,
            "empty": self.empty,
            "ties": self._decision.ties,
            "loss": self._decision.loss is None,
        }
