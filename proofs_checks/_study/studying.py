"""`study`: check the arguments, do the runs, and sum them up."""

import os
import reprlib
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from proofs_checks._measuring.arguments import (
    check_distribution,
    exact_loss,
    read_count,
    read_counts,
    read_progress,
)
from proofs_checks._measuring.excess import memorising
from proofs_checks._measuring.subjects import check_classifier, one_line
from proofs_checks._pages.study_wording import bound_verdict
from proofs_checks._running.seeds import Seed, as_seed
from proofs_checks._storage.versions import versions
from proofs_checks._study.caching.run_cache import RunCache
from proofs_checks._study.record import Study
from proofs_checks._study.runs.scorer import TEST_POINTS, Scorer
from proofs_checks._study.runs.series import RunSeries, complete, training_seed
from proofs_checks._study.summary.cautions import cautions
from proofs_checks._study.summary.mean_limits import CONFIDENCE, excess_interval
from proofs_checks._study.summary.medians import comparisons, median_interval
from proofs_checks._study.summary.slopes import fitted_slope, slope_error, standard_error
from proofs_checks._study.summary.theory_curves import (
    envelope,
    exact_excess,
    sharp_envelope,
    theoretical_slopes,
)
from proofs_checks._study.summary.user_bounds import Bound, read_bounds
from theory import Distribution

# A sample is held in memory, and an interval takes time quadratic in the repeats.
_MAX_VALUES = 10**9
_MAX_REPEATS = 20_000


def study(
    rules: Mapping[str, Any],
    distribution: Distribution,
    sizes: Iterable[int],
    *,
    repeats: int = 20,
    loss: Any = None,
    rng: Seed = 0,
    n_jobs: int | None = None,
    cache: str | os.PathLike[str] | None = None,
    progress: Callable[[int, int], None] | None = None,
    bounds: Mapping[str, Any] | None = None,
) -> Study:
    """Measure how fast each rule's risk approaches the Bayes risk as its sample grows.

    A rule is a classifier, or a choice of classifier for each sample size n. Each is fitted to
    `repeats` independent samples of each size, and one such fit is called a run. A run's excess
    risk :math:`R(f) - R^*` is computed from the true posterior: exactly where that is possible, and
    otherwise at 10,000 test points.

    Parameters
    ----------
    rules : dict
        From names to classifiers, or to functions of n that return one. None of them is changed.
    distribution : theory.Distribution
        The distribution of the samples.
    sizes : iterable of int
        The training sizes. A sample may hold at most :math:`10^9` numbers.
    repeats : int, default=20
        The runs of each rule at each size, at most 20,000. All rules see the same samples.
    loss : array-like or DataFrame of shape (n_classes, n_classes), optional
        Scores the decisions, indexed [true, predicted]. A frame is matched to the distribution's
        classes by its labels. It is not passed on to the classifiers. The default is the 0-1 loss.
    rng : int or numpy.random.Generator, default=0
        Seeds the samples, NumPy's global generator and each `random_state` left at None.
    n_jobs : int, optional
        The number of workers of the active joblib backend, or -1 for every core. The result does
        not depend on the backend or on the number.
    cache : str or path-like, optional
        A folder that keeps each finished run, so that no later study repeats it.
    progress : callable, optional
        Called with the number of finished runs and their total.
    bounds : dict of str to sympy.Expr, optional
        For some of the rules, a bound on the expected excess risk, as an expression in the symbol
        n. It is drawn on the figure, and the study says whether the runs contradict it.

    Returns
    -------
    Study
        The median and the mean excess risk of each rule at each size, with 95% confidence
        intervals, the rate at which the mean falls, and a sign test for each pair of rules. A run
        that raises is listed in its `failures`, and the others are kept.

    Raises
    ------
    ValueError
        Before any run, if an argument cannot be read or the cache cannot be written.

    See Also
    --------
    audit : Check a classifier's contracts.

    References
    ----------
    The mean's interval inverts the test of J. Ming, Y. Shen and R. Wang (2026), "Optimized
    combination of independent or simultaneous e-values", arXiv:2603.10329.

    Examples
    --------
    >>> from estimators import HistogramClassifier
    >>> from theory import named
    >>> rule = HistogramClassifier(4, bounds=(0, 1), empty="uniform", classes=[0, 1])
    >>> (row,) = study({"histogram": rule}, named("linear"), [20]).rows
    >>> round(row["exact"], 6), row["low"] < row["exact"] < row["high"] < row["envelope"]
    (0.048859, True)
    """
    _check_rules(rules)
    check_distribution(distribution)
    if n_jobs is not None and (n_jobs == 0 or not hasattr(n_jobs, "__index__")):
        raise ValueError(f"n_jobs is {n_jobs!r}. Give a number of workers, or -1 for every core.")
    sizes = read_counts(sizes, "sizes", _MAX_VALUES // distribution.n_features)
    repeats, seed = read_count(repeats, "repeats", _MAX_REPEATS), as_seed(rng)
    report, stated = read_progress(progress), read_bounds(bounds, rules, sizes)
    matrix = exact_loss(loss, distribution._loss_classes(loss))
    stored = None if cache is None else RunCache(cache, distribution, matrix)
    series = [
        RunSeries(name, rules[name], n, repeats, distribution) for name in rules for n in sizes
    ]

    scorer = Scorer(distribution, matrix)
    complete(series, scorer, seed=seed, n_jobs=n_jobs, cache=stored, progress=report)

    rows, rates, judged = [], [], {}
    warnings = [caution] if (caution := memorising(distribution, sizes[-1])) else []
    scored = [one for one in series if len(one.errors) < repeats]
    for name in rules:
        own, bound = [one for one in scored if one.rule == name], stated.get(name)
        own_rows = [_row(one, scorer, bound) for one in own]
        rows += own_rows
        rates.append(_rate(name, own, own_rows) | theoretical_slopes(scorer))
        warnings += cautions(own, own_rows, scorer) if own else ()
        if bound:
            judged[name] = bound.judged(own, own_rows, scorer.rounding)
            if judged[name]["contradicted"]:
                warnings.append(bound_verdict(name, judged[name], own_rows))
    return Study(
        rows=rows,
        rates=rates,
        failures=[
            {"rule": one.rule, "n": one.n, "seed": training_seed(seed, one.n, i), "error": error}
            for one in series
            for i, error in sorted(one.errors.items())
        ],
        warnings=warnings,
        rules={one.rule: "" if one.given is None else one_line(one.given) for one in series},
        distribution={
            "text": repr(distribution),
            "latex": distribution._repr_latex_().strip("$").removeprefix(r"\displaystyle "),
            "n_features": distribution.n_features,
            "n_classes": distribution.n_classes,
            "bayes_risk": scorer.bayes_risk,
            "bayes_risk_error": scorer.bayes_risk_error,
        },
        loss=None if loss is None else scorer.loss.tolist(),
        repeats=repeats,
        confidence=CONFIDENCE,
        seed=seed,
        versions=versions(),
        comparisons=comparisons(scored, scorer.rounding),
        bounds=judged,
    )


def _check_rules(rules: Any) -> None:
    if not isinstance(rules, Mapping) or not rules:
        raise ValueError(
            f"rules is {reprlib.repr(rules)}. Give a dict from names to classifiers, or to "
            "functions of n that return one, such as {'k-NN': KNNClassifier()}."
        )
    for name, rule in rules.items():
        if not isinstance(name, str):
            raise ValueError(f"A rule is named {name!r}. Name each with a string.")
        if isinstance(rule, type) or hasattr(rule, "fit") or not callable(rule):
            check_classifier(rule, f"The rule {name!r}")


def _row(series: RunSeries, scorer: Scorer, bound: Bound | None) -> dict[str, Any]:
    excess, advantage = series.finished()
    low, high = excess_interval(excess, advantage, scorer.worst_excess)
    median_low, median_high = median_interval(excess, scorer.worst_excess)
    spread_low, spread_high = np.quantile(excess, [0.1, 0.9]).tolist()
    rule, n, n_bins = series.classifier, series.n, series.n_bins
    scored = "exact risk" if series.exact else f"risk on {TEST_POINTS:,} test points"
    return {
        "rule": series.rule,
        "n": n,
        "excess_risk": float(excess.mean()),
        "low": low,
        "high": high,
        "method": f"{scored}; betting interval",
        "runs": len(excess),
        "spread_low": spread_low,
        "spread_high": spread_high,
        "exact": n_bins and exact_excess(rule, scorer, n, n_bins),
        "envelope": n_bins and envelope(rule, scorer, n, n_bins),
        "n_bins": n_bins,
        "standard_error": standard_error(excess) if len(excess) > 1 else None,
        "median": float(np.median(excess)),
        "median_low": median_low,
        "median_high": median_high,
        "sharp_envelope": n_bins and sharp_envelope(rule, scorer, n, n_bins),
        "bound": bound and bound.values[n],
    }


def _rate(name: str, series: list[RunSeries], rows: list[dict[str, Any]]) -> dict[str, Any]:
    sizes = [one.n for one in series]
    return {
        "rule": name,
        "slope": fitted_slope(sizes, [row["excess_risk"] for row in rows]),
        "standard_error": slope_error(sizes, [one.finished()[0] for one in series]),
        "exact_slope": fitted_slope(sizes, [row["exact"] for row in rows]),
        "envelope_slope": fitted_slope(sizes, [row["envelope"] for row in rows]),
    }
