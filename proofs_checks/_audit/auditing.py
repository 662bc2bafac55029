"""`audit`: read the arguments, check the contracts, and measure the distance from the optimum."""

import itertools
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from proofs_checks._audit.contracts import CONTRACTS, bayes_decision
from proofs_checks._audit.contracts.batch_independence import rows_are_independent
from proofs_checks._audit.contracts.tallies import Tally, conclude, examine
from proofs_checks._audit.distance.distributions import (
    contract_data,
    own_labels,
    read_distributions,
    stand_in,
    warn_of_order,
)
from proofs_checks._audit.distance.learning_curves import DISTRIBUTIONS, SIZES, Curve
from proofs_checks._audit.distance.max_excess import check_name, judge
from proofs_checks._audit.fitting.categorical_tag import takes_fractions
from proofs_checks._audit.fitting.learning_problems import data_problems, drawn_problems, read_data
from proofs_checks._audit.fitting.violations import result_of
from proofs_checks._audit.reproducing.replay import Reproducer
from proofs_checks._audit.subject.costs import Costs
from proofs_checks._audit.subject.domain import InputDomain
from proofs_checks._engine.results import Outcome, Report, Result
from proofs_checks._measuring.arguments import read_counts, read_progress
from proofs_checks._measuring.global_state import contained
from proofs_checks._measuring.subjects import one_line
from proofs_checks._running.parallel import alone
from proofs_checks._running.seeds import Seed, as_seed, derive_seed
from theory import Distribution, named

_MAX_SIZE = 10**7
_NOTHING_CHECKED = "audit.something_was_checked"
_DESCRIPTIONS = {contract.name: contract.description for contract in CONTRACTS}


@alone()
def audit(
    classifier: Any,
    *,
    loss: ArrayLike | None = None,
    data: tuple[Any, ArrayLike] | None = None,
    waive: Mapping[str, str] | None = None,
    max_excess: float | None = None,
    sizes: Iterable[int] | None = None,
    rng: Seed = 0,
    progress: Callable[[int, int], object] | None = None,
    distributions: Mapping[str, Distribution] | None = None,
) -> Report:
    """Check a classifier's contracts, and measure its distance from the Bayes rule.

    A contract is a duty of every classifier, such as that its probabilities total 1, or that
    `predict` has the least expected loss under them. Each is checked on many small problems. The
    distance is the excess risk :math:`R(f) - R^*` on distributions whose posterior is known.
    It is reported, and fails the audit only past `max_excess`.

    Parameters
    ----------
    classifier : estimator
        A scikit-learn-compatible classifier or pipeline. Only clones of it are fitted.
    loss : array-like or DataFrame of shape (n_classes, n_classes), optional
        The loss that `predict` is meant to minimise, indexed [true, predicted]. A data frame is
        matched by its labels. A plain matrix follows the classifier's `classes` if it lists them,
        and otherwise the sorted labels. The default is the 0-1 loss.
    data : tuple of (X, y), optional
        Data on which to check the contracts, in place of randomly drawn problems. X is an array, a
        data frame, a sparse matrix or a list, and y has shape (n_rows,).
    waive : dict of str to str, optional
        The names of the checks to leave out, each with the reason.
    max_excess : float, optional
        The excess risk, at the largest size, past which a distribution fails the audit.
    sizes : iterable of int, optional
        The training sizes at which to measure the distance, each at most 10,000,000. If it is
        empty, only the contracts are checked. The default is 250, 1,000, 4,000 and 16,000, less any
        that would be slow when there is no `max_excess`.
    rng : int or numpy.random.Generator, default=0
        Seeds the problems, NumPy's global generator and each `random_state` left at None.
    progress : callable, optional
        Called with the number of steps done and their total.
    distributions : dict of str to theory.Distribution, optional
        The distributions on which to measure the distance, by name, in place of five from the
        catalogue. Without `data`, the contracts are checked on a sample of the first that is a
        simulator or a table.

    Returns
    -------
    Report
        One result for each check. A refuted one has a `script` that reproduces the fault. The
        report's `findings` hold the distances, in one dict for each distribution.

    Raises
    ------
    ValueError
        If `classifier` is not a classifier, or another argument cannot be read, or a simulator
        fails. An exception in the classifier's own methods is recorded in the report, and is not
        raised.

    See Also
    --------
    study : The excess risk averaged over many training samples.

    References
    ----------
    The confidence intervals are those of I. Waudby-Smith and A. Ramdas (2024), "Estimating means of
    bounded random variables by betting", Journal of the Royal Statistical Society, Series B, 86(1).

    Examples
    --------
    This classifier's `predict` contradicts its `predict_proba`:

    >>> from sklearn.neighbors import NearestCentroid
    >>> report = audit(NearestCentroid(), sizes=())
    >>> [result.claim for result in report.results if not result.ok]
    ['audit.predict_eq_bayes_decision', 'audit.plug_in_inequality']
    """
    domain, seed = InputDomain.of(classifier), as_seed(rng)
    truths = read_distributions(distributions)
    names = tuple(truths) or DISTRIBUTIONS
    checks = (*_DESCRIPTIONS, *map(check_name, names))
    waivers, report = _read_waivers(waive, checks), read_progress(progress)
    counts = read_counts(SIZES if sizes is None else sizes, "sizes", _MAX_SIZE, allow_empty=True)
    limit = _read_limit(max_excess, counts)
    sample = None if data is None else read_data(data)
    options: dict[str, Any] = {"loss": loss, "data": sample, "distributions": truths or None}
    options |= {"waive": dict(waivers) or None, "rng": seed}
    own = None if sample else stand_in(truths.values())
    costs = Costs.read(loss, classifier, sample[1] if sample else own_labels(own))
    warn_of_order(truths, loss, costs)
    sample = contract_data(own, costs, seed) if own else sample
    n_classes = len(np.unique(sample[1])) if sample else costs.n_classes
    if not domain.continuous:
        with contained(threads=1):
            domain = replace(domain, continuous=takes_fractions(classifier, costs))

    skipped = _outside_domain(domain, n_classes, has_data=sample is not None)
    if (premise := bayes_decision.predict_eq_bayes_decision.name) in waivers:
        reason = f"it assumes {premise}, which is waived"
        skipped.setdefault(bayes_decision.plug_in_inequality.name, reason)
    settled = {name: _not_run(name, "skipped", reason) for name, reason in skipped.items()}
    settled |= {name: _not_run(name, "waived", reason) for name, reason in waivers.items()}
    tallies = [Tally(contract) for contract in CONTRACTS if contract.name not in settled]
    draws = np.random.default_rng(derive_seed(seed, "problems"))
    source = data_problems(*sample, draws) if sample else drawn_problems(domain, costs, draws)
    problems = list(source) if tallies else []
    steps = itertools.count(1)
    total = len(problems) + len(tallies) + len(names) * len(counts)

    def advance() -> None:
        report(next(steps), total)

    # Starting threads costs more than a small fit does.
    is_small = not sample or len(sample[1]) <= 10_000
    reproducer = Reproducer(classifier, options | {"sizes": ()})
    with contained(threads=1 if is_small else None):
        for problem in problems:
            examine(classifier, problem, costs, tallies)
            advance()
        refused = any(tally.refusals for tally in tallies)
        if refused and not sample and not any(tally.checked for tally in tallies):
            # Every problem was refused. Perhaps the classifier needs larger samples.
            for problem in drawn_problems(domain, costs, draws, scale=10):
                examine(classifier, problem, costs, tallies)
        limits = [] if sample else domain.limits
        for tally in tallies:
            settled[tally.contract.name] = conclude(tally, limits, reproducer)
            advance()

    findings = []
    reproducer = Reproducer(classifier, options | {"sizes": counts, "max_excess": limit})
    with contained():
        for name in names if counts else ():
            distribution = truths[name] if truths else named(name)
            curve = Curve(classifier, name, distribution, costs, seed, len(names))
            patient = sizes is not None or limit is not None
            curve.measure(domain, counts, patient=patient, advance=advance)
            findings.append(curve.finding())
            if check_name(name) not in settled and (result := judge(curve, limit, reproducer)):
                settled[result.claim] = result

    results = [settled[name] for name in checks if name in settled]
    results += _failure_if_nothing_ran(results, limit)
    return Report(tuple(results), seed, "audit", one_line(classifier), tuple(findings))


def _not_run(name: str, status: Any, reason: str) -> Result:
    outcome = Outcome("property" if name in _DESCRIPTIONS else "statistical", status, detail=reason)
    return result_of(name, outcome, description=_DESCRIPTIONS.get(name, ""))


def _outside_domain(
    domain: InputDomain, n_classes: int | None, *, has_data: bool
) -> dict[str, str]:
    """The contracts that the tags rule out, each with the reason."""
    reason = domain.objection(n_classes=2, negative=False, continuous=False)
    if not domain.single_output:
        return dict.fromkeys(_DESCRIPTIONS, reason)
    if reason and not has_data:
        return dict.fromkeys(_DESCRIPTIONS, f"{reason}: give data=(X, y)")
    if (n_classes or 2) > 2 and not domain.multiclass:
        return dict.fromkeys(_DESCRIPTIONS, f"the classifier takes two classes, not {n_classes}")
    if not domain.deterministic:
        return {rows_are_independent.name: "the classifier is tagged as non-deterministic"}
    return {}


def _failure_if_nothing_ran(results: list[Result], limit: float | None) -> list[Result]:
    """A failing result if no check ran, or none of those that `max_excess` asks for."""
    ran = {result.claim for result in results if result.status not in ("skipped", "waived")}
    if not ran:
        reason = "Every check was skipped or waived, for the reason listed with it."
    elif limit is not None and ran <= _DESCRIPTIONS.keys():
        reason = "max_excess was given, but every distribution was skipped or waived."
    else:
        return []
    outcome = Outcome("property", "inconclusive", detail=reason)
    description = "An audit in which nothing could be checked is no success."
    return [result_of(_NOTHING_CHECKED, outcome, description=description)]


def _read_waivers(waive: Mapping[str, str] | None, checks: tuple[str, ...]) -> Mapping[str, str]:
    if waive is None:
        return {}
    if not isinstance(waive, Mapping):
        raise ValueError(f"waive is {waive!r}. Give a dict from each check's name to the reason.")
    for name, reason in waive.items():
        if name not in checks:
            raise ValueError(
                f"There is no check {name!r} to waive. Give one of {', '.join(checks)}."
            )
        if not isinstance(reason, str) or not reason.strip():
            raise ValueError(f"The waiver of {name} has the reason {reason!r}. Say why, in words.")
    return waive


def _read_limit(max_excess: Any, sizes: list[int]) -> float | None:
    if max_excess is None:
        return None
    is_number = isinstance(max_excess, Real) and not isinstance(max_excess, bool)
    if not is_number or not 0 < float(max_excess) < math.inf:
        raise ValueError(f"max_excess is {max_excess!r}. Give a positive number, such as 0.05.")
    if not sizes:
        raise ValueError("max_excess is given, but sizes is empty. Give a size to measure it at.")
    return float(max_excess)
