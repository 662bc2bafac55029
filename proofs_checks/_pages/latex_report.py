"""A report as LaTeX for a paper. It defines no command and no environment, so none can clash."""

import re
import textwrap
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from proofs_checks._notation.latex import name_latex
from proofs_checks._notation.numbers import interval, risk
from proofs_checks._notation.tex import MATH, escape_long
from proofs_checks._notation.tex_math import rewritten
from proofs_checks._notation.tex_steps import step_latex
from proofs_checks._notation.values import read_value, show_point
from proofs_checks._pages.wording import report_verdict

Data = Mapping[str, Any]

_HEADER = "% Needs \\usepackage{amsmath, amssymb, booktabs}\n"
_SETTINGS = (
    r"\par\begingroup\raggedright\parskip=2pt plus 1pt \lineskiplimit=2pt \lineskip=3pt "
    r"\relpenalty=100 \binoppenalty=300 \hyphenpenalty=3000\relax"
)
_STATUSES = {"passed": "tested, not proved", "inconclusive": "no verdict"}
_KINDS = {"property": "test", "statistical": "statistical test", "kernel": "Coq certificate"}
_AS_COMMANDS = str.maketrans(MATH)
_ODD_NAME = re.compile(r"\u201c|(?<!\\sqrt)\[")  # one in quotes, or such as E[X]
_RAISED_NAME = re.compile(r"\^(?:\w+|\*|\{[^ ]*\})\*\*")  # such as s^2, to a power
_DEEPEST = 10  # A deeper step is indented no further, and shows its level.
_COLUMNS = r"$n$ & Excess risk & Interval & Posterior error & Interval"


def report_latex(data: Data) -> str:
    """Return the fragment. It has no comment but its first line, so any space may end a line."""
    subject = f" of {_code(data['subject'])}" if data["subject"] else ""
    title = f"{'Audit' if data['kind'] == 'audit' else 'Report'}{subject} by bayesproof"
    paragraphs = [
        _SETTINGS,
        f"{title}, with seed {data['seed']}. {report_verdict(data)}.",
        *(paragraph for result in data["results"] for paragraph in _claim(result)),
        *_findings(data["findings"]),
        r"\endgroup",
    ]
    wrapper = textwrap.TextWrapper(100, break_long_words=False, break_on_hyphens=False)
    return _HEADER + "\n\n".join(map(wrapper.fill, paragraphs)) + "\n"


def _claim(result: Data) -> Iterator[str]:
    status = _STATUSES.get(result["status"], str(result["status"]))
    if result["expect"] == "refuted":
        status += ", as expected" if result["ok"] else " (expected to be refuted)"
    yield _heading(rf"\textbf{{{escape_long(result['claim'])}}} (\emph{{{status}}})")
    if result["description"]:
        spans = re.split(r"`([^`]+)`", result["description"])
        yield "".join(_code(x) if i % 2 else escape_long(x) for i, x in enumerate(spans))
    statement = result["statement"]
    if statement:
        yield from _statement(statement)
    if result["counterexample"]:
        yield _counterexample(result["counterexample"], 0)
    for outcome in result["evidence"]:
        yield from _evidence(outcome, result)
    if result["theorems"]:
        yield f"Coq theorems, which this run did not check: {_code(', '.join(result['theorems']))}."


def _statement(statement: Data) -> list[str]:
    with suppress(ValueError, RecursionError):
        if not _has_lookalikes(statement["text"], _latex_of(statement)):
            *premises, conclusion = (
                rf"$\displaystyle {rewritten(each)}$"
                for each in (*statement["assuming_latex"], statement["conclusion_latex"])
            )
            given = r",\enskip ".join(premises)
            lead = [_indented(f"If {given}, then", 0) + r"\nopagebreak"] if premises else []
            return [*lead, _indented(f"{conclusion}.", 2)]
    return [_indented(_code(statement["text"]), 2)]


def _latex_of(statement: Data) -> str:
    return " ".join([*statement["assuming_latex"], statement["conclusion_latex"]])


def _has_lookalikes(text: str, latex: str = "") -> bool:
    """Whether two names would be set alike, such as x1 and x_1, or a variable e and Euler's."""
    names = set(re.findall(r"(?<![\w.\\])(?:[^\W\d]|\\)[\w\\]*(?![\w(\\])", text))
    looks = {re.sub("[{} ]", "", name_latex(name).translate(_AS_COMMANDS)) for name in names}
    has_two_e = "e" in names and "exp(" in text and "e^" in latex and "{exp}" not in latex
    return len(looks) < len(names) or has_two_e


def _evidence(outcome: Data, result: Data) -> Iterator[str]:
    """Evidence that names a formula is about that one, and must not be credited to the claim."""
    kind, status = _KINDS.get(outcome["kind"], str(outcome["kind"])), outcome["status"]
    is_related = outcome["formula"] and status in ("proved", "passed")
    label = f"{kind[:1].upper()}{kind[1:]}{' of a related formula' if is_related else ''}"
    if (kind, status) != ("proof", "proved"):
        label = label.replace("Proof", "Prover", kind == "proof")
        label += f": {'no verdict' if status == 'inconclusive' else status}"
    notes = "; ".join(filter(None, (outcome["scope"], outcome["detail"])))
    yield _indented(rf"\emph{{{escape_long(label)}}}{notes and f' ({escape_long(notes)})'}.", 0)
    for formula in outcome["formula"].splitlines():
        yield _indented(rf"\small Formula: {_code(formula)}", 1)
    if outcome["counterexample"] and outcome["counterexample"] != result["counterexample"]:
        yield _counterexample(outcome["counterexample"], 1)
    if outcome["case"]:
        yield _indented(rf"\small Case: {_code(outcome['case'])}", 1)
    yield from _steps(outcome, result["statement"])


def _steps(outcome: Data, statement: Data | None) -> Iterator[str]:
    """A step does not mark where a name ends, so one such as a+b leaves the proof as it is."""
    own, text = _latex_of(statement) if statement else "", " ".join(outcome["steps"])
    is_plain = _ODD_NAME.search(own) or _RAISED_NAME.search(text) or _has_lookalikes(text)
    # The text has E both for Euler's number and for a variable, and only the LaTeX tells which.
    has_euler = bool(own) and not outcome["formula"] and not re.search(r"(?<![A-Za-z])E\b", own)
    for step in outcome["steps"]:
        text = step.lstrip(" ")
        level = 1 + (len(step) - len(text)) // 2
        mark = r"\triangleright" if level <= _DEEPEST else rf"\scriptstyle[{level}]"
        latex = _code(text) if is_plain else step_latex(text, has_euler=has_euler)
        yield _indented(rf"\llap{{${mark}$\,}}{latex}", min(level, _DEEPEST) + 1)


def _counterexample(point: Data, level: int) -> str:
    text = show_point({_quoted(name): read_value(value) for name, value in point.items()})
    latex = _code(text) if _has_lookalikes(text) else step_latex(text)
    return _indented(rf"\emph{{Counterexample:}} {latex}.", level)


def _quoted(name: str) -> str:
    return name if re.fullmatch(r"[^\W\d]\w*(\[[-0-9, ]+\])?", name) else f'"{name}"'


def _findings(findings: list[Data]) -> Iterator[str]:
    for finding in findings:
        name, summary = escape_long(finding["distribution"]), escape_long(finding["summary"])
        yield _heading(rf"\textbf{{Distance from the optimum: {name}}} ({summary})")
        if finding["rows"]:
            body = " ".join(rf"{_row(row)} \\" for row in finding["rows"])
            yield (
                rf"{{\small\begin{{tabular}}{{rrlrl}} \toprule {_COLUMNS} \\ \midrule {body} "
                r"\bottomrule \end{tabular}}"
            )
    for method in dict.fromkeys(str(each["method"]) for each in findings if "method" in each):
        yield rf"\medskip Intervals: {escape_long(method)}"


def _row(row: Data) -> str:
    cells = (
        f"{row.get('n') or 0:,}",
        risk(row.get("excess_risk")),
        interval(row.get("low"), row.get("high")),
        risk(row.get("posterior_error")),
        interval(row.get("posterior_low"), row.get("posterior_high")),
    )
    return " & ".join(map(escape_long, cells))


def _heading(latex: str) -> str:
    return rf"\bigbreak {latex}\par\nopagebreak"


def _indented(latex: str, level: int) -> str:
    """A paragraph, since lists nest only four deep. Its later lines hang."""
    return rf"{{\leftskip={level}em \hangindent=1.5em \noindent {latex}\par}}"


def _code(text: str) -> str:
    return rf"\texttt{{{escape_long(text)}}}"
