"""Lasting memory: a name that survives a restart, until its owner asks to be forgotten."""

from ovos_bus_client.message import Message
from ovos_workshop.skills import OVOSSkill

from ovos_context_plugin import ContextMixin, Slot, intent_handler


class RememberSkill(ContextMixin, OVOSSkill):
    @intent_handler("my_name.intent", slots=[Slot("name", prompt="ask_name")])
    def my_name(self, message: Message) -> None:
        self.set_attribute("user.name", message.data["name"])
        self.speak_dialog("noted")

    @intent_handler("known.intent", conditions=[("user.name", "is_set")])
    def welcome_back(self, message: Message) -> None:
        self.speak_dialog("welcome_back")

    @intent_handler("stranger.intent", conditions=[("user.name", "is_not_set")])
    def stranger(self, message: Message) -> None:
        self.speak_dialog("stranger")

    @intent_handler("forget_me.intent", confirm="really_forget")
    def forget_me(self, message: Message) -> None:
        self.forget_user()
        self.speak_dialog("forgotten")
