"""Put a certificate together: the theorem, the lemmas that its proof needs, and the proof."""

import re
import time
from functools import partial

from sympy import Indexed
from sympy.logic.boolalg import Boolean

from proofs_checks._engine.certifying.following import logic
from proofs_checks._engine.certifying.following.lemmas import Lemmas
from proofs_checks._engine.certifying.following.logic import Hypothesis
from proofs_checks._engine.certifying.following.ranges import Place
from proofs_checks._engine.certifying.library import ADVICE, library, needed
from proofs_checks._engine.certifying.showing.paper import Paper
from proofs_checks._engine.certifying.showing.scopes import Scope
from proofs_checks._engine.certifying.syntax import name, text
from proofs_checks._engine.certifying.translation import Theorem, Translator, theorem_of
from proofs_checks._engine.proving.algebra.clock import proving_until, remembered, seconds_left
from proofs_checks._engine.proving.algebra.polynomials import StuckError
from proofs_checks._engine.proving.algebra.terms import variable
from proofs_checks._engine.proving.reading import check_names
from proofs_checks._engine.proving.vectors.finding.finder import find
from proofs_checks._engine.proving.vectors.finding.trimming import trimmed
from proofs_checks._engine.proving.vectors.goals import Goal
from proofs_checks._engine.proving.vectors.steps import Tree
from theory import Statement
from theory._vectors import BINDERS

_VOCABULARY = ("whole", "holds", "every", "floor", "folded", "over", "sum", "product")
_X_LN_X = 1, ("*", name("u"), ("call", "ln", name("u")))


def certificate(title: str, statement: Statement, seconds: float) -> str:
    """Return the text of the file. Raises StuckError, OutOfReachError or TimeoutError."""
    check_names(statement)
    theorem, translate = theorem_of(statement), Translator(statement)
    stated = _stated(theorem, translate)
    defined = "\n".join(translate.written_definitions())
    with proving_until(time.monotonic() + seconds):
        proof, lemmas = _proof(theorem, translate)
    above = needed(stated + defined, {x: library()[x] for x in _VOCABULARY})
    below = needed(proof, {**library(), **lemmas})
    blocks = [
        f"(** {_as_comment(title)}\n\n    {ADVICE} *)",
        "From Coq Require Import Reals.\nOpen Scope R_scope.",
        *above.values(),
        defined,
        f"(** * The theorem *)\n\n{stated}",
        "(** * The proof *)\n\nFrom Coq Require Import Lra Lia.\nFrom Coq Require Machin.",
        *(block for key, block in below.items() if key not in above),
        f"Theorem certificate : statement.\nProof.\n  {proof}\nQed.",
        "Print Assumptions certificate.",
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _as_comment(words: str) -> str:
    """Keep only what can neither end a comment nor start a string."""
    return re.sub(r"[^\w .,:;/<>=+\[\]-]", "?", words, flags=re.ASCII)[:200]


def _stated(theorem: Theorem, translate: Translator) -> str:
    """An assumption's conditions come before it, and the conclusion's after it."""
    lines, closing = [], ""
    for formula, needs in theorem.stages[:-1]:
        if needs:
            lines += ["(* The next assumption has a value. *)"]
            lines += [f"{text(translate(each), 79)} /\\" for each in needs]
            closing += ")"
        lines.append(f"{'(' * bool(needs)}{text(translate(formula), 85)} ->")
    conclusion, needs = theorem.stages[-1]
    lines.append(text(translate(conclusion), 79 if needs else 99))
    lines += ["(* And each part of that has a value. *)"] * bool(needs)
    lines += [f"/\\ {text(translate(each), 79)}" for each in needs]
    binders = " ".join(translate.binders(theorem.variables))
    head = f"Definition statement : Prop :={f' forall {binders},' * bool(binders)}"
    return "\n  ".join([head, *lines]) + f"{closing}."


def _proof(theorem: Theorem, translate: Translator) -> tuple[str, dict[str, str]]:
    paper = Paper({**translate.definitions, "x_ln_x": _X_LN_X})
    lemmas = Lemmas(paper)
    for each in theorem.variables:
        translate.names[each] = paper.name_of(variable(each.name))
    while True:
        paper.is_stale, scope = False, Scope(paper)
        scope.say("".join(["red.", *(f" intro {translate.names[x]}." for x in theorem.variables)]))
        _stages(scope, theorem, translate)
        if not paper.is_stale:
            return scope.written(), lemmas.written
        lemmas.forget_the_texts()


def _stages(scope: Scope, theorem: Theorem, translate: Translator) -> None:
    facts: dict[Boolean, Hypothesis] = {}
    waiting: list[Hypothesis] = []
    has_ranges = any(formula.has(Indexed, *BINDERS) for formula, _ in theorem.stages)

    def shown(formula: Boolean) -> str:
        node, goal = translate(formula), Goal(tuple(facts), formula)
        if has_ranges:
            label = scope.have_by(
                node, Place(translate, goal, _tree(goal), node, dict(facts)).follow
            )
        else:
            waiting[:] = logic.taken_in(scope, waiting)
            label = scope.have_by(node, partial(logic.prove, goal=node, waiting=waiting))
        facts.setdefault(formula, (node, label))
        return label

    for formula, needs in theorem.stages[:-1]:
        for each in needs:
            scope.say(f"refine (conj {shown(each)} _).")
        waiting.append(logic.intro(scope, translate(formula)))
        facts.setdefault(formula, waiting[-1])
    conclusion, needs = theorem.stages[-1]
    values = list(map(shown, needs))
    *labels, last = shown(conclusion), *values
    scope.say(f"exact {''.join(f'(conj {x} ' for x in labels)}{last}{')' * len(labels)}.")


@remembered
def _tree(goal: Goal) -> Tree:
    if not (tree := find(goal)):
        raise StuckError("no reduction to one term shows it")
    return trimmed(goal, tree, time.monotonic() + seconds_left() / 4)
