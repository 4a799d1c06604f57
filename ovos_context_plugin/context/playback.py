"""Keep lifetimes from running while the speech that they came with is being played."""

import time
from collections.abc import Iterable
from dataclasses import replace

from .copies import Echoes
from .store import MAX_ENTRIES, Store

_LONGEST_PLAY = 600.0
"""Seconds until a playback's end counts as lost, beside the time that its text may take."""
_SECONDS_A_CHARACTER = 0.2
_LONGEST_SYNTHESIS = 60.0
"""A playback that starts later than this after the last sign of an exchange is no part of it."""
_LONGEST_GAP = 5.0
"""Between turns, a write or a line that comes later than this begins an exchange of its own."""


class Playback:
    """One room's loudspeaker, and the exchange that it serves: a turn, or a skill speaking up.

    A held entry ends one lifetime after the latest that the playback could end, so a lost end
    needs no timer. A room that reports no playback holds nothing.
    """

    __slots__ = (
        "_active_at",
        "_echoes",
        "_ends_by",
        "_held",
        "_is_due",
        "_is_reported",
        "_length",
        "_store",
        "keys",
    )

    def __init__(self, store: Store, echoes: Echoes) -> None:
        self._store, self._echoes = store, echoes
        self.keys: set[str] = set()
        """Those that the exchange has set."""
        self._held: set[str] | None = None
        """While a skill's speech is played, the keys that wait for it. They outlast a barge-in."""
        self._length = 0
        """Of the exchange's speech, in characters."""
        self._active_at = 0.0
        self._ends_by: float | None = None
        self._is_due = self._is_reported = False

    @property
    def is_playing(self) -> bool:
        """Whether a playback has started, and its end is neither heard nor overdue."""
        return self._ends_by is not None and time.monotonic() < self._ends_by

    @property
    def is_holding(self) -> bool:
        """Whether what is being played is a skill's speech to this conversation."""
        return self._held is not None and self.is_playing

    @property
    def is_awaited(self) -> bool:
        """Whether the end of a playback is still to come."""
        return self.is_playing or (self._is_due and self._is_reported)

    def begin_exchange(self, keys: set[str] | None = None) -> None:
        """Start afresh, or with the `keys` of a question that is asked again."""
        if self._is_due and not self.is_playing:
            self._is_reported = False
        self.keys = set() if keys is None else keys
        self._length, self._is_due, self._active_at = 0, False, time.monotonic()
        if keys:
            self._restart(keys, time.time())

    def note_key(self, key: str, *, is_in_turn: bool) -> None:
        """A skill has set `key`."""
        self._carry_on(is_in_turn)
        self.keys.add(key)
        if len(self.keys) > 2 * MAX_ENTRIES:
            self.keys.intersection_update(self._store.entries)
        self._hold([key])

    def note_speech(self, text: str, *, is_in_turn: bool) -> None:
        """A skill has sent a line to be played."""
        self._carry_on(is_in_turn)
        self._length, self._is_due = self._length + len(text), True
        if self._ends_by and self.is_playing:
            self._ends_by += len(text) * _SECONDS_A_CHARACTER
            self._hold(self.keys)

    def start(self) -> None:
        """The room has begun to play. Hearing this twice changes nothing."""
        if not self.is_playing:
            self._held = None
        # With no line due, it is the next part of the last one only if it comes at once.
        if (
            time.monotonic() - self._active_at
            > (_LONGEST_SYNTHESIS if self._is_due else _LONGEST_GAP)
            and not self.is_playing
        ):
            self._length = 0
        self._ends_by = time.monotonic() + _LONGEST_PLAY + self._length * _SECONDS_A_CHARACTER
        self._is_reported = True
        self._hold(
            self.keys if self._is_due else self.keys & self._store.in_turn(time.time()).keys()
        )

    def end(self) -> bool:
        """Start the held lifetimes. Returns whether a skill's speech has just been played."""
        if self._ends_by is None:
            return False
        held, self._held, self._ends_by, self._is_due = self._held, None, None, False
        if held is not None:
            self._active_at = time.monotonic()
            self._restart(held, time.time())
        return held is not None

    def _carry_on(self, is_in_turn: bool) -> None:
        now = time.monotonic()
        if not (is_in_turn or self.is_playing) and now - self._active_at > _LONGEST_GAP:
            self.begin_exchange()
        self._active_at = now

    def _hold(self, keys: Iterable[str]) -> None:
        if self._length and self._ends_by and self.is_playing:
            self._held = self._store.entries.keys() & {*(self._held or ()), *keys}
            self._restart(keys, time.time() + self._ends_by - time.monotonic())

    def _restart(self, keys: Iterable[str], at: float) -> None:
        entries = self._store.entries
        for key in keys:
            if (entry := entries.get(key)) and entry.lifetime:
                entries[key] = replace(entry, expires_at=at + entry.lifetime)
                self._echoes.expect(key, entries[key])
