"""`bayesproof assess`: how far a model is from the best possible, on a user's file."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from proofs_checks._app import loading
from proofs_checks._app.options import HtmlOption, JsonOption, SeedOption
from proofs_checks._app.outputs import check_outputs, usage_errors, write_outputs
from proofs_checks._app.table_inputs import CategoricalOption, IgnoreOption, show_loss, show_reading
from proofs_checks._app.terminal import console, progress_bar, say, show_table
from proofs_checks._pages import assessment_wording as wording

if TYPE_CHECKING:
    from proofs_checks import Assessment


def assess_command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A table: CSV, TSV or Parquet.")],
    label: Annotated[str, typer.Option(metavar="COLUMN", help="The column of true classes.")],
    proba: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[CLASS=]COLUMN",
            help="The model's probability of a class. Repeat it for each; of two, one is enough.",
        ),
    ] = None,
    predicted: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The column of the model's decisions.")
    ] = None,
    ignore: IgnoreOption = None,
    categorical: CategoricalOption = None,
    classes: Annotated[
        str | None,
        typer.Option(metavar="A,B,...", help="Every class, if the label's column lacks one."),
    ] = None,
    loss: Annotated[
        str | None,
        typer.Option(
            metavar="MATRIX",
            help="The costs, as in '[[0, 5], [1, 0]]'. Rows are true classes and columns are "
            "decisions: sorted, or in the order of --classes.",
        ),
    ] = None,
    abstain: Annotated[
        float | None, typer.Option(metavar="COST", help="The cost of declining to decide.")
    ] = None,
    confidence: Annotated[
        float, typer.Option(help="The probability that all the intervals hold.")
    ] = 0.95,
    seed: SeedOption = 0,
    jobs: Annotated[int, typer.Option(help="Threads; -1 for one a core.")] = -1,
    json: JsonOption = None,
    html: HtmlOption = None,
) -> None:
    """Bracket the best possible risk on your table, and your model's distance from it.

    Every column that no option names is a feature.
    """
    # Imported here, so that the other commands start quickly.
    import pandas as pd
    import pyarrow as pa

    from proofs_checks._measuring.arguments import loss_array
    from proofs_checks._tables.labelled import read_labelled

    with usage_errors():
        check_outputs(json, html, source=file)
        matrix = loading.read_loss(loss)
        table = read_labelled(
            file,
            label,
            proba=proba or (),
            predicted=predicted,
            ignore=ignore or (),
            categorical=categorical or (),
            classes=None if classes is None else [each.strip() for each in classes.split(",")],
        )
        pa.default_memory_pool().release_unused()  # or PyArrow keeps the room of the file's text
        costs = loss_array(matrix, len(table.classes))
        # The reader has settled that these are categories, even if they look like numbers.
        texts = {name: "category" for name, kind in table.X.dtypes.items() if kind.kind == "O"}
        from proofs_checks import assess  # after the refusals, which need not wait for it

        with progress_bar("assess", logged=False) as update:
            found = assess(
                table.y,
                X=table.X.astype(texts) if texts else table.X,
                proba=table.proba,
                predicted=table.predicted,
                classes=sorted(table.classes),
                loss=pd.DataFrame(costs, table.classes, table.classes),
                abstain=abstain,
                confidence=confidence,
                rng=seed,
                n_jobs=jobs,
                progress=update,
            )
    found = replace(found, columns=table.columns)
    try:
        _show(found)
        show_reading(table.columns, table.notes)
        if loss is not None:
            show_loss(found.classes, found.loss)
    finally:  # also when the reader of a pipe has left
        write_outputs(found, json, html)


def _show(found: "Assessment") -> None:
    data = found.to_dict()
    for sentence in wording.headlines(data):
        say(sentence, style="bold")
    console.print()
    for warning in found.warnings:
        say(warning, "Warning: ", "yellow")
        console.print()
    show_table(wording.table(data), 1)
    for note in wording.notes(data):
        say(note, "- ")
    say(f"{wording.assumptions(data)} Seed {found.seed}.", "- ")
    console.print()
