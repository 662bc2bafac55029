"""The look that every plot shares. Nothing here changes Matplotlib's global settings."""

import io
import re
import warnings
from base64 import b64encode
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FixedLocator, FuncFormatter, NullLocator

# Okabe and Ito's colours, which colour-blind readers tell apart. Markers do that in grey print.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#7A5195", "#666666")
MARKERS = ("o", "s", "^", "D", "P", "X", "p")
INK = "#222222"
GREY = "#6B6B6B"
WIDE = (7.6, 5.3)
# A logarithmic axis has no zero, so such a value is marked on its lower edge.
AT_FLOOR: dict[str, Any] = {"marker": "v", "linestyle": "", "markerfacecolor": "white", "zorder": 5}
# Matplotlib would read a user's "$5 or $6" as a formula.
LITERAL: dict[str, Any] = {"parse_math": False, "usetex": False}
_LONGEST_LABEL = 48
_LETTER_INCHES = 0.063
_FORMULA = re.compile(r"\$\\.*?\$")


def detached_axes(size: tuple[float, float]) -> Axes:
    """Axes that pyplot does not know, so that they open no window and need no closing."""
    return Figure(figsize=size, layout="constrained").add_subplot()


def given_or_new(ax: Axes | None) -> Axes:
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.figure(figsize=(6.6, 4.6), layout="constrained").add_subplot()


def dress(ax: Axes, xlabel: str, ylabel: str, *, grid: bool = True) -> None:
    ax.set(xlabel=xlabel, ylabel=ylabel)
    ax.tick_params(which="both", color=GREY, labelsize="small")
    ax.spines[:].set_color(GREY)
    if grid:
        ax.spines[["top", "right"]].set_visible(False)
        ax.grid(color="#E8E8E8", linewidth=0.6)
        ax.set_axisbelow(True)


def count_ticks(axis: Axis, values: Sequence[int]) -> None:
    """Label a logarithmic axis at these counts, dropping those that would collide."""
    assert axis.axes is not None
    room = axis.axes.bbox.width / axis.axes.figure.dpi / (0.1 * len(f"{max(values):,}") + 0.1)
    gap = (max(values) / min(values)) ** (1 / max(room, 1))
    ticks = [min(values)]
    for value in sorted(values):
        if value > ticks[-1] * gap:
            ticks.append(value)
    axis.set_major_locator(FixedLocator(ticks))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.0f}"))
    axis.set_minor_locator(NullLocator())


def legend_below(ax: Axes, *columns: Sequence[tuple[Any, str]], math: bool = False) -> None:
    """Columns of handles and labels under the axes. Labels are literal unless `math`."""
    letters = sum(max(len(_FORMULA.sub("xx", label)) for _, label in c) + 7 for c in columns if c)
    figure: Any = ax.figure
    width = ax.get_position(original=True).width * figure.bbox.width / figure.dpi
    if letters * _LETTER_INCHES > 1.2 * width:
        columns = ([entry for column in columns for entry in column],)
    height = max(map(len, columns))
    blank = Line2D([], [], visible=False), ""
    entries = [entry for column in columns for entry in [*column, *[blank] * height][:height]]
    # The offset is in points, so that it clears the axis label at any height of the axes.
    below = matplotlib.transforms.offset_copy(ax.transAxes, figure, y=-36, units="points")
    legend = ax.legend(
        [handle for handle, _ in entries],
        [""] * len(entries),
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        bbox_transform=below,
        ncols=len(columns),
        frameon=False,
        fontsize="small",
        borderaxespad=0,
    )
    for text, (_, label) in zip(legend.get_texts(), entries, strict=True):
        text.set(text=label, **({} if math else LITERAL))


def short_label(name: object) -> str:
    """A user's name on one line, and without the control characters that SVG cannot hold."""
    text = "".join(letter if letter.isprintable() else " " for letter in str(name))
    return text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…"


def as_image(figure: Figure, kind: str) -> bytes:
    """A file of a kind that Matplotlib writes, such as "png", with no date in it."""
    image = io.BytesIO()
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(kind)
    with matplotlib.rc_context({"svg.hashsalt": "bayesproof"}):
        figure.savefig(image, format=kind, metadata=undated, dpi=180)
    return image.getvalue()


def as_data_url(figure: Any) -> str:
    """An SVG image to embed in a page. Text stays text, so the browser's fonts can draw it."""
    with matplotlib.rc_context({"svg.fonttype": "none"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        return "data:image/svg+xml;base64," + b64encode(as_image(figure, "svg")).decode()


def at_two_widths(draw: Callable[[Axes], Axes], height: float = 0) -> dict[str, str]:
    """A phone gets a drawing of its own, since the wide one would shrink past reading."""
    sizes = {"wide": (WIDE[0], height or WIDE[1]), "narrow": (3.9, height or 5.4)}
    return {name: as_data_url(draw(detached_axes(size)).figure) for name, size in sizes.items()}
