"""A lifetime starts when the speech has been played."""

import time

import pytest

from ovos_context_plugin import Slot
from ovos_context_plugin.ovos import topics
from tests.household import OFFER, PUNCHLINE, Household, Joker
from tests.support import EXAMPLES, Blank, StockBlank, alpha_only, talk

START, END = topics.PLAYBACK_START[0], topics.PLAYBACK_END[0]


@pytest.fixture
def play(ovos, pass_time):
    def play(seconds, names=0):
        ovos.send(topics.PLAYBACK_START[names])
        pass_time(seconds)
        ovos.send(topics.PLAYBACK_END[names])

    return play


@pytest.fixture
def asking(load):
    """A skill whose "ask" sets a key with that lifetime, and whose "yes" needs the key."""

    def asking(**lifetime):
        skill = load(Blank, {"ask.intent": "ask", "yes.intent": "yes", "other.intent": "other"})
        skill.on("ask.intent", lambda message: skill.set_context("asked", **lifetime))
        skill.on("yes.intent", requires_context=["asked"])
        skill.on("other.intent")
        return skill

    return asking


def test_every_kind_of_entry_outlasts_a_long_answer(ovos, load, play, pass_time):
    for skill in EXAMPLES / "pizza", Household, Joker:
        ovos.load(skill)
    skill = load(Blank, {"go.intent": "go to {town}", "town.entity": "Porto\nFaro"})
    skill.on("go.intent", slots=[Slot("town")], follow_up=True)
    for names, (request, reply, answer) in enumerate(
        [
            ("joke", "yes", PUNCHLINE),
            ("cake", "gladly", "Here."),
            ("go to Porto", "and Faro", "go"),
            ("order a pizza", "large", "Which topping?"),
        ]
    ):
        ovos.say(request)
        play(1000, names % 2)
        pass_time(110)
        assert talk(ovos, reply) == [answer]


def test_the_lifetime_then_runs_out_and_no_copy_revives_it(ovos, asking, play, pass_time):
    asking(ttl=10)
    ovos.say("ask")
    play(8), play(30)  # a slow voice plays each sentence by itself
    pass_time(8)
    assert talk(ovos, "yes") == ["yes"]
    pass_time(3)
    assert talk(ovos, "yes", "yes") == ["", ""]


def test_barging_in(ovos, asking, pass_time):
    asking(ttl=10, turns_remaining=5)
    ovos.say("ask")
    ovos.send(START)
    for _ in range(2):
        pass_time(200)
        assert talk(ovos, "yes") == ["yes"]
    ovos.send(END)
    pass_time(9)
    assert talk(ovos, "yes") == ["yes"]
    pass_time(2)
    assert talk(ovos, "yes") == [""]


def test_a_key_that_is_set_while_the_speech_plays(ovos, load, pass_time):
    skill = load(Blank, {"ask.intent": "ask", "yes.intent": "yes"})

    def ask(message):
        skill.bus.emit(message.forward(START))
        skill.set_context("asked", ttl=10)

    ovos.send(END)  # the harness now leaves the playing to this test
    skill.on("ask.intent", ask)
    skill.on("yes.intent", requires_context=["asked"])
    ovos.say("ask")
    pass_time(60)
    assert talk(ovos, "yes") == ["yes"]


def test_a_lost_end_keeps_no_key_for_ever(ovos, asking, play, pass_time):
    asking()
    ovos.say("ask")
    ovos.send(START)
    pass_time(900)
    play(1)
    assert talk(ovos, "yes") == [""]


def test_other_speech_renews_nothing(ovos, asking, play, pass_time):
    skill = asking(ttl=30)
    ovos.say("ask")
    play(1)
    pass_time(20)
    ovos.send("speak", {"utterance": "The timer is up.", "meta": {"skill": skill.skill_id}})
    play(20)
    assert talk(ovos, "yes", "ask", "other") == ["", "ask", "other"]
    play(40)
    assert talk(ovos, "yes", "ask") == ["", "ask"]
    ovos.send(START, session_id="hall")
    pass_time(40)
    assert talk(ovos, "yes") == [""]


def test_a_given_time_keeps_its_meaning(ovos, asking, play):
    asking(expires_at=time.time() + 100)
    ovos.say("ask")
    play(101)
    assert talk(ovos, "yes") == [""]


@alpha_only
def test_so_does_a_stock_skills(ovos, load, play):
    skill = load(StockBlank, {"ask.intent": "ask", "yes.intent": "yes"})
    skill.on("ask.intent", lambda message: skill.set_context("on", expires_at=time.time() + 60))
    ovos.say("ask")
    assert "test.skill:on" in ovos.context
    play(61)
    assert "test.skill:on" not in ovos.context


def test_a_question_that_is_asked_again_has_its_whole_lifetime(ovos, play, pass_time):
    ovos.load(Joker)
    ovos.say("joke")
    for ask_again in ovos.stay_silent, lambda: ovos.say("pardon"):
        pass_time(100)
        assert ask_again().said == OFFER
        play(200)
    assert talk(ovos, "yes") == [PUNCHLINE]


@pytest.mark.parametrize("has_ended", [True, False])
def test_a_request_stays_recent_while_its_answer_plays(ovos, load, pass_time, has_ended):
    followed = []
    skill = load(StockBlank, {"ask.intent": "ask"})
    turns = ovos.plugin.turns
    skill.on("ask.intent", lambda message: followed.append(turns.current(ovos.session_id).follows))
    ovos.say("ask")
    ovos.send(START)
    pass_time(300)
    if has_ended:
        ovos.send(END)
        pass_time(100)
    ovos.say("ask")
    assert followed[1].sentence == "ask"


@pytest.mark.parametrize("kind", [Blank, StockBlank])
def test_a_handler_that_waits_for_its_long_answer(ovos, load, pass_time, kind):
    skill = load(kind, {"ask.intent": "ask"})

    def ask(message):
        skill.set_context("asked")
        skill.bus.emit(message.forward(START))
        pass_time(200)
        skill.bus.emit(message.forward(END))

    ovos.send(END)  # the harness now leaves the playing to this test
    skill.on("ask.intent", ask)
    talk(ovos, "ask", "blah")
    assert "test.skill:asked" in ovos.context


@alpha_only
def test_a_client_may_drop_what_looks_dead_in_its_copy(ovos, play):
    ovos.load(Joker)
    ovos.say("joke")
    play(200)
    ovos.sessions[ovos.session_id].pop("intent_context")
    assert talk(ovos, "yes") == [PUNCHLINE]


@pytest.mark.parametrize(("ttl", "seconds"), [(10, 45), (2, 3)])
def test_a_sound_revives_no_key(ovos, asking, play, pass_time, ttl, seconds):
    asking(ttl=ttl)
    ovos.say("ask")
    play(1)
    pass_time(seconds)
    play(1)
    assert talk(ovos, "yes") == [""]
