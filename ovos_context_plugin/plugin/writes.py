"""Apply the messages that change context outright: skills' writes, "stop" and "never mind"."""

import time
from collections.abc import Mapping
from dataclasses import replace
from itertools import islice
from math import inf
from uuid import uuid4

from ovos_bus_client.message import Message
from ovos_utils.log import LOG

from ..context.conversation import Conversation, Conversations
from ..context.copies import Window
from ..context.entry import Entry, expiry
from ..context.keys import as_flag, check_key, check_name, legacy_prefix
from ..context.writes import Write
from ..forms.state import FORM, newest_first
from ..matching.catalog import Catalog
from ..ovos import topics
from ..ovos.adapter import Listeners
from ..ovos.sessions import DEFAULT_SESSION, carrier, session_id, view_of
from ..ovos.stack import STACK
from .declarations import MixinSkill

_CORE_DELAY = 5.0
"""How long core may take to copy an ``add_context`` into the session, with a new lifetime."""


class Writes:
    """They may come in a turn or between turns."""

    def __init__(
        self,
        catalog: Catalog,
        conversations: Conversations,
        mixin_skills: Mapping[str, MixinSkill],
        lifetime: float,
    ) -> None:
        self.plugin_id = uuid4().hex
        """Tells this load of the plugin from earlier ones."""
        self._catalog, self._conversations, self._lifetime = catalog, conversations, lifetime
        self._mixin_skills = mixin_skills
        self.listeners: Listeners = {
            topics.WRITE: self._on_write,
            "add_context": self._on_add,
            "remove_context": self._on_remove,
            "clear_context": self._on_clear,
            topics.SET_SHARED: self._on_set_shared,
            topics.REMOVE_SHARED: self._on_remove_shared,
            topics.CANCELLED: self._on_cancelled,
        }

    def listeners_for(self, skill_id: str) -> Listeners:
        """Hear a "stop" that is for one mixin skill."""
        return dict.fromkeys((f"{skill_id}.stop", f"{skill_id}:stop"), self._on_skill_stop)

    def stop(self, conversation: Conversation, skill_id: str | None = None) -> None:
        """Clear what mixin skills hold. Core tells only one to stop, but the user means all."""
        for name, skill in list(self._mixin_skills.items()):
            if skill_id in (None, name):
                conversation.clear(name + (":" if skill.clears_on_stop else FORM), time.time())

    def _on_skill_stop(self, message: Message) -> None:
        with self._conversations.editing(session_id(message)) as conversation:
            self.stop(conversation, message.msg_type[: -len(".stop")])

    def _on_clear(self, message: Message) -> None:
        if topics.OURS not in message.context:
            with self._conversations.editing(session_id(message)) as conversation:
                conversation.clear("", time.time())

    def _on_write(self, message: Message) -> None:
        if self.plugin_id not in (message.data.get("met") or [self.plugin_id]):
            return  # of a dialog that ended with an earlier core
        write, now = Write.from_wire(message.data), time.time()
        with self._conversations.editing(write.session_id) as conversation:
            # Core's copy of a named session is thrown away, so only the default one comes back.
            is_rewritten = STACK.mirrors_by_message and write.session_id == DEFAULT_SESSION
            rewrite = self._rewrite(now) if is_rewritten else None
            _report(write.apply(conversation, now, rewrite), write.session_id)

    def _on_add(self, message: Message) -> None:
        if topics.OURS in message.context:
            return
        key, now = self._key(message), time.time()
        with self._conversations.editing(session_id(message)) as conversation:
            entry = replace(self._entry(key, message, conversation), route="legacy")
            if _is_copy(message, entry, conversation):
                conversation.write(message.data["context"], None, now)
                conversation.echoes.expect(key, entry, self._rewrite(now))
            else:
                _report(
                    conversation.write(key, entry, now, self._rewrite(now)), session_id(message)
                )

    def _on_remove(self, message: Message) -> None:
        if topics.OURS not in message.context:
            self._remove(message, self._key(message))

    def _on_set_shared(self, message: Message) -> None:
        key = check_name(message.data["context"])
        with self._conversations.editing(session_id(message)) as conversation:
            entry = replace(self._entry(key, message, conversation), route="shared")
            _report(conversation.write(key, entry, time.time()), session_id(message))

    def _on_remove_shared(self, message: Message) -> None:
        self._remove(message, check_name(message.data["context"]))

    def _on_cancelled(self, message: Message) -> None:
        """OVOS's cancel plugin takes "never mind" before any pipeline hears it."""
        with self._conversations.editing(session_id(message)) as conversation:
            for key, _, _ in islice(newest_first(FORM, conversation.store.entries), 1):
                conversation.write(key, None, time.time())

    def _remove(self, message: Message, key: str) -> None:
        with self._conversations.editing(session_id(message)) as conversation:
            conversation.write(key, None, time.time())

    def _rewrite(self, now: float) -> Window:
        end = expiry(now, self._lifetime) or inf
        return end - _CORE_DELAY, end + _CORE_DELAY

    def _key(self, message: Message) -> str:
        """The stored key that a legacy one stands for. It stays bare if no skill sent it."""
        legacy = check_key(message.data["context"])
        sender, name = message.context.get("skill_id"), message.data.get("key")
        if sender and name:
            return check_key(f"{sender}:{check_name(name)}")
        if sender and self._catalog.has_skill(sender) and legacy.startswith(legacy_prefix(sender)):
            return check_key(f"{sender}:{legacy.removeprefix(legacy_prefix(sender))}")
        return legacy

    def _entry(self, key: str, message: Message, conversation: Conversation) -> Entry:
        """Only a stock skill's own session holds the lifetime that it asked for."""
        now, word = time.time(), message.data.get("word")
        entry = Entry.checked(as_flag(key, "" if word is None else str(word)))
        entry = replace(entry, expires_at=expiry(now, self._lifetime))
        own = view_of(carrier(message)).get(key)
        if own and own.value == entry.value and own.route != "legacy":
            conversation.echoes.expect(key, own)
            # One that has ended as it is set comes from a host whose clock is behind.
            entry = replace(own, expires_at=entry.expires_at) if own.has_expired(now) else own
        author = message.data.get("origin") or message.context.get("skill_id") or ""
        # Any other end than the default one is a time that the author gave.
        earliest, latest = self._rewrite(now)
        is_default = entry.expires_at is not None and earliest <= entry.expires_at <= latest
        lifetime = self._lifetime if is_default else None
        return replace(entry, author=str(author)[:256], lifetime=lifetime)


def _is_copy(message: Message, entry: Entry, conversation: Conversation) -> bool:
    """Each stock skill files a private copy of a shared write, which would outlive and hide it."""
    if not message.data.get("origin") or "key" in message.data:
        return False
    return any(
        ":" not in key and message.data["context"].endswith(key) and shared.value == entry.value
        for key, shared in conversation.store.entries.items()
    )


def _report(evicted: list[str], name: str) -> None:
    if evicted:
        LOG.warning(f"Session {name!r:.80} is full; evicted {evicted[:3]}")
