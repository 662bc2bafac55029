"""The distributions that a user gives an audit, and what the classifier calls their classes."""

import reprlib
import warnings
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from proofs_checks._audit.subject.costs import Costs
from proofs_checks._measuring.arguments import check_distribution
from proofs_checks._running.seeds import derive_seed
from theory import Distribution
from theory._fitted import class_indices
from theory._loss_labels import is_frame

_ROWS = 500


def read_distributions(given: Any) -> dict[str, Distribution]:
    if given is None:
        return {}
    if not isinstance(given, Mapping) or not given:
        raise ValueError(
            f"distributions is {reprlib.repr(given)}. Give a dict from names to distributions, "
            "such as {'sine': theory.named('sine')}."
        )
    for name, distribution in given.items():
        if not isinstance(name, str) or not name:
            raise ValueError(f"A distribution is named {name!r}. Name each with a string.")
        check_distribution(distribution, f"The distribution {name!r}")
    return dict(given)


def own_labels(distribution: Distribution | None) -> NDArray[Any] | None:
    """The names of its classes, unless they are only 0, ..., K - 1."""
    if distribution is None or distribution._labels == tuple(range(distribution.n_classes)):
        return None
    return np.array(distribution._labels)


def labels_of(distribution: Distribution, costs: Costs) -> NDArray[Any]:
    """What the classifier is to call each class: its own labels stand for 0, ..., K - 1."""
    if own_labels(distribution) is None and costs.labels is not None:
        return costs.labels
    return np.array(distribution._labels)


def labelled_sample(
    distribution: Distribution, labels: NDArray[Any], n: int, seed: int
) -> tuple[Any, NDArray[Any]]:
    X, y = distribution.sample(n, rng=seed)
    return X, labels[class_indices(y, distribution._sample_labels, "y")]


def stand_in(distributions: Iterable[Distribution]) -> Distribution | None:
    """The first that stands for a user's data. A rule made for those may refuse any others."""
    return next((each for each in distributions if each._domain is None), None)


def contract_data(
    distribution: Distribution, costs: Costs, seed: int
) -> tuple[Any, NDArray[Any]] | None:
    """A sample on which to check the contracts, if it fits the loss and has two classes."""
    labels = labels_of(distribution, costs)
    if {len(labels), costs.n_classes or len(labels)} != {distribution.n_classes}:
        return None
    X, y = labelled_sample(distribution, labels, _ROWS, derive_seed(seed, "data"))
    return (X, y) if len(np.unique(y)) > 1 else None


def warn_of_order(distributions: Mapping[str, Distribution], loss: Any, costs: Costs) -> None:
    """A study would read a plain matrix in the distribution's order, and an audit does not."""
    if loss is None or is_frame(loss):
        return
    for name, distribution in distributions.items():
        labels = own_labels(distribution)
        matrix = None if labels is None else costs.matrix(labels.tolist())
        if matrix is not None and (matrix != np.array(loss, dtype=float)).any():
            warnings.warn(
                f"loss is read in the classifier's order of the classes, and {name!r} lists them "
                f"as {list(distribution._labels)}. Sort those, or give a labelled frame.",
                UserWarning,
                stacklevel=4,
            )
