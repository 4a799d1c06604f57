"""Remembers who is being discussed, and shares their home town with other skills."""

from typing import NamedTuple

from ovos_bus_client.message import Message
from ovos_workshop.skills import OVOSSkill

from ovos_context_plugin import ContextMixin, intent_handler


class Person(NamedTuple):
    name: str
    work: str
    place: str


PEOPLE = (
    Person("Ada Lovelace", "a mathematician", "London"),
    Person("Marie Curie", "a physicist and chemist", "Warsaw"),
    Person("Fernando Pessoa", "a poet", "Lisbon"),
)


class PeopleSkill(ContextMixin, OVOSSkill):
    @intent_handler("who_is.intent")
    def who_is(self, message: Message) -> None:
        if person := self.look_up(message):
            self.speak_dialog("is", person._asdict())

    @intent_handler("where_from.intent")
    def where_from(self, message: Message) -> None:
        if person := self.look_up(message):
            self.speak_dialog("is_from", person._asdict())
            self.set_cross_skill_context("place", person.place)

    def look_up(self, message: Message) -> Person | None:
        words = set(message.data.get("person", "").lower().split())
        for person in PEOPLE:
            if words and words <= set(person.name.lower().split()):
                self.set_context("person", person.name)
                return person
        self.remove_context("person")
        self.speak_dialog("unknown")
        return None
