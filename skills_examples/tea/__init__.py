"""A dialog tree. Each question opens the intents that answer it, and no others."""

from ovos_bus_client.message import Message
from ovos_utils.process_utils import RuntimeRequirements
from ovos_workshop.intents import IntentBuilder
from ovos_workshop.skills import OVOSSkill

from ovos_context_plugin import ContextMixin, adds_context, intent_handler, removes_context


class TeaSkill(ContextMixin, OVOSSkill):
    # Or the testing channel would not load the skill until it is online.
    runtime_requirements = RuntimeRequirements(
        network_before_load=False, internet_before_load=False
    )

    @intent_handler(IntentBuilder("order").require("tea").optionally("bring"))
    @removes_context("with_milk")
    @removes_context("honey_question")
    @adds_context("milk_question")
    def order(self, message: Message) -> None:
        self.speak_dialog("ask_milk", expect_response=True)

    @intent_handler(IntentBuilder("milk").require("yes"), requires_context=["milk_question"])
    @adds_context("with_milk")  # kept in the conversation: `self` is shared by every room
    @removes_context("milk_question")
    @adds_context("honey_question")
    def milk(self, message: Message) -> None:
        self.speak_dialog("ask_honey", expect_response=True)

    @intent_handler(IntentBuilder("no_milk").require("no"), requires_context=["milk_question"])
    @removes_context("milk_question")
    @adds_context("honey_question")
    def no_milk(self, message: Message) -> None:
        self.speak_dialog("ask_honey", expect_response=True)

    @intent_handler(IntentBuilder("honey").require("yes"), requires_context=["honey_question"])
    def honey(self, message: Message) -> None:
        self.speak_dialog("milk_and_honey" if self.get_context("with_milk") else "honey")
        self.clear_context()

    @intent_handler(IntentBuilder("no_honey").require("no"), requires_context=["honey_question"])
    def no_honey(self, message: Message) -> None:
        self.speak_dialog("milk" if self.get_context("with_milk") else "plain")
        self.clear_context()
