"""The request that a follow-up builds on, taken apart into its values."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from ...language.follow_ups import follow_up_words
from ...language.lexicon import Cues
from ...language.places import is_known_place, is_place_slot
from ...language.text import Sentence, Span
from ...reading.amounts import Amount, plain_amounts
from ...reading.effects import Effect
from ...reading.slots import Slots


class Value(NamedTuple):
    """Words of a request that a follow-up may replace."""

    span: Span
    amount: Amount | None = None
    """None for free text."""


def values_in(
    sentence: Sentence, caught: Mapping[str, str], lang: str, now: datetime
) -> dict[str, Value]:
    """Its amounts, and the free text that slots `caught` beside them, each under a name."""
    amounts = plain_amounts(sentence, lang, now)
    values = {f"{each.kind}{at}": Value(each.span, each) for at, each in enumerate(amounts)}
    for name, span in sentence.placing(caught)[1].items():
        if not any(span.overlaps(each.span) for each in amounts):
            values[name] = Value(span)
    return values


def text_positions(values: Mapping[str, Value]) -> set[int]:
    """The words of those that are free text."""
    return {at for span, amount in values.values() if not amount for at in span.positions}


@dataclass
class Earlier:
    """A request, and the intent that it ran."""

    sentence: Sentence
    values: Mapping[str, Value]
    effect: Effect
    intent_name: str
    slots: Slots
    is_inviting: bool = False
    """Whether its author has said that a fragment may run it again, by ``follow_up=True``."""

    @cached_property
    def cues(self) -> Cues:
        """Its cue words."""
        return self.slots.lexicon.cues(self.sentence)

    @cached_property
    def texts(self) -> dict[str, str]:
        """Each value as it was said."""
        return {name: self.sentence.as_said(span) for name, (span, _) in self.values.items()}

    @property
    def is_about_a_level(self) -> bool:
        """Whether it sets, moves or asks for something like the volume."""
        has_level = follow_up_words(self.slots.lexicon).spans(self.sentence, "level", "unit")
        return bool(has_level) and self.effect not in (Effect.CREATES, Effect.ACTS)

    def is_place(self, name: str) -> bool:
        """Whether that value says where."""
        return is_place_slot(name) or is_known_place(self.texts[name])

    def led_span(self, name: str) -> Span:
        """Where that value is, with any preposition before it."""
        start, end = self.values[name].span
        return Span(start - ("link" in self.cues.at(start - 1)), end)

    def with_its_lead(self, name: str) -> str:
        """Those words: "in Paris"."""
        return self.sentence.as_said(self.led_span(name))

    @cached_property
    def amount_words(self) -> set[int]:
        """The positions of its amounts."""
        return {at for span, amount in self.values.values() if amount for at in span.positions}
