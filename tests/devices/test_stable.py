"""OVOS's stable channel cannot run the plugin. It says so, and keeps working."""

import re

import pytest

import ovos_context_plugin
from tests.support import EXAMPLES
from tests.tools.device import HIGH, config

NEEDED = "needs the testing channel (ovos-core 2.1, ovos-workshop 7) or alpha"

STOCK_TURN = """
import sys

def stay_offline(event, _arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise OSError("offline")

sys.addaudithook(stay_offline)

import ovos_core.__main__
from ovos_bus_client import Message
from ovos_core.intent_services import IntentService
from ovos_utils.fakebus import FakeBus
from ovos_workshop.intents import IntentBuilder
from ovos_workshop.skills import OVOSSkill

bus = FakeBus()
core, skill = IntentService(bus), OVOSSkill(bus=bus, skill_id="stock")
skill.register_vocabulary("hello", "Hello")
skill.register_intent(IntentBuilder("greet").require("Hello"), lambda _: print("Greeted."))
bus.emit(Message("recognizer_loop:utterance", {"utterances": ["hello"], "lang": "en-US"}))
"""


@pytest.fixture(scope="module")
def stable(with_plugin):
    return with_plugin("stable")


@pytest.fixture(scope="module", params=["ovos-core 1.3.1", "ovos-workshop 3.4.0"])
def host(request, stable, with_plugin):
    """A device and then a host without core, each with the words that name its channel."""
    environment = stable if "core" in request.param else with_plugin("stable-skills")
    return environment, f"This is OVOS's stable channel ({request.param})"


def test_core_still_starts_and_answers(stable):
    result = stable.run("python", "-c", STOCK_TURN)
    assert "Greeted." in result.stdout, result.stdout + result.stderr
    assert "ovos_context" not in result.stdout + result.stderr


@pytest.mark.parametrize(
    "command",
    [
        ["enable"],
        ["doctor"],
        ["watch"],
        ["demo"],
        ["chat", EXAMPLES / "tea"],
        ["test", "--skill", EXAMPLES / "tea", "script.txt"],
    ],
    ids=lambda command: command[0],
)
def test_a_command_names_the_channel_and_makes_no_file(host, command):
    device, channel = host
    (device.folder / "script.txt").write_text("User: bring me some tea")
    files = set(device.folder.glob("[!v]*/**/*"))
    result = device.run("ovos-context", *command)
    output = result.stdout + result.stderr
    assert result.returncode == 1
    assert output.startswith((f"Error: {channel}", f"fault   {channel}"))
    assert NEEDED in output
    assert len(output.splitlines()) <= 2
    assert set(device.folder.glob("[!v]*/**/*")) == files


@pytest.mark.parametrize("name", ovos_context_plugin.__all__)
def test_an_import_names_the_channel(host, name):
    device, channel = host
    error = device.run("python", "-c", f"from ovos_context_plugin import {name}").stderr
    assert error.count("Traceback") == 1
    assert error.splitlines()[-1].startswith(f"ImportError: {channel}")
    assert NEEDED in error


@pytest.mark.parametrize(
    "command", [["check", EXAMPLES / "tea"], ["graph", EXAMPLES / "tea"], ["memory", "list"]]
)
def test_commands_that_need_no_assistant_work(stable, command):
    result = stable.run("ovos-context", *command)
    assert result.returncode == 0, result.stderr


def test_pytest_fails_only_the_tests_that_start_a_chat(stable):
    stable.install("pytest")
    tests = stable.folder / "test_skill.py"
    tests.write_text("def test_other(): pass\ndef test_chat(start_chat): pass\n")
    report = stable.run("pytest", "-q", tests).stdout
    assert "1 passed, 1 error" in report
    assert NEEDED in report


def test_a_device_with_newer_packages_under_its_core_is_repaired(with_plugin):
    device = with_plugin("stable")
    device.install(
        "ovos-workshop==7.0.6",
        "ovos-plugin-manager==2.2.0",
        "ovos-bus-client==1.5.0",
        "ovos-date-parser==0.29.0",
    )
    device.conf.write_text(config("converse", HIGH, "adapt_high"))
    assert "ImportError" in device.run("python", "-c", STOCK_TURN).stderr

    doctor = device.run("ovos-context", "doctor")
    assert doctor.returncode == 1
    assert "mixed with the newer ovos-workshop 7.0.6 and ovos-plugin-manager 2.2.0" in doctor.stdout
    reinstall, undo = re.findall("`(.*?)`", doctor.stdout)
    device.follow(f"{reinstall} --quiet --no-compile")
    assert device.run(*undo.split()).returncode == 0

    assert device.conf.read_text() == config("converse", "adapt_high")
    assert device.run("pip", "check").returncode == 0
    assert "Greeted." in device.run("python", "-c", STOCK_TURN).stdout
