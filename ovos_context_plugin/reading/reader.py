"""Take one sentence through the reader's three steps, against one intent's slots."""

from collections.abc import Collection
from datetime import datetime

from ..language.lexicon import CueSet, any_of
from ..language.text import Sentence, Span
from .free_text import as_name, trimmed
from .proposing import propose
from .reply import Focus
from .resolving import Resolution, resolve
from .slots import Slots
from .tagging import tag
from .waivers import waive

STEERING = any_of("correction", "change", "from", "to", "people")
"""Words that are used up in placing a value."""
LEADING = any_of("link", "article", "determiner", "connector", "only", "from", "to")
"""Words that may lead up to one."""


class Reader:
    """Tags and proposes once, and resolves as often as a free text changes what is left."""

    def __init__(self, sentence: Sentence, slots: Slots, focus: Focus, now: datetime) -> None:
        self.sentence, self.slots, self.focus = sentence, slots, focus
        self.tags = tag(sentence, slots, focus, now)
        self.cues = self.tags.cues
        self.candidates = propose(self.tags, slots, focus)

    def resolve(self, taken: Collection[int] = ()) -> Resolution:
        """The listed and typed values, leaving the `taken` words alone."""
        heard = resolve(self.candidates, self.tags, self.slots, self.focus, taken)
        heard.explained.update(taken)
        waive(heard, self.tags, self.slots, self.focus)
        heard.explained.update(self.tags.label_at)
        return heard

    def leftover(self, heard: Resolution, harmless: CueSet = STEERING) -> list[int]:
        """The words that carry a meaning which `heard` does not account for."""
        words, own_words = self.sentence.words, self.slots.own_words
        return [
            at
            for at, cues in enumerate(self.cues.of)
            if at not in heard.explained
            and "idle" not in cues
            and cues.isdisjoint(harmless)
            and words[at] not in own_words
        ]

    def text(self, name: str, room: Span) -> Span | None:
        """The words of `room` that the free-text slot `name` keeps."""
        kind = self.slots.specs[name].type
        span = trimmed(room, self.candidates, self.tags, self.slots, self.focus) or room
        return as_name(span, self.cues, self.slots) if kind == "name" else span
