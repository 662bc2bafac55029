"""Each estimator beside its peers, whose answers are compared. No time can fail a test."""

import functools
import timeit
from collections import defaultdict

import numpy as np
import pytest

from tests.benchmarks.peers import INTEL, peers_of
from tests.benchmarks.workloads import N_BINS, WORKS, Work, milliseconds, sample

US = "bayesproof"
RACES = [(work, name) for work in WORKS.values() for name in [US, *peers_of(work)]]


@pytest.fixture(scope="module")
def times():
    return defaultdict(dict)


@pytest.mark.parametrize(("work", "name"), RACES, ids=str)
def test_race(work, name, threads, least_time, times, report):
    X, y, queries = sample(work)
    run = functools.partial(Work.run if name == US else peers_of(work)[name], work)

    # A tenth of the work tells whether a peer is too slow to be warmed up on all of it.
    part = (X, y, queries[::10]) if work.k else (X[::10], y[::10], queries)
    expected = 10 * timeit.timeit(lambda: run(*part, threads), number=1)
    answer, seconds = least_time(
        lambda: run(X, y, queries, threads),
        group=work.title,
        expected=expected if expected > 2 and name != US else None,
    )

    if work.rule == "least_squares" and name != US:  # RidgeClassifier codes classes as -1 and 1.
        answer = (answer.decision_function(X[:1000]) + 1) / 2
    if name in ("faiss", INTEL):  # One works in float32, and the other's tree misses neighbours.
        wrong = np.count_nonzero(np.abs(answer - our_answer(work, threads)) > 1e-12)
        name += f" ({wrong:,} of {answer.size:,} differ)" * bool(wrong)
    elif name != US and work.name == "dependent":  # Its normal equations lose most digits.
        name += f" (off by {np.abs(answer - our_answer(work, threads)).max():.0e})"
    elif name != US and work.rule != "loo":  # Five folds give other losses.
        np.testing.assert_allclose(answer, our_answer(work, threads), rtol=0, atol=1e-12)
    times[work][name] = seconds
    if US in times[work] and len(times[work]) > 1:
        report("Against the peers", work.title, compare(work, times[work]))


@functools.lru_cache(maxsize=1)
def our_answer(work, threads):
    X, y, queries = sample(work)
    result = work.run(X, y, queries, threads)
    if work.rule == "histogram":
        centres = (np.indices((N_BINS, N_BINS)).reshape(2, -1).T + 0.5) / N_BINS
        return result.eta_hat(centres)[:, 1].reshape(N_BINS, N_BINS)
    if work.rule == "lists":
        return result[0]
    return result[:, 1] if work.rule == "knn" else result.eta_hat(X[:1000])


def compare(work, times):
    peers = sorted((seconds, name) for name, seconds in times.items() if name != US)
    fastest, *others = (f"{name} {milliseconds(seconds)}" for seconds, name in peers)
    ratio = peers[0][0] / times[US]
    return {
        US: milliseconds(times[US]),
        "Fastest peer": fastest,
        "Ratio": f"{ratio:.1f}x",
        "Floor": f"{work.floor}x",
        "Aim": f"{work.aim}x",
        "Meets": "aim" if ratio >= work.aim else "floor" if ratio >= work.floor else "NEITHER",
        "Other peers": ", ".join(others),
    }
