"""`bayesproof audit --data`, and how the commands show what they read."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from proofs_checks import Report
from proofs_checks._app.cli import app
from proofs_checks._app.table_inputs import show_loss, show_reading
from tests.proofs_checks.audit.conftest import scripts_are_tried_here  # noqa: F401

BAYES = "sklearn.naive_bayes:GaussianNB"
DATA = ("--data", "loans.csv", "--label", "outcome")
NUMBERS = ("--ignore", "town", "--ignore", "day", "--ignore", "age")
CONTRARY = """
import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

class Contrary(ClassifierMixin, BaseEstimator):
    def __init__(self, classes=None):
        self.classes = classes
    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self
    def predict_proba(self, X):
        return np.tile([0.01, 0.99], (len(X), 1))
    def predict(self, X):
        return self.classes_[np.zeros(len(X), int)]
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    (tmp_path / "contrary.py").write_text(CONTRARY)
    columns = {
        "amount": np.arange(12) + 0.5,
        "age": [None, *range(11)],
        "town": ["Ulm", "Bonn", None] * 4,
        "day": pd.date_range("2024-01-01", periods=12),
        "Outcome": ["bad"] * 6 + ["good"] * 6,
    }
    pd.DataFrame(columns).to_csv("loans.csv", sep=";", decimal=",", index=False)
    return tmp_path


def run(*arguments):
    result = CliRunner().invoke(app, ["audit", "--sizes", "", *arguments])
    return result.exit_code, " ".join(result.output.split())


def test_it_audits_on_the_file_and_shows_the_reading():
    code, output = run(BAYES, *DATA, *NUMBERS)
    assert code == 0
    assert "amount feature numbers with decimal commas" in output
    assert "age, town, day ignored" in output
    assert "test: 5 problems" in output


def test_a_failure_has_a_script_with_the_files_columns(folder):
    code, _ = run("contrary.py:Contrary", *DATA, "--json", "a.json", "--html", "a.html")
    report = Report.from_dict(json.loads((folder / "a.json").read_text()))
    failure = next(result for result in report.results if not result.ok)
    assert (code, failure.evidence[0].scope) == (1, "12 of 12 rows of the data")
    assert failure.claim in (folder / "a.html").read_text(encoding="utf-8")
    with pytest.raises(AssertionError):
        exec(failure.script, variables := {})
    assert variables["X"].columns.tolist() == ["amount", "age", "town", "day"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("inf,a\ninf,b\n-inf,a\n-inf,b\n", "which has infinities in 'x'"),
        ("1,a\n2,A\n3,a\n", "Spell them alike."),  # and no word of --classes, which audit lacks
    ],
)
def test_a_fault_of_the_table_is_not_the_classifiers(folder, rows, message):
    (folder / "odd.csv").write_text("x,y\n" + rows)
    code, output = run(BAYES, "--data", "odd.csv", "--label", "y")
    assert code == 2
    assert message in output


@pytest.mark.filterwarnings("ignore:loss is read in the order")
@pytest.mark.parametrize(
    ("classes", "shown"),
    [("None", "true bad 0 5 true good 1 0"), ("['good', 'bad']", "true bad 0 1 true good 5 0")],
)
def test_it_shows_the_class_of_each_row_of_the_loss(classes, shown):
    options = "--param", f"classes={classes}", "--loss", "[[0, 5], [1, 0]]"
    _, output = run("contrary.py:Contrary", *DATA, *options)
    assert "predict bad predict good" in output
    assert shown in output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (DATA, "text or dates in 'town', 'day', and missing values in 'age', 'town'"),
        (DATA[:2], "--data needs --label"),
        (DATA[2:], "Give --data FILE"),
        ((*DATA, *NUMBERS, "--ignore", "amount"), "no column left for a feature"),
        ((*DATA, "--json", "loans.csv"), "over the table"),
        ((*DATA[:3], "town"), "Row 4, column 'town': the cell has no label"),
        ((*DATA, "--loss", "[[0, 1, 1], [1, 0, 1], [1, 1, 0]]"), "shape (3, 3)"),
    ],
)
def test_bad_input_exits_2(arguments, message):
    code, output = run(BAYES, *arguments)
    assert code == 2
    assert message in output


def test_500_columns_take_a_few_lines(capsys):
    readings = [f"numbers, {j} missing" if j % 2 else f"{j} categories" for j in range(500)]
    columns = [{"name": f"x{j}", "role": "feature", "reading": x} for j, x in enumerate(readings)]
    show_reading([*columns, {"name": "[red]\x1b", "role": "label", "reading": "2 classes"}], [])
    output = capsys.readouterr().out
    assert output.count("\n") < 10
    assert "x1, x3, x5, ... x499 (250 columns)" in output
    assert "[red]\\x1b" in output


def test_a_large_loss_names_each_row(capsys):
    show_loss(list("abcdefghij"), 1 - np.eye(10))
    assert "true b: 1 0 1 1" in capsys.readouterr().out


def test_the_command_line_starts_without_pandas(pytestconfig):
    code = "import sys, proofs_checks._app.cli; assert not {'pandas', 'pyarrow'} & {*sys.modules}"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=pytestconfig.rootpath)
