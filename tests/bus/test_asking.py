"""Questions, choices and long lists, with the skills in another process than core."""

from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatchcase
from threading import Thread

import pytest
from ovos_workshop.intents import IntentBuilder
from ovos_workshop.skills import OVOSSkill

from ovos_context_plugin import ContextMixin, Slot
from ovos_context_plugin.ovos import topics
from ovos_context_plugin.ovos.sessions import session_id
from ovos_context_plugin.skill.room import current_message
from tests.support import EXAMPLES, alpha_only

ROOMS = ("default", "hall")


def tracks(skill, slots):
    return [f"{session_id(current_message())} track {number}" for number in range(10_000)]


class Jukebox(ContextMixin, OVOSSkill):
    def __init__(self, **kwargs):
        super().__init__(resources_dir=str(EXAMPLES / "contacts"), **kwargs)  # for its prompt

    def initialize(self):
        for word in "browse", "search", "later":
            self.register_vocabulary(word, word)
        browse, search, later = (IntentBuilder(x).require(x) for x in ("browse", "search", "later"))
        self.register_intent(browse, self.play, slots=[Slot("answer", "ask_who", values=tracks)])
        self.register_intent(search, self.search)
        self.register_intent(later, self.later)

    def search(self, message):
        self.ask_user("Which?", then=self.play, values=tracks, message=message)

    def later(self, message):
        self.add_event("test.now", lambda _: Thread(target=self.search, args=[message]).start())

    def play(self, message):
        self.speak(f"Playing {message.data['answer']}.")


def wrong_turns(client, name, room):
    lines = (EXAMPLES / name / "conversation.txt").read_text().removeprefix("User: ")
    for turn in lines.strip().split("\nUser: "):
        utterance, *speech = turn.split("\nOVOS: ")
        if not fnmatchcase(said := client.say(utterance, room), " ".join(speech)):
            yield utterance, said


@pytest.mark.parametrize(("first", "second"), [ROOMS, ROOMS[::-1]])
def test_the_booking_and_the_phone_book(rig, first, second):
    rig.start_core()
    rig.start_skills(EXAMPLES / "booking", EXAMPLES / "contacts")
    with ThreadPoolExecutor(2) as pool:
        wrong = pool.map(lambda room: list(wrong_turns(rig.client, "contacts", room)), ROOMS)
    assert list(wrong) == [[], []]
    assert not list(wrong_turns(rig.client, "booking", first))
    # The restaurant is the same from every room.
    talk = ["book a table for two", "tomorrow at 7 pm", "yes", "go back", "start over", "skip"]
    assert [rig.client.say(each, second) for each in talk][2:] == [
        "Sorry, seven p.m. is taken. At what time?",
        "On which day?",
        "For how many?",
        "I can't skip that one. For how many?",
    ]


def test_each_rooms_long_list_crosses_the_bus_once(rig):
    rig.start_core()
    rig.start_skills(f"{__name__}:Jukebox")
    client = rig.client
    client.expect(topics.LIST)
    for room, other in (ROOMS, ROOMS[::-1]):
        for opening in "browse", "search":
            assert client.say(opening, room).startswith("Which")
            assert "Playing" not in client.say(f"{other} track 7", room)
            assert client.say(f"{room} track 9999", room) == f"Playing {room} track 9999."
        assert client.say("search", room)
        assert client.say("the second one", room) == f"Playing {room} track 1."
    assert client.signals[topics.LIST].qsize() == len(ROOMS)


def test_a_thread_asks_and_the_question_outlasts_its_skills_process(rig):
    rig.start_core()
    rig.start_skills(f"{__name__}:Jukebox")
    client = rig.client
    for room in ROOMS:
        client.say("later", room)
    client.expect(topics.WRITE)
    client.send("test.now")
    for room in ROOMS:
        assert client.rooms[room].get(timeout=60) == "Which?"
        client.wait_for(topics.WRITE)
    rig.kill("skills")
    rig.start_skills(f"{__name__}:Jukebox")
    for room in ROOMS:
        assert client.say("track 42", room) == f"Playing {room} track 42."


@alpha_only
def test_a_restarted_core_hears_a_satellites_answer(rig):
    rig.start_core()
    rig.start_skills(f"{__name__}:Jukebox")
    rig.client.say("search", "hall")
    rig.client.expect(topics.DECLARATION)
    rig.kill("core")
    rig.start_core()
    rig.client.wait_for(topics.DECLARATION)
    assert rig.client.say("track 42", "hall") == "Playing hall track 42."
