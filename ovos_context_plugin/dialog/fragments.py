"""Read "and tomorrow?" as new values for the last intent's slots."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from ..language.quantities import Quantities
from ..language.text import Sentence, Span, stretches
from .free_text import could_be_name
from .hearing import Focus, Heard, hear
from .replies import Fit
from .slots import Slots


def read_fragment(
    sentence: Sentence, last: Mapping[str, Any], slots: Slots, now: datetime
) -> tuple[dict[str, Any], Fit]:
    """The slots that the fragment replaces. It fits only if it says nothing else."""
    start = 0
    polite = slots.lexicon.polite.positions(sentence.words)
    for span, _ in slots.lexicon.connector.find(sentence.words):
        if polite.issuperset(range(start, span.start)):
            start = span.end
    heard = hear(sentence, slots, now, Focus(filled=last), range(start))
    if heard.unexplained:
        text = Span(heard.unexplained[0], heard.unexplained[-1] + 1)
        name = _free_slot(sentence, text, last, slots, now) if start else None
        rest = hear(sentence, slots, now, Focus(filled=last), [*range(start), *text.positions])
        is_remark = slots.lexicon.pronoun.positions(sentence.words[: text.start])  # "that's all"
        if name and not (rest.rejected or is_remark or _says_more(sentence, rest, slots)):
            return {**rest.values, name: sentence.as_said(text)}, Fit.LOOSE
    elif heard.values and not _says_more(sentence, heard, slots):
        return heard.values, Fit.EXACT if start else Fit.PADDED
    return {}, Fit.NONE


def _says_more(sentence: Sentence, heard: Heard, slots: Slots) -> bool:
    """Whether the small words make it another sentence: "bedroom light on", "I'm in the hall".

    Each run of them must be the intent's own words, or lead up to a value or to those.
    """
    words = sentence.words
    links = slots.lexicon.link.positions(words) | slots.lexicon.connector.positions(words)
    polite = slots.lexicon.polite.positions(words)
    own = {at for at in heard.small if words[at] in slots.own_words}
    for run in stretches(heard.small):
        at = run.start
        while at < run.end and at in links:
            at += 1
        is_dangling = at == run.end and polite.issuperset(range(at, len(words)))
        if not own.issuperset(range(run.start if is_dangling else at, run.end)):
            return True
    return False


def _free_slot(
    sentence: Sentence, text: Span, last: Mapping[str, Any], slots: Slots, now: datetime
) -> str | None:
    """The one free-text slot that could hold `text`."""
    lexicon, words = slots.lexicon, sentence.words[text.start : text.end]
    if not could_be_name(sentence, text, slots):
        return None
    parser = Quantities(slots.lang, lexicon, now)

    def is_date(value: object) -> bool:
        is_listed = lexicon.when.positions(Sentence(str(value)).words)
        return bool(is_listed or parser.read("date", str(value)))

    free = [name for name in slots.free if is_date(last.get(name, "")) == is_date(" ".join(words))]
    cued = [name for name in free if name in slots.cues.get(sentence.words[text.start - 1], ())]
    names = cued or [name for name in free if name in last] or free
    return names[0] if len(names) == 1 else None
