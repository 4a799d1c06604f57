"""Runs a role from roles.py on a bus client that holds messages back when it is told to."""

import sys
from threading import Event, Lock

from ovos_bus_client import Message, MessageBusClient

from tests.bus import roles


class Meddler(MessageBusClient):
    retry = property(lambda self: 0.1, lambda self, seconds: None)
    """Seconds before it reconnects; OVOS waits five or more."""

    def __init__(self, role):
        self._topics, self._held, self._holding = (), [], Lock()
        super().__init__()
        self.on(f"test.{role}.hold", self._hold)
        self.on(f"test.{role}.release", self._release)
        self.on(f"test.{role}.lose", self._lose)
        self.on("reconnecting", self._take_held)  # lost with the connection
        self.on(f"test.{role}.ping", lambda ping: self.emit(Message(f"test.{role}.pong")))

    def emit(self, message):
        with self._holding:
            if message.msg_type in self._topics:
                self._held.append(Message.deserialize(message.serialize()))
                message = Message("test.held", {"topic": message.msg_type})
        super().emit(message)

    def _hold(self, order):
        self._topics = order.data["topics"]
        self.emit(Message("test.done"))

    def _release(self, order):
        held = self._take_held()
        for message in reversed(held) if order.data["backwards"] else held:
            self.emit(message)
        self.emit(Message("test.done"))

    def _lose(self, _order):
        self._take_held()
        self.emit(Message("test.done"))

    def _take_held(self):
        with self._holding:
            held, self._held, self._topics = self._held, [], ()
        return held


if __name__ == "__main__":
    role, *arguments = sys.argv[1:]
    bus = Meddler(role)
    bus.run_in_thread()
    bus.connected_event.wait()
    running = getattr(roles, role)(bus, *arguments)
    bus.emit(Message("test.ready"))
    Event().wait()
