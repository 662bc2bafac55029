"""Excess risk against n on logarithmic axes, drawn from the rows of a study or an audit."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.mathtext import MathTextParser

from proofs_checks._notation.numbers import slope
from proofs_checks._pages.canvas import (
    AT_FLOOR,
    COLOURS,
    GREY,
    INK,
    MARKERS,
    count_ticks,
    dress,
    legend_below,
    short_label,
)
from proofs_checks._pages.study_wording import FEWEST_RUNS

Rows = Sequence[Mapping[str, Any]]

_INTERVAL: dict[str, Any] = {"linewidth": 0.6, "alpha": 0.45}
_BAR: dict[str, Any] = {"linewidth": 5, "alpha": 0.3}
_MEAN: dict[str, Any] = {"linewidth": 1.7, "markersize": 4.5}
_MEDIAN: dict[str, Any] = {"linestyle": "", "markersize": 6.5, "markerfacecolor": "white"}
# What is known or claimed of the expectation. Without a colour of its own, it takes the rule's.
_CURVES: dict[str, tuple[str, dict[str, Any]]] = {
    "exact": ("exact expectation", {"color": INK, "linestyle": (0, (1, 1.5)), "linewidth": 1.2}),
    "sharp_envelope": ("sharp envelope, proved", {"linestyle": (0, (5, 2)), "linewidth": 1.3}),
    "envelope": ("proved envelope", {"linestyle": (0, (2, 3)), "linewidth": 0.8}),
    "bound": ("", {"linestyle": (0, (7, 2, 1, 2)), "linewidth": 1.3}),
}
# A single lucky run must not flatten the rest of the plot.
_MOST_DECADES = 7


def draw_study(ax: Axes, data: Mapping[str, Any], *, mean_interval: bool = False) -> Axes:
    curves, bounds = [], []
    for index, rate in enumerate(data["rates"]):
        name = rate["rule"]
        fitted = "" if rate["slope"] is None else f", slope {slope(rate['slope'])}"
        curves.append((short_label(name) + fitted, [r for r in data["rows"] if r["rule"] == name]))
        if bound := data.get("bounds", {}).get(name):
            line = Line2D([], [], color=COLOURS[index % len(COLOURS)], **_CURVES["bound"][1])
            judgement = ", contradicted" if bound["contradicted"] else ""
            bounds.append((line, f"bound {_formula(bound)}{judgement}"))
    has_medians = any("median" in row for row in data["rows"])
    whiskers = mean_interval or not has_medians
    return draw_curves(ax, curves, data["confidence"], whiskers=whiskers, bounds=bounds)


def _formula(bound: Mapping[str, str]) -> str:
    """Typeset, if Matplotlib can and it is short enough for a legend."""
    typeset = "${}$".format(bound["latex"].replace(r"\frac", r"\dfrac", 1))
    with suppress(ValueError):
        if short_label(bound["formula"]) == bound["formula"] and MathTextParser("path").parse(
            typeset
        ):
            return typeset
    return short_label(bound["formula"]).replace("$", r"\$")


def draw_curves(
    ax: Axes,
    curves: Sequence[tuple[str, Rows]],
    confidence: float,
    *,
    whiskers: bool = True,
    bounds: Sequence[tuple[Line2D, str]] = (),
) -> Axes:
    """One curve for each label and its rows: the mean, with whatever else the rows hold.

    `whiskers` adds the mean's interval, and `bounds` are further entries of the legend.
    """
    rows = [row for _, some in curves for row in some]
    if not rows:
        raise ValueError("No run finished, so there is nothing to plot. See the study's failures.")
    ax.set(xscale="log", yscale="log", ylim=_limits(rows, whiskers))
    sizes = sorted({row["n"] for row in rows})
    if len(sizes) == 1:
        ax.set_xlim(sizes[0] / 2, sizes[0] * 2)
    # Intervals stand side by side, since those of different rules often overlap.
    step = max(sizes[-1] / sizes[0], 2) ** min(0.012, 0.4 / len(sizes) / len(curves))
    entries = []
    for index, (label, some) in enumerate(curves):
        if some:
            shift = step ** (index - (len(curves) - 1) / 2)
            entries.append((_draw_curve(ax, some, index, shift, whiskers), label))
    count_ticks(ax.xaxis, sizes)
    dress(ax, "sample size $n$", r"excess risk  $R(\hat{f}) - R^*$")
    legend_below(ax, [*entries, *bounds], _key(rows, confidence, ax.get_ylim()[0], whiskers))
    legend: Any = ax.get_legend()
    for text in legend.get_texts()[len(entries) : len(entries) + len(bounds)]:
        text.set_parse_math(True)
    return ax


def _column(rows: Rows, key: str) -> np.ndarray:
    return np.array([row.get(key) for row in rows], dtype=float)


def _bars(rows: Rows) -> tuple[np.ndarray, np.ndarray]:
    """The ends of the median's interval, or without a median those of the middle runs."""
    if "median" not in rows[0]:
        return _column(rows, "spread_low"), _column(rows, "spread_high")
    shown = np.where(_column(rows, "runs") >= FEWEST_RUNS, 1, np.nan)
    return shown * _column(rows, "median_low"), shown * _column(rows, "median_high")


def _limits(rows: Rows, whiskers: bool) -> tuple[float, float]:
    centres = np.concatenate([_column(rows, key) for key in ("excess_risk", "exact", "median")])
    errors = _column(rows, "excess_risk") + _column(rows, "standard_error")
    ends = [*centres, *errors, *_bars(rows)[1], *(_column(rows, "high") if whiskers else ())]
    top = float(np.nanmax(ends)) or float(_column(rows, "high").max()) or 1.0
    # In many features the looser proved bound is huge, and is left off the top of the plot.
    above = [*_column(rows, "sharp_envelope"), *_column(rows, "bound"), *_column(rows, "envelope")]
    top = max([top, *(bound for bound in above if bound < 1000 * top)])
    values = np.append(centres, _column(rows, "bound"))
    least = values[values > 0].min(initial=top / 10)
    return max(least / 4, top / 10**_MOST_DECADES), top * 1.5


def _draw_curve(ax: Axes, rows: Rows, index: int, shift: float, whiskers: bool) -> Line2D:
    own: dict[str, Any] = {"color": COLOURS[index % len(COLOURS)]}
    floor, marker = ax.get_ylim()[0], MARKERS[index % len(MARKERS)]
    n, mean = _column(rows, "n") * shift, _column(rows, "excess_risk")

    def clipped(values: Any) -> np.ndarray:
        return np.maximum(values, floor / 2)

    def upright(ends: Any, **style: Any) -> None:
        ax.vlines(n, clipped(ends[0]), clipped(ends[1]), **own, **style)

    upright(_bars(rows), **_BAR)
    if whiskers:
        ends = clipped([_column(rows, "low"), _column(rows, "high")])
        upright(ends, gid="mean interval", **_INTERVAL)
        ax.plot(n, ends.T, "_", markersize=4, alpha=0.7, **own)
    for key, (_, style) in _CURVES.items():
        if not np.isnan(values := _column(rows, key)).all():
            ax.plot(n, clipped(values), gid=key, zorder=4, marker=".", markersize=3, **own | style)
    zero = mean < floor
    if "median" in rows[0]:
        median, error = _column(rows, "median"), _column(rows, "standard_error")
        upright([mean - error, mean + error], linewidth=1.1, zorder=3)
        ax.plot(n, clipped(median), marker=marker, gid="median", zorder=2.5, **own, **_MEDIAN)
        zero |= median < floor
    if zero.any():
        ax.plot(n[zero], np.full(zero.sum(), floor), clip_on=False, **own, **AT_FLOOR)
    # The line joins the means, which slopes and bounds are about. A median is often exactly 0.
    return ax.plot(n, clipped(mean), marker=marker, gid="mean", zorder=3, **own, **_MEAN)[0]


def _key(rows: Rows, confidence: float, floor: float, whiskers: bool) -> list[tuple[Any, str]]:
    grey: dict[str, Any] = {"color": GREY}
    upright: dict[str, Any] = grey | {"marker": "|", "markersize": 10, "linestyle": ""}
    bar, level = (
        Line2D([], [], markeredgewidth=5, alpha=0.35, **upright),
        f"{100 * confidence:.10g}%",
    )
    whisker = Line2D([], [], markeredgewidth=0.7, **upright)
    key: list[tuple[Any, str]] = []
    if "median" in rows[0]:
        median = Line2D([], [], color=GREY, marker="o", **_MEDIAN)
        has_bars = not np.isnan(_bars(rows)).all()
        key.append(
            ((bar, median), f"median, with its {level} interval")
            if has_bars
            else (median, "median")
        )
        mean = Line2D([], [], color=GREY, marker="o", **_MEAN)
        key.append(((whisker, mean), "mean ± standard error (no guarantee)"))
    elif "spread_low" in rows[0]:
        key.append((bar, "middle 80% of the runs"))
    if whiskers:
        key.append((whisker, f"{level} interval for the mean"))
    for name, (label, style) in _CURVES.items():
        if label and any(row.get(name) is not None for row in rows):
            key.append((Line2D([], [], **grey | style), label))
    if any(row.get("median", row["excess_risk"]) < floor for row in rows):
        key.append((Line2D([], [], color=GREY, **AT_FLOOR), "zero, or below the axis"))
    return key
