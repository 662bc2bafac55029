"""The whole check, in order."""

from collections.abc import Callable, Sequence

from estimators import HistogramClassifier
from proofs_checks._engine.claim import Claim
from proofs_checks.formal import _axioms, _comparison, _formulas, _pins
from proofs_checks.formal._coq import Build, CheckFailedError, Sources, declared, written_sources
from proofs_checks.formal.theorems import THEOREMS


def all_sources(claims: Sequence[Claim]) -> dict[str, str]:
    """The written modules, and then those generated from these claims."""
    generated = {"Formulas": _formulas.formulas_file(claims), "Ties": _formulas.ties_file(claims)}
    return written_sources() | generated


def check(
    build: Build,
    sources: Sources,
    *,
    seed: int = 0,
    pin: bool = False,
    progress: Callable[[str], object] = lambda line: None,
) -> None:
    """Raise CheckFailedError at the first step that fails. `progress` hears of each that passes.

    With `pin`, the statements are recorded once all else has passed, instead of being compared.
    """
    theorems = declared(sources, "Theorem")
    if missing := [name for names in THEOREMS.values() for name in names if name not in theorems]:
        raise CheckFailedError(f"theorems.py names {', '.join(missing)}, which no file proves.")

    build.compile(sources)
    progress(f"coqc: {len(sources)} modules compile, with the formulas of the claims.")

    statements = _pins.printed(build, sources)
    if not pin:
        _pins.require_pinned(statements)
        progress(f"Statements: {len(theorems)} theorems and their definitions are as pinned.")

    _axioms.recheck(build, sources)
    progress("coqchk: every proof is accepted, and nothing is admitted.")

    axioms = _axioms.axioms_used(build, sources)
    progress("\n  ".join([f"Print Assumptions: {len(axioms)} axioms, all standard.", *axioms]))

    n_points = 0
    for case, answers in _comparison.evaluate(build, seed):
        _comparison.compare(HistogramClassifier, case, answers)
        n_points += len(answers)
    progress(f"Evaluation: HistogramClassifier agrees with Coq at {n_points} points, seed {seed}.")

    if pin:
        _pins.PINS.write_text(statements, "utf-8")
        progress(f"Statements: recorded in {_pins.PINS}. Read its diff before you commit it.")
