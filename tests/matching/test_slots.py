import pytest
from ovos_workshop.intents import IntentBuilder

from tests.support import Blank, StockBlank, alpha_only, here

FILES = {
    "light.intent": "light the {room} lamp\nlight the lamp",
    "light.voc": "light the\nlamp",
    "room.voc": "hall\nattic",
    "remember.voc": "remember",
}


@pytest.fixture(params=["light.intent", IntentBuilder("light").require("light").require("room")])
def lights(request, load):
    skill = load(Blank, FILES)
    skill.on(request.param)
    return skill


def room_after(ovos, skill, utterance):
    skill.heard = {}
    ovos.say(utterance)
    return skill.heard.get("room")


def test_context_fills_a_slot_and_the_utterance_wins(ovos, lights):
    lights.set_context("room", "attic", message=here(ovos))
    assert room_after(ovos, lights, "light the lamp") == "attic"
    assert room_after(ovos, lights, "light the hall lamp") == "hall"


def test_private_beats_shared(ovos, lights):
    lights.set_context("room", "mine", message=here(ovos))
    lights.set_cross_skill_context("room", "ours", message=here(ovos))
    assert room_after(ovos, lights, "light the lamp") == "mine"
    lights.remove_context("room", message=here(ovos))
    assert room_after(ovos, lights, "light the lamp") == "ours"


def test_a_flag_fills_no_slot(ovos, lights):
    lights.set_context("room", message=here(ovos))
    assert room_after(ovos, lights, "light the lamp") is None


@pytest.mark.parametrize(
    "value", ["room", " Zoë's {Den} (2|3)! ", "light", "An Article. " * 20_000], ids=len
)
def test_a_value_arrives_exactly_as_stored(ovos, lights, value):
    lights.on(
        IntentBuilder("remember").require("remember"), lambda _: lights.set_context("room", value)
    )
    ovos.say("remember")
    for _ in range(2):
        assert room_after(ovos, lights, "light the lamp") == value


@pytest.mark.parametrize("kind", [Blank, StockBlank])
def test_context_alone_matches_nothing(ovos, load, kind):
    skill = load(kind, FILES)
    skill.on(IntentBuilder("alone").require("room"))
    skill.on(IntentBuilder("light").require("light").require("Missing"))
    skill.on(
        IntentBuilder("remember").require("remember"), lambda _: skill.set_context("room", "den")
    )
    ovos.say("remember")
    assert [ovos.say(each).said for each in ("lamp", "den", "something else")] == ["", "", ""]


def test_a_stored_word_is_not_cut_out_of_a_regex_slot(ovos, load):
    skill = load(Blank, {"note.voc": "note", "text.rx": r"note (?P<text>.+)( (?P<never>xyz))?"})
    skill.on(IntentBuilder("note").require("note").require("text"), requires_context=["topic"])
    skill.set_context("topic", "milk", message=here(ovos))
    ovos.say("note buy milk today")
    assert skill.heard["text"] == "buy milk today"


def test_one_of_and_exclude(ovos, load):
    skill = load(Blank, {**FILES, "zone.voc": "garden", "never.voc": "tomorrow"})
    skill.on(IntentBuilder("light").require("light").one_of("room", "zone").exclude("never"))
    skill.set_context("room", "attic", message=here(ovos))
    assert room_after(ovos, skill, "light the lamp") == "attic"
    assert room_after(ovos, skill, "light the garden lamp") is None
    assert skill.heard["zone"] == "garden"
    assert ovos.say("light the lamp tomorrow").said == ""


@alpha_only
def test_a_long_list_reaches_the_engines_only_on_request(ovos, load):
    sent = set()
    ovos.bus.on("padatious:register_entity", lambda message: sent.add(message.data["name"]))
    towns = "".join(f"town {n}\n" for n in range(2001))
    skill = load(Blank, {"town.entity": towns, "size.entity": "small"})
    assert sent == {"test.skill:size"}
    skill.register_entity_file("town.entity")
    assert sent == {"test.skill:size", "test.skill:town"}
