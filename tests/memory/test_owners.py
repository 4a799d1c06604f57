"""Whose memory a request gets, from what a HiveMind hub writes into its context."""

import json
from uuid import uuid4

import pytest
from ovos_bus_client.message import Message

from ovos_context_plugin.ovos import topics
from ovos_context_plugin.ovos.owners import owner_of
from tests.bus.host import NAME, Host
from tests.support import alpha_only, here

ID, OTHER_ID = str(uuid4()), str(uuid4())
PREFIX = "0123456789abcdef:"


@pytest.mark.parametrize(
    ("peer", "session_id", "name", "client"),
    [
        (f"agent::2::hall::{ID}", ID, "", "2"),
        (f"::2::a::1::b:::{ID}", ID, "", "2"),
        (f"1\n::2::hall::{ID}", PREFIX + ID, "", "2"),
        (f"agent::2::hall::{ID}::0a1b2c3d", PREFIX + ID, "", "2"),
        (f"agent::2::bridge::{ID}", PREFIX + OTHER_ID, PREFIX + OTHER_ID, "2"),
        (f"agent::2::bridge::{PREFIX}{ID}", PREFIX + ID, PREFIX + ID, "2"),
        (f"agent::2::bridge::ana::{ID}", f"ana::{ID}", f"ana::{ID}", "2"),
        ("agent::2::hall::::1::kitchen", "::1::kitchen", "::1::kitchen", "2"),
        (None, ID, ID, "local"),
        ({"a": "::2::"}, "hall", "hall", "local"),
    ],
    ids=lambda _: "",
)
def test_only_the_hubs_number_names_a_client(peer, session_id, name, client):
    message = Message("test", {}, {"peer": peer, "session": {"session_id": session_id}})
    for each in message, message.forward("next"), message.reply("back"):
        owner = owner_of(each, False, "")
        assert (owner.name, owner.client) == (name, client)


def test_a_satellite_in_the_hubs_own_session_finds_nothing_of_the_hubs(make_assistant):
    ovos, peer = make_assistant(), "agent::2::hall::default"
    ovos.load(Host)
    ovos.say("meet")
    assert [ovos.say(each, peer=peer).said for each in ("report", "erase")] == ["- - -"] * 2
    assert ovos.say("report").said == f"- - {NAME}"


def test_the_trace_of_forgetting_shows_no_value(ovos):
    ovos.load(Host)
    ovos.bus.emit(topics.envelope(topics.WATCH, {"seconds": 60}))
    assert NAME in json.dumps(ovos.say("meet").trace)
    trace = ovos.say("erase").trace
    assert [change for change, _, _ in trace["changes"]] == ["removed"] * 2
    assert NAME not in json.dumps(trace)


@alpha_only
def test_a_persona_knows_its_own_satellite_until_that_is_forgotten(make_assistant):
    from ovos_context_plugin.plugin.persona import ContextMemory  # noqa: PLC0415

    ovos, peer = make_assistant(), f"agent::2::hall::{ID}"
    ovos.load(Host)

    def told(message):
        return str(ContextMemory().build_conversation_context("and", ID))

    request = here(ovos, ID)
    request.context["peer"] = peer
    for utterance in "meet", "report":
        ovos.say(utterance, ID, peer=peer)
    assert f'"shared": "{NAME}"' in told(request)
    assert f"{NAME} {NAME} {NAME}" in told(request)
    ovos.say("erase", ID, peer=peer)
    assert NAME not in told(request)
