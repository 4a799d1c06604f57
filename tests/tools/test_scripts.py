import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ovos_context_plugin.ovos import topics
from ovos_context_plugin.tools.harness.script import KINDS, parse_script
from tests.support import EXAMPLES


@pytest.mark.parametrize(
    ("line", "got"),
    [
        ("OVOS: Which", "Which topping?"),
        ("OVOS: (silence)", "Which topping?"),
        ("OVOS: Which topping?\nOVOS: And more", "Which topping?"),
        ("Dialog: ask_size", "dialog ask_topping"),
        ("Intent: (none)", "intent pizza.example:order"),
        ("Slot: size = small", "slot size = large"),
        ("Slot: size = (none)", "slot size = large"),
        ("Slot: count = 1", "slot size = large"),
        ("Context: asked", "context pizza.example:_form.order"),
    ],
)
def test_each_kind_of_line_can_fail(start_chat, line, got):
    with pytest.raises(
        AssertionError, match=r"script:[23]: after 'order a large pizza'"
    ) as failure:
        start_chat(EXAMPLES / "pizza").play(f"User: order a large pizza\n{line}")
    assert f"got:      {got}" in str(failure.value)


def test_waiting_ends_with_the_chat_and_each_chat_has_an_empty_memory(start_chat):
    clock = time.time
    start_chat(EXAMPLES / "remember").play("User: call me Bo\nWait: 1 day")
    start_chat(EXAMPLES / "remember").play("User: who am I\nDialog: stranger")
    assert time.time is clock


def test_nothing_is_traced_until_someone_watches(ovos):
    ovos.load(EXAMPLES / "pizza")
    topics_heard = []
    ovos.bus.on(topics.SLOTS, topics_heard.append)
    assert (ovos.say("order a pizza").trace, topics_heard) == ({}, [])
    ovos.bus.emit(topics.envelope(topics.WATCH, {"seconds": 60}))
    assert ovos.say("large").slots == {"size": "large"}


@given(st.lists(st.tuples(st.sampled_from([*KINDS, "#", "", "x"]), st.text(max_size=8))))
def test_any_text_parses_or_is_refused_with_its_place(lines):
    try:
        parsed = parse_script("\n".join(f"{kind}:{text}" for kind, text in lines), "file")
    except ValueError as error:
        assert str(error).startswith("file:")
    else:
        assert any(line.kind == "user" for line in parsed)
