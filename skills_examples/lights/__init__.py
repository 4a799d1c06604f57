"""After one room is named, "it" means that room. An unknown room never does."""

from ovos_bus_client.message import Message
from ovos_workshop.skills import OVOSSkill

from ovos_context_plugin import ContextMixin, Slot, intent_handler

ROOM = [Slot("room", prompt="ask_room")]


class LightsSkill(ContextMixin, OVOSSkill):
    @intent_handler("on.intent", slots=ROOM, follow_up=True)
    def on(self, message: Message) -> None:
        self.set_context("room", message.data["room"])
        self.speak_dialog("is_on", message.data)

    @intent_handler("off.intent", slots=ROOM, follow_up=True)
    def off(self, message: Message) -> None:
        self.set_context("room", message.data["room"])
        self.speak_dialog("is_off", message.data)
