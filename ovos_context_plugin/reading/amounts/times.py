"""The rules for times of day. A `dial` is what a clock shows; a `clock` is its readings."""

from datetime import datetime, time, timedelta, timezone

from .durations import DAY, HOUR, MINUTE, Length
from .grammar import BARE, CLEAR, LIKELY, alias, ignore, rule, unread, within

Dial = tuple[int, int, bool]
"""The hour that was named, the seconds from it, and whether it is surely on the 24-hour clock."""
Readings = tuple[time, ...]


def _time(hour: int, seconds: int) -> time:
    minutes, second = divmod((hour * HOUR + seconds) % DAY, MINUTE)
    return time(*divmod(minutes, 60), second)


# Dials


@rule("on_hour", "noon", CLEAR)
def _noon(noon: int) -> Dial:
    return noon, 0, True


alias("on_hour", "it:hour")
alias("on_hour", "it:hour oclock?", LIKELY)
alias("on_hour", "it:hour oclock", CLEAR)
alias("minutes_said", "it:any_minute minutes | [article|one] it:hour_part")
rule("minutes_said", "written_fraction")(lambda written_fraction: round(written_fraction * 60))


@rule("dial", "dial:late_hour oclock? minutes:minute", CLEAR)
@rule("dial", "dial:on_hour (minutes:minute | oh minutes:digit) [oclock]", LIKELY)
@rule("dial", "dial:hour dash minutes:plain_minute [oclock]", LIKELY)
@rule("dial", "dial:hour [separator] zero [separator] minutes:digit [oclock]", LIKELY)
@rule("told", "dial:hour oclock? [minutes:(minute|any_minute|minutes_said)]", LIKELY)
@rule("told", "dial:on_hour plus minutes:(any_minute|minutes_said) [oclock]", LIKELY)
@rule("dial", "dial:hour oclock minutes:(any_minute|minutes_said)", CLEAR)
@rule("halfway", "minutes:hour_lead dial:on_hour", CLEAR)
@rule("dial", "minutes:minutes_said (past|after) dial:(on_hour|halfway)", CLEAR)
@rule("dial", "minutes:round_minute (past|after) dial:(on_hour|halfway)", CLEAR)
@rule("dial", "minutes:any_minute past dial:(on_hour|halfway)", CLEAR)
def _past(dial: Dial, minutes: int = 0) -> Dial:
    return dial[0], dial[1] + minutes * MINUTE, dial[2]


@rule("told", "dial:on_hour less minutes:(any_minute|minutes_said)", LIKELY)
@rule("dial", "minutes:minutes_said (to|short_of) dial:(on_hour|halfway)", CLEAR)
@rule("dial", "minutes:round_minute to dial:on_hour | minutes:any_minute to dial:halfway", LIKELY)
def _to(dial: Dial, minutes: int) -> Dial:
    return _past(dial, -minutes)


alias("dial", "it:(told|on_hour|halfway|compact)")
alias("dial", "it:digital [oclock|hours]", CLEAR)
alias("dial", "it:dotted_time [oclock?] | it:compact oclock?", LIKELY)
alias("dial", "it:(dotted_time|compact) oclock", CLEAR)
alias("at_dial", "at [about] it:told", CLEAR)
alias("at_dial", "at [about] it:dial [roughly|about] | it:dial roughly", LIKELY)
alias("at_dial", "it:dial")


# Halves of the day


@rule("clock", "dial:at_dial")
def _readings(dial: Dial) -> Readings:
    hour, seconds, is_sure = dial
    if is_sure or not 0 < hour <= 12:
        return (_time(hour, seconds),)
    return tuple(sorted([_time(hour, seconds), _time(hour + 12, seconds)]))


@rule("clock", "dial:at_dial meridiem [oclock|roughly]", CLEAR)
def _with_meridiem(dial: Dial, meridiem: int) -> Readings:
    hour, seconds, _ = dial
    is_contradicted = hour == 0 if meridiem else hour > 12
    return () if is_contradicted else (_time(hour % 12 + meridiem, seconds),)


@rule("clock", "[at] hour stop minutes:plain_minute meridiem", CLEAR)
@rule("clock", "[at] hour meridiem plus minutes:(any_minute|minutes_said)", CLEAR)
def _meridiem_then_minutes(hour: Dial, meridiem: int, minutes: int) -> Readings:
    return _with_meridiem(_past(hour, minutes), meridiem)


@rule("clock", "dial:at_dial [at|of] noon", CLEAR)
def _around_noon(dial: Dial, noon: int) -> Readings:
    return _in_part(dial, (noon - 1, noon + 3))


alias("in_part", "[in|of|at|on|part_link] [the] it:part")


@rule("clock", "dial:at_dial part:in_part", CLEAR)
@rule("clock", "part:in_part [comma] dial:at_dial", CLEAR)
@rule("time", "~part:dated_part [~comma] dial:at_dial", LIKELY)
@rule("time", "dial:at_dial ~part:dated_part")
@rule("time", "dial:at_dial [~on] ~when ~part:in_part | ~part:in_part [~of|~on] ~when dial:at_dial")
def _in_part(dial: Dial, part: tuple[int, int]) -> Readings:
    hour, seconds, _ = dial
    fitting = within(_readings((hour, seconds, False)), part)
    # A quarter to twelve in the afternoon is not itself in the afternoon.
    hours = within(_readings((hour, 0, False)), part)
    return fitting or tuple(_time(each.hour, seconds) for each in hours)


@rule("clock", "dial:at_dial meridiem part:in_part", CLEAR)
@rule("clock", "part:in_part [comma] dial:at_dial meridiem", CLEAR)
@rule("time", "(~part:dated_part | ~part:in_part [~of|~on] ~when) dial:at_dial meridiem", CLEAR)
def _with_both(dial: Dial, meridiem: int, part: tuple[int, int]) -> Readings:
    return within(_with_meridiem(dial, meridiem), part)


# Results


ignore("time", "one?")  # unless it ends a clause, it is more likely an article


@rule("time", "~during whole oclock? | at? whole:whole?", BARE)
def _hardly_an_hour(whole: int) -> Readings:
    return _readings((whole, 0, False)) if whole <= 24 else ()


@rule("time", "within [about] short [from_now] | short from_now", LIKELY)
def _from_now(short: Length, now: datetime) -> time:
    # Counted in UTC, as the clocks may change on the way.
    start = now.astimezone(timezone.utc) if now.tzinfo else now
    later = start + timedelta(seconds=short.seconds)
    return (later.astimezone(now.tzinfo) if now.tzinfo else later).time().replace(microsecond=0)


@rule("time", "~from start:clock ~(until|at|dash) ~end:clock", LIKELY)
@rule("time", "~between start:clock ~and ~end:clock", LIKELY)
def _range_start(start: Readings, end: Readings) -> Readings:
    """In "from 5 to 7 pm", the last 5 o'clock before the end."""
    earlier = [each for each in start if len(end) == 1 and each < end[0]]
    return (earlier[-1],) if earlier else start


alias("time", "~from ~clock ~(until|at|dash) it:clock", LIKELY)
alias("time", "~between ~clock ~and it:clock", LIKELY)
alias("time", "it:clock")
rule("time", "whole:one? ~stop", BARE)(_hardly_an_hour)
rule("time", "start:clock ~(until|dash) ~end:clock")(_range_start)
unread("time", "[at] bad_time [meridiem] | [at] (whole|decimal) meridiem", CLEAR)
unread("time", "short (earlier|later|ago) | ago_first short | within vague [of] short_unit", LIKELY)
unread("time", "short (before|after) clock", LIKELY)
alias("daypart", "it:(in_part|dated_part)", CLEAR)
alias("daypart", "it:meal", LIKELY)


@rule("daypart", "meridiem ~stop", CLEAR)
def _half_of_day(meridiem: int) -> tuple[int, int]:
    return meridiem, meridiem + 11
