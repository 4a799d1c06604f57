"""The words around a mention, as the rules that weigh it need to see them."""

from ..language.lexicon import Cue, CueSet
from .reply import Focus, Wanted
from .slots import Slots
from .tagging import Tags

_LONGEST_LOOK = 12
"""No rule looks further than this many words, so that the cost stays linear."""


class Scene:
    """One clause, with what the form already knows."""

    __slots__ = ("clause", "cues", "focus", "following", "said", "slots", "tags", "words")

    def __init__(self, number: int, tags: Tags, slots: Slots, focus: Focus) -> None:
        self.clause = clause = tags.clauses[number]
        self.following = tags.clauses[number + 1] if number + 1 < len(tags.clauses) else None
        self.tags, self.slots, self.focus = tags, slots, focus
        self.cues, self.words = tags.cues, tags.cues.sentence.words
        self.said: set[Cue] = set().union(*tags.cues.of[clause.start : clause.end])
        """The cues in this clause."""

    @property
    def is_correcting(self) -> bool:
        """Whether the reply is about what the form holds."""
        return self.focus.wanted is Wanted.APPROVAL or self.focus.is_corrected_by(self.cues)

    def at(self, position: int) -> CueSet:
        """The cues of a word; none outside the clause."""
        is_inside = self.clause.start <= position < self.clause.end
        return self.cues.of[position] if is_inside else frozenset()

    def before(self, position: int, reach: int = _LONGEST_LOOK) -> range:
        """The words that lead up to `position` in the clause, the nearest first."""
        return range(position - 1, max(self.clause.start, position - reach) - 1, -1)

    def after(self, position: int) -> range:
        """The words of the clause from `position` on."""
        return range(position, min(self.clause.end, position + _LONGEST_LOOK))

    def around(self, start: int, end: int) -> list[int]:
        """The clause's other words."""
        return [*self.before(start), *self.after(end)]

    def is_unknown(self, position: int) -> bool:
        """Whether the clause has a word here that means nothing to the reader."""
        return (
            self.clause.start <= position < self.clause.end
            and not self.cues.of[position]
            and position not in self.tags.value_at
            and not self.is_on_topic(position)
        )

    def is_on_topic(self, position: int) -> bool:
        """Whether the word names a slot, or is a telling one of the intent's own."""
        is_own = self.words[position] in self.slots.own_words and not self.cues.of[position]
        return is_own or position in self.tags.label_at

    def is_alone(self, start: int, end: int) -> bool:
        """Whether the clause has nothing but cue words beside these."""
        return all(self.cues.of[at] for at in self.around(start, end))
