"""The two errors of the histogram rule, computed by `theory` with no simulation."""

from collections.abc import Iterable
from functools import lru_cache, partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, NullLocator

import theory
from proofs_checks._measuring.arguments import check_distribution, read_count, read_counts
from proofs_checks._pages.canvas import (
    AT_FLOOR,
    COLOURS,
    GREY,
    INK,
    count_ticks,
    dress,
    given_or_new,
    legend_below,
)

# No edge of these grids lies at 1/2, 1/3 or 1/4, where a jump in eta would flatter a coarse grid.
_PRIMES = (1, 5, 7, 11, 17, 29, 47, 79, 131, 223)
_BOUND: dict[str, Any] = {"linestyle": (0, (5, 2)), "linewidth": 1.1}
_ZERO = 1e-9
_CELLS = "number of cells $M$"


def error_split(
    distribution: theory.Distribution,
    n: int,
    *,
    n_bins: Iterable[int] | None = None,
    empty: str = "prior",
    ax: Axes | None = None,
) -> Axes:
    r"""Draw the histogram rule's two errors against its number of cells M, and mark the best M.

    Let :math:`\bar\eta` be the mean of the posterior :math:`\eta` on each cell. The estimation
    error :math:`E|\hat\eta - \bar\eta|` tends to grow with M, and the approximation error
    :math:`E|\bar\eta - \eta|` to fall. Both are computed, with no simulation.

    Parameters
    ----------
    distribution : theory.Distribution
        A two-class distribution on the unit cube.
    n : int
        The training size.
    n_bins : iterable of int, optional
        The numbers of bins along each feature to draw. The best M is the one among them with the
        least sum of errors. By default they reach well past the best, and lie closer near it.
    empty : {"prior", "uniform"}, default="prior"
        The estimate in an empty cell: the training class frequencies, or 1/2.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. The default is a new pyplot figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Raises
    ------
    ValueError
        If the distribution is not such a one, or a count is not a positive whole number.
    """
    _check(distribution)
    n, d = read_count(n, "n"), distribution.n_features

    errors = partial(_errors, distribution, empty, n)
    grids = _default_bins(n, d) if n_bins is None else read_counts(n_bins, "n_bins")
    known = {bins: errors(bins) for bins in grids}
    if n_bins is None:
        at = grids.index(min(known, key=lambda bins: sum(known[bins])))
        around = np.linspace(grids[max(at - 1, 0)], grids[min(at + 1, len(grids) - 1)], 16)
        known |= {bins: errors(bins) for bins in {*map(round, around)} - {*known}}
    grids = sorted(known)
    cells = [bins**d for bins in grids]
    estimation, approximation = np.array([known[bins] for bins in grids]).T
    total = estimation + approximation
    best = int(total.argmin())

    ax = given_or_new(ax)
    values = np.concatenate([estimation, approximation])
    ax.set(xscale="log", yscale="log")
    floor = values[values > _ZERO].min(initial=0.1) / 2
    ax.set_ylim(floor, 1)
    zero = approximation <= _ZERO
    curves = [
        (estimation, COLOURS[0], r"estimation  $\mathrm{E}\,|\hat{\eta} - \bar{\eta}|$"),
        (
            np.where(zero, np.nan, approximation),
            COLOURS[1],
            r"approximation  $\mathrm{E}\,|\bar{\eta} - \eta|$",
        ),
        (total, INK, "their sum"),
    ]
    handles = [
        ax.plot(cells, y, ".-", color=colour, linewidth=1.6, markersize=4, label=label)[0]
        for y, colour, label in curves
    ]
    bound = [float(theory.estimation_bound(n, M)) for M in cells]
    ax.plot(cells, bound, color=COLOURS[0], gid="estimation bound", **_BOUND)
    if distribution.smoothness:
        bound = [float(theory.holder_bound(*distribution.smoothness, d, bins)) for bins in grids]
        if (approximation <= np.add(bound, _ZERO)).all():  # A user's smoothness may be false.
            ax.plot(cells, bound, color=COLOURS[1], gid="approximation bound", **_BOUND)
    handles.append(Line2D([], [], color=GREY, label="proved bounds", **_BOUND))
    if zero.any():
        at_floor = np.compress(zero, cells), np.full(zero.sum(), floor)
        handles += ax.plot(*at_floor, color=COLOURS[1], clip_on=False, label="zero", **AT_FLOOR)
    ax.axvline(cells[best], color=GREY, linewidth=0.7, zorder=1)
    handles += ax.plot(
        [cells[best]], [total[best]], "*", color=COLOURS[4], markersize=14, markeredgecolor=INK
    )
    handles[-1].set(label=f"best $M$ = {cells[best]:,} at $n$ = {n:,}", markeredgewidth=0.7)
    count_ticks(ax.xaxis, _round_counts(cells))
    dress(ax, _CELLS, "error")
    entries = [(handle, str(handle.get_label())) for handle in handles]
    legend_below(ax, entries[:3], entries[3:], math=True)
    return ax


def consistency_map(
    distribution: theory.Distribution,
    *,
    sizes: Iterable[int] | None = None,
    n_bins: Iterable[int] | None = None,
    empty: str = "prior",
    ax: Axes | None = None,
) -> Axes:
    """Draw the sum of the histogram rule's two errors over the sample size n and the cells M.

    The errors are those of `error_split`. Twice their sum bounds the excess risk under the 0-1
    loss, and it is small only where both M and n/M are large.

    Parameters
    ----------
    distribution : theory.Distribution
        A two-class distribution on the unit cube.
    sizes : iterable of int, optional
        At least two training sizes. By default they run from 100 to 1,000,000.
    n_bins : iterable of int, optional
        At least two numbers of bins along each feature. By default they reach 223 bins or 5,000
        cells.
    empty : {"prior", "uniform"}, default="prior"
        The estimate in an empty cell: the training class frequencies, or 1/2.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. The default is a new pyplot figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Raises
    ------
    ValueError
        If the distribution is not such a one, or there are fewer than two sizes or numbers of bins.
    """
    _check(distribution)
    d = distribution.n_features
    primes = [bins for bins in _PRIMES if bins <= 5 or bins**d <= 5000]
    ns = read_counts(np.geomspace(100, 1e6, 9).round() if sizes is None else sizes, "sizes")
    grids = read_counts(primes if n_bins is None else n_bins, "n_bins")
    if min(len(ns), len(grids)) < 2:
        raise ValueError(f"sizes is {ns} and n_bins is {grids}. Give at least two of each.")
    cells = [bins**d for bins in grids]
    errors = [[_errors(distribution, empty, n, bins) for n in ns] for bins in grids]
    total = np.sum(errors, axis=2)

    ax = given_or_new(ax)
    x, y = _log_edges(ns), _log_edges(cells)
    ax.set(xscale="log", yscale="log", xlim=x[[0, -1]], ylim=y[[0, -1]])
    top = max(total.max(), 1e-3)
    scale = LogNorm(np.clip(total.min(), top / 1e4, top / 2), top, clip=True)
    mesh = ax.pcolormesh(x, y, total, norm=scale, cmap="YlGnBu", edgecolors="face", linewidth=0.3)
    bar = ax.figure.colorbar(mesh, ax=ax, label="estimation + approximation error", pad=0.02)
    bar.ax.yaxis.set(major_locator=LogLocator(subs=(1, 3)), minor_locator=NullLocator())
    bar.ax.yaxis.set_major_formatter("{x:g}")
    bar.ax.tick_params(labelsize="small")
    guide: dict[str, Any] = {"color": COLOURS[4], "linewidth": 2}
    fixed = cells[min(1, len(cells) - 2)]
    # With more cells than points most cells are empty, and the estimate is hardly a histogram.
    best = np.take(cells, np.where(np.greater.outer(cells, ns), np.inf, total).argmin(axis=0))
    entries = [
        (ax.plot(ns, best, "o-", markersize=4, color=INK, markeredgecolor="w"), "best $M$"),
        (ax.plot(x, x / 10, "--", **guide), "$n/M$ fixed: the cells stay noisy"),
        (ax.plot(x, np.full_like(x, fixed), ":", **guide), "$M$ fixed: the cells stay coarse"),
    ]
    count_ticks(ax.xaxis, _round_counts(ns))
    ax.yaxis.set(major_formatter="{x:,.0f}", minor_locator=NullLocator())
    ax.set_yticks(_round_counts(cells))
    dress(ax, "sample size $n$", _CELLS, grid=False)
    legend_below(ax, [(line, label) for (line,), label in entries], math=True)
    return ax


def _check(distribution: theory.Distribution) -> None:
    check_distribution(distribution)
    if distribution.n_classes != 2:
        raise ValueError(
            f"{distribution!r} has {distribution.n_classes} classes, and the split of the error is "
            "stated for two. Give a two-class distribution, such as named('sine')."
        )


def _errors(distribution: theory.Distribution, empty: str, n: int, bins: int) -> list[float]:
    """The estimation error and the approximation error."""
    estimation = theory.histogram_estimation_error(distribution, n, bins, empty=empty)
    return [float(estimation), _approximation(distribution, bins)]


@lru_cache(maxsize=256)
def _approximation(distribution: theory.Distribution, bins: int) -> float:
    return float(theory.histogram_approximation_error(distribution, bins, exact=False))


def _default_bins(n: int, n_features: int) -> list[int]:
    """Numbers of bins, evenly spaced on a logarithmic axis, up to ten times the usual cells."""
    n_cells = np.clip(10 * n ** (n_features / (n_features + 2)), 30, 10_000)
    return sorted({*map(round, np.geomspace(1, max(round(n_cells ** (1 / n_features)), 2), 16))})


def _round_counts(counts: list[int]) -> list[int]:
    """Round numbers in the range of these counts, if there are enough to label an axis."""
    for digits in ((1,), (1, 2, 5)):
        ticks = [digit * 10**power for power in range(19) for digit in digits]
        if len(inside := [tick for tick in ticks if counts[0] <= tick <= counts[-1]]) > 2:
            return inside
    return counts


def _log_edges(centres: list[int]) -> np.ndarray:
    logs = np.log(np.array(centres, dtype=float))
    padded = np.concatenate([[2 * logs[0] - logs[1]], logs, [2 * logs[-1] - logs[-2]]])
    return np.exp((padded[:-1] + padded[1:]) / 2)
