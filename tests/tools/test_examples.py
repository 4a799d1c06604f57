import pytest

from tests.support import EXAMPLES, TEA_ENDINGS

SKILLS = sorted(each.parent for each in EXAMPLES.glob("*/__init__.py"))


@pytest.mark.parametrize("skill", SKILLS, ids=lambda folder: folder.name)
def test_each_conversation_holds_with_all_the_examples_loaded(start_chat, skill, session_id):
    script = (skill / "conversation.txt").read_text()
    chat = start_chat(*SKILLS)
    chat.play(
        f"Session: {session_id}\n" + script.replace("Session: default", f"Session: {session_id}")
    )


def test_every_way_to_take_tea(start_chat, session_id):
    chat = start_chat(EXAMPLES / "tea")
    chat.session_id = session_id
    for (milk, honey), ending in TEA_ENDINGS.items():
        chat.play(f"User: tea\nUser: {milk}\nUser: {honey}\nOVOS: {ending}")


def test_a_person_and_their_weather(start_chat, session_id):
    start_chat(EXAMPLES / "people", EXAMPLES / "weather").play(f"""
        Session: {session_id}
        User: where is Ada Lovelace from
        User: what's the weather like there
        OVOS: London: *
        User: weather in Porto
        OVOS: Porto: *
    """)


@pytest.mark.parametrize(("name", "most"), [("pizza", 25), ("booking", 40), ("contacts", 40)])
def test_the_forms_are_short(name, most):
    assert len((EXAMPLES / name / "__init__.py").read_text().splitlines()) <= most
