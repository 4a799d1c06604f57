"""A rig whose processes can be killed, and whose messages can be held back and sent again."""

import json
import sys
from collections import defaultdict
from functools import partial
from queue import SimpleQueue
from uuid import uuid4

import websocket

from ovos_context_plugin.ovos import topics
from tests.bus.rig import PATIENCE, Rig, until
from tests.support import EXAMPLES

SKILLS = EXAMPLES / "tea", EXAMPLES / "pizza"


class FaultyRig(Rig):
    def __init__(self, folder):
        self.frames = []
        """All that has crossed the bus, up to the last `settle`."""
        super().__init__(folder)

    def start_bus(self):
        super().start_bus()
        self._wire = websocket.create_connection(f"ws://127.0.0.1:{self.port}/core", PATIENCE)

    def start(self, name, *arguments):
        self.spawn(name, sys.executable, "-m", "tests.bus.meddler", *map(str, arguments))
        self.client.wait_for("test.ready", self.logs)

    def restart(self, name):
        """Kill a process with no warning, and return once everything is connected again."""
        self.settle()
        self.kill(name)
        {"core": self._revive_core, "skills": self._revive_skills, "bus": self._revive_bus}[name]()
        self.settle()

    def hold(self, role, *held_topics):
        self.client.signals.pop("test.held", None)
        self._order(f"test.{role}.hold", {"topics": held_topics})

    def wait_until_held(self, topic):
        while self.client.wait_for("test.held", self.logs)["topic"] != topic:
            pass

    def release(self, role, backwards=False):
        self._order(f"test.{role}.release", {"backwards": backwards})

    def lose(self, role):
        self._order(f"test.{role}.lose", {})

    def sent(self, topic):
        self.settle()
        return [frame for frame in self.frames if frame["type"] == topic]

    def replay(self, frames):
        assert frames
        for frame in frames:
            self.client.send(frame["type"], frame["data"], frame["context"])
        self.settle()

    def settle(self):
        """Return once the plugin and the client have heard all that was sent so far."""
        mark = uuid4().hex
        self.client.send(topics.PING, {"from": mark})
        self.read_until(lambda frame: frame["data"].get("to") == mark)
        self.client.send("test.mark")
        self.client.wait_for("test.mark")

    def read_until(self, is_last):
        while True:
            self.frames.append(json.loads(self._wire.recv()))
            if is_last(self.frames[-1]):
                return

    def rest_of_turn(self, room):
        return list(iter(partial(self.client.rooms[room].get, timeout=PATIENCE), None))

    def forget_speech(self):
        """Start the client's next turn clean, and return the lines that it had not read."""
        self.settle()
        rooms, self.client.rooms = self.client.rooms, defaultdict(SimpleQueue)
        unread = (room.get() for room in rooms.values() for _ in range(room.qsize()))
        return [line for line in unread if line]

    def _order(self, topic, data):
        self.client.send(topic, data)
        self.client.wait_for("test.done", self.logs)

    def _revive_core(self):
        self.start_core()
        for _ in SKILLS:
            self.read_until(lambda frame: frame["type"] == "mycroft.skills.train")

    def _revive_skills(self):
        self.start_skills(*SKILLS)

    def _revive_bus(self):
        sessions = self.client.sessions
        self.start_bus()
        self.client.sessions = sessions
        for role in "core", "skills":
            until(partial(self._is_connected, role), role)

    def _is_connected(self, role):
        self.client.send(f"test.{role}.ping")
        return not self.client.signals[f"test.{role}.pong"].empty()
