"""A statement: assumptions and a conclusion, written once in SymPy."""

import pickle
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import sympy
from sympy.logic.boolalg import Boolean

from theory._entries import entries_given
from theory._evaluation import Evaluator, as_exact
from theory._every import Every
from theory._isolation import dumps
from theory._printing import all_digits, as_text
from theory._size_limits import check_size
from theory._sympy_faults import switch_off_wrong_rules
from theory._trees import with_args
from theory._vectors import BINDERS, free, indices_in, ranks_in

switch_off_wrong_rules()

# SymPy simplifies by a symbol's assumptions, so every checker has to see them as formulas.
_SIGNS = {
    "zero": sympy.Eq,
    "positive": sympy.Gt,
    "negative": sympy.Lt,
    "nonnegative": sympy.Ge,
    "nonpositive": sympy.Le,
    "nonzero": sympy.Ne,
}
_TYPED_DIGITS = 12


@dataclass(frozen=True, init=False, repr=False)
class Statement:
    """For all real values of the symbols that meet the assumptions, the conclusion holds.

    A symbol may be declared integer, even, odd, positive, negative, nonnegative, nonpositive, zero
    or nonzero. So may a vector, which is an `IndexedBase`: it has a number at every integer index,
    and only `Every` or its declaration limits them. A float in a formula means the decimal typed.

    Parameters
    ----------
    assuming : SymPy formula, or an iterable of them
        The assumptions, such as ``(q >= 0, q <= 1)``.
    conclusion : SymPy formula
        What follows from them. Write an equation as ``Eq(a, b)``.

    Raises
    ------
    TypeError
        If an assumption or the conclusion is not a SymPy formula.
    ValueError
        If a formula is Python's True or False, a float looks rounded, a symbol has another kind of
        declaration, two symbols share a name, or a symbol in an index is not declared integer. Also
        past the limits of size: 100 levels of nesting, 50,000 parts, 100,000 digits in a number,
        and 10^100 for a constant's exponent.

    Examples
    --------
    >>> from sympy import Rational, symbols
    >>> q = symbols("q", real=True)
    >>> statement = Statement((q >= 0, q <= 1), q * (1 - q) <= Rational(1, 5))
    >>> statement.violated_at({q: Rational(1, 2)})
    q*(1 - q) <= 1/5
    >>> statement.violated_at({q: 0}) is None
    True
    """

    assuming: tuple[Boolean, ...]
    conclusion: Boolean

    def __init__(self, assuming: Iterable[Boolean] | Boolean, conclusion: Boolean) -> None:
        parts = tuple(assuming) if isinstance(assuming, Iterable) else (assuming,)
        check_size(each for each in (*parts, conclusion) if isinstance(each, sympy.Basic))
        object.__setattr__(self, "assuming", tuple(map(_as_formula, parts)))
        object.__setattr__(self, "conclusion", _as_formula(conclusion))
        for symbol in (*self._vectors, *self.symbols):
            _check_declaration(symbol)
        for series in self._formulas.atoms(*BINDERS):
            for index, first, last in series.limits:
                _check_index(index, first, first if isinstance(series, Every) else last)
        names = [symbol.name for symbol in (*self.symbols, *self._vectors)]
        names += [name for name in names for each in self._vectors if indices_in(name, each)]
        for name, count in Counter(names).items():
            if count > 1:
                raise ValueError(
                    f"{count} different symbols are named {name}, with different assumptions. "
                    "Declare it once and use that symbol throughout."
                )

    @cached_property
    def symbols(self) -> tuple[sympy.Symbol, ...]:
        """The free symbols that stand for numbers, sorted by name. Vectors are not among them."""
        return tuple(sorted(free(self._formulas), key=str))

    @cached_property
    def _formulas(self) -> sympy.Tuple:
        return sympy.Tuple(*self.assuming, self.conclusion)

    @cached_property
    def _is_indexed(self) -> bool:
        return bool(self._formulas.has(sympy.IndexedBase, Every))

    @cached_property
    def _vectors(self) -> dict[sympy.IndexedBase, int]:
        """Each vector, with its number of indices."""
        return ranks_in(self._formulas) if self._is_indexed else {}

    @cached_property
    def premises(self) -> tuple[Boolean, ...]:
        """What the symbols' declarations say, as formulas, and then the assumptions."""
        declared = [formula for symbol in self.symbols for formula in _declared(symbol)]
        for vector, rank in self._vectors.items():
            indices = sympy.symbols(f"k:{rank}" if rank > 1 else "k,", integer=True)
            ranges = [(index, -sympy.oo, sympy.oo) for index in indices]
            declared += [Every(each, *ranges) for each in _declared(vector[indices])]
        return (*declared, *(each for each in self.assuming if each is not sympy.true))

    @all_digits()
    def violated_at(self, values: Mapping[Any, Any]) -> Boolean | None:
        """Find the part of the statement that is false at a point. Nothing is rounded.

        Parameters
        ----------
        values : mapping
            A number for each symbol, keyed by the symbol or by its name. A float counts at its
            exact binary value. A vector takes a list of just the entries that the statement's
            ranges read, in their order. It also takes a dict by index, or one key for each entry,
            such as ``"p[1]"``.

        Returns
        -------
        SymPy formula or None
            The first of `premises` that is false, or else the conclusion if that is false, or else
            None.

        Raises
        ------
        ArithmeticError
            If a formula is undefined at the point, or two sides can neither be told apart nor shown
            equal.
        ValueError
            If a value is missing or is not a finite real number, or a list has another length.
        """
        point = {symbol: as_exact(value) for symbol, value in self._pick(values).items()}
        failure: ArithmeticError | None = None
        for premise in self.premises:
            try:
                if not Evaluator(point).holds(premise):
                    return premise
            except ArithmeticError as error:  # a later premise may yet rule the point out
                failure = failure or error
        if failure:
            raise failure
        return None if Evaluator(point).holds(self.conclusion) else self.conclusion

    def _pick(self, values: Mapping[Any, Any]) -> dict[sympy.Symbol, Any]:
        named = {getattr(key, "name", key): value for key, value in values.items()}
        if missing := [symbol.name for symbol in self.symbols if symbol.name not in named]:
            raise ValueError(f"No value for {', '.join(missing)}. Give one for each symbol.")
        picked = {symbol: named[symbol.name] for symbol in self.symbols}
        for vector, rank in self._vectors.items():
            picked |= entries_given(vector, rank, self._formulas, named)
        return picked

    def __str__(self) -> str:
        premises, conclusion = ", ".join(map(_as_text, self.premises)), as_text(self.conclusion)
        return f"if {premises} then {conclusion}" if premises else conclusion

    @all_digits()
    def __repr__(self) -> str:
        return f"Statement(assuming={self.assuming}, conclusion={self.conclusion})"

    def __reduce__(self) -> tuple[Any, ...]:
        # SymPy's own pickles would evaluate the formulas again.
        return _reopen, (type(self), dumps((self.assuming, self.conclusion)))

    @all_digits()
    def _latex(self, printer: Any) -> str:
        premises = r",\; ".join(map(printer._print, self.premises))
        conclusion = printer._print(self.conclusion)
        return rf"{premises} \;\Longrightarrow\; {conclusion}" if premises else conclusion

    def _repr_latex_(self) -> str:
        return f"${sympy.latex(self)}$"


def _reopen(kind: type[Statement], formulas: bytes) -> Statement:
    return kind(*pickle.loads(formulas))


def _as_formula(part: object) -> Boolean:
    if isinstance(part, bool):
        raise ValueError(
            f"A formula is Python's {part}, which is what == and != give. "
            "Write Eq(a, b) or Ne(a, b), and join formulas with & and |."
        )
    if not isinstance(part, Boolean) or isinstance(part, sympy.Symbol):
        raise TypeError(f"{part!r} is not a SymPy formula. Give a relation, such as x <= 1.")
    return _plain(part)


def _plain(node: sympy.Basic) -> sympy.Basic:
    """Write floats as rationals and intervals as relations. What was unevaluated stays so."""
    if isinstance(node, sympy.Float):
        return _as_typed(node)
    if not node.has(sympy.Float, sympy.Interval):
        return node
    args = tuple(map(_plain, node.args))
    if isinstance(node, sympy.Contains) and isinstance(args[1], sympy.Interval):
        return args[1].as_relational(args[0])
    is_evaluated = not node.is_Relational and node.func(*node.args) == node
    return node.func(*args) if is_evaluated else with_args(node, args)


def _as_typed(number: sympy.Float) -> sympy.Rational:
    typed = str(number.evalf(_TYPED_DIGITS))
    if not (sympy.Float(typed, precision=max(53, number._prec)) - number).is_zero:
        raise ValueError(
            f"The float {number} looks rounded, and a statement is checked exactly. "
            "Write the number that you mean with Rational, such as Rational(1, 3)."
        )
    return sympy.Rational(typed)


def _flags(symbol: sympy.Symbol) -> dict[str, bool]:
    names = ("integer", "even", "odd", *_SIGNS)
    return {name: True for name in names if getattr(symbol, f"is_{name}")}


def _check_declaration(symbol: sympy.Basic) -> None:
    if not isinstance(symbol, sympy.Symbol | sympy.IndexedBase):
        raise ValueError(f"{symbol} is not a plain symbol. Give each number a Symbol of its own.")
    understood = sympy.Symbol("x", real=True, **_flags(symbol)).assumptions0
    extra = [f"{k}={v}" for k, v in symbol.assumptions0.items() if understood.get(k) != v]
    if extra:
        raise ValueError(
            f"The symbol {symbol} is declared with {', '.join(sorted(extra))}, which no checker "
            "can see. Declare it real or integer, with a sign, and put the rest in `assuming`."
        )


def _check_index(index: sympy.Symbol, first: sympy.Expr, last: sympy.Expr) -> None:
    # A range that runs backwards starts at last + 1.
    signs = {
        sign: True
        for sign in ("positive", "nonnegative")
        if all(getattr(end, f"is_extended_{sign}") for end in (first, last + 1))
    }
    known = sympy.Symbol("i", integer=True, **signs).assumptions0
    if not index.assumptions0.items() <= known.items():
        raise ValueError(
            f"The index {index} runs from {first} to {last}, which may contradict its declaration, "
            f'and SymPy simplifies by that. Declare it as Symbol("{index}", integer=True).'
        )


def _declared(symbol: sympy.Symbol | sympy.Indexed) -> list[Boolean]:
    flags = _flags(symbol)
    formulas = [_SIGNS[name](symbol, 0, evaluate=False) for name in _SIGNS if name in flags][:1]
    if "integer" in flags:
        formulas.insert(0, sympy.Contains(symbol, sympy.S.Integers, evaluate=False))
    if "even" in flags or "odd" in flags:
        remainder = sympy.Mod(symbol, 2, evaluate=False)
        formulas.append(sympy.Eq(remainder, int("odd" in flags), evaluate=False))
    return formulas


def _as_text(premise: Boolean) -> str:
    if isinstance(premise, sympy.Contains) and premise.args[1] is sympy.S.Integers:
        return f"{premise.args[0]} integer"
    return as_text(premise)
