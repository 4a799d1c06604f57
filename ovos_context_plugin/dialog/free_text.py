"""Find where a free text begins and ends. It has no list, so only its neighbours can tell."""

from collections.abc import Collection
from datetime import datetime

from ..language.text import Sentence, Span
from .form import Form, Step
from .hearing import Focus, Heard, hear
from .slots import Slots

LONGEST_NAME = 4
"""Text that nobody asked for is taken only if it is this short."""

_MOMENTS = ("date", "time", "duration")


def trimmed(
    sentence: Sentence, room: Span, slots: Slots, now: datetime, focus: Focus
) -> Span | None:
    """`room` less the values at its edges: those a template expects, a day, "for two people"."""
    words, lexicon = sentence.words, slots.lexicon
    start, end = room
    heard = hear(sentence, slots, now, focus, set(range(len(words))) - set(room.positions))
    links = lexicon.grammar.positions(words) | lexicon.clock.positions(words)
    edges = [
        span
        for name, span in heard.places.items()
        if name in focus.places
        or (_may_trail(name, slots) and name not in focus.filled and span.start > start)
    ]
    edges += [span for span in heard.labelled.values() if span.start - 1 in links - {start}]
    edges.sort()
    for span in edges:
        start = span.end if span.start == start else start
    for span in reversed(edges):
        if span.end == end:
            end = span.start
            while end - 1 in links:
                end -= 1
    return Span(start, end) if start < end else None


def _may_trail(name: str, slots: Slots) -> bool:
    return name in slots.trailing or slots.specs[name].type in _MOMENTS


def texts_in_reply(sentence: Sentence, heard: Heard, form: Form, slots: Slots) -> dict[str, Span]:
    """The free-text slots that a reply gives, each with the words that it may take."""
    end = slots.lexicon.without_courtesy(sentence, Span(0, len(sentence.words))).end
    asked = form.slot if form.step is Step.ASK and form.slot in slots.free else None
    if heard.unexplained:
        if lead := _announced(sentence, heard, form, slots):
            return _split(sentence, Span(lead[1], end), lead[0], form.values, slots)
        if asked is None:
            return _corrected(sentence, heard, form, slots)
    return {asked: Span(0, end)} if asked else {}


def _announced(
    sentence: Sentence, heard: Heard, form: Form, slots: Slots
) -> tuple[str, int] | None:
    """The slot that the opening words announce, and where its text starts."""
    words, first_unknown = sentence.words, heard.unexplained[0]
    for span, name in slots.labels.find(words[:first_unknown]):
        is_linked = span.start and words[span.end : span.end + 1] in slots.lexicon.grammar
        if is_linked and name in slots.free:  # "change the name to", "my name is"
            return name, span.end + 1
    # "Three with ham" has a cue. "Sorry, I have to work" only seems to.
    small = slots.lexicon.grammar.positions(words) - slots.lexicon.correction.positions(words)
    small -= {at for span in heard.spans for at in span.positions}
    for at in range(first_unknown):
        for name in slots.cues.get(words[at], ()):
            if name in slots.free and (name not in form.values or heard.is_correction):
                return name, at + 1
        if at in small and words[at] not in slots.own_words:
            break
    return None


def _split(
    sentence: Sentence, room: Span, name: str, filled: Collection[str], slots: Slots
) -> dict[str, Span]:
    """Divide "the station to the airport" at the cue of a slot that is still empty."""
    for at in range(room.start + 1, room.end - 1):
        for other in slots.cues.get(sentence.words[at], ()):
            if other in slots.free and other != name and other not in filled:
                rest = _split(sentence, Span(at + 1, room.end), other, [*filled, name], slots)
                return {name: Span(room.start, at), **rest}
    return {name: room} if room.positions else {}


def _corrected(sentence: Sentence, heard: Heard, form: Form, slots: Slots) -> dict[str, Span]:
    """Unknown words in a correction go to the one free text that they could replace."""
    text = Span(heard.unexplained[0], heard.unexplained[-1] + 1)
    names = [name for name in slots.free if name in form.values]
    if form.step is Step.CONFIRM_SLOT:
        names = [name for name in names if name == form.slot]
    corrections = slots.lexicon.correction.find(sentence.words)
    # Nothing may check a change made in mid-form, so that takes a whole phrase: "make it".
    is_outright = any(len(span.positions) > 1 and span.end == text.start for span, _ in corrections)
    is_meant = (
        is_outright
        or form.step is Step.CHANGE
        or (form.step is not Step.ASK and heard.is_correction)
    )
    is_name = (
        is_meant and len(names) == 1 and not heard.spans and could_be_name(sentence, text, slots)
    )
    return {names[0]: text} if is_name else {}


def could_be_name(sentence: Sentence, text: Span, slots: Slots) -> bool:
    """Whether `text` is a short noun phrase, and not part of a request or a question."""
    lexicon, words = slots.lexicon, sentence.words[text.start : text.end]
    lead = sentence.words[: text.start]
    if lexicon.question.positions(lead) - lexicon.connector.positions(lead):
        return False
    if len(words) > LONGEST_NAME or lexicon.negation.positions(words):
        return False
    return not lexicon.idle_positions(words) or sentence.as_said(text)[0].isupper()
