"""The record of a built-in claim, and the names that records are written with.

All else that is said of a claim is derived from its record: see `nox -s derive`.
"""

from collections.abc import Iterator, Mapping, Sequence
from importlib import import_module
from typing import Any

from proofs_checks._claims.sources import Passage
from proofs_checks._engine.claim import Claim
from proofs_checks._engine.evidence import Evidence
from proofs_checks._engine.proof import Proof
from proofs_checks._engine.property import Property
from theory import Statement

__all__ = ["BuiltIn", "Observations", "Proof", "Property", "Values"]

# What an observer returns: a value for each symbol of a statement, or a series of those.
Values = dict[str, Any]
Observations = Iterator[Values]


class BuiltIn(Claim):
    """A claim that ships with the project, with its Coq theorems, its gaps and its sources.

    Parameters
    ----------
    name : str
        ``topic.name``, with a topic from `TOPICS`.
    description : str
        What it says, in plain text. It ends with a full stop.
    *evidence : Evidence
        By default, a solver's proof of the formula.
    statement : Statement, optional
        The formula. By default it is ``theory.statements.topic.name``.
    coq : mapping, optional
        What each general Coq theorem covers, by its name ``Module.theorem``. The attribute `coq`
        also holds the theorems that the next three parameters name. Those are tied to the Python.
    certified : bool, default=False
        Whether `nox -s formal` writes and checks the certificate of the claim's own formula, whose
        theorem is ``topic_name.certificate``.
    pointwise : bool, default=False
        Whether ``Pointwise.topic_name``, written by hand, proves or refutes that formula.
    instance : str, optional
        The name in ``theory.statements.topic`` of a tested statement, which
        ``Instances.topic_instance`` proves of the quantities that Coq defines.
    on_paper : str, optional
        The steps to the general result that no machine checks.
    sources : sequence of Passage or str, optional
        Places in the lectures, and citations, from the module `sources`.
    **options
        `subject` and `expect`, as for `Claim`.
    """

    def __init__(
        self,
        name: str,
        description: str,
        *evidence: Evidence,
        statement: Statement | None = None,
        coq: Mapping[str, str | Statement] | None = None,
        certified: bool = False,
        pointwise: bool = False,
        instance: str = "",
        on_paper: str = "",
        sources: Sequence[Passage | str] = (),
        **options: Any,
    ) -> None:
        topic, _, own = name.partition(".")
        statement, pieces = statement or _statement(topic, own), evidence or Proof()
        super().__init__(name, statement, evidence=pieces, description=description, **options)
        self.coq, self.on_paper, self.sources = dict(coq or {}), on_paper, tuple(sources)
        self.certified = certified
        if certified:
            self.coq[f"{topic}_{own}.certificate"] = "the claim's formula"
        if pointwise:
            self.coq[f"Pointwise.{topic}_{own}"] = "the claim's formula"
        if instance:
            self.coq[f"Instances.{topic}_{instance}"] = _statement(topic, instance)

    @property
    def theorems(self) -> tuple[str, ...]:
        """The names of the Coq theorems about this claim."""
        return tuple(self.coq)


def _statement(topic: str, name: str) -> Statement:
    return getattr(import_module(f"theory.statements.{topic}"), name)
