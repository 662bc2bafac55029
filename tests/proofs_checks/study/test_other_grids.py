"""The histogram's theory is for one number of bins, the same in every run. Other grids get none."""

import warnings

import matplotlib.pyplot as plt
import numpy as np
import pytest
from sklearn.base import clone

from estimators import HistogramClassifier
from proofs_checks import audit, plots, study
from theory import named

LINEAR = named("linear")


@pytest.fixture(params=["loo", [3], np.array([3])], ids=repr)
def rule(request):
    return HistogramClassifier(request.param, bounds=(0, 1), classes=[0, 1])


def test_a_study_scores_them_at_test_points_and_caches_that(rule, tmp_path):
    def stored():
        return {path: path.stat().st_mtime_ns for path in tmp_path.glob("*/*")}

    first = study({"rule": rule}, LINEAR, [30, 90], repeats=3, cache=tmp_path)
    for row in first.rows:
        assert [row[key] for key in ("exact", "envelope", "sharp_envelope", "n_bins")] == [None] * 4
        assert "test points" in row["method"]
    before = stored()
    assert study({"rule": rule}, LINEAR, [30, 90], repeats=3, cache=tmp_path).rows == first.rows
    assert (len(before), stored()) == (6, before)
    first.plot()
    plots.posterior(LINEAR, rule.fit(*LINEAR.sample(90, rng=0)))
    plt.close("all")


def test_their_estimated_risk_is_that_of_their_cells(rule):
    sample = LINEAR.sample(300, rng=0)
    n_bins = int(np.max(rule.fit(*sample).n_bins_))
    exact = LINEAR.estimate_risk(clone(rule).set_params(n_bins=n_bins).fit(*sample))
    estimate = LINEAR.estimate_risk(rule, rng=0)
    assert (estimate.method, exact.method) == ("monte carlo", "quadrature")
    assert estimate.value == pytest.approx(exact.value, abs=2e-3)
    # Another setting does not change the fitted grid.
    changed = LINEAR.estimate_risk(rule.set_params(n_bins=n_bins + 1), rng=0)
    assert changed in (estimate, exact)


def test_an_audit_finds_no_fault(rule):
    audit(rule.set_params(classes=None), sizes=[30, 60]).raise_for_status()


@pytest.mark.parametrize("n_jobs", [None, 2])
@pytest.mark.filterwarnings("error:Most training rows")
def test_a_study_of_too_fine_a_grid_is_quiet(n_jobs, capfd):
    rules = {"fine": HistogramClassifier(1000, bounds=(0, 1))}
    (row,) = study(rules, LINEAR, [50], repeats=2, n_jobs=n_jobs).rows
    assert row["n_bins"] == 1000
    assert "alone" not in capfd.readouterr().err


def test_silencing_it_does_not_repeat_other_warnings():
    def count(repeats):
        rule = HistogramClassifier(1000, bounds=(0, 1), classes=[1, 0], loss=[[0, 1], [3, 0]])
        with warnings.catch_warnings(record=True, action="default") as met:
            study({"rule": rule}, LINEAR, [50], repeats=repeats)
        return len(met)

    assert 0 < count(2) == count(9)
