"""Limits on the Bayes risk from a sample alone, and abstaining at a cost.

That a limit seldom errs is a statement about every sample, which no prover here can take. So it is
tested, and the steps of its proof that are about finite sums are lemmas. L[k, a] is the loss of
deciding a when the class is k.

Main statements: `floor_le_bayes_risk`, `bayes_risk_le_ceiling`, `general_chow_le_any_rule`.
"""

from sympy import Eq, Expr, IndexedBase, Max, Piecewise, Sum, symbols

from .._every import Every
from .._statement import Statement
from ._notation import CLASS, CLASSES, POINT, POINTS, is_class, is_distribution, vectors

chance, alpha = symbols("chance alpha", real=True)
s, u, h, t, m, stake, cost, v = symbols("s u h t m stake cost v", real=True)

# `chance` is the probability, over samples, that the limit is on the wrong side of the truth.
floor_le_bayes_risk = bayes_risk_le_ceiling = saving_le_excess = Statement((), chance <= alpha)
# A limit that says nothing never errs, so the worst distribution has to use some of alpha.
limit_is_not_idle = Statement((), chance >= alpha / 5)

_N, _L, _r, _w, _u = vectors("N L r w u")
(_a, _j), _k, _x = symbols("a j", integer=True), CLASS, POINT
_best, _rule = (IndexedBase(each, integer=True)[_x] for each in "bf")


def _lost(decision: Expr) -> Expr:
    return Sum(_N[_x, _k] * _L[_k, decision], CLASSES)


# N[x, k] is the count of class k at x, for the floor, or its probability, for the ceiling.
finite_best_le_any_rule = Statement(
    assuming=(
        Every(Every(_lost(_best) <= _lost(_a), (_a, *CLASSES[1:])), POINTS),
        *(Every(each, POINTS) for each in is_class(_rule)),
    ),
    conclusion=Sum(_lost(_best), POINTS) <= Sum(_lost(_rule), POINTS),
)

# To replace a loss u by a coin with mean u can only raise the mean excess of a total over h.
hinge_le_coin = Statement(
    (u >= 0, u <= 1), Max(s + u - h, 0) <= (1 - u) * Max(s - h, 0) + u * Max(s + 1 - h, 0)
)
tail_le_hinge = Statement((t > 0,), Piecewise((1, s > h + t), (0, True)) <= Max(s - h, 0) / t)

# A stake on a gain u[x], whose mean is at most m, does not raise the mean wealth.
finite_bet_le_one = Statement(
    assuming=(
        *is_distribution(_w[_x], POINTS),
        Sum(_w[_x] * _u[_x], POINTS) <= m,
        m > 0,
        stake >= 0,
    ),
    conclusion=Sum(_w[_x] * (1 - stake + stake * _u[_x] / m), POINTS) <= 1,
)

# r[k] is the expected loss of deciding k. Another rule abstains with probability v.
general_chow_le_any_rule = Statement(
    assuming=(
        *is_class(_j),
        Every(_r[_j] <= _r[_k], CLASSES),
        Every(_w[_k] >= 0, CLASSES),
        v >= 0,
        Eq(v + Sum(_w[_k], CLASSES), 1),
    ),
    conclusion=Piecewise((cost, cost < _r[_j]), (_r[_j], True))
    <= v * cost + Sum(_w[_k] * _r[_k], CLASSES),
)
