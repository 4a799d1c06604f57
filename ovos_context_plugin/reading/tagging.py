"""Step one: tag every span once. No slot is chosen here, and tags may overlap."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from operator import attrgetter
from typing import NamedTuple

from ..language.form_words import form_words
from ..language.lexicon import Cues, any_of
from ..language.text import Sentence, Span
from .amounts import Amount, Clarity, find_amounts
from .choices import Choices
from .choosing import Chooser
from .clauses import Clause, find_clauses
from .listing import spelling_keys
from .mentions import Grade, Mention, guessed, listed, only_agrees
from .positions import by_position
from .reply import Focus
from .slots import Slots


class Label(NamedTuple):
    """Words that speak of a slot by name."""

    span: Span
    slots: Sequence[str]


@dataclass(slots=True)
class Tags:
    """All that was found in a sentence. Each list is in the order said."""

    cues: Cues
    clauses: list[Clause]
    mentions: list[Mention]
    labels: list[Label]
    value_at: dict[int, Mention]
    """For each word of a mention that is not weak, the mention."""
    label_at: dict[int, Label]
    numbers: set[Span]
    """Where numbers were said, whether or not a slot takes one."""
    durations: set[int]
    """The words of lengths of time, likewise."""


_LONGEST_CHOICE = 50
"""In a longer reply only whole values count, since each word costs a search of the list."""
_HARMLESS = any_of("idle", "link", "article", "determiner")
_GRADES = {Clarity.CLEAR: Grade.SURE, Clarity.LIKELY: Grade.LIKELY, Clarity.BARE: Grade.WEAK}


def tag(sentence: Sentence, slots: Slots, focus: Focus, now: datetime) -> Tags:
    """Find the cue words, amounts, listed values, slot names and clauses."""
    cues = slots.lexicon.cues(sentence)
    named = slots.labels.find(sentence.words)
    labels = [Label(span, names) for span, names in named if not cues.hides(span)]
    label_at = {at: each for each in labels for at in range(*each.span)}
    tags = Tags(cues, [], [], labels, {}, label_at, set(), set())
    if slots.has_amounts:
        _add_amounts(tags, slots, focus, now)
    if slots.listings or focus.options:
        _add_listed(tags, slots, focus)
    for mention in tags.mentions:
        if mention.grade is not Grade.WEAK:
            for at in range(*mention.span):
                if not (mention.is_daypart and at in tags.value_at):
                    tags.value_at[at] = mention
    tags.cues = _outside_values(tags.cues, tags.mentions)
    tags.clauses = find_clauses(tags.cues)
    return tags


def _add_listed(tags: Tags, slots: Slots, focus: Focus) -> None:
    """Whole values first, then positions, and then guesses at the words that are left."""
    cues, found, named = tags.cues, tags.mentions, tags.label_at
    keys = spelling_keys(cues.sentence, slots.lang)
    if slots.listings:
        found += [each for each in listed(cues, keys, slots.listings) if not cues.hides(each.span)]
    is_short = len(keys) <= _LONGEST_CHOICE
    if is_short and (picks := list(by_position(cues, slots, focus, found, named))):
        taken = {at for each in picks for at in each.span.positions}
        found = [
            each
            for each in found  # "the second" is then no day
            if not (
                taken & {*each.span.positions} if each.amount else taken >= {*each.span.positions}
            )
        ] + picks
    for name, listing in slots.listings.items():
        is_expected = name in focus.places or name == focus.asked or name in focus.filled
        if focus.is_request:
            is_expected |= not slots.has_templates
        else:
            is_expected |= listing.is_short or focus.is_corrected_by(cues)
        is_expected &= is_short and not only_agrees(cues, name, slots, focus)
        if isinstance(listing, Choices) and is_expected:
            found = Chooser(cues, keys, name, slots, focus, found, named).run()
    found += list(guessed(cues, keys, slots, focus, found, named))
    tags.mentions = sorted(found, key=attrgetter("span"))


def _add_amounts(tags: Tags, slots: Slots, focus: Focus, now: datetime) -> None:
    cues = tags.cues
    for amount in find_amounts(_before_its_stand_in(cues, slots, focus), slots.lang, now):
        kind, span, values, clarity, _ = amount
        if cues.of[span.start] and cues.hides(span):
            continue
        if kind == "number" and focus.asked in slots.many and span.start in _all(cues, slots):
            continue  # "los dos" counts nothing
        if names := slots.of_type.get("time" if kind == "daypart" else kind):
            is_unread = (
                "relative" in cues.said
                and not focus.is_request
                and _is_relative(amount, cues)
                and not set(names).issubset(slots.many)  # "add five" is one more in a list
            )
            tags.mentions.append(
                Mention(span, names, () if is_unread else values, _grade(amount, cues), amount)
            )
        if kind == "number":
            tags.numbers.add(span)
        elif kind == "duration" and clarity is not Clarity.BARE:
            tags.durations.update(range(*span))


def _before_its_stand_in(cues: Cues, slots: Slots, focus: Focus) -> Sentence:
    """Among offered times, "the six thirty one" is not 6:31, nor "the early one" one o'clock."""
    asked, ends = slots.specs.get(focus.asked or ""), cues.spans("stand_in")
    if not (asked and asked.type and asked.values is not None and ends):
        return cues.sentence
    start = ends[-1].start
    is_last = all("polite" in each for each in cues.of[start + 1 :])
    is_described = any("determiner" in each for each in cues.of[: max(start - 1, 0)][-4:])
    return (
        Sentence(cues.sentence.as_said(Span(0, start)))
        if is_last and is_described
        else cues.sentence
    )


def _all(cues: Cues, slots: Slots) -> set[int]:
    return form_words(slots.lexicon).positions(cues.sentence.words, "all")


def _grade(amount: Amount, cues: Cues) -> Grade:
    """The hours in "from two to four" may as well be counts."""
    kind, (start, end), values, clarity, _ = amount
    is_lone_hour = kind == "time" and len(values) == 2 and end - start == 1
    is_weak = is_lone_hour and clarity is Clarity.LIKELY and cues.sentence.words[start].isalnum()
    return Grade.WEAK if is_weak else _GRADES[clarity]


def _is_relative(amount: Amount, cues: Cues) -> bool:
    """Whether it says by how much to change a value: "one more", "add two"."""
    beside = cues.at(amount.span.start - 1) | cues.at(amount.span.end)
    return amount.kind in ("number", "duration") and "relative" in beside


def _outside_values(cues: Cues, mentions: list[Mention]) -> Cues:
    """The words of a long value are no cues: "No Time to Die", "later today"."""
    taken: list[int] = []
    for (start, end), _, options, grade, amount, *_ in mentions:
        if end - start > 1 and (grade is Grade.SURE or (amount and not options)):
            taken += range(start, end)
    return cues.outside([at for at in taken if not cues.of[at] <= _HARMLESS])
