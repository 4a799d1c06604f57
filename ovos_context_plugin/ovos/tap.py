"""Hear bus messages in the order they arrive.

``MessageBusClient.on`` runs handlers in a thread pool, so a write and the utterance after
it can be handled the other way round. The tap listens on the websocket's own ``on_data``
hook instead, which runs before any of those handlers start.
"""

import json
import re
import socket
from collections.abc import Callable, Mapping
from contextlib import suppress
from threading import RLock
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from ovos_bus_client import message as messages
from ovos_bus_client.message import Message
from ovos_config import Configuration
from ovos_utils.log import LOG

from . import topics
from .adapter import Bus, Listeners
from .hooks import BUS_HOOKS
from .stack import STACK, missing_hooks

T = TypeVar("T")
_Handlers = tuple[Callable[[Message], object], ...]

_MALFORMED = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, re.error)
_PLAIN_TOPIC = re.compile(r'\{"type": "([\w.:-]*)"')
_OLD_NAMES = (topics.UTTERANCE[0], topics.SPEAK[0], "detach_intent", "detach_skill")


class Tap:
    """Listeners run on the thread that reads the bus: they must be quick and never wait on it."""

    def __init__(self, bus: Bus) -> None:
        self._handlers: dict[str, _Handlers] = {}
        self.sieves: Mapping[str, Callable[[str], bool]] = {}
        """For a topic, a quick look at a message's JSON that says if its listeners need it."""
        self._lock = RLock()
        websocket = Configuration().get("websocket", {})
        self._secret = websocket.get("secret_key")
        self._takes_plain_text = websocket.get("allow_unencrypted", not self._secret)
        client: Any = bus
        if not hasattr(bus, "client"):  # FakeBus announces each message before it runs the handlers
            bus.on("message", self._hear)
        elif missing := missing_hooks(BUS_HOOKS):
            LOG.error(f"Gated intents stay closed: OVOS lacks {'; '.join(missing)}")
        else:
            create_client = client.create_client  # called for each new connection
            client.create_client = lambda: self._attach(create_client())
            self._attach(client.client)
            STACK.repair_bus(bus)

    def listen(self, listeners: Listeners) -> None:
        """Start calling `listeners`. One that is there already is not added twice."""
        with self._lock:
            for topic, handler in listeners.items():
                if handler not in self._handlers.get(topic, ()):
                    self._handlers[topic] = (*self._handlers.get(topic, ()), handler)

    def drop(self, listeners: Listeners) -> None:
        """Stop calling `listeners`."""
        with self._lock:
            for topic, handler in listeners.items():
                kept = (each for each in self._handlers.get(topic, ()) if each != handler)
                self._handlers[topic] = tuple(kept)
                if not self._handlers[topic]:
                    del self._handlers[topic]

    def _attach(self, client: Any) -> Any:
        def on_open(*details: object) -> None:
            stock_on_open(*details)
            self._deliver(Message(topics.CONNECTED), self._handlers.get(topics.CONNECTED, ()))

        stock_on_open, client.on_open, client.on_data = client.on_open, on_open, self._on_data
        return client

    def _on_data(self, client: Any, raw: str | bytes, *_frame_details: object) -> None:
        acknowledge(client.sock)
        self._hear(raw if isinstance(raw, str) else raw.decode(errors="replace"))

    def _hear(self, raw: str) -> None:
        try:
            if (plain := _PLAIN_TOPIC.match(raw)) and not self._is_wanted(plain[1], raw):
                return
            frame = json.loads(raw)
            if self._secret and "ciphertext" in frame:
                frame = json.loads(messages.decrypt_from_dict(self._secret, frame))
            elif self._secret and not self._takes_plain_text:
                return
            topic = frame["type"]
            data, context = frame.get("data") or {}, frame.get("context") or {}
            is_dispatch = "utterance" in data and topic.startswith(f"{context.get('skill_id')}:")
            handlers = self._handlers.get(topics.DISPATCH if is_dispatch else topic)
            if not handlers:
                return
            message = Message(topic, data, context)
        except Exception:  # the bus client reads the same frame next, and reports it
            return
        if not is_twin(message):
            self._deliver(message, handlers)

    def _is_wanted(self, topic: str, raw: str) -> bool:
        """Most messages are nothing to us, and their topic comes first, so few need parsing."""
        if ":" in topic and '"utterance"' in raw:  # it may be a dispatch
            return True
        sieve = self.sieves.get(topic)
        return bool(self._handlers.get(topic)) and (sieve is None or sieve(raw))

    def _deliver(self, message: Message, handlers: _Handlers) -> None:
        for handler in handlers:
            try:
                handler(message)
            except _MALFORMED as error:
                LOG.warning(f"Ignored a malformed {message.msg_type!r} message: {error!r:.200}")
            except Exception:  # anything that escaped would close the connection
                LOG.exception(f"Could not handle {message.msg_type!r}")


def is_twin(message: Message) -> bool:
    """A newer client sends a renamed message twice, and marks the copy under the old name.

    An older skill's replies inherit the mark, so the name must be an old one too.
    """
    topic = message.msg_type
    if topic.endswith(".intent"):
        return topics.INTENT_TWIN in message.context
    is_old_name = topic in _OLD_NAMES or topic.endswith(".stop")
    return is_old_name and topics.NAME_TWIN in message.context


def acknowledge(websocket: Any) -> None:
    """Spare the next message a wait of 40 ms.

    ovos-messagebus holds a message back until the last one is acknowledged (Nagle's
    algorithm), and Linux delays acknowledgements. Other systems lack this option.
    """
    with suppress(AttributeError, OSError):
        websocket.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)


def one_per_bus(make: Callable[[Bus], T]) -> Callable[[Bus], T]:
    """A way to get the one object that everything in this process shares for a bus."""
    made: WeakValueDictionary[int, T] = WeakValueDictionary()
    # Reentrant: on the older stack, the garbage collector can shut a skill down at any point.
    lock = RLock()

    def shared(bus: Bus) -> T:
        with lock:
            found = made[id(bus)] = made.get(id(bus)) or make(bus)
            return found

    return shared


tap_on = one_per_bus(Tap)
