"""Have Coq compile a certificate, and hold what it rests on against a list."""

import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

# Classical mathematics, as Coq's and MathComp's libraries declare it.
STANDARD_AXIOMS = frozenset(
    {
        # The construction of the real numbers.
        "ClassicalDedekindReals.sig_forall_dec",
        "ClassicalDedekindReals.sig_not_dec",
        # The excluded middle.
        "Classical_Prop.classic",
        # Extensionality.
        "FunctionalExtensionality.functional_extensionality_dep",
        "boolp.functional_extensionality_dep",
        "boolp.propositional_extensionality",
        # Choice.
        "Epsilon.epsilon_statement",
        "boolp.constructive_indefinite_description",
    }
)
_HEADINGS = {"Axioms:", "Closed under the global context"}
_MESSAGE_CHARACTERS = 300


class RejectedError(Exception):
    """Coq does not vouch for the file."""


def has_coq() -> bool:
    return shutil.which("coqc") is not None


def checked(source: str, seconds: float) -> list[str]:
    """Return the axioms under a file's theorem, which it has to print, or raise RejectedError.

    A copy is compiled, so that Coq neither reads nor leaves anything in the user's folder.
    """
    with TemporaryDirectory(prefix="bayesproof-") as folder:
        Path(folder, "Certificate.v").write_text(source, "utf-8")
        try:
            done = subprocess.run(
                [Path(shutil.which("coqc") or "coqc").absolute(), "-q", "Certificate.v"],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=seconds,
            )
        except subprocess.TimeoutExpired:
            raise RejectedError(f"Coq did not finish within {seconds:g} s") from None
    if done.returncode:
        message = " ".join(done.stderr.split())[-_MESSAGE_CHARACTERS:]
        ending = f"Coq stopped with exit code {done.returncode}"
        raise RejectedError(f"Coq rejects the file: {message}" if message else ending)
    if _HEADINGS.isdisjoint(done.stdout.splitlines()):
        raise RejectedError("Coq did not say what the theorem rests on")
    if others := sorted((used := axioms_in(done.stdout)) - STANDARD_AXIOMS):
        raise RejectedError(f"it rests on {', '.join(others)}, which is not a standard axiom")
    return sorted(used)


def axioms_in(answer: str) -> set[str]:
    """Read what Print Assumptions printed. An entry starts in the first column."""
    return {line.split()[0] for line in set(answer.splitlines()) - _HEADINGS if line[:1].strip()}
