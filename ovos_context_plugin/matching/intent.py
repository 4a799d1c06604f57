"""What the matcher knows about an intent, and what it finds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ..context.gates import Gates
from ..language.syntax import placeholders
from ..language.text import Sentence, closest_language
from ..reading.reply import Reply
from ..reading.slots import SlotSpec

if TYPE_CHECKING:
    from ..memory.conditions import Conditions


class Tier(float, Enum):
    """The least confidence that each pipeline stage accepts. These are Adapt's defaults."""

    HIGH = 0.65
    MEDIUM = 0.45
    LOW = 0.25


EXACT = 0.95
"""At or above this, the intent accounts for every word that was said."""
PADDED = 0.6
"""The confidence of a match that is exact but for idle words: "yes please"."""


@dataclass(frozen=True, eq=False)
class Intent:
    """A template intent if it has `templates`, and otherwise an Adapt keyword intent."""

    name: str
    """The topic that runs the handler: ``skill_id:intent``."""
    gates: Gates = field(default_factory=Gates)
    templates: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Lines by language."""
    required: Sequence[str] = ()
    optional: Sequence[str] = ()
    one_of: Sequence[Sequence[str]] = ()
    excluded: Sequence[str] = ()
    blocked: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Phrases that rule the intent out, by language."""
    blacklists: Mapping[str, Mapping[str, Sequence[str]]] = field(default_factory=dict)
    """By language and by slot: the values that fill nothing."""
    with_engines: bool = True
    """Whether the stock engines may match this intent too, without context."""
    from_mixin: bool = False
    needs_context: bool = False
    """Whether a required keyword has no vocabulary, so that only context can supply it."""
    slots: Sequence[SlotSpec] = ()
    """The slots that the author declared."""
    implied_slots: Sequence[SlotSpec] = ()
    """Other slots and keywords whose values are needed: for follow-ups, or to divide two slots."""
    needs_confirming: bool = False
    follows_up: bool = False
    position: int = 0
    """Its place among its skill's intents."""
    conditions: "Conditions | None" = None

    @property
    def has_form(self) -> bool:
        """Whether it may ask before its handler runs."""
        return bool(self.slots) or self.needs_confirming

    def lines(self, lang: str) -> Sequence[str]:
        """Its templates in that language, or in another variety of it."""
        return self.templates.get(closest_language(lang, self.templates) or "", ())

    def blocking_phrase(self, sentence: Sentence, lang: str) -> str | None:
        """A phrase in `sentence` that rules it out, if there is one."""
        blocked = self.blocked and self.blocked.get(closest_language(lang, self.blocked) or "")
        return next(filter(sentence.has, blocked), None) if blocked else None

    @cached_property
    def skill_id(self) -> str:
        """The skill that it belongs to."""
        return self.name.partition(":")[0]

    @cached_property
    def slot_names(self) -> tuple[str, ...]:
        """Its keywords, or the slots in its templates."""
        names = [*self.required, *self.optional, *(name for group in self.one_of for name in group)]
        for lines in self.templates.values():
            names += [name for line in lines for name in placeholders(line)]
        return tuple(dict.fromkeys(names))


def plain_name(name: str) -> str:
    """The stacks disagree on whether an intent's name ends in ``.intent``."""
    return name.removesuffix(".intent")


@dataclass(frozen=True, slots=True)
class Wording:
    """How an utterance fits an intent's words, before context is considered."""

    confidence: float
    slots: Mapping[str, str] = field(default_factory=dict)
    leftover: tuple[int, ...] = ()
    """The positions of the words that carry meaning and that the intent does not account for."""
    by_engine: float = 0.0
    """About what stock Adapt would score it."""


@dataclass(frozen=True, slots=True)
class Verdict:
    """The matcher's finding on one intent whose words fit."""

    intent: Intent
    utterance: str
    confidence: float
    slots: Mapping[str, Any] = field(default_factory=dict)
    sources: Mapping[str, str] = field(default_factory=dict)
    """For each slot or keyword that context supplied, the key that did."""
    recency: int = -1
    refusal: str | None = None
    resumes: str | None = None
    """The key of the open form, or of the last request, that the utterance carries on."""
    by_engine: float = 0.0
    leftover: tuple[int, ...] = ()
    reply: Reply | None = None
    """What an utterance that carries on says. It travels to the skill with the match."""

    @property
    def tier(self) -> Tier | None:
        """The first stage that would accept it."""
        return next((tier for tier in Tier if self.confidence >= tier), None)

    @property
    def rank(self) -> tuple[bool, float, int, float]:
        """Between matches that are about as good, the one with the newest context wins."""
        return self.confidence >= EXACT, self.tier or 0.0, self.recency, self.confidence
