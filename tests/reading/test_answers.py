from datetime import date, time, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ovos_context_plugin.forms.form import Form, Reject, Rules, Step
from ovos_context_plugin.forms.state import decode, encode
from ovos_context_plugin.forms.steps import MAX_MISSES, advance
from ovos_context_plugin.language.text import Sentence
from ovos_context_plugin.reading.fragments import read_fragment
from ovos_context_plugin.reading.reply import Act, Reply
from ovos_context_plugin.reading.requests import read_request
from ovos_context_plugin.reading.slots import Slots, SlotSpec
from tests.reading.support import NOW, answer, slots_of, typed

TOMORROW = date(2026, 3, 5)


SPECS = [
    SlotSpec("size", None, True, allow_any=True),
    SlotSpec("topping", None, True, needs_confirming=True),
    typed("count", "number"),
    typed("day", "date"),
    typed("hour", "time"),
    typed("wait", "duration"),
    typed("boxed", "yesno"),
    SlotSpec("note", None, True),
]
LISTS = {
    "size": ["small", "large"],
    "topping": ["ham", "olives", "pepperoni", "Ireland", "sea bass"],
}
SLOTS = slots_of(SPECS, LISTS)


@pytest.mark.parametrize(
    ("asked", "utterance", "values"),
    [
        ("size", "large not small", {"size": "large"}),
        ("size", "not small, large", {"size": "large"}),
        ("size", "small no large", {"size": "large"}),
        ("size", "small, sorry, I mean large", {"size": "large"}),
        ("size", "I don't want a small one", {}),
        ("size", "anything but small", {}),
        ("size", "the large one", {"size": "large"}),
        ("size", "one large", {"size": "large", "count": 1}),
        ("size", "any", {"size": "any"}),
        ("topping", "any size", {"size": "any"}),
        ("topping", "no ham", {}),
        ("topping", "no, ham", {"topping": "ham"}),
        ("topping", "not ham or olives", {}),
        ("topping", "peperoni", {"topping": "pepperoni"}),
        ("topping", "seabass", {"topping": "sea bass"}),
        ("topping", "Iceland", {}),
        ("topping", "jam", {}),
        ("count", "two and a half", {"count": 2.5}),
        ("count", "a hundred and five", {"count": 105}),
        ("count", "one", {"count": 1}),
        ("count", "one moment", {}),
        ("count", "not two, three", {"count": 3}),
        ("count", "nan", {}),
        ("count", "for two at seven pm", {"count": 2, "hour": time(19)}),
        ("count", "four tomorrow", {"count": 4, "day": TOMORROW}),
        ("hour", "seven thirty pm", {"hour": time(19, 30)}),
        ("hour", "tomorrow at 5 pm", {"day": TOMORROW, "hour": time(17)}),
        ("day", "the fifth of June", {"day": date(2026, 6, 5)}),
        ("day", "June twenty first", {"day": date(2026, 6, 21)}),
        ("day", "the 5th", {"day": TOMORROW}),
        ("day", "the 3rd", {"day": date(2026, 4, 3)}),
        ("note", "I don't know", {}),
        ("note", "um, I'd rather not say", {}),
        ("note", "wake me up", {"note": "wake me up"}),
        ("day", "I may have to think", {}),
        ("wait", "an hour and a half", {"wait": timedelta(minutes=90)}),
        ("wait", "ten minutes", {"wait": timedelta(minutes=10)}),
        ("boxed", "affirmative", {"boxed": True}),
        ("boxed", "why not", {"boxed": True}),
        ("boxed", "absolutely not", {"boxed": False}),
        ("boxed", "I'm not sure", {}),
        ("note", "No woman, no cry", {"note": "No woman, no cry"}),
        ("note", "Ham", {"note": "Ham"}),
        ("note", "call mum tomorrow", {"note": "call mum", "day": TOMORROW}),
        ("note", "not ham", {}),
        ("note", "um hold on", {}),
        ("topping", "I don't want to eat ham", {}),
        ("count", "one two three four", {"count": 1234}),
        ("hour", "twenty past nine pm", {"hour": time(21, 20)}),
        ("hour", "quarter to eight pm", {"hour": time(19, 45)}),
        ("hour", "ten to five pm", {"hour": time(16, 50)}),
        ("hour", "nine oh five pm", {"hour": time(21, 5)}),
        ("wait", "a quarter of an hour", {"wait": timedelta(minutes=15)}),
        ("wait", "three quarters of an hour", {"wait": timedelta(minutes=45)}),
        ("wait", "1 hour, 30 minutes", {"wait": timedelta(minutes=90)}),
        ("wait", "1 hour 15", {"wait": timedelta(minutes=75)}),
        ("wait", "ten minutes no five minutes", {"wait": timedelta(minutes=5)}),
        ("wait", "wait a minute", {}),
    ],
)
def test_what_an_answer_fills(asked, utterance, values):
    reply = answer(utterance, Form(step=Step.ASK, slot=asked), SLOTS)
    assert reply.values == values


@pytest.mark.parametrize(
    ("asked", "utterance", "options"),
    [
        ("topping", "pepperony", ("pepperoni",)),
        ("topping", "Iceland", ("Ireland",)),
        ("topping", "ham and olives", ("ham", "olives")),
        ("hour", "seven", (time(7), time(19))),
        ("count", "two or three", (2, 3)),
        ("note", "I don't know why", ("I don't know why",)),
    ],
)
def test_what_an_answer_leaves_in_doubt(asked, utterance, options):
    reply = answer(utterance, Form(step=Step.ASK, slot=asked), SLOTS)
    assert (reply.values, reply.doubts) == ({}, {asked: options})


@pytest.mark.parametrize(
    ("lang", "utterance"),
    [
        ("de-DE", "morgen um 19 Uhr"),
        ("es-ES", "mañana a las 7 de la tarde"),
        ("fr-FR", "demain à 19 heures"),
        ("pt-PT", "amanhã às 19:00"),
        ("it-IT", "domani alle 19:00"),
        ("nl-NL", "morgen om 19 uur"),
    ],
)
def test_a_day_and_a_time_in_other_languages(lang, utterance):
    reply = answer(utterance, Form(), slots_of(SPECS, LISTS, lang))
    assert reply.values == {"day": TOMORROW, "hour": time(19)}


WORDS = "small large ham olives two zero tomorrow at seven minutes yes no not any size note is"
WORDS += " make it with and there again zebra , ? 1e999 {x}"
utterances = st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=7).map(" ".join)
ANSWERS = {"size": "large", "topping": "ham", "count": "three", "day": "friday", "hour": "noon"}
ANSWERS |= {"wait": "5 minutes", "boxed": "yes", "note": "hello"}


def at_most_five(name, value, others):
    if name == "count" and value > 5:
        raise Reject
    return value


def step(form, utterance, rules):
    reply = answer(utterance, form, SLOTS)
    form, _ = advance(form, reply, rules)
    assert decode(encode(form)) == form
    return form


@given(st.lists(utterances, max_size=8), st.booleans())
def test_every_form_ends(opening, needs_confirming):
    rules = Rules(SLOTS.specs, needs_confirming, at_most_five)
    form, _ = advance(Form(), Reply(), rules)
    for utterance in opening:
        form = step(form, utterance, rules) if form.is_open else form
    if not form.is_open:
        return
    assert step(form, "cancel", rules).step is Step.CANCELLED
    puzzled = form
    for _ in range(MAX_MISSES + 1):
        puzzled = advance(puzzled, Reply(), rules)[0] if puzzled.is_open else puzzled
    assert puzzled.step is Step.GAVE_UP
    for _ in range(2 * len(SPECS) + 3):
        replies = {Step.ASK: ANSWERS.get(form.slot), Step.CHANGE: "large", Step.CLARIFY: "no"}
        form = step(form, replies.get(form.step, "yes"), rules) if form.is_open else form
    assert form.step is Step.DONE
    assert form.values.keys() == SLOTS.specs.keys()


@given(utterances | st.text(max_size=30), st.sampled_from(list(SLOTS.specs)), st.sampled_from(Step))
def test_any_text_is_read_without_an_error_and_free_text_was_said(text, slot, step):
    sentence = Sentence(text)
    if not sentence.words:
        return
    for values in (
        answer(text, Form(step=step, slot=slot), SLOTS).values,
        read_fragment(sentence, {}, SLOTS, NOW, True).reply.values,
        read_request(sentence, {slot: sentence.words[-1]}, SLOTS, NOW).reply.values,
    ):
        assert values.get("note", "") in sentence.raw


TRIP = Slots(
    [SlotSpec(name, None, True) for name in ("origin", "goal")],
    "en-US",
    {},
    ["taxi from {origin} to {goal}"],
    {"taxi", "from", "to"},
)


@pytest.mark.parametrize(
    ("step", "filled", "utterance", "values"),
    [
        (Step.ASK, {}, "from the station to the zoo", {"origin": "the station", "goal": "the zoo"}),
        (Step.ASK, {}, "to the zoo", {"goal": "the zoo"}),
        (Step.ASK, {"goal": "x"}, "sorry I have to ask", {"origin": "sorry I have to ask"}),
        (Step.ASK, {"goal": "x"}, "no, to the zoo", {"goal": "the zoo"}),
        (Step.CONFIRM, {"goal": "x"}, "no make it the zoo", {"goal": "zoo"}),
        (Step.CHANGE, {"goal": "x"}, "zoo", {"goal": "zoo"}),
        (Step.CONFIRM, {"goal": "x", "origin": "y"}, "no make it the zoo", {}),
    ],
)
def test_which_free_text_a_reply_gives(step, filled, utterance, values):
    form = Form(filled, step=step, slot="origin" if step is Step.ASK else None)
    assert answer(utterance, form, TRIP).values == values


@pytest.mark.parametrize(
    "utterance",
    ["okay wait", "okay hang on", "okay what is it", "fine forget the thing", "yes with figs"],
)
def test_a_yes_with_doubts_confirms_nothing(utterance):
    assert answer(utterance, Form(step=Step.CONFIRM), TRIP).act is not Act.AGREED


@pytest.mark.parametrize(
    "utterance",
    [
        "and who is ada",
        "now shut up",
        "and play some jazz",
        "what about the weekend",
        "and that's all",
        "and I'm done",
    ],
)
def test_a_request_is_no_fragment(utterance):
    assert read_fragment(Sentence(utterance), {"goal": "Faro"}, TRIP, NOW, True).reply.values == {}


@pytest.mark.parametrize(
    ("utterance", "values"),
    [
        ("three", {"kids": 3}),
        ("three adults", {"adults": 3}),
        ("four adults and three kids", {"adults": 4, "kids": 3}),
        ("no, make it three", {"adults": 3}),
        ("change the adults to three", {"adults": 3}),
    ],
)
def test_which_of_two_numbers_a_value_is_for(utterance, values):
    party = Slots([typed("adults", "number"), typed("kids", "number")], "en-US", {})
    form = Form({"adults": 2}, step=Step.ASK, slot="kids")
    assert answer(utterance, form, party).values == values


@pytest.mark.parametrize(
    "utterance",
    ["no, that's the wrong one", "no, the blue one", "no, an hour later", "no, a day earlier"],
)
def test_words_that_only_look_like_a_value_correct_nothing(utterance):
    form = Form({"count": 2, "day": date(2026, 6, 5), "hour": time(19)}, step=Step.CONFIRM)
    slots = Slots([each for each in SPECS if each.name in form.values], "en-US", {})
    reply = answer(utterance, form, slots)
    assert (reply.values, reply.act) == ({}, Act.REFUSED)


def test_free_text_ends_before_a_value_with_its_slots_name():
    specs = [SlotSpec("goal", None, True), typed("day", "date"), typed("people", "number")]
    place = "the zoo tomorrow for three people"
    request = read_request(
        Sentence(f"taxi to {place}"), {"goal": place}, Slots(specs, "en", {}), NOW
    )
    assert request.reply.values == {"goal": "the zoo", "day": TOMORROW, "people": 3}


@pytest.mark.parametrize(
    ("step", "utterance", "values"),
    [
        (Step.ASK, "Sorry", {"song": "Sorry"}),
        (Step.ASK, "sorry, what?", {}),
        (Step.ASK, "the one after Table Dance", {}),
        (Step.ASK, "put on something nice", {"song": "Nice"}),
        (Step.CONFIRM, "Sorry, play it in the hall", {"room": "hall"}),
        (Step.CONFIRM, "no, a table in the hall", {"room": "hall"}),
    ],
)
def test_a_title_of_everyday_words_counts_only_when_asked_for(step, utterance, values):
    songs = ["Sorry", "Nice", "Table Dance", *(f"song {n}" for n in range(30))]
    slots = slots_of([typed("song", None), typed("room", None)], {"song": songs, "room": ["hall"]})
    form = Form(step=step, slot="song") if step is Step.ASK else Form({"song": "song 1"}, step=step)
    assert answer(utterance, form, slots).values == values


@pytest.mark.parametrize(
    ("utterance", "reopened"), [("no, the time", ("hour",)), ("no, not at this time", ())]
)
def test_a_slot_is_reopened_by_its_name_but_not_by_an_idiom(utterance, reopened):
    form = Form({"hour": time(19)}, step=Step.CONFIRM)
    assert answer(utterance, form, slots_of([typed("hour", "time")], {})).reopened == reopened
