"""An assessment's figures: its brackets, a reliability diagram, and cost against threshold."""

from matplotlib.axes import Axes

from proofs_checks._pages import assessment_wording as wording
from proofs_checks._pages.assessment_wording import Data
from proofs_checks._pages.canvas import COLOURS, GREY, INK, LITERAL, dress, short_label

_COLOURS = {"best constant": GREY, "this model": COLOURS[0], "abstaining": COLOURS[3]}


def draw_brackets(ax: Axes, data: Data) -> Axes:
    named = wording.brackets(data)
    ax.use_sticky_edges = False
    for row, (name, ends) in enumerate(named):
        low, high, colour = ends["low"], ends["high"], _COLOURS.get(name, COLOURS[2])
        ax.barh(row, high - low, 0.3, low, color=colour, alpha=0.35)
        ax.plot([low, high], [row, row], "|", color=colour, markersize=15, markeredgewidth=2)
        if "value" in ends:
            ax.plot(ends["value"], row, "o", color=colour)
    labels = [f"{name}\n{wording.ends(data, ends)}" for name, ends in named]
    ax.set_yticks(range(len(named)), labels)
    ax.set_ylim(len(named) - 0.4, -0.6)
    dress(ax, wording.noun(data), "")
    ax.grid(visible=False, axis="y")
    return ax


def draw_reliability(ax: Axes, data: Data) -> Axes:
    p, seen, low, high = (
        [row[key] for row in data["reliability"]]
        for key in ("probability", "frequency", "low", "high")
    )
    ax.axline((p[0], p[0]), slope=1, color=GREY, linestyle=":", linewidth=1)
    ax.vlines(p, low, high, color=COLOURS[0], linewidth=1)
    ax.plot(p, seen, "o-", color=COLOURS[0], markersize=4)
    ends = min(*ax.get_xlim(), *ax.get_ylim()), max(*ax.get_xlim(), *ax.get_ylim())
    ax.set(xlim=ends, ylim=ends)
    dress(ax, "", "how often that class was right")
    which = _later(data) if len(data["classes"]) == 2 else "the likeliest class"
    ax.set_xlabel(f"probability of {which}", **LITERAL)
    return ax


def draw_thresholds(ax: Axes, data: Data) -> Axes:
    threshold, own = data["threshold"], data["risk"]["value"]
    ax.plot(*zip(*threshold["curve"], strict=True), color=COLOURS[0])
    ax.axhline(own, color=INK, linestyle="--", linewidth=1, label="this model")
    ax.axvline(threshold["implied"], color=GREY, linestyle=":", label="threshold if calibrated")
    if threshold["value"] is not None:
        best = threshold["value"], threshold["risk"]
        ax.plot(*best, "o", color=COLOURS[1], label=f"best here, at {best[0]!r}")
    dress(ax, "", wording.noun(data))
    ax.set_xlabel(f"threshold for predicting {_later(data)}", **LITERAL)
    ax.legend(fontsize="small", edgecolor="none")
    return ax


def _later(data: Data) -> str:
    return short_label(repr(data["classes"][1]))
