"""Run in a new process: print the seconds that the import and each path's first call take."""

import json
import timeit


def first_calls():
    importing = timeit.timeit("import estimators", number=1)

    import numpy as np

    from estimators import HistogramClassifier, KNNClassifier, LeastSquaresClassifier

    X, y = np.random.default_rng(0).random((5000, 12)), np.arange(5000) % 2

    def use(rule, n, d):
        return timeit.timeit(lambda: rule.fit(X[:n, :d], y[:n]).predict(X[:n, :d]), number=1)

    calls = {
        "Histogram": use(HistogramClassifier(), 5000, 2) + use(HistogramClassifier(), 5000, 12),
        "k-NN, tree": use(KNNClassifier(), 100, 2),
        "k-NN, packets": use(KNNClassifier(5), 5000, 2),
        "k-NN, screen": use(KNNClassifier(), 300, 12),
        "Least squares": sum(use(LeastSquaresClassifier(), n, 2) for n in (100, 5000)),
    }
    return {"`import estimators`": importing, **calls, "Every kernel": sum(calls.values())}


if __name__ == "__main__":
    print(json.dumps(first_calls()))
