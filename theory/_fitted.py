"""The decisions and the risk of a fitted rule, which is anything with `predict`."""

import reprlib
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, Protocol, TypeGuard

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._cells import cell_probabilities
from ._distribution import Distribution, Estimate
from ._loss import Loss, largest
from ._loss_labels import Classes, as_labels
from ._numbers import Floats
from ._rows import in_blocks

_POINTS = 100_000
# The most cells to integrate over. The second limit is for a grid that depends on the sample, which
# is integrated again for every fit. The unit cube's grid is integrated only once.
_MOST_CELLS, _MOST_OWN_CELLS = 100_000, 5000
_ACCURACY = 1e-11  # of a sum over cells, as a share of the largest loss


class HistogramRule(Protocol):
    """A classifier that predicts, in each cell of a regular grid, from the cell's class counts.

    Such a rule is scored exactly, one cell at a time, and a study sets its expected risk and proved
    bounds beside it. Those would be wrong for any other rule, so having these attributes is not
    enough: the class must also vouch for the instance, by `_is_the_histogram_rule`. It may do so
    only if every feature has the same number of bins, and so has every sample of one size.
    The attributes mean what they do in `estimators.HistogramClassifier`.
    """

    bounds: Any
    classes: Any
    loss: Any
    empty: str
    ties: str
    n_bins_: int

    @property
    def edges_(self) -> np.ndarray: ...

    def predict(self, X: Any) -> np.ndarray: ...

    def _is_the_histogram_rule(self) -> bool: ...


def is_histogram(rule: Any) -> TypeGuard[HistogramRule]:
    # The class is asked, since a wrapper may pass on attributes and still predict otherwise.
    return hasattr(type(rule), "_is_the_histogram_rule") and rule._is_the_histogram_rule()


def has_unit_grid(rule: HistogramRule) -> bool:
    """Whether a histogram's cells are those that divide the unit cube."""
    if rule.bounds is None:
        return False
    low, high = rule.bounds
    return bool(np.all(np.equal(low, 0)) and np.all(np.equal(high, 1)))


def cell_table(
    distribution: Distribution, n_bins: int, rule: HistogramRule | None = None
) -> Floats | None:
    """P(X in cell, Y = k), of shape (n_cells, n_classes); None if it is not known.

    The cells are those of a fitted histogram, or else those of the unit cube.
    """
    if n_bins**distribution.n_features > (_MOST_CELLS if rule is None else _MOST_OWN_CELLS):
        return None
    edges = None if rule is None else rule.edges_
    try:
        return cell_probabilities(distribution, n_bins, exact=False, edges=edges)
    except ValueError:
        return None


def cost_on_cells(rule: HistogramRule, costs: Floats, classes: Classes) -> float:
    """The total of the costs that the rule chooses, given a row for each cell of `cell_table`."""
    edges, cells, n_bins = rule.edges_, np.arange(len(costs)), int(rule.n_bins_)
    features = np.arange(len(edges))
    bins = cells[:, None] // n_bins ** features[::-1] % n_bins
    centres = (edges[features, bins] + edges[features, bins + 1]) / 2
    return float(costs[cells, class_indices(rule.predict(centres), classes, "predict(X)")].sum())


def predictions(rule: Any, X: Any) -> NDArray[Any]:
    """A label for each row. The rule is given copies, since it may change its input."""

    def ask(rows: Any) -> NDArray[Any]:
        labels = np.asarray(rule.predict(rows))
        if labels.shape != (rows.shape[0],):
            raise ValueError(
                f"predict(X) has shape {labels.shape} for {rows.shape[0]} rows. "
                "Return one label a row."
            )
        return labels

    return in_blocks(ask, X)


def class_indices(labels: ArrayLike, classes: Classes, source: str) -> NDArray[np.intp]:
    """The position of each label among the classes. `source` names the labels in an error."""
    given, known = np.asarray(labels), as_labels(classes)
    indices = np.full(given.shape, -1, dtype=np.intp)
    for index, label in enumerate(known):
        indices[given == label] = index
    if (indices < 0).any():
        expected = f"0 to {len(known) - 1}" if known == list(range(len(known))) else known
        raise ValueError(
            f"{source} holds {given[indices < 0].tolist()[0]!r}, but the classes are {expected}. "
            "Return the labels that were given to fit."
        )
    return indices


def labels_in_use(distribution: Distribution, seen: Iterable[Any]) -> list[Any]:
    """What a rule that knows these labels calls the classes: as samples do, or as a table does."""
    sampled, own, known = list(distribution._sample_labels), list(distribution._labels), set(seen)
    if set(own) == set(sampled) or not known <= set(own):
        return sampled
    if known <= set(sampled) and any(own.index(x) != sampled.index(x) for x in known):
        raise ValueError(
            f"The classifier knows only the labels {sorted(as_labels(known))}, which could be "
            f"among the classes {own} or among their positions {sampled}. Give it a classes_ that "
            "lists every label."
        )
    return own


def risk_of(distribution: Distribution, rule: Any, loss: Loss, rng: Any) -> Estimate:
    """What `Distribution.estimate_risk` returns."""
    if isinstance(rule, type) or not hasattr(rule, "predict"):
        raise ValueError(
            f"classifier is {reprlib.repr(rule)}. Give a fitted classifier, or any object with a "
            "predict method."
        )
    matrix = np.array(loss, dtype=float)
    # The rule may have been fitted to `sample` with this very seed.
    generator = np.random.default_rng(np.random.default_rng(rng).integers(2**63, size=4))

    def conditional_risks(X: Any, posterior: Floats) -> Floats:
        labels = predictions(rule, X)
        classes = labels_in_use(distribution, getattr(rule, "classes_", labels))
        return (posterior * matrix.T[class_indices(labels, classes, "predict(X)")]).sum(axis=1)

    if distribution._support or not distribution._domain:
        return distribution._average(conditional_risks, loss, n=_POINTS, rng=generator)
    if is_histogram(rule) and getattr(rule, "n_features_in_", 0) == distribution.n_features:
        table = cell_table(distribution, int(rule.n_bins_), None if has_unit_grid(rule) else rule)
        if table is not None:
            risk = cost_on_cells(rule, table @ matrix, distribution._labels)
            return Estimate(risk, _ACCURACY * largest(loss), "quadrature")
    best = _bayes_risk(distribution, loss)
    if best.method == "monte carlo":
        return distribution._average(conditional_risks, loss, n=_POINTS, rng=generator)
    # The excess over the Bayes rule varies far less than the risk does, and is never negative.
    excess = distribution._average(
        lambda X, eta: np.maximum(conditional_risks(X, eta) - (eta @ matrix).min(axis=1), 0),
        loss,
        n=_POINTS,
        rng=generator,
    )
    return Estimate(best.value + excess.value, best.error + excess.error, excess.method)


@lru_cache(maxsize=16)
def _bayes_risk(distribution: Distribution, loss: Loss) -> Estimate:
    return distribution._estimate_bayes_risk(loss)
