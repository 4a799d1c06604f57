import pytest

from tests.support import EXAMPLES, TEA_ENDINGS


@pytest.mark.parametrize(("answers", "ending"), TEA_ENDINGS.items())
def test_tea(ovos, answers, ending):
    ovos.load(EXAMPLES / "tea")
    assert ovos.say("yes").said == ""
    assert ovos.say("bring me some tea").dialogs == ["ask_milk"]
    assert [ovos.say(answer).said for answer in answers][-1] == ending
    assert ovos.say("yes").said == ""


def test_two_rooms_take_their_tea_differently(ovos):
    ovos.load(EXAMPLES / "tea")
    ovos.say("tea")
    assert ovos.say("yes", "hall").said == ""
    ovos.say("tea", "hall")
    ovos.say("yes")
    ovos.say("no", "hall")
    assert ovos.say("no").dialogs == ["milk"]
    assert ovos.say("yes", "hall").dialogs == ["honey"]


def test_a_person_and_their_weather(ovos):
    ovos.load(EXAMPLES / "people")
    ovos.load(EXAMPLES / "weather")
    assert ovos.say("who is Marie Curie").said == "Marie Curie was a physicist and chemist."
    assert ovos.say("where was she born?").said == "Marie Curie was born in Warsaw."
    assert ovos.say("what's the weather like there").said.startswith("Warsaw")
    assert ovos.say("weather in Porto").said.startswith("Porto")


def test_the_welcome_is_spoken_once_a_conversation(ovos):
    ovos.load(EXAMPLES / "greeting")
    assert ovos.say("hello").dialogs == ["welcome"]
    ovos.say("stop")
    assert ovos.say("hello").dialogs == ["hello_again"]
    assert ovos.say("hello", "hall").dialogs == ["welcome"]
