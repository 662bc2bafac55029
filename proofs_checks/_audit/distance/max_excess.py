"""Check the excess risk at the largest n against the user's `max_excess`.

This is a sequential test: test points are added until the confidence interval lies on one side of
the limit. The interval is valid at every sample size at once, so stopping then keeps its level.
"""

from sympy import Rational, Symbol

from proofs_checks._audit.distance.learning_curves import BLOCKS, Curve
from proofs_checks._audit.fitting.fits import Refusal
from proofs_checks._audit.fitting.violations import result_of
from proofs_checks._audit.reproducing.replay import Reproducer
from proofs_checks._audit.reproducing.scripts import write_script
from proofs_checks._engine.results import Outcome, Result, Status
from proofs_checks._measuring.excess import memorising
from proofs_checks._measuring.subjects import seeded_clone
from proofs_checks._notation.numbers import interval
from theory import Statement
from theory._rows import BLOCK

_MAX_BLOCKS = 128


def check_name(distribution: str) -> str:
    return f"audit.excess_risk.{distribution}"


def judge(curve: Curve, limit: float | None, reproducer: Reproducer) -> Result | None:
    """The verdict on one distribution. Without a limit there is none, unless it was skipped."""
    script, crashed = "", any(not each.deliberate for each in curve.refusals.values())
    if not curve.rows and not (crashed and limit is not None):
        outcome = Outcome("statistical", "skipped", detail=curve.reason_to_skip)
    elif limit is None:
        return None
    elif (n := max(curve.refusals, default=0)) > (curve.rows[-1]["n"] if curve.rows else 0):
        status: Status = "error" if crashed else "inconclusive"
        outcome = Outcome("statistical", status, f"n = {n:,}", str(curve.refusals[n]))
    else:
        outcome, script = _compare(curve, limit)
    excess_risk = Symbol("excess_risk", real=True)
    result = result_of(
        check_name(curve.name),
        outcome,
        statement=None if limit is None else Statement((), excess_risk <= Rational(str(limit))),
        description=f"At the largest n, the excess risk on {curve.name} is at most max_excess.",
        seconds=curve.seconds,
    )
    return reproducer.attach(result, [script]) if script else result


def _compare(curve: Curve, limit: float) -> tuple[Outcome, str]:
    n, excess, low, high = (curve.rows[-1][key] for key in ("n", "excess_risk", "low", "high"))
    n_blocks = BLOCKS
    while low <= limit < high and n_blocks < _MAX_BLOCKS:
        try:
            (excess, low, high), n_blocks = curve.excess(2 * n_blocks), 2 * n_blocks
        except Refusal:
            break
    scope = f"one fit at n = {n:,}, {n_blocks * BLOCK:,} test points"
    seen = f"The excess risk is in {interval(low, high, 4)}"
    if high <= limit:
        detail = f"{seen}. {memorising(curve.distribution, n)}".strip()
        return Outcome("statistical", "passed", scope, detail), ""
    if low <= limit:
        detail = f"{seen}, too near max_excess = {limit:g} to tell."
        return Outcome("statistical", "inconclusive", scope, detail), ""
    witness = {"excess_risk": Rational(excess)}
    detail = f"{seen}, past max_excess = {limit:g}."
    outcome = Outcome("statistical", "refuted", scope, detail, counterexample=witness)
    return outcome, _script(curve, n, n_blocks, limit)


def _script(curve: Curve, n: int, n_blocks: int, limit: float) -> str:
    seed, first = curve.fit_seed(n), curve.block_seed(0)
    classifier, labels = seeded_clone(curve.classifier, seed), curve.labels.tolist()
    variables = {"classifier": classifier, "labels": labels, "loss": curve.loss}
    source, given = f"distribution = named({curve.name!r})\n", "np.array(labels)[y]"
    if repr(curve.distribution) != f"named({curve.name!r})":
        source, variables["distribution"] = "", curve.distribution
    if curve.distribution._sample_labels != tuple(range(curve.distribution.n_classes)):
        given = "y"
    code = f"""\
{source}X, y = distribution.sample({n}, rng={seed})
np.random.seed({seed})
classifier.fit(X, {given})  # class k, row k of the loss, is labels[k]
excesses = []
for seed in range({first}, {first} + {n_blocks}):
    points, _ = distribution.sample({BLOCK}, rng=seed)
    risks = distribution.eta(points) @ loss
    decisions = [labels.index(label) for label in np.asarray(classifier.predict(points)).tolist()]
    excesses.append(risks[np.arange(len(risks)), decisions] - risks.min(axis=1))
excess = np.mean(excesses)
assert excess <= {limit!r}, f"the excess risk is {{excess:.4g}}"\
"""
    return write_script(variables, code)
