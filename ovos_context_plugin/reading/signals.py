"""Propose what each clause does: agree, refuse, hold back, ask, or say something else."""

from collections.abc import Collection, Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from ..language.lexicon import BEFORE_A_NOUN, Cues, CueSet, any_of
from ..language.text import Span
from .clauses import STANCE, Clause, Mood


class Kind(Enum):
    """What a few words do. The value is how ``/why`` puts it."""

    YES = "a yes"
    PRAISE = "praise"
    CONTENT = "a yes, or a polite no"
    """It approves of a read-back, but it is also a polite way to turn an offer down."""
    OKAY = "an okay"
    NO = "a no"
    DISLIKE = "a refusal of something"
    """It refuses, but after a yes it may be about something else: "I don't want sugar"."""
    QUALM = "a qualm"
    """It refuses nothing, and yet no yes stands beside it."""
    RETRACTION = "a change of mind"
    QUESTION = "a question"
    GO_ON = "a request to go on"
    """Words of the user's own that point back at the offer: "book it", "I want to go"."""
    RIDER = "an added wish"
    OTHER = "other words"


class Signal(NamedTuple):
    """A few words, and what they do."""

    kind: Kind
    span: Span


_LONGEST_SUBJECT = 6
_QUALMS = any_of("contrast", "alternative", "hedge", "unsure", "cancel", "exclusion", "fallback")
_DENIALS = any_of("no", "negation", "refusal", "later")
_RETRACTIONS = any_of("correction", "hesitation")
_SIGNALLING = STANCE | _QUALMS | _DENIALS | _RETRACTIONS | any_of("change", "farewell")
_AROUND_LONE_YES = any_of("lone_yes", "courtesy", "filler")
_PRAISING = any_of("approval", "consent")
_OBJECTS = BEFORE_A_NOUN | any_of("pronoun", "grammar")


def propose_acts(cues: Cues, clauses: Sequence[Clause], known: Collection[int]) -> list[Signal]:
    """`known` are the words without a cue that have a meaning: values, and the intent's own."""
    if "lone_yes" in cues.said and all(each & _AROUND_LONE_YES for each in cues.of):
        return [Signal(Kind.YES, Span(0, len(cues.of)))]
    signals: list[Signal] = []
    starts = {span.start: span for span, own in cues.phrases if own & _SIGNALLING}
    for clause in clauses:
        phrases = [starts[at] for at in clause.positions if at in starts]
        if clause.mood is Mood.STATEMENT:
            signals += _Statement(cues, clause, known).signals(phrases)
        else:
            signals += _in_question(cues, clause, phrases)
    return signals


def _in_question(cues: Cues, clause: Clause, phrases: list[Span]) -> Iterator[Signal]:
    """A question agrees to nothing, but it can hold a yes back: "is there a cheaper one"."""
    for span in phrases:
        own = cues.of[span.start]
        has_no_noun = span.end == clause.end or cues.of[span.end]  # unlike "is there no lift"
        is_denial = has_no_noun and not own.isdisjoint(("no", "negation", "cancel"))
        if is_denial or not own.isdisjoint(("alternative", "later", "refusal")):
            yield Signal(Kind.QUALM, span)
        elif "change" in own and clause.mood is Mood.PROPOSAL:
            yield Signal(Kind.RIDER, span)
        elif "consent" in own and _is_polite_form(cues, clause, span):
            yield Signal(Kind.YES, span)
    yield Signal(Kind.QUESTION, Span(clause.start, clause.end))


def _is_polite_form(cues: Cues, clause: Clause, consent: Span) -> bool:
    """Whether the question is a request for just that: "could you do so, please?"."""
    others = cues.of[clause.start : consent.start] + cues.of[consent.end : clause.end]
    return "proposal" in cues.of[clause.start] and all("polite" in each for each in others)


class _Statement:
    """A cue word counts for most before the first unknown word: "no" in "play no woman" doesn't."""

    def __init__(self, cues: Cues, clause: Clause, known: Collection[int]) -> None:
        self.cues, self.clause = cues, clause
        self.unknown = [
            at
            for at in clause.positions
            if not cues.of[at] and at not in known and cues.sentence.words[at][0].isalnum()
        ]
        self.first_unknown = self.unknown[0] if self.unknown else clause.end
        self.said: CueSet = frozenset().union(*cues.of[clause.start : clause.end])

    def signals(self, phrases: list[Span]) -> Iterator[Signal]:
        is_negated = False
        for span in phrases:
            own = self.cues.of[span.start]
            if kind := self._negated(own) if is_negated else self._plain(span, own):
                yield Signal(kind, span)
            if own & _RETRACTIONS or "no" in own:
                is_negated = False
            elif "negation" in own or "exclusion" in own:
                is_negated = True
        if self.unknown:
            yield Signal(self._own_words(), Span(self.first_unknown, self.clause.end))

    def _negated(self, own: CueSet) -> Kind | None:
        """After a "not", which has signalled for itself, praise is none and a fault is denied."""
        if "no" in own or "later" in own:
            return Kind.DISLIKE if self.unknown else Kind.NO
        if "refusal" in own or own & _RETRACTIONS:
            return Kind.RETRACTION
        return None if own & STANCE else Kind.QUALM

    def _plain(self, span: Span, own: CueSet) -> Kind | None:
        if "negation" in own and "no" not in own:
            return self._negation(span)
        if own & _DENIALS:
            return self._refusal(span, own)
        if own & STANCE:
            return self._agreement(span, own)
        if own & _QUALMS:
            return Kind.QUALM
        if own & _RETRACTIONS:
            return Kind.RETRACTION
        if "farewell" in own:
            return Kind.OTHER
        rest = self.cues.of[span.end : min(span.end + 3, self.clause.end)]
        is_idiom = all("pronoun" in each or "polite" in each for each in rest)  # "yes, add it"
        return None if is_idiom else Kind.RIDER  # "change the size"

    def _negation(self, span: Span) -> Kind:
        """It refuses in "not now" and "I don't want tea", but not in "the lamp isn't on"."""
        if "cancel" in self.cues.at(span.end):  # "don't stop"
            return Kind.QUALM
        if not self.unknown:
            return Kind.NO
        is_opening = span.start < self.first_unknown and (
            span.start == self.clause.start or len(self.unknown) < 2 or "wish" in self.said
        )
        is_closing = span.end == self.clause.end and len(self.unknown) < 3  # "den Tisch nicht"
        return Kind.DISLIKE if is_opening or is_closing else Kind.QUALM

    def _refusal(self, span: Span, own: CueSet) -> Kind:
        if self.first_unknown < span.start and span.end < self.clause.end:
            return Kind.QUALM
        has_object = self.unknown and ("no" not in own or span.end == self.first_unknown)
        is_quoted = "speech" in self.cues.at(span.start - 1)
        return Kind.DISLIKE if has_object or is_quoted else Kind.NO

    def _agreement(self, span: Span, own: CueSet) -> Kind | None:
        if self.first_unknown < span.start:  # "hell yes", but not "I almost said yes"
            is_closing = "yes" in own and span.end == self.clause.end and len(self.unknown) < 2
            return Kind.YES if is_closing and "speech" not in self.said else None
        if "yes" in own:  # "I said yes to my wife" is only a report
            is_reported = self.unknown and "speech" in self.cues.at(span.start - 1)
            return Kind.OKAY if is_reported else Kind.YES
        if any(
            "only" in self.cues.of[at] and "determiner" in self.cues.at(at + 1)
            for at in range(max(self.clause.start, span.start - _LONGEST_SUBJECT), span.start)
        ):
            return Kind.QUALM  # "only the size is right"
        # "Accept the call" and "cool down" have an object, and "to confirm" is no consent either.
        following = self.cues.at(span.end)
        is_article = "determiner" in following and "pronoun" not in following
        is_noun = span.end == self.first_unknown and self._own_words() is not Kind.GO_ON
        has_object = self.unknown and (is_noun or is_article)
        if has_object or "okay" in own or "to" in self.cues.at(span.start - 1):
            return Kind.OKAY
        if "consent" in own:
            return Kind.YES
        return Kind.CONTENT if "content" in own else Kind.PRAISE

    def _own_words(self) -> Kind:
        """What the words that no table knows are doing there."""
        cues, lead = self.cues, self.first_unknown - 1
        while lead > self.clause.start and cues.of[lead] & BEFORE_A_NOUN:
            lead -= 1
        before = cues.of[lead] if lead >= self.clause.start else frozenset()
        if "link" in before and "to" not in before and "consent" not in cues.at(lead - 1):
            return Kind.RIDER  # "yes, with figs"
        points_back = len(self.unknown) < 3 and any(
            "pronoun" in cues.at(at + 1) for at in self.unknown
        )
        wants_to = "wish" in self.said and any(
            "to" in each for each in cues.of[self.clause.start : lead + 1]
        )
        if points_back or wants_to:
            return Kind.GO_ON
        is_verb = (
            not before.isdisjoint(("courtesy", "grammar"))
            or cues.at(self.first_unknown + 1) & _OBJECTS
        )
        is_wanted = "wish" in before or ("and" in before and "consent" not in cues.at(lead - 1))
        return Kind.OTHER if (is_verb or self.said & _PRAISING) and not is_wanted else Kind.RIDER
