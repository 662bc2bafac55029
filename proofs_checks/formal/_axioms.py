"""What the theorems may rest on."""

import re

from proofs_checks._engine.certifying.kernel import STANDARD_AXIOMS, axioms_in
from proofs_checks.formal._coq import LIBRARY, Build, CheckFailedError, Sources, declared

_DISABLED_CHECKS = ("type-in-type", "unsafe (co)fixpoints", "positivity is assumed")


def recheck(build: Build, sources: Sources) -> None:
    """Run coqchk, Coq's standalone checker. It sees every lemma, also one that no theorem uses."""
    # Compiling a module again removes its mark.
    marks = {module: build.folder / f"{module}.vo-rechecked" for module in sources}
    modules = [module for module, mark in marks.items() if not mark.exists()]
    if not modules:
        return
    options = (word for module in modules for word in ("-norec", f"{LIBRARY}.{module}"))
    done = build.run("coqchk", "-silent", "-o", *options, failure="coqchk rejects the proofs")
    summary = done.stdout + done.stderr
    assumed = re.findall(rf"\b{LIBRARY}\.(\S+)", summary)
    if assumed or not all(f"{check}: <none>" in summary for check in _DISABLED_CHECKS):
        raise CheckFailedError(
            f"coqchk finds these admitted, assumed or unchecked: {', '.join(assumed) or summary}."
        )
    for mark in marks.values():
        mark.touch()


def axioms_used(build: Build, sources: Sources) -> list[str]:
    """The axioms under the theorems. Any that is not standard fails the check."""
    used = _assumptions(build, theorems := declared(sources, "Theorem"))
    if used <= STANDARD_AXIOMS:
        return sorted(used)
    # Asking about each theorem takes minutes, so halve the list down to the first at fault.
    while len(theorems) > 1:
        first, second = theorems[: len(theorems) // 2], theorems[len(theorems) // 2 :]
        theorems = second if _assumptions(build, first) <= STANDARD_AXIOMS else first
    others = ", ".join(sorted(_assumptions(build, theorems) - STANDARD_AXIOMS))
    raise CheckFailedError(f"{theorems[0]} rests on {others}, which is not a standard axiom.")


def _assumptions(build: Build, theorems: list[str]) -> set[str]:
    """Print Assumptions of one term that holds all these theorems."""
    modules = dict.fromkeys(name.partition(".")[0] for name in theorems)
    bindings = "".join(f"let _ := @{name} in " for name in theorems)
    answer = build.ask(
        f"From {LIBRARY} Require {' '.join(modules)}.\n"
        f"Definition theorems := {bindings}tt.\n"
        "Print Assumptions theorems.\n"
    )
    return axioms_in(answer)
