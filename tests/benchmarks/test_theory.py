"""Times of the exact values, each from empty caches, against their targets."""

import sys
import time
import timeit
import tracemalloc

import numpy as np
import pytest
import sympy as sp

from theory import (
    NAMES,
    SymbolicDistribution,
    cell_probabilities,
    histogram_estimation_error,
    histogram_risk,
    named,
)

# A worker's caches could not be cleared from here, nor its CPU time counted.
pytestmark = pytest.mark.usefixtures("in_this_process")

x = sp.Symbol("x")
# With eta this close to 1/2 no cell's decision is settled, so none can be skipped.
SHAPES = {"linear": x, "sine": (1 + sp.sin(4 * sp.pi * x)) / 2, "flat": 0.5 + x / 10**5}


def clear_caches():
    sp.core.cache.clear_cache()
    for name, module in list(sys.modules.items()):
        for value in vars(module).values() if name.startswith("theory.") else ():
            if hasattr(value, "cache_clear"):
                value.cache_clear()


@pytest.fixture
def timed(benchmark, report):
    if benchmark.disabled:
        pytest.skip("These tests report times.")

    def measure(call, *, table, row, target):
        benchmark.group = table
        benchmark.pedantic(call, setup=clear_caches, rounds=3)
        seconds = benchmark.stats.stats.min
        report(table, row, {"Time": f"{seconds:.3g} s", "Target": f"{target:g} s"})
        assert seconds < target

    return measure


@pytest.mark.parametrize("function", [histogram_risk, histogram_estimation_error])
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("power", "n_bins", "target"), [(6, 100, 0.1), (9, 1000, 2)])
def test_histogram(timed, report, function, shape, power, n_bins, target):
    def call():
        return function(SymbolicDistribution(SHAPES[shape], x), 10**power, n_bins)

    row = f"`{function.__name__}`, {shape}, n = 10^{power}, {n_bins:,} cells"
    timed(call, table="The histogram rule", row=row, target=target)
    tracemalloc.start()
    call()
    megabytes = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    report("The histogram rule", row, {"Peak allocation": f"{megabytes:.1f} MB"})
    assert megabytes < 500


@pytest.mark.parametrize("excess", [False, True])
@pytest.mark.parametrize("power", [4, 5, 6])
@pytest.mark.parametrize("d", [1, 2, 3])
def test_many_cells(benchmark, report, d, power, excess):
    if benchmark.disabled:
        pytest.skip("This test reports times.")
    features, n_bins = sp.symbols(f"x_0:{d}"), round(10 ** (power / d))

    def call():
        mean = SymbolicDistribution(sum(features) / d, features)
        return histogram_risk(mean, 10**6, n_bins, excess=excess)

    benchmark.group = "Many cells"
    benchmark.pedantic(call, setup=clear_caches, rounds=1 if power == 6 else 3)
    seconds = f"{benchmark.stats.stats.min:.3g} s"
    report("Many cells", f"d = {d}, excess={excess}", {f"10^{power} cells": seconds})


@pytest.mark.parametrize("name", NAMES)
def test_catalogue_risk(timed, name):
    target = 5 if name == "waveform" else 1
    timed(lambda: named(name).estimate_bayes_risk(), table="Bayes risks", row=name, target=target)


@pytest.mark.parametrize("name", [*NAMES, "beta density"])
def test_sampling(timed, name):
    own = SymbolicDistribution(x, x, density=30 * x * (1 - x) ** 4)
    distribution = named(name) if name in NAMES else own
    timed(lambda: distribution.sample(10**6, rng=0), table="10^6 points", row=name, target=1)


def test_ratio_to_simulation(report):
    """In CPU time. The simulation is bare NumPy, and each fit's risk is exact, with no test set."""
    n, n_bins, wanted, rng = 10**4, 100, 1e-5, np.random.default_rng(0)

    def compute():
        return histogram_risk(named("linear"), n, n_bins)

    seconds = min(timeit.repeat(compute, clear_caches, time.process_time, number=1))
    joint = cell_probabilities(named("linear"), n_bins, exact=False)

    def one_fit():
        X = rng.random(n)
        votes = np.bincount((X * n_bins).astype(int), 2.0 * (rng.random(n) < X) - 1, n_bins)
        return np.where(votes >= 0, joint[:, 0], joint[:, 1]).sum()

    start, risks = time.process_time(), [one_fit() for _ in range(1000)]
    while np.std(risks, ddof=1) / np.sqrt(len(risks)) > wanted:
        risks += [one_fit() for _ in range(500)]
    simulated = time.process_time() - start
    cells = {
        "Exact": f"{seconds:.3g} s",
        "Fits": f"{len(risks):,}",
        "Simulation": f"{simulated:.3g} s",
        "Ratio": f"{simulated / seconds:.0f}",
    }
    report("Against simulation", "linear, n = 10^4, 100 cells", cells)
    assert abs(np.mean(risks) - compute()) < 5 * wanted
