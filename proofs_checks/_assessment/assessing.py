"""`assess`: brackets on the Bayes risk of a table, and on a model's risk and excess risk."""

from collections.abc import Callable
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from proofs_checks._assessment import calibration, cautions
from proofs_checks._assessment.bounding import bound
from proofs_checks._assessment.inputs import read_number, read_sample
from proofs_checks._assessment.record import Assessment
from proofs_checks._measuring.arguments import read_progress
from proofs_checks._measuring.global_state import contained
from proofs_checks._running.parallel import alone
from proofs_checks._running.seeds import Seed, as_seed, derive_seed
from proofs_checks._storage.versions import versions


@alone()
def assess(
    y: ArrayLike,
    *,
    X: Any = None,
    proba: Any = None,
    predicted: ArrayLike | None = None,
    classes: Any = None,
    loss: Any = None,
    abstain: float | None = None,
    confidence: float = 0.95,
    rng: Seed = 0,
    n_jobs: int | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Assessment:
    """Bracket the least possible risk on a labelled table, and a model's distance from it.

    The intervals hold together with probability `confidence`, for every distribution, if the rows
    are independent draws and the predictions were made without them. The Bayes risk :math:`R^*` is
    the least risk of any rule that sees the features and the model's output. If the model sees
    only those features, its output adds nothing.

    Parameters
    ----------
    y : array-like of shape (n_rows,)
        The true labels, of any one type that can be sorted.
    X : array-like or DataFrame of shape (n_rows, n_features), optional
        The features: numbers, categories and dates, any of which may be missing.
    proba : array-like or DataFrame of shape (n_rows, n_classes) or (n_rows,), optional
        The model's probabilities, in the order of the sorted classes, or in a frame with a column
        named for each. A single column is that of the later of two classes.
    predicted : array-like of shape (n_rows,), optional
        The model's decisions. By default, those of least expected loss under `proba`.
    classes : sequence, optional
        Every label, since a sample can miss one. By default, those in `y`.
    loss : array-like or DataFrame of shape (n_classes, n_classes), optional
        The cost of each decision, indexed [true, predicted]. A data frame is matched by its labels.
        A plain matrix follows `classes`, or else the sorted labels. The default is the 0-1 loss.
    abstain : float, optional
        The cost of declining to decide. Chow's rule declines where that is cheaper than any class.
    confidence : float, default=0.95
        The probability that all the intervals hold.
    rng : int or numpy.random.Generator, default=0
        Seeds the shuffle of the rows. Choose it before you see the result.
    n_jobs : int, optional
        The number of threads, counted as in joblib. The result does not depend on it.
    progress : callable, optional
        Called with the work done and its total.

    Returns
    -------
    Assessment
        The brackets, and `warnings` of whatever seems to break their assumptions.

    Raises
    ------
    ValueError
        If an argument cannot be read, or the table is past a limit: 5,000,000 rows, 2,000 columns,
        100,000,000 cells or 100 classes.

    See Also
    --------
    audit : The excess risk of a learning rule on distributions that are known.

    References
    ----------
    I. Waudby-Smith and A. Ramdas (2024). Estimating means of bounded random variables by betting.
    Journal of the Royal Statistical Society, Series B, 86(1), 1-27.

    C. K. Chow (1970). On optimum recognition error and reject tradeoff. IEEE Transactions on
    Information Theory 16(1), 41-46.

    Examples
    --------
    Here R* is 1/4. A model that puts its threshold at 0.8 has an excess risk of 0.09.

    >>> import theory
    >>> X, y = theory.named("linear").sample(4000, rng=0)
    >>> found = assess(y, X=X, predicted=X[:, 0] > 0.8)
    >>> 0.25 < found.bayes_risk.high < 0.3, 0.04 < found.excess_risk.low < 0.09
    (True, True)
    """
    seed, report = as_seed(rng), read_progress(progress)
    confidence = read_number(confidence, "confidence", 0, 1)
    abstain = None if abstain is None else read_number(abstain, "abstain")
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise ValueError(f"n_jobs is {n_jobs!r}. Give a number of threads, or -1 for one a core.")
    shuffler = np.random.default_rng(derive_seed(seed, "shuffle"))
    sample = read_sample(y, X, proba, predicted, classes, loss, shuffler)
    with contained():
        warnings = [*cautions.about_alignment(y=y, X=X, proba=proba, predicted=predicted)]
        warnings += cautions.about_sample(sample)
        bounds = bound(sample, 1 - confidence, abstain, n_jobs, report)
    return Assessment(
        n=len(sample.y),
        classes=sample.classes,
        loss=sample.loss.tolist(),
        confidence=confidence,
        warnings=warnings + bounds.pop("warnings"),
        **bounds,
        threshold=calibration.thresholds(sample),
        reliability=calibration.reliability(sample, 1 - confidence),
        n_features=sample.frame.shape[1],
        n_distinct=sample.seen.n_distinct,
        columns=sample.readings,
        seed=seed,
        versions=versions(),
    )
