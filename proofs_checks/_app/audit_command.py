"""`bayesproof audit`: check a classifier named on the command line."""

import os
from contextlib import redirect_stdout
from typing import Annotated, Any

import typer
from rich import box
from rich.table import Column, Table

from proofs_checks._app import loading
from proofs_checks._app.options import HtmlOption, JsonOption, LatexOption, SeedOption
from proofs_checks._app.outputs import check_outputs, usage_errors, write_outputs
from proofs_checks._app.terminal import console, plain, progress_bar, show_report
from proofs_checks._engine.results import Report
from proofs_checks._notation.numbers import interval


def audit_command(
    classifier: Annotated[
        str,
        typer.Argument(
            metavar="CLASSIFIER",
            help="package.module:Name or path/to/file.py:Name. It names a class, an instance such "
            "as a pipeline, or a function that returns one.",
        ),
    ],
    param: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="A parameter, as a literal or a word. Repeatable."),
    ] = None,
    loss: Annotated[
        str | None,
        typer.Option(
            metavar="MATRIX",
            help="The loss that predict should minimise, as in '[[0, 1], [3, 0]]'. Rows are true "
            "classes: sorted, or in the order of the classifier's classes parameter.",
        ),
    ] = None,
    waive: Annotated[
        list[str] | None,
        typer.Option(metavar="CHECK=REASON", help="Leave out a check, and say why. Repeatable."),
    ] = None,
    max_excess: Annotated[
        float | None, typer.Option(help="Fail if the excess risk at the largest n is past this.")
    ] = None,
    sizes: Annotated[
        str | None,
        typer.Option(
            metavar="N,N,...",
            help="Training sizes at which to measure the excess risk; '' for none.",
        ),
    ] = None,
    distribution: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[LABEL=]NAME",
            help="Measure the excess risk on this catalogue entry or file.py:name, in place of "
            "the five defaults. Repeatable.",
        ),
    ] = None,
    seed: SeedOption = 0,
    json: JsonOption = None,
    html: HtmlOption = None,
    latex: LatexOption = None,
) -> None:
    """Check a classifier's contracts, and its distance from the Bayes rule."""
    # Imported here, so that the other commands start quickly.
    from proofs_checks import audit
    from proofs_checks._app.study_inputs import read_distributions

    with usage_errors():
        check_outputs(json, html, latex=latex)
        parameters = loading.parse_parameters(param or ())
        counts = None if sizes is None else loading.read_sizes(sizes)
        options = {"loss": loading.read_loss(loss), "waive": _waivers(waive or []), "sizes": counts}
        options["distributions"] = read_distributions(distribution) if distribution else None
        subject = loading.build_classifier(classifier, loading.load_object(classifier), parameters)
        # Some libraries print at every fit, and there are hundreds.
        with progress_bar("audit") as update, open(os.devnull, "w") as sink, redirect_stdout(sink):
            report = audit(subject, **options, max_excess=max_excess, rng=seed, progress=update)
        if parameters:
            _reject_unusable(classifier, parameters, report)
    try:
        console.print(plain(f"Audit of {report.subject}\n", "bold"))
        _show_findings(report)
        _show_refusals(report)
        show_report(report)
        if any(result.status == "refuted" for result in report.results):
            console.print("To accept a failure that is by design: --waive 'CHECK=REASON'")
    finally:  # also when the reader of a pipe has left
        write_outputs(report, json, html, latex=latex)
    raise typer.Exit(0 if report.ok else 1)


def _reject_unusable(reference: str, parameters: dict[str, Any], report: Report) -> None:
    """Estimators check parameters only in `fit`, so a bad one shows as every problem refused."""
    if any(result.status in ("passed", "refuted") for result in report.results):
        return
    outcomes = (result.evidence[0] for result in report.results)
    if refusal := next((each for each in outcomes if each.scope.endswith("refused")), None):
        raise ValueError(
            f"{reference} does not work with {loading.spell(parameters)}. {refusal.detail}"
        )


def _waivers(pairs: list[str]) -> dict[str, str]:
    if bad := [pair for pair in pairs if "=" not in pair]:
        raise ValueError(f"--waive {bad[0]!r} gives no reason. Write --waive 'CHECK=REASON'.")
    return {name.strip(): reason for name, reason in (pair.split("=", 1) for pair in pairs)}


def _show_findings(report: Report) -> None:
    measured = [finding for finding in report.findings if finding["rows"]]
    if not measured:
        return
    columns = Column("n", justify="right"), "excess risk [interval]", "posterior error [interval]"
    table = Table("distribution", *columns, box=box.HORIZONTALS, pad_edge=False, show_edge=False)
    for finding in measured:
        for index, row in enumerate(finding["rows"]):
            table.add_row(
                plain("" if index else finding["distribution"]),
                f"{row['n']:,}",
                _interval(row["excess_risk"], row["low"], row["high"]),
                _interval(row["posterior_error"], row["posterior_low"], row["posterior_high"]),
            )
        table.add_section()
    console.print(table)
    fullest = max(measured, key=lambda finding: len(finding["rows"]))
    confidence = f"Each has confidence 1 - {1 - fullest['confidence']:.1g}."
    console.print(plain(f"\n{fullest['method']} {confidence}\n", "dim"))
    for finding in measured:
        console.print(plain(f"{finding['distribution']}: {finding['summary']}"))
    console.print()


def _show_refusals(report: Report) -> None:
    """A passed check counts the problems that the classifier refused. This says why it did."""
    outcomes = [result.evidence[0] for result in report.results if result.status == "passed"]
    reasons = [each.detail for each in outcomes if "refused" in each.scope]
    by_cause = {reason.split(" raised ", 1)[-1]: reason for reason in reasons}
    for reason in by_cause.values():
        console.print(plain(f"Some problems were refused, most often because {reason}\n"))


def _interval(value: float | None, low: float, high: float) -> str:
    return "-" if value is None else f"{value:.4f} {interval(low, high, 4, 'f')}"
