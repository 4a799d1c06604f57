"""Whose memory a satellite gets from the real hivemind-core, with no identity trusted."""

from pathlib import Path
from uuid import uuid4

import pytest

pytest.importorskip("hivemind_core")

from ovos_context_plugin import PLUGIN_ID
from ovos_context_plugin.memory.storage.base import Line, Owner
from ovos_context_plugin.memory.storage.opening import open_storage
from tests.bus.hive import Hub
from tests.bus.host import NAME
from tests.support import EXAMPLES, HAS_SPEC, alpha_only

KNOWN, UNKNOWN = f"{NAME} {NAME} {NAME}", "- - -"
STRANGER = 'We haven\'t met. Say "remember me".'


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    config = {"intents": {PLUGIN_ID: {"transcripts": True}}}
    with Hub(tmp_path_factory.mktemp("hub"), config=config) as hub:
        hub.open([EXAMPLES / "remember", "tests.bus.host:Host"], ["kitchen"])
        hub.admit("namesake", "kitchen")
        hub.admit("odd", "x::1::kitchen")
        hub.start("scheduler", "scheduler")
        yield hub


@pytest.fixture
def folder(hub):
    return Path(hub.environment["XDG_DATA_HOME"], "mycroft/context")


def on_disk(folder):
    return (folder / "memory.db").read_bytes()


def forget(satellite):
    satellite.say("forget me")
    assert satellite.say("yes") == "Done. We have never met."


def test_a_restarted_satellite_is_remembered_and_then_wholly_forgotten(hub, connect, folder):
    before = connect(hub, "kitchen")
    before.say("call me Wilhelmina")
    before.client.close()
    after = connect(hub, "kitchen", useragent="upgraded")
    assert after.say("who am I") == "Welcome back, Wilhelmina."
    assert b"Wilhelmina" in on_disk(folder)
    forget(after)
    assert b"Wilhelmina" not in on_disk(folder)
    assert after.say("who am I") == STRANGER


def test_forgetting_reaches_the_context_that_an_earlier_connection_carries(hub, connect):
    earlier, later = connect(hub, "kitchen"), connect(hub, "kitchen")
    earlier.say("meet")
    assert [each.say("report") for each in (earlier, later)] == [KNOWN, f"- - {NAME}"]
    assert later.say("erase") == earlier.say("report") == UNKNOWN


def test_a_scheduled_event_has_its_satellites_memory(hub, connect):
    satellite = connect(hub, "kitchen")
    satellite.say("meet")
    assert (satellite.say("later") or satellite.next_line()) == KNOWN


@pytest.mark.parametrize("session_id", [None, "larder"], ids=["a made-up id", "its own id"])
def test_another_client_cannot_pass_for_a_satellite(hub, connect, session_id):
    kitchen = connect(hub, "kitchen", session_id)
    taken = kitchen.client.session_id
    peer = f"{kitchen.client.useragent}::1::kitchen::{taken}"
    for key in "namesake", "odd":
        kitchen.say("meet")
        other = connect(hub, key, taken, useragent="1")
        assert other.say("report", peer=peer, source=peer, user_id="1") == UNKNOWN
        other.say("erase", peer=peer, source=peer)
        other.client.close()
        assert kitchen.say("who am I") == f"Welcome back, {NAME}."


def test_a_satellite_cannot_reach_a_session_on_the_hubs_own_bus(hub, connect):
    hub.client.say("meet", "study")
    assert connect(hub, "odd", "study").say("report", peer=None) == UNKNOWN
    hub.client.rooms.pop("study")  # the hub's bus has heard that answer too
    assert hub.client.say("who am I", "study") == f"Welcome back, {NAME}."


def test_memory_outlasts_a_new_name_and_passes_to_no_later_client(hub, connect):
    hub.admit("attic")
    connect(hub, "attic").say("call me Bo")
    number = str(len(hub.passwords))
    hub.manage("rename-client", number, "--name", "loft")
    assert connect(hub, "attic").say("who am I") == "Welcome back, Bo."
    hub.manage("delete-client", number, *(["--yes"] if HAS_SPEC else []))
    hub.admit("successor", "loft")
    assert connect(hub, "successor").say("who am I") == STRANGER


def test_a_bridges_named_sessions_each_have_their_own_memory(hub, connect):
    connect(hub, "odd", "@ana").say("call me Ana")
    for session_id in "@bob", None:
        assert connect(hub, "odd", session_id).say("who am I") == STRANGER
    assert connect(hub, "odd", "@ana").say("who am I") == "Welcome back, Ana."


@alpha_only
def test_so_do_the_random_sessions_that_share_a_bridges_connection(hub, connect):
    bridge, (ana, bob) = connect(hub, "odd"), ({"session_id": str(uuid4())} for _ in "ab")
    bridge.say("call me Ana", session=ana)
    assert [bridge.say("who am I", session=each) for each in (bob, {}, ana)] == [
        *(STRANGER, STRANGER, "Welcome back, Ana.")
    ]


def test_memory_stored_under_a_fixed_session_id_passes_to_its_satellite(hub, connect, folder):
    satellite = connect(hub, "kitchen", "pantry")
    satellite.say("anyone there")
    (stored_as,) = [name for name in hub.client.rooms if name.endswith("pantry")]
    storage = open_storage(None, folder)
    storage.set(Owner(stored_as), "name", "Perpetua")
    storage.append(Owner(stored_as), "transcript", [Line("user", "call me Perpetua", 1)])
    hub.kill("core")
    hub.start_core()
    assert satellite.say("who am I") == "Welcome back, Perpetua."
    assert connect(hub, "namesake", "pantry").say("who am I") == STRANGER
    forget(satellite)
    assert b"Perpetua" not in on_disk(folder)
