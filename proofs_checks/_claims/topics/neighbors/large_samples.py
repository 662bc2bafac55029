"""Claims about the k-nearest-neighbour rule as n grows: its limit risk and its consistency."""

from fractions import Fraction
from functools import partial
from itertools import combinations_with_replacement, product
from typing import Any

import numpy as np
from hypothesis import strategies as st

import theory
from estimators import KNNClassifier
from proofs_checks._claims.built_in import BuiltIn, Proof, Property, Values
from proofs_checks._claims.cases.fixed_distributions import LINEAR
from proofs_checks._claims.cases.problems import LOSSES, TIES, Problem, unless_default
from proofs_checks._claims.observing.sampled_risk import Fits, below
from proofs_checks._claims.references import bayes_rule, exact_means, sample_sums
from proofs_checks._claims.sources import COVER_HART, DEVROYE, STONE, ravindran
from proofs_checks._engine.statistical import Statistical
from proofs_checks.strategies import Atoms, Ramps, atoms
from theory.statements import neighbors as statements


def observe_limit(_: Any, case: tuple[Atoms | Ramps, int], *, exact: bool = True) -> Values:
    truth, k = case
    return {
        "limit_risk": theory.knn_limit_risk(truth.distribution, k, exact=exact),
        "bayes_risk": truth.distribution.bayes_risk(),
        "k": k,
        "K": truth.n_classes,
    }


@st.composite
def limit_cases(draw: st.DrawFn) -> tuple[Atoms, int, Any, str]:
    truth = draw(atoms(max_classes=3))
    return truth, draw(st.integers(1, 6)), draw(LOSSES[truth.n_classes]), draw(TIES)


def enumerated_risk(
    subject: Any, truth: Atoms, k: int, loss: Any = None, ties: str = "last"
) -> Fraction:
    """In the limit the k labels are independent draws from the posterior at the query.

    One fit holds every possible set of labels, each in a cluster of its own.
    """
    ballots = list(combinations_with_replacement(range(truth.n_classes), k))
    X = [(100 * cluster + row,) for cluster in range(len(ballots)) for row in range(k)]
    problem = Problem(X, np.ravel(ballots), X[::k], truth.n_classes, {"n_neighbors": k}, loss, ties)
    decisions = dict(zip(ballots, problem.decisions(problem.fit(subject)), strict=True))
    enumerated = Fraction()
    for joint in truth.joint:
        costs = bayes_rule.costs(joint, loss)
        for chance, sample in sample_sums.every_sample({(): bayes_rule.shares(joint)}, k):
            enumerated += chance * costs[decisions[tuple(label for _, label in sample)]]
    return enumerated


def observe_every_vote(subject: Any, case: tuple[Atoms, int, Any, str]) -> Values:
    truth, k, loss, ties = case
    settings = unless_default(loss=loss, ties=ties)
    limit_risk = theory.knn_limit_risk(truth.distribution, k, **settings)
    return {"limit_risk": limit_risk, "enumerated": enumerated_risk(subject, *case)}


def observe_real_limit(subject: Any, case: tuple[Atoms, int]) -> Values:
    truth, k = case
    limit_risk = enumerated_risk(subject, truth, k)
    return {"limit_risk": limit_risk, "bayes_risk": exact_means.bayes_risk(truth), "k": k}


def near_limit(k: int) -> Statistical:
    def known(_: Any) -> Values:
        linear = theory.named("linear")
        return {"limit_risk": theory.knn_limit_risk(linear, k), "bayes_risk": linear.bayes_risk()}

    # On an evenly spaced grid, however shifted, |2 eta - 1| has mean 1/2, which bounds the values.
    return Statistical(
        Fits(200, {"n_neighbors": k}),
        bounds=(0, 0.501),
        known=known,
        statement=statements.excess_near_limit,
        scope=f"KNNClassifier, eta = x, n = 200, k = {k}",
    )


def level(k: int) -> Fraction:
    """About twice the excess risk of a vote of k when eta = x, which is at most 1/(4 (k + 1)).

    That is the limit, and with n = k^2 it is all but reached. Given the ball that holds the k
    neighbours, their labels are independent, with the mean of eta on the ball. That mean is eta(x)
    unless the ball meets an end of [0, 1], and there a wrong vote is exponentially rare.
    """
    return Fraction(1, 2 * k)


def observe_limit_excess(_: Any, case: tuple[int, bool]) -> Values:
    k, exact = case
    limit_risk = theory.knn_limit_risk(LINEAR.distribution, k, exact=exact)
    return {"excess": limit_risk - exact_means.bayes_risk(LINEAR), "level": level(k)}


def _at_point(*weights: int) -> Atoms:
    """X takes one value, and the posterior there is in proportion to `weights`."""
    return Atoms(((0.0,),), (weights,))


# Where eta is 0 or 1 both ends of the bound are 0, and where it is 1/2 the lower end is reached.
_TIGHT = list(
    product((_at_point(1, 0), _at_point(0, 1), _at_point(19, 1), _at_point(1, 1)), range(1, 6))
)

CLAIMS = (
    BuiltIn(
        "neighbors.cover_hart",
        "With r = 1 - p[j] for a likeliest class j, the risk of 1-NN tends to 1 - sum p[k]^2, "
        "which lies between r and r (2 - K r/(K - 1)).",
        Proof(scope="pointwise, every K", timeout=30),
        Proof(statements.finite_cover_hart, scope="every finite distribution", timeout=30),
        Property(
            st.tuples(atoms(max_classes=6), st.just(1)),
            observe_limit,
            statement=statements.mean_cover_hart,
            scope="knn_limit_risk, K = 2..6",
            effort=0.5,
        ),
        Property(
            [(_at_point(*weights), 1) for weights in ((1, 0), (3, 1), (1, 1), (3, 1, 1))],
            observe_limit,
            statement=statements.cover_hart_is_attained,
            scope="knn_limit_risk, where the upper bound is reached",
        ),
        statement=statements.general_cover_hart,
        coq={
            "Neighbors.cover_hart": "any K",
            "Neighbors.mean_cover_hart": "any K, and the mean over X",
        },
        certified=True,
        on_paper="That 1 - sum p_k^2 is the limit of the 1-NN risk.",
        sources=[COVER_HART],
    ),
    BuiltIn(
        "neighbors.limit_risk_le_bayes_plus_root",
        "For two classes, as n grows the risk of k-NN tends to a limit between R* and R* + "
        "sqrt(R* (1 - R*)/k). The formula is the case k = 3, at a point.",
        Proof(
            *map(statements.limit_risk_le_bayes_plus_root, range(1, 6)), scope="pointwise, k = 1..5"
        ),
        Property(
            st.tuples(atoms(), st.integers(1, 100)),
            observe_limit,
            statement=statements.mean_limit_risk_le_bayes_plus_root,
            scope="knn_limit_risk, k = 1..100",
            examples=[*_TIGHT, (_at_point(3, 1), 100), (LINEAR, 25)],
            effort=0.4,
        ),
        Property(
            [*((_at_point(19, 1), k) for k in range(1, 6)), (LINEAR, 10_001)],
            partial(observe_limit, exact=False),
            statement=statements.mean_limit_risk_le_bayes_plus_root,
            scope="knn_limit_risk in floats",
        ),
        Property(
            _TIGHT,
            observe_real_limit,
            statement=statements.mean_limit_risk_le_bayes_plus_root,
            scope="KNNClassifier on every vote, k = 1..5",
        ),
        statement=statements.limit_risk_le_bayes_plus_root(3),
        subject=KNNClassifier(),
        coq={"Neighbors.limit_risk_le_bayes_plus_root": "any k, at a point"},
        certified=True,
        on_paper="The mean over X. That this is the limit of the k-NN risk.",
        sources=[DEVROYE],
    ),
    BuiltIn(
        "neighbors.limit_risk_eq_enumeration",
        "`knn_limit_risk` equals the real estimator's risk, averaged over every set of k labels, "
        "and the real estimator approaches it on a continuous distribution.",
        Property(
            limit_cases(),
            observe_every_vote,
            scope="finite distributions, any loss, K = 2..3, k = 1..6",
            examples=[
                (_at_point(3, 1), 2, None, "last"),
                (_at_point(3, 1), 4, [[0, 1], [3, 0]], "first"),
                (_at_point(3, 2, 1), 3, None, "first"),
            ],
            effort=0.4,
        ),
        near_limit(1),
        near_limit(3),
        subject=KNNClassifier(),
        on_paper="That this is the limit of the k-NN risk.",
        sources=[DEVROYE],
    ),
    BuiltIn(
        "neighbors.consistency",
        "k-NN needs both k and n to grow. With k = sqrt(n) and eta = x, the expected excess risk "
        "falls below the level 1/(2 k). No fixed k up to 100 reaches the last level.",
        below(level(4), 16, n_neighbors="auto"),
        below(level(16), 256, n_neighbors="auto"),
        below(level(45), 2025, n_neighbors=45),
        below(level(255), 255**2, n_neighbors="auto"),
        Property(
            [(4, True), (45, True), (255, False), (10_001, False)],
            observe_limit_excess,
            scope="knn_limit_risk, k up to 10,001",
        ),
        subject=KNNClassifier(),
        on_paper="The theorem itself. Only fixed sizes are tried.",
        sources=[ravindran("after the slide at 11:31"), STONE],
    ),
)
