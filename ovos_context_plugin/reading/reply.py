"""What the reader is told before it reads, and what it gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from ..language.lexicon import Cues, any_of
from ..language.text import Span

MAX_WORDS = 500
MAX_CHARACTERS = 10_000
MAX_OPTIONS = 3
"""A question offers no more values than this."""

_CORRECTING = any_of("correction", "change", "no", "refusal")


class Act(str, Enum):
    """What the user did, apart from giving values."""

    AGREED = "agreed"
    REFUSED = "refused"
    WAVERED = "gave no sure yes"
    CANCELLED = "cancelled"
    ASKED = "asked a question"
    HESITATED = "hesitated, or asked to hear it again"
    UNSURE = "did not know"
    RAMBLED = f"said over {MAX_WORDS} words"
    OVERSHOT = "named a position that was not offered"
    DECLINED = "wanted none of the options"
    ASKED_FOR_OPTIONS = "asked for the options"
    ASKED_FOR_RECAP = "asked what the form holds"
    WENT_BACK = "went back"
    STARTED_OVER = "started over"
    SKIPPED = "skipped the question"

    @property
    def is_command(self) -> bool:
        """Whether it steers the form, and so is no try at an answer."""
        return self in _COMMANDS


_COMMANDS = {
    *(Act.DECLINED, Act.ASKED_FOR_OPTIONS, Act.ASKED_FOR_RECAP),
    *(Act.WENT_BACK, Act.STARTED_OVER, Act.SKIPPED),
}


class Fit(str, Enum):
    """How well an utterance fits, which decides who may claim it first."""

    EXACT = "every word counts"
    PADDED = "only idle words are left over"
    TEXT = "it is the free text that was asked for"
    LOOSE = "it has other words too"
    NONE = "nothing in it fits"


class Wanted(Enum):
    """What the open question is after."""

    VALUE = "a value"
    APPROVAL = "a yes to what was read back"
    CHANGE = "what to change"


@dataclass(frozen=True, slots=True)
class Focus:
    """What is known before the sentence is heard."""

    wanted: Wanted = Wanted.VALUE
    asked: str | None = None
    """The slot that the question is about."""
    filled: Mapping[str, Any] = field(default_factory=dict)
    options: tuple[Any, ...] = ()
    """The values that the question offered."""
    daypart: tuple[int, int] | None = None
    """The hours that the request spoke of: "tomorrow evening"."""
    places: Mapping[str, Span] = field(default_factory=dict)
    """Where a template puts each slot."""
    is_request: bool = False
    """Whether the sentence is the intent itself, whose values count even if it is a question."""
    offer: tuple[str, tuple[Any, ...]] | None = None
    """The last slot whose values the form has read out, and those values."""
    words: tuple[str, ...] = ()
    """What was said for the asked slot, if it fitted too many values to name."""

    @property
    def is_asking(self) -> bool:
        """Whether the question is after a slot's value."""
        return self.wanted is Wanted.VALUE and self.asked is not None

    def is_corrected_by(self, cues: Cues) -> bool:
        """Whether a reply with these cues sets out to change what the form holds."""
        return self.wanted is Wanted.CHANGE or not cues.said.isdisjoint(_CORRECTING)


@dataclass(frozen=True, slots=True)
class Reply:
    """What an utterance says. An empty one fits nothing."""

    values: Mapping[str, Any] = field(default_factory=dict)
    """The sure readings."""
    doubts: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)
    """For each slot with a doubtful reading, the values to ask about."""
    presumed: Mapping[str, Any] = field(default_factory=dict)
    """Those of the doubtful values that may be taken if the form will read them back."""
    rejected: tuple[tuple[str, Any], ...] = ()
    """Each slot and value that the user ruled out."""
    reopened: tuple[str, ...] = ()
    """Slots to ask for again."""
    pointed: tuple[str, ...] = ()
    """Slots answered with "there" or "her", which only context can fill."""
    daypart: tuple[int, int] | None = None
    act: Act | None = None
    fit: Fit = Fit.NONE
    about: str | None = None
    """The slot that a command names: "go back to the size"."""
    words: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For each slot whose doubt has too many values to name, what was said."""
    items: Mapping[str, list[Any]] = field(default_factory=dict)
    """For a doubt in a slot that takes several: all its values, and each doubt's list, in order."""
    added: tuple[str, ...] = ()
    """Those of such slots that keep the values that they had."""
    unread: Mapping[str, str] = field(default_factory=dict)
    """What a request said for a slot and its list lacks, where nothing else may stand in."""
    unlisted: tuple[str, ...] = ()
    """Things that were enumerated with such values, and that no list has."""
