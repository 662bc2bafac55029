"""A long report on one screen: the three main checks in full, and then each topic's tally.

Only the titles are written here. Formulas come from the claims' statements, verdicts and counts
from the report, and the table from running one of the claim's own cases.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any

from proofs_checks._app.terminal import console, heading, plain, say, tally
from proofs_checks._engine.claim import Claim
from proofs_checks._engine.results import Report, Result
from proofs_checks._engine.verdict import proves_claim
from proofs_checks._notation.numbers import counted, upper_bound
from proofs_checks._pages.wording import by_topic

_CONSISTENCY = "histogram.consistency"
_HEADLINES = {
    "plug_in.excess_le_twice_error": "The plug-in inequality",
    "decision.argmin_eq_argmax": "argmin of risk = argmax of posterior",
    _CONSISTENCY: "Shrinking error as M and n/M grow",
}
_TOPICS_IN_ONE_COLUMN, _COLUMN = 6, 41
_COUNT = re.compile(r"([\d,]+) (case|draw|point)s?$")


def show_headlines(report: Report, claims: Sequence[Claim]) -> None:
    """Print each main check among these claims, with its formula and how it was established."""
    results, ran = {each.claim: each for each in report.results}, {str(x): x for x in claims}
    for name, title in _HEADLINES.items():
        if name in ran:
            claim, result = ran[name], results[name]
            heading(f"{title}: {name}", result)
            say(claim.statement, "  ")
            if not result.ok:
                say("Not established in this run. The failure is printed below.", "  ", "red")
            else:
                say(" ".join(_established(result)), "  ", "dim")
                if name == _CONSISTENCY:
                    _show_schedule(claim)
            console.print()


def show_topics(report: Report) -> None:
    """Print how each topic's claims came out, beside the pattern that `--only` takes for it."""
    topics = by_topic(report.results, lambda result: result.claim)
    names = [f"{topic}.*" if topic else "(no topic)" for topic in topics]
    room, cells = max(map(len, names)) + 2, []
    for name, results in zip(names, topics.values(), strict=True):
        style = "green" if all(result.ok for result in results) else "bold red"
        cells.append(plain(name.ljust(room)) + plain(tally(results), style))
    is_paired = len(cells) > _TOPICS_IN_ONE_COLUMN and max(map(len, cells)) < _COLUMN
    height = (len(cells) + 1) // 2 if is_paired else len(cells)
    for left, right in zip_longest(cells[:height], cells[height:]):
        line = left if right is None else left + " " * (_COLUMN - len(left)) + right
        console.print(line, soft_wrap=True)


def _established(result: Result) -> Iterator[str]:
    """Evidence that names a formula checked that one, so it is not credited to the claim's own."""
    own: Counter[str] = Counter()
    related: Counter[str] = Counter()
    for outcome in result.evidence:
        if proves_claim(outcome):
            yield f"Proved ({outcome.scope})."
        elif outcome.status == "proved" and result.status != "proved":
            yield f"Lemma proved: {outcome.scope}."
        elif outcome.status == "passed" and (count := _COUNT.search(outcome.scope)):
            (related if outcome.formula else own)[count[2]] += int(count[1].replace(",", ""))
    if result.status == "proved" and own:
        related.clear()  # which then add little, and would take a line
    tested = "Tested" if result.status == "proved" else "Tested, not proved,"
    for lead, counts in ((tested, own), ("Related formulas tested", related)):
        if counts:
            yield f"{lead} on {' and '.join(counted(n, x) for x, n in counts.items())}."


def _show_schedule(claim: Claim) -> None:
    """Run again the listed case with eta(x) = x, and print both sides of the claim at each size."""
    from proofs_checks._claims.cases.fixed_distributions import LINEAR

    pieces: Any = claim.evidence
    stages = next(
        list(piece.observe(claim.subject, case))
        for piece in pieces
        for case in getattr(piece, "examples", ())
        if piece.statement is None and case[0] == LINEAR
    )
    bound = claim.statement.conclusion.rhs
    rows: dict[str, list[str]] = {"M = m^d": [], "n/M": [], "excess": [], "bound": []}
    for values in stages:
        cells = values["m"] ** values["d"]
        limit = bound.subs({symbol: values[symbol.name] for symbol in bound.free_symbols})
        column = cells, f"{values['n'] / cells:,g}", f"{float(values['excess']):.2g}"
        for row, entry in zip(rows.values(), (*column, upper_bound(float(limit))), strict=True):
            row.append(f"{entry:>8}")
    say("Expected excess risk from n points in M cells, for eta(x) = x on [0, 1]:", "  ")
    for label, row in rows.items():
        console.print(plain(f"  {label:8}{''.join(row)}"), soft_wrap=True)
