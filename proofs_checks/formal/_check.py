"""The whole check, in order."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from joblib import delayed

from estimators import HistogramClassifier
from proofs_checks._claims.built_in import BuiltIn
from proofs_checks._engine.certifying.folder import certify, paths_in
from proofs_checks._running.parallel import in_workers
from proofs_checks.formal import _axioms, _comparison, _formulas, _pins
from proofs_checks.formal._coq import Build, CheckFailedError, Sources, declared, written_sources
from theory import Statement

_SECONDS = 600.0  # so that a slow machine does not fail the check


def all_sources(claims: Sequence[BuiltIn]) -> dict[str, str]:
    """The written modules, and then those generated from these claims."""
    written = written_sources()
    return written | _formulas.generated(claims, written)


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
    build.compile(sources)
    progress(f"coqc: {len(sources)} modules compile, with the formulas of the claims.")

    statements = _pins.printed(build, sources)
    if not pin:
        _pins.require_pinned(statements)
        n_theorems = len(declared(sources, "Theorem"))
        progress(f"Statements: {n_theorems} theorems and their definitions are as pinned.")

    _axioms.recheck(build, sources)
    progress("coqchk: every proof is accepted, and nothing is admitted.")

    with ThreadPoolExecutor() as pool:
        compared = pool.submit(_comparison.compare, HistogramClassifier, build, seed)
        axioms = _axioms.axioms_used(build, sources)
    progress("\n  ".join([f"Print Assumptions: {len(axioms)} axioms, all standard.", *axioms]))
    n_points = compared.result()
    progress(f"Evaluation: HistogramClassifier agrees with Coq at {n_points} points, seed {seed}.")

    if pin:
        _pins.PINS.write_text(statements, "utf-8", newline="\n")
        progress(f"Statements: recorded in {_pins.PINS}. Read its diff before you commit it.")


def check_certificates(claims: Sequence[BuiltIn], progress: Callable[[str], object]) -> None:
    """Write and check the certificate of each claim whose record asks for one."""
    chosen = [claim for claim in claims if claim.certified]
    with TemporaryDirectory(prefix="bayesproof-") as folder:
        paths = paths_in(folder, map(str, chosen))
        tasks = (delayed(_fault)(each.name, each.statement, paths[each.name]) for each in chosen)
        faults = sorted(filter(None, in_workers(tasks, -1, batch_size=1)))
    if faults:
        raise CheckFailedError("\n".join(faults))
    progress(f"Certificates: {len(chosen)} are generated, and Coq accepts each.")


def _fault(name: str, statement: Statement, path: Path) -> str | None:
    outcome = certify(name, statement, path, _SECONDS)
    return None if outcome.status == "proved" else f"{name} has no certificate: {outcome.detail}."
