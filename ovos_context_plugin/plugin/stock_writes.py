"""Apply the context messages of stock skills, which core loses or mishandles."""

import time
from collections.abc import Callable

from ovos_bus_client.message import Message

from ..context.echoes import as_flag
from ..context.entry import Entry, expiry
from ..context.keys import check_key, check_name, legacy_prefix
from ..ovos import stack, topics, views
from ..ovos.tap import Handler
from .tracker import Tracker


class StockWrites:
    def __init__(self, tracker: Tracker, is_skill: Callable[[str], bool]) -> None:
        self._tracker = tracker
        self._is_skill = is_skill

    @property
    def handlers(self) -> dict[str, Handler]:
        return {
            "add_context": self._on_add,
            "remove_context": self._on_remove,
            "clear_context": self._on_clear,
            "mycroft.skill.set_cross_context": self._on_add_shared,
            "mycroft.skill.remove_cross_context": self._on_remove_shared,
        }

    def _on_add(self, message: Message) -> None:
        if topics.OURS in message.context:
            return
        key = self._key(message)
        entry, now = self._entry(key, message), time.time()
        with self._tracker.editing(stack.session_id(message)) as conversation:
            if _is_copy(message, entry, conversation.store.entries):
                conversation.write(message.data["context"], None, now)
                conversation.echoes.expect(key, entry, self._tracker.echo_horizon(now))
            else:
                conversation.write(key, entry, now, self._tracker.echo_horizon(now))

    def _on_remove(self, message: Message) -> None:
        if topics.OURS not in message.context:
            self._write(message, self._key(message), None)

    def _on_add_shared(self, message: Message) -> None:
        key = check_name(message.data["context"])
        self._write(message, key, self._entry(key, message))

    def _on_remove_shared(self, message: Message) -> None:
        self._write(message, check_name(message.data["context"]), None)

    def _on_clear(self, message: Message) -> None:
        with self._tracker.editing(stack.session_id(message)) as conversation:
            conversation.clear("", time.time())

    def _write(self, message: Message, key: str, entry: Entry | None) -> None:
        now = time.time()
        with self._tracker.editing(stack.session_id(message)) as conversation:
            conversation.write(key, entry, now, self._tracker.echo_horizon(now))

    def _key(self, message: Message) -> str:
        """The stored key that a legacy one stands for. It stays bare if no skill sent it."""
        legacy = check_key(message.data["context"])
        sender, name = message.context.get("skill_id"), message.data.get("key")
        if sender and name:
            return check_key(f"{sender}:{check_name(name)}")
        if sender and self._is_skill(sender) and legacy.startswith(legacy_prefix(sender)):
            return check_key(f"{sender}:{legacy.removeprefix(legacy_prefix(sender))}")
        return legacy

    def _entry(self, key: str, message: Message) -> Entry:
        """Only the skill's own session holds the lifetime that it asked for."""
        now, word = time.time(), message.data.get("word")
        value = as_flag(key, "" if word is None else str(word))
        own = views.read(stack.carrier(message)).get(key) if stack.HAS_SPEC else None
        if own is not None and own.value == value:
            return own
        return Entry.checked(value, expiry(now, self._tracker.lifetime))


def _is_copy(message: Message, entry: Entry, entries: dict[str, Entry]) -> bool:
    """Each stock skill files a private copy of a shared write, which would outlive and hide it."""
    return (
        bool(message.data.get("origin"))
        and "key" not in message.data
        and any(
            ":" not in key and message.data["context"].endswith(key) and shared.value == entry.value
            for key, shared in entries.items()
        )
    )
