"""The Bayes decision of any model's estimate."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone, is_regressor
from sklearn.dummy import DummyClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.utils import Tags, get_tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import validate_data

from ._base import PlugInRule
from ._labels import encode_labels, join_classes, positions, sorted_classes


def _estimates_probabilities(rule: "PlugInClassifier") -> bool:
    return hasattr(rule.estimator, "predict_proba")


class PlugInClassifier(PlugInRule):
    """Take the Bayes decision of another model's estimate of the posterior.

    X goes to that model untouched, so it may be whatever the model accepts.

    Parameters
    ----------
    estimator : regressor, or classifier with `predict_proba`
        A regressor is fitted to each class's indicator; with two classes, to the second's alone.
        A `FrozenEstimator` is used as it is.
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
    estimators_ : list of estimators
        The fitted classifier, or the fitted regressors in class order.

    Examples
    --------
    >>> from sklearn.frozen import FrozenEstimator
    >>> from sklearn.linear_model import LogisticRegression
    >>> X, y = [[0], [1], [2], [3]], ["well", "well", "ill", "ill"]
    >>> model = FrozenEstimator(LogisticRegression().fit(X, y))
    >>> rule = PlugInClassifier(model, classes=["well", "ill"], loss=[[0, 1], [3, 0]]).fit(X, y)
    >>> rule.predict(X).tolist()
    ['well', 'ill', 'ill', 'ill']
    """

    def __init__(
        self, estimator: Any, *, classes: Any = None, loss: Any = None, ties: str = "last"
    ) -> None:
        self.estimator = estimator
        self.classes = classes
        self.loss = loss
        self.ties = ties

    def fit(self, X: Any, y: ArrayLike, **fit_params: Any) -> Self:
        """Fit clones of the estimator, passing on `fit_params` such as `sample_weight`."""
        if isinstance(self.estimator, type) or not (
            _estimates_probabilities(self)
            or (hasattr(self.estimator, "__sklearn_tags__") and is_regressor(self.estimator))
        ):
            raise ValueError(
                f"estimator is {self.estimator!r}. Give an instance of a regressor, or of a "
                "classifier with predict_proba; CalibratedClassifierCV adds that method."
            )
        with self._all_or_nothing():
            validate_data(self, X, y, skip_check_array=True)
            classes, codes = encode_labels(y, _count_rows(X), self.classes)
            if _estimates_probabilities(self):
                self._fit_classifier(X, classes, codes, fit_params)
            else:
                self._fit_regressors(X, classes, codes, fit_params)
        return self

    def eta_hat(self, X: Any) -> np.ndarray:
        """The model's estimate, of shape (n_rows, n_classes). A regressor's may leave [0, 1]."""
        self._check_fitted()
        if self._columns is None:
            eta = self._regress(X)
        else:
            known = self.estimators_[0].predict_proba(X)
            eta = np.zeros((len(known), len(self.classes_)))
            eta[:, self._columns] = known
        # After the model, whose message is the more helpful; not every model checks, though.
        validate_data(self, X, reset=False, skip_check_array=True)
        if not np.isfinite(eta).all():
            row = np.argmin(np.isfinite(eta).all(axis=1))
            raise ValueError(
                f"{type(self.estimator).__name__} estimated {eta[row].tolist()} for row {row}. "
                "No decision follows from NaN or infinity: check that row and the model."
            )
        return eta

    @available_if(_estimates_probabilities)
    def predict_proba(self, X: Any) -> np.ndarray:
        """The same as `eta_hat`. It exists only when the estimator has `predict_proba`."""
        return self.eta_hat(X)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        if hasattr(self.estimator, "__sklearn_tags__") and not isinstance(self.estimator, type):
            inner = get_tags(self.estimator)
            tags.input_tags = inner.input_tags
            tags.non_deterministic = inner.non_deterministic
            if inner.classifier_tags is not None:
                tags.classifier_tags.multi_class = inner.classifier_tags.multi_class
        return tags

    def _fit_classifier(
        self, X: Any, classes: np.ndarray, codes: np.ndarray, fit_params: dict[str, Any]
    ) -> None:
        frozen = isinstance(self.estimator, FrozenEstimator)
        if frozen and self.classes is None:
            self._set_classes(join_classes(sorted_classes(self.estimator.classes_), classes), None)
        else:
            self._set_classes(classes, self.classes)
        if not frozen and codes.min() == codes.max():
            # Many classifiers refuse a sample of one class, whose estimate is plain.
            model = DummyClassifier().fit(X, classes[codes])
        else:
            model = clone(self.estimator).fit(X, classes[codes], **fit_params)
        self.estimators_ = [model]
        self._columns: np.ndarray | None = positions(
            np.asarray(model.classes_), self.classes_, "The estimator"
        )

    def _fit_regressors(
        self, X: Any, classes: np.ndarray, codes: np.ndarray, fit_params: dict[str, Any]
    ) -> None:
        self._set_classes(classes, self.classes)
        self._columns = None
        if isinstance(self.estimator, FrozenEstimator):
            self.estimators_ = [self.estimator]
            return
        self.estimators_ = [
            clone(self.estimator).fit(X, (codes == code).astype(np.float64), **fit_params)
            for code in ([1] if len(classes) == 2 else range(len(classes)))
        ]

    def _regress(self, X: Any) -> np.ndarray:
        eta = np.column_stack([model.predict(X) for model in self.estimators_]).astype(np.float64)
        n_classes = len(self.classes_)
        if (eta.shape[1], n_classes) == (1, 2):
            return np.hstack([1 - eta, eta])
        if eta.shape[1] != n_classes:
            raise ValueError(
                f"The regressor predicts {eta.shape[1]} columns, but there are {n_classes} "
                "classes. Give one that predicts each class's indicator, in sorted order."
            )
        return eta


def _count_rows(X: Any) -> int:
    shape = getattr(X, "shape", None) or (
        (len(X),) if hasattr(X, "__len__") else np.asarray(X).shape
    )
    if not shape or not shape[0]:
        raise ValueError("X has no rows. Give at least one sample.")
    return shape[0]
