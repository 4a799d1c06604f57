from datetime import date, time, timedelta

import pytest
from ovos_workshop.intents import IntentBuilder

from ovos_context_plugin import Reject, Slot
from tests.support import EXAMPLES, Blank, StockBlank, form_skill, here, talk

SIZE, TOPPING, COUNT = "What size?", "Which topping?", "How many?"


def check(order):
    return f"{order}. Shall I order?"


@pytest.fixture
def pizza(ovos):
    return ovos.load(EXAMPLES / "pizza")


@pytest.fixture
def clock(load):
    skill = load(StockBlank, {"time.intent": "what time is it", "joke.voc": "joke"}, "clock")
    skill.on("time.intent")
    skill.on(IntentBuilder("joke").require("joke"))


@pytest.fixture
def form(load):
    return lambda *slots, **options: form_skill(load, *slots, **options)


def test_one_question_at_a_time_then_the_handler_runs_once(ovos, pizza):
    said = talk(ovos, "order a pizza", "Big!", "ham please", "two", "yes please", "yes")
    order = "2 large with ham"
    assert said == [SIZE, TOPPING, COUNT, check(order), f"Ordered: {order}.", ""]


def test_values_come_in_any_order_and_several_at_a_time(ovos, pizza):
    assert talk(ovos, "order three large pizzas with ham") == [check("3 large with ham")]
    assert talk(ovos, "order a pizza", "three with peperoni", "the small one") == [
        SIZE,
        SIZE,
        check("3 small with pepperoni"),
    ]


def test_corrections_at_any_point(ovos, pizza):
    assert talk(ovos, "order a small pizza", "no, make it large", "ham", "no olives") == [
        TOPPING,
        TOPPING,
        COUNT,
        COUNT,
    ]
    assert talk(ovos, "one", "actually make it three", "yes but medium", "not olives", "ham") == [
        check("1 large with olives"),
        check("3 large with olives"),
        check("3 medium with olives"),
        TOPPING,
        check("3 medium with ham"),
    ]
    assert talk(ovos, "no", "the size", "small", "yes but make it gigantic", "no", "no") == [
        "What should I change?",
        SIZE,
        check("3 small with ham"),
        check("3 small with ham"),
        "What should I change?",
        "Okay, cancelled.",
    ]


@pytest.mark.parametrize("ending", ["cancel", "Never mind.", "cancel my pizza please", "stop"])
def test_ways_to_end(ovos, pizza, ending):
    pizza.clear_context_on_stop = False
    pizza._context_runtime.announce()
    said = talk(ovos, "order a large pizza", ending, "ham", "order a pizza")
    assert said == [TOPPING, "" if ending == "stop" else "Okay, cancelled.", "", SIZE]


def test_two_more_tries_then_a_polite_end_and_a_repeat_is_no_try(ovos, pizza):
    said = talk(ovos, "order a pizza", "purple", "say that again", "not large", "pardon", "zebra")
    assert said[:5] == [SIZE] * 5
    assert said[5].startswith("Sorry")
    assert talk(ovos, "large") == [""]


def test_an_abandoned_form_expires_and_a_new_run_starts_empty(ovos, pizza, pass_time):
    assert talk(ovos, "order a large pizza", "order a pizza") == [TOPPING, SIZE]
    pass_time(121)
    assert talk(ovos, "large") == [""]


def test_another_skill_is_served_and_the_form_is_offered_again(ovos, pizza, clock):
    said = talk(ovos, "order a large pizza", "what time is it", "ham")
    assert said == [TOPPING, f"time {TOPPING}", COUNT]


def test_the_form_waits_while_another_skill_asks(ovos, pizza):
    ovos.load(EXAMPLES / "tea")
    assert talk(ovos, "order a pizza", "bring me some tea", "no", "yes")[1:] == [
        "Coming up. Do you take milk?",
        "And a spoon of honey?",
        f"Here is your tea with honey. {SIZE}",
    ]


def test_a_second_form_stacks_on_the_first(ovos, pizza):
    ovos.load(EXAMPLES / "lights")
    said = talk(ovos, "order a large pizza", "turn on the light", "hall", "ham")
    assert said == [TOPPING, "Which room?", f"The hall light is on. {TOPPING}", COUNT]


def test_two_rooms_order_at_once(ovos, pizza):
    ovos.say("order a large pizza")
    assert ovos.say("ham", "hall").said == ""
    ovos.say("order two small pizzas", "hall")
    assert ovos.say("ham").said == COUNT
    assert ovos.say("olives", "hall").said == check("2 small with olives")


def test_free_text_keeps_its_spelling_and_swallows_no_request(ovos, form, clock):
    size = Slot("size", "size")
    skill = form(size, Slot("note", "note"), files={"size.entity": "small\nlarge"})
    said = talk(
        ovos, "book it", "small", "what time is it", "tell a joke", "actually make it large"
    )
    assert said == ["size?", "note?", "time note?", "joke", "note?"]
    assert talk(ovos, "Two small {boxes}, (not|wrapped) please") == ["book"]
    assert (skill.heard["size"], skill.heard["note"]) == (
        "large",
        "Two small {boxes}, (not|wrapped)",
    )


def test_one_value_fills_the_slot_that_was_asked_for_and_zero_is_an_answer(ovos, form):
    skill = form(Slot("adults", "adults", type="number"), Slot("kids", "kids", type="number"))
    assert talk(ovos, "book it", "twenty one", "zero") == ["adults?", "kids?", "book"]
    assert [repr(skill.heard[name]) for name in ("adults", "kids")] == ["21", "0"]


def test_typed_slots(ovos, form, today):
    kinds = ("date", "time", "duration", "yesno")
    skill = form(*(Slot(kind, kind, type=kind) for kind in kinds))
    said = talk(ovos, "book it", "tomorrow", "half past seven pm", "an hour", "no thanks")
    assert said == ["date?", "time?", "duration?", "yesno?", "book"]
    assert [skill.heard[kind] for kind in kinds] == [
        today + timedelta(1),
        time(19, 30),
        timedelta(hours=1),
        False,
    ]
    assert type(skill.heard["date"]) is date


def test_validators_accept_normalise_and_reject(ovos, form):
    def code(skill, text):
        if len(text) != 3:
            raise Reject("length", {"was": len(text)})
        return f"{skill.skill_id}/{text.upper()}"

    slots = (
        Slot("n", "n", type="number", validate=lambda n: n < 5),
        Slot("code", "code", validate=code),
    )
    skill = form(*slots, files={"length.dialog": "Not {was} letters for {n}."})
    said = talk(ovos, "book it", "nine", "one", "lisbon", "lis")
    assert said == ["n?", "n?", "code?", "Not 6 letters for 1. code?", "book"]
    assert (skill.heard["n"], skill.heard["code"]) == (1, "test.skill/LIS")


def test_a_validator_that_raises_ends_the_form(ovos, form):
    form(Slot("n", "n", type="number", validate=lambda n: 1 / n))
    ovos.say("book it")
    assert "division" in ovos.say("zero").errors[0]
    assert ovos.say("two").said == ""


def test_confirming_one_slot(ovos, form):
    skill = form(Slot("name", "name", confirm="sure"), files={"sure.dialog": "{name}, right?"})
    said = talk(ovos, "book it", "Anna", "no", "my name is Hanna", "no, Ana", "that's right")
    assert said == ["name?", "Anna, right?", "name?", "Hanna, right?", "Ana, right?", "book"]
    assert skill.heard["name"] == "Ana"


def test_confirming_a_request_without_slots(ovos, form):
    form(confirm="sure", files={"sure.dialog": "Sure?"})
    said = talk(ovos, "book it", "are you sure", "not sure", "no", "book it", "ok")
    assert said == ["Sure?", "Sure?", "Sure?", "Okay, cancelled.", "Sure?", "book"]


def test_only_allow_any_takes_doesnt_matter(ovos, form):
    files = {"seat.voc": "(Aisle|corridor)", "meal.voc": "fish"}
    skill = form(Slot("seat", "seat", allow_any=True), Slot("meal", "meal"), files=files)
    said = talk(ovos, "book it", "it doesn't matter", "I don't care", "fish")
    assert said == ["seat?", "meal?", "meal?", "book"]
    assert skill.heard["seat"] == Slot.ANY
    talk(ovos, "book it", "corridor and fish")
    assert skill.heard["seat"] == "Aisle"


def test_context_fills_what_it_can(ovos, pizza):
    for name, value in {"size": "large", "count": "3", "topping": "gravel"}.items():
        pizza.set_cross_skill_context(name, value, message=here(ovos))
    assert talk(ovos, "order a pizza", "ham") == [TOPPING, check("3 large with ham")]


def test_a_form_on_a_gated_keyword_intent_outlives_its_gate(ovos, load):
    skill = load(Blank, {"book.voc": "book", "n.dialog": "n?"})
    slots = [Slot("n", "n", type="number")]
    skill.on(IntentBuilder("book").require("book"), requires_context=["open"], slots=slots)
    skill.set_context("open", turns_remaining=1, message=here(ovos))
    assert talk(ovos, "book", "four", "book") == ["n?", "book", ""]
    assert skill.heard["n"] == 4


@pytest.mark.parametrize(
    ("slots", "fault"),
    [
        ([Slot("size", "nowhere")], "nowhere.dialog is missing"),
        ([Slot("size", type="colour")], "type 'colour'"),
        ([Slot("size"), Slot("size")], "declared twice"),
        ([Slot("lang")], "OVOS uses the name"),
        ([Slot("size", validate="check")], "must be a function"),
        (["size"], "list of Slot"),
    ],
)
def test_a_bad_slot_names_the_skill_and_the_fault(load, slots, fault):
    skill = load(Blank, {"book.intent": "book it"})
    with pytest.raises((TypeError, ValueError), match=f"test.skill.*{fault}"):
        skill.on("book.intent", slots=slots)


def test_free_text_may_hold_the_word_stop(ovos, form):
    skill = form(Slot("origin", "origin"))
    assert talk(ovos, "book it", "the bus stop") == ["origin?", "book"]
    assert skill.heard["origin"] == "the bus stop"


def test_ovos_own_cancel_plugin_ends_the_form(ovos, pizza):
    ovos.say("order a pizza")
    ovos.bus.emit(ovos.message("ovos.utterance.cancelled"))
    assert talk(ovos, "large") == [""]


def test_conditions_judge_typed_slots_and_again_after_a_correction(ovos, form):
    files = {"book.intent": "tip {amount} euros", "sure.dialog": "{amount}?"}
    limit = [("_intent.amount", "<", 100)]
    form(Slot("amount", "amount", type="number"), files=files, confirm="sure", conditions=limit)
    said = talk(ovos, "tip 500 euros", "tip fifty euros", "no make it 500", "yes")
    assert said == ["", "50?", "500?", "Sorry, I can't do that."]
