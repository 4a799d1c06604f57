"""Core's polls over a real bus. Here a poll has no time limit, unless the test gives it one."""

import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import product
from string import ascii_lowercase

import pytest

from ovos_context_plugin import PLUGIN_ID
from tests.bus.rig import Rig, until
from tests.support import before_alpha

PIPELINE = [
    "ovos-stop-pipeline-plugin-high",
    "ovos-converse-pipeline-plugin",
    f"{PLUGIN_ID}-high",
    "ovos-adapt-pipeline-plugin-high",
    "ovos-fallback-pipeline-plugin-medium",
]
NO_MATCH_TIMEOUT = {"intents": {"match_timeout": 600}}
NAMES = ("zork" + "".join(letters) for letters in product(ascii_lowercase, repeat=2))
ANYWHERE = pytest.mark.parametrize("host", ["core", "elsewhere"])


class PolledRig(Rig):
    def start_host(self, name):
        self.spawn(name, sys.executable, "-m", "tests.bus.polled", name)
        self.client.wait_for("test.ready", self.logs)

    def load(self, host, kind, skill=None):
        skill = skill or next(NAMES)
        self.client.send(f"test.{host}.load", {"skill_id": skill, "kind": kind})
        self.client.wait_for("test.loaded", self.logs)
        return skill

    def unload(self, host, skill):
        self.client.send(f"test.{host}.unload", {"skill_id": skill})
        self.client.wait_for("test.unloaded", self.logs)

    def listen(self, skill):
        self.client.send(f"test.{skill}.listen")
        self.client.wait_for("test.listening", self.logs)

    def use(self, host, kind, room=None):
        """Load a skill and make it active, in a room of its own name by default."""
        skill = self.load(host, kind)
        until(lambda: self.say(skill, room or skill, poll_seconds=0) == "here", "its intent")
        return skill

    def say(self, text, room, **context):
        return self.client.say(text, room, **context)

    def miss_polls(self, skill, room=None, **context):
        """As many as it takes for the plugin to make up its mind about a skill elsewhere."""
        ready = f"mycroft.{skill}.is_ready.response"
        self.client.expect(ready)
        self.say("anything", room or skill, poll_seconds=0, **context)
        self.client.wait_for(ready, self.logs)
        self.say("anything", room or skill, poll_seconds=0, **context)


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    with PolledRig(tmp_path_factory.mktemp("polls"), PIPELINE, NO_MATCH_TIMEOUT) as rig:
        rig.start_host("core")
        rig.start_host("elsewhere")
        yield rig


@pytest.mark.parametrize("room", [None, "default"])
def test_skills_that_do_not_converse_are_not_awaited_and_one_that_does_is(rig, room):
    room = room or next(NAMES)
    rig.miss_polls(rig.use("elsewhere", "Silent", room), room)
    kinds = ("core", "Plain"), ("core", "Silent"), ("core", "Mixed"), ("elsewhere", "Mixed")
    skills = [rig.use(host, kind, room) for host, kind in kinds]
    assert [rig.say(each, room) for each in skills] == ["here"] * len(kinds)
    rig.use("core", "Talker", room)
    assert [rig.say(each, room) for each in ("chat", skills[0])] == ["chatting", "here"]


def miss_polls_by_fault(rig, host, skill, fault):
    if host == "elsewhere":
        rig.client.expect(f"{skill}.activate")
        rig.miss_polls(skill, fault=fault)
        rig.client.wait_for(f"{skill}.activate")
    assert rig.say("chat", skill, fault=fault, poll_seconds=0) == ""


@ANYWHERE
def test_a_skill_that_was_too_slow_is_awaited(rig, host):
    skill = rig.use(host, "Talker")
    miss_polls_by_fault(rig, host, skill, "stall")
    assert rig.say("chat", skill) == "chatting"
    rig.client.send("test.release")
    assert rig.say("chat", skill) == "chatting"


@ANYWHERE
def test_a_skill_that_has_only_ever_raised_is_awaited(rig, host):
    skill = rig.use(host, "Talker")
    miss_polls_by_fault(rig, host, skill, "raise")
    assert rig.say("chat", skill) == "chatting"


@ANYWHERE
@pytest.mark.parametrize("kind", ["Handmade", pytest.param("MixedHandmade", marks=before_alpha)])
def test_a_plain_skill_with_listeners_of_its_own_is_awaited_though_it_failed_once(rig, host, kind):
    skill = rig.use(host, kind)
    rig.listen(skill)
    assert rig.say("chat", skill, fault="raise", poll_seconds=0) == ""
    assert rig.say("chat", skill) == "chatting"


def test_a_skill_in_cores_process_is_awaited_as_soon_as_it_listens(rig):
    skill = rig.use("core", "Handmade")
    assert [rig.say("chat", skill) for _ in range(3)] == [""] * 3
    rig.listen(skill)
    assert rig.say("chat", skill) == "chatting"


def test_a_silent_skill_is_still_asked_and_its_first_answer_has_it_awaited(rig):
    skill = rig.use("elsewhere", "Handmade")
    rig.miss_polls(skill)
    rig.listen(skill)
    rig.client.expect("skill.converse.pong")
    assert rig.say("anything", skill) == ""
    while rig.client.wait_for("skill.converse.pong")["skill_id"] != skill:
        pass
    assert rig.say("chat", skill) == "chatting"


@ANYWHERE
def test_a_skill_that_is_active_before_it_loads_is_awaited(rig, host):
    skill = rig.use(host, "Silent")
    rig.unload(host, skill)
    assert [rig.say("chat", skill, poll_seconds=0) for _ in range(3)] == [""] * 3
    rig.load(host, "Talker", skill)
    assert rig.say("chat", skill) == "chatting"


@ANYWHERE
@pytest.mark.parametrize("new_host", ["core", "elsewhere"])
def test_a_new_version_that_converses_is_awaited(rig, host, new_host):
    skill = rig.use(host, "Silent")
    if host == "elsewhere":
        rig.miss_polls(skill)
    assert rig.say("chat", skill) == ""
    rig.unload(host, skill)
    rig.load(new_host, "Talker", skill)
    assert rig.say("chat", skill) == "chatting"


def test_so_is_one_that_follows_a_kill(rig):
    rig.start_host("doomed")
    skill = rig.use("doomed", "Silent")
    rig.miss_polls(skill)
    assert rig.say("chat", skill) == ""
    rig.kill("doomed")
    rig.load("elsewhere", "Talker", skill)
    assert rig.say("chat", skill) == "chatting"


def test_a_no_for_one_room_does_not_end_the_poll_of_another(rig):
    skill = rig.use("elsewhere", "Talker")
    assert rig.say(skill, "study") == "here"
    rig.client.expect("test.stalled")
    with ThreadPoolExecutor() as pool:
        chat = pool.submit(rig.say, "chat", skill, fault="stall")
        rig.client.wait_for("test.stalled")
        assert rig.say(skill, "study") == "here"
        rig.client.send("test.release")
        assert chat.result() == "chatting"


def test_polls_end_when_more_rooms_speak_than_core_has_threads(rig):
    rooms = [f"room{n}" for n in range(40)]
    skill = rig.use("elsewhere", "Talker")
    with ThreadPoolExecutor(len(rooms)) as pool:
        for _ in range(2):
            assert set(pool.map(partial(rig.say, skill), rooms)) == {"here"}


def test_no_poll_is_waited_out_at_a_stop_or_after_one(rig):
    skill = rig.use("core", "Stoppable")
    assert rig.say("stop everything", skill) == ""
    assert rig.say(skill, skill) == "here"
    rig.client.expect(f"{skill}.stop.response")
    rig.client.utter("stop", skill)
    rig.client.wait_for(f"{skill}.stop.response", rig.logs)


def test_a_session_without_the_plugin_is_polled_as_ever(rig):
    skill = rig.use("core", "Silent")
    rig.client.sessions[skill]["pipeline"] = [each for each in PIPELINE if PLUGIN_ID not in each]
    rig.client.expect(f"{skill}.converse.ping")
    assert rig.say("chat", skill, poll_seconds=0) == ""
    assert rig.client.wait_for(f"{skill}.converse.ping", rig.logs)["utterances"] == ["chat"]


@before_alpha
def test_the_fallback_poll_takes_no_nap(rig):
    rig.load("elsewhere", "Catcher")
    until(lambda: rig.say("catch", "porch") == "caught", "the fallback")
    assert rig.say("anything", "porch") == ""
