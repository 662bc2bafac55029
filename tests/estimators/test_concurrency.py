"""Threads, processes and the compiled cache."""

import multiprocessing
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from joblib import Parallel, delayed
from numpy.testing import assert_array_equal

import estimators
from estimators import HistogramClassifier, KNNClassifier, LeastSquaresClassifier


def every_threaded_path(n_jobs):
    rng = np.random.default_rng(0)
    X, y = rng.random((300_000, 2)), rng.integers(3, size=300_000)
    wide = X.reshape(-1, 12)
    answers = [
        HistogramClassifier(n_jobs=n_jobs).fit(X, y).eta_hat(X)[::100],
        KNNClassifier(40, n_jobs=n_jobs).fit(X[:3000], y[:3000]).eta_hat(X[-3000:]),
        KNNClassifier(3, n_jobs=n_jobs).fit(X[:3000], y[:3000]).eta_hat(X[-13_000:]),
        KNNClassifier(9, n_jobs=n_jobs).fit(wide[:900], y[:900]).eta_hat(wide[-900:]),
        LeastSquaresClassifier().fit(X, y).eta_hat(X[:9]),
    ]
    return np.vstack(answers)


@pytest.mark.parametrize("n_jobs", [2, 7, -1])
def test_the_number_of_threads_changes_nothing(n_jobs):
    assert_array_equal(every_threaded_path(n_jobs), every_threaded_path(None))


@pytest.mark.parametrize("backend", ["threading", "loky", "multiprocessing"])
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_inside_joblib(backend):
    expected = every_threaded_path(None)
    for answer in Parallel(2, backend=backend)(delayed(every_threaded_path)(2) for _ in range(4)):
        assert_array_equal(answer, expected)


@pytest.mark.skipif(sys.platform != "linux", reason="Forking is safe only on Linux.")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_after_a_fork():
    expected = every_threaded_path(2)
    child = multiprocessing.get_context("fork").Process(
        target=lambda: assert_array_equal(every_threaded_path(2), expected), daemon=True
    )
    child.start()
    child.join(120)
    assert child.exitcode == 0


@pytest.mark.parametrize("d", [2, 12])
def test_one_model_serves_many_threads(own_rule, d):
    rng = np.random.default_rng(0)
    X, batches = rng.random((2000, d)), rng.random((8, 1000, d))
    own_rule.fit(X, rng.integers(3, size=2000))
    answers = Parallel(4, backend="threading")(map(delayed(own_rule.eta_hat), batches))
    assert_array_equal(answers, [own_rule.eta_hat(batch) for batch in batches])


COUNT_COMPILATIONS = """
from numba.core import event
with event.install_recorder("numba:compile") as compilations:
    import estimators
    at_import = len(compilations.buffer)
    assert estimators._labels.encode_labels([0, 2] * 5000, 10_000)[0].tolist() == [0, 2]
print(at_import, len(compilations.buffer) > 0)
"""


def test_kernels_compile_on_first_use_and_again_only_when_a_source_changes(tmp_path):
    package = tmp_path / "estimators"
    shutil.copytree(
        Path(estimators.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__")
    )

    def run():
        environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        command = [sys.executable, "-c", COUNT_COMPILATIONS]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).split()

    assert [run(), run()] == [["0", "True"], ["0", "False"]]
    with (package / "_kernels" / "lanes.py").open("a") as source:
        source.write("# Another file than the kernel's own.\n")
    assert run() == ["0", "True"]


SMALL_FITS = """
from numba.core import event
from sklearn.datasets import load_digits, load_iris
from estimators import HistogramClassifier, KNNClassifier, LeastSquaresClassifier
with event.install_recorder("numba:compile") as compilations:
    for X, y in load_iris(return_X_y=True), load_digits(return_X_y=True):
        for n_bins in "auto", "loo", 50, [3] * X.shape[1]:
            for labels, weights in (y, None), (y.astype(str), 1 / (1 + y)):
                rule = HistogramClassifier(n_bins).fit(X, labels, weights)
                rule.partial_fit(X[:9], labels[:9]).predict(X)
    X, y = load_iris(return_X_y=True)
    for rule in KNNClassifier("loo"), KNNClassifier(weights="distance"), LeastSquaresClassifier():
        rule.fit(X, y).predict(X)
    KNNClassifier(metric="manhattan").fit(X, y, 1 / (1 + y)).kneighbors()
print(len(compilations.buffer))
"""


def test_small_jobs_compile_nothing(tmp_path):
    printed = subprocess.check_output(
        [sys.executable, "-W", "ignore", "-c", SMALL_FITS],
        cwd=Path(estimators.__file__).parents[1],
        env={**os.environ, "NUMBA_CACHE_DIR": str(tmp_path)},
        text=True,
    )
    assert printed.strip() == "0"
