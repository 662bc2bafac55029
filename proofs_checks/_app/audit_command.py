"""`bayesproof audit`: check a classifier named on the command line."""

import os
import warnings
from contextlib import redirect_stdout
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich import box
from rich.table import Column, Table

from proofs_checks._app import loading
from proofs_checks._app.options import HtmlOption, JsonOption, LatexOption, SeedOption
from proofs_checks._app.outputs import check_outputs, usage_errors, write_outputs
from proofs_checks._app.table_inputs import CategoricalOption, IgnoreOption, show_loss, show_reading
from proofs_checks._app.terminal import console, plain, progress_bar, show_report
from proofs_checks._engine.results import Report
from proofs_checks._notation.numbers import interval

if TYPE_CHECKING:
    from proofs_checks._tables.labelled import Labelled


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
    data: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Check the contracts on this CSV, TSV or Parquet table, and not on random data.",
        ),
    ] = None,
    label: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The column of true classes in --data.")
    ] = None,
    ignore: IgnoreOption = None,
    categorical: CategoricalOption = None,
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
        check_outputs(json, html, latex=latex, source=data)
        parameters = loading.parse_parameters(param or ())
        counts = None if sizes is None else loading.read_sizes(sizes)
        options = {"loss": loading.read_loss(loss), "waive": _waivers(waive or []), "sizes": counts}
        options["distributions"] = read_distributions(distribution) if distribution else None
        table = _read_table(data, label, ignore or [], categorical or [])
        subject = loading.build_classifier(classifier, loading.load_object(classifier), parameters)
        if table:
            options["data"] = table.X, table.y
            _show_table(table, options["loss"], subject)
        # Some libraries print at every fit, and there are hundreds.
        with progress_bar("audit") as update, open(os.devnull, "w") as sink, redirect_stdout(sink):
            report = audit(subject, **options, max_excess=max_excess, rng=seed, progress=update)
        if table:
            _reject_refused(classifier, table, report)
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


def _read_table(
    path: Path | None, label: str | None, ignore: list[str], categorical: list[str]
) -> "Labelled | None":
    if path is None:
        if label is not None or ignore or categorical:
            raise ValueError("--label, --ignore and --categorical name columns. Give --data FILE.")
        return None
    if label is None:
        raise ValueError("--data needs --label COLUMN, the column of true classes.")
    from proofs_checks._tables.labelled import read_labelled
    from proofs_checks._tables.labels import LIST_THEM

    try:
        table = read_labelled(path, label, ignore=ignore, categorical=categorical)
    except ValueError as error:  # only assess has --classes
        raise ValueError(str(error).replace(f", or {LIST_THEM}", ".")) from error
    if table.X.empty:
        raise ValueError(f"{path} has no column left for a feature. Give at least one.")
    return table


def _show_table(table: "Labelled", loss: Any, classifier: Any) -> None:
    from proofs_checks._audit.subject.costs import Costs
    from proofs_checks._running.parallel import alone

    show_reading(table.columns, table.notes)
    if loss is not None:
        # The classifier may list its classes, in an order that the loss then follows.
        with alone(), warnings.catch_warnings(action="ignore"):  # the audit gives them
            costs = Costs.read(loss, classifier, table.y)
        show_loss(table.classes if costs.labels is None else costs.labels.tolist(), costs.loss)


def _reject_refused(reference: str, table: "Labelled", report: Report) -> None:
    """Most classifiers take only numbers, with none missing. That is no fault of theirs."""
    from proofs_checks._tables.cells import listed

    if not (refusal := _total_refusal(report)):
        return
    others = [name for name, kind in table.X.dtypes.items() if kind.kind not in "biuf"]
    gapped = table.X.columns[table.X.isna().any()].tolist()
    endless = table.X.columns[table.X.isin([inf, -inf]).any()].tolist()
    kinds = {"text or dates": others, "missing values": gapped, "infinities": endless}
    if found := [f"{kind} in {listed(names)}" for kind, names in kinds.items() if names]:
        raise ValueError(
            f"{reference} does not work with this table, which has {', and '.join(found)}. If "
            "that is why, leave those columns out with --ignore, or audit a pipeline that encodes "
            f"and imputes them, as file.py:name. {refusal}"
        )


def _reject_unusable(reference: str, parameters: dict[str, Any], report: Report) -> None:
    """Estimators check parameters only in `fit`, so a bad one shows as every problem refused."""
    if refusal := _total_refusal(report):
        raise ValueError(f"{reference} does not work with {loading.spell(parameters)}. {refusal}")


def _total_refusal(report: Report) -> str:
    """What the classifier raised, if it refused every problem."""
    if any(result.status in ("passed", "refuted") for result in report.results):
        return ""
    outcomes = (result.evidence[0] for result in report.results)
    return next((each.detail for each in outcomes if each.scope.endswith("refused")), "")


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
