"""Satellites that reach core through the real hivemind-core."""

import pytest

pytest.importorskip("hivemind_core")

from ovos_context_plugin import PLUGIN_ID
from tests.bus.hive import Hub
from tests.bus.rig import PATIENCE, until
from tests.memory.storage.redis_server import RedisServer
from tests.support import EXAMPLES, HAS_SPEC

MILK, HONEY = "Coming up. Do you take milk?", "And a spoon of honey?"
STRANGER = 'We haven\'t met. Say "remember me".'


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("redis")) as redis:
        yield {"intents": {PLUGIN_ID: {"storage": redis.url, "trust_identity": True}}}


@pytest.fixture(scope="module")
def hub(tmp_path_factory, config):
    with Hub(tmp_path_factory.mktemp("hub"), config=config) as hub:
        skills = [EXAMPLES / name for name in ("tea", "pizza", "greeting", "remember")]
        hub.open(skills, ["kitchen", "hall"])
        yield hub


@pytest.fixture
def other_hub(tmp_path, config):
    with Hub(tmp_path, config=config) as hub:
        hub.open([EXAMPLES / "remember"], ["office"])
        yield hub


def test_two_satellites_hold_separate_dialogs(hub, connect):
    kitchen, hall = connect(hub, "kitchen"), connect(hub, "hall")
    for tea, pizza in (kitchen, hall), (hall, kitchen):
        assert tea.say("bring me some tea") == MILK
        assert pizza.say("yes") == ""
        assert hub.client.say("yes") == ""
        assert pizza.say("order a large pizza") == "Which topping?"
        assert tea.say("ham") == ""
        assert pizza.say("ham") == "How many?"
        assert tea.say("yes") == HONEY
        assert pizza.say("2") == "2 large with ham. Shall I order?"
        assert tea.say("no") == "Here is your tea with milk."
        assert pizza.say("yes") == "Ordered: 2 large with ham."


def test_a_form_is_offered_again_to_its_own_satellite_only(hub, connect):
    kitchen, hall = connect(hub, "kitchen"), connect(hub, "hall")
    assert hall.say("tea") == MILK
    assert kitchen.say("order a pizza") == "What size?"
    assert kitchen.say("hello")
    assert kitchen.next_line() == "What size?"
    assert hall.say("no") == HONEY
    assert hub.client.say("large") == ""
    assert kitchen.say("large") == "Which topping?"


def test_dialogs_carry_on_when_satellites_reconnect_to_a_restarted_hivemind(hub, connect):
    kitchen, hall = connect(hub, "kitchen"), connect(hub, "hall")
    assert kitchen.say("tea") == MILK
    assert hall.say("order a large pizza") == "Which topping?"
    hub.kill("hivemind")
    for satellite in kitchen, hall:
        until(satellite.is_cut_off, "the link to drop")
    hub.start_hivemind()
    for satellite in kitchen, hall:
        assert satellite.client.handshake_event.wait(PATIENCE)
    assert kitchen.say("yes") == HONEY
    assert hall.say("ham") == "How many?"


@pytest.mark.parametrize(
    ("session_id", "answer"),
    # On alpha the open dialog was the satellite's to keep.
    [("pantry", "" if HAS_SPEC else HONEY), (None, "")],
    ids=["its own id", "a made-up id"],
)
def test_a_restarted_satellite_is_remembered(hub, connect, session_id, answer):
    before = connect(hub, "kitchen", session_id)
    assert before.say("call me Bo") == "Nice to meet you, Bo."
    assert before.say("tea") == MILK
    before.client.close()
    after = connect(hub, "kitchen", session_id)
    assert after.say("yes") == answer
    assert after.say("who am I") == "Welcome back, Bo."


def test_satellites_given_the_same_session_id_stay_apart(hub, connect):
    kitchen, hall = connect(hub, "kitchen", "twin"), connect(hub, "hall", "twin")
    assert kitchen.say("tea") == MILK
    assert hall.say("yes") == ""


def test_a_satellite_named_default_stays_out_of_the_hubs_own_dialog(hub, connect):
    assert hub.client.say("tea") == MILK
    satellite = connect(hub, "hall")
    satellite.client.session_id = "default"
    if HAS_SPEC:
        assert satellite.say("yes") == ""
    else:
        satellite.utter("yes")
        until(satellite.is_cut_off, "the hub to hang up")
    assert hub.client.say("no") == HONEY
    assert hub.client.say("no") == "Here is your tea, plain."


def test_two_hubs_share_a_users_memory(hub, other_hub, connect):
    kitchen, office = connect(hub, "kitchen"), connect(other_hub, "office")
    assert kitchen.say("call me Di") == "Nice to meet you, Di."
    assert kitchen.say("my name is Ana", user_id="ana") == "Nice to meet you, Ana."
    assert office.say("who am I", user_id="ana") == "Welcome back, Ana."
    assert office.say("who am I", user_id="cy") == STRANGER
    assert office.say("who am I") == STRANGER  # though each is its hub's first client
    office.say("forget me", user_id="ana")
    assert office.say("yes", user_id="ana") == "Done. We have never met."
    assert kitchen.say("who am I", user_id="ana") == STRANGER
    assert office.say("call me Ed") == "Nice to meet you, Ed."
    other_hub.kill("core")
    other_hub.kill("skills")
    other_hub.start_core()
    other_hub.start_skills(EXAMPLES / "remember")
    assert office.say("who am I") == "Welcome back, Ed."
