"""Tables and counts over all the claims. Each row links to the claim's entry for the details."""

import re
from collections import Counter
from collections.abc import Iterator

from proofs_checks._claims import CLAIMS
from proofs_checks._claims.built_in import BuiltIn
from proofs_checks._claims.sources import Passage
from proofs_checks._engine.verdict import intended_status, is_own_proof
from proofs_checks.formal._coq import declared, written_sources
from proofs_checks.formal._formulas import is_certificate, is_tied
from tools.derive.entries import by_topic
from tools.derive.markdown import link, paragraph, plain, table

_TESTS = {"property": "cases", "statistical": "sampling"}


def claim_counts() -> Iterator[str]:
    counts = Counter(map(intended_status, CLAIMS))
    yield paragraph(
        f"Of the {len(CLAIMS)} built-in claims, {counts['proved']} are proved, {counts['passed']} "
        f"pass their tests, and {counts['refuted']} fallacies are refuted."
    )


def theorem_counts() -> Iterator[str]:
    n_theorems = len(declared(written_sources(), "Theorem"))
    n_covered = sum(bool(claim.theorems) for claim in CLAIMS)
    n_certified = sum(claim.certified for claim in CLAIMS)
    yield paragraph(
        f"Coq checks {n_theorems} written theorems and {n_certified} generated certificates, and "
        f"{n_covered} of the {len(CLAIMS)} claims have one or the other."
    )


def trust_tables() -> Iterator[str]:
    for title, claims in by_topic().items():
        yield f"### {title}"
        header = ["Claim", "Kernel-checked", "Prover", "Tested", "On paper"]
        yield table(header, map(_trust_row, claims))


def _trust_row(claim: BuiltIn) -> list[str]:
    pieces = claim.evidence or ()
    proofs = (piece for piece in pieces if piece.kind == "proof")
    cells = (
        {
            "formula" if is_tied(name) or is_certificate(name) else "theorem"
            for name in claim.theorems
        },
        {"formula" if is_own_proof(piece, claim) else "lemma" for piece in proofs},
        {_TESTS[piece.kind] for piece in pieces if piece.kind in _TESTS},
        {"a step"} if claim.on_paper else set(),
    )
    return [link(claim), *(", ".join(sorted(cell)) or "-" for cell in cells)]


def lecture_results(lecture: str) -> Iterator[str]:
    rows = (
        [passage.place, link(claim), _first_sentence(claim), intended_status(claim)]
        for passage, claim in _passages(lecture, "holds")
    )
    yield table(["Place", "Claim", "What it says", "Status"], rows)


def lecture_slips(lecture: str) -> Iterator[str]:
    found = _passages(lecture, "refuted")
    rows = ([each.place, link(claim), plain(each.slip)] for each, claim in found if each.slip)
    yield table(["Place", "Refuted claim", "The slip"], rows)


def lecture_fallacies(lecture: str) -> Iterator[str]:
    found = _passages(lecture, "refuted")
    rows = ([at.place, link(claim), _first_sentence(claim)] for at, claim in found if not at.slip)
    yield table(["Place", "Refuted claim", "The false conclusion"], rows)


def _passages(lecture: str, expect: str) -> list[tuple[Passage, BuiltIn]]:
    found = [
        (source, claim)
        for claim in CLAIMS
        for source in claim.sources
        if isinstance(source, Passage) and (source.lecture, claim.expect) == (lecture, expect)
    ]
    return sorted(found, key=lambda pair: _position(pair[0].place))


def _position(place: str) -> tuple[bool, int, int]:
    """By the first equation number or time. A place with neither, such as a footnote, is last."""
    number = re.search(r"(?<=\()\d+|\d+:\d+", place)
    side = place.startswith("after") - place.startswith("before")
    return not number, int(number[0].replace(":", "")) if number else 0, side


def _first_sentence(claim: BuiltIn) -> str:
    return plain(re.split(r"(?<=\.) ", claim.description)[0])
