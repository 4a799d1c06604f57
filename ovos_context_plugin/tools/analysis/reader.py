"""Read a skill's folder into an outline."""

import ast
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

from . import calls, faults
from .locales import FOLDERS, Locales
from .outline import Outline
from .program import Program
from .registration import registrations, run_by
from .state import kept_on_self

T = TypeVar("T")


def read_skill(folder: Path) -> Outline:
    """Raises SyntaxError for a file that is not Python, and ValueError if there is no one skill."""
    program = Program(folder)
    locales = Locales(_resource_root(program, folder))
    codes = program.calls()
    declared = list(registrations(program, codes))
    handlers = [each.handler for each in declared]
    handlers += [run_by(program, each) for each in program.functions.get("converse", ())]
    bases = [base.name for each in program.classes for base in faults.bases_of(each)]
    return Outline(
        locales,
        has_mixin="ContextMixin" in bases,
        intents=_once(each.intent() for each in declared),
        writes=_once(calls.writes(codes)),
        own_keys=_once(calls.own_keys(codes)),
        slots=_once(calls.slots(codes)),
        files=_once(calls.files(codes), *(each.files() for each in declared)),
        registered_keywords=_once(calls.registered_keywords(codes)),
        kept_on_self=_once(kept_on_self(handlers, program.assigned_attributes)),
        attribute_reads=_once(calls.first_arguments(codes, "get_attribute")),
        attribute_writes=_once(calls.first_arguments(codes, "set_attribute")),
        conditions=[condition for each in declared for condition in each.conditions()],
        data_names={
            w for each in program.modules for w in re.findall(r"\w+", ast.unparse(each.node))
        },
        faults=_once(
            *map(faults.in_class, program.classes),
            *map(faults.in_registration, declared),
            faults.in_decorators(codes),
        ),
    )


def _once(*groups: Iterable[T]) -> list[T]:
    """A helper is read once for each caller."""
    return list(dict.fromkeys(each for group in groups for each in group))


def _resource_root(program: Program, folder: Path) -> Path:
    """The nearest folder with resources in it, from the skill's class up to `folder`."""
    modules = [
        each.place.path
        for each in program.classes
        if any(base.name.endswith(("Skill", "Application")) for base in faults.bases_of(each))
    ]
    if not modules:
        raise ValueError(f"{folder} holds no skill class")
    roots = {root for module in modules if (root := _nearest_root(module, folder))}
    if len(roots) > 1:
        raise ValueError(f"{folder} holds several skills: name one, such as {min(roots)}")
    return roots.pop() if roots else folder


def _nearest_root(module: Path, folder: Path) -> Path | None:
    parents = (folder / each for each in module.relative_to(folder).parents)
    return next((each for each in parents if any((each / n).is_dir() for n in FOLDERS)), None)
