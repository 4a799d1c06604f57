"""The tea dialog over a real bus, with no pause between turns."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice

import pytest

from tests.bus.rig import BIN
from tests.installing import pip
from tests.support import EXAMPLES, TEA_ENDINGS


def wrong_endings(client, room, dialogs, offset=0):
    wrong = []
    for answers, ending in islice(cycle(TEA_ENDINGS.items()), offset, offset + dialogs):
        said = [client.say(each, room) for each in ("bring me some tea", *answers)]
        if said != ["Coming up. Do you take milk?", "And a spoon of honey?", ending]:
            wrong.append((room, answers, said))
    return wrong


def wrong_endings_at_once(client, rooms, dialogs):
    with ThreadPoolExecutor(rooms) as pool:
        runs = pool.map(lambda n: wrong_endings(client, f"room{n}", dialogs, n), range(rooms))
        return [wrong for run in runs for wrong in run]


@pytest.mark.load
def test_many_dialogs_on_the_default_session_and_across_8_named_ones(rig, sized):
    rig.start_core()
    rig.start_skills(EXAMPLES / "tea")
    assert wrong_endings(rig.client, "default", sized(32, 200)) == []
    assert wrong_endings_at_once(rig.client, 8, sized(4, 25)) == []
    assert rig.client.say("yes") == ""


@pytest.mark.load
def test_100_sessions_at_once(rig, sized):
    rig.start_core()
    rig.start_skills(*sized(["--patient"], []), EXAMPLES / "tea")
    assert wrong_endings_at_once(rig.client, 100, 1) == []


def test_a_stock_skill(rig):
    rig.start_core()
    rig.start_skills("tests.support:StockTea")
    assert wrong_endings(rig.client, "default", 8) == []
    assert wrong_endings_at_once(rig.client, 4, 4) == []


def test_a_running_skill_registers_again_when_core_restarts(rig):
    rig.start_core()
    rig.start_skills(EXAMPLES / "tea")
    rig.client.wait_for("mycroft.skills.train")
    rig.client.say("tea")
    rig.kill("core")
    rig.start_core()
    assert rig.client.say("yes") == ""
    assert wrong_endings(rig.client, "default", 4) == []
    rig.client.wait_for("mycroft.skills.train")
    rig.client.blank["pipeline"] = ["ovos-adapt-pipeline-plugin-high"]
    assert rig.client.say("tea", "engines only") == "Coming up. Do you take milk?"


def test_the_real_ovos_core_command_with_the_skill_installed_as_a_package(rig, tmp_path):
    source, site = shutil.copytree(EXAMPLES / "tea", tmp_path / "tea"), tmp_path / "site"
    pip("--no-deps", "--no-build-isolation", "--check-build-dependencies", "--target", site, source)
    rig.spawn("core", BIN / "ovos-core", PYTHONPATH=str(site))
    rig.client.wait_for("mycroft.skills.initialized", rig.logs)
    del rig.client.blank["pipeline"]
    rig.client.sessions.clear()
    assert wrong_endings(rig.client, "default", 4) == []
    assert wrong_endings(rig.client, "kitchen", 4) == []
