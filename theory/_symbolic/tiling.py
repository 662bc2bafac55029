"""Cut a region along the edges of a grid.

A *tile* is the part of a region that lies in one cell. Most tiles are boxes, which are listed and
integrated in floats and all at once. Only those that a curved side may cross are cut one by one.

`edges` has a row for each variable, from 0 to 1. None spaces them evenly.
"""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache, partial

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from .._calculus.cubature import Integrand, over_boxes, over_cells
from .._calculus.cylinders import cells
from .._calculus.points import Real, rational_point
from .._calculus.polynomials import CACHE
from .._calculus.regions import Region, Side
from .._calculus.subdivision import Boxes, Guard, Spans
from .._errors import NoClosedFormError
from .._evaluation.ranges import value_range
from .._numbers import Floats
from .law import Law

_CLEAR = 1e6  # how many rounding errors from 0 a sign in floats is believed


@lru_cache(CACHE)
def _edge(numerator: int, denominator: int) -> Real:
    return rational_point(fmpq(numerator, denominator))


def _slice(side: Side, n_bins: int, edges: Floats | None, i: int) -> Side | None:
    """The part of a side that lies in bin i, if there is one."""
    low, high = side
    start, stop = (
        _edge(j, n_bins) if edges is None else _edge(*edges[j].as_integer_ratio())
        for j in (i, i + 1)
    )
    if start.compare(high) < 0 < stop.compare(low) and start.compare(stop) < 0:
        return _inner(start, low, 1), _inner(stop, high, -1)
    return None


def _inner(edge: Real, end: Real, direction: int) -> Real:
    order = edge.compare(end) * direction
    return edge.merge(end) if order == 0 else edge if order > 0 else end


def _slices(
    side: Side, n_bins: int, edges: Floats | None
) -> tuple[NDArray[np.intp], Floats, Floats]:
    """The bins that a side meets, and the start and width of its part in each."""
    own = np.arange(n_bins + 1) / n_bins if edges is None else edges
    lows = own[:-1].copy()
    widths = np.full(n_bins, 1 / n_bins) if edges is None else np.diff(own)
    # Floats would lose the width of a sliver at either end, or all of it.
    met = []
    for end in side:
        reach = 2 * float(end.ball.rad()) + 4 * np.spacing(float(end))
        first, last = np.searchsorted(own, [float(end) - reach, float(end) + reach])
        for i in range(max(first - 1, 0), min(last, n_bins)):
            if part := _slice(side, n_bins, edges, i):
                lows[i], widths[i] = float(part[0]), float(part[1].ball - part[0].ball)
                met.append(i)
    inside = np.arange(min(met, default=0), max(met, default=-1) + 1)
    inside = inside[(widths[inside] > 0) | np.isin(inside, met)]
    return inside, lows[inside], widths[inside]


def _boxes(
    law: Law, region: Region, n_bins: int, edges: Floats | None
) -> tuple[NDArray[np.intp], Floats, Floats]:
    """The cells that the region's box meets, and the corner and sides of its part in each."""
    slices = [
        _slices(region.sides[x], n_bins, None if edges is None else edges[i])
        for i, x in enumerate(law.variables)
    ]
    index, start, width = (
        np.column_stack([axis.ravel() for axis in np.meshgrid(*each, indexing="ij")])
        for each in zip(*slices, strict=True)
    )
    return index @ n_bins ** np.arange(len(slices))[::-1], start, width


def tiles(
    law: Law,
    region: Region,
    n_bins: int,
    edges: Floats | None = None,
    among: Iterable[int] | None = None,
) -> Iterator[tuple[int, Region]]:
    """For each cell that a region meets: its index, and the part of the region that lies in it."""
    slicers = {
        x: cache(partial(_slice, region.sides[x], n_bins, None if edges is None else edges[i]))
        for i, x in enumerate(law.variables)
    }
    strides = [n_bins**power for power in range(len(slicers))][::-1]
    for index in map(int, _boxes(law, region, n_bins, edges)[0] if among is None else among):
        pairs = zip(slicers.items(), strides, strict=True)
        box = Region({x: side for (x, f), step in pairs if (side := f(index // step % n_bins))})
        crossing = []
        for factor, sign in region.signs:
            least, most = value_range(factor, box.box())
            if least < 0 < most:
                crossing.append((factor, sign))
            elif (least >= 0) != (sign > 0):
                break
        else:
            yield index, Region(box.sides, tuple(crossing))


def unseen_width(side: Side, n_bins: int) -> float:
    """How far a side may reach past an edge, where neither balls nor algebra can tell."""
    width = 0.0
    for end in side:
        edge = _edge(round(float(end) * n_bins), n_bins)
        try:
            _ = edge.compare(end) or edge.merge(end).exact
        except NoClosedFormError:
            width += 2 * float(edge.merge(end).ball.rad())
    return width


class Tiling:
    """A region's tiles, ready for quadrature. `owners` has the cell of each, and may repeat one."""

    def __init__(self, law: Law, region: Region, n_bins: int, edges: Floats | None = None) -> None:
        owners, lows, widths = _boxes(law, region, n_bins, edges)
        inside, outside = np.ones(len(owners), dtype=bool), np.zeros(len(owners), dtype=bool)
        for factor, sign in region.signs if len(owners) else ():
            with np.errstate(all="ignore"):
                span = Spans(Boxes(law.variables, lows, widths), lows, widths).of(sign * factor)
                margin = _CLEAR * (span.noise + np.spacing(span.size))
                inside &= span.ends[0] > margin
                outside |= span.ends[1] < -margin
        crossed = tiles(law, region, n_bins, edges, owners[~inside & ~outside])
        self._cells = [(j, cell) for j, tile in crossed for cell in cells(tile)]
        self._boxes = Boxes(law.variables, lows[inside], widths[inside])
        self.owners = np.append(owners[inside], [j for j, _ in self._cells]).astype(np.intp)

    def integrate(self, f: Integrand, guard: Guard) -> tuple[Floats, Floats]:
        """Integrals of shape (n, m) and errors of shape (n,), for the n >= 1 owners."""
        results = [over_boxes(f, self._boxes, guard)] if len(self._boxes.lows) else []
        if self._cells:
            results.append(over_cells(f, [(cell, guard) for _, cell in self._cells]))
        values, errors = map(np.concatenate, zip(*results, strict=True))
        return values, errors
