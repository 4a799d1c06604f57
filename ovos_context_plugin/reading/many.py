"""Read a slot that takes several values: what is listed, added and taken out."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

from ..language.form_words import Kind, form_words
from ..language.lexicon import Cues, any_of
from ..language.text import Span, stretches
from .choosing import on_offer
from .reply import Focus, Wanted
from .slots import Slots
from .tagging import Tags

_MOST_FOR_ALL = 20
"""With a longer list, "all of them" is more likely misheard than meant."""
_LONGEST_GAP = 6
_JOINING = any_of("and", "or", "determiner", "article")
_ARTICLES = any_of("determiner", "article")
_DENYING = any_of("no", "negation", "exclusion")


class Item(NamedTuple):
    """One of the things in an enumeration."""

    span: Span
    options: tuple[Any, ...]
    is_sure: bool = True
    is_rejected: bool = False


@dataclass(slots=True)
class Enumeration:
    """What a reply says about one such slot."""

    items: list[Any] = field(default_factory=list)
    """In the order said: a sure value, or a list of what a doubtful one may be."""
    removed: list[Any] = field(default_factory=list)
    adds: bool = False
    """Whether the slot keeps the values that it had."""
    unlisted: list[str] = field(default_factory=list)
    """Words that stand where a value would, and are none."""
    explained: set[int] = field(default_factory=set)


def enumerate_items(
    name: str, items: Sequence[Item], tags: Tags, slots: Slots, focus: Focus
) -> Enumeration:
    """`items` are in the order said."""
    return _Enumerator(name, items, tags, slots, focus).run()


class _Enumerator:
    def __init__(
        self, name: str, items: Sequence[Item], tags: Tags, slots: Slots, focus: Focus
    ) -> None:
        self.name, self.items, self.tags, self.slots, self.focus = name, items, tags, slots, focus
        self.cues, self.words = tags.cues, tags.cues.sentence.words
        held = focus.filled.get(name)
        self.held: list[Any] = held if isinstance(held, list) else []
        self.result = Enumeration()

    def said(self, kind: Kind) -> set[int]:
        found = form_words(self.slots.lexicon).positions(self.words, kind)
        return found - {at for item in self.items for at in item.span.positions}

    def run(self) -> Enumeration:
        result, removed = self.result, self.removed()
        result.removed = [value for at in sorted(removed) for value in self.items[at].options]
        kept = [item for at, item in enumerate(self.items) if at not in removed]
        chosen = self.still_meant(kept)
        result.items = [
            item.options[0] if item.is_sure and len(item.options) == 1 else list(item.options)
            for item in chosen
        ]
        result.items = [each for each in result.items if each not in result.removed]
        if not result.items:
            result.items = [each for each in self.all_of_them() if each not in result.removed]
        elif self.name in self.slots.listings and (unlisted := list(self.unlisted(kept))):
            result.unlisted = [self.cues.sentence.as_said(span) for span in unlisted]
        result.adds = bool(self.held) and (bool(removed) or not self.replaces())
        return result

    def gap(self, at: int) -> range:
        """The words between an item and the one before it."""
        start = self.items[at].span.start
        return range(max(self.items[at - 1].span.end if at else 0, start - _LONGEST_GAP), start)

    def is_joined(self, at: int) -> bool:
        return 0 < at < len(self.items) and all(self.cues.of[i] & _JOINING for i in self.gap(at))

    def is_held(self, at: int) -> bool:
        return any(each in self.held for each in self.items[at].options)

    def removed(self) -> set[int]:
        """The items that are taken out. A verb or a "no" acts on all of "ham, figs or olives"."""
        removing, swapping = self.said("removing"), self.said("swapping")
        after, taking = self.said("removed"), self.said("taking")
        if form_words(self.slots.lexicon).has("taking") and not taking:
            after = set()
        removed: set[int] = set()
        for chain in self.chains():
            first, last = chain[0], chain[-1]
            lead, end = set(self.gap(first)), self.items[last].span.end
            if any(self.cues.of[at] & _DENYING and at not in removing for at in lead):
                lead = set()  # "don't forget the ham"
            is_swapped = lead & swapping and self.is_held(first) and last + 1 < len(self.items)
            closing = after.intersection(range(end, end + 2))
            if lead & (removing - self.said("adding")) or is_swapped or closing:
                removed.update(chain)
                self.result.explained |= lead & (removing | swapping) | (
                    after | taking if closing else set()
                )
            elif self.items[first].is_rejected:
                has_or = any("or" in self.cues.of[i] for at in chain[1:] for i in self.gap(at))
                removed.update(at for at in chain if has_or or self.is_held(at))
        return removed | {at for at, item in enumerate(self.items) if item.is_rejected}

    def chains(self) -> Iterator[range]:
        start = 0
        for at in range(1, len(self.items) + 1):
            if not self.is_joined(at):
                yield range(start, at)
                start = at

    def still_meant(self, items: list[Item]) -> list[Item]:
        """ "Ham, sorry, olives" takes the ham back, and "ham or olives" leaves one to ask about."""
        meant: list[Item] = []
        adding = self.said("adding")
        for item in items:
            gap = range(meant[-1].span.end, item.span.start)[-_LONGEST_GAP:] if meant else range(0)
            between = set().union(*(self.cues.of[at] for at in gap))
            is_turn = any(
                "correction" in self.cues.of[at]
                or ("no" in self.cues.of[at] and at + 1 in self.cues.sentence.marks)
                for at in gap
            )
            if (
                is_turn
                and "and" not in between
                and adding.isdisjoint(range(gap[0], item.span.end + 2))
            ):
                meant = [] if between & {"only", "change"} else meant[:-1]
            elif "or" in between:
                options = tuple(dict.fromkeys((*meant[-1].options, *item.options)))
                meant[-1] = Item(item.span, options, is_sure=False)
                continue
            meant.append(item)
        return meant

    def replaces(self) -> bool:
        """A value alone is added, since that loses nothing."""
        adding, cues = self.said("adding"), self.cues
        self.result.explained |= adding
        opening = cues.of[: self.items[0].span.start] if self.items else []
        if adding or any("and" in each for each in opening):
            return False
        is_turned_down = any("no" in each for each in opening)
        is_changed = not cues.said.isdisjoint(("only", "correction", "change"))
        return is_changed or is_turned_down or self.focus.wanted is Wanted.CHANGE

    def all_of_them(self) -> Sequence[Any]:
        """The values that "both" or "everything but the ham" starts from."""
        listing, place = self.slots.listings.get(self.name), self.focus.places.get(self.name)
        if not listing or not (place or self.name == self.focus.asked):
            return ()
        spans = form_words(self.slots.lexicon).spans(self.words, "all")
        spans = [
            each
            for each in spans
            if "exclusion" in self.cues.of[each.start] or not self.cues.hides(each)
        ]
        spans = [each for each in spans if not place or place.overlaps(each)]
        if not spans or self.cues.said & {"question", "inquiry"}:
            return ()
        rest = [
            at
            for at in (place or Span(0, len(self.words))).positions
            if at not in spans[0].positions
        ]
        taken = {at for item in self.items for at in item.span.positions}
        if any(self.is_strange(at) for at in rest if at not in taken) or (
            "negation" in self.cues.said and not self.items
        ):
            return ()
        offer = on_offer(self.slots, self.focus)
        values = offer[1] if offer and offer[0] == self.name else listing.values
        self.result.explained.update(spans[0].positions)
        return values if len(values) <= _MOST_FOR_ALL else ()

    def is_strange(self, at: int) -> bool:
        known = self.cues.of[at] or at in self.tags.value_at or at in self.tags.label_at
        return not (known or self.words[at] in self.slots.own_words)

    def unlisted(self, items: list[Item]) -> Iterator[Span]:
        """The figs of "ham, figs and olives", but not the "black" of "ham and black olives"."""
        starts, ends = ({item.span[edge] for item in items} for edge in (0, 1))
        inside = {at for item in self.items for at in item.span.positions}
        inside |= self.said("adding") | self.result.explained
        marks, cues = self.cues.sentence.marks, self.cues
        strange = [at for at in range(len(self.words)) if at not in inside and self.is_strange(at)]
        for start, end in stretches(strange):
            if end in starts and end not in marks and start not in ends:
                continue
            lead = start - bool(cues.at(start - 1) & _ARTICLES)
            is_after = (lead in ends and lead in marks) or ("and" in cues.at(lead - 1))
            following = end + ("and" in cues.at(end))
            following += bool(cues.at(following) & _ARTICLES)
            is_before = following in starts and (
                "and" in cues.at(end) or start in ends or marks.get(end) == ","
            )
            has_object = cues.at(end) & _ARTICLES or "pronoun" in cues.at(end)  # "and slice it"
            if (is_after and not has_object and start > min(starts)) or is_before:
                yield Span(start, end)


# Free text


def split_texts(room: Span, cues: Cues, slots: Slots) -> list[str]:
    """The things in "I need milk, eggs and bread too"."""
    table, words = form_words(slots.lexicon), cues.sentence.words
    framing = table.positions(words, "adding") | cues.positions("wish", "courtesy", "filler")
    start, end = room
    while start < end - 1 and start in framing:
        start += 1
    while end - 1 > start and end - 1 in framing:
        end -= 1
    texts = []
    for run in stretches(at for at in range(start, end) if "and" not in cues.of[at]):
        cuts = [run.start, *(at for at in run.positions[1:] if at in cues.sentence.marks), run.end]
        texts += [cues.sentence.as_said(Span(*each)) for each in pairwise(cuts)]
    return list(dict.fromkeys(texts))


def edit_of_texts(
    name: str, unknown: Collection[int], tags: Tags, slots: Slots, focus: Focus
) -> Enumeration | None:
    """What "add butter" or "no eggs" does to a list of free texts that the form holds."""
    cues, held = tags.cues, focus.filled[name]
    places = {each: cues.sentence.locate(each) for each in held if isinstance(each, str)}
    items = [
        Item(span, (text,), is_rejected=_is_denied(span, cues))
        for span, text in sorted((span, text) for text, span in places.items() if span)
    ]
    enumerator = _Enumerator(name, items, tags, slots, focus)
    removed = [items[at].options[0] for at in sorted(enumerator.removed())]
    adding = enumerator.said("adding")
    used = enumerator.result.explained.union(adding, *(item.span.positions for item in items))
    new = sorted(set(unknown) - used - cues.positions("exclusion"))
    opens_with_and = bool(new) and any("and" in each for each in cues.of[: new[0]])
    if not (removed or (new and (adding or opens_with_and))) or cues.said & {"question", "inquiry"}:
        return None
    texts = split_texts(Span(new[0], new[-1] + 1), cues, slots) if new else []
    return Enumeration([each for each in texts if each not in removed], removed, adds=True)


def _is_denied(span: Span, cues: Cues) -> bool:
    start = span.start - bool(cues.at(span.start - 1) & _ARTICLES)
    lead = cues.at(start - 1) | (cues.at(start - 2) if "wish" in cues.at(start - 1) else set())
    return (
        bool(lead & _DENYING or "exclusion" in cues.at(start)) and start not in cues.sentence.marks
    )
