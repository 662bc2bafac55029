import json
import sys
from pathlib import Path

import pytest
from sklearn.neighbors import KNeighborsClassifier
from typer.testing import CliRunner

from estimators import HistogramClassifier, KNNClassifier, LeastSquaresClassifier
from proofs_checks import study
from proofs_checks._app.cli import app
from theory import named

MINE = """
from pathlib import Path
from estimators import KNNClassifier
from theory import FiniteDistribution

coin = FiniteDistribution([0, 1], [[0.4, 0.1], [0.2, 0.3]])
three = KNNClassifier(3)

def schedule(n, share=10):
    return KNNClassifier(n // share)

class Loud(KNNClassifier):
    def fit(self, X, y):
        Path("fitted").touch()
        print("chatter")
        return super().fit(X, y)

class Interrupted(KNNClassifier):
    def fit(self, X, y):
        raise KeyboardInterrupt
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    Path("mine.py").write_text(MINE)
    Path("out.json").write_text("old")


def run(*arguments, rules=()):
    small = ["--sizes", "20,60", "--repeats", "2", "--json", "out.json"]
    return CliRunner().invoke(app, ["study", *small, *(f"--rule={r}" for r in rules), *arguments])


def saved():
    return json.loads(Path("out.json").read_text())


def test_the_default_rules_get_the_studys_loss():
    loss = [[0, 1], [3, 0]]
    result = run("--loss", str(loss), "--seed", "4", "--plot", "figure.PNG")
    known = {"classes": [0, 1], "loss": loss}
    rules = {
        "histogram": HistogramClassifier(bounds=(0, 1), **known),
        "k-NN": KNNClassifier(**known),
        "least squares": LeastSquaresClassifier(**known),
    }
    assert result.exit_code == 0
    assert saved() == study(rules, named("linear"), [20, 60], repeats=2, loss=loss, rng=4).to_dict()
    assert f"{saved()['rows'][0]['exact']:.3g}" in result.stdout
    assert "12/12" in result.stderr
    assert Path("figure.PNG").read_bytes().startswith(b"\x89PNG")


def test_rules_and_distributions_by_import_path():
    rules = {
        "KNeighborsClassifier": ("sklearn.neighbors.KNeighborsClassifier", KNeighborsClassifier()),
        "k-NN(n_neighbors=1, ties=first)": ("knn(n_neighbors=1, ties=first)", KNNClassifier(1)),
        "kNN (3)": ("kNN (3) = mine.py:three", KNNClassifier(3)),
        "five": ("five=mine.py:three(n_neighbors=5)", KNNClassifier(5)),
        "schedule": ("mine.py:schedule", lambda n: KNNClassifier(n // 10)),
        "half": ("half=mine.py:schedule(share=2)", lambda n: KNNClassifier(n // 2)),
    }
    assert (
        run("--distribution", "linear", rules=[text for text, _ in rules.values()]).exit_code == 0
    )
    same = {name: rule for name, (_, rule) in rules.items()}
    assert saved()["rows"] == study(same, named("linear"), [20, 60], repeats=2).rows
    assert "Bayes risk 0.3\n" in run("--distribution", "mine.py:coin").stdout


@pytest.mark.parametrize(
    ("distribution", "n_figures"), [("linear", 4), ("xor", 5), ("masking", 2), ("twonorm", 1)]
)
def test_the_page_has_the_plots_that_apply(distribution, n_figures):
    result = run("--distribution", distribution, "--html", "page.html", rules=["histogram"])
    assert (result.exit_code, "Left out" in result.stderr) == (0, False)
    assert Path("page.html").read_text("utf-8").count("<figure>") == n_figures


def test_names_stay_text_and_a_rules_printing_stays_out_of_the_table():
    result = run(rules=["[red]a[/] :smile: \x1b[2J=mine.py:Loud"])
    assert r"[red]a[/] :smile: \x1b[2J" in result.stdout
    assert "\x1b[2J" not in result.output
    assert "chatter" not in result.stdout


def test_a_rule_that_raises_is_reported_and_the_rest_is_written():
    result = run(rules=["knn(n_neighbors=30)"])
    assert (result.exit_code, [row["n"] for row in saved()["rows"]]) == (1, [60])
    assert f"at n = 20, seed {saved()['failures'][0]['seed']}" in result.stdout


@pytest.mark.parametrize(
    ("rule", "code", "message"),
    [("knn(n_neighbors=0)", 1, "no file was written"), ("mine.py:Interrupted", 130, "--cache")],
)
def test_an_existing_output_survives_a_failed_run(rule, code, message):
    result = run(rules=[rule])
    assert (result.exit_code, Path("out.json").read_text()) == (code, "old")
    assert message in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--sizes", "10,ten"], "--sizes is '10,ten'"),
        (["--sizes", ""], "sizes is []"),
        (["--sizes", "10,-5"], "sizes is -5"),
        (["--sizes", "1,000"], "write 1000"),
        (["--sizes", "1e12"], "at most"),
        (["--repeats", "0"], "repeats is 0"),
        (["--jobs", "0"], "Give a number of workers"),
        (["--loss", "[[0, 1]"], "--loss is"),
        (["--loss", "[[0, 1]]"], "shape (1, 2)"),
        (["--distribution", "sin"], "sine"),
        (["--distribution", "sine(nonsense=1)"], "nonsense"),
        (["--distribution", "mine.py:three"], "Name a theory.Distribution"),
        (["--rule", "forest"], "no rule 'forest'"),
        (["--rule", "knn(3)"], "Name each"),
        (["--rule", "knn(k=3)"], "cannot be built"),
        (["--rule", "knn(n_neighbors=1+len('a'))"], "not a literal"),
        (["--rule", "mine.py:Loud"], "Two rules are named 'Loud'"),
        (["--rule", "pathlib:Path"], "not a classifier"),
        (["--html", "missing/page.html"], "does not exist"),
        (["--html", "."], "is a folder"),
        (["--plot", "figure.doc"], ".png"),
        (["--plot", "missing/figure.png"], "does not exist"),
        (["--cache", "mine.py"], "cannot be made"),
        (["--scheduler", ""], "tcp://HOST:PORT"),
    ],
)
def test_bad_input_fails_before_the_work(arguments, message):
    result = run(*arguments, rules=["mine.py:Loud"])
    assert (result.exit_code, Path("out.json").read_text()) == (2, "old")
    assert message in result.stderr
    assert not Path("fitted").exists()
