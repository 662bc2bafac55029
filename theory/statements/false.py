"""Statements that look true and are not. Each has a claim that expects it to be refuted."""

from sympy import Eq, Limit, Max, Min, Rational, oo, symbols

from .._loss import conditional_risks
from .._statement import Statement
from . import histogram, plug_in
from ._notation import ROUNDING, probabilities, vector
from .least_squares import ACCURACY

N, n, P_hat, eta_bar, integral = symbols("N n P_hat eta_bar integral", real=True)
distance, averaged_distance = symbols("distance averaged_distance", real=True)
coarse, fine, risk, next_risk = symbols("coarse fine risk next_risk", real=True)
eta_hat, frequency, excess = symbols("eta_hat frequency excess", real=True)
limit_risk, bayes_risk = symbols("limit_risk bayes_risk", real=True)
p = vector("p", 3)

count_eq_n_times_frequency = Statement((), abs(N - n * P_hat) <= n * ROUNDING)

# `integral` is that of eta times the density over the cell.
unnormalised_cell_average = Statement((), Eq(eta_bar, integral))

averaging_preserves_distance = Statement((), Eq(averaged_distance, distance))

# A true middle class is never charged.
zero_row_risks = conditional_risks(p, loss=[[0, 1, 1], [0, 0, 0], [1, 1, 0]])
zero_row_loss_is_zero_one = Statement(
    assuming=(*probabilities(p), Eq(p[1], Max(*p))),
    conclusion=zero_row_risks[1] <= Min(zero_row_risks[0], zero_row_risks[2]),
)

# The approximation errors with M and with M + 1 cells.
bias_falls_with_cells = Statement((), fine <= coarse)

line_fit_eq_frequency = Statement((), abs(eta_hat - frequency) <= ACCURACY)

plug_in_constant_below_two = Statement(
    assuming=plug_in.excess_le_twice_error.assuming,
    conclusion=plug_in.excess <= Rational(199, 100) * abs(plug_in.eta - plug_in.eta_hat),
)

# The expected risks with n and with n + 1 points.
risk_falls_with_n = Statement((), next_risk <= risk)

# Consistency would need the excess risk, and so any lower bound on it, to tend to 0.
consistent_with_one_point_a_cell = Statement((), excess <= Rational(9, 100))
one_point_floor_vanishes = Statement((), Eq(Limit(histogram.one_point_floor, histogram.n, oo), 0))

one_neighbor_is_consistent = Statement((), Eq(limit_risk, bayes_risk))

least_squares_is_a_probability = Statement((), (eta_hat >= -ACCURACY) & (eta_hat <= 1 + ACCURACY))

# `limit_risk` is the risk of the fit to the whole distribution, which larger samples approach.
least_squares_is_consistent = Statement((), Eq(limit_risk, bayes_risk))

# Squared error on the codes 0, 1, 2 picks the code nearest to their mean.
mean_code = p[1] + 2 * p[2]
squared_error_on_codes_is_bayes = Statement(
    assuming=(*probabilities(p), abs(mean_code - 1) < Rational(1, 2)),
    conclusion=Eq(p[1], Max(*p)),
)
