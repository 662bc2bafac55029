import re
from pathlib import Path

from sympy import Symbol

from estimators import HistogramClassifier, KNNClassifier
from proofs_checks import Study, study
from theory import named

NASTY = r"[a] \input{x} 5% & $b_c$ #1 ^^5c"
ESCAPED = r"\textbackslash{}input\{x\} 5\% \& \$b\_c\$ \#1 \textasciicircum{}\textasciicircum{}5c"


def lines_of(latex):
    return [line for line in latex.splitlines() if line.startswith("$") and line[1].isdigit()]


def test_the_table_has_the_rows_and_keeps_names_as_text():
    rules = {NASTY: HistogramClassifier(bounds=(0, 1)), "k-NN": KNNClassifier(1)}
    result = study(
        rules, named("linear"), [100, 30_000], repeats=6, bounds={NASTY: 1 / Symbol("n")}
    )
    latex = result.to_latex()
    assert (r"\input" in latex, latex.isascii()) == (False, True)
    assert latex.count(ESCAPED) == latex.count("[a]") > 3
    for line, row in zip(lines_of(latex), result.rows, strict=True):
        plain = line.replace("{,}", "").replace(r"\mbox{e}{-}", "e-")
        n, median, low, high, mean, error, *others = map(float, re.findall(r"\d[\d.e-]*", plain))
        shown = [median, mean, error, *others]
        keys = ["median", "excess_risk", "standard_error", "exact", "sharp_envelope", "bound"]
        values = [row[key] for key in keys if row[key] is not None]
        assert all(abs(a - b) <= 0.05 * b for a, b in zip(shown, values, strict=True))
        assert (n, low <= row["median_low"], high >= row["median_high"]) == (row["n"], True, True)
    assert "mean's 95" in result.to_latex(mean_interval=True)
    assert "mean's 95" not in latex


def test_a_stored_formula_cannot_carry_commands():
    data = study({"a": KNNClassifier(1)}, named("linear"), [9], bounds={"a": 1}).to_dict()
    data["bounds"]["a"] |= {"formula": NASTY, "latex": r"\input{x}"}
    latex = Study.from_dict(data).to_latex()
    assert (ESCAPED in latex, r"\input" in latex) == (True, False)


def test_a_long_table_is_cut_and_a_failed_study_says_so():
    latex = study({"a": KNNClassifier(1)}, named("linear"), range(1, 51), repeats=1).to_latex()
    assert [len(lines_of(part)) for part in latex.split(r"\end{table}")] == [40, 10, 0]
    assert latex.count(r"\emph{a}") == 2
    failed = study({"a": KNNClassifier(0)}, named("linear"), [9], repeats=2)
    assert "2 of 2 runs failed" in failed.to_latex()


def test_the_tutorial_reaches_a_figure_and_a_table_in_under_40_lines(tmp_path, monkeypatch):
    page = (Path(__file__).parents[3] / "docs/tutorial.md").read_text("utf-8")
    (code,) = [x for x in re.findall(r"(?ms)^```python\n(.*?)^```", page) if "MovingWindow" in x]
    monkeypatch.chdir(tmp_path)
    exec(code, {"__name__": "__main__"})
    assert len(code.splitlines()) < 40
    assert Path("figure.pdf").read_bytes().startswith(b"%PDF")
    assert "The data do not contradict" in Path("table.tex").read_text()
