"""What deciding from an estimate eta_hat costs, against deciding from eta.

Each statement is about one point x. Its ``mean_`` form is about its expectation over X, and its
``finite_`` form writes that out, for any distribution with a mass w[x] on each of n points.

Main statements: `excess_le_twice_error`, `regret_le_loss_gap_times_error`,
`excess_le_margin_bound`.
"""

from sympy import Add, And, Basic, Eq, Expr, IndexedBase, Max, Min, Ne, Piecewise, S, Sum, symbols

from .._bounds import margin_bound, plug_in_bound, regret_bound
from .._every import Every
from .._statement import Statement
from ._notation import (
    CLASS,
    CLASSES,
    POINT,
    POINTS,
    ROUNDING,
    dot,
    is_distribution,
    probabilities,
    vector,
    vectors,
)
from .least_squares import ACCURACY

eta, eta_hat, f, f_star, t = symbols("eta eta_hat f f_star t", real=True)
decision, bayes_decision = symbols("decision bayes_decision", real=True)
risk, bayes_risk, error = symbols("risk bayes_risk error", real=True)
disagreement, error_on_disagreement = symbols("disagreement error_on_disagreement", real=True)
regret, loss_gap, difference, p_k, q_k = symbols("regret loss_gap difference p_k q_k", real=True)
sup_error, C, beta = symbols("sup_error C beta", real=True)
expected_loss, conditional_risk, scale = symbols("expected_loss conditional_risk scale", real=True)
reference, score = symbols("reference score", real=True)

is_probability = (eta >= 0, eta <= 1)
# Either decision is allowed at eta_hat = 1/2, so the statements hold for both tie rules.
thresholds = (Eq(f, 1) & (eta_hat >= S.Half)) | (Eq(f, 0) & (eta_hat <= S.Half))
is_bayes = (Eq(f_star, 1) & (eta >= S.Half)) | (Eq(f_star, 0) & (eta < S.Half))
excess = f * (1 - eta) + (1 - f) * eta - Min(eta, 1 - eta)
disagrees = Piecewise((0, Eq(f, f_star)), (1, True))

predict_eq_bayes_decision = Statement((), Eq(decision, bayes_decision))

# `reference` is what the wrapped model is known to estimate.
estimate_eq_inner_estimate = Statement((), abs(eta_hat - reference) <= ACCURACY)

score_eq_minus_risk = Statement((), abs(score + risk) <= ACCURACY)

# `scale` is the same sum with every term taken positive, which is what rounding is relative to.
expected_loss_eq_conditional_risk = Statement(
    (), abs(expected_loss - conditional_risk) <= 4 * ROUNDING * scale
)

excess_eq_weighted_disagreement = Statement(
    assuming=(*is_probability, Eq(f, 0) | Eq(f, 1), is_bayes),
    conclusion=Eq(excess, abs(2 * eta - 1) * disagrees),
)
mean_excess_eq_weighted_disagreement = Statement((), Eq(risk - bayes_risk, disagreement))

margin_le_error = Statement(
    assuming=(*is_probability, thresholds, is_bayes, Ne(f, f_star)),
    conclusion=abs(eta - S.Half) <= abs(eta - eta_hat),
)

excess_le_error_on_disagreement = Statement(
    assuming=(*is_probability, thresholds, is_bayes),
    conclusion=excess <= plug_in_bound(abs(eta - eta_hat) * disagrees),
)
mean_excess_le_error_on_disagreement = Statement(
    (risk >= bayes_risk,), risk - bayes_risk <= plug_in_bound(error_on_disagreement)
)

excess_le_twice_error = Statement(
    assuming=(*is_probability, thresholds),
    conclusion=excess <= plug_in_bound(abs(eta - eta_hat)),
)
mean_excess_le_twice_error = Statement(
    (risk >= bayes_risk,), risk - bayes_risk <= plug_in_bound(error)
)

_w, _eta, _eta_hat, _f, _L, _p, _q = vectors("w eta eta_hat f L p q")
_x, _k = POINT, CLASS
_at_x = {eta: _eta[_x], eta_hat: _eta_hat[_x], f: _f[_x]}

finite_excess_le_twice_error = Statement(
    assuming=(
        *is_distribution(_w[_x], POINTS),
        Every(And(*is_probability).subs(_at_x), POINTS),
        Every(thresholds.subs(_at_x), POINTS),
    ),
    conclusion=Sum(_w[_x] * excess.subs(_at_x), POINTS)
    <= plug_in_bound(Sum(_w[_x] * abs(_eta[_x] - _eta_hat[_x]), POINTS)),
)


def _regret(a: Expr, b: Expr, p: Expr, q: Expr) -> tuple[Basic, Expr, Expr]:
    """That a is no worse than b under q, by gaps within the limit; its regret; and q's error."""
    d = _L[_k, a] - _L[_k, b]
    assumed = Every(abs(d) <= loss_gap, CLASSES) & (Sum(d * q, CLASSES) <= 0)
    return assumed, Sum(d * p, CLASSES), Sum(abs(p - q), CLASSES)


_a, _b = symbols("a b", integer=True)
_assumed, _lost, _error = _regret(_a, _b, _p[_k], _q[_k])
general_regret_le_loss_gap_times_error = Statement(
    _assumed.args, _lost <= regret_bound(loss_gap, _error)
)
_a, _b = (IndexedBase(each, integer=True)[_x] for each in "ab")
_assumed, _lost, _error = _regret(_a, _b, _p[_x, _k], _q[_x, _k])
finite_regret_le_loss_gap_times_error = Statement(
    assuming=(*is_distribution(_w[_x], POINTS), Every(_assumed, POINTS)),
    conclusion=Sum(_w[_x] * _lost, POINTS) <= regret_bound(loss_gap, Sum(_w[_x] * _error, POINTS)),
)


def regret_le_loss_gap_times_error(n_classes: int) -> Statement:
    """If decision a is no worse than b under q, then under p it loses little to b.

    d_k is L(k, a) - L(k, b), which is any real number, and so is q_k.

    Parameters
    ----------
    n_classes : int
        The number of classes, K.

    Returns
    -------
    Statement
        The inequality, in the symbols p_k, q_k and d_k.
    """
    p, q, d = (vector(letter, n_classes) for letter in "pqd")
    gap = Max(*map(abs, d), evaluate=False)
    distance = Add(*(abs(p[k] - q[k]) for k in range(n_classes)))
    return Statement((*probabilities(p), dot(d, q) <= 0), dot(d, p) <= regret_bound(gap, distance))


# Summing this over the classes gives the inequality above for every K.
term_le_loss_gap_times_error = Statement(
    assuming=(abs(difference) <= loss_gap,),
    conclusion=difference * (p_k - q_k) <= regret_bound(loss_gap, abs(p_k - q_k)),
)
# A counting rule decides from exact counts, and reports them rounded.
observed_regret_le_loss_gap_times_error = Statement(
    (), regret <= regret_bound(loss_gap, error + ROUNDING)
)

# A mistake needs eta within the error of 1/2, so only points with a small margin can cost.
excess_le_margin_bound = Statement(
    assuming=(*is_probability, thresholds, abs(eta - eta_hat) <= t),
    conclusion=excess <= Piecewise((plug_in_bound(t), abs(eta - S.Half) <= t), (0, True)),
)
# Under the margin condition: P(0 < |eta - 1/2| <= t) <= C t^beta for every t > 0.
mean_excess_le_margin_bound = Statement(
    assuming=(C >= 0, beta > 0, sup_error >= 0, risk >= bayes_risk),
    conclusion=risk - bayes_risk <= margin_bound(sup_error, C, beta),
)
