"""The sentences and tables of a study, which the terminal, the page and the LaTeX share.

A study that a release stored may lack medians, comparisons and bounds.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from proofs_checks._notation.numbers import counted, interval, listed, risk, slope, upper_bound

Data = Mapping[str, Any]
Table = tuple[list[str], list[list[str]]]  # the headings, and the cells of each row

FEWEST_RUNS = 6  # with which the interval of a median says anything

_SLOPES = {
    "theoretical_slope": "theory",
    "margin_slope": "with margin",
    "exact_slope": "exact",
    "envelope_slope": "envelope",
}
_CURVES = {
    "exact": "exact",
    "sharp_envelope": "sharp envelope",
    "envelope": "envelope",
    "bound": "bound",
}


def verdict(data: Data) -> str:
    """What the study found at its largest size. Only the sign test names a winner."""
    if failed := len(data["failures"]):
        total = failed + sum(row["runs"] for row in data["rows"])
        return f"{failed:,} of {counted(total, 'run')} failed"
    n = max(row["n"] for row in data["rows"])
    last = [row for row in data["rows"] if row["n"] == n]
    names, start = [row["rule"] for row in last], f"At n = {n:,}, "
    if "median" not in last[0]:
        means = (f"{risk(row['excess_risk'])} for {row['rule']}" for row in last)
        return f"{start}the mean excess risk is {', '.join(means)}"
    if len(last) == 1:
        return f"{start}{names[0]} has a median excess risk of {risk(last[0]['median'])}"
    # Any of the rules might have come out ahead, so they share the chance of a false winner.
    level = 2 * (1 - data["confidence"]) / len(last)
    for name in names:
        won = [test for test in _last_tests(data) if _leader(test) == name]
        if len(won) == len(last) - 1 and (p := max(test["p_value"] for test in won)) <= level:
            others = "each other rule" if len(last) > 2 else names[names[0] == name]
            return f"{start}{name} beats {others} (sign test, p ≤ {_p_value(p)})"
    if len(last) == 2:
        return f"{start}the sign test does not tell {' and '.join(names)} apart"
    return f"{start}the sign test puts no rule ahead of all the others"


def _last_tests(data: Data) -> list[Data]:
    tests = data.get("comparisons", [])
    return [test for test in tests if test["n"] == tests[-1]["n"]]


def _leader(test: Data) -> str:
    return test["first"] if test["wins"] >= test["losses"] else test["second"]


def _p_value(value: float) -> str:
    return f"{float(upper_bound(max(value, 1e-300))):.2g}"


def setting(data: Data) -> str:
    loss = "0-1 loss" if data["loss"] is None else f"loss {listed(data['loss'])}"
    return f"{data['distribution']['text']}, {loss}: Bayes risk {bayes_risk(data)}"


def bayes_risk(data: Data) -> str:
    """With its error, if that reaches the digits shown."""
    value, error = data["distribution"]["bayes_risk"], data["distribution"].get("bayes_risk_error")
    if not error or error < 1e-7 * abs(value) or error < 1e-11:
        return f"{value:.6g}"
    places = max(1 - math.floor(math.log10(error)), 0)
    return f"{value:.{places}f} ± {upper_bound(error + 0.5 * 10**-places)}"


def bound_verdicts(data: Data) -> list[str]:
    """For each bound that the user stated, whether the data contradict it."""
    return [
        bound_verdict(name, each, data["rows"]) for name, each in data.get("bounds", {}).items()
    ]


def bound_verdict(name: str, bound: Data, rows: Sequence[Data]) -> str:
    subject = f"the bound {bound['formula']} for {name}"
    own = {row["n"]: row for row in rows if row["rule"] == name}
    if sizes := bound["contradicted"]:
        row = own[sizes[-1]]
        found = f"the mean of the runs is {risk(row['excess_risk'])}"
        if row["exact"] is not None:
            found = f"the expected excess risk is {risk(row['exact'])}"
        return (
            f"The data contradict {subject} at n = {sizes_text(sizes)}. At n = {row['n']:,} it is "
            f"{risk(row['bound'])}, and {found}."
        )
    if not own:
        return f"No run finished, so nothing tests {subject}."
    sampled = [row for row in own.values() if row["exact"] is None]
    if above := [row["n"] for row in sampled if row["excess_risk"] > row["bound"]]:
        return (
            f"The data do not contradict {subject}, but the mean is above it at "
            f"n = {sizes_text(above)}. More repeats may settle that."
        )
    return f"The data do not contradict {subject}. That is no proof of it."


def sizes_text(sizes: Iterable[int]) -> str:
    *others, last = (f"{n:,}" for n in sizes)
    return f"{', '.join(others)} and {last}" if others else last


def other_warnings(data: Data) -> list[str]:
    """Those that `bound_verdicts` does not repeat."""
    return [warning for warning in data["warnings"] if warning not in bound_verdicts(data)]


def tightness(data: Data) -> list[str]:
    """For each rule with a proved bound, how far above its excess risk that lies at the last n."""
    lines = {}
    for row in data["rows"]:
        if row["exact"] and (
            bounds := [b for b in (row.get("sharp_envelope"), row["envelope"]) if b]
        ):
            ratio = float(f"{min(bounds) / row['exact']:.3g}")
            lines[row["rule"]] = (
                f"The proved bound for {row['rule']} is {ratio:,g} times "
                f"its expected excess risk at n = {row['n']:,}."
            )
    return list(lines.values())


def scoring(rows: Sequence[Data]) -> str:
    return " / ".join(dict.fromkeys(row["method"].partition(";")[0] for row in rows))


def rows_table(data: Data, rows: Sequence[Data], *, mean_interval: bool, whole: bool) -> Table:
    """A line for each row. Unless `whole`, it leaves out what a reader of a paper would skip."""
    level, has_medians = f"{100 * data['confidence']:g}%", "median" in rows[0]
    columns = {"n": [f"{row['n']:,}" for row in rows]}
    if has_medians:
        columns["median"] = [risk(row["median"]) for row in rows]
        columns[f"{level} interval"] = [interval(r["median_low"], r["median_high"]) for r in rows]
    columns["mean ± s.e." if has_medians else "mean"] = list(map(_mean, rows))
    if mean_interval or not has_medians:
        columns[f"mean's {level} interval"] = [interval(row["low"], row["high"]) for row in rows]
    is_sharp = all(row.get("sharp_envelope") is not None for row in rows if row["envelope"])
    for key, heading in _CURVES.items():
        is_known = any(row.get(key) is not None for row in rows)
        if is_known and (whole or key != "envelope" or not is_sharp):
            columns[heading] = [risk(row.get(key)) for row in rows]
    if whole:
        spreads = [f"{risk(row['spread_low'])} to {risk(row['spread_high'])}" for row in rows]
        columns["middle 80% of runs"] = spreads
    if whole and any(row["n_bins"] for row in rows):
        columns["bins"] = [str(row["n_bins"] or "") for row in rows]
    if any(row["runs"] < data["repeats"] for row in rows):
        columns["runs"] = [f"{row['runs']:,}" for row in rows]
    return list(columns), list(map(list, zip(*columns.values(), strict=True)))


def _mean(row: Data) -> str:
    mean, error = risk(row["excess_risk"]), row.get("standard_error")
    return mean if error is None else f"{mean} ± {error:#.2g}" if error else f"{mean} ± 0"


def rows_note(data: Data) -> str:
    """What the columns of `rows_table` promise."""
    level = f"{100 * data['confidence']:g}%"
    if "median" not in data["rows"][0]:
        return f"Each interval holds the expected excess risk with probability {level}."
    few = f", and is narrow from {FEWEST_RUNS} repeats up" * (data["repeats"] < FEWEST_RUNS)
    return (
        f"Each interval holds the median over training samples with probability {level}{few}. "
        "The mean's standard error (s.e.) is no guarantee."
    )


def comparisons_table(data: Data, *, whole: bool) -> Table:
    """The sign tests at every size if `whole`, and else at the largest."""
    tests = data.get("comparisons", []) if whole else _last_tests(data)
    return ["first", "second", "n", "wins", "losses", "p-value"], [
        [
            *(test["first"], test["second"]),
            *(f"{test[key]:,}" for key in ("n", "wins", "losses")),
            _p_value(test["p_value"]),
        ]
        for test in tests
    ]


def rates_table(data: Data) -> Table:
    """Headings, and a row for each rule: its fitted slope, then each slope that some rule has."""
    known = [key for key in _SLOPES if any(rate[key] is not None for rate in data["rates"])]
    rows = []
    for rate in data["rates"]:
        error = rate["standard_error"]
        fitted = slope(rate["slope"]) + ("" if error is None else f" ± {slope(error)}")
        rows.append([rate["rule"], fitted, *(slope(rate[key]) for key in known)])
    return ["rule", "fitted slope", *(_SLOPES[key] for key in known)], rows


def failure_lines(data: Data, most: int) -> list[str]:
    """A line for each rule, size and exception, naming the first seed that raised it."""
    seeds: dict[tuple[str, int, str], list[int]] = {}
    for failure in data["failures"]:
        place = failure["rule"], failure["n"], failure["error"]
        seeds.setdefault(place, []).append(failure["seed"])
    lines = [
        f"{rule} at n = {n:,}, seed {first}"
        + (f" and {counted(len(others), 'other')}" if others else "")
        + f": {error}"
        for (rule, n, error), (first, *others) in seeds.items()
    ]
    if len(lines) > most:
        return [*lines[:most], f"The JSON lists {len(lines) - most:,} more."]
    return lines
