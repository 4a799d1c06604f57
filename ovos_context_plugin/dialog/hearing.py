"""Work out what a sentence says about an intent's slots."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from ..language.agreement import opening_answer
from ..language.text import Phrases, Sentence, Span
from .mentions import Mention, find_mentions
from .slots import ANY, Slots

_NEGATION_REACH = 1
"""How many words of meaning may part a negation from the value that it rejects."""


@dataclass(frozen=True, slots=True)
class Focus:
    """What is known before the sentence is heard."""

    asked: Sequence[str] = ()
    filled: Mapping[str, Any] = field(default_factory=dict)
    places: Mapping[str, Span] = field(default_factory=dict)
    """Where a template puts each slot."""


@dataclass
class Heard:
    values: dict[str, Any] = field(default_factory=dict)
    rejected: dict[str, Any] = field(default_factory=dict)
    named: list[str] = field(default_factory=list)
    """Slots that were spoken of but given no value: "change the size"."""
    answer: bool | None = None
    is_correction: bool = False
    places: dict[str, Span] = field(default_factory=dict)
    """Where each of `values` was said."""
    spans: list[Span] = field(default_factory=list)
    """Where all values were said, taken or not."""
    unexplained: list[int] = field(default_factory=list)
    """The positions of the words that mean something else."""
    small: list[int] = field(default_factory=list)
    """The positions of the other words left over: idle ones, and the intent's own."""
    doubtful: set[str] = field(default_factory=set)
    """Slots whose value an unexplained word could change: "the blue one", "an hour earlier"."""
    labelled: dict[str, Span] = field(default_factory=dict)
    """The values that their slot's name follows, with that name: "three people"."""


def hear(
    sentence: Sentence, slots: Slots, now: datetime, focus: Focus, taken: Collection[int] = ()
) -> Heard:
    """The listed and typed values in `sentence`, leaving the `taken` positions alone."""
    return _Hearing(sentence, slots, focus, taken).run(find_mentions(sentence, slots, now, taken))


class _Hearing:
    def __init__(
        self, sentence: Sentence, slots: Slots, focus: Focus, taken: Collection[int]
    ) -> None:
        self.sentence, self.slots, self.focus = sentence, slots, focus
        self.words, self.lexicon = sentence.words, slots.lexicon
        self.heard = Heard()
        self.explained = set(taken)
        self.idle = self.lexicon.idle_positions(self.words)
        self.corrections = self.lexicon.correction.positions(self.words)
        self.negations: set[int] = set()

    def run(self, mentions: list[Mention]) -> Heard:
        heard, words = self.heard, self.words
        self.explained.update(at for each in mentions for at in each.span.positions)
        labels = self.claim(self.slots.labels)
        waivers = self.claim(self.lexicon.indifferent)
        self.negations = self.lexicon.negation.positions(words) - self.explained
        if opening := opening_answer(words, self.lexicon):
            span, heard.answer = opening
            self.negations -= set(span.positions) - self.lone_no(span, mentions)
            self.explained.update(span.positions)
        for mention in self.without_false_alarms(mentions):
            self.assign(mention, labels)
        self.waive([span for span, _ in waivers], labels)
        heard.named = [name for _, name in labels if name not in heard.values | heard.rejected]
        heard.is_correction = bool(self.corrections) or heard.answer is False
        self.explained |= self.corrections | self.lexicon.polite.positions(words)
        rest = [at for at in range(len(words)) if at not in self.explained]
        heard.unexplained = [
            at for at in rest if at not in self.idle and words[at] not in self.slots.own_words
        ]
        heard.small = [at for at in rest if at not in heard.unexplained]
        return heard

    def claim(self, phrases: Phrases[str]) -> list[tuple[Span, str]]:
        found = list(phrases.find(self.words, self.explained))
        self.explained.update(at for span, _ in found for at in span.positions)
        return found

    def lone_no(self, answer: Span, mentions: list[Mention]) -> set[int]:
        """The "no" of "no ham" rejects it. In "no, ham", or after another topping, it corrects."""
        for mention in mentions:
            if mention.span.start == answer.end and not self.sentence.pause_before(answer.end):
                filled = self.focus.filled
                if all(filled.get(name, v) == v for name, v in mention.meanings.items()):
                    return {answer.end - 1}
        return set()

    def without_false_alarms(self, mentions: list[Mention]) -> list[Mention]:
        def is_false(mention: Mention) -> bool:
            others = [each for each in mentions if each is not mention]
            return any(
                other.span.end == mention.span.start
                or (not other.is_weak and other.meanings.keys() & mention.meanings.keys())
                or mention.meanings.keys() <= self.focus.filled.keys()
                for other in others
            )

        return [each for each in mentions if not (each.is_weak and is_false(each))]

    def wanted(self, span: Span, labels: list[tuple[Span, str]]) -> list[str]:
        """The slots that a value in this place is likeliest to be for, the likeliest first."""
        names = [name for name, place in self.focus.places.items() if span.start in place.positions]
        names += [name for place, name in labels if place.start == span.end]  # "two adults"
        names += self.slots.cues.get(self.words[span.start - 1], []) if span.start else []
        if span.start - 1 in self.idle:  # "change the adults to two"
            names += [name for place, name in labels if place.end == span.start - 1]
        if self.heard.answer is False and self.corrections:  # "no, make it two"
            names += reversed(list(self.focus.filled))
        return [*names, *self.focus.asked]

    def assign(self, mention: Mention, labels: list[tuple[Span, str]]) -> None:
        heard, span, wanted = self.heard, mention.span, self.wanted(mention.span, labels)
        names = [
            name for name in mention.meanings if name in wanted or name not in mention.needs_cue
        ]
        if not names:
            self.explained.difference_update(span.positions)
            return
        corrects = self.corrects(span)
        name = min(
            names,
            key=lambda name: (
                (name in heard.values) != corrects,
                wanted.index(name) if name in wanted else len(wanted),
                name in self.focus.filled,
            ),
        )
        if self.is_negated(span, name):
            heard.rejected[name] = mention.meanings[name]
        elif name not in heard.values or corrects:
            heard.values[name], heard.places[name] = mention.meanings[name], span
            if mention.is_weak or mention.is_offset:
                heard.doubtful.add(name)
            if mention.is_offset and name in self.focus.filled:
                # The parsers take "a day earlier" for yesterday.
                self.explained -= self.lexicon.shift.positions(self.words) & {span.end - 1}
            for place, label in labels:
                if (label, place.start) == (name, span.end):
                    heard.labelled[name] = Span(span.start, place.end)
        heard.spans.append(span)

    def is_negated(self, span: Span, name: str) -> bool:
        """Look back through the clause to a negation: "I don't want to sit at the bar"."""
        at, clause = span.start - 1, self.sentence.clause(span.start)
        earlier = {each.end - 1: each.start for each in self.heard.spans}
        passed = 0
        while at >= clause.start and at not in self.negations:
            if at in earlier and at < span.start - 1 and name in self.heard.rejected:
                at = earlier[at]  # "not ham or olives"
            elif (
                at in earlier
                or at in self.corrections
                or (at not in self.idle and (passed := passed + 1) > _NEGATION_REACH)
            ):
                return False
            at -= 1
        # Between two values of one slot, "small no large", a bare no is a change of mind.
        if at < clause.start or (
            self.words[at : at + 1] in self.lexicon.no and self.follows(at, name)
        ):
            return False
        while at in self.negations:
            self.explained.add(at)
            at -= 1
        return True

    def follows(self, at: int, name: str) -> bool:
        return name in self.heard.values and self.heard.spans[-1].end <= at

    def corrects(self, span: Span) -> bool:
        """Whether a second value replaces the first, as it does not in "ham or olives"."""
        between = range(self.heard.spans[-1].end, span.start) if self.heard.spans else ()
        turns = self.corrections | self.lexicon.no.positions(self.words)
        self.explained.update(turns.intersection(between))
        return not turns.isdisjoint(between)

    def waive(self, waivers: list[Span], labels: list[tuple[Span, str]]) -> None:
        """A waiver covers the slots named in its clause, or else the ones asked for."""
        waived: list[str] = []
        for span in waivers:
            clause = self.sentence.clause(span.start)
            named = [name for place, name in labels if place.start in clause.positions]
            waived += [name for name in named if name not in self.heard.values] or self.asked()
        values = {at for span in self.heard.spans for at in span.positions}
        fillers = self.explained | self.lexicon.polite.positions(self.words)
        for span, _ in self.lexicon.any.find(self.words):
            if self.explained.issuperset(span.positions):
                continue
            clause = self.sentence.clause(span.start)
            named = [name for place, name in labels if span.start < place.start <= span.end]
            # "Any of them will do" waives; "any Thai?" and "are there any others?" do not.
            opens = fillers.issuperset(range(clause.start, span.start))
            is_alone = set(clause.positions) - set(span.positions) <= self.idle | self.explained
            is_general = (opens or (is_alone and span.end == clause.end)) and values.isdisjoint(
                clause.positions
            )
            if named := named or (self.asked() if is_general else []):
                waived += named
                self.explained.update(span.positions)
        if self.heard.answer is False and not (self.heard.spans or self.corrections):
            waived += [name for name in self.asked() if name not in self.focus.filled]  # "No."
        for name in waived:
            if self.slots.specs[name].allow_any:
                self.heard.values.setdefault(name, ANY)

    def asked(self) -> list[str]:
        is_answered = any(name in self.heard.values for name in self.focus.asked)
        return [] if is_answered else list(self.focus.asked)
