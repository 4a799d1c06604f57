"""Slots that are kept for the user. If the storage is down, the form just asks."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import date, time, timedelta
from typing import Any

from ovos_bus_client.message import Message
from ovos_utils.log import LOG

from ..forms.form import Form
from ..memory.storage.base import StorageError
from ..reading.slots import ANY, TEXTS, Slots, as_json
from .slot import Slot

_REVIVE: dict[str | None, Any] = {
    "date": date.fromisoformat,
    "time": time.fromisoformat,
    "duration": lambda seconds: timedelta(seconds=seconds),
}
_KINDS: dict[str | None, tuple[type, ...]] = {
    **dict.fromkeys((None, *TEXTS), (str,)),
    "number": (int, float),
    "yesno": (bool,),
}


def recall(skill: Any, wanted: Iterable[Slot], slots: Slots, message: Message) -> dict[str, Any]:
    values = {}
    for slot in (each for each in wanted if each.remember):
        try:
            stored = skill.get_attribute(f"user.{slot.name}", message=message)
        except StorageError as error:
            LOG.error(f"{skill.skill_id} cannot recall {slot.name!r}: {error}")
            continue
        with suppress(TypeError, ValueError):  # another skill may keep something else there
            if stored is not None:
                value = _revived(stored, slot, slots)
                slot.checked(skill, value)
                values[slot.name] = value
    return values


def _revived(stored: Any, slot: Slot, slots: Slots) -> Any:
    """Raises if `stored` is not of the slot's kind. A validator may have left the slot's list."""
    if slot.allow_any and stored == ANY:
        return stored
    if slot.type in _REVIVE:
        return _REVIVE[slot.type](stored)
    if slot.type in (None, *TEXTS) and slot.validate:
        return stored
    if type(stored) not in _KINDS[slot.type]:
        raise TypeError
    if slot.type is None and slot.prompt and (listing := slots.listings.get(slot.name)):
        if (value := listing.value(stored)) is None:
            raise ValueError
        return value
    return stored


def memorise(skill: Any, slots: Mapping[str, Slot], form: Form, message: Message) -> None:
    for name, value in form.values.items():
        if name in slots and slots[name].remember and name not in form.borrowed:
            try:
                skill.set_attribute(f"user.{name}", as_json(value), message=message)
            except StorageError as error:
                LOG.error(f"{skill.skill_id} cannot remember {name!r}: {error}")
