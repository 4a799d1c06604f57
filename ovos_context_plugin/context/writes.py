"""A skill's change to the context, in the form that crosses the bus."""

from dataclasses import dataclass
from sys import intern
from typing import Any

from .conversation import Conversation
from .entry import Entry
from .keys import check_key, check_name


@dataclass(frozen=True, slots=True)
class Write:
    """Sets `target`, or removes it if `entry` is None. ``skill_id:`` removes all private keys.

    A writer numbers its writes, so one that is repeated or overtaken changes nothing.
    """

    session_id: str
    target: str
    entry: Entry | None
    writer: str
    number: int

    @classmethod
    def from_wire(cls, wire: dict[str, Any]) -> "Write":
        target, entry = check_key(str(wire["target"]).removesuffix(":")), wire.get("entry")
        if wire["target"] != target:
            target, entry = f"{check_name(target)}:", None
        return cls(
            str(wire["session_id"]),
            target,
            None if entry is None else Entry.from_wire(entry),
            intern(str(wire["writer"])),
            int(wire["number"]),
        )

    def to_wire(self) -> dict[str, Any]:
        return {
            "session_id": self.session_id,
            "target": self.target,
            "entry": self.entry and self.entry.to_wire(),
            "writer": self.writer,
            "number": self.number,
        }

    def apply(self, conversation: Conversation, now: float, echo_until: float = 0) -> list[str]:
        """Make the change, and return the keys evicted to make room for it."""
        if not conversation.is_next(self.writer, self.target, self.number):
            return []
        if self.target.endswith(":"):
            conversation.clear(
                self.target, now, conversation.written_after(self.writer, self.number)
            )
            return []
        return conversation.write(self.target, self.entry, now, echo_until)
