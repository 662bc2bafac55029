"""Write a claim's certificate to a folder, and say whether Coq accepts it."""

import re
import shlex
from collections.abc import Iterable
from functools import partial
from itertools import count
from pathlib import Path

import sympy

from proofs_checks._engine.certifying.kernel import RejectedError, checked, has_coq
from proofs_checks._engine.certifying.library import ADVICE
from proofs_checks._engine.evidence import describe_error
from proofs_checks._engine.proving.algebra.polynomials import StuckError
from proofs_checks._engine.proving.attempt import OutOfReachError
from proofs_checks._engine.results import Outcome
from proofs_checks._notation.numbers import counted
from proofs_checks._storage.files import StrPath, check_writable, write_atomically
from theory import Statement
from theory._isolation import run_within

WRITING_SECONDS, CHECKING_SECONDS = 60.0, 120.0
_GRACE_SECONDS = 2.0
_DEVICES = {"aux", "con", "nul", "prn", *(f"{x}{n}" for x in ("com", "lpt") for n in range(10))}


def paths_in(folder: StrPath, names: Iterable[str]) -> dict[str, Path]:
    """Make the folder, and give each claim a file in it whose name Coq takes for a module."""
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise ValueError(f"Cannot make the folder {folder} for certificates: {cause}.") from error
    paths, taken = {}, set(_DEVICES)
    for name in names:
        word = "_".join(re.findall(r"\w+", name, flags=re.ASCII))[:100]
        word = word if word[:1].isalpha() else f"claim_{word}".rstrip("_")
        stem = next(x for n in count(1) if (x := word + f"_{n}" * (n > 1)).lower() not in taken)
        taken.add(stem.lower())
        path = paths[name] = Path(folder, f"{stem}.v").absolute()
        check_writable(path)
        if path.exists() and ADVICE.encode() not in path.read_bytes():
            raise ValueError(f"{path} is no certificate, so it is kept. Choose another folder.")
    return paths


def certify(name: str, statement: Statement, path: Path, timeout: float | None) -> Outcome:
    """The outcome's scope is the file, if one was written. A timeout only lengthens a limit."""
    from proofs_checks._engine.certifying.writing import certificate  # which most runs do without

    writing, checking = (max(each, timeout or 0) for each in (WRITING_SECONDS, CHECKING_SECONDS))
    if statement.conclusion is sympy.true:
        return _unwritten(path, "SymPy turned the conclusion into True")
    try:
        source = run_within(
            writing + _GRACE_SECONDS, partial(certificate, name, statement, writing)
        )
        write_atomically(path, source)
    except TimeoutError:
        return _unwritten(path, f"no proof that Coq can follow was found within {writing:g} s")
    except OutOfReachError as error:
        return _unwritten(path, str(error))
    except StuckError:
        return _unwritten(path, "no proof was found whose steps can all be written in Coq")
    except Exception as error:  # which says nothing against the claim
        return _unwritten(path, describe_error(error))
    if not has_coq():
        command = shlex.join(["coqc", str(path)])
        return Outcome("kernel", "skipped", str(path), f"Coq is not installed. Run: {command}")
    try:
        axioms = checked(source, checking)
    except (RejectedError, OSError) as error:
        return Outcome("kernel", "inconclusive", str(path), str(error))
    detail = f"Coq accepts it, from {counted(len(axioms), 'standard axiom')}"
    return Outcome("kernel", "proved", str(path), detail)


def _unwritten(path: Path, reason: str) -> Outcome:
    ending = f"{path.name} is from an earlier run" if path.exists() else "no file was written"
    return Outcome("kernel", "inconclusive", detail=f"{reason}, so {ending}")
