"""Slots that are kept for the user. If the storage is down, the form just asks."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import date, time, timedelta
from typing import Any

from ovos_bus_client.message import Message
from ovos_utils.log import LOG

from ..dialog.slots import ANY
from ..storage.base import StorageError
from .slot import Slot

_REVIVE: dict[str | None, Any] = {
    "date": date.fromisoformat,
    "time": time.fromisoformat,
    "duration": lambda seconds: timedelta(seconds=seconds),
}


def recall(
    skill: Any, slots: Mapping[str, Slot], names: Iterable[str], message: Message
) -> dict[str, Any]:
    values = {}
    for slot in (slots[name] for name in names if name in slots and slots[name].remember):
        try:
            stored = skill.get_attribute(f"user.{slot.name}", message=message)
        except StorageError as error:
            LOG.error(f"{skill.skill_id} cannot recall {slot.name!r}: {error}")
            continue
        with suppress(TypeError, ValueError):  # another skill may keep something else there
            if stored is not None:
                is_plain = slot.type not in _REVIVE or (slot.allow_any and stored == ANY)
                values[slot.name] = stored if is_plain else _REVIVE[slot.type](stored)
    return values


def memorise(
    skill: Any,
    slots: Mapping[str, Slot],
    values: Mapping[str, Any],
    sources: Mapping[str, str],
    message: Message,
) -> None:
    for name, value in values.items():
        if name in slots and slots[name].remember and sources.get(name, "earlier") == "earlier":
            if isinstance(value, date | time | timedelta):
                value = value.total_seconds() if isinstance(value, timedelta) else value.isoformat()
            try:
                skill.set_attribute(f"user.{name}", value, message=message)
            except StorageError as error:
                LOG.error(f"{skill.skill_id} cannot remember {name!r}: {error}")
