"""The chores that the older stack is spared give the results that they gave."""

import inspect
import logging
from types import SimpleNamespace

import pytest
from ovos_bus_client import Message, message
from ovos_utils import log
from ovos_utils.fakebus import FakeBus

from ovos_context_plugin import PLUGIN_ID
from ovos_context_plugin.ovos.stack import STACK
from tests.support import before_alpha

pytestmark = before_alpha


@pytest.fixture
def repair(make_assistant, monkeypatch):
    def repair(*pipeline):
        make_assistant(pipeline=pipeline)
        for module in log, message:
            monkeypatch.setattr(module, "inspect", inspect)
        bus = FakeBus()
        bus.client = connection()
        STACK.repair_bus(bus)
        return bus

    return repair


def connection():
    return SimpleNamespace(sock=SimpleNamespace(cont_frame=SimpleNamespace()))


def dig_from(depth):
    return dig_from(depth - 1) if depth else message.dig_for_message()


def test_a_log_line_names_its_caller_and_a_message_is_found_ten_frames_up(repair, monkeypatch):
    def handler(_message, depth):
        return dig_from(depth)

    repair(f"{PLUGIN_ID}-high")
    assert log.inspect is not inspect
    names, sought = [], Message("sought")
    monkeypatch.setattr(log.LOG, "create_logger", lambda name, **_: names.append(name) or logging)
    line = log.LOG.debug("anything") or inspect.currentframe().f_lineno
    assert names[-1].endswith(f"{__name__}:{inspect.currentframe().f_code.co_name}:{line}")
    assert [handler(sought, depth) for depth in (0, 8, 9)] == [sought, sought, None]


def test_each_new_connection_skips_the_second_check_of_its_text(repair):
    bus = repair(f"{PLUGIN_ID}-high")
    assert bus.client.sock.cont_frame.skip_utf8_validation
    bus.client = connection()
    bus.ee.emit("open")
    assert bus.client.sock.cont_frame.skip_utf8_validation


def test_nothing_changes_until_the_plugin_is_enabled(repair):
    bus = repair("ovos-adapt-pipeline-plugin-high")
    assert log.inspect is message.inspect is inspect
    assert vars(bus.client.sock.cont_frame) == {}
