"""Put an open form's question again once another request has been served."""

import time
from itertools import islice
from typing import Any

from ovos_bus_client.message import Message

from ..forms.state import FORM, newest_first
from ..matching.catalog import Catalog
from ..ovos import stack, topics
from ..ovos.tap import Handler
from .tracker import Tracker


class Offers:
    """Must hear a turn end before the tracker does."""

    def __init__(self, bus: Any, catalog: Catalog, tracker: Tracker) -> None:
        self._bus = bus
        self._catalog = catalog
        self._tracker = tracker

    @property
    def handlers(self) -> dict[str, Handler]:
        return {stack.HANDLED: self._on_handled, "ovos.utterance.cancelled": self._on_cancelled}

    def _on_cancelled(self, message: Message) -> None:
        """OVOS's cancel plugin takes "never mind" before any pipeline hears it."""
        with self._tracker.editing(stack.session_id(message)) as conversation:
            for key, _, _ in islice(newest_first(FORM, conversation.store.entries), 1):
                conversation.write(key, None, time.time())

    def _on_handled(self, message: Message) -> None:
        with self._tracker.editing(stack.session_id(message)) as conversation:
            is_over = conversation.is_ended_by(message.context.get(topics.ROUND))
            # One question at a time: the form waits while another skill has one open.
            is_free = is_over and not conversation.is_asking
            entries = conversation.store.live(time.time()) if is_free else {}
        for _, name, form in newest_first(FORM, entries):
            if intent := self._catalog.intents.get(name):
                data = {
                    "utterance": form.question,
                    "expect_response": True,
                    "meta": {"skill": intent.skill_id},
                    "lang": stack.carrier(message).get("lang"),
                }
                context = {**message.context, "skill_id": intent.skill_id}
                self._bus.emit(Message(stack.SPEAK[stack.HAS_SPEC], data, context))
                return
