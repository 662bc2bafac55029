import os
import subprocess
from pathlib import Path

import typer
from typer.testing import CliRunner

from proofs_checks.formal import __main__ as command

INSTALL = "apt-get install coq libcoq-mathcomp-analysis"


def run():
    app = typer.Typer()
    app.command()(command.main)
    result = CliRunner().invoke(app)
    assert "kernel-checked" not in result.output
    return result.exit_code, result.stderr


def test_without_coq_it_gives_the_install_command(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    code, message = run()
    assert code == 2
    assert "coqc is not installed" in message
    assert INSTALL in message


def test_without_mathcomp_it_gives_the_install_command(monkeypatch, tmp_path):
    library = Path(subprocess.check_output(["coqc", "-where"], text=True).strip())
    (tmp_path / "coq").mkdir()
    os.symlink(library / "theories", tmp_path / "coq/theories")
    os.symlink(library.with_name("coq-core"), tmp_path / "coq-core")
    monkeypatch.setenv("COQLIB", str(tmp_path / "coq"))
    code, message = run()
    assert code == 2
    assert "MathComp-Analysis is not installed" in message
    assert INSTALL in message


def test_a_broken_proof_is_named_and_the_source_tree_is_untouched(monkeypatch):
    def files():
        folder = Path(command.__file__).parent
        return {path for path in folder.rglob("*") if "__pycache__" not in path.parts}

    before, sources = files(), command.all_sources(command.CLAIMS)
    sources["Average"] += "Lemma wrong : 0 = 1. Proof. lra. Qed.\n"
    monkeypatch.setattr(command, "all_sources", lambda claims: sources)
    code, message = run()
    assert code == 1
    assert "Average.v does not compile" in message
    assert files() == before
