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
    from sklearn.datasets import load_iris

    from estimators import HistogramClassifier, KNNClassifier, LeastSquaresClassifier

    X, y = np.random.default_rng(0).random((100_000, 17)), np.arange(100_000) % 2
    X[:, 16] = X[:, 0] + 1e-6 * X[:, 16]
    iris = load_iris(return_X_y=True)

    def on_iris(rule):
        return cpu_seconds(lambda: rule.fit(*iris).predict(iris[0]))

    def use(rule, n, d, n_queries=None):
        return cpu_seconds(lambda: rule.fit(X[:n, :d], y[:n]).predict(X[: n_queries or n, :d]))

    calls = {
        "Iris, histogram": on_iris(HistogramClassifier()),
        "Iris, k-NN": on_iris(KNNClassifier()),
        'Iris, k-NN with `"loo"`': on_iris(KNNClassifier("loo")),
        "Iris, least squares": on_iris(LeastSquaresClassifier()),
        'Iris, k-NN with `weights="distance"`': on_iris(KNNClassifier(weights="distance")),
        "k-NN, 5,000 rows and 1,000 queries": use(KNNClassifier(), 5000, 4, 1000),
        "Histogram": use(HistogramClassifier(), len(X), 2) + use(HistogramClassifier(2), 5000, 8),
        "k-NN, tree": use(KNNClassifier(), 20_000, 2),
        "k-NN, packets": use(KNNClassifier(5), 5000, 2),
        "k-NN, screen": use(KNNClassifier(), 5000, 12, 10),
        "k-NN, screen in cells": use(KNNClassifier(), 10_000, 12, 10),
        "Least squares": sum(use(LeastSquaresClassifier(), 5000, d) for d in (16, 17)),
    }
    return {"`import estimators`": importing, **calls, "All of these": sum(calls.values())}


if __name__ == "__main__":
    json.dump(first_calls(), sys.stdout)
