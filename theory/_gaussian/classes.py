"""`GaussianClasses`, and how it reads its arguments."""

import warnings
from contextlib import suppress
from functools import cached_property, lru_cache
from hashlib import sha256
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import NDArray

from .._calculus.budgets import SECONDS, precision, within
from .._distribution import Distribution, Estimate, Score, confirm, from_srepr, rounded
from .._errors import NoClosedFormError
from .._loss import Loss, largest
from .._numbers import Floats, as_constant, as_probabilities, as_rational, as_table
from . import closed_forms
from .mixture import Mixture
from .normals import Normals
from .risks import differ_on_a_line, mean, overlap

_ASYMMETRY = 1e-12
_LEAST_EIGENVALUE = 1e-12
_LONGEST_REPR = 300
_LARGEST_SHOWN = 6


class MixtureDistribution(Distribution):
    """A distribution in which each class is a mixture of normals."""

    _mixture: Mixture
    _domain = "space"

    def _eta(self, X: Floats) -> Floats:
        return self._mixture.eta(X)

    def _sample(self, n: int, rng: np.random.Generator) -> tuple[Floats, NDArray[np.intp]]:
        return self._mixture.sample(n, rng)

    def _estimate_mean(self, score: Score, loss: Loss) -> Estimate:
        return mean(self._mixture, score, loss)


class GaussianClasses(MixtureDistribution):
    """A distribution in which the features of each class are normal.

    Entries of the arguments may be exact SymPy numbers, such as ``sqrt(2)``.

    Parameters
    ----------
    means : array-like of shape (K, d), or (K,) for one feature
        The mean of each class.
    covariances : array-like of shape (K, d, d) or (d, d), or (K,) for one feature
        The covariance of each class, or one that all classes share. For one feature, the variances.
    priors : array-like of shape (K,), optional
        The probability of each class. They total 1; floats may miss it by rounding. By default they
        are equal.

    Raises
    ------
    ValueError
        If the shapes differ, a covariance is not symmetric and positive definite, or the priors are
        not probabilities.

    Examples
    --------
    >>> GaussianClasses([-1, 1], [1, 1]).bayes_risk()
    erfc(sqrt(2)/2)/2
    >>> tilted = GaussianClasses([[0, 0], [1, 1]], [[[1, 0], [0, 1]], [[2, 1], [1, 3]]])
    >>> estimate = tilted.estimate_bayes_risk()
    >>> round(estimate.value, 9), estimate.method
    (0.270405353, 'quadrature')
    """

    def __init__(self, means: Any, covariances: Any, *, priors: Any = None) -> None:
        centres, spreads = _shaped(as_table(means), as_table(covariances))
        self._store(centres, spreads, _read_priors(priors, len(centres)))

    def _store(self, means: NDArray[Any], covariances: NDArray[Any], priors: list[sp.Expr]) -> None:
        self._given, self._priors = (means.copy(), covariances.copy()), priors
        self.n_classes, self.n_features = means.shape
        centres, spreads = _floats(means, "means"), _floats(covariances, "covariances")
        for k, covariance in enumerate(spreads):
            _check_covariance(covariance, k)
        labels = np.flatnonzero([bool(prior > 0) for prior in priors])
        symmetric = (spreads + (spreads.transpose(0, 2, 1) - spreads) / 2)[labels]
        normals = Normals(_scalars(means)[labels], self._given[1][labels], symmetric)
        self._mixture = Mixture(normals, [priors[k] for k in labels], labels, self.n_classes)
        self._doubles = centres[labels], symmetric

    @cached_property
    def _exact(self) -> tuple[list[sp.Matrix], list[sp.Matrix]]:
        """Made on demand, since large matrices are slow in SymPy."""
        return _matrices(*self._given)

    def _closed_form(self, loss: Loss) -> sp.Expr:
        present = self._mixture.labels
        given = [table[present] for table in self._given]
        costs = [[self._priors[k] * as_rational(entry) for entry in loss[k]] for k in present]
        return within(SECONDS, lambda: closed_forms.bayes_risk(*_matrices(*given), costs))

    def _bayes_risk(self, loss: Loss) -> sp.Expr:
        return _confirmed(self._closed_form(loss), self._numerical_risk(loss), largest(loss))

    def _estimate_bayes_risk(self, loss: Loss) -> Estimate:
        estimate = self._numerical_risk(loss)
        if self.n_features <= closed_forms.LARGEST_INVERSE:
            with suppress(NoClosedFormError):
                exact = rounded(_confirmed(self._closed_form(loss), estimate, largest(loss)))
                return min(exact, estimate, key=lambda each: each.error)
        return estimate

    def _numerical_risk(self, loss: Loss) -> Estimate:
        mixture = self._mixture
        if (self.n_classes, len(mixture.labels)) != (2, 2) or differ_on_a_line(mixture):
            return super()._estimate_bayes_risk(loss)
        # min(cost of 0, cost of 1) is the least loss of each class, plus min(a f_0, b f_1).
        gaps = [as_rational(row[1] - row[0]) for row in loss]
        a, b = (prior * abs(gap) for prior, gap in zip(self._priors, gaps, strict=True))
        floor = sum(p * as_rational(min(row)) for p, row in zip(self._priors, loss, strict=True))
        if gaps[0] * gaps[1] >= 0:
            return rounded(floor)
        value, error = overlap(mixture, *(float(sp.log(each.evalf(30))) for each in (a, b)))
        rounding = 1e-15 * (abs(float(floor)) + value)
        return Estimate(float(floor) + value, error + rounding, "quadrature")

    def _describe(self) -> str:
        if self.n_features <= _LARGEST_SHOWN:
            means, covariances = self._exact
            text = (
                f"GaussianClasses({[list(each) for each in means]}, "
                f"{[each.tolist() for each in covariances]}, priors={self._priors})"
            )
            if len(text) <= _LONGEST_REPR:
                return text
        mixture = self._mixture
        parts = (*self._doubles, mixture.weights, mixture.labels)
        digest = sha256(b"".join(part.tobytes() for part in parts)).hexdigest()[:8]
        return f"<GaussianClasses: {self.n_features} features, {self.n_classes} classes, {digest}>"

    def _latex(self) -> str:
        classes = zip(self._priors, *self._exact, strict=True)
        lines = [
            rf"P(Y = {k}) = {sp.latex(prior)}, & X \mid Y = {k} \sim \mathcal{{N}}\left("
            rf"{_vector_latex(mean, k)}, {_matrix_latex(covariance, k)}\right)"
            for k, (prior, mean, covariance) in enumerate(classes)
        ]
        return r"\begin{array}{ll} " + r" \\ ".join(lines) + r" \end{array}"

    def _arguments(self) -> str:
        def plain(value: Any) -> Any:
            return float(value) if isinstance(value, float) else _constant(value, "")

        tables = [np.frompyfunc(plain, 1, 1)(_scalars(table)).tolist() for table in self._given]
        return sp.srepr([*tables, self._priors])

    def _restore(self, arguments: str) -> None:
        means, covariances, priors = from_srepr(arguments)
        self._store(np.array(means, dtype=object), np.array(covariances, dtype=object), priors)


_constant = lru_cache(1024, typed=True)(as_constant)


def _matrices(*tables: Any) -> tuple[list[sp.Matrix], list[sp.Matrix]]:
    """The means and the covariances, exactly."""
    means, covariances = (
        [sp.Matrix(np.frompyfunc(_constant, 2, 1)(_scalars(each), "").tolist()) for each in table]
        for table in tables
    )
    return means, [(each + each.T) / 2 for each in covariances]


def _confirmed(exact: sp.Expr, check: Estimate, scale: float) -> sp.Expr:
    """Each has its own stated error, so if they disagree then neither can be recommended."""
    own = rounded(exact)
    if abs(own.value - check.value) > 10 * (own.error + check.error) + 1e-10 * scale:
        raise ValueError(
            f"The closed form gives a Bayes risk of {own.value:.12g}, but {check.method} gives "
            f"{check.value:.12g} +- {check.error:.1e}, so neither is returned. Estimate it from a "
            "sample, and please report these parameters as a fault of bayesproof."
        )
    with precision():
        confirm(exact, check.value, check.error, scale)
    return exact


def _scalars(table: NDArray[Any]) -> NDArray[Any]:
    """An object array in which a float32 is still a float32, and so keeps its decimal."""
    return np.array(list(table.flat), dtype=object).reshape(table.shape)


def _floats(table: NDArray[Any], name: str) -> Floats:
    floats = np.array(
        [x if isinstance(x, float) else float(as_constant(x, name)) for x in table.flat]
    ).reshape(table.shape)
    if not np.isfinite(floats).all():
        raise ValueError(f"{name} contains NaN or infinity. Give finite numbers.")
    return floats


def _shaped(means: NDArray[Any], covariances: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    is_table = means.ndim in (1, 2) or means.shape[2:] == (1,)  # SymPy's vectors are columns
    if not is_table or len(means) < 2 or not means.size:
        raise ValueError(
            f"means has shape {means.shape}. Give one row for each of at least two classes."
        )
    means = means.reshape(len(means), -1)
    K, d = means.shape
    if d == 1 and covariances.shape in ((), (K,), (K, 1)):
        covariances = covariances.reshape(-1, 1, 1)
    elif covariances.shape not in ((K, d, d), (d, d)):
        raise ValueError(
            f"covariances has shape {covariances.shape}, but means has {K} classes and {d} "
            f"features. Give shape ({K}, {d}, {d}), or ({d}, {d}) for one that all classes share."
        )
    return means, np.broadcast_to(covariances, (K, d, d))


def _read_priors(priors: Any, n_classes: int) -> list[sp.Expr]:
    if priors is None:
        return [sp.Rational(1, n_classes)] * n_classes
    table = as_table(priors)
    if table.shape != (n_classes,):
        raise ValueError(
            f"priors has shape {table.shape}, but there are {n_classes} classes. "
            "Give one probability for each class."
        )
    if not getattr(getattr(priors, "index", None), "is_monotonic_increasing", True):
        warnings.warn(  # as from value_counts, which puts the commonest class first
            f"priors is labelled {list(priors.index)}, and is read in that order, beside the rows "
            "of means. Give priors.sort_index() if the means are sorted by class, or else a list.",
            UserWarning,
            stacklevel=3,
        )
    return as_probabilities(table, "priors")


def _check_covariance(covariance: Floats, k: int) -> None:
    name, variances = f"The covariance of class {k}", np.diag(covariance)
    if variances.min() <= 0:
        raise ValueError(
            f"{name} is not positive definite: feature {variances.argmin()} has variance "
            f"{variances.min():g}. Give variances > 0."
        )
    correlation = covariance / np.sqrt(variances) / np.sqrt(variances)[:, np.newaxis]
    if np.abs(correlation - correlation.T).max() > _ASYMMETRY:
        raise ValueError(f"{name} is not symmetric. Give the covariance, not a factor of it.")
    if (least := np.linalg.eigvalsh(correlation)[0]) < _LEAST_EIGENVALUE:
        raise ValueError(
            f"{name} is not positive definite, as far as doubles can tell: its correlation matrix "
            f"has the eigenvalue {least:.3g}. Drop a dependent feature, or add to the diagonal."
        )


def _vector_latex(mean: sp.Matrix, k: int) -> str:
    if len(mean) <= _LARGEST_SHOWN:
        return sp.latex(mean[0] if len(mean) == 1 else tuple(mean))
    if len(set(mean[1:])) > 1:
        return rf"\mu_{{{k}}}"
    first, rest = sp.latex(mean[0]), sp.latex(mean[1])
    return rf"\left({first}, {rest}, \dots, {rest}\right)"


def _matrix_latex(covariance: sp.Matrix, k: int) -> str:
    d, variance = covariance.rows, covariance[0]
    if d == 1:
        return sp.latex(variance)
    if covariance == variance * sp.eye(d):
        return ("" if variance == 1 else sp.latex(variance)) + f" I_{{{d}}}"
    return sp.latex(covariance) if d <= _LARGEST_SHOWN else rf"\Sigma_{{{k}}}"
