from ovos_context_plugin.ovos import topics
from tests.bus.rig import PATIENCE
from tests.household import OFFER, PUNCHLINE
from tests.support import EXAMPLES

SIZE, AGAIN, QUIZ = "What size?", "say that again", "Shuffle or repeat?"
SKILLS = [f"tests.household:{name}" for name in ("Household", "Parrot", "Joker")]


def test_the_voice_loop(rig):
    rig.start_core()
    rig.start_skills(EXAMPLES / "pizza", *SKILLS)
    for room in "default", "hall":
        for scene in repeats, silences_and_hushes, parrot_mode, a_long_answer, get_response:
            scene(Room(rig.client, room))


class Room:
    def __init__(self, client, name):
        self.client, self.name = client, name

    def say(self, *utterances):
        return [self.client.say(each, self.name) for each in utterances]

    def send(self, *sent):
        for topic in sent:
            self.client.send_from(self.name, topic)

    def play(self):
        self.send(topics.PLAYBACK_START[0], topics.PLAYBACK_END[0])

    def hear(self):
        return self.client.rooms[self.name].get(timeout=PATIENCE)


def repeats(room):
    assert room.say("order a pizza", "joke", AGAIN, AGAIN) == [SIZE, OFFER, OFFER, OFFER]
    assert room.say("yes") == [PUNCHLINE]
    assert room.hear() == SIZE


def silences_and_hushes(room):
    assert room.say("order a pizza") == [SIZE]
    room.send(topics.SILENCE, topics.SILENCE)
    assert room.hear() == SIZE
    assert room.say("go to sleep", "mute", "clock") == ["Good night.", "", "Noon."]
    room.send("mycroft.volume.unmute")
    assert room.say("clock") == ["Noon."]
    assert room.hear() == SIZE
    assert room.say("clock", "blah blah", AGAIN) == ["Noon.", "", "Squawk."]


def parrot_mode(room):
    assert room.say("order a pizza") == [SIZE]
    room.play()
    room.client.signals.pop("converses", None)
    assert room.say("mimic") == ["Go on."]
    room.client.wait_for("converses")
    room.play()
    assert room.say(AGAIN, "enough") == [AGAIN, "Done."]
    room.play()
    assert room.hear() == SIZE
    assert room.say("cancel") == ["Okay, cancelled."]


def a_long_answer(room):
    assert room.say("quick", "yes") == [OFFER, PUNCHLINE]
    room.send(topics.PLAYBACK_END[0])


def get_response(room):
    room.client.utter("quiz", room.name)
    assert room.hear() == QUIZ
    room.client.wait_for("waiting")
    room.send(topics.SILENCE)
    assert room.say(AGAIN, "pardon") == [QUIZ, QUIZ]
    room.client.utter("shuffle", room.name)
    while (line := room.hear()) is None:  # the newer core may end the answer's turn by itself
        pass
    assert line == "Got shuffle."
