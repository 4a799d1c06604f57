"""Read a skill's folder into an outline, with what would be refused and what it keeps on self."""

import ast
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from ...context.gates import Gates
from ...context.writes import Change
from . import asking, calls
from .code import COMPUTED, Code
from .outline import FOLDERS, Locales, Mention, Outline
from .program import Program

_T = TypeVar("_T")
_MUTATORS = ("append", "add", "extend", "update")


def read_skill(folder: Path) -> Outline:
    """Raises SyntaxError for a file that is not Python, and ValueError if there is no one skill."""
    program = Program(folder)
    locales = Locales(_resource_root(program, folder))
    codes = program.calls()
    declared = list(calls.registrations(program, codes))
    actions = asking.actions(codes, program)
    sequels = asking.sequel_code(actions.questions, program)
    handlers = [*(each.handler for each in declared), *sequels.values()]
    handlers += [calls.run_by(program, each) for each in program.functions.get("converse", ())]
    source = "\n".join(ast.unparse(each.node) for each in program.modules)
    return Outline(
        locales,
        has_mixin=program.has_mixin,
        actions=actions,
        intents=_once(
            each.intent(locales, asking.actions(each.handler, program)) for each in declared
        ),
        has_computed_handlers=any(each.handler_name not in program.functions for each in declared),
        sequels={name: asking.actions(code, program) for name, code in sequels.items()},
        own_keys=_once(calls.own_keys(codes)),
        slots=_once(calls.slots(codes)),
        files=_once(
            calls.files(codes), asking.dialogs(codes, program), *(each.files() for each in declared)
        ),
        registered_keywords=_once(calls.registered_keywords(codes)),
        kept_on_self=_once(_kept_on_self(handlers, program.assigned_attributes)),
        attribute_reads=_once(calls.first_arguments(codes, "get_attribute")),
        attribute_writes=_once(calls.attribute_writes(codes)),
        conditions=[condition for each in declared for condition in each.conditions()],
        data_names=set(re.findall(r"\w+", source)),
        faults=_once(
            *map(_faults_in_class, program.classes),
            *map(_faults_in_registration, declared),
            _faults_in_decorators(codes),
            asking.faults(codes, program),
        ),
    )


def _once(*groups: Iterable[_T]) -> list[_T]:
    """A helper is read once for each caller."""
    return list(dict.fromkeys(each for group in groups for each in group))


def _resource_root(program: Program, folder: Path) -> Path:
    """The nearest folder with resources in it, from the skill's class up to `folder`."""
    modules = [each.place.path for each in program.skill_classes]
    if not modules:
        raise ValueError(f"{folder} holds no skill class")
    roots = {root for module in modules if (root := _nearest_root(module, folder))}
    if len(roots) > 1:
        raise ValueError(f"{folder} holds several skills: name one, such as {min(roots)}")
    return roots.pop() if roots else folder


def _nearest_root(module: Path, folder: Path) -> Path | None:
    parents = (folder / each for each in module.relative_to(folder).parents)
    return next((each for each in parents if any((each / n).is_dir() for n in FOLDERS)), None)


def _faults_in_registration(registration: calls.Registration) -> Iterator[Mention]:
    name, place = registration.file_name, registration.call.place
    if name is not None and not name.endswith(".intent"):
        yield Mention(f"{name!r} must be the name of an .intent file", place)
    confirm = registration.call.argument(None, "confirm").literal
    if confirm is not COMPUTED and not isinstance(confirm, str | None):
        yield Mention(f"confirm must name a .dialog file, not {confirm!r}", place)
    is_stock = registration.call.origin.startswith("ovos_workshop.")
    if is_stock and (names := _our_arguments(registration.call)):
        yield Mention(f"{names[0]}= needs the intent_handler of ovos_context_plugin", place)
    requires, excludes = _known_gates(registration.requires), _known_gates(registration.excludes)
    try:
        Gates.parse(requires, excludes, calls.SKILL_ID)
    except (TypeError, ValueError) as error:
        yield Mention(str(error).replace(f"'{calls.SKILL_ID}:", "'"), place)


def _faults_in_decorators(codes: list[Code]) -> Iterator[Mention]:
    for call in calls.our_calls_to(codes, "adds_context", "removes_context"):
        arguments: dict[str, Any] = {
            "name": calls.key_of(call).literal,
            "scope": calls.scope_of(call) or COMPUTED,
            "word": call.argument(1, "words", default="").literal,
            "turns_remaining": call.argument(None, "turns_remaining").literal,
            "ttl": call.argument(None, "ttl").literal,
        }
        known = {name: value for name, value in arguments.items() if value is not COMPUTED}
        try:
            Change(**{"name": "key", "scope": "private", **known}).resolve(calls.SKILL_ID, 0, 0)
        except (TypeError, ValueError) as error:
            yield Mention(str(error), call.place)


def _faults_in_class(skill_class: Code) -> Iterator[Mention]:
    bases = skill_class.bases
    names = [base.name for base in bases]
    is_stock = [base.origin.startswith("ovos_workshop.") for base in bases]
    if "ContextMixin" in names and any(is_stock[: names.index("ContextMixin")]):
        yield Mention("list ContextMixin before the OVOS base class", skill_class.place)
    ours = calls.our_calls_to(
        skill_class.walk(), "intent_handler", "adds_context", "removes_context"
    )
    if ours and bases and all(is_stock):
        text = f"this @{ours[0].name} needs ContextMixin as the first base class"
        yield Mention(text, ours[0].place)


def _our_arguments(call: Code) -> list[str]:
    """The arguments that only this package's decorator takes."""
    names = "slots", "confirm", "follow_up", "conditions"
    assert isinstance(call.node, ast.Call)
    return [each.arg for each in call.node.keywords if each.arg and each.arg in names]


def _known_gates(gates: Code) -> object:
    """The gates, without those that are computed."""
    if gates.literal is not COMPUTED:
        return gates.literal
    return [item.literal for item in gates.items if item.literal is not COMPUTED]


def _kept_on_self(handlers: list[list[Code]], assigned: Collection[str]) -> Iterator[Mention]:
    """What a handler counts up, or stores for a handler that only reads it.

    Only `assigned` attributes count, which leaves out OVOS's own ``settings`` and ``gui``.
    """
    stores = [dict(_stores(handler)) for handler in handlers]
    carried = {name for handler in handlers for name in _counters(handler)}
    for handler, stored in zip(handlers, stores, strict=True):
        carried |= {name for code in handler if (name := _on_self(code.node))} - set(stored)
    first = {name: code for stored in reversed(stores) for name, code in stored.items()}
    for name, code in first.items():
        if name in carried and name in assigned:
            yield Mention(name, code.place)


def _stores(handler: list[Code]) -> Iterator[tuple[str, Code]]:
    for code in handler:
        if name := _on_self(_changed_by(code.node)):
            yield name, code


def _changed_by(node: ast.AST) -> ast.AST | None:
    match node:
        case ast.Attribute(ctx=ast.Store()):
            return node
        # A computed index may well be the session's id.
        case ast.Subscript(value=owner, slice=ast.Constant(), ctx=ast.Store()):
            return owner
        case ast.Call(func=ast.Attribute(value=owner, attr=method)) if method in _MUTATORS:
            return owner
    return None


def _counters(handler: list[Code]) -> set[str]:
    """What the handler adds to without ever starting it afresh."""
    nodes = [code.node for code in handler]
    added = {_on_self(node.target) for node in nodes if isinstance(node, ast.AugAssign)}
    reset = {_on_self(to) for node in nodes if isinstance(node, ast.Assign) for to in node.targets}
    return set(filter(None, added - reset))


def _on_self(node: ast.AST | None) -> str | None:
    match node:
        case ast.Attribute(value=ast.Name(id="self"), attr=name):
            return name
    return None
