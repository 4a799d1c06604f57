"""The plugin's end of its talk with mixin skills, and with other plugins in core's process."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, ClassVar
from weakref import ref

from ovos_bus_client.message import Message

from ..context.gates import LiveContext
from ..context.keys import legacy_prefix
from ..matching.catalog import Catalog
from ..matching.declaration import intent_from, texts
from ..memory.storage.base import Owner
from ..ovos import stack, topics
from ..ovos.tap import CONNECTED, Handler
from ..reading.listing import Listing, listing_of
from .declarers import Declarers, Standing
from .recorder import Recorder
from .recovery import Recovery
from .stopping import Stopping
from .tracker import Tracker

Question = Callable[[dict[str, Any]], Any]


class Host:
    _newest: ClassVar["ref[Host] | None"] = None

    def __init__(
        self,
        bus: Any,
        catalog: Catalog,
        tracker: Tracker,
        recorder: Recorder,
        recovery: Recovery,
        stopping: Stopping,
    ) -> None:
        self._questions: dict[str, Question] = {
            "context": self._entries,
            "recall": lambda asked: recorder.recall(asked["session_id"], Owner(**asked["owner"])),
            "forget": lambda asked: recorder.forget(asked["session_id"], Owner(**asked["owner"])),
            "flush": lambda asked: recorder.transcripts.flush(),
        }
        self._bus = bus
        self._catalog = catalog
        self._tracker = tracker
        self.recorder = recorder
        self._recovery = recovery
        self._stopping = stopping
        self._declarers = Declarers()
        self._is_enabled = stack.is_enabled()
        Host._newest = ref(self)

    @staticmethod
    def running() -> "Host | None":
        """The one that core loaded last, if this is core's process."""
        return Host._newest() if Host._newest else None

    @property
    def handlers(self) -> dict[str, Handler]:
        return {
            CONNECTED: self.say_hello,
            topics.PING: self.say_hello,
            topics.DECLARE: self._on_declare,
            topics.ASK: self._on_ask,
        }

    def say_hello(self, ping: Message | None = None) -> None:
        data = {
            "plugin": self._tracker.id,
            "enabled": self._is_enabled,
            "to": ping and ping.data.get("from"),
        }
        self._bus.emit(topics.envelope(topics.HELLO, data))

    def shared_values(self, session_id: str) -> dict[str, Any]:
        """The live context that every skill may read, oldest first. A flag is True.

        Only its prefix tells a private key's legacy spelling from a shared key.
        """
        entries = self._tracker.readable(session_id) or {}
        with self._catalog.lock:
            skill_ids = {*self._catalog.skill_ids, *self._stopping.clears_on_stop}
        skill_ids |= {key.partition(":")[0] for key in entries if ":" in key}
        prefixes = tuple(legacy_prefix(each).lower() for each in skill_ids)
        return {
            key: True if entry.value is None else entry.value
            for key, entry in entries.items()
            if ":" not in key and not key.lower().startswith(prefixes)
        }

    def _on_declare(self, message: Message) -> None:
        data = message.data
        skill_id, writer = texts([data["skill_id"], data["writer"]])
        number, is_whole = int(data["number"]), "clears_on_stop" in data
        standing = self._declarers.hear(
            skill_id, writer, number, data.get("succeeds"), is_whole=is_whole
        )
        if standing not in (Standing.STALE, Standing.STRANGER):
            self._declare(skill_id, data)
        if standing in (Standing.STRANGER, Standing.SUCCESSOR):
            self._recovery.note_new_load(skill_id, writer)
        if standing is Standing.SUCCESSOR:
            self._recovery.end_turns_of_old_load(skill_id)
        if standing in (Standing.AFTER_GAP, Standing.STRANGER):
            holder = self._declarers.holders[skill_id]
            request = {"writer": writer, "number": number, "holder": holder}
            self._bus.emit(topics.envelope(topics.REDECLARE, request))

    def _declare(self, skill_id: str, data: dict[str, Any]) -> None:
        catalog = self._catalog
        intents = [intent_from(each) for each in data.get("intents", ())]
        # Indexed before the lock is taken, so that no room waits for a long list.
        lists = [
            (lang, name, _listing(values, lang)) for lang, name, values in data.get("lists", ())
        ]
        with catalog.lock:
            if "clears_on_stop" in data:  # the skill is starting over
                catalog.remove_skill(skill_id)
                self._stopping.add_skill(skill_id, bool(data["clears_on_stop"]))
            for lang, keyword, values in data.get("phrases", ()):
                texts([lang, *values.values()])
                catalog.add_phrases(skill_id, lang, keyword, values)
            for lang, name, listing in lists:
                catalog.set_list(skill_id, lang, str(name), listing)
            for lang, pattern in map(texts, data.get("patterns", ())):
                catalog.add_pattern(skill_id, lang, pattern)
            for intent in intents:
                catalog.add(intent)
            for name in data.get("withdrawn", ()):
                catalog.remove(name)

    def _on_ask(self, message: Message) -> None:
        def send(answer: Any) -> None:
            self._bus.emit(topics.envelope(topics.ANSWER, {"id": question_id, "answer": answer}))

        question_id = message.data["id"]
        answer = self._questions[message.data["about"]](message.data)
        if isinstance(answer, Future):
            answer.add_done_callback(lambda done: send(done.result()))
        else:
            send(answer)

    def _entries(self, question: dict[str, Any]) -> dict[str, Any] | None:
        """The entries that could answer to `names`, in any scope or spelling."""
        entries = self._tracker.readable(question["session_id"])
        if entries is None:
            return None
        context = LiveContext(entries)
        keys = {
            key
            for name in texts(question["names"])
            for key in (
                *context.offers(name, question["skill_id"]),
                name,
                f"{question['skill_id']}:{name}",
            )
        }
        return {key: entries[key].to_wire() for key in keys & entries.keys()}


def _listing(values: dict[str, str], lang: str) -> Listing:
    texts([lang, *values.values()])
    return listing_of(values, lang)
