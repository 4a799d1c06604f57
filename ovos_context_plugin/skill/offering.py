"""Find which values a question has offered, so that "the second one" is as the user heard it."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from ..language.markup import as_words, without_markup
from ..language.speaking import spoken
from ..language.text import Sentence
from ..reading.choices import Choices
from ..reading.listing import spelling_keys
from ..reading.positions import named_in
from ..reading.slots import Slots

MOST_OFFERED = 30
"""A form keeps no longer offer than this. A longer one counts only in the list's own order."""


def offered_in(
    question: str, lists: Iterable[Sequence[Any]], name: str, slots: Slots, now: datetime
) -> tuple[Any, ...] | None:
    """`lists` are those that the dialog was given. Empty if the values' order cannot be told."""
    plain, listing = without_markup(question), slots.listings[name]
    for items in lists:
        if len(items) > MOST_OFFERED and _is_spoken(items, plain, slots, now):
            return None if list(items) == list(listing.values) else ()
        # A filter may have cut the list short.
        for count in range(min(len(items), MOST_OFFERED), 1, -1):
            is_spoken = _is_spoken(items[:count], plain, slots, now)
            if is_spoken and (values := _values_for(items[:count], name, slots)) is not None:
                return values
    named = named_in(plain, name, slots)
    if len(named) <= MOST_OFFERED:
        return named or None
    return None if named == tuple(listing.values) else ()


def _is_spoken(items: Sequence[Any], question: str, slots: Slots, now: datetime) -> bool:
    opening = as_words(spoken(items[0], slots.lang, now))
    return opening in question and as_words(spoken(items, slots.lang, now)) in question


def _values_for(items: Sequence[Any], name: str, slots: Slots) -> tuple[Any, ...] | None:
    """The value that each spoken item stands for. Two songs may have one title."""
    values: list[Any] = []
    for item in items:
        meanings = _meanings(item, name, slots)
        values += [each for each in meanings if each not in values][:1] or meanings[:1]
    if len(values) == len(items):
        return tuple(values)
    return () if values else None  # with none of them, it was a list of something else


def _meanings(item: Any, name: str, slots: Slots) -> list[Any]:
    listing = slots.listings[name]
    if not isinstance(item, str):
        return [item] if isinstance(listing, Choices) and listing.has(item) else []
    sentence = Sentence(item)
    if sentence.text in listing:
        return (
            [item] if item in listing.values[:MOST_OFFERED] else [*listing.meanings(sentence.text)]
        )
    keys = [key for key in spelling_keys(sentence, slots.lang) if key]
    found = set(listing.fitting(keys)) if isinstance(listing, Choices) else set()
    return list(found) if len(found) == 1 else []
