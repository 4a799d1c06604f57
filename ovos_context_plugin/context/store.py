"""The entries of one conversation: replacement, decay and eviction."""

from collections.abc import Iterable, Mapping

from .entry import Entry

MAX_ENTRIES = 1024
MAX_BYTES = 1024 * 1024

Changes = Mapping[str, Entry | None]
"""Writes by key; None removes the key."""


class Store:
    """Entries in the order they were written, oldest first."""

    __slots__ = ("entries", "size")

    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}
        self.size = 0

    def update(self, changes: Changes, now: float) -> list[str]:
        """Replace whole entries, and return the live keys evicted to stay within the limits."""
        for key, entry in changes.items():
            self._remove(key)
            if entry is not None and entry.is_live(now):
                self.entries[key] = entry
                self.size += len(key) + entry.size
        return self._evict(now) if self._is_overfull() else []

    def begin_turn(self, now: float) -> None:
        """Prune the dead, then charge the rest for the turn that starts now.

        Charging up front means that a write made during the turn is not charged for it.
        An entry left at zero is on its last turn: `in_turn` still shows it.
        """
        for key in [key for key, entry in self.entries.items() if not entry.is_live(now)]:
            self._remove(key)
        self.charge(self.entries)

    def charge(self, keys: Iterable[str]) -> None:
        for key in keys:
            if (entry := self.entries.get(key)) and entry.turns_remaining is not None:
                self.entries[key] = entry.add_turns(-1)

    def in_turn(self, now: float) -> dict[str, Entry]:
        """What the current turn may use."""
        return {key: entry for key, entry in self.entries.items() if not entry.has_expired(now)}

    def live(self, now: float) -> dict[str, Entry]:
        """What the next turn may use."""
        return {key: entry for key, entry in self.entries.items() if entry.is_live(now)}

    def _is_overfull(self) -> bool:
        return len(self.entries) > MAX_ENTRIES or self.size > MAX_BYTES

    def _evict(self, now: float) -> list[str]:
        for key in [key for key, entry in self.entries.items() if entry.has_expired(now)]:
            self._remove(key)
        evicted = []
        for key in sorted(self.entries, key=lambda key: self.entries[key].eviction_rank):
            if not self._is_overfull():
                break
            self._remove(key)
            evicted.append(key)
        return evicted

    def _remove(self, key: str) -> None:
        if entry := self.entries.pop(key, None):
            self.size -= len(key) + entry.size
