"""Tell which words say when, and give a day its month and an hour its half of the day."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime, time
from typing import Any

from ..language.text import Sentence
from .amounts import Amount, Clarity, find_amounts, within

Daypart = tuple[int, int]
CALENDAR = ("date", "time", "daypart")

_LONGEST_DAY = 256


def in_month(day: date, name: str, date_slots: Sequence[str], known: Mapping[str, Any]) -> date:
    """Keep "the 14th" in the month of the day that it corrects, or that was named beside it."""
    beside = next((each for each in (name, *date_slots) if type(known.get(each)) is date), None)
    if beside is None:
        return day
    anchor: date = known[beside]
    rolls_over = date_slots.index(name) > date_slots.index(beside) and day.day < anchor.day
    year, month = divmod(anchor.year * 12 + anchor.month - 1 + rolls_over, 12)
    with suppress(ValueError):  # that month may have no such day
        return max(day, date(year, month + 1, day.day))
    return day


def in_half(
    readings: tuple[time, ...], said: Daypart | None, old: object, earlier: Daypart | None
) -> tuple[time, ...]:
    """The readings of an hour that suit the part of the day `said` with it, or else the `old`
    time that it corrects, or else the part of the day that was named `earlier`."""
    if said:
        return within(readings, said) or readings
    near = tuple(each for each in readings if isinstance(old, time) and _is_near(each, old))
    return near or (earlier and within(readings, earlier)) or readings


def _is_near(new: time, old: time) -> bool:
    """Few plans move across noon, or far into the night."""
    hours = abs(new.hour - old.hour + (new.minute - old.minute) / 60)
    return hours <= (5 if new.hour // 12 == old.hour // 12 and new.hour < 22 else 3)


def both_halves(hour: time) -> tuple[time, ...]:
    """The same hour before noon and after it."""
    return tuple(hour.replace(hour=hour.hour % 12 + half) for half in (0, 12))


def is_past_midnight(hour: object, night: Amount) -> bool:
    """Whether the time falls on the day after the one that names the night: "tonight at 2"."""
    return isinstance(hour, time) and hour.hour + 24 <= night.values[1]


def names_a_day(value: object, lang: str, now: datetime) -> bool:
    """Whether a free text says when, and so stands for another day but for no place."""
    return bool(amount_words(Sentence(str(value)[:_LONGEST_DAY]), lang, now, CALENDAR))


def amount_words(sentence: Sentence, lang: str, now: datetime, kinds: Collection[str]) -> set[int]:
    """The positions of the words that are plainly an amount of one of these kinds."""
    return {
        at
        for each in find_amounts(sentence, lang, now)
        if each.kind in kinds and each.clarity is not Clarity.BARE
        for at in each.span.positions
    }
