"""A whole device on loopback: ``ovos-messagebus``, ``ovos-core`` and published skills.

    with Speaker(with_plugin("testing-skills")) as speaker:
        turn = speaker.say("spell banana", "kitchen")

Only the microphone, the loudspeaker and the mixer are played by this process.
"""

import json
import re
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from threading import Condition, Thread
from uuid import uuid4

import websocket

from ovos_context_plugin.ovos.tap import acknowledge
from tests.bus.rig import PATIENCE, Rig, until

PIPELINE = """stop-high converse {templates}-high adapt-high fallback-high stop-medium adapt-medium
adapt-low fallback-medium fallback-low"""
"""The older core's default, without the media player and common queries."""
_RESPONSE_MARKS = "skill.converse.get_response.enable", "skill.converse.get_response.disable"
_TAKEN = re.compile(
    r"(?P<a>[\w.-]+)\.(?:openvoiceos|example)(?::|\.converse\.)(?!ping)(?P<intent>.+?)(?:\.intent)?"
    r"|ovos\.skills\.(?P<kind>fallback)\.(?P<b>.+)\.openvoiceos\.request"
    r"|(?:mycroft|.+\.openvoiceos)\.(?P<stop>stop)|complete_intent_(?P<failure>failure)"
    r"|ovos\.context\.(?P<repeat>repeat)"
)


@dataclass(frozen=True)
class Frame:
    topic: str
    data: dict
    context: dict
    heard_at: float

    @property
    def room(self):
        return (self.context.get("session") or {}).get("session_id", "default")

    @property
    def takes_a_turn(self):
        """A scheduled event, such as the hour's chime, is named like an intent."""
        found = _TAKEN.fullmatch(self.topic)
        return bool(found) and (not found["intent"] or "utterance" in self.data)


@dataclass(frozen=True)
class Turn:
    """All that crossed the bus for one room, from an event until the device was quiet again."""

    frames: list[Frame]
    began_at: float

    def _sent(self, *topics):
        return [each for each in self.frames if each.topic in topics]

    @property
    def _taking(self):
        return next((each for each in self.frames if each.takes_a_turn), None)

    @property
    def intent(self):
        """As in ``volume:change_volume``, ``parrot:request`` for converse, or ``stop``."""
        if not self._taking:
            return ""
        found = _TAKEN.fullmatch(self._taking.topic)
        skill = re.sub("^(ovos-skill|skill-ovos)-", "", found["a"] or found["b"] or "")
        own = found["stop"] or found["failure"] or found["repeat"]
        return own or f"{skill}:{found['intent'] or found['kind']}"

    @property
    def skill(self):
        return self.intent.partition(":")[0]

    @property
    def speech(self):
        return [each.data["utterance"] for each in self._sent("speak")]

    @property
    def listens(self):
        """Whether the microphone opened."""
        return bool(self._sent("mycroft.mic.listen"))

    @property
    def unanswered_pings(self):
        """The skills that core's converse poll asked in vain."""
        pings = [each for each in self.frames if each.topic.endswith(".converse.ping")]
        pongs = self._sent("skill.converse.pong", "ovos.converse.pong")
        asked, answered = ({each.data.get("skill_id") for each in some} for some in (pings, pongs))
        return asked - answered - {None}

    @property
    def milliseconds(self):
        """Until a skill was given the utterance."""
        return 1000 * (self._taking.heard_at - self.began_at)

    def is_over(self):
        """OVOS has no one message for this: a skill that awaits a reply is still in its handler."""
        if self._sent("skill.converse.get_response.enable") and self.listens:
            return True
        if self.intent.endswith(":get_response"):
            ends = self._sent("mycroft.skill.handler.complete", "mycroft.skill.handler.error")
            return any(each.data.get("name") for each in ends)
        since = self.frames[self.frames.index(self._taking) :] if self.intent else []
        return any(each.topic.endswith(("utterance.handled", ".stop.response")) for each in since)


class Speaker(Rig):
    is_hurried = False
    seconds_a_line = 0.2
    """How long the loudspeaker takes over each ``speak``."""

    def __init__(self, environment, config=None):
        """The plugin is enabled if `environment` has it, and Padatious is used if it has that."""
        self._installation, packages = environment, environment.versions()
        self._has_plugin = "ovos-context-plugin" in packages
        self._has_padatious = "ovos_padatious" in {name.replace("-", "_") for name in packages}
        self._skill_count = sum(
            bool(re.match("ovos.(skill|context.example).", name)) for name in packages
        )
        self.volume, self.is_muted, self.is_asleep = 0.5, False, False
        self._frames, self._sessions, self._unplayed = [], {}, 0
        self._news, self._loudspeaker = Condition(), ThreadPoolExecutor(1)
        stages = PIPELINE.format(templates="padatious" if self._has_padatious else "padacioso")
        pipeline = [re.sub(r"^\w+", r"ovos-\g<0>-pipeline-plugin", each) for each in stages.split()]
        super().__init__(environment.folder, pipeline, {"log_level": "INFO", **(config or {})})

    def say(self, text, room="default", *, lines=0):
        """Speak, and wait until the device has answered in full or waits for a reply.

        Nothing announces speech that comes after a handler has ended: say how many `lines` are due.
        """
        data = {"utterances": [text], "lang": "en-US"}
        return self._cause("recognizer_loop:utterance", data, room, lines, Turn.is_over)

    def silence(self, room="default", *, lines=0):
        """Say nothing to the open microphone."""
        return self._cause("recognizer_loop:speech.recognition.unknown", {}, room, lines)

    def sleep(self):
        """Put the listener to sleep, as a button would."""
        return self._cause("recognizer_loop:sleep", {}, "default", 0)

    def wake(self, *, lines=0):
        """Say the word that wakes a sleeping listener."""
        return self._cause("mycroft.awoken", {}, "default", lines)

    def wait_until(self, condition, what, seconds=PATIENCE):
        """For something that the device does in its own time. It is tested at each message."""
        with self._news:
            assert self._news.wait_for(condition, seconds), f"no {what}\n{self.logs()}"

    def start_bus(self):
        variables = self.environment | self._installation.env
        self.environment = {k: v for k, v in variables.items() if "proxy" not in k.lower()}
        self.environment["PYTHONPATH"] = str(Path(__file__).with_name("offline"))
        self.environment["TMPDIR"] = str(self.folder)
        self.spawn("bus", self._installation.venv / "bin/ovos-messagebus")

    def __enter__(self):
        try:
            self._start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def _start(self):
        if self._has_plugin:
            enabled = self._installation.run("ovos-context", "enable")
            assert enabled.returncode == 0, enabled.stderr
        self._socket = until(self._connect, "the bus")
        Thread(target=self._read, daemon=True).start()
        core = self._installation.venv / "bin/ovos-core"
        self.spawn("core", core, "--disable-installer", "--disable-file-watcher")
        self._wait_for_loading("mycroft.skills.initialized", 1)
        self._send("mycroft.internet.connected")  # some skills wait for this, and never go online
        self._wait_for_loading("mycroft.skills.loaded", self._skill_count)
        self._catch_up()
        trainings = self._count("mycroft.skills.trained")
        self._send("mycroft.skills.train")
        self._wait_for_loading("mycroft.skills.trained", trainings + 1)

    def _count(self, topic):
        return sum(each.topic == topic for each in self._frames)

    def _wait_for_loading(self, topic, count):
        self.wait_until(lambda: self._count(topic) >= count, topic, 4 * PATIENCE)

    def _connect(self):
        try:
            url = f"ws://127.0.0.1:{self.port}/core"
            return websocket.create_connection(url, skip_utf8_validation=True)
        except ConnectionError:
            return None

    def _send(self, topic, data=None, context=None):
        self._socket.send(json.dumps({"type": topic, "data": data or {}, "context": context or {}}))

    def _cause(self, topic, data, room, lines, is_over=bool):
        def turn():
            return Turn([each for each in self._frames[start:] if each.room == room], began_at)

        context = {"source": "audio", "destination": ["skills"]}
        if room != "default":
            context["session"] = self._session_of(room)
        start, began_at = len(self._frames), time.perf_counter()
        self._send(topic, data, context)
        self.wait_until(lambda: is_over(turn()), f"end to {topic} {data}")
        self.wait_until(lambda: len(turn().speech) >= lines, f"line {lines} for {topic} {data}")
        played = None
        while played != turn().speech:  # the end of one line can bring on another
            played = turn().speech
            self.wait_until(lambda: not self._unplayed, "end to the speech")
            self._catch_up()
        return turn()

    def _session_of(self, room):
        """Alpha ends an answer and its question in either order, and one still shows the wait."""
        session = self._sessions.get(room, {"session_id": room})
        marks = (each for each in reversed(self._frames) if each.topic in _RESPONSE_MARKS)
        last = next((each.topic for each in marks if each.room == room), "")
        stale = ("response_mode", "utterance_states") if last.endswith(".disable") else ()
        return {name: value for name, value in session.items() if name not in stale}

    def _catch_up(self):
        """Core answers this after the plugin has heard all that came before it."""
        mark, start = uuid4().hex, len(self._frames)
        self._send("mycroft.intents.is_ready", context={"mark": mark})

        def is_answered():
            answers = (each for each in self._frames[start:] if each.topic.endswith(".response"))
            return any(each.context.get("mark") == mark for each in answers)

        self.wait_until(is_answered, "answer from core")

    def _read(self):
        while True:
            try:
                raw = json.loads(self._socket.recv())
            except (OSError, ValueError, websocket.WebSocketException):
                return
            acknowledge(self._socket)
            frame = Frame(raw["type"], raw["data"], raw["context"], time.perf_counter())
            with self._news:
                self._frames.append(frame)
                self._react(frame)
                self._news.notify_all()

    def _react(self, frame):
        def answer(**data):
            self._send(f"{frame.topic}.response", data, frame.context)

        match frame.topic:
            case "speak":
                self._unplayed += 1
                self._loudspeaker.submit(self._play, frame)
            case "ovos.utterance.handled" | "skill.converse.get_response.enable":
                self._sessions[frame.room] = frame.context.get("session")
            case "recognizer_loop:sleep" | "mycroft.awoken":
                self.is_asleep = frame.topic != "mycroft.awoken"
            case "recognizer_loop:wake_up":
                self._send("mycroft.awoken", context=frame.context)
            case "mycroft.volume.get":
                answer(percent=self.volume, muted=self.is_muted)
            case "mycroft.volume.set":
                self.volume = frame.data["percent"]
            case "mycroft.volume.increase" | "mycroft.volume.decrease":
                step = frame.data["percent"] * (1 if "increase" in frame.topic else -1)
                self.volume = round(min(max(self.volume + step, 0), 1), 2)
            case "mycroft.volume.mute" | "mycroft.volume.unmute":
                self.is_muted = frame.topic.endswith(".mute")
            # Core would wait for each of these three while it starts.
            case "ovos.PHAL.internet_check":
                answer(internet_connected=False, network_connected=False)
            case "gui.status.request":
                answer(connected=False)
            case "mycroft.skills.train" if not self._has_padatious:
                self._send("mycroft.skills.trained")

    def _play(self, line):
        context = {k: v for k, v in line.context.items() if not k.endswith("_compat_twin")}
        self._send("recognizer_loop:audio_output_start", context=context)
        time.sleep(self.seconds_a_line)
        self._send("recognizer_loop:audio_output_end", context=context)
        if line.data.get("expect_response"):
            self._send("mycroft.mic.listen", context=context)
        with self._news:
            self._unplayed -= 1
            self._news.notify_all()
