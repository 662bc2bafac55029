"""The numbers of an assessment, on samples whose answers can be worked out."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

import theory
from proofs_checks import assess
from proofs_checks._assessment import brackets
from proofs_checks._assessment.bounding import share_out
from proofs_checks._engine.confidence import _LOG_WEIGHTS, _STAKES

X, Y = theory.named("linear").sample(1_000, rng=0)
P = X[:, 0]


@pytest.mark.parametrize("has_model", [False, True])
@pytest.mark.parametrize("abstains", [False, True])
def test_the_limits_share_one_chance_of_error(has_model, abstains):
    shares = share_out(0.05, has_model=has_model, abstains=abstains)
    assert sum(shares.values()) == pytest.approx(0.05)


def test_each_betting_limit_spends_its_own_chance_and_no_more():
    """These limits have slack, so counting their misses would not show a doubled alpha."""
    loss, values = np.array([[0, 4.0], [1, 0]]), np.array([0, 1, 1, 4.0] * 25)
    low, high = brackets.mean_limits(values, loss, 0.02)
    bets = [
        (4 - values, 4 - brackets.ceiling(values, loss, 0.01)),
        (4 + values, 4 + brackets.least_saving(values, loss, 0.01)),
        (values, low),
        (4 - values, 4 - high),
    ]
    for gains, mean in bets:
        wealths = [np.prod(1 + stake * (gains / mean - 1)) for stake in _STAKES]
        assert np.exp(_LOG_WEIGHTS) @ wealths == pytest.approx(100, rel=1e-5)


def test_an_error_rate_has_clopper_and_pearsons_interval():
    found = assess(Y, proba=P, confidence=0.9)
    errors = int(((P >= 0.5) != Y).sum())
    alpha = share_out(0.1, has_model=True, abstains=False)["risk"]
    assert found.risk.value == errors / 1_000
    expected = binomtest(errors, 1_000).proportion_ci(1 - alpha)
    assert (found.risk.low, found.risk.high) == pytest.approx(tuple(expected))


def test_probabilities_decide_under_the_loss_unless_decisions_are_given():
    loss = np.array([[0, 1], [4, 0]])
    assert assess(Y, proba=P, loss=loss).risk.value == loss[Y, 1 * (P >= 0.2)].mean()
    given = assess(Y, proba=P, predicted=P >= 0.5, loss=loss)
    assert given.risk.value == loss[Y, 1 * (P >= 0.5)].mean()
    assert given.constant["decision"] == 1
    assert given.constant["value"] == (Y == 0).mean()


def test_without_predictions_there_is_no_risk():
    found = assess(Y, X=X)
    assert (found.risk, found.excess_risk, found.threshold, found.reliability) == (None,) * 3 + (
        [],
    )
    assert sum(each["rows"] for each in found.rivals) == 900


def test_without_features_the_best_rule_is_a_constant():
    found = assess(["a"] * 700 + ["b"] * 300)
    assert 0.26 < found.bayes_risk.low < 0.3 < found.bayes_risk.high < 0.35


def test_the_threshold_is_the_best_of_all_and_gives_the_stated_cost():
    loss, p = np.array([[-1, 2], [5, 0.5]]), P.round(2)
    found = assess(Y, proba=p, loss=loss).threshold
    costs = {t: loss[Y, 1 * (p >= t)].mean() for t in [*p, 2, found["value"]]}
    assert found["risk"] == pytest.approx(min(costs.values())) == costs[found["value"]]
    assert found["implied"] == 0.4
    assert [c for _, c in found["curve"]] == pytest.approx(
        [loss[Y, 1 * (p >= t)].mean() for t, _ in found["curve"]]
    )


@pytest.mark.parametrize(
    ("y", "p", "threshold"),
    [
        ([0, 0, 1, 1], [0.1, 0.2, 0.8, 0.9], 0.5),
        ([0, 0, 1, 1], [0.01, 0.0123, 0.0456, 0.9], 0.04),
        ([0, 0, 0, 1], [1, 1, 1, 1], None),
        ([1, 0, 0, 0], [0.6, 0.7, 0.8, 0.9], None),
        ([1, 1, 1, 0], [0, 0, 0, 0], 0),
    ],
)
def test_the_threshold_has_few_digits(y, p, threshold):
    assert assess(y, proba=p).threshold["value"] == threshold


def test_the_reliability_bins_keep_equal_probabilities_together():
    y, p = [0] * 90 + [1] * 5 + [0] * 5, [0.1] * 90 + [0.7] * 10
    bins = assess(y, proba=p).reliability
    assert [(b["rows"], b["frequency"]) for b in bins] == [(90, 0), (10, 0.5)]
    assert [b["probability"] for b in bins] == pytest.approx([0.1, 0.7])


def test_chows_rule_declines_only_where_that_is_cheaper():
    found = assess([0, 1, 1, 0, 1], proba=[0.3, 0.7, 0.31, 0.5, 0.1], abstain=0.3).abstention
    assert found["share"]["value"] == 2 / 5
    assert found["risk"]["value"] == pytest.approx((0.3 + 0.3 + 1) / 5)


def test_without_probabilities_a_rival_abstains_on_the_last_block():
    X, y = theory.named("linear").sample(8_000, rng=0)
    found = assess(y, X=X, abstain=0.2).abstention
    assert found["rows"] == 2_000
    assert found["share"]["value"] == pytest.approx(0.6, abs=0.07)
    assert found["risk"]["low"] < 0.16 < found["risk"]["high"] < 0.2


def test_predictions_that_differ_between_equal_rows_count_as_a_feature():
    found = assess(Y, X=np.zeros((1_000, 1)), predicted=P > 0.5)
    assert found.n_distinct == 2
    assert 0.2 < found.bayes_risk.low < 0.25 < found.bayes_risk.high <= found.risk.high
    assert "has seen more" in found.warnings[0]


def test_the_last_bits_of_a_probability_are_warned_of_only_if_they_cost_the_floor():
    x = (P > 0.5).astype(int)
    found = assess(Y, X=x, proba=0.25 + x / 2 + (np.arange(1_000) == 999) * 1e-15)
    assert (found.n_distinct, found.warnings) == (3, [])
    assert "round them" in assess(Y, X=x, proba=0.25 + x / 2 + P * 1e-9).warnings[0]


@pytest.mark.parametrize("proba", [np.where(Y, 1e-30, 1e-50), 0.9 + 1e-15 * Y])
def test_probabilities_that_barely_differ_still_tell_rows_apart(proba):
    found = assess(Y, proba=proba)
    assert found.bayes_risk.low == 0
    assert found.bayes_risk.high < 0.02


def test_a_tie_with_abstaining_is_seen_close_to_certainty():
    assert assess([0, 1], proba=[1e-6, 0.999999], abstain=1e-6).abstention["share"]["value"] == 0


@pytest.mark.parametrize(
    "column",
    [
        2**60 + Y,
        [2**70 + int(each) for each in Y],
        pd.array([None, *(2**60 + Y[1:])], "Int64"),
        np.datetime64("2024-01-01", "ns") + Y,
        np.where(Y, np.inf, 1e300),
        np.where(Y, np.nan, 0),
        [None, *(2**60 + int(each) for each in Y[1:])],
        np.ma.array(2**60 + Y, mask=np.arange(1_000) == 0),
        1 + Y * np.finfo(np.longdouble).eps,
    ],
)
def test_values_that_floats_would_merge_stay_distinct(column):
    found = assess(Y, X=column).bayes_risk
    assert found.low == 0
    assert found.high < 0.02


def test_one_seed_gives_one_result_on_any_number_of_threads():
    X, y = theory.named("waveform").sample(1_500, rng=0)
    state, calls = np.random.get_state()[1].copy(), []
    one = assess(y, X=X, rng=3, progress=lambda *call: calls.append(call))
    assert one == assess(y, X=X, rng=3, n_jobs=2)
    assert one.bayes_risk != assess(y, X=X, rng=4).bayes_risk
    assert (np.random.get_state()[1] == state).all()
    assert calls == sorted(calls)
    assert (calls[0][0], calls[-1][0]) == (0, calls[-1][1])


def test_a_table_that_is_sorted_by_its_label_is_shuffled():
    X, y = theory.named("linear").sample(20_000, rng=0)
    assert 0.25 < assess(np.sort(y), X=X[np.argsort(y)]).bayes_risk.high < 0.27


def test_the_brackets_follow_the_units_of_the_loss():
    x, loss = (P * 4).astype(int), np.array([[0, 1], [3, 0]])
    plain, scaled = (assess(Y, X=x, predicted=x > 2, loss=m) for m in (loss, 1024 * loss - 512))
    for name, shift in (("bayes_risk", 512), ("risk", 512), ("excess_risk", 0)):
        one, other = getattr(plain, name), getattr(scaled, name)
        assert (other.low + shift, other.high + shift) == pytest.approx(
            (1024 * one.low, 1024 * one.high)
        )


def test_a_loss_that_is_the_same_everywhere_leaves_nothing_to_bound():
    found = assess(Y, X=X, proba=P, loss=[[2, 2], [2, 2]])
    assert (found.bayes_risk.low, found.bayes_risk.high, found.excess_risk.high) == (2, 2, 0)


@pytest.mark.parametrize("n", [2, 3, 5, 12, 41])
@pytest.mark.parametrize("has_model", [False, True])
def test_tiny_and_degenerate_tables_get_wide_brackets(n, has_model):
    rng = np.random.default_rng(n)
    frame = pd.DataFrame({"same": 1.0, "empty": np.nan, "none": None, "x": rng.random(n)})
    given = {"proba": rng.dirichlet(np.ones(5), n)} if has_model else {}
    found = assess(rng.integers(4, size=n), X=frame, classes=range(5), abstain=0.5, **given)
    assert found.bayes_risk.low == 0
    assert 0.75 <= found.bayes_risk.high <= 1
