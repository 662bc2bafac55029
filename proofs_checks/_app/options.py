"""The options that the commands share."""

from pathlib import Path
from typing import Annotated

import typer

SeedOption = Annotated[int, typer.Option("--seed", min=0, help="One seed gives one result.")]
JsonOption = Annotated[
    Path | None, typer.Option("--json", metavar="PATH", help="Also write the results as JSON.")
]
HtmlOption = Annotated[
    Path | None, typer.Option("--html", metavar="PATH", help="Also write one self-contained page.")
]
LatexOption = Annotated[
    Path | None, typer.Option("--latex", metavar="PATH", help="Also write LaTeX for a paper.")
]
TimeoutOption = Annotated[
    float | None,
    typer.Option("--timeout", metavar="S", help="Seconds for a claim's proof and search together."),
]
JobsOption = Annotated[
    int | None, typer.Option("--jobs", help="Worker processes; -1 for one a core.")
]
CoqOption = Annotated[
    Path | None,
    typer.Option("--coq", metavar="FOLDER", help="Write each proof for Coq, and have it checked."),
]
