"""Decisions under a known posterior p.

Main statements: `general_bayes_le_any_rule`, `general_argmin_eq_argmax`, `cost_threshold`. A
``general_`` statement is about any number of classes, and the function of its name writes out one.
"""

from itertools import permutations

from sympy import And, Eq, Equivalent, Implies, KroneckerDelta, Le, Min, Rational, Sum, symbols

from .. import _bounds
from .._every import Every
from .._statement import Statement
from ._notation import (
    CLASS,
    CLASSES,
    dot,
    is_class,
    is_distribution,
    is_greatest,
    is_least,
    probabilities,
    vector,
    vectors,
    zero_one_risks,
)

risk, mean_conditional_risk, bayes_risk = symbols(
    "risk mean_conditional_risk bayes_risk", real=True
)
eta, a, b, f, tie = symbols("eta a b f tie", real=True)
chosen, posterior, largest = symbols("chosen posterior largest", real=True)

risk_eq_mean_conditional_risk = Statement((), Eq(risk, mean_conditional_risk))

_p, _r, _w = vectors("p r w")
(_i, _j), _k = symbols("i j", integer=True), CLASS
_rivals = (_i, *CLASSES[1:])
_own_risk, _rival_risk = (Sum((1 - KroneckerDelta(x, _k)) * _p[_k], CLASSES) for x in (_j, _i))

general_bayes_le_any_rule = Statement(
    assuming=(*is_distribution(_w[_k]), *is_class(_j), Every(_r[_j] <= _r[_k], CLASSES)),
    conclusion=_r[_j] <= Sum(_w[_k] * _r[_k], CLASSES),
)
general_argmin_eq_argmax = Statement(
    assuming=(*is_distribution(_p[_k]), *is_class(_j)),
    conclusion=Equivalent(
        Every(_own_risk <= _rival_risk, _rivals), Every(_p[_j] >= _p[_i], _rivals)
    ),
)


def bayes_le_any_rule(n_classes: int) -> Statement:
    """No rule that picks class k with probability w_k beats the least conditional risk.

    The conditional risks r_k are any real numbers, which covers every loss and posterior.

    Parameters
    ----------
    n_classes : int
        The number of classes, K.

    Returns
    -------
    Statement
        The inequality, in the symbols r_k and w_k.
    """
    r, w = vector("r", n_classes), vector("w", n_classes)
    return Statement(probabilities(w), Min(*r, evaluate=False) <= dot(w, r))


bayes_risk_le_risk = Statement((), bayes_risk <= risk)


def argmin_eq_argmax(n_classes: int) -> Statement:
    """Under the 0-1 loss a class has least risk exactly when it has greatest probability.

    Parameters
    ----------
    n_classes : int
        The number of classes, K.

    Returns
    -------
    Statement
        One equivalence for each class, in the symbols p_k.
    """
    p = vector("p", n_classes)
    risks = zero_one_risks(p)
    agreements = (Equivalent(is_least(risks, j), is_greatest(p, j)) for j in range(n_classes))
    return Statement(probabilities(p), And(*agreements))


def risks_reverse_posterior(n_classes: int) -> Statement:
    """The 0-1 risks rank every pair of classes in the reverse order of p.

    Parameters
    ----------
    n_classes : int
        The number of classes, K.

    Returns
    -------
    Statement
        One equivalence for each ordered pair of classes.
    """
    p = vector("p", n_classes)
    pairs = permutations(zip(p, zero_one_risks(p), strict=True), 2)
    agreements = (Equivalent(Le(r, s, evaluate=False), u >= v) for (u, r), (v, s) in pairs)
    return Statement((), And(*agreements))


# Of one class: `chosen` is 1 if it is among the Bayes decisions, and 0 if not.
chosen_iff_likeliest = Statement(
    (posterior <= largest,), Equivalent(Eq(chosen, 1), Eq(posterior, largest))
)
decision_is_likeliest = Statement((), Eq(posterior, largest))

p, r = vector("p", 3), vector("r", 3)
worked_example = Statement(
    assuming=(
        *(Eq(p_k, Rational(fifths, 5)) for p_k, fifths in zip(p, (3, 1, 1), strict=True)),
        *(Eq(r_k, cost) for r_k, cost in zip(r, zero_one_risks(p), strict=True)),
    ),
    conclusion=Eq(r[0], Rational(2, 5)) & Eq(r[1], Rational(4, 5)) & Eq(r[2], Rational(4, 5)),
)

# A false 1 costs a, and a false 0 costs b.
costs = (a > 0, b > 0, eta >= 0, eta <= 1)
threshold = _bounds.cost_threshold(a, b)
cost_threshold = Statement(costs, Equivalent(a * (1 - eta) <= b * eta, eta >= threshold))

decision_follows_threshold = Statement(
    assuming=costs,
    conclusion=And(
        Implies(eta > threshold, Eq(f, 1)),
        Implies(eta < threshold, Eq(f, 0)),
        Implies(Eq(eta, threshold), Eq(f, tie)),
    ),
)
