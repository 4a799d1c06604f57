"""Read an utterance as the reply to an open form."""

from datetime import datetime
from enum import Enum

from ..language.agreement import stock_answer
from ..language.quantities import Quantities
from ..language.text import Phrases, Sentence, Span
from .form import Form, Reply, Step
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
    asked = form.slot if form.slot in slots.specs else None
    heard = hear(sentence, slots, now, Focus([asked] if asked else [], form.values))
    is_asking = asked is not None and form.step is Step.ASK
    if is_asking and sentence.words in slots.lexicon.pronoun:
        return Reply({str(asked): POINTER}), Fit.PADDED
    if text := _free_text(sentence, heard, form, slots, now):
        return text, Fit.LOOSE
    reply = _reply(heard, form, slots)
    if reply == Reply():
        reply = _guess(sentence, heard, form, slots, now)
    if reply == Reply():
        return reply, Fit.NONE
    return reply, Fit.LOOSE if heard.unexplained else Fit.EXACT if heard.is_bare else Fit.PADDED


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


def _reply(heard: Heard, form: Form, slots: Slots) -> Reply:
    values, answer = dict(heard.values), heard.answer
    if heard.unexplained:
        # A stray number must not undo an answer, nor "yes but make it huge" place the order.
        for name in form.values.keys() & values.keys() - {form.slot}:
            if slots.specs[name].type and not heard.is_correction:
                del values[name]
        answer = None if answer and heard.is_correction else answer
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
    if words and form.slot in slots.of_type("yesno"):
        value = stock_answer(" ".join(words), slots.lang)
    elif len(words) == 1 and form.slot in slots.of_type("time"):
        parser = Quantities(slots.lang, slots.lexicon, now)
        value = parser.read("time", f"{parser.read('number', words[0])}:00")
    return Reply() if value is None else Reply({str(form.slot): value})


def _free_text(
    sentence: Sentence, heard: Heard, form: Form, slots: Slots, now: datetime
) -> Reply | None:
    is_asked = form.slot in slots.specs and slots.is_free_text(str(form.slot))
    if heard.unexplained and (lead := _lead_in(sentence, heard, form, slots)):
        name, start = lead
        text = slots.lexicon.without_courtesy(sentence, Span(start, len(sentence.words)))
        before = hear(
            sentence, slots, now, Focus((), form.values), range(start, len(sentence.words))
        )
        return Reply({**before.values, name: sentence.as_said(text)})
    if not is_asked or form.step is not Step.ASK:
        return None
    is_about_others = heard.is_correction and _reply(heard, form, slots) != Reply()
    if not heard.unexplained and (is_about_others or form.slot in heard.values):
        return None
    text = slots.lexicon.without_courtesy(sentence, Span(0, len(sentence.words)))
    return Reply({str(form.slot): sentence.as_said(text)})


def _lead_in(sentence: Sentence, heard: Heard, form: Form, slots: Slots) -> tuple[str, int] | None:
    """The free-text slot that the opening words announce, and where its text starts."""
    words, first_unknown = sentence.words, heard.unexplained[0]
    for span, name in slots.labels.find(words[:first_unknown]):
        is_linked = span.start and words[span.end : span.end + 1] in slots.lexicon.grammar
        if is_linked and slots.is_free_text(name):  # "change the name to", "my name is"
            return name, span.end + 1
    for at in range(first_unknown):
        for name in slots.cues.get(words[at], ()):
            is_wanted = name == form.slot or heard.is_correction or (heard.spans and at > 0)
            if name in slots.specs and slots.is_free_text(name) and is_wanted:  # "three with"
                return name, at + 1
    is_confirming = form.step is Step.CONFIRM_SLOT and form.slot in slots.specs
    if is_confirming and heard.is_correction and slots.is_free_text(str(form.slot)):  # "no, it's"
        return str(form.slot), first_unknown
    return None
