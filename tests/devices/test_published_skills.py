"""Published skills, unchanged, on a whole device of each channel."""

import re

import pytest

from tests.devices.speaker import Speaker

# Padatious's training is random, and only its exact matches are not.
EXACT_TEMPLATES = {"intents": {"ovos-padatious-pipeline-plugin": {"conf_high": 0.9999}}}


@pytest.fixture(scope="module", params=["testing", "alpha"])
def speaker(request, with_plugin):
    with Speaker(with_plugin(f"{request.param}-skills"), EXACT_TEMPLATES) as speaker:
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


def test_silence_with_nothing_open_is_met_with_silence(speaker, room):
    turn = speaker.silence(room)
    assert (turn.speech, turn.listens) == ([], False)
