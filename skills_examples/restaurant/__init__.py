"""A search that the user can leave open ("any area") and then refine ("how about Thai?")."""

from ovos_bus_client.message import Message
from ovos_workshop.skills import OVOSSkill

from ovos_context_plugin import ContextMixin, Slot, intent_handler

WISHES = [Slot(name, f"ask_{name}", allow_any=True) for name in ("food", "area", "price")]

RESTAURANTS = (
    {"name": "The Paper Lantern", "food": "chinese", "area": "centre", "price": "cheap"},
    {"name": "The Olive Press", "food": "italian", "area": "north", "price": "moderate"},
    {"name": "The Lemongrass Room", "food": "thai", "area": "north", "price": "expensive"},
    {"name": "The Copper Pot", "food": "indian", "area": "west", "price": "cheap"},
)


class RestaurantSkill(ContextMixin, OVOSSkill):
    @intent_handler("find.intent", slots=WISHES, follow_up=True)
    def find(self, message: Message) -> None:
        for place in RESTAURANTS:
            if all(message.data[wish.name] in (place[wish.name], Slot.ANY) for wish in WISHES):
                self.speak_dialog("found", place)
                return
        self.speak_dialog("nothing")
