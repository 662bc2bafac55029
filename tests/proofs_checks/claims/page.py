"""Writes docs/claims.md from the built-in claims: python -m tests.proofs_checks.claims.page"""

from itertools import groupby
from pathlib import Path

from proofs_checks import Proof, Property, collect

PAGE = Path(__file__).parents[3] / "docs" / "claims.md"

INTRODUCTION = """\
<!-- Generated from the claims. To update: python -m tests.proofs_checks.claims.page -->
# The built-in claims

`bayesproof verify` checks every claim on this page, and `--only 'histogram.*'` picks some. The
formulas are those of `theory.statements`, printed as the solvers and the tests receive them.

| Status | Meaning |
|---|---|
| proved | Z3 proves the formula shown under the claim's name. Its scope says how far that reaches, such as one point x, or K = 2..4. |
| passed | The formula held in every test. Any proof listed is of a lemma or a limit only. |
| refuted | The formula is false, and the counterexample is confirmed exactly. Each listed case must give its known values, and each proof must succeed, or the claim fails. |

Coq proves general forms of many of them: see [what is trusted](trust.md).

| Evidence | Method |
|---|---|
| Proof | Z3, with cvc5 as a second opinion. A limit is found from its leading terms. |
| Drawn | Hypothesis draws cases. The values are compared exactly, so any allowance for rounding is in the formula. |
| Listed | The same, on fixed cases that every seed runs. |
| Statistical | Sampling, until a confidence interval settles the formula. One run's chance of a wrong verdict is at most 1e-6. |

| Notation | Meaning |
|---|---|
| `eta`, `eta_hat` | P(Y = 1 given X = x), and an estimate of it |
| `f`, `f_star` | A rule's decision, and the Bayes decision |
| `risk`, `bayes_risk`, `excess` | The expected loss of a rule, the least possible (R*), and their difference |
| `n`, `d`, `K` | The numbers of training points, features and classes |
| `m`, `M` | The bins along a feature, and the m^d cells |
| `N`, `B`, `eta_bar` | A cell's points, those with label 1, and its mean of eta |
| `L`, `alpha` | eta changes by at most L t^alpha over a distance t |
| `floor`, `misjudged` | The least excess risk of a rule that is constant on each cell, and Chernoff's bound on what sampling adds to it |
| Zigzag | X is uniform on [0, 1], and eta runs from 0 to 1 and back in straight lines |
| `value`, `reference` | What the code returns, and the same number computed independently |
| Atoms, ramps | Random finite distributions, and ones with a piecewise-linear density and posterior |
| Real data | The empirical distributions of scikit-learn's iris, wine and breast-cancer data |

An inequality such as `plug_in.excess_le_twice_error` holds for any estimate, however bad, so it
cannot catch a wrong estimator. The claims with `eq` in their names do that. No answer is too low for
an upper bound, so many bounds are also tested as equations, on their worst cases. The tests plant
bugs in `estimators` and `theory`, and check that each fails a named claim:
`pytest tests/proofs_checks/claims -k planted`.
"""  # noqa: E501

TOPICS = {
    "decision": "Decisions under a known posterior",
    "plug_in": "Deciding from an estimate",
    "binomial": "The counts in a cell",
    "histogram": "The histogram rule",
    "neighbors": "Nearest neighbours",
    "least_squares": "Least squares",
    "truth": "The values that `theory` computes",
    "bounds": "The bounds that `theory` states",
    "false": "False statements",
}


def status(claim):
    if claim.expect == "refuted":
        return "refuted"
    proofs = (piece for piece in claim.evidence if isinstance(piece, Proof))
    return "proved" if any(proof._covers(claim.statement) for proof in proofs) else "passed"


def row(claim, piece):
    kind = piece.kind.capitalize()
    if isinstance(piece, Property):
        kind = "Listed" if isinstance(piece.cases, list | tuple) else "Drawn"
    if isinstance(piece, Proof):
        shown = () if piece._covers(claim.statement) else piece.statements
    else:
        shown = [piece.statement] if piece.statement else ()
    if len(shown) > 2:  # one formula for each K, d or alpha
        shown = [each for each in shown if each.conclusion.free_symbols][:1] or shown[:1]
        formulas = [f"`{shown[0]}`, and its like"]
    else:
        formulas = [f"`{each}`" for each in shown]
    formulas = "<br>".join(formulas).replace("|", r"\|")
    return f"| {kind} | {piece.scope} | {formulas or 'As above'} |"


def section(claim):
    lines = [*(f"if {each}" for each in claim.statement.premises), str(claim.statement.conclusion)]
    lines[-1] = "then " * (len(lines) > 1) + lines[-1]
    yield f"### `{claim}`"
    yield f"**{status(claim).capitalize()}.** {claim.description}".replace("R*", r"R\*")
    yield "\n".join(["```text", *lines, "```"])
    rows = (row(claim, piece) for piece in claim.evidence)
    yield "\n".join(["| Evidence | Scope | Formula |", "|---|---|---|", *rows])


def page():
    parts = [INTRODUCTION.strip()]
    for topic, claims in groupby(collect(), lambda claim: claim.name.partition(".")[0]):
        parts.append(f"## {TOPICS[topic]}")
        parts += [part for claim in claims for part in section(claim)]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
