"""Asking a running assistant whether it has loaded the plugin."""

from queue import Empty, SimpleQueue
from typing import Any
from urllib.parse import urlsplit
from uuid import uuid4

from ovos_bus_client import MessageBusClient

from ..bridge import topics

SECONDS = 3


def ping() -> dict[str, Any] | None:
    """The plugin's hello, or None if it sends none. Raise ConnectionError if the bus is down."""
    bus = MessageBusClient()
    # A bad port must fail here: on the client's thread it would print a traceback.
    _ = urlsplit(bus.client.url).port
    hellos: SimpleQueue[Any] = SimpleQueue()
    bus.on(topics.HELLO, hellos.put)
    bus.run_in_thread()
    try:
        if not bus.connected_event.wait(SECONDS):
            raise ConnectionError(f"No message bus answers at {bus.client.url}.")
        bus.emit(topics.envelope(topics.PING, {"from": uuid4().hex}))
        return dict(hellos.get(timeout=SECONDS).data)
    except Empty:
        return None
    finally:
        bus.close()
