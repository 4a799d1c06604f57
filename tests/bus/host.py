"""Skills that keep a guest's name in every place that one can be kept."""

from ovos_bus_client.session import SessionManager
from ovos_workshop.intents import IntentBuilder
from ovos_workshop.skills import OVOSSkill

from ovos_context_plugin import ContextMixin

NAME = "Zoltan"


class Worded:
    def on(self, word, handler, *needed):
        self.register_vocabulary(word, word, "en-US")
        intent = IntentBuilder(word).require(word)
        for key in needed:
            intent.require(key)
        self.register_intent(intent, handler)


class Host(Worded, ContextMixin, OVOSSkill):
    def initialize(self):
        for handler in self.meet, self.report, self.erase, self.replace, self.later:
            self.on(handler.__name__, handler)

    def meet(self, message):
        self.set_attribute("name", NAME)
        self.set_context("private", NAME)
        self.set_cross_skill_context("shared", NAME)

    def report(self, message):
        known = self.get_context("private"), *map(self.get_attribute, ("context.shared", "name"))
        self.speak(" ".join(each or "-" for each in known))

    def erase(self, message):
        self.forget_user()
        self.report(message)
        if NAME in str(SessionManager.get(message).serialize()):
            self.speak("The session still has it.")

    def replace(self, message):
        self.forget_user()
        self.set_context("private", NAME)

    def later(self, message):
        self.schedule_event(self.report, 0.01)


class StockHost(Worded, OVOSSkill):
    def initialize(self):
        self.add_event(f"{self.skill_id}.converse.ping", self.decline)  # or each turn waits 0.5 s
        self.on("introduce", self.introduce)
        self.on("greet", self.greet, "Guest")

    def decline(self, message):
        pong = {"skill_id": self.skill_id, "can_handle": False}
        self.bus.emit(message.reply("skill.converse.pong", pong))

    def introduce(self, message):
        self.set_context("Guest", NAME)

    def greet(self, message):
        self.speak(message.data["Guest"])
