"""One conversation's context, kept true against the copies that travel in sessions."""

from collections import OrderedDict
from collections.abc import Iterator, Mapping

from .echoes import Echoes
from .entry import Entry
from .history import History
from .keys import legacy_key
from .store import MAX_ENTRIES, Changes, Store

MAX_CONVERSATIONS = 10_000
MAX_TOTAL_BYTES = 64 * 1024 * 1024
_BOOKKEEPING_BYTES = 200  # about what one echo or sequence number costs in memory

View = Mapping[str, Entry]
"""The entries that one copy of a session shows."""


class Conversation:
    __slots__ = (
        "_sequence",
        "_shown",
        "echoes",
        "history",
        "is_asking",
        "is_busy",
        "round_id",
        "store",
        "unmatched",
        "written",
    )

    def __init__(self) -> None:
        self.store = Store()
        self.echoes = Echoes()
        self.history = History()
        self.is_busy = False
        self.is_asking = False
        """Whether the last thing said in this turn was a question."""
        self.round_id: str | None = None
        """Marks the messages of the last turn that reached the matcher, until it ends."""
        self.unmatched = 0
        """Turns that have begun but have not reached the matcher."""
        self.written: set[str] = set()
        """Keys written outright in this turn; no session copy may overrule those."""
        self._shown: View = {}
        self._sequence: dict[tuple[str, str], int] = {}

    def begin_turn(self, view: View, now: float, *, carried: bool) -> None:
        """Count an utterance that came with `view`.

        A client that carries its session owns it, so whatever it changed since it was
        last shown the session wins. Any other client can only add entries.
        """
        if carried:
            edits: dict[str, Entry | None] = dict.fromkeys(self._shown.keys() - view.keys())
            edits |= {key: entry for key, entry in view.items() if self._shown.get(key) != entry}
            self.adopt(edits, now)
            self._shown = view
        else:
            self.adopt(self.news_in(view), now)
        self.store.begin_turn(now)
        self.echoes.prune(now, view, self.store.entries)
        self.written.clear()
        self.is_busy, self.is_asking = True, False

    def is_ended_by(self, round_id: object) -> bool:
        """A turn that another plugin claimed first has no mark."""
        return self.is_busy and round_id in (None, self.round_id)

    def end_turn(self, shown: View, round_id: object = None) -> None:
        """The client is shown a session even by the repeated or late end of an earlier turn."""
        self._shown = shown
        if self.is_ended_by(round_id):
            self.is_busy, self.round_id = False, None

    def disregard(self, view: View) -> None:
        """Take nothing from `view`, however often a client sends it."""
        self._shown = view
        for key, entry in view.items():
            self.echoes.expect(key, entry)

    def news_in(self, view: View) -> dict[str, Entry]:
        """The entries of `view` that reached it by a route this conversation has not seen."""
        return {key: entry for key, entry in view.items() if not self.echoes.knows(key, entry)}

    def adopt(self, changes: Changes, now: float) -> list[str]:
        for key, entry in changes.items():
            if entry is not None:
                self.echoes.expect(key, entry)
        return self.store.update(changes, now)

    def write(self, key: str, entry: Entry | None, now: float, echo_until: float = 0) -> list[str]:
        """Set or remove a key on a skill's word, and return the keys evicted to make room."""
        for version in (self.store.entries.get(key), entry):
            if version is not None:
                self.echoes.expect(key, version, echo_until)
        self.written.add(key)
        return self.store.update({legacy_key(key): None, key: entry}, now)

    def clear(self, prefix: str, now: float, keep: frozenset[str] = frozenset()) -> None:
        for key in [key for key in self.store.entries if key.startswith(prefix)]:
            if key not in keep:
                self.write(key, None, now)

    def is_next(self, writer: str, target: str, number: int) -> bool:
        """Whether a numbered write is newer than all that `writer` did to a key or key prefix."""
        prefix = target[: target.find(":") + 1]
        if any(self._sequence.get((writer, each), -1) >= number for each in (target, prefix)):
            return False
        self._sequence.pop((writer, target), None)
        self._sequence[writer, target] = number
        if len(self._sequence) > 4 * MAX_ENTRIES:
            del self._sequence[next(iter(self._sequence))]
        return True

    def written_after(self, writer: str, number: int) -> frozenset[str]:
        return frozenset(
            key
            for (who, key), latest in self._sequence.items()
            if who == writer and latest > number
        )

    def readable(self, now: float) -> dict[str, Entry]:
        """What a skill reads: during a turn, that includes entries on their last turn."""
        return self.store.in_turn(now) if self.is_busy else self.store.live(now)

    @property
    def size(self) -> int:
        shown = sum(entry.size for entry in self._shown.values())
        bookkeeping = len(self.echoes) + len(self._sequence) + len(self._shown)
        return self.store.size + self.history.size + shown + bookkeeping * _BOOKKEEPING_BYTES


class Conversations:
    """Every conversation by session id, within limits; the longest idle goes first."""

    def __init__(self) -> None:
        self._by_id: OrderedDict[str, Conversation] = OrderedDict()
        self._sizes: dict[str, int] = {}
        self._total = 0

    def get(self, session_id: str) -> Conversation | None:
        return self._by_id.get(session_id)

    def use(self, session_id: str) -> Conversation:
        """The conversation, made if need be, and now the least idle. Call `settle` afterwards."""
        if session_id not in self._by_id:
            self._by_id[session_id] = Conversation()
        self._by_id.move_to_end(session_id)
        return self._by_id[session_id]

    def settle(self, session_id: str) -> None:
        """Account for a change to one conversation, and drop idle ones if it broke a limit."""
        size = self._by_id[session_id].size
        self._total += size - self._sizes.get(session_id, 0)
        self._sizes[session_id] = size
        while len(self._by_id) > MAX_CONVERSATIONS or self._total > MAX_TOTAL_BYTES:
            idle_id, _ = self._by_id.popitem(last=False)
            self._total -= self._sizes.pop(idle_id, 0)

    def busy_ids(self) -> list[str]:
        return [session_id for session_id, each in self._by_id.items() if each.is_busy]

    def __iter__(self) -> Iterator[Conversation]:
        return iter(self._by_id.values())

    def __len__(self) -> int:
        return len(self._by_id)
