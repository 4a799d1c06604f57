"""Amounts in a language that has no tables, as far as OVOS's own parsers can be trusted."""

from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from importlib import import_module
from typing import Any

from ...language.text import Sentence, Span
from .grammar import CLEAR, LIKELY, Amount

_MAX_WORDS = 8
_MAX_CHARACTERS = 100

_NO_TIME = time(3, 33)
"""What the date parser is told to answer when no time was said."""

Reader = Callable[[str, str, datetime], tuple[Any, str]]
"""The value in a text, and the words that were left over."""


def add_parsed(found: list[Amount], sentence: Sentence, lang: str, now: datetime) -> list[Amount]:
    """What was `found` in digits, and what the parsers read in a short sentence."""
    if len(sentence.words) > _MAX_WORDS or len(sentence.raw) > _MAX_CHARACTERS:
        return found
    for kind, reader in _READERS.items():
        parsed = _parse(kind, reader, sentence, lang, now.replace(tzinfo=None))
        if parsed and not any(_rules_out(each, parsed) for each in found):
            found = [each for each in found if not _covers(parsed, each)] + [parsed]
    return found


def _rules_out(found: Amount, parsed: Amount) -> bool:
    """The parsers count any length of time from now, though nobody said "in"."""
    is_only_a_length = found.kind == "duration" and found.span == parsed.span
    return is_only_a_length or _covers(found, parsed)


def _covers(outer: Amount, inner: Amount) -> bool:
    is_inside = outer.span.start <= inner.span.start and inner.span.end <= outer.span.end
    return is_inside and outer.kind == inner.kind


def _parse(
    kind: str, reader: Reader, sentence: Sentence, lang: str, now: datetime
) -> Amount | None:
    """The parsers give no positions, so words are dropped for as long as the value stays."""

    def read(start: int, end: int) -> tuple[Any, str]:
        with suppress(Exception):  # the parsers raise all sorts for odd text or a new language
            return reader(sentence.as_said(Span(start, end)).lower(), lang, now)
        return None, ""

    start, end = 0, len(sentence.words)
    if (value := read(start, end)[0]) is None:
        return None
    while start + 1 < end and read(start, end - 1)[0] == value:
        end -= 1
    while start + 1 < end and read(start + 1, end)[0] == value:
        start += 1
    beside = [(0, start), (end, len(sentence.words))]
    has_more = any(first < last and read(first, last)[0] is not None for first, last in beside)
    values = () if has_more or read(start, end)[1].strip() else (value,)
    return Amount(kind, Span(start, end), values, CLEAR if kind == "duration" else LIKELY)


def _number(text: str, lang: str, now: datetime) -> tuple[float | None, str]:
    number = import_module("ovos_number_parser").extract_number(text, lang)
    if isinstance(number, bool) or not abs(number) < 1e15 or any(map(str.isdigit, text)):
        return None, ""
    return int(number) if number == int(number) else number, ""


def _duration(text: str, lang: str, now: datetime) -> tuple[timedelta | None, str]:
    length, rest = import_module("ovos_date_parser").extract_duration(text, lang)
    return length or None, rest


def _moment(text: str, lang: str, now: datetime) -> tuple[datetime, str]:
    moment, rest = import_module("ovos_date_parser").extract_datetime(text, lang, now, _NO_TIME)
    return moment, rest


def _date(text: str, lang: str, now: datetime) -> tuple[date | None, str]:
    # A bare time means today or tomorrow, depending on when it is said. A date does not.
    early, rest = _moment(text, lang, now.replace(hour=0, minute=1))
    late, _ = _moment(text, lang, now.replace(hour=23, minute=58))
    return early.date() if early.date() == late.date() else None, rest


def _time(text: str, lang: str, now: datetime) -> tuple[time | None, str]:
    moment, rest = _moment(text, lang, now)
    # For some languages the parser echoes the anchor's time, not the default.
    is_echo = moment.date() != now.date() and moment.time() == now.time()
    said = time(moment.hour, moment.minute)
    return None if is_echo or said == _NO_TIME else said, rest


_READERS: dict[str, Reader] = {
    "number": _number,
    "duration": _duration,
    "date": _date,
    "time": _time,
}
