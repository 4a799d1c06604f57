"""Slots and replies without a skill or a bus."""

from datetime import datetime

from ovos_context_plugin.language.syntax import synonyms
from ovos_context_plugin.language.text import Sentence
from ovos_context_plugin.reading.listing import listing_of
from ovos_context_plugin.reading.reader import read_answer
from ovos_context_plugin.reading.slots import Slots, SlotSpec

NOW = datetime(2026, 3, 4, 13, 30)  # a Wednesday


def typed(name, kind):
    return SlotSpec(name, kind, True)


def slots_of(specs, lists, lang="en-US", templates=()):
    listings = {name: listing_of(synonyms(lines), lang) for name, lines in lists.items()}
    own_words = {word for line in templates for word in Sentence(line).words if "{" not in word}
    return Slots(specs, lang, listings, templates, own_words)


def answer(text, form, slots):
    return read_answer(Sentence(text), slots, form.focus, NOW)
