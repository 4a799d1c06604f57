"""A phone book. Each user has their own, and picks from it by any part of a name."""

from ovos_bus_client.message import Message
from ovos_workshop.skills import OVOSSkill

from ovos_context_plugin import ContextMixin, Slot, intent_handler


def names(skill: "ContactsSkill", slots: dict) -> list[str]:
    return sorted(skill.get_attribute("contacts", {}))


WHO = [Slot("contact", prompt="ask_who", values=names)]
NEW = [Slot("name", prompt="ask_name", type="name"), Slot("phone", prompt="ask_phone", type="text")]


class ContactsSkill(ContextMixin, OVOSSkill):
    @intent_handler("add.intent", slots=NEW, confirm="check")
    def add(self, message: Message) -> None:
        new = {message.data["name"]: message.data["phone"]}
        self.update_attribute("contacts", lambda book: book | new, {})
        self.speak_dialog("saved")

    @intent_handler("look_up.intent", slots=WHO)
    def look_up(self, message: Message) -> None:
        name = message.data["contact"]
        self.speak_dialog("phone", {"name": name, "phone": self.get_attribute("contacts")[name]})

    @intent_handler("remove.intent", slots=WHO)
    def ask_to_remove(self, message: Message) -> None:
        who = {"name": message.data["contact"]}
        self.ask_user("really_remove", who, then=self.remove, type="yesno", keep=who)

    def remove(self, message: Message) -> None:
        if message.data["answer"]:
            name = message.data["name"]
            self.update_attribute("contacts", lambda book: {k: book[k] for k in book if k != name})
        self.speak_dialog("removed" if message.data["answer"] else "kept", message.data)
