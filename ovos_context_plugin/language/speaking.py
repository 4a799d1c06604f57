"""Numbers, dates, times and durations, put into words by OVOS's own parsers."""

from datetime import date, datetime, time, timedelta
from importlib import import_module
from typing import Any


def _numbers() -> Any:
    return import_module("ovos_number_parser")


def _dates() -> Any:
    """It takes a fifth of a second to import, so only a dialog that needs it pays."""
    return import_module("ovos_date_parser")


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
