"""Clear what mixin skills hold when the user says "stop"."""

import time
from typing import Any

from ovos_bus_client.message import Message

from ..forms.state import FORM
from ..ovos import stack
from ..ovos.tap import Handler, tap_on
from .tracker import Tracker


class Stopping:
    def __init__(self, bus: Any, tracker: Tracker) -> None:
        self.clears_on_stop: dict[str, bool] = {}
        """Every loaded mixin skill, and whether "stop" clears its private context."""
        self._bus, self._tracker = bus, tracker

    @property
    def handlers(self) -> dict[str, Handler]:
        return {"ovos.intent.matched": self._on_matched, **dict.fromkeys(stack.STOP, self._on_stop)}

    def add_skill(self, skill_id: str, clears: bool) -> None:
        self.clears_on_stop[skill_id] = clears
        spellings = f"{skill_id}.stop", f"{skill_id}:stop"
        tap_on(self._bus).listen(dict.fromkeys(spellings, self._on_skill_stop))

    def _on_matched(self, message: Message) -> None:
        if "stop" in (message.data.get("pipeline_id") or ""):
            self._on_stop(message)

    def _on_stop(self, message: Message) -> None:
        """Core tells only one skill to stop, but the user means the whole exchange."""
        self._clear(message, list(self.clears_on_stop))

    def _on_skill_stop(self, message: Message) -> None:
        self._clear(message, [message.msg_type.removesuffix(".stop").removesuffix(":stop")])

    def _clear(self, message: Message, skill_ids: list[str]) -> None:
        with self._tracker.editing(stack.session_id(message)) as conversation:
            for skill_id in skill_ids:
                prefix = ":" if self.clears_on_stop.get(skill_id) else FORM
                conversation.clear(skill_id + prefix, time.time())
