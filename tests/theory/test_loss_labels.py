from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest

from proofs_checks._engine.scoring import loss_array
from theory._loss import as_loss

pytestmark = pytest.mark.filterwarnings("error")

CLASSES = ["bad", "good"]
SORTED = [[0, 5], [1, 0]]
FRAME = pd.DataFrame([[0, 1], [5, 0]], index=["good", "bad"], columns=["good", "bad"])


@pytest.fixture(params=[as_loss, loss_array])
def read(request):
    return lambda loss, classes: [list(row) for row in request.param(loss, classes)]


@pytest.mark.parametrize(
    ("loss", "classes"),
    [
        (SORTED, 2),
        (SORTED, np.array(CLASSES)),
        (FRAME, CLASSES),
        (FRAME.loc[CLASSES], CLASSES),
        (FRAME[CLASSES], CLASSES),
        (FRAME.T, ["good", "bad"]),
        (pd.DataFrame([[0, 1], [5, 0]], index=[1, 0], columns=[1, 0]), 2),
        (pl.DataFrame({"good": [0, 5], "bad": [1, 0]}), CLASSES),
        (pl.DataFrame({"1": [0, 5], "0": [1, 0]}), 2),
        (pd.DataFrame(SORTED), CLASSES),
        (pd.DataFrame(SORTED, columns=CLASSES), CLASSES),
        (pd.DataFrame(SORTED, columns=["0", "1"]), 2),
        (pl.DataFrame(np.array(SORTED)), 2),
    ],
)
def test_each_cost_reaches_its_classes(read, loss, classes):
    assert read(loss, classes) == SORTED


@pytest.mark.parametrize(
    ("loss", "classes", "message"),
    [
        (FRAME.assign(review=0.3), CLASSES, r"columns \['review'\]"),
        (FRAME.reindex(["ugly", *CLASSES]), CLASSES, r"rows \['ugly'\]"),
        (pl.DataFrame({"good": [0, 5], "review": [2, 2], "bad": [1, 0]}), CLASSES, "review"),
        (SORTED, ["good", "bad"], "sorted order"),
        (FRAME.loc[CLASSES, CLASSES], 2, r"stand for the classes \[0, 1\]"),
        (pd.DataFrame(SORTED), [1, 2], r"stand for the classes \[1, 2\]"),
    ],
)
def test_a_doubtful_reading_warns(read, loss, classes, message):
    with pytest.warns(UserWarning, match=message):
        assert read(loss, classes) == SORTED


def test_a_matrix_that_reads_the_same_in_both_orders_does_not_warn(read):
    assert read([[0, 2], [2, 0]], ["good", "bad"]) == [[0, 2], [2, 0]]


@pytest.mark.parametrize(
    ("loss", "classes", "message"),
    [
        (FRAME, ["bad", "ugly"], r"lack the classes \['ugly'\]"),
        (FRAME[["bad"]], CLASSES, r"columns .* lack the classes \['good'\]"),
        (FRAME, 2, r"lack the classes \[0, 1\]"),
        (FRAME.reset_index(drop=True), CLASSES, "rows .* lack"),
        (pd.DataFrame(SORTED, index=[0, 1], columns=[0, 1]), [1, 2], r"lack the classes \[2\]"),
        (FRAME.loc[["bad", "good", "bad"]], CLASSES, "repeat a label"),
        (pl.DataFrame({"good": [0], "bad": [1]}), CLASSES, r"shape \(1, 2\)"),
    ],
)
def test_a_frame_that_does_not_fit_is_refused(read, loss, classes, message):
    with pytest.raises(ValueError, match=message):
        read(loss, classes)


def test_each_column_keeps_the_number_that_was_typed():
    frame = pd.DataFrame({0: np.float32([0, 0.1]), 1: [2**60 + 1, 0]})
    assert as_loss(frame, 2) == ((0, 2**60 + 1), (Fraction(1, 10), 0))
    assert loss_array(frame, 2)[1, 0] == 0.1
