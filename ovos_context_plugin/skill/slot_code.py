"""Call an author's validators, `values`, `default` and `when` for one request."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from inspect import ismethod
from typing import Any

from ovos_utils.log import LOG

from ..forms.form import Form, Reject, Rules, Unavailable, Values
from ..forms.lists import SHELF, list_text
from ..forms.settling import Others
from ..forms.state import to_json
from ..reading.choices import Choices
from ..reading.slots import ANY, Slots
from .decorators import Slot
from .room import Room, run_for


class SlotCode:
    """No function is called twice with the same slots, though a reply may be read again."""

    def __init__(self, room: Room, declared: Mapping[str, Slot], slots: Slots) -> None:
        self._room, self._declared, self._slots = room, declared, slots
        self._results: dict[tuple[str, ...], tuple[Any, set[str]]] = {}
        """What each call returned or raised, and which empty slots it looked for."""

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
        checked = {k: v for k, v in form.values.items() if k not in form.unchecked}
        for name, ref in form.lists.items():
            if choices := SHELF.find(ref, self._slots.lang):
                self._results["values", name, _spelt(Others(checked, name))] = choices, set()

    def forget(self) -> None:
        """What the functions gave may be out of date."""
        self._results.clear()

    def choices(self, name: str, others: Values) -> Choices | None:
        """The values that the slot has beside these others, if code gives them."""
        slot, slots = self._declared.get(name), self._slots
        if slot is None or not callable(slot.values):
            listing = slots.listings.get(name)
            return listing if isinstance(listing, Choices) else None

        def work() -> Choices:
            values = call_with_slots(slot.values, self._room, others)
            text = list_text([] if values is None else values, slots.specs[name].type)
            return SHELF.put(text, slots.lang)

        found: Choices = self._once(("values", name, _spelt(others)), others, work)
        return found

    def _default(self, name: str, others: Values) -> Any:
        """Only a constant, which its author has seen beside a constant list, may be outside it."""
        slot = self._declared[name]

        def work() -> Any:
            value = call_with_slots(slot.default, self._room, others)
            to_json(value)
            return value

        is_worked_out = callable(slot.default)
        key = "default", name, _spelt(others)
        value = slot.held(
            deepcopy(self._once(key, others, work) if is_worked_out else slot.default)
        )
        if value in (None, ANY) or not (is_worked_out or callable(slot.values)):
            return value
        choices = self.choices(name, others)
        if choices and not all(map(choices.has, value if slot.many else [value])):
            raise Reject
        return value

    def _validate(self, name: str, value: Any, others: Values) -> Any:
        for each in value if isinstance(value, list) else [value]:
            if isinstance(each, str) and self._slots.is_blacklisted(name, each):
                raise Reject
        slot = self._declared.get(name)
        if slot is None or slot.validate is None:
            return value
        key = "validate", name, repr(value), _spelt(others) if slot.sees_others else ""
        try:
            return self._once(
                key, others, lambda: slot.checked(self._room.skill, deepcopy(value), others)
            )
        except Reject as objection:
            if objection.slot not in (None, *self._declared):
                raise unknown_slot(objection, self._room) from None
            raise

    def _once(self, key: tuple[str, ...], others: Values, work: Callable[[], Any]) -> Any:
        """A validator's own errors pass unchanged, unless it lacked a slot."""
        kind, name, *_ = key
        missed = others.missed if isinstance(others, Others) else set()
        if key not in self._results:
            try:
                self._results[key] = work(), set(missed)
            except Exception as error:
                if kind == "validate" and (isinstance(error, Reject) or not missed):
                    self._results[key] = error, set()
                else:
                    cause = f"{kind} of slot {name!r} failed: {type(error).__name__}: {error}"
                    fault = Unavailable(f"{self._room.skill.skill_id}: {cause}", name)
                    fault.__cause__ = error
                    self._results[key] = fault, set(missed)
        result, looked_for = self._results[key]
        missed |= looked_for
        if isinstance(result, Exception):
            raise result
        return result

    def _applies(self, name: str, values: Values) -> bool:
        conditions = self._declared[name].conditions if name in self._declared else None
        if conditions is None:
            return True
        key = "when", name, repr([values.get(each) for each in sorted(conditions.facts)])
        if key not in self._results:
            unmet = conditions.why_unmet(self._room.scope_with(values))
            self._results[key] = unmet is None, set()
            if unmet and unmet.is_fault:
                LOG.error(f"{self._room.skill.skill_id} leaves out {name!r}: {unmet.reason}")
        return bool(self._results[key][0])


def call_with_slots(function: Callable[..., Any], room: Room, others: Values) -> Any:
    """A function ``(self, slots)``, or a method that has its ``self`` already."""
    arguments = [others] if ismethod(function) else [room.skill, others]
    return run_for(room.message, function, *arguments)


def unknown_slot(objection: Reject, room: Room) -> Exception:
    """The error for a `Reject` that names a slot which its form cannot ask for."""
    cause = f"Reject names {objection.slot!r}, which is no slot that the form can ask for"
    return LookupError(f"{room.skill.skill_id}: {cause}")


def _spelt(values: Values) -> str:
    return repr(sorted(values.items()))
