"""Fill the templates. Everything is escaped; the only markup let through is our own MathML."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import partial
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from proofs_checks._notation import numbers
from proofs_checks._notation.values import read_value
from proofs_checks._pages import assessment_wording, study_wording, wording
from proofs_checks._pages.typesetting import typeset

Data = Mapping[str, Any]

_LONGEST_VALUE = 24
_STATUSES = ("proved", "passed", "refuted", "inconclusive", "error", "skipped", "waived")
_RELIABILITY = (
    "Reliability. Calibrated probabilities lie on the dotted line. Each bar is an interval for its "
    "own bin alone."
)
_THRESHOLDS = "The mean loss on these rows at each threshold."


def render_report(data: Data, *, whole: bool) -> str:
    """A whole document, or else a fragment for a notebook with the expected results folded away."""
    expected = [result for result in data["results"] if result["ok"]]
    ordered = sorted(data["results"], key=lambda each: _STATUSES.index(each["status"]))
    return _TEMPLATES.get_template("report.html").render(
        data=data,
        whole=whole,
        verdict=wording.report_verdict(data),
        tally=Counter((wording.status_words(each), _tone(each)) for each in ordered),
        unexpected=[result for result in data["results"] if not result["ok"]],
        topics=wording.by_topic(expected, lambda result: result["claim"]),
        plot=_findings_plot(data["findings"]),
    )


def render_study(
    data: Data, figures: Mapping[str, Any], *, whole: bool, mean_interval: bool = False
) -> str:
    """The same for a study, followed by Matplotlib figures under their captions."""
    from proofs_checks._pages.canvas import as_data_url, at_two_widths
    from proofs_checks._pages.convergence import draw_study

    draw = partial(draw_study, data=data, mean_interval=mean_interval)
    return _TEMPLATES.get_template("study.html").render(
        data=data,
        whole=whole,
        mean_interval=mean_interval,
        verdict=study_wording.verdict(data),
        wording=study_wording,
        plot=at_two_widths(draw) if data["rows"] else None,
        figures={caption: as_data_url(figure.figure) for caption, figure in figures.items()},
    )


def render_assessment(data: Data, *, whole: bool) -> str:
    """The same for an assessment."""
    from proofs_checks._pages import assessment_plots as plots
    from proofs_checks._pages.canvas import as_data_url, at_two_widths, detached_axes

    drawings = [
        (_RELIABILITY, plots.draw_reliability, data["reliability"]),
        (_THRESHOLDS, plots.draw_thresholds, data["threshold"]),
    ]
    height = 0.7 + 0.55 * len(assessment_wording.brackets(data))
    return _TEMPLATES.get_template("assessment.html").render(
        data=data,
        whole=whole,
        verdict=assessment_wording.headlines(data)[0],
        wording=assessment_wording,
        plot=at_two_widths(partial(plots.draw_brackets, data=data), height),
        figures={
            caption: as_data_url(draw(detached_axes((4.5, 3.8)), data).figure)
            for caption, draw, contents in drawings
            if contents
        },
    )


def _findings_plot(findings: list[Data]) -> dict[str, str] | None:
    measured = [finding for finding in findings if finding["rows"]]
    if not measured:
        return None
    from proofs_checks._pages.canvas import at_two_widths, short_label
    from proofs_checks._pages.convergence import draw_curves

    curves = [(short_label(finding["distribution"]), finding["rows"]) for finding in measured]
    confidence = min(finding["confidence"] for finding in measured)
    return at_two_widths(lambda ax: draw_curves(ax, curves, confidence))


def _tone(result: Data) -> str:
    if not result["ok"]:
        return "bad"
    return "expected" if result["expect"] == "refuted" else result["status"]


def _brief(value: str) -> str:
    """A short exact value as it is, and a long fraction as a decimal, each after its sign."""
    number = read_value(value)
    if len(value) <= _LONGEST_VALUE or isinstance(number, str):
        return f"= {value}"
    return f"\N{ALMOST EQUAL TO} {numbers.nearest_decimal(number, 17):g}"


_TEMPLATES = Environment(
    loader=PackageLoader("proofs_checks._pages"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(
    brief=_brief,
    counted=numbers.counted,
    interval=numbers.interval,
    matrix=numbers.listed,
    risk=numbers.risk,
    spans=re.compile(r"`([^`]+)`").split,
    status_words=wording.status_words,
    tone=_tone,
    typeset=typeset,
)
