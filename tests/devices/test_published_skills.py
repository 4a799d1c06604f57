"""Published skills, unchanged, on a whole device of each channel."""

import re
import shutil

import pytest

from tests.devices.speaker import Speaker
from tests.installing import ROOT

# Padatious's training is random, and only its exact matches are not.
EXACT_TEMPLATES = {"intents": {"ovos-padatious-pipeline-plugin": {"conf_high": 0.9999}}}


@pytest.fixture(scope="module", params=["testing", "alpha"])
def speaker(request, with_plugin):
    environment = with_plugin(f"{request.param}-skills")
    pizza = shutil.copytree(ROOT / "skills_examples/pizza", environment.folder / "pizza")
    environment.install("--no-deps", pizza)
    with Speaker(environment, EXACT_TEMPLATES) as speaker:
        yield speaker


@pytest.fixture(params=["default", "kitchen"])
def room(request):
    return request.param


def test_each_skill_answers_and_no_poll_is_waited_out(speaker, room):
    talk = [
        ("what time is it", "date-time", "."),
        ("spell banana", "spelling", "B; A; N; A; N; A"),
        ("set the volume to 40", "volume", "40 percent"),
        ("set a timer for five minutes", "alerts", "five minutes"),
        ("cancel the timer", "alerts", "Cancel"),
        ("blah blah", "fallback-unknown", "."),
        ("stop everything", "stop", "^$"),
        ("spell orange", "spelling", "O; R; A; N; G; E"),
    ]
    for text, skill, speech in talk:
        turn = speaker.say(text, room)
        assert (turn.skill, turn.unanswered_pings, turn.listens) == (skill, set(), False), text
        assert re.search(speech, " ".join(turn.speech)), text
    assert speaker.volume == 0.4


def test_follow_ups_reach_skills_that_know_nothing_of_them(speaker, room):
    talk = [
        ("what time is it", "and the date?", "date-time", r"\w+day"),
        ("spell banana", "what about orange", "spelling", "O; R; A; N; G; E"),
        ("set the volume to 40", "make it 60", "volume", "60 percent"),
        ("turn the volume up", "a bit more", "volume", "80 percent"),
        ("set a timer for five minutes", "cancel it", "alerts", "Cancel"),
        ("spell banana", "no problem", "fallback-unknown", "."),
    ]
    for first, follow_up, skill, speech in talk:
        speaker.say(first, room)
        turn = speaker.say(follow_up, room)
        assert turn.skill == skill, follow_up
        assert re.search(speech, " ".join(turn.speech)), follow_up


def test_say_that_again_repeats_a_skills_question_and_otherwise_goes_to_parrot(speaker, room):
    question = speaker.say("set an alarm", room).speech
    repeated = speaker.say("say that again", room)
    assert (repeated.speech, repeated.listens) == (question, True)
    assert "nine" in " ".join(speaker.say("9 am", room).speech)
    assert speaker.say("cancel it", room).skill == "alerts"
    assert speaker.say("say that again", room).skill == "parrot"


def test_parrot_converses_among_skills_that_do_not(speaker, room):
    speaker.say("spell banana", room)
    assert speaker.say("start parrot", room).intent == "parrot:start_parrot"
    parroted = speaker.say("what time is it", room)
    assert (parroted.intent, parroted.speech) == ("parrot:request", ["what time is it"])
    speaker.say("stop parrot", room)
    assert speaker.say("what time is it", room).skill == "date-time"


def test_a_skills_own_question_opens_the_microphone_and_gets_its_answer(speaker, room):
    assert speaker.say("set an alarm", room).listens
    answered = speaker.say("9 am", room)
    assert (answered.intent, answered.listens) == ("alerts:get_response", False)
    assert "nine" in " ".join(answered.speech)
    assert speaker.say("cancel all alarms", room).skill == "alerts"


def test_it_sleeps_and_wakes(speaker):
    assert speaker.say("go to sleep").skill == "naptime"
    assert speaker.is_asleep
    assert "awake" in speaker.wake(lines=1).speech[0]
    assert not speaker.is_asleep


def test_a_form_offers_itself_once_and_only_to_a_room_that_can_answer(speaker):
    question = speaker.say("order a pizza").speech
    assert speaker.silence(lines=1).speech == question
    for text in "mute", "start parrot", "what time is it", "stop parrot", "go to sleep":
        assert not speaker.say(text).listens, text
    speaker.wake(lines=1)
    offered = speaker.say("unmute", lines=1)
    assert (offered.speech[-1:], offered.listens) == (question, True)
    assert not speaker.say("what time is it").listens
    assert speaker.say("large").listens
    speaker.say("never mind")


def test_silence_with_nothing_open_is_met_with_silence(speaker, room):
    turn = speaker.silence(room)
    assert (turn.speech, turn.listens) == ([], False)
