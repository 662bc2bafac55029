"""The Coq theorems about each claim. Naming one here does not check it.

Those of Pointwise and Instances have the claim's own formulas for their statements. docs/trust.md
says how much of each claim is covered.
"""

THEOREMS: dict[str, tuple[str, ...]] = {
    "decision.risk_eq_mean_conditional_risk": ("Decision.risk_eq_mean_conditional_risk",),
    "decision.bayes_le_any_rule": (
        "Decision.bayes_le_any_rule",
        "Decision.bayes_le_any_randomised_rule",
        "Pointwise.decision_bayes_le_any_rule",
    ),
    "decision.argmin_eq_argmax": (
        "Decision.argmin_eq_argmax",
        "Pointwise.decision_argmin_eq_argmax",
    ),
    "decision.worked_example": ("Pointwise.decision_worked_example",),
    "decision.cost_threshold": ("Pointwise.decision_cost_threshold",),
    "plug_in.excess_eq_weighted_disagreement": (
        "PlugIn.excess_eq_weighted_disagreement",
        "Pointwise.plug_in_excess_eq_weighted_disagreement",
    ),
    "plug_in.margin_le_error": ("Pointwise.plug_in_margin_le_error",),
    "plug_in.excess_le_error_on_disagreement": (
        "PlugIn.excess_le_error_on_disagreement",
        "Pointwise.plug_in_excess_le_error_on_disagreement",
    ),
    "plug_in.excess_le_twice_error": (
        "PlugIn.excess_le_twice_error",
        "Pointwise.plug_in_excess_le_twice_error",
        "Instances.plug_in_mean_excess_le_twice_error",
    ),
    "plug_in.regret_le_loss_gap_times_error": (
        "PlugIn.regret_le_loss_gap_times_error",
        "PlugIn.excess_le_loss_gap_times_error",
        "Pointwise.plug_in_regret_le_loss_gap_times_error",
    ),
    "plug_in.excess_le_margin_bound": (
        "PlugIn.excess_le_margin_bound",
        "Pointwise.plug_in_excess_le_margin_bound",
    ),
    "binomial.mean": ("Binomial.mean", "Pointwise.binomial_mean", "Instances.binomial_mean_as_sum"),
    "binomial.variance": (
        "Binomial.variance",
        "Pointwise.binomial_variance",
        "Instances.binomial_variance_as_sum",
    ),
    "binomial.jensen": (
        "Binomial.jensen",
        "Pointwise.binomial_jensen",
        "Instances.binomial_jensen_as_sum",
    ),
    "binomial.variance_le_quarter": ("Pointwise.binomial_variance_le_quarter",),
    "binomial.few_points_le_chebyshev": (
        "Binomial.few_points_le_chebyshev",
        "Instances.binomial_few_points_le_chebyshev",
    ),
    "histogram.estimate_eq_frequency": (
        "Rational.estimate_eq_frequency",
        "Rational.predict_eq_bayes_decision",
    ),
    "histogram.counts_are_binomial": (
        "Histogram.counts_are_binomial",
        "Instances.histogram_counts_are_binomial",
    ),
    "histogram.error_le_estimation_plus_approximation": (
        "Histogram.error_le_estimation_plus_approximation",
        "Pointwise.histogram_error_le_estimation_plus_approximation",
    ),
    "histogram.conditional_error_le_jensen": ("Histogram.conditional_error_le_jensen",),
    "histogram.cell_error_le_split": ("Histogram.cell_error_le_split",),
    "histogram.estimation_error_le_root": (
        "Histogram.estimation_error_le_root",
        "Instances.histogram_estimation_error_le_root",
    ),
    "histogram.averaging_contracts": ("Approximation.averaging_contracts",),
    "histogram.approximation_error_le_holder": (
        "Grid.approximation_error_le_holder",
        "Instances.histogram_approximation_error_le_holder",
    ),
    "histogram.approximation_error_vanishes": ("Borel.approximation_error_vanishes",),
    "histogram.consistency": (
        "Consistency.excess_risk_le_holder",
        "Consistency.consistency",
        "Instances.histogram_consistency",
    ),
    "histogram.consistency_without_density_floor": (
        "Histogram.excess_risk_le",
        "Consistency.universal_consistency",
    ),
    "histogram.excess_le_rate": ("Consistency.excess_le_rate",),
    "neighbors.vote_eq_argmax": ("Neighbors.vote_eq_argmax", "Pointwise.neighbors_vote_eq_argmax"),
    "neighbors.cover_hart": (
        "Neighbors.cover_hart",
        "Neighbors.mean_cover_hart",
        "Pointwise.neighbors_cover_hart",
    ),
    "neighbors.limit_risk_le_bayes_plus_root": (
        "Neighbors.limit_risk_le_bayes_plus_root",
        "Pointwise.neighbors_limit_risk_le_bayes_plus_root",
    ),
    "least_squares.free_fit_eq_frequency": ("Pointwise.least_squares_free_fit_eq_frequency",),
    "false.zero_row_loss_is_zero_one": ("Pointwise.false_zero_row_loss_is_zero_one",),
    "false.plug_in_constant_below_two": ("Pointwise.false_plug_in_constant_below_two",),
    "false.risk_falls_with_n": ("Examples.risk_rises_with_n",),
    "false.squared_error_on_codes_is_bayes": ("Pointwise.false_squared_error_on_codes_is_bayes",),
}
