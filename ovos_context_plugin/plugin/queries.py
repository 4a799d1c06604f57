"""Answer what mixin skills ask of the plugin."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from ovos_bus_client.message import Message

from ..context.conversation import Conversations
from ..context.gates import LiveContext
from ..forms.lists import SHELF
from ..matching.declaration import texts
from ..memory.storage.base import Owner
from ..ovos import topics
from ..ovos.adapter import Bus, Listeners
from ..ovos.sessions import has_our_stages, view_of
from .records import Records


class Queries:
    """Whether the plugin is there, what the context holds, and what was said."""

    def __init__(
        self, bus: Bus, plugin_id: str, conversations: Conversations, records: Records
    ) -> None:
        self._bus, self._conversations = bus, conversations
        self._hello = {"plugin": plugin_id, "enabled": has_our_stages(), "hub": records.hub}
        self._subjects: dict[str, Callable[[dict[str, Any]], object]] = {
            "context": self._entries,
            "recall": lambda asked: records.recall(asked["session_id"], Owner(**asked["owner"])),
            "forget": lambda asked: records.forget(
                asked["session_id"], Owner(**asked["owner"]), view_of(asked["session"])
            ),
            "flush": lambda _asked: records.transcripts.flush(),
            "list": lambda asked: SHELF.find(asked["ref"], "") is not None,
        }
        self.listeners: Listeners = {
            topics.PING: self.say_hello,
            topics.ASK: self._on_ask,
            topics.LIST: lambda sent: SHELF.put(*texts([sent.data["list"], sent.data["lang"]])),
        }

    def say_hello(self, ping: Message | None = None) -> None:
        """Answer one process's ping, or greet them all."""
        data = {**self._hello, "to": ping and ping.data.get("from")}
        self._bus.emit(topics.envelope(topics.HELLO, data))

    def _on_ask(self, message: Message) -> None:
        def send(answer: object) -> None:
            self._bus.emit(topics.envelope(topics.ANSWER, {"id": question_id, "answer": answer}))

        question_id = message.data["id"]
        answer = self._subjects[message.data["about"]](message.data)
        if isinstance(answer, Future):
            answer.add_done_callback(lambda done: send(done.result()))
        else:
            send(answer)

    def _entries(self, question: dict[str, Any]) -> dict[str, Any] | None:
        """The entries that could answer to `names`, in any scope or spelling."""
        entries = self._conversations.readable(question["session_id"], time.time())
        if entries is None:
            return None
        context, skill_id, found = LiveContext(entries), question["skill_id"], {}
        for name in texts(question["names"]):
            for key in (*context.keys_for(name, skill_id), name, f"{skill_id}:{name}"):
                if spelling := context.find(key):
                    found[key] = entries[spelling].to_wire()
        return found
