"""Run in a new process: print the CPU time that the import and each path's first call take."""

import functools
import json
import sys
import time
import timeit

cpu_seconds = functools.partial(timeit.timeit, timer=time.process_time, number=1)


def first_calls():
    importing = cpu_seconds("import estimators")

    import numpy as np

    from estimators import HistogramClassifier, KNNClassifier, LeastSquaresClassifier

    X, y = np.random.default_rng(0).random((5000, 12)), np.arange(5000) % 2

    def use(rule, n, d):
        return cpu_seconds(lambda: rule.fit(X[:n, :d], y[:n]).predict(X[:n, :d]))

    calls = {
        "Histogram": use(HistogramClassifier(), 5000, 2) + use(HistogramClassifier(), 5000, 12),
        "k-NN, tree": use(KNNClassifier(), 100, 2),
        "k-NN, packets": use(KNNClassifier(5), 5000, 2),
        "k-NN, screen": use(KNNClassifier(), 300, 12),
        "Least squares": sum(use(LeastSquaresClassifier(), n, 2) for n in (100, 5000)),
    }
    return {"`import estimators`": importing, **calls, "Every kernel": sum(calls.values())}


if __name__ == "__main__":
    json.dump(first_calls(), sys.stdout)
