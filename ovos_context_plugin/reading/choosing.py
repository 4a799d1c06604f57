"""Find a choice among values from code by the words that single it out: "the live one"."""

from collections.abc import Collection, Iterator
from typing import Any

from ..language.form_words import form_words
from ..language.lexicon import Cues, any_of
from ..language.text import Span
from .choices import Choices, first_few
from .mentions import Grade, Mention
from .reply import Focus
from .slots import Slots

_PARTING = any_of("and", "or", "negation", "no", "exclusion", "correction", "contrast")
_NO_NAME = any_of("yes", "no", "okay", "cancel", "repeat", "filler", "polite", "pronoun")
_LONGEST_GAP = 4
_MOST_GUESSED = 3
_LONGEST_ENDING = 3


class Chooser:
    """Reads one sentence for one such slot. `found` holds what is known to have been said."""

    def __init__(
        self,
        cues: Cues,
        keys: list[str],
        name: str,
        slots: Slots,
        focus: Focus,
        found: list[Mention],
        named: Collection[int],
    ) -> None:
        listing, words = slots.listings[name], cues.sentence.words
        assert isinstance(listing, Choices)
        self.cues, self.keys, self.name, self.listing = cues, list(keys), name, listing
        self.slots, self.focus, self.found = slots, focus, found
        self.things = form_words(slots.lexicon).positions(words, "thing").union(named)
        """The nouns that stand for a value."""
        self.wholes = [each for each in found if _is_said_whole(each, name)]
        self.inside = {at for each in self.wholes for at in each.span.positions}
        taken = {at for each in found if _takes_its_words(each) for at in each.span.positions}
        free = [at for at in range(len(words)) if at not in taken and at not in self.things]
        if slots.has_templates and (place := focus.places.get(name)):
            free = [at for at in free if at in place.positions]
        unknown = {at for at in free if not cues.of[at] and not self.is_own(words[at])}
        self.unsure = {at for at in free if cues.of[at] and self.is_everyday_name(at)}
        """Words that are taken only where they plainly describe a thing."""
        self.misspelt: set[int] = set()
        is_due = name == focus.asked or name in focus.places or name in focus.filled
        if is_due and len(unknown) <= _MOST_GUESSED:
            for at in unknown:
                self.guess_word(at)
        self.held = {at for at in unknown if listing.has_word(self.keys[at])}
        self.strange = unknown - self.held

    def is_own(self, word: str) -> bool:
        """Whether it belongs to the request. "Pick" does, unless a value is "pick up"."""
        is_choosing = word in form_words(self.slots.lexicon).choosing
        return word in self.slots.own_words and not (is_choosing and self.listing.has_word(word))

    def is_everyday_name(self, at: int) -> bool:
        """Whether a cue word stands where a value would: "ring Will", "the later one"."""
        if self.cues.of[at] & _NO_NAME or not self.listing.has_word(self.keys[at]):
            return False
        place = self.focus.places.get(self.name) or Span(0, len(self.keys))
        return place == (at, at + 1) or self.is_framed(Span(at, at + 1), self.things)

    def guess_word(self, at: int) -> None:
        """Take it for another form of a value's word, or for one that is a letter off."""
        key, lexicon = self.keys[at], self.slots.lexicon
        if self.listing.has_word(key):
            return
        if form := self.listing.stem_of(key):
            self.keys[at], rest = form, key.removeprefix(form)
            if rest in lexicon.endings or form_words(lexicon).spans((rest,), "thing"):
                return  # "chickpeas", "Liveversion"
            is_close = abs(len(key) - len(form)) <= _LONGEST_ENDING  # "creamy", "roast"
            (self.unsure if is_close else self.misspelt).add(at)
        elif near := self.listing.near_word(key):
            self.keys[at] = near
            self.misspelt.add(at)

    def run(self) -> list[Mention]:
        """`found`, with what the words of the slot's values add to it."""
        mentions = list(self.found)
        for group in self.groups():
            span = Span(group[0], group[-1] + 1)
            if number := self.sequel_number(span, group):
                options = self.narrowed(self.said(group))
                doubt = Mention(
                    Span(span.start, number.span.end), (self.name,), options, Grade.PART
                )
                mentions = [
                    *(each for each in mentions if not each.span.overlaps(doubt.span)),
                    doubt,
                ]
            elif not self.inside.issuperset(group):
                if mention := self.mention(span, group):
                    beaten = [each for each in self.wholes if each.span.overlaps(span)]
                    mentions = [*(each for each in mentions if each not in beaten), mention]
            elif span.end in self.beside(span) and not self.describes_a_thing(span):
                mentions = [self.unless_a_name(each, span) for each in mentions]
        return mentions

    def groups(self) -> Iterator[list[int]]:
        """Neighbours go together for as long as some value has them all: "Tom from work"."""
        group: list[int] = []
        for at in sorted(self.held | self.unsure | self.inside):
            gap = range(group[-1] + 1, at) if group else range(0)
            is_count = gap and self.keys[group[-1]].isdigit() and len(group) == 1  # "3 for Rocky"
            is_parted = (
                is_count
                or len(group) >= self.listing.longest
                or len(gap) > _LONGEST_GAP
                or any(self.cues.of[each] & _PARTING or each in self.strange for each in gap)
            )
            if group and (
                is_parted or not first_few(self.listing.fitting(self.said([*group, at])), 1)
            ):
                yield group
                group = []
            group.append(at)
        if group:
            yield group

    def said(self, group: list[int]) -> tuple[str, ...]:
        """The spelling keys of these words."""
        return tuple(self.keys[at] for at in group if self.keys[at])

    def sequel_number(self, span: Span, group: list[int]) -> Mention | None:
        """The 2 of "Toy Story 2" is no count, though only Toy Story 3 is listed."""
        counts = (each for each in self.found if each.amount and each.amount.kind == "number")
        number = next((each for each in counts if each.span.start == span.end), None)
        if number is None or span.end in self.cues.sentence.marks:
            return None
        is_counting = number.span.end in self.things or "people" in self.cues.at(number.span.end)
        titles = first_few(self.listing.fitting(self.said(group)))
        is_numbered = any(char.isdigit() for each in titles for char in str(each))
        return number if is_numbered and not is_counting else None

    def mention(self, span: Span, group: list[int]) -> Mention | None:
        """The values that these words fit, and how sure that is."""
        said = self.said(group)
        options = self.narrowed(said)
        if not options or (len("".join(said)) < 3 and not said[0].isdigit()):
            return None
        place = self.focus.places.get(self.name)
        is_expected = self.name == self.focus.asked or (place and place.overlaps(span))
        if all(map(str.isdigit, said)) and not is_expected:
            return None
        is_framed = self.describes_a_thing(span)
        if not self.misspelt.isdisjoint(group):
            grade = Grade.PART
        elif is_framed:
            grade = Grade.SURE
        else:
            grade = (
                Grade.PART if self.beside(span) or self.unsure.issuperset(group) else Grade.LIKELY
            )
        noun = span.end + ("possessive" in self.cues.at(span.end))
        has_noun = noun in self.things or (is_framed and noun in self.strange)
        end = noun + 1 if has_noun else span.end
        return Mention(Span(span.start, end), (self.name,), options, grade, words=said)

    def narrowed(self, said: tuple[str, ...]) -> tuple[Any, ...]:
        """After "which Tom?", "Jones" is Tom Jones, however many Joneses there are."""
        focus, fitting = self.focus, self.listing.fitting
        if self.name == focus.asked:
            if focus.words and (options := first_few(fitting([*focus.words, *said]))):
                return options
            offered = focus.options or (focus.offer[1] if focus.offer else ())
            if offered and (options := first_few(v for v in fitting(said) if v in offered)):
                return options
        return first_few(fitting(said))

    def beside(self, span: Span) -> set[int]:
        """The neighbours that change it: "Anna Jones" is neither Anna Berg nor Tom Jones."""
        is_many, marks = self.name in self.slots.many, self.cues.sentence.marks
        others = self.strange if is_many else self.strange | self.held | self.inside
        edges = {span.start - 1: span.start, span.end: span.end}
        return {at for at, edge in edges.items() if at in others and edge not in marks}

    def describes_a_thing(self, span: Span) -> bool:
        """The only unknown word may be its noun, as in "the Cash recording"."""
        return self.is_framed(
            span, self.things | (self.strange if len(self.strange) == 1 else set())
        )

    def is_framed(self, span: Span, nouns: Collection[int]) -> bool:
        """As in "the live one", "Cash's one" and "la version live"."""
        at = self.cues.at
        if "possessive" in at(span.end):
            return span.end + 1 in self.things
        if "determiner" in at(span.start - 2) and span.start - 1 in self.things:
            return True
        return "determiner" in at(span.start - 1) and span.end in nouns

    def unless_a_name(self, mention: Mention, span: Span) -> Mention:
        """ "Tom Baker" may not be the Tom of the list, though "jazz music" is its jazz."""
        is_name = (
            mention in self.wholes
            and mention.span == span
            and str(mention.options[0])[:1].isupper()
        )
        is_doubtful = is_name and self.name not in self.slots.many
        return mention._replace(grade=Grade.PART) if is_doubtful else mention


def _is_said_whole(mention: Mention, name: str) -> bool:
    is_listed = mention.slots == (name,) and not (mention.amount or mention.is_position)
    return is_listed and mention.grade is Grade.SURE


def _takes_its_words(mention: Mention) -> bool:
    """A number may be a part of a value too: "table 12"."""
    is_number = mention.amount is not None and mention.amount.kind == "number"
    return mention.is_position or (mention.grade is not Grade.WEAK and not is_number)
