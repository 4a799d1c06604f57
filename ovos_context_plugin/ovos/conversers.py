"""Which skills do not converse, so that core's poll need not wait for them."""

import time
from dataclasses import dataclass
from math import inf
from threading import RLock

from ovos_bus_client.message import Message

from . import topics
from .adapter import Bus, Listeners
from .hooks import count_listeners
from .stack import STACK
from .tap import tap_on

_PONGS = (topics.CONVERSE_PONG, "ovos.converse.pong")
_SIGNS_OF_CHANGE = (
    "detach_skill",
    "intent.service.skills.activate",
    "mycroft.skills.loaded",
    "ovos.skills.fallback.register",
    "padatious:register_intent",
    "register_intent",
    topics.CHANGED,
)
_NEW_CONNECTIONS = ("ovos.session.sync", topics.CONNECTED)
_ASKED = "ovos_context_asked"
"""In the context of the two questions to a skill that missed a poll, and so of their answers."""
_MOST_SKILLS = 1024
"""A client's session can name any number of skills."""


@dataclass
class _Evidence:
    """What one load of a skill in another process has shown."""

    may_converse: bool = False
    ready_at: float = inf
    is_silent: bool = False


class Conversers:
    """Is sure of the skills on core's own bus client, and gathers evidence about the others."""

    def __init__(self, bus: Bus) -> None:
        self._bus, self._tap = bus, tap_on(bus)
        self._evidence: dict[str, _Evidence] = {}
        self._lock = RLock()
        self._tap.listen(dict.fromkeys(_PONGS, self._on_pong))
        self._tap.listen(dict.fromkeys(_SIGNS_OF_CHANGE, self._on_change))
        self._tap.listen(dict.fromkeys(_NEW_CONNECTIONS, lambda _message: self._forget_all()))

    def cannot_converse(self, skill_id: str) -> bool:
        """Whether it runs here, and has nothing of its own that listens for a poll or a turn."""
        return (
            self._runs_here(skill_id)
            and count_listeners(self._bus, f"{skill_id}.converse.ping") <= STACK.declines_the_poll
            and not count_listeners(self._bus, f"{skill_id}.converse.request")
        )

    def is_silent(self, skill_id: str) -> bool:
        """Whether it runs elsewhere, and has shown that it is a plain skill that never answers."""
        evidence = self._evidence.get(skill_id)
        if not evidence or evidence.may_converse or self._runs_here(skill_id):
            return False
        return evidence.is_silent

    def note_missed_poll(self, skill_id: str, utterance: Message, began_at: float) -> None:
        """Silence alone proves nothing: the skill may be slow or down, or it may have raised.

        So it is asked two things. Any running skill says that it is ready. A conversational one
        also repeats the news that it is active, and does so without calling ``can_converse``.
        A skill counts as silent if it gave only the first answer, and then missed a whole poll.
        """
        with self._lock:
            if self._runs_here(skill_id) or (evidence := self._evidence_of(skill_id)).may_converse:
                return
            if evidence.ready_at < began_at:
                evidence.is_silent = True
                return
        context = {**utterance.context, _ASKED: skill_id}
        self._bus.emit(Message("intent.service.skills.activated", {"skill_id": skill_id}, context))
        self._bus.emit(Message(f"mycroft.{skill_id}.is_ready", {}, context))

    def _runs_here(self, skill_id: str) -> bool:
        """Every skill listens for the stop poll. Core counts its own stop service as a skill."""
        is_core = skill_id == STACK.stop_service_id
        return is_core or count_listeners(self._bus, f"{skill_id}.stop.ping") > 0

    def _evidence_of(self, skill_id: str) -> _Evidence:
        with self._lock:
            if skill_id not in self._evidence:
                if len(self._evidence) >= _MOST_SKILLS:
                    self._forget_all()
                self._evidence[skill_id] = _Evidence()
                self._tap.listen(self._listeners_for(skill_id))
            return self._evidence[skill_id]

    def _listeners_for(self, skill_id: str) -> Listeners:
        return {
            f"{skill_id}.activate": self._on_activate,
            f"mycroft.{skill_id}.is_ready.response": self._on_ready,
        }

    def _on_pong(self, pong: Message) -> None:
        if not self._runs_here(skill_id := pong.data["skill_id"]):
            self._evidence_of(skill_id).may_converse = True

    def _on_activate(self, message: Message) -> None:
        if evidence := self._evidence.get(message.context.get(_ASKED)):
            evidence.may_converse = True

    def _on_ready(self, answer: Message) -> None:
        if answer.data["status"] and (evidence := self._evidence.get(answer.context.get(_ASKED))):
            evidence.ready_at = time.monotonic()

    def _on_change(self, message: Message) -> None:
        for field in "skill_id", "id", "name":  # an intent's name begins with its skill's id
            self._forget(str(message.data.get(field)).partition(":")[0])

    def _forget(self, skill_id: str) -> None:
        with self._lock:
            if self._evidence.pop(skill_id, None):
                self._tap.drop(self._listeners_for(skill_id))

    def _forget_all(self) -> None:
        """A new connection may be a killed skill's new version, or may have missed its loading."""
        with self._lock:
            for skill_id in list(self._evidence):
                self._forget(skill_id)
