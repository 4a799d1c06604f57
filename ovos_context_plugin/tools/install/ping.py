"""Asking a running assistant whether it has loaded the plugin."""

from collections.abc import Iterator
from contextlib import contextmanager
from queue import Empty, SimpleQueue
from typing import Any
from urllib.parse import urlsplit
from uuid import uuid4

from ovos_bus_client import MessageBusClient

from ...ovos import topics

SECONDS = 3


def url_of(bus: Any) -> str:
    """Where a ``MessageBusClient`` connects."""
    return str(bus.build_url(**bus.config._asdict()))


@contextmanager
def connected() -> Iterator[Any]:
    """The bus that the configuration names. Raises ConnectionError if it is down."""
    bus = MessageBusClient()
    # A bad port must fail here: on the client's thread it would print a traceback.
    _ = urlsplit(url_of(bus)).port
    bus.run_in_thread()
    try:
        if not bus.connected_event.wait(SECONDS):
            raise ConnectionError(f"No message bus answers at {url_of(bus)}.")
        yield bus
    finally:
        bus.close()


def hello_on(bus: Any) -> dict[str, Any] | None:
    """The plugin's hello, or None if it sends none."""
    hellos: SimpleQueue[Any] = SimpleQueue()
    bus.once(topics.HELLO, hellos.put)
    bus.emit(topics.envelope(topics.PING, {"from": uuid4().hex}))
    try:
        return dict(hellos.get(timeout=SECONDS).data)
    except Empty:
        return None


def ping() -> dict[str, Any] | None:
    """The same, on a connection of its own."""
    with connected() as bus:
        return hello_on(bus)
