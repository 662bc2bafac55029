"""A user's bound, and the proved envelopes."""

import json

import numpy as np
import pytest
import sympy as sp
from matplotlib.figure import Figure

from estimators import HistogramClassifier, KNNClassifier
from proofs_checks import Study, study
from theory import FiniteDistribution, SymbolicDistribution, excess_risk_bound, named

LINEAR = named("linear")
n, x = sp.symbols("n x")


def bounded(rule, bound, sizes=(100, 1000), **options):
    return study({"mine": rule}, LINEAR, sizes, bounds={"mine": bound}, **options)


def test_a_false_bound_is_contradicted_everywhere_that_the_study_is_shown(tmp_path):
    result = bounded(KNNClassifier(1), 20 / n)
    assert [row["bound"] for row in result.rows] == [0.2, 0.02]
    assert result.bounds["mine"]["contradicted"] == [1000]
    (sentence,) = result.warnings
    assert sentence.startswith("The data contradict the bound 20/n for mine at n = 1,000.")
    result = Study.from_dict(json.loads(json.dumps(result.to_dict())))
    result.to_html(tmp_path / "page.html")
    assert sentence in repr(result)
    assert (tmp_path / "page.html").read_text("utf-8").count(sentence) == 1
    assert r"The data contradict the bound $\frac{20}{n}$ for mine" in result.to_latex()
    ax = result.plot(Figure().add_subplot())
    (line,) = [line for line in ax.lines if line.get_gid() == "bound"]
    assert line.get_xydata().tolist() == [[100, 0.2], [1000, 0.02]]
    assert ax.get_legend().get_texts()[1].get_text() == r"bound $\dfrac{20}{n}$, contradicted"


@pytest.mark.parametrize(
    ("bound", "words"), [(0.2, "That is no proof"), (0.07, "the mean is above it at n = 100 and")]
)
def test_what_the_runs_cannot_settle_is_not_called_a_contradiction(bound, words):
    result = bounded(KNNClassifier(1), bound, repeats=4)  # Its excess risk is near 1/12.
    assert (result.warnings, result.bounds["mine"]["contradicted"]) == ([], [])
    assert "do not contradict" in repr(result)
    assert words in repr(result)


def test_a_bound_that_is_attained_is_seldom_contradicted():
    coin = FiniteDistribution([0], [[0.3, 0.7]])  # One neighbour errs with a chance of 0.3.

    class First:
        def fit(self, X, y):
            self.label = y[0]

        def predict(self, X):
            return np.full(len(X), self.label)

    def alarms(level):
        options = {"repeats": 12, "bounds": {"first": level}}
        studies = (study({"first": First()}, coin, [1, 2, 3], rng=s, **options) for s in range(200))
        return np.mean([bool(each.bounds["first"]["contradicted"]) for each in studies])

    assert alarms(0.3 * 0.4) <= 0.05 < 0.8 < alarms(0.01)


def test_an_exact_expectation_settles_it_from_one_run():
    rule = HistogramClassifier(4, bounds=(0, 1), empty="uniform", classes=[0, 1])
    found = [bounded(rule, level, [20], repeats=1) for level in (0.04885, 0.04887)]
    assert [each.bounds["mine"]["contradicted"] for each in found] == [[20], []]


@pytest.mark.parametrize(
    ("bound", "value"),
    [
        (0.5 * n ** (-2 / 3), 0.005),
        (1 / sp.floor(sp.cbrt(sp.Symbol("n", positive=True, integer=True))), 0.1),
        (sp.Piecewise((1, n < 10), (sp.log(n) / n, True)), np.log(1000) / 1000),
        (sp.Min(1, sp.exp(-n / 100)), np.exp(-10)),
        (sp.Rational(3, 4) ** (n**3), 0),
    ],
)
def test_formulas_are_evaluated_and_shown(bound, value):
    result = bounded(KNNClassifier(), bound, [1000], repeats=1)
    assert result.rows[0]["bound"] == pytest.approx(value, rel=1e-12)
    result.plot(Figure().add_subplot()).figure.draw_without_rendering()
    assert result.to_latex().count("{") == result.to_latex().count("}")


@pytest.mark.parametrize(
    ("bounds", "message"),
    [
        (1 / n, "Give a dict"),
        ({"other": 1 / n}, "the rules are"),
        ({"mine": "1/n"}, "SymPy expression"),
        ({"mine": lambda n: 1 / n}, "SymPy expression"),
        ({"mine": n < 1}, "SymPy expression"),
        ({"mine": x / n}, "the symbol x"),
        ({"mine": 1 / sp.log(n)}, "no value at n = 1"),
        ({"mine": sp.sqrt(5 - n)}, "no value at n = 10"),
        ({"mine": sp.exp(n**3)}, "no value at n = 10"),
        ({"mine": sp.Function("f")(n)}, "no value at n = 1"),
    ],
)
def test_a_bad_bound_is_refused_before_any_run(bounds, message):
    with pytest.raises(ValueError, match=message):
        study({"mine": lambda n: pytest.fail("a run")}, LINEAR, [1, 10], bounds=bounds)


def test_the_sharp_envelope_is_its_formula_and_is_near_the_exact_value():
    rules = {"h": HistogramClassifier(bounds=(0, 1)), "k-NN": KNNClassifier()}
    result = study(rules, LINEAR, [100, 10_000], repeats=1)
    for row in result.rows[:2]:
        m = row["n_bins"]
        ones = (np.arange(m) + 0.5) / m**2
        zeros = 1 / m - ones
        wrong = (1 - (np.sqrt(ones) - np.sqrt(zeros)) ** 2) ** row["n"]
        formula = m % 2 / (4 * m**2) + abs(ones - zeros) @ wrong
        assert row["sharp_envelope"] == pytest.approx(formula, rel=1e-6)
        assert row["exact"] < row["sharp_envelope"] < 4 * row["exact"]
    assert [row["sharp_envelope"] for row in result.rows[2:]] == [None, None]


def test_a_tiny_exact_excess_risk_keeps_its_digits():
    rule = HistogramClassifier(4, bounds=(0, 1))
    (row,) = study({"h": rule}, named("xor"), [10_000], repeats=1).rows
    assert 0 < row["sharp_envelope"] / 1000 < row["exact"] < row["sharp_envelope"] < 1e-30


def test_stated_smoothness_gives_the_rate_and_never_a_false_envelope():
    rule = {"h": HistogramClassifier(4, bounds=(0, 1))}
    result = study(rule, SymbolicDistribution(x**2, x, smoothness=(2, 1)), [99], repeats=1)
    assert result.rates[0]["theoretical_slope"] == pytest.approx(-1 / 3)
    assert result.rows[0]["envelope"] == pytest.approx(float(excess_risk_bound(99, 4, 1, 2, 1)))

    spike = sp.Piecewise((1, abs(x - sp.Rational(1, 3)) < sp.Rational(1, 10**6)), (0, True))
    stated, plain = (SymbolicDistribution(spike, x, smoothness=each) for each in ((0, 1), None))
    rows = [study(rule, each, [99], repeats=1).rows[0] for each in (stated, plain)]
    assert rows[0]["envelope"] == rows[1]["envelope"] > float(excess_risk_bound(99, 4, 1, 0, 1))


@pytest.mark.parametrize(("bound", "sizes"), [(sp.exp(-n), [300, 1000]), (sp.exp(-n / 10), [])])
def test_a_tiny_exact_expectation_is_held_against_a_tinier_bound(bound, sizes):
    rules = {"h": HistogramClassifier(2, bounds=(0, 1))}
    result = study(rules, named("xor"), [300, 1000], repeats=1, bounds={"h": bound})
    assert result.bounds["h"]["contradicted"] == sizes
