"""One remembered value and its lifetime."""

import json
import math
from dataclasses import dataclass, field, replace
from typing import Any

MAX_VALUE_BYTES = 256 * 1024


@dataclass(frozen=True, slots=True)
class Entry:
    """An OVOS-CONTEXT-1 entry. A `value` of None makes it a flag."""

    value: Any = None
    expires_at: float | None = None
    turns_remaining: int | None = None
    size: int = field(default=0, compare=False, repr=False)

    @classmethod
    def checked(cls, value: Any, expires_at: Any = None, turns_remaining: Any = None) -> "Entry":
        """Build an entry from untrusted parts."""
        if expires_at is not None:
            check_number("expires_at", expires_at)
        if turns_remaining is not None and type(turns_remaining) is not int:
            raise TypeError(f"turns_remaining must be a whole number, not {turns_remaining!r:.40}")
        text = value if isinstance(value, str) else json.dumps(value, allow_nan=False)
        size = len(text.encode())
        if size > MAX_VALUE_BYTES:
            raise ValueError(f"a value of {size:,} bytes is over the limit of 256 KiB")
        return cls(value, expires_at, turns_remaining, size)

    @classmethod
    def from_wire(cls, wire: object) -> "Entry":
        if not isinstance(wire, dict):
            raise TypeError(f"an entry must be an object, not {type(wire).__name__}")
        return cls.checked(wire.get("value"), wire.get("expires_at"), wire.get("turns_remaining"))

    def to_wire(self) -> dict[str, Any]:
        wire = {"value": self.value}
        if self.expires_at is not None:
            wire["expires_at"] = self.expires_at
        if self.turns_remaining is not None:
            wire["turns_remaining"] = self.turns_remaining
        return wire

    def has_expired(self, now: float) -> bool:
        return self.expires_at is not None and self.expires_at <= now

    def is_live(self, now: float) -> bool:
        has_turns = self.turns_remaining is None or self.turns_remaining > 0
        return has_turns and not self.has_expired(now)

    def add_turns(self, turns: int) -> "Entry":
        if self.turns_remaining is None:
            return self
        return replace(self, turns_remaining=self.turns_remaining + turns)

    @property
    def eviction_rank(self) -> tuple[float, float]:
        """The lowest rank is evicted first: fewest turns, then earliest expiry."""
        return (
            math.inf if self.turns_remaining is None else self.turns_remaining,
            math.inf if self.expires_at is None else self.expires_at,
        )


def check_number(label: str, number: object) -> float:
    if isinstance(number, bool) or not isinstance(number, int | float):
        raise TypeError(f"{label} must be a number, not {number!r:.40}")
    if not abs(number) < 1e300:  # also false for NaN
        raise ValueError(f"{label} must be finite, not {number!r:.40}")
    return number


def expiry(now: float, lifetime: float) -> float | None:
    """When an entry with the default `lifetime` ends. OVOS reads zero as "never"."""
    return now + lifetime if lifetime > 0 else None
