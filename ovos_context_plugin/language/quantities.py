"""Numbers, dates, times and durations, read and spoken by OVOS's own parsers."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from importlib import import_module
from typing import Any

from .lexicon import Lexicon
from .text import Sentence, Span

KINDS = ("date", "duration", "time", "number")
ORDINAL = re.compile(r"([0-9]{1,2})(?:st|nd|rd|th|er|re|[st]?te|[eºª°])")

_STRIDES = (16, 4, 1)
_NO_TIME = time(3, 33)
"""What the date parser is told to answer when no time was said."""


def _numbers() -> Any:
    return import_module("ovos_number_parser")


def _dates() -> Any:
    """It takes a fifth of a second to import, so only a slot that needs it pays."""
    return import_module("ovos_date_parser")


class Quantities:
    def __init__(self, lang: str, lexicon: Lexicon, now: datetime) -> None:
        self._lang = lang
        self._lexicon = lexicon
        self._now = now.replace(tzinfo=None)

    def read(self, kind: str, text: str) -> Any:
        """The value of that kind in `text`, or None."""
        reader: Callable[[str], Any] = getattr(self, f"_{kind}")
        with suppress(Exception):  # the parsers raise all sorts for odd text or a new language
            return reader(text)
        return None

    def find(self, kind: str, sentence: Sentence, within: Span) -> Iterator[tuple[Span, Any]]:
        """Each value with the fewest words that still mean it. The parsers give no positions."""

        def read(start: int, end: int) -> Any:
            return self.read(kind, sentence.as_said(Span(start, end))) if start < end else None

        start, end = within
        if (value := read(start, end)) is None:
            return
        for stride in _STRIDES:
            while read(start, end - stride) == value:
                end -= stride
            while read(start + stride, end) == value:
                start += stride
        yield from self.find(kind, sentence, Span(within.start, start))
        yield Span(start, end), value
        yield from self.find(kind, sentence, Span(end, within.end))

    def is_offset(self, text: str) -> bool:
        """Whether a day or a time is given as a length of time. The parsers count it from now."""
        return any(self.read("duration", each) for each in (text, f"1 {text}"))

    def day_of_month(self, word: str) -> date | None:
        """The next "5th". The parsers need a month."""
        found = ORDINAL.fullmatch(word)
        days = (self._now.date() + timedelta(ahead) for ahead in range(62))
        return next((day for day in days if found and day.day == int(found[1])), None)

    def _number(self, text: str) -> int | float | None:
        if re.fullmatch(r"[0-9]{1,15}", text):
            return int(text)
        number: float = _numbers().extract_number(text.lower(), self._lang)
        if isinstance(number, bool) or not abs(number) < 1e15:
            return None
        return int(number) if number == int(number) else number

    def _duration(self, text: str) -> timedelta | None:
        found: timedelta | None = _dates().extract_duration(self._respell(text), self._lang)[0]
        return found

    def _time(self, text: str) -> time | None:
        found = self._moment(text, self._now)
        # For some languages the parser echoes the anchor's time, not the default.
        is_echo = found.date() != self._now.date() and found.time() == self._now.time()
        said = time(found.hour, found.minute)
        return None if is_echo or said == _NO_TIME else said

    def _date(self, text: str) -> date | None:
        with suppress(TypeError, NotImplementedError):  # it reads "the fifth of June" as the first
            if found := self._day(re.sub(r"\w+", self._ordinal, text)):
                return found
        return self._day(text)

    def _day(self, text: str) -> date | None:
        # A bare time means today or tomorrow, depending on when it is said. A date does not.
        early, late = self._now.replace(hour=0, minute=1), self._now.replace(hour=23, minute=58)
        found = self._moment(text, early).date()
        return found if found == self._moment(text, late).date() else None

    def _moment(self, text: str, anchor: datetime) -> datetime:
        respelled = self._respell(text)
        found: datetime = _dates().extract_datetime(respelled, self._lang, anchor, _NO_TIME)[0]
        return found

    def _ordinal(self, word: re.Match[str]) -> str:
        if isinstance(self.read("number", word[0]), int):
            return word[0]
        return str(_numbers().extract_number(word[0], self._lang, ordinals=True) or word[0])

    def _respell(self, text: str) -> str:
        text = text.lower()
        if self._lexicon.respellings:
            text = _numbers().numbers_to_digits(text, self._lang)
        for pattern, replacement in self._lexicon.respellings:
            text = re.sub(pattern, replacement, text)
        return re.sub(r"(\d+):-(\d+)", _minutes_before, text)


def _minutes_before(found: re.Match[str]) -> str:
    """A respelling writes "ten to five" as 5:-10."""
    return f"{int(found[1]) - 1 or 12}:{60 - int(found[2]):02}"


def spoken_number(number: float, lang: str, *, ordinal: bool = False) -> str:
    pronounce = _numbers().pronounce_ordinal if ordinal else _numbers().pronounce_number
    try:
        return str(pronounce(number, lang))
    except NotImplementedError:
        return str(number)


def spoken_moment(value: date | time | timedelta, lang: str, now: datetime) -> str:
    try:
        if isinstance(value, timedelta):
            return str(_dates().nice_duration(value.total_seconds(), lang)).strip()
        if isinstance(value, datetime):
            return " ".join(spoken_moment(each, lang, now) for each in (value.date(), value.time()))
        if isinstance(value, time):
            return str(_dates().nice_time(datetime.combine(now, value), lang, use_ampm=True))
        day = datetime.combine(value, time())
        return str(_dates().nice_date(day, lang, now.replace(tzinfo=None)))
    except (LookupError, NotImplementedError):
        return str(value)
