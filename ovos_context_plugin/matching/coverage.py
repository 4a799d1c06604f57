"""Judge a partial match by the words that it leaves unexplained."""

from collections.abc import Collection, Sequence

from ..language.lexicon import BEFORE_A_NOUN, Cues, any_of
from .intent import PADDED, Tier

_LONGEST_REPLY = 8
_SMALL_TALK = any_of("yes", "okay", "approval", "consent", "no", "correction")
_HOLDING_BACK = any_of("later", "refusal", "cancel", "unsure", "hedge", "alternative")


def leftover(cues: Cues, explained: Collection[int]) -> tuple[int, ...]:
    """The positions of the other words that carry meaning."""
    return tuple(at for at, own in enumerate(cues.of) if at not in explained and "idle" not in own)


def loose_confidence(explained: Collection[int], unexplained: int) -> float:
    """For a match that leaves that many meaningful words over."""
    confidence = PADDED * len(explained) / (len(explained) + unexplained)
    # A sentence that opens with the match is likelier to mean it than one that only holds it.
    if 0 in explained and unexplained <= _LONGEST_REPLY:
        return max(confidence, Tier.LOW.value)
    return confidence


def means_otherwise(cues: Cues, explained: Collection[int]) -> bool:
    """Whether the other words turn the match around: "not sure", "no idea", "absolutely not"."""
    if cues.positions("unsure") > set(explained):
        return True
    if any("negation" in cues.of[at] for at in explained):
        return False
    for negation, own in cues.phrases:
        rest = range(negation.end, len(cues.of))
        if "negation" not in own or ("no" in own and negation.end in cues.sentence.marks):
            continue
        following = next((at for at in rest if "idle" not in cues.of[at] or at in explained), None)
        is_closing = following is None and not cues.sentence.pause_before(negation.start)
        if following in explained or is_closing:
            return True
    return False


def is_another_request(cues: Cues, rest: Collection[int], amounts: Collection[int]) -> bool:
    """Whether the words that a gated intent leaves over, `rest`, say as much as its own.

    A gate makes an intent of a word or two safe to list, but "next song" is still no "next".
    """
    if any(cues.of[at] & _HOLDING_BACK for at in rest if at not in amounts):
        return True
    others = sum(at not in amounts and not cues.of[at] & _SMALL_TALK for at in rest)
    own = sum("idle" not in each for each in cues.of) - len(rest)
    return others >= max(own, 1)


def is_about_something(cues: Cues, rest: Sequence[int]) -> bool:
    """Whether the words that are left over are one phrase at the end, after a preposition."""
    start = rest[0] - bool(cues.at(rest[0] - 1) & BEFORE_A_NOUN)
    is_last = rest[-1] - rest[0] == len(rest) - 1 and all(cues.of[rest[-1] + 1 :])
    holds_back = any(cues.of[at] & _HOLDING_BACK for at in rest)
    return start > 1 and "link" in cues.at(start - 1) and is_last and not holds_back
