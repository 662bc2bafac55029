"""An assessment as JSON, in words, as a page and as a plot."""

import json
import pickle
import re
from base64 import b64decode
from dataclasses import replace
from html import unescape
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import theory
from proofs_checks import Assessment, assess
from proofs_checks._assessment.record import Bracket
from proofs_checks._pages import assessment_wording as wording
from proofs_checks._pages.canvas import detached_axes
from tests.released.test_released import assert_holds_all_of

X, Y = theory.named("linear").sample(2_000, rng=0)
P = X[:, 0]
HOSTILE = ["$\\bad{$", "<script>alert(1)</script>"]


@pytest.fixture(scope="module")
def found():
    frame = pd.DataFrame({HOSTILE[1]: P})
    return assess(np.take(HOSTILE, Y), X=frame, proba=P**3, loss=[[0, 1], [2, 0]], abstain=0.3)


def stored(found):
    return json.loads(json.dumps(found.to_dict(), allow_nan=False))


def test_it_opens_as_it_was_stored(found):
    assert Assessment.from_dict(stored(found)) == found == pickle.loads(pickle.dumps(found))
    data = stored(found)
    assert (data["schema"], data["n"], data["classes"]) == (1, 2_000, HOSTILE)
    assert set(data["risk"]) == {"value", "low", "high"}
    assert set(data["bayes_risk"]) == set(data["excess_risk"]) == {"low", "high"}


def test_a_file_of_schema_1_opens_whole():
    data = json.loads(Path(__file__).with_name("schema_1.json").read_text("utf-8"))
    found = Assessment.from_dict(data)
    assert_holds_all_of(found.to_dict(), data)
    assert "Reliability" in found._repr_html_()


@pytest.mark.parametrize(
    "y", [Y, Y > 0, Y * 1.0, np.datetime64("2020-01-01") + Y, np.array([b"a", b"b"])[Y]]
)
def test_labels_of_any_type_can_be_stored_and_shown(y):
    found = assess(y, predicted=y[::-1])
    assert Assessment.from_dict(stored(found)) == found
    assert "Every error costs 1" in found._repr_html_()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"schema": 2}, "later bayesproof"),
        ({"kind": "study"}, "should be 'assessment'"),
        ({"bayes_risk": {"low": 0}}, r"\['bayes_risk'\] lacks the key 'high'"),
        ({"excess_risk": None}, "only some of"),
        ({"loss": [[0]]}, "for each class"),
    ],
)
def test_malformed_data_names_its_fault(found, change, message):
    with pytest.raises(ValueError, match=message):
        Assessment.from_dict(stored(found) | change)


def test_the_sentences_round_their_limits_outwards(found):
    changed = replace(
        found,
        risk=Bracket(0.4, 0.6, 0.52),
        excess_risk=Bracket(0.04099, 0.6),
        bayes_risk=Bracket(0.1009, 0.4701),
        recalibration={"value": 0.1, "low": 0.03999},
        threshold=found.threshold | {"value": 0.17, "risk": 0.45},
        classes=["no", "yes"],
        n_distinct=10,
    )
    assert wording.headlines(changed.to_dict()) == [
        "At least 0.0409 of this model's cost of 0.52 can be avoided.",
        "The best possible cost, given these features and the model's output, is between 0.1 and "
        "0.471.",
        "Recalibration alone can save at least 0.0399; on these rows it is best to predict 'yes' "
        "where its probability is 0.17 or more.",
    ]


def test_a_good_model_is_called_close_only_where_there_is_a_floor():
    assert "a better rule may exist" in repr(assess(Y, X=X, proba=P))
    assert "is within 0.0" in repr(assess(Y, X=P > 0.5, predicted=P > 0.5))
    assert "rate of 0, is within 0.00" in repr(assess(Y, X=X, predicted=Y))


def test_without_features_a_useless_model_is_not_called_close():
    first, second, _ = wording.headlines(assess(Y, predicted=np.arange(2_000) % 2).to_dict())
    assert first.startswith("Without the features, nothing shows how far")
    assert "from the model's output alone" in second


@pytest.mark.parametrize(
    ("loss", "limits", "text"),
    [
        ([[1000, 1001], [1001, 1000]], (1000.23456, 1000.28123), "[1000.234, 1000.282]"),
        ([[0, 200], [0, -900]], (-628.4, -438.6), "[-629, -438]"),
        ([[0, 10**5], [10**5, 0]], (-0.0, 12_345), "[0, 12400]"),
    ],
)
def test_costs_keep_the_digits_that_differ(loss, limits, text):
    assert wording.ends({"loss": loss}, dict(zip(("low", "high"), limits, strict=True))) == text


def test_no_threshold_is_advised_for_probabilities_in_the_wrong_order():
    assert re.fullmatch(
        r"Recalibration alone can save at least [\d.]+\.",
        wording.headlines(assess(Y, proba=1 - P).to_dict())[2],
    )


def test_the_page_has_its_figures_and_keeps_text_as_text(found, tmp_path):
    found.to_html(tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    assert "<script" not in page
    data = found.to_dict()
    for sentence in (*wording.headlines(data), *wording.notes(data), "No method can promise more"):
        assert sentence in unescape(page)
    images = [b64decode(each).decode() for each in re.findall(r'src="data:[^,]*,([^"]*)', page)]
    assert len(images) == 3
    assert f"probability of {HOSTILE[1]!r}" in unescape(images[1])
    assert f"threshold for predicting {HOSTILE[1]!r}" in unescape(images[2])


def test_many_classes_have_a_reliability_diagram_and_no_threshold():
    masking = theory.named("masking")
    X, y = masking.sample(300, rng=0)
    found = assess(y, proba=masking.eta(X))
    assert found.threshold is None
    assert found._repr_html_().count("<img") == 2


def test_the_plot_draws_each_bracket(found):
    ax = found.plot(detached_axes((6, 3)))
    bars = ax.patches
    assert ax.get_xlim()[0] < found.bayes_risk.low
    drawn = [end for bar in bars[:2] for end in (bar.get_x(), bar.get_x() + bar.get_width())]
    ends = found.bayes_risk.low, found.bayes_risk.high, found.risk.low, found.risk.high
    assert drawn == pytest.approx(ends)
    assert len(bars) == 4
