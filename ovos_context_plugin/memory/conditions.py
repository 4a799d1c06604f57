"""Conditions: gates on attributes, such as ``("user.age", ">=", 18)``."""

import json
import operator
import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from .references import Lookup, Reference, Scope, reference

_MAX_DEPTH = 8

_Test = Callable[[Any, Any, datetime], bool]


def _like(value: Any, other: Any) -> Any:
    """Heard values are text, so "18" must compare with a number as one."""
    if isinstance(value, str) and type(other) in (int, float):
        with suppress(ValueError):
            return float(value)
    return value


def _comparing(compare: Callable[[Any, Any], bool]) -> _Test:
    def test(value: Any, operand: Any, _now: datetime) -> bool:
        try:
            return compare(_like(value, operand), _like(operand, value))
        except TypeError:  # a missing value is neither more nor less
            return False

    return test


def _time_passed(value: Any, seconds: float, now: datetime) -> bool:
    """`value` is a Unix time, or an ISO one that is in the conversation's zone unless it says."""
    with suppress(TypeError, ValueError):
        return now.timestamp() - float(value) >= seconds
    with suppress(TypeError, ValueError):
        then = datetime.fromisoformat(value)
        then = then.replace(tzinfo=then.tzinfo or now.tzinfo)
        return now.timestamp() - then.timestamp() >= seconds
    return False


_TESTS: dict[str, _Test] = {
    "==": _comparing(operator.eq),
    "<": _comparing(operator.lt),
    "<=": _comparing(operator.le),
    ">": _comparing(operator.gt),
    ">=": _comparing(operator.ge),
    "contains": lambda value, operand, now: _comparing(operator.contains)(
        value, str(operand) if isinstance(value, str) else operand, now
    ),
    "time_passed": _time_passed,
    "is_set": lambda value, _operand, _now: value is not None,
    "is_empty": lambda value, _operand, _now: value in (None, "", [], {}),
}
_NEGATIONS = {
    "!=": "==",
    "not_contains": "contains",
    "time_not_passed": "time_passed",
    "is_not_set": "is_set",
    "is_not_empty": "is_empty",
}


@dataclass(frozen=True)
class Unmet:
    """Why conditions do not hold. The reason never quotes a value, which may be private."""

    reason: str
    is_fault: bool
    """Whether a part that decided it could not be evaluated."""


@dataclass(frozen=True)
class Condition:
    """One test of one attribute."""

    attribute: Reference
    test: str
    operands: tuple[Any, ...]

    @property
    def fact(self) -> str | None:
        """What it reads of ``_intent``: a slot's name, or "confidence"."""
        found = re.match(r"\s*_intent\.(?:slots\.)?(\w+)", self.attribute.source)
        return found[1] if found else None

    def why_unmet(self, scope: Scope, to_be_asked: Collection[str] = ()) -> Unmet | None:
        """None if it holds. A fault closes the gate."""
        if self.fact in to_be_asked and not self.test.startswith("is_"):
            return None
        try:
            value = self.attribute.evaluate(scope)
        except (RuntimeError, ValueError) as error:
            return Unmet(f"cannot tell whether {self}: {error}", is_fault=True)
        test = _TESTS[_NEGATIONS.get(self.test, self.test)]
        passes = test(value, next(iter(self.operands), None), scope.now)
        holds = not passes if self.test in _NEGATIONS else passes
        return None if holds else Unmet(f"needs {self}", is_fault=False)

    def reads(self, store: str) -> bool:
        """Whether its attribute is in `store`. A bare name is the user's."""
        has_bare_name = bool(self.attribute.names - self.attribute.stores)
        return store in self.attribute.stores or (store == "user" and has_bare_name)

    def __str__(self) -> str:
        return " ".join([self.attribute.source, self.test, *map(repr, self.operands)])


@dataclass(frozen=True)
class Conditions:
    """Parts of which all must hold, or else any one. They are tried in order, as far as needed."""

    parts: tuple["Condition | Conditions", ...]
    needs_all: bool = True

    @property
    def tests(self) -> list[Condition]:
        """The conditions at any depth."""
        return [
            test
            for part in self.parts
            for test in (part.tests if isinstance(part, Conditions) else [part])
        ]

    @property
    def facts(self) -> set[str]:
        """The slots that they read."""
        return {test.fact for test in self.tests if test.fact} - {"confidence", "slots"}

    @property
    def for_finished_form(self) -> "Conditions":
        """The parts that must still hold. The others are about the moment of the request."""
        parts = [
            part
            for part in (self.parts if self.needs_all else [self])
            if (part.reads("user") or part.reads("_intent"))
            and not (isinstance(part, Condition) and part.fact == "confidence")
        ]
        return Conditions(tuple(parts))

    def why_unmet(self, scope: Scope, to_be_asked: Collection[str] = ()) -> Unmet | None:
        """A test of the value of a slot that is `to_be_asked` holds for now."""
        outcomes = (part.why_unmet(scope, to_be_asked) for part in self.parts)
        if self.needs_all:
            return next(filter(None, outcomes), None)
        failures = []
        for unmet in outcomes:
            if unmet is None:
                return None
            failures.append(unmet)
        reason = ", or ".join(each.reason for each in failures)
        return Unmet(reason, is_fault=any(each.is_fault for each in failures))

    def reads(self, store: str) -> bool:
        """Whether any part, at any depth, names `store`."""
        return any(part.reads(store) for part in self.parts)


def intent_store(slots: Mapping[str, Any], confidence: float) -> Lookup:
    """The ``_intent`` store: each slot by its name, ``slots`` and ``confidence``."""
    return {**slots, "slots": dict(slots), "confidence": confidence}.get


def parse_conditions(spec: Any, depth: int = 0) -> Conditions:
    """A list holds if all of it does. ``{"any": [...]}`` and ``{"all": [...]}`` nest."""
    names_a_mode = isinstance(spec, dict) and len(spec) == 1
    mode, items = next(iter(spec.items())) if names_a_mode else ("all", spec)
    if mode not in ("all", "any") or not isinstance(items, list | tuple) or not items:
        raise ValueError(f"conditions must be a list, or {{'any': [...]}}, not {spec!r:.80}")
    if depth > _MAX_DEPTH:
        raise ValueError(f"conditions nest over {_MAX_DEPTH} deep")
    parts = (
        parse_conditions(x, depth + 1) if isinstance(x, dict) else _condition(x) for x in items
    )
    return Conditions(tuple(parts), mode == "all")


def _condition(spec: Any) -> Condition:
    if not isinstance(spec, list | tuple) or [type(each) for each in spec[:2]] != [str, str]:
        raise TypeError(f"a condition must be (attribute, test, value), not {spec!r:.80}")
    source, test, *operands = spec
    if test not in _TESTS and test not in _NEGATIONS:
        raise ValueError(f"unknown test {test!r}: use {', '.join([*_TESTS, *_NEGATIONS])}")
    takes_a_value = not test.startswith("is_")
    if len(operands) != int(takes_a_value):
        raise ValueError(f"{test!r} takes {'one' if takes_a_value else 'no'} value")
    if test.startswith("time_") and type(operands[0]) not in (int, float):
        raise TypeError(f"{test!r} takes a number of seconds")
    attribute = reference(source)
    attribute.check()
    return Condition(attribute, test, tuple(json.loads(json.dumps(operands, allow_nan=False))))
