import pickle
from fractions import Fraction

import numpy as np
import pytest
import sympy
from sympy import Eq, Rational, Sum, Symbol, binomial, exp, log, sqrt, symbols

from theory import Statement

x, y = symbols("x y", real=True)
n, j = symbols("n j", integer=True)


def test_a_float_in_a_formula_is_the_decimal_typed():
    assert Statement((), x <= 0.1).conclusion == (x <= Rational(1, 10))


@pytest.mark.parametrize(
    "number", [sympy.Float("0.24999999999999999999"), sympy.exp(-800.0), 1 / 3]
)
def test_a_float_of_many_digits_is_refused(number):
    with pytest.raises(ValueError, match="looks rounded"):
        Statement((), x <= number)


@pytest.mark.parametrize("text", ["1e400", "-1.5e-400", "0.123456789012", "0.0"])
def test_a_short_float_of_any_size_is_kept(text):
    assert Statement((), x <= sympy.Float(text)).conclusion.rhs == sympy.Rational(text)


def test_an_index_stays_within_its_declaration():
    i, size = sympy.symbols("i size", integer=True, positive=True)
    assert Statement((), sympy.Sum(x**i, (i, 1, size)) > 0).symbols == (size, x)
    for ends in [(0, size), (1, 3 - size)]:
        with pytest.raises(ValueError, match="may contradict its declaration"):
            Statement((), sympy.Sum(x**i, (i, *ends)) > 0)


def test_a_float_value_is_its_binary_value():
    statement = Statement((), x <= 0.1)
    assert statement.violated_at({x: 0.1}) == statement.conclusion
    assert statement.violated_at({x: np.float32(0.1)}) == statement.conclusion
    assert statement.violated_at({"x": Fraction(1, 10)}) is None


@pytest.mark.parametrize(
    ("assuming", "conclusion", "error", "message"),
    [
        ((), x == y, ValueError, r"Eq\(a, b\)"),
        ((x != 0,), x > 0, ValueError, r"Ne\(a, b\)"),
        ((), x + 1, TypeError, "not a SymPy formula"),
        ((), x, TypeError, "not a SymPy formula"),
        ((), "x > 0", TypeError, "not a SymPy formula"),
        ((), x <= 1 / 3, ValueError, "looks rounded"),
        ((), Symbol("p", prime=True) > 5, ValueError, "prime=True"),
        ((), Symbol("r", rational=True) ** 2 > 2, ValueError, "rational=True"),
        ((), Symbol("r", real=True, integer=False) > 2, ValueError, "integer=False"),
        ((Symbol("x") > 0,), x > 0, ValueError, "named x"),
        ((), sympy.MatrixSymbol("a", 1, 1)[0, 0] > 0, ValueError, "not a plain symbol"),
    ],
)
def test_what_cannot_be_checked_is_refused(assuming, conclusion, error, message):
    with pytest.raises(error, match=message):
        Statement(assuming, conclusion)


@pytest.mark.parametrize(
    ("declaration", "good", "bad"),
    [
        ({"integer": True}, -3, Rational(1, 2)),
        ({"positive": True}, Rational(1, 9), 0),
        ({"nonnegative": True}, 0, -1),
        ({"negative": True}, -1, 0),
        ({"nonpositive": True}, 0, 1),
        ({"nonzero": True}, -1, 0),
        ({"even": True}, -2, 3),
        ({"odd": True, "positive": True}, 3, 2),
    ],
)
def test_declarations_are_premises(declaration, good, bad):
    s = Symbol("s", **declaration)
    statement = pickle.loads(pickle.dumps(Statement((), s**2 + s < 100)))
    assert statement.violated_at({s: good}) is None
    assert statement.violated_at({s: bad}) in statement.premises


@pytest.mark.parametrize(
    ("formula", "value", "expected"),
    [
        (Eq(sqrt(x) + sqrt(3), sqrt(x + 3 + 2 * sqrt(3 * x))), 2, True),
        (sqrt(x) + sqrt(3) < sqrt(x + 3 + 2 * sqrt(3 * x)), 2, False),
        (sqrt(x**2 + 1) > x, 10**60, True),
        (exp(x) > 1 + x, Rational(1, 10**100), True),
        (exp(x) > 1 + x, 0, False),
        (Eq(log(6 * x), log(2) + log(3) + log(x)), 5, True),
        (Eq(sympy.floor(x**2), 2), sqrt(2), True),
        (Eq(x**5 - x, 1), sympy.CRootOf(y**5 - y - 1, 0), True),
        (sympy.Min(x, sympy.pi) < sympy.pi, Rational(355, 113), False),
        (x < sympy.oo, 7, True),
    ],
)
def test_close_comparisons_are_exact(formula, value, expected):
    assert (Statement((), formula).violated_at({x: value}) is None) == expected


@pytest.mark.parametrize("size", [-4, -1, 0, 1, 6])
def test_sums_and_products_follow_sympy(size):
    for series in (Sum(j**2 + x, (j, 1, n)), sympy.Product(j + x, (j, 1, n))):
        value = series.doit().subs({n: size, x: Rational(1, 3)})
        point = {n: size, x: Rational(1, 3), y: sympy.simplify(value)}
        assert Statement((), Eq(series, y)).violated_at(point) is None


def test_de_moivre_reference_value():
    deviation = Sum(binomial(n, j) * x**j * (1 - x) ** (n - j) * abs(j / n - x), (j, 0, n))
    point = {n: 30, x: Rational(1, 3), y: Rational(14001991843840, 205891132094649)}
    assert Statement((), Eq(deviation, y)).violated_at(point) is None


@pytest.mark.parametrize("formula", [1 / x > 0, sqrt(x - 1) >= y, log(x) < 1])
def test_an_undefined_formula_is_neither_true_nor_false(formula):
    with pytest.raises(ArithmeticError):
        Statement((), formula).violated_at({x: 0, y: 0})


def test_a_missing_or_unreal_value_is_named():
    with pytest.raises(ValueError, match="No value for y"):
        Statement((), x < y).violated_at({x: 0})
    with pytest.raises(ValueError, match="nan is not a finite"):
        Statement((), x < 1).violated_at({x: float("nan")})


def test_an_undefined_inner_sum_leaves_the_outer_index_alone():
    i, j = sympy.symbols("i j", integer=True)
    guard = (sympy.Sum(sympy.log(1 - i), (j, 1, 2)) > 0) | (i**3 + i**2 + abs(i) + abs(i + 5) > 0)
    total = sympy.Sum(sympy.Piecewise((i, guard), (0, True)), (i, 1, 3000))
    assert Statement((), sympy.Eq(total, 4_501_500, evaluate=False)).violated_at({}) is None


@pytest.mark.parametrize(("pick", "sign"), [(sympy.Max, 1), (sympy.Min, -1)], ids=["Max", "Min"])
def test_an_extreme_of_balls_that_touch_is_not_the_wrong_one(pick, sign):
    a, b = sympy.symbols("a b", real=True)
    true = Statement((), sign * pick(a, sign * sympy.exp(-b)) * (a + 1) > 0)
    assert true.violated_at({a: 0, b: 2**3000}) is None
    with pytest.raises(ArithmeticError, match="too large"):
        true.violated_at({a: 0, b: 3**30000})
