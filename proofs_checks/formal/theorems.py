"""The Coq theorems behind each claim. Naming one here does not check it."""

THEOREMS: dict[str, tuple[str, ...]] = {
    "decision.risk_eq_mean_conditional_risk": ("Decision.risk_eq_mean_conditional_risk",),
    "decision.bayes_le_any_rule": (
        "Decision.bayes_le_any_rule",
        "Decision.bayes_le_any_randomised_rule",
        "Pointwise.bayes_le_any_rule",
    ),
    "decision.argmin_eq_argmax": ("Decision.argmin_eq_argmax", "Pointwise.argmin_eq_argmax"),
    "decision.worked_example": ("Pointwise.worked_example",),
    "decision.cost_threshold": ("Pointwise.cost_threshold",),
    "plug_in.excess_eq_weighted_disagreement": (
        "PlugIn.excess_eq_weighted_disagreement",
        "Pointwise.excess_eq_weighted_disagreement",
    ),
    "plug_in.margin_le_error": ("Pointwise.margin_le_error",),
    "plug_in.excess_le_error_on_disagreement": (
        "PlugIn.excess_le_error_on_disagreement",
        "Pointwise.excess_le_error_on_disagreement",
    ),
    "plug_in.excess_le_twice_error": (
        "PlugIn.excess_le_twice_error",
        "Pointwise.excess_le_twice_error",
    ),
}
