"""An open form, and how one reply moves it on."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any

from ..reading.reply import Act, Fit, Focus, Reply, Wanted
from ..reading.slots import AMOUNTS, SlotSpec

MAX_MISSES = 2


class Step(str, Enum):
    """The question that a form has open, or how it ended."""

    ASK = "ask"
    CLARIFY = "clarify"
    """A reading was doubtful, and the user is asked what they meant."""
    CONFIRM_SLOT = "confirm slot"
    CONFIRM = "confirm"
    CHANGE = "change"
    """The user turned down the whole request, and is asked what to change."""
    DONE = "done"
    CANCELLED = "cancelled"
    GAVE_UP = "gave up"
    REFUSED = "refused"
    """The finished request does not meet the intent's conditions."""


_WANTED = {None: Wanted.VALUE, Step.ASK: Wanted.VALUE, Step.CHANGE: Wanted.CHANGE}


class Reject(ValueError):
    """Raised by a validator to turn a value down. `dialog` is spoken before the question."""

    def __init__(self, dialog: str | None = None, data: Mapping[str, Any] | None = None) -> None:
        super().__init__(dialog)
        self.dialog, self.data = dialog, data or {}


@dataclass(frozen=True, slots=True)
class Rules:
    """What an intent's author asks of its form. It stays the same from turn to turn."""

    specs: Mapping[str, SlotSpec]
    needs_confirming: bool = False
    validate: Callable[[str, Any], Any] = lambda name, value: value
    """Returns the value to keep, or raises `Reject`."""


@dataclass(frozen=True, slots=True)
class Form:
    """What has been gathered so far. `step` is None until the request itself is read."""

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
    doubts: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)
    """For each slot whose reading was doubtful, what the user may have meant."""
    daypart: tuple[int, int] | None = None
    """The hours that the user has spoken of, which settle a bare hour."""

    @property
    def is_open(self) -> bool:
        """Whether it has yet to end, well or badly."""
        return self.step not in (Step.DONE, Step.CANCELLED, Step.GAVE_UP, Step.REFUSED)

    @property
    def options(self) -> tuple[Any, ...]:
        """What the open question offers."""
        return self.doubts.get(self.slot or "", ())

    @property
    def focus(self) -> Focus:
        """What the reader needs to know of the form."""
        wanted = _WANTED.get(self.step, Wanted.APPROVAL)
        return Focus(wanted, self.slot, self.values, self.options, self.daypart)


def advance(form: Form, reply: Reply, rules: Rules) -> tuple[Form, list[Reject]]:
    """The form after `reply`, and what its validators objected to."""
    match reply.act:
        case Act.CANCELLED:
            return replace(form, step=Step.CANCELLED), []
        case Act.HESITATED:
            return form, []
        case Act.RAMBLED:
            return form, [Reject("form_too_long")]
    merged, objections = _merge(form, _with_its_answer(form, reply, rules), rules)
    if form.step is None or merged.values != form.values:
        return _next_question(merged, rules), objections
    if merged != form:  # asking about a doubt is no try, but turning it down is
        misses = form.misses + (form.step is Step.CLARIFY)
        following = replace(_next_question(merged, rules), misses=misses)
        is_stuck = misses > MAX_MISSES and following.is_open
        return replace(following, step=Step.GAVE_UP) if is_stuck else following, objections
    answered = None if objections else _answer(form, reply, rules)
    if answered is None and form.misses >= MAX_MISSES:
        return replace(form, step=Step.GAVE_UP), objections
    return answered or replace(form, misses=form.misses + 1), objections


def _with_its_answer(form: Form, reply: Reply, rules: Rules) -> Reply:
    """A yes to "do you mean Maria?" gives that value, and a no asks for the slot again."""
    if not form.options or form.slot is None or form.slot in {*reply.values, *reply.doubts}:
        return reply
    if reply.act is Act.AGREED and len(form.options) == 1:
        return replace(reply, values={**reply.values, form.slot: form.options[0]})
    spec = rules.specs[form.slot]
    would_be_lost = spec.type in AMOUNTS and not spec.is_required  # it was said, and has no prompt
    is_turned_down = reply.act is Act.REFUSED or form.slot in dict(reply.rejected)
    if is_turned_down and not would_be_lost:
        return replace(reply, reopened=(*reply.reopened, form.slot))
    return reply


def _merge(form: Form, reply: Reply, rules: Rules) -> tuple[Form, list[Reject]]:
    """The form with what the reply adds and takes away, but with the same question."""
    given, doubts = dict(reply.values), {}
    for name, options in reply.doubts.items():
        spec = rules.specs[name]
        is_hour = len(options) == 2 and spec.type == "time"
        allowed = [each for each in options if not is_hour or _passes_validator(name, each, rules)]
        is_read_back = rules.needs_confirming or spec.needs_confirming
        if is_hour and len(allowed) < 2:
            given[name] = allowed[0] if allowed else options[-1]  # the validator then says why not
        elif name in reply.presumed and is_read_back:
            given[name] = reply.presumed[name]
        else:
            doubts[name] = options
    replaced = {*given, *doubts, *reply.reopened}
    values = {
        name: value
        for name, value in form.values.items()
        if name not in replaced and (name, value) not in reply.rejected
    }
    objections = []
    for name, value in given.items():
        try:
            values[name] = rules.validate(name, value)
        except Reject as objection:
            objections.append(objection)
    return replace(
        form,
        values=values,
        confirmed=tuple(
            name for name in form.confirmed if values.get(name) == form.values.get(name)
        ),
        doubts={name: each for name, each in form.doubts.items() if name not in replaced} | doubts,
        daypart=form.daypart if form.step is Step.CONFIRM else reply.daypart or form.daypart,
    ), objections


def _passes_validator(name: str, value: Any, rules: Rules) -> bool:
    try:
        rules.validate(name, value)
    except Reject:
        return False
    return True


def _answer(form: Form, reply: Reply, rules: Rules) -> Form | None:
    """Where a reply that changes no value leads, if anywhere."""
    match form.step, reply.act:
        case Step.CONFIRM_SLOT, Act.REFUSED:
            kept = {name: value for name, value in form.values.items() if name != form.slot}
            return _next_question(replace(form, values=kept), rules)
        case Step.CONFIRM_SLOT, act if act is Act.AGREED or (not act and form.slot in reply.values):
            return _next_question(replace(form, confirmed=(*form.confirmed, str(form.slot))), rules)
        case Step.CONFIRM, Act.AGREED:
            return replace(form, step=Step.DONE)
        case Step.CONFIRM, Act.REFUSED:
            step = Step.CHANGE if rules.specs else Step.CANCELLED
            return replace(form, step=step, misses=0)
        case Step.CHANGE, Act.REFUSED if reply.fit is not Fit.LOOSE:
            return replace(form, step=Step.CANCELLED)
        case Step.CHANGE, _ if reply.values:
            return replace(form, step=Step.CONFIRM)
    return None


def _next_question(form: Form, rules: Rules) -> Form:
    specs, values = rules.specs.values(), form.values
    due = [
        *((Step.CLARIFY, name) for name in form.doubts),
        *(
            (Step.CONFIRM_SLOT, spec.name)
            for spec in specs
            if spec.needs_confirming and spec.name in values and spec.name not in form.confirmed
        ),
        *((Step.ASK, spec.name) for spec in specs if spec.is_required and spec.name not in values),
        (Step.CONFIRM if rules.needs_confirming else Step.DONE, None),
    ]
    step, slot = due[0]
    return replace(form, step=step, slot=slot, misses=0, question="")
