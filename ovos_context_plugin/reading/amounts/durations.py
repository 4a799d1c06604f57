"""The rules for lengths of time. A `short` one is counted on the clock, a `long` one in days."""

from collections.abc import Callable
from datetime import timedelta
from typing import NamedTuple

from .grammar import CLEAR, LIKELY, alias, rule, unread

MINUTE, HOUR, DAY = 60, 3600, 86_400


class Length(NamedTuple):
    """A length of time, in which a month is 30 days and a year 365."""

    seconds: float
    unit: float
    """The seconds in the smallest unit that was named."""
    months: float = 0
    """The months and years in it, for counting on the calendar."""
    rest: float = 0
    """The seconds in it besides those."""


def _unit(seconds: int, months: int = 0) -> Callable[[int], Length]:
    return lambda it: Length(it * seconds, it * seconds, it * months, 0 if months else it * seconds)


rule("short_unit", "it:seconds")(_unit(1))
rule("short_unit", "it:minutes")(_unit(MINUTE))
rule("short_unit", "it:hours")(_unit(HOUR))
rule("long_unit", "it:days")(_unit(DAY))
rule("long_unit", "it:weeks")(_unit(7 * DAY))
rule("long_unit", "it:months")(_unit(30 * DAY, months=1))
rule("long_unit", "it:years")(_unit(365 * DAY, months=12))
rule("stay_unit", "it:nights")(_unit(DAY))
rule("short_part", "[article|one] it:lone_unit")(_unit(MINUTE))
alias("unit", "it:(short_unit|long_unit|stay_unit)")

alias("measure", "it:quantity [entire] | it:fraction [of] [article|one]")


@rule("short_part", "measure unit:short_unit [and fraction] | unit:short_unit and fraction")
@rule("long_part", "measure unit:long_unit [and fraction] | unit:long_unit and fraction")
@rule("stay", "measure unit:stay_unit")
@rule("stay", "entire [the] unit | [the] unit entire | the entire unit")
@rule("one_unit", "unit:(short_unit|long_unit)")
def _measured(unit: Length, measure: float = 1, fraction: float = 0) -> Length:
    times = measure + fraction
    return Length(unit.seconds * times, unit.unit, unit.months * times, unit.rest * times)


@rule("short_part", "quantity hours [and] extra:minute")
@rule("short_part", "quantity hours (extra:round_minute | and [one] extra:hour_part)")
def _hours_and_minutes(quantity: float, extra: int) -> Length:
    seconds = quantity * HOUR + extra * MINUTE
    return Length(seconds, MINUTE, rest=seconds)


@rule("short_part", "quantity minutes extra:minute ~stop")
def _minutes_and_seconds(quantity: float, extra: int) -> Length:
    seconds = quantity * MINUTE + extra
    return Length(seconds, 1, rest=seconds)


alias("short", "it:short_part")
alias("long", "it:long_part")


@rule("short", "first:short [comma] [and] second:short_part")
@rule("long", "first:long [comma] [and] second:long_part")
@rule("stay", "first:long [comma] [and] second:short")
def _sum(first: Length, second: Length) -> Length:
    if second.unit >= first.unit:
        raise ValueError("three days and two nights are not five days")
    months, rest = first.months + second.months, first.rest + second.rest
    return Length(first.seconds + second.seconds, second.unit, months, rest)


alias("length", "it:(short|long|stay)")


@rule("duration", "hour oclock? [minute]", LIKELY)
def _hours_or_oclock(hour: tuple[int, int, bool], minute: int = 0) -> timedelta:
    return timedelta(hours=hour[0], minutes=minute)


@rule("duration", "~during the length:one_unit", LIKELY)
@rule("duration", "[during [about]] length | ~from ~quantity ~until length", CLEAR)
def _duration(length: Length) -> timedelta:
    return timedelta(seconds=length.seconds)


unread("duration", "[during] [article] vague [of] unit", CLEAR)
unread("duration", "sign length | quantity (dash|until) length", CLEAR)
unread("duration", "digit unknown_share of article unit", CLEAR)
unread("duration", "(digital|bad_time|unreadable) unit", LIKELY)
