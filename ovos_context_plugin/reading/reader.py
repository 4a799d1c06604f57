"""The reader: one sentence as the answer to a question, as a request, or as a follow-up."""

from collections.abc import Collection
from datetime import datetime, time
from typing import Any

from ..language.lexicon import Cues, any_of
from ..language.text import Sentence, Span
from .acts import bare_act, propose_acts, resolve_act, stock_act
from .amounts import Clarity, within
from .clauses import Mood, find_clauses
from .free_text import as_name, is_doubtful, texts_in_reply, trimmed
from .proposing import propose
from .reply import MAX_CHARACTERS, MAX_WORDS, Act, Fit, Focus, Reply, Wanted
from .resolving import Heard, resolve
from .slots import ANY, Slots
from .tagging import Tags, tag
from .waivers import waive

_LONGEST_GUESS = 3
_STEERING = any_of("correction", "change", "from", "to", "people")
_ANSWERING = _STEERING | any_of(
    "yes", "consent", "okay", "approval", "no", "refusal", "negation", "later"
)


class Reading:
    """One sentence, taken through the three steps against one intent's slots."""

    def __init__(self, sentence: Sentence, slots: Slots, focus: Focus, now: datetime) -> None:
        self.sentence, self.slots, self.focus = sentence, slots, focus
        self.tags = tag(sentence, slots, focus, now)
        self.cues = self.tags.cues
        self.candidates = propose(self.tags, slots, focus)

    def heard(self, taken: Collection[int] = ()) -> Heard:
        """The listed and typed values, leaving the `taken` words alone."""
        heard = resolve(self.candidates, self.tags, self.slots, self.focus, taken)
        heard.explained.update(taken)
        waive(heard, self.tags, self.slots, self.focus)
        for span, _ in self.tags.labels:
            heard.explained.update(span.positions)
        return heard

    def leftover(self, heard: Heard, harmless: frozenset[str] = _STEERING) -> list[int]:
        """The words that carry a meaning which the reading does not account for."""
        words, own_words = self.sentence.words, self.slots.own_words
        return [
            at
            for at, cues in enumerate(self.cues.of)
            if at not in heard.explained
            and "idle" not in cues
            and cues.isdisjoint(harmless)
            and words[at] not in own_words
        ]

    def text(self, name: str, room: Span) -> Span | None:
        """The words of `room` that the free-text slot `name` keeps."""
        kind = self.slots.specs[name].type
        if kind == "text":
            return room
        span = trimmed(room, self.candidates, self.tags, self.slots, self.focus) or room
        return as_name(span, self.cues, self.slots) if kind == "name" else span


def read_act(cues: Cues) -> Act | None:
    """What a reply does where no slot is in play, as at a gated yes or no."""
    if bare := bare_act(cues, ()):
        return Act.REFUSED if bare[0] is Act.CANCELLED and "no" in cues.said else bare[0]
    return resolve_act(propose_acts(cues, find_clauses(cues), ()))


def read_answer(sentence: Sentence, slots: Slots, focus: Focus, now: datetime) -> Reply:
    """The reply to a form's open question."""
    asked = slots.specs.get(focus.asked or "") if focus.wanted is Wanted.VALUE else None
    if len(sentence.words) > MAX_WORDS or len(sentence.raw) > MAX_CHARACTERS:
        return Reply(
            act=Act.RAMBLED, fit=Fit.TEXT if asked and asked.name in slots.free else Fit.LOOSE
        )
    if asked and asked.type == "text":
        return _dictation(asked.name, slots.lexicon.cues(sentence))
    reading = Reading(sentence, slots, focus, now)
    heard, cues = reading.heard(), reading.cues
    is_empty = not (heard.places or heard.values)
    if is_empty and (bare := bare_act(cues, slots.own_words)) and not _agrees_to_it(cues, slots):
        act, is_alone = bare
        return Reply(act=act, fit=Fit.EXACT if is_alone and act is not Act.UNSURE else Fit.PADDED)
    if is_empty and asked and cues.is_only(Span(0, len(cues.of)), "pronoun"):
        return Reply(pointed=(asked.name,), fit=Fit.PADDED)
    _pick_option(heard, cues, focus)
    _apply_daypart(heard, reading.tags, slots, focus)
    return (slots.free and _with_free_text(reading, heard)) or _reply(reading, heard)


def _dictation(name: str, cues: Cues) -> Reply:
    """Every word is the answer, unless they are all a way to cancel."""
    if "cancel" in cues.said and all("cancel" in each or "polite" in each for each in cues.of):
        return Reply(act=Act.CANCELLED, fit=Fit.EXACT)
    return Reply({name: cues.sentence.raw.strip()}, fit=Fit.TEXT)


def _agrees_to_it(cues: Cues, slots: Slots) -> bool:
    """Whether this is "yes, cancel it", said to an intent that cancels things."""
    words = cues.sentence.words
    return "yes" in cues.said and any(
        words[at] in slots.own_words for at in cues.positions("cancel")
    )


def _pick_option(heard: Heard, cues: Cues, focus: Focus) -> None:
    """After "ham or olives?", hear "the second"."""
    name, options = focus.asked, focus.options
    if name and len(options) > 1 and name not in heard.values and "negation" not in cues.said:
        picked = [options[at] for cue, at in (("first", 0), ("second", -1)) if cue in cues.said]
        if len(picked) == 1:
            heard.values[name] = picked[0]
            heard.explained |= cues.positions("first", "second")


def _apply_daypart(heard: Heard, tags: Tags, slots: Slots, focus: Focus) -> None:
    """ "In the evening" settles an hour that was asked about, or moves one that was read back."""
    times = slots.of_type.get("time", [])
    name = focus.asked if focus.asked in times else times[0] if len(times) == 1 else None
    if not (heard.daypart and name) or name in heard.places:
        return
    options = focus.options if name == focus.asked else ()
    if (
        isinstance(held := focus.filled.get(name), time)
        and tags.dayparts[-1].clarity is Clarity.CLEAR
    ):
        options = tuple(held.replace(hour=held.hour % 12 + half) for half in (0, 12))
    if len(fitting := within(options, heard.daypart)) == 1:
        heard.values[name] = fitting[0]
    elif options:
        heard.unclear.append(name)


def _reply(reading: Reading, heard: Heard) -> Reply:
    focus, slots, cues = reading.focus, reading.slots, reading.cues
    act = _act(reading, heard)
    values, asked = heard.values, slots.specs.get(focus.asked or "")
    if asked and focus.wanted is Wanted.VALUE and asked.name not in heard.places:
        if asked.type == "yesno" and act in (Act.AGREED, Act.REFUSED):
            values[asked.name] = act is Act.AGREED
        elif asked.allow_any and act is Act.REFUSED and _is_plain_no(reading, heard):
            values[asked.name] = ANY
    reopened = heard.unclear
    is_changing = focus.wanted is Wanted.CHANGE or not cues.said.isdisjoint(
        ("change", "correction", "no", "refusal")
    )
    if is_changing and not (values or heard.places or heard.rejected) and act is not Act.ASKED:
        named = [names[0] for _, names in reading.tags.labels if len(names) == 1]
        reopened = [name for name in named if name in focus.filled]
    has_content = values or heard.doubts or heard.rejected or reopened or heard.daypart
    is_answer = act in (Act.AGREED, Act.REFUSED, Act.WAVERED) and focus.wanted is not Wanted.VALUE
    if not (has_content or is_answer):
        return Reply(act=act)
    if reading.leftover(heard, _ANSWERING):
        fit = _loose(cues)
    else:
        is_bare = all(
            at in heard.explained or each & _ANSWERING or "polite" in each
            for at, each in enumerate(cues.of)
        )
        fit = Fit.EXACT if is_bare else Fit.PADDED
    rejected = tuple(heard.rejected)
    return Reply(
        values, heard.doubts, heard.presumed, rejected, tuple(reopened), (), heard.daypart, act, fit
    )


def _act(reading: Reading, heard: Heard) -> Act | None:
    slots, focus, sentence = reading.slots, reading.focus, reading.sentence
    is_read_back = focus.wanted is Wanted.APPROVAL
    if not slots.lexicon:
        is_wanted = focus.wanted is not Wanted.VALUE or focus.asked in slots.of_type.get(
            "yesno", ()
        )
        is_short = len(sentence.words) <= _LONGEST_GUESS and not heard.places
        return stock_act(sentence.text, slots.lang) if is_wanted and is_short else None
    if not reading.cues.phrases:
        return None
    own = {at for at, word in enumerate(sentence.words) if word in slots.own_words}
    cues = (
        reading.cues.outside(
            own & reading.cues.positions("cancel", "change", "alternative", "later", "exclusion")
        )
        if own
        else reading.cues
    )
    act = resolve_act(
        propose_acts(cues, reading.tags.clauses, own | heard.explained), is_read_back=is_read_back
    )
    is_unsettled = heard.is_ambiguous or heard.unclear or heard.doubts or heard.rejected
    if act is Act.ASKED and all(
        each.mood in (Mood.STATEMENT, Mood.PROPOSAL) for each in reading.tags.clauses
    ):
        return None  # "can I have figs" is an answer that does not fit
    if act is Act.REFUSED and heard.rejected and "no" not in cues.said:
        return None  # "not olives" refuses no more than the olives
    return Act.WAVERED if act is Act.AGREED and is_unsettled else act


def _is_plain_no(reading: Reading, heard: Heard) -> bool:
    """Whether "no" answers "do you have a preference?", and corrects nothing."""
    said = reading.cues.said
    is_correction = (
        heard.rejected
        or (heard.places and "contrast" not in said)
        or said & {"correction", "change"}
    )
    return not is_correction and reading.focus.asked not in reading.focus.filled


def _loose(cues: Cues) -> Fit:
    """OVOS's medium stop stage comes before the low stage, and would take "the bus stop"."""
    stops = cues.spans("cancel")
    is_inside = stops and any("polite" not in each for each in cues.of[: stops[0].start])
    return Fit.PADDED if is_inside else Fit.LOOSE


def _with_free_text(reading: Reading, heard: Heard) -> Reply | None:
    focus, cues, slots = reading.focus, reading.cues, reading.slots
    unknown = reading.leftover(heard, _ANSWERING | any_of("contrast", "alternative", "farewell"))
    if not unknown and _is_about_the_form(reading, heard):
        return None
    rooms = texts_in_reply(unknown, heard, reading.tags, slots, focus)
    texts = {name: span for name, room in rooms.items() if (span := reading.text(name, room))}
    if not texts:
        return None
    rest = reading.heard({at for span in texts.values() for at in span.positions})
    values: dict[str, Any] = rest.values
    doubts: dict[str, tuple[Any, ...]] = rest.doubts
    for name, span in texts.items():
        said = reading.sentence.as_said(span)
        if (said,) != focus.options and is_doubtful(name, span, reading.tags, slots):
            doubts[name] = (said,)
        else:
            values[name] = said
    fit = (
        Fit.TEXT
        if focus.wanted is Wanted.VALUE and focus.asked in texts and focus.asked in values
        else _loose(cues)
    )
    return Reply(values, doubts, daypart=rest.daypart, fit=fit)


def _is_about_the_form(reading: Reading, heard: Heard) -> bool:
    """Whether words that are all known steer the form, where they might have been its text."""
    cues, said = reading.cues, reading.cues.said
    if reading.focus.asked in heard.values or heard.rejected:
        return True
    if not said.isdisjoint(("correction", "change", "no")) and (
        heard.places or reading.tags.labels
    ):
        return True
    return not said.isdisjoint(("yes", "no", "okay", "courtesy")) and all(
        each & any_of("yes", "no", "okay", "polite", "filler") for each in cues.of
    )
