"""What every distribution of a labelled point (X, Y) can do."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial, reduce
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike, NDArray

from ._calculus.budgets import precision
from ._errors import NoClosedFormError, naming
from ._evaluation.balls import constant_ball
from ._loss import Loss, as_loss
from ._loss_labels import Classes, is_frame
from ._numbers import Floats, as_count, as_points
from ._regrets import Regrets

# Maps posteriors of shape (n, K) to values of shape (n,).
Score = Callable[[Floats], Floats]
# The coefficient of each product of powers of the K posteriors.
Polynomial = Mapping[tuple[int, ...], Fraction]
# P(X in cell, Y = k), with a row for each cell.
Table = Sequence[Sequence[sp.Expr]]

_SILENT_ERROR = 1e-9
_AGREEMENT = 1e-10
_WORST_CHECK = 1e-3


@dataclass(frozen=True)
class Estimate:
    """A numerical value, its error and the method that gave it.

    Parameters
    ----------
    value : float
        The value, which ``float(estimate)`` gives too.
    error : float
        How far the truth may be from `value`, in the sense that `method` gives.
    method : {"closed form", "enclosure", "quadrature", "monte carlo"}
        For a closed form or an enclosure, which comes from interval arithmetic, the error is a
        guarantee. For quadrature it is the rule's own estimate, plus rounding and a bound on what
        is too narrow for its nodes. For Monte Carlo it is four standard errors.

    Examples
    --------
    >>> from theory import named
    >>> estimate = named("sine").estimate_bayes_risk()
    >>> round(estimate.value, 12), estimate.error < 1e-15, estimate.method
    (0.181690113816, True, 'enclosure')
    """

    value: float
    error: float
    method: str

    def __float__(self) -> float:
        return self.value


class Distribution(ABC):
    """The joint distribution of features X and a label Y in {0, ..., K - 1}.

    This is the base class of `SymbolicDistribution`, `GaussianClasses`, `FiniteDistribution` and
    whatever `named` returns.

    Attributes
    ----------
    n_features : int
        The number d of features.
    n_classes : int
        The number K of classes.

    Examples
    --------
    >>> from theory import named
    >>> linear = named("linear")
    >>> linear.eta([[0.25]])
    array([[0.75, 0.25]])
    >>> linear.bayes_risk(loss=[[0, 1], [3, 0]])
    3/8
    >>> X, y = linear.sample(100, rng=0)
    >>> X.shape, y.shape
    ((100, 1), (100,))
    """

    n_features: int
    n_classes: int
    _entry: "Entry | None" = None

    @property
    def smoothness(self) -> tuple[sp.Expr, sp.Expr] | None:
        r"""The Hölder constant and exponent of the posterior, or None if they are not recorded.

        For two classes, the pair :math:`(L, \alpha)` has
        :math:`|\eta(x) - \eta(z)| \le L \|x - z\|^\alpha`.
        """
        return self._entry.smoothness if self._entry else None

    @property
    def margin(self) -> tuple[sp.Expr, sp.Expr] | None:
        r"""The constant and exponent of the margin condition, or None if they are not recorded.

        For two classes, the pair :math:`(C, \beta)` has
        :math:`P(0 < |\eta(X) - 1/2| \le t) \le C t^\beta` for all t > 0.
        """
        return self._entry.margin if self._entry else None

    @property
    def source(self) -> str | None:
        """Where an entry of the catalogue comes from, or None for any other distribution."""
        return self._entry.source if self._entry else None

    def eta(self, X: ArrayLike) -> Floats:
        """The posterior probability of each class, at each of some points.

        Parameters
        ----------
        X : array-like of shape (n, d)
            The points. With one feature, shape (n,) will do.

        Returns
        -------
        ndarray of shape (n, K)
            P(Y = k | X = x), with a column for each class even if there are only two.

        Raises
        ------
        ValueError
            If `X` has the wrong shape, is not finite, or has a point at which the distribution has
            no posterior.
        """
        return self._eta(as_points(X, "X", self.n_features))

    def sample(self, n: int, *, rng: Any = None) -> tuple[Floats, NDArray[np.intp]]:
        """Draw independent labelled points.

        Parameters
        ----------
        n : int
            How many to draw.
        rng : int or numpy.random.Generator, optional
            A seed or a generator. By default the sample is different each time.

        Returns
        -------
        X : ndarray of shape (n, d)
            The features.
        y : ndarray of shape (n,)
            The labels, from 0 to K - 1.

        Raises
        ------
        ValueError
            If `n` is not an integer that is at least 0.
        """
        return self._sample(as_count(n, "n", least=0), np.random.default_rng(rng))

    def bayes_risk(self, *, loss: Any = None) -> sp.Expr:
        r"""The least expected loss of any rule, as an exact number.

        Parameters
        ----------
        loss : array-like or data frame of shape (K, K), optional
            The cost of each decision, indexed [true, predicted]. The default is the 0-1 loss. A
            frame is matched to the classes by its labels.

        Returns
        -------
        sympy.Expr
            :math:`E \min_a \sum_k \eta_k(X) L(k, a)`.

        Raises
        ------
        NoClosedFormError
            If no closed form is found. The result is never an approximation: for one, call
            `estimate_bayes_risk`.
        ValueError
            If `loss` does not fit the classes.
        """
        remedy = "Call estimate_bayes_risk() for a value with its error."
        with naming("the Bayes risk", exact=True, remedy=remedy):
            return self._bayes_risk(self._read_loss(loss))

    def estimate_bayes_risk(self, *, loss: Any = None) -> Estimate:
        """The Bayes risk as a float, with its error.

        Parameters
        ----------
        loss : array-like or data frame of shape (K, K), optional
            The cost of each decision, indexed [true, predicted]. The default is the 0-1 loss. A
            frame is matched to the classes by its labels.

        Returns
        -------
        Estimate
            The value, its error and the method. Monte Carlo uses a fixed seed of its own.

        Raises
        ------
        ValueError
            If `loss` does not fit the classes.
        """
        return self._estimate_bayes_risk(self._read_loss(loss))

    @property
    def _labels(self) -> tuple[Any, ...]:
        """What the classes 0, ..., K - 1 are called in the user's data."""
        return tuple(range(self.n_classes))

    def _loss_classes(self, loss: Any) -> Classes:
        """A frame names the classes by their labels, and row k of a plain matrix is class k."""
        return self._labels if is_frame(loss) else self.n_classes

    def _read_loss(self, loss: Any) -> Loss:
        return as_loss(loss, self._loss_classes(loss))

    @abstractmethod
    def _eta(self, X: Floats) -> Floats: ...

    @abstractmethod
    def _sample(self, n: int, rng: np.random.Generator) -> tuple[Floats, NDArray[np.intp]]: ...

    def _bayes_risk(self, loss: Loss) -> sp.Expr:
        """A family that has closed forms overrides this."""
        raise NoClosedFormError("the decision boundary is curved")

    @abstractmethod
    def _estimate_mean(self, score: Score, loss: Loss) -> Estimate:
        """E score(eta(X)) in floats, for the conditional risk of some rule under this loss.

        The score is smooth, except where the Bayes decision changes.
        """

    def _describe(self) -> str:
        """The repr outside the catalogue. A family that users can build overrides this."""
        return super().__repr__()

    @abstractmethod
    def _latex(self) -> str: ...

    @abstractmethod
    def _arguments(self) -> str:
        """The defining arguments as text, from which `_restore` rebuilds the distribution."""

    @abstractmethod
    def _restore(self, arguments: str) -> None: ...

    def _estimate_bayes_risk(self, loss: Loss) -> Estimate:
        return self._estimate_mean(least_cost(loss), loss)

    def _mean(self, polynomial: Polynomial, score: Score, scale: float) -> sp.Expr:
        """E polynomial(eta(X)), exactly. `score` is the same function in floats, for a check."""
        raise NoClosedFormError("the posterior of this family has no exact moments")

    def __repr__(self) -> str:
        return self._entry.call if self._entry else self._describe()

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self._latex()}$"

    # The state is text alone. A pickle of SymPy objects records which of them are shared, which
    # depends on SymPy's cache, so equal distributions would hash differently.
    def __getstate__(self) -> dict[str, Any]:
        entry = sp.srepr(list(self._entry), order="none") if self._entry else None
        return {"version": 1, "arguments": self._arguments(), "entry": entry}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["version"] != 1:
            raise ValueError(
                f"This distribution was stored in format {state['version']}, and this release "
                "reads format 1. Upgrade bayesproof."
            )
        self._restore(state["arguments"])
        if state["entry"]:
            self._entry = Entry(*from_srepr(state["entry"]))


class GriddedDistribution(Distribution):
    """A distribution that can be integrated over the cells of a grid on the unit cube."""

    @abstractmethod
    def _cell_table(self, n_bins: int) -> Table: ...

    def _float_cell_table(self, n_bins: int) -> Floats:
        return self._table_between(even_edges(self.n_features, n_bins))

    @abstractmethod
    def _table_between(self, inner_edges: Floats) -> Floats:
        """The float table for cells with these edges, of shape (d, n_bins - 1)."""

    @abstractmethod
    def _regrets(self, n_bins: int, loss: Loss) -> Regrets: ...

    @abstractmethod
    def _distance(self, n_bins: int, levels: Table) -> sp.Expr:
        """Half the mean L1 distance from the posterior to a vector for each cell."""

    @abstractmethod
    def _estimate_distance(self, n_bins: int, levels: Floats) -> Estimate: ...


class Entry(NamedTuple):
    """What the catalogue knows about one of its distributions."""

    call: str
    source: str
    smoothness: tuple[sp.Expr, sp.Expr] | None = None
    margin: tuple[sp.Expr, sp.Expr] | None = None


def from_srepr(text: str) -> Any:
    # Min and Max are slow to simplify again, and SymPy fails on some, such as Min(1, frac(x)).
    names = {f.__name__: partial(f, evaluate=False) for f in (sp.Min, sp.Max)}
    pair = sp.functions.elementary.piecewise.ExprCondPair
    return sp.parse_expr(text, {**names, "ExprCondPair": pair}, transformations=())


def least_cost(loss: Loss) -> Score:
    matrix = np.array(loss, dtype=float)
    # NumPy is slow to reduce along a short axis, so this goes by columns.
    return lambda posterior: reduce(np.minimum, (posterior @ matrix).T)


def rounded(number: sp.Expr) -> Estimate:
    """An exact number as an estimate, whose only error is that of a double."""
    with precision():
        ball = constant_ball(number)
    value = float(ball)
    return Estimate(value, float(np.spacing(abs(value))) + 2 * float(ball.rad()), "closed form")


def confirm(exact: sp.Expr, value: float, error: float, scale: float = 1.0) -> None:
    """Refuse a closed form that a numerical value, with its error, does not bear out."""
    ball = constant_ball(exact)
    if not (abs(ball - value) <= 10 * error + _AGREEMENT * scale and error <= _WORST_CHECK * scale):
        raise NoClosedFormError(
            f"quadrature gives {value:.12g} +- {error:.1e}, which does not confirm the "
            f"candidate's value, {float(ball):.12g}"
        )


def as_float(estimate: Estimate, scale: float = 1.0) -> float:
    """The value alone, with a warning if its error is too large to go unsaid."""
    if estimate.error > _SILENT_ERROR * max(scale, 1.0):
        warnings.warn(
            f"The value {estimate.value:.10g} is accurate only to {estimate.error:.1e} "
            f"({estimate.method}).",
            RuntimeWarning,
            stacklevel=3,
        )
    return estimate.value


def even_edges(n_features: int, n_bins: int) -> Floats:
    """The inner edges of the grid, each the double nearest its exact value."""
    return np.tile(np.arange(1, n_bins) / n_bins, (n_features, 1))


def cell_indices(X: Floats, inner_edges: Floats) -> NDArray[np.intp]:
    """The cell of each point, with the last feature varying fastest."""
    indices = np.zeros(len(X), dtype=np.intp)
    for column, edges in zip(X.T, inner_edges, strict=True):
        indices = indices * (len(edges) + 1) + np.searchsorted(edges, column, "right")
    return indices


def draw_labels(posterior: Floats, rng: np.random.Generator) -> NDArray[np.intp]:
    steps = list(accumulate(posterior.T))
    # Scaling by the total keeps rounding from ever giving a class of probability 0.
    u = rng.random(len(posterior)) * steps[-1]
    return (u >= np.array(steps[:-1])).sum(axis=0)


def check_distribution(distribution: Any) -> None:
    if not isinstance(distribution, Distribution):
        raise ValueError(
            f"distribution is {distribution!r}. Give a Distribution, such as named('linear') "
            "or SymbolicDistribution(eta, x)."
        )
