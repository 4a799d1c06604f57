"""A change to the context: as an author states it, and as it crosses the bus."""

from dataclasses import dataclass, replace
from sys import intern
from typing import Any

from .conversation import Conversation
from .copies import Window
from .entry import CLOCK_TOLERANCE, Entry, check_number, expiry
from .keys import check_key, check_name, stored_key


@dataclass(frozen=True, slots=True)
class Change:
    """The arguments of ``set_context`` or of one of its kin, not yet checked."""

    name: str
    scope: str
    word: str = ""
    turns_remaining: int | None = None
    expires_at: float | None = None
    ttl: float | None = None
    origin: str = ""
    is_removal: bool = False

    def resolve(self, skill_id: str, now: float, lifetime: float) -> tuple[str, Entry | None]:
        """The key and its new entry. Raises if any part is wrong."""
        key = stored_key(self.name, self.scope, skill_id)
        if self.is_removal:
            return key, None
        for label, text in ("value", self.word), ("origin", self.origin):
            if not isinstance(text, str):
                raise TypeError(f"the {label} of {self.name!r} must be a string, not {text!r:.40}")
        entry = Entry.checked(self.word or None, self._end(now, lifetime), self.turns_remaining)
        if (self.turns_remaining or 0) < 0:
            raise ValueError(f"turns_remaining must not be negative, as {self.turns_remaining} is")
        if self.expires_at is None and entry.expires_at is not None:
            entry = replace(entry, lifetime=lifetime if self.ttl is None else self.ttl)
        return key, entry

    def _end(self, now: float, lifetime: float) -> float | None:
        if self.ttl is None:
            return expiry(now, lifetime) if self.expires_at is None else self.expires_at
        if self.expires_at is not None:
            raise ValueError("give ttl or expires_at, not both")
        if check_number("ttl", self.ttl) < 0:
            raise ValueError(f"ttl must not be negative, as {self.ttl} is")
        return now + self.ttl


@dataclass(frozen=True, slots=True)
class Write:
    """Sets `target`, or removes it if `entry` is None. ``skill_id:`` removes all private keys.

    A writer numbers its writes, so one that is repeated or overtaken changes nothing.
    """

    session_id: str
    target: str
    entry: Entry | None
    skill_id: str
    writer: str
    number: int
    sent_at: float
    """By the writer's clock, as the entry's expiry is."""

    @classmethod
    def from_wire(cls, wire: dict[str, Any]) -> "Write":
        """Check and read a write from the bus."""
        target, entry = check_key(str(wire["target"]).removesuffix(":")), wire.get("entry")
        if wire["target"] != target:
            target, entry = f"{check_name(target)}:", None
        if entry is not None:
            entry = Entry.from_wire(entry)
            if entry.expires_at is not None and (lifetime := wire.get("lifetime")):
                entry = replace(entry, lifetime=check_number("lifetime", lifetime))
        return cls(
            str(wire["session_id"]),
            target,
            entry,
            intern(str(wire["skill_id"])),
            intern(str(wire["writer"])),
            int(wire["number"]),
            check_number("sent_at", wire["sent_at"]),
        )

    def to_wire(self) -> dict[str, Any]:
        """The write as a message's data."""
        parts = {name: getattr(self, name) for name in self.__slots__}
        entry = self.entry
        return parts | {"entry": entry and entry.to_wire(), "lifetime": entry and entry.lifetime}

    def apply(
        self, conversation: Conversation, now: float, rewrite: Window | None = None
    ) -> list[str]:
        """Make the change, and return the keys evicted to make room for it."""
        if not conversation.is_next(self.writer, self.target, self.number):
            return []
        if self.target.endswith(":"):
            keep = conversation.written_after(self.writer, self.number)
            conversation.clear(self.target, now, keep)
            return []
        entry = self.entry and replace(self.entry, author=self.skill_id, route="shared")
        if entry and abs(now - self.sent_at) > CLOCK_TOLERANCE:
            conversation.echoes.expect(self.target, entry)  # the handler's session has it as sent
            entry = entry.add_seconds(now - self.sent_at)
        return conversation.write(self.target, entry, now, rewrite)
