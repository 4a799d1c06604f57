"""``forget_user`` over a real bus, where copies of a session outlive it."""

import json
from uuid import uuid4

import pytest

from ovos_context_plugin import PLUGIN_ID
from tests.bus.host import NAME
from tests.bus.rig import Rig

KNOWN, UNKNOWN = f"{NAME} {NAME} {NAME}", "- - -"


@pytest.fixture(scope="module", params=[2, 0], ids=["fading", "endless"])
def client(request, tmp_path_factory):
    config = {
        "context": {"timeout": request.param},
        "intents": {PLUGIN_ID: {"trust_identity": True}},
    }
    with Rig(tmp_path_factory.mktemp("rig"), config=config) as rig:
        rig.start_core()
        rig.start_skills("tests.bus.host:Host", "tests.bus.host:StockHost")
        yield rig.client


@pytest.fixture(params=["default", "named"])
def room(request):
    return "default" if request.param == "default" else uuid4().hex


def meet(client, room, **context):
    said = [client.say(each, room, **context) for each in ("meet", "introduce", "report", "greet")]
    assert said[2:] == [KNOWN, NAME]


def heard(client, room, **context):
    return [client.say(each, room, **context) for each in ("report", "greet")]


def test_no_copy_of_the_session_brings_a_forgotten_name_back(client, room):
    other = uuid4().hex
    meet(client, other)
    meet(client, room)
    stale = client.sessions[room]
    assert client.say("erase", room) == UNKNOWN
    assert room == "default" or NAME not in json.dumps(client.sessions[room])
    for _ in range(2):
        assert heard(client, room) == [UNKNOWN, ""]
        assert NAME not in json.dumps(client.sessions[room])
        client.sessions[room] = stale
    assert heard(client, other) == [KNOWN, NAME]


def test_a_key_set_after_forgetting_stands(client, room):
    meet(client, room)
    client.say("replace", room)
    for _ in range(2):
        assert heard(client, room) == [f"{NAME} - -", ""]


def test_a_user_is_forgotten_in_each_room_where_they_spoke(client, room):
    ana, elsewhere = uuid4().hex, uuid4().hex
    meet(client, room, user_id=ana)
    assert client.say("greet", room, user_id="bob") == NAME
    client.say("erase", elsewhere, user_id=ana)
    assert heard(client, room, user_id=ana) == [UNKNOWN, ""]
