from ovos_workshop.intents import IntentBuilder
from ovos_workshop.skills import OVOSSkill

from ovos_context_plugin import ContextMixin
from tests.support import EXAMPLES


class Historian(ContextMixin, OVOSSkill):
    def initialize(self):
        self.register_vocabulary("recap", "recap", "en-US")
        self.register_intent(IntentBuilder("recap").require("recap"), self.recap)

    def recap(self, message):
        self.speak(", ".join(self.get_attribute("history.intents")))


def test_history_holds_each_intent_once_though_alpha_sends_it_under_two_names(rig):
    rig.start_core()
    rig.start_skills(EXAMPLES / "tea", f"{__name__}:Historian")
    for room in "default", "hall":
        said = [rig.client.say(each, room) for each in ("tea", "yes", "recap")]
        assert said[-1] == "tea.example:order, tea.example:milk, historian:recap"


def test_a_name_survives_a_restart_of_every_process(rig):
    rig.start_core()
    rig.start_skills(EXAMPLES / "remember")
    rig.client.say("my name is Ana")
    rig.client.say("call me bo", "hall")
    for name in list(rig.processes):
        rig.kill(name)
    rig.start_bus()
    rig.start_core()
    rig.start_skills(EXAMPLES / "remember")
    said = [rig.client.say("I'm home", room) for room in ("default", "hall", "den")]
    assert said[:2] == ["Welcome back, Ana.", "Welcome back, Bo."]
    assert said[2].startswith("We haven't met")
    rig.client.say("forget me", "hall")
    assert rig.client.say("yes", "hall") == "Done. We have never met."
    assert rig.client.say("I'm home", "hall") == said[2]
