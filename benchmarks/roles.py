"""Skills and a core that only the benchmarks need."""

import sys
from threading import Event

from ovos_bus_client import Message, MessageBusClient
from ovos_plugin_manager.templates.pipeline import IntentHandlerMatch, PipelinePlugin
from ovos_workshop.decorators import intent_handler as stock_handler
from ovos_workshop.intents import IntentBuilder
from ovos_workshop.skills import OVOSSkill

from ovos_context_plugin import PLUGIN_ID, ContextMixin, intent_handler
from ovos_context_plugin.ovos.chores import skip_reading_source, skip_second_utf8_check
from tests.bus.roles import core, skills
from tests.support import EXAMPLES, HAS_SPEC

INSTANT_ID = "ovos-instant-pipeline-plugin"
TEA_FILES = {"resources_dir": str(EXAMPLES / "tea")}


class Plain(OVOSSkill):
    """Has nothing to do with context."""

    def __init__(self, **kwargs):
        super().__init__(**TEA_FILES, **kwargs)

    def initialize(self):
        # Or testing's converse poll would add the same half second to both sides.
        pong = {"skill_id": self.skill_id, "can_handle": False}
        ping = f"{self.skill_id}.converse.ping"
        self.add_event(
            ping, lambda message: self.bus.emit(message.reply("skill.converse.pong", pong))
        )

    @stock_handler(IntentBuilder("order").require("tea"))
    def order(self):
        self.speak("tea")


class Hoarder(ContextMixin, OVOSSkill):
    """Takes "yes" among as many live entries as its room's name says."""

    def __init__(self, **kwargs):
        super().__init__(**TEA_FILES, **kwargs)

    @intent_handler(IntentBuilder("fill").require("tea"))
    def fill(self, message):
        for n in range(int(message.context["session"]["session_id"])):
            self.set_context(f"key{n}", "value", ttl=3600)
        self.speak("full")

    @intent_handler(IntentBuilder("yes").require("yes"), requires_context=["key0"])
    def yes(self):
        self.speak("yes")


class Instant(PipelinePlugin):
    """The floor for any plugin: it knows the tea dialog by heart."""

    def match(self, utterances, lang, message):
        name = {"tea": "order", "no": "no_milk"}[utterances[0]]
        return IntentHandlerMatch(f"tea.example:{name}", {}, "tea.example", utterances[0])


def spare_chores(bus):
    """The floor is spared what the plugin spares core and a mixin skill's process."""
    if not HAS_SPEC:
        skip_reading_source()
        skip_second_utf8_check(bus)


def rival_core(bus, *pipeline):
    service = core(bus)
    if f"{PLUGIN_ID}-high" not in pipeline:
        service.pipeline_plugins.pop(PLUGIN_ID).shutdown()
    if f"{PLUGIN_ID}-high" not in pipeline and f"{INSTANT_ID}-high" not in pipeline:
        bus.client.on_data = None  # stock OVOS has no tap
    service.pipeline_plugins[INSTANT_ID] = Instant(bus)
    return service


if __name__ == "__main__":
    role, skill, *pipeline = sys.argv[1:]
    bus = MessageBusClient()
    bus.run_in_thread()
    bus.connected_event.wait()
    if f"{INSTANT_ID}-high" in pipeline:
        spare_chores(bus)
    running = rival_core(bus, *pipeline) if role == "core" else skills(bus, skill)
    bus.emit(Message("test.ready"))
    Event().wait()
