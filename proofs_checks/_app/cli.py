"""The commands of `bayesproof`."""

import warnings
from importlib.metadata import version
from typing import Annotated

import typer

from proofs_checks._app.assess_command import assess_command
from proofs_checks._app.audit_command import audit_command
from proofs_checks._app.prove_command import prove_command
from proofs_checks._app.study_command import study_command
from proofs_checks._app.verify_command import claims_command, verify_command

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
app.command("verify")(verify_command)
# A formula may start with a minus sign, and then looks like an option.
_LENIENT = {"ignore_unknown_options": True, "allow_extra_args": True}
app.command("prove", context_settings=_LENIENT)(prove_command)
app.command("claims")(claims_command)
app.command("audit")(audit_command)
app.command("assess")(assess_command)
app.command("study")(study_command)


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"bayesproof {version('bayesproof')}")
        raise typer.Exit


@app.callback()
def _main(
    _version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Hold the theory of classification against running code.

    Exit 0: all as expected. 1: not. 2: bad usage or input.
    """
    warnings.filterwarnings("ignore", r"\d+ tasks", module="joblib")  # those dropped at Ctrl-C
