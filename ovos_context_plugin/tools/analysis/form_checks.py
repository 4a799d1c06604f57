"""The errors in a skill's forms: a malformed slot, or a slot or handler that is not there."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...forms.lists import ANSWER
from ...reading.slots import TYPES
from ...skill import declaring, decorators
from .outline import UNKNOWN, Intent, Mention, Name, Outline, Slot, hint


def form_faults(skill: Outline) -> Iterator[Mention]:
    """Each would raise when the skill loads, or when its line runs."""
    yield from _unknown_types(skill)
    yield from _malformed_slots(skill)
    yield from _bad_starts(skill)
    yield from _bad_reopenings(skill)


def _unknown_types(skill: Outline) -> Iterator[Mention]:
    for slot in *skill.slots, *(each.answer for each in skill.actions.questions):
        if slot.type is not None and slot.type not in TYPES:
            text = f"unknown slot type {slot.type!r}: use one of {', '.join(TYPES)}"
            yield Mention(text, slot.place)


def _malformed_slots(skill: Outline) -> Iterator[Mention]:
    for intent in skill.intents:
        yield from _refused(intent.slots, _all_slots(intent, skill))
    for slot in *_loose_slots(skill), *(each.answer for each in skill.actions.questions):
        yield from _refused([slot], [Name()])


def _refused(slots: Sequence[Slot], names: Sequence[Name]) -> Iterator[Mention]:
    """Run the mixin's own checks. The slots are filled in one by one, to find the line at fault."""
    form = [decorators.Slot(slot.name, remember=slot.may_be_remembered) for slot in slots]
    words = re.findall(r"\w+", repr([slot.known.get("when") for slot in slots]))
    others = [word for word in words if any(name.may_be(word) for name in names)]
    for at, slot in enumerate(slots):
        if slot.type not in (None, *TYPES):
            continue  # it has a finding of its own
        trial = [*form[:at], replace(form[at], type=slot.type, **slot.known), *form[at + 1 :]]
        try:
            declaring.check_slots(trial, others)
        except (TypeError, ValueError) as error:
            yield Mention(str(error), slot.place)
        else:
            form = trial


def _bad_starts(skill: Outline) -> Iterator[Mention]:
    handlers = {intent.handler for intent in skill.intents}
    for start in (each for each in skill.actions.starts if each.handler):
        if intents := skill.handled_by(start.handler):
            names = [name for intent in intents for name in _all_slots(intent, skill)]
            for slot in start.filled:
                yield from _unless_among(names, slot, f"{start.handler} has no slot")
        elif not skill.has_computed_handlers:
            text = f"start_form needs an intent's handler, and {start.handler} handles none"
            yield Mention(text + hint(str(start.handler), handlers), start.place)


def _bad_reopenings(skill: Outline) -> Iterator[Mention]:
    """A helper may serve several forms, so it is enough that one of them has the slot."""
    forms = [(each.actions, _declared_slots(each, skill)) for each in skill.intents]
    forms += [(actions, [Name((ANSWER,))]) for actions in skill.sequels.values()]
    for slot in skill.actions.reopenings:
        raisers = [names for actions, names in forms if slot in actions.reopenings]
        # A validator, or a handler that is computed, could belong to any form.
        candidates = raisers or [names for _, names in forms]
        names = [name for each in candidates for name in each]
        yield from _unless_among(names, slot, "Reject names a slot that its form does not declare:")


def _loose_slots(skill: Outline) -> list[Slot]:
    """A ``Slot`` that stands in no intent's list may be appended to any."""
    listed = {slot.place for each in skill.intents for slot in each.slots}
    return [slot for slot in skill.slots if slot.place not in listed]


def _declared_slots(intent: Intent, skill: Outline) -> list[Name]:
    names = [slot.name for slot in (*intent.slots, *_loose_slots(skill))]
    if intent.has_computed_slots or UNKNOWN in names:
        return [Name()]
    return [Name((name,)) for name in names]


def _all_slots(intent: Intent, skill: Outline) -> list[Name]:
    return [*_declared_slots(intent, skill), *intent.captures]


def _unless_among(names: Sequence[Name], slot: Mention, fault: str) -> Iterator[Mention]:
    if not any(name.may_be(slot.text) for name in names):
        near = hint(slot.text, (name.text for name in names if name.text))
        yield Mention(f"{fault} {slot.text!r}{near}", slot.place)
