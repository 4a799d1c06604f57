"""Edits to sessions, and skewed clocks, with core and the skills in separate processes."""

import time

from ovos_workshop.intents import IntentBuilder
from ovos_workshop.skills import OVOSSkill

from ovos_context_plugin import ContextMixin
from tests.bus.test_tea import wrong_endings
from tests.support import EXAMPLES, alpha_only

ROOMS = "default", "hall"


class SlowClock(OVOSSkill):
    """Sets its host's clock three minutes back."""

    def initialize(self):
        right = time.time
        time.time = lambda: right() - 180


class Switch(ContextMixin, OVOSSkill):
    """Its gated intent comes and goes from one turn to the next."""

    def initialize(self):
        for word in "on", "off", "yes":
            self.register_vocabulary(word, word, "en-US")
        self.register_intent(IntentBuilder("on").require("on"), self.on)
        self.register_intent(
            IntentBuilder("off").require("off"), lambda _: self.disable_intent("yes")
        )
        self.register_intent(
            IntentBuilder("yes").require("yes"), lambda _: self.speak("yes"), requires_context=["k"]
        )

    def on(self, message):
        self.set_context("k")
        self.enable_intent("yes")


def test_a_skill_whose_host_is_three_minutes_behind(rig):
    rig.start_core()
    for tea in EXAMPLES / "tea", "tests.support:StockTea":
        rig.start_skills(f"{__name__}:SlowClock", tea, name="skills")
        assert [wrong_endings(rig.client, room, 2) for room in ROOMS] == [[], []]
        rig.kill("skills")
        for name in "tea.example", "stocktea":
            rig.client.send("detach_skill", {"skill_id": name}, {"skill_id": name})


def test_the_next_turn_has_what_a_handler_enabled_or_disabled(rig):
    rig.start_core()
    rig.start_skills(f"{__name__}:Switch")
    said = [rig.client.say(each) for each in ("on", "yes", "off", "yes") * 10]
    assert said == ["", "yes", "", ""] * 10


@alpha_only
def test_a_clients_null_on_the_default_session(rig):
    rig.start_core()
    rig.start_skills(EXAMPLES / "tea")
    rig.client.say("tea")
    rig.client.blank["intent_context"] = {"tea.example:milk_question": None}
    rig.client.send(
        "recognizer_loop:utterance", {"utterances": ["yes"]}, {"session": rig.client.blank}
    )
    assert rig.client.rooms["default"].get(timeout=60) is None
    assert rig.client.say("yes") == ""
