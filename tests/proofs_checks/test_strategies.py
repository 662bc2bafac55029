from fractions import Fraction

import numpy as np
import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from proofs_checks.strategies import distributions, loss_matrices, probability_vectors, samples
from theory import FiniteDistribution, SymbolicDistribution, cell_probabilities

HALF = Fraction(1, 2)
few = settings(max_examples=25)


def drawn(strategy, count=100):
    """What one run of Hypothesis sees."""
    seen = []
    settings(max_examples=count)(given(strategy)(lambda case: seen.append(case)))()
    return seen


def simplest(strategy, condition=lambda case: True):
    return find(strategy, condition, settings=settings(phases=[Phase.generate, Phase.shrink]))


@given(probability_vectors(min_classes=3, max_classes=7))
def test_a_probability_vector_is_exact(p):
    assert 3 <= len(p) <= 7
    assert all(isinstance(share, Fraction) and share >= 0 for share in p)
    assert sum(p) == 1


def test_one_run_meets_zeros_ties_and_near_ties():
    etas = [p[1] for p in drawn(probability_vectors(max_classes=2))]
    assert {0, HALF, 1} <= set(etas)
    assert any(0 < abs(eta - HALF) < 1e-8 for eta in etas)


@given(loss_matrices(min_classes=3, max_classes=4))
def test_a_loss_is_square_and_exact(loss):
    assert np.shape(loss) in [(3, 3), (4, 4)]
    assert all(isinstance(cost, Fraction) for row in loss for cost in row)


def test_one_run_meets_every_kind_of_loss():
    losses = [np.array(loss) for loss in drawn(loss_matrices())]
    assert any((loss == 1 - np.eye(len(loss))).all() for loss in losses)
    assert any((loss != loss.T).any() and not loss.diagonal().any() for loss in losses)
    assert any(loss.diagonal().any() for loss in losses)
    assert any(loss.min() < 0 for loss in losses)


@few
@given(distributions(min_features=2, max_features=3, min_classes=3, max_classes=4))
def test_a_distribution_has_the_shape_asked_for_and_a_rational_risk(distribution):
    assert distribution.n_features in (2, 3)
    assert distribution.n_classes in (3, 4)
    risk = distribution.bayes_risk()
    assert risk.is_Rational
    assert 0 <= risk <= 1 - Fraction(1, distribution.n_classes)


def test_one_run_meets_atoms_jumps_gaps_and_ties():
    seen = drawn(distributions(max_features=1, max_classes=2))
    finite = [each for each in seen if isinstance(each, FiniteDistribution)]
    assert any(0.5 in each.points for each in finite)
    smooth = [each for each in seen if isinstance(each, SymbolicDistribution)]
    etas = [each.eta(np.linspace(0, 1, 10_001))[:, 1] for each in smooth]
    assert any(np.abs(np.diff(eta)).max() > 0.1 for eta in etas)
    assert any((eta == 0.5).sum() > 100 for eta in etas)
    assert any(0 < np.abs(eta - 0.5).max() < 1e-8 for eta in etas)
    first_cells = (cell_probabilities(each, 1000, exact=False)[0] for each in smooth)
    assert any(sum(joint) < 1e-5 for joint in first_cells)


@given(samples(min_size=2, max_size=5, min_features=3, max_features=3, max_classes=4))
def test_a_free_sample_lies_in_the_unit_cube(sample):
    X, y = sample
    assert X.shape == (len(y), 3)
    assert 2 <= len(y) <= 5
    assert X.dtype == np.float64
    assert 0 <= X.min() <= X.max() <= 1
    assert set(y.tolist()) <= {0, 1, 2, 3}


def test_one_run_meets_repeated_rows_edges_and_absent_classes():
    seen = drawn(samples())
    assert any(len(np.unique(X, axis=0)) < len(X) for X, _ in seen)
    assert {0, 0.3, 0.5, 1} <= {x for X, _ in seen for x in X.ravel().tolist()}
    assert any(0 not in y for _, y in seen)


@few
@given(distributions(), st.data())
def test_a_sample_of_a_distribution_has_positive_probability(distribution, data):
    X, y = data.draw(samples(distribution, min_size=4, max_size=6))
    assert 4 <= len(y) <= 6
    assert (distribution.eta(X)[np.arange(len(y)), y] > 0).all()


def test_each_shrinks_as_documented():
    assert simplest(probability_vectors()) == (HALF, HALF)
    assert simplest(loss_matrices()) == ((0, 1), (1, 0))
    assert simplest(distributions()).points.shape == (1, 1)
    assert simplest(samples(), lambda sample: sample[1].any())[0].shape == (1, 1)


@pytest.mark.parametrize(
    ("strategy", "limits", "message"),
    [
        (probability_vectors, {"min_classes": 1}, "2 <= min_classes"),
        (loss_matrices, {"min_classes": 4, "max_classes": 3}, "min_classes=4 and max_classes=3"),
        (distributions, {"max_features": 1.5}, "max_features=1.5"),
        (samples, {"min_size": 0}, "1 <= min_size"),
        (samples, {"distribution": "linear"}, "distribution='linear'"),
        (samples, {"distribution": distributions()}, "flatmap"),
    ],
)
def test_bad_limits_are_named(strategy, limits, message):
    with pytest.raises(InvalidArgument, match=message):
        strategy(**limits)


@pytest.mark.parametrize(
    ("strategy", "size"),
    [
        (probability_vectors(min_classes=8), len),
        (loss_matrices(min_classes=8), len),
        (distributions(min_features=8), lambda each: each.n_features),
        (distributions(min_classes=8), lambda each: each.n_classes),
        (samples(min_features=8), lambda sample: sample[0].shape[1]),
    ],
)
def test_a_lower_limit_alone_raises_the_default_upper_one(strategy, size):
    assert {size(case) for case in drawn(strategy, 5)} == {8}


def test_large_samples_pass_the_health_checks():
    assert {len(y) for _, y in drawn(samples(min_size=2000), 20)} == {2000}


def test_numpy_integers_are_limits_too():
    assert {len(p) for p in drawn(probability_vectors(max_classes=np.int64(2)), 5)} == {2}
