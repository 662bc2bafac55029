"""The built-in claims: the statements of `theory`, with their evidence, in the order reported."""

from importlib import import_module

from proofs_checks._claims.built_in import BuiltIn

# A claim's topic is the part of its name before the dot.
TOPICS = {
    "decision": "Decisions under a known posterior",
    "bayes_risk": "Bounds on the Bayes risk",
    "plug_in": "Deciding from an estimate",
    "surrogate": "Convex surrogate losses",
    "binomial": "The counts in a cell",
    "histogram": "The histogram rule",
    "neighbors": "Nearest neighbours",
    "least_squares": "Least squares",
    "assessment": "Limits from a sample alone",
    "truth": "Computed risks and posteriors",
    "bounds": "Formulas for the bounds",
    "false": "False statements",
}

# Each of these modules of `topics` has a tuple CLAIMS.
_MODULES = """
    decision.known_posterior decision.loss_readers bayes_risk plug_in.definition
    plug_in.inequalities surrogate binomial histogram.definition histogram.options
    histogram.estimation histogram.approximation histogram.consistency histogram.rates
    histogram.chernoff neighbors.definition neighbors.options neighbors.large_samples
    neighbors.many_features least_squares assessment truth.risks truth.cells truth.catalogue
    truth.samplers bounds false
"""
_LOADED = (import_module(f"{__name__}.topics.{name}") for name in _MODULES.split())

CLAIMS: tuple[BuiltIn, ...] = tuple(claim for module in _LOADED for claim in module.CLAIMS)
