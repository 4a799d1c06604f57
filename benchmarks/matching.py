"""One gated "yes" among many gated intents, and one value among many listed ones."""

import random
import string
from datetime import datetime
from functools import partial

import hassil
from ovos_adapt.engine import IntentDeterminationEngine
from ovos_adapt.intent import IntentBuilder
from ovos_bus_client.message import Message
from ovos_bus_client.session import IntentContextManager
from ovos_utils.fakebus import FakeBus

from ovos_context_plugin.bridge.pipeline import ContextPipeline
from ovos_context_plugin.context.entry import Entry
from ovos_context_plugin.dialog.form import Form, Step
from ovos_context_plugin.dialog.replies import read_reply
from ovos_context_plugin.dialog.slots import Slots, SlotSpec
from ovos_context_plugin.language.text import Sentence
from ovos_context_plugin.matching.declaration import intent_from

from .measure import medians, report, timed


def ours(count):
    plugin = ContextPipeline(FakeBus())
    plugin.catalog.add_phrases("skill", "en-US", "yes", {"yes": "yes"})
    for n in range(count):
        gated = {"name": f"skill:i{n}", "required": ["yes"], "requires_context": [f"asked{n}"]}
        plugin.catalog.add(intent_from(gated))
    with plugin.tracker.editing("default") as conversation:
        conversation.write("skill:asked7", Entry(), 0)

    def match():
        message = Message("recognizer_loop:utterance", {"utterances": ["yes"]})
        for stage in plugin.match_high, plugin.match_medium, plugin.match_low:
            assert stage(["yes"], "en-US", message).match_type == "skill:i7"

    return match


def with_hassil(count):
    data = {
        f"i{n}": {"data": [{"sentences": ["yes"], "requires_context": {"asked": f"q{n}"}}]}
        for n in range(count)
    }
    intents = hassil.Intents.from_dict({"language": "en", "intents": data})

    def match():
        found = hassil.recognize_best("yes", intents, intent_context={"asked": "q7"})
        assert found.intent.name == "i7"

    return match


def with_adapt(count):
    engine, context = IntentDeterminationEngine(), IntentContextManager(timeout=3600)
    engine.register_entity("yes", "Yes")
    for n in range(count):
        engine.register_intent_parser(IntentBuilder(f"i{n}").require("Yes").require(f"Q{n}").build())
    context.inject_context({"key": "q", "match": "q", "data": [("q", "Q7")], "confidence": 1.0})

    def match():
        found = engine.determine_intent("yes", 100, include_tags=True, context_manager=context)
        assert max(found, key=lambda each: each["confidence"])["intent_type"] == "i7"

    return match


def answer_among(count):
    letters = random.Random(1)
    names = ["".join(letters.choices(string.ascii_lowercase, k=8)) for _ in range(count - 1)]
    spec = SlotSpec("town", values={"en-US": {name: name for name in [*names, "coimbra"]}})
    slots, form = Slots([spec], "en-US", {}), Form(step=Step.ASK, slot="town")

    def answer():
        for text in "I think it was Coimbra", "coimbre please":
            assert read_reply(Sentence(text), form, slots, datetime.now())[0].values

    return answer


def main():
    rivals = ours(1000), ours(10), with_hassil(1000), with_adapt(1000)
    many, few, by_hassil, by_adapt = medians([partial(timed, each) for each in rivals], 200)
    work = "A gated follow-up among 1,000 intents"
    report(work, many, "hassil", by_hassil, 0.1)
    report(work, many, "stock Adapt", by_adapt, 0.1)
    report(work, many, "among 10", few, 1.5)
    many, few = medians([partial(timed, answer_among(count)) for count in (10_000, 100)], 200)
    report("An answer among 10,000 listed values", many, "among 100", few, 3)


if __name__ == "__main__":
    main()
