"""Score a partial match by the words that it leaves unexplained."""

from collections.abc import Collection

from ..language.agreement import is_doubtful
from ..language.lexicon import Lexicon
from ..language.text import Sentence
from .intent import PADDED, Tier

_LONGEST_REPLY = 8


def leftover(sentence: Sentence, explained: Collection[int], lexicon: Lexicon) -> tuple[str, ...]:
    idle = lexicon.idle_positions(sentence.words)
    return tuple(
        word for at, word in enumerate(sentence.words) if at not in explained and at not in idle
    )


def loose_confidence(explained: Collection[int], unexplained: int) -> float:
    confidence = PADDED * len(explained) / (len(explained) + unexplained)
    # "no, I never take milk" opens with its answer; "play no woman no cry" does not.
    if 0 in explained and unexplained <= _LONGEST_REPLY:
        return max(confidence, Tier.LOW.value)
    return confidence


def is_answer(sentence: Sentence, explained: Collection[int], lexicon: Lexicon) -> bool:
    """Whether the explained words are a plain yes or no."""
    words = tuple(sentence.words[at] for at in sorted(explained))
    return words in lexicon.yes or words in lexicon.no


def means_otherwise(sentence: Sentence, explained: Collection[int], lexicon: Lexicon) -> bool:
    """Whether the other words turn the match around: "not sure", "are you sure"."""
    unsure = lexicon.unsure.positions(sentence.words)
    if unsure > set(explained):  # "no idea"
        return True
    if is_answer(sentence, explained, lexicon):
        lead = set(range(sentence.clause(min(explained)).start, min(explained)))
        lead -= lexicon.polite.positions(sentence.words)
        is_yes = tuple(sentence.words[at] for at in sorted(explained)) in lexicon.yes
        if lead & lexicon.grammar.positions(sentence.words) or (
            is_yes and is_doubtful(sentence.words, lexicon)
        ):
            return True
    return _is_negated(sentence, explained, lexicon)


def _is_negated(sentence: Sentence, explained: Collection[int], lexicon: Lexicon) -> bool:
    said = tuple(sentence.words[at] for at in sorted(explained))
    if said in lexicon.no or lexicon.negation.positions(said):
        return False
    idle = lexicon.idle_positions(sentence.words)
    negations = lexicon.negation.positions(sentence.words) - lexicon.yes.positions(sentence.words)
    for at in negations.difference(explained):
        following = next(
            (n for n in range(at + 1, len(sentence.words)) if n not in idle or n in explained), None
        )
        is_closing = following is None and sentence.clause(at).start <= max(explained)
        if following in explained or is_closing:
            return True
    return False
