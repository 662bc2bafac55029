"""A problem: a sample, some queries, and the settings to fit an estimator with."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import MISSING, dataclass, field, fields
from fractions import Fraction
from functools import cache, cached_property, partial, reduce
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import NDArray
from sklearn.base import clone

from proofs_checks._claims.built_in import Observations
from proofs_checks._claims.observing.expected_warnings import unsorted_classes
from proofs_checks._claims.references import bayes_rule, naive
from proofs_checks.strategies import loss_matrices

# Each keeps the order of the codes, and takes its own path through the label encoder.
LABELS: dict[str, Callable[[NDArray[np.intp]], NDArray[Any]]] = {
    "codes": lambda codes: codes,
    "strings": lambda codes: np.array([f"class {code:03}" for code in codes]),
    "gaps": lambda codes: 3 * codes + 1,
    "wide": lambda codes: 2**32 * codes + 1,
    "signed": lambda codes: 100 * codes - 100,
    "floats": lambda codes: 2.0 * codes - 1,
    "objects": lambda codes: np.array(["a" * (code + 1) for code in codes], dtype=object),
}
TIES = st.sampled_from(["last", "first"])
EMPTY = st.sampled_from(["prior", "uniform"])
METRICS = "euclidean", "manhattan", "chebyshev"
_WEIGHTS = st.sampled_from([1, 2, 0, 5, 0.5, 0.1])


def unless_default(**settings: Any) -> dict[str, Any]:
    """The settings that differ from the documented defaults, which are then tested too."""
    defaults = {"loss": None, "ties": "last", "empty": "prior", "exact": False}
    return {name: value for name, value in settings.items() if value != defaults[name]}


def short_repr(record: Any) -> str:
    """A dataclass without its defaults, since a failing case is printed."""
    shown = (
        f"{each.name}={getattr(record, each.name)!r}"
        for each in fields(record)
        if each.default is MISSING or getattr(record, each.name) != each.default
    )
    return f"{type(record).__name__}({', '.join(shown)})"


@dataclass(frozen=True, repr=False, eq=False)
class Problem:
    """`y` holds codes from 0 to K - 1, and the estimator sees the `labels` that stand for them.

    `listing` says how it learns of the classes: from `classes` in "sorted" or "reversed" order,
    or from the "sample". `fitting` is "fit", "refit" after other data, or "partial_fit" or "merge"
    on three parts. The queries are asked `copies` times over, in one call.
    """

    X: Any
    y: Any
    queries: Any
    n_classes: int
    parameters: Mapping[str, Any] = field(default_factory=dict)
    loss: Any = None
    ties: str = "last"
    labels: str = "codes"
    listing: str = "sorted"
    weights: Any = None
    fitting: str = "fit"
    copies: int = 1

    __repr__ = short_repr

    @property
    def problem(self) -> "Problem":
        """Itself. Cases that are too large to print build their problem under this name."""
        return self

    @cached_property
    def rows(self) -> NDArray[np.float64]:
        return np.asarray(self.X, dtype=float)

    @cached_property
    def points(self) -> NDArray[np.float64]:
        return np.asarray(self.queries, dtype=float)

    @cached_property
    def votes(self) -> NDArray[Any]:
        return naive.votes(self.y, self.n_classes, self.weights)

    @cached_property
    def classes(self) -> NDArray[Any]:
        return LABELS[self.labels](np.arange(self.n_classes))

    def fit(self, subject: Any) -> Any:
        order = -1 if self.listing == "reversed" else 1
        settings = {**unless_default(ties=self.ties), **self.parameters}
        if self.listing != "sample":
            settings["classes"] = self.classes[::order].tolist()
        if self.loss:
            settings["loss"] = [row[::order] for row in self.loss[::order]]
        rule = clone(subject).set_params(**settings)
        X, y = _given(self.X).copy("K"), self.classes[np.asarray(self.y)]
        with unsorted_classes():
            rule = self._train(rule, X, y)
        X[:], y[:] = 0, y[0]  # A fitted model must not depend on its caller's arrays.
        return rule

    def estimates(self, rule: Any, method: str = "eta_hat") -> NDArray[np.float64]:
        return getattr(rule, method)(self._asked)

    def decisions(self, rule: Any) -> list[int]:
        """The codes of the predicted labels, with -1 for anything that is not a label."""
        codes = {label: code for code, label in enumerate(self.classes.tolist())}
        return [codes.get(label, -1) for label in rule.predict(self._asked).tolist()]

    @property
    def _asked(self) -> NDArray[Any]:
        queries = _given(self.queries)
        return queries if self.copies == 1 else np.tile(queries, (self.copies, 1))

    def _train(self, rule: Any, X: NDArray[Any], y: NDArray[Any]) -> Any:
        if self.fitting == "refit":
            rule.fit(np.vstack([X, X]) + 0.25, np.tile(np.roll(y, 1), 2)).predict(X[:1])
        if self.fitting in ("fit", "refit"):
            return rule.fit(X, y, **self._weighing(slice(None)))
        parts = [part for part in np.array_split(np.arange(len(y)), 3) if len(part)]
        if self.fitting == "merge":
            models = [clone(rule).fit(X[part], y[part], **self._weighing(part)) for part in parts]
            return reduce(lambda merged, model: merged.merge(model), models)
        listed = rule.classes
        rule.set_params(classes=None)
        for part, classes in zip(parts, (listed, None, listed), strict=False):
            rule.partial_fit(X[part], y[part], classes, **self._weighing(part))
        return rule

    def _weighing(self, part: Any) -> dict[str, Any]:
        return {} if self.weights is None else {"sample_weight": np.asarray(self.weights)[part]}


def _given(rows: Any) -> NDArray[Any]:
    """An array keeps its type and layout."""
    return rows if isinstance(rows, np.ndarray) else np.array(rows, dtype=float)


def against_frequencies(
    problem: Problem, rule: Any, frequencies: Sequence[bayes_rule.Vector]
) -> Observations:
    """Pair a rule's estimates and decisions with the exact ones. Each distinct pair comes once."""
    decisions = problem.decisions(rule)
    best = cache(partial(bayes_rule.decide, loss=problem.loss, ties=problem.ties))
    seen: dict[tuple[Any, ...], None] = {}
    for method in ("eta_hat", "predict_proba"):
        answers = np.column_stack([problem.estimates(rule, method), decisions])
        copies = answers.reshape(problem.copies, len(frequencies), problem.n_classes + 1)
        for copy in copies[[0, *np.flatnonzero((copies != copies[0]).any(axis=(1, 2)))[:1]]]:
            for (*row, decision), exact in zip(copy.tolist(), frequencies, strict=True):
                choices = int(decision), best(tuple(exact))
                seen |= dict.fromkeys((*pair, *choices) for pair in zip(row, exact, strict=True))
    for each in seen:
        yield dict(zip(("eta_hat", "frequency", "decision", "bayes_decision"), each, strict=True))


def as_typed(loss: Sequence[bayes_rule.Vector]) -> Any:
    """The loss as users give it: None for the 0-1 loss, and floats for decimals."""
    if all(cost == (i != j) for i, row in enumerate(loss) for j, cost in enumerate(row)):
        return None
    return [[float(cost) if 10 % cost.denominator == 0 else cost for cost in row] for row in loss]


LOSSES = {
    size: loss_matrices(min_classes=size, max_classes=size).map(as_typed) for size in range(2, 5)
}


@st.composite
def problems(draw: st.DrawFn, points: st.SearchStrategy[Any], *, weighted: bool = False) -> Problem:
    """Up to 10 rows and 4 queries from `points`, 2 to 4 classes, any loss, labels and tie rule."""
    n_classes = draw(st.integers(2, 4))
    rows = draw(st.lists(st.tuples(points, st.integers(0, n_classes - 1)), min_size=1, max_size=10))
    X, y = map(list, zip(*rows, strict=True))
    weights = None
    if weighted and draw(st.booleans()):
        weights = [draw(_WEIGHTS) for _ in y]
        weights[0] = weights[0] or 1
    listings = ["sorted", "reversed"] + ["sample"] * (len(set(y)) == n_classes)
    return Problem(
        X,
        y,
        [X[0], *draw(st.lists(points, max_size=3))],
        n_classes,
        loss=draw(LOSSES[n_classes]),
        ties=draw(TIES),
        labels=draw(st.sampled_from(tuple(LABELS))),
        listing=draw(st.sampled_from(listings)),
        weights=weights,
        fitting=draw(st.sampled_from(("fit", "fit", "refit"))),
    )


def lattice_points(n_features: int, *, reach: int = 2) -> st.SearchStrategy[tuple[int, ...]]:
    """Small whole coordinates, so that rows repeat and distances tie."""
    return st.tuples(*[st.integers(-reach, reach)] * n_features)


def repeated(counts: Sequence[int], **settings: Any) -> Problem:
    """One point, with these counts of each class."""
    y = [label for label, count in enumerate(counts) for _ in range(count)]
    return Problem([(0.5,)] * len(y), y, [(0.5,)], len(counts), **settings)


def on_cells(
    sample: Sequence[tuple[Any, int]],
    cells: Sequence[Any],
    n_bins: int,
    n_classes: int,
    empty: str = "prior",
) -> Problem:
    """A histogram on the unit cube, with each (cell, label) row and each query at a centre."""
    X = (np.array([cell for cell, _ in sample]) + 0.5) / n_bins
    queries = (np.array(cells) + 0.5) / n_bins
    parameters = dict(n_bins=n_bins, bounds=(0, 1), **unless_default(empty=empty))
    return Problem(X, [label for _, label in sample], queries, n_classes, parameters)


# Exact ties, and near ones, that rounding or a transposed loss would decide the other way.
CLOSE_CALLS = tuple(
    repeated(counts, loss=loss, ties=ties)
    for ties in ("last", "first")
    for counts, loss in (
        ((1, 1), None),
        ((1, 4, 1, 4), None),
        ((4, 1), [[0, 1], [7, 0]]),
        ((1, 3), [[0, 0.3], [0.1, 0]]),
        ((2, 1), [[0, 1], [2, 0]]),
        ((1, 1), [[0, Fraction(10**30 + 1, 10**30)], [1, 0]]),
        ((1, 1), [[0, 1], [Fraction(10**30 + 1, 10**30), 0]]),
        ((9, 10), [[0, 10**18], [10**18 + 1, 0]]),
        ((1, 3), [[0, Fraction(1, 7)], [Fraction(1, 21), 0]]),
        ((1, 2, 3), [[5, 0, 1], [-1, 2, 1], [0, 0, 0.1]]),
    )
)
