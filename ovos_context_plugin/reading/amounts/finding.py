"""Choose among the phrases that the rules match, and work out their values."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from importlib import import_module
from operator import attrgetter
from typing import Any

from ...language.text import Sentence, Span
from . import days, durations, numbers, times  # noqa: F401  (they declare the rules)
from .amount import BARE, CLEAR, Amount
from .grammar import KINDS, MAX_TOKENS, Call, Match, no_value, parse
from .tokens import Token, tokenise
from .vocabulary import vocabulary

Shape = tuple[frozenset[str], ...]

_MOMENTS = ("date", "time")
_UNITS = {"seconds", "minutes", "hours"}
_CALENDAR = {"month", "weekday", "relative", "shift", "weeks", "months", "years", "year", "holiday"}
_LOOSE_ENDS = {
    # The tags that spoil a phrase from before it and from after it, and the words they act across.
    "date": (
        _CALENDAR | {"before", "after", "vague", "recent", "nth"},
        _CALENDAR | {"ago", "nth", "separator"},
        {"of", "the"},
    ),
    "time": (
        {"before", "after", "past", "hour_part", "vague", "less"},
        _UNITS | {"hour_part", "less", "past", "meridiem"},
        {"and", "article"},
    ),
    "duration": (
        {"vague", "half", "quarter", "point"},
        _UNITS | {"half", "quarter", "earlier", "later", "ago"},
        {"and", "article"},
    ),
    "number": ({"vague"}, {"denominator", "scaled", "dozen"}, set()),
}


def find_amounts(sentence: Sentence, lang: str, now: datetime) -> list[Amount]:
    """Each longest phrase of each kind, in order. Phrases of different kinds may overlap.

    `now` is the local time.
    """
    words = vocabulary(lang)
    amounts: list[Amount] = []
    if any(map(words.tells, sentence.words)):
        month_first = lang.lower() in words.settings.get("month_first", ())
        setting = {"now": now, "today": now.date(), "month_first": month_first}
        for run in _runs(tokenise(sentence, words)):
            amounts += _read(run, setting)
    if not words.has_tables:
        amounts = import_module(".fallback", __package__).add_parsed(amounts, sentence, lang, now)
    return sorted(amounts, key=attrgetter("span"))


def _runs(tokens: list[Token]) -> Iterator[list[Token]]:
    """The stretches of tokens that have tags. No phrase reaches beyond one."""
    start = 0
    for at, token in enumerate(tokens):
        if not token[0].shape:
            yield tokens[start:at]
            start = at + 1
    yield tokens[start:]


def _read(run: list[Token], setting: dict[str, Any]) -> Iterator[Amount]:
    shape = tuple([token[0].shape for token in run])
    tags = [*[token[0].tags for token in run], setting]
    for match in _remembered(shape) if len(run) <= MAX_TOKENS else _phrases(shape):
        try:
            value = match.meaning.value(tags)
        except (ValueError, ArithmeticError):
            value = ()
        if value is not None:
            span = Span(run[match.span.start][1], run[match.span.stop - 1][2])
            values = value if isinstance(value, tuple) else (value,)
            yield Amount(match.symbol, span, values, match.clarity, match.lacks_month)


def _phrases(shape: Shape) -> list[Match]:
    """The phrases in tokens that have these tags: the longest first, and none that is half read."""
    matches = parse(shape)
    matches.sort(key=lambda each: (KINDS.index(each.symbol), each.start - each.end, each.rank))
    owners: list[dict[str, Match]] = [{} for _ in shape]
    chosen = []
    for match in matches:
        if all(_is_free(owners[at], match.symbol) for at in match.span):
            chosen.append(match)
            for at in match.span:
                owners[at][match.symbol] = match
    kept = [match for match in chosen if not _is_outshone(match, owners)]
    unread = Call(no_value, ())
    return [m._replace(meaning=unread) if _has_loose_end(m, shape, owners) else m for m in kept]


_remembered = lru_cache(maxsize=1024)(_phrases)
"""Sentences differ far more in their words than in their tags."""


def _is_free(owners: dict[str, Match], kind: str) -> bool:
    """Whether a token can be part of a phrase of this kind, besides those that it is in."""
    clear = {each for each in _MOMENTS if each in owners and owners[each].clarity is CLEAR}
    barred = {
        "time": "date" in clear,
        "duration": "time" in clear,
        "number": bool(clear) and "duration" not in owners,
    }
    return kind not in owners and not barred.get(kind)


def _is_outshone(match: Match, owners: Sequence[dict[str, Match]]) -> bool:
    """Whether a doubtful day or time is only a piece of something else, as in "2 point 5"."""
    if match.symbol not in _MOMENTS or match.clarity is CLEAR:
        return False
    others = [other for at in match.span for other in owners[at].values() if other is not match]
    return any(
        (other.symbol == "time" and other.clarity is CLEAR)
        or (match.clarity is BARE and len(other.span) > len(match.span))
        for other in others
    )


def _has_loose_end(match: Match, shape: Shape, owners: Sequence[dict[str, Match]]) -> bool:
    """Whether a word beside the phrase would change it, and no other phrase explains that word."""
    if match.symbol not in _LOOSE_ENDS:
        return False
    before, after, across = _LOOSE_ENDS[match.symbol]
    left = range(match.start - 1, -1, -1)[:3]
    right = range(match.end, len(shape))[:3] if "stop" not in shape[match.end - 1] else ()
    for side, spoilers in ((left, before), (right, after)):
        for at in side:
            is_plain = any(f"{tag}?" not in shape[at] for tag in shape[at] & spoilers)
            if is_plain and not _is_explained(match.symbol, owners[at]):
                return True
            if shape[at].isdisjoint(across):
                break
    return False


def _is_explained(kind: str, owners: dict[str, Match]) -> bool:
    others = {"date": ("time", "duration"), "time": ("date", "duration"), "duration": ("time",)}
    return any(each in owners and owners[each].clarity > BARE for each in others.get(kind, ()))
