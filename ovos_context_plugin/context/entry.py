"""One remembered value and its lifetime."""

import json
import math
import time
from dataclasses import dataclass, field, replace
from typing import Any, Literal

MAX_VALUE_BYTES = 256 * 1024
CLOCK_TOLERANCE = 1.0
"""Seconds by which two clocks may differ before a lifetime is corrected for it."""


@dataclass(frozen=True, slots=True)
class Entry:
    """An OVOS-CONTEXT-1 entry. A `value` of None makes it a flag."""

    value: Any = None
    expires_at: float | None = None
    turns_remaining: int | None = None
    size: int = field(default=0, compare=False, repr=False)
    author: str = field(default="", compare=False, repr=False)
    """The skill that set a shared key, if that is known."""
    route: Literal["session", "legacy", "shared"] = field(
        default="session", compare=False, repr=False
    )
    """How it came, which tells a shared key from a private one's older spelling.

    That spelling opens a gate only if it came as legacy context, and fills a slot unless a skill
    has set it as a shared key.
    """
    lifetime: float | None = field(default=None, compare=False, repr=False)
    """The seconds that it was given, which count from when its turn's speech has been played.

    None if it was given a time to end at, or none.
    """

    @classmethod
    def checked(cls, value: Any, expires_at: Any = None, turns_remaining: Any = None) -> "Entry":
        """Build an entry from untrusted parts."""
        if expires_at is not None:
            check_number("expires_at", expires_at)
        if turns_remaining is not None and type(turns_remaining) is not int:
            raise TypeError(f"turns_remaining must be a whole number, not {turns_remaining!r:.40}")
        if value is None:
            return cls(None, expires_at, turns_remaining)
        text = value if isinstance(value, str) else json.dumps(value, allow_nan=False)
        size = len(text.encode())
        if size > MAX_VALUE_BYTES:
            raise ValueError(f"a value of {size:,} bytes is over the limit of 256 KiB")
        return cls(value, expires_at, turns_remaining, size)

    @classmethod
    def from_wire(cls, wire: object) -> "Entry":
        """Check and read an entry as a session carries it."""
        if not isinstance(wire, dict):
            raise TypeError(f"an entry must be an object, not {type(wire).__name__}")
        return cls.checked(wire.get("value"), wire.get("expires_at"), wire.get("turns_remaining"))

    def to_wire(self) -> dict[str, Any]:
        """The entry as a session carries it."""
        wire = {"value": self.value}
        if self.expires_at is not None:
            wire["expires_at"] = self.expires_at
        if self.turns_remaining is not None:
            wire["turns_remaining"] = self.turns_remaining
        return wire

    def has_expired(self, now: float) -> bool:
        """Whether its time is up, whatever its turns."""
        return self.expires_at is not None and self.expires_at <= now

    def is_live(self, now: float) -> bool:
        """Whether the next turn may use it."""
        has_turns = self.turns_remaining is None or self.turns_remaining > 0
        return has_turns and not self.has_expired(now)

    def add_turns(self, turns: int) -> "Entry":
        """An entry that counts no turns stays as it is."""
        if self.turns_remaining is None:
            return self
        return replace(self, turns_remaining=self.turns_remaining + turns)

    def add_seconds(self, seconds: float) -> "Entry":
        """An endless entry stays as it is."""
        if self.expires_at is None:
            return self
        return replace(self, expires_at=self.expires_at + seconds)

    @property
    def eviction_rank(self) -> tuple[float, float]:
        """The lowest rank is evicted first: fewest turns, then earliest expiry."""
        return (
            math.inf if self.turns_remaining is None else self.turns_remaining,
            math.inf if self.expires_at is None else self.expires_at,
        )


def check_number(label: str, number: object) -> float:
    """Return `number` if it is finite; raise an error that names `label` otherwise."""
    if isinstance(number, bool) or not isinstance(number, int | float):
        raise TypeError(f"{label} must be a number, not {number!r:.40}")
    if not abs(number) < 1e300:  # also false for NaN
        raise ValueError(f"{label} must be finite, not {number!r:.40}")
    return number


def expiry(now: float, lifetime: float) -> float | None:
    """When an entry with the default `lifetime` ends. OVOS reads zero as "never"."""
    return now + lifetime if lifetime > 0 else None


def clock_setting() -> float:
    """A number that changes only when the wall clock is set, and by as much."""
    steady = time.monotonic()
    if hasattr(time, "CLOCK_BOOTTIME"):  # Linux leaves time asleep out of the monotonic clock
        steady += time.clock_gettime(time.CLOCK_BOOTTIME) - time.clock_gettime(time.CLOCK_MONOTONIC)
    return time.time() - steady
