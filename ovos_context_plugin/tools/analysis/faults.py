"""Declarations that would be refused, found with the plugin's own rules where it has them."""

import ast
from collections.abc import Iterator
from typing import Any

from ...context.changes import Change
from ...context.gates import Gates
from .calls import key_of, our_calls_to, scope_of
from .code import COMPUTED, Code
from .outline import Mention
from .registration import SKILL_ID, Registration


def bases_of(skill_class: Code) -> list[Code]:
    assert isinstance(skill_class.node, ast.ClassDef)
    return [skill_class.at(base) for base in skill_class.node.bases]


def in_registration(registration: Registration) -> Iterator[Mention]:
    name, place = registration.file_name, registration.call.place
    if name is not None and not name.endswith(".intent"):
        yield Mention(f"{name!r} must be the name of an .intent file", place)
    confirm = registration.call.argument(None, "confirm").literal
    if confirm is not COMPUTED and not isinstance(confirm, str | None):
        yield Mention(f"confirm must name a .dialog file, not {confirm!r}", place)
    if registration.call.origin.startswith("ovos_workshop.") and (
        names := _ours(registration.call)
    ):
        yield Mention(f"{names[0]}= needs the intent_handler of ovos_context_plugin", place)
    try:
        Gates.parse(_known(registration.requires), _known(registration.excludes), SKILL_ID)
    except (TypeError, ValueError) as error:
        yield Mention(str(error).replace(f"'{SKILL_ID}:", "'"), place)


def in_decorators(codes: list[Code]) -> Iterator[Mention]:
    for call in our_calls_to(codes, "adds_context", "removes_context"):
        arguments: dict[str, Any] = {
            "name": key_of(call).literal,
            "scope": scope_of(call) or COMPUTED,
            "word": call.argument(1, "words", default="").literal,
            "turns_remaining": call.argument(None, "turns_remaining").literal,
            "ttl": call.argument(None, "ttl").literal,
        }
        known = {name: value for name, value in arguments.items() if value is not COMPUTED}
        try:
            Change(**{"name": "key", "scope": "private", **known}).resolve(SKILL_ID, 0, 0)
        except (TypeError, ValueError) as error:
            yield Mention(str(error), call.place)


def in_class(skill_class: Code) -> Iterator[Mention]:
    bases = bases_of(skill_class)
    names = [base.name for base in bases]
    is_stock = [base.origin.startswith("ovos_workshop.") for base in bases]
    if "ContextMixin" in names and any(is_stock[: names.index("ContextMixin")]):
        yield Mention("list ContextMixin before the OVOS base class", skill_class.place)
    ours = our_calls_to(skill_class.walk(), "intent_handler", "adds_context", "removes_context")
    if ours and bases and all(is_stock):
        text = f"this @{ours[0].name} needs ContextMixin as the first base class"
        yield Mention(text, ours[0].place)


def _ours(call: Code) -> list[str]:
    """The arguments that only this package's decorator takes."""
    names = "slots", "confirm", "follow_up", "conditions"
    assert isinstance(call.node, ast.Call)
    return [each.arg for each in call.node.keywords if each.arg and each.arg in names]


def _known(gates: Code) -> object:
    """The gates, without those that are computed."""
    if gates.literal is not COMPUTED:
        return gates.literal
    return [item.literal for item in gates.items if item.literal is not COMPUTED]
