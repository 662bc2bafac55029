"""The blocks of `library.v`, and the choice of those that a text needs."""

import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

# Each certificate says this at its top, which tells it from a file of the user's own.
ADVICE = "Check it with coqc. It needs no other file."
_DECLARATION = re.compile(r"(?:Definition|Fixpoint|Lemma|Ltac|Notation) (\w+)")
_WORD = re.compile(r"[\w']+")


@cache
def library() -> dict[str, str]:
    source = files(__package__).joinpath("library.v").read_text("utf-8")
    blocks = ((_DECLARATION.match(each), each.strip()) for each in source.split("\n\n"))
    return {found[1]: block for found, block in blocks if found}


def words(text: str) -> set[str]:
    return set(_WORD.findall(text))


def needed(text: str, blocks: Mapping[str, str]) -> dict[str, str]:
    """Return the blocks that the text names, and those that they name. None names a later one."""
    wanted, found = words(text), {}
    for key in reversed(list(blocks)):
        if key in wanted:
            found[key] = blocks[key]
            wanted |= words(blocks[key])
    return dict(reversed(found.items()))
