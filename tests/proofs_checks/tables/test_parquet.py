"""Parquet says what each column holds, and that is kept."""

import io
from datetime import date
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from proofs_checks._tables import limits


def parquet(table=None, **columns):
    data = io.BytesIO()
    pq.write_table(table or pa.table({"y": ["a", "b", "a"]} | columns), data)
    return data.getvalue()


def test_it_gives_the_table_of_the_same_csv(read):
    days = [date(2024, 1, 2), None, date(2024, 1, 3)]
    columns = {"n": [1, None, 3], "x": [0.5, float("nan"), 2], "t": ["NA", None, "u"], "d": days}
    stored = read(parquet(**columns, b=[True, False, True]))
    written = read("y,n,x,t,d,b\na,1,0.5,NA,2024-01-02,true\nb,,,,,false\na,3,2,u,2024-01-03,true")
    pd.testing.assert_frame_equal(stored.X, written.X)
    assert stored.columns == written.columns


@pytest.mark.parametrize(
    ("cells", "dtype"),
    [
        (pa.array([2**53, 2**53 + 1, None]), "Int64"),
        (pa.array([2**63, 2**63 + 1, 0], pa.uint64()), "text"),
        (pa.array([1, 2, 3], pa.uint8()), "int64"),
        (pa.array([1, 2, 3], pa.float32()), "float64"),
        (pa.array([Decimal("1.234"), Decimal("1.235"), None]), "float64"),
        (pa.array([Decimal(10**18), Decimal(10**18 + 1), Decimal(0)]), "int64"),
        (pa.array([1, 2, 3], pa.timestamp("ns", "Europe/Berlin")), "datetime64[ns]"),
        (pa.array([1, 2, 3], pa.duration("ns")), "int64"),
        (pa.array([1, 2, 3], pa.time64("ns")), "text"),
        (pa.array(["1.1", "1.10", ""]), "text"),
        (pa.array(["a", "A", None]).dictionary_encode(), "text"),
    ],
)
def test_distinct_values_stay_distinct(read, cells, dtype):
    column = read(parquet(x=cells)).X["x"]
    assert column.dtype == (pd.Series(["u"]).dtype if dtype == "text" else dtype)
    assert column.nunique(dropna=False) == 3


def test_labels_keep_their_type(read, refused):
    table = read(parquet(y=[True, False, True], p=[0.25, 0.5, 1]), proba=["False=p"])
    assert (table.y.dtype, table.classes) == (bool, [False, True])
    assert table.proba[0].tolist() == [0.25, 0.75]
    assert read(parquet(y=[1.0, 1e6, 1.0], d=[1, 1, 1]), predicted="d").classes == [1, 10**6]
    assert read(parquet(y=pa.array(["b", "a", "b"]).dictionary_encode())).classes == ["a", "b"]
    refused(parquet(y=[1.0, float("nan"), 0.0]), "Row 2, column 'y': nan has no label")


def test_a_nested_column_must_be_ignored(read, refused):
    contents = parquet(x=[[1], [2], []])
    refused(contents, "name the column in --ignore")
    assert read(contents, ignore=["x"]).X.shape == (3, 0)


def test_a_pandas_index_is_no_feature(read):
    frame = pd.DataFrame({"x": [1, 2, 3], "y": [0, 1, 0]}, index=[7, 3, 5])
    table = read(parquet(pa.Table.from_pandas(frame)))
    assert table.X.to_dict("list") == {"x": [1, 2, 3]}
    assert table.columns[-1]["reading"] == "a pandas index"
    assert read(parquet(pa.Table.from_pandas(frame.set_index("y")))).y.tolist() == [0, 1, 0]


def test_a_cut_file_is_refused(refused):
    refused(parquet()[:-20], "cannot be read as Parquet")


def test_its_size_is_refused_from_the_metadata(monkeypatch, refused):
    monkeypatch.setattr(limits, "MOST_ROWS", 2)
    monkeypatch.delattr(pq.ParquetFile, "read")
    refused(parquet(), "more than 2 rows")
