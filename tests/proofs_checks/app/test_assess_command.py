import json
import re
import runpy
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from proofs_checks import Assessment, assess
from proofs_checks._app.cli import app

ROOT = Path(__file__).parents[3]
RNG = np.random.default_rng(0)
P = RNG.random(200).round(4)
TABLE = pd.DataFrame(
    {
        "size": P.round(1),
        "colour": RNG.choice(["red", "blue"], 200),
        "p": P,
        "y": np.where(RNG.random(200) < P, "None", "NA"),
    }
)
LOSS = [[0, 1], [3, 0]]


@pytest.fixture(autouse=True)
def _in_a_folder_with_the_table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TABLE.to_csv("table.csv", index=False)


def run(*arguments, file="table.csv"):
    return CliRunner().invoke(app, ["assess", file, *map(str, arguments)])


def stored(*arguments, **options):
    result = run("--label", "y", *arguments, "--json", "out.json", **options)
    assert result.exit_code == 0, result.output
    return json.loads(Path("out.json").read_text()) | {"columns": []}


def words(text):
    return re.sub(r"[\s─-]+", " ", text).strip()


def test_the_command_gives_what_python_does():
    options = {"loss": LOSS, "abstain": 0.3, "confidence": 0.9, "rng": 5}
    expected = assess(TABLE["y"], X=TABLE[["size", "colour"]], proba=P, **options)
    data = stored("--proba=p", f"--loss={LOSS}", "--abstain=0.3", "--confidence=0.9", "--seed=5")
    assert data == expected.to_dict() | {"columns": []}
    assert Assessment.from_dict(data).risk == expected.risk


def test_files_as_people_save_them_give_one_result():
    text = TABLE.rename(columns=str.upper).to_csv(index=False, sep=";", decimal=",")
    Path("saved.csv").write_text(f"Our loans\n\n{text};;;\n", "utf-8-sig", newline="\r\n")
    TABLE.to_csv("table.tsv", index=False, sep="\t")
    TABLE.to_parquet("table.parquet")
    expected = stored("--proba=None=p")
    for file in ("saved.csv", "table.tsv", "table.parquet"):
        assert stored("--proba=None=p", file=file) == expected


def test_a_loss_follows_the_listed_classes():
    listed = stored("--proba=None=p", "--classes=None,NA", "--loss=[[0, 3], [1, 0]]")
    assert listed == stored("--proba=None=p", f"--loss={LOSS}")


def test_it_leads_with_sentences_and_shows_what_was_read():
    result = run("--label=y", "--proba=p", "--ignore=size", f"--loss={LOSS}", "--html=page.html")
    said = words(result.stdout)
    assert said.startswith("No rival was shown to beat this model's cost of")
    for part in ("p probability P(None)", "size ignored", "true None 3 0", "floor is trivial"):
        assert part in said
    assert "P(None)" in Path("page.html").read_text("utf-8")


def test_codes_that_were_called_categories_are_not_warned_of():
    TABLE.assign(size=RNG.integers(30, size=200)).to_csv("table.csv", index=False)
    assert stored("--categorical=size")["warnings"] == []


def test_users_text_cannot_drive_the_terminal():
    hostile = "[bold]\x1b[2J"
    frame = TABLE.replace("NA", hostile).assign(**{f"{hostile}id": range(200)})
    frame.to_csv("table.csv", index=False)
    output = run("--label=y", f"--loss={LOSS}").stdout
    assert "\x1b" not in output
    assert "Warning: The column '[bold]\\x1b[2Jid' looks like an id" in words(output)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--label=z"], "the file's columns are"),
        (["--label=y", "--loss=[[0, 1]]"], "Give a 2 x 2 matrix"),
        (["--label=y", "--loss=cheap"], "Give a matrix of numbers"),
        (["--label=y", "--abstain=nan"], "abstain is nan"),
        (["--label=y", "--confidence=95"], "strictly between 0 and 1"),
        (["--label=y", "--jobs=0"], "n_jobs is 0"),
        (["--label=y", "--json=./table.csv"], "over the table"),
        (["--label=y", "--html=nowhere/page.html"], "does not exist"),
    ],
)
def test_bad_input_exits_with_2_and_loses_nothing(arguments, message):
    before = Path("table.csv").read_bytes()
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in words(result.stderr)
    assert Path("table.csv").read_bytes() == before


@pytest.mark.parametrize("page", ["README.md", "docs/assess.md"])
def test_the_worked_example_prints_what_the_docs_show(page):
    text = (ROOT / page).read_text("utf-8")
    script, command, shown = re.search(
        r"(?s)\$ python (\S+)\n\$ bayesproof assess (.*?)\n(.*?)(\.\.\.\n)?```", text
    ).groups()[:3]
    runpy.run_path(str(ROOT / script), run_name="__main__")
    file, *arguments = shlex.split(command)
    number = r"\d+\.\d+"
    printed, shown = words(run(*arguments, file=file).stdout), words(shown)
    # Another release of scikit-learn may fit the rivals a little differently.
    assert re.sub(number, "", printed).startswith(re.sub(number, "", shown))
    figures = [float(each) for each in re.findall(number, shown)]
    found = [float(each) for each in re.findall(number, printed)[: len(figures)]]
    assert found == pytest.approx(figures, abs=0.05)
