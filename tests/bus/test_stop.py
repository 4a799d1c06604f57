from ovos_workshop.intents import IntentBuilder
from ovos_workshop.skills import OVOSSkill

from ovos_context_plugin import ContextMixin
from tests.bus.faults import FaultyRig
from tests.support import alpha_only


class Worker(ContextMixin, OVOSSkill):
    def initialize(self):
        for word in "work", "yes":
            self.register_vocabulary(word, word, "en-US")
        self.register_intent(IntentBuilder("work").require("work"), self.ask)
        go_ahead = IntentBuilder("yes").require("yes")
        self.register_intent(go_ahead, lambda _: self.speak("Done."), requires_context=["asked"])

    def ask(self, message):
        self.set_context("asked")
        self.speak("Now?")

    def can_stop(self, message):
        return True

    def stop(self):
        return True


@alpha_only
def test_a_stop_counts_once_though_its_old_spellings_come_after_the_next_turn(tmp_path):
    with FaultyRig(tmp_path) as rig:
        rig.start_core()
        rig.start_skills(f"{__name__}:Worker")
        for room in "default", "hall":
            rig.hold("core", "stop:skill")
            said = [rig.client.say(each, room) for each in ("work", "stop", "yes", "work")]
            assert said == ["Now?", "", "", "Now?"]
            rig.wait_until_held("stop:skill")
            rig.release("core")
            rig.replay(rig.sent("worker.stop")[-1:])
            assert rig.client.say("yes", room) == "Done."
