from fractions import Fraction as F
from functools import cache

import pytest

from proofs_checks import collect, verify
from proofs_checks._claims.observing.refutations import Lemma

CLAIMS = {claim.name: claim for claim in collect()}

# P: a proof. H: an exact property. C: it runs the real estimators. S: statistical.
# R: it also runs on the real data.
EVIDENCE = {
    "decision.risk_eq_mean_conditional_risk": "HR",
    "decision.bayes_le_any_rule": "PHR",
    "decision.argmin_eq_argmax": "PHCR",
    "decision.worked_example": "P",
    "decision.cost_threshold": "PHCR",
    "decision.loss_eq_estimators_loss": "HC",
    "bayes_risk.le_bhattacharyya": "PH",
    "bayes_risk.le_chernoff": "PH",
    "bayes_risk.le_hellman_raviv": "PH",
    "bayes_risk.ge_fano": "PH",
    "plug_in.predict_eq_bayes_decision": "HCR",
    "plug_in.excess_eq_weighted_disagreement": "PHR",
    "plug_in.margin_le_error": "PHR",
    "plug_in.excess_le_error_on_disagreement": "PHCR",
    "plug_in.excess_le_twice_error": "PHCR",
    "plug_in.regret_le_loss_gap_times_error": "PHCR",
    "plug_in.excess_le_margin_bound": "PHCR",
    "surrogate.excess_le_hinge": "PH",
    "surrogate.excess_le_squared": "PH",
    "surrogate.excess_le_exponential": "PH",
    "surrogate.excess_le_logistic": "PH",
    "binomial.mean": "PH",
    "binomial.variance": "PH",
    "binomial.jensen": "PH",
    "binomial.variance_le_quarter": "P",
    "binomial.few_points_le_chebyshev": "PH",
    "histogram.estimate_eq_frequency": "HC",
    "histogram.counts_are_binomial": "H",
    "histogram.bins_by_feature_eq_frequency": "HC",
    "histogram.loo_eq_refits": "HC",
    "histogram.weights_add_exactly": "HC",
    "histogram.error_le_estimation_plus_approximation": "PHC",
    "histogram.conditional_error_le_jensen": "HC",
    "histogram.cell_error_le_split": "HC",
    "histogram.estimation_error_le_root": "PH",
    "histogram.averaging_contracts": "H",
    "histogram.approximation_error_le_holder": "H",
    "histogram.approximation_error_vanishes": "H",
    "histogram.risk_eq_enumeration": "HC",
    "histogram.consistency": "PHCS",
    "histogram.consistency_without_density_floor": "HC",
    "histogram.excess_le_rate": "PHCS",
    "histogram.vote_le_chernoff": "HC",
    "histogram.excess_le_chernoff": "HC",
    "neighbors.estimate_eq_frequency": "HC",
    "neighbors.vote_eq_argmax": "PHC",
    "neighbors.estimate_eq_weighted_frequency": "HC",
    "neighbors.kneighbors_eq_sorted_rows": "HC",
    "neighbors.loo_eq_refits": "HC",
    "neighbors.cover_hart": "PH",
    "neighbors.limit_risk_le_bayes_plus_root": "PHC",
    "neighbors.limit_risk_eq_enumeration": "HCS",
    "neighbors.consistency": "HCS",
    "least_squares.solves_normal_equations": "HC",
    "least_squares.free_fit_eq_frequency": "PHC",
    "assessment.floor_le_bayes_risk": "PH",
    "assessment.bayes_risk_le_ceiling": "PH",
    "assessment.saving_le_excess": "H",
    "assessment.chow_le_any_rule": "PH",
}

COUNTEREXAMPLES = {
    "count_eq_n_times_frequency": {"N": 1, "n": 1, "P_hat": 0},
    "unnormalised_cell_average": {"eta_bar": 1, "integral": F(1, 2)},
    "averaging_preserves_distance": {"averaged_distance": 0, "distance": F(1, 2)},
    "zero_row_loss_is_zero_one": {"p_0": F(1, 5), "p_1": F(3, 5), "p_2": F(1, 5)},
    "bias_falls_with_cells": {"coarse": 0, "fine": F(1, 6)},
    "line_fit_eq_frequency": {"eta_hat": F(3, 7), "frequency": F(3, 5)},
    "plug_in_constant_below_two": {"eta": 0, "eta_hat": F(1, 2)},
    "risk_falls_with_n": {"risk": F(54, 125), "next_risk": F(294, 625)},
    "one_neighbor_is_consistent": {"limit_risk": F(1, 3), "bayes_risk": F(1, 4)},
    "least_squares_is_a_probability": {"eta_hat": F(-1, 6)},
    "least_squares_is_consistent": {"limit_risk": F(1, 3), "bayes_risk": 0},
    "squared_error_on_codes_is_bayes": {"p_0": F(2, 5), "p_1": F(1, 5), "p_2": F(2, 5)},
}


@cache
def report(name):
    return verify(CLAIMS[name])


@pytest.mark.parametrize("name", CLAIMS)
def test_claim(name):
    report(name).raise_for_status()
    (result,) = report(name).results
    assert (result.status == "refuted") == name.startswith("false.")
    for piece, outcome in zip(CLAIMS[name].evidence, result.evidence, strict=True):
        holds = result.status != "refuted" or isinstance(piece, Lemma)
        assert outcome.status in (("proved", "passed") if holds else ("refuted",))


@pytest.mark.parametrize(("name", "letters"), EVIDENCE.items())
def test_a_claim_has_its_evidence(name, letters):
    claim = CLAIMS[name]
    kinds = {piece.kind for piece in claim.evidence}
    present = {
        "P": "proof" in kinds,
        "H": "property" in kinds,
        "C": claim.subject is not None,
        "S": "statistical" in kinds,
        "R": any("iris" in piece.scope for piece in claim.evidence),
    }
    assert [letter for letter in letters if not present[letter]] == []


@pytest.mark.parametrize(("name", "expected"), COUNTEREXAMPLES.items())
def test_a_false_claim_gives_the_known_counterexample(name, expected):
    found = report(f"false.{name}").results[0].counterexample
    for symbol, value in expected.items():
        assert float(found[symbol]) == pytest.approx(float(value), abs=1e-14)


@pytest.mark.parametrize("claim", CLAIMS.values(), ids=str)
def test_a_claim_has_a_formula_a_description_and_scopes(claim):
    assert claim.description.endswith(".")
    # SymPy may simplify a formula to True, and then nothing is left to prove or to test.
    assert claim.statement.conclusion.free_symbols
    assert all(piece.scope for piece in claim.evidence)
