"""The real hivemind-core in front of a rig, on loopback, and its real client as a satellite."""

import json
import secrets
import socket
import sys
from pathlib import Path
from queue import SimpleQueue

from hivemind_bus_client.client import HiveMessageBusClient
from hivemind_bus_client.identity import NodeIdentity
from hivemind_bus_client.message import HiveMessageType
from hivemind_bus_client.protocol import HiveMindSlaveProtocol
from json_database import JsonStorage
from ovos_bus_client.message import Message
from ovos_bus_client.session import Session
from ovos_utils.fakebus import FakeBus

from ovos_context_plugin.ovos import topics
from ovos_context_plugin.ovos.tap import is_twin
from tests import forking
from tests.bus.rig import BIN, PATIENCE, Rig, until
from tests.ports import reserved_port
from tests.support import HAS_SPEC

HIVEMIND = BIN / "hivemind-core"
UTTERANCE = topics.UTTERANCE[1 if HAS_SPEC else 0]


class Hub(Rig):
    def open(self, skills, satellite_names):
        self.hive_port = reserved_port()
        self._configure()
        self.passwords = {}
        for name in satellite_names:
            self.admit(name)
        self.start_core()
        self.start_skills(*skills)
        self.start_hivemind()

    def start_hivemind(self):
        command = (HIVEMIND, "listen") if HAS_SPEC else (sys.executable, "-m", "tests.bus.hub")
        self.spawn("hivemind", *command)
        until(self._is_listening, "hivemind-core")

    def _configure(self):
        agent = "hivemind-ovos-agent-plugin"
        config = {
            "agent_protocol": {"module": agent, agent: {"host": "127.0.0.1", "port": self.port}},
            "network_protocol": {
                "hivemind-websocket-plugin": {"host": "127.0.0.1", "port": self.hive_port}
            },
            "presence": {"enabled": False},
        }
        path = Path(self.environment["XDG_CONFIG_HOME"], "hivemind-core", "server.json")
        path.parent.mkdir()
        path.write_text(json.dumps(config))

    def admit(self, key, name=None):
        self.passwords[key] = secrets.token_hex(16)
        options = ["--name", name or key, "--access-key", key, "--password", self.passwords[key]]
        self.manage("add-client", *options, *(["--allow", UTTERANCE] if HAS_SPEC else []))

    def manage(self, *command):
        done = forking.run([HIVEMIND, *command], env=self.environment, cwd=self.folder)
        done.check_returncode()

    def _is_listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.hive_port)) == 0


class Satellite:
    """Leaves its session to HiveMind's client, which makes up an id unless it is given one."""

    def __init__(self, hub, name, session_id=None, **options):
        self.speech = SimpleQueue()
        """Each line spoken here, and None at the end of each turn."""
        self.client = HiveMessageBusClient(
            key=name,
            password=hub.passwords[name],
            host="ws://127.0.0.1",
            port=hub.hive_port,
            identity=NodeIdentity(JsonStorage(str(hub.folder / name / "identity.json"))),
            internal_bus=session_id and FakeBus(session=Session(session_id)),
            **options,
        )
        self.client.on(HiveMessageType.BUS, self._hear)
        self._connect()

    def utter(self, utterance, **context):
        self.client.emit(Message(UTTERANCE, {"utterances": [utterance], "lang": "en-US"}, context))

    def say(self, utterance, **context):
        self.utter(utterance, **context)
        return " ".join(iter(self.next_line, None))

    def next_line(self):
        return self.speech.get(timeout=PATIENCE)

    def is_cut_off(self):
        return not self.client.handshake_event.is_set()

    def _connect(self):
        """The older client's ``connect`` listens too late for the hub's greeting, and waits 5 s."""
        client = self.client
        client.protocol = HiveMindSlaveProtocol(client, identity=client.identity)
        client.protocol.bind(FakeBus())
        client.run_in_thread()
        assert client.handshake_event.wait(PATIENCE)

    def _hear(self, hive_message):
        message = hive_message.payload
        if message.msg_type == topics.HANDLED:
            self.speech.put(None)
        elif message.msg_type in topics.SPEAK and not is_twin(message):
            self.speech.put(message.data["utterance"])
