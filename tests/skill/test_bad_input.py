import math

import pytest
from ovos_workshop.intents import IntentBuilder
from ovos_workshop.skills import OVOSSkill

from ovos_context_plugin import adds_context, intent_handler
from tests.support import YES_NO, Blank, here


@pytest.fixture
def session_id():
    return "default"


@pytest.mark.parametrize(
    ("arguments", "error", "fault"),
    [
        ({"context": 7}, TypeError, "must be a string"),
        ({"context": ""}, ValueError, "empty"),
        ({"context": "a:b"}, ValueError, "colon"),
        ({"context": "k" * 257}, ValueError, "256 characters"),
        ({"word": 7}, TypeError, "must be a string"),
        ({"word": None}, TypeError, "must be a string"),
        ({"word": "x" * (256 * 1024 + 1)}, ValueError, "256 KiB"),
        ({"turns_remaining": "2"}, TypeError, "turns_remaining"),
        ({"turns_remaining": True}, TypeError, "turns_remaining"),
        ({"turns_remaining": math.nan}, TypeError, "turns_remaining"),
        ({"turns_remaining": -1}, ValueError, "negative"),
        ({"expires_at": math.nan}, ValueError, "expires_at"),
        ({"ttl": math.inf}, ValueError, "ttl"),
        ({"ttl": -1}, ValueError, "negative"),
        ({"ttl": 1, "expires_at": 1}, ValueError, "not both"),
        ({"message": "kitchen"}, TypeError, "Message"),
    ],
)
def test_a_bad_write_names_the_skill_and_the_fault_and_loses_nothing(
    ovos, load, arguments, error, fault
):
    skill = load(Blank)
    skill.set_context("key", "kept", message=here(ovos))
    for write in skill.set_context, skill.set_cross_skill_context:
        with pytest.raises(error, match=f"test.skill: .*{fault}"):
            write(**{"context": "key", **arguments})
    assert skill.get_context("key") == "kept"


def test_reading_an_unknown_scope(load):
    with pytest.raises(ValueError, match=r"test\.skill: unknown scope 'global'"):
        load(Blank).get_context("key", scope="global")


@pytest.mark.parametrize(
    ("decorator", "error", "fault"),
    [
        (intent_handler("yes.intent", requires_context="asked"), TypeError, "must be a list"),
        (intent_handler("yes.intent", requires_context=[7]), TypeError, "string or a dict"),
        (intent_handler("yes.intent", requires_context=["a:b"]), ValueError, "colon"),
        (intent_handler("yes.intent", None, [{"key": "k", "scope": "all"}]), ValueError, "scope"),
        (intent_handler("yes.intent", None, [{"key": "k", "vale": "x"}]), ValueError, "vale"),
        (intent_handler("yes.intent", None, ["k"], [{"key": "k"}]), ValueError, "in both"),
        (intent_handler("yes.intent", confirm="absent"), ValueError, "absent.dialog is missing"),
        (intent_handler("yes"), ValueError, ".intent file"),
        (intent_handler(7), TypeError, "IntentBuilder"),
        (adds_context("a:b"), ValueError, "colon"),
        (adds_context("k", scope="all"), ValueError, "scope"),
        (adds_context("k", ttl=math.nan), ValueError, "ttl"),
    ],
)
def test_a_bad_declaration_fails_the_load(load, decorator, error, fault):
    class Bad(Blank):
        @decorator
        def handler(self, message): ...

    with pytest.raises(error, match=f"test.skill: .*{fault}"):
        load(Bad, YES_NO)


def test_a_skill_without_the_mixin_cannot_silently_lose_its_gates(load):
    class Forgetful(OVOSSkill):
        @intent_handler(IntentBuilder("yes").require("yes"), requires_context=["asked"])
        def handler(self, message): ...

    with pytest.raises(TypeError, match="ContextMixin"):
        load(Forgetful, YES_NO)


def test_a_decorator_without_its_key():
    with pytest.raises(TypeError, match="needs a key"):
        adds_context(lambda self, message: None)


def test_a_satellite_whose_pipeline_lacks_the_stages_gets_one_log_line(ovos, warnings):
    ovos.sessions["old"] = {"session_id": "old", "pipeline": ["adapt_high"]}
    ovos.say("hello", "old")
    ovos.say("hello", "old")
    assert [line.startswith("Session 'old' has no context") for line in warnings] == [True]
