"""Write a tree of steps out. What shows a line follows it, indented."""

from collections.abc import Iterator

import sympy as sp

from proofs_checks._engine.proving import narrating
from proofs_checks._engine.proving.reading import read
from proofs_checks._engine.proving.rules import Algebra
from proofs_checks._engine.proving.vectors.goals import Goal, about_numbers, ends, text
from proofs_checks._engine.proving.vectors.steps import (
    Cases,
    Have,
    Induction,
    Let,
    Numbers,
    Open,
    Split,
    Swap,
    Termwise,
    Tree,
    Use,
)
from theory import Every


def lines(goal: Goal, tree: Tree) -> Iterator[str]:
    step, branches = tree.step, list(zip(tree.step.premises(goal), tree.branches, strict=True))
    if isinstance(step, Numbers):
        if all(isinstance(each.rule, Algebra) for each in step.derivations):
            yield f"So {text(goal.claim)}, by algebra.".replace("So False", "That is absurd")
        else:
            yield f"So {text(goal.claim)}, by the rules:"
            reading = read(about_numbers(step.facts, goal.claim))
            yield from (f"  {each}" for each in narrating.steps(reading, step.derivations))
    elif isinstance(step, Termwise):
        first, last = map(text, ends(step.sums[0][1]))
        other = "" if step.apart is None else f" other than {text(step.apart)}"
        head = f"For each {step.index} from {first} to {last}{other}: {text(branches[1][0].claim)}"
        yield from _shown(head, *branches[1])
        yield f"Add these up: {text(step.results[0])}."
        yield from lines(*branches[-1])
    elif isinstance(step, Induction):
        yield f"By induction on {step.index}."
        for role, branch in zip(("The first case", "The step"), branches, strict=True):
            yield from _shown(f"{role}: {text(branch[0].claim)}", *branch)
    elif isinstance(step, Open) and isinstance(goal.claim, Every):
        yield "Take any {} from {} to {}.".format(step.index, *map(text, ends(goal.claim)))
        yield from lines(*branches[0])
    elif isinstance(step, Open | Cases) or (isinstance(step, Use) and isinstance(step.fact, sp.Or)):
        for premise, proof in branches:
            news = " and ".join(text(x) for x in premise.facts if x not in goal.facts)
            claim = "" if premise.claim in (goal.claim, sp.false) else f"show {text(premise.claim)}"
            head = ", and ".join(filter(None, (news and f"suppose {news}", claim))) or "suppose so"
            yield from _shown(head[0].upper() + head[1:], premise, proof)
    else:
        if isinstance(step, Have):
            yield from _shown(f"First, {text(step.fact)}", *branches[0])
        elif isinstance(step, Let):
            yield f"Let {step.symbol} = {text(step.value)}."
        elif isinstance(step, Split | Swap):
            action = "Split the range" if isinstance(step, Split) else "Exchange the sums"
            yield f"{action}: {text(step.equation)}."
        elif isinstance(step, Use) and isinstance(step.fact, sp.Not):
            yield f"Take {step.index} with {text(branches[0][0].facts[-1])}."
        yield from lines(*branches[-1])


def _shown(head: str, goal: Goal, tree: Tree) -> Iterator[str]:
    first, *rest = lines(goal, tree)
    if not rest and first.endswith("by algebra."):
        yield f"{head}. By algebra."
    else:
        yield from (f"{head}.", *(f"  {each}" for each in (first, *rest)))
