"""What is found."""

from collections.abc import Sequence
from datetime import time
from enum import IntEnum
from typing import Any, NamedTuple

from ...language.text import Span


class Clarity(IntEnum):
    """How plainly words are of a kind. As times: "seven", "at seven" and "seven pm"."""

    BARE = 0
    LIKELY = 1
    CLEAR = 2


class Amount(NamedTuple):
    """A phrase that gives a number, a date, a time, a duration or a daypart."""

    kind: str
    span: Span
    values: tuple[Any, ...]
    """One reading, two for "seven o'clock" or "2.460", or none if the phrase is vague, impossible
    or only partly read. A daypart has the first and the last hour it covers, which may pass 24."""
    clarity: Clarity
    lacks_month: bool = False
    """Only a day of the month was said, and `values` holds the next such day."""


BARE, LIKELY, CLEAR = Clarity


def within(times: Sequence[time], daypart: tuple[int, int]) -> tuple[time, ...]:
    """The readings that fall in that part of the day."""
    first, last = daypart
    return tuple([each for each in times if (each.hour - first) % 24 <= last - first])
