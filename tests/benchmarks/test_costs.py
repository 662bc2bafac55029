"""The estimators alone: memory, growth, duplicates, other calls and inputs, and the cold start."""

import json
import os
import pkgutil
import subprocess
import sys
import timeit
import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from estimators import HistogramClassifier, KNNClassifier, LeastSquaresClassifier
from tests.benchmarks.workloads import N_BINS, WORKS, milliseconds, repeated, sample, weights


def warm_up(work, threads):
    work.run(*(part[:10_000] for part in sample(work)), threads)


@pytest.mark.parametrize("factor", [1, 10])
@pytest.mark.parametrize("work", WORKS.values(), ids=str)
def test_growth(work, factor, threads, least_time, report, pytestconfig):
    warm_up(work, threads)
    scaled = replace(work, n=work.n * factor, n_queries=work.n_queries * factor)
    data = sample(scaled)
    inputs = [*data, weights(scaled.n)] if work.is_weighted else data
    # The kernels cannot allocate, so NumPy's allocations are all there is.
    tracemalloc.start()
    expected = 2 if factor > 1 and work.rule in ("knn", "lists", "loo") else None
    _, seconds = least_time(
        lambda: scaled.run(*data, threads), group=f"{factor}x", expected=expected
    )
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    suffix = "" if factor == 1 else f" at {factor}x"
    cells = {f"Time{suffix}": milliseconds(seconds), f"Memory{suffix}": f"{peak / 1e6:,.1f} MB"}
    if factor == 1:
        timer = pkgutil.resolve_name(str(pytestconfig.getoption("benchmark_timer")))
        read = min(timeit.repeat(lambda: [a.max(initial=0) for a in inputs], timer=timer, number=1))
        size = sum(part.nbytes for part in inputs)
        cells = {
            "Input": f"{size / 1e6:,.1f} MB",
            **cells,
            "Reads": f"{seconds / read:,.{0 if seconds > 100 * read else 1}f}",
        }
    report("Time and memory", work.title, cells)


@pytest.mark.parametrize("copies", [1, 10, 100, 5000])
@pytest.mark.parametrize("name", ["knn-uniform", "knn-k5", "knn-d8", "knn-d64"])
def test_duplicates(name, copies, threads, least_time, report):
    work = replace(WORKS[name], draw=repeated(copies))
    X, y, _ = sample(work)
    queries = np.random.default_rng(1).random((work.n_queries, work.d))
    _, seconds = least_time(lambda: work.run(X, y, queries, threads), group=f"{name}, duplicates")
    column = "Distinct rows" if copies == 1 else f"{copies:,} of each"
    report("Duplicates", work.title, {column: milliseconds(seconds)})


def fit_with(change):
    def prepare(rule, X, y):
        arguments = change(X, y)
        return lambda: rule.fit(*arguments)

    return prepare


HISTOGRAM_CALLS = {
    "`predict`": lambda rule, X, y: lambda: rule.predict(X),
    "`predict_proba`": lambda rule, X, y: lambda: rule.predict_proba(X),
    "`fit`, bounds not given": lambda rule, X, y: lambda: rule.set_params(bounds=None).fit(X, y),
    "`fit`, values on the edges": fit_with(lambda X, y: (X.round(2), y)),
    "`fit`, float32": fit_with(lambda X, y: (X.astype(np.float32), y)),
    "`fit`, by columns as in a frame": fit_with(lambda X, y: (np.asfortranarray(X), y)),
    "`fit`, string labels": fit_with(lambda X, y: (X, np.array(["no", "yes"])[y])),
    '`fit`, `"loo"`': lambda rule, X, y: lambda: rule.set_params(n_bins="loo").fit(X, y),
}


@pytest.mark.parametrize("name", HISTOGRAM_CALLS)
def test_histogram_calls(name, threads, least_time, report):
    X, y, _ = sample(WORKS["histogram"])
    rule = HistogramClassifier(N_BINS, bounds=(0, 1), n_jobs=threads).fit(X, y)
    _, seconds = least_time(HISTOGRAM_CALLS[name](rule, X, y), group="Histogram calls")
    report("Other calls", f"Histogram {name}", {"Time": milliseconds(seconds)})


def test_least_squares_on_one_hot_columns(threads, least_time, report):
    X, y, _ = sample(WORKS["least-squares"])
    X = np.hstack([X[:, :-3], np.eye(3)[y[::-1]]])
    _, seconds = least_time(lambda: LeastSquaresClassifier().fit(X, y), group="Hard columns")
    report("Other calls", "Least-squares `fit`, one-hot columns", {"Time": milliseconds(seconds)})


KNN_CALLS = {
    "plain votes": ("uniform", lambda n: None),
    "whole weights from 0 to 2": ("uniform", lambda n: np.arange(n) % 3),
    "real weights": ("uniform", weights),
    '`weights="distance"`': ("distance", lambda n: None),
}


@pytest.mark.parametrize("name", KNN_CALLS)
def test_weighted_votes(name, threads, least_time, report):
    X, y, queries = sample(WORKS["lists"])
    voting, weigh = KNN_CALLS[name]
    rule = KNNClassifier(31, weights=voting, n_jobs=threads)
    _, seconds = least_time(lambda: rule.fit(X, y, weigh(len(X))).predict(queries), group="Votes")
    report("Other calls", f"k-NN, d = 2, k = 31, {name}", {"Time": milliseconds(seconds)})


def test_cold_start(tmp_path, least_time, report):
    def start():
        script = Path(__file__).with_name("first_calls.py")
        environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path)}
        return json.loads(subprocess.check_output([sys.executable, script], env=environment))

    first = start()
    later, _ = least_time(start, group="Cold start", expected=60)
    for column, steps in [("First process", first), ("Later processes", later)]:
        for step, seconds in steps.items():
            report("Cold start", step, {column: f"{milliseconds(seconds)} of CPU"})
