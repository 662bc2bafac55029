"""The project's commands. Plain `nox` runs those that need only pip: verify, tests, lint, docs."""

from tempfile import TemporaryDirectory

import nox

nox.needs_version = ">=2025.2"
nox.options.default_venv_backend = "venv"
nox.options.reuse_venv = "yes"

PROJECT = nox.project.load_toml("pyproject.toml")
PARALLEL = ["--numprocesses=auto", "--maxprocesses=4"]
# The tests that lean most on other libraries, where the claims do not.
AT_THE_LIBRARIES = [
    "tests/estimators/test_recoding.py",
    "tests/estimators/test_scikit_learn.py",
    "tests/estimators/test_scorer.py",
    "tests/estimators/test_weights.py",
    "tests/proofs_checks/app/test_assess_command.py",
    "tests/proofs_checks/app/test_verify_command.py",
    "tests/proofs_checks/assessment/test_inputs.py",
    "tests/proofs_checks/assessment/test_results.py",
    "tests/proofs_checks/audit/test_data.py",
    "tests/proofs_checks/engine/test_prover.py",
    "tests/proofs_checks/study/test_backends.py",
    "tests/proofs_checks/tables",
    "tests/released",
]
# The quick tier: the files that check most in the least time.
QUICK = [
    "tests/api/test_snapshot.py",
    "tests/estimators/test_batches.py",
    "tests/estimators/test_histogram.py",
    "tests/estimators/test_least_squares.py",
    "tests/estimators/test_loss_reader.py",
    "tests/estimators/test_losses.py",
    "tests/estimators/test_plug_in.py",
    "tests/estimators/test_scorer.py",
    "tests/estimators/test_weights.py",
    "tests/proofs_checks/app/test_one_screen.py",
    "tests/proofs_checks/audit/test_inputs.py",
    "tests/proofs_checks/claims/test_false_claims.py",
    "tests/proofs_checks/claims/test_levels.py",
    "tests/proofs_checks/engine/test_limits.py",
    "tests/proofs_checks/engine/test_property.py",
    "tests/proofs_checks/engine/test_provers_in_turn.py",
    "tests/proofs_checks/engine/test_reports.py",
    "tests/proofs_checks/engine/test_statistical.py",
    "tests/proofs_checks/notation/test_text.py",
    "tests/proofs_checks/study/test_losses.py",
    "tests/proofs_checks/study/test_record.py",
    "tests/proofs_checks/study/test_rows.py",
    "tests/proofs_checks/test_arguments.py",
    "tests/proofs_checks/test_trust.py",
    "tests/released/test_released.py",
    "tests/test_docstrings.py",
    "tests/theory/test_bounds.py",
    "tests/theory/test_cells.py",
    "tests/theory/test_distribution.py",
    "tests/theory/test_finite.py",
    "tests/theory/test_function_table.py",
    "tests/theory/test_loss.py",
    "tests/theory/test_neighbors.py",
    "tests/theory/test_spans.py",
    "tests/theory/test_statement.py",
]


def install(session: nox.Session, *groups: str, extras: str = "") -> None:
    session.install("--editable", f".{extras}", *nox.project.dependency_groups(PROJECT, *groups))


@nox.session
def verify(session: nox.Session) -> None:
    """Prove, test or refute every built-in claim. Options go after --, as in -- --seed 7."""
    install(session)
    session.run("bayesproof", "verify", *session.posargs)


@nox.session
def tests(session: nox.Session) -> None:
    """Run the tests, the claims, the planted bugs, the examples and the docs' code."""
    install(session, "tests", extras="[dask]")
    session.run("pytest", *(session.posargs or PARALLEL))


@nox.session(default=False)
def quick(session: nox.Session) -> None:
    """Run the quick tier of the tests, for use while editing."""
    install(session, "tests", extras="[dask]")
    session.run("pytest", *PARALLEL, *QUICK, *session.posargs)


@nox.session(default=False)
def lowest(session: nox.Session) -> None:
    """Verify and test on the lowest declared versions, in Python 3.11. `-- tests` runs them all."""
    project = PROJECT["project"]
    declared = [*project["dependencies"], *project["optional-dependencies"]["dask"]]
    # scikit-learn 1.8 does not recognise the frames of Polars 2.
    groups = [*nox.project.dependency_groups(PROJECT, "tests"), "polars<2"]
    session.install("--editable", ".", *(each.replace(">=", "==") for each in declared), *groups)
    session.run("bayesproof", "verify", "--max-examples", "10", "--jobs", "2")
    session.run("pytest", *PARALLEL, *(session.posargs or AT_THE_LIBRARIES))


@nox.session
def lint(session: nox.Session) -> None:
    """Check style on all code, and types and layers on the source."""
    install(session, "lint")
    session.run("ruff", "check", ".")
    session.run("ruff", "format", "--check", ".")
    session.run("mypy")
    session.run("lint-imports")


@nox.session
def docs(session: nox.Session) -> None:
    """Build the manual, which starts at docs/_build/html/index.html. A warning fails it."""
    install(session, "docs")
    strictly = ["--fail-on-warning", "--fresh-env", "--quiet"]
    session.run("sphinx-build", "-M", "html", "docs", "docs/_build", *strictly, *session.posargs)


@nox.session(default=False)
def formal(session: nox.Session) -> None:
    """Have Coq's kernel check the theorems, and hold them against the Python. Needs Coq."""
    install(session, "tests")
    with TemporaryDirectory() as folder:
        build = f"{folder}/build"  # The tests spoil copies of it, and so need not build their own.
        session.run("python", "-m", "proofs_checks.formal", "--keep", build, *session.posargs)
        session.run("pytest", "tests/formal", *PARALLEL, env={"BAYESPROOF_COQ_BUILD": build})


@nox.session(default=False)
def derive(session: nox.Session) -> None:
    """Rewrite the files that follow from the source. Needs Coq only if a proof or tie changed."""
    install(session)
    session.run("python", "-m", "tools.derive")


@nox.session(default=False)
def bench(session: nox.Session) -> None:
    """Time the estimators and the prover beside their peers, then the theory and the studies."""
    install(session, "bench")
    session.run("pytest", "tests/benchmarks", *session.posargs)
