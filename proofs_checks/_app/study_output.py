"""A study in the terminal, and the figures that go with it."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from matplotlib.axes import Axes

import theory
from proofs_checks import plots
from proofs_checks._app.terminal import console, errors, plain, show_table
from proofs_checks._pages import study_wording as wording
from proofs_checks._pages.canvas import WIDE, as_image, detached_axes
from proofs_checks._study.record import Study
from proofs_checks._study.runs.series import RunSeries, fitted_rule, training_seed

# The page's other plots use the size nearest this, where a rule's errors are still visible.
_CLOSE_UP = 1000
_PANEL = (4.5, 4.1)


def show_study(study: Study, *, mean_interval: bool) -> None:
    data = study.to_dict()
    console.print(plain(f"{wording.setting(data)}\n", "bold"), soft_wrap=True)
    for name in study.rules:
        if rows := [row for row in study.rows if row["rule"] == name]:
            console.print(
                plain(name, "bold underline") + plain(f" ({wording.scoring(rows)})", "dim")
            )
            show_table(wording.rows_table(data, rows, mean_interval=mean_interval, whole=False), 0)
    if study.rows:
        console.print(plain(f"{wording.rows_note(data)}\n", "dim"))
        show_table(wording.rates_table(data), 1)
    if study.comparisons:
        show_table(wording.comparisons_table(data, whole=False), 2)
    for warning in wording.other_warnings(data):
        console.print(plain("Warning: ", "yellow") + plain(f"{warning}\n"), soft_wrap=True)
    for line in wording.failure_lines(data, most=10):
        console.print(plain("Failed: ", "bold red") + plain(line), soft_wrap=True)
    for line in [*wording.tightness(data), *wording.bound_verdicts(data)]:
        console.print(plain(line, "bold red" if line in study.warnings else ""), soft_wrap=True)
    verdict = f"{wording.verdict(data)}. Seed {study.seed}."
    console.print(plain(verdict, "bold" if study.ok else "bold red"), soft_wrap=True)


def figure_file(study: Study, kind: str, *, mean_interval: bool) -> bytes:
    figure: Any = study.plot(detached_axes(WIDE), mean_interval=mean_interval).figure
    return as_image(figure, kind)


def closer_look(
    study: Study, rules: dict[str, Any], distribution: theory.Distribution, loss: Any
) -> dict[str, Axes]:
    """The other plots that apply to this study, by caption."""
    figures = {}
    for caption, draw in _plots(study, rules, distribution, loss):
        try:
            figures[caption] = draw(ax=detached_axes(_PANEL))
        except Exception as error:  # The study is done, and is worth more than one of its plots.
            errors.print(plain(f"Left out of the page: {caption} {error}"), soft_wrap=True)
    return figures


def _plots(
    study: Study, rules: dict[str, Any], distribution: theory.Distribution, loss: Any
) -> Iterator[tuple[str, Callable[..., Axes]]]:
    n = min((row["n"] for row in study.rows), key=lambda n: max(n / _CLOSE_UP, _CLOSE_UP / n))
    d = distribution.n_features
    if d <= 2 and any(row["envelope"] for row in study.rows):
        yield (
            f"The histogram rule at n = {n:,}. More cells follow the posterior better, and leave "
            "fewer points in each.",
            partial(plots.error_split, distribution, n),
        )
        yield (
            "Its error is small only where both M and n/M are large.",
            partial(plots.consistency_map, distribution),
        )
    if d == 2:
        yield "The Bayes rule.", partial(plots.decision_regions, distribution, loss=loss)
    for name in [row["rule"] for row in study.rows if row["n"] == n and d <= 2]:
        rule = RunSeries(name, rules[name], n, 1, distribution).classifier
        if d == 2 or hasattr(rule, "eta_hat") or hasattr(rule, "predict_proba"):
            first = partial(_first_run, rule, distribution, loss, n, study.seed)
            yield f"{name}: its first run at n = {n:,}.", first


def _first_run(
    rule: Any, distribution: theory.Distribution, loss: Any, n: int, seed: int, *, ax: Axes
) -> Axes:
    training = training_seed(seed, n, 0)
    fitted = fitted_rule(rule, *distribution.sample(n, rng=training), training)
    draw = plots.posterior if distribution.n_features == 1 else plots.decision_regions
    return draw(distribution, fitted, loss=loss, ax=ax)
