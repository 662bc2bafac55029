"""Fit and score every rule at every size, again and again, and keep what each run gave."""

import functools
import warnings
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import Any

import numpy as np
import sklearn
from joblib import delayed
from sklearn.base import clone

from proofs_checks._measuring.arguments import Progress
from proofs_checks._measuring.excess import Floats
from proofs_checks._measuring.global_state import one_thread, state_restored
from proofs_checks._measuring.subjects import check_classifier, fit_seeded, is_classifier
from proofs_checks._running.parallel import alone, in_workers
from proofs_checks._running.seeds import derive_seed
from proofs_checks._study.caching.run_cache import RunCache, RunFolder
from proofs_checks._study.rules.own_loss import for_samples
from proofs_checks._study.runs.scorer import CellScore, Score, Scorer
from proofs_checks._study.runs.shared_values import SharedValue
from theory import Distribution


def training_seed(seed: int, n: int, repeat: int) -> int:
    """The seed of a run's sample: the same for every rule, whatever else the study includes."""
    return derive_seed(seed, "training", n, repeat) >> 11  # Many readers of JSON hold 53 bits.


class RunSeries:
    """The runs of one rule at one size. Only three floats are kept of each finished run.

    `rule` is the rule's name. `given` is the user's classifier, or what their function returns for
    n, and `classifier` is the same for the samples' labels. Both are None if the function
    raised. `folder` is where the runs are cached, if anywhere.
    """

    def __init__(self, name: str, rule: Any, n: int, repeats: int, truth: Distribution) -> None:
        self.rule, self.n, self.repeats = name, n, repeats
        self.folder: RunFolder | None = None
        self.errors: dict[int, str] = {}
        self.exact = True
        self.n_bins: int | None = None
        self._scores = np.full((3, repeats), np.nan)
        self.given = rule if is_classifier(rule) else self._built_by(rule)
        self.classifier = for_samples(self.given, truth)

    def _built_by(self, function: Callable[[int], Any]) -> Any:
        try:
            classifier = function(self.n)
        except Exception as error:
            self.errors = dict.fromkeys(range(self.repeats), _describe(error))
            return None
        check_classifier(classifier, f"What the rule {self.rule!r} returned for n = {self.n}")
        # The function may hand back one object each time, with other parameters set.
        return clone(classifier, safe=False)

    def record(self, repeat: int, outcome: Score | str) -> None:
        """Keep a run's score, or the text of its exception."""
        if isinstance(outcome, str):
            self.errors[repeat] = outcome
        else:
            at_points = outcome.at_points if isinstance(outcome, CellScore) else outcome.excess
            self._scores[:, repeat] = outcome.excess, outcome.advantage, at_points
            self.exact &= outcome.exact
            self.n_bins = outcome.n_bins

    def awaits(self, repeat: int) -> bool:
        return repeat not in self.errors and bool(np.isnan(self._scores[0, repeat]))

    def finished(self) -> Floats:
        """The excess risks and the advantages of the runs that finished, in order of repeat."""
        return self._scores[:2, ~np.isnan(self._scores[0])]

    def by_repeat(self, *, exact: bool) -> Floats:
        """Each run's excess risk, as scored or else at the test points. NaN if the run failed."""
        return self._scores[0 if exact else 2]


def complete(
    series: list[RunSeries],
    scorer: Scorer,
    *,
    seed: int,
    n_jobs: int | None,
    cache: RunCache | None,
    progress: Progress,
) -> None:
    """Give every run its outcome, from the cache where it can."""
    for one in series:
        if cache and not one.errors:
            one.folder = cache.folder_for(one.rule, _code(one, scorer), one.n)
        for repeat in range(one.repeats):
            if one.folder and (score := one.folder.load(training_seed(seed, one.n, repeat))):
                one.record(repeat, score)
    total = sum(one.repeats for one in series)
    done = sum(len(one.errors) + one.finished().shape[1] for one in series)
    progress(done, total)
    if done == total:
        return
    differing = set()
    tasks = _tasks(series, scorer, seed)
    # The limit on threads is set here once, which spares each run in this process from setting it.
    with alone(), state_restored(), one_thread(), closing(in_workers(tasks, n_jobs)) as outcomes:
        _allow_lone_rows()
        for index, repeat, outcome, rule in outcomes:
            one = series[index]
            one.record(repeat, outcome)
            if one.folder and isinstance(outcome, Score):
                if rule in (None, one.folder.rule):
                    one.folder.store(training_seed(seed, one.n, repeat), outcome)
                else:
                    differing.add(one.rule)
            done += 1
            progress(done, total)
    if differing:
        warnings.warn(
            f"Workers held other code or values than this process for {sorted(differing)} or the "
            "simulator, so those runs are not kept. A worker imports a module for itself, and does "
            "not see later changes to it. Make such values parameters, or run without n_jobs.",
            UserWarning,
            stacklevel=3,
        )


def _code(one: RunSeries, scorer: Scorer) -> tuple[Any, ...]:
    """The classifier, and then whatever else of the user's a run calls."""
    return one.classifier, *scorer.distribution._functions


def _tasks(series: list[RunSeries], scorer: Scorer, seed: int) -> Iterator[Any]:
    # scikit-learn keeps its settings by thread, and joblib may draw tasks in another.
    shared = SharedValue((scorer, sklearn.get_config()))
    classifiers = [SharedValue(_code(one, scorer)) for one in series]
    # One repeat of everything at a time: the progress bar moves evenly, and so does the load.
    return (
        delayed(_run)(index, repeat, classifiers[index], shared, one.n, seed, bool(one.folder))
        for repeat in range(series[0].repeats)
        for index, one in enumerate(series)
        if one.awaits(repeat)
    )


def _run(
    index: int,
    repeat: int,
    classifier: SharedValue[Any],
    shared: SharedValue[tuple[Scorer, dict[str, Any]]],
    n: int,
    seed: int,
    is_cached: bool,
) -> tuple[int, int, Score | str, str | None]:
    """Do one run. Return which it is, its outcome, and the rule's fingerprint on this worker."""
    training, testing = training_seed(seed, n, repeat), derive_seed(seed, "testing", repeat)
    try:
        scorer, settings = shared.open()
        unfitted, *_ = classifier.open()
        key = classifier.fingerprint() if is_cached else None
        with one_thread(), sklearn.config_context(**settings):
            _allow_lone_rows_in_worker()
            rule = fitted_rule(unfitted, *scorer.sample(n, training), training)
            return index, repeat, scorer.score(rule, testing), key
    except (Exception, SystemExit) as error:
        return index, repeat, _describe(error), None


def _allow_lone_rows() -> None:
    """A study measures what too fine a histogram costs, so each run need not warn of it."""
    warnings.filterwarnings("ignore", "Most training rows are alone", UserWarning)


# Once only: each change of the filters lets every other warning be shown again.
_allow_lone_rows_in_worker = functools.cache(_allow_lone_rows)


def fitted_rule(classifier: Any, X: Any, y: Any, seed: int) -> Any:
    """A fitted copy, with all of its randomness set by the seed."""
    seeds = derive_seed(seed, "rule"), derive_seed(seed, "global") % 2**32
    return fit_seeded(classifier, X, y, *seeds)


def _describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"
