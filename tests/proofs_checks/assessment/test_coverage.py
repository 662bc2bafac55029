"""Over 200 seeds, the intervals hold together as often as they claim.

The Bayes rule's excess risk is 0, so a miss of that interval is a false accusation.
tests/benchmarks/test_assessment.py gives each distribution and model 200 seeds of its own.
"""

from collections import Counter
from itertools import cycle, product

import numpy as np
import pandas as pd
import pytest

import theory
from proofs_checks import assess
from tests.proofs_checks.assessment import truths


@pytest.mark.parametrize(
    ("names", "models", "n"),
    [
        (theory.NAMES, ("none", "bayes", "tilted"), 200),
        (("table", "costly table"), ("none", "bayes", "tilted"), 400),
        (("noise",), ("none", "bayes"), 60),
        (("unlearnable",), ("none", "blind"), 200),
    ],
    ids=["catalogue", "table", "noise", "unlearnable"],
)
def test_the_intervals_hold_together(names, models, n):
    cases = zip(cycle(product(models, names)), range(200))
    misses = sum((truths.missed(name, model, n, seed) for (model, name), seed in cases), Counter())
    assert misses["any"] <= 10, misses


@pytest.mark.parametrize(
    "name", ["linear", "sine", "xor", "masking", "twonorm", "ringnorm", "waveform"]
)
def test_the_ceiling_is_close(name):
    distribution = theory.named(name)
    X, y = distribution.sample(20_000, rng=0)
    found = assess(y, X=X)
    assert 0 < found.bayes_risk.high - distribution.estimate_bayes_risk().value < 0.02
    assert (found.bayes_risk.low, found.warnings) == (0, [])


def test_the_floor_is_close_on_a_small_table():
    gaps = []
    for rng in map(np.random.default_rng, range(15)):
        X, eta = truths.draw("table", 2_000, rng)
        gaps.append(truths.TABLE_RISK - assess(truths.labels(eta, rng), X=X).bayes_risk.low)
    assert 0 < np.mean(gaps) < 0.03


def test_a_poor_model_is_found_out_from_its_predictions_alone():
    X, y = theory.named("linear").sample(20_000, rng=0)
    found = assess(y, proba=X[:, 0] ** 3)
    excess = (0.5 ** (1 / 3) - 0.5) ** 2
    assert excess - 0.02 < found.recalibration["low"] <= found.excess_risk.low <= excess
    assert found.threshold["value"] ** (1 / 3) == pytest.approx(0.5, abs=0.05)


def test_a_missing_feature_is_not_put_down_to_calibration():
    X, y = theory.named("xor").sample(4_000, rng=0)
    found = assess(y, X=X, proba=0.4 + X[:, 0] / 5)
    assert 0.3 < found.excess_risk.low <= 0.4
    assert found.recalibration["low"] == 0


@pytest.mark.parametrize(
    "signal",
    [
        lambda k: (k.astype(str), np.random.default_rng(1).random(1_000)[k] < 0.5),
        lambda k: (pd.Categorical(k, ordered=True), k < 500),
        lambda k: (np.datetime64("2020-01-01T00") + 7 * k, 7 * k % 24 < 12),
        lambda k: ((np.datetime64("2020-01-01") + k).astype(str), k % 7 < 3),
    ],
    ids=["many levels", "ranks", "hour", "weekday"],
)
def test_the_rivals_learn_from_categories_and_dates(signal):
    rng = np.random.default_rng(0)
    column, is_high = signal(rng.integers(1_000, size=20_000))
    X = pd.DataFrame({"signal": column, "noise": rng.random(20_000)})
    assert 0.1 < assess(is_high ^ (rng.random(20_000) < 0.1), X=X).bayes_risk.high < 0.16
