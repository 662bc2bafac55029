"""An assessment in words, for the terminal and the page. Every limit is rounded outwards."""

import math
from collections.abc import Mapping
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN
from typing import Any

from proofs_checks._notation.numbers import counted, in_full, listed
from proofs_checks._pages.study_wording import Table

Data = Mapping[str, Any]

_ROUNDING = {"low": ROUND_FLOOR, "high": ROUND_CEILING}


def is_zero_one(data: Data) -> bool:
    return all(x == (i != j) for i, row in enumerate(data["loss"]) for j, x in enumerate(row))


def noun(data: Data) -> str:
    return "error rate" if is_zero_one(data) else "cost"


def headlines(data: Data) -> list[str]:
    """Two or three sentences, the weightiest first."""
    if not data["risk"]:
        label, value = data["constant"]["decision"], _number(data, data["constant"])
        return [_best_possible(data), f"Always predicting {label!r} gives {value}."]
    excess, own = data["excess_risk"], f"{noun(data)} of {_number(data, data['risk'])}"
    least, most = _range(data)
    is_bounded = _has_floor(data) or excess["high"] < (most - least) / 100
    if excess["low"] > 0:
        first = f"At least {_number(data, excess, 'low')} of this model's {own} can be avoided."
    elif not data["n_features"]:
        first = f"Without the features, nothing shows how far this model's {own} is from the best."
    elif is_bounded:
        gap = _number(data, excess, "high")
        first = f"This model, with its {own}, is within {gap} of the best possible."
    else:
        first = f"No rival was shown to beat this model's {own}, though a better rule may exist."
    return [first, _best_possible(data), _recalibration(data)]


def _best_possible(data: Data) -> str:
    low, high = (_number(data, data["bayes_risk"], end) for end in ("low", "high"))
    seen = {
        (True, True): "given these features and the model's output",
        (True, False): "given these features",
        (False, True): "from the model's output alone",
        (False, False): "with no features",
    }[bool(data["n_features"]), bool(data["risk"])]
    place = f"between {low} and" if _has_floor(data) else "at most"
    return f"The best possible {noun(data)}, {seen}, is {place} {high}."


def _recalibration(data: Data) -> str:
    saving, threshold = data["recalibration"], data["threshold"]
    if saving["low"] <= 0:
        return "Recalibrating its output was not shown to help."
    start = f"Recalibration alone can save at least {_number(data, saving, 'low')}"
    # A threshold cannot mend probabilities that are in the wrong order.
    if threshold and threshold["risk"] <= data["risk"]["value"] - saving["low"]:
        return f"{start}; on these rows it is best to {_advice(data)}."
    return f"{start}."


def _advice(data: Data) -> str:
    value, later = data["threshold"]["value"], data["classes"][1]
    if value is None or value == 0:
        return f"{'never' if value is None else 'always'} predict {later!r}"
    return f"predict {later!r} where its probability is {value!r} or more"


def brackets(data: Data) -> list[tuple[str, Data]]:
    """The risks that share an axis, by name."""
    is_blind = data["risk"] and not data["n_features"]
    named = {
        "best from its output" if is_blind else "best possible": data["bayes_risk"],
        "this model": data["risk"],
        "best constant": data["constant"],
        "abstaining": data["abstention"] and data["abstention"]["risk"],
    }
    return [(name, limits) for name, limits in named.items() if limits]


def table(data: Data) -> Table:
    """The headings and rows of every interval."""
    rows = brackets(data)
    if excess := data["excess_risk"]:
        name = "its excess" if data["n_features"] else "its excess over that"
        rows[2:2] = [(name, excess), ("saved by recalibration", data["recalibration"])]
    if data["abstention"]:
        rows.append(("share abstained", data["abstention"]["share"]))
    headings = [noun(data), "on these rows", f"{_level(data)} interval"]
    cells = ((name, _number(data, x) if "value" in x else "", ends(data, x)) for name, x in rows)
    return headings, list(map(list, cells))


def ends(data: Data, limits: Data) -> str:
    low = _number(data, limits, "low")
    return f"[{low}, {_number(data, limits, 'high')}]" if "high" in limits else f"at least {low}"


def loss_table(data: Data) -> Table:
    headings = ["True class", *(f"Predicting {label!r} costs" for label in data["classes"])]
    rows = zip(data["classes"], data["loss"], strict=True)
    return headings, [[repr(label), *map(listed, costs)] for label, costs in rows]


def columns_table(data: Data) -> Table:
    keys = ["name", "role", "reading"]
    return keys, [[column[key] for key in keys] for column in data["columns"]]


def notes(data: Data) -> list[str]:
    """What a reader needs in order to use the numbers."""
    said = [_floor(data)]
    if data["risk"] and not data["n_features"]:
        said.append("No features were given. A rule that sees them may do better than any here.")
    if data["risk"]:
        said.append(f"The best constant decision is {data['constant']['decision']!r}.")
    if threshold := data["threshold"]:
        said.append(
            f"Of all thresholds, it is best on these rows to {_advice(data)}. That gives "
            f"{_number(data, threshold, 'risk')}, which is optimistic, since these rows chose it. "
            f"With calibrated probabilities the threshold would be {threshold['implied']:.3g}."
        )
    if abstention := data["abstention"]:
        said.append(
            f"At a cost of {abstention['cost']:g} for abstaining, Chow's rule declines "
            f"{abstention['share']['value']:.1%} of {counted(abstention['rows'], 'row')}, by the "
            f"probabilities of {abstention['source']}."
        )
    if names := list(dict.fromkeys(each["name"] for each in data["rivals"])):
        said.append(f"The rivals that were scored: {', '.join(names)}.")
    return said


def assumptions(data: Data) -> str:
    unseen = " and the predictions were made without them" if data["risk"] else ""
    return (
        f"All intervals hold together with {_level(data)} confidence, for every distribution, if "
        f"the {data['n']:,} rows are independent draws{unseen}."
    )


def _floor(data: Data) -> str:
    if data["n_distinct"] == data["n"]:
        return (
            "No row repeats, so the floor is trivial. No method can promise more: a label that "
            "looks like noise could follow a rule that no sample of this size reveals."
        )
    distinct = counted(data["n_distinct"], "distinct row")
    if not _has_floor(data):
        return f"Of {distinct}, too few recur with another label, so the floor is trivial."
    return f"The floor takes the best decision for each distinct row, of {data['n_distinct']:,}."


def _has_floor(data: Data) -> bool:
    """Whether the floor is more than a hundredth of the way from the least loss to the ceiling."""
    least, limits = _range(data)[0], data["bayes_risk"]
    is_above = limits["low"] - least > (limits["high"] - least) / 100
    return data["n_distinct"] < data["n"] and is_above


def _range(data: Data) -> tuple[float, float]:
    return min(map(min, data["loss"])), max(map(max, data["loss"]))


def _level(data: Data) -> str:
    return f"{100 * data['confidence']:.12g}%"


def _number(data: Data, numbers: Data, key: str = "value") -> str:
    """Three digits, after those that all the losses share."""
    least, most = _range(data)
    ratio = abs(numbers[key]) / (most - least) if most > least else 0
    digits = 3 + (math.ceil(math.log10(ratio)) if ratio > 1 else 0)
    return in_full(numbers[key], digits, _ROUNDING.get(key, ROUND_HALF_EVEN))
