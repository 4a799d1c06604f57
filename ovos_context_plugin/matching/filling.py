"""Fill an intent's slots from context, without ever contradicting what was said."""

from collections.abc import Iterable, Mapping
from typing import Any

from ..context.gates import LiveContext
from ..language.lexicon import Lexicon


def without_pronouns(slots: Mapping[str, Any], lexicon: Lexicon) -> dict[str, Any]:
    """The slots that name something; "she" and "there" only point."""
    return {
        name: value
        for name, value in slots.items()
        if not (isinstance(value, str) and lexicon.points(value))
    }


def offered_keys(names: Iterable[str], skill_id: str, context: LiveContext) -> dict[str, str]:
    """For each of `names` that has a live value, the key that holds it."""
    return {name: key for name in names if (key := context.value_key(name, skill_id))}
