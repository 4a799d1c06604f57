"""One declaration of an intent, by decorator or by call."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from ...context.gates import Gate
from ...context.keys import name_of
from . import calls
from .code import COMPUTED, Code
from .outline import Condition, Intent, Mention, Need
from .program import Function, Program

SKILL_ID = "skill"
"""Stands in for the real id, which changes nothing that is checked."""

_DECORATORS = ("intent_handler", "intent_file_handler", "conversational_intent", "layer_intent")
_METHODS = ("register_intent", "register_intent_file")


@dataclass(frozen=True)
class Registration:
    call: Code
    handler_name: str
    handler: list[Code]
    """All the code that the handler may run."""

    @property
    def subject(self) -> Code:
        return self.call.argument(0, "intent", "intent_parser", "intent_file")

    @property
    def file_name(self) -> str | None:
        name = self.subject.text
        if name and self.call.name == "register_intent_file":
            return f"{name.removesuffix('.intent')}.intent"
        return name

    @property
    def requires(self) -> Code:
        return self._rule(1, "requires_context")

    @property
    def excludes(self) -> Code:
        return self._rule(2, "excludes_context")

    def intent(self) -> Intent:
        slots = self.call.argument(None, "slots").items
        return Intent(
            name=self._name(),
            handler=self.handler_name,
            place=self.call.place,
            requires=tuple(_needs(self.requires)),
            excludes=tuple(_needs(self.excludes)),
            keywords=tuple(self._keywords()),
            slots=tuple(calls.slots(each.resolved for each in slots)),
            confirm=self.call.argument(None, "confirm").text,
            follow_up=self.call.argument(None, "follow_up").literal is True,
            writes=tuple(calls.writes(self.handler)),
        )

    def files(self) -> Iterator[Mention]:
        if self.file_name and self.file_name.endswith(".intent"):
            yield Mention(self.file_name, self.subject.place)
        for item in self._rule(0, "voc_blacklist").items:
            yield from calls.file_names(item, ".voc")
        yield from calls.file_names(self.call.argument(None, "confirm"), ".dialog")

    def conditions(self) -> list[Condition]:
        items = self.call.argument(None, "conditions").items
        return [Condition(item.literal, item.place) for item in items if item.literal != COMPUTED]

    def _rule(self, index: int, keyword: str) -> Code:
        return self.call.argument(index + (2 if self.call.name in _METHODS else 1), keyword)

    def _name(self) -> str:
        if self.file_name:
            return self.file_name.removesuffix(".intent")
        builders = calls.calls_to(_chain(self.subject), "IntentBuilder")
        name = builders[0].argument(0, "intent_name").text if builders else None
        return name or self.handler_name

    def _keywords(self) -> Iterator[tuple[Need, ...]]:
        for call in calls.calls_to(_chain(self.subject), "require", "one_of"):
            assert isinstance(call.node, ast.Call)
            options = [call.at(node) for node in call.node.args]
            if call.name == "require":
                options = [call.argument(0, "entity_type")]
            if options and all(each.text for each in options):
                yield tuple(Need(str(each.text), None, each.place) for each in options)


def registrations(program: Program, codes: list[Code]) -> Iterator[Registration]:
    for function in (each for group in program.functions.values() for each in group):
        for call in calls.calls_to(function.decorators, *_DECORATORS):
            yield Registration(call, function.node.name, run_by(program, function))
    for call in calls.calls_to(codes, *_METHODS):
        handler = call.argument(1, "handler").resolved
        functions = program.functions.get(handler.name, [])
        run = [code for function in functions for code in run_by(program, function)]
        yield Registration(call, handler.name or "(computed)", run or program.reach(handler))


def run_by(program: Program, function: Function) -> list[Code]:
    return [*function.decorators, *program.reach(function.body())]


def _chain(code: Code) -> list[Code]:
    """Each call in ``IntentBuilder("a").require("b")``, from the left."""
    code = code.resolved
    match code.node:
        case ast.Call(func=ast.Attribute(value=earlier)):
            return [*_chain(code.at(earlier)), code]
    return [code]


def _needs(gates: Code) -> Iterator[Need]:
    for item in gates.items:
        # A malformed gate is reported as a fault, and a computed one cannot be followed.
        with suppress(TypeError, ValueError):
            gate = Gate.parse(item.literal, SKILL_ID)
            scope = "private" if ":" in gate.key else "shared"
            yield Need(name_of(gate.key), scope, item.place, gate.values)
