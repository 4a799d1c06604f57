"""Takes its place from the utterance or from another skill, and follows up: "and tomorrow?"."""

from zlib import crc32

from ovos_bus_client.message import Message
from ovos_workshop.skills import OVOSSkill

from ovos_context_plugin import ContextMixin, Slot, intent_handler


class WeatherSkill(ContextMixin, OVOSSkill):
    @intent_handler("weather.intent", slots=[Slot("day", type="date")], follow_up=True)
    def weather(self, message: Message) -> None:
        place, day = message.data.get("place", "your area").title(), message.data.get("day")
        made_up = 8 + crc32(place.encode()) % 15
        data = {"place": place, "day": day, "degrees": made_up}
        self.speak_dialog("forecast" if day else "now", data)
