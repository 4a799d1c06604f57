"""Read an utterance as the reply to an open form."""

from datetime import datetime
from enum import Enum

from ..language.agreement import is_doubtful, stock_answer
from ..language.quantities import Quantities
from ..language.text import Phrases, Sentence
from .form import Form, Reply, Step
from .free_text import texts_in_reply, trimmed
from .hearing import Focus, Heard, hear
from .slots import Slots

POINTER = object()
"""Stands in a reply for "there" or "her", until context supplies the value."""

_LONGEST_GUESS = 3


class Fit(Enum):
    """How well an utterance fits, which decides who may claim it first."""

    EXACT = "every word counts"
    PADDED = "only idle words are left over"
    LOOSE = "it has other words too, or is free text"
    NONE = "nothing in it fits"


def read_reply(sentence: Sentence, form: Form, slots: Slots, now: datetime) -> tuple[Reply, Fit]:
    if fit := _is_all(slots.lexicon.cancel, sentence, slots):
        return Reply(cancels=True), fit
    if fit := _is_all(slots.lexicon.repeat, sentence, slots):
        return Reply(wants_repeat=True), fit
    if _is_all(slots.lexicon.hesitation, sentence, slots) is Fit.EXACT:
        return Reply(wants_repeat=True), Fit.PADDED
    if _is_all(slots.lexicon.unsure, sentence, slots) is Fit.EXACT:
        return Reply(), Fit.PADDED
    asked = form.slot if form.slot in slots.specs else None
    heard = hear(sentence, slots, now, Focus([asked] if asked else [], form.values))
    is_asking = asked is not None and form.step is Step.ASK
    if is_asking and sentence.words in slots.lexicon.pronoun:
        return Reply({str(asked): POINTER}), Fit.PADDED
    if text := _with_free_text(sentence, heard, form, slots, now):
        return text, _loose(sentence, slots)
    reply = _reply(sentence, heard, form, slots)
    if reply == Reply():
        reply = _guess(sentence, heard, form, slots, now)
    if reply == Reply():
        return reply, Fit.NONE
    if heard.unexplained:
        return reply, _loose(sentence, slots)
    return reply, Fit.PADDED if heard.small else Fit.EXACT


def _is_all(phrases: Phrases[str], sentence: Sentence, slots: Slots) -> Fit | None:
    """Whether one of `phrases` is all that was said: "cancel my pizza", but not "my timer"."""
    words, lexicon = sentence.words, slots.lexicon
    found = phrases.positions(words)
    rest = set(range(len(words))) - found - lexicon.polite.positions(words)
    rest -= lexicon.no.positions(words) | lexicon.correction.positions(words)
    idle = lexicon.idle_positions(words)
    if not found or any(at not in idle and words[at] not in slots.own_words for at in rest):
        return None
    return Fit.PADDED if rest else Fit.EXACT


def _reply(sentence: Sentence, heard: Heard, form: Form, slots: Slots) -> Reply:
    values, answer = dict(heard.values), heard.answer
    if heard.unexplained:
        # A stray number must not undo an answer.
        for name in form.values.keys() & values.keys() - {form.slot}:
            if slots.specs[name].type and (name in heard.doubtful or not heard.is_correction):
                del values[name]
    # "Yes, with mushrooms" and "okay, what is it?" must not place the order.
    has_more = (
        heard.unexplained or heard.is_correction or is_doubtful(sentence.words, slots.lexicon)
    )
    if (answer and has_more) or (form.step is Step.CHANGE and heard.unexplained):
        answer = None
    if form.step is Step.ASK:
        if answer is not None and form.slot in slots.of_type("yesno"):
            values[str(form.slot)] = answer
        answer = None
    is_changing = heard.is_correction or form.step is Step.CHANGE
    reopened = [name for name in heard.named if name in form.values] if is_changing else []
    return Reply(values, heard.rejected, tuple(reopened), answer)


def _guess(sentence: Sentence, heard: Heard, form: Form, slots: Slots, now: datetime) -> Reply:
    """What OVOS's parsers make of a short answer, now that they know the question."""
    value: object = None
    words = [sentence.words[at] for at in heard.unexplained]
    if not 0 < len(sentence.words) <= _LONGEST_GUESS or slots.lexicon.negation.positions(
        sentence.words
    ):
        return Reply()
    if form.step is not Step.ASK:  # a guess confirms only where the language has no list
        has_list = bool(slots.lexicon.yes.values)
        return Reply(answer=None if has_list else stock_answer(sentence.text, slots.lang))
    parser = Quantities(slots.lang, slots.lexicon, now)
    if words and form.slot in slots.of_type("yesno"):
        value = stock_answer(" ".join(words), slots.lang)
    elif len(words) == 1 and form.slot in slots.of_type("date"):
        value = parser.day_of_month(words[0])
    elif len(words) == 1 and form.slot in slots.of_type("time"):
        value = parser.read("time", f"{parser.read('number', words[0])}:00")
    return Reply() if value is None else Reply({str(form.slot): value})


def _with_free_text(
    sentence: Sentence, heard: Heard, form: Form, slots: Slots, now: datetime
) -> Reply | None:
    is_about_others = heard.is_correction and _reply(sentence, heard, form, slots) != Reply()
    if not heard.unexplained and (is_about_others or form.slot in heard.values):
        return None
    focus, words = Focus(filled=form.values), sentence.words
    if len(words) <= _LONGEST_GUESS and words[:1] == (slots.lexicon.plain_not,):
        return None
    texts = {
        name: trimmed(sentence, room, slots, now, focus) or room
        for name, room in texts_in_reply(sentence, heard, form, slots).items()
    }
    if not texts:
        return None
    rest = hear(
        sentence, slots, now, focus, {at for span in texts.values() for at in span.positions}
    )
    return Reply(rest.values | {name: sentence.as_said(span) for name, span in texts.items()})


def _loose(sentence: Sentence, slots: Slots) -> Fit:
    """OVOS's medium stop stage comes before the low stage, and would take "the bus stop"."""
    stops = slots.lexicon.cancel.positions(sentence.words)
    opening = set(range(min(stops, default=0))) - slots.lexicon.polite.positions(sentence.words)
    return Fit.PADDED if opening else Fit.LOOSE
