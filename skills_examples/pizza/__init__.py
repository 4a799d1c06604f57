"""A form. The handler runs once, when every slot is filled and the user has agreed."""

from ovos_bus_client.message import Message
from ovos_workshop.skills import OVOSSkill

from ovos_context_plugin import ContextMixin, Reject, Slot, intent_handler


def fits_the_oven(count: float) -> None:
    if count not in range(1, 11):
        raise Reject("bad_count")


ORDER = [
    Slot("size", prompt="ask_size"),
    Slot("topping", prompt="ask_topping"),
    Slot("count", prompt="ask_count", type="number", validate=fits_the_oven),
]


class PizzaSkill(ContextMixin, OVOSSkill):
    @intent_handler("order.intent", slots=ORDER, confirm="check")
    def order(self, message: Message) -> None:
        self.speak_dialog("ordered", message.data)
