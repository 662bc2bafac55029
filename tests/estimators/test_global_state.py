"""What belongs to the whole process: the estimators neither change it nor depend on it."""

import os
import subprocess
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from sklearn.base import clone
from threadpoolctl import threadpool_info

import estimators


def state():
    return list(warnings.filters), warnings.showwarning, np.geterr(), threadpool_info()


def test_joblib_threads_change_nothing(rule, sample):
    X, y = (part.tolist() for part in sample)
    expected = rule.fit(X, y).predict(X).tolist()
    before = state()
    jobs = (delayed(lambda: clone(rule).fit(X, y).predict(X).tolist())() for _ in range(12))
    assert Parallel(4, backend="threading")(jobs) == [expected] * 12
    assert state() == before


class Held:
    """Rows whose conversion waits, inside scikit-learn's `catch_warnings`, until it is released."""

    def __init__(self, rows):
        self.rows, self.reached, self.released = rows, threading.Event(), threading.Event()

    def __array__(self, dtype=None, copy=None):
        self.reached.set()
        assert self.released.wait(60)
        return self.rows


def test_overlapping_calls_leave_the_warning_filters_alone(rule, sample):
    rule.fit(*sample)
    before, calls = state(), []
    with ThreadPoolExecutor(2) as pool:
        for rows in Held(sample[0]), Held(sample[0]):
            calls.append((rows, pool.submit(rule.predict, rows)))
            assert rows.reached.wait(60)
        for rows, call in calls:  # The first in is the first out.
            rows.released.set()
            call.result()
    assert state() == before


ANSWERS = """
import numba, numpy as np
from estimators import *
X = np.random.default_rng(0).random((2100, 2))
y = np.where(X[:, 0] > X[::-1, 1], "a", "b")
for rule in HistogramClassifier(), KNNClassifier(), LeastSquaresClassifier():
    answers.append(rule.fit(X, y).eta_hat(X[:9]).tolist())
"""
# A function without a file is never in Numba's cache, so it is compiled in that process.
WITHOUT_JIT = """
from estimators._kernels.compiling import kernel, reads
from estimators._kernels.rows import _compare
assert kernel(reads("int64", 2))(lambda a: min(_compare(a, 0, a, 1), 0))(np.array([[7], [8]])) == -1
assert numba.config.DISABLE_JIT and not numba.extending.is_jitted(numba.njit(lambda: 0))
print(answers)
"""


def test_numba_disable_jit_changes_no_answer():
    answers = []
    exec(ANSWERS, {"answers": answers})
    printed = subprocess.check_output(
        [sys.executable, "-c", "answers = []" + ANSWERS + WITHOUT_JIT],
        cwd=Path(estimators.__file__).parents[1],
        env={**os.environ, "NUMBA_DISABLE_JIT": "1"},
        text=True,
    )
    assert printed.strip() == str(answers)
