"""Read "and tomorrow?" as new values for the last request's slots."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from ..language.lexicon import any_of
from ..language.text import Sentence, Span, stretches
from .free_text import could_be_name
from .moments import CALENDAR, amount_words, names_a_day
from .reader import LEADING, STEERING, Reader
from .reply import Fit, Focus, Reply
from .resolving import Resolution
from .slots import Slots

_PASSING = any_of("polite", "filler", "correction", "change", "no")


def read_fragment(
    sentence: Sentence, last: Mapping[str, Any], slots: Slots, now: datetime
) -> Reply:
    """The slots that "and tomorrow?" replaces. A fragment fits only if it says nothing else."""
    reader = Reader(sentence, slots, Focus(filled=last), now)
    cues = reader.cues
    start = 0
    for at, own in enumerate(cues.of):
        if own.isdisjoint(("connector", "polite", "filler")):
            break
        start = at + 1 if "connector" in own else start
    heard = reader.resolve(range(start))
    if leftover := reader.leftover(heard, STEERING | {"no"}):
        text = Span(leftover[0], leftover[-1] + 1)
        name = _free_slot(text, reader, now) if start else None
        rest = reader.resolve([*range(start), *text.positions])
        is_remark = any("pronoun" in each for each in cues.of[: text.start])  # "that's it"
        if name and not (rest.rejected or is_remark or _says_more(reader, rest)):
            return Reply({**rest.values, name: sentence.as_said(text)}, rest.doubts, fit=Fit.LOOSE)
    elif (heard.values or heard.doubts) and not (heard.unclear or _says_more(reader, heard)):
        return Reply(heard.values, heard.doubts, fit=Fit.EXACT if start else Fit.PADDED)
    return Reply()


def _says_more(reader: Reader, heard: Resolution) -> bool:
    """Whether the small words make it another sentence: "bedroom light on", "I'm in the hall".

    Each run of them must be the intent's own words, or lead up to a value or to those.
    """
    cues, words = reader.cues.of, reader.sentence.words
    small = [
        at for at in range(len(words)) if at not in heard.explained and not cues[at] & _PASSING
    ]
    for run in stretches(small):
        at = run.start
        while at < run.end and cues[at] & LEADING:
            at += 1
        is_dangling = at == run.end and all(each & _PASSING for each in cues[at:])
        if any(
            word not in reader.slots.own_words
            for word in words[run.start if is_dangling else at : run.end]
        ):
            return True
    return False


def _free_slot(text: Span, reader: Reader, now: datetime) -> str | None:
    """The one free-text slot that could hold `text`."""
    slots, last, sentence = reader.slots, reader.focus.filled, reader.sentence
    is_led = "link" in reader.cues.at(text.start - 1)
    is_remark = all(reader.cues.of[text.start : text.end]) and not is_led  # "and goodbye"
    if is_remark or not could_be_name(text, reader.tags):
        return None
    is_day = not amount_words(sentence, slots.lang, now, CALENDAR).isdisjoint(text.positions)
    free = [
        name for name in slots.free if names_a_day(last.get(name, ""), slots.lang, now) == is_day
    ]
    led = [name for name in free if name in slots.leads.get(sentence.words[text.start - 1], ())]
    names = led or [name for name in free if name in last] or free
    return names[0] if len(names) == 1 else None
