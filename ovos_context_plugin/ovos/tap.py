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

from ovos_bus_client.message import Message, decrypt_from_dict
from ovos_config import Configuration
from ovos_utils.log import LOG

from .stack import is_wire_twin

T = TypeVar("T")
Handler = Callable[[Message], None]

CONNECTED = "ovos.context.connected"
"""Heard, but never sent, each time the connection to the bus is made again."""
DISPATCH = "ovos.context.dispatch"
"""Listen to this to hear each message that runs an intent's handler, whatever its topic."""

_MALFORMED = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, re.error)


class Tap:
    """Handlers run on the thread that reads the bus: they must be quick and never wait on it."""

    def __init__(self, bus: Any) -> None:
        self._handlers: dict[str, tuple[Handler, ...]] = {}
        self._lock = RLock()
        websocket = Configuration().get("websocket", {})
        self._secret = websocket.get("secret_key")
        self._takes_plain_text = websocket.get("allow_unencrypted", not self._secret)
        if hasattr(bus, "client"):
            create_client = bus.create_client  # called for each new connection
            bus.create_client = lambda: self._attach(create_client())
            self._attach(bus.client)
        else:  # FakeBus announces each message before it runs the handlers
            bus.on("message", self._hear)

    def listen(self, handlers: Mapping[str, Handler]) -> None:
        with self._lock:
            for topic, handler in handlers.items():
                if handler not in self._handlers.get(topic, ()):
                    self._handlers[topic] = (*self._handlers.get(topic, ()), handler)

    def drop(self, owner: object) -> None:
        """Stop calling every handler that is a method of `owner`."""
        with self._lock:
            self._handlers = {
                topic: tuple(
                    each for each in handlers if getattr(each, "__self__", None) is not owner
                )
                for topic, handlers in self._handlers.items()
            }

    def _attach(self, client: Any) -> Any:
        def on_open(*details: object) -> None:
            stock_on_open(*details)
            self._deliver(Message(CONNECTED), self._handlers.get(CONNECTED, ()))

        stock_on_open, client.on_open, client.on_data = client.on_open, on_open, self._on_data
        return client

    def _on_data(self, client: Any, raw: str, *_frame_details: object) -> None:
        acknowledge(client.sock)
        self._hear(raw)

    def _hear(self, raw: str) -> None:
        try:
            frame = json.loads(raw)
            if self._secret and "ciphertext" in frame:
                frame = json.loads(decrypt_from_dict(self._secret, frame))
            elif self._secret and not self._takes_plain_text:
                return
            topic, data, context = (
                frame["type"],
                frame.get("data") or {},
                frame.get("context") or {},
            )
            is_dispatch = "utterance" in data and topic.startswith(f"{context.get('skill_id')}:")
            handlers = self._handlers.get(DISPATCH if is_dispatch else topic)
            if not handlers:
                return
            message = Message(topic, data, context)
        except Exception:  # the bus client reads the same frame next, and reports it
            return
        if not is_wire_twin(message):
            self._deliver(message, handlers)

    def _deliver(self, message: Message, handlers: tuple[Handler, ...]) -> None:
        for handler in handlers:
            try:
                handler(message)
            except _MALFORMED as error:
                LOG.warning(f"Ignored a malformed {message.msg_type!r} message: {error!r:.200}")
            except Exception:  # anything that escaped would close the connection
                LOG.exception(f"Could not handle {message.msg_type!r}")


def acknowledge(websocket: Any) -> None:
    """Spare the next message a wait of 40 ms.

    ovos-messagebus holds a message back until the last one is acknowledged (Nagle's
    algorithm), and Linux delays acknowledgements. Other systems lack this option.
    """
    with suppress(AttributeError, OSError):
        websocket.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)


def one_per_bus(make: Callable[[Any], T]) -> Callable[[Any], T]:
    """A way to get the one object that everything in this process shares for a bus."""
    made: WeakValueDictionary[int, T] = WeakValueDictionary()
    # Reentrant: on the older stack, the garbage collector can shut a skill down at any point.
    lock = RLock()

    def shared(bus: Any) -> T:
        with lock:
            found = made[id(bus)] = made.get(id(bus)) or make(bus)
            return found

    return shared


tap_on = one_per_bus(Tap)
