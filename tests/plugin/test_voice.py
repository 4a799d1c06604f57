"""When a form may speak up, what a silence does, and "say that again"."""

import pytest
from ovos_bus_client.message import Message

from ovos_context_plugin import Slot
from ovos_context_plugin.ovos import topics
from tests.household import OFFER, PUNCHLINE, Household, Joker, Parrot
from tests.support import EXAMPLES, Blank, form_skill, here, talk

SIZE, TOPPING, AGAIN = "What size?", "Which topping?", "say that again"
START, END = topics.PLAYBACK_START[0], topics.PLAYBACK_END[0]


@pytest.fixture
def home(ovos):
    for skill in EXAMPLES / "pizza", Household, Parrot, Joker:
        ovos.load(skill)


@pytest.fixture
def spoken(ovos):
    """The data of each line, as the audio service gets it."""
    lines = []
    ovos.bus.on("speak", lambda message: lines.append(message.data))
    return lines


def test_no_question_follows_sleep_or_mute(ovos, home):
    said = talk(ovos, "order a pizza", "go to sleep", "large", "mute", "clock", "blah blah")
    assert said == [SIZE, "Good night.", TOPPING, "", "Noon.", ""]
    ovos.send("mycroft.volume.unmute")
    assert talk(ovos, "clock") == [f"Noon. {TOPPING}"]


HUSHES = [
    (("recognizer_loop:sleep",), ("mycroft.awoken",)),
    (("ovos.listener.sleep",), ("ovos.listener.awoken",)),
    ((topics.LISTENER_STATE, {"state": "sleeping"}), ("recognizer_loop:wake_up",)),
    (("mycroft.mic.mute",), ("mycroft.mic.unmute",)),
    (("mycroft.mic.mute",), ("recognizer_loop:wakeword",)),
    (("mycroft.mic.mute.toggle",), ("mycroft.mic.mute.toggle",)),
    (("mycroft.volume.mute",), ("mycroft.volume.set", {"percent": 0.5})),
    (("mycroft.volume.mute.toggle",), ("mycroft.volume.mute.toggle",)),
    (("mycroft.volume.set", {"percent": 0}), ("mycroft.volume.increase", {"percent": 0.1})),
]


def test_each_hush_and_its_end(ovos, home):
    for hush, end in HUSHES:
        ovos.say("order a pizza")
        ovos.send(*hush)
        assert ovos.stay_silent().said == "", hush
        ovos.send(*end)
        assert ovos.stay_silent().said == SIZE, end


def test_a_hush_is_for_its_own_room_and_does_not_last_for_ever(ovos, home, pass_time):
    ovos.bus.emit(Message("recognizer_loop:sleep"))
    ovos.send("mycroft.volume.mute")
    ovos.say("order a pizza", "hall")
    assert ovos.say("clock", "hall").said == f"Noon. {SIZE}"
    assert talk(ovos, "order a pizza", "clock") == [SIZE, "Noon."]
    pass_time(3601)
    assert talk(ovos, "order a pizza", "clock") == [SIZE, f"Noon. {SIZE}"]


def test_the_offer_waits_for_the_playback_and_hears_a_late_sleep(ovos, home):
    ovos.say("order a pizza")
    ovos.send(START), ovos.send(END)
    assert talk(ovos, "clock") == ["Noon."]
    ovos.send(START), ovos.send("recognizer_loop:sleep")
    assert ovos.send(END).said == ""
    assert talk(ovos, "clock") == ["Noon."]
    ovos.send(START)
    assert [ovos.send(END).said for _ in range(2)] == [SIZE, ""]


def test_a_room_that_no_longer_reports_playback_still_gets_its_offer(ovos, home):
    ovos.send(START), ovos.send(END)
    assert talk(ovos, "order a pizza", "clock") == [SIZE, f"Noon. {SIZE}"]


@pytest.mark.parametrize("mode", ["mimic", "take dictation"])
def test_no_question_while_a_skill_converses(ovos, home, mode):
    echo = (lambda text: text) if mode == "mimic" else (lambda text: "")
    sentences = ["hello", "how are you?", AGAIN, "large"]
    said = talk(ovos, "order a pizza", mode, *sentences, "enough")
    assert said == [SIZE, "Go on.", *map(echo, sentences), f"Done. {SIZE}"]


def test_silence_is_met_once_and_then_the_form_waits(ovos, home, spoken):
    ovos.say("order a pizza")
    assert [ovos.stay_silent().said for _ in range(3)] == [SIZE, "", ""]
    assert spoken[-1]["expect_response"] and spoken[-1]["meta"]["skill"] == "pizza.example"
    assert talk(ovos, "clock") == [f"Noon. {SIZE}"]
    assert ovos.stay_silent().said == ""
    unrelated = ["blah blah", "hmm", "I don't know", "great", "the large hadron collider"]
    assert talk(ovos, "clock", *unrelated) == ["Noon.", *[""] * len(unrelated)]
    assert talk(ovos, "large", "clock", "clock") == [TOPPING, f"Noon. {TOPPING}", "Noon."]
    assert talk(ovos, "never mind") == ["Okay, cancelled."]


def test_a_waiting_form_is_confirmed_only_outright(ovos, home):
    talk(ovos, "order two large pizzas with ham", "clock", "clock")
    assert talk(ovos, "okay", "great", "yes") == ["", "", "Ordered: 2 large with ham."]


@pytest.mark.parametrize("kind", [None, "name", "text"])
def test_a_waiting_form_takes_no_free_text_until_it_has_asked(ovos, load, kind):
    skill = form_skill(load, Slot("who", "who", type=kind))
    ovos.say("book it")
    ovos.stay_silent(), ovos.stay_silent()
    assert talk(ovos, "blah blah", "Anna") == ["who?", "book"]
    assert skill.heard["who"] == "Anna"
    ovos.say("book it")
    ovos.stay_silent(), ovos.stay_silent(), ovos.say("blah blah"), ovos.stay_silent()
    said = talk(ovos, "blah blah", "it's raining", "my name is Sam")
    assert said == ["", "", "book" if kind == "name" else ""]


def test_silence_after_other_questions(ovos, home):
    for request, reminder, answer, ending in [
        ("joke", OFFER, "yes", PUNCHLINE),
        ("cake", "Some cake?", "gladly", "Here."),
        ("chat", "", "clock", "Noon."),  # nothing is known to wait for the answer
        ("quiz", "", "shuffle", "Got shuffle."),  # get_response listens again by itself
    ]:
        ovos.say(request)
        assert [ovos.stay_silent().said for _ in range(2)] == [reminder, ""]
        assert talk(ovos, answer) == [ending]
        assert ovos.stay_silent().said == ""


def test_silence_reopens_no_question_that_has_ended(ovos, home, pass_time):
    ovos.say("joke")
    assert ovos.stay_silent("hall").said == ""
    pass_time(121)
    assert ovos.stay_silent().said == ""
    ovos.say("cake")
    ovos.send("mycroft.stop")
    assert ovos.stay_silent().said == ""


def test_the_joke_is_repeated_over_the_parrot_and_an_older_form(ovos, home, spoken):
    said = talk(ovos, "order a pizza", "joke", AGAIN, "can you repeat that please", "pardon")
    assert said == [SIZE, *[OFFER] * 4]
    assert all(each["expect_response"] for each in spoken)
    assert talk(ovos, "yes", AGAIN, "large") == [f"{PUNCHLINE} {SIZE}", SIZE, TOPPING]


def test_a_repeat_gives_no_extra_turn(ovos, home):
    assert talk(ovos, "joke", AGAIN, "blah", AGAIN, "yes") == [OFFER, OFFER, "", "Squawk.", ""]


def test_stock_questions_are_repeated(ovos, home):
    assert talk(ovos, "cake", AGAIN, "gladly") == ["Some cake?", "Some cake?", "Here."]
    assert talk(ovos, "chat", AGAIN, AGAIN) == ["How are you?"] * 3
    said = talk(ovos, "order a pizza", "quiz", AGAIN, "what", "repeat")
    assert said == [SIZE, *["Shuffle or repeat?"] * 3, f"Got repeat. {SIZE}"]


def test_all_else_is_left_to_the_parrot(ovos, home, pass_time):
    for before in ["clock"], ["riddle"], ["joke", "yes"], ["quiz", "shuffle"]:
        assert talk(ovos, *before, AGAIN)[-1] == "Squawk.", before
    for question in "joke", "chat":
        ovos.say(question)
        pass_time(121)
        assert talk(ovos, AGAIN) == ["Squawk."]
    assert talk(ovos, "order a pizza", "clock", "clock", "again", AGAIN)[3:] == ["Noon.", "Squawk."]


def test_a_repeat_keeps_the_request_and_the_markup(ovos, load):
    skill = load(Blank, {"ask.intent": "ask me"})
    line = '<speak>Tea <break time="1s"/> or {coffee} &amp; cake?</speak>'
    skill.on("ask.intent", lambda message: skill.speak(line, expect_response=True))
    ovos.say("ask me")
    history = ovos.plugin.conversations.get(ovos.session_id).history
    request = history.request
    assert talk(ovos, AGAIN) == [line]
    assert request and history.request == request


def test_a_skills_own_words_come_first(ovos, load):
    form_skill(load, Slot("note", "note", type="text"))
    assert talk(ovos, "book it", AGAIN) == ["note?", "book"]
    skill = load(Blank, {"ask.intent": "ask me", "more.intent": "again"}, "game")
    skill.on("ask.intent", lambda message: skill.speak("Ready?", expect_response=True))
    skill.on("more.intent", requires_context=["playing"])
    skill.set_context("playing", message=here(ovos))
    assert talk(ovos, "ask me", "pardon", "again") == ["ask Ready?", "Ready?", "more"]


def test_a_question_is_repeated_to_nobody_else(make_assistant, session_id):
    ovos = make_assistant(settings={"trust_identity": True})
    ovos.session_id = session_id
    ovos.load(EXAMPLES / "pizza")
    ovos.say("order a pizza", user_id="ada")
    assert ovos.say(AGAIN, "hall", user_id="ada").said == ""
    assert ovos.say(AGAIN, user_id="ada").said == SIZE
    assert ovos.say(AGAIN, user_id="bob").said == ""


def test_a_disabled_intents_form_is_not_asked_again(ovos, load):
    skill = form_skill(load, Slot("who", "who"))
    ovos.say("book it")
    skill.disable_intent("book.intent")
    ovos.get_ready()
    assert ovos.stay_silent().said == ""


def test_an_end_of_no_playback_does_not_hurry_the_offer(ovos, home):
    def end_before_the_answer(raw):
        if topics.POLL in raw and '"parrot.converse.ping"' in raw:
            ovos.bus.emit(ovos.message(END))

    ovos.bus.on("message", end_before_the_answer)
    assert talk(ovos, "order a pizza", "mimic") == [SIZE, "Go on."]


@pytest.mark.parametrize("answer", ["again", "One More Time"])
def test_get_response_may_be_answered_with_again(ovos, load, answer):
    skill = load(Blank, {"play.intent": "play"})
    skill.on("play.intent", lambda _: skill.speak(f"Got {skill.get_response('Which song?')}."))
    ovos.say("play")
    assert ovos.say(answer).said == f"Got {answer}."
