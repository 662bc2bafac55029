"""Claims about the binomial counts of a cell."""

import math
from fractions import Fraction

from hypothesis import strategies as st

from proofs_checks._claims.built_in import BuiltIn, Proof, Property, Values
from proofs_checks._claims.sources import nowak
from proofs_checks.strategies import probability_vectors
from theory.statements import binomial as statements

# A limit's time includes starting SymPy in a process of its own, which a busy machine draws out.
LIMIT_SECONDS = 120
CHANCES = probability_vectors(max_classes=2).map(lambda p: p[0])


def observe_values(_: None, case: Values) -> Values:
    """These statements sum over the counts themselves, so a case is already its values."""
    return case


@st.composite
def sparse_cells(draw: st.DrawFn) -> Values:
    """n, p and k with n p > k."""
    n, p = draw(st.integers(1, 300)), Fraction(draw(st.integers(1, 24)), 24)
    return {"n": n, "p": p, "k": draw(st.integers(0, math.ceil(n * p) - 1))}


_COUNTS = st.fixed_dictionaries({"k": st.integers(1, 40), "q": CHANCES})
_SCOPE = "binomial sums, k = 1..40"

CLAIMS = (
    BuiltIn(
        "binomial.mean",
        "If B is Binomial(k, q) then E B = k q. The formula is the base and the step of an "
        "induction on k, in which one more point adds 1 with probability q.",
        Proof(scope="base and step of the induction"),
        Property(_COUNTS, observe_values, statement=statements.mean_as_sum, scope=_SCOPE),
        coq={"Binomial.mean": "any k"},
        certified=True,
        instance="mean_as_sum",
        sources=[nowak("(21)")],
    ),
    BuiltIn(
        "binomial.variance",
        "Var B = k q (1 - q). The formula is the base and the step of an induction on k, with E "
        "B^2 in square_k.",
        Proof(scope="base and step of the induction"),
        Property(_COUNTS, observe_values, statement=statements.variance_as_sum, scope=_SCOPE),
        coq={"Binomial.variance": "any k"},
        certified=True,
        instance="variance_as_sum",
        sources=[nowak("(22)")],
    ),
    BuiltIn(
        "binomial.jensen",
        "E |B/k - q| <= sqrt(q (1 - q)/k), by Jensen's inequality. The formula is the case k = 2. "
        "Taking expectations in the lemma gives every k.",
        Proof(*map(statements.jensen, range(1, 4)), scope="k = 1..3"),
        Proof(statements.abs_le_tangent, scope="a parabola lies above |z|"),
        Property(_COUNTS, observe_values, statement=statements.jensen_as_sum, scope=_SCOPE),
        statement=statements.jensen(2),
        coq={"Binomial.jensen": "any k"},
        certified=True,
        instance="jensen_as_sum",
        sources=[nowak("(21)-(22)")],
    ),
    BuiltIn(
        "binomial.variance_le_quarter",
        "One label has variance at most 1/4.",
        Proof(scope="every q"),
        certified=True,
        sources=[nowak("(25)")],
    ),
    BuiltIn(
        "binomial.few_points_le_chebyshev",
        "A cell of probability p seldom holds few points: if n p > k then P(N <= k) <= n p/(n p - "
        "k)^2. The bound tends to 0 as n p grows, as it does when p >= c/M and n/M grows.",
        Proof(
            statements.chebyshev_le_epsilon,
            statements.chebyshev_vanishes,
            scope="the bound tends to 0",
            timeout=LIMIT_SECONDS,
        ),
        Property(sparse_cells(), observe_values, scope="binomial sums, n = 1..300"),
        coq={"Binomial.few_points_le_chebyshev": "any n"},
        instance="few_points_le_chebyshev",
        sources=[nowak("before (26)")],
    ),
)
