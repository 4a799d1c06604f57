"""The request that a follow-up builds on, taken apart into its values and what it is about."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from ...language.follow_ups import VERBS, follow_up_words, name_words
from ...language.lexicon import Cues, any_of, lexicon
from ...language.places import is_known_place, is_place_slot
from ...language.text import Sentence, Span, stretches
from ...reading.amounts import Amount, plain_amounts
from ...reading.effects import Effect
from ...reading.slots import Slots

_MOST_THINGS = 4
_BEFORE_A_THING = any_of("article", "determiner")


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

    def with_its_lead(self, name: str) -> str:
        """That value with any preposition before it: "in Paris"."""
        start, end = self.values[name].span
        return self.sentence.as_said(Span(start - ("link" in self.cues.at(start - 1)), end))

    @cached_property
    def things(self) -> list[str]:
        """What "it" may stand for, the likeliest first: "the pasta timer"."""
        nouns = [(self._article_of(span), self.sentence.as_said(span)) for span in self._nouns()]
        if self.effect is Effect.CREATES:
            name = name_words(self.intent_name.partition(":")[2])
            verbs = follow_up_words(lexicon("en-US")).positions(name, *VERBS)
            named = [("", word) for at, word in enumerate(name.words) if at not in verbs]
            # "Wake me at seven" names no alarm, but its intent does.
            nouns = [each for each in nouns if each[0]]
            said = {word for _, noun in nouns for word in Sentence(noun).words}
            nouns += [each for each in named if each[1] not in said]
        definite = (each for noun in nouns for each in self._definite(*noun))
        return list(dict.fromkeys([*definite, *(noun for _, noun in nouns)]))

    def _nouns(self) -> list[Span]:
        """Each run of telling words that has one of the intent's own, and then its words alone."""
        sentence, texts = self.sentence, text_positions(self.values)
        others = follow_up_words(self.slots.lexicon).positions(sentence, *VERBS, "step")
        others |= self._amount_words | self.cues.positions("idle")
        telling = [at for at in range(len(sentence.words)) if at not in others]
        heads = [at for at in telling if sentence.words[at] in self.slots.own_words]
        if self.effect is Effect.CREATES:  # "remind me to feed the cat" makes no cat
            heads = [at for at in heads if at not in texts]
        else:
            heads = sorted({*heads, *texts.intersection(telling)})
        runs = [run for run in stretches(telling) if any(at in run.positions for at in heads)]
        # "The current volume" is the volume, but "the pasta timer" is not just any timer.
        own = (run for run in runs if all(at in heads and at not in texts for at in run.positions))
        singles = (Span(at, at + 1) for run in own for at in reversed(run.positions))
        return list(dict.fromkeys([*runs, *singles]))[:_MOST_THINGS]

    @cached_property
    def _amount_words(self) -> set[int]:
        return {at for span, amount in self.values.values() if amount for at in span.positions}

    def _article_of(self, noun: Span) -> str:
        """It may stand before other words: "*a* ten minute timer"."""
        at = noun.start - 1
        while at in self._amount_words or (at >= 0 and "idle" not in self.cues.of[at]):
            at -= 1
        return self.sentence.words[at] if self.cues.at(at) & _BEFORE_A_THING else ""

    def _definite(self, article: str, noun: str) -> Iterator[str]:
        if "determiner" in self.slots.lexicon.cues_of((article,)):
            yield f"{article} {noun}"
        for each in follow_up_words(self.slots.lexicon).definite(article):
            yield f"{each} {noun}"
