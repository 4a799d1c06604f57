"""Choose among the phrases that the rules match, and work out their values."""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from importlib import import_module
from operator import attrgetter
from typing import Any

from ...language.text import Sentence, Span
from .grammar import BARE, CLEAR, KINDS, MAX_TOKENS, Amount, Call, Match, no_value, parse
from .tokens import Token, tokenise
from .vocabulary import vocabulary

Shape = tuple[frozenset[str], ...]

CALENDAR = ("date", "time", "daypart")
"""The kinds that say when."""

_LONGEST_DAY = 256
_MOMENTS = ("date", "time")
_UNITS = {"seconds", "minutes", "hours"}
_DAY_TAGS = {"month", "weekday", "relative", "shift", "weeks", "months", "years", "year", "holiday"}
_LOOSE_ENDS = {
    # The tags that spoil a phrase from before it and from after it, and the words they act across.
    "date": (
        _DAY_TAGS | {"before", "after", "vague", "recent", "nth"},
        _DAY_TAGS | {"ago", "nth", "separator"},
        {"of", "the", "from"},
    ),
    "time": (
        {"before", "after", "past", "hour_part", "vague", "less"},
        _UNITS | {"hour_part", "less", "past", "meridiem"},
        {"and", "article", "of"},
    ),
    "duration": (
        {"vague", "half", "quarter", "point"},
        _UNITS | {"half", "quarter", "earlier", "later", "ago", "less"},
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
            amounts += _parted(list(_read(run, setting)))
    if not words.has_tables:
        amounts = import_module(".fallback", __package__).add_parsed(amounts, sentence, lang, now)
    return sorted(amounts, key=attrgetter("span"))


def plain_amounts(sentence: Sentence, lang: str, now: datetime) -> list[Amount]:
    """Those that need no slot to tell their kind. Of any that overlap, the plainest and longest."""
    found = [
        each
        for each in find_amounts(sentence, lang, now)
        if each.kind != "daypart" and each.clarity is not BARE
        if each.values or each.kind == "date"  # "next month" is a date, but "many days" is nothing
    ]
    found.sort(key=lambda each: (each.kind == "number", -each.clarity, -len(each.span.positions)))
    kept: list[Amount] = []
    for each in found:
        if not any(each.span.overlaps(other.span) for other in kept):
            kept.append(each)
    return kept


def names_a_day(value: object, lang: str, now: datetime) -> bool:
    """Whether a free text says when, and so stands for another day but for no place."""
    return bool(amount_words(Sentence(str(value)[:_LONGEST_DAY]), lang, now, CALENDAR))


def amount_words(sentence: Sentence, lang: str, now: datetime, kinds: Collection[str]) -> set[int]:
    """The positions of the words that are plainly an amount of one of these kinds."""
    return {
        at
        for each in find_amounts(sentence, lang, now)
        if each.kind in kinds and each.clarity is not BARE
        for at in each.span.positions
    }


def _runs(tokens: list[Token]) -> Iterator[list[Token]]:
    """The stretches of tokens that have tags. No phrase reaches beyond one."""
    start = 0
    for at, token in enumerate(tokens):
        if not token[0].shape:
            if at > start:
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
        values = value if isinstance(value, tuple) else (value,)
        if value is not None and (values or match.clarity):
            yield Amount(match.symbol, _span(match, run), values, match.clarity, match.lacks_month)


def _parted(amounts: list[Amount]) -> list[Amount]:
    """Leave a word that holds both ends of a range, as in "5-7 pm", to only one of them."""
    amounts.sort(key=attrgetter("kind", "span"))
    for at in range(1, len(amounts)):
        first, second = amounts[at - 1 : at + 1]
        if first.kind != second.kind or first.span.end != second.span.start + 1:
            continue
        if len(second.span.positions) > 1:
            amounts[at] = second._replace(span=Span(first.span.end, second.span.end))
        elif len(first.span.positions) > 1:
            amounts[at - 1] = first._replace(span=Span(first.span.start, second.span.start))
        else:
            amounts[at - 1 : at + 1] = first._replace(values=()), second._replace(values=())
    return amounts


def _span(match: Match, run: list[Token]) -> Span:
    first = match.span.start
    start, end = run[first][1], run[match.span.stop - 1][2]
    # The one word "morgenavond" is left to the date.
    is_shared = first > 0 and "part" in run[first][0].shape and run[first - 1][2] > start
    return Span(start + (is_shared and match.symbol == "time" and start + 1 < end), end)


def _phrases(shape: Shape) -> list[Match]:
    """The phrases in tokens that have these tags: the longest first, and none that is half read."""
    from . import days, durations, numbers, times  # noqa: F401, PLC0415 - the rules, on first need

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
    clear = [other for other in others if other.clarity is CLEAR]
    if any(other.symbol == "time" or set(match.span) < set(other.span) for other in clear):
        return True
    return match.clarity is BARE and any(len(other.span) > len(match.span) for other in others)


def _has_loose_end(match: Match, shape: Shape, owners: Sequence[dict[str, Match]]) -> bool:
    """Whether a word beside the phrase would change it, and no other phrase explains that word."""
    if match.symbol not in _LOOSE_ENDS:
        return False
    if match.symbol == "time" and _may_end_in_a_count(match, shape):
        return True
    before, after, across = _LOOSE_ENDS[match.symbol]
    left = range(match.start - 1, -1, -1)[:3]
    right = range(match.end, len(shape))[:3] if match.end == match.span.stop else ()
    for side, spoilers in ((left, before), (right, after)):
        for at in side:
            is_plain = any(f"{tag}?" not in shape[at] for tag in shape[at] & spoilers)
            if is_plain and not _is_explained(match, owners[at]):
                return True
            if shape[at].isdisjoint(across):
                break
    return False


def _may_end_in_a_count(match: Match, shape: Shape) -> bool:
    """Before an unknown word, the 2 of "um 8 Uhr 2" may as well count people."""
    is_last = match.span.stop == len(shape) and len(match.span) > 2
    return is_last and "odd_minute" in shape[-1] and bool(shape[-2] & {"oclock", "plus"})


def _is_explained(match: Match, owners: dict[str, Match]) -> bool:
    """Whether a token belongs to a separate phrase: "for two weeks, tomorrow"."""
    return any(
        other.clarity and (other.span.stop <= match.start or match.end <= other.span.start)
        for kind, other in owners.items()
        if kind not in (match.symbol, "number")
    )
