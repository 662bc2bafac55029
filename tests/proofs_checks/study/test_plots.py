import numpy as np
import pytest
from matplotlib.figure import Figure
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import LinearSVC
from sympy import symbols

from estimators import HistogramClassifier, LeastSquaresClassifier
from proofs_checks import plots, study
from theory import FiniteDistribution, SymbolicDistribution, named

LINEAR = named("linear")
COSTS = [[0, 1], [3, 0]]


@pytest.fixture
def ax():
    ax = Figure(layout="constrained").add_subplot()
    yield ax
    ax.figure.draw_without_rendering()


def labels(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def test_convergence_draws_the_rows(ax):
    rules = {"_a $\\nonsense{$": HistogramClassifier(bounds=(0, 1))}
    result = study(rules, LINEAR, [10, 100, 300], repeats=5)
    assert plots.convergence(result, ax=ax) is ax
    drawn = {line.get_gid(): line for line in ax.lines}
    curves = {key: key for key in ("exact", "envelope", "sharp_envelope")}
    for gid, key in (curves | {"mean": "excess_risk"}).items():
        assert drawn[gid].get_xydata().tolist() == [[row["n"], row[key]] for row in result.rows]
    assert (ax.get_xscale(), ax.get_yscale()) == ("log", "log")
    assert labels(ax)[0].startswith("_a $\\nonsense{$")


@pytest.mark.parametrize("mean_interval", [False, True])
def test_the_median_has_its_interval_and_the_wide_one_is_an_option(ax, mean_interval):
    result = study({"line": LeastSquaresClassifier()}, LINEAR, [1000, 3000])
    plots.convergence(result, ax=ax, mean_interval=mean_interval)
    (medians,) = [line for line in ax.lines if line.get_gid() == "median"]
    assert medians.get_ydata().tolist() == [row["median"] for row in result.rows]
    bars = [[segment[:, 1].tolist() for segment in each.get_segments()] for each in ax.collections]
    assert [[row["median_low"], row["median_high"]] for row in result.rows] in bars
    assert (ax.get_ylim()[1] > result.rows[0]["high"]) == mean_interval
    assert ("95% interval for the mean" in labels(ax)) == mean_interval


# Matplotlib 3.9 calls pyparsing by its old names.
@pytest.mark.filterwarnings("error", "ignore::DeprecationWarning:(matplotlib|pyparsing)")
def test_a_study_of_zeros_at_one_size_has_a_plot(ax):
    study({"h": HistogramClassifier(2, bounds=(0, 1))}, LINEAR, [5000], repeats=1).plot(ax)
    assert "zero, or below the axis" in labels(ax)


def test_error_split_marks_the_best_number_of_cells(ax):
    assert plots.error_split(LINEAR, 1000, ax=ax) is ax
    (cells, estimation), (_, approximation), (_, total) = (line.get_data() for line in ax.lines[:3])
    assert approximation == pytest.approx(1 / (4 * np.array(cells)))
    assert total == pytest.approx(estimation + approximation)
    best = cells[np.argmin(total)]
    assert {best - 1, best + 1} <= set(cells)
    assert ax.lines[-1].get_xydata().tolist() == [[best, min(total)]]
    assert f"best $M$ = {best} at $n$ = 1,000" in labels(ax)


def test_the_map_is_small_only_where_both_grow(ax):
    assert plots.consistency_map(LINEAR, sizes=[3, 100, 10**6], n_bins=[2, 100], ax=ax) is ax
    coarse, fine = ax.collections[0].get_array()
    assert coarse[0] == pytest.approx(43 / 128 + 1 / 8)
    assert min(coarse[2], fine[1]) > 0.125 > 0.01 > fine[2]


@pytest.mark.parametrize(("loss", "region"), [(None, (0.5, 0.75)), (COSTS, (0.25, 0.75))])
def test_posterior_shades_where_the_decision_is_not_bayes(ax, loss, region):
    rule = HistogramClassifier(4, bounds=(0, 1)).fit([[0.1], [0.3], [0.6], [0.9]], [0, 0, 0, 1])
    assert plots.posterior(LINEAR, rule, loss=loss, ax=ax) is ax
    (span,) = ax.patches
    assert (span.get_x(), span.get_x() + span.get_width()) == pytest.approx(region)
    assert f"threshold {region[0]}" in labels(ax)
    x, eta = ax.lines[0].get_data()
    assert eta == pytest.approx(x)
    assert np.array_equal(ax.lines[1].get_ydata(), x > 0.75)


def test_posterior_gives_a_missed_class_zero(ax):
    plots.posterior(named("masking"), GaussianNB().fit([[-3], [-2], [2], [3]], [0, 0, 2, 2]), ax=ax)
    assert [line.get_ydata().max() > 0.5 for line in ax.lines[1::2]] == [True, False, True]


def test_the_loss_moves_the_decision_regions(ax):
    a, b = symbols("a b")
    assert plots.decision_regions(SymbolicDistribution(a, [a, b]), loss=COSTS, ax=ax) is ax
    image = ax.images[0].get_array()
    is_zero = (image == image[0, 0]).all(axis=-1)
    assert is_zero[:, : len(image) // 4].all()
    assert is_zero.mean() == 1 / 4
    boundaries = [each.get_paths()[0].vertices[:, 0] for each in ax.collections]
    assert [each.mean() for each in boundaries] == pytest.approx([1 / 4, 1 / 2])


def test_a_finite_distribution_is_drawn_at_its_points(ax):
    table = FiniteDistribution([[0, 0], [1, 1], [2, 2]], [[0.3, 0], [0, 0.3], [0.4, 0]])
    plots.decision_regions(table, LeastSquaresClassifier().fit(*table.sample(500, rng=0)), ax=ax)
    assert ax.collections[1].get_offsets().tolist() == [[1, 1]]


def test_without_axes_a_plot_makes_its_own():
    from matplotlib import pyplot

    ax = plots.decision_regions(named("xor"))
    assert pyplot.gca() is ax
    pyplot.close(ax.figure)


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: plots.convergence({}), "study is"),
        (lambda: plots.error_split(named("masking"), 10), "3 classes"),
        (lambda: plots.error_split(LINEAR, 0), "n is 0"),
        (lambda: plots.consistency_map(LINEAR, sizes=[10]), "at least two"),
        (lambda: plots.posterior(named("xor"), GaussianNB()), "n_features = 1"),
        (lambda: plots.posterior(LINEAR, LinearSVC()), "neither eta_hat nor predict_proba"),
        (lambda: plots.posterior(LINEAR, GaussianNB()), "not fitted"),
        (lambda: plots.decision_regions(named("xor"), loss=[[1]]), "shape"),
    ],
)
def test_bad_input_is_named(draw, message):
    with pytest.raises(ValueError, match=message):
        draw()
