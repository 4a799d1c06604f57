"""Stand between a dispatch and its handler: settle the slots, and ask for what is missing."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from copy import copy, deepcopy
from dataclasses import replace
from inspect import signature
from typing import Any

from ..context.entry import Entry
from ..context.keys import name_of
from ..forms.form import Form, Reject, Step, Unavailable
from ..forms.lists import ANSWER, SHELF, lacks_a_list, slots_of
from ..forms.settling import Others
from ..forms.state import FORM, LAST, decode, decode_reply, encode, state_key
from ..forms.steps import Outcome, advance, reopen
from ..language.text import Sentence
from ..matching.catalog import Catalog
from ..matching.intent import Intent
from ..memory.conditions import intent_store
from ..ovos import topics
from ..ovos.sessions import local_now
from ..plugin.tracing import clip
from ..reading.answers import read_answer
from ..reading.reply import Fit, Reply
from .arrival import Arrival, Filled
from .decorators import Handler, IntentRules
from .prompts import Prompts
from .room import Room, run_for
from .slot_code import SlotCode, unknown_slot

_MOST_READINGS = 4
"""A sentence is read again when what it said has brought other values: "the Ritz in Lisbon"."""

Note = Mapping[str, Any]
"""What the plugin says of its match."""


def call(handler: Handler, message: Any) -> None:
    """As OVOS does, with the message if the handler takes one."""
    run_for(message, handler, *([message] if signature(handler).parameters else []))


class Request:
    """One turn of one intent's request. Its handler is called once the request is complete."""

    def __init__(
        self,
        room: Room,
        catalog: Catalog,
        intent: Intent,
        rules: IntentRules,
        handler: Handler,
        question: Form | None = None,
    ) -> None:
        """`question` is the form of one that the skill's code has asked."""
        self._room, self._intent, self._message = room, intent, room.message
        self._declaration, self._handler = rules, handler
        self._slots = {slot.name: slot for slot in rules.slots or ()}
        self._lang, self._now = room.lang, local_now(room.message)
        self._arrival = Arrival(catalog, intent, room, self._lang, self._now)
        self._declared = self._arrival.slots
        if question:
            self._use_lists(question)
        self._code = SlotCode(room, self._slots, self._arrival.slots)
        self._rules = self._code.rules(intent.needs_confirming)
        self._sources: dict[str, str] = {}

    def hear(self, note: Note | None) -> None:
        """Take the sentence that core has dispatched."""
        data, earlier = self._message.data, decode((note or {}).get("state"))
        with self._closing_on_error():
            if not isinstance(data.get("utterance"), str):  # another skill has sent the topic
                names = (*self._intent.slot_names, *self._slots)
                before, outcome = self._given({name: data[name] for name in names if name in data})
            elif earlier is None or note is None:
                before, outcome = self._opening(note)
            else:
                before, outcome = self._answer(earlier, note)
        self._go_on(before, outcome)

    def start(self, values: Mapping[str, Any]) -> None:
        """Open the form with these values, and with what context and memory add."""
        filled = Filled(dict(values))
        self._use_lists(self._first_lists(filled.values))
        self._arrival.take_from_context(
            [name for name in self._slots if name not in values], filled
        )
        self._sources = filled.sources
        with self._closing_on_error():
            before, outcome = self._given(
                filled.values, self._recalled(self._slots.keys() - filled.values)
            )
        self._go_on(before, outcome)

    def ask(self, form: Form, data: Mapping[str, Any]) -> None:
        """Put a question from code for the first time."""
        form, text = self._prompts.first_asking(replace(form, step=Step.ASK, slot=ANSWER), data)
        self._share(form)
        self._store(FORM, self._prompts.speak(form, [], text=text))

    # Reading

    def _given(self, values: Mapping[str, Any], before: Form | None = None) -> tuple[Form, Outcome]:
        held = {k: self._slots[k].held(v) if k in self._slots else v for k, v in values.items()}
        return before or Form(), advance(before or Form(), Reply(held), self._rules)

    def _opening(self, note: Note | None) -> tuple[Form, Outcome]:
        read_with = self._first_lists({})
        for _ in range(_MOST_READINGS):
            self._use_lists(read_with)
            filled = self._arrival.fill(self._message.data, note["sources"] if note else None)
            self._sources = filled.sources
            before = self._recalled(filled.still_open)
            # Only a form can ask about a doubt.
            doubts = {k: v for k, v in filled.reply.doubts.items() if k in self._slots}
            reply = replace(filled.reply, values=filled.values, doubts=doubts)
            outcome = advance(before, reply, self._rules)
            if outcome[0].lists.items() <= read_with.lists.items():
                break
            read_with = outcome[0]
        return before, outcome

    def _answer(self, before: Form, note: Note) -> tuple[Form, Outcome]:
        reply = decode_reply(note["reply"])
        self._use_lists(before)
        if FORM not in note["resumes"]:  # a fragment, which runs the last request again
            before = Form(
                before.values, before.confirmed, as_said=before.as_said, defaulted=before.defaulted
            )
            self._sources = dict.fromkeys(before.values.keys() - reply.values.keys(), "earlier")
            return before, advance(before, reply, self._rules)
        if before.asked and lacks_a_list(before):
            return before, (
                replace(before, step=Step.GAVE_UP),
                [],
            )  # its values cannot be had again
        self._code.reuse(before)
        read_with = {} if note["lacks_a_list"] else before.lists
        for _ in range(_MOST_READINGS):
            filled = Filled(dict(reply.values))
            self._arrival.take_from_context(list(reply.pointed), filled)
            self._sources = dict.fromkeys(before.values.keys() - filled.values.keys(), "earlier")
            self._sources |= filled.sources
            outcome = advance(before, replace(reply, values=filled.values), self._rules)
            lists = outcome[0].lists
            if reply.fit is Fit.EXACT or lists.items() <= read_with.items():
                break
            self._use_lists(outcome[0])
            sentence, read_with = Sentence(self._message.data["utterance"]), lists
            reply = read_answer(sentence, self._arrival.slots, before.focus, self._now)
        return before, outcome

    def _first_lists(self, values: Mapping[str, Any]) -> Form:
        """The lists that can be had before anything is read. `settle` deals with the others."""
        lists: dict[str, str] = {}
        for name, slot in self._slots.items():
            with suppress(Unavailable):
                if callable(slot.values) and not slot.conditions:
                    choices = self._code.choices(name, Others(values, name))
                    lists |= {name: choices.ref} if choices else {}
        return Form(lists=lists)

    def _use_lists(self, form: Form) -> None:
        self._arrival.slots = slots_of(form, self._declared)

    def _recalled(self, names: Any) -> Form:
        remembered = self._arrival.recall([v for k, v in self._slots.items() if k in names])
        self._sources |= {name: f"user.{name}" for name in remembered}
        return Form(remembered, tuple(remembered))

    # Acting

    @property
    def _prompts(self) -> Prompts:
        return Prompts(self._room.skill, self._declaration, self._arrival.slots, self._now)

    def _go_on(self, before: Form, outcome: Outcome) -> None:
        form, remarks = outcome
        faults = [fault for name, fault in self._code.faults.items() if name in form.due]
        with self._closing_on_error():
            if form.step is Step.DONE and not self._is_still_open(before, form):
                form = replace(form, step=Step.REFUSED)
            form = replace(form, borrowed=self._borrowed(before))
            self._report(form)
            self._use_lists(form)
            self._share(form)
            # OVOS is about to say that something went wrong. The form then offers its question.
            form = self._prompts.speak(form, remarks, is_silent=bool(faults))
        if self._intent.has_form:
            self._store(FORM, form if form.is_open else None)
        if faults:
            raise faults[0]
        if form.step is Step.DONE:
            self._finish(form)

    def _finish(self, form: Form) -> None:
        if self._intent.follows_up:
            self._store(LAST, form)
        self._arrival.memorise(self._slots, form)
        # A copy, since the bus may still serialise the original, and a date is not JSON.
        ready = copy(self._message) if self._intent.has_form else self._message
        names = {*self._intent.slot_names, *self._slots}
        others = {k: v for k, v in ready.data.items() if k not in names}
        ready.data = {**others, **(form.asked.keep if form.asked else {}), **deepcopy(form.values)}
        try:
            call(self._handler, ready)
        except Reject as objection:
            if not self._intent.has_form:
                raise
            self._take_back(form, objection)

    def _take_back(self, form: Form, objection: Reject) -> None:
        """The handler has turned the request down."""
        name = objection.slot or (ANSWER if form.asked else None)
        if name not in (None, *self._slots):
            raise unknown_slot(objection, self._room) from None
        if self._intent.follows_up:
            self._store(LAST, None)
        self._prompts.speak(form, [objection])  # with the value that was turned down
        if name:
            self._code.forget()
            self._sources = dict.fromkeys(form.values, "earlier")
            self._go_on(form, reopen(form, [name], self._rules))

    @contextmanager
    def _closing_on_error(self) -> Iterator[None]:
        """A faulty validator or dialog must not leave the user stuck in the form."""
        try:
            yield
        except Exception:
            self._store(FORM, None)
            raise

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
            sources = self._sources | dict.fromkeys(form.defaulted, "its default")
            slots = {k: (clip(v), sources.get(k, "said")) for k, v in form.values.items()}
            report = topics.envelope(topics.SLOTS, {"slots": slots}, self._room.session_id)
            self._room.skill.bus.emit(report)

    def _share(self, form: Form) -> None:
        """Let the plugin have each long list before it has a reply to read."""
        is_read_again = form.is_open or (form.step is Step.DONE and self._intent.follows_up)
        for ref in form.lists.values() if is_read_again else ():
            if text := SHELF.text(ref):
                self._room.link.share_list(ref, text, self._lang)

    def _store(self, kind: str, form: Form | None) -> None:
        lifetime = self._room.settings.dialog_lifetime
        entry = Entry.checked(encode(form), time.time() + lifetime) if form else None
        key = state_key(kind, self._intent.name)
        self._room.write(key, entry and replace(entry, lifetime=lifetime))
