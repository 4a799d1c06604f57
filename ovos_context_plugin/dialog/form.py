"""An open form, and how one reply moves it on."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any

from .slots import SlotSpec

MAX_MISSES = 2


class Step(str, Enum):
    ASK = "ask"
    CONFIRM_SLOT = "confirm slot"
    CONFIRM = "confirm"
    CHANGE = "change"
    """The user turned down the whole request, and is asked what to change."""
    DONE = "done"
    CANCELLED = "cancelled"
    GAVE_UP = "gave up"
    REFUSED = "refused"
    """The finished request does not meet the intent's conditions."""


@dataclass(frozen=True, slots=True)
class Reply:
    """What an utterance tells a form. An empty one fits nothing."""

    values: Mapping[str, Any] = field(default_factory=dict)
    rejected: Mapping[str, Any] = field(default_factory=dict)
    reopened: tuple[str, ...] = ()
    """Slots to ask for again."""
    answer: bool | None = None
    cancels: bool = False
    wants_repeat: bool = False


class Reject(ValueError):
    """Raised by a validator to turn a value down. `dialog` is spoken before the question."""

    def __init__(self, dialog: str | None = None, data: Mapping[str, Any] | None = None) -> None:
        super().__init__(dialog)
        self.dialog, self.data = dialog, data or {}


@dataclass(frozen=True, slots=True)
class Rules:
    specs: Mapping[str, SlotSpec]
    needs_confirming: bool = False
    validate: Callable[[str, Any], Any] = lambda name, value: value
    """Returns the value to keep, or raises `Reject`."""


@dataclass(frozen=True, slots=True)
class Form:
    values: Mapping[str, Any] = field(default_factory=dict)
    confirmed: tuple[str, ...] = ()
    step: Step | None = None
    slot: str | None = None
    """The slot that the open question is about."""
    misses: int = 0
    question: str = ""
    """The open question as it was spoken."""
    borrowed: tuple[str, ...] = ()
    """The slots whose value the user did not say in this request."""

    @property
    def is_open(self) -> bool:
        return self.step not in (Step.DONE, Step.CANCELLED, Step.GAVE_UP, Step.REFUSED)


def advance(form: Form, reply: Reply, rules: Rules) -> tuple[Form, list[Reject]]:
    """The form after `reply`, and what its validators objected to."""
    if reply.cancels:
        return replace(form, step=Step.CANCELLED), []
    if reply.wants_repeat:
        return form, []
    values, objections = _merge(form, reply, rules)
    if values != form.values or form.step is None:
        confirmed = (name for name in form.confirmed if values.get(name) == form.values.get(name))
        return _next_question(values, tuple(confirmed), rules), objections
    answered = None if objections else _answer(form, reply, rules)
    if answered is None and form.misses >= MAX_MISSES:
        return replace(form, step=Step.GAVE_UP), objections
    return answered or replace(form, misses=form.misses + 1), objections


def _merge(form: Form, reply: Reply, rules: Rules) -> tuple[dict[str, Any], list[Reject]]:
    values = {
        name: value
        for name, value in form.values.items()
        if name not in reply.reopened and (name, value) not in reply.rejected.items()
    }
    objections = []
    for name, value in reply.values.items():
        try:
            values[name] = rules.validate(name, value)
        except Reject as objection:
            objections.append(objection)
            values.pop(name, None)
    return values, objections


def _answer(form: Form, reply: Reply, rules: Rules) -> Form | None:
    """Where a reply that changes no value leads, if anywhere."""
    match form.step, reply.answer:
        case Step.CONFIRM_SLOT, False:
            kept = {name: value for name, value in form.values.items() if name != form.slot}
            return _next_question(kept, form.confirmed, rules)
        case Step.CONFIRM_SLOT, answer if answer or form.slot in reply.values:
            return _next_question(form.values, (*form.confirmed, str(form.slot)), rules)
        case Step.CONFIRM, True:
            return replace(form, step=Step.DONE)
        case Step.CONFIRM, False:
            step = Step.CHANGE if rules.specs else Step.CANCELLED
            return replace(form, step=step, misses=0)
        case Step.CHANGE, False:
            return replace(form, step=Step.CANCELLED)
        case Step.CHANGE, _ if reply.values:
            return replace(form, step=Step.CONFIRM)
    return None


def _next_question(values: Mapping[str, Any], confirmed: tuple[str, ...], rules: Rules) -> Form:
    for name, spec in rules.specs.items():
        if spec.needs_confirming and name in values and name not in confirmed:
            return Form(values, confirmed, Step.CONFIRM_SLOT, name)
    for name, spec in rules.specs.items():
        if spec.is_required and name not in values:
            return Form(values, confirmed, Step.ASK, name)
    return Form(values, confirmed, Step.CONFIRM if rules.needs_confirming else Step.DONE)
