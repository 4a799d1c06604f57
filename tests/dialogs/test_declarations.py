"""A skill's declarations, when they do not reach the plugin once each and in order."""

import pytest
from ovos_bus_client.message import Message

from ovos_context_plugin.bridge import topics
from tests.support import YES_NO, Blank, here


@pytest.fixture
def skill(ovos, load):
    skill = load(Blank, YES_NO)
    skill.set_context("asked", message=here(ovos))
    return skill


def held_back(monkeypatch, skill, work):
    """The declarations that `work` would have sent."""
    held = []
    with monkeypatch.context() as patch:
        patch.setattr(skill._link, "send", lambda *sent: held.append(topics.envelope(*sent)))
        work()
    return [Message.deserialize(message.serialize()) for message in held]


def test_declarations_that_arrive_backwards_leave_the_newest(ovos, skill, monkeypatch):
    def declare():
        skill.on("yes.intent", requires_context=["asked"])
        skill.on("no.intent", requires_context=["asked"])
        skill.disable_intent("no.intent")

    for message in reversed(held_back(monkeypatch, skill, declare)):
        ovos.bus.emit(message)
    assert [ovos.say(each).said for each in ("yes", "no")] == ["yes", ""]


def test_a_lost_declaration_is_made_good_at_the_next(ovos, skill, monkeypatch):
    held_back(monkeypatch, skill, lambda: skill.on("yes.intent", requires_context=["asked"]))
    skill.on("no.intent", requires_context=["asked"])
    assert ovos.say("yes").said == "yes"


def test_a_late_declaration_from_a_process_that_is_gone_is_undone(ovos, skill, monkeypatch):
    (empty,) = held_back(monkeypatch, skill, skill._registry.declare_all)
    skill.on("yes.intent", requires_context=["asked"])
    ovos.bus.emit(topics.envelope(topics.DECLARE, empty.data | {"writer": "gone"}))
    assert ovos.say("yes").said == "yes"


def test_an_intent_added_while_all_are_being_declared_is_kept(ovos, skill, monkeypatch):
    def enabled_until_now():
        monkeypatch.undo()
        enabled = skill._registry._enabled()
        skill.on("yes.intent", requires_context=["asked"])
        return enabled

    monkeypatch.setattr(skill._registry, "_enabled", enabled_until_now)
    skill._registry.declare_all()
    assert ovos.say("yes").said == "yes"
