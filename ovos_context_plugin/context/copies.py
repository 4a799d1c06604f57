"""Tell what is new in a copy of a session.

OVOS passes sessions around by value, so an entry that was removed keeps coming back in copies
made before the removal, and a removal in copies made before the key was set again.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace
from math import inf

from .entry import Entry
from .keys import as_flag, legacy_key
from .store import MAX_ENTRIES

View = Mapping[str, Entry | None]
"""What one copy of a session shows. None marks a removal."""
Window = tuple[float, float]
"""The earliest and the latest expiry that core's rewrite of an ``add_context`` can have."""

_MOST_VERSIONS = 4 * MAX_ENTRIES
_KEPT = 64
_Value = tuple[str, int]
"""A key and the hash of its value."""
_Version = tuple[str, int, int | None]


def as_shown(key: str, entry: Entry) -> Entry:
    """The entry as it reads back from a session, where a key's own name stands for no value."""
    is_flag = entry.value is not None and as_flag(key, entry.value) is None
    return replace(entry, value=None) if is_flag else entry


def differences(before: View, after: View, *, is_whole: bool) -> dict[str, Entry | None]:
    """The edits that lead to `after`. Only a copy that `is_whole` removes a key by lacking it."""
    twins = {legacy_key(key) for view in (before, after) for key in view if ":" in key}
    gone = [key for key, entry in before.items() if is_whole and entry and key not in after]
    changed = {k: v for k, v in after.items() if k not in before or before[k] != v}
    return {k: v for k, v in (dict.fromkeys(gone) | changed).items() if k not in twins}


class Echoes:
    """The versions of entries that have been sent out, and so may come back."""

    __slots__ = ("_marks", "_rewrites", "_versions")

    def __init__(self) -> None:
        self._versions: dict[_Version, None] = {}
        self._rewrites: dict[_Value, Window] = {}
        self._marks: tuple[_Version, ...] = ()
        """The removals, and the counts of endless entries, that clients have been sent."""

    def expect(self, key: str, entry: Entry, rewrite: Window | None = None) -> None:
        """Copies of `entry` will turn up, perhaps rewritten with another expiry."""
        value = _value(key, entry)
        self._versions[(*value, _end(entry))] = None
        if len(self._versions) > _MOST_VERSIONS:
            del self._versions[next(iter(self._versions))]
        if rewrite:
            earliest = self._rewrites.pop(value, rewrite)[0]
            self._rewrites[value] = min(earliest, rewrite[0]), rewrite[1]
        if len(self._rewrites) > _MOST_VERSIONS:
            del self._rewrites[next(iter(self._rewrites))]

    def include(self, other: "Echoes") -> None:
        """Expect each version that `other` does."""
        self._versions = dict.fromkeys([*self._versions, *other._versions][-_MOST_VERSIONS:])
        self._rewrites = dict([*self._rewrites.items(), *other._rewrites.items()][-_MOST_VERSIONS:])

    def note_sent(self, view: View) -> None:
        """Remember what `view` shows that has no expiry to tell it from a new write."""
        if marks := [mark for key, entry in view.items() if (mark := _mark(key, entry))]:
            self._marks = tuple(dict.fromkeys((*self._marks, *marks)))[-_MOST_VERSIONS:]

    def is_rewrite(self, key: str, entry: Entry) -> bool:
        """Whether it may be core's own copy of an ``add_context``."""
        window = self._rewrites.get(_value(key, entry))
        return window is not None and window[0] <= (entry.expires_at or inf) <= window[1]

    def knows(self, key: str, entry: Entry) -> bool:
        """Whether it is a known version, whatever its turns, or core's rewrite of one."""
        value, end = _value(key, entry), _end(entry)
        # Legacy frames turn an expiry into a start time and back, which rounds it.
        ends = [end] if end is None else [end, end - 1, end + 1]
        return any((*value, each) in self._versions for each in ends) or self.is_rewrite(key, entry)

    def news_in(
        self, view: View, now: float, *, is_clients: bool = False
    ) -> dict[str, Entry | None]:
        """What reached `view` by a route that this conversation has not seen."""
        sent = set(self._marks)

        def is_news(key: str, entry: Entry | None) -> bool:
            mark = _mark(key, entry)
            if entry is None:
                return mark not in sent
            is_recounted = is_clients and mark is not None and mark not in sent
            return entry.is_live(now) and (is_recounted or not self.knows(key, entry))

        return {key: entry for key, entry in view.items() if is_news(key, entry)}

    def prune(self, now: float, brought: View, live: Collection[str]) -> None:
        """Forget what nobody holds any more. The latest to expire stay: the clock may go back."""
        if not (self._versions or self._marks):
            return
        held = {*map(legacy_key, live), *(legacy_key(key) for key in brought if brought[key])}
        self._marks = tuple(each for each in self._marks if each[2] is not None and each[0] in held)
        for key, hashed, end in list(self._versions):
            has_ended = end is not None and end <= now * 1000 and len(self._versions) > _KEPT
            if has_ended or (end is None and key not in held):
                del self._versions[key, hashed, end]
        for value, (_, latest) in list(self._rewrites.items()):
            has_ended = latest <= now and len(self._rewrites) > _KEPT
            if has_ended or (latest == inf and value[0] not in held):
                del self._rewrites[value]

    def __len__(self) -> int:
        return len(self._versions) + len(self._rewrites) + len(self._marks)


def _mark(key: str, entry: Entry | None) -> _Version | None:
    if entry is None:
        return key, 0, None
    is_counted = entry.expires_at is None and entry.turns_remaining is not None
    return (*_value(key, entry), entry.turns_remaining) if is_counted else None


def _value(key: str, entry: Entry) -> _Value:
    value = as_flag(key, entry.value)
    return legacy_key(key), hash(value if isinstance(value, str) else repr(value))


def _end(entry: Entry) -> int | None:
    """In milliseconds."""
    return None if entry.expires_at is None else int(entry.expires_at * 1000)
