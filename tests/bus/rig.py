"""A real message bus on loopback, with core, skills and the client in separate processes."""

import json
import os
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread

import websocket
from ovos_bus_client.session import Session

from ovos_context_plugin.ovos import topics
from ovos_context_plugin.ovos.tap import acknowledge
from ovos_context_plugin.tools.harness.assistant import PIPELINE
from ovos_context_plugin.tools.harness.scratch import scratch_environment
from tests.forking import Fork
from tests.ports import reserved_port
from tests.support import ROOT

BIN = Path(sys.executable).parent
PATIENCE = 60
SIGNALS = "test.", "mycroft.skills.", "mycroft.intents."
NOWHERE = "http://127.0.0.1:9"


def until(condition, what):
    """Poll for a process to come up. Never used between the turns of a dialog."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return result


class Rig:
    is_hurried = False
    """Whether processes are forked and take shortcuts, as in tests but not in benchmarks."""

    def __init__(self, folder, pipeline=PIPELINE, config=None):
        self.folder, self.port, self.pipeline = Path(folder), reserved_port(), list(pipeline)
        self.processes = {}
        urls = ("ip_url", "web_url", "web_url_secondary", "captive_portal_url")
        config = {
            "log_level": "WARNING",
            "logs": {"path": "stdout"},
            "websocket": {"host": "127.0.0.1", "port": self.port},
            "network_tests": dict.fromkeys(urls, NOWHERE)
            | dict.fromkeys(("dns_primary", "dns_secondary"), "127.0.0.1"),
            **(config or {}),
        }
        config["intents"] = {
            "pipeline": self.pipeline,
            # Core loads every installed plugin, and this one comes with a remote persona.
            "blacklisted_pipelines": ["ovos-persona-pipeline-plugin"],
            **config.get("intents", {}),
        }
        self.environment = os.environ | scratch_environment(self.folder, config)
        self.environment["OVOS_DEFAULT_LOG_LEVEL"] = config["log_level"]
        self.start_bus()

    def start_bus(self):
        self.spawn("bus", BIN / "ovos-messagebus")
        self.client = until(self._connect, "the bus")

    def _connect(self):
        try:
            return Client(self.port, self.pipeline)
        except ConnectionError:
            return None

    def spawn(self, name, *command, **variables):
        path = self.folder / f"{name}.log"
        if self.is_hurried and not variables:
            self.processes[name] = Fork(
                command, env=self.environment, stdout=path, stderr=path, cwd=ROOT
            )
            return
        with path.open("a") as log:
            self.processes[name] = subprocess.Popen(
                command, env=self.environment | variables, stdout=log, stderr=log, cwd=ROOT
            )

    def start(self, name, *arguments):
        """Run a role from roles.py, and wait until it says that it is ready."""
        self.spawn(name, sys.executable, "-m", "tests.bus.roles", *map(str, arguments))
        self.client.wait_for("test.ready", self.logs)

    def start_core(self):
        self.start("core", "core")

    def start_skills(self, *skills, name="skills"):
        self.start(name, "skills", *skills)

    def kill(self, name):
        process = self.processes.pop(name)
        process.kill()
        process.wait()

    def logs(self):
        return "\n".join(
            f"{log.name}:\n{log.read_text()[-3000:]}" for log in self.folder.glob("*.log")
        )

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for name in list(self.processes):
            self.kill(name)


class Client:
    """Carries its sessions as OVOS clients do: a named one from the last reply, and the
    default one from the last broadcast, however stale that is."""

    def __init__(self, port, pipeline):
        self.socket = websocket.create_connection(
            f"ws://127.0.0.1:{port}/core", skip_utf8_validation=True
        )
        self.blank = Session("default", pipeline=pipeline).serialize()
        self.sessions = {}
        self.rooms = defaultdict(SimpleQueue)
        self.signals = defaultdict(SimpleQueue)
        Thread(target=self._read, daemon=True).start()

    def send(self, topic, data=None, context=None):
        self.socket.send(json.dumps({"type": topic, "data": data or {}, "context": context or {}}))

    def expect(self, topic):
        """Keep this topic's messages from now on, for `wait_for`."""
        self.signals[topic] = SimpleQueue()

    def wait_for(self, topic, explain=str, seconds=PATIENCE):
        try:
            return self.signals[topic].get(timeout=seconds)
        except Empty:
            raise AssertionError(f"no {topic}\n{explain()}") from None

    def send_from(self, room, topic, data=None, **context):
        session = self.sessions.get(room) or self.blank | {"session_id": room}
        self.send(topic, data, {"session": session, **context})

    def utter(self, utterance, room, **context):
        data = {"utterances": [utterance], "lang": "en-US"}
        self.send_from(room, "recognizer_loop:utterance", data, **context)

    def say(self, utterance, room="default", **context):
        """Return what was spoken, the moment that the turn is handled."""
        queue, speech = self.rooms[room], []
        self.utter(utterance, room, **context)
        while (line := queue.get(timeout=PATIENCE)) is not None:
            speech.append(line)
        return " ".join(speech)

    def _read(self):
        while True:
            try:
                frame = json.loads(self.socket.recv())
            except (OSError, ValueError, websocket.WebSocketException):
                return
            acknowledge(self.socket)
            topic, data, context = frame["type"], frame["data"], frame["context"]
            session = context.get("session") or {}
            room = session.get("session_id", "default")
            if topic in topics.SPEAK and "_namespace_compat_twin" not in context:
                self.rooms[room].put(data["utterance"])
            elif topic == "ovos.utterance.handled":
                if room != "default":
                    self.sessions[room] = session
                self.rooms[room].put(None)
            elif topic.endswith(".get_response.waiting"):
                if room != "default":
                    self.sessions[room] = session
                self.signals["waiting"].put(data)
            elif topic == topics.CONVERSE_PONG and data["can_handle"]:
                self.signals["converses"].put(data)
            elif topic == "ovos.session.update_default":
                self.sessions["default"] = data["session_data"]
            elif topic.startswith(SIGNALS) or topic in self.signals:
                self.signals[topic].put(data)
