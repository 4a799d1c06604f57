import time

import pytest
from ovos_bus_client.message import Message
from ovos_config import Configuration
from ovos_workshop.intents import IntentBuilder
from ovos_workshop.skills.converse import ConversationalSkill

from ovos_context_plugin import ContextMixin
from ovos_context_plugin.ovos import topics
from tests.support import YES_NO, Blank, alpha_only, here


@pytest.fixture
def ask(ovos, load):
    """Open a "yes" from inside a handler, with the given lifetime."""
    skill, lifetime = load(Blank, {**YES_NO, "ask.voc": "ask", "other.voc": "other"}), {}
    skill.on(IntentBuilder("ask").require("ask"), lambda _: skill.set_context("asked", **lifetime))
    skill.on(IntentBuilder("other").require("other"))
    skill.on("yes.intent", requires_context=["asked"])

    def ask(**options):
        lifetime.clear()
        lifetime.update(options)
        ovos.say("ask")
        return skill

    return ask


def answers(ovos, limit=5):
    return sum(ovos.say("yes").said == "yes" for _ in range(limit))


@pytest.mark.parametrize("turns", [0, 1, 2, 3])
def test_an_entry_lives_for_exactly_its_turns(ovos, ask, turns):
    ask(turns_remaining=turns)
    assert answers(ovos) == turns


@pytest.mark.parametrize("turns", [1, 2])
def test_a_write_between_turns_gets_all_its_turns(ovos, ask, turns):
    ask(turns_remaining=0).set_context("asked", turns_remaining=turns, message=here(ovos))
    assert answers(ovos) == turns


class Chatty(ContextMixin, ConversationalSkill):
    on = Blank.on

    def can_converse(self, message):
        return message.data["utterances"] == ["chat"]

    def converse(self, message):
        self.speak("chatted")
        return True


@pytest.mark.parametrize(
    ("utterance", "said"), [("other", "other"), ("gibberish", ""), ("chat", "chatted")]
)
def test_every_utterance_is_one_turn_whoever_claims_it(ovos, load, ask, utterance, said):
    load(Chatty, {"wake.voc": "wake"}, "chatty").on(IntentBuilder("wake").require("wake"))
    ovos.say("wake")
    ask(turns_remaining=3)
    assert ovos.say(utterance).said == said
    assert answers(ovos) == 2


def test_another_rooms_utterance_is_no_turn(ovos, ask):
    ask(turns_remaining=1)
    ovos.say("other", "hall")
    assert answers(ovos) == 1


def test_a_probe_is_no_turn_and_foretells_the_next(ovos, ask):
    def probe():
        question = ovos.message("intent.service.intent.get", {"utterance": "yes", "lang": "en-US"})
        return ovos.bus.wait_for_response(question, "intent.service.intent.reply").data["intent"]

    ask(turns_remaining=1)
    assert probe() and probe()
    assert ovos.say("yes").said == "yes"
    assert probe() is None


def test_matching_in_several_languages_is_one_turn(ovos, ask):
    Configuration()["secondary_langs"] = ["de-DE", "fr-FR"]
    ovos.service.config = {"multilingual_matching": True}
    ask(turns_remaining=2)
    ovos.say("gibberish")
    assert answers(ovos) == 1


def test_writing_again_replaces_the_whole_entry(ovos, ask):
    ask(turns_remaining=1)
    ask(turns_remaining=1)
    assert answers(ovos) == 1
    ask(turns_remaining=1)
    ask()
    assert answers(ovos) == 5


@pytest.mark.parametrize(
    ("lifetime", "seconds"), [({}, 120), ({"ttl": 20}, 20), ({"ttl": 900}, 900)]
)
def test_an_entry_ends_on_time(ovos, ask, pass_time, lifetime, seconds):
    ask(**lifetime)
    pass_time(seconds - 10)
    assert answers(ovos, 1) == 1
    pass_time(11)
    assert answers(ovos) == 0


def test_an_entry_that_ends_in_the_past_is_dead(ovos, ask):
    ask(expires_at=time.time() - 1)
    assert answers(ovos) == 0


def test_the_default_lifetime_is_ovos_own_setting(ovos, load, pass_time):
    Configuration()["context"] = {"timeout": 10}
    skill = load(Blank)
    skill.set_context("key", "value", message=here(ovos))
    pass_time(590)
    assert skill.get_context("key", message=here(ovos)) == "value"
    pass_time(11)
    assert skill.get_context("key", message=here(ovos)) is None


def test_the_cap_evicts_the_entry_with_the_fewest_turns(ovos, load):
    skill, message = (
        load(Blank),
        Message("test", context={"session": {"session_id": ovos.session_id}}),
    )
    for number in range(1025):
        entry = {"value": "x", "turns_remaining": 2 if number == 500 else 9}
        write = {"session_id": ovos.session_id, "target": f"k{number}", "entry": entry}
        write |= {"skill_id": "test", "writer": "test", "number": number, "sent_at": time.time()}
        ovos.bus.emit(topics.envelope(topics.WRITE, write))
    kept = [skill.get_context(f"k{n}", scope="shared", message=message) for n in (0, 500, 1024)]
    assert kept == ["x", None, "x"]


@alpha_only
def test_the_session_shows_both_spellings_with_one_lifetime(ovos, ask):
    ask(turns_remaining=3, ttl=50)
    for turns in 3, 2, 1:
        shown = ovos.sessions[ovos.session_id]["intent_context"]
        assert shown["test.skill:asked"] == shown["test_skillasked"]
        assert shown["test.skill:asked"]["turns_remaining"] == turns
        ovos.say("other")
