"""`assess`: its time and memory, how often its intervals hold, and how tight they are."""

from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from joblib import Parallel, delayed
from pyarrow import csv

import theory
from proofs_checks import assess
from tests.benchmarks.commands import measured
from tests.proofs_checks.assessment import truths

SEEDS = range(200)


@pytest.mark.parametrize("name", ["twonorm", "waveform"])
@pytest.mark.parametrize("n", [20_000, 1_000_000])
def test_command(benchmark, figures, tmp_path, name, n):
    distribution, path = theory.named(name), tmp_path / "table.csv"
    X, y = distribution.sample(n, rng=0)
    proba = pd.DataFrame(distribution.eta(X)).add_prefix("p")
    csv.write_csv(pa.table(pd.DataFrame(X).add_prefix("x").join(proba).assign(y=y)), path)
    options = [f"--proba={k}={column}" for k, column in enumerate(proba)]
    command = ("assess", path, "--label=y", *options, "--html", tmp_path / "page.html")
    seconds, megabytes = benchmark.pedantic(measured, command)
    one_thread, _ = measured(*command, "--jobs=1")
    figures(seconds=seconds, megabytes=megabytes, one_thread=one_thread)


@pytest.mark.parametrize("name", [*theory.NAMES, *truths.HARD])
def test_coverage(benchmark, figures, name):
    def count(model):
        runs = Parallel(-1)(delayed(truths.missed)(name, model, 500, seed) for seed in SEEDS)
        return sum(runs, Counter(any=0))

    models = ("none", "bayes", "blind" if name == "unlearnable" else "tilted")
    misses = benchmark.pedantic(lambda: {model: count(model) for model in models})
    figures(**{f"{model}.{key}": n for model, each in misses.items() for key, n in each.items()})
    assert all(each["any"] <= 0.05 * len(SEEDS) for each in misses.values())


def gap(name, seed):
    if name == "table":
        rng = np.random.default_rng(seed)
        X, eta = truths.draw(name, 2_000, rng)
        return truths.TABLE_RISK - assess(truths.labels(eta, rng), X=X).bayes_risk.low
    X, y = truths.named(name).sample(20_000, rng=seed)
    return assess(y, X=X).bayes_risk.high - truths.named(name).estimate_bayes_risk().value


@pytest.mark.parametrize(
    "name", ["linear", "sine", "xor", "masking", "twonorm", "ringnorm", "waveform", "table"]
)
def test_tightness(benchmark, figures, name):
    """In thousandths: the ceiling above R*, or on the table the floor below it."""
    gaps = benchmark.pedantic(lambda: Parallel(-1)(delayed(gap)(name, s) for s in range(20)))
    past = sum(float(each) > (0.03 if name == "table" else 0.02) for each in gaps)
    figures(median=1000 * float(np.median(gaps)), most=1000 * float(max(gaps)), past_the_aim=past)
