"""Play a written conversation to an assistant, and say where it first goes otherwise."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from ...context.keys import name_of
from ...language.text import normalise
from .assistant import Assistant
from .report import why
from .script import NONE, SILENCE, Line, language_in, seconds_in
from .turn import Turn


class Mismatch(AssertionError):
    def __init__(self, line: Line, expected: str, got: str, turn: Turn) -> None:
        lines = [f"{line.place}: after {turn.utterance!r}", f"  expected: {expected}"]
        super().__init__("\n".join([*lines, f"  got:      {got}", *why(turn.trace)]))


def play(lines: Sequence[Line], assistant: Assistant) -> None:
    turn, spoken = Turn(""), ""
    for at, line in enumerate(lines):
        if line.kind == "user":
            turn, spoken = _say(line, assistant), ""
            if turn.errors:
                raise Mismatch(line, "no error", f"the handler raised {turn.errors[0]}", turn)
        elif line.kind == "session":
            assistant.session_id = line.text
        elif line.kind == "lang":
            assistant.use_language(language_in(line.text))
        elif line.kind == "wait":
            assistant.wait(seconds_in(line.text))
        elif line.kind == "ovos":
            spoken += "" if line.text.lower() == SILENCE else f" {line.text}"
            if not _is_said(spoken + ("*" if _says_more(lines, at) else ""), turn.said):
                raise Mismatch(line, spoken.strip() or SILENCE, turn.said or SILENCE, turn)
        elif (got := _otherwise(line, turn, assistant)) is not None:
            raise Mismatch(line, f"{line.kind} {line.text}", got, turn)


def _say(line: Line, assistant: Assistant) -> Turn:
    try:
        return assistant.say(line.text)
    except TimeoutError as error:
        raise Mismatch(line, "an answer", str(error), Turn(line.text)) from None


def _says_more(lines: Sequence[Line], at: int) -> bool:
    """Whether another ``OVOS:`` line follows in the same turn."""
    kinds = (lines[n].kind for n in range(at + 1, len(lines)))
    return next((kind for kind in kinds if kind in ("user", "ovos")), None) == "ovos"


def _is_said(expected: str, said: str) -> bool:
    """Case and punctuation don't count, and ``*`` stands for anything."""
    pattern = "*".join(
        re.sub(r"[?\[]", r"[\g<0>]", normalise(each)) for each in expected.split("*")
    )
    return fnmatchcase(normalise(said), pattern)


def _otherwise(line: Line, turn: Turn, assistant: Assistant) -> str | None:
    """What was found instead, if the line does not hold."""
    if line.kind == "dialog":
        holds = line.text.lower().removesuffix(".dialog") in map(str.lower, turn.dialogs)
        return None if holds else f"dialog {', '.join(turn.dialogs) or NONE}"
    if line.kind == "intent":
        holds = _is_named(line.text.removesuffix(".intent"), turn.intent or NONE)
        return None if holds else f"intent {turn.intent or NONE}"
    name, value = line.pair
    known = turn.slots if line.kind == "slot" else assistant.context
    found = [each for key, each in known.items() if _is_named(name, key)]
    if (value or "").lower() == NONE:
        holds = not found
    else:
        holds = any(value is None or _is_said(value, str(each)) for each in found)
    listed = ", ".join(key if each is True else f"{key} = {each}" for key, each in known.items())
    return None if holds else f"{line.kind} {listed or NONE}"


def _is_named(name: str, key: str) -> bool:
    return name.lower() in (key.lower(), name_of(key).lower())
