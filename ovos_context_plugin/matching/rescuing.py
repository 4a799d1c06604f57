"""Whether a stock skill's template, which the engines missed, is really what the user said.

Its author has tested only with engines that pass over ``when was {date}`` for "when was Napoleon
born". The line alone would take that sentence from the skills that can answer it.
"""

from collections.abc import Collection
from datetime import datetime

from ..language.lexicon import Cues, any_of, lexicon
from ..language.places import is_place_slot
from ..language.text import Sentence, Span
from ..reading.amounts import amount_words
from ..reading.effects import asks
from ..reading.slots import AMOUNTS
from .intent import EXACT, PADDED, Verdict

_LONGEST_PLACE = 4
_TAKING_BACK = any_of("negation", "no", "cancel", "correction")


def is_sure(verdict: Verdict, own_words: Collection[str], lang: str, now: datetime) -> bool:
    """It fits exactly, its slots fit their names, and it has a word or an amount to go by."""
    if verdict.slots and not lexicon(lang):  # nothing could tell a value from a question's words
        return False
    if verdict.confidence < PADDED or verdict.leftover or not has_fitting_slots(verdict, lang, now):
        return False
    sentence = Sentence(verdict.utterance)
    cues, places = lexicon(lang).cues(sentence), sentence.placing(verdict.slots)[1].values()
    amounts = amount_words(sentence, lang, now, AMOUNTS)
    texts = [span for span in places if not amounts.issuperset(span.positions)]
    if not texts:
        return True
    # "Repeat after me good night" was meant for a line that the author did not write.
    if any(
        end > start + 1 and all(word in own_words for word in sentence.words[start : start + 2])
        for start, end in texts
    ):
        return False
    if not asks(cues, lexicon(lang)) and not _is_plain_order(verdict, cues, texts):
        return False
    fixed = (own for at, own in enumerate(cues.of) if not any(at in it.positions for it in places))
    return any("idle" not in own or "inquiry" in own for own in fixed)


def _is_plain_order(verdict: Verdict, cues: Cues, texts: list[Span]) -> bool:
    """Not "call it a day", or "call mom, no, don't"; nor one that has other words around it."""
    return verdict.confidence >= EXACT and not any(
        any(own & _TAKING_BACK for own in cues.of[start:end])
        or all("idle" in own for own in cues.of[start:end])
        or ("pronoun" in cues.of[start] and "determiner" not in cues.of[start])
        for start, end in texts
    )


def has_fitting_slots(verdict: Verdict, lang: str, now: datetime) -> bool:
    """Whether a ``{date}`` caught a date, a ``{location}`` a name, and none only a pronoun."""
    words = lexicon(lang)
    amount_names = {*AMOUNTS, *words.type_names["date"], *words.type_names["time"]}
    for name, text in verdict.slots.items() if verdict.intent.templates else ():
        value = Sentence(text)
        cues, amounts = words.cues(value).of, amount_words(value, lang, now, AMOUNTS)
        telling = {at for at, own in enumerate(cues) if "idle" not in own}
        is_amount = amounts and telling <= amounts
        if words.points(text) or (name.lower() in amount_names and not is_amount):
            return False
        if is_place_slot(name) and (len(cues) > _LONGEST_PLACE or not telling - amounts):
            return False
    return True
