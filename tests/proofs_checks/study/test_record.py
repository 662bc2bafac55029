import json
import re
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest

from proofs_checks import Study

STORED = Path(__file__).with_name("study_schema_1.json")


@pytest.mark.parametrize("data", [None, [], "study.json", 1])
def test_what_is_no_mapping_is_refused(data):
    with pytest.raises(ValueError, match="should be an object"):
        Study.from_dict(data)


@pytest.mark.parametrize(
    "path",
    [
        ("schema",),
        ("rows",),
        ("rows", 0, "excess_risk"),
        ("rows", 1, "n_bins"),
        ("rates", 0, "slope"),
        ("failures", 0, "error"),
        ("rules",),
        ("distribution", "bayes_risk"),
        ("loss",),
        ("confidence",),
    ],
    ids=str,
)
def test_a_missing_key_and_a_wrong_type_are_named(path):
    data = json.loads(STORED.read_text("utf-8"))
    owner, key = reduce(getitem, path[:-1], data), path[-1]
    owner[key] = True
    with pytest.raises(ValueError, match=re.escape("".join(f"[{part!r}]" for part in path))):
        Study.from_dict(data)
    del owner[key]
    with pytest.raises(ValueError, match=f"lacks the key '{key}'"):
        Study.from_dict(data)


def test_a_row_of_an_unknown_rule_is_named():
    with pytest.raises(ValueError, match=r"names \['histogram'"):
        Study.from_dict(json.loads(STORED.read_text("utf-8")) | {"rules": {}})
