"""Rough scores of many points against many queries, as in a matrix product.

The points are stored in panels of PANEL and the queries in tiles of TILE, so that all the scores of
one panel against one tile are computed in registers. With u and v a point and a query, centred and
scaled, the score |u|^2/2 - u.v orders the points as their distances do, up to an error.

In float32, rounding u, v and |u|^2, the d steps of the product and the float64 distance itself add
up to less than

    (d + 4) 2^-24 (|u|^2 + |v|^2)

to first order. The bound on a dot product is the standard one: see N. J. Higham (2002), Accuracy
and Stability of Numerical Algorithms, second edition, SIAM.

In the other metrics the score is the distance itself, and the same steps err by less than
(d + 4) 2^-24 sqrt(d) (|u| + |v|), since sqrt(d) |u| bounds the sum of u's sizes.

Products of 16-bit integers, "shorts", take half the time. Each vector is rounded to multiples of
its own step, |u| / STEPS, which moves it by at most e |u| with e = sqrt(d) / (2 STEPS). By the
Cauchy-Schwarz inequality that adds e (|u|^2 + |v|^2) to the error, times 1 + e/2, and the sum of
the products fits 32 bits. A float32's place then holds two shorts, and a further row the step.
"""

from typing import Any

import numpy as np
from numba import float64, int32, uint64

from .compiling import inlined, kernel, reads, writes
from .lanes import add_product, add_short_products, as_floats, filled, lane_sum, loader, plus, times
from .metrics import Metric, add_score

# 6 queries by 16 points fill twelve of AVX2's sixteen registers.
TILE, PANEL = 6, 16
STEPS = 32760

_LEAST_STEP = 2.0**-100
_load = loader(PANEL)
_PACKING = reads("float64", 2), reads("int64"), reads("float64"), float64


@kernel(*_PACKING, writes("float32", 3), writes("float64"))
def pack_floats(
    points: np.ndarray,
    rows: np.ndarray,
    center: np.ndarray,
    scale: float,
    panels: np.ndarray,
    norms: np.ndarray,
) -> None:
    """Write the rows, centred and scaled, as the columns of panels; and their squared norms."""
    width = panels.shape[2]
    for i in range(len(rows)):
        point, panel, lane = points[rows[i]], panels[i // width], uint64(i % width)
        norm = 0.0
        for a in range(len(point)):
            x = (point[a] - center[a]) * scale
            panel[a, lane] = x
            norm += x * x
        norms[i] = norm


@kernel(*_PACKING, writes("int32", 3), writes("float64"), writes("float64"), writes("int32"))
def pack_shorts(
    points: np.ndarray,
    rows: np.ndarray,
    center: np.ndarray,
    scale: float,
    panels: np.ndarray,
    norms: np.ndarray,
    vector: np.ndarray,
    pairs: np.ndarray,
) -> None:
    """Like `pack_floats`. `vector` is zeroed workspace of whole lanes, and `pairs` of d/2."""
    width, half = panels.shape[2], len(pairs)
    for i in range(len(rows)):
        point, panel, lane = points[rows[i]], panels[i // width], uint64(i % width)
        for a in range(len(point)):
            vector[a] = (point[a] - center[a]) * scale
        squares = filled(_load(vector, 0), 0.0)
        for a in range(0, len(vector), PANEL):
            squares = add_product(squares, _load(vector, a), _load(vector, a))
        norms[i] = lane_sum(squares)
        step = np.float32(max(np.sqrt(norms[i]) / STEPS, _LEAST_STEP))
        if not step < np.inf:
            continue
        per_step, later = 1.0 / float64(step), vector[half:]
        for a in range(half):
            low, high = int32(np.rint(vector[a] * per_step)), int32(np.rint(later[a] * per_step))
            pairs[a] = low & 0xFFFF | high << 16
        for a in range(half):
            panel[a, lane] = pairs[a]
        panel[half, lane] = np.float32(step).view(np.int32)


def _sums(add: Any) -> Any:
    @inlined
    def sums(metric: Any, panel: np.ndarray, tile: np.ndarray, d: int) -> tuple[Any, ...]:
        s0 = s1 = s2 = s3 = s4 = s5 = filled(_load(panel, 0), 0.0)
        for a in range(d):
            u = _load(panel, a * PANEL)
            s0, s1 = add(metric, s0, u, tile[a, 0]), add(metric, s1, u, tile[a, 1])
            s2, s3 = add(metric, s2, u, tile[a, 2]), add(metric, s3, u, tile[a, 3])
            s4, s5 = add(metric, s4, u, tile[a, 4]), add(metric, s5, u, tile[a, 5])
        return s0, s1, s2, s3, s4, s5

    return sums


_of_floats = _sums(add_score)
_of_shorts = _sums(inlined(lambda _, total, u, v: add_short_products(total, u, v)))


@inlined
def score_floats(metric: Metric, panel: np.ndarray, tile: np.ndarray) -> tuple[Any, ...]:
    """The panel's last row plus its sums over the features, for each query of the tile."""
    s, start = _of_floats(metric, panel, tile, len(tile)), _load(panel, len(tile) * PANEL)
    return (
        plus(start, s[0]), plus(start, s[1]), plus(start, s[2]),
        plus(start, s[3]), plus(start, s[4]), plus(start, s[5]),
    )  # fmt: skip


@inlined
def score_shorts(panel: np.ndarray, tile: np.ndarray) -> tuple[Any, ...]:
    """The same, for what `pack_shorts` wrote."""
    half = len(tile) - 1
    steps, start = _load(panel, half * PANEL), _load(panel, (half + 1) * PANEL)
    s, own = _of_shorts(None, panel, tile, half), tile[half]
    return (
        add_product(start, times(as_floats(s[0]), steps), own[0]),
        add_product(start, times(as_floats(s[1]), steps), own[1]),
        add_product(start, times(as_floats(s[2]), steps), own[2]),
        add_product(start, times(as_floats(s[3]), steps), own[3]),
        add_product(start, times(as_floats(s[4]), steps), own[4]),
        add_product(start, times(as_floats(s[5]), steps), own[5]),
    )
