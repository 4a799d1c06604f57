"""A conversation in plain text: reading it, and playing it to an assistant. Imports no OVOS."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING

from ...context.keys import name_of
from ...language.syntax import read_text
from ...language.text import normalise
from .report import Outcome, why

if TYPE_CHECKING:
    from .assistant import Assistant

SILENCE = "(silence)"
_NONE = "(none)"
KINDS = ("User", "OVOS", "Dialog", "Intent", "Slot", "Context", "Session", "Lang", "Wait")

_LINE = re.compile(rf"({'|'.join(KINDS)})\s*[:：]\s*(.*)", re.IGNORECASE)
_WAIT = re.compile(r"(\d{1,9}(?:\.\d+)?)\s*(|s|secs?|seconds?|mins?|minutes?|h|hours?|days?)", re.I)
_UNITS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86_400}
_ABOUT_A_TURN = ("ovos", "dialog", "intent", "slot")


@dataclass(frozen=True, slots=True)
class Line:
    """One step or expectation of a script. Its `place` reads ``file:line``."""

    place: str
    kind: str
    """One of `KINDS`, in lower case."""
    text: str

    @property
    def pair(self) -> tuple[str, str | None]:
        """The name and, if there is one, the value in ``name = value``."""
        name, equals, value = self.text.partition("=")
        return name.strip(), value.strip() if equals else None


def read_script(path: Path) -> list[Line]:
    """As `parse_script`, for a UTF-8 file."""
    return parse_script(read_text(path), str(path))


def parse_script(text: str, source: str) -> list[Line]:
    """Raises ValueError, with the file and line, for a line that makes no sense."""
    lines: list[Line] = []
    has_turn = False
    for place, raw in _numbered(text, source):
        try:
            lines.append(_parse_line(place, raw, has_turn))
        except ValueError as error:
            raise ValueError(f"{place}: {error}") from None
        has_turn = has_turn or lines[-1].kind == "user"
    if not has_turn:
        raise ValueError(f"{source}: there is no 'User:' line, so nothing would be tested")
    return lines


def seconds_in(text: str) -> float:
    """Read ``90`` or ``2 minutes``. Raises ValueError for what is no length of time."""
    if not (found := _WAIT.fullmatch(text)):
        raise ValueError(f"expected a time such as 90 or '2 minutes', not {text!r:.40}")
    return float(found[1]) * _UNITS[found[2][:1].lower()]


def language_in(text: str) -> str:
    """The tag in its standard form: ``de-DE`` for ``de_de``. Raises ValueError for no tag."""
    if not (found := re.fullmatch(r"([A-Za-z]{2,3})(?:[-_]([A-Za-z]{2}))?", text)):
        raise ValueError(f"expected a language such as de-DE, not {text!r:.40}")
    return found[1].lower() + (f"-{found[2].upper()}" if found[2] else "")


def _numbered(text: str, source: str) -> Iterator[tuple[str, str]]:
    for number, raw in enumerate(re.split(r"\r\n|\r|\n", text), 1):
        if (line := raw.strip()) and not line.startswith("#"):
            yield f"{source}:{number}", line


def _parse_line(place: str, raw: str, has_turn: bool) -> Line:
    if not (found := _LINE.fullmatch(raw)):
        starts = ", ".join(f"{kind}:" for kind in KINDS)
        raise ValueError(f"{raw!r:.80} makes no sense; a line starts with one of {starts} or #")
    line = Line(place, found[1].lower(), found[2])
    if not line.text:
        hint = f"; for no answer write {SILENCE}" if line.kind == "ovos" else ""
        raise ValueError(f"nothing follows '{found[1]}:'{hint}")
    if line.kind in _ABOUT_A_TURN and not has_turn:
        raise ValueError(f"'{found[1]}:' must come after a 'User:' line")
    if line.kind == "slot" and not all(line.pair):
        raise ValueError("write 'Slot: name = value'")
    if check := {"wait": seconds_in, "lang": language_in}.get(line.kind):
        check(line.text)
    return line


class Mismatch(AssertionError):
    """A line that did not hold, with what happened instead and the plugin's reasons."""

    def __init__(self, line: Line, expected: str, got: str, outcome: Outcome) -> None:
        lines = [f"{line.place}: after {outcome.utterance!r}", f"  expected: {expected}"]
        super().__init__("\n".join([*lines, f"  got:      {got}", *why(outcome.trace)]))


def play(lines: Sequence[Line], assistant: "Assistant") -> None:
    """Follow the script, and raise Mismatch at the first line that does not hold."""
    outcome, spoken = Outcome(""), ""
    for at, line in enumerate(lines):
        if line.kind == "user":
            outcome, spoken = _say(line, assistant), ""
            if outcome.errors:
                raise Mismatch(line, "no error", f"the handler raised {outcome.errors[0]}", outcome)
        elif line.kind == "session":
            assistant.session_id = line.text
        elif line.kind == "lang":
            assistant.use_language(language_in(line.text))
        elif line.kind == "wait":
            assistant.wait(seconds_in(line.text))
        elif line.kind == "ovos":
            if line.text.lower() != SILENCE:
                spoken += f" {line.text}"
            pattern = f"{spoken}*" if _says_more(lines, at) else spoken
            if not _is_said(pattern, outcome.said):
                raise Mismatch(line, spoken.strip() or SILENCE, outcome.said or SILENCE, outcome)
        elif (got := _otherwise(line, outcome, assistant)) is not None:
            raise Mismatch(line, f"{line.kind} {line.text}", got, outcome)


def _say(line: Line, assistant: "Assistant") -> Outcome:
    try:
        return assistant.say(line.text)
    except TimeoutError as error:
        raise Mismatch(line, "an answer", str(error), Outcome(line.text)) from None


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


def _otherwise(line: Line, outcome: Outcome, assistant: "Assistant") -> str | None:
    """What was found instead, if the line does not hold."""
    if line.kind == "dialog":
        holds = line.text.lower().removesuffix(".dialog") in map(str.lower, outcome.dialogs)
        return None if holds else f"dialog {', '.join(outcome.dialogs) or _NONE}"
    if line.kind == "intent":
        holds = _is_named(line.text.removesuffix(".intent"), outcome.intent or _NONE)
        return None if holds else f"intent {outcome.intent or _NONE}"
    name, value = line.pair
    known = outcome.slots if line.kind == "slot" else assistant.context
    found = [each for key, each in known.items() if _is_named(name, key)]
    if (value or "").lower() == _NONE:
        holds = not found
    else:
        holds = any(value is None or _is_said(value, str(each)) for each in found)
    listed = ", ".join(key if each is True else f"{key} = {each}" for key, each in known.items())
    return None if holds else f"{line.kind} {listed or _NONE}"


def _is_named(name: str, key: str) -> bool:
    return name.lower() in (key.lower(), name_of(key).lower())
