"""The mean loss as a scikit-learn scorer."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.metadata_routing import MetadataRequest

from ._labels import encode_labels, join_classes, named_classes, positions, sorted_classes
from ._loss import categories, cost_if_right, exact_loss, warn_of_other_order
from ._validation import check_weights


def loss_scorer(loss: Any = None, *, classes: Any = None) -> "_LossScorer":
    """Make a scorer that gives minus the mean loss of any classifier, so that greater is better.

    Give it to any search, whose default is accuracy and ignores the loss. To tune k or the number
    of bins alone, ``n_neighbors="loo"`` and ``n_bins="loo"`` are far quicker.

    Parameters
    ----------
    loss : array-like or DataFrame of shape (n_classes, n_classes), default=None
        The cost of each decision, indexed [true, predicted]. None is the 0-1 loss. A frame is
        matched by its labels. A plain matrix follows `classes`, or else the sorted labels.
    classes : sequence, default=None
        The labels of a plain matrix, in its order. By default they are the classifier's
        `classes_` and the labels being scored, sorted.

    Returns
    -------
    scorer : callable
        ``scorer(estimator, X, y, sample_weight=None)``. Under metadata routing it requests
        `sample_weight`, until its `set_score_request` says otherwise.

    Examples
    --------
    >>> from estimators import KNNClassifier
    >>> rule = KNNClassifier(1).fit([[0], [1]], ["ill", "well"])
    >>> loss_scorer([[0, 9], [1, 0]])(rule, [[0], [1]], ["ill", "ill"])
    -4.5
    """
    return _LossScorer(loss, classes)


@dataclass(eq=False)
class _LossScorer:
    """Like a scorer from `make_scorer`, except that it also asks the classifier for its classes."""

    loss: Any
    classes: Any
    weight_request: bool | str | None = field(default=True, repr=False)

    # TunedThresholdClassifierCV builds a scorer of its own from these two and `_score_func`.
    _sign: ClassVar[int] = 1
    _kwargs: ClassVar[dict[str, Any]] = {}

    def __call__(
        self, estimator: Any, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> float:
        return self._score_labels(y, estimator.predict(X), sample_weight, estimator)

    def set_score_request(self, *, sample_weight: bool | str | None) -> Self:
        """Under metadata routing, take weights (the default), refuse them, or take an alias."""
        self.weight_request = sample_weight
        return self

    def get_metadata_routing(self) -> MetadataRequest:
        request = MetadataRequest(owner="loss_scorer")
        request.score.add_request(param="sample_weight", alias=self.weight_request)
        return request

    _get_metadata_request = get_metadata_routing  # The name that scikit-learn 1.8 asks for.

    def _accept_sample_weight(self) -> bool:
        # GridSearchCV.fit(sample_weight=...) asks its scorer this before it weights the scores.
        return True

    def _score_func(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> float:
        return self._score_labels(y_true, y_pred, sample_weight, None)

    def _score_labels(self, y: Any, predictions: Any, sample_weight: Any, estimator: Any) -> float:
        n_rows = len(predictions)
        weights = check_weights(sample_weight, n_rows)
        seen, true = encode_labels(y, n_rows, discrete=False)
        given, predicted = encode_labels(predictions, n_rows, discrete=False)
        known = given if estimator is None else sorted_classes(estimator.classes_)
        if self.classes is None:
            classes = join_classes(known, seen)
        else:
            classes = named_classes(self.classes, seen, "classes", may_name_more=True)
            positions(known, classes, "The classifier")
        true = positions(seen, classes, "y")[true]
        predicted = positions(given, classes, "The prediction")[predicted]
        if weights is not None:
            weights = weights / weights.max()
        if self.loss is None:
            return 0.0 - float(np.average(true != predicted, weights=weights))
        if estimator is None and len(classes) == 1:
            return float(-cost_if_right(self.loss, classes))
        loss = exact_loss(self.loss, classes, self.classes)
        if self.classes is None:
            warn_of_other_order(self.loss, classes, categories(y), "y's categories")
            for name in ("classes", "classes_"):
                order = getattr(estimator, name, None)
                warn_of_other_order(self.loss, classes, order, f"the classifier's {name}")
        confusion = np.bincount(true * len(classes) + predicted, weights, loss.size)
        shares = np.array([Fraction(share) for share in confusion.tolist()])
        return float(-(shares @ loss.ravel()) / shares.sum())
