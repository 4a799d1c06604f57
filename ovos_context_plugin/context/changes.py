"""A change to the context as a skill author states it."""

from dataclasses import dataclass

from .entry import Entry, check_number, expiry
from .keys import stored_key


@dataclass(frozen=True, slots=True)
class Change:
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
        return key, entry

    def _end(self, now: float, lifetime: float) -> float | None:
        if self.ttl is None:
            return expiry(now, lifetime) if self.expires_at is None else self.expires_at
        if self.expires_at is not None:
            raise ValueError("give ttl or expires_at, not both")
        if check_number("ttl", self.ttl) < 0:
            raise ValueError(f"ttl must not be negative, as {self.ttl} is")
        return now + self.ttl
