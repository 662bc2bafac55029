"""Sentences on what could mislead a reader of a rule's slope."""

from collections.abc import Iterator
from typing import Any

from proofs_checks._notation.numbers import risk, slope
from proofs_checks._pages.study_wording import sizes_text
from proofs_checks._study.rules.own_loss import has_other_loss
from proofs_checks._study.runs.scorer import TEST_POINTS, Scorer
from proofs_checks._study.runs.series import RunSeries
from proofs_checks._study.summary.slopes import fitted_slope
from proofs_checks._study.summary.theory_curves import exact_excess
from theory._fitted import has_unit_grid

Row = dict[str, Any]

# The share of a row's excess risk that one more bin must add before it is worth a warning.
_MATERIAL = 0.05


def cautions(series: list[RunSeries], rows: list[Row], scorer: Scorer) -> Iterator[str]:
    """The warnings on one rule, given its series in which a run finished, and their rows."""
    name = series[0].rule
    if any(has_other_loss(one.classifier, scorer.exact_loss, scorer.labels) for one in series):
        yield (
            f"{name} decides under another loss than the one it is scored by, so it need not "
            "approach the Bayes risk. Give the classifier the same loss."
        )
    if any(one.errors for one in series):
        yield f"The rows of {name} describe only the runs that finished."
    pairs = zip(series, rows, strict=True)
    if unseen := [one.n for one, row in pairs if not one.exact and not row["median"]]:
        yield (
            f"At n = {sizes_text(unseen)}, most runs of {name} erred at none of the "
            f"{TEST_POINTS:,} test points. Their median of 0 may hide a smaller excess risk than "
            "those can show."
        )
    if len(rows) < 2:
        return
    if zeros := [f"{row['n']:,}" for row in rows if not row["excess_risk"]]:
        yield (
            f"Every run of {name} scored 0 at n = {', '.join(zeros)}, which the slope leaves out. "
            "A rare bad run may still exist: see the mean's interval."
        )
    on_the_cube = all(one.n_bins and _spans_the_cube(one.classifier, scorer) for one in series)
    if on_the_cube and (example := _finer_yet_worse(rows, scorer)):
        yield (
            f"The slope of {name} depends on how its cells line up with the decision boundary: "
            f"{example}.{_by_parity(series, rows, scorer)}"
        )


def _spans_the_cube(rule: Any, scorer: Scorer) -> bool:
    """Whether a histogram's grid is the unit cube's, or tends to it as the sample grows."""
    return has_unit_grid(rule) or (rule.bounds is None and scorer.distribution._domain == "cube")


def _finer_yet_worse(rows: list[Row], scorer: Scorer) -> str | None:
    """An example, at the largest size that has one, in which adding a bin harms the best rule."""
    for row in reversed(rows):
        for bins in range(max(row["n_bins"] - 1, 1), row["n_bins"] + 2):
            tables = scorer.cell_costs(bins), scorer.cell_costs(bins + 1)
            floors = [scorer.excess_of(t.min(axis=1).sum()) for t in tables if t is not None]
            if len(floors) == 2 and floors[1] - floors[0] > _MATERIAL * row["excess_risk"]:
                return (
                    f"the best rule on {bins} bins has excess risk {risk(floors[0])}, and on "
                    f"{bins + 1} bins {risk(floors[1])}"
                )
    return None


def _by_parity(series: list[RunSeries], rows: list[Row], scorer: Scorer) -> str:
    """A sentence with the exact slopes for even and for odd numbers of bins, if they are known."""
    if any(row["exact"] is None for row in rows):
        return ""
    slopes = []
    for parity in (0, 1):
        grids = [row["n_bins"] + (row["n_bins"] + parity) % 2 for row in rows]
        values = [
            row["exact"]
            if bins == row["n_bins"]
            else exact_excess(one.classifier, scorer, one.n, bins)
            for one, row, bins in zip(series, rows, grids, strict=True)
        ]
        slopes.append(fitted_slope([one.n for one in series], values))
    if None in slopes:
        return ""
    return (
        f" With the number of bins rounded up to even, the exact slope is {slope(slopes[0])}; "
        f"to odd, {slope(slopes[1])}."
    )
