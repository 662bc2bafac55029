"""The mean loss as a scikit-learn scorer."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._labels import encode_labels, join_classes, positions, sorted_classes
from ._loss import exact_loss
from ._validation import check_weights


def loss_scorer(loss: Any = None, *, classes: Any = None) -> "_LossScorer":
    """A scorer for `scoring=`: minus the mean loss of any classifier, so that greater is better.

    Parameters
    ----------
    loss : array-like or DataFrame of shape (n_classes, n_classes), default=None
        Indexed [true, predicted]. None is the 0-1 loss.
    classes : sequence, default=None
        The labels of a plain matrix, in its order. By default they are the classifier's
        `classes_` and the labels being scored, sorted.

    Examples
    --------
    >>> from estimators import KNNClassifier
    >>> rule = KNNClassifier(1).fit([[0], [1]], ["ill", "well"])
    >>> loss_scorer([[0, 9], [1, 0]])(rule, [[0], [1]], ["ill", "ill"])
    -4.5
    """
    return _LossScorer(loss, classes)


@dataclass(frozen=True, eq=False)
class _LossScorer:
    loss: Any
    classes: Any

    def __call__(
        self, estimator: Any, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> float:
        predictions = estimator.predict(X)
        n_rows = len(predictions)
        weights = check_weights(sample_weight, n_rows)
        if self.classes is None:
            seen, _ = encode_labels(y, n_rows, discrete=False)
            classes = join_classes(sorted_classes(estimator.classes_), seen)
        else:
            classes = sorted_classes(self.classes)
            positions(np.asarray(estimator.classes_), classes, "The classifier")
        true, predicted = (encode_labels(v, n_rows, classes)[1] for v in (y, predictions))
        if weights is not None:
            weights = weights / weights.max()
        if self.loss is None:
            return 0.0 - float(np.average(true != predicted, weights=weights))
        loss = exact_loss(self.loss, classes, self.classes)
        confusion = np.bincount(true * len(classes) + predicted, weights, loss.size)
        shares = np.array([Fraction(share) for share in confusion.tolist()])
        return float(-(shares @ loss.ravel()) / shares.sum())

    def _accept_sample_weight(self) -> bool:
        # GridSearchCV.fit(sample_weight=...) asks its scorer this before it weights the scores.
        return True
