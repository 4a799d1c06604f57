"""Stock skills that use the bus as the published naptime, volume, parrot and dictation do."""

import time

from ovos_bus_client.message import Message
from ovos_bus_client.session import SessionManager
from ovos_workshop.intents import IntentBuilder
from ovos_workshop.skills import OVOSSkill
from ovos_workshop.skills.converse import ConversationalSkill

from ovos_context_plugin import ContextMixin

OFFER, PUNCHLINE = "Want to hear one about UDP?", "You might not get it."


class Phrased:
    def on(self, phrase, handler, *needed, **rules):
        name = "".join(phrase.split()) + type(self).__name__
        self.register_vocabulary(phrase, name, "en-US")
        intent = IntentBuilder(name).require(name)
        for key in needed:
            intent.require(key)
        self.register_intent(intent, handler, **rules)


class Household(Phrased, OVOSSkill):
    def initialize(self):
        self.add_event(f"{self.skill_id}.converse.ping", self.decline)  # or each turn waits 0.5 s
        self.on("clock", lambda message: self.speak("Noon."))
        self.on("riddle", lambda message: self.speak("Why is a raven like a desk?"))
        self.on("chat", lambda message: self.speak("How are you?", expect_response=True))
        self.on("mute", lambda message: self.bus.emit(message.forward("mycroft.volume.mute")))
        self.on("go to sleep", self.sleep)
        self.on("cake", self.offer)
        self.on("gladly", lambda message: self.speak("Here."), "Offered")
        self.on("quiz", self.quiz)

    def decline(self, message):
        pong = {"skill_id": self.skill_id, "can_handle": False}
        self.bus.emit(message.reply("skill.converse.pong", pong))

    def sleep(self, message):
        self.speak("Good night.")
        self.bus.emit(Message("recognizer_loop:sleep"))

    def offer(self, message):
        self.speak("Some cake?", expect_response=True)
        self.set_context("Offered")

    def quiz(self, message):
        answer = self.get_response("Shuffle or repeat?", num_retries=1, wait=False)
        self.speak(f"Got {answer}.")


class Parrot(Phrased, ConversationalSkill):
    def initialize(self):
        self.rooms = {}
        self.on("mimic", lambda message: self.begin(message, self.speak))
        self.on("take dictation", lambda message: self.begin(message, lambda text: None))
        self.on("say that again", lambda message: self.speak("Squawk."))

    def begin(self, message, use):
        self.rooms[SessionManager.get(message).session_id] = use
        self.speak("Go on.")

    def can_converse(self, message):
        return SessionManager.get(message).session_id in self.rooms

    def converse(self, message):
        room, text = SessionManager.get(message).session_id, message.data["utterances"][0]
        if text == "enough":
            del self.rooms[room]
            self.speak("Done.")
        else:
            self.rooms[room](text)
        return True


class Joker(Phrased, ContextMixin, OVOSSkill):
    def initialize(self):
        self.on("joke", self.offer)
        self.on("quick", self.hurry)
        self.on("yes", lambda message: self.speak(PUNCHLINE), requires_context=["offered"])

    def offer(self, message):
        self.speak(OFFER, expect_response=True)
        self.set_context("offered", turns_remaining=1)

    def hurry(self, message):
        """The speech is still playing when the key would have run out."""
        self.speak(OFFER, expect_response=True)
        self.bus.emit(message.forward("recognizer_loop:audio_output_start"))
        self.set_context("offered", ttl=0.2)
        time.sleep(0.3)
