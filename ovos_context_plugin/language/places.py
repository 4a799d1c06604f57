"""Tell a place from other words, for recognisers that write no capitals."""

from functools import cache
from zoneinfo import available_timezones

from .follow_ups import name_words
from .text import normalise

_PLACE_SLOTS = {"location", "place", "city", "town", "country", "region"}
# The oceans have zones called Easter and Wake.
_LANDS = ("Africa/", "America/", "Asia/", "Australia/", "Europe/")


def is_place_slot(name: str) -> bool:
    """Whether a slot's name says that it holds a place."""
    return not _PLACE_SLOTS.isdisjoint(name_words(name).words)


def is_known_place(text: str) -> bool:
    """Whether it is one of the several hundred cities that have a time zone named after them."""
    return normalise(text) in _cities()


@cache
def _cities() -> frozenset[str]:
    names = (each.rpartition("/")[2] for each in available_timezones() if each.startswith(_LANDS))
    return frozenset(normalise(each.replace("_", " ")) for each in names)
