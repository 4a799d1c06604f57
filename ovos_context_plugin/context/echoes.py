"""Tell a stale copy of a known entry from a new one.

OVOS passes sessions around by value, so an entry that was removed keeps coming back
in copies made before the removal.
"""

import math

from .entry import Entry
from .keys import legacy_key, name_of
from .store import MAX_ENTRIES, Changes

_Version = tuple[str, int]


class Echoes:
    """For each key and value seen, the latest expiry that a copy of it can carry."""

    __slots__ = ("_horizons",)

    def __init__(self) -> None:
        self._horizons: dict[_Version, float] = {}

    def expect(self, key: str, entry: Entry, until: float = 0.0) -> None:
        """Copies of `entry` will turn up, perhaps rewritten to last as long as `until`."""
        version = _version(key, entry)
        known = self._horizons.pop(version, 0.0)
        # Legacy frames turn an expiry into a start time and back, which rounds it.
        self._horizons[version] = max(known, until, _end(entry) + 1e-3)
        if len(self._horizons) > 4 * MAX_ENTRIES:
            del self._horizons[next(iter(self._horizons))]

    def knows(self, key: str, entry: Entry) -> bool:
        return _end(entry) <= self._horizons.get(_version(key, entry), -math.inf)

    def prune(self, now: float, *holders: Changes) -> None:
        """Forget what has expired, and endless entries that none of `holders` has any more."""
        if math.inf in self._horizons.values():
            held = {legacy_key(key) for holder in holders for key in holder}
        else:
            held = set()
        self._horizons = {
            version: horizon
            for version, horizon in self._horizons.items()
            if now < horizon < math.inf or version[0] in held
        }

    def __len__(self) -> int:
        return len(self._horizons)


def as_flag(key: str, value: object) -> object:
    """None for each way in which stock OVOS spells "no value": empty, or the key's own name."""
    return None if value in ("", name_of(key), legacy_key(key)) else value


def _version(key: str, entry: Entry) -> _Version:
    value = as_flag(key, entry.value)
    return legacy_key(key), hash(value if isinstance(value, str) else repr(value))


def _end(entry: Entry) -> float:
    return math.inf if entry.expires_at is None else entry.expires_at
