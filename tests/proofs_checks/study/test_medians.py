"""The median's interval, the sign test and the headline that rests on it."""

import json
import pickle
from math import comb
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import binom, binomtest
from sklearn.base import BaseEstimator
from sklearn.pipeline import make_pipeline

from estimators import HistogramClassifier, KNNClassifier, LeastSquaresClassifier
from proofs_checks import Study, study
from proofs_checks._pages.study_wording import verdict
from proofs_checks._study.summary.medians import median_interval
from theory import FiniteDistribution, named

LINEAR = named("linear")
SEEDS = range(200)
# X is uniform on 1,000 points and Y is 1, so predicting 0 below t has an excess risk of t.
RAMP = FiniteDistribution(np.arange(1000) / 1000, [[0, 0.001]] * 1000)


class Cut(BaseEstimator):
    """Predicts 0 below a power of one training point, so that its runs are skewed."""

    def __init__(self, row=0, power=3):
        self.row, self.power = row, power

    def fit(self, X, y):
        self.at_ = X[self.row, 0] ** self.power
        return self

    def predict(self, X):
        return (X[:, 0] >= self.at_) * 1


def test_over_200_seeds_the_median_is_covered_and_equal_rules_are_seldom_told_apart():
    # Ten repeats attain a level of 2.1%. Twenty attain 4.1%, which 200 seeds cannot tell from 5%.
    studies = [study({"a": Cut(0), "b": Cut(1)}, RAMP, [2], repeats=10, rng=s) for s in SEEDS]
    rows = [each.rows[0] for each in studies]
    assert np.mean([row["median_low"] <= 1 / 8 <= row["median_high"] for row in rows]) >= 0.95
    apart = [each.comparisons[0]["p_value"] <= 0.05 for each in studies]
    assert np.mean(apart) <= 0.05
    assert ["beats" in repr(each) for each in studies] == apart


@pytest.mark.parametrize("repeats", [1, 5, 6, 9, 20, 101, 2000])
def test_the_interval_is_the_narrowest_pair_of_order_statistics_that_is_valid(repeats):
    low, high = median_interval(np.arange(repeats, 0, -1), repeats + 1)
    assert low + high == repeats + 1
    assert 2 * binom.cdf(low - 1, repeats, 0.5) <= 0.05 < 2 * binom.cdf(low, repeats, 0.5)


def test_a_small_excess_risk_has_a_narrow_interval():
    (row,) = study({"a": HistogramClassifier(101, bounds=(0, 1))}, LINEAR, [10**5]).rows
    assert row["median_low"] <= row["median"] <= row["median_high"] < row["high"] / 100


def test_the_rows_and_the_test_are_those_of_the_runs():
    result = study({"a": Cut(0), "b": Cut(1, power=1)}, RAMP, [2], repeats=15, rng=3)
    failing = study({"c": Cut(2)}, RAMP, [2], repeats=15, rng=3)  # It lists the samples' seeds.
    samples = [RAMP.sample(2, rng=failure["seed"])[0][:, 0] for failure in failing.failures]
    a, b = np.ceil(np.round([[x**3, z] for x, z in samples], 12) * 1000 - 1e-6).T / 1000
    wins, losses = sum(a < b), sum(a > b)
    p_value = pytest.approx(binomtest(wins, wins + losses).pvalue)
    assert result.comparisons == [
        {"first": "a", "second": "b", "n": 2, "wins": wins, "losses": losses, "p_value": p_value}
    ]
    found = [result.rows[0][key] for key in ("median_low", "median", "median_high")]
    assert found == pytest.approx(np.sort(a)[[3, 7, 11]])
    assert result.rows[0]["standard_error"] == pytest.approx(np.std(a, ddof=1) / np.sqrt(15))


def test_an_exact_score_is_never_compared_with_one_at_test_points(tmp_path):
    # Most sets of test points miss this rule's excess risk, or find less than its mean.
    rule = HistogramClassifier(2001, bounds=(0, 1))
    rules = {"exact": rule, "wrapped": make_pipeline(rule)}
    for _ in ("computed", "cached"):
        result = study(rules, LINEAR, [500], repeats=8, cache=tmp_path)
        assert result.rows[0]["excess_risk"] != result.rows[1]["excess_risk"]
        (test,) = result.comparisons
        assert (test["wins"], test["losses"], test["p_value"]) == (0, 0, 1)


def test_only_samples_that_both_rules_fitted_are_compared():
    class Fussy(Cut):
        def fit(self, X, y):
            assert X[0, 0] < 0.5
            return super().fit(X, y)

    result = study({"a": Fussy(1), "b": Cut(0, power=0)}, RAMP, [2], repeats=30)
    assert result.comparisons[0]["wins"] == result.rows[0]["runs"] < 30
    assert result.comparisons[0]["losses"] == 0


def test_the_headline_names_a_rule_that_beats_all_others():
    rules = {"line": LeastSquaresClassifier(), "1-NN": KNNClassifier(1), "k-NN": KNNClassifier()}
    result = study(rules, named("sine"), [30, 1000], repeats=10)
    assert len(result.comparisons) == 6
    assert "At n = 1,000, k-NN beats each other rule (sign test, p ≤ 0.002)" in repr(result)
    assert "no rule ahead" in repr(study(rules, named("sine"), [1000], repeats=5))


def test_several_rules_share_the_chance_of_a_false_winner():
    p_value = 2 * sum(comb(20, k) for k in range(6)) / 2**20  # 15 to 5, which is 0.041
    data = {"failures": [], "confidence": 0.95}
    for names, expected in (("ab", "b beats a"), ("abc", "no rule ahead")):
        data["rows"] = [{"rule": name, "n": 9, "median": 0.1} for name in names]
        data["comparisons"] = [
            {
                "first": name,
                "second": names[-1],
                "n": 9,
                "wins": 5,
                "losses": 15,
                "p_value": p_value,
            }
            for name in names[:-1]
        ]
        assert expected in verdict(data)


@pytest.mark.parametrize("width", [3e-5, 1e-9])
def test_a_median_that_the_test_points_cannot_resolve_is_flagged(width):
    class Sliver(Cut):
        def predict(self, X):
            return (X[:, 0] >= 0.5) ^ (X[:, 0] < width)

    result = study({"sliver": Sliver()}, LINEAR, [5], repeats=30)
    assert result.rows[0]["median"] == 0
    assert "most runs of sliver erred at none" in result.warnings[0]


def test_a_stored_study_without_medians_names_no_winner():
    data = json.loads((Path(__file__).parents[2] / "released/b2f3411/study.json").read_bytes())
    stored = Study.from_dict(data)
    assert (stored.comparisons, stored.bounds, stored.to_dict()) == ([], {}, data)
    assert "the mean excess risk is" in repr(stored)
    assert r"mean's 95\%\\interval" in stored.to_latex()
    del vars(stored)["comparisons"], vars(stored)["bounds"]  # as a release pickled it
    assert pickle.loads(pickle.dumps(stored)).to_dict() == data
