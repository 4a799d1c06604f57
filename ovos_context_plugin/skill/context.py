"""The mixin's methods for reading and writing context."""

import time
from typing import Any

from ovos_bus_client.message import Message

from ..context.changes import Change
from ..context.entry import Entry
from ..context.gates import LiveContext
from ..context.keys import Scope, legacy_key, name_of, stored_key
from ..ovos import stack, topics, views
from .binding import ConversationBinding
from .faults import blaming
from .link import Link


class ContextMethods(ConversationBinding):
    _link: Link
    _lifetime: float

    def set_context(
        self,
        context: str,
        word: str = "",
        origin: str = "",
        turns_remaining: int | None = None,
        expires_at: float | None = None,
        *,
        ttl: float | None = None,
        message: Message | None = None,
    ) -> None:
        """Remember `word` under a key private to this skill. With no word, the key is a flag.

        The entry ends after `turns_remaining` utterances or at its time, whichever comes
        first. Its time is `expires_at`, `ttl` seconds from now, or OVOS's ``context.timeout``.
        """
        change = Change(context, "private", word, turns_remaining, expires_at, ttl, origin)
        self._change_context(change, message)

    def set_cross_skill_context(
        self,
        context: str,
        word: str = "",
        turns_remaining: int | None = None,
        expires_at: float | None = None,
        *,
        ttl: float | None = None,
        message: Message | None = None,
    ) -> None:
        """Like `set_context`, under a key that every skill can read."""
        self._change_context(
            Change(context, "shared", word, turns_remaining, expires_at, ttl), message
        )

    def remove_context(self, context: str, *, message: Message | None = None) -> None:
        self._change_context(Change(context, "private", is_removal=True), message)

    def remove_cross_skill_context(self, context: str, *, message: Message | None = None) -> None:
        self._change_context(Change(context, "shared", is_removal=True), message)

    def clear_context(self, *, message: Message | None = None) -> None:
        """Remove all of this skill's private keys in this conversation."""
        with blaming(self.skill_id):
            message = self._conversation(message)
        self._write(message, f"{self.skill_id}:", None)

    def get_context(
        self,
        context: str,
        default: Any = None,
        *,
        scope: Scope = "private",
        message: Message | None = None,
    ) -> Any:
        """The live value of a key, True for a flag, or `default`."""
        with blaming(self.skill_id):
            key = stored_key(context, scope, self.skill_id)
            message = self._conversation(message)
        live = self._read(message, [context])
        if (found := live.find(key)) is None:
            return default
        value = live.entries[found].value
        return True if value is None else value

    def _change_context(self, change: Change, message: Message | None = None) -> None:
        with blaming(self.skill_id):
            key, entry = change.resolve(self.skill_id, time.time(), self._lifetime)
            message = self._conversation(message)
        self._write(message, key, entry)
        if change.scope == "private" and not stack.HAS_SPEC:
            self._tell_older_core(message, key, change)

    def _write(self, message: Message, target: str, entry: Entry | None) -> None:
        self._link.write(stack.session_id(message), target, entry)
        views.record(message, target, entry)

    def _read(self, message: Message, names: list[str]) -> LiveContext:
        entries = self._link.read(stack.session_id(message), self.skill_id, names)
        if entries is None:
            shown = views.read_round(message)
            entries = {key: entry for key, entry in shown.items() if entry.is_live(time.time())}
        return LiveContext(entries)

    def _tell_older_core(self, message: Message, key: str, change: Change) -> None:
        data = {"context": legacy_key(key), "key": name_of(key)}
        if not change.is_removal:
            data |= {"word": change.word, "origin": change.origin}
        context = {**message.context, "skill_id": self.skill_id, topics.OURS: True}
        self.bus.emit(
            Message("remove_context" if change.is_removal else "add_context", data, context)
        )
