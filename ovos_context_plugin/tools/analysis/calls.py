"""What each call into OVOS or this plugin means, taken by itself."""

import ast
import builtins
import re
from collections.abc import Iterable, Iterator

from .code import Code
from .locales import group_names
from .outline import Mention, Name, Need, Slot, Write

_FILE_ARGUMENTS = {
    "speak_dialog": (".dialog", 0, "key"),
    "get_response": (".dialog", 0, "dialog"),
    "ask_yesno": (".dialog", 0, "prompt"),
    "ask_selection": (".dialog", 1, "dialog"),
    "voc_match": (".voc", 1, "voc_filename"),
    "register_entity_file": (".entity", 0, "entity_file"),
}
_SHIPPED_WITH_OVOS = ("cancel.voc", "skill.error.dialog")


def calls_to(codes: Iterable[Code], *names: str) -> list[Code]:
    return [code for code in codes if isinstance(code.node, ast.Call) and code.name in names]


def our_calls_to(codes: Iterable[Code], *names: str) -> list[Code]:
    """Not their namesakes in other libraries, such as Qt's ``Slot``."""
    calls = calls_to(codes, *names)
    return [call for call in calls if call.origin.startswith("ovos_context_plugin.")]


def key_of(call: Code) -> Code:
    return call.argument(0, "context", "key")


def scope_of(call: Code) -> str | None:
    if "cross_skill" in call.name:
        return "shared"
    if call.name == "set_context":
        return "private"
    return call.argument(None, "scope", default="private").text


def writes(codes: list[Code]) -> Iterator[Write]:
    setters = "set_context", "set_cross_skill_context", "adds_context", "set_intent_context"
    for call in calls_to(codes, *setters):
        value = call.argument(1, "word", "words", "value", default="").string
        for key in key_of(call).options:
            yield Write(key.string, scope_of(call), value, call.scope.name, call.place)
    for call in calls_to(codes, "Message", "forward", "reply", "set_adapt_context"):
        if call.name == "set_adapt_context" or call.argument(0).text == "add_context":
            yield Write(Name(), None, Name(), call.scope.name, call.place)


def own_keys(codes: list[Code]) -> Iterator[Need]:
    for call in calls_to(codes, "get_context", "remove_context", "removes_context"):
        if scope_of(call) == "private" and (key := key_of(call).text):
            yield Need(key, "private", call.place)


def registered_keywords(codes: list[Code]) -> Iterator[Name]:
    for call in calls_to(codes, "register_vocabulary"):
        yield call.argument(1, "entity_type").string
    for call in calls_to(codes, "register_regex"):
        regex = call.argument(0, "regex_str").text
        yield from [Name()] if regex is None else (Name((name,)) for name in group_names(regex))


def slots(codes: Iterable[Code]) -> Iterator[Slot]:
    for call in our_calls_to(codes, "Slot"):
        yield Slot(
            name=call.argument(0, "name").text or "(computed)",
            prompt=call.argument(1, "prompt").text,
            type=_slot_type(call.argument(None, "type")),
            confirm=call.argument(None, "confirm").text,
            place=call.place,
        )


def _slot_type(argument: Code) -> str | None:
    is_builtin = isinstance(argument.node, ast.Name) and argument.node.id in dir(builtins)
    return argument.text or (argument.name if is_builtin else None)


def files(codes: list[Code]) -> Iterator[Mention]:
    for call in calls_to(codes, *_FILE_ARGUMENTS):
        if call.owner in ("self", "skill"):
            suffix, position, keyword = _FILE_ARGUMENTS[call.name]
            found = file_names(call.argument(position, keyword), suffix)
            yield from filter(_must_be_a_file, found)
    for call in our_calls_to(codes, "Reject"):
        yield from file_names(call.argument(0), ".dialog")
    for call in our_calls_to(codes, "Slot"):
        yield from file_names(call.argument(1, "prompt"), ".dialog")
        yield from file_names(call.argument(None, "confirm"), ".dialog")


def file_names(argument: Code, suffix: str) -> Iterator[Mention]:
    for option in argument.options:
        if option.text:
            yield Mention(option.text.removesuffix(suffix) + suffix, argument.place)


def first_arguments(codes: list[Code], method: str) -> Iterator[Mention]:
    for call in calls_to(codes, method):
        for option in call.argument(0).options:
            if option.text is not None:
                yield Mention(option.text, call.place)


def _must_be_a_file(file: Mention) -> bool:
    """OVOS speaks a dialog's name when there is no such file, and skills pass it sentences."""
    return file.text not in _SHIPPED_WITH_OVOS and bool(
        re.fullmatch(r"[\w-]+(\.[\w-]+)+", file.text)
    )
