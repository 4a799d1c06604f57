"""Read an intent's slots from the utterance that started it."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from ..language.text import Sentence, Span, stretches
from .free_text import trimmed
from .hearing import Focus, hear
from .slots import Slots


@dataclass(frozen=True, slots=True)
class Request:
    values: dict[str, Any]
    open_to_context: list[str]
    """The slots that context may fill without standing in for something that was said."""


def read_request(
    sentence: Sentence, caught: Mapping[str, str], slots: Slots, now: datetime
) -> Request:
    """`caught` is the text that a template or an engine took for each slot."""
    places = {name: span for name, text in caught.items() if (span := sentence.locate(text))}
    pointing = [
        name
        for name, (start, end) in places.items()
        if sentence.words[start:end] in slots.lexicon.pronoun
    ]
    focus = Focus(places={name: span for name, span in places.items() if name not in pointing})
    texts = _free_texts(sentence, focus, slots, now)
    heard = hear(
        sentence, slots, now, focus, {at for span in texts.values() for at in span.positions}
    )
    values = heard.values | {name: sentence.as_said(span) for name, span in texts.items()}
    for name, span in focus.places.items():
        spec = slots.specs[name]
        is_unknown = not set(span.positions).isdisjoint(heard.unexplained)
        if spec.type == "yesno" and heard.answer is not None:
            values[name] = heard.answer
        elif is_unknown and not (spec.is_required or spec.type) and name not in heard.rejected:
            values[name] = sentence.as_said(span)  # it cannot be asked for, so the handler decides
    unsaid = [name for name in slots.specs if name not in {*values, *heard.rejected, *focus.places}]
    return Request(values, [name for name in unsaid if name in pointing or not heard.unexplained])


def without_values(sentence: Sentence, slots: Slots, now: datetime) -> list[Sentence]:
    """The sentence less its values; and less the small words that then dangle: "with", "for"."""
    heard = hear(sentence, slots, now, Focus())
    if not heard.values or heard.unexplained:
        return []
    cut = {at for span in heard.spans for at in span.positions}
    kept = [at for at in range(len(sentence.words)) if at not in cut]
    idle = slots.lexicon.idle_positions(sentence.words)
    shorter = list(kept)
    while shorter and shorter[-1] in idle:
        shorter.pop()
    return [
        Sentence(" ".join(sentence.words[at] for at in each)) for each in (kept, shorter) if each
    ]


def in_kind(value: Any, name: str, slots: Slots, now: datetime) -> Any:
    """A remembered value as the slot `name` takes it, or None if it cannot."""
    spec = slots.specs[name]
    if not isinstance(value, str) or not (
        spec.type or (spec.is_required and name in slots.listings)
    ):
        return value
    heard = hear(Sentence(value[:256]), slots, now, Focus([name]))
    if spec.type == "yesno":
        return heard.answer
    if heard.unexplained or name not in heard.values:
        return None
    return heard.values[name]


def _free_texts(sentence: Sentence, focus: Focus, slots: Slots, now: datetime) -> dict[str, Span]:
    """Where each free text is. A template cannot tell where "New York tomorrow" divides."""
    texts = {name: span for name, span in focus.places.items() if name in slots.free}
    closed = {
        at for name, span in focus.places.items() if name not in texts for at in span.positions
    }
    for name, span in texts.items():
        room = next(
            each for each in stretches({*closed, *span.positions}) if span.start in each.positions
        )
        texts[name] = trimmed(sentence, room, slots, now, focus) or span
    return texts
