"""Counting on the calendar. A day that does not exist is a ValueError."""

from calendar import monthrange
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import date, timedelta

from .durations import DAY, Length


def first_of(days: Iterable[date]) -> date:
    """The first of these days."""
    for day in days:
        return day
    raise ValueError("there is no such day")


def on_weekday(weekday: int, days: Iterable[date]) -> date:
    """The first of these days to fall on that weekday, Monday being 0."""
    return first_of(day for day in days if day.weekday() == weekday)


def existing(make: Callable[[int], date], steps: Iterable[int]) -> Iterator[date]:
    """The day that `make` gives for each step, where there is one."""
    for step in steps:
        with suppress(ValueError):
            yield make(step)


def in_month(day: int, start: date, months_on: int) -> date:
    """That day of the month which is `months_on` after the month of `start`."""
    year, month = divmod(start.year * 12 + start.month - 1 + months_on, 12)
    return date(year, month + 1, day)


def days_numbered(day: int, start: date) -> Iterator[date]:
    """That day of the month from `start` on, up to the end of the month after next."""
    days = existing(lambda months: in_month(day, start, months), range(3))
    return (each for each in days if each >= start)


def moved(start: date, length: Length, direction: int) -> date:
    """`length` later, or earlier if `direction` is -1. A month from 31 May is 30 June."""
    if length.months % 1 or length.rest % DAY:
        raise ValueError("half a month from now is no one day")
    month = in_month(1, start, int(length.months) * direction)
    day = month.replace(day=min(start.day, monthrange(month.year, month.month)[1]))
    return day + timedelta(seconds=length.rest * direction)


def easter_sunday(year: int) -> date:
    """The Sunday after the full moon of spring, by the Gregorian computus."""
    century = year // 100
    moon = (century - century // 4 - (8 * century + 13) // 25 + 19 * (year % 19) + 15) % 30
    moon -= moon == 29 or (moon == 28 and year % 19 > 10)
    return on_weekday(6, (date(year, 3, 22) + timedelta(moon + day) for day in range(7)))
