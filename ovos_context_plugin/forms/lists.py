"""The values that a skill's code gives a slot, and how they reach whoever reads a reply.

A short list travels in its form. A long one is kept on a shelf in each process, and its form holds
only a digest, which nobody can work out who does not have the list.
"""

from collections import OrderedDict
from collections.abc import Iterable, Mapping
from datetime import date, time, timedelta
from functools import lru_cache
from hashlib import sha256
from itertools import islice
from threading import Lock
from typing import Any

from ..language.text import Sentence
from ..reading.choices import Choices
from ..reading.listing import spelling_keys
from ..reading.slots import Slots, SlotSpec
from .form import Form
from .state import from_json, to_json

ANSWER = "answer"
"""The one slot of a question that a skill's code asks."""
MAX_VALUES = 50_000
MAX_LIST_LENGTH = 4_000_000
NO_VALUES = "[[],[]]"

_LONGEST_CARRIED = 600
_SHELF_LENGTH = 2 * MAX_LIST_LENGTH
_TYPES = {int: "number", float: "number", date: "date", time: "time", timedelta: "duration"}


def list_text(values: object, kind: str | None) -> str:
    """An author's list or dict as JSON. Raises if it is of no use to a slot of that type."""
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise TypeError(f"values must be a list or a dict, not {values!r:.40}")
    listed = list(islice(values, MAX_VALUES + 1))
    ways = list(_ways(values)) if isinstance(values, Mapping) else []
    if len(listed) + len(ways) > MAX_VALUES:
        raise ValueError(f"values may have at most {MAX_VALUES:,} phrases")
    for each in set(map(type, listed)):
        is_text = issubclass(each, str)
        if not is_text and each not in _TYPES:
            raise TypeError(f"values must be texts, numbers, days or times, not {each.__name__}")
        if kind != _TYPES.get(each) and not (kind is None and each in (int, float)):
            needed = "no type" if is_text else f"type={_TYPES[each]!r}"
            raise TypeError(f"values of {each.__name__} need {needed}")
    text = to_json([listed if ways else list(dict.fromkeys(listed)), ways])
    if len(text) > MAX_LIST_LENGTH:
        raise ValueError(f"values may have at most {MAX_LIST_LENGTH:,} characters")
    return text


def type_of(values: Iterable[Any]) -> str | None:
    """The type that these values need of their slot. Numbers can do without."""
    kind = _TYPES.get(type(next(iter(values), "")))
    return None if kind == "number" else kind


def _ways(values: Mapping[Any, Any]) -> Iterable[tuple[str, int]]:
    for at, (value, ways) in enumerate(values.items()):
        for way in [ways] if not isinstance(ways, list | tuple | set) else ways:
            if isinstance(way, str):
                yield way, at
            elif way is not None:
                raise TypeError(f"the ways of saying {value!r:.40} must be texts, not {way!r:.40}")


def _read(text: str, lang: str, ref: str) -> Choices:
    values, ways = from_json(text)
    return Choices(values, ways, lang, ref)


@lru_cache(maxsize=256)
def choices_in(text: str, lang: str) -> Choices:
    """A list that stands for itself: a short one, or one that was declared."""
    return _read(text, lang, text)


class Shelf:
    """The long lists that were used last."""

    def __init__(self) -> None:
        self._lists: OrderedDict[str, tuple[str, Choices]] = OrderedDict()
        self._length, self._lock = 0, Lock()

    def put(self, text: str, lang: str) -> Choices:
        """The list that `list_text` wrote, ready for reading."""
        if len(text) <= _LONGEST_CARRIED:
            return choices_in(text, lang)
        ref = sha256(text.encode(errors="surrogatepass")).hexdigest()[:32]
        if known := self.find(ref, lang):
            return known
        choices = _read(text, lang, ref)
        with self._lock:
            self._length += 0 if ref in self._lists else len(text)
            self._lists[ref] = text, choices
            while self._length > _SHELF_LENGTH:
                self._length -= len(self._lists.popitem(last=False)[1][0])
        return choices

    def find(self, ref: str, lang: str) -> Choices | None:
        """None if it is gone, or if a client has spoilt the form that it carries."""
        if ref.startswith("["):
            try:
                return choices_in(ref, lang) if len(ref) <= _LONGEST_CARRIED else None
            except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
                return None
        with self._lock:
            if ref in self._lists:
                self._lists.move_to_end(ref)
            return self._lists.get(ref, (None, None))[1]

    def text(self, ref: str) -> str | None:
        """What to send to a process that lacks the list."""
        return self._lists.get(ref, (None, None))[0]


SHELF = Shelf()
"""Skills that run in core's process share it with the plugin, and so send nothing."""


def lacks_a_list(form: Form | None) -> bool:
    """Whether one of its long lists is not on this process's shelf."""
    refs = form.lists.values() if form else ()
    return any(not ref.startswith("[") and SHELF.text(ref) is None for ref in refs)


def slots_of(form: Form, declared: Slots) -> Slots:
    """The form's slots with its own lists. A question from code has a slot of its own, too."""
    lang = declared.lang
    found = {name: SHELF.find(ref, lang) for name, ref in form.lists.items()}
    if form.asked is None:
        return declared.with_lists({k: v for k, v in found.items() if v and k in declared.listings})
    is_listed = ANSWER in found
    choices = found.get(ANSWER) or choices_in(NO_VALUES, lang)
    spec = SlotSpec(
        ANSWER, form.asked.type, True, values="" if is_listed else None, is_offered=True
    )
    said = Sentence(f"{form.asked.request} {form.asked.text}")
    keys = spelling_keys(said, lang)
    own = {word for word, key in zip(said.words, keys, strict=True) if not choices.has_word(key)}
    return Slots([spec], lang, {ANSWER: choices} if is_listed else {}, (), own)
