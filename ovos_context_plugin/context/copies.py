"""Tell what is new in a copy of a session.

OVOS passes sessions around by value, so an entry that was removed keeps coming back in copies
made before the removal, and a removal in copies made before the key was set again.
"""

from collections.abc import Mapping
from dataclasses import replace

from .entry import Entry
from .keys import as_flag, legacy_key
from .store import MAX_ENTRIES

View = Mapping[str, Entry | None]
"""What one copy of a session shows. None marks a removal."""
Window = tuple[float, float]
"""The earliest and the latest expiry that core's rewrite of an ``add_context`` can have."""

_MOST_VERSIONS = 4 * MAX_ENTRIES
_Value = tuple[str, int]


def as_shown(key: str, entry: Entry) -> Entry:
    """The entry as it reads back from a session, where a key's own name stands for no value."""
    is_flag = entry.value is not None and as_flag(key, entry.value) is None
    return replace(entry, value=None) if is_flag else entry


def differences(before: View, after: View, *, is_whole: bool) -> dict[str, Entry | None]:
    """The edits that lead to `after`. Only a copy that `is_whole` removes a key by lacking it."""
    edits: dict[str, Entry | None] = {}
    if is_whole:
        edits |= {key: None for key, entry in before.items() if entry and key not in after}
    twins = {legacy_key(key) for key in before if ":" in key}
    for key, entry in after.items():
        if key not in twins and (key not in before or before[key] != entry):
            edits[key] = entry
    return edits


class Echoes:
    """The versions of entries that have been sent out, and so may come back."""

    __slots__ = ("_rewrites", "_versions", "removals")

    def __init__(self) -> None:
        self.removals: tuple[str, ...] = ()
        """The keys marked as removed in a copy sent since the last turn began."""
        self._versions: dict[tuple[str, int, int | None], None] = {}
        self._rewrites: dict[_Value, Window] = {}

    def expect(self, key: str, entry: Entry, rewrite: Window | None = None) -> None:
        """Copies of `entry` will turn up, perhaps rewritten with another expiry."""
        value = _value(key, entry)
        self._versions[(*value, _end(entry))] = None
        if rewrite:
            earliest = self._rewrites.pop(value, rewrite)[0]
            self._rewrites[value] = min(earliest, rewrite[0]), rewrite[1]
        for known in self._versions, self._rewrites:
            if len(known) > _MOST_VERSIONS:
                del known[next(iter(known))]  # type: ignore[arg-type]

    def has_sent(self, key: str, entry: Entry) -> bool:
        """Whether this very version is known. Its expiry tells it from other writes."""
        value, end = _value(key, entry), _end(entry)
        # Legacy frames turn an expiry into a start time and back, which rounds it.
        ends = [end] if end is None else [end, end - 1, end + 1]
        return any((*value, each) in self._versions for each in ends)

    def knows(self, key: str, entry: Entry) -> bool:
        """Whether it is a known version, or core's rewrite of one."""
        window = self._rewrites.get(_value(key, entry))
        end = float("inf") if entry.expires_at is None else entry.expires_at
        return bool(window and window[0] <= end <= window[1]) or self.has_sent(key, entry)

    def news_in(self, view: View, now: float) -> dict[str, Entry | None]:
        """What reached `view` by a route that this conversation has not seen."""

        def is_news(key: str, entry: Entry | None) -> bool:
            if entry is None:
                return key not in self.removals
            return entry.is_live(now) and not self.knows(key, entry)

        return {key: entry for key, entry in view.items() if is_news(key, entry)}

    def prune(self, now: float, view: View, live: Mapping[str, Entry]) -> None:
        """Forget what has ended, unless the client still sends it: the clock may be set back."""
        self.removals = ()
        if not self._versions and not self._rewrites:
            return
        sent = {_value(key, entry): _end(entry) for key, entry in view.items() if entry}
        held, moment = set(map(legacy_key, live)), now * 1000
        self._versions = {
            version: None
            for version in self._versions
            if (version[0] in held if version[2] is None else version[2] > moment)
            or sent.get(version[:2], -1) == version[2]
        }
        self._rewrites = {
            value: window
            for value, window in self._rewrites.items()
            if now < window[1] < float("inf") or value in sent or value[0] in held
        }

    def __len__(self) -> int:
        return len(self._versions) + len(self._rewrites) + len(self.removals)


def _value(key: str, entry: Entry) -> _Value:
    value = as_flag(key, entry.value)
    return legacy_key(key), hash(value if isinstance(value, str) else repr(value))


def _end(entry: Entry) -> int | None:
    """In milliseconds."""
    return None if entry.expires_at is None else int(entry.expires_at * 1000)
