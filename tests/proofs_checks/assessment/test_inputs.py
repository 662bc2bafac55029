"""Every way to give one table has one result, and bad input names its cause."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

from proofs_checks import assess

RNG = np.random.default_rng(0)
P = RNG.random(300)
Y = np.where(RNG.random(300) < P, "yes", "no")
COLUMNS = {
    "number": [None if i % 9 == 0 else float(x) for i, x in enumerate(P)],
    "count": [None if i % 7 == 0 else i % 5 for i in range(300)],
    "kind": [[None, "a", "b"][i % 3] for i in range(300)],
    "flag": [i % 2 == 0 for i in range(300)],
    "day": [None if i == 5 else datetime.date(2024, 1, 1 + i % 28) for i in range(300)],
}
LOSS = [[0, 1], [4, 0]]


def numbers(found):
    return found.bayes_risk, found.risk, found.excess_risk, found.n_distinct


def readings(found):
    return [column["reading"] for column in found.columns]


@pytest.mark.parametrize(
    "make",
    [
        pl.DataFrame,
        pa.table,
        lambda columns: pl.DataFrame(columns).cast({"kind": pl.Categorical}),
        lambda columns: pd.DataFrame(columns).convert_dtypes(),
        lambda columns: pd.DataFrame(columns).astype({"kind": "category", "day": "M8[s]"}),
        lambda columns: pa.table(columns).to_pandas(types_mapper=pd.ArrowDtype),
        lambda columns: pd.DataFrame(columns, index=range(900, 0, -3)),
        lambda columns: pd.DataFrame(columns).astype({"day": "M8[s]"}).astype({"day": "string"}),
        lambda columns: pd.DataFrame(columns).astype({"day": "M8[s]"}).astype({"day": "period[D]"}),
        lambda columns: pd.DataFrame(columns).set_index(["flag", "kind"], drop=False),
        dict,
        lambda columns: list(zip(*columns.values(), strict=True)),
        lambda columns: np.array(list(columns.values()), object).T,
    ],
)
def test_mixed_columns_read_alike_from_any_table(make):
    found = assess(pd.Series(Y), X=make(COLUMNS))
    assert numbers(found) == numbers(assess(Y, X=pd.DataFrame(COLUMNS)))
    assert readings(found) == [
        "numbers, 34 missing",
        "numbers, 43 missing",
        "2 categories, 100 missing",
        "numbers",
        "dates, 1 missing",
    ]


@pytest.mark.parametrize(
    "X",
    [
        P,
        P.tolist(),
        sparse.csr_array(P[:, None]),
        pl.Series(P),
        [Decimal(x) for x in P],
        pd.to_timedelta(P * 1e6, "s"),
    ],
)
def test_one_feature_in_any_form(X):
    assert numbers(assess(Y, X=X)) == numbers(assess(Y, X=P[:, None]))


@pytest.mark.parametrize(
    "proba",
    [
        np.column_stack([1 - P, P]),
        P[:, None],
        pd.Series(P),
        pd.DataFrame({"yes": P, "no": 1 - P}),
        pl.DataFrame({"yes": P, "no": 1 - P}),
        pd.DataFrame({"no": 1 - P}),
        pd.DataFrame({"score": P}),
        [{"yes": p, "no": 1 - p} for p in P],
        pd.DataFrame(np.column_stack([1 - P, P])),
        pl.DataFrame(np.column_stack([1 - P, P])),
        pl.Series(P),
    ],
)
def test_probabilities_in_any_form(proba):
    assert numbers(assess(Y, proba=proba, loss=LOSS)) == numbers(assess(Y, proba=P, loss=LOSS))


def test_the_class_of_each_probability_is_recorded():
    assert readings(assess(Y, proba=P)) == ["P(yes)"]
    assert readings(assess(Y, proba={"yes": P, "no": 1 - P})) == ["P(yes)", "P(no)"]


def test_a_frame_of_integer_classes_is_matched_by_name():
    y, expected = (Y == "yes") * 1.0, assess(Y, proba=P).risk
    assert assess(y, proba=pd.DataFrame({1: P, 0: 1 - P})).risk == expected
    assert assess(y, proba=pl.DataFrame({"1": P, "0": 1 - P})).risk == expected
    assert assess(y, predicted=P >= 0.5).risk == expected


@pytest.mark.parametrize("y", [Y.tolist(), pl.Series(Y), pd.Categorical(Y, ["yes", "no"])])
def test_labels_in_any_form(y):
    found = assess(y, proba=P, loss=LOSS)
    assert (found.classes, found.risk) == (["no", "yes"], assess(Y, proba=P, loss=LOSS).risk)


def test_a_loss_follows_its_labels_or_the_listed_classes():
    flipped, order = [[0, 4], [1, 0]], ["yes", "no"]
    assert assess(Y, loss=pd.DataFrame(flipped, order, order)).loss == LOSS
    with pytest.warns(UserWarning, match="order in which the classes are listed"):
        assert assess(Y, loss=flipped, classes=order).loss == LOSS


def test_probabilities_follow_the_sorted_classes_and_say_so():
    with pytest.warns(UserWarning, match="order of the sorted classes"):
        assert assess(Y, proba=P, classes=["yes", "no"]).risk == assess(Y, proba=P).risk


def test_probabilities_may_be_rounded():
    assert assess([0, 1, 2], proba=[[0.33, 0.33, 0.33]] * 3).risk.value == 2 / 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"y": []}, r"y has shape \(0, 0\)"),
        ({"y": "abc"}, "not a table"),
        ({"y": np.eye(3)}, r"y has shape \(3, 3\)"),
        ({"y": [0, None, 1]}, "Row 1 of y has no label"),
        ({"y": [0, np.nan, 1]}, "Row 1 of y has no label"),
        ({"y": [0.5, 1, 2]}, "y holds 0.5"),
        ({"y": [1, 1, 1]}, "The only class is 1"),
        ({"y": [1], "classes": [0, 1]}, "one row"),
        ({"y": [1, "a", 1]}, "cannot be sorted"),
        ({"y": range(101)}, "101 distinct labels, and the limit is 100"),
        ({"y": np.zeros(5_000_001, np.int8)}, "more than 5,000,000 rows"),
        ({"classes": [0, 2]}, "Row 1 of y is 1, which is not among"),
        ({"classes": [0, 1, 1]}, "each class once"),
        ({"classes": "01"}, "Give a list"),
        ({"X": np.zeros((4, 1))}, "X has 4 rows, but y has 3"),
        ({"X": np.zeros((3, 2, 2))}, "not a table"),
        ({"X": [[1, 2], [3], [4, 5]]}, "differ in length"),
        ({"X": pd.DataFrame({"a": [[1], [2], [3]]})}, "The column 'a' of X cannot be read"),
        ({"X": np.zeros((3, 2_001))}, "2,001 columns, and the limit is 2,000"),
        ({"X": sparse.eye_array(10**6, 1_000)}, "more than 100,000 rows"),
        ({"proba": [0.1, 1.2, 0.3]}, "row 1 of proba, the probability is 1.2"),
        ({"proba": [0.1, 0.2, None]}, "row 2 of proba, the probability is missing"),
        ({"proba": [[0.5, 0.5], [0.5, 0.4], [1, 0]]}, "row 1 of proba.* total 0.9"),
        ({"proba": np.full((3, 3), 1 / 3)}, "there are 2 classes"),
        ({"proba": pd.DataFrame({"a": [1] * 3, "b": [0] * 3})}, "Name them by the classes"),
        ({"proba": pd.DataFrame([0.1, 0.2, 0.3])}, "named 0, like the earlier class"),
        ({"proba": pd.Series([0.1, 0.2, 0.3], name=0)}, "like the earlier class"),
        ({"y": [1, 2, 2], "proba": pd.DataFrame({1: [0.1] * 3})}, "like the earlier class"),
        ({"loss": pd.DataFrame(1 - np.eye(3))}, "If y lacks a class, list them all"),
        ({"loss": pd.DataFrame({0: [0, 1], 1: [1, 0], "review": 0.1})}, "give `abstain`"),
        ({"y": pd.Series([[0], [1], [0, 1]])}, "holds lists"),
        ({"proba": ["a", "b", "c"]}, "does not hold numbers"),
        ({"predicted": ["0", "1", "1"]}, "Row 0 of predicted is '0'"),
        ({"predicted": [0, 1, 0.7]}, "Row 2 of predicted is 0.7"),
        ({"loss": np.eye(3)}, "Give a 2 x 2 matrix"),
        ({"loss": [[0, 1e308], [-1e308, 0]]}, "The largest loss"),
        ({"loss": 1e15 - np.eye(2)}, "rounding would blur"),
        ({"loss": [[0, 1e-320], [1e-320, 0]]}, "rounding would blur"),
        ({"abstain": np.nan}, "abstain is nan"),
        ({"confidence": 95}, "confidence is 95"),
        ({"n_jobs": 0}, "n_jobs is 0"),
        ({"rng": None}, "rng is None"),
        ({"progress": True}, "progress is True"),
    ],
)
def test_bad_input_names_its_cause(arguments, message):
    with pytest.raises(ValueError, match=message):
        assess(**{"y": [0, 1, 1]} | arguments)
