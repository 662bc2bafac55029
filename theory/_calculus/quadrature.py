"""Integrals in floats, each with an estimate of its error."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial

import numpy as np
import sympy as sp

from .._numbers import Floats
from .cylinders import Cell, Limit
from .floats import float_values

# Given an array of one shape for each variable, returns m such arrays, stacked.
Integrand = Callable[[Mapping[sp.Symbol, Floats]], Floats]

_TOLERANCE = 1e-13
_LEVELS = 10
_MOST_GAUSS_VARIABLES = 6
_MOST_NODES_A_BOX, _MOST_NODES = 2**20, 2**26
_BLOCK = 2**16
_SCRAMBLES, _SOBOL_POINTS = 32, 2**15
_SHELLS = 14


@cache
def _rule(level: int) -> tuple[Floats, Floats]:
    """Gauss rules on [0, 1]. The later ones crowd the ends, where a root may be singular."""
    nodes, weights = np.polynomial.legendre.leggauss((4, 8, 16, 24)[min(level, 3)])
    nodes, weights = (nodes + 1) / 2, weights / 2
    if level < 3:
        return nodes, weights
    panels = 2 ** (level - 3)
    t = ((np.arange(panels)[:, np.newaxis] + nodes) / panels).ravel()
    return t**2 * (3 - 2 * t), np.tile(weights, panels) / panels * 6 * t * (1 - t)


def _finite(values: Floats) -> Floats:
    """A node can land on a removable singularity, such as that of sin(x)/x."""
    return np.where(np.isfinite(values), values, 0.0)


def _means(
    f: Integrand, variables: Sequence[sp.Symbol], lows: Floats, widths: Floats, level: int
) -> Floats:
    nodes, weights = _rule(level)
    grid = [axis.ravel() for axis in np.meshgrid(*[nodes] * len(variables), indexing="ij")]
    product = np.prod(np.meshgrid(*[weights] * len(variables), indexing="ij"), axis=0).ravel()
    step, means = max(1, _BLOCK // len(product)), []
    for start in range(0, len(lows), step):
        low, width = lows[start : start + step], widths[start : start + step]
        points = {x: low[:, [i]] + width[:, [i]] * grid[i] for i, x in enumerate(variables)}
        means.append((_finite(f(points)) * product).sum(axis=-1).T)
    return np.concatenate(means)


def over_boxes(
    f: Integrand, variables: Sequence[sp.Symbol], lows: Floats, widths: Floats
) -> tuple[Floats, Floats]:
    """Integrals of shape (n, m) and errors of shape (n,), for boxes of shape (n, d)."""
    d, volumes = len(variables), widths.prod(axis=1)
    if d > _MOST_GAUSS_VARIABLES:
        sampled = [_sobol(f, variables, *box) for box in zip(lows, widths, strict=True)]
        means, errors = (np.array(column) for column in zip(*sampled, strict=True))
        return means * volumes[:, np.newaxis], errors * volumes
    first = int(d <= 4 and len(lows) * 8**d <= _BLOCK)
    previous = _means(f, variables, lows, widths, first)
    means, errors, pending = previous.copy(), np.full(len(lows), np.inf), np.arange(len(lows))
    for level in range(first + 1, _LEVELS):
        size = len(_rule(level)[0]) ** d
        too_many = size > _MOST_NODES_A_BOX or size * len(pending) > _MOST_NODES
        if not len(pending) or (too_many and level > first + 1):
            break
        current = _means(f, variables, lows[pending], widths[pending], level)
        change = np.abs(current - previous).max(axis=1)
        means[pending], errors[pending] = current, change
        unsettled = change > _TOLERANCE * (1 + np.abs(current).max(axis=1))
        pending, previous = pending[unsettled], current[unsettled]
    return means * volumes[:, np.newaxis], errors * volumes


def over_cells(f: Integrand, cells: Sequence[Cell]) -> tuple[Floats, Floats]:
    """The same for cells, which may have curved sides."""
    variables = [x for x, _, _ in cells[0].limits]
    unit = np.zeros((1, len(variables))), np.ones((1, len(variables)))
    boxes = [i for i, cell in enumerate(cells) if cell.is_box]
    results: dict[int, tuple[Floats, Floats]] = {}
    if boxes:
        sides = np.array([[_side(cells[i], x) for x in variables] for i in boxes])
        values, errors = over_boxes(f, variables, sides[..., 0], sides[..., 1])
        results = dict(zip(boxes, zip(values, errors, strict=True), strict=True))
    for i, cell in enumerate(cells):
        if i not in results:
            values, errors = over_boxes(partial(_straightened, f, cell), variables, *unit)
            results[i] = values[0], errors[0]
    in_order = [results[i] for i in range(len(cells))]
    return np.array([value for value, _ in in_order]), np.array([error for _, error in in_order])


def _side(cell: Cell, variable: sp.Symbol) -> tuple[float, float]:
    low, high = next((low.point, high.point) for x, low, high in cell.limits if x == variable)
    return float(low), float(high.ball - low.ball)


def around(f: Integrand, cell: Cell, peak: Mapping[sp.Symbol, float]) -> Floats | None:
    """The integrals over a cell, by shells that close in on a point. None if it lies outside."""
    shares = {}
    for x, low, high in cell.limits:
        start, stop = _position(low, peak), _position(high, peak)
        if not start <= peak[x] <= stop or start == stop:
            return None
        shares[x] = float((peak[x] - start) / (stop - start))
    centre, d = np.array(list(shares.values())), len(shares)
    box, boxes = np.array([np.zeros(d), np.ones(d)]), []
    for shell, axis, end in np.ndindex(_SHELLS, d, 2):
        cut = centre[axis] + (2 * end - 1) / 4 ** (shell + 1)
        if 0 < cut < 1:
            boxes.append(box.copy())
            boxes[-1][1 - end, axis] = box[end, axis] = cut
    lows, highs = np.stack([*boxes, box], axis=1)
    values, _ = over_boxes(partial(_straightened, f, cell), list(shares), lows, highs - lows)
    return values.sum(axis=0)


def _position(limit: Limit, points: Mapping[sp.Symbol, Floats | float]) -> Floats | float:
    return float_values(limit.exact, points) if limit.curve else float(limit.point)


def _straightened(f: Integrand, cell: Cell, shares: Mapping[sp.Symbol, Floats]) -> Floats:
    """The integrand on the unit cube whose integral is that of f on the cell."""
    points: dict[sp.Symbol, Floats] = {}
    jacobian: Floats | float = 1.0
    for x, low, high in cell.limits:
        start = _position(low, points)
        width = _position(high, points) - start
        points[x], jacobian = start + width * shares[x], jacobian * width
    return f(points) * jacobian


def over_cube(f: Integrand, variables: Sequence[sp.Symbol]) -> tuple[Floats, float]:
    """Randomised quasi-Monte Carlo, for what cannot be cut into smooth pieces."""
    return _sobol(f, variables, np.zeros(len(variables)), np.ones(len(variables)))


def _sobol(
    f: Integrand, variables: Sequence[sp.Symbol], low: Floats, width: Floats
) -> tuple[Floats, float]:
    from scipy.stats import qmc  # slow to import, and seldom needed

    means, largest = [], 0.0
    for seed in range(_SCRAMBLES):
        points = low + width * qmc.Sobol(len(variables), rng=seed, bits=52).random(_SOBOL_POINTS)
        values = _finite(f(dict(zip(variables, points.T, strict=True))))
        means.append(values.mean(axis=1))
        largest = max(largest, np.abs(values).max())
    spread = np.std(means, axis=0, ddof=1).max() / np.sqrt(_SCRAMBLES)
    # The second term allows for a region so small that no point fell in it.
    return np.mean(means, axis=0), float(4 * spread + 4 * largest / (_SCRAMBLES * _SOBOL_POINTS))
