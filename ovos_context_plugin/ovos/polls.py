"""End core's polls of the skills as soon as no answer that matters can still come.

Core's own code runs each poll and picks the winner. It is only given another bus to do it on.
"""

import time
from collections.abc import Callable
from copy import copy
from functools import partial
from importlib.util import find_spec
from inspect import unwrap
from threading import Event
from typing import Any
from uuid import uuid4

from ovos_bus_client.message import Message

from . import topics
from .adapter import Bus
from .conversers import Conversers
from .hooks import CAN_STOP, CONVERSE_POLL, FALLBACK_POLL, STOP_POLL, Hook
from .stack import STACK
from .tap import one_per_bus, tap_on

_Listener = Callable[[Message], object]

_FALLBACK_NAP_SECONDS = 0.02
_conversers_on = one_per_bus(Conversers)


def hasten_polls() -> None:
    """Shorten each poll that this core draws out, for sessions whose pipeline has this plugin."""
    wrappers: dict[Hook, Callable[..., Any]] = {
        CONVERSE_POLL: _poll_conversers,
        FALLBACK_POLL: _poll_fallbacks,
        STOP_POLL: _poll_stoppers,
        CAN_STOP: _can_stop,
    }
    for hook, wrapper in wrappers.items():
        if hook in STACK.hooks and find_spec("ovos_core"):
            hook.wrap(partial(_if_served, wrapper))


class _Poll:
    """The bus as one poll sees it.

    Answers come from the tap. On the bus client they would queue for a thread, and when many rooms
    speak at once, every thread is in a poll that waits for them.
    """

    def __init__(self, bus: Bus) -> None:
        self._bus, self._tap, self._id = bus, tap_on(bus), uuid4().hex
        self._listeners: dict[str, _Listener] = {}
        self._answered: set[str] = set()

    def on(self, topic: str, listener: _Listener) -> None:
        self._listeners[topic] = listener
        self._tap.listen({topic: self._hear})

    def remove(self, topic: str, _listener: _Listener) -> None:
        self._tap.drop({topic: self._hear})

    def _send(self, ping: Message) -> None:
        self._bus.emit(Message(ping.msg_type, ping.data, {**ping.context, topics.POLL: self._id}))

    def _decline(self, ping: Message, topic: str) -> None:
        answer = {"skill_id": ping.data["skill_id"], "can_handle": False}
        self._hear(Message(topic, answer, ping.context))

    def _hear(self, pong: Message) -> None:
        """The older core would let a "no" for another room, or for the last turn, end this poll."""
        if pong.context.get(topics.POLL, self._id) == self._id:
            self._listeners[pong.msg_type](pong)
            self._answered.add(pong.data["skill_id"])


class _ConversePoll(_Poll):
    def __init__(self, bus: Bus, conversers: Conversers) -> None:
        super().__init__(bus)
        self._conversers = conversers
        self._broadcast: Message | None = None
        self._pinged: set[str] = set()

    @property
    def unanswered(self) -> set[str]:
        return self._pinged - self._answered

    def emit(self, ping: Message) -> None:
        """The newer core pings all skills at once and then each; the older one only pings each."""
        if ping.msg_type == "ovos.converse.ping":
            self._broadcast = ping
            return
        skill_id = ping.data["skill_id"]
        if self._conversers.cannot_converse(skill_id):
            self._decline(ping, topics.CONVERSE_PONG)
            return
        if self._broadcast:
            self._send(self._broadcast)
            self._broadcast = None
        self._pinged.add(skill_id)
        self._send(ping)
        if self._conversers.is_silent(skill_id):  # if it answers after all, it is awaited next time
            self._decline(ping, topics.CONVERSE_PONG)


class _FallbackPoll(_Poll):
    def __init__(self, bus: Bus, skills: set[str]) -> None:
        super().__init__(bus)
        self._skills, self._is_complete = skills, Event()

    def emit(self, ping: Message) -> None:
        """Core looks for the answers between naps. If they are in by now, it takes none."""
        self._send(ping)
        self._is_complete.wait(_FALLBACK_NAP_SECONDS)

    def _hear(self, pong: Message) -> None:
        super()._hear(pong)
        if self._skills <= self._answered:
            self._is_complete.set()


class _StopPoll(_Poll):
    def emit(self, ping: Message) -> None:
        """After a stop, core would wait for its own stop service to answer."""
        if ping.data["skill_id"] == STACK.stop_service_id:
            self._decline(ping, "skill.stop.pong")
        else:
            self._send(ping)


def _if_served(
    wrapper: Callable[..., Any],
    stock: Callable[..., Any],
    owner: Any,
    message: Message,
    *args: Any,
    **kwargs: Any,
) -> Any:
    run = partial(wrapper, stock) if STACK.is_served(message) else stock
    return run(owner, message, *args, **kwargs)


def _poll_conversers(
    stock: Callable[..., list[str]], service: Any, utterance: Message, *args: Any, **kwargs: Any
) -> list[str]:
    conversers = _conversers_on(service.bus)
    poll, began_at = _ConversePoll(service.bus, conversers), time.monotonic()
    willing = stock(_on_bus(service, poll), utterance, *args, **kwargs)
    for skill_id in poll.unanswered:
        conversers.note_missed_poll(skill_id, utterance, began_at)
    return willing


def _poll_fallbacks(
    stock: Callable[..., list[str]], service: Any, *args: Any, **kwargs: Any
) -> list[str]:
    poll = _FallbackPoll(service.bus, set(service.registered_fallbacks))
    return stock(_on_bus(service, poll), *args, **kwargs)


def _poll_stoppers(stock: Callable[..., list[str]], service: Any, utterance: Message) -> list[str]:
    return stock(_on_bus(service, _StopPoll(service.bus)), utterance)


def _can_stop(stock: Callable[..., bool], skill: Any, ping: Message) -> bool:
    """A skill with ``stop`` and no ``can_stop`` raises, which core takes for a no after 0.5 s."""
    is_inherited = unwrap(skill.can_stop) is stock
    return not is_inherited and stock(skill, ping)


def _on_bus(service: Any, poll: _Poll) -> Any:
    twin = copy(service)
    twin.bus = poll
    return twin
