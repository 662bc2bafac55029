"""Small inputs on which a careless implementation goes wrong, with their exact answers."""

import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import estimators

CASES = json.loads(Path(__file__).with_name("cases.json").read_text())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case):
    rule = getattr(estimators, case["estimator"])(**case["params"]).fit(case["X"], case["y"])
    expected = [[float(Fraction(value)) for value in row] for row in case["eta_hat"]]
    counts = hasattr(rule, "predict_proba")
    np.testing.assert_allclose(
        rule.eta_hat(case["query"]), expected, rtol=0, atol=0 if counts else 1e-14
    )
    assert rule.predict(case["query"]).tolist() == case["predict"]
