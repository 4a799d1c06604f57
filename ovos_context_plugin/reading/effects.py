"""Tell from a request's own words whether it is safe to run twice. Nothing in OVOS says so."""

from collections.abc import Collection
from datetime import datetime
from enum import Enum

from ..language.follow_ups import Kind, follow_up_words, name_words
from ..language.lexicon import BEFORE_A_NOUN, Cues, Lexicon, any_of, lexicon
from ..language.text import Sentence
from .amounts import amount_words

_ASKING = any_of("question", "inquiry", "auxiliary")
_ASKING_NAMES = {"query", "status", "current", "list", "get", "what", "when", "where", "who", "how"}
_SHORTEST_SETTING = 2
"""So few words, "maximum volume", have no room for a verb that does something else."""


class Effect(Enum):
    """What a request does."""

    ASKS = "it only asks for words"
    SETS = "it sets a level, which ends the same however often it is set"
    STEPS = "it moves a level from where it is"
    CREATES = "it makes a new thing each time"
    ACTS = "it may do anything"

    @property
    def is_safe(self) -> bool:
        """Whether running it with other values can leave nothing behind that was not wanted."""
        return self in (Effect.ASKS, Effect.SETS)


def effect_of(
    sentence: Sentence, quoted: Collection[int], intent_name: str, lang: str, now: datetime
) -> Effect:
    """`quoted` are the words of its free text, which tell nothing: "spell *order*"."""
    words, cues = follow_up_words(lexicon(lang)), lexicon(lang).cues(sentence)

    def said(*kinds: Kind) -> set[int]:
        return words.positions(sentence, *kinds).difference(quoted)

    name = name_words(intent_name.partition(":")[2])
    is_named_so = follow_up_words(lexicon("en-US")).spans(name, "creating")
    if (
        is_named_so
        or any("article" in cues.at(at + 1) for at in said("setting"))
        or any(cues.at(at + 1) & BEFORE_A_NOUN for at in said("creating"))
    ):
        return Effect.CREATES
    fetches = any("article" in cues.at(at + 1) for at in said("command"))  # "where can I get a"
    if asks(cues, lexicon(lang)) and not fetches:
        return Effect.ASKS
    if said("creating"):
        return Effect.CREATES
    telling = [at for at, own in enumerate(cues.of) if "idle" not in own or at in said("setting")]
    is_plain = len(telling) <= _SHORTEST_SETTING or telling[0] in said("setting", "step", "level")
    is_timed = amount_words(sentence, lang, now, ("date", "duration"))
    if not (said("level", "unit") and is_plain) or is_timed or said("command"):
        return Effect.ACTS
    return Effect.STEPS if said("step") and "to" not in cues.said else Effect.SETS


def is_named_for_asking(intent_name: str) -> bool:
    """Whether its author has called it something like ``TimerStatus``."""
    return not _ASKING_NAMES.isdisjoint(name_words(intent_name.partition(":")[2]).words)


def asks(cues: Cues, words: Lexicon) -> bool:
    """Whether it opens as a question does, or has a verb such as "spell" where a verb stands."""
    saying = follow_up_words(words).positions(cues.sentence, "saying")
    for at, own in enumerate(cues.of):
        if at in saying or (own & _ASKING and "proposal" not in own):
            return True
        if "idle" not in own:
            break
    # In German and Dutch, "can you" sends the verb to the end.
    return "proposal" in cues.at(0) and len(cues.of) - 1 in saying
