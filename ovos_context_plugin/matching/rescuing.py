"""Whether a stock skill's template, which the engines missed, is really what the user said.

Its author has tested only with engines that pass over ``when was {date}`` for "when was Napoleon
born". The line alone would take that sentence from the skills that can answer it.
"""

from datetime import datetime

from ..language.lexicon import lexicon
from ..language.places import is_place_slot
from ..language.text import Sentence
from ..reading.amounts import amount_words
from ..reading.effects import asks
from ..reading.slots import AMOUNTS
from .intent import EXACT, PADDED, Verdict

_LONGEST_PLACE = 4


def is_sure(verdict: Verdict, lang: str, now: datetime) -> bool:
    """It fits exactly, its slots fit their names, and it has a word or an amount to go by."""
    if verdict.confidence < PADDED or verdict.leftover or not has_fitting_slots(verdict, lang, now):
        return False
    sentence = Sentence(verdict.utterance)
    caught = {at for span in sentence.placing(verdict.slots)[1].values() for at in span.positions}
    free = caught - amount_words(sentence, lang, now, AMOUNTS)
    cues = lexicon(lang).cues(sentence)
    if free and verdict.confidence < EXACT and not asks(cues, lexicon(lang)):
        return False  # an order with free text in it is not stretched over polite words too
    fixed = (own for at, own in enumerate(cues.of) if at not in caught)
    return not free or any("idle" not in own or "inquiry" in own for own in fixed)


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
