"""Values put into words: lists, and by OVOS's own parsers numbers, days, times and durations."""

from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from importlib import import_module
from typing import Any, Literal

from .lexicon import lexicon


def _numbers() -> Any:
    return import_module("ovos_number_parser")


def _dates() -> Any:
    """It takes a fifth of a second to import, so only a dialog that needs it pays."""
    return import_module("ovos_date_parser")


def spoken(value: Any, lang: str, now: datetime) -> str:
    """A slot's value as a dialog says it."""
    if isinstance(value, list | tuple):
        return spoken_list(value, "and", lang, now)
    return (
        spoken_moment(value, lang, now)
        if isinstance(value, date | time | timedelta)
        else str(value)
    )


def spoken_list(items: Iterable[Any], joint: Literal["and", "or"], lang: str, now: datetime) -> str:
    """ "Ham, olives and mushrooms". A language with no tables has only the commas."""
    texts = [spoken(each, lang, now) for each in items if each is not None]
    word = lexicon(lang).first(joint) if len(texts) > 1 else None
    return f"{', '.join(texts[:-1])} {word} {texts[-1]}" if word else ", ".join(texts)


def spoken_number(number: float, lang: str, *, ordinal: bool = False) -> str:
    """In words, or in digits where OVOS cannot say it in `lang`."""
    pronounce = _numbers().pronounce_ordinal if ordinal else _numbers().pronounce_number
    try:
        return str(pronounce(number, lang))
    except NotImplementedError:
        return str(number)


def spoken_moment(value: date | time | timedelta, lang: str, now: datetime) -> str:
    """In words, with a day relative to `now`; as Python prints it where OVOS cannot say it."""
    try:
        if isinstance(value, timedelta):
            return str(_dates().nice_duration(value.total_seconds(), lang)).strip()
        if isinstance(value, datetime):
            return " ".join(spoken_moment(each, lang, now) for each in (value.date(), value.time()))
        if isinstance(value, time):
            return str(_dates().nice_time(datetime.combine(now, value), lang, use_ampm=True))
        day = datetime.combine(value, time())
        return str(_dates().nice_date(day, lang, now.replace(tzinfo=None)))
    except (LookupError, ModuleNotFoundError, NotImplementedError):
        return str(value)
