"""What every distribution of a labelled point (X, Y) can do."""

import math
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial, reduce
from itertools import accumulate
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike, NDArray

from ._calculus.budgets import precision
from ._errors import NoClosedFormError, naming
from ._evaluation.balls import constant_ball
from ._loss import Loss, as_loss, largest
from ._loss_labels import Classes, is_frame
from ._numbers import Floats, as_count, as_points
from ._rows import BLOCK

if TYPE_CHECKING:
    from ._gridded import GriddedDistribution

# Maps posteriors of shape (n, K) to values of shape (n,).
Score = Callable[[Floats], Floats]
# The coefficient of each product of powers of the K posteriors.
Polynomial = Mapping[tuple[int, ...], Fraction]

_SILENT_ERROR = 1e-9
_AGREEMENT = 1e-10
_WORST_CHECK = 1e-3
_MISS = 1e-6  # the chance that the error of `Distribution._average` is too small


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
        is too narrow for its nodes. Monte Carlo on a simulator, or for a fitted rule, gives a bound
        that fails with a chance below 1e-6. Elsewhere it gives four standard errors.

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


class Support(NamedTuple):
    """Finitely many points that hold all of a distribution, with the mass and posterior of each."""

    points: Any
    masses: Floats
    posteriors: Floats


class Distribution(ABC):
    """The joint distribution of features X and a label Y, which is one of K classes.

    This is the base class of `SymbolicDistribution`, `GaussianClasses`, `FiniteDistribution`,
    `SimulatedDistribution` and whatever `named` returns. A new family sets the two attributes, and
    defines ``_eta(X)`` and ``_sample(n, rng)``.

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
    _smoothness: tuple[sp.Expr, sp.Expr] | None = None  # as a user has stated it
    # Where X has a density and eta a value: on the unit cube, or on all of R^d. With None, eta is
    # asked only about points that the distribution itself has given.
    _domain: Literal["cube", "space"] | None = None
    _support: Support | None = None

    @property
    def smoothness(self) -> tuple[sp.Expr, sp.Expr] | None:
        r"""The Hölder constant and exponent of the posterior, or None if they are not recorded.

        For two classes, the pair :math:`(L, \alpha)` has
        :math:`|\eta(x) - \eta(z)| \le L \|x - z\|^\alpha`.
        """
        return self._entry.smoothness if self._entry else self._smoothness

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
            The points. With one feature, shape (n,) will do. A `SimulatedDistribution` takes them
            in the form of its samples.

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
        return self._eta(self._read_points(X))

    def sample(self, n: int, *, rng: Any = None) -> tuple[Any, NDArray[Any]]:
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
            The features. A `SimulatedDistribution` gives whatever it draws, such as a data frame.
        y : ndarray of shape (n,)
            The labels, from 0 to K - 1, or the `classes` of a `SimulatedDistribution`.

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

    def estimate_risk(self, classifier: Any, *, loss: Any = None, rng: Any = 0) -> Estimate:
        """The expected loss of a fitted rule, exactly where that is possible.

        It is exact on finitely many points, and for a `HistogramClassifier` on a
        `SymbolicDistribution`. Otherwise the rule is scored against the true posterior at 100,000
        points, which gives an unbiased value.

        Parameters
        ----------
        classifier : object
            Anything with `predict`, which gives one label for each row of a sample.
        loss : array-like or data frame of shape (K, K), optional
            The cost of each decision, indexed [true, predicted]. The default is the 0-1 loss. A
            frame is matched to the classes by its labels.
        rng : int or numpy.random.Generator, default=0
            Draws the points, which are not those of `sample` for the same seed. To average over
            several fits, give each one other points.

        Returns
        -------
        Estimate
            The risk, its error and the method.

        Raises
        ------
        ValueError
            If `loss` or the predictions do not fit the classes.

        Examples
        --------
        >>> from estimators import HistogramClassifier
        >>> from theory import named
        >>> rule = HistogramClassifier(3, bounds=(0, 1)).fit([[0.1], [0.5], [0.9]], [0, 1, 1])
        >>> round(named("linear").estimate_risk(rule).value * 18, 9)
        5.0
        """
        from ._fitted import risk_of  # It needs the cells, which need this module.

        return risk_of(self, classifier, self._read_loss(loss), rng)

    @property
    def _labels(self) -> tuple[Any, ...]:
        """What the classes 0, ..., K - 1 are called in the user's data."""
        return tuple(range(self.n_classes))

    @property
    def _sample_labels(self) -> tuple[Any, ...]:
        """What they are called in a sample."""
        return tuple(range(self.n_classes))

    @property
    def _functions(self) -> tuple[Any, ...]:
        """The user's code that it calls, which a worker may import in another state."""
        return () if type(self).__module__.startswith("theory.") else (type(self),)

    @property
    def _gridded(self) -> "GriddedDistribution | None":
        """Itself, if it can be integrated over cells."""
        return None

    def _share_seen(self, n: int) -> float:
        """If its points stand in for a larger population, the share of them in a sample of n."""
        return 0.0

    def _read_points(self, X: Any) -> Any:
        return as_points(X, "X", self.n_features)

    def _loss_classes(self, loss: Any) -> Classes:
        """A frame names the classes by their labels, and row k of a plain matrix is class k."""
        return self._labels if is_frame(loss) else self.n_classes

    def _read_loss(self, loss: Any) -> Loss:
        return as_loss(loss, self._loss_classes(loss))

    @abstractmethod
    def _eta(self, X: Floats) -> Floats: ...

    @abstractmethod
    def _sample(self, n: int, rng: np.random.Generator) -> tuple[Floats, NDArray[np.intp]]: ...

    def _drawn(self, n: int, rng: np.random.Generator) -> Any:
        """Points without their labels."""
        return self._sample(n, rng)[0]

    def _bayes_risk(self, loss: Loss) -> sp.Expr:
        """A family that has closed forms overrides this."""
        is_curved = self._domain is not None
        raise NoClosedFormError(
            "the decision boundary is curved" if is_curved else "eta is known only as a function"
        )

    def _estimate_mean(self, score: Score, loss: Loss) -> Estimate:
        """E score(eta(X)) in floats, for the conditional risk of some rule under this loss.

        The score is smooth, except where the Bayes decision changes.
        """
        return self._average(lambda _, posterior: score(posterior), loss)

    def _average(
        self,
        cost: Callable[[Any, Floats], Floats],
        loss: Loss,
        *,
        span: float | None = None,
        n: int = 250_000,
        rng: Any = 0,
    ) -> Estimate:
        """E cost(X, eta(X)): a sum over the support if there is one, and else a mean of n points.

        The costs lie in an interval as long as `span`, which by default is that of the loss. The
        error of a mean is the empirical Bernstein bound, Theorem 4 of A. Maurer and M. Pontil
        (2009), Empirical Bernstein bounds and sample variance penalization, arXiv:0907.3740.
        """
        rounding = (self.n_classes + 20) * math.ulp(largest(loss))
        if self._support:
            points, masses, posteriors = self._support
            return Estimate(math.fsum(masses * cost(points, posteriors)), rounding, "closed form")
        generator = np.random.default_rng(rng)
        blocks = (self._drawn(BLOCK, generator) for _ in range(n // BLOCK))
        values = np.concatenate([cost(X, self._eta(X)) for X in blocks])
        span = float(np.ptp(np.array(loss, dtype=float))) if span is None else span
        share = math.log(4 / _MISS) / (len(values) - 1)
        error = values.std(ddof=1) * math.sqrt(2 * share) + 7 / 3 * span * share
        return Estimate(float(values.mean()), float(error + rounding), "monte carlo")

    def _describe(self) -> str:
        """The repr outside the catalogue."""
        return f"<{type(self).__name__}>"

    def _latex(self) -> str:
        return r"X \sim \text{a simulator}"

    def _arguments(self) -> Any:
        """What `_restore` rebuilds the distribution from."""
        return dict(vars(self))

    def _restore(self, arguments: Any) -> None:
        vars(self).update(arguments)

    def _estimate_bayes_risk(self, loss: Loss) -> Estimate:
        return self._estimate_mean(least_cost(loss), loss)

    def _mean(self, polynomial: Polynomial, score: Score, scale: float) -> sp.Expr:
        """E polynomial(eta(X)), exactly. `score` is the same function in floats, for a check."""
        raise NoClosedFormError("the posterior of this family has no exact moments")

    def __repr__(self) -> str:
        return self._entry.call if self._entry else self._describe()

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self._latex()}$"

    # Formulas are stored as text. A pickle of SymPy objects records which of them are shared, which
    # depends on SymPy's cache, so equal distributions would hash differently.
    def __getstate__(self) -> dict[str, Any]:
        entry = sp.srepr(list(self._entry), order="none") if self._entry else None
        stated = {"smoothness": sp.srepr(self._smoothness)} if self._smoothness else {}
        return {"version": 1, "arguments": self._arguments(), "entry": entry} | stated

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["version"] != 1:
            raise ValueError(
                f"This distribution was stored in format {state['version']}, and this release "
                "reads format 1. Upgrade bayesproof."
            )
        self._restore(state["arguments"])
        if state["entry"]:
            self._entry = Entry(*from_srepr(state["entry"]))
        if "smoothness" in state:
            self._smoothness = from_srepr(state["smoothness"])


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


def draw_labels(posterior: Floats, rng: np.random.Generator) -> NDArray[np.intp]:
    steps = list(accumulate(posterior.T))
    # Scaling by the total keeps rounding from ever giving a class of probability 0.
    u = rng.random(len(posterior)) * steps[-1]
    return (u >= np.array(steps[:-1])).sum(axis=0)


def check_distribution(distribution: Any) -> None:
    if not isinstance(distribution, Distribution):
        raise ValueError(
            f"distribution is {distribution!r}. Give a Distribution, such as named('linear') "
            "or SimulatedDistribution(eta, draw)."
        )
