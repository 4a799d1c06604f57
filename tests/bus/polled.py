"""A core whose polls last as long as each utterance says, and skills that load on request.

python -m tests.bus.polled core | HOST
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from types import SimpleNamespace

from ovos_bus_client import Message, MessageBusClient
from ovos_bus_client.message import dig_for_message
from ovos_core.intent_services import converse_service, fallback_service, stop_service
from ovos_workshop.intents import IntentBuilder
from ovos_workshop.skills import OVOSSkill
from ovos_workshop.skills.converse import ConversationalSkill
from ovos_workshop.skills.fallback import FallbackSkill
from pyee.executor import ExecutorEventEmitter

from ovos_context_plugin import ContextMixin
from ovos_context_plugin.ovos import polls
from tests.bus.roles import core

ENDLESS, THREADS = 600, 16


class PollEnd(Event):
    """So a turn that ends at all has waited out no poll, however busy the machine is."""

    def wait(self, timeout=None):
        return super().wait(dig_for_message().context.get("poll_seconds", ENDLESS))


class Plain(OVOSSkill):
    """Its own name calls it."""

    def initialize(self):
        self.register_vocabulary(self.skill_id, "name", "en-US")
        self.register_intent(IntentBuilder("call").require("name"), lambda _: self.speak("here"))


class Silent(Plain):
    """Answers no poll on either stack, like any plain skill of the older ovos-workshop."""

    def can_converse(self, message):
        raise AssertionError("only a ConversationalSkill is asked")


class Stoppable(Plain):
    def stop(self):
        return False


class Talker(Plain, ConversationalSkill):
    """Takes "chat", unless the utterance's context names a fault."""

    def initialize(self):
        super().initialize()
        self.is_released = Event()
        self.add_event("test.release", self.is_released.set)

    def can_converse(self, message):
        if message.context.get("fault") == "raise":
            raise KeyError("no such session")
        if message.context.get("fault") == "stall":
            self.bus.emit(Message("test.stalled"))
            self.is_released.wait()
        return message.data["utterances"] == ["chat"]

    def converse(self, message):
        self.speak("chatting")
        return True


class Handmade(Silent):
    """Starts to converse when it is told to, with listeners of its own."""

    def initialize(self):
        super().initialize()
        self.add_event(f"test.{self.skill_id}.listen", self.listen)

    def listen(self, _message):
        self.add_event(f"{self.skill_id}.converse.ping", self.claim)
        self.add_event(f"{self.skill_id}.converse.request", self.chat)
        self.bus.emit(Message("test.listening"))

    def claim(self, ping):
        if ping.context.get("fault") != "raise":
            answer = {"skill_id": self.skill_id, "can_handle": ping.data["utterances"] == ["chat"]}
            self.bus.emit(ping.reply("skill.converse.pong", answer))

    def chat(self, message):
        self.speak("chatting")
        self.bus.emit(message.forward("skill.converse.response", {"skill_id": self.skill_id}))
        self.bus.emit(message.forward("ovos.utterance.handled"))


class Mixed(ContextMixin, Plain):
    pass


class MixedHandmade(ContextMixin, Plain):
    listen, claim, chat = Handmade.listen, Handmade.claim, Handmade.chat

    def initialize(self):
        super().initialize()
        self.add_event(f"test.{self.skill_id}.listen", self.listen)


class Catcher(FallbackSkill):
    def initialize(self):
        self.register_fallback(lambda _: self.speak("caught") or True, 50)

    def can_answer(self, message):
        return message.data["utterances"] == ["catch"]


if __name__ == "__main__":
    host, skills = sys.argv[1], {}
    bus = MessageBusClient(emitter=ExecutorEventEmitter(ThreadPoolExecutor(THREADS)))
    bus.run_in_thread()
    bus.connected_event.wait()
    if host == "core":
        converse_service.Event = stop_service.Event = PollEnd
        polls._FALLBACK_NAP_SECONDS = ENDLESS
        fallback_service.time = SimpleNamespace(time=time.time, sleep=lambda _: time.sleep(ENDLESS))
        service = core(bus)

    def load(message):
        skill_id = message.data["skill_id"]
        skills[skill_id] = globals()[message.data["kind"]](bus=bus, skill_id=skill_id)
        bus.emit(Message("test.loaded"))

    def unload(message):
        skill = skills[message.data["skill_id"]]
        skill.default_shutdown()
        skills[object()] = skill  # the older stack shuts a skill down again when it is collected
        bus.emit(Message("test.unloaded"))

    bus.on(f"test.{host}.load", load)
    bus.on(f"test.{host}.unload", unload)
    bus.emit(Message("test.ready"))
    Event().wait()
