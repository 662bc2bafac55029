"""Reports in a terminal. Users' text is always passed as `Text`, so it is never read as markup."""

import re
import shlex
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from textwrap import shorten
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

from proofs_checks._engine.results import Outcome, Report, Result, wrapped_steps
from proofs_checks._engine.verdict import proves_claim
from proofs_checks._notation.numbers import counted
from proofs_checks._notation.text import find_formula, wrapped
from proofs_checks._notation.values import show_point
from proofs_checks._pages.wording import by_topic, status_words
from theory import Statement

# Text wraps at this width on a wider screen too, so that a report looks the same everywhere.
_WIDTH = 80
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_ASCII_SIGNS = str.maketrans({"\N{MINUS SIGN}": "-", "\N{EN DASH}": "-", "±": "+-"})
_TESTS = {"property": "test", "statistical": "statistical test"}
_STYLES = {"proved": "bold green", "passed": "green", "refuted": "cyan"}

console = Console(markup=False, emoji=False, highlight=False)
errors = Console(markup=False, emoji=False, highlight=False, stderr=True)


def plain(text: object, style: str = "") -> Text:
    """Return text with its control characters spelled out, so that it cannot drive the terminal."""
    spelled = _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], str(text))
    spelled = spelled.translate(_ASCII_SIGNS) if console.options.ascii_only else spelled
    return Text(
        spelled.encode(console.encoding, "backslashreplace").decode(console.encoding), style
    )


def say(content: object, start: str = "", style: str = "") -> None:
    """Print prose, a formula or a statement after `start`, with later lines indented to match."""
    text = wrapped(content, min(console.width, _WIDTH), start)
    console.print(plain(text, style), soft_wrap=True)


def heading(title: str, result: Result, note: str = "") -> None:
    """Print a title, with the result's status and a note at the right margin."""
    style = _STYLES.get(result.status, "yellow") if result.ok else "bold red"
    left, right = plain(title, "bold"), plain(_status(result), style) + plain(note, "dim")
    gap = min(console.width, _WIDTH) - left.cell_len - right.cell_len
    console.print(left + " " * max(gap, 2) + right, soft_wrap=True)


def show_table(contents: tuple[list[str], list[list[str]]], n_names: int) -> None:
    """Print headings and rows. The first columns hold names, and the others numbers."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for index, heading in enumerate(contents[0]):
        side: Any = "left" if index < n_names else "right"
        table.add_column(heading.replace(" envelope", "\nenvelope"), justify=side, overflow="fold")
    for row in contents[1]:
        table.add_row(*map(plain, row))
    console.print(table)
    console.print()


@contextmanager
def progress_bar(
    description: str, total: int | None = None, *, logged: bool = True
) -> Iterator[Callable[..., None]]:
    """Show a bar on stderr, and yield ``update(done, total)``, which also takes a new description.

    A terminal erases the bar at the end. A log gets its last state, unless `logged` is False.
    """
    label = TextColumn("{task.description}", markup=False)
    columns = (BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), label)
    is_live = errors.is_interactive
    with Progress(
        *columns, console=errors, transient=is_live, disable=not (is_live or logged)
    ) as bar:
        task = bar.add_task(plain(description).plain, total=total)

        def update(done: int, total: int, description: str = description) -> None:
            bar.update(task, completed=done, total=total, description=plain(description).plain)

        yield update


def show_report(report: Report) -> None:
    """Print each result, then each failure in full, then the verdict."""
    show_results(report, {})
    for result in report.results:
        if not result.ok:
            show_failure(result)
    show_verdict(report, sum(result.seconds for result in report.results))


def show_results(report: Report, titles: Mapping[str, str]) -> None:
    """Print each result with its statement and evidence, under the title of its topic."""
    for topic, results in by_topic(report.results, lambda result: result.claim).items():
        if topic in titles:
            say(titles[topic], style="bold underline")
        for result in results:
            heading(result.claim, result, f" {result.seconds:5.1f} s")
            if report.kind == "verify":
                show_statement(result.description, result.statement)
            show_evidence(result.evidence, is_whole=result.ok)  # a failure is printed again in full
            if result.ok and result.counterexample:
                say(_witness(result), "  false at ")
        console.print()


def show_evidence(outcomes: Iterable[Outcome], *, is_whole: bool) -> None:
    """Print what each piece of evidence showed: briefly, or whole and with its proof."""
    for outcome in outcomes:
        if (outcome.kind, outcome.status) == ("kernel", "skipped"):  # a command, to be pasted
            console.print(plain(f"  - {_describe(outcome, is_whole=True)}"), soft_wrap=True)
        else:
            say(_describe(outcome, is_whole=is_whole), "  - ", "dim")
        steps = outcome.steps if is_whole else ()
        for line in wrapped_steps(steps, min(console.width, _WIDTH), "    "):
            console.print(plain(line), soft_wrap=True)


def show_statement(description: str, statement: object) -> None:
    """Print what a claim says, in words and then as a formula."""
    for content, start, style in ((description, "  ", ""), (statement, "    ", "cyan")):
        if content:
            say(content, start, style)


def show_failure(result: Result, others: Iterable[Statement] = (), replay: str = "") -> None:
    """Print all that is known of a failure. `others` are further statements of its evidence."""
    headline, _, rest = result._explain(others, console.width).partition("\n")
    script = result.script and f"\n  reproduce it with:\n\n{result.script}"
    details = plain(f"\n{rest}{script}" + (replay and f"\n  replay: {replay}") + "\n")
    console.print(Text.assemble(plain(headline, "bold red"), details), soft_wrap=True)


def show_certificates(report: Report, folder: Path, *, with_reasons: bool) -> None:
    """Print how many proved claims Coq has checked, and if asked why the others are not."""
    found = {r.claim: x for r in report.results for x in r.evidence if x.kind == "kernel"}
    statuses = Counter(each.status for each in found.values())
    for claim, outcome in found.items() if with_reasons else ():
        if outcome.status == "inconclusive":
            say(f"{claim}: {_describe(outcome, is_whole=True)}", style="yellow")
    written = counted(sum(bool(each.scope) for each in found.values()), "certificate")
    if statuses["skipped"]:
        say(f"Wrote {written}. Coq is not installed, so none is checked. To check them:")
        command = f'for file in {shlex.quote(str(folder.absolute()))}/*.v; do coqc "$file"; done'
        console.print(plain(f"  {command}"), soft_wrap=True)
    else:
        proved = counted(len(found), "proved claim")
        say(f"Wrote {written} to {folder}. Kernel-checked: {statuses['proved']} of {proved}.")


def show_verdict(report: Report, seconds: float, hint: str = "") -> None:
    """Print the last lines: where to find more, and whether all came out as expected."""
    if any(result.theorems for result in report.results):
        has_run = any(x.kind == "kernel" for result in report.results for x in result.evidence)
        start = "The general theorems were not checked" if has_run else "Coq was not run"
        hint = f"{start}: nox -s formal runs {'them' if has_run else 'it'}. {hint}".strip()
    if hint:
        say(hint, style="dim")
    start, style = ("OK: ", "bold green") if report.ok else ("FAILED: ", "bold red")
    say(f"{tally(report.results)}. Seed {report.seed}, {seconds:.1f} s.", start, style)


def tally(results: Iterable[Result]) -> str:
    """Count results by status, as in "3 proved, 1 passed"."""
    counts = Counter(map(_status, results))
    order = sorted(counts, key=lambda words: (words != "proved", words != "passed", words))
    return ", ".join(f"{counts[words]} {words}" for words in order)


def _status(result: Result) -> str:
    return status_words({"status": result.status, "expect": result.expect, "ok": result.ok})


def _witness(result: Result) -> str:
    formula = next((each.formula for each in result.evidence if each.status == "refuted"), "")
    _, statement = find_formula(formula, [result.statement])
    return show_point(result.counterexample or {}, statement)


def _describe(outcome: Outcome, *, is_whole: bool) -> str:
    if outcome.kind == "kernel":
        start = "kernel-checked" if outcome.status == "proved" else "no kernel check"
        is_named = outcome.scope and outcome.status != "skipped"
        return f"{start}: {outcome.detail}" + f" ({outcome.scope})" * bool(is_named)
    if outcome.status == "proved":
        kind = "proof" if proves_claim(outcome) else "proof of a lemma"
        return f"{kind}: {outcome.scope} ({outcome.detail})"
    if outcome.status == "passed" and not outcome.formula and outcome.kind in ("search", "proof"):
        return f"{outcome.kind}: {'; '.join(filter(None, (outcome.scope, outcome.detail)))}"
    if outcome.status == "passed":
        related = " of a related formula" if outcome.formula else ""
        return (
            f"{_TESTS.get(outcome.kind, outcome.kind)}{related}: {outcome.scope or outcome.detail}"
        )
    detail = outcome.detail if is_whole else shorten(outcome.detail, 150)
    reason = outcome.scope if outcome.status == "refuted" else detail
    return ": ".join(filter(None, (f"{outcome.kind} {outcome.status}", reason)))
