"""The plain-text form of a conversation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ...language.syntax import read_text

SILENCE = "(silence)"
NONE = "(none)"
KINDS = ("User", "OVOS", "Dialog", "Intent", "Slot", "Context", "Session", "Lang", "Wait")

_LINE = re.compile(rf"({'|'.join(KINDS)})\s*[:：]\s*(.*)", re.IGNORECASE)
_WAIT = re.compile(r"(\d{1,9}(?:\.\d+)?)\s*(|s|secs?|seconds?|mins?|minutes?|h|hours?|days?)", re.I)
_UNITS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86_400}
_ABOUT_A_TURN = ("ovos", "dialog", "intent", "slot")


@dataclass(frozen=True, slots=True)
class Line:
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
    if not (found := _WAIT.fullmatch(text)):
        raise ValueError(f"expected a time such as 90 or '2 minutes', not {text!r:.40}")
    return float(found[1]) * _UNITS[found[2][:1].lower()]


def language_in(text: str) -> str:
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
