"""Call an author's validators, `values`, `default` and `when` for one request."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import replace
from inspect import ismethod
from typing import Any

from ovos_utils.log import LOG

from ..forms.form import Form, Reject, Rules, Unavailable, Values
from ..forms.lists import SHELF, list_text
from ..forms.settling import Others
from ..forms.state import to_json
from ..memory.conditions import intent_store
from ..reading.choices import Choices
from ..reading.slots import Slots
from .decorators import Slot
from .room import Room, run_for


class SlotCode:
    """No function is called twice with the same slots, though a reply may be read again."""

    def __init__(self, room: Room, declared: Mapping[str, Slot], slots: Slots) -> None:
        self._room, self._declared, self._slots = room, declared, slots
        self._results: dict[tuple[str, ...], Any] = {}
        self.faults: dict[str, Unavailable] = {}
        """By slot: what its functions last raised."""

    def rules(self, needs_confirming: bool) -> Rules:
        """These functions, as a form calls them."""
        slots = self._declared.values()
        return Rules(
            self._slots.specs,
            needs_confirming,
            self._validate,
            [slot.name for slot in slots if slot.sees_others],
            self.choices,
            self._default,
            self._applies,
            {slot.name: slot.conditions.facts for slot in slots if slot.conditions},
        )

    def reuse(self, form: Form) -> None:
        """The form's lists stand for as long as the other slots do."""
        for name, ref in form.lists.items():
            if choices := SHELF.find(ref, self._slots.lang):
                self._results["values", name, _spelt(Others(form.values, name))] = choices

    def forget(self) -> None:
        """What the functions gave may be out of date."""
        self._results.clear()

    def choices(self, name: str, others: Values) -> Choices | None:
        """The values that the slot has beside these others, if code gives them."""
        slot, slots = self._declared.get(name), self._slots
        if slot is None or not callable(slot.values):
            listing = slots.listings.get(name)
            return listing if isinstance(listing, Choices) else None

        def read(values: object) -> Choices:
            return SHELF.put(list_text(values, slots.specs[name].type), slots.lang)

        found: Choices = self._call("values", name, slot.values, others, read)
        return found

    def _default(self, name: str, others: Values) -> Any:
        slot = self._declared[name]

        def read(value: Any) -> Any:
            to_json(value)
            return deepcopy(slot.held(value))

        if callable(slot.default):
            return self._call("default", name, slot.default, others, read)
        return read(slot.default)

    def _call(
        self,
        kind: str,
        name: str,
        function: Callable[..., Any],
        others: Values,
        read: Callable[[Any], Any],
    ) -> Any:
        key, skill = (kind, name, _spelt(others)), self._room.skill
        if isinstance(failure := self._results.get(key), Unavailable):
            raise failure
        if key not in self._results:
            self.faults.pop(name, None)
            try:
                self._results[key] = read(call_with_slots(function, self._room, others))
            except Exception as error:
                cause = f"{kind} of slot {name!r} failed: {type(error).__name__}: {error}"
                self.faults[name] = Unavailable(f"{skill.skill_id}: {cause}")
                if not getattr(others, "missed", None):
                    self._results[key] = self.faults[name]
                raise self.faults[name] from error
        return self._results[key]

    def _validate(self, name: str, value: Any, others: Values) -> Any:
        for each in value if isinstance(value, list) else [value]:
            if isinstance(each, str) and self._slots.is_blacklisted(name, each):
                raise Reject
        slot = self._declared.get(name)
        if slot is None or slot.validate is None:
            return value
        key = "validate", name, repr(value), _spelt(others) if slot.sees_others else ""
        if key not in self._results:
            try:
                self._results[key] = slot.checked(self._room.skill, deepcopy(value), others)
            except Reject as objection:
                if objection.slot not in (None, *self._declared):
                    raise unknown_slot(objection, self._room) from None
                self._results[key] = objection
        if isinstance(result := self._results[key], Reject):
            raise result
        return result

    def _applies(self, name: str, others: Values) -> bool:
        conditions = name in self._declared and self._declared[name].conditions
        if not conditions:
            return True
        key = "when", name, repr([others.get(each) for each in sorted(conditions.facts)])
        if key not in self._results:
            scope = self._room.stores.scope(self._slots.lang)
            scope = replace(scope, stores={**scope.stores, "_intent": intent_store(others, 1.0)})
            unmet = self._results[key] = conditions.why_unmet(scope)
            if unmet and unmet.is_fault:
                LOG.error(f"{self._room.skill.skill_id} leaves out {name!r}: {unmet.reason}")
        return self._results[key] is None


def call_with_slots(function: Callable[..., Any], room: Room, others: Values) -> Any:
    """A function ``(self, slots)``, or a method that has its ``self`` already."""
    return run_for(room.message, function, *[room.skill, others][ismethod(function) :])


def unknown_slot(objection: Reject, room: Room) -> Exception:
    """The error for a `Reject` that names no slot of its form."""
    return LookupError(f"{room.skill.skill_id}: Reject names {objection.slot!r}, which is no slot")


def _spelt(values: Values) -> str:
    return repr(sorted(values.items()))
