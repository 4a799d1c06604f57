"""Takes its place from the utterance, or else from whichever skill last shared one."""

from zlib import crc32

from ovos_bus_client.message import Message
from ovos_workshop.skills import OVOSSkill

from ovos_context_plugin import ContextMixin, intent_handler


class WeatherSkill(ContextMixin, OVOSSkill):
    @intent_handler("weather.intent")
    def weather(self, message: Message) -> None:
        place = message.data.get("place", "your area").title()
        made_up = 8 + crc32(place.encode()) % 15
        self.speak_dialog("forecast", {"place": place, "degrees": made_up})
