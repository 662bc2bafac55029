"""Keep SymPy from rewriting a remainder of a product of remainders, which 1.14 does wrongly.

It turns Mod(2*Mod(j, 3), 3) into 2*Mod(j, 3), and squares the inner Mod of Mod(4*Mod(j, 3), 12).
That happens as the formula is typed and leaves no trace, so it cannot be caught later.
"""

import sympy
from sympy.core.cache import clear_cache


def keep_nested_mod_as_typed() -> None:
    j = sympy.Dummy(integer=True)
    inner = sympy.Mod(j, 3)
    if sympy.Mod(2 * inner, 3).subs(j, 2) == 1 and sympy.Mod(4 * inner, 12).subs(j, 2) == 8:
        return
    rewrite = sympy.Mod.eval

    def evaluate(_: type, dividend: sympy.Expr, divisor: sympy.Expr) -> sympy.Expr | None:
        is_nested = dividend.is_Mul and any(isinstance(f, sympy.Mod) for f in dividend.args)
        return None if is_nested and not divisor.is_zero else rewrite(dividend, divisor)

    sympy.Mod.eval = classmethod(evaluate)
    clear_cache()
