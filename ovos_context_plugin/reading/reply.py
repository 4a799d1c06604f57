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
