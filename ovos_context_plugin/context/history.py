"""What was said in one conversation, kept in memory only."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from sys import intern
from typing import Any, NamedTuple

MAX_LINES = 50
MAX_LINE_LENGTH = 2000
IDLE_SECONDS = 30 * 60
"""After this long a silence, a new conversation begins."""

_ITEM_BYTES = 40  # about what an item costs in memory, beside its text


class Request(NamedTuple):
    """A sentence that ran an intent, for a follow-up to build on."""

    intent: str
    sentence: str
    caught: Mapping[str, str]
    """The text that the engine gave each slot."""


@dataclass(slots=True)
class Question:
    """A question as it was spoken, so that it can be asked again."""

    speech: Mapping[str, Any]
    """The data of its ``speak`` message."""
    keys: set[str]
    """Those that were set along with it, before or after."""
    is_listening: bool
    """Whether it opened the microphone, and the user has said nothing since."""
    may_remind: bool = True
    """Whether a silence may be met by asking once more."""


class History:
    """The latest lines and intents of one person's talk."""

    __slots__ = (
        "_roles",
        "_texts",
        "asked",
        "at",
        "dialog",
        "intents",
        "is_muted",
        "owner",
        "question",
        "request",
        "size",
    )

    def __init__(self, owner: Hashable = None, at: float = 0.0) -> None:
        self.owner = owner
        self.at = at
        self.size = 0
        self._roles: list[str] = []
        self._texts: list[str] = []
        self.intents: list[str] = []
        self.dialog: str | None = None
        """The ``.dialog`` file of the assistant's last line."""
        self.question: str | None = None
        """That line, if it was a question."""
        self.asked: Question | None = None
        """The last thing said in the room, if it was a question to this person."""
        self.request: Request | None = None
        """What the latest turn asked of a skill, if it ran an intent."""
        self.is_muted = False
        """Whether the rest of this turn goes unrecorded, since the user asked to be forgotten."""

    def is_over(self, now: float) -> bool:
        """Whether the silence has been long enough to begin anew."""
        return now - self.at > IDLE_SECONDS

    def keep_fresh(self, now: float) -> None:
        """The last line is still being played, or has only just been."""
        if self.at:
            self.at = now

    @property
    def lines(self) -> list[tuple[str, str]]:
        """Each role, "user" or "assistant", and its words; oldest first."""
        return list(zip(self._roles, self._texts, strict=True))

    def add_line(self, role: str, text: str, now: float) -> None:
        """Note what the user or the assistant said."""
        self._add(self._roles, role)
        self._add(self._texts, text[:MAX_LINE_LENGTH])
        self.at = now

    def add_intent(self, name: str) -> None:
        """Note an intent that ran."""
        self._add(self.intents, intern(name[:MAX_LINE_LENGTH]))

    def _add(self, items: list[str], item: str) -> None:
        items.append(item)
        self.size += len(item) + _ITEM_BYTES
        if len(items) > MAX_LINES:
            self.size -= len(items.pop(0)) + _ITEM_BYTES
