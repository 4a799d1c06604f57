"""Stand between a dispatch and its handler: settle the slots, and ask for what is missing."""

import time
from collections.abc import Callable
from copy import copy
from dataclasses import replace
from inspect import signature
from typing import Any

from ovos_bus_client.message import Message
from ovos_utils.events import get_handler_name

from ..context.entry import Entry
from ..context.keys import name_of
from ..forms.form import Form, Reject, Rules, Step, advance
from ..forms.state import FORM, LAST, decode, decode_reply, encode, state_key
from ..matching.catalog import Catalog
from ..matching.intent import Intent, plain_name
from ..memory.conditions import intent_store
from ..ovos import topics
from ..ovos.sessions import local_now
from ..plugin.tracing import clip
from ..reading.reply import Reply
from .arrival import Arrival, Filled
from .decorators import Handler, IntentRules
from .prompts import Prompts
from .room import Room, run_for


def served(
    catalog: Catalog,
    topic: str,
    rules: IntentRules,
    handler: Handler,
    room_of: Callable[[Message], Room],
) -> Callable[[Message], None]:
    """What hears the intent's topic. It calls `handler` once the request is complete."""
    takes_message = bool(signature(handler).parameters)

    def serve(message: Message) -> None:
        note = message.data.pop(topics.NOTE, None)
        with catalog.lock:
            intent = catalog.intents[plain_name(topic)]
        # Another skill may send the topic itself, with data and no words.
        is_spoken = isinstance(message.data.get("utterance"), str)
        is_plain = not (intent.has_form or intent.follows_up or (intent.slot_names and is_spoken))
        ready = (
            message if is_plain else _Request(room_of(message), catalog, intent, rules).take(note)
        )
        if ready:
            run_for(ready, handler, *([ready] if takes_message else []))

    serve.__name__ = get_handler_name(handler)
    return serve


class _Request:
    def __init__(self, room: Room, catalog: Catalog, intent: Intent, rules: IntentRules) -> None:
        self._room, self._intent, self._message = room, intent, room.message
        self._slots = {slot.name: slot for slot in rules.slots or ()}
        self._lang, now = room.lang, local_now(room.message)
        self._arrival = Arrival(catalog, intent, room, self._lang, now)
        self._rules = Rules(self._arrival.slots.specs, intent.needs_confirming, self._validate)
        self._prompts = Prompts(room.skill, rules, self._arrival.slots, now)
        self._sources: dict[str, str] = {}

    def take(self, note: dict[str, Any] | None) -> Message | None:
        """Move the request on. Once it is complete, return the message for its handler."""
        before, reply = self._hear(note)
        try:
            form, objections = advance(before, reply, self._rules)
            if form.step is Step.DONE and not self._is_still_open(before, form):
                form = replace(form, step=Step.REFUSED)
            form = replace(form, borrowed=self._borrowed(before))
            self._report(form)
            form = self._prompts.speak(form, objections)
        except Exception:  # a faulty validator or dialog must not leave the user stuck in the form
            self._store(FORM, None)
            raise
        if self._intent.has_form:
            self._store(FORM, form if form.is_open else None)
        if form.step is not Step.DONE:
            return None
        if self._intent.follows_up:
            self._store(LAST, form)
        self._arrival.memorise(self._slots, form)
        # A copy, since the bus may still serialise the original, and a date is not JSON.
        ready = copy(self._message) if self._intent.has_form else self._message
        others = {k: v for k, v in ready.data.items() if k not in self._intent.slot_names}
        ready.data = {**others, **form.values}
        return ready

    def _hear(self, note: dict[str, Any] | None) -> tuple[Form, Reply]:
        data = self._message.data
        if not isinstance(data.get("utterance"), str):
            names = (*self._intent.slot_names, *self._slots)
            return Form(), Reply({name: data[name] for name in names if name in data})
        earlier = decode((note or {}).get("state"))
        if earlier is None or note is None:
            filled = self._arrival.fill(data, note and note["sources"])
            unfilled = [self._slots[name] for name in filled.still_open if name in self._slots]
            remembered = self._arrival.recall(unfilled)
            self._sources = filled.sources | {name: f"user.{name}" for name in remembered}
            # Only a form can ask about a doubt.
            doubts = {k: v for k, v in filled.reply.doubts.items() if k in self._slots}
            reply = replace(filled.reply, values=filled.values, doubts=doubts)
            return Form(remembered, tuple(remembered)), reply
        reply = decode_reply(note["reply"])
        if FORM in note["resumes"]:
            filled = Filled(dict(reply.values))
            self._arrival.take_from_context(list(reply.pointed), filled)
            reply, self._sources = replace(reply, values=filled.values), filled.sources
        else:
            earlier = Form(earlier.values, earlier.confirmed)
        self._sources |= dict.fromkeys(earlier.values.keys() - reply.values.keys(), "earlier")
        return earlier, reply

    def _borrowed(self, before: Form) -> tuple[str, ...]:
        kept = before.borrowed if before.step else before.values
        return tuple(
            name for name, source in self._sources.items() if source != "earlier" or name in kept
        )

    def _is_still_open(self, before: Form, form: Form) -> bool:
        """The plugin judged the request as first said. Slots and context may have changed since."""
        excludes = self._intent.gates.excludes if before.step else ()
        if excludes:
            context = self._room.context(*(name_of(gate.key) for gate in excludes))
            if any(gate.holds(context) for gate in excludes):
                return False
        if self._intent.conditions is None:
            return True
        scope = self._room.stores.scope(self._lang)
        scope = replace(scope, stores={**scope.stores, "_intent": intent_store(form.values, 1.0)})
        return not self._intent.conditions.for_finished_form.why_unmet(scope)

    def _report(self, form: Form) -> None:
        if self._room.link.is_watched:
            slots = {k: (clip(v), self._sources.get(k, "said")) for k, v in form.values.items()}
            report = topics.envelope(topics.SLOTS, {"slots": slots}, self._room.session_id)
            self._room.skill.bus.emit(report)

    def _validate(self, name: str, value: Any) -> Any:
        if isinstance(value, str) and self._arrival.slots.is_blacklisted(name, value):
            raise Reject
        return self._slots[name].checked(self._room.skill, value) if name in self._slots else value

    def _store(self, kind: str, form: Form | None) -> None:
        lifetime = self._room.settings.dialog_lifetime
        entry = Entry.checked(encode(form), time.time() + lifetime) if form else None
        key = state_key(kind, self._intent.name)
        self._room.write(key, entry and replace(entry, lifetime=lifetime))
