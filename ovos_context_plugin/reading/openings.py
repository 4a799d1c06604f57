"""Read the words that tie a sentence to the request before it: "and", "no, I said", "another"."""

from typing import NamedTuple

from ..language.follow_ups import follow_up_words
from ..language.lexicon import Cues, Lexicon, any_of
from ..language.text import Span

WRAPPING = any_of("polite", "filler", "okay")
_BEFORE_IT = WRAPPING | any_of("yes", "approval")


class Opening(NamedTuple):
    """An empty one means that the sentence has none."""

    end: int = 0
    corrects: bool = False
    """Whether the new values stand in place of the old: "no", "make it"."""
    repeats: bool = False
    """Whether it asks outright for a second run: "and another"."""
    announces: bool = False
    """Whether little but a value could come next: "what about", "I meant"; not "sorry" or "try"."""


def read_opening(cues: Cues, lexicon: Lexicon) -> Opening:
    """Polite words may stand before it and inside it."""
    words = follow_up_words(lexicon)
    ends = {
        kind: {
            each.start: each.end
            for each in words.spans(cues.sentence, kind)
            if not cues.hides(each)
        }
        for kind in ("another", "instead", "next", "also")
    }
    at, opening = 0, Opening()
    while at < len(cues.of):
        own, phrase = cues.of[at], cues.phrase_at(at)
        if end := ends["another"].get(at):
            end -= "link" in cues.of[end - 1]  # the "for" of "and one for" belongs to the amount
            opening = opening._replace(end=end, repeats=True, announces=True)
        elif end := ends["instead"].get(at) or _change_end(phrase, cues):
            opening = opening._replace(end=end, corrects=True, announces=False)
        elif end := ends["next"].get(at) or ("connector" in own and phrase.end):
            opening = opening._replace(end=end, announces=True)
        elif end := ends["also"].get(at):
            opening = opening._replace(end=end, announces=False)
        elif _corrects(phrase, cues):
            opening = opening._replace(end=phrase.end, corrects=True, announces=phrase.end > at + 1)
        elif not own & _BEFORE_IT:
            break
        at = max(at + 1, opening.end)
    return opening


def _change_end(phrase: Span, cues: Cues) -> int | None:
    """Where "make it" or "change it to" ends. "Change topic" is a request of its own."""
    if "change" not in cues.of[phrase.start]:
        return None
    end = phrase.end + ("pronoun" in cues.at(phrase.end))
    if "to" in cues.at(end):
        return end + 1
    return (
        phrase.end
        if len(phrase.positions) > 1 or "connector" in cues.at(phrase.start - 1)
        else None
    )


def _corrects(phrase: Span, cues: Cues) -> bool:
    """With its pause, "wait, five" corrects. Without, it does not."""
    own = cues.of[phrase.start]
    is_waiting = "hesitation" in own and not (
        cues.sentence.pause_before(phrase.end) or cues.at(phrase.end)
    )
    return not own.isdisjoint(("no", "correction")) and not is_waiting
