"""`collect` and `verify`: where the engine meets users' files and the built-in claims."""

import sys
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, TypeGuard

from proofs_checks._engine.claim import Claim, require_unique_names
from proofs_checks._engine.results import Report, Result
from proofs_checks._engine.runner import run_claims
from proofs_checks._running.seeds import Seed
from proofs_checks._running.user_files import import_file
from proofs_checks._shadowing import require_unshadowed
from proofs_checks._storage.files import StrPath

if TYPE_CHECKING:
    from proofs_checks._claims.built_in import BuiltIn


def collect(*paths: StrPath) -> tuple[Claim, ...]:
    """Return the claims of these Python files, or the built-in claims if no path is given.

    A file's claims are its module-level `Claim` objects, also those in a list, tuple or dict. The
    file is run, so load only files that you trust.

    Parameters
    ----------
    *paths : str or os.PathLike
        Python files of claims.

    Returns
    -------
    tuple of Claim
        The claims, in the order in which they are defined.

    Raises
    ------
    ValueError
        If a file does not import or has no claims, or if two claims share a name.

    Examples
    --------
    >>> "plug_in.excess_le_twice_error" in map(str, collect())
    True
    """
    if not paths:
        require_unshadowed("estimators")
        from proofs_checks._claims import CLAIMS

        return CLAIMS
    claims = tuple(dict.fromkeys(claim for path in paths for claim in _claims_of(path)))
    require_unique_names(claims)
    return claims


def _claims_of(path: StrPath) -> list[Claim]:
    claims = []
    for value in vars(import_file(path)).values():
        members = list(value.values()) if isinstance(value, dict) else value
        members = members if isinstance(members, list | tuple) else [value]
        claims += [each for each in members if isinstance(each, Claim)]
    if not claims:
        raise ValueError(
            f"{path} has no claims. Assign one at the top level: bound = Claim(name, statement)."
        )
    return claims


def verify(
    *claims: Claim,
    max_examples: int = 100,
    rng: Seed = 0,
    n_jobs: int | None = None,
    progress: Callable[[Result], object] | None = None,
    timeout: float | None = None,
    coq: StrPath | None = None,
) -> Report:
    """Check each claim, and return a report. A claim that raises becomes an "error" in it.

    Parameters
    ----------
    *claims : Claim
        What to check. For the built-in claims, pass ``*collect()``.
    max_examples : int, default 100
        The number of cases to draw for each `Property`. A search's budget grows with it too.
    rng : int or numpy.random.Generator, default 0
        The seed. A claim sees the same cases whichever others run with it.
    n_jobs : int, optional
        The number of worker processes, or -1 for one on each core. By default the claims run in
        this process, as does any claim that cannot be pickled.
    progress : callable, optional
        Called with each `Result` as it arrives.
    timeout : float, optional
        The seconds for a claim's proofs and search together, in place of any ``Proof(timeout=)``.
        By default a claim without evidence gets 10 s: up to 6 for the proof, and up to 4 for the
        search, which grow in proportion once `max_examples` is above 100. A `Property` or a
        `Statistical` has no time limit. The proof of a statement about vectors gets up to 10 s.
    coq : str or os.PathLike, optional
        A folder for certificates, which is made if need be. Each proved claim gets a file NAME.v
        that Coq can check alone, and an `Outcome` of the kind "kernel". That is "proved" only if
        Coq accepted the file in this run, and otherwise says why not. It never changes a status.

    Returns
    -------
    Report
        One result for each claim, in the order given.

    Raises
    ------
    TypeError
        If an argument is not a `Claim`.
    ValueError
        If there is no claim, two share a name, `max_examples`, `rng` or `timeout` is out of range,
        or the folder cannot be written.

    Examples
    --------
    >>> from sympy import symbols
    >>> from theory import Statement
    >>> x = symbols("x", real=True)
    >>> report = verify(Claim("tangent", Statement((), x**2 >= 2 * x - 1)))
    >>> report.ok, report.results[0].status
    (True, 'proved')
    """
    report = run_claims(
        claims,
        max_examples=max_examples,
        rng=rng,
        n_jobs=n_jobs,
        progress=progress,
        timeout=timeout,
        coq=coq,
        pack=_pack,
    )
    results = (
        replace(result, theorems=claim.theorems) if _is_built_in(claim) else result
        for claim, result in zip(claims, report.results, strict=True)
    )
    return replace(report, results=tuple(results))


def _is_built_in(claim: Claim) -> "TypeGuard[BuiltIn]":
    # A user's claim may share a name with one of ours. If ours were never loaded, it is not one.
    return claim in getattr(sys.modules.get("proofs_checks._claims"), "CLAIMS", ())


def _pack(claim: Claim) -> Callable[[], Claim]:
    if _is_built_in(claim):
        position = collect().index(claim)
        return lambda: collect()[position]
    return lambda: claim
