"""How one reply moves a form on."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..reading.reply import Act, Fit, Reply
from ..reading.slots import AMOUNTS, ANY
from .form import Form, Reject, Rules, Step, Unavailable
from .lists import NO_VALUES
from .settling import Others, settle

MAX_MISSES = 2

Outcome = tuple[Form, list[Reject]]
"""The form, and what to say before its question: validators' objections, and its own remarks."""


def advance(form: Form, reply: Reply, rules: Rules) -> Outcome:
    """The form after `reply`."""
    match reply.act:
        case Act.CANCELLED:
            return replace(form, step=Step.CANCELLED), []
        case Act.HESITATED:
            return form, []
        case Act.RAMBLED:
            return form, [Reject("form_too_long")]
        case Act.OVERSHOT:
            return _missed(form), [Reject("form_no_such")]
        case act if act and act.is_command:
            return _obey(form, reply, rules)
    merged, objections = _merge(form, _with_its_answer(form, reply, rules), rules)
    if form.step is None or merged.values != form.values:
        return _next_question(merged, rules), objections
    if _open_points(merged) != _open_points(form):
        misses = form.misses + (form.step is Step.CLARIFY and not _narrows(form, merged))
        following = replace(_next_question(merged, rules), misses=misses)
        is_stuck = misses > MAX_MISSES and following.is_open
        return replace(following, step=Step.GAVE_UP) if is_stuck else following, objections
    if objections:
        return _missed(merged), objections
    return _answer(merged, reply, rules) or (_missed(merged), [])


def reopen(form: Form, names: Collection[str], rules: Rules) -> Outcome:
    """Ask for these slots again, and keep the others."""
    merged, objections = _merge(replace(form, due=(*names, *form.due)), _without(names), rules)
    return _next_question(merged, rules), objections


def _without(names: Collection[str]) -> Reply:
    return Reply(reopened=tuple(names))


def _missed(form: Form) -> Form:
    is_stuck = form.misses >= MAX_MISSES
    return replace(form, step=Step.GAVE_UP) if is_stuck else replace(form, misses=form.misses + 1)


def _open_points(form: Form) -> object:
    """Asking about a doubt is no try, but turning it down is."""
    return form.doubts, form.daypart, form.due, form.queued


def _narrows(form: Form, merged: Form) -> bool:
    """Whether fewer values are left of those that were named: "the Tom from work"."""
    left = merged.options
    is_fewer = len(left) < len(form.options) and all(each in form.options for each in left)
    return bool(left) and (is_fewer or form.slot in form.words.keys() - merged.words.keys())


# What people say to any form


def _obey(form: Form, reply: Reply, rules: Rules) -> Outcome:
    match reply.act:
        case Act.ASKED_FOR_OPTIONS:
            return form, [Reject("form_options", slot=reply.about or form.slot)]
        case Act.ASKED_FOR_RECAP:
            return form, [Reject("form_so_far")]
        case Act.WENT_BACK:
            name = reply.about or _last_answered(form, rules)
            return (
                reopen(form, [name], rules)
                if name and rules.specs[name].is_declared
                else (form, [])
            )
        case Act.STARTED_OVER:
            kept = {k: v for k, v in form.given.items() if not _is_declared(k, rules)}
            fresh, objections = advance(Form(asked=form.asked), Reply(kept), rules)
            # With nothing left to ask, the handler would run on a request that was taken back.
            return replace(
                fresh, step=Step.CANCELLED
            ) if fresh.step is Step.DONE else fresh, objections
        case Act.DECLINED:
            return _decline(form, rules)
    return _skip(form, reply.about or form.slot, rules)


def _is_declared(name: str, rules: Rules) -> bool:
    return name in rules.specs and rules.specs[name].is_declared


def _last_answered(form: Form, rules: Rules) -> str | None:
    if form.step in (Step.CLARIFY, Step.CONFIRM_SLOT):
        return form.slot
    names = [name for name in form.values if _is_declared(name, rules)]
    said = [name for name in names if name not in (*form.borrowed, *form.defaulted)]
    return next(reversed(said or names), None)


def _decline(form: Form, rules: Rules) -> Outcome:
    """ "None of those" ends the question. Another answer may bring other options."""
    if form.options and not form.asked:
        return _without_its_doubt(form, rules)
    if rules.specs[str(form.slot)].allow_any and not form.options:
        return _skip(form, form.slot, rules)
    has_answers = any(_is_declared(name, rules) for name in form.given)
    return replace(form, step=Step.CHANGE if has_answers else Step.CANCELLED, misses=0), []


def _without_its_doubt(form: Form, rules: Rules) -> Outcome:
    merged, objections = _merge(form, _with_its_answer(form, Reply(act=Act.REFUSED), rules), rules)
    return _next_question(merged, rules), objections


def _skip(form: Form, name: str | None, rules: Rules) -> Outcome:
    spec = rules.specs.get(name or "")
    if spec and spec.is_many and spec.name in form.doubts and spec.name in form.values:
        return _without_its_doubt(form, rules)
    if spec is None or not spec.can_be_skipped:
        return form, [Reject("form_needed")]
    is_waived = spec.allow_any and spec.is_required and not spec.has_default
    waiver = {spec.name: [] if spec.is_many else ANY} if is_waived else {}
    emptied = replace(
        form,
        values={k: v for k, v in form.values.items() if k != name},
        as_said={k: v for k, v in form.as_said.items() if k != name},
        doubts={k: v for k, v in form.doubts.items() if k != name},
        due=tuple(each for each in form.due if each != name),
    )
    merged, objections = _merge(emptied, Reply(waiver), rules)
    following = _next_question(merged, rules)
    is_still_asked = following.step is Step.ASK and following.slot == name
    return (form, [Reject("form_needed")]) if is_still_asked else (following, objections)


# Values


def _with_its_answer(form: Form, reply: Reply, rules: Rules) -> Reply:
    """A yes to "do you mean Maria?" gives that value, and a no asks for the slot again."""
    name = form.slot
    if not form.options or name is None:
        return reply
    spec = rules.specs[name]
    is_answered = name in reply.values or name in reply.doubts
    is_accepted = reply.act is Act.AGREED and len(form.options) == 1 and not is_answered
    is_turned_down = reply.act is Act.REFUSED or name in dict(reply.rejected)
    if spec.is_many and (is_answered or is_accepted or is_turned_down):
        option = form.options[0]
        accepted = (option if isinstance(option, list) else [option]) if is_accepted else []
        said = reply.items.get(name) or reply.values.get(name, accepted)
        # "Ham and olives?" "And onions."
        said = (
            [*option, *said]
            if is_answered and isinstance(option, list) and reply.act is not Act.REFUSED
            else said
        )
        items = {**reply.items, name: [*said, *form.queued.get(name, ())]}
        return replace(reply, items=items, added=(*reply.added, name))
    if is_accepted:
        return replace(reply, values={**reply.values, name: form.options[0]})
    would_be_lost = spec.type in AMOUNTS and not spec.is_required  # it was said, and has no prompt
    if is_turned_down and not (is_answered or would_be_lost):
        return replace(reply, reopened=(*reply.reopened, name))
    return reply


def _merge(form: Form, reply: Reply, rules: Rules) -> Outcome:
    """The form with what the reply adds and takes away, but with the same question."""
    held = {**form.values, **form.as_said}
    given, doubts = _sure_and_doubtful(form, reply, rules)
    queued = {}
    for name in (name for name, spec in rules.specs.items() if spec.is_many):
        is_shortened = name in dict(reply.rejected) and name in held and name not in given
        if given.get(name) not in (ANY, []) and (name in {*given, *reply.items} or is_shortened):
            kept = held.get(name) if name in reply.added or is_shortened else None
            items = reply.items.get(name, given.get(name, []))
            values, queue = _taken(kept, items, name, reply)
            doubts.pop(name, None)
            given[name] = values
            if queue:
                doubts[name], queued[name] = tuple(queue[0]), queue[1:]
    emptied = {name for name in given if given[name] == [] and reply.values.get(name) != []}
    given = {name: given[name] for name in (*rules.specs, *given) if name in given.keys() - emptied}
    replaced = {*given, *doubts, *reply.reopened, *emptied}
    replaced |= {name for name, value in held.items() if (name, value) in reply.rejected}
    lost = [
        name
        for name, spec in rules.specs.items()
        if name in replaced - given.keys() - doubts.keys()
        and (spec.has_default or (spec.values is not None and form.step is None))
    ]

    def others(by_slot: Any) -> dict[str, Any]:
        return {name: each for name, each in by_slot.items() if name not in replaced}

    merged = replace(
        form,
        values=others(form.given) | given,
        doubts=others(form.doubts) | doubts,
        queued=others(form.queued) | queued,
        words=others(form.words) | dict(reply.words),
        due=(*form.due, *(name for name in lost if name not in form.due)),
        daypart=form.daypart if form.step is Step.CONFIRM else reply.daypart or form.daypart,
    )
    settled, objections = settle(form, merged, given.keys(), rules)
    unlisted = [Reject("form_unlisted", {"values": list(reply.unlisted)})] if reply.unlisted else []
    return settled, [*unlisted, *objections]


def _sure_and_doubtful(
    form: Form, reply: Reply, rules: Rules
) -> tuple[dict[str, Any], dict[str, tuple[Any, ...]]]:
    """A doubt needs no question if the slot takes only one reading, or the form reads it back."""
    given, doubts = dict(reply.values), {}
    for name, options in reply.doubts.items():
        spec = rules.specs[name]
        is_hour = len(options) == 2 and spec.type == "time" and not spec.is_many
        others = Others({**form.values, **reply.values}, name)
        allowed = [
            each for each in options if not is_hour or _is_allowed(name, each, others, rules)
        ]
        is_read_back = rules.needs_confirming or spec.needs_confirming
        if is_hour and len(allowed) < 2:
            given[name] = allowed[0] if allowed else options[-1]  # the validator then says why not
        elif name in reply.presumed and is_read_back:
            given[name] = reply.presumed[name]
        else:
            doubts[name] = options
    return given, doubts


def _is_allowed(name: str, value: Any, others: Others, rules: Rules) -> bool:
    """A function that cannot tell yet is left for `settle` to judge."""
    with suppress(Unavailable, LookupError, TypeError):
        try:
            choices = rules.choices(name, others)
            rules.validate(name, value, others)
        except Reject:
            return False
        return choices is None or choices.has(value)
    return True


def _taken(kept: Any, items: list[Any], name: str, reply: Reply) -> tuple[list[Any], list[Any]]:
    """A slot's list with the sure items up to the first doubt, and the items from there on."""
    sure = next((at for at, each in enumerate(items) if isinstance(each, list)), len(items))
    kept = kept if isinstance(kept, list) else []
    values = [each for each in kept if (name, each) not in reply.rejected]
    values += [each for each in dict.fromkeys(items[:sure]) if each not in values]
    return values, items[sure:]


# The next question


def _answer(form: Form, reply: Reply, rules: Rules) -> Outcome | None:
    """Where a reply that changes no value leads, if anywhere."""
    match form.step, reply.act:
        case Step.CONFIRM_SLOT, Act.REFUSED:
            merged, objections = _merge(form, _without([str(form.slot)]), rules)
            return _next_question(merged, rules), objections
        case Step.CONFIRM_SLOT, act if act is Act.AGREED or (not act and form.slot in reply.values):
            confirmed = (*form.confirmed, str(form.slot))
            return _next_question(replace(form, confirmed=confirmed), rules), []
        case Step.CONFIRM, Act.AGREED:
            return replace(form, step=Step.DONE), []
        case Step.CONFIRM, Act.REFUSED:
            step = Step.CHANGE if rules.specs else Step.CANCELLED
            return replace(form, step=step, misses=0), []
        case Step.CHANGE, Act.REFUSED if reply.fit is not Fit.LOOSE:
            return replace(form, step=Step.CANCELLED), []
        case Step.CHANGE, _ if reply.values:
            return replace(_next_question(form, rules), misses=form.misses), []
    return None


def _next_question(form: Form, rules: Rules) -> Form:
    specs, values = rules.specs, form.values
    missing = [
        *form.due,
        *(name for name, spec in specs.items() if spec.is_required and name not in values),
    ]
    missing = [name for name in missing if name in form.waiting or rules.applies(name, values)]
    due = [
        *((Step.CLARIFY, name) for name in form.doubts),
        *(
            (Step.CONFIRM_SLOT, name)
            for name, spec in specs.items()
            if spec.needs_confirming and name in values
            if name not in (*form.confirmed, *form.waiting)
        ),
        *((Step.ASK, name) for name in sorted(missing, key=form.waiting.__contains__)),
        (Step.CONFIRM if rules.needs_confirming else Step.DONE, None),
    ]
    step, slot = due[0]
    if step is Step.ASK and form.lists.get(str(slot)) == NO_VALUES:
        has_answers = any(_is_declared(name, rules) for name in form.given)
        step = Step.CHANGE if has_answers else Step.EMPTY
    return replace(form, step=step, slot=slot, misses=0, question="")
