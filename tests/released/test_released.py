"""Each folder here holds what one release stored, and its public API. None is ever edited."""

import json
import pickle
import shutil
from dataclasses import astuple
from pathlib import Path

import numpy as np
import pytest

import theory
from estimators import HistogramClassifier, KNNClassifier
from proofs_checks import Report, Study, study
from proofs_checks._study.caching.run_cache import RunFolder

HERE = Path(__file__).parent
RELEASES = sorted(path.parent for path in HERE.glob("*/api.txt"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


def assert_holds_all_of(new, old):
    """A later release may add keys."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert_holds_all_of(new[key], value)
    elif isinstance(old, list):
        for pair in zip(new, old, strict=True):
            assert_holds_all_of(*pair)
    else:
        assert new == old


def test_no_stored_file_goes_untested(release):
    tested = ["api.txt", "audit.json", "cache", "distributions.pickle", "models.pickle"]
    assert sorted(path.name for path in release.iterdir()) == [*tested, "study.json", "verify.json"]


def test_the_snapshot_keeps_every_released_line(release):
    snapshot = set((HERE.parent / "api" / "snapshot.txt").read_text().splitlines())
    assert set((release / "api.txt").read_text().splitlines()) - snapshot == set()


@pytest.mark.parametrize(
    ("name", "kind"), [("verify.json", Report), ("audit.json", Report), ("study.json", Study)]
)
def test_json_opens_whole(release, name, kind, tmp_path):
    data = json.loads((release / name).read_bytes())
    opened = kind.from_dict(data)
    assert_holds_all_of(opened.to_dict(), data)
    opened.to_html(tmp_path / "page.html")
    assert "</html>" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_distributions_keep_their_risks(release):
    for distribution, risk in pickle.loads((release / "distributions.pickle").read_bytes()):
        assert float(distribution.bayes_risk()) == pytest.approx(risk, rel=1e-14)
        X, _ = distribution.sample(5, rng=0)
        assert distribution.eta(X).sum(axis=1) == pytest.approx(np.ones(5))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_fitted_models_predict_the_same(release):
    X, models = pickle.loads((release / "models.pickle").read_bytes())
    for model, probabilities, predictions in models:
        np.testing.assert_allclose(model.eta_hat(X), probabilities, rtol=0, atol=1e-15)
        np.testing.assert_array_equal(model.predict(X), predictions)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.filterwarnings("ignore:The first batch fixed the grid")
@pytest.mark.parametrize("copies", [1, 1000], ids=["in NumPy", "compiled"])
def test_a_fitted_histogram_takes_more_rows_and_merges(release, copies, monkeypatch):
    monkeypatch.setattr("estimators._small.allowance", np.inf)
    X, models = pickle.loads((release / "models.pickle").read_bytes())
    ((old, probabilities, _),) = (m for m in models if isinstance(m[0], HistogramClassifier))
    X, y = np.tile(X, (copies, 1)), np.arange(copies * len(X)) % 2
    np.testing.assert_array_equal(old.eta_hat(X), np.tile(probabilities, (copies, 1)))
    new = HistogramClassifier(old.n_bins_, bounds=old.edges_[:, [0, -1]].T).fit(X, y, 0.1)
    merged = old.merge(new).eta_hat(X)
    np.testing.assert_array_equal(new.merge(old).eta_hat(X), merged)
    np.testing.assert_array_equal(old.partial_fit(X, y, sample_weight=0.1).eta_hat(X), merged)


def test_each_cached_run_opens_whole(release):
    paths = sorted(release.glob("cache/*/*.json"))
    assert paths
    for path in paths:
        stored = json.loads(path.read_bytes())["score"]
        folder = RunFolder(path.parent, "", has_bins=stored["n_bins"] is not None, most=1.0)
        assert astuple(folder.load(int(path.stem))) == tuple(stored.values())


def test_a_study_on_the_old_cache_gives_the_stored_rows(release, tmp_path):
    cache = shutil.copytree(release / "cache", tmp_path / "cache")
    before = {path: path.read_bytes() for path in cache.glob("*/*")}
    rules = {"histogram": HistogramClassifier(bounds=(0, 1)), "k-NN": KNNClassifier()}
    rows = study(rules, theory.named("linear"), [50, 200], repeats=2, cache=cache).rows
    for row, old in zip(
        rows, json.loads((release / "study.json").read_bytes())["rows"], strict=True
    ):
        for key, value in old.items():
            assert row[key] == (pytest.approx(value, rel=1e-9) if type(value) is float else value)
    assert {path: path.read_bytes() for path in before} == before
