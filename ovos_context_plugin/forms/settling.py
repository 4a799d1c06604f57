"""Bring a form's slots into line with each other: `when`, `values`, validators and defaults."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from ..reading.slots import ANY, SlotSpec
from .form import Form, Note, Outcome, Reject, Remark, Rules, Unavailable, Values

T = TypeVar("T")


def settle(before: Form, merged: Form, rules: Rules) -> Outcome:
    """`merged` holds the values as they were given, and names the new ones as unchecked."""
    return _Settler(before, merged, rules).run()


class Others(dict[str, Any]):
    """The other slots' values. It notes which empty ones a function has looked for."""

    def __init__(self, values: Values, name: str) -> None:
        super().__init__({key: value for key, value in values.items() if key != name})
        self.missed: set[str] = set()

    def __missing__(self, name: str) -> Any:
        self.missed.add(name)
        raise KeyError(name)

    def get(self, name: str, default: Any = None) -> Any:
        """As a dict's."""
        if name not in self:
            self.missed.add(name)
        return super().get(name, default)


class _NotYet(Exception):
    """A function has failed for want of a slot that may yet be filled."""


class _Settler:
    """Goes through the slots until none changes, since one may depend on any other."""

    def __init__(self, before: Form, merged: Form, rules: Rules) -> None:
        self.before, self.merged, self.rules = before, merged, rules
        self.given, self.unchecked = dict(merged.values), set(merged.unchecked)
        self.fresh = {k for k in self.unchecked if k not in before.unchecked or before.step}
        """Those that the user is told about, unlike a remembered value that no longer fits."""
        self.values = {
            name: value
            for name, value in before.values.items()
            if name not in self.unchecked and (name in self.given or name in before.defaulted)
        }
        self.seen = {name: Others(before.values, name) for name in self.values}
        """For each value, the others as they were when it was checked or worked out."""
        self.doubts, self.due, self.lists = dict(merged.doubts), set(merged.due), dict[str, str]()
        self.closed: set[str] = set()
        """The slots that will stay empty."""
        self.waiting: set[str] = set()
        self.faults: dict[str, Unavailable] = {}
        self.notes: list[Note] = []

    def run(self) -> Outcome:
        names = list(dict.fromkeys([*self.rules.specs, *self.given]))
        for _ in range(2 * len(names) + 1):
            state = dict(self.values), set(self.closed)
            self.waiting.clear()
            self.faults.clear()
            for name in names:
                self.settle(self.rules.specs.get(name) or SlotSpec(name, is_declared=False))
            if state == (self.values, self.closed):
                break
        defaulted = tuple(name for name in self.values if name not in self.given)
        values = {name: self.values[name] for name in defaulted}
        values |= {name: self.values.get(name, each) for name, each in self.given.items()}
        form = replace(
            self.merged,
            values=values,
            as_said={k: v for k, v in self.given.items() if v != values[k] and self.is_reread(k)},
            defaulted=defaulted,
            unchecked=tuple(name for name in self.given if name in self.unchecked),
            confirmed=tuple(
                name
                for name in self.merged.confirmed
                if name in values and values[name] == self.before.values.get(name)
            ),
            doubts=self.doubts,
            due=tuple(name for name in names if name in self.due and name not in values),
            waiting=tuple(name for name in names if name in self.waiting),
            failed=tuple(self.faults),
            lists=self.lists,
        )
        return form, [*self.notes, *self.faults.values()]

    def is_reread(self, name: str) -> bool:
        spec = self.rules.specs.get(name)
        is_listed = spec is not None and (spec.is_many or spec.values is not None)
        return is_listed or name in self.rules.sees_others

    def settle(self, spec: SlotSpec) -> None:
        name = spec.name
        self.closed.discard(name)
        if any(map(self.is_pending, self.rules.depends_on.get(name, ()))):
            self.waiting.add(name)
        elif not self.rules.applies(name, self.values):
            self.close(name)
            return
        try:
            if spec.values is not None:
                self.keep_to_its_list(spec)
            if name in self.given:
                self.validate(name)
            if name not in self.given:
                self.fill_by_default(spec)
        except _NotYet:
            self.waiting.add(name)
            self.put_off(name)
        except Unavailable as fault:
            self.faults[name] = fault
            self.put_off(name)
        is_expected = spec.is_required or name in {*self.due, *self.doubts, *self.waiting}
        if not (is_expected or name in self.values or name in self.given):
            self.closed.add(name)

    def is_pending(self, name: str) -> bool:
        """Whether the slot has no value that others can rely on, and may yet get one."""
        return name in self.rules.specs and name not in self.values and name not in self.closed

    def attempt(self, name: str, work: Callable[[Others], T]) -> T:
        others = Others(self.values, name)
        try:
            return work(others)
        except Reject:
            raise
        except Exception as error:
            if any(map(self.is_pending, others.missed - {name})):
                raise _NotYet from error
            raise

    def put_off(self, name: str) -> None:
        """What was given is kept, but it is no value until it has been checked."""
        self.values.pop(name, None)
        if name in self.given:
            self.unchecked.add(name)

    def close(self, name: str) -> None:
        """The slot does not apply. A value that was just said for it must not pass for a yes."""
        if name in self.given and name in self.fresh:
            self.notes.append(Reject())
        for held in self.given, self.values, self.doubts, self.lists:
            held.pop(name, None)
        self.due.discard(name)
        self.closed.add(name)

    def turn_down(self, name: str, why: Note | None) -> None:
        """The slot is asked for again, since no default may replace what the user gave."""
        is_remembered = self.before.step is None and name not in self.fresh
        if why and not is_remembered:
            self.notes.append(why)
        self.given.pop(name, None)
        self.values.pop(name, None)
        spec = self.rules.specs.get(name)
        if spec is None or not spec.is_declared or is_remembered:
            return
        if spec.has_default or spec.values is not None or name in self.before.values:
            self.due.add(name)

    def keep_to_its_list(self, spec: SlotSpec) -> None:
        name = spec.name
        self.lists.pop(name, None)
        choices = self.attempt(name, lambda others: self.rules.choices(name, others))
        assert choices
        if spec.has_function:
            self.lists[name] = choices.ref
        value = self.given.get(name, [])
        if value == ANY and spec.allow_any:
            return
        items = value if isinstance(value, list) else [value]
        if not (gone := [each for each in items if not choices.has(each)]):
            return
        remark = Remark("form_unlisted", values=gone)
        if len(gone) == len(items):
            self.turn_down(name, remark if name in self.fresh else None)
        else:
            self.given[name] = [each for each in items if choices.has(each)]
            self.notes.append(remark)
            self.put_off(name)

    def validate(self, name: str) -> None:
        sees_others = name in self.rules.sees_others
        if name in self.values and not (sees_others and self.has_changed_around(name)):
            return
        given = self.given[name]
        try:
            value = self.attempt(name, lambda others: self.rules.validate(name, given, others))
        except Reject as objection:
            if sees_others and objection.slot != name and objection.slot in self.values:
                self.turn_down(str(objection.slot), objection)
                self.due.add(str(objection.slot))
                raise _NotYet from None
            self.take_back(name, objection)
            return
        self.values[name], self.seen[name] = value, Others(self.values, name)
        self.unchecked.discard(name)

    def take_back(self, name: str, objection: Reject) -> None:
        """One topping too many leaves the others as they were."""
        held, given = self.before.given.get(name), self.given[name]
        is_list = isinstance(held, list) and isinstance(given, list)
        if is_list and held and given != held and given[: len(held)] == held:
            self.notes.append(objection)
            self.given[name] = held
            self.put_off(name)
            self.validate(name)
        else:
            self.turn_down(name, objection)

    def has_changed_around(self, name: str) -> bool:
        return self.seen.get(name) != Others(self.values, name)

    def fill_by_default(self, spec: SlotSpec) -> None:
        name = spec.name
        is_wanted = spec.has_default and name not in {*self.due, *self.doubts, *self.waiting}
        if is_wanted and name in self.values and not self.has_changed_around(name):
            return
        self.values.pop(name, None)

        def work(others: Others) -> Any:
            value = self.rules.default(name, others)
            return None if value is None else self.rules.validate(name, value, others)

        try:
            value = self.attempt(name, work) if is_wanted else None
        except Reject:  # nobody said it, so nobody is told
            self.due.add(name)
            return
        if value is not None:
            self.values[name], self.seen[name] = value, Others(self.values, name)
