"""A follow-up as it was said, and a whole sentence made of it."""

from collections.abc import Mapping
from datetime import datetime
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from ...language.follow_ups import VERBS, Kind, follow_up_words
from ...language.lexicon import Cues, any_of, lexicon
from ...language.text import Sentence, Span, stretches
from ...reading.openings import WRAPPING, read_opening

_LEAD_IN = WRAPPING | any_of("connector", "no", "correction", "yes", "approval")
_OPENERS = any_of("filler", "okay", "connector", "no", "correction", "yes", "courtesy")
_HOLDING_BACK = any_of("negation", "unsure", "hesitation", "hedge", "later", "refusal")


class Way(Enum):
    """How a sentence was made, which says where it may go. The value is for ``/why``."""

    REPEATED = "it asks for the last request again"
    REPLACED = "it gives the last request other values"
    EXTENDED = "it gives the last request a value that it lacked"
    SWAPPED = "it changes some words of the last request"
    POINTED = "it points at a value of the last request"
    COMPLETED = "it speaks of what the last request was about"
    REPHRASED = "it asks to hear the answer again, in words that no skill lists"
    CHANGED = "it corrects what the last request made"
    ADDED = "it asks for one more thing, of another kind"


class Rewrite(NamedTuple):
    """A whole sentence."""

    text: str
    way: Way
    values: tuple[str, ...] = ()
    """The only phrases in it that a slot may catch, besides amounts."""


class Said:
    """The parts of a follow-up that do not depend on the request."""

    def __init__(self, sentence: Sentence, lang: str, now: datetime) -> None:
        self.sentence, self.lang, self.now = sentence, lang, now
        self.lexicon = lexicon(lang)
        self.cues, self.words = self.lexicon.cues(sentence), follow_up_words(self.lexicon)
        self.opening = read_opening(self.cues, self.lexicon)

    def has(self, kind: Kind) -> bool:
        """Whether it has a phrase of that kind."""
        return bool(self.words.spans(self.sentence, kind))

    @property
    def only_asks_again(self) -> bool:
        """Whether it is no more than "again", "another one" or "a bit more"."""
        asking = self.words.positions(self.sentence, "again", "another", "more")
        known = asking | self.words.positions(self.sentence, "degree", "next", "also")
        known |= self.cues.positions(*WRAPPING, "connector")
        remark = self.words.positions(self.sentence, "remark")  # "noch eins"
        is_idiom = "farewell" in self.cues.said or asking == remark  # "one more thing"
        return bool(asking) and len(known) == len(self.cues.of) and not is_idiom

    @property
    def is_an_order(self) -> bool:
        """Whether it opens with a known verb. "I might cancel it" and "more like it" do not."""
        cues, words = self.clause, self.clause.sentence.words
        verbs = self.words.positions(cues.sentence, *VERBS, "step")
        verbs |= cues.positions("cancel", "change")
        start = 0
        while "wish" in cues.at(start) or (start and "link" in cues.at(start)):  # "I want to"
            start += 1
        is_attached = any(word.endswith(tuple(self.words.attached)) for word in words[:1])
        # In German and Dutch, "can you" sends the verb to the end.
        is_asked = self.cues.at(0) >= {"proposal", "polite"} and len(words) - 1 in verbs
        return start in verbs or is_attached or is_asked

    @property
    def is_remark(self) -> bool:
        """Whether it is a turn of phrase that only seems to point at something: "look it up"."""
        return "pronoun" in self.clause.said and self.words.is_only(
            self.clause.sentence.raw, "remark"
        )

    @property
    def holds_back(self) -> bool:
        """Whether it denies, doubts or only remarks: "don't cancel it", "that's louder"."""
        after = self.cues.of[self.opening.end :]
        first = next((at for at, own in enumerate(self.cues.of) if not own & _OPENERS), 0)
        has_subject = self.lexicon.points(self.sentence.words[first])
        return has_subject or any(own & _HOLDING_BACK for own in after)

    @cached_property
    def core(self) -> Span | None:
        """What follows its opening, less "please" and "there". Only "when?" needs no opening."""
        cues, there = self.cues.of, self.words.positions(self.sentence, "there")
        is_bare_question = len(cues) == 1 and "question" in cues[0] and "repeat" not in cues[0]
        after = range(self.opening.end, len(cues)) if self.opening.end or is_bare_question else ()
        kept = [at for at in after if not cues[at] & WRAPPING and at not in there]
        return Span(kept[0], kept[-1] + 1) if kept else None

    @cached_property
    def clause(self) -> Cues:
        """The follow-up as a sentence of its own: without "and", "a bit", "again" and "please"."""
        sentence, cues = self.sentence, self.cues
        start = 0
        while cues.at(start) & _LEAD_IN:
            start += 1
        end = cues.without_courtesy(Span(0, len(cues.of))).end
        dropped = self.words.positions(sentence, "again")
        if step := self.words.positions(sentence, "step"):  # which may be "plus fort"
            dropped |= self.words.positions(sentence, "degree", "more") - step
        kept = stretches(set(range(start, end)) - dropped)
        return self.lexicon.cues(Sentence(" ".join(map(sentence.as_said, kept))))


def unled(span: Span, cues: Cues) -> Span:
    """Without the preposition that an amount may open with: "*for* five minutes"."""
    is_led = len(span.positions) > 1 and "link" in cues.of[span.start]
    return Span(span.start + is_led, span.end)


def spliced(sentence: Sentence, changes: Mapping[Span, str], within: Span | None = None) -> str:
    """The sentence, or that part of it, with other words in those places."""
    at, end = within or Span(0, len(sentence.words))
    parts: list[str] = []
    for span, text in sorted(changes.items()):
        parts += [sentence.as_said(Span(at, span.start)), text]
        at = span.end
    return " ".join(filter(None, [*parts, sentence.as_said(Span(at, end))]))
