"""The skills' end of their talk with the plugin. Skills on one connection share a link."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from concurrent.futures import TimeoutError as FutureTimeout
from itertools import count
from threading import Event
from typing import Any
from uuid import uuid4

from ovos_bus_client.message import Message
from ovos_utils.log import LOG

from .. import PLUGIN_ID
from ..context.conversation import Conversations
from ..context.entry import Entry
from ..context.writes import Write
from ..ovos import topics
from ..ovos.adapter import Bus
from ..ovos.sessions import has_our_stages
from ..ovos.tap import one_per_bus, tap_on
from ..plugin.tracing import Lease

ANSWER_SECONDS = 5.0
_HELLO_SECONDS = 1.0
_MOST_PLUGINS = 100


class Link:
    """Finds the plugin, writes to it and asks it questions."""

    def __init__(self, bus: Bus) -> None:
        self.on_hello: list[Callable[[bool], None]] = []
        """Called when the plugin may have missed something, with whether its core is a new one."""
        self.is_watched = Lease()
        self.hub = ""
        """As the plugin's greeting gives it."""
        self._bus = bus
        self._id = uuid4().hex
        self._numbers = count()
        self._plugins_met: deque[str] = deque(maxlen=_MOST_PLUGINS)
        self._has_plugin = Event()
        self._hello_deadline = time.monotonic() + _HELLO_SECONDS
        self._needs_advice = not has_our_stages()
        self._waiting: dict[str, Future[Any]] = {}
        self._stand_in = Conversations()
        """Keeps reads true to writes while no plugin is on the bus, as in a skill's unit tests."""
        self.tap = tap_on(bus)
        self.tap.listen(
            {
                topics.CONNECTED: self._ping,
                topics.HELLO: self._on_hello,
                topics.ANSWER: self._on_answer,
                topics.WATCH: self.is_watched.renew,
            }
        )
        self._ping()

    def send(self, topic: str, data: dict[str, Any]) -> None:
        """Emit one of the plugin's own messages."""
        self._bus.emit(topics.envelope(topic, data))

    def write(self, session_id: str, target: str, entry: Entry | None, skill_id: str) -> None:
        """It names the plugins met so far, so that a restarted core drops a late one."""
        now = time.time()
        write = Write(session_id, target, entry, skill_id, self._id, next(self._numbers), now)
        if not self._has_plugin.is_set():
            with self._stand_in.editing(session_id) as conversation:
                write.apply(conversation, now)
        self.send(topics.WRITE, write.to_wire() | {"met": list(self._plugins_met)})

    def read(self, session_id: str, skill_id: str, names: Sequence[str]) -> dict[str, Entry] | None:
        """The entries that answer to `names`, or None if the conversation is unknown."""
        if not self.has_plugin():
            return self._stand_in.readable(session_id, time.time())
        wires = self.ask("context", session_id=session_id, skill_id=skill_id, names=list(names))
        return None if wires is None else {k: Entry.from_wire(v) for k, v in wires.items()}

    def share_list(self, ref: str, text: str, lang: str) -> None:
        """Send the plugin a long list of values, unless it has that one."""
        if self.has_plugin() and not self.ask("list", ref=ref):
            self.send(topics.LIST, {"list": text, "lang": lang})

    def forget_unheard(self, session_id: str) -> None:
        """Drop what was written there while no plugin was on the bus."""
        with self._stand_in.editing(session_id) as conversation:
            conversation.clear("", time.time())

    def has_plugin(self) -> bool:
        """Just after the first ping, this waits for the answer."""
        return self._has_plugin.wait(max(0, self._hello_deadline - time.monotonic()))

    def ask(self, about: str, **question: Any) -> Any:
        """The answer comes by the tap, so it needs no free thread in the bus client's pool."""
        question_id = uuid4().hex
        answer = self._waiting[question_id] = Future()
        try:
            self.send(topics.ASK, {"id": question_id, "about": about, **question})
            return answer.result(ANSWER_SECONDS)
        except FutureTimeout:
            raise TimeoutError(f"{PLUGIN_ID} does not answer; is ovos-core running?") from None
        finally:
            del self._waiting[question_id]

    def advise_if_disabled(self, skill_id: str) -> None:
        """Log once that gates stay closed, if the plugin is not in the pipeline."""
        if self._needs_advice:
            self._needs_advice = False
            LOG.warning(
                f"{skill_id} has intents that wait on context, and they stay closed: add "
                f"{PLUGIN_ID}-high, -medium and -low to intents.pipeline in mycroft.conf"
            )

    def _ping(self, _connected: Message | None = None) -> None:
        self.send(topics.PING, {"from": self._id})

    def _on_hello(self, message: Message) -> None:
        plugin_id = str(message.data["plugin"])[:32]
        self.hub = str(message.data.get("hub", ""))
        if message.data.get("enabled"):
            self._needs_advice = False
        # A plugin that answers our first ping was there to hear all that we sent after it.
        heard_us = not self._plugins_met and message.data.get("to") == self._id
        is_new = plugin_id not in self._plugins_met
        if is_new:
            self._plugins_met.append(plugin_id)
        self._has_plugin.set()
        if not heard_us and (is_new or message.data.get("to") in (None, self._id)):
            for on_hello in list(self.on_hello):
                on_hello(is_new)

    def _on_answer(self, message: Message) -> None:
        answer = self._waiting.get(message.data["id"])
        if answer and not answer.done():
            answer.set_result(message.data["answer"])


link_on = one_per_bus(Link)
