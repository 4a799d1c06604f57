"""Welcomes each conversation once; after that, "hello" gets a short answer."""

from ovos_bus_client.message import Message
from ovos_workshop.skills import OVOSSkill

from ovos_context_plugin import ContextMixin, adds_context, intent_handler


class GreetingSkill(ContextMixin, OVOSSkill):
    clear_context_on_stop = False

    @intent_handler("hello.intent", excludes_context=["greeted"])
    @adds_context("greeted", ttl=3600)
    def welcome(self, message: Message) -> None:
        self.speak_dialog("welcome")

    @intent_handler("hello_again.intent", requires_context=["greeted"])
    def hello_again(self, message: Message) -> None:
        self.speak_dialog("hello_again")
