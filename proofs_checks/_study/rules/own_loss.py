"""The loss that a classifier of `estimators` decides under, compared with that of the study.

A finite distribution's samples are labelled 0, ..., K - 1, whatever it calls its classes.
"""

from typing import Any

from sklearn.base import clone

from theory import Distribution
from theory._fitted import is_histogram
from theory._loss import Loss, as_loss
from theory._loss_labels import as_labels, is_frame


def is_ours(rule: Any) -> bool:
    """Whether `estimators` defines the rule's class, so that its `loss` and `classes` are known.

    A subclass from elsewhere could decide otherwise, and does not count.
    """
    return type(rule).__module__.startswith("estimators._")


def has_other_loss(rule: Any, loss: Loss, labels: list[Any]) -> bool:
    """Whether the rule is known to decide under a loss that is not this one, for these labels."""
    if not is_ours(rule) and not is_histogram(rule):
        return False
    try:
        return _own_loss(rule, labels) != loss
    except ValueError:  # Its loss is for other classes.
        return True


def for_samples(rule: Any, distribution: Distribution) -> Any:
    """The rule, or a copy whose parts from `estimators` name the classes as samples do."""
    labels, indices = list(distribution._labels), list(distribution._sample_labels)
    if set(labels) == set(indices) or not _parts_that_name(rule, labels):
        return rule
    copy = clone(rule)
    for part in _parts_that_name(copy, labels):
        loss = None if part.loss is None else _own_loss(part, labels)
        part.set_params(classes=indices, loss=loss)
    return copy


def _parts_that_name(rule: Any, labels: list[Any]) -> list[Any]:
    parts = [rule, *rule.get_params().values()] if hasattr(rule, "get_params") else []
    return [part for part in parts if is_ours(part) and _names(part, labels)]


def _names(rule: Any, labels: list[Any]) -> bool:
    if getattr(rule, "classes", None) is not None:
        return set(as_labels(rule.classes)) == set(labels)
    if not is_frame(getattr(rule, "loss", None)):
        return False
    columns = as_labels(rule.loss.columns)
    return all(label in columns or str(label) in columns for label in labels)


def _own_loss(rule: Any, labels: list[Any]) -> Loss:
    """A rule's loss in the order of `labels`. A plain matrix follows the rule's own `classes`."""
    if rule.loss is None or (rule.classes is None and is_frame(rule.loss)):
        return as_loss(rule.loss, labels)
    listed = sorted(labels) if rule.classes is None else as_labels(rule.classes)
    if set(listed) != set(labels):
        raise ValueError(f"classes is {listed}, but the distribution has {labels}.")
    matrix, order = as_loss(rule.loss, listed), [listed.index(label) for label in labels]
    return tuple(tuple(matrix[true][predicted] for predicted in order) for true in order)
