"""The masses and regrets of a grid's cells under a Law, each with an error of its own.

The cube is cut where the Bayes decision changes. On each part the regret of a decision is one
smooth formula, in which the terms that two costs share have cancelled symbolically. It is 0 for the
Bayes decision, so a cell that no boundary crosses has a regret of exactly 0.

A boundary in several features can cross thousands of cells, and each is slow to cut. But then the
best rule on the grid is usually so far from the Bayes rule that their risks can be subtracted with
digits to spare. So that is tried first, and kept if the stated errors allow it.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np
import sympy as sp

from .._calculus.branches import least
from .._calculus.budgets import within
from .._calculus.floats import float_values
from .._calculus.integrals import enclosure
from .._calculus.polynomials import expand
from .._calculus.regions import Region
from .._distribution import Estimate
from .._errors import NoClosedFormError
from .._loss import Loss, costs, largest
from .._numbers import Floats, as_rational
from .._regrets import Regrets
from . import grid
from .envelope import density_bound
from .guards import PieceGuard
from .law import NUMERICAL_SECONDS, Law, Points
from .tiling import Tiling, tiles, unseen_width

_ROUNDING = 1e-15
_SUBTRACTED = 1e-7  # the largest relative error at which a difference of risks is kept
_ROUGH, _MOST_ENCLOSED = 1e-10, 256


class _Guard(PieceGuard):
    """Never idle: near a zero, even a line has a rounding error that matters."""

    is_idle = False


@lru_cache(4)
def of_law(law: Law, n_bins: int, loss: Loss, bayes_risk: Callable[[Loss], Estimate]) -> Regrets:
    # Taking a constant from a row changes no regret.
    loss = tuple(tuple(entry - min(row) for entry in row) for row in loss)
    seconds = law.n_classes * NUMERICAL_SECONDS
    joint = within(seconds, partial(_joint, law, n_bins))
    found = _subtracted(*joint, loss, bayes_risk(loss)) if len(law.variables) > 1 else None
    if not (found and found.common_error < _SUBTRACTED * found.common):
        try:
            found = Regrets(*joint, *within(seconds, partial(_regrets, law, n_bins, loss)))
        except NoClosedFormError:
            found = found or _subtracted(*joint, loss, bayes_risk(loss))
    index = grid.spread_index(law, n_bins)
    share = len(found.joint) / len(index)
    tables = {name: t[index] * share for name, t in vars(found).items() if np.ndim(t)}
    return replace(found, **tables)


def _subtracted(joint: Floats, errors: Floats, loss: Loss, bayes_risk: Estimate) -> Regrets:
    matrix = np.array(loss, dtype=float)
    cost, cost_errors = joint @ matrix, (errors + _ROUNDING * joint) @ matrix
    best = cost.min(axis=1)
    common = max(float(best.sum()) - bayes_risk.value, 0.0)
    error = float((best - (cost - cost_errors).min(axis=1)).sum()) + bayes_risk.error
    return Regrets(joint, errors, cost - best[:, np.newaxis], cost_errors, common, error)


def _joint(law: Law, n_bins: int) -> tuple[Floats, Floats]:
    parts = [(piece.region, [piece.density * p for p in piece.posterior]) for piece in law.pieces]
    table, errors = _table(law, n_bins, parts, 1.0)
    if not abs(table.sum() - 1) <= errors.sum() + grid.ACCURACY:
        raise NoClosedFormError(f"the cells' probabilities total {table.sum():.15g}")
    return table, errors


def _regrets(law: Law, n_bins: int, loss: Loss) -> tuple[Floats, Floats]:
    matrix, parts = [list(map(as_rational, row)) for row in loss], []
    for piece in law.pieces:
        options = costs(piece.posterior, matrix)
        for region, best in least(options, piece.region):
            gaps = [option - best for option in options]
            parts.append((region, [piece.density * g if expand(g) != 0 else 0 for g in gaps]))
    table, errors = _table(law, n_bins, parts, largest(loss))
    unseen = sum(unseen_width(side, n_bins) for part, _ in parts for side in part.sides.values())
    errors[0] += unseen * density_bound(law) * largest(loss)  # whatever the decision
    return table, errors


def _table(
    law: Law, n_bins: int, parts: Iterable[tuple[Region, list[sp.Expr]]], scale: float
) -> tuple[Floats, Floats]:
    """Integrals over each cell of K formulas, which lie between 0 and `scale` times the density."""
    table, errors = np.zeros((2, n_bins ** len(law.variables), law.n_classes))
    for region, formulas in parts:
        tiling = Tiling(law, region, n_bins)
        for k, formula in enumerate(formulas):
            if formula == 0 or not len(tiling.owners):
                continue
            values, own = tiling.integrate(partial(_stacked, formula), _Guard(formula, ()))
            values = values[:, 0]
            if len(law.variables) == 1:
                # Doubles lose their digits beside a zero, and Arb does not.
                rough = np.flatnonzero(~(own <= _ROUGH * values))
                for i in rough[np.argsort(-own[rough])][:_MOST_ENCLOSED]:
                    ((_, tile),) = tiles(law, region, n_bins, among=[tiling.owners[i]])
                    ball = enclosure([(tile, formula)], density_bound(law) * scale)
                    if ball.rad() < own[i]:
                        values[i], own[i] = float(ball), float(ball.rad())
            np.add.at(table[:, k], tiling.owners, np.maximum(values, 0))
            np.add.at(errors[:, k], tiling.owners, own + _ROUNDING * abs(values) + np.spacing(0))
    return table, errors


def _stacked(formula: sp.Expr, points: Points) -> Floats:
    return float_values(formula, points)[np.newaxis]
