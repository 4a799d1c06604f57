"""Read the keywords that ``Slot`` and ``ask_user`` share, as far as they are not computed."""

import ast
import builtins
from contextlib import suppress

from ...memory.conditions import Conditions, parse_conditions
from .code import COMPUTED, Code
from .outline import Slot


def declared_slot(call: Code, name: str, prompt: str | None) -> Slot:
    """What the keywords of `call` say about the slot."""
    given = {each: call.argument(None, each).literal for each in ("values", "many", "default")}
    given["when"] = _known_conditions(call.argument(None, "when"))
    return Slot(
        name,
        prompt,
        type=_slot_type(call.argument(None, "type")),
        confirm=call.argument(None, "confirm").text,
        place=call.place,
        has_values=given["values"] is not None,
        is_many=given["many"] is True,
        default=_as_written(call.argument(None, "default")),
        when=_condition(call.argument(None, "when")),
        known={key: value for key, value in given.items() if value not in (None, COMPUTED)},
        may_be_remembered=bool(call.argument(None, "remember").literal),
    )


def _slot_type(argument: Code) -> str | None:
    code = argument.resolved
    if isinstance(code.node, ast.Name) and not code.namespace.binds(code.node.id):
        return code.name if code.origin in dir(builtins) else None
    return None if code.literal in (None, COMPUTED) else str(code.literal)


def _as_written(argument: Code) -> str | None:
    """None for an argument that is absent, or that ``**`` may hide."""
    if argument.literal is None or isinstance(argument.node, ast.Starred):
        return None
    return ast.unparse(argument.node) if argument.literal is COMPUTED else repr(argument.literal)


def _condition(argument: Code) -> str | None:
    """In words, unless it is computed or malformed."""
    with suppress(TypeError, ValueError):
        return _in_words(parse_conditions(argument.literal))
    return _as_written(argument) if argument.literal else None


def _in_words(conditions: Conditions) -> str:
    return (" and " if conditions.needs_all else " or ").join(
        f"({_in_words(part)})" if isinstance(part, Conditions) else str(part)
        for part in conditions.parts
    )


def _known_conditions(spec: Code) -> object:
    """Without the computed ones. A computed operand becomes 0, which every test takes."""
    code = spec.resolved
    if code.literal is not COMPUTED:
        return code.literal
    match code.node:
        case ast.Dict(keys=[ast.Constant(value=mode)], values=[inner]):
            parts = _known_conditions(code.at(inner))
            return parts and {mode: parts}
    items = code.items
    if items[1:] and items[0].text and items[1].text and code.is_spelt_out:
        return (items[0].text, items[1].text, *(0 for _ in items[2:]))
    return [part for item in items if (part := _known_conditions(item))] or None
