"""A file as people save it gives the clean file's table, or a message that finds the fault."""

import gzip

import pandas as pd
import pytest

from proofs_checks._tables import delimited, limits
from proofs_checks._tables.labelled import read_labelled

CLEAN = "size,town,y\n1.5,Köln,bad\n-2.25,Bonn,good\n1000,,good\n"
SAVED = {
    "clean": CLEAN,
    "BOM": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "doubled CR": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN[:-1],
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ",").replace("1000", "1.000"),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "Loans, by town, of 2024, all\n\n" + CLEAN,
    "padded title": "Loans,,\n,,\n" + CLEAN,
    "title that names the label": "y\nTarget,y,\n" + CLEAN,
    "title as wide as the table": "Loans,of,2024\n" + CLEAN,
    "title with another separator": "Target,y\n" + CLEAN.replace(",", "\t"),
    "index that repeats": ",size,town,y\n0,1.5,Köln,bad\n1,-2.25,Bonn,good\n0,1000,,good\n",
    "title on two lines": '"Loans\nof 2024"\n' + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n  \n,,\n,\n"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separator in the header": CLEAN.replace("y\n", "y,\n"),
    "trailing separators in the rows": CLEAN.replace("d\n", "d,\n"),
    "padding": CLEAN.replace(",", " , "),
    "quotes": '"size","town","y"\n"1.5","Köln","bad"\n"-2.25","Bonn","good"\n"1000","","good"\n',
    "spaced quotes": 'size, "town", y\n1.5, "Köln", bad\n-2.25,  "Bonn" , good\n1000, "", "good"',
    "index": ",size,town,y\n0,1.5,Köln,bad\n1,-2.25,Bonn,good\n2,1000,,good\n",
    "capitals": CLEAN.replace(",y", ",Y"),
    "separate accent": CLEAN.replace("ö", "o\u0308"),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_saved_file_gives_the_clean_table(read, name):
    table = read(SAVED[name])
    expected = pd.DataFrame({"size": [1.5, -2.25, 1000], "town": ["Köln", "Bonn", float("nan")]})
    pd.testing.assert_frame_equal(table.X, expected, check_exact=True)
    assert table.y.tolist() == ["bad", "good", "good"]


def test_the_reading_says_what_was_done(read):
    table = read("Loans\n\nid;x;y\nA;1,5;b\n\nB;n/a;a\n", ignore=["ID"])
    assert table.columns == [
        {"name": "id", "role": "ignored", "reading": "not read"},
        {"name": "x", "role": "feature", "reading": "numbers with decimal commas, 1 missing"},
        {"name": "y", "role": "label", "reading": "2 classes: a, b"},
    ]
    assert table.notes == [
        "Read 2 rows, with semicolons between the cells.",
        "The header is row 3, and what is above it was skipped.",
        "Dropped 1 empty row.",
    ]


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ('Title\n\nt,x,y\n"a\nb",1,a\n\n  \nc,2,b\nd,oops,a\n', "Row 8, column 'x': 'oops'"),
        (CLEAN + "1,Ulm\n", "Row 5 has 2 cells, but the table has 3 columns"),
        (CLEAN + "1,5,Ulm,bad\n", "Row 5 has 4 cells"),
        ("x,y\n1,5,a\n2,5,b\n", "Row 2, column 3: 'a' is in a column with no name"),
        (CLEAN + CLEAN, "Row 5, column 'y': 'y' repeats the header in row 1"),
        (CLEAN + "\ufeff" + CLEAN, "Row 5, column 'y': 'y' repeats the header"),
        ("Target,y\nt,y\nu,a\nv,b\n", "Row 2, column 'y': 'y' repeats the header"),
        ("y,x\na,1\nb,2\nTotal,3\n", "Row 4, column 'y': 'Total' looks like a total"),
        ("t,y\nu,0\nv,1\nw,1\nSum,2\n", "Row 5, column 't': 'Sum' looks like a total"),
        ("y,x\na,1\nb,2\nSource: a bank,\n", "Row 4, column 'y': 'Source: a bank' looks like"),
        ("1.5,y\n2.5,n\n3.5,y\n", "Row 1 looks like a case"),
        ("u,y\nv,n\nv,y\nu,n\n", "Row 1 looks like a case"),
        ('x,y\n1,a\n2,"b\n3,a\n4,b\n', "Row 3 opens a quote"),
        ('x,y\n1,a\n2,"b\n3,a', "Row 3 opens a quote"),
        ('t,y\nu,a\n"v,b\n"w",a\n', "Row 3 opens a quote"),
        ('t,y\nu,a\n"v,b\nw,a\n', "Row 3 opens a quote"),
        ('y,t\na, "u, v"\nb, w\n', "Remove any space between a separator and a quote"),
        (CLEAN.encode("cp1252"), "Row 2, column 'town': 'K\ufffdln' is not UTF-8"),
        ("größe,y\n1,a\n".encode("cp1252"), "Row 1, column 1: 'gr\ufffd\ufffde' is not UTF-8"),
        (CLEAN.encode("utf-16"), "is UTF-16 text"),
        (CLEAN.encode("utf-16-le"), "is not UTF-8"),
        (b"PK\x03\x04\x14", "is a workbook"),
        (gzip.compress(CLEAN.encode(), mtime=0), "is compressed"),
        ("", "has no table"),
        ("x,y\n\n", "has column names but no rows"),
        ("x;yy\n1;a\n", "the file's columns are 'x', 'yy'. Did you mean 'yy'?"),
        ("y\nt;label\nu;a\nv;b\n", "Row 2, column 2: 'label' is in a column with no name"),
        ("t,y,,\nu,a,,\nv,y,w,z\nv,a,,\n", "Row 3, column 3: 'w' is in a column with no name"),
        ("t,c\nu,n\nv,y\nw,n\nz,m\n", "the table seems to start at row 1, with the columns 't'"),
        ("t,c\nu,y\nv,n\nw,y\n", "Row 2 has 'y', but the table seems to start at row 1"),
        ('"x"\t"y"\n"1"\t5\t"a"\n"2"\t6\t"b"\n', "as from R, start the header with '\\t'"),
        (",y\nu,a\nu,b\nv,a\n", "Row 2, column 1: 'u' is in a column with no name"),
        ('"x" "y"\n1 a\n2 b\n', "Row 1 has only spaces between its names"),
        ("x,x,y\n1,2,a\n3,4,b\n", "Columns 1 and 2 are named 'x' and 'x'"),
        ("y,y\na,b\nb,a\n", "Columns 1 and 2 are named 'y' and 'y'"),
    ],
)
def test_a_fault_is_located(refused, contents, message):
    refused(contents, message)


def test_a_cell_may_hold_separators_quotes_and_lines(read):
    table = read('t,y\n"Dear Ann,\nsay ""no""",a\n5" nail,b\n')
    assert table.X["t"].tolist() == ['Dear Ann,\nsay "no"', '5" nail']
    assert table.notes[-1] == "A quoted cell in row 2 runs over several lines."


def test_one_column_is_a_table(read):
    table = read("y\nb\n\na\n")
    assert (table.X.shape, table.y.tolist()) == ((2, 0), ["b", "a"])


def test_a_column_may_be_named_like_a_class_or_by_its_position(read):
    assert read("x,spam\n1,spam\n2,ham\n3,spam\n", "spam").y.tolist() == ["spam", "ham", "spam"]
    assert read("x,y\n1,y\n2,n\n").y.tolist() == ["y", "n"]
    assert read('y,tags\na,"u;y;v"\nb,"u;y;w"\nb,"u;v;w"\n').y.tolist() == ["a", "b", "b"]
    assert read("0,1,2\n0,5,6\n1,7,8\n", "0").y.tolist() == [0, 1]


def test_an_exact_name_is_preferred(read, refused):
    assert read("Y,y\n1,a\n2,b\n").X.columns.tolist() == ["Y"]
    assert read("x,True Class\n1,a\n2,b\n", "true_class").classes == ["a", "b"]
    refused("Ab,aB\n1,a\n2,b\n", "are named 'Ab' and 'aB'", label="ab")


def test_a_column_has_one_role(refused):
    refused(CLEAN, "--label and --ignore both name the column 'Y'", ignore=["Y"])
    refused(CLEAN, "--ignore is 'twon'", ignore=["twon"])


def test_ignored_columns_are_not_judged(read):
    assert read("x,x,y\n1,u,a\noops,U,b\n", ignore=["x"]).X.shape == (2, 0)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(OSError, match=r"none\.csv does not exist"):
        read_labelled(tmp_path / "none.csv", "y")


def test_rows_are_counted_across_blocks(monkeypatch, read, refused):
    monkeypatch.setattr(delimited, "BLOCK", 1000)
    contents = "t,x,y\r\n" + '"u\r\nv",1,a\r\n \r\nw,2,b\r\n\r\n' * 500
    assert read(contents).X["x"].tolist() == [1, 2] * 500
    refused(contents + "w,oops,a", "Row 2002, column 'x'")
    refused(contents.replace("w,2", '"w,2').replace('"u\r\nv"', "u", 999), "Row 4 opens a quote")


def test_a_file_past_a_limit_is_refused_unparsed(monkeypatch, read, refused):
    monkeypatch.setattr(limits, "MOST_ROWS", 4)
    assert len(read("t,y\n" + '"u\nv",a\nw,b\n' * 2).y) == 4
    monkeypatch.delattr(delimited, "_read_cells")
    refused("x,y\n" + "1,a\n" * 5, "more than 4 rows")
    refused("y," + ",".join(f"x{j}" for j in range(2000)) + "\n", "2,001 columns")
