"""Skills that know nothing of the plugin, and context that arrives by other routes."""

import time

import pytest
from ovos_bus_client.session import SessionManager
from ovos_skill_naptime import NapTimeSkill
from ovos_workshop.intents import IntentBuilder

from tests.support import (
    HAS_SPEC,
    TEA_ENDINGS,
    YES_NO,
    Blank,
    StockBlank,
    StockTea,
    alpha_only,
    here,
)

FILES = {**YES_NO, "go.voc": "go"}
GO = IntentBuilder("go").require("go")


def test_tea(ovos):
    ovos.load(StockTea)
    for answers, ending in TEA_ENDINGS.items():
        ovos.say("bring me some tea")
        assert [ovos.say(answer).said for answer in answers][-1] == ending
    assert ovos.say("yes").said == ""


def test_naptime(ovos):
    ovos.load(NapTimeSkill, "naptime")
    assert ovos.say("wake up").intent is None
    assert ovos.say("go to sleep").intent == "naptime:naptime"
    assert ovos.say("wake up", "hall").intent is None
    assert ovos.say("wake up").intent.lower().replace("_", "") == "naptime:wakeup"


def test_shared_keys_cross_between_stock_and_mixin_skills(ovos, load):
    stock, mixin = load(StockBlank, FILES, "stock"), load(Blank, {}, "mixin")
    stock.on(GO, lambda _: stock.set_cross_skill_context("Town", "Oslo"))
    stock.on(IntentBuilder("yes").require("yes").require("Town"))
    ovos.say("go")
    assert mixin.get_context("Town", scope="shared", message=here(ovos)) == "Oslo"
    mixin.set_cross_skill_context("Town", "Bergen", turns_remaining=1, message=here(ovos))
    ovos.say("yes")
    assert stock.heard["Town"] == "Bergen"
    assert ovos.say("yes").said == ""


def test_a_disabled_stock_intent_stays_closed(ovos):
    skill = ovos.load(StockTea)
    ovos.say("tea")
    skill.disable_intent("milk")
    assert ovos.say("yes").intent is None
    skill.default_shutdown()
    assert ovos.say("no").intent is None


@alpha_only
@pytest.mark.parametrize("yes", ["yes.intent", IntentBuilder("yes").require("yes")])
def test_a_stock_gate_keeps_its_turns_and_hides_nothing(ovos, load, yes):
    skill = load(StockBlank, FILES)
    skill.on(GO, lambda _: skill.set_context("asked", turns_remaining=1))
    skill.on(yes, requires_context=["asked"])
    load(StockBlank, FILES, "other").on(IntentBuilder("plain").require("yes"))
    assert [ovos.say(each).said for each in ("yes", "go", "yes", "yes")] == [
        "plain",
        "go",
        "yes",
        "plain",
    ]


@alpha_only
def test_a_handler_may_write_straight_into_its_session(ovos, load):
    stock, mixin = load(StockBlank, FILES, "stock"), load(Blank, FILES)
    stock.on(
        GO, lambda message: SessionManager.get(message).set_intent_context("k", scope="shared")
    )
    stock.on(
        "no.intent",
        lambda message: SessionManager.get(message).remove_intent_context("k", scope="shared"),
    )
    mixin.on("yes.intent", requires_context=[{"key": "k", "scope": "shared"}])
    said = [ovos.say(each).said for each in ("go", "yes", "no", "yes", "go", "yes")]
    assert said == ["go", "yes", "no", "", "go", "yes"]


@pytest.fixture
def gated(load):
    skill = load(Blank, FILES)
    skill.on("yes.intent", requires_context=["asked"])
    return skill


def test_bare_legacy_messages_count(ovos, gated):
    for removal in "remove_context", "clear_context":
        ovos.bus.emit(ovos.message("add_context", {"context": "test_skillasked"}))
        assert ovos.say("yes").said == "yes"
        ovos.bus.emit(ovos.message(removal, {"context": "test_skillasked"}))
        assert ovos.say("yes").said == ""


def session_with(ovos, entries):
    """The conversation's session with `entries` in it, as this stack's clients carry them."""
    session = here(ovos).context["session"]
    if HAS_SPEC:
        return session | {"intent_context": entries}
    frames = [
        [{"entities": [{"data": [[entry["value"], key]]}], "metadata": {}}, time.time()]
        for key, entry in entries.items()
    ]
    return session | {"context": {"timeout": 120, "frame_stack": frames}}


def test_an_entry_that_the_client_brings_counts(ovos, gated):
    session = session_with(ovos, {"test.skill:asked": {"value": "x"}})
    assert ovos.say("yes", session=session).said == "yes"


def test_a_malformed_entry_is_dropped_with_one_log_line(ovos, gated, warnings):
    entries = {
        "test.skill:asked": {"value": "x"},
        "a:b:c": {"value": "x"},
        "big": {"value": "x" * 300_000},
    }
    assert ovos.say("yes", session=session_with(ovos, entries)).said == "yes"
    assert ovos.say("yes").said == "yes"
    assert len(warnings) == 1 and "a:b:c" in warnings[0] and "256 KiB" in warnings[0]


@alpha_only
def test_an_entry_that_would_make_core_raise_costs_no_turn(ovos, gated):
    gated.set_context("asked", message=here(ovos))
    session = session_with(ovos, {"bad": {"value": "x", "turns_remaining": "two"}})
    assert [ovos.say("yes", session=session).said, ovos.say("yes").said] == ["yes", "yes"]


def test_a_gated_intent_keeps_a_sentence_that_only_says_what_about(ovos, load):
    skill = load(StockBlank, {"go.voc": "go", "more.voc": "tell me more\ncontinue"})
    skill.on(GO, lambda _: skill.set_context("told"))
    skill.on(IntentBuilder("more").require("more").require("told"))
    ovos.say("go")
    assert ovos.say("tell me more about Paris").said == "more"
    assert ovos.say("tell me more jokes").said == ""
    assert ovos.say("please continue with the story").said == ""
