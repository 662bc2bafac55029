"""A distribution that is given by two functions in plain Python."""

import re
import reprlib
from collections.abc import Callable, Iterable
from copy import deepcopy
from functools import partial
from math import prod
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._distribution import Distribution, Estimate, Support, draw_labels, least_cost
from ._loss import Loss
from ._loss_labels import as_labels
from ._numbers import Floats
from ._rows import as_rows, column_names, in_blocks, take
from ._smoothness import read_smoothness

_PROBE = 101  # rows that the constructor tries. An odd number shows a sampler that draws in halves.
_ROUNDING = 3e-5  # of probabilities that were computed in single precision


class SimulatedDistribution(Distribution):
    """A distribution on any domain, given by a sampler and a posterior in plain Python.

    A classifier gets the rows as `draw` returns them, and the labels of `classes`. The distribution
    pickles if the two functions do, and workers can be sent any function.

    Parameters
    ----------
    eta : callable
        ``eta(X)`` gives P(Y = k | x) for each row of what `draw` returns: shape (n, K), or (n,) for
        the second of two classes. A frame is matched to the classes if its columns name them.
    draw : callable
        ``draw(n, rng)`` gives n independent points, using only the NumPy Generator `rng`: an array,
        a data frame or a sparse matrix. Numbers of shape (n,) reach a classifier as one column.
    classes : sequence of K labels, optional
        The labels of the columns of `eta`, which a plain loss matrix follows too. The default is
        0, ..., K - 1.
    smoothness : tuple of (L, alpha), optional
        A Hölder constant and exponent of `eta`. It is tested on a sample, and not proved.

    Attributes
    ----------
    classes : tuple of K labels
        The labels that `sample` gives.

    Raises
    ------
    ValueError
        Here or at any later use, if a function raises or returns what is described otherwise above.
        The message names the function.

    Examples
    --------
    >>> coin = SimulatedDistribution(lambda x: x, lambda n, rng: rng.random(n), classes=["a", "b"])
    >>> coin.sample(3, rng=0)[1]
    array(['a', 'b', 'a'], dtype='<U1')
    >>> estimate = coin.estimate_bayes_risk()
    >>> abs(estimate.value - 1 / 4) < estimate.error < 0.002
    True
    """

    _eta_name = "eta"

    def __init__(
        self,
        eta: Callable[[Any], ArrayLike],
        draw: Callable[[int, np.random.Generator], Any],
        *,
        classes: Iterable[Any] | None = None,
        smoothness: tuple[Any, Any] | None = None,
    ) -> None:
        for name, function in (("eta(X)", eta), ("draw(n, rng)", draw)):
            if not callable(function):
                raise ValueError(f"{name} is {reprlib.repr(function)}. Give a function.")
        self._posterior, self._draw = eta, draw
        self._text = f"SimulatedDistribution({_name(eta, 'eta')}, {_name(draw, 'draw')})"
        first = _call(draw, "draw(n, rng)", _PROBE, np.random.default_rng(0))
        X = as_rows(first, "draw(n, rng)")
        self._as_flat: Any = None  # What turns the one column back into what `draw` gave.
        if len(X.shape) > len(np.shape(first)):
            self._as_flat = np.asanyarray if isinstance(first, list | np.ndarray) else type(first)
        self._shape, self._columns = tuple(X.shape[1:]), column_names(X)
        self.n_features = prod(self._shape)
        X = self._drawn(_PROBE, np.random.default_rng(0))
        shape = self._ask(X)[0].shape
        self.classes = _read_classes(classes, max(shape[1], 2) if len(shape) == 2 else 2)
        self.n_classes = len(self.classes)
        self._check_draw()
        self._check_eta(X)
        self._smoothness = read_smoothness(smoothness, self)

    @classmethod
    def from_model(cls, model: Any, X: Any) -> Self:
        """Data like your own with a known truth: the rows of a table, and a model's probabilities.

        Rows are drawn with replacement, so every risk is an exact sum over the table. A sample that
        is as large as the table holds most of its rows, and a rule can then memorise them.

        Parameters
        ----------
        model : estimator
            A fitted classifier or pipeline. Its `predict_proba` is the true posterior, and its
            `classes_` are the labels. Later changes to it have no effect.
        X : array-like, data frame or sparse matrix of shape (n, d)
            The rows, in the form that the model takes.

        Returns
        -------
        SimulatedDistribution
            Its samples keep the table's columns and their types.

        Raises
        ------
        ValueError
            If `X` is no table, or the model does not give probabilities for its rows.

        Examples
        --------
        >>> from sklearn.dummy import DummyClassifier
        >>> model = DummyClassifier().fit([[0]] * 4, ["ill", "well", "well", "well"])
        >>> like_mine = SimulatedDistribution.from_model(model, [[0], [1]])
        >>> like_mine.classes, like_mine.estimate_bayes_risk().value
        (('ill', 'well'), 0.25)
        """
        if isinstance(model, type) or not hasattr(model, "predict_proba"):
            raise ValueError(
                f"model is {reprlib.repr(model)}. Give a fitted classifier with predict_proba."
            )
        table, model = take(as_rows(X, "X")), deepcopy(model)
        if not (n := table.shape[0]):
            raise ValueError("X has no rows. Give the table that the model was fitted on.")
        own = cls.__new__(cls)
        own._eta_name = "model.predict_proba"
        classes = getattr(model, "classes_", None)
        SimulatedDistribution.__init__(
            own, model.predict_proba, partial(_resample, table), classes=classes
        )
        own._support = Support(table, np.full(n, 1 / n), in_blocks(own._eta, table))
        own._text = f"SimulatedDistribution.from_model({type(model).__name__}, {n:,} rows)"
        return own

    @property
    def _labels(self) -> tuple[Any, ...]:
        return self.classes

    _sample_labels = _labels

    @property
    def _functions(self) -> tuple[Any, ...]:
        return super()._functions + (() if self._support else (self._posterior, self._draw))

    def _share_seen(self, n: int) -> float:
        return 1 - (1 - float(self._support.masses[0])) ** n if self._support else 0.0

    def _read_points(self, X: Any, name: str = "X") -> Any:
        rows = as_rows(X, name)
        if self._columns is None and column_names(rows):
            rows = np.asarray(rows)
        if self._columns != column_names(rows):
            raise ValueError(
                f"{name} has the columns {column_names(rows)}. Give a data frame with the columns "
                f"{self._columns}, in that order."
            )
        if tuple(rows.shape[1:]) != self._shape:
            raise ValueError(
                f"{name} has shape {tuple(rows.shape)}. Give one row for each point, each of shape "
                f"{self._shape}."
            )
        return rows

    def _drawn(self, n: int, rng: np.random.Generator) -> Any:
        X = self._read_points(_call(self._draw, "draw(n, rng)", n, rng), f"draw({n}, rng)")
        if X.shape[0] != n:
            raise ValueError(f"draw({n}, rng) has {X.shape[0]} rows. Return n rows.")
        return X

    def _ask(self, X: Any) -> tuple[Floats, Any]:
        """What the user's posterior says of a copy of the rows: in floats, and as it came."""
        name, copy = f"{self._eta_name}(X)", take(X)
        answer = _call(self._posterior, name, self._as_flat(copy[:, 0]) if self._as_flat else copy)
        try:
            values = np.asarray(answer)
            if values.dtype.kind not in "biufO" or answer is None:
                raise TypeError
            return values.astype(np.float64), answer
        except (TypeError, ValueError) as error:
            raise ValueError(
                f"{name} is {reprlib.repr(answer)}. Return an array of probabilities."
            ) from error

    def _eta(self, X: Any) -> Floats:
        n, K, name = X.shape[0], self.n_classes, f"{self._eta_name}(X)"
        if not n:
            return np.empty((0, K))
        given, answer = self._ask(X)
        posterior = given
        if K == 2 and given.shape in ((n,), (n, 1)):
            posterior = np.column_stack([1 - given, given])
        if posterior.shape != (n, K):
            raise ValueError(
                f"{name} has shape {given.shape}, for {n} rows and the classes "
                f"{list(self.classes)}. Return shape {(n, K)}{f' or ({n},)' * (K == 2)}."
            )
        posterior = posterior[:, _column_order(answer, self.classes, name)]
        totals = np.where(posterior >= -_ROUNDING, posterior, np.nan).sum(axis=1)
        is_valid = abs(totals - 1) <= _ROUNDING
        if not is_valid.all():
            row = int(is_valid.argmin())
            raise ValueError(
                f"{name} is {given[row].tolist()} at {_show(X, row)}. Return probabilities, which "
                "lie in [0, 1] and total 1 over the classes."
            )
        posterior = np.maximum(posterior, 0)
        return posterior / posterior.sum(axis=1, keepdims=True)

    def _sample(self, n: int, rng: np.random.Generator) -> tuple[Any, NDArray[Any]]:
        if self._support:
            rows = rng.integers(len(self._support.masses), size=n)
            X, posterior = take(self._support.points, rows), self._support.posteriors[rows]
        else:
            X = self._drawn(n, rng)
            posterior = self._eta(X)
        return X, np.array(self.classes)[draw_labels(posterior, rng)]

    def _estimate_bayes_risk(self, loss: Loss) -> Estimate:
        # One large cost does not widen the error: the best decision costs at most the safest.
        least, span = least_cost(loss), min(map(max, zip(*loss, strict=True))) - min(map(min, loss))
        return self._average(lambda _, posterior: least(posterior), loss, span=float(span))

    def _check_draw(self) -> None:
        """Seeds, caches and every stated error rest on rows that come from `rng` alone."""
        samples = [self._drawn(_PROBE, np.random.default_rng(seed)) for seed in (0, 0, 1, 2, 3)]
        first, again, *others = ([_cells(X, row) for row in range(_PROBE)] for X in samples)
        if first != again:
            raise ValueError(
                "draw(n, rng) gave two samples for one seed. Draw with rng alone, as in "
                "rng.normal(size=n), and not with np.random or another generator."
            )
        if len(set(first)) > 1 and all(other == first for other in others):
            raise ValueError(
                "draw(n, rng) gave one sample for different seeds. Draw independent rows with "
                "rng, as in rng.normal(size=n)."
            )

    def _check_eta(self, X: Any) -> None:
        rows = np.arange(_PROBE)[::-3]
        whole, part = self._eta(X)[rows], self._eta(take(X, rows))
        if (gaps := abs(whole - part).max(axis=1)).max() > _ROUNDING:
            at = gaps.argmax()
            raise ValueError(
                f"{self._eta_name}(X) is {whole[at].tolist()} and then {part[at].tolist()} at "
                f"{_show(X, rows[at])}. Let it depend on that row alone, and not on the other "
                "rows or on chance."
            )

    def _describe(self) -> str:
        return self._text

    def _latex(self) -> str:
        return r"X \sim \text{the rows of a table}" if self._support else super()._latex()


def _resample(table: Any, n: int, rng: np.random.Generator) -> Any:
    return take(table, rng.integers(table.shape[0], size=n))


def _name(function: Any, role: str) -> str:
    return str(getattr(function, "__name__", role)).replace("<lambda>", role)


def _call(function: Callable[..., Any], name: str, *arguments: Any) -> Any:
    try:
        return function(*arguments)
    except Exception as error:
        raise ValueError(f"{name} raised {type(error).__name__}: {error}") from error


def _column_order(answer: Any, classes: tuple[Any, ...], name: str) -> list[int]:
    """Where each class stands in an answer. Names that are not those of classes mean nothing."""
    order, labels = list(range(len(classes))), list(map(str, classes))
    given = column_names(answer) or [getattr(answer, "name", None)]
    if given == order:  # pandas may have numbered them itself
        if sorted(classes) != order or list(classes) == order:
            return order
        raise ValueError(
            f"{name} has the columns {given}, which could be positions or the classes "
            f"{list(classes)}. Return an array, or sort the classes."
        )
    names = [str(classes[classes.index(x)] if x in classes else x) for x in as_labels(given)]
    if sorted(names) == sorted(labels):
        return list(map(names.index, labels))
    # A lone column is the second class's. A number may be the name that it had as a feature.
    if set(names) & set(labels) and (len(names) > 1 or given == labels[:1]):
        raise ValueError(
            f"{name} has the columns {given}, and the classes are {list(classes)}. Name one column "
            "for each class, or return the probability of the second of two."
        )
    return order


def _cells(X: Any, row: int) -> str:
    """The values of one row, as text in which NaN equals NaN and an object has no address."""
    one = take(X, [row])
    one = one.toarray() if hasattr(one, "toarray") else one
    values = list(one.row(0)) if hasattr(one, "iter_rows") else np.asarray(one).tolist()[0]
    return re.sub(r" at 0x\w+", "", repr(values))


def _show(X: Any, row: int) -> str:
    text = _cells(X, row)
    return f"the row {text[:200]}{'...' * (len(text) > 200)}"


def _read_classes(classes: Any, n_columns: int) -> tuple[Any, ...]:
    if classes is None:
        return tuple(range(n_columns))
    is_list = isinstance(classes, Iterable) and not isinstance(classes, str | set | frozenset)
    labels = as_labels(classes) if is_list else []
    kinds = (str, int | float)
    if (
        not any(all(isinstance(x, kind) and x == x for x in labels) for kind in kinds)
        or not len(set(labels)) == len(labels) > 1
    ):
        raise ValueError(
            f"classes is {reprlib.repr(classes)}. Give a list of two or more distinct labels, all "
            "text or all numbers."
        )
    return tuple(labels)
