"""Divide a sentence into clauses, by its cue words as well as by its punctuation.

Many recognisers write no punctuation, so no rule may depend on it alone.
"""

from enum import Enum
from itertools import pairwise
from typing import NamedTuple

from ..language.lexicon import Cues, CueSet, any_of
from ..language.text import Span

STANCE = any_of("yes", "consent", "okay", "approval", "content", "no")
_PLAIN_YES = any_of("yes", "consent")
_OPENERS = any_of("inquiry", "question", "proposal", "auxiliary", "contrast", "wish")


class Mood(Enum):
    """Whether a clause tells or asks, and what it asks for."""

    STATEMENT = "statement"
    PROPOSAL = "proposal"
    """It asks, but in order to choose: "can I have ham", "Friday?"."""
    QUESTION = "question"
    INQUIRY = "inquiry"
    """A question that can only be after a fact: "how much is ham"."""


ASKING = (Mood.QUESTION, Mood.INQUIRY)


class Clause(NamedTuple):
    """The words from `start` up to, not including, `end`, which share a mood."""

    start: int
    end: int
    mood: Mood

    @property
    def positions(self) -> range:
        """The index in the sentence of each of its words."""
        return range(self.start, self.end)


def find_clauses(cues: Cues) -> list[Clause]:
    """The clauses in order. Together they hold every word."""
    length, marks = len(cues.of), cues.sentence.marks
    if cues.said.isdisjoint(_OPENERS) and not marks:
        return [Clause(0, length, Mood.STATEMENT)]
    openers = {span.start: (span, each) for span, each in cues.phrases if each & _OPENERS}
    moods: dict[int, Mood] = {}
    mood = Mood.STATEMENT
    for at in sorted({0, *marks, *openers} - {length}):
        if at == 0 or at in marks:
            mood = moods[at] = Mood.STATEMENT
        if at in openers and (opened := _opened(cues, *openers[at], mood, at in moods)):
            mood = moods[at] = opened
    clauses = [Clause(start, end, moods[start]) for start, end in pairwise([*moods, length])]
    return [_with_its_mark(each, cues) for each in clauses]


def _opened(cues: Cues, span: Span, own: CueSet, mood: Mood, is_first: bool) -> Mood | None:
    """The mood of the clause that this phrase opens, if it opens one."""
    before = cues.at(span.start - 1)
    if "inquiry" in own:
        return Mood.INQUIRY
    if "contrast" in own:
        return Mood.STATEMENT
    if "wish" in own:  # "I want" opens one, but not in "I don't think I want"
        is_denied = "wish" in before and "negation" in cues.at(span.start - 2)
        return Mood.STATEMENT if span.end - span.start > 1 and not is_denied else None
    if mood in (Mood.QUESTION, Mood.INQUIRY) or "indifferent" in before:  # "I don't mind which"
        return None
    if "question" in own:
        return Mood.QUESTION
    if "proposal" in own:
        return Mood.PROPOSAL if span.end - span.start > 1 else None
    is_inverted = (is_first or before & STANCE) and "approval" not in cues.at(span.end)
    return Mood.QUESTION if is_inverted else None


def _with_its_mark(clause: Clause, cues: Cues) -> Clause:
    """A question mark makes a statement a proposal, "sure?" too, but not "yes, why not?"."""
    is_asked = clause.mood is Mood.STATEMENT and "?" in cues.sentence.marks.get(clause.end, "")
    opening = cues.at(clause.start)
    is_answer = "no" in opening or (opening & _PLAIN_YES and clause.end - clause.start > 1)
    return clause._replace(mood=Mood.PROPOSAL) if is_asked and not is_answer else clause
