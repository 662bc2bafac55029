"""Put a certificate together: the theorem, the lemmas that its proof needs, and the proof."""

import re
import time
from functools import partial

from sympy.logic.boolalg import Boolean

from proofs_checks._engine.certifying import logic
from proofs_checks._engine.certifying.lemmas import Lemmas
from proofs_checks._engine.certifying.library import library, needed
from proofs_checks._engine.certifying.logic import Hypothesis
from proofs_checks._engine.certifying.paper import Paper
from proofs_checks._engine.certifying.ranges import Place, Ranges
from proofs_checks._engine.certifying.scopes import Scope
from proofs_checks._engine.certifying.syntax import Node, name, text
from proofs_checks._engine.certifying.translation import Theorem, Translator, theorem_of
from proofs_checks._engine.proving.algebra.clock import proving_until, remembered, seconds_left
from proofs_checks._engine.proving.algebra.terms import variable
from proofs_checks._engine.proving.reading import check_names
from proofs_checks._engine.proving.sequents import require
from proofs_checks._engine.proving.vectors.finding.finder import find
from proofs_checks._engine.proving.vectors.finding.trimming import trimmed
from proofs_checks._engine.proving.vectors.goals import Goal
from proofs_checks._engine.proving.vectors.steps import Tree
from theory import Statement
from theory._vectors import BINDERS

THEOREM = "certificate"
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
        f"(** {_as_comment(title)}\n\n    Check it with coqc. It needs only Coq's standard library. *)",
        "From Coq Require Import Reals.\nOpen Scope R_scope.",
        *above.values(),
        defined,
        f"(** * The theorem *)\n\n{stated}",
        "(** * The proof *)\n\nFrom Coq Require Import Lra Lia.\nFrom Coq Require Machin.",
        *(block for key, block in below.items() if key not in above),
        f"Theorem {THEOREM} : statement.\nProof.\n  {proof}\nQed.",
        f"Print Assumptions {THEOREM}.",
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


_VOCABULARY = ("whole", "holds", "every", "floor", "folded", "over", "sum", "product")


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
        scope.say(
            f"red. intros {' '.join(translate.names[x] for x in theorem.variables)}."
            if theorem.variables
            else "red."
        )
        _stages(scope, theorem, translate)
        if not paper.is_stale:
            return scope.written().replace("\n", "\n  "), lemmas.written
        lemmas.forget_the_texts()


def _stages(scope: Scope, theorem: Theorem, translate: Translator) -> None:
    facts: dict[Boolean, Hypothesis] = {}
    has_ranges = any(formula.has(*BINDERS) for formula, _ in theorem.stages)
    waiting: list[Hypothesis] = []

    def shown(formula: Boolean) -> str:
        node: Node = translate(formula)
        if has_ranges:
            goal = Goal(tuple(facts), formula)
            work = partial(
                Ranges(translate).follow, place=Place(goal, node, dict(facts)), tree=_tree(goal)
            )
        else:
            waiting[:] = logic.taken_in(scope, waiting)
            work = partial(logic.prove, goal=node, waiting=waiting)
        label = scope.have_by(node, work)
        facts.setdefault(formula, (node, label))
        return label

    for formula, needs in theorem.stages[:-1]:
        for each in needs:
            scope.say(f"refine (conj {shown(each)} _).")
        scope.say(f"intro {(label := scope.paper.label())}.")
        facts.setdefault(formula, (translate(formula), label))
        waiting.append(facts[formula])
    conclusion, needs = theorem.stages[-1]
    *labels, last = [*map(shown, needs), shown(conclusion)][-1:] + [facts[x][1] for x in needs]
    scope.say(f"exact {''.join(f'(conj {x} ' for x in labels)}{last}{')' * len(labels)}.")


@remembered
def _tree(goal: Goal) -> Tree:
    tree = find(goal)
    require(tree, "no reduction to one term shows it")
    assert tree is not None
    return trimmed(goal, tree, time.monotonic() + seconds_left() / 4)
