"""Step three: resolve the candidates together, so that each word serves one purpose."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from typing import Any

from ..language.lexicon import Cues, any_of
from ..language.text import Span
from .amounts import within
from .evidence import LED
from .mentions import Grade
from .proposing import Candidate
from .reply import MAX_OPTIONS, Focus
from .slots import Slots
from .stands import Stand
from .tagging import Tags

_TURNS = any_of("correction", "change", "no")
_RANKS = {Grade.SURE: 3, Grade.LIKELY: 3, Grade.WEAK: 2, Grade.PART: 1, Grade.NEAR: 0}


@dataclass(slots=True)
class Heard:
    """What a sentence says about the listed and typed slots."""

    values: dict[str, Any] = field(default_factory=dict)
    doubts: dict[str, tuple[Any, ...]] = field(default_factory=dict)
    presumed: dict[str, Any] = field(default_factory=dict)
    rejected: list[tuple[str, Any]] = field(default_factory=list)
    unclear: list[str] = field(default_factory=list)
    """Slots that were given something that could not be read."""
    places: dict[str, Span] = field(default_factory=dict)
    """Where each slot's value was said."""
    explained: set[int] = field(default_factory=set)
    """The words that all this accounts for."""
    daypart: tuple[int, int] | None = None
    is_ambiguous: bool = False
    """Whether a value was left out because it fits two slots equally."""


def resolve(
    candidates: Sequence[Candidate],
    tags: Tags,
    slots: Slots,
    focus: Focus,
    taken: Collection[int] = (),
) -> Heard:
    """The best whole reading that leaves the `taken` words alone."""
    heard = Heard()
    chosen: list[list[Candidate]] = []
    for readings in _without_overlaps(candidates, taken):
        best = readings[0]
        if best.stand is Stand.CHOSEN:
            chosen.append(readings)
        elif best.stand is Stand.REJECTED:
            heard.explained.update(best.cover.positions)
            heard.rejected += [(each.slot, v) for each in readings for v in each.mention.options]
    claims = _by_slot(chosen, tags.cues, slots, focus, heard)
    hours = [claims[name] for name in slots.of_type.get("time", ()) if name in claims]
    for daypart in (each for each in tags.dayparts if each.span.start not in taken):
        heard.explained.update(daypart.span.positions)
        # It says nothing of the end in "from nine in the morning until five".
        heard.daypart = daypart.values if len(hours) < 2 else None
    for name, rivals in claims.items():
        _settle(name, _standing(rivals, tags.cues, focus), tags.cues, slots, focus, heard)
        for each in rivals:
            heard.explained.update(range(*each.cover))
    if hours and heard.daypart:
        _past_midnight(heard, tags)
        heard.daypart = None  # it is spent
    return heard


def _past_midnight(heard: Heard, tags: Tags) -> None:
    """Two o'clock "tonight" is on the next day."""
    night = tags.dayparts[-1]
    early = [
        each
        for each in heard.values.values()
        if isinstance(each, time) and each.hour + 24 <= night.values[1]
    ]
    for name, span in heard.places.items() if early else ():
        if span == night.span and type(heard.values.get(name)) is date:
            heard.values[name] += timedelta(1)


def _without_overlaps(
    candidates: Sequence[Candidate], taken: Collection[int]
) -> list[list[Candidate]]:
    """For each span that wins its words, its readings; the best spans and readings first."""
    used, spans = set(taken), dict[Span, list[Candidate]]()
    for each in sorted(candidates, key=_merit, reverse=True):
        span = each.mention.span
        if span in spans:
            spans[span].append(each)
        elif used.isdisjoint(span.positions):
            spans[span] = [each]
            used.update(range(span.start, each.cover.end))
    return sorted(spans.values(), key=lambda each: (-each[0].score, each[0].mention.span))


def _rank(candidate: Candidate) -> int:
    return _RANKS[candidate.mention.grade]


def _merit(candidate: Candidate) -> tuple[bool, int, float, int]:
    mention = candidate.mention
    length = candidate.cover.end - mention.span.start
    return _rank(candidate) > 1, length, candidate.score, _rank(candidate)


def _by_slot(
    chosen: list[list[Candidate]], cues: Cues, slots: Slots, focus: Focus, heard: Heard
) -> dict[str, list[Candidate]]:
    """Give each value to a slot. One that names no slot takes the best that is still free."""
    claims: dict[str, list[Candidate]] = {}
    for readings in chosen:
        best = readings[0]
        if len(readings) > 1 and best.score < LED:
            is_rival = best.slot in claims and _are_linked(claims[best.slot][-1], best, cues)
            free = (
                []
                if is_rival
                else [
                    each
                    for each in readings
                    if each.slot not in claims and _rank(each) >= _rank(best)
                ]
            )
            best = free[0] if free else best
            tied = [
                each for each in free if _merit(each) == _merit(best) and each.slot != best.slot
            ]
            if tied and not _go_in_order(best, chosen, slots, focus):
                heard.is_ambiguous = True
                continue
        claims.setdefault(best.slot, []).append(best)
    return claims


def _go_in_order(
    best: Candidate, chosen: list[list[Candidate]], slots: Slots, focus: Focus
) -> bool:
    """Whether to fill tied slots as they are declared: two values for two slots, or a first day."""
    if slots.specs[best.slot].type in ("date", "time") and best.slot not in focus.filled:
        return True
    return sum(readings[0].slot == best.slot for readings in chosen[:8]) > 1


def _between(first: Candidate, second: Candidate, cues: Cues) -> Iterable[frozenset[str]]:
    earlier, later = sorted((first.mention.span, second.mention.span))
    return cues.of[max(earlier.end, later.start - 8) : later.start]


def _are_linked(first: Candidate, second: Candidate, cues: Cues) -> bool:
    """Whether the second is said instead of the first: "Faro or Porto", "Faro, no, Porto"."""
    is_same = first.mention.options == second.mention.options
    return is_same or any(each & _TURNS or "or" in each for each in _between(first, second, cues))


def _standing(claims: list[Candidate], cues: Cues, focus: Focus) -> list[Candidate]:
    """Of several values for one slot, those that the user still means."""
    if len(claims) == 1:
        return claims
    claims.sort(key=lambda each: each.mention.span)
    if (
        len(claims) == 2
        and any("or" in each for each in _between(claims[0], claims[1], cues))
        and "fallback" not in cues.said
    ):
        return claims
    rank = max(_rank(each) for each in claims)
    claims = [each for each in claims if _rank(each) == rank]
    if any(
        "fallback" in each
        for each in cues.of[claims[0].mention.span.end : claims[-1].cover.end + 3]
    ):
        return claims[:1]  # "Thai, and if not, Greek"
    for at in range(len(claims) - 1, 0, -1):
        if any(each & _TURNS for each in _between(claims[at - 1], claims[at], cues)):
            claims = claims[at:]
            break
    # "From two to three" names the old value first.
    held = focus.filled.get(claims[0].slot)
    claims = claims[1:] if len(claims) > 1 and held in claims[0].mention.options else claims
    is_list = (
        any(each & any_of("and", "or") for each in _between(claims[0], claims[-1], cues))
        and claims[-1].mention.span.start - claims[0].mention.span.end < 4
    )
    top = max(each.score for each in claims)
    return claims if is_list else [each for each in claims if top - each.score < LED]


def _settle(
    name: str, claims: list[Candidate], cues: Cues, slots: Slots, focus: Focus, heard: Heard
) -> None:
    readings = [_completed(each, slots, focus, heard) for each in claims]
    options = tuple(dict.fromkeys(value for each in readings for value in each))
    heard.places[name] = Span(claims[0].mention.span.start, claims[-1].cover.end)
    if not all(readings):
        heard.unclear.append(name)
    elif len(options) == 1 and (_rank(claims[0]) > 1 or options == focus.options):
        heard.values[name] = options[0]
    elif len(options) <= MAX_OPTIONS:
        heard.doubts[name] = options
        if slots.specs[name].type == "time" and len(claims) == 1:
            said = cues.sentence.as_said(claims[0].mention.span)
            if written := [each for each in options if f"{each:%H:%M}" in said]:
                heard.presumed[name] = written[0]  # "11:30", as the 24-hour clock has it
    else:
        heard.unclear.append(name)


def _completed(claim: Candidate, slots: Slots, focus: Focus, heard: Heard) -> tuple[Any, ...]:
    """What the value may be, once the dialog has supplied its month or its half of the day."""
    options, amount = claim.mention.options, claim.mention.amount
    if amount is None or not options:
        offered = tuple(each for each in options if each in focus.options)
        return offered or options
    if amount.lacks_month:
        return (_in_month(options[0], claim.slot, slots, {**focus.filled, **heard.values}),)
    if len(options) > 1 and amount.kind == "time":
        daypart = heard.daypart or focus.daypart
        by_daypart = within(options, daypart) if daypart else ()
        by_old_value = () if heard.daypart else _same_half(options, focus.filled.get(claim.slot))
        return by_old_value or by_daypart or options
    return options


def _in_month(day: date, name: str, slots: Slots, known: dict[str, Any]) -> date:
    """ "The 14th" stays in the month of the day that it corrects, or that was named beside it."""
    named = [each for each in (name, *slots.of_type["date"]) if type(known.get(each)) is date]
    if not named:
        return day
    anchor: date = known[named[0]]
    order = slots.of_type["date"]
    rolls_over = order.index(name) > order.index(named[0]) and day.day < anchor.day
    year, month = divmod(anchor.year * 12 + anchor.month - 1 + rolls_over, 12)
    with suppress(ValueError):  # that month may have no such day
        return max(day, date(year, month + 1, day.day))
    return day


def _same_half(options: tuple[time, ...], old: object) -> tuple[time, ...]:
    """The reading that is close to the time that it corrects, if one is."""
    if not isinstance(old, time):
        return ()

    def is_close(new: time) -> bool:
        hours = abs(new.hour - old.hour + (new.minute - old.minute) / 60)
        return hours <= (5 if new.hour // 12 == old.hour // 12 and new.hour < 22 else 3)

    return tuple(filter(is_close, options))
