"""Put what a reply adds and takes away into its form. The question stays the same."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

from ..reading.reply import Act, Reply
from ..reading.slots import AMOUNTS, ANY, SlotSpec
from .form import Form, Outcome, Reject, Remark, Rules, Step, Unavailable
from .settling import Others, settle

T = TypeVar("T")


def merge(form: Form, reply: Reply, rules: Rules) -> Outcome:
    """The settled form, and what was objected to."""
    reply = _with_its_answer(form, reply, rules)
    held = {**form.values, **form.as_said}
    given, doubts = _sure_and_doubtful(form, reply, rules)
    ruled_out = {name for name, value in held.items() if (name, value) in reply.rejected}
    queued = {}
    for name, spec in rules.specs.items():
        if spec.is_many and (edit := _edited_list(spec, held.get(name), reply)):
            values, queue = edit
            given[name] = values
            doubts.pop(name, None)
            if not values:
                del given[name]
                ruled_out.add(name)
            if queue:
                doubts[name], queued[name] = tuple(queue[0]), queue[1:]
    emptied = {*reply.reopened, *reply.unread, *ruled_out} - {*given, *doubts}
    # No default may come back in place of what the user has taken out, or said and not been heard.
    due = [k for k, spec in rules.specs.items() if k in emptied and spec.has_default]

    def untouched(by_slot: Mapping[str, T]) -> dict[str, T]:
        return {k: v for k, v in by_slot.items() if k not in {*given, *doubts, *emptied}}

    merged = replace(
        form,
        values=untouched(form.given) | {k: given[k] for k in (*rules.specs, *given) if k in given},
        unchecked=(*form.unchecked, *given),
        doubts=untouched(form.doubts) | doubts,
        queued=untouched(form.queued) | queued,
        words=untouched(form.words) | dict(reply.words),
        unread=untouched(form.unread) | dict(reply.unread),
        due=(*form.due, *due, *reply.unread),
        daypart=form.daypart if form.step is Step.CONFIRM else reply.daypart or form.daypart,
    )
    settled, notes = settle(form, merged, rules)
    for name, ref in form.lists.items():
        if settled.lists.get(name, ref) != ref:
            settled = _without_old_options(settled, name, is_doubted_anew=name in doubts)
    unread = {k: v for k, v in settled.unread.items() if k in (*settled.waiting, *settled.failed)}
    unlisted = [Remark("form_unlisted", values=reply.unlisted)] if reply.unlisted else []
    return replace(settled, unread=unread), [*unlisted, *notes]


def _without_old_options(form: Form, name: str, *, is_doubted_anew: bool) -> Form:
    """What was offered for a slot goes when its list changes."""
    if form.offer and form.offer[0] == name:
        form = replace(form, offer=None, listed=0)
    if is_doubted_anew or name not in form.doubts:
        return form
    return form.without_doubt(name)


def _with_its_answer(form: Form, reply: Reply, rules: Rules) -> Reply:
    """A yes to "do you mean Maria?" gives that value, and a no asks for the slot again."""
    name = form.slot
    if not form.options or name is None:
        return reply
    spec, option = rules.specs[name], form.options[0]
    is_answered = name in reply.values or name in reply.doubts
    is_accepted = reply.act is Act.AGREED and len(form.options) == 1 and not is_answered
    is_turned_down = reply.act is Act.REFUSED or name in dict(reply.rejected)
    if spec.is_many and (is_answered or is_accepted or is_turned_down):
        # "Just ham and olives, then?" "And onions."
        is_kept = is_accepted or (isinstance(option, list) and name in reply.added)
        kept = (option if isinstance(option, list) else [option]) if is_kept else []
        said = reply.items.get(name) or reply.values.get(name, [])
        items = {**reply.items, name: [*kept, *said, *form.queued.get(name, ())]}
        return replace(reply, items=items, added=(*reply.added, name))
    if is_accepted:
        return replace(reply, values={**reply.values, name: option})
    would_be_lost = spec.type in AMOUNTS and not spec.is_required  # it was said, and has no prompt
    if is_turned_down and not (is_answered or would_be_lost):
        return replace(reply, reopened=(*reply.reopened, name))
    return reply


def _sure_and_doubtful(
    form: Form, reply: Reply, rules: Rules
) -> tuple[dict[str, Any], dict[str, tuple[Any, ...]]]:
    """A doubt needs no question if the slot takes only one reading, or the form reads it back."""
    given, doubts = dict(reply.values), {}
    for name, options in reply.doubts.items():
        spec, others = rules.specs[name], {**form.values, **reply.values}
        is_hour = len(options) == 2 and spec.type == "time" and not spec.is_many
        allowed = [each for each in options if not is_hour or _may_be(name, each, others, rules)]
        is_read_back = rules.needs_confirming or spec.needs_confirming
        if is_hour and len(allowed) < 2:
            given[name] = allowed[0] if allowed else options[-1]  # the validator then says why not
        elif name in reply.presumed and is_read_back:
            given[name] = reply.presumed[name]
        else:
            doubts[name] = options
    return given, doubts


def _may_be(name: str, value: Any, values: Mapping[str, Any], rules: Rules) -> bool:
    others = Others(values, name)
    try:
        choices = rules.choices(name, others)
        rules.validate(name, value, others)
    except Reject:
        return False
    except Unavailable:  # it cannot tell yet, and settling will call it again
        return True
    return choices is None or choices.has(value)


def _edited_list(spec: SlotSpec, held: Any, reply: Reply) -> tuple[list[Any], list[Any]] | None:
    """The slot's list with the sure items up to the first doubt, and the items from there on."""
    name, said = spec.name, reply.values.get(spec.name)
    is_shortened = said is None and held is not None and name in dict(reply.rejected)
    if said in (ANY, []) or not (said or name in reply.items or is_shortened):
        return None
    items = reply.items.get(name, said or [])
    sure = next((at for at, each in enumerate(items) if isinstance(each, list)), len(items))
    kept = held if isinstance(held, list) and (name in reply.added or is_shortened) else []
    values = [each for each in kept if (name, each) not in reply.rejected]
    for each in items[:sure]:
        if spec.may_repeat or each not in values:
            values.append(each)
    return values, items[sure:]
