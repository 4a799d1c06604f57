"""What an amount is, rules over tags that describe one, and the parser that matches them.

A rule makes a symbol out of a pattern of tags and other symbols, written as a template is, with
``(a|b)`` and ``[optional]``. Its function works out the value, and gets the parts that it has
parameters for; it may also ask for `now`, `today` and `month_first`. ``role:symbol`` hands a part
over under another name. ``~symbol`` must be there, but stays outside the phrase's span. Where two
rules match the same words, the one that was declared first wins.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import time
from enum import IntEnum
from functools import cache
from heapq import heappop, heappush
from itertools import count
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from ...language.syntax import expand
from ...language.text import Span

F = TypeVar("F", bound=Callable[..., Any])

KINDS = ("date", "time", "duration", "number", "daypart")
"""The symbols that are results, and never part of another rule."""
MAX_TOKENS = 24
"""No phrase is longer, which keeps the cost linear."""
_SETTING = ("now", "today", "month_first")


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


class Rule(NamedTuple):
    """One way to make a symbol."""

    rank: int
    symbol: str
    pattern: str
    clarity: Clarity
    """The least that a match has. A clearer part raises it."""
    read: Callable[..., Any]
    lacks_month: bool = False


class Leaf(NamedTuple):
    """The value that a token has for a tag. The setting stands in as the last token."""

    at: int
    tag: str

    def value(self, tokens: Sequence[Mapping[str, Any]]) -> Any:
        """Look it up."""
        return tokens[self.at][self.tag]


class Call(NamedTuple):
    """The value that a rule's function makes of its parts."""

    read: Callable[..., Any]
    arguments: tuple[tuple[str, "Leaf | Call"], ...]

    def value(self, tokens: Sequence[Mapping[str, Any]]) -> Any:
        """Work it out. Raises ValueError or ArithmeticError if there can be no such thing."""
        return self.read(**{role: part.value(tokens) for role, part in self.arguments})


class Match(NamedTuple):
    """A symbol found in the tokens from `start` up to `end`."""

    symbol: str
    start: int
    end: int
    span: range
    """The same tokens, less those that are only context."""
    meaning: Leaf | Call
    clarity: Clarity = BARE
    rank: int = -1
    lacks_month: bool = False


class _Plan(NamedTuple):
    """How one spelling of a rule's pattern hands its parts to the rule's function."""

    rule: Rule
    roles: tuple[tuple[str, int], ...]
    setting: tuple[tuple[str, Leaf], ...]
    first: int
    last: int
    """The first and the last part that are not mere context."""


@dataclass(slots=True)
class _Branch:
    """The patterns that begin with the same symbols."""

    onward: dict[str, "_Branch"] = field(default_factory=dict)
    complete: list[_Plan] = field(default_factory=list)


_rules: list[Rule] = []


def rule(
    symbol: str, pattern: str, clarity: Clarity = BARE, *, lacks_month: bool = False
) -> Callable[[F], F]:
    """Declare that the decorated function reads `pattern`."""
    rank = next(_ranks)

    def declare(read: F) -> F:
        _rules.append(Rule(rank, symbol, pattern, clarity, read, lacks_month))
        return read

    return declare


def alias(symbol: str, pattern: str, clarity: Clarity = BARE) -> None:
    """Declare a pattern that has the value of its part called ``it``."""
    rule(symbol, pattern, clarity)(_same)


def unread(kind: str, pattern: str, clarity: Clarity) -> None:
    """Declare a phrase that is of this kind but has no value."""
    rule(kind, pattern, clarity)(no_value)


def ignore(kind: str, pattern: str) -> None:
    """Declare words that hold nothing of this kind, although some of them would alone."""
    rule(kind, pattern)(lambda: None)


def no_value() -> tuple[()]:
    """The readings of a phrase that cannot be read."""
    return ()


def _same(it: Any) -> Any:
    return it


_ranks = count()
_CLARITY = attrgetter("clarity")
_Chart = list[dict[str, dict[int, Match]]]
"""For each start, the best match of each symbol for each end."""


def parse(shape: Sequence[frozenset[str]]) -> list[Match]:
    """Every match of a kind in tokens that have these tags. Values play no part in it."""
    chart: _Chart = [{} for _ in range(len(shape) + 1)]
    first, order, results = _tree().onward, count(), []
    for at in reversed(range(len(shape))):
        here = range(at, at + 1)
        leaves = [Match(tag, at, at + 1, here, Leaf(at, tag)) for tag in sorted(shape[at])]
        queue = [(-1, next(order), leaf) for leaf in leaves]
        while queue:
            match = heappop(queue)[2]
            if match.symbol in KINDS:
                results.append(match)
                continue
            is_best = chart[at].setdefault(match.symbol, {}).setdefault(match.end, match) is match
            if is_best and match.symbol in first:
                longer: list[Match] = []
                _continue(first[match.symbol], (match,), chart, longer)
                for each in longer:
                    heappush(queue, (each.rank, next(order), each))
    return results


def _continue(branch: _Branch, parts: tuple[Match, ...], chart: _Chart, found: list[Match]) -> None:
    """Add to `found` each match that begins with these parts."""
    if parts[-1].end - parts[0].start > MAX_TOKENS:
        return
    for plan in branch.complete:
        found.append(_apply(plan, parts))
    following = chart[parts[-1].end]
    for symbol in filter(branch.onward.__contains__, following):
        for part in following[symbol].values():
            _continue(branch.onward[symbol], (*parts, part), chart, found)


def _apply(plan: _Plan, parts: tuple[Match, ...]) -> Match:
    rule, roles, setting, first, last = plan
    arguments = tuple([(role, parts[at].meaning) for role, at in roles])
    return Match(
        rule.symbol,
        parts[0].start,
        parts[-1].end,
        range(parts[first].span.start, parts[last].span.stop),
        arguments[0][1] if rule.read is _same else Call(rule.read, arguments + setting),
        max(rule.clarity, *map(_CLARITY, parts)),
        rule.rank,
        rule.lacks_month,
    )


def _plan(rule: Rule, names: list[str]) -> _Plan:
    code = rule.read.__code__
    wanted = code.co_varnames[: code.co_argcount]
    roles = {name.lstrip("~").partition(":")[0]: at for at, name in enumerate(names)}
    own = [at for at, name in enumerate(names) if name[0] != "~"]
    return _Plan(
        rule,
        tuple((name, roles[name]) for name in wanted if name in roles and name not in _SETTING),
        tuple((name, Leaf(-1, name)) for name in wanted if name in _SETTING),
        own[0],
        own[-1],
    )


@cache
def _tree() -> _Branch:
    root = _Branch()
    for each in _rules:
        for names in map(str.split, expand(each.pattern)):
            branch = root
            for name in names:
                symbol = name.lstrip("~").rpartition(":")[2]
                branch = branch.onward.get(symbol) or branch.onward.setdefault(symbol, _Branch())
            branch.complete.append(_plan(each, names))
    return root
