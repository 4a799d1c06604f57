"""Find a choice among offered values: by its position, or by words that single it out."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from ..language.form_words import form_words
from ..language.lexicon import Cues, any_of
from ..language.text import Sentence, Span
from .amounts.tokens import tokenise
from .amounts.vocabulary import vocabulary
from .choices import MAX_NAMED, Choices
from .listing import spelling_keys
from .mentions import Grade, Mention, listed
from .reply import Focus, Wanted
from .slots import Slots

_PARTING = any_of("and", "or", "negation", "no", "exclusion", "correction", "contrast")
_AROUND_A_NUMBER = any_of("polite", "filler", "okay", "yes", "no", "correction", "and", "wish")
_NO_NAME = any_of("yes", "no", "okay", "cancel", "repeat", "filler", "polite", "pronoun")


def named_in(question: str, name: str, slots: Slots) -> tuple[Any, ...]:
    """The values that a question offers for that slot, in the order heard."""
    sentence = Sentence(question)
    keys, end, named = spelling_keys(sentence, slots.lang), 0, list[Any]()
    found = listed(slots.lexicon.cues(sentence), keys, {name: slots.listings[name]})
    for span, _, options, grade, *_ in sorted(found, key=lambda m: (m.span.start, -m.span.end)):
        # The "one" of "which one?" is not the song "One".
        is_meant = grade is Grade.SURE or sentence.as_said(span) in options
        if span.start >= end and is_meant:
            end, named = span.end, [*named, *options]
    # "For Hurt I found Hurt Live and Hurt" offers two, as their last mentions have them.
    offered = tuple(dict.fromkeys(reversed(named)))[::-1]
    in_list = sorted(offered, key=named.index)
    listing = slots.listings[name]
    if isinstance(listing, Choices) and in_list == list(listing.values[: len(offered)]):
        offered = tuple(in_list)
    return offered if len(offered) > 1 else ()


def on_offer(slots: Slots, focus: Focus) -> tuple[str, Sequence[Any], Grade] | None:
    """The slot that a position would fill, the values that it counts, and how sure that is."""
    name = focus.asked
    if name and len(focus.options) > 1:
        return name, focus.options[:MAX_NAMED], Grade.SURE
    listing = slots.listings.get(name or "")
    if focus.offer and (focus.offer[0] == name or focus.wanted is not Wanted.VALUE or not listing):
        offered, values = focus.offer
        if values:
            return offered, values, Grade.SURE
        if unsure := slots.listings.get(offered):
            return offered, unsure.values, Grade.PART
    if name and isinstance(listing, Choices) and listing.values:
        if slots.specs[name].is_offered:
            return name, listing.values, Grade.SURE
        if len(listing.values) <= MAX_NAMED:  # nobody has heard their order
            return name, listing.values, Grade.PART
    return None


# By position


def by_position(
    cues: Cues, slots: Slots, focus: Focus, found: list[Mention], named: Collection[int]
) -> Iterator[Mention]:
    """A mention for each position. One that does not exist has no options."""
    if not (offer := on_offer(slots, focus)):
        return
    name, values, grade = offer
    if name != focus.asked and not focus.is_corrected_by(cues):
        return
    listing, words = slots.listings.get(name), cues.sentence.words
    for span, number, figure in _positions(cues, slots, len(values), named):
        whole = [each for each in found if each.span.overlaps(span) and _is_whole(each, values)]
        if any(figure or each.span.end - each.span.start >= len(span.positions) for each in whole):
            continue  # "number three" among the tables 3, 7 and 12
        may_be_amount = slots.specs[name].type or "number" in slots.of_type or name != focus.asked
        if figure and len(span.positions) == 1 and (may_be_amount or type(values[0]) is not str):
            continue
        options = (values[number - 1],) if 0 < number <= len(values) else ()
        sureness = grade
        if isinstance(listing, Choices):
            noun = words[span.end - 1] if len(span.positions) > 1 else ""
            if figure:  # it may be the 2 of "Coast 2"
                others = _first(each for each in listing.fitting([str(number)]) if each in values)
                if others and others != options:
                    options, sureness = tuple(dict.fromkeys((*options, *others))), Grade.PART
            elif not cues.of[span.end - 1] and len(_first(listing.fitting([noun]))) == 1:
                continue  # "the last waltz"
        yield Mention(span, (name,), options, sureness, is_position=True)


def _is_whole(mention: Mention, values: Sequence[Any]) -> bool:
    if mention.amount:
        return any(each in values for each in mention.options)
    return mention.grade is Grade.SURE


def _positions(
    cues: Cues, slots: Slots, count: int, named: Collection[int]
) -> Iterator[tuple[Span, int, bool]]:
    """The words of each position, its number, and whether that was said as a plain figure."""
    sentence, table = cues.sentence, form_words(slots.lexicon)
    numbers = {"first": 1, "last": count, "next_to_last": count - 1, "middle": (count + 1) // 2}
    ordinals = {
        span: numbers[place]
        for span, place in table.places.find(sentence.words)
        if place != "middle" or count % 2
    }
    taken = {at for span in ordinals for at in span.positions}
    figures: dict[Span, int] = {}
    for term, start, end in tokenise(sentence, vocabulary(slots.lang)):
        if start not in taken and "ordinal" in term.tags:
            ordinals[Span(start, end)] = term.tags["ordinal"]
        elif start not in taken and "whole" in term.tags:
            figures[Span(start, end)] = term.tags["whole"]
    if not (ordinals or figures):
        return
    things = table.positions(sentence.words, "thing").union(named)
    markers = {span.end: span.start for span in table.spans(sentence.words, "number")}
    used = {at for span in (*ordinals, *figures) for at in span.positions}
    unknown = [
        at
        for at, word in enumerate(sentence.words)
        if not (cues.of[at] or at in used or at in things or word in slots.own_words)
    ]
    is_bare = all(
        at in used or at in markers.values() or own & _AROUND_A_NUMBER or "grammar" in own
        for at, own in enumerate(cues.of)
    )
    for span, number in ordinals.items():
        if end := _end_of_ordinal(span, cues, things, unknown, is_bare=is_bare):
            used.update(range(span.end, end))
            figures.pop(Span(span.end, end), None)
            yield Span(span.start, end), number, False
    for span, number in figures.items():
        start = markers.get(span.start, span.start)
        is_marked = start < span.start and ("no" not in cues.of[start] or _is_short_for(span, cues))
        if is_marked and span.end not in unknown:
            yield Span(start, span.end), number, True
        elif (is_bare or ("determiner" in cues.at(start - 1) and span.end == len(cues.of))) and (
            not cues.hides(span) and span.end not in used
        ):
            yield span, number, True


def _is_short_for(figure: Span, cues: Cues) -> bool:
    """Whether the "no" before it is that of "No. 3"."""
    return cues.sentence.marks.get(figure.start) == "."


def _end_of_ordinal(
    span: Span, cues: Cues, things: Collection[int], unknown: list[int], *, is_bare: bool
) -> int:
    """Where it ends with its noun, or else 0. "One second" and "first let me see" pick nothing."""
    end, before = span.end, cues.at(span.start - 1)
    if cues.hides(span) or "article" in before or "stand_in" in before:
        return 0
    has_noun = end < len(cues.of) and end not in cues.sentence.marks
    if has_noun and end in things:
        return end + 1
    if has_noun and not cues.of[end]:  # "the second song", but not "dim the second floor"
        return end + 1 if "determiner" in before and unknown in ([], [end]) else 0
    is_closed = not has_noun or cues.of[end] & (_AROUND_A_NUMBER | _PARTING | {"grammar", "link"})
    return end if is_bare or ("determiner" in before and is_closed) else 0


# By the words that single it out


def singled_out(
    cues: Cues,
    keys: list[str],
    name: str,
    slots: Slots,
    focus: Focus,
    found: list[Mention],
    named: Collection[int],
) -> list[Mention]:
    """`found` with what the words of a list from code add: "the live one", "Tom from work"."""
    listing, words = slots.listings[name], cues.sentence.words
    assert isinstance(listing, Choices)
    wholes = [each for each in found if each.slots == (name,) and not each.amount]
    wholes = [each for each in wholes if each.grade is Grade.SURE and not each.is_position]
    inside = {at for each in wholes for at in each.span.positions}
    taken = {
        at
        for each in found
        if each.is_position or (each.grade is not Grade.WEAK and not _is_figure(each))
        for at in each.span.positions
    }
    things = form_words(slots.lexicon).positions(words, "thing").union(named)
    unknown = {
        at
        for at, word in enumerate(words)
        if not (cues.of[at] or at in taken or at in things or word in slots.own_words)
    }
    held = {at for at in unknown if listing.has_word(keys[at])}
    place = focus.places.get(name) or Span(0, len(words))
    everyday = {
        at
        for at, own in enumerate(cues.of)
        if own and at not in taken and listing.has_word(keys[at]) and not own & _NO_NAME
        if place == (at, at + 1)
        or (_is_framed(Span(at, at + 1), cues, things) and at not in things)
    }
    strange = unknown - held
    mentions = list(found)
    for group in _groups(sorted(held | everyday | inside), cues, keys, listing, strange):
        span, said = Span(group[0], group[-1] + 1), [keys[at] for at in group if keys[at]]
        # "Anna Jones" is neither Anna Berg nor Tom Jones.
        others = strange if slots.specs[name].is_many else strange | held | inside
        beside = others.intersection((span.start - 1, span.end))
        beside -= {span.start - 1} if span.start in cues.sentence.marks else set()
        beside -= {span.end} if span.end in cues.sentence.marks else set()
        is_framed = _is_framed(span, cues, things | (strange if len(strange) == 1 else set()))
        if inside.issuperset(group):
            if span.end in beside and not is_framed and not slots.specs[name].is_many:
                mentions = [_unless_a_name(each, span) for each in mentions]
            continue
        options = _narrowed(said, name, listing, focus)
        if not options or (len("".join(said)) < 3 and not said[0].isdigit()):
            continue
        end = span.end + ("possessive" in cues.at(span.end))
        end = end + 1 if is_framed or end in things else span.end
        is_unsure = beside or everyday.issuperset(group)
        grade = Grade.SURE if is_framed else Grade.PART if is_unsure else Grade.LIKELY
        mentions = [each for each in mentions if not (each in wholes and each.span.overlaps(span))]
        mentions.append(Mention(Span(span.start, end), (name,), options, grade, words=tuple(said)))
    return mentions


def _is_figure(mention: Mention) -> bool:
    return mention.amount is not None and mention.amount.kind == "number"


def _is_framed(span: Span, cues: Cues, nouns: Collection[int]) -> bool:
    """Whether the words describe a thing, as in "the live one" and "Cash's version"."""
    is_owner = "possessive" in cues.at(span.end)
    if is_owner:
        return span.end + 1 in nouns and "stand_in" in cues.at(span.end + 1)
    return "determiner" in cues.at(span.start - 1) and span.end in nouns


def _groups(
    positions: list[int], cues: Cues, keys: list[str], listing: Choices, strange: Collection[int]
) -> Iterator[list[int]]:
    """Neighbours go together for as long as some value has them all."""
    group: list[int] = []
    for at in positions:
        gap = range(group[-1] + 1, at) if group else ()
        is_parted = len(gap) > 4 or any(cues.of[each] & _PARTING or each in strange for each in gap)
        said = [keys[each] for each in (*group, at) if keys[each]]
        if group and (is_parted or not _first(listing.fitting(said), 1)):
            yield group
            group = []
        group.append(at)
    if group:
        yield group


def _narrowed(said: list[str], name: str, listing: Choices, focus: Focus) -> tuple[Any, ...]:
    """After "which Tom?", "Jones" is Tom Jones, however many Joneses there are."""
    if name == focus.asked:
        if options := _first(listing.fitting([*focus.words, *said]) if focus.words else ()):
            return options
        offered = focus.options or (focus.offer[1] if focus.offer else ())
        if options := offered and _first(v for v in listing.fitting(said) if v in offered):
            return options
    return _first(listing.fitting(said))


def _unless_a_name(mention: Mention, span: Span) -> Mention:
    """ "Tom Baker" may not be the Tom of the list, though "jazz music" is its jazz."""
    is_name = mention.span == span and str(mention.options[:1]).lower() != str(mention.options[:1])
    return mention._replace(grade=Grade.PART) if is_name else mention


def _first(values: Iterable[Any], count: int = Choices.most_options) -> tuple[Any, ...]:
    """The first few that differ."""
    found: dict[Any, None] = {}
    for value in values:
        found[value] = None
        if len(found) == count:
            break
    return tuple(found)
