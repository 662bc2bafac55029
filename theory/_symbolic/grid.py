"""Integrals of a Law over the cells of a histogram's grid.

A cell's probability is the sum over its tiles, which `tiling` cuts from the smooth pieces.
Quadrature confirms each exact entry, and a table in floats is refused unless its error is below
5e-12 in all.

Only the features that occur in the formulas are gridded. The others are uniform and independent, so
a cell's probability is shared equally along them.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from math import ulp

import numpy as np
import sympy as sp
from numpy.typing import NDArray

from .._calculus.cubature import over_cells
from .._calculus.cylinders import Cell, cells
from .._calculus.floats import float_values
from .._calculus.integrals import enclosure, exact_integral
from .._calculus.regions import Region, split
from .._distribution import confirm
from .._errors import NoClosedFormError
from .._gridded import Table, cell_indices, even_edges
from .._numbers import Floats
from .envelope import density_bound
from .guards import PieceGuard
from .integration import Mean
from .law import Law, Piece, Points
from .tiling import Tiling, tiles

ACCURACY = 5e-12


def spread_index(law: Law, n_bins: int) -> NDArray[np.intp]:
    """For each cell of the whole grid, its cell in the grid of the features that occur."""
    shape = [n_bins if i in law.axes else 1 for i in range(len(law.features))]
    if n_bins == 1:  # NumPy arrays have at most 64 axes
        return np.zeros(1, dtype=np.intp)
    own = np.arange(n_bins ** len(law.axes)).reshape(shape)
    return np.broadcast_to(own, (n_bins,) * len(shape)).ravel()


def exact_table(law: Law, n_bins: int) -> list[list[sp.Expr]]:
    found: dict[int, list[tuple[Cell, list[sp.Expr], PieceGuard]]] = defaultdict(list)
    for piece in law.pieces:
        joint = [piece.density * each for each in piece.posterior]
        guard = PieceGuard(piece.density, piece.posterior)
        for index, region in tiles(law, piece.region, n_bins):
            found[index] += [(cell, joint, guard) for cell in cells(region)]
    table = [
        [exact_integral((c, joint[k]) for c, joint, _ in found[j]) for k in range(law.n_classes)]
        for j in range(n_bins ** len(law.variables))
    ]
    owners = [j for j, parts in found.items() for _ in parts]
    every_cell = [(cell, guard) for parts in found.values() for cell, _, guard in parts]
    values, errors = over_cells(law.weighted(lambda _, posterior: posterior), every_cell)
    confirm(sp.S.One, values[:, 0].sum(), errors.sum())
    sums = np.zeros((len(table), law.n_classes + 1))
    np.add.at(sums, owners, np.column_stack([errors, values[:, 1:]]))
    for row, (error, *floats) in zip(table, sums, strict=True):
        for exact, value in zip(row, floats, strict=True):
            confirm(exact, value, error)
    return table


def float_table(law: Law, n_bins: int, edges: Floats | None) -> Floats:
    """`edges` has a row for each variable, from 0 to 1. None spaces them evenly."""
    table, error = np.zeros((n_bins ** len(law.variables), law.n_classes)), 0.0
    for piece in law.pieces:
        joint, guard = partial(_joint, piece), PieceGuard(piece.density, piece.posterior)
        tiling = Tiling(law, piece.region, n_bins, edges)
        if not len(tiling.owners):
            continue
        values, errors = tiling.integrate(joint, guard)
        if len(law.variables) == 1 and not errors.sum() < ACCURACY / 10:
            regions = [tile for _, tile in tiles(law, piece.region, n_bins, edges)]
            values, errors = _enclosed(piece, regions, density_bound(law))
        # A mass that underflows must not pass for an empty cell.
        values = np.where(values.any(axis=1, keepdims=True), values, ulp(0))
        np.add.at(table, tiling.owners, values)
        error += errors.sum()
    error = max(error, abs(table.sum() - 1))
    if not error <= ACCURACY:
        raise NoClosedFormError(f"quadrature over the cells is accurate only to {error:.1e}")
    return np.maximum(table, 0)


def _joint(piece: Piece, points: Points) -> Floats:
    density = float_values(piece.density, points)
    with np.errstate(all="ignore"):
        return np.array([density * float_values(each, points) for each in piece.posterior], float)


def _enclosed(piece: Piece, regions: Sequence[Region], bound: float) -> tuple[Floats, Floats]:
    joint = [piece.density * each for each in piece.posterior]
    balls = [[enclosure([(region, expr)], bound) for expr in joint] for region in regions]
    errors = [max(float(ball.rad()) for ball in row) for row in balls]
    return np.array([list(map(float, row)) for row in balls]), np.array(errors)


def distance(law: Law, n_bins: int, levels: Table, floats: Floats) -> Mean:
    """Half the mean L1 distance from the posterior to each cell's level, given in both forms."""
    edges = even_edges(len(law.variables), n_bins)
    classes = [1] if law.n_classes == 2 else range(law.n_classes)

    def smooth_parts() -> Iterator[tuple[Piece, Region, sp.Expr]]:
        for piece in law.pieces:
            weight = piece.density if law.n_classes == 2 else piece.density / 2
            for index, region in tiles(law, piece.region, n_bins):
                parts = [(region, sp.S.Zero)]
                for k in classes:
                    gap = piece.posterior[k] - levels[index][k]
                    parts = [(r, total + s * gap) for p, total in parts for r, s in split(p, gap)]
                yield from ((piece, part, weight * total) for part, total in parts)

    def score(points: Points, posterior: Floats) -> Floats:
        own = cell_indices(np.column_stack([points[x] for x in law.variables]), edges)
        return np.abs(posterior - floats[own]).sum(axis=1) / 2

    return Mean(law, smooth_parts, score, 1.0, 1.0)
