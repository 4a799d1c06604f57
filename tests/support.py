"""Skills and helpers that several test modules use."""

from pathlib import Path

import pytest
from ovos_bus_client.session import Session
from ovos_workshop import decorators as stock
from ovos_workshop.intents import IntentBuilder
from ovos_workshop.skills import OVOSSkill

from ovos_context_plugin import ContextMixin

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "skills_examples"

HAS_SPEC = hasattr(Session, "set_intent_context")
alpha_only = pytest.mark.skipif(not HAS_SPEC, reason="needs a stack with OVOS-CONTEXT-1")
before_alpha = pytest.mark.skipif(HAS_SPEC, reason="about the stack before OVOS-CONTEXT-1")

YES_NO = {
    "yes.voc": "yes\nall right\nsure",
    "no.voc": "no",
    "yes.intent": "yes\nsure",
    "no.intent": "no",
}


def write_files(folder, files):
    """Names without a folder go in the English one."""
    (folder / "locale/en-US").mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        path = folder / "locale" / (name if "/" in name else f"en-US/{name}")
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


class Blank(ContextMixin, OVOSSkill):
    """Tests register its intents as they go. Each handler speaks its name and records its data."""

    def on(self, intent, action=None, **rules):
        name = intent.removesuffix(".intent") if isinstance(intent, str) else intent.name

        def handler(message):
            self.heard = message.data
            self.speak(name)
            if action:
                action(message)

        self.register_intent(intent, handler, **rules)


class StockBlank(OVOSSkill):
    on = Blank.on


class StockTea(OVOSSkill):
    """A tea dialog that knows nothing of this plugin. It reads the tea example's files."""

    def __init__(self, **kwargs):
        super().__init__(resources_dir=str(EXAMPLES / "tea"), **kwargs)

    @stock.intent_handler(IntentBuilder("order").require("tea").optionally("bring"))
    @stock.adds_context("AskedMilk")
    def order(self, message):
        self.speak_dialog("ask_milk")

    @stock.intent_handler(IntentBuilder("milk").require("yes").require("AskedMilk"))
    @stock.removes_context("AskedMilk")
    @stock.adds_context("AskedHoney")
    @stock.adds_context("Milk", "some milk")
    def milk(self, message):
        self.speak_dialog("ask_honey")

    @stock.intent_handler(IntentBuilder("no_milk").require("no").require("AskedMilk"))
    @stock.removes_context("AskedMilk")
    @stock.adds_context("AskedHoney")
    def no_milk(self, message):
        self.speak_dialog("ask_honey")

    @stock.intent_handler(
        IntentBuilder("honey").require("yes").require("AskedHoney").optionally("Milk")
    )
    @stock.removes_context("AskedHoney")
    @stock.removes_context("Milk")
    def honey(self, message):
        self.speak_dialog("milk_and_honey" if message.data.get("Milk") else "honey")

    @stock.intent_handler(
        IntentBuilder("plain").require("no").require("AskedHoney").optionally("Milk")
    )
    @stock.removes_context("AskedHoney")
    @stock.removes_context("Milk")
    def plain(self, message):
        self.speak_dialog("milk" if message.data.get("Milk") else "plain")


TEA_ENDINGS = {
    ("no", "all right then"): "Here is your tea with honey.",
    ("yes please", "no"): "Here is your tea with milk.",
    ("yes", "yes"): "Here is your tea with milk and honey.",
    ("no", "no thanks"): "Here is your tea, plain.",
}


def here(ovos, session_id=None):
    """A message from the conversation under test, for calls made outside a handler."""
    return ovos.message("test", session_id=session_id)


def learn_near_misses(ovos):
    ovos.get_ready()
    ovos.plugin.catalog.near.wait()


def talk(ovos, *utterances):
    turns = [ovos.say(each) for each in utterances]
    assert not any(turn.errors for turn in turns)
    return [turn.said for turn in turns]


def form_skill(load, *slots, files=None, **rules):
    """A skill whose "book" intent has the given slots. Each dialog speaks its own name."""
    dialogs = {f"{slot.prompt}.dialog": f"{slot.prompt}?" for slot in slots if slot.prompt}
    skill = load(Blank, {"book.intent": "book it", **dialogs, **(files or {})})
    skill.on("book.intent", slots=list(slots), **rules)
    return skill
