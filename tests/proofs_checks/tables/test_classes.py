"""Labels, decisions, and the class to which each column of probabilities belongs."""

import numpy as np
import pytest


def labelled(*labels):
    return "x;y\n" + "".join(f"0,5;{label}\n" for label in labels)


def scored(classes, names):
    values = "0.25" if len(names) == 1 else "0.25,0.75" if len(names) == 2 else "0.2,0.3,0.5"
    return f"y,{','.join(names)}\n" + "".join(f"{label},{values}\n" for label in classes)


@pytest.mark.parametrize(
    ("labels", "y"),
    [
        (["10", "2", "-1"], [10, 2, -1]),
        (["1", "1.0", "1,000", " 1", "0.000000e+00"], [1, 1, 1, 1, 0]),
        (["None", "NA", "nan"], None),
        (["0", "1", "NA"], None),
        (["007", "7"], None),
        ([*"ab" * 6, "c", "d"], None),
        ([str(2**64), str(2**64 + 1)], None),
        ([" b", " a"], ["b", "a"]),
        (["é", "e\u0301", "e"], ["é", "é", "e"]),
    ],
)
def test_labels(read, labels, y):
    table = read(labelled(*labels))
    assert table.y.tolist() == (y or labels)
    assert table.classes == sorted(set(y or labels))


def test_a_class_that_looks_missing_is_pointed_out(read):
    assert "The label 'NA' is a class, and not a missing value." in read(labelled("NA", "EU")).notes


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["a", "b", " "], "Row 4, column 'y': the cell has no label"),
        (["bad", "Bad", "bad"], "Row 3, column 'y': 'Bad' differs from 'bad' in row 2"),
        (["bad", "bad", "bad "], "Row 4, column 'y': 'bad ' differs from 'bad'"),
        ([">50K", ">50K."], "only in case, spaces or punctuation"),
        (["0", "1", "?"], "Row 4, column 'y': '?' is a word among labels that are numbers"),
        (["1", "2,5"], "Row 3, column 'y': '2,5' is a measurement"),
        (["---", *"ab" * 5, "---"], "Row 2, column 'y': '---' is a label only at an end"),
        ([*"01" * 6, 6], "Row 14, column 'y': '6' is a label only at an end"),
        ([*"ab" * 6, "Gesamtergebnis"], "Row 14, column 'y': 'Gesamtergebnis' is a label only"),
        (["a", "a"], "has only the class 'a'"),
        (range(101), "101 distinct labels"),
        (range(2000), "2,000 distinct labels"),
    ],
)
def test_doubtful_labels_are_refused(refused, labels, message):
    refused(labelled(*labels), message)


def test_listed_classes_keep_their_order_and_settle_doubts(read, refused):
    assert read(labelled(1, 1), classes=["10", "1.0", "2"]).classes == [10, 1, 2]
    assert read(labelled("a", "A"), classes=["a", "A"]).y.tolist() == ["a", "A"]
    assert read(labelled("0,50", 1), classes=["0.5", "1"]).y.tolist() == ["0.5", "1"]
    refused(labelled("a", "c"), "Row 3, column 'y': 'c' is not among", classes=["a", "b"])
    refused(labelled(1, 2), "each once", classes=["1", "1.0", "2"])


def test_decisions_are_classes(read, refused):
    table = read("y,d\n1,1.0\n0,1.0\n", predicted="D")
    assert (table.predicted.tolist(), table.predicted.dtype) == ([1, 1], table.y.dtype)
    refused("y,d\n1,1\n0,2\n", "Row 3, column 'd': '2' is not among the classes", predicted="d")
    refused("y,d\n1,1\n0,\n", "Row 3, column 'd': the cell has no decision", predicted="d")


@pytest.mark.parametrize(
    ("classes", "names", "options", "owners"),
    [
        (["bad", "good"], ["p"], None, ["good"]),
        (["bad", "good"], ["p_bad"], None, ["bad"]),
        (["bad", "good"], ["probBad"], None, ["bad"]),
        (["bad", "good"], ["P(bad)"], None, ["bad"]),
        (["bad", "good"], ["Bad"], None, ["bad"]),
        (["bad", "good"], ["xgb_good"], None, ["good"]),
        (["bad", "good"], ["p_good"], ["BAD=p_good"], ["bad"]),
        (["bad", "good"], ["good", "bad"], None, ["good", "bad"]),
        (["bad", "good"], ["p0", "p1"], None, ["bad", "good"]),
        (["bad", "good"], ["u", "v"], ["good=u", "v"], ["good", "bad"]),
        (["not spam", "spam"], ["p_not_spam"], None, ["not spam"]),
        (["e", "p"], ["p_e"], None, ["e"]),
        ([0, 1], ["prob_0"], None, [0]),
        ([0, 1], ["p_0.0"], None, [0]),
        ([0, 1], ["p"], ["0.0=p"], [0]),
        ([0, 1], ["p_neg", "p_pos"], None, [0, 1]),
        ([-1, 1], ["p_-1"], None, [-1]),
        ([1, 2, 10], ["p1", "p10", "p2"], None, [1, 10, 2]),
        (["a", "b", "c"], ["p0", "p1", "p2"], None, ["a", "b", "c"]),
        ([0, 1], ["churn_score"], None, [1]),
        (["No", "Yes"], ["p_churn"], None, ["Yes"]),
        (["e", "p"], ["p_p", "p_e"], None, ["p", "e"]),
        (["<=50K", ">50K"], ["p"], ["<=50K=p"], ["<=50K"]),
        (["<=50K", ">50K"], ["p_<=50K"], None, ["<=50K"]),
        (["<=50K", ">50K"], ["<=50K"], ["<=50K=<=50K"], ["<=50K"]),
    ],
)
def test_each_column_goes_to_its_class(read, classes, names, options, owners):
    table = read(scored(classes, names), proba=options or names)
    assert [each["reading"] for each in table.columns[1:]] == [f"P({x})" for x in owners]
    given = dict(zip(owners, [0.2, 0.3, 0.5] if len(names) == 3 else [0.25, 0.75], strict=False))
    assert table.proba[0].tolist() == [given.get(label, 0.75) for label in classes]


@pytest.mark.parametrize(
    ("classes", "names"),
    [
        (["bad", "good"], ["prob_0"]),
        (["bad", "good"], ["xgb_bad"]),
        (["bad", "good"], ["pbad"]),
        (["bad", "good"], ["p_not_good"]),
        (["bad", "good"], ["p1", "p0"]),
        (["bad", "good"], ["p_good", "other"]),
        (["benign", "malignant"], ["p_ben"]),
        ([0, 1], ["p_negative"]),
        ([0, 1], ["p_pos", "p_neg"]),
        ([0, 1, 2], ["p1", "p2", "p3"]),
        ([0, 1], ["p_churn", "p_stay"]),
        ([1, 2], ["p_good"]),
        ([-1, 1], ["p-1"]),
        ([-1, 1], ["X.1"]),
        (["A", "D", "H"], ["home", "draw", "away"]),
        (["B", "M"], ["p_benign"]),
        (["F", "M"], ["p_female"]),
        (["e", "p"], ["p_edible"]),
        (["risky", "safe"], ["p_unsafe"]),
        (["no", "yes"], ["p_n"]),
        (["Class_1", "Class_2"], ["p_1"]),
        (["<=50K", ">50K"], ["p_le50k"]),
        (["Iris-setosa", "Iris-virginica"], ["virginica", "setosa"]),
    ],
)
def test_no_column_is_read_against_its_name(refused, classes, names):
    refused(scored(classes, names), "Give each as --proba CLASS=COLUMN", proba=names)


def test_probabilities_follow_the_sorted_classes_whatever_is_listed(read):
    table = read("y;b;c;a\na;20%;0,3;0,5\n", proba=["b", "c", "a"], classes=["c", "b", "a"])
    assert table.classes == ["c", "b", "a"]
    np.testing.assert_array_equal(table.proba, [[0.5, 0.2, 0.3]])


@pytest.mark.parametrize(
    ("row", "proba", "message"),
    [
        ("0.5,0.6", ["a=u", "b=v"], "Row 5, columns 'u', 'v': the probabilities total 1.1, not 1"),
        ("0.5,NA", ["a=u", "b=v"], "Row 5, column 'v': the probability is missing"),
        ("50,50", ["b=u"], "Row 5, column 'u': the probability is 50"),
        ("high,0", ["b=u"], "Row 5, column 'u': 'high' is not a number"),
        ("0,1", ["c=u"], "--proba names the class 'c'"),
        ("0,1", ["a=w"], "--proba is 'w'"),
        ("0,1", ["a=u", "a=v"], "gives a class twice"),
        ("0,1", ["a=u", "b=u"], "both name the column 'u'"),
    ],
)
def test_faulty_probabilities_are_located(refused, row, proba, message):
    refused(f"Title\ny,u,v\na,0.5,0.5\n\nb,{row}\n", message, proba=proba)


def test_a_stray_label_beside_probabilities_is_located(refused):
    text = "y,p\nbad,0.1\ngood,0.9\ngood,0.8\ngoood,0.7\nbad,0.2\n"
    refused(text, "Row 5, column 'y': 'goood' is the rarest", proba=["p"])


def test_more_than_two_classes_need_a_column_each(refused):
    refused(scored("abc", ["u", "v"]), "but there are 3 classes", proba=["u", "v"])
