"""One classifier fitted to one problem, and the ways in which a check of it can end."""

import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from proofs_checks._audit.problems import Problem
from proofs_checks._engine.evidence import describe_error
from proofs_checks._engine.scoring import Floats, loss_array, seeded_clone
from theory import Statement

# About a hundred float32 roundings: many classifiers compute in float32 and return float64.
ROUNDING = 1e-5
# A fault of this size is plain to see: the search looks for no larger one.
PLAIN = 0.1
# Raised by code that has gone wrong, and seldom by code that declines its input.
_ACCIDENTS = (AttributeError, LookupError, NameError, TypeError, ZeroDivisionError)


class Refusal(Exception):
    """The classifier raised. That leaves a problem unchecked, and refutes nothing.

    A ValueError is `deliberate`, an IndexError and its like are `accidental`, and of the rest,
    such as a RuntimeError, nothing is assumed.
    """

    def __init__(self, method: str, error: BaseException) -> None:
        self.deliberate = isinstance(error, ValueError)
        self.accidental = isinstance(error, _ACCIDENTS) and not self.deliberate
        first_line = str(error).strip().partition("\n")[0]
        cause = f"{type(error).__name__}: {first_line}"
        super().__init__(f"{method} raised {cause if self.deliberate else describe_error(error)}")


class Inapplicable(Exception):
    """The check has nothing to say about this fit."""


class Randomised(Inapplicable):
    """The classifier answers at random, so no problem can show what the check looks for."""


@dataclass(frozen=True)
class Violation:
    """A broken contract.

    Attributes
    ----------
    kind : which way it broke. Shrinking keeps to one kind, so that it stays the same fault.
    detail : what was seen, in a sentence.
    values : the numbers that show it, by name.
    code : statements that fail on the same fault, given `classifier`, `X`, `y` and `queries`.
    rows : the queries at fault, the worst first.
    size : how far off the answer is, on the scale of a probability.
    confirm : a costlier test that rules out an innocent cause, made once and not while shrinking.
    """

    kind: str
    detail: str
    values: Mapping[str, Any]
    code: str
    rows: tuple[int, ...] = ()
    size: float = 1.0
    confirm: Callable[[], bool] = lambda: True


@contextmanager
def contained() -> Iterator[None]:
    """Mute the warnings that odd samples provoke, and give NumPy's global generator back after."""
    state = np.random.get_state()
    try:
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            yield
    finally:
        np.random.set_state(state)


def fit_clone(classifier: Any, X: Any, y: NDArray[Any], seed: int) -> Any:
    """Fit a seeded clone to copies of the data, which an estimator is allowed to overwrite."""
    np.random.seed(seed)  # for classifiers that have no random_state
    try:
        fitted = seeded_clone(classifier, seed)
        fitted.fit(deepcopy(X), y.copy())
    except (Exception, SystemExit) as error:
        raise Refusal("fit", error) from error
    return fitted


class Trial:
    """A fitted clone, with its answers to the problem's queries."""

    def __init__(self, classifier: Any, problem: Problem, loss: Floats | None) -> None:
        self.classifier, self.problem, self._loss = classifier, problem, loss
        self.fitted = fit_clone(classifier, problem.X, problem.y, problem.seed)

    def ask(self, method: str, queries: Any) -> NDArray[Any]:
        try:
            return np.array(getattr(self.fitted, method)(deepcopy(queries)))
        except (Exception, SystemExit) as error:
            raise Refusal(method, error) from error

    @cached_property
    def classes(self) -> list[Any]:
        """The labels in column order. Without `classes_`, scikit-learn's convention is to sort."""
        return np.ravel(getattr(self.fitted, "classes_", np.unique(self.problem.y))).tolist()

    @property
    def has_probabilities(self) -> bool:
        return hasattr(self.fitted, "predict_proba")

    @cached_property
    def predictions(self) -> NDArray[Any]:
        return self.ask("predict", self.problem.queries)

    @cached_property
    def raw_probabilities(self) -> NDArray[Any]:
        if not self.has_probabilities:
            raise Inapplicable("the classifier has no predict_proba")
        return self.ask("predict_proba", self.problem.queries)

    @cached_property
    def probabilities(self) -> Floats:
        raw = self.raw_probabilities
        if raw.shape != (self.problem.n_queries, len(self.classes)) or raw.dtype.kind not in "biuf":
            raise Inapplicable("predict_proba does not return a number for each row and class")
        return raw.astype(np.float64)

    @cached_property
    def decisions(self) -> NDArray[np.intp]:
        """The column of each prediction."""
        labels = self.predictions.tolist()
        if self.predictions.shape != (self.problem.n_queries,) or any(
            label not in self.classes for label in labels
        ):
            raise Inapplicable("predict does not return a member of classes_ for each row")
        return np.array([self.classes.index(label) for label in labels])

    @property
    def loss(self) -> Floats:
        if self._loss is not None and len(self._loss) != len(self.classes):
            raise Inapplicable("classes_ and the loss differ in size")
        return loss_array(self._loss, len(self.classes))

    @property
    def rounding(self) -> float:
        """How far rounding may move a probability."""
        dtype = self.raw_probabilities.dtype
        return max(ROUNDING, 8 * float(np.finfo(dtype).eps)) if dtype.kind == "f" else ROUNDING


@dataclass(frozen=True)
class Contract:
    """A named duty of every classifier. `find` returns how a trial breaks it, or None."""

    name: str
    description: str
    find: Callable[[Trial], Violation | None]
    statement: Statement | None = None
