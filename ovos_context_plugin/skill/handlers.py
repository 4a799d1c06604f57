"""The ways into a form: core's dispatch, ``start_form`` and ``ask_user``."""

from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import replace
from typing import Any

from ovos_bus_client.message import Message
from ovos_utils.events import get_handler_name
from ovos_utils.log import LOG

from ..forms.form import Form
from ..forms.lists import ANSWER
from ..forms.state import FORM, decode, state_key, to_json
from ..matching.catalog import Catalog
from ..matching.declaration import intent_from, question_intent
from ..matching.intent import Intent, plain_name
from ..ovos import topics
from ..ovos.adapter import Skill
from .declaring import RESERVED
from .decorators import Handler, IntentRules, Slot, blaming
from .questions import Questions
from .request import Request
from .room import Room, for_its_message, run_for

_QUESTION_RULES = IntentRules(None, slots=[Slot(ANSWER)])


class Handlers:
    """One skill's handlers, as the bus and the skill's own code reach them."""

    def __init__(self, skill: Skill, catalog: Catalog, room_of: Callable[[Message], Room]) -> None:
        self._skill, self._catalog, self._room_of = skill, catalog, room_of
        self.questions = Questions(skill)
        self._question = intent_from(question_intent(skill.skill_id))

    def serve(self, topic: str, rules: IntentRules, handler: Handler) -> None:
        """Hear the intent's topic, and call `handler` once a request is complete."""
        run = for_its_message(handler)

        def serve(message: Message) -> None:
            note, intent = message.data.pop(topics.NOTE, None), self._intent(topic)
            # Another skill may send the topic itself, with data and no words.
            is_spoken = isinstance(message.data.get("utterance"), str)
            if intent.has_form or intent.follows_up or (intent.slot_names and is_spoken):
                Request(self._room_of(message), self._catalog, intent, rules, run).hear(note)
            else:
                run(message)

        serve.__name__ = get_handler_name(handler)
        self._listen(topic, serve)

    def serve_questions(self) -> None:
        """Hear the answers to the questions that the skill's code asks."""

        def ask_user(message: Message) -> None:
            room, note = self._room_of(message), message.data.pop(topics.NOTE, None)
            form = decode((note or {}).get("state"))
            if form and form.asked and (then := self.questions.handler_of(form.asked)):
                self._asking(room, form, then).hear(note)
            else:
                LOG.warning(f"{self._skill.skill_id} drops a question that it did not ask")
                room.write(state_key(FORM, self._question.name), None)

        self._listen(self._question.name, ask_user)

    def ask(self, room: Room, form: Form, data: Mapping[str, Any] | None, then: Handler) -> None:
        """Put a question from code."""
        room.link.advise_if_disabled(self._skill.skill_id)
        run_for(room.message, self._asking(room, form, then).ask, form, room.handed(data or {}))

    def start(
        self, room: Room, topic: str, rules: IntentRules, handler: Handler, values: object
    ) -> None:
        """Open an intent's form with these slots filled."""
        intent, values = self._intent(topic), {} if values is None else values
        names = {*intent.slot_names, *(slot.name for slot in intent.slots)}
        with blaming(self._skill.skill_id):
            if not isinstance(values, Mapping):
                raise TypeError(f"start_form takes a dict of slots, not {values!r:.40}")
            if unknown := [name for name in values if name not in names]:
                raise ValueError(
                    f"start_form is given {unknown[0]!r}, which is no slot of that intent"
                )
            to_json(given := {k: v for k, v in values.items() if v is not None})
        # The caller's own slots are nothing to this handler.
        message = copy(room.message)
        message.data = {k: v for k, v in message.data.items() if k in RESERVED}
        room, run = replace(room, message=message), for_its_message(handler)
        request = Request(room, self._catalog, intent, rules, run)
        run_for(message, request.start, given)

    def _asking(self, room: Room, form: Form, then: Handler) -> Request:
        return Request(
            room, self._catalog, self._question, _QUESTION_RULES, for_its_message(then), form
        )

    def _intent(self, topic: str) -> Intent:
        with self._catalog.lock:
            return self._catalog.intents[plain_name(topic)]

    def _listen(self, topic: str, serve: Handler) -> None:
        self._skill.add_event(
            topic, serve, "mycroft.skill.handler", activation=True, is_intent=True
        )
