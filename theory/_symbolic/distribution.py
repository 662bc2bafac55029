"""`SymbolicDistribution`, which hands each request to the other modules of this package."""

from collections.abc import Iterator
from functools import lru_cache, partial, reduce
from itertools import chain
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import NDArray

from .._calculus.branches import least
from .._calculus.budgets import SECONDS, precision, within
from .._calculus.polynomials import Ring
from .._calculus.regions import Region
from .._distribution import Estimate, Polynomial, Score, draw_labels, from_srepr, least_cost
from .._errors import NoClosedFormError
from .._evaluation.balls import constant_ball
from .._gridded import GriddedDistribution, Table
from .._loss import Loss, costs, largest
from .._numbers import Floats, as_rational
from .._regrets import Regrets
from .._smoothness import read_smoothness
from .._votes import Vote
from . import grid, regrets
from .envelope import density_bound, envelope_of
from .integration import Mean, Parts, crudely_enclosed
from .law import NUMERICAL_SECONDS, Law, Piece, law_of
from .reading import read_formula, read_posterior, read_variables
from .validity import ROUNDING, validate

_TABLES_KEPT = 4


class SymbolicDistribution(GriddedDistribution):
    """A distribution on the unit cube, given by SymPy formulas.

    Parameters
    ----------
    eta : sympy.Expr, or a list of K of them
        P(Y = 1 | x) for two classes, or P(Y = k | x) for each class.
    variables : sympy.Symbol, or a list of d of them
        The features, in the order of the columns of X. Each lies in [0, 1].
    density : sympy.Expr, default=1
        The density of X, which must be bounded. By default X is uniform.
    smoothness : tuple of (L, alpha), optional
        A Hölder constant and exponent of `eta`. It is tested on a sample, and not proved.

    Raises
    ------
    ValueError
        If a formula has an unsupported function or a stray symbol, or if the formulas are not a
        posterior and a density, or not that smooth. The message gives a point at which they fail.

    Examples
    --------
    >>> from sympy import symbols
    >>> x, z = symbols("x z")
    >>> SymbolicDistribution(x**2, x).bayes_risk()
    2/3 - sqrt(2)/3
    >>> SymbolicDistribution([(1 - x) ** 2, 2 * x * (1 - x), x**2], x).bayes_risk()
    10/27
    >>> SymbolicDistribution((x + z) / 2, [x, z], density=2 * x).bayes_risk()
    1/3
    """

    _domain = "cube"

    def __init__(
        self,
        eta: Any,
        variables: Any,
        *,
        density: Any = 1,
        smoothness: tuple[Any, Any] | None = None,
    ) -> None:
        features = read_variables(variables)
        posterior = read_posterior(eta, features)
        self._store(posterior, features, read_formula(density, "density", features))
        validate(self._law)
        self._smoothness = read_smoothness(smoothness, self)

    def _store(
        self, eta: tuple[sp.Expr, ...], features: tuple[sp.Symbol, ...], density: sp.Expr
    ) -> None:
        self._law = law_of(eta, features, density)
        self.n_features, self.n_classes = len(features), self._law.n_classes
        self._exact_table = lru_cache(_TABLES_KEPT)(partial(_exact_table, self._law))
        self._float_table = lru_cache(_TABLES_KEPT)(partial(_float_table, self._law))

    def _eta(self, X: Floats) -> Floats:
        if X.size and (X.min() < 0 or X.max() > 1):
            row = np.flatnonzero(((X < 0) | (X > 1)).any(axis=1))[0]
            raise ValueError(
                f"X contains {X[row].tolist()}, in row {row}, where this distribution has no "
                "posterior. Give points of the unit cube."
            )
        posterior = self._law.posterior_at(dict(zip(self._law.features, X.T, strict=True)))
        valid = (reduce(np.minimum, posterior.T) >= -ROUNDING) & (
            abs(sum(posterior.T) - 1) <= ROUNDING
        )
        if not valid.all():
            row = valid.argmin()
            raise ValueError(
                f"eta is {posterior[row].tolist()} at {X[row].tolist()}, in row {row} of X. "
                "Define it there with a Piecewise, or leave that point out."
            )
        return np.clip(posterior, 0, 1, out=posterior)

    def _sample(self, n: int, rng: np.random.Generator) -> tuple[Floats, NDArray[np.intp]]:
        X = rng.random((n, self.n_features))
        if not self._law.density.is_number:
            X[:, self._law.axes] = envelope_of(self._law).sample(n, rng)
        return X, draw_labels(self._eta(X), rng)

    def _risk(self, loss: Loss, score: Score) -> Mean:
        """The mean of a score that is smooth wherever the Bayes decision stays the same."""
        scale = largest(loss)
        # Beyond three orders of magnitude, the rounding of a posterior is the larger error.
        unit = max(float(min(filter(None, map(abs, chain(*loss))), default=1)), scale / 1000)
        return self._mean_of(score, partial(_least_costs, self._law, loss), scale, unit)

    def _mean_of(self, score: Score, parts: Parts, scale: float, unit: float) -> Mean:
        vote = score if isinstance(score, Vote) else None
        return Mean(self._law, parts, lambda _, p: score(p), scale, unit or 1.0, vote)

    def _bayes_risk(self, loss: Loss) -> sp.Expr:
        return self._risk(loss, least_cost(loss)).exact()

    def _estimate_bayes_risk(self, loss: Loss) -> Estimate:
        try:
            return self._risk(loss, least_cost(loss)).estimate()
        except NoClosedFormError:  # the crossings on a line could not be isolated
            matrix = [list(map(as_rational, row)) for row in loss]
            options = [
                (piece.region, [piece.density * cost for cost in costs(piece.posterior, matrix)])
                for piece in self._law.pieces
            ]
            return crudely_enclosed(options, density_bound(self._law) * largest(loss))

    def _mean(self, polynomial: Polynomial, score: Score, scale: float) -> sp.Expr:
        return self._mean_of(score, partial(_composed, self._law, polynomial), scale, scale).exact()

    def _estimate_mean(self, score: Score, loss: Loss) -> Estimate:
        return self._risk(loss, score).in_floats()

    def _cell_table(self, n_bins: int) -> Table:
        own = self._exact_table(n_bins)
        index = grid.spread_index(self._law, n_bins)
        share = sp.Rational(len(own), len(index))
        shared = [[p * share for p in row] for row in own]
        return [shared[j] for j in index]

    def _float_cell_table(self, n_bins: int) -> Floats:
        own = self._float_table(n_bins)
        index = grid.spread_index(self._law, n_bins)
        return own[index] * (len(own) / len(index))

    def _table_between(self, inner_edges: Floats) -> Floats:
        n_bins, axes = inner_edges.shape[1] + 1, self._law.axes
        edges = np.pad(np.clip(inner_edges, 0, 1), [(0, 0), (1, 1)], constant_values=(0, 1))
        own = _float_table(self._law, n_bins, edges[axes])
        shares = [np.ones(n_bins) if i in axes else np.diff(row) for i, row in enumerate(edges)]
        return own[grid.spread_index(self._law, n_bins)] * reduce(np.kron, shares)[:, np.newaxis]

    def _regrets(self, n_bins: int, loss: Loss) -> Regrets:
        return regrets.of_law(self._law, n_bins, loss, self._estimate_bayes_risk)

    def _own_rows(self, n_bins: int) -> NDArray[np.intp]:
        return np.unique(grid.spread_index(self._law, n_bins), return_index=True)[1]

    def _distance(self, n_bins: int, levels: Table) -> sp.Expr:
        own = [levels[j] for j in self._own_rows(n_bins)]
        with precision():
            floats = np.array([[float(constant_ball(level)) for level in row] for row in own])
        return grid.distance(self._law, n_bins, own, floats).exact()

    def _estimate_distance(self, n_bins: int, levels: Floats) -> Estimate:
        own = levels[self._own_rows(n_bins)]
        exact = [list(map(sp.Rational, row)) for row in own.tolist()]
        return grid.distance(self._law, n_bins, exact, own).estimate()

    def _describe(self) -> str:
        law = self._law
        eta = law.eta[0] if len(law.eta) == 1 else list(law.eta)
        density = "" if law.density == 1 else f", density={law.density}"
        stated = f", smoothness={self._smoothness}" if self._smoothness else ""
        return f"SymbolicDistribution({eta}, {list(law.features)}{density}{stated})"

    def _latex(self) -> str:
        law = self._law
        x = ", ".join(map(sp.latex, law.features))
        eta = law.eta[0] if len(law.eta) == 1 else sp.Matrix(law.eta)
        cube = "[0, 1]" if self.n_features == 1 else f"[0, 1]^{{{self.n_features}}}"
        density = rf"p({x}) = {sp.latex(law.density)} \text{{ on }} {cube}"
        return rf"\eta({x}) = {sp.latex(eta)}, \quad {density}"

    def _arguments(self) -> str:
        return sp.srepr([self._law.eta, self._law.features, self._law.density])

    def _restore(self, arguments: str) -> None:
        self._store(*from_srepr(arguments))


def _exact_table(law: Law, n_bins: int) -> Table:
    return within(SECONDS, partial(grid.exact_table, law, n_bins))


def _float_table(law: Law, n_bins: int, edges: Floats | None = None) -> Floats:
    return within(NUMERICAL_SECONDS, partial(grid.float_table, law, n_bins, edges))


def _least_costs(law: Law, loss: Loss) -> Iterator[tuple[Piece, Region, sp.Expr]]:
    options = lru_cache(partial(costs, loss=[list(map(as_rational, row)) for row in loss]))
    for piece in law.pieces:
        for region, best in least(options(piece.posterior), piece.region):
            yield piece, region, piece.density * best


def _composed(law: Law, polynomial: Polynomial) -> Iterator[tuple[Piece, Region, sp.Expr]]:
    for piece in law.pieces:
        ring = Ring([*piece.posterior, law.variables[0]])
        yield piece, piece.region, piece.density * ring.compose(polynomial, piece.posterior)
