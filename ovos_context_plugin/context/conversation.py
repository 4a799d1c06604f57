"""One conversation's context, kept true against the copies that travel in sessions."""

from collections import OrderedDict
from collections.abc import Collection, Hashable, Iterator
from dataclasses import replace
from threading import RLock

from .copies import Echoes, View, Window, as_shown, differences
from .entry import CLOCK_TOLERANCE, Entry, clock_setting
from .floor import Floor
from .gates import LiveContext
from .history import History
from .keys import legacy_key
from .playback import Playback
from .store import MAX_ENTRIES, Changes, Store

MAX_CONVERSATIONS = 10_000
MAX_TOTAL_BYTES = 64 * 1024 * 1024
_MOST_SPEAKERS = 64
_BOOKKEEPING_BYTES = 200  # about what one echo or write number costs in memory


class Conversation:
    """The only home of a session's entries. Sessions show copies of them."""

    __slots__ = (
        "_clock",
        "_forgotten",
        "_numbers",
        "_shown",
        "client",
        "echoes",
        "floor",
        "history",
        "playback",
        "size",
        "speakers",
        "store",
        "written",
    )

    def __init__(self) -> None:
        self.store = Store()
        self.echoes = Echoes()
        self.history = History()
        self.floor = Floor()
        self.playback = Playback(self.store, self.echoes)
        self.written: set[str] | None = None
        """The keys that skills have written in this turn, or None between turns."""
        self.size = 0
        """In bytes, as last measured."""
        self.client: str | None = None
        """The satellite that spoke here last, or "" for the hub's own bus."""
        self.speakers: tuple[Hashable, ...] = ()
        """Those whom the entries may be about."""
        self._forgotten: Echoes | None = None
        self._shown: View = {}
        self._numbers: dict[tuple[str, str], int] = {}
        self._clock = clock_setting()

    def keep_time(self) -> None:
        """If the wall clock has been set, move every expiry with it, so that no life changes."""
        jump = clock_setting() - self._clock
        if abs(jump) > CLOCK_TOLERANCE:
            self._clock += jump
            self.history.at += jump
            for key, entry in self.store.entries.items():
                self.store.entries[key] = entry.add_seconds(jump)
                self.echoes.expect(key, self.store.entries[key])

    def begin_turn(self, brought: View, held: View, now: float, *, is_carried: bool) -> None:
        """Count an utterance.

        A client that carries its session owns it, so whatever it changed in the one that it
        `brought` wins. Any other client's copy may be stale, as may the one that core has `held`,
        and each counts only where it is new.
        """
        news: dict[str, Entry | None] = {}
        if is_carried:
            news = differences(self._shown, brought, is_whole=True)
            # What looked dead there may since have been given more time, or its turn back.
            dead = {key for key, entry in self._shown.items() if entry and not entry.is_live(now)}
            news, self._shown = {k: v for k, v in news.items() if v or k not in dead}, brought
        elif held or brought:
            news = self.echoes.news_in(held, now)
            news |= self.echoes.news_in(brought, now, is_clients=True)
        if self._forgotten:
            news = {k: v for k, v in news.items() if not (v and self._forgotten.knows(k, v))}
        if news:
            self._adopt(news, now)
        self.store.begin_turn(now)
        self.echoes.prune(now, brought, self.store.entries)

    def take_edits(
        self, edits: Changes, written: Collection[str], now: float, author: str = ""
    ) -> None:
        """Take up what was done to the session in a turn in which skills have `written` keys.

        The session may be behind with those, so only a version that is unknown overrules them.
        """
        for key, entry in edits.items():
            held = self.store.entries.get(key)
            is_written = key in written or key in (self.written or ())
            is_behind = is_written and (entry is None or self.echoes.knows(key, entry))
            if not is_behind and entry != (held and as_shown(key, held)):
                self._adopt({key: entry and replace(entry, author=author)}, now)
                if entry and author:
                    self.playback.note_key(key, is_in_turn=True)

    def give_back_turn(self) -> None:
        """Let this turn cost the entries nothing. The next one shows core their true counts."""
        for key, entry in self.store.entries.items():
            if key not in (self.written or ()):
                self.store.entries[key] = entry.add_turns(1)

    def note_sent(self, view: View, *, is_carried: bool) -> None:
        """Clients have been sent `view`, and will send it back."""
        if is_carried:
            self._shown = view
        elif view:
            self.echoes.note_sent(view)

    def disregard(self, view: View) -> None:
        """Take nothing from `view`, however often a client sends it."""
        self._shown = view
        entries = {key: entry for key, entry in view.items() if entry}
        for key, entry in entries.items():
            self.echoes.expect(key, entry)
        self.echoes.note_sent(entries)

    def write(
        self, key: str, entry: Entry | None, now: float, rewrite: Window | None = None
    ) -> list[str]:
        """Set or remove a key on a skill's word, and return the keys evicted to make room."""
        if entry:
            self.echoes.expect(key, entry, rewrite)
            self.echoes.note_sent({key: entry})
        if self.written is not None:
            self.written.add(key)
        older = self.store.entries.get(legacy_key(key))
        is_twin = older is not None and older.route != "shared"
        evicted = self.store.update({legacy_key(key) if is_twin else key: None, key: entry}, now)
        if entry:
            self.playback.note_key(key, is_in_turn=self.written is not None)
            if key in self.floor.waiting:  # code may ask anew between turns
                self.floor.waiting -= {key}
        return evicted

    def clear(self, prefix: str, now: float, keep: Collection[str] = ()) -> None:
        """Remove the keys that start with `prefix`."""
        for key in [key for key in self.store.entries if key.startswith(prefix)]:
            if key not in keep:
                self.write(key, None, now)

    def note_speaker(self, speaker: Hashable) -> None:
        """Earlier ones count for as long as any entry may date from their turns."""
        earlier = self.speakers[-_MOST_SPEAKERS:] if self.store.entries else ()
        self.speakers = (*(each for each in earlier if each != speaker), speaker)

    def forget(self, now: float, shown: View) -> None:
        """Remove every key, and let no copy made so far, such as `shown`, bring one back."""
        self._forgotten = self._forgotten or Echoes()
        self._forgotten.include(self.echoes)
        for view in self._shown, shown, self.store.entries:
            for key, entry in view.items():
                if entry:
                    self._forgotten.expect(key, entry)
        self.clear("", now)

    def is_next(self, writer: str, target: str, number: int) -> bool:
        """Whether a numbered write is newer than all that `writer` did to a key or key prefix."""
        prefix = target[: target.find(":") + 1]
        if any(self._numbers.get((writer, each), -1) >= number for each in (target, prefix)):
            return False
        self._numbers.pop((writer, target), None)
        self._numbers[writer, target] = number
        if len(self._numbers) > 4 * MAX_ENTRIES:
            del self._numbers[next(iter(self._numbers))]
        return True

    def written_after(self, writer: str, number: int) -> set[str]:
        """The keys that `writer` wrote under a later number."""
        numbers = self._numbers.items()
        return {key for (who, key), latest in numbers if who == writer and latest > number}

    def readable(self, now: float) -> dict[str, Entry]:
        """What a skill reads: during a turn, that includes entries on their last turn."""
        return self.store.live(now) if self.written is None else self.store.in_turn(now)

    def context_of_turn(self, now: float) -> LiveContext:
        """What the current turn is matched against."""
        return LiveContext(self.store.in_turn(now), self.floor.waiting)

    def measure(self) -> int:
        """Bring `size` up to date, and return by how much it has grown."""
        size = self.store.size + self.history.size
        size += (len(self.echoes) + len(self._numbers) + len(self._shown)) * _BOOKKEEPING_BYTES
        size += len(self._forgotten or ()) * _BOOKKEEPING_BYTES
        if self.history.asked:
            size += len(self.history.asked.speech["utterance"])
        for entry in self._shown.values():
            size += entry.size if entry else 0
        growth, self.size = size - self.size, size
        return growth

    def _adopt(self, changes: Changes, now: float) -> None:
        changes = {key: entry and self._as_timed(key, entry) for key, entry in changes.items()}
        for key, entry in changes.items():
            if entry:
                self.echoes.expect(key, entry)
        self.store.update(changes, now)

    def _as_timed(self, key: str, copy: Entry) -> Entry:
        """A copy may date from before a playback moved the entry's end."""
        own = self.store.entries.get(key)
        is_same = own and own.lifetime and as_shown(key, own).value == copy.value
        if own and is_same and self.echoes.knows(key, copy):
            return replace(copy, expires_at=own.expires_at, lifetime=own.lifetime)
        return copy


class Conversations:
    """Every conversation by session id, within limits; the longest idle goes first."""

    def __init__(self) -> None:
        self.lock = RLock()
        """Held by whoever reads or changes any of them."""
        self._by_id: OrderedDict[str, Conversation] = OrderedDict()
        self._total = 0

    def get(self, session_id: str) -> Conversation | None:
        """The conversation, if it is known. The caller holds the lock."""
        if conversation := self._by_id.get(session_id):
            conversation.keep_time()
        return conversation

    def readable(self, session_id: str, now: float) -> dict[str, Entry] | None:
        """What a skill reads there, or None if the conversation is unknown."""
        with self.lock:
            conversation = self.get(session_id)
            return conversation.readable(now) if conversation else None

    def editing(self, session_id: str) -> "_Editing":
        """For ``with``: the conversation, made if need be, under the lock."""
        return _Editing(self, session_id)

    def _use(self, session_id: str) -> Conversation:
        conversation = self._by_id[session_id] = self.get(session_id) or Conversation()
        self._by_id.move_to_end(session_id)
        return conversation

    def _settle(self, conversation: Conversation) -> None:
        self._total += conversation.measure()
        while len(self._by_id) > MAX_CONVERSATIONS or self._total > MAX_TOTAL_BYTES:
            self._total -= self._by_id.popitem(last=False)[1].size

    def take_over(self, other: "Conversations") -> None:
        """Carry on the conversations of a plugin that has shut down."""
        self._by_id, self._total = other._by_id, other._total

    def __iter__(self) -> Iterator[Conversation]:
        return iter(self._by_id.values())

    def __len__(self) -> int:
        return len(self._by_id)


class _Editing:
    """A class, since every step of a turn enters one, and a generator would cost twice as much."""

    __slots__ = ("_all", "_conversation", "_session_id")

    def __init__(self, conversations: Conversations, session_id: str) -> None:
        self._all, self._session_id = conversations, session_id

    def __enter__(self) -> Conversation:
        self._all.lock.acquire()
        self._conversation = self._all._use(self._session_id)
        return self._conversation

    def __exit__(self, *_error: object) -> None:
        try:
            self._all._settle(self._conversation)
        finally:
            self._all.lock.release()
