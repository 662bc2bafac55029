"""The entries of docs/claims.md: each claim's formula, evidence, Coq theorems and sources."""

import inspect
import math
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence

from proofs_checks import Proof, Property, Statistical, verify
from proofs_checks._claims import CLAIMS, TOPICS
from proofs_checks._claims.built_in import BuiltIn
from proofs_checks._claims.sources import Passage
from proofs_checks._engine.evidence import Evidence
from proofs_checks._engine.verdict import intended_status, is_own_proof
from proofs_checks._notation.numbers import counted
from proofs_checks.formal._coq import written_sources
from proofs_checks.formal._formulas import is_certificate
from theory import Statement
from tools.derive.markdown import bullets, display, paragraph, plain

LECTURERS = {"plug-in": "Nowak", "decision-theory": "Ravindran"}
_MAX_EXAMPLES = inspect.signature(verify).parameters["max_examples"].default
_SENTENCE = re.compile(r"(?ms)^ *(Section|End|Context|Let|Theorem) +([\w']*).*?\.(?=\s)")


def by_topic() -> dict[str, list[BuiltIn]]:
    """The claims under the title of each topic."""
    groups: dict[str, list[BuiltIn]] = {title: [] for title in TOPICS.values()}
    for claim in CLAIMS:
        if (topic := claim.name.partition(".")[0]) not in TOPICS:
            raise ValueError(f"{claim} has a new topic. Add {topic!r} to _claims.TOPICS.")
        groups[TOPICS[topic]].append(claim)
    return groups


def entries() -> Iterator[str]:
    theorems = dict(_theorems_as_written())
    for title, claims in by_topic().items():
        yield f"## {title}"
        for claim in claims:
            yield f"### `{claim}`"
            yield paragraph(f"**{intended_status(claim).title()}.** {plain(claim.description)}")
            yield from _formulas_and_evidence(claim)
            yield from _coq(claim, theorems)
            if claim.on_paper:
                yield paragraph(f"**On paper.** {plain(claim.on_paper)}")
            if claim.sources:
                yield paragraph(f"**Sources.** {' '.join(map(_source, claim.sources))}")


def _formulas_and_evidence(claim: BuiltIn) -> Iterator[str]:
    """Each formula once, with the evidence for it. The claim's own comes first."""
    groups: dict[tuple[Statement, ...], list[str]] = defaultdict(list, {(claim.statement,): []})
    for piece in claim.evidence or ():
        groups[_statements(piece, claim)].append(_in_words(piece, claim))
    for statements, sentences in groups.items():
        if statements != (claim.statement,):
            yield "A related formula:" if len(statements) == 1 else "Related formulas:"
        if len(statements) > 2:  # one for each K, d or alpha
            telling = next(
                (each for each in statements if each.conclusion.free_symbols), statements[0]
            )
            yield from (display(telling), f"and {len(statements) - 1} more of its kind.")
        else:
            yield from map(display, statements)
        if sentences:
            yield bullets(sentences)


def _statements(piece: Evidence, claim: BuiltIn) -> tuple[Statement, ...]:
    if isinstance(piece, Proof) and not is_own_proof(piece, claim):
        return piece.statements
    return (getattr(piece, "statement", None) or claim.statement,)


def _in_words(piece: Evidence, claim: BuiltIn) -> str:
    is_false = claim.expect == "refuted"
    match piece:
        case Proof():
            how = "Refuted" if is_false and is_own_proof(piece, claim) else "Proved"
            how += " by the prover"
        case Property() if is_false:
            how = "Refuted by running code"
        case Property(cases=Sequence() as listed):
            how = f"Tested on {counted(len(listed) + len(piece.examples), 'fixed case')}"
        case Property():
            how = f"Tested on {counted(math.ceil(_MAX_EXAMPLES * piece.effort), 'random case')}"
            how += f" and {counted(len(piece.examples), 'fixed one')}" if piece.examples else ""
        case Statistical():
            how = "Tested by sampling"
        case _:
            raise TypeError(f"{claim} has a new kind of evidence. Describe it in {__file__}.")
    return f"{how}: {plain(piece.scope)}."


def _coq(claim: BuiltIn, theorems: dict[str, str]) -> Iterator[str]:
    """A tied theorem only names a formula that is shown above, so its text is left out."""
    for name, covers in claim.coq.items():
        module = name.partition(".")[0]
        named = f"**In Coq,** [`{name}`](../proofs_checks/formal/coq/{module}.v)"
        if isinstance(covers, Statement):
            which = "the claim's formula" if covers == claim.statement else "a related formula"
            yield paragraph(f"{named} proves {which}, of the quantities as Coq defines them.")
        elif is_certificate(name):
            yield paragraph(
                f"**In Coq,** a generated [certificate](certificates.md) proves {covers}."
            )
        elif module == "Pointwise":
            verb = "refutes" if claim.expect == "refuted" else "proves"
            yield paragraph(f"{named} {verb} {covers}.")
        else:
            yield paragraph(f"{named} ({plain(covers)}):")
            yield f"```coq\n{theorems[name]}\n```"


def _theorems_as_written() -> Iterator[tuple[str, str]]:
    """Each theorem's statement, after the assumptions and abbreviations of its open sections."""
    for module, text in written_sources().items():
        sections: list[list[re.Match[str]]] = [[]]
        for sentence in _SENTENCE.finditer(text):
            if sentence[1] == "Section":
                sections.append([])
            elif sentence[1] == "End":
                sections.pop()
            elif sentence[1] == "Theorem":
                words = re.findall(r"[\w']+", sentence[0])
                above = (each for section in sections for each in section)
                shown = [each for each in above if each[1] == "Context" or each[2] in words]
                lines = (textwrap.dedent(each[0]) for each in (*shown, sentence))
                yield f"{module}.{sentence[2]}", "\n".join(lines)
            else:
                sections[-1].append(sentence)


def _source(source: Passage | str) -> str:
    if isinstance(source, str):
        return source
    lecture = f"[{LECTURERS[source.lecture]}'s lecture](lecture-{source.lecture}.md)"
    return f"{lecture}, {source.place}. {plain(source.slip)}".rstrip()
