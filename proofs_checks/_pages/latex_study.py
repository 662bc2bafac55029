"""A study's tables as LaTeX."""

import re
from collections.abc import Iterator

from proofs_checks._notation.numbers import counted
from proofs_checks._notation.tex import escape, escape_long
from proofs_checks._notation.tex_math import rewritten
from proofs_checks._pages import study_wording as wording

_LINES = 40  # A table cannot break across pages, so a longer one is cut.
_NAME = r"p{0.3\linewidth}"


def study_latex(data: wording.Data, *, mean_interval: bool) -> str:
    parts = [r"% A study by bayesproof. Needs \usepackage{amsmath, amssymb, booktabs}."]
    findings = [_bound(name, bound, data) for name, bound in data.get("bounds", {}).items()]
    findings += map(escape_long, wording.other_warnings(data))
    verdict = f"{wording.verdict(data)}."
    if not data["rows"]:
        return "\n".join([*parts, escape(verdict), ""])
    headings, cells = wording.rows_table(
        data, data["rows"], mean_interval=mean_interval, whole=False
    )
    lines, name = [], None
    for row, line in zip(data["rows"], cells, strict=True):
        lines.append(_line(list(map(_number, line))))
        if row["rule"] != name or len(lines) % _LINES == 1:
            name = row["rule"]
            # It takes no width, and so leaves the columns evenly spaced.
            title = rf"\rlap{{\parbox[t]{{\linewidth}}{{\emph{{{escape_long(name)}}}\strut}}}}"
            lines[-1] = rf"\midrule \multicolumn{{1}}{{@{{}}l}}{{{title}}} \\" + f"\n{lines[-1]}"
    caption = (
        f"Excess risk on {wording.setting(data)}. {counted(data['repeats'], 'repeat')} at each "
        f"size n, seed {data['seed']}. {wording.rows_note(data)}"
    )
    is_compared = bool(data.get("comparisons"))
    notes = " ".join(findings if is_compared else [escape_long(verdict), *findings])
    parts += _tables(caption, "r" * len(headings), headings, lines, notes)
    if is_compared:
        headings, cells = wording.comparisons_table(data, whole=False)
        lines = [_line([*map(escape_long, row[:2]), *map(_number, row[2:])]) for row in cells]
        caption = (
            f"{verdict} A win is a shared sample on which the first rule had the lower risk. Each "
            "p-value is that of an exact, two-sided sign test."
        )
        lines[::_LINES] = [rf"\midrule {line}" for line in lines[::_LINES]]
        parts += _tables(caption, f"{_NAME * 2}rrrr", headings, lines, "")
    return "\n".join([*parts, ""])


def _bound(name: str, bound: wording.Data, data: wording.Data) -> str:
    """The sentence on a bound, with its formula typeset if that is safe."""
    before, formula, after = wording.bound_verdict(name, bound, data["rows"]).partition(
        f" {bound['formula']} for "
    )
    try:
        formula = f" ${rewritten(bound['latex'])}$ for "
    except ValueError:
        formula = escape_long(formula)
    return escape_long(before) + formula + escape_long(after)


def _tables(
    caption: str, columns: str, headings: list[str], lines: list[str], notes: str
) -> Iterator[str]:
    for start in range(0, len(lines), _LINES):
        yield r"\begin{table}[htbp]"
        yield rf"\caption{{{'Continued.' if start else escape_long(caption)}}}"
        yield r"\smallskip\scriptsize" if len(headings) > 7 else r"\smallskip\footnotesize"
        yield r"\setlength{\tabcolsep}{2pt}"
        yield rf"\begin{{tabular*}}{{\linewidth}}{{@{{\extracolsep{{\fill}}}}{columns}@{{}}}}"
        yield r"\toprule"
        yield _line([_heading(heading) for heading in headings])
        yield from lines[start : start + _LINES]
        yield r"\bottomrule"
        yield r"\end{tabular*}"
        if notes and start + _LINES >= len(lines):
            yield rf"\par\smallskip\raggedright {notes}\par"
        yield r"\end{table}"


def _line(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"


def _heading(text: str) -> str:
    if text.startswith(("sharp ", "mean's ")):  # These are wider than their numbers.
        first, _, last = text.rpartition(" ")
        return rf"\shortstack[r]{{{escape(first)}\\{last}}}"
    return "$n$" if text == "n" else escape(text)


def _number(cell: str) -> str:
    """Our own digits, intervals and errors, in math mode."""
    if not re.search(r"\d", cell):
        return escape(cell)
    cell = re.sub(r"e([+-])0*(\d+)", r"\\mbox{e}{\1}\2", re.sub(r",(?=\d)", "{,}", cell))
    return "${}$".format(cell.replace("±", r"\pm"))
