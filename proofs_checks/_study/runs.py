"""Fit and score every rule at every size, again and again, and keep what each run gave."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from joblib import delayed
from sklearn.base import clone

from proofs_checks._engine.scoring import seeded_clone
from proofs_checks._engine.seeds import derive_seed
from proofs_checks._study.arguments import is_classifier
from proofs_checks._study.cache import RunCache, Shelf
from proofs_checks._study.scores import Score, Scorer
from proofs_checks._study.workers import Parcel, as_finished, one_thread

Progress = Callable[[int, int], None]


def training_seed(seed: int, n: int, repeat: int) -> int:
    """The same for every rule, and unmoved by adding rules, sizes or repeats."""
    return derive_seed(seed, "training", n, repeat) >> 11  # Many readers of JSON hold 53 bits.


@dataclass
class Series:
    """The repeats of one rule at one size. An outcome is a score, or the text of an exception."""

    rule: str
    n: int
    classifier: Any = None
    outcomes: dict[int, Score | str] = field(default_factory=dict)

    @property
    def scores(self) -> list[Score]:
        return [score for _, score in sorted(self.outcomes.items()) if isinstance(score, Score)]


def plan(name: str, rule: Any, n: int, repeats: int) -> Series:
    """The series of a classifier, or of what a function of n returns."""
    if is_classifier(rule):
        return Series(name, n, rule)
    try:
        classifier = rule(n)
    except Exception as error:
        return Series(name, n, outcomes=dict.fromkeys(range(repeats), _describe(error)))
    if not is_classifier(classifier):
        raise ValueError(
            f"The rule {name!r} returned {classifier!r} for n = {n}. "
            "Return a classifier: an object with fit and predict."
        )
    # The function may hand back one object each time, with other parameters set.
    return Series(name, n, clone(classifier, safe=False))


def complete(
    series: list[Series],
    scorer: Scorer,
    *,
    repeats: int,
    seed: int,
    n_jobs: int | None,
    cache: RunCache | None,
    progress: Progress,
) -> None:
    """Fill in every outcome, from the cache where it can."""
    shelves = {
        index: cache.shelf(one.rule, one.classifier, one.n)
        for index, one in enumerate(series)
        if cache and not one.outcomes
    }
    for index, shelf in shelves.items():
        _restore(series[index], shelf, seed, repeats)
    done, total = sum(len(one.outcomes) for one in series), len(series) * repeats
    progress(done, total)
    if done == total:
        return
    for index, repeat, outcome in as_finished(_tasks(series, scorer, seed, repeats), n_jobs):
        series[index].outcomes[repeat] = outcome
        if cache and isinstance(outcome, Score):
            shelves[index].store(training_seed(seed, series[index].n, repeat), outcome)
        done += 1
        progress(done, total)


def _restore(series: Series, shelf: Shelf, seed: int, repeats: int) -> None:
    for repeat in range(repeats):
        if score := shelf.load(training_seed(seed, series.n, repeat)):
            series.outcomes[repeat] = score


def _tasks(series: list[Series], scorer: Scorer, seed: int, repeats: int) -> Iterator[Any]:
    shared = Parcel(scorer)
    classifiers = [Parcel(one.classifier) for one in series]
    # One repeat of everything at a time: the progress bar moves evenly, and so does the load.
    for repeat in range(repeats):
        for index, one in enumerate(series):
            if repeat not in one.outcomes:
                seeds = training_seed(seed, one.n, repeat), derive_seed(seed, "testing", repeat)
                yield delayed(_run)(index, repeat, classifiers[index], shared, one.n, *seeds)


def _run(
    index: int,
    repeat: int,
    classifier: Parcel[Any],
    shared: Parcel[Scorer],
    n: int,
    training: int,
    testing: int,
) -> tuple[int, int, Score | str]:
    try:
        scorer = shared.open()
        rule = seeded_clone(classifier.open(), derive_seed(training, "rule"))
        with one_thread():
            rule.fit(*scorer.distribution.sample(n, rng=training))
            return index, repeat, scorer.score(rule, testing)
    except (Exception, SystemExit) as error:
        return index, repeat, _describe(error)


def _describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"
