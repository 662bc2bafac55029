"""What a run found, as data: one Outcome a piece of evidence, one Result a claim, one Report."""

import textwrap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Self, get_args

from proofs_checks._notation.latex import as_latex
from proofs_checks._notation.text import find_formula, wrapped
from proofs_checks._notation.values import read_value, show_point, write_value
from proofs_checks._storage.files import StrPath, check_writable, write_atomically
from proofs_checks._storage.shapes import NUMBER, Each, check_shape
from proofs_checks._storage.versions import versions as current_versions
from theory import Statement

SCHEMA = 1
_LEAST_ROOM = 40  # for the text of a step, however deep it lies

Status = Literal["proved", "passed", "refuted", "inconclusive", "error", "skipped", "waived"]
Expectation = Literal["holds", "refuted"]
Point = Mapping[str, Any]

_POINT_SHAPE = (Each(str), None)
_OUTCOME_SHAPE = dict.fromkeys(("kind", "scope", "detail", "formula", "case"), str) | {
    "status": get_args(Status),
    "counterexample": _POINT_SHAPE,
}
_STATEMENT_SHAPE = {"text": str, "assuming_latex": [str], "conclusion_latex": str}
_RESULT_SHAPE = dict.fromkeys(("claim", "description", "script"), str) | {
    "status": get_args(Status),
    "expect": get_args(Expectation),
    "statement": (_STATEMENT_SHAPE, None),
    "evidence": [_OUTCOME_SHAPE],
    "counterexample": _POINT_SHAPE,
    "theorems": [str],
    "seconds": NUMBER,
}
_REPORT_SHAPE = {
    "kind": ("verify", "audit"),
    "subject": str,
    "seed": int,
    "versions": Each(str),
    "results": [_RESULT_SHAPE],
    "findings": [{"distribution": str, "summary": str, "rows": [Each((*NUMBER, None))]}],
}


@dataclass(frozen=True)
class Outcome:
    """What one piece of evidence showed.

    Attributes
    ----------
    kind : str
        The kind of evidence: "proof", "property", "statistical", "search", or "kernel" for a Coq
        certificate, whose scope is its file.
    status : str
        As in `Result`, for this evidence alone.
    scope : str
        How far the evidence reaches, such as "K = 2..8" or "100 cases".
    detail : str
        The solvers' answers, or why there is no verdict.
    formula : str
        The formula that failed, or the statements checked where they are not the claim's own.
    counterexample : dict or None
        Symbols' names and their exact values.
    case : str
        The input on which the code failed.
    steps : tuple of str
        The proof, as lines of plain text. A line's reasons follow it, indented by two more spaces.
    """

    kind: str
    status: Status
    scope: str = ""
    detail: str = ""
    formula: str = ""
    counterexample: Point | None = None
    case: str = ""
    steps: tuple[str, ...] = ()


@dataclass(frozen=True)
class Result:
    """The verdict on one claim.

    Attributes
    ----------
    claim : str
        The claim's name.
    status : str
        "proved", "passed" (tested only), "refuted", "inconclusive" or "error". An audit's check
        may also be "skipped" or "waived".
    evidence : tuple of Outcome
        What each piece of evidence showed.
    counterexample : dict or None
        Symbols' names and their exact values, if the claim was refuted.
    expect : {"holds", "refuted"}
        What the claim was expected to do.
    statement : theory.Statement or None
        The claim's formula. In a report opened from JSON it is only text and LaTeX.
    description : str
        The claim's description.
    seconds : float
        The time that the checks took.
    script : str
        A standalone program that reproduces an audit's refutation.
    theorems : tuple of str
        The Coq theorems about a built-in claim. This run did not check them.
    """

    claim: str
    status: Status
    evidence: tuple[Outcome, ...] = ()
    counterexample: Point | None = None
    expect: Expectation = "holds"
    statement: "Statement | StoredStatement | None" = None
    description: str = ""
    seconds: float = field(default=0.0, compare=False)
    script: str = ""
    theorems: tuple[str, ...] = ()

    @property
    def ok(self) -> bool:
        """Whether the claim came out as expected."""
        if self.status in ("skipped", "waived"):
            return True
        if any(outcome.status == "error" for outcome in self.evidence):
            return False
        return self.status in (("refuted",) if self.expect == "refuted" else ("proved", "passed"))

    def explain(self) -> str:
        """Say what decided the status.

        Returns
        -------
        str
            Plain text: the statement, and each piece of evidence that failed, or else all of them
            with the steps of their proofs.
        """
        return self._explain()

    def _explain(self, others: Iterable[Statement] = (), width: int | None = None) -> str:
        """`others` are the statements that the evidence checks beside the claim's own."""
        expected = "" if self.expect == "holds" else ", expected refuted"
        lines = [f"{self.claim}: {self.status}{expected}"]
        if self.statement is not None:
            lines.append(wrapped(self.statement, width, "  statement: "))
        failures = [each for each in self.evidence if each.status not in ("proved", "passed")]
        is_whole = self.status in ("proved", "passed") or not failures
        for outcome in self.evidence if is_whole else failures:
            formula, statement = find_formula(outcome.formula, [self.statement, *others])
            facts = {
                f"{outcome.kind} {outcome.status}": outcome.detail or outcome.scope,
                "file": outcome.scope if outcome.kind == "kernel" else "",
                "formula": formula,
                "counterexample": show_point(outcome.counterexample or {}, statement),
            }
            lines += [wrapped(x, width, f"  {label}: ") for label, x in facts.items() if x != ""]
            lines += [f"  case: {outcome.case}"] if outcome.case else []
            lines += wrapped_steps(outcome.steps, width, "    ")
        return "\n".join(lines)


def wrapped_steps(steps: Iterable[str], width: int | None, margin: str) -> list[str]:
    """Lay out a proof. A long step goes on two levels deeper, so as not to look like its reason."""
    lines = []
    for step in steps:
        text = step.lstrip(" ")
        start = margin + step.removesuffix(text)
        lines += textwrap.wrap(
            text,
            max(width, len(start) + _LEAST_ROOM) if width else len(margin + step) + 1,
            initial_indent=start,
            subsequent_indent=f"{start}    ",
            break_long_words=False,
            break_on_hyphens=False,
        )
    return lines


@dataclass(frozen=True)
class StoredStatement:
    """A statement as a saved report holds it: text, so that opening a report runs no code."""

    text: str
    assuming_latex: list[str]
    conclusion_latex: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Report:
    """The results of `verify` or `audit`, with the seed and the versions that replay them.

    Attributes
    ----------
    results : tuple of Result
        One for each claim, or for each check of an audit.
    seed : int
        Passed as `rng`, it repeats the run.
    kind : {"verify", "audit"}
        The function that made the report.
    subject : str
        The classifier that was audited.
    findings : tuple of dict
        An audit's measurements of the excess risk, one for each distribution.
    versions : dict
        The versions of Python and of the libraries that the results depend on.
    """

    results: tuple[Result, ...]
    seed: int
    kind: Literal["verify", "audit"] = "verify"
    subject: str = ""
    findings: tuple[Mapping[str, Any], ...] = ()
    versions: Mapping[str, str] = field(default_factory=current_versions)

    @property
    def ok(self) -> bool:
        """Whether something was checked, and every claim came out as expected."""
        checked = any(result.status != "skipped" for result in self.results)
        return checked and all(result.ok for result in self.results)

    def raise_for_status(self) -> None:
        """Fail a test unless the report is `ok`.

        Raises
        ------
        AssertionError
            With an explanation of each unexpected result, and the seed.
        """
        __tracebackhide__ = True
        if not self.ok:
            failures = [
                "\n".join(filter(None, (result.explain(), result.script)))
                for result in self.results
                if not result.ok
            ]
            reasons = failures or ["Nothing was checked."]
            raise AssertionError("\n".join([*reasons, f"Replay with rng={self.seed}."]))

    def to_dict(self) -> dict[str, Any]:
        """Convert the report for `json.dump`.

        Returns
        -------
        dict
            The report in JSON's types. Exact values become text, such as "1/3".
        """
        return {
            "schema": SCHEMA,
            "kind": self.kind,
            "subject": self.subject,
            "seed": self.seed,
            "ok": self.ok,
            "versions": dict(self.versions),
            "results": [_write_result(result) for result in self.results],
            "findings": [dict(finding) for finding in self.findings],
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Open a stored report. No formula in it is parsed or run.

        Parameters
        ----------
        data : dict
            What `to_dict` returned, or the JSON that ``--json`` wrote.

        Returns
        -------
        Report
            The same report, with each statement as text.

        Raises
        ------
        ValueError
            If the data is malformed, or from a later version. The message names the place.
        """
        check_shape(data, {}, "report")
        if data.get("schema") != SCHEMA or "results" not in data:
            raise ValueError(
                f"Expected a report of schema {SCHEMA}, but got schema {data.get('schema')!r} with "
                f"keys {list(data)}. A report from a later bayesproof needs that version."
            )
        check_shape(data, _REPORT_SHAPE, "report")
        for i, result in enumerate(data["results"]):
            for j, outcome in enumerate(result["evidence"]):  # a stored one may have no steps
                place = f"report['results'][{i}]['evidence'][{j}]['steps']"
                check_shape(outcome.get("steps", []), [str], place)
        return cls(
            tuple(map(_read_result, data["results"])),
            data["seed"],
            data["kind"],
            data["subject"],
            tuple(data["findings"]),
            data["versions"],
        )

    def to_html(self, path: StrPath) -> None:
        """Write the report as one self-contained web page.

        Parameters
        ----------
        path : str or os.PathLike
            The file to write. An existing one is replaced only by a finished page.

        Raises
        ------
        ValueError
            If the path cannot be written.
        """
        from proofs_checks._pages.rendering import render_report

        check_writable(path)
        write_atomically(path, render_report(self.to_dict(), whole=True))

    def to_latex(self) -> str:
        r"""Write the report as LaTeX: each claim with its status, statement and proof.

        Returns
        -------
        str
            A fragment to ``\input`` into a paper. Its first line is a comment that names the
            packages it needs. Names, descriptions and messages are escaped.
        """
        from proofs_checks._pages.latex_report import report_latex

        return report_latex(self.to_dict())

    def _repr_html_(self) -> str:
        from proofs_checks._pages.rendering import render_report

        return render_report(self.to_dict(), whole=False)


def _write_result(result: Result) -> dict[str, Any]:
    statement = result.statement
    if isinstance(statement, Statement):
        premises = list(map(as_latex, statement.premises))
        statement = StoredStatement(str(statement), premises, as_latex(statement.conclusion))
    return _write(result) | {
        "ok": result.ok,
        "statement": statement and dict(vars(statement)),
        "evidence": [_write(each) | {"steps": list(each.steps)} for each in result.evidence],
        "theorems": list(result.theorems),
    }


def _read_result(data: Mapping[str, Any]) -> Result:
    stored = data["statement"]
    nested: dict[str, Any] = {
        "evidence": tuple(
            Outcome(**_read(each, _OUTCOME_SHAPE), steps=tuple(each.get("steps", ())))
            for each in data["evidence"]
        ),
        "statement": stored and StoredStatement(**{key: stored[key] for key in _STATEMENT_SHAPE}),
        "theorems": tuple(data["theorems"]),
    }
    return Result(**_read(data, _RESULT_SHAPE) | nested)


def _write(record: Outcome | Result) -> dict[str, Any]:
    point = record.counterexample
    return vars(record) | {"counterexample": point and {k: write_value(point[k]) for k in point}}


def _read(data: Mapping[str, Any], keys: Iterable[str]) -> dict[str, Any]:
    point = data["counterexample"]
    exact = point and {name: read_value(text) for name, text in point.items()}
    return {key: data[key] for key in keys} | {"counterexample": exact}
