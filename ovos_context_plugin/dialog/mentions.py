"""Find the values in a sentence, before deciding which slot each one fills."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise
from typing import Any

from ..language.lexicon import Lexicon
from ..language.quantities import KINDS, ORDINAL, Quantities
from ..language.text import Sentence, Span, stretches
from .slots import Slots


@dataclass(frozen=True, slots=True)
class Mention:
    span: Span
    meanings: dict[str, Any]
    """The slots that these words could fill, and with what."""
    needs_cue: frozenset[str] = frozenset()
    """Those that take it only if asked or cued: a bare "seven" is not a time, nor "5th" a count."""
    is_weak: bool = False
    """Whether it is as likely to be no value at all: "the large one"."""
    is_offset: bool = False
    """Whether it is a day or a time that was counted from now: "an hour"."""


def find_mentions(
    sentence: Sentence, slots: Slots, now: datetime, taken: Collection[int] = ()
) -> list[Mention]:
    """In the order said. Where two overlap, the longer wins."""
    idle = slots.lexicon.idle_positions(sentence.words)
    found = [
        *_listed(sentence, slots, idle, set(taken)),
        *_quantities(sentence, slots, now, idle, set(taken)),
    ]
    kept: dict[Span, Mention] = {}
    used: set[int] = set()
    for mention in sorted(found, key=lambda each: -len(each.span.positions)):
        if same := kept.get(mention.span):
            meanings = same.meanings | {
                k: v for k, v in mention.meanings.items() if k not in same.meanings
            }
            kept[same.span] = Mention(
                same.span,
                meanings,
                same.needs_cue | mention.needs_cue,
                same.is_weak or mention.is_weak,
                same.is_offset or mention.is_offset,
            )
        elif used.isdisjoint(mention.span.positions):
            kept[mention.span] = mention
            used.update(mention.span.positions)
    return _without_run_ons(sentence, slots, [kept[span] for span in sorted(kept)])


def _without_run_ons(sentence: Sentence, slots: Slots, mentions: list[Mention]) -> list[Mention]:
    """Amounts that touch are one that the parsers could not read: "one two three"."""
    amounts = [
        each
        for each in mentions
        if any(slots.specs[name].type in ("number", "time", "duration") for name in each.meanings)
    ]
    unclear = [
        each.span
        for pair in pairwise(amounts)
        if pair[0].span.end == pair[1].span.start and not sentence.pause_before(pair[1].span.start)
        for each in pair
    ]
    return [each for each in mentions if each.span not in unclear]


def _listed(sentence: Sentence, slots: Slots, idle: set[int], taken: set[int]) -> Iterator[Mention]:
    words = sentence.words
    known = idle | taken | {at for at, word in enumerate(words) if word in slots.own_words}
    known |= slots.labels.positions(words) | slots.lexicon.negation.positions(words)
    exact = [
        (span, name, value)
        for name, listing in slots.listings.items()
        for span, value in listing.find(words, taken)
    ]
    for span, name, value in exact:
        yield Mention(span, {name: value})
    heard = {at for span, _, _ in exact for at in span.positions}
    for name, listing in slots.listings.items():
        for span, value in listing.find_misheard(words, known):
            if not heard.issuperset(span.positions):
                yield Mention(span, {name: value})


def _quantities(
    sentence: Sentence, slots: Slots, now: datetime, idle: set[int], taken: set[int]
) -> Iterator[Mention]:
    words, parser = sentence.words, Quantities(slots.lang, slots.lexicon, now)
    after_clock = {span.end for span, _ in slots.lexicon.clock.find(words) if slots.of_type("time")}
    dated: set[int] = set()
    for kind in filter(slots.of_type, KINDS):
        names = slots.of_type(kind)
        for within in _parts(kind, sentence, slots.lexicon, taken):
            for span, value in parser.find(kind, sentence, within):
                is_article = value == 1 and not words[span.start].isdigit()
                if idle.issuperset(span.positions) and len(words) > 1 and not is_article:
                    continue  # "I may"
                needs_cue = kind == "number" and bool(ORDINAL.fullmatch(words[span.start]))
                if kind == "date":
                    dated.update(span.positions)
                elif kind == "time":
                    span = [span, *stretches(set(span.positions) - dated)][-1]
                    needs_cue = span.start not in after_clock and all(
                        parser.read("number", words[at]) is not None for at in span.positions
                    )
                elif span.start in after_clock:
                    continue
                is_offset = kind in ("date", "time") and parser.is_offset(sentence.as_said(span))
                cued = frozenset(names if needs_cue else ())
                yield Mention(span, dict.fromkeys(names, value), cued, is_article, is_offset)


def _parts(kind: str, sentence: Sentence, lexicon: Lexicon, taken: set[int]) -> list[Span]:
    """The pieces to parse one by one, since the parsers run neighbouring values together."""
    words = sentence.words
    free = set(range(len(words))) - taken
    free -= lexicon.no.positions(words) | lexicon.correction.positions(words)
    for span, _ in (*lexicon.hesitation.find(words), *lexicon.grammar.find(words)):
        free -= set(span.positions) if len(span.positions) > 1 else set()  # "one moment"
    if kind == "date":
        return stretches(free - lexicon.clock.positions(words))
    if kind == "duration":  # "1 hour, 30 minutes" is one
        return stretches(free)
    clauses = sorted({sentence.clause(at) for at in free})
    return [part for clause in clauses for part in stretches(free.intersection(clause.positions))]
