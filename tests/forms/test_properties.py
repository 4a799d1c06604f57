"""What holds for any list of values, and for any replies to a form that has every kind of slot."""

from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from ovos_context_plugin.forms.form import Form, Reject, Rules, Step
from ovos_context_plugin.forms.lists import choices_in, list_text, slots_of
from ovos_context_plugin.forms.state import decode, decode_reply, encode
from ovos_context_plugin.forms.steps import MAX_MISSES, advance
from ovos_context_plugin.language.text import Sentence
from ovos_context_plugin.reading.reply import Reply
from ovos_context_plugin.reading.slots import Slots, SlotSpec
from tests.reading.support import answer

WORDS = ["Tom", "Zoë", "O'Neill", "(live)", "R&B", "two", "twenty", "7", "Blue", "-", "St.", "ß"]
titles = st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(" ".join)


def listed(values):
    return choices_in(list_text(values, None), "en-US")


def asking(values):
    spec = SlotSpec("pick", None, True, values="", is_offered=True)
    return Form(step=Step.ASK, slot="pick"), Slots([spec], "en-US", {"pick": listed(values)})


@given(st.lists(titles.map("Song {}".format), min_size=1, max_size=5, unique=True), st.data())
def test_a_value_said_whole_is_taken_or_asked_about(values, data):
    value = data.draw(st.sampled_from(values))
    reply = answer(value, *asking(values))
    assert reply.values.get("pick") == value or value in reply.doubts["pick"]


@given(st.lists(titles | st.text(max_size=8), max_size=6), titles | st.text(max_size=20))
def test_nothing_outside_the_list_is_ever_read(values, text):
    if Sentence(text).words:
        reply = answer(text, *asking(values))
        assert {*reply.values.values(), *reply.doubts.get("pick", ())} <= set(values)


DISHES = {"lunch": ["tomato soup", "onion soup", "salad"], "dinner": ["steak", "salad"]}
SPECS = [
    SlotSpec("meal", None, True, values=list_text(DISHES.keys(), None)),
    SlotSpec("dishes", None, True, values="", is_many=True),
    SlotSpec("guests", "number", True, has_default=True),
    SlotSpec("wine", "yesno", True),
]
SLOTS = Slots(SPECS, "en-US", {"meal": listed(list(DISHES)), "dishes": listed([])})
REPLIES = [
    *("lunch", "dinner", "no, dinner", "salad", "soup", "soup and steak", "add the salad"),
    *("no salad", "steak and figs", "the second one", "two guests", "nine guests", "yes", "no"),
    *("go back", "start over", "skip", "options", "none of those", "so far", "blah", "both"),
]


def validate(name, value, others):
    if name == "guests" and value > 5 and others["meal"] == "dinner":
        raise Reject
    return value


RULES = Rules(
    SLOTS.specs,
    needs_confirming=True,
    validate=validate,
    sees_others=["guests"],
    choices=lambda name, others: listed(DISHES[others["meal"]] if name == "dishes" else [*DISHES]),
    default=lambda name, others: 2,
    applies=lambda name, others: name != "wine" or others.get("meal") == "dinner",
    depends_on={"wine": ["meal"]},
)


def step(form, text):
    reply = answer(text, form, slots_of(form, SLOTS))
    assert decode_reply(encode(reply)) == reply
    form, _ = advance(form, reply, RULES)
    assert decode(encode(form)) == form
    return form


@given(st.lists(st.sampled_from(REPLIES), max_size=12))
def test_a_form_ends_and_its_slots_agree(replies):
    form, _ = advance(Form(), Reply(), RULES)
    for text in replies:
        form = step(form, text) if form.is_open else form
    puzzled = form
    for _ in range(MAX_MISSES + 1):
        puzzled = step(puzzled, "blah") if puzzled.is_open else puzzled
    assert not puzzled.is_open
    if not form.is_open and form.step is not Step.DONE:
        return
    form = replace(form, misses=0)
    fitting = {"meal": "lunch", "dishes": "salad", "guests": "two", "wine": "yes"}
    for _ in range(12):
        text = {Step.CONFIRM: "yes", Step.CHANGE: "start over"}.get(form.step)
        form = step(form, text or fitting[form.slot]) if form.is_open else form
    values = form.values
    assert form.step is Step.DONE
    assert values["dishes"] and set(values["dishes"]) <= set(DISHES[values["meal"]])
    assert len(set(values["dishes"])) == len(values["dishes"])
    assert ("wine" in values) == (values["meal"] == "dinner")
    assert values["guests"] <= 5 or values["meal"] == "lunch"
