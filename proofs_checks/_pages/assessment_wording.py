"""An assessment in words, for the terminal and the page. Every limit is rounded outwards."""

from collections.abc import Mapping
from typing import Any

from proofs_checks._notation.numbers import counted, interval, limit, listed, risk
from proofs_checks._pages.study_wording import Table

Data = Mapping[str, Any]


def is_zero_one(data: Data) -> bool:
    return all(x == (i != j) for i, row in enumerate(data["loss"]) for j, x in enumerate(row))


def noun(data: Data) -> str:
    return "error rate" if is_zero_one(data) else "cost"


def headlines(data: Data) -> list[str]:
    """Two or three sentences, the weightiest first."""
    if not data["risk"]:
        constant = data["constant"]
        always = f"Always predicting {constant['decision']!r} gives {risk(constant['value'])}."
        return [_best_possible(data), always]
    excess, own = data["excess_risk"], f"this model's {noun(data)} of {risk(data['risk']['value'])}"
    if excess["low"] > 0:
        first = f"At least {_low(excess)} of {own} can be avoided."
    elif _has_floor(data):
        first = f"At most {_high(excess)} of {own} can be avoided, and perhaps none."
    else:
        first = f"No rival was shown to beat {own}, though a better rule may exist."
    return [first, _best_possible(data), _recalibration(data)]


def _best_possible(data: Data) -> str:
    ends = data["bayes_risk"]
    given = {"these features": data["n_features"], "the model's output": data["risk"]}
    seen = " and ".join(name for name, is_given in given.items() if is_given) or "no features"
    place = f"between {_low(ends)} and" if _has_floor(data) else "at most"
    return f"The best possible {noun(data)}, given {seen}, is {place} {_high(ends)}."


def _recalibration(data: Data) -> str:
    saving, threshold = data["recalibration"], data["threshold"]
    if saving["low"] <= 0:
        return "Recalibrating its output was not shown to help."
    start = f"Recalibration alone can save at least {_low(saving)}"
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
    abstention = data["abstention"]
    named = {
        "best possible": data["bayes_risk"],
        "this model": data["risk"],
        "best constant": data["constant"],
        "abstaining": abstention and abstention["risk"],
    }
    return [(name, ends) for name, ends in named.items() if ends]


def table(data: Data) -> Table:
    """The headings and rows of every interval."""
    rows = brackets(data)
    if excess := data["excess_risk"]:
        rows[2:2] = [("its excess", excess), ("saved by recalibration", data["recalibration"])]
    if data["abstention"]:
        rows.append(("share abstained", data["abstention"]["share"]))
    headings = [noun(data), "on these rows", f"{_level(data)} interval"]
    return headings, [[name, risk(each.get("value")), ends(each)] for name, each in rows]


def ends(limits: Data) -> str:
    if "high" not in limits:
        return f"at least {_low(limits)}"
    return interval(limits["low"], limits["high"])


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
    if data["risk"]:
        said.append(f"The best constant decision is {data['constant']['decision']!r}.")
    if threshold := data["threshold"]:
        said.append(
            f"The best threshold on these rows is to {_advice(data)}. That gives "
            f"{risk(threshold['risk'])}, which is optimistic, since these rows chose it. With "
            f"calibrated probabilities the threshold would be {threshold['implied']:.3g}."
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
        return f"Too few of the {distinct} recur with another label, so the floor is trivial."
    return f"The floor comes from the best decision for each of {distinct}."


def _has_floor(data: Data) -> bool:
    """Whether the floor is more than a hundredth of the way from the least loss to the ceiling."""
    least, ends = min(map(min, data["loss"])), data["bayes_risk"]
    return data["n_distinct"] < data["n"] and ends["low"] - least > (ends["high"] - least) / 100


def _level(data: Data) -> str:
    return f"{100 * data['confidence']:.12g}%"


def _low(ends: Data) -> str:
    return limit(ends["low"], is_upper=False)


def _high(ends: Data) -> str:
    return limit(ends["high"], is_upper=True)
