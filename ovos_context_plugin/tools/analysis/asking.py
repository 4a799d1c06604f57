"""What ``ask_user``, ``start_form`` and ``Reject(slot=...)`` do, and how each can be misused."""

from collections.abc import Iterable, Iterator

from ...forms.lists import ANSWER
from ...skill.declaring import RESERVED
from . import calls
from .code import Code
from .methods import method_name, why_no_method
from .outline import UNKNOWN, Actions, FormStart, Mention, Question
from .program import Program
from .slots import declared_slot


def actions(codes: list[Code], program: Program) -> Actions:
    """All that `codes` may do to carry the conversation on."""
    return Actions(
        writes=tuple(dict.fromkeys(calls.writes(codes))),
        questions=tuple(dict.fromkeys(_questions(codes, program))),
        starts=tuple(dict.fromkeys(_starts(codes, program))),
        reopenings=tuple(dict.fromkeys(_reopenings(codes))),
    )


def sequel_code(questions: Iterable[Question], program: Program) -> dict[str, list[Code]]:
    """For each method that takes an answer, all the code that it may run."""
    return {
        name: [code for method in program.methods[name] for code in calls.run_by(program, method)]
        for name in dict.fromkeys(each.then for each in questions if each.then)
    }


def dialogs(codes: list[Code], program: Program) -> Iterator[Mention]:
    """The file of each question."""
    for call in _mixin_calls(codes, program, "ask_user"):
        yield from calls.file_names(call.argument(0, "dialog"), ".dialog")


def faults(codes: list[Code], program: Program) -> Iterator[Mention]:
    """What is wrong with a call, whichever intents the skill has."""
    for call in _mixin_calls(codes, program, "ask_user"):
        then = call.argument(None, "then", default=...)
        if then.literal is ...:
            yield Mention("ask_user needs then=, the method that takes the answer", call.place)
        else:
            yield from _no_method("then", then, program)
        for key in call.argument(None, "keep").keys:
            if key.text in (ANSWER, *RESERVED):
                text = f"keep cannot have the key {key.text!r}, which the answer's message uses"
                yield Mention(text, key.place)
    for call in _mixin_calls(codes, program, "start_form"):
        yield from _no_method("the handler of start_form", call.argument(0, "handler"), program)
    if not program.has_mixin and not program.inherits_unread_code:
        for call in _skill_calls(codes, program, "ask_user", "start_form"):
            yield Mention(f"{call.name} needs ContextMixin as the first base class", call.place)


def _skill_calls(codes: list[Code], program: Program, *names: str) -> list[Code]:
    """Not those to a method that the skill wrote itself under the same name."""
    found = calls.calls_to(codes, *names)
    return [call for call in found if call.is_on_skill and call.name not in program.methods]


def _mixin_calls(codes: list[Code], program: Program, name: str) -> list[Code]:
    return _skill_calls(codes, program, name) if program.has_mixin else []


def _no_method(role: str, argument: Code, program: Program) -> Iterator[Mention]:
    for option in argument.options:
        if option.literal is None and option.node is not argument.node:
            continue  # a helper that is given None is likely to test for it
        if reason := why_no_method(option, program):
            # A helper's argument is blamed on its caller, and a constant on its use.
            place = argument.place if option.namespace.parent is None else option.place
            yield Mention(f"{role} must be a method of the skill: {reason}", place)


def _questions(codes: list[Code], program: Program) -> Iterator[Question]:
    for call in _mixin_calls(codes, program, "ask_user"):
        answer = declared_slot(call, ANSWER, prompt=None)
        for dialog in call.argument(0, "dialog").options:
            for then in call.argument(None, "then").options:
                method = method_name(then, program)
                yield Question(dialog.text or UNKNOWN, answer, method, call.namespace.name)


def _starts(codes: list[Code], program: Program) -> Iterator[FormStart]:
    for call in _mixin_calls(codes, program, "start_form"):
        keys = call.argument(1, "values").keys
        filled = tuple(Mention(key.text, key.place) for key in keys if key.text is not None)
        for handler in call.argument(0, "handler").options:
            yield FormStart(method_name(handler, program), filled, call.namespace.name, call.place)


def _reopenings(codes: list[Code]) -> Iterator[Mention]:
    for call in calls.our_calls_to(codes, "Reject"):
        for slot in call.argument(None, "slot").options:
            if slot.text is not None:
                yield Mention(slot.text, call.place)
