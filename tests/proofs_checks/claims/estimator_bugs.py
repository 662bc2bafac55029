"""Bugs in `estimators`, by the claim that refutes them."""

import copy
from dataclasses import replace
from fractions import Fraction

import numpy as np

from proofs_checks._classifiers import RULES
from tests.proofs_checks.claims.planting import Bug, arguments, ignored, result

DECIDES = "plug_in.predict_eq_bayes_decision"
COUNTS = "histogram.estimate_eq_frequency"
VOTES = "neighbors.estimate_eq_frequency"
FITS = "least_squares.solves_normal_equations"
WRAPS = "plug_in.estimate_eq_inner_estimate"

DECISION = "estimators._decision:Decision"
LOSS = "estimators._base:exact_loss"
GRID = "estimators._grid:Grid"
HISTOGRAM = "estimators:HistogramClassifier"
KNN = "estimators:KNNClassifier"
LINE = "estimators:LeastSquaresClassifier"
WRAPPER = "estimators:PlugInClassifier"


def deciding(**changes):
    return arguments(self=lambda decision: replace(decision, **changes))


def in_floats(_):
    def decide(self, votes):
        loss = 1 - np.eye(votes.shape[1]) if self.loss is None else self.loss.astype(float)
        return self._argmin((votes / votes.sum(axis=1, keepdims=True)).astype(float) @ loss)

    return decide


def by_argmax(_):
    def predict(self, X):
        eta = self.eta_hat(X)
        backwards = eta.shape[1] - 1 - eta[:, ::-1].argmax(axis=1)
        return self.classes_[backwards if self.ties == "last" else eta.argmax(axis=1)]

    return predict


def without_last_row(beyond):
    def spoil(fit):
        def spoilt(self, X, y, **weights):
            kept = slice(-1 if len(X) > beyond else None)
            return fit(self, X[kept], y[kept], **{name: w[kept] for name, w in weights.items()})

        return spoilt

    return spoil


def setting(**values):
    """Fit with other settings than those asked for."""
    return arguments(self=lambda rule: rule.set_params(**values))


def by_linspace(_):
    return lambda self: np.array(
        [np.linspace(float(low), float(high), self.n_bins + 1) for low, high in self.intervals]
    )


def with_k(change):
    def spoil(votes):
        return lambda self, X, ks: votes(self, X, [change(k, self._n_rows) for k in ks])

    return spoil


def smoothed(votes):
    return votes * 10**6 + 1


def to_float32(X):
    return np.asarray(X, np.float32).astype(float)


def through_origin(line):
    return replace(line, levels=line.slopes @ line.shift)


def shrunk(line):
    return line and replace(line, slopes=line.slopes * (1 - 1e-7))


def stale(fit):
    return lambda self, *data, **more: (
        self if hasattr(self, "classes_") else fit(self, *data, **more)
    )


def late_rows_repeat(after):
    def change(X):
        X = X.copy()
        X[after:] = X[0]
        return X

    return change


def forgetful(_):
    def partial_fit(self, X, y, classes, **weights):
        return self.set_params(classes=classes or self.classes).fit(X, y, **weights)

    return partial_fit


def jittered(X):
    return X + 1e-9 * np.arange(len(X))[:, None]


BUGS = [
    Bug(
        "ties always go to the first class", DECIDES, f"{DECISION}.__call__", deciding(ties="first")
    ),
    Bug("ties always go to the last class", DECIDES, f"{DECISION}.__call__", deciding(ties="last")),
    Bug("decisions are rounded", DECIDES, f"{DECISION}.__call__", in_floats),
    Bug("the loss is transposed", DECIDES, LOSS, result(np.transpose)),
    Bug("the loss is ignored", "decision.cost_threshold", LOSS, result(ignored)),
    Bug(
        "the loss is rounded to doubles",
        DECIDES,
        LOSS,
        result(np.frompyfunc(lambda cost: Fraction(float(cost)), 1, 1)),
    ),
    Bug(
        "the loss has no diagonal",
        DECIDES,
        LOSS,
        result(lambda loss: loss - np.diag(loss.diagonal())),
    ),
    Bug("the loss ignores the order of classes", DECIDES, LOSS, arguments(listed=ignored)),
    *(
        Bug(f"{name} ignores the loss", DECIDES, f"estimators:{name}.predict", by_argmax)
        for name in (type(rule).__name__ for rule in RULES.values())
    ),
    Bug(
        "expected losses are 0-1",
        "plug_in.expected_loss_eq_conditional_risk",
        f"{DECISION}.expected_loss",
        deciding(loss=None),
    ),
    Bug(
        "the scorer ignores weights",
        "plug_in.score_eq_minus_risk",
        "estimators._scoring:_LossScorer.__call__",
        arguments(sample_weight=ignored),
    ),
    # The histogram.
    Bug(
        "edges are one ulp high", COUNTS, f"{GRID}.edges", result(lambda e: np.nextafter(e, np.inf))
    ),
    Bug(
        "edges are one ulp low", COUNTS, f"{GRID}.edges", result(lambda e: np.nextafter(e, -np.inf))
    ),
    Bug("edges come from linspace", COUNTS, f"{GRID}.edges", by_linspace),
    Bug("the histogram drops a row", COUNTS, f"{HISTOGRAM}.fit", without_last_row(1)),
    Bug("a large histogram drops a row", COUNTS, f"{HISTOGRAM}.fit", without_last_row(500_000)),
    Bug(
        "cell frequencies are slightly smoothed",
        COUNTS,
        "estimators._histogram:frequencies",
        arguments(votes=smoothed),
    ),
    Bug("empty cells are always uniform", COUNTS, f"{HISTOGRAM}.fit", setting(empty="uniform")),
    Bug("empty cells always take the prior", COUNTS, f"{HISTOGRAM}.fit", setting(empty="prior")),
    Bug("bounds are ignored", COUNTS, f"{HISTOGRAM}.fit", setting(bounds=None)),
    Bug(
        "the histogram ignores weights",
        COUNTS,
        f"{HISTOGRAM}.fit",
        arguments(sample_weight=ignored),
    ),
    Bug("the histogram works in float32", COUNTS, f"{HISTOGRAM}.fit", arguments(X=to_float32)),
    Bug("a second fit of the histogram does nothing", COUNTS, f"{HISTOGRAM}.fit", stale),
    Bug(
        "late queries get the wrong cell",
        COUNTS,
        f"{HISTOGRAM}.predict",
        arguments(X=late_rows_repeat(2**18)),
    ),
    Bug("partial_fit forgets", COUNTS, f"{HISTOGRAM}.partial_fit", forgetful),
    Bug("merge keeps one model", COUNTS, f"{HISTOGRAM}.merge", lambda _: lambda a, b: copy.copy(a)),
    Bug(
        "predict_proba is rounded",
        COUNTS,
        f"{HISTOGRAM}.predict_proba",
        result(lambda eta: eta.round(12)),
    ),
    Bug("the bins stop growing", "histogram.consistency", f"{HISTOGRAM}.fit", setting(n_bins=1)),
    # Nearest neighbours.
    Bug("k is one too many", VOTES, f"{KNN}._votes", with_k(lambda k, n: min(k + 1, n))),
    Bug("k is one too few", VOTES, f"{KNN}._votes", with_k(lambda k, n: max(k - 1, 1))),
    Bug("a large k is capped", VOTES, f"{KNN}._votes", with_k(lambda k, n: min(k, 2**16))),
    Bug("k stays at 1", "neighbors.consistency", f"{KNN}._votes", with_k(lambda k, n: 1)),
    Bug(
        "votes are slightly smoothed",
        VOTES,
        "estimators._neighbors:frequencies",
        arguments(votes=smoothed),
    ),
    Bug(
        "k-NN ignores every feature past the eighth",
        "neighbors.curse_of_dimensionality",
        f"{KNN}.fit",
        arguments(X=lambda X: X * (np.arange(X.shape[1]) < 8)),
    ),
    Bug("k-NN drops a row", VOTES, f"{KNN}.fit", without_last_row(10)),
    Bug("equal distances go by row order", VOTES, f"{KNN}.fit", arguments(X=jittered)),
    Bug("k-NN works in float32", VOTES, f"{KNN}.fit", arguments(X=to_float32)),
    Bug("a second fit of k-NN does nothing", VOTES, f"{KNN}.fit", stale),
    Bug(
        "late queries get the wrong neighbours",
        VOTES,
        f"{KNN}.eta_hat",
        arguments(X=late_rows_repeat(2**17)),
    ),
    Bug("the path is sorted by k", VOTES, f"{KNN}.eta_hat_path", arguments(n_neighbors=sorted)),
    Bug(
        "the float32 screen allows for no rounding",
        VOTES,
        "estimators._screen:Screen._slacks",
        result(np.zeros_like),
    ),
    # Least squares.
    Bug(
        "the intercept is missing",
        FITS,
        "estimators._least_squares:fit_indicators",
        result(through_origin),
    ),
    Bug(
        "factoring has a slight ridge", FITS, "estimators._linear_fit:_by_factoring", result(shrunk)
    ),
    Bug(
        "the normal equations have a slight ridge",
        FITS,
        "estimators._linear_fit:_by_normal_equations",
        result(shrunk),
    ),
    Bug(
        "the reflections miss a row",
        FITS,
        "estimators._factoring:_canonical_order",
        result(lambda order: order[:-1]),
        start=1,
    ),
    Bug(
        "the reflections ignore weights",
        FITS,
        "estimators._factoring:reflect_rows",
        arguments(roots=lambda roots: roots[:0]),
        start=1,
    ),
    Bug(
        "the reflections keep only their first run",
        FITS,
        "estimators._factoring:_by_kernels",
        result(lambda reduced: (*reduced[:2], reduced[2][: len(reduced[0]) + 1])),
        start=1,
    ),
    Bug(
        "a long batch has no intercept",
        FITS,
        "estimators._linear_fit:linear_values",
        arguments(levels=np.zeros_like),
        start=1,
    ),
    Bug("the line is clipped", FITS, f"{LINE}.eta_hat", result(lambda eta: eta.clip(0, 1))),
    Bug("the line ignores weights", FITS, f"{LINE}.fit", arguments(sample_weight=ignored)),
    Bug("a long line drops a row", FITS, f"{LINE}.fit", without_last_row(100_000)),
    Bug("the line works in float32", FITS, f"{LINE}.fit", arguments(X=to_float32)),
    Bug(
        "decision_function has the wrong sign",
        "plug_in.expected_loss_eq_conditional_risk",
        f"{LINE}.decision_function",
        result(np.negative),
    ),
    # Any model's estimate.
    Bug("the wrapper swaps columns", WRAPS, f"{WRAPPER}.eta_hat", result(np.fliplr)),
    Bug("the wrapper clips", WRAPS, f"{WRAPPER}.eta_hat", result(lambda eta: eta.clip(0, 1))),
    Bug("the wrapper drops weights", WRAPS, f"{WRAPPER}.fit", arguments(sample_weight=ignored)),
    Bug(
        "the wrapper's predict_proba is smoothed",
        WRAPS,
        f"{WRAPPER}.predict_proba",
        lambda _: lambda self, X: self.eta_hat(X) + 1e-9,
    ),
]
