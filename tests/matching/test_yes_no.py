"""Gated intents hear a yes or a no however it is said, and take no other request for theirs."""

import pytest
from ovos_workshop.intents import IntentBuilder

from tests.support import Blank, StockBlank, here, learn_near_misses

FILES = {"yes.voc": "yes\nsure", "no.voc": "no", "yes.intent": "yes\nbook it", "no.intent": "no"}
HEARD = {
    "Yes, that works for me": "yes",
    "Yup, that sounds good": "yes",
    "O.K.": "yes",
    "affirmative": "yes",
    "Yes. What is their address?": "yes",
    "Not right now thanks": "no",
    "Maybe later": "no",
    "I don't want any reservations now": "no",
    "Yes, but not right now": "no",
    "yes, actually no": "no",
    "yes but is there a cheaper one": "",
    "Okay. Any others?": "",
    "ok cancel": "",
    "can I book it later": "",
    "sure, next week": "",
}


def keyword(name):
    return IntentBuilder(name).require(name).require("Asked")


def said_to(ovos, *transcripts):
    """What is spoken for one utterance of several transcripts."""
    spoken = []
    ovos.get_ready()
    ovos.bus.on("speak", lambda message: spoken.append(message.data["utterance"]))
    data = {"utterances": list(transcripts), "lang": "en-US"}
    ovos.bus.emit(ovos.message("recognizer_loop:utterance", data))
    return " ".join(spoken)


@pytest.fixture
def offer(ovos, load):
    def offer(*names, files=FILES):
        skill = load(Blank, files)
        for name in names:
            skill.on(f"{name}.intent", requires_context=["Asked"])
        skill.set_context("Asked", message=here(ovos))
        return skill

    return offer


def test_templates_and_their_near_misses(ovos, offer):
    offer("yes", "no")
    ovos.get_ready()
    learn_near_misses(ovos)
    assert {text: ovos.say(text).said for text in HEARD} == HEARD


@pytest.mark.parametrize("kind", [Blank, StockBlank])
def test_keywords(ovos, load, kind):
    skill = load(kind, {**FILES, "go.voc": "go"})
    skill.on(IntentBuilder("go").require("go"), lambda _: skill.set_context("Asked"))
    for name in "yes", "no":
        skill.on(keyword(name))
    ovos.say("go")
    assert {text: ovos.say(text).said for text in HEARD} == HEARD
    ovos.say("that works for me")
    assert (skill.heard["yes"], skill.heard["utterance"]) == ("yes", "that works for me")


def test_an_intent_that_lists_the_very_words_keeps_them(ovos, offer):
    offer("no", "later", files={**FILES, "later.intent": "maybe later"})
    assert [ovos.say(each).said for each in ("maybe later, thanks", "not now")] == ["later", "no"]


def test_praise_is_no_yes_intent(ovos, offer):
    offer("right", files={"right.intent": "right\ngo right"})
    assert [ovos.say(each).said for each in ("yes", "right")] == ["", "right"]


@pytest.mark.parametrize(
    ("intents", "transcripts", "said"),
    [
        (["yes", "no"], ["no", "yes"], "no"),
        (["yes", "no"], ["no thank you", "yes"], "no"),
        (["yes", "no"], ["yeast", "yes"], "yes"),
        (["yes"], ["no", "yes"], ""),
        (["yes"], ["yes but later", "yes"], ""),
    ],
)
def test_a_later_transcript_counts_only_if_the_earlier_fit_nothing(
    ovos, offer, intents, transcripts, said
):
    offer(*intents)
    assert said_to(ovos, *transcripts) == said


@pytest.mark.parametrize("kind", ["template", "keyword"])
def test_a_gated_word_takes_no_other_request(ovos, load, kind):
    phrases = {"next": "next", "more": "continue\ntell me more\nyes"}
    files = {f"{name}.{end}": text for name, text in phrases.items() for end in ("voc", "intent")}
    skill = load(Blank, files)
    for name in phrases:
        intent = f"{name}.intent" if kind == "template" else IntentBuilder(name).require(name)
        skill.on(intent, requires_context=["reading"])
    skill.set_context("reading", message=here(ovos))
    heard = {"next song": "", "continue playing my music": "", "tell me more about cats": ""}
    heard |= {
        "okay, next please": "next",
        "continue please": "more",
        "okay tell me more then": "more",
    }
    assert {text: ovos.say(text).said for text in heard} == heard
