"""What was said in one conversation, kept in memory only."""

from collections.abc import Hashable

MAX_LINES = 50
MAX_LINE_LENGTH = 2000
IDLE_SECONDS = 30 * 60
"""After this long a silence, a new conversation begins."""

_LINE_BYTES = 120  # about what a line costs in memory, beside its text


class History:
    __slots__ = ("at", "dialog", "intents", "is_muted", "lines", "owner", "question")

    def __init__(self, owner: Hashable = None, at: float = 0.0) -> None:
        self.owner = owner
        self.at = at
        self.lines: list[tuple[str, str]] = []
        """Each role, "user" or "assistant", and its words; oldest first."""
        self.intents: list[str] = []
        self.dialog: str | None = None
        """The ``.dialog`` file of the assistant's last line."""
        self.question: str | None = None
        """That line, if it was a question."""
        self.is_muted = False
        """Whether the rest of this turn goes unrecorded, since the user asked to be forgotten."""

    def is_over(self, now: float) -> bool:
        return now - self.at > IDLE_SECONDS

    def add_line(self, role: str, text: str, now: float) -> None:
        self.lines.append((role, text[:MAX_LINE_LENGTH]))
        del self.lines[:-MAX_LINES]
        self.at = now

    def add_intent(self, name: str) -> None:
        self.intents.append(name[:MAX_LINE_LENGTH])
        del self.intents[:-MAX_LINES]

    @property
    def size(self) -> int:
        texts = sum(len(text) for _, text in self.lines) + sum(map(len, self.intents))
        return texts + _LINE_BYTES * (len(self.lines) + len(self.intents))
