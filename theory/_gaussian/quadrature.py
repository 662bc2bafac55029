"""Adaptive quadrature on a line or a plane, for integrands that have kinks."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from .._numbers import Floats

_DEEPEST = 30
_BLOCK = 2**12


def _clenshaw_curtis(order: int) -> tuple[Floats, Floats]:
    nodes = -np.cos(np.pi * np.arange(order + 1) / order)
    moments = [0 if n % 2 else 1 / (1 - n**2) for n in range(order + 1)]
    weights = np.linalg.solve(np.polynomial.chebyshev.chebvander(nodes, order).T, moments)
    return (nodes + 1) / 2, weights.astype(float)


# The nodes include a panel's ends. A Gauss rule is blind to a kink beyond its last node.
_NODES, _WEIGHTS = _clenshaw_curtis(16)
# The highest Chebyshev coefficients measure the error. Unlike the difference of two rules, they do
# not all vanish at once for a kink in an unlucky place.
_HIGHEST = np.linalg.inv(np.polynomial.chebyshev.chebvander(2 * _NODES - 1, 16))[-3:].T


def along_lines(
    f: Callable[[NDArray[np.intp], Floats], Floats], knots: Floats, tolerance: float
) -> tuple[Floats, Floats]:
    """The integral of f(i, t) over t for each line i, and its error.

    Row i of `knots` holds the increasing ends of that line's first panels.
    """
    lines = np.repeat(np.arange(len(knots)), knots.shape[1] - 1)
    lows, widths = knots[:, :-1].ravel(), np.diff(knots).ravel()
    lines, lows, widths = lines[widths > 0], lows[widths > 0], widths[widths > 0]
    totals, errors = np.zeros(len(knots)), np.zeros(len(knots))
    for depth in range(_DEEPEST + 1):
        if not len(lines):
            break
        blocks = []
        for start in range(0, len(lines), _BLOCK):
            rows = slice(start, start + _BLOCK)
            t = lows[rows, np.newaxis] + widths[rows, np.newaxis] * _NODES
            blocks.append(f(np.repeat(lines[rows], len(_NODES)), t.ravel()).reshape(t.shape))
        values = np.concatenate(blocks) * widths[:, np.newaxis]
        error = np.abs(values @ _HIGHEST).sum(axis=1)
        done = (error <= tolerance) | (depth == _DEEPEST) | (len(lines) > 8 * knots.size + 1000)
        totals += np.bincount(lines[done], values[done] @ _WEIGHTS, len(knots))
        errors += np.bincount(lines[done], error[done], len(knots))
        lines, widths = np.tile(lines[~done], 2), np.tile(widths[~done] / 2, 2)
        lows = np.concatenate([lows[~done], lows[~done] + widths[: len(widths) // 2]])
    return totals, errors


def over_plane(
    f: Callable[[Floats], Floats],
    outer_knots: Floats,
    inner_knots: Callable[[Floats], Floats],
    tolerance: float,
) -> tuple[float, float]:
    """The integral of f, which takes points of shape (n, 2), and its error."""
    seen: list[Floats] = []

    def inner(_: NDArray[np.intp], u: Floats) -> Floats:
        values, errors = along_lines(
            lambda i, v: f(np.column_stack([u[i], v])), inner_knots(u), tolerance / 10
        )
        seen.append(np.array([u, errors]))
        return values

    value, error = along_lines(inner, outer_knots[np.newaxis], tolerance)
    u, errors = np.hstack(seen)
    order = np.argsort(u)
    return float(value[0]), float(error[0] + np.trapezoid(errors[order], u[order]))
