"""Step two: score each mention for each slot that could take it, by the words around it."""

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple
from unicodedata import category

from ..language.lexicon import Cue, any_of
from ..language.text import Span
from .amounts import Clarity
from .clauses import Clause, Mood
from .reply import Focus, Wanted
from .slots import DIRECTIONS, Slots
from .tagging import Grade, Mention, Tags

# What each kind of evidence adds to a score.
_PLACED = 16  # a template puts the slot here
_COUNTED = 12  # "two adults"
_ANNOUNCED = 9  # "change the adults to two"
_DIRECTED = 8  # "out of Philly"
_LED = 6  # the word before it in a template: "with ham"
_AT_CLOCK = 5  # "at seven"
_ASKED = 4
_HINTED = 3  # its name, or a verb of its direction, is elsewhere in the clause
_DUE = 1  # it is the kind of slot that this reply is about: an empty one, or a filled one
EXPLICIT = _LED
"""From this score on, the user has said which slot a value is for."""

_ARTICLES = any_of("article", "determiner")
_NEGATION_REACH = 1
"""How many words of meaning may part a negation from the value that it rejects."""


class Stand(Enum):
    """What the user does with a value."""

    CHOSEN = "chosen"
    REJECTED = "rejected"
    MENTIONED = "only mentioned"


class Candidate(NamedTuple):
    """One mention, read as one slot's value."""

    mention: Mention
    slot: str
    score: float
    stand: Stand
    cover: Span
    """The mention with the words that belong to it: "not two adults"."""


def propose(tags: Tags, slots: Slots, focus: Focus) -> list[Candidate]:
    """Each reading that the sentence gives some reason for, in the order said."""
    if not tags.mentions:
        return []
    return list(_Proposing(tags, slots, focus).candidates())


class _Proposing:
    def __init__(self, tags: Tags, slots: Slots, focus: Focus) -> None:
        self.tags, self.slots, self.focus = tags, slots, focus
        self.cues, self.words = tags.cues, tags.cues.sentence.words
        self.label_at = {at: names for span, names in tags.labels for at in span.positions}
        self.label_ends = {span.start: span.end for span, _ in tags.labels}
        self.value_at = {
            at: each
            for each in tags.mentions
            if each.grade is not Grade.WEAK
            for at in each.span.positions
        }
        said = self.cues.said
        self.is_correcting = focus.wanted is not Wanted.VALUE or (
            "change" in said or "correction" in said or "no" in said
        )
        self.rejected: set[Span] = set()

    def candidates(self) -> Iterator[Candidate]:
        clauses = iter(self.tags.clauses)
        clause = next(clauses)
        surroundings = _Surroundings(self, clause)
        for mention in sorted(self.tags.mentions, key=lambda each: each.span):
            while mention.span.start >= clause.end:
                clause = next(clauses)
                surroundings = _Surroundings(self, clause)
            stand, start = self.stand(mention, surroundings)
            for name in mention.slots:
                score, end = self.score(mention, name, surroundings)
                if score >= 0 and self.is_meant(mention, name, score, surroundings):
                    yield Candidate(mention, name, score, stand, Span(start, end))

    def is_unknown(self, at: int) -> bool:
        """Whether the word is there and means nothing to the reader."""
        return (
            0 <= at < len(self.words)
            and not self.cues.of[at]
            and at not in self.value_at
            and at not in self.label_at
            and self.words[at] not in self.slots.own_words
        )

    # Which slot

    def score(self, mention: Mention, name: str, around: "_Surroundings") -> tuple[float, int]:
        """The evidence for this slot, below zero if it is ruled out; and where the value ends."""
        focus, (start, end) = self.focus, mention.span
        score: float = _ASKED * (name == focus.asked)
        if (place := focus.places.get(name)) and start < place.end and place.start < end:
            score += _PLACED
        if counted := self.name_after(mention, name, around.clause):
            score, end = score + (_COUNTED if mention.amount else _HINTED), counted
        elif self.label_at:
            score += self.name_before(start, name, around)
        if mention.grade is Grade.LIKELY and mention.amount:
            score += _AT_CLOCK
        if "reschedule" in around.said and self.slots.specs[name].type == "time":
            score += _HINTED
        score += self.lead(start, name, around)
        if name not in focus.filled:
            score += (
                _DUE * (focus.wanted is Wanted.VALUE) + 0.5 * self.slots.specs[name].is_required
            )
        elif focus.wanted is not Wanted.VALUE or not focus.asked:
            score += _DUE
        elif around.asks_change:  # "no, make it two" is about the last answer
            score += _ASKED + 2 * _DUE + [*focus.filled].index(name) / 100
        return score, end

    def name_after(self, mention: Mention, name: str, clause: Clause) -> int:
        """Where the slot's name ends, if it follows the value: "two adults", "3 bus tickets"."""
        at = mention.span.end
        is_count = self.slots.specs[name].type == "number"
        if mention.amount and not is_count:
            return 0
        if is_count and at not in self.label_at and at + 1 < clause.end:
            at += self.is_unknown(at) or (at in self.value_at and not self.value_at[at].amount)
        if at >= clause.end:
            return 0
        if name in self.label_at.get(at, ()):
            return self.label_ends.get(at, at + 1)
        if is_count and "people" in self.cues.of[at] and self.takes_people(name):
            return self.cues.phrase_at(at).end
        return 0

    def takes_people(self, name: str) -> bool:
        slots = self.slots
        is_only_count = slots.of_type["number"] == [name] and not slots.called[name]
        return is_only_count or slots.counts_people(name)

    def name_before(self, start: int, name: str, around: "_Surroundings") -> int:
        """Only the nearest name counts, and no other value of the slot may stand between."""
        gap = 0
        for at in range(start - 1, max(around.clause.start, start - 8) - 1, -1):
            if name in self.label_at.get(at, ()):
                is_counted = at - 1 in self.value_at and self.slots.specs[name].type == "number"
                return 0 if is_counted else _HINTED if gap else _ANNOUNCED
            if at in self.value_at and name in self.value_at[at].slots:
                break
            if any(self.are_rivals(name, other) for other in self.label_at.get(at, ())):
                break
            gap += not (self.cues.of[at] or at in self.label_at)
        return 0

    def are_rivals(self, name: str, other: str) -> bool:
        return self.slots.specs[name].type == self.slots.specs[other].type

    def lead(self, start: int, name: str, around: "_Surroundings") -> int:
        """The evidence in the words that lead up to a value: "from", "with", "leaving on"."""
        at, cues = start - 1, self.cues
        while at >= 0 and cues.of[at] & _ARTICLES:
            at -= 1
        if at < 0:
            return 0
        way = self.direction(at, name, around)
        if way and any(self.directions_among_rivals(name, way)):
            return _DIRECTED if self.slots.directions.get(name) == way else -_PLACED
        if not way and name in self.slots.leads.get(self.words[at], ()):
            is_change = around.changes_before(at) and "to" in cues.of[at]
            return 0 if is_change else _LED
        for earlier in range(at - 1, max(around.clause.start, at - 3) - 1, -1):
            if earlier + 1 in self.value_at or earlier in self.value_at:
                break
            if "link" not in cues.of[earlier] and (way := self.direction(earlier, name, around)):
                return _HINTED * (self.slots.directions.get(name) == way)
        return 0

    def directions_among_rivals(self, name: str, way: Cue) -> Iterator[bool]:
        for other, its_way in self.slots.directions.items():
            yield its_way == way and self.are_rivals(name, other)

    def direction(self, at: int, name: str, around: "_Surroundings") -> Cue | None:
        """The "to" of "change it to Faro" is no direction."""
        own = self.cues.at(at)
        way = next((each for each in DIRECTIONS if each in own), None)
        is_change = way == "to" and "link" in own and around.changes_before(at)
        return None if is_change or ("motion" in own and self.slots.specs[name].type) else way

    # Whether it is a value at all

    def is_meant(self, mention: Mention, name: str, score: float, around: "_Surroundings") -> bool:
        focus = self.focus
        is_due = name == focus.asked or (self.is_correcting and name in focus.filled)
        is_due = is_due or score >= _PLACED
        if self.slots.specs[name].type == "number" and mention.amount:
            return self.is_count(mention, name, score, is_due, around)
        start, end = mention.span
        if mention.grade is Grade.NEAR:
            return name == focus.asked or score >= EXPLICIT or around.is_alone(mention.span)
        if mention.grade is not Grade.WEAK:
            return True
        if self.slots.specs[name].type == "date" and any(each.kind == "number" and each.span == mention.span for each in self.tags.amounts):
            is_due = name == focus.asked or score >= _ANNOUNCED
        if mention.amount and self.slots.specs[name].type == "time" and score >= EXPLICIT + _DUE:
            is_due = True
        is_alone = not self.is_unknown(end) or end >= around.clause.end
        if mention.amount:
            return (
                is_due
                and is_alone
                and end not in self.label_at
                and "people" not in self.cues.at(end)
            )
        is_plain = not around.has_unknown and not self.is_unknown(start - 1)
        return (is_due and is_plain) or score >= _ANNOUNCED

    def is_count(
        self, mention: Mention, name: str, score: float, is_due: bool, around: "_Surroundings"
    ) -> bool:
        start, end = mention.span
        is_named = score >= _COUNTED and bool(self.name_after(mention, name, around.clause))
        if mention.grade is Grade.WEAK:
            return self.is_one(mention, is_named, is_due, around)
        if is_named or score >= _PLACED:
            return True
        if end in self.label_at or self.is_within_amount(mention):
            return False
        is_money = any(category(char) == "Sc" for char in self.words[start])
        if is_money and self.slots.counts_people(name):
            return False
        if is_due or is_money or score >= _ANNOUNCED:
            return True
        # A number that nobody asked for needs more than to be there.
        if end < around.clause.end and (self.is_unknown(end) or "people" in self.cues.of[end]):
            is_likely = self.slots.specs[name].is_required or self.takes_people(name)
            is_placed = "to" in self.cues.at(start - 1) or self.is_unknown(end + 1)
            return is_likely and len(self.slots.of_type["number"]) == 1 and not is_placed
        is_followed = end < around.clause.end and not self.cues.of[end]
        return is_followed or score >= EXPLICIT or not self.is_unknown(start - 1)

    def is_within_amount(self, mention: Mention) -> bool:
        """Whether the number belongs to a time or a duration: "seven days" counts no guests."""
        start, end = mention.span
        is_unit_known = end in self.value_at and not self.value_at[end].amount
        return not is_unit_known and end in self.longer_amounts().get(start, ())

    def longer_amounts(self) -> dict[int, range]:
        return {
            at: range(each.span.start, each.span.end)
            for each in self.tags.amounts
            if each.kind == "duration" and each.clarity is not Clarity.BARE
            for at in each.span.positions
        }

    def is_one(
        self, mention: Mention, is_named: bool, is_due: bool, around: "_Surroundings"
    ) -> bool:
        """Whether a word that is also an article or a pronoun counts: "for one", "one ticket"."""
        start, end = mention.span
        before = self.cues.at(start - 1)
        is_article = "article" in self.cues.of[start]
        if is_named:
            return not is_article or is_due or "only" in before or "people" in self.cues.at(end)
        if start - 1 in self.value_at and start not in self.cues.sentence.marks:
            return False  # "the large one"
        if self.is_unknown(start - 1) or before & any_of(
            "determiner", "first", "second", "approval", "alternative", "any", "question"
        ):
            return False
        if is_article:
            return is_due and ("only" in before or around.is_alone(mention.span))
        if "only" in before or around.is_alone(mention.span):
            return is_due or "only" in before or "link" in before
        is_closing = end >= around.clause.end or "link" in self.cues.of[end]
        is_closing |= end in self.value_at and self.value_at[end].amount is not None
        return (is_closing and "link" in before) or (
            not is_closing and (is_due or not self.is_unknown(end))
        )

    # What the user does with it

    def stand(self, mention: Mention, around: "_Surroundings") -> tuple[Stand, int]:
        """Also where the words that tell so begin."""
        start = mention.span.start
        negation = self.negation_before(mention, around.clause) if around.has_denial else None
        if negation is not None or (around.has_denial and self.is_denied_after(mention, around)):
            self.rejected.add(mention.span)
            return Stand.REJECTED, start if negation is None else negation
        return Stand.MENTIONED if around.only_mentions(mention) else Stand.CHOSEN, start

    def negation_before(self, mention: Mention, clause: Clause) -> int | None:
        """Look back through the clause: "I don't want to sit at the bar", "not ham or olives"."""
        at, passed, cues = mention.span.start - 1, 0, self.cues
        while at >= clause.start:
            own = cues.of[at]
            if "no" in own:
                return at if clause.mood is Mood.STATEMENT and self.is_rejecting_no(at, mention) else None
            if "negation" in own or "exclusion" in own:
                return cues.phrase_at(at).start
            if at in self.value_at and self.value_at[at].span.end <= mention.span.start:
                earlier = self.value_at[at].span
                is_joined = cues.at(earlier.end) & any_of("and", "or")
                return mention.span.start if is_joined and earlier in self.rejected else None
            passed += "idle" not in own and at not in self.label_at
            if passed > _NEGATION_REACH or own & any_of("correction", "change", "approval", "okay"):
                return None
            at -= 1
        return None

    def is_rejecting_no(self, at: int, mention: Mention) -> bool:
        """ "No ham" rejects it. "Small no large" corrects, as does "no ham" after olives."""
        if mention.amount or at + 1 != mention.span.start:
            return False
        name = mention.slots[0]
        if at - 1 in self.value_at and name in self.value_at[at - 1].slots:
            return False
        return at > 0 or self.focus.filled.get(name, mention.options[0]) in mention.options

    def is_denied_after(self, mention: Mention, around: "_Surroundings") -> bool:
        """Whether the rest of its clause is a denial: "Monday doesn't work for me"."""
        end = around.clause.end
        rest = self.cues.of[mention.span.end : end] if end - mention.span.end < 8 else []
        denials = any_of("negation", "refusal")
        return any(each & denials for each in rest) and all(
            each & (denials | any_of("idle", "approval", "okay")) for each in rest
        )


class _Surroundings:
    """What holds for every value in one clause."""

    def __init__(self, whole: _Proposing, clause: Clause) -> None:
        self.whole, self.clause = whole, clause
        self.said = frozenset().union(*whole.cues.of[clause.start : clause.end])
        self.has_unknown = any(map(whole.is_unknown, clause.positions))
        self.has_denial = not self.said.isdisjoint(("no", "negation", "exclusion", "refusal"))
        self.asks_change = "change" in self.said or "correction" in whole.cues.said

    def changes_before(self, at: int) -> bool:
        cues = self.whole.cues.of[max(self.clause.start, at - 6) : at]
        return any("change" in each for each in cues)

    def is_alone(self, span: Span) -> bool:
        """Whether the clause has nothing but small words beside `span`."""
        cues, clause = self.whole.cues, self.clause
        return clause.end - clause.start < 12 and all(
            cues.of[at] or span.start <= at < span.end for at in clause.positions
        )

    def only_mentions(self, mention: Mention) -> bool:
        """Whether the value is talked about, and not chosen: "how much is pepperoni"."""
        whole, mood = self.whole, self.clause.mood
        if "aside" in self.said or mood is Mood.INQUIRY:
            return not whole.focus.is_request
        if mood is not Mood.QUESTION or whole.focus.is_request or "proposal" in self.said:
            return False
        if self.said & any_of("approval", "okay") and not self.has_unknown:
            return False  # "is Friday okay"
        if mention.amount or "yes" in whole.cues.said:
            return True
        start, end = mention.span
        is_definite = "determiner" in whole.cues.at(start - 1)
        is_described = (
            end in whole.label_at
            or whole.words[end : end + 1]
            and whole.words[end] in whole.slots.own_words
        )
        return not self.is_a_search() or (
            is_definite and not self.follows_noun(start) and not is_described
        )

    def is_a_search(self) -> bool:
        """Whether the question is the intent's own: "which restaurant serves Thai"."""
        whole = self.whole
        return any(
            at in whole.label_at
            or (whole.words[at] in whole.slots.own_words and not whole.cues.of[at])
            for at in self.clause.positions
        )

    def follows_noun(self, start: int) -> bool:
        return any(not each for each in self.whole.cues.of[self.clause.start : start])
