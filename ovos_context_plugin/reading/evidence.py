"""The words around a value, and which slot they and the open question give it to."""

from ..language.lexicon import BEFORE_A_NOUN, Cue, CueSet
from .mentions import Grade, Mention
from .reply import Focus, Wanted
from .slots import DIRECTIONS, Slots
from .tagging import Tags

_LONGEST_LOOK = 12
"""No rule looks further than this many words, so that the cost stays linear."""

# What each kind of evidence adds to a score.
PLACED = 16  # a template puts the slot here
COUNTED = 12  # "two adults"
ANNOUNCED = 9  # "change the adults to two"
DIRECTED = 8  # "out of Philly"
LED = 6  # the word before it in a template: "with ham"
ON_THE_CLOCK = 5  # "at seven"
ASKED = 4
HINTED = 3  # its name, or a word of its direction, is a little further off
DUE = 1  # the reply is about slots like it: empty ones, or filled ones
BARE = 1.5  # taken off a bare hour or day, which is more often a count


class Scene:
    """One clause, with what the form already knows."""

    __slots__ = ("clause", "cues", "focus", "following", "said", "slots", "tags", "words")

    def __init__(self, number: int, tags: Tags, slots: Slots, focus: Focus) -> None:
        self.clause = clause = tags.clauses[number]
        self.following = tags.clauses[number + 1] if number + 1 < len(tags.clauses) else None
        self.tags, self.slots, self.focus = tags, slots, focus
        self.cues, self.words = tags.cues, tags.cues.sentence.words
        self.said: set[Cue] = set().union(*tags.cues.of[clause.start : clause.end])
        """The cues in this clause."""

    @property
    def is_correcting(self) -> bool:
        """Whether the reply is about what the form holds."""
        return self.focus.wanted is Wanted.APPROVAL or self.focus.is_corrected_by(self.cues)

    def at(self, position: int) -> CueSet:
        """The cues of a word; none outside the clause."""
        is_inside = self.clause.start <= position < self.clause.end
        return self.cues.of[position] if is_inside else frozenset()

    def before(self, position: int, reach: int = _LONGEST_LOOK) -> range:
        """The words that lead up to `position` in the clause, the nearest first."""
        return range(position - 1, max(self.clause.start, position - reach) - 1, -1)

    def after(self, position: int) -> range:
        """The words of the clause from `position` on."""
        return range(position, min(self.clause.end, position + _LONGEST_LOOK))

    def around(self, start: int, end: int) -> list[int]:
        """The clause's other words."""
        return [*self.before(start), *self.after(end)]

    def is_unknown(self, position: int) -> bool:
        """Whether the clause has a word here that means nothing to the reader."""
        return (
            self.clause.start <= position < self.clause.end
            and not self.cues.of[position]
            and position not in self.tags.value_at
            and not self.is_on_topic(position)
        )

    def is_on_topic(self, position: int) -> bool:
        """Whether the word names a slot, or is a telling one of the intent's own."""
        is_own = self.words[position] in self.slots.own_words and not self.cues.of[position]
        return is_own or position in self.tags.label_at

    def is_alone(self, start: int, end: int) -> bool:
        """Whether the clause has nothing but cue words beside these."""
        return all(self.cues.of[at] for at in self.around(start, end))


def weigh(mention: Mention, name: str, scene: Scene) -> tuple[float, int]:
    """The evidence that `mention` is for this slot, and where it ends with the slot's name.

    A score below zero rules the slot out.
    """
    start, end = mention.span
    score = _due(name, scene) + _lead(mention, name, scene)
    if (place := scene.focus.places.get(name)) and start < place.end and place.start < end:
        score += PLACED
    if mention.amount and mention.grade is Grade.LIKELY:
        score += ON_THE_CLOCK
    if mention.amount and mention.grade is Grade.WEAK and mention.amount.kind != "number":
        score -= min(max(score, 0), BARE)
    if "reschedule" in scene.said and scene.slots.specs[name].type == "time":
        score += HINTED
    if named := _name_after(mention, name, scene):
        return score + (COUNTED if mention.amount else HINTED), named
    return score + (_name_before(start, name, scene) if scene.tags.label_at else 0), end


def _due(name: str, scene: Scene) -> float:
    """How far the dialog expects this slot."""
    focus = scene.focus
    score = ASKED * (name == focus.asked)
    is_asking = focus.wanted is Wanted.VALUE
    if name not in focus.filled:
        return score + DUE * is_asking + DUE / 2 * scene.slots.specs[name].is_required
    if not (is_asking and focus.asked):
        return score + DUE
    if "change" in scene.said or "correction" in scene.cues.said:
        # "No, make it two" is about the last answer, and not about the open question.
        return ASKED + 2 * DUE + [*focus.filled].index(name) / 100
    return score


def _name_after(mention: Mention, name: str, scene: Scene) -> int:
    """Where the slot's name ends if it follows the value, "3 bus tickets", or else 0."""
    at, labels = mention.span.end, scene.tags.label_at
    is_count = scene.slots.specs[name].type == "number"
    if at >= scene.clause.end or (mention.amount and not is_count):
        return 0
    if not mention.amount and "stand_in" in scene.at(at):
        return at + 1
    if is_count and "article" not in scene.at(at - 1):
        listed = scene.tags.value_at.get(at)
        at += scene.is_unknown(at) or bool(listed and not listed.amount and at not in labels)
    if at < scene.clause.end and at in labels and name in labels[at].slots:
        return labels[at].span.end
    if is_count and "people" in scene.at(at) and name in scene.slots.headcounts:
        return scene.cues.phrase_at(at).end
    return 0


def _name_before(start: int, name: str, scene: Scene) -> int:
    """Only the nearest name counts, and no other value of the slot may stand between."""
    tags, specs, is_near = scene.tags, scene.slots.specs, True
    for at in scene.before(start, 8):
        named = tags.label_at[at].slots if at in tags.label_at else ()
        if name in named:
            is_spent = specs[name].type == "number" and at - 1 in tags.value_at  # "two rooms for 3"
            weight = ANNOUNCED if is_near else HINTED
            return 0 if is_spent else weight
        if any(specs[other].type == specs[name].type for other in named):
            break
        if at in tags.value_at and name in tags.value_at[at].slots:
            break
        is_near = is_near and bool(named or scene.at(at))
    return 0


def _lead(mention: Mention, name: str, scene: Scene) -> int:
    """The evidence in the words that lead up to a value: "from", "with", "my origin is"."""
    slots, start = scene.slots, mention.span.start
    if not (slots.directions or slots.leads):
        return 0
    if mention.amount and name in slots.leads.get(scene.words[start], ()):
        return LED  # the "at" of "at seven"
    leads = [at for at in scene.before(start, 5) if not scene.at(at) & BEFORE_A_NOUN]
    for distance, at in enumerate(leads):
        if at in scene.tags.value_at or _is_to_of_change(at, scene):
            break
        way, own_way = _direction(at, name, scene), slots.directions.get(name)
        if not distance and way and own_way and way in slots.ways_of_type(name):
            return DIRECTED if way == own_way else -PLACED
        if not distance and name in slots.leads.get(scene.words[at], ()):
            return LED
        if way and "link" not in scene.at(at):
            is_near = all("idle" in scene.at(each) for each in leads[:distance])
            return (LED if is_near else HINTED) * (way == own_way)
    return 0


def _is_to_of_change(at: int, scene: Scene) -> bool:
    """Whether it is the "to" of "change it to Faro", which gives no direction."""
    is_to = "change" in scene.said and scene.at(at).issuperset(("to", "link"))
    return is_to and any("change" in scene.at(earlier) for earlier in scene.before(at, 6))


def _direction(at: int, name: str, scene: Scene) -> Cue | None:
    own = scene.at(at)
    if "motion" in own and scene.slots.specs[name].type:
        return None
    return next((way for way in DIRECTIONS if way in own), None)
