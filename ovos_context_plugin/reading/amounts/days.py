"""The rules for days. A `yearly` one still lacks its year; a `when` is a date."""

from calendar import monthrange
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import date, timedelta

from .durations import DAY, Length
from .grammar import BARE, CLEAR, LIKELY, alias, ignore, rule, unread

Yearly = Callable[[int], date]

_LEAP_GAP = 8
"""The most years from one 29 February to the next."""


# Days of the month, and years

alias("dated", "it:nth | it:day ordinal_dot")
alias(
    "the_day", "[the|day_mark] it:(dated|day) | [the] it:dated days | the day_mark it:(dated|day)"
)
alias("marked_day", "[the] it:dated | [the] day_mark it:(dated|day)")
alias("step", "it:shift")
rule("step", "(after|before) shift")(lambda shift: 2 * shift)  # "the week after next"
alias("this_week", "[the] it:shift weeks | [the] weeks it:step")
alias("this_month", "[the] it:shift months | [the] months it:step")
alias("full_year", "it:(year|hundreds)")
alias("of_year", "[comma|separator|of|in] [[the] years] it:full_year")


@rule("of_year", "[comma|of|in] ([the] shift years | [the] years shift)")
def _relative_year(shift: int, today: date) -> int:
    return today.year + shift


@rule("parted_year", "separator pair")  # only after figures: "March 3-15" is a range
@rule("short_year", "pair:no_day")
def _short_year(pair: int) -> int:
    return pair + (2000 if pair < 50 else 1900)


# Days that come every year


@rule("yearly", "[the] month:leading_month [the|comma] day:nth")
@rule("yearly", "day:marked_day [of|in|comma] month")
@rule("yearly", "month:leading_month [the] day")
@rule("yearly", "day:the_day [of] month")
@rule("yearly", "month [the|day_mark] day:(dated|day)")
@rule("yearly", "[in] month [comma] on day:marked_day")
@rule("yearly", "day:marked_day of month:month_number")
@rule("yearly", "day:marked_day month:month_number ordinal_dot | day_mark day:dated month:nth")
def _day_and_month(day: int, month: int) -> Yearly:
    return lambda year: date(year, month, day)


@rule("numeric", "first:day separator second:day")
@rule("dashed", "first:day dash second:day")  # alone, "5-10" is more often a range
def _numeric(first: int, second: int, month_first: bool) -> Yearly:
    """The other order is taken only where the usual one is impossible."""
    is_month_first = first <= 12 if month_first else second > 12
    return _day_and_month(second, first) if is_month_first else _day_and_month(first, second)


@rule("dotted", "dotted_date [ordinal_dot]")
def _dotted(dotted_date: tuple[int, int], month_first: bool) -> Yearly:
    return _numeric(*dotted_date, month_first)


alias("yearly", "[the] day_mark it:(numeric|dotted)")


@rule("yearly", "[the] holiday")
def _holiday(holiday: tuple[int, ...]) -> Yearly:
    """A month and a day, and perhaps the weekday to wait for from then."""
    month, day, *weekday = holiday
    fixed = _day_and_month(day, month)
    return (lambda year: _coming(weekday[0], fixed(year))) if weekday else fixed


@rule("yearly", "[the] easter")
def _easter(easter: int) -> Yearly:
    return lambda year: easter_sunday(year) + timedelta(easter)


@rule("yearly", "[the] nth weekday (of|in) month")
def _nth_weekday(nth: int, weekday: int, month: int) -> Yearly:
    return lambda year: _nth_weekday_in(nth, weekday, 0, date(year, month, 1))


@rule("calendar_date", "[the] nth weekday (of|in) this_month")
def _nth_weekday_in(nth: int, weekday: int, this_month: int, today: date) -> date:
    first = _coming(weekday, _in_month(1, today, this_month))
    return first.replace(day=first.day + 7 * (nth - 1))


# Dates


@rule("full_date", "yearly:(yearly|numeric|dotted) year:of_year")
@rule("full_date", "yearly:(numeric|dotted) year:parted_year")
def _in_year(yearly: Yearly, year: int) -> date:
    return yearly(year)


@rule("full_date", "year [separator] first:day [separator] second:day")
def _year_first(year: int, first: int, second: int) -> date:
    return _numeric(first, second, month_first=True)(year)


@rule("full_date", "[day_mark] first:day second:day year")
def _spaced(first: int, second: int, year: int, month_first: bool) -> date:
    return _numeric(first, second, month_first)(year)


@rule("full_date", "year [comma] month day:(day|nth) | year separator day month")
@rule("full_date", "month year separator day | day separator year month")
def _any_order(year: int, month: int, day: int) -> date:
    return date(year, month, day)


@rule("calendar_date", "yearly | [the] coming yearly | yearly coming")
def _next(yearly: Yearly, today: date) -> date:
    years = range(today.year, today.year + _LEAP_GAP + 1)
    return _first_of(day for day in _existing(yearly, years) if day >= today)


@rule("when", "[the] shift yearly:(yearly|numeric) | yearly shift")
def _shifted(yearly: Yearly, shift: int, today: date) -> date:
    if shift in (0, 1):
        return _next(yearly, today + timedelta(1) if shift else today.replace(day=1))
    if shift != -1:
        raise ValueError("the Easter after next is rarely meant that exactly")
    years = range(today.year, today.year - _LEAP_GAP - 1, -1)
    return _first_of(day for day in _existing(yearly, years) if day < today)


alias("calendar_date", "it:full_date")


@rule("calendar_date", "day:the_day [of|in|comma] this_month")
@rule("calendar_date", "this_month [comma] [on] day:marked_day")
def _in_relative_month(day: int, this_month: int, today: date) -> date:
    return _in_month(day, today, this_month)


@rule("near_day", "relative")
def _relative(relative: int, today: date) -> date:
    return today + timedelta(relative)


@rule("weekday_date", "[the] weekday | this weekday")
def _coming(weekday: int, today: date) -> date:
    return today + timedelta((weekday - today.weekday()) % 7)


@rule("weekday_date", "[the|this] coming weekday | [the|this] weekday coming")
def _after_today(weekday: int, today: date) -> date:
    return _coming(weekday, today + timedelta(1))


@rule("weekday_date", "[the|this] recent weekday | this weekday recent")
def _before_today(weekday: int, today: date) -> date:
    return _coming(weekday, today - timedelta(7))


@rule("weekday_date", "[the|this] weeks:shift weekday | [the] weekday weeks:step")
def _next_or_last(weekday: int, weeks: int, today: date) -> date:
    """Last Monday is the latest one, unless that was yesterday."""
    if weeks == -1:
        return _coming(weekday, today - timedelta(8))
    return _in_week(weekday, weeks, today)


@rule("weekday_date", "[the|this] weekday [comma|dash] [of|in] weeks:this_week")
@rule("weekday_date", "weeks:this_week [comma|dash] [on] [the] weekday")
def _in_week(weekday: int, weeks: int, today: date) -> date:
    return today + timedelta(weekday - today.weekday(), weeks=weeks)


alias("when", "it:weekday_date")


@rule("offset", "within [about] long [from_now] | long from_now")
@rule("offset", "[within] long (after|from) start:when | start:near_day within long")
def _ahead(long: Length, today: date, start: date | None = None) -> date:
    return _moved(start or today, long, 1)


@rule("offset", "long ago | ago_first [about] long [ago] | long before start:when")
def _back(long: Length, today: date, start: date | None = None) -> date:
    return _moved(start or today, long, -1)


alias("when", "it:(offset|near_day|calendar_date)")


@rule("offset", "the days after start:when")
def _day_after(start: date) -> date:
    return start + timedelta(1)


@rule("offset", "the days before start:when")
def _day_before(start: date) -> date:
    return start - timedelta(1)


@rule("when", "[the] weekday after start:when")
def _weekday_after(weekday: int, start: date) -> date:
    return _after_today(weekday, start)


@rule("when", "[the] weekday before start:when")
def _weekday_before(weekday: int, start: date) -> date:
    return _before_today(weekday, start)


# A weekday beside its date

alias("named_weekday", "[the|this] [shift|coming] it:weekday [comma|dash]")
rule("numeric_date", "yearly:(numeric|dotted)")(_next)


@rule("when", "weekday:named_weekday [on] day:(calendar_date|near_day|numeric_date)")
@rule("when", "day:(calendar_date|near_day) [comma] [on] weekday")
def _checked(weekday: int, day: date) -> date:
    return _on_weekday(weekday, [day])


@rule("when", "weekday:named_weekday offset | offset [comma] [on] weekday")
def _weeks_away(weekday: int, offset: date, today: date) -> date:
    is_whole_weeks = offset.weekday() == today.weekday()
    return _in_week(weekday, 0, offset) if is_whole_weeks else _checked(weekday, offset)


@rule("when", "weekday:named_weekday day:marked_day | day:marked_day weekday")
@rule("when", "[the|this] [shift] weekday:counted_weekday day")
def _weekday_and_day(weekday: int, day: int, today: date) -> date:
    """More than two months off, it is more likely a slip than a plan."""
    return _on_weekday(weekday, _days_numbered(day, today))


# Results

ignore("date", "[on] [the] ordinal? pronoun | [the] one?")
rule("date", "[the] weekday:weekday?", BARE)(_coming)
rule("date", "on weekday:weekday?", LIKELY)(_coming)


@rule("date", "[the] day:(ordinal?|day?) | day | day:one? ~stop", BARE, lacks_month=True)
@rule("date", "on [the] day:ordinal? | day:nth", LIKELY, lacks_month=True)
@rule("date", "[on] the day:dated | on day:nth", CLEAR, lacks_month=True)
@rule("date", "[on] [the] day_mark day:(dated|day)", CLEAR, lacks_month=True)
@rule("date", "(on|the|on the) day", LIKELY, lacks_month=True)
def _next_day(day: int, today: date) -> date:
    return _first_of(_days_numbered(day, today))


rule("date", "yearly:(dotted|dashed)", BARE)(_next)
rule("date", "[on|the] yearly:numeric", LIKELY)(_next)
alias("date", "[on] it:calendar_date ~dash ~the_day", CLEAR)
alias("date", "[on] it:when", CLEAR)
alias("date", "~during ~length (~from|[on]) it:when", CLEAR)
ignore("date", "[the] ordinal pronoun")
rule("date", "[on] yearly year:short_year ~stop", CLEAR)(_in_year)
rule("date", "first:day second:month_number year:short_year ~stop", LIKELY)(_spaced)
rule("date", "weekday [[comma] the] day ~stop", LIKELY)(_weekday_and_day)


@rule("date", "stamp", LIKELY)
def _stamp(stamp: tuple[int, int, int]) -> date:
    return date(*stamp)


ignore("date", "~calendar_date at one")  # "all'una" is not "until the first"


@rule("date", "day:marked_day ~(until|dash|and) ~end:calendar_date", CLEAR)
@rule(
    "date", "(~from day ~until | ~between day:the_day ~and | day ~dash) ~end:calendar_date", CLEAR
)
def _range_start(day: int, end: date) -> date:
    return _in_month(day, end, 0 if day <= end.day else -1)


@rule("date", "~start:calendar_date ~(until|dash) day:the_day", CLEAR)
@rule("date", "~start:calendar_date ~and day:marked_day", CLEAR)
def _range_end(day: int, start: date) -> date:
    return _next_day(day, start)


@rule("date", "yearly ~(until|dash|and) ~end:full_date", CLEAR)
def _range_start_in_year(yearly: Yearly, end: date) -> date:
    return _shifted(yearly, -1, end + timedelta(1))


# Where both ends are whole, neither is read as a day in the other's month.
alias("date", "it:when ~(until|dash|and) ~when | ~when ~(until|dash|and) it:when", CLEAR)
unread("date", "month?", BARE)
unread("date", "some_days", LIKELY)
unread("date", "weekday_date (of|in) month | count weeks [on] (weekday|relative)", CLEAR)
unread("date", "vague [of] long_unit ago | ago_first [count] vague long_unit", CLEAR)
unread(
    "date", "month [of_year] | this_week | this_month | [the] shift (long_unit|stay_unit)", CLEAR
)
unread("date", "[the] (long_unit|stay_unit) shift | within vague [of] long_unit", CLEAR)
unread("date", "(long|the long_unit|the weekday) (earlier|later)", CLEAR)
unread("date", "the (long_unit|weekday) (before|after) ~stop", CLEAR)
unread("date", "written separator written separator written | month no_day", LIKELY)


# Counting on the calendar. A day that does not exist is a ValueError.


def _first_of(days: Iterable[date]) -> date:
    for day in days:
        return day
    raise ValueError("there is no such day")


def _on_weekday(weekday: int, days: Iterable[date]) -> date:
    """The first of these days to fall on that weekday, Monday being 0."""
    return _first_of(day for day in days if day.weekday() == weekday)


def _existing(make: Callable[[int], date], steps: Iterable[int]) -> Iterator[date]:
    """The day that `make` gives for each step, where there is one."""
    for step in steps:
        with suppress(ValueError):
            yield make(step)


def _in_month(day: int, start: date, months_on: int) -> date:
    """That day of the month which is `months_on` after the month of `start`."""
    year, month = divmod(start.year * 12 + start.month - 1 + months_on, 12)
    return date(year, month + 1, day)


def _days_numbered(day: int, start: date) -> Iterator[date]:
    """That day of the month from `start` on, up to the end of the month after next."""
    days = _existing(lambda months: _in_month(day, start, months), range(3))
    return (each for each in days if each >= start)


def _moved(start: date, length: Length, direction: int) -> date:
    """`length` later, or earlier if `direction` is -1. A month from 31 May is 30 June."""
    if length.months % 1 or length.rest % DAY:
        raise ValueError("half a month from now is no one day")
    month = _in_month(1, start, int(length.months) * direction)
    day = month.replace(day=min(start.day, monthrange(month.year, month.month)[1]))
    return day + timedelta(seconds=length.rest * direction)


def easter_sunday(year: int) -> date:
    """The Sunday after the full moon of spring, by the Gregorian computus."""
    century = year // 100
    moon = (century - century // 4 - (8 * century + 13) // 25 + 19 * (year % 19) + 15) % 30
    moon -= moon == 29 or (moon == 28 and year % 19 > 10)
    return _on_weekday(6, (date(year, 3, 22) + timedelta(moon + day) for day in range(7)))
