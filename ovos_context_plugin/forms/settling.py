"""Bring a form's slots into line with each other: `when`, `values`, validators and defaults."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

from ..reading.slots import ANY, SlotSpec
from .form import Form, Reject, Rules, Unavailable, Values

_LATER: Any = object()


def settle(
    before: Form, merged: Form, fresh: Collection[str], rules: Rules
) -> tuple[Form, list[Reject]]:
    """`merged` holds the values as given, of which the `fresh` ones have not been checked."""
    return _Settler(before, merged, fresh, rules).run()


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
        self.missed.update(() if name in self else [name])
        return super().get(name, default)


class _Settler:
    def __init__(self, before: Form, merged: Form, fresh: Collection[str], rules: Rules) -> None:
        self.before, self.merged, self.fresh, self.rules = before, merged, fresh, rules
        self.given = dict(merged.values)
        self.values = {
            name: value
            for name, value in before.values.items()
            if name in before.defaulted or (name in self.given and name not in fresh)
        }
        self.checked_with = {name: Others(before.values, name) for name in self.values}
        """For each value, the others as they were when it was checked or worked out."""
        self.doubts, self.due, self.lists = dict(merged.doubts), list(merged.due), dict[str, str]()
        self.closed: set[str] = set()
        """The slots that will stay empty."""
        self.waiting: set[str] = set()
        self.objections: list[Reject] = []
        for name in self.fresh:
            self.values.pop(name, None)

    def run(self) -> tuple[Form, list[Reject]]:
        rules = self.rules
        names = list(dict.fromkeys([*rules.specs, *self.given]))
        for _ in range(2 * len(names) + 1):  # a slot may depend on one that is declared later
            state = dict(self.values), set(self.closed)
            self.waiting.clear()
            for name in names:
                self.settle(rules.specs.get(name) or SlotSpec(name))
            if state == (self.values, self.closed):
                break
        defaulted = tuple(name for name in self.values if name not in self.given)
        values = {name: self.values[name] for name in (*defaulted, *self.given)}
        return replace(
            self.merged,
            values=values,
            as_said={k: v for k, v in self.given.items() if v != values[k] and self.needs_said(k)},
            defaulted=defaulted,
            confirmed=tuple(
                name
                for name in self.merged.confirmed
                if name in values and values[name] == self.before.values.get(name)
            ),
            doubts=self.doubts,
            due=tuple(name for name in dict.fromkeys(self.due) if name not in values),
            waiting=tuple(sorted(self.waiting)),
            lists=self.lists,
        ), self.objections

    def needs_said(self, name: str) -> bool:
        spec = self.rules.specs.get(name)
        return name in self.rules.sees_others or bool(
            spec and (spec.is_many or spec.values is not None)
        )

    def settle(self, spec: SlotSpec) -> None:
        name, rules = spec.name, self.rules
        self.closed.discard(name)
        if any(map(self.is_pending, rules.depends_on.get(name, ()))):
            self.waiting.add(name)
        elif not rules.applies(name, Others(self.values, name)):
            self.close(name)
            return
        try:
            if spec.values is not None:
                self.keep_to_its_list(spec)
            if name in self.given:
                self.check(name)
            if name not in self.given:
                self.fill_by_default(spec)
        except Unavailable:
            self.drop(name)
            self.due.append(name)
        is_expected = spec.is_required or name in (*self.due, *self.doubts, *self.waiting)
        if name not in self.values and not is_expected:
            self.closed.add(name)

    def is_pending(self, name: str) -> bool:
        """Whether the slot is empty and may yet be filled."""
        return name in self.rules.specs and name not in self.values and name not in self.closed

    def attempt(self, name: str, work: Callable[[Others], Any]) -> Any:
        """A function that fails for want of another slot is called again when that is filled."""
        others = Others(self.values, name)
        try:
            return work(others)
        except Reject:
            raise
        except Exception:
            if any(map(self.is_pending, others.missed - {name})):
                return _LATER
            raise

    def close(self, name: str) -> None:
        """The slot does not apply. A value that was just said for it must not pass for a yes."""
        if name in self.given and name in self.fresh:
            self.objections.append(Reject())
        self.drop(name)
        self.doubts.pop(name, None)
        self.lists.pop(name, None)
        self.due = [each for each in self.due if each != name]
        self.closed.add(name)

    def drop(self, name: str) -> None:
        self.given.pop(name, None)
        self.values.pop(name, None)

    def turn_down(self, name: str) -> None:
        """No default may replace a value that the user gave."""
        self.drop(name)
        spec = self.rules.specs.get(name)
        if spec and (spec.has_default or spec.values is not None or name not in self.fresh):
            self.due += [] if spec.is_required and not spec.has_default else [name]

    def keep_to_its_list(self, spec: SlotSpec) -> None:
        name = spec.name
        self.lists.pop(name, None)
        choices = self.attempt(name, lambda others: self.rules.choices(name, others))
        if choices is _LATER or choices is None:
            self.waiting.add(name)
            return
        if not spec.values:
            self.lists[name] = choices.ref
        value = self.given.get(name, ANY)
        if name not in self.given or (value == ANY and spec.allow_any):
            return
        items = value if spec.is_many else [value]
        if gone := [each for each in items if not choices.has(each)]:
            if name in self.fresh or spec.is_many:
                self.objections.append(Reject("form_unlisted", {"values": gone}))
            self.turn_down(name)

    def check(self, name: str) -> None:
        is_stale = name in self.rules.sees_others and self.has_changed_around(name)
        if name in self.values and not is_stale:
            return
        given = self.given[name]
        try:
            value = self.attempt(name, lambda others: self.rules.validate(name, given, others))
        except Reject as objection:
            self.objections.append(objection)
            if objection.slot in (None, name) or name not in self.rules.sees_others:
                self.take_back(name)
                return
            self.turn_down(str(objection.slot))
            value = given
        self.values[name] = given if value is _LATER else value
        self.checked_with[name] = Others(self.values, name)

    def take_back(self, name: str) -> None:
        """One topping too many leaves the others as they were."""
        held, given = self.before.given.get(name), self.given[name]
        is_addition = isinstance(held, list) and isinstance(given, list) and given != held
        if is_addition and given[: len(held or ())] == held:
            self.given[name], self.values[name] = held, self.before.values[name]
            self.checked_with[name] = Others(self.before.values, name)
        else:
            self.turn_down(name)

    def has_changed_around(self, name: str) -> bool:
        return self.checked_with.get(name) != Others(self.values, name)

    def fill_by_default(self, spec: SlotSpec) -> None:
        name = spec.name
        if not spec.has_default or name in (*self.due, *self.doubts, *self.waiting):
            self.values.pop(name, None)
            return
        if name in self.values and not self.has_changed_around(name):
            return
        self.values.pop(name, None)

        def work(others: Others) -> Any:
            value = self.rules.default(name, others)
            return None if value is None else self.rules.validate(name, value, others)

        try:
            value = self.attempt(name, work)
        except Reject:  # nobody said it, so nobody is told
            self.due.append(name)
            return
        if value is _LATER:
            self.waiting.add(name)
        elif value is not None:
            self.values[name] = value
            self.checked_with[name] = Others(self.values, name)
