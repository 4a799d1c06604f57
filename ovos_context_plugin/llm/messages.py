"""Turn what was said into the earlier turns of a chat."""

import re
from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

MEMORY_CHARS = 8000

Said = tuple[str, str]
"""A role, "user" or "assistant", and its words."""


def check_budget(budget: object) -> int:
    """`budget` itself, if it is a valid ``memory_chars``."""
    if type(budget) is not int or budget < 0:
        raise ValueError("memory_chars must be a whole number, 0 or more")
    return budget


def before_turn(lines: Sequence[Said], prompt: str) -> Sequence[Said]:
    """`lines` without the turn that `prompt` repeats, in which "one moment" may have been said."""
    last = max((at for at, (role, _) in enumerate(lines) if role == "user"), default=None)
    is_repeated = last is not None and _words(lines[last][1]) == _words(prompt)
    return lines[:last] if is_repeated else lines


def exchanges(lines: Sequence[Said], budget: int) -> list[Said]:
    """The newest whole exchanges that fit. Many chat templates need the roles to alternate."""
    turns = [
        (role, "\n".join(text for _, text in run)) for role, run in groupby(lines, itemgetter(0))
    ]
    if turns and turns[-1][0] == "user":
        turns.pop()
    kept: list[Said] = []
    while len(turns) >= 2:
        budget -= sum(len(text) for _, text in turns[-2:])
        if budget < 0:
            break
        kept[:0], turns = turns[-2:], turns[:-2]
    return kept


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())
