"""Switch off the rules of SymPy 1.14 that are known to turn a false formula into a true one.

They act as a formula is typed and leave no trace, so they cannot be caught later. Each is switched
off only if this SymPy has the fault, and only so that SymPy leaves more formulas as they are.
"""

from collections.abc import Callable
from typing import Any

import sympy
from sympy.concrete import expr_with_limits
from sympy.concrete.expr_with_limits import ExprWithLimits
from sympy.core.cache import clear_cache
from sympy.functions.elementary import piecewise

from theory._every import Every


def switch_off_wrong_rules() -> None:
    j, even = sympy.Dummy(integer=True), sympy.Dummy(even=True)
    inner = sympy.Mod(j, 3)
    if sympy.Mod(2 * inner, 3).subs(j, 2) != 1 or sympy.Mod(4 * inner, 12).subs(j, 2) != 8:
        _keep_nested_mod()
    if sympy.binomial(j, 3).is_nonnegative is False:
        _doubt(sympy.binomial, "nonnegative", lambda binomial: True)
    if (even / 3).is_integer is False:
        _doubt(sympy.Mul, "integer", lambda product: any(each.is_even for each in product.args))
    if sympy.Integral(j, (j, 0, 1)).is_number:
        _keep_integrals_symbolic()
    if sympy.Product(0, (j, 1, even)).is_zero:
        for fact in ("zero", "nonnegative", "extended_nonnegative", "finite"):
            _doubt(sympy.Product, fact, _may_be_empty, verdict=True)
    count = sympy.Sum(sympy.Piecewise((1, j > even), (0, True)), (j, 0, 1))
    if sympy.Sum(count + 1, (even, 0, 1)).free_symbols:
        _keep_cases_inside()
    clear_cache()


def _may_be_empty(product: sympy.Product) -> bool:
    """Then it is 1 whatever its terms are, and backwards it divides by them."""
    return product.has_reversed_limits is not False


def _keep_cases_inside() -> None:
    """SymPy moves a Piecewise to the top of a term or a condition, even out of an inner sum.

    The inner index then escapes, or is captured by an outer one.
    """
    fold = piecewise.piecewise_fold

    def folded(formula: Any, evaluate: bool = True) -> Any:
        is_binding = isinstance(formula, sympy.Basic) and formula.has(ExprWithLimits, Every)
        return formula if is_binding else fold(formula, evaluate)

    piecewise.piecewise_fold = expr_with_limits.piecewise_fold = folded


def _keep_integrals_symbolic() -> None:
    """SymPy settles the sign of a number by evalf, whose quadrature can miss a whole peak.

    It takes the integral of exp(-(x - 100)**2) over the line to be at most 1. So an integral, or an
    infinite sum or product, no longer counts as a number. `evalf` still computes one.
    """

    def is_number(node: ExprWithLimits) -> bool:
        return not (node.free_symbols or node.has(sympy.Integral, sympy.oo, -sympy.oo))

    ExprWithLimits.is_number = property(is_number)


def _keep_nested_mod() -> None:
    rewrite = sympy.Mod.eval

    def evaluate(_: type, dividend: sympy.Expr, divisor: sympy.Expr) -> sympy.Expr | None:
        is_nested = dividend.is_Mul and any(isinstance(f, sympy.Mod) for f in dividend.args)
        return None if is_nested and not divisor.is_zero else rewrite(dividend, divisor)

    sympy.Mod.eval = classmethod(evaluate)


def _doubt(kind: Any, fact: str, is_doubtful: Callable[[Any], bool], verdict: bool = False) -> None:
    """Make SymPy answer "unknown" where it would give this verdict on a doubtful expression."""
    decide = kind._prop_handler[fact]

    def answer(expression: sympy.Expr) -> bool | None:
        found: bool | None = decide(expression)
        return None if found is verdict and is_doubtful(expression) else found

    kind._prop_handler[fact] = answer
    setattr(kind, f"_eval_is_{fact}", answer)
