"""`bayesproof study`: a convergence study from the command line."""

import sys
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, nullcontext, redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from proofs_checks._app.loading import read_loss, read_sizes
from proofs_checks._app.options import HtmlOption, JobsOption, JsonOption, LatexOption, SeedOption
from proofs_checks._app.outputs import check_outputs, usage_errors, write_outputs
from proofs_checks._app.terminal import errors, plain, progress_bar
from proofs_checks._storage.files import write_atomically

_CONNECT_SECONDS = 5
_WORKER_SECONDS = 10


def study_command(
    distribution: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="A catalogue entry, with any parameters as in 'NAME(a=1)', or file.py:name.",
        ),
    ] = "linear",
    rule: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[LABEL=]RULE",
            help="A built-in rule such as histogram, knn or least-squares, or package.module:Name "
            "or file.py:name, with any parameters as in 'knn(n_neighbors=1)'. Repeatable. "
            "Default: every built-in rule.",
        ),
    ] = None,
    sizes: Annotated[
        str, typer.Option(metavar="N,N,...", help="Training sizes.")
    ] = "100,300,1000,3000,10000,30000,100000",
    repeats: Annotated[int, typer.Option(help="Fits of each rule at each size.")] = 20,
    loss: Annotated[
        str | None,
        typer.Option(
            metavar="MATRIX", help="The loss, a row for each true class: '[[0, 1], [3, 0]]'."
        ),
    ] = None,
    bound: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[LABEL=]FORMULA",
            help="A bound on a rule's expected excess risk, as in 'k-NN=1/sqrt(n)', to draw and to "
            "hold against the runs. Repeatable.",
        ),
    ] = None,
    seed: SeedOption = 0,
    jobs: JobsOption = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    cache: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Keep each run, and resume from there.")
    ] = None,
    json: JsonOption = None,
    html: HtmlOption = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Also write the figure: .png, .pdf or .svg.")
    ] = None,
    latex: LatexOption = None,
    mean_interval: Annotated[
        bool,
        typer.Option("--mean-interval", help="Add the mean's guaranteed interval, which is wide."),
    ] = False,
) -> None:
    """Measure how fast rules approach the Bayes risk, and how tight the bound is."""
    # Imported here, so that the other commands start quickly.
    from proofs_checks import study
    from proofs_checks._app import study_inputs as inputs
    from proofs_checks._app.study_output import closer_look, figure_file, show_study

    with usage_errors():
        check_outputs(json, html, plot, latex=latex)
        if scheduler is not None and jobs is not None:
            raise ValueError("--scheduler uses every worker of the cluster. Leave out --jobs.")
        counts, matrix = read_sizes(sizes), read_loss(loss)
        truth = inputs.read_distribution(distribution)
        rules = inputs.read_rules(rule or list(inputs.BUILT_IN), truth, matrix)
        bounds = inputs.read_bounds(bound or [], list(rules))
        with (
            nullcontext() if scheduler is None else _cluster(scheduler),
            _interruptions(cache),
            progress_bar("runs") as update,
            redirect_stdout(sys.stderr),  # Some libraries print at every fit.
        ):
            result = study(
                rules,
                truth,
                counts,
                repeats=repeats,
                loss=matrix,
                rng=seed,
                n_jobs=jobs if scheduler is None else -1,
                cache=cache,
                progress=update,
                bounds=bounds,
            )
    try:
        show_study(result, mean_interval=mean_interval)
    finally:  # also when the reader of a pipe has left
        if result.rows:
            write_outputs(result, json, None)
            with usage_errors():
                if latex is not None:
                    write_atomically(latex, result.to_latex(mean_interval=mean_interval))
                if plot is not None:
                    kind = plot.suffix[1:].lower()
                    write_atomically(plot, figure_file(result, kind, mean_interval=mean_interval))
                if html is not None:
                    with redirect_stdout(sys.stderr):
                        figures = closer_look(result, rules, truth, matrix)
                    result.to_html(html, figures=figures, mean_interval=mean_interval)
        elif json or html or plot or latex:
            errors.print("No run finished, so no file was written.")
    raise typer.Exit(0 if result.ok else 1)


@contextmanager
def _cluster(address: str) -> Iterator[None]:
    """Make the Dask cluster at this address joblib's backend."""
    import joblib

    try:
        from distributed import Client
    except ImportError as error:
        raise ValueError("--scheduler needs Dask: pip install 'bayesproof[dask]'.") from error
    if not address.rpartition(":")[2].isdecimal():
        raise ValueError(f"--scheduler is {address!r}. Give its address, as in tcp://HOST:PORT.")
    try:
        client = Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise ValueError(
            f"The Dask scheduler at {address} cannot be reached: {error}. "
            "Check the address, and that `dask scheduler` is running there."
        ) from error
    with client, joblib.parallel_config("dask", client=client):
        try:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError as error:
            raise ValueError(
                f"The Dask scheduler at {address} has no workers. Start one with `dask worker`."
            ) from error
        yield


@contextmanager
def _interruptions(cache: Path | None) -> Iterator[None]:
    """Say what became of the finished runs when the study stops short."""
    advice = "With --cache FOLDER a study resumes where it stopped."
    if cache is not None:
        advice = f"The finished runs are in {cache}, and the same command resumes from them."
    try:
        yield
    except KeyboardInterrupt:
        errors.print(plain(f"Interrupted. {advice}"), soft_wrap=True)
        raise typer.Exit(130) from None
    except BrokenExecutor as error:
        cause = "A worker died: a rule crashed it, or it ran out of memory."
        errors.print(plain(f"{cause} {advice}"), soft_wrap=True)
        raise typer.Exit(1) from error
