"""The entries of one conversation: replacement, decay and eviction."""

from collections import defaultdict
from collections.abc import Mapping

from .entry import Entry

MAX_ENTRIES = 1024
MAX_BYTES = 1024 * 1024
_SAFE_SHARE = 1 / 16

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
        if not self._is_overfull():
            return []
        return self._evict({_holder(key, entry) for key, entry in changes.items() if entry}, now)

    def begin_turn(self, now: float) -> None:
        """Prune the dead, then charge the rest for the turn that starts now.

        Charging up front means that a write made during the turn is not charged for it.
        An entry left at zero is on its last turn: `in_turn` still shows it.
        """
        for key, entry in list(self.entries.items()):
            if not entry.is_live(now):
                self._remove(key)
            elif entry.turns_remaining is not None:
                self.entries[key] = entry.add_turns(-1)

    def in_turn(self, now: float) -> dict[str, Entry]:
        """What the current turn may use."""
        return {key: entry for key, entry in self.entries.items() if not entry.has_expired(now)}

    def live(self, now: float) -> dict[str, Entry]:
        """What the next turn may use."""
        return {key: entry for key, entry in self.entries.items() if entry.is_live(now)}

    def _is_overfull(self) -> bool:
        return len(self.entries) > MAX_ENTRIES or self.size > MAX_BYTES

    def _evict(self, writers: set[str], now: float) -> list[str]:
        for key in [key for key, entry in self.entries.items() if entry.has_expired(now)]:
            self._remove(key)
        evicted = []
        while self._is_overfull():
            for key in self._victims(writers):
                if self._is_overfull():
                    self._remove(key)
                    evicted.append(key)
        return evicted

    def _victims(self, writers: set[str]) -> list[str]:
        """Whoever overfills pays, unless they hold little: then the largest holder does."""
        is_by_size = self.size > MAX_BYTES
        held: defaultdict[str, dict[str, int]] = defaultdict(dict)
        for key, entry in self.entries.items():
            held[_holder(key, entry)][key] = len(key) + entry.size if is_by_size else 1
        loads = {holder: sum(costs.values()) for holder, costs in held.items()}
        little = (MAX_BYTES if is_by_size else MAX_ENTRIES) * _SAFE_SHARE
        payers = [each for each in loads if each in writers and loads[each] > little] or loads
        payer = max(payers, key=loads.__getitem__)
        # Dropping a flag would free next to nothing, and could open a gate.
        worth_dropping = loads[payer] / len(held[payer]) / 2
        keys = [key for key, cost in held[payer].items() if cost >= worth_dropping]
        return sorted(keys, key=lambda key: self.entries[key].eviction_rank)

    def _remove(self, key: str) -> None:
        if entry := self.entries.pop(key, None):
            self.size -= len(key) + entry.size


def _holder(key: str, entry: Entry) -> str:
    return key.rpartition(":")[0] or entry.author
