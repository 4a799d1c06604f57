"""What an intent's slots are, and the words that fill them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from typing import Any

from ..language.lexicon import lexicon
from ..language.listing import Listing
from ..language.quantities import KINDS
from ..language.syntax import sample
from ..language.text import Phrases, Sentence, closest_language

TYPES = (*KINDS, "yesno")
ANY = "any"
"""The value of a slot whose choice the user waived."""

_SAMPLES_A_LINE = 100


@dataclass(frozen=True)
class SlotSpec:
    """A slot as the plugin knows it."""

    name: str
    type: str | None = None
    is_required: bool = False
    needs_confirming: bool = False
    allow_any: bool = False
    values: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """By language: what can be said, and the value that it stands for."""
    labels: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By language: what users call the slot itself."""


class Slots:
    """One intent's slots in one language."""

    def __init__(
        self,
        specs: Iterable[SlotSpec],
        lang: str,
        vocabulary: Mapping[str, Mapping[str, str]],
        templates: Sequence[str] = (),
        own_words: Collection[str] = (),
    ) -> None:
        self.specs = {spec.name: spec for spec in specs}
        self.lang = lang
        self.lexicon = lexicon(lang)
        self.own_words = own_words
        """The words of the intent itself, which tell nothing new."""
        self.cues = _cues(templates)
        """For each word that stands before a slot in a template, those slots: "from {origin}"."""
        self.trailing = trailing_slots(templates)
        self.listings: dict[str, Listing] = {}
        labels: dict[str, str] = {}
        for name, spec in self.specs.items():
            listed = spec.values.get(closest_language(lang, spec.values) or "", {})
            if values := {**vocabulary.get(name, {}), **listed}:
                self.listings[name] = Listing(values)
            called = spec.labels.get(closest_language(lang, spec.labels) or "", ())
            labels |= dict.fromkeys([name.replace("_", " "), *called], name)
        self.labels = Phrases(labels)
        self.free = [name for name in self.of_type(None) if name not in self.listings]
        """The slots that take free text."""

    def of_type(self, type_: str | None) -> list[str]:
        return [name for name, spec in self.specs.items() if spec.type == type_]


def as_json(value: Any) -> Any:
    """A slot's day or time in ISO form, and its duration in seconds."""
    if isinstance(value, date | time):
        return value.isoformat()
    return value.total_seconds() if isinstance(value, timedelta) else value


def trailing_slots(templates: Iterable[str]) -> set[str]:
    """The slots that come right after another, ``{place} {day}``, where only a list can divide."""
    sentences = (each for line in templates for each in sample(line, _SAMPLES_A_LINE))
    return {name for each in sentences for name in re.findall(r"(?<=\} )\{([^}]+)\}", each)}


def _cues(templates: Iterable[str]) -> dict[str, list[str]]:
    cues: dict[str, list[str]] = defaultdict(list)
    for line in templates:
        for sentence in sample(line, _SAMPLES_A_LINE):
            for before, name in re.findall(r"([^\s{}]+) \{([^}]+)\}", sentence):
                for word in Sentence(before).words[-1:]:
                    if name not in cues[word]:
                        cues[word].append(name)
    return dict(cues)
