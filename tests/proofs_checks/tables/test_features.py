"""What a column of text is read as. Two values that differ are never merged."""

import csv
import io
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proofs_checks._tables.labelled import read_labelled

NAN = float("nan")


def file_of(cells, separator=","):
    text = io.StringIO()
    rows = [(cell, "ab"[index % 2]) for index, cell in enumerate(cells)]
    csv.writer(text, delimiter=separator).writerows([("x", "y"), *rows])
    return text.getvalue()


@pytest.mark.parametrize(
    ("cells", "values", "reading"),
    [
        (["1", "+2", " 3.0 ", "\u22124"], [1, 2, 3, -4], "numbers"),
        (["1e3", ".5", "-inf"], [1000, 0.5, -np.inf], "numbers"),
        (["1.234", "5.678"], [1.234, 5.678], "numbers"),
        (["1", "n/a", "?", "#N/A", "", "None"], [1, *[NAN] * 5], "numbers, 5 missing"),
        (["1,5", "2"], [1.5, 2], "numbers with decimal commas"),
        (["1,234", "5.5"], [1234, 5.5], "numbers with thousands separators"),
        (["1,234", "1,234,567"], [1234, 1234567], "numbers with thousands separators"),
        (["1'234", "1\u202f235"], [1234, 1235], "numbers with thousands separators"),
        (["1.234,5", "2"], [1234.5, 2], "numbers with decimal commas and thousands separators"),
        (["1.1%", "50%", "1e1%"], [0.011, 0.5, 0.1], "numbers, from percentages"),
        (["-$5", "$-6", "$7.50"], [-5, -6, 7.5], "numbers, in $"),
        (["5,5 €", "6 €"], [5.5, 6], "numbers with decimal commas, in €"),
        (["36 months", "60 months"], [36, 60], "numbers, in months"),
        ([str(2**53), str(2**53 + 1)], [2**53, 2**53 + 1], "numbers"),
        (["TRUE", "false"], [True, False], "true or false"),
        (["True", "false", "NA"], [1, 0, NAN], "true or false, 1 missing"),
        (["", ""], [NAN, NAN], "empty, 2 missing"),
        (["NA", "None", "EU", ""], ["NA", "None", "EU", NAN], "3 categories, 1 missing"),
        (["u", " u ", "é", "e\u0301"], ["u", "u", "é", "é"], "2 categories"),
        (["007", "7"], None, "2 categories (codes with leading zeros)"),
        (["038.9", "38.9"], None, "2 categories (codes with leading zeros)"),
        ([str(2**64), str(2**64 + 1)], None, "2 categories (integers too long for 64 bits)"),
        (["Up", "Jaws", "1984"], None, "3 categories (some of them numbers)"),
        (["1.2.3", "10.0.0.1"], None, "2 categories (codes)"),
        (["1 Low", "2 High", "1 Low"], None, "2 categories (codes)"),
        (["0x10", "A11", "18-25"], None, "3 categories"),
    ],
)
def test_values(read, cells, values, reading):
    table = read(file_of(cells))
    expected = pd.Series(values or cells, name="x")
    pd.testing.assert_series_equal(table.X["x"], expected, check_exact=True)
    assert table.columns[0]["reading"] == reading


def test_long_integers_beside_a_gap_stay_apart(read):
    column = read(file_of([2**53, 2**53 + 1, ""])).X["x"]
    assert (column.dtype, column.tolist()) == ("Int64", [2**53, 2**53 + 1, pd.NA])


@pytest.mark.parametrize(
    ("cells", "values", "reading"),
    [
        (["2024-01-02", "2024/1/3", "NA"], ["2024-01-02", "2024-01-03", "NaT"], "dates, 1 missing"),
        (["01/02/2024", "31/01/2024"], ["2024-02-01", "2024-01-31"], "dates, day first"),
        (["1/2/24", "1/31/24"], ["2024-01-02", "2024-01-31"], "dates, month first"),
        (["31-01-68", "30-01-69"], ["2068-01-31", "1969-01-30"], "dates, day first"),
        (["01.02.24", "03.02.2024"], ["2024-02-01", "2024-02-03"], "dates, day first"),
        (["2-Jan-24", "March 3, 2024"], ["2024-01-02", "2024-03-03"], "dates"),
        (["9999-12-31", "1500-01-01"], None, "dates"),
        (
            ["1/31/2024 12:05 AM", "1/31/2024 3:04:05 pm"],
            ["2024-01-31T00:05", "2024-01-31T15:04:05"],
            "dates, month first",
        ),
        (
            ["2024-01-02T00:30+01:00", "2024-01-02 00:30:00Z"],
            ["2024-01-01T23:30", "2024-01-02T00:30"],
            "dates, in UTC",
        ),
        (["2024-01-02T03:04:05.000000001", "2024-01-02T03:04:05.000000002"], None, "dates"),
        (
            ["2024-01-02 3:04:05.000000001 UTC", "2024-01-02 3:04:05.000000002 UTC"],
            ["2024-01-02T03:04:05.000000001", "2024-01-02T03:04:05.000000002"],
            "dates, in UTC",
        ),
    ],
)
def test_dates(read, cells, values, reading):
    table = read(file_of(cells))
    np.testing.assert_array_equal(table.X["x"].to_numpy(), np.array(values or cells, "datetime64"))
    assert table.columns[0]["reading"] == reading


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["1", "2", "oops"], "Row 4, column 'x': 'oops' is not a number"),
        (["unknown"] * 5 + ["1", "2"], "Row 2, column 'x': 'unknown' is not a number"),
        (["1.5", "2.5", "3,5"], "Row 4, column 'x': '3,5' is not a number like '1.5'"),
        (["5%", "6%", "7"], "Row 4, column 'x': '7' is not a number like '5%'"),
        (["$5", "$6", "€5"], "Row 4, column 'x': '€5' is not a number like '$5'"),
        (["(5)", "(6)"], "Row 2, column 'x': '(5)' is not a number"),
        (["1.5kg", "2.5kg"], "Row 2, column 'x': '1.5kg' is not a number"),
        (["5", "1,234"], "Row 3, column 'x': '1,234' may have decimals or a thousands separator"),
        ([2**53, 2**53 + 1, 0.5], "Row 3, column 'x': '9007199254740993' differs from"),
        (["0.0", "1e-999"], "by less than a float can hold"),
        (["01/01/2024", "01/02/2024"], "Row 3, column 'x': '01/02/2024' does not show which"),
        (["5 kg", "6 kg", "7 lb"], "Row 4, column 'x': '7 lb' is not a number like '5 kg'"),
        (["1.5", "2.5", "1.2.3"], "Row 4, column 'x': '1.2.3' is not a number"),
        (["31/01/24", "30/01/24"], "does not show which number is the day"),
        (["22/03/01", "23/04/01", "24/05/01"], "does not show which number is the day"),
        (["24/01/31", "24/01/30"], "does not show which number is the day"),
        (["31/01/2024", "30/01/2024", "01/31/2024"], "Row 4, column 'x': '01/31/2024' is not a"),
        (["2024-02-28", "2024-02-30"], "Row 3, column 'x': '2024-02-30' is not a day"),
        (["2024-02-28", "soon"], "Row 3, column 'x': 'soon' is not a date"),
        (["2024-02-28 10:00", "2024-02-28 25:00"], "Row 3, column 'x': '2024-02-28 25:00' has no"),
        (["2024-02-28 10:00Z", "2024-02-28 10:00"], "has no time zone"),
        (["9999-01-01", "2024-01-01 00:00:00.000000001"], "Row 2, column 'x': '9999-01-01' is too"),
        (["EUR 1.50", "EUR 2.50"], "Row 2, column 'x': 'EUR 1.50' is not a number"),
        (["ulm", "Ulm", "Ulm"], "Row 2, column 'x': 'ulm' differs from 'Ulm' in row 3"),
        (["New York", "New\u00a0York"], "only in case, spaces or punctuation"),
    ],
)
def test_a_doubt_is_refused_and_categorical_keeps_the_text(read, refused, cells, message):
    refused(file_of(cells), message)
    assert read(file_of(cells), categorical=["x"]).X["x"].tolist() == list(map(str, cells))


def test_a_stray_word_is_found_in_a_long_column(refused):
    refused(file_of([*range(25_000), "oops", 1]), "Row 25002, column 'x': 'oops'")


def test_other_columns_settle_the_decimal_mark(read, refused):
    assert read("x;z;y\n1.234;0,5;a\n5;1;b\n").X["x"].tolist() == [1234, 5]
    assert read("x;z;y\n1.234;0.5;a\n5;1;b\n").X["x"].tolist() == [1.234, 5]
    assert read("x;z;y\n1,234;0,5;a\n5;1;b\n").X["x"].tolist() == [1.234, 5]
    refused("x;z;y\n1.234;0,5;a\n5;1;b\n", "may have decimals", ignore=["z"])
    refused('x,z,y\n1.234,"1,2",a\n5,1,b\n', "may have decimals")
    refused("x;z;w;y\n1.234;0,5;0.5;a\n5;1;1;b\n", "may have decimals")


@settings(max_examples=40, deadline=None)
@given(st.lists(st.decimals(-(10**9), 10**9, places=2), min_size=2, max_size=6), st.booleans())
def test_every_locale_gives_the_same_numbers(tmp_path_factory, numbers: list[Decimal], is_german):
    cells = [f"{number:,}" for number in numbers]
    if is_german:
        cells = [cell.translate(str.maketrans(",.", ".,")) for cell in cells]
    path = tmp_path_factory.mktemp("locale") / "table.csv"
    path.write_text(file_of(cells, ";" if is_german else ","), newline="")
    assert read_labelled(path, "y").X["x"].tolist() == list(map(float, numbers))
