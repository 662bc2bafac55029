"""Replace the limits in a statement by their values, where SymPy's answer can be relied on.

Gruntz's algorithm is complete for functions built from arithmetic, exp and log. With a free
parameter SymPy answers for a generic value: it gives 0 for 1/((a - 1) n + 1), which is 1 at a = 1.
"""

import pickle

import sympy

from proofs_checks._engine.smtlib import UntranslatableError
from proofs_checks._engine.solvers import ask
from theory import Statement

_EXP_LOG = (sympy.Add, sympy.Mul, sympy.Pow, sympy.exp, sympy.log)
_LEAVES = (sympy.Symbol, sympy.Rational, sympy.NumberSymbol)


def without_limits(statement: Statement, seconds: float) -> Statement:
    """Return the statement with each limit evaluated, or raise UntranslatableError."""
    formulas = (*statement.assuming, statement.conclusion)
    limits = sympy.Tuple(*formulas).atoms(sympy.Limit)
    if not limits:
        return statement
    values = {limit: _evaluate(limit, seconds / len(limits)) for limit in limits}
    *assuming, conclusion = (_substitute(formula, values) for formula in formulas)
    return Statement(assuming, conclusion)


def _substitute(formula: sympy.Basic, values: dict[sympy.Limit, sympy.Expr]) -> sympy.Basic:
    if all(values[limit].is_finite for limit in formula.atoms(sympy.Limit)):
        with sympy.evaluate(False):  # a limit of 0 would cancel a factor that has no value
            return formula.xreplace(values)
    if formula.is_Relational and all(side in values or side.is_comparable for side in formula.args):
        return formula.xreplace(values)
    raise UntranslatableError(f"an infinite limit can only be compared with a number, in {formula}")


def _evaluate(limit: sympy.Limit, seconds: float) -> sympy.Expr:
    expression, variable, target, _ = limit.args
    if limit.free_symbols or target is not sympy.oo:
        raise UntranslatableError(f"{limit} is not a limit at oo in one symbol alone")
    n = sympy.Symbol("n", positive=True)
    expression = expression.xreplace({variable: n})
    for node in sympy.preorder_traversal(expression):
        if not isinstance(node, _EXP_LOG + _LEAVES):
            raise UntranslatableError(f"{limit} holds more than arithmetic, exp and log: {node}")
        needs_sign = isinstance(node, sympy.log) or (node.is_Pow and not node.exp.is_Integer)
        if needs_sign and not _eventually_positive(node.args[0], n, seconds):
            raise UntranslatableError(f"{node} is not shown to be real for large {variable}")
    return _limit(expression, n, seconds)


def _eventually_positive(expression: sympy.Expr, n: sympy.Symbol, seconds: float) -> bool:
    return bool(expression.is_positive or _limit(expression, n, seconds).is_extended_positive)


def _limit(expression: sympy.Expr, n: sympy.Symbol, seconds: float) -> sympy.Expr:
    answer = ask("sympy", pickle.dumps((expression, n)).hex(), seconds=seconds)
    if answer.verdict != "sat":
        raise UntranslatableError(f"SymPy found no limit of {expression}: {answer.reason}")
    value = pickle.loads(bytes.fromhex(answer.model["limit"]))
    if value.has(sympy.Limit, sympy.AccumBounds) or not value.is_extended_real:
        raise UntranslatableError(f"SymPy found no real limit of {expression}")
    return value
