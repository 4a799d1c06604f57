"""Ten times the input should cost no more than ten times the time, give or take a fifth."""

from datetime import datetime
from functools import partial

from ovos_context_plugin.language.syntax import synonyms
from ovos_context_plugin.language.text import Sentence
from ovos_context_plugin.matching.catalog import Catalog
from ovos_context_plugin.matching.declaration import intent_from
from ovos_context_plugin.reading.answers import read_answer
from ovos_context_plugin.reading.reply import Focus
from ovos_context_plugin.reading.slots import Slots, SlotSpec
from ovos_context_plugin.tools.harness.script import parse_script

from .measure import medians, report, timed

BOOKING = Slots([SlotSpec(kind, kind) for kind in ("number", "date", "time")], "en-US", {})


def register(count):
    catalog = Catalog()
    for n in range(count):
        lines = [f"(turn|switch) on [the] lamp{n} in {{room}}"]
        catalog.add(intent_from({"name": f"skill:i{n}", "templates": {"en-US": lines}}))
    catalog.sharing_words(["lamp"], "en-US", with_engines=False)


def read_values(count):
    synonyms([f"(town {n}|city {n})" for n in range(count)])


def read_script(count):
    parse_script("User: tea\nOVOS: Milk?\n" * (count // 2), "script")


def read_reply(count):
    words = ["really", "nice", "for", "two", "or", "at", "seven"] * count
    sentence = Sentence(" ".join([*words[: count - 1], "tomorrow"]))
    assert read_answer(sentence, BOOKING, Focus(asked="number"), datetime.now()).values


def main():
    for work, job, size in [
        ("Registering 1,000 intents", register, 1000),
        ("Reading 10,000 values", read_values, 10_000),
        ("Reading a test of 1,000 lines", read_script, 1000),
        ("Reading an answer of 500 words", read_reply, 500),
    ]:
        large, small = medians([partial(timed, partial(job, n)) for n in (size, size // 10)], 15)
        report(work, large, "a tenth of that", small, 12)


if __name__ == "__main__":
    main()
