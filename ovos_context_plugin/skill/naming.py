"""Choose the name under which a handler's intent is registered."""

from collections.abc import Callable, Mapping
from itertools import count
from typing import Any

from ..matching.intent import plain_name
from .decorators import IntentRules
from .registry import Registered

Handler = Callable[..., Any]


def name_for(
    skill: Any, rules: IntentRules, handler: Handler | None, known: Mapping[str, Registered]
) -> str:
    intent = rules.intent
    if isinstance(intent, str):
        if not intent.endswith(".intent"):
            raise ValueError(f"{intent!r} must be the name of an .intent file")
        return f"{_name_for_file(type(skill), rules, handler, known)}.intent"
    if not hasattr(intent, "requires"):
        raise TypeError(f"expected an .intent file's name or an IntentBuilder, not {intent!r:.40}")
    if not intent.name:
        return _unused(getattr(handler, "__name__", "intent"), known)
    name = str(intent.name).removeprefix(f"{skill.skill_id}:")
    if name in known and known[name].is_enabled:
        raise ValueError(f"the intent name {name!r} is already taken")
    return name


def _name_for_file(
    skill_class: type, rules: IntentRules, handler: Handler | None, known: Mapping[str, Registered]
) -> str:
    """Handlers with different gates may share a file. The first one written takes its name."""
    file = plain_name(rules.intent)
    declared = [each for each in _decorated(skill_class) if each.intent == rules.intent]
    earlier = declared[: declared.index(rules)] if rules in declared else []
    if any(each.gating == rules.gating for each in earlier):
        raise ValueError(f"two handlers take {rules.intent}: give them different gates")
    for name, other in known.items():
        is_same = other.rules.gating == rules.gating or (
            handler in (None, other.handler) and rules not in declared
        )
        if other.file == file and is_same:
            return name
    if earlier or file in known:
        return _unused(f"{file}.{getattr(handler, '__name__', 'handler')}", known)
    return file


def _decorated(skill_class: type) -> list[IntentRules]:
    """In the order written. ovos-workshop registers them in a random one."""
    members = {k: v for owner in reversed(skill_class.__mro__) for k, v in vars(owner).items()}
    methods = filter(callable, members.values())
    found = (each for method in methods for each in getattr(method, "intents", ()))
    ours = (each for each in found if isinstance(each, IntentRules))
    return sorted(ours, key=lambda each: each.position)


def _unused(base: str, known: Mapping[str, Registered]) -> str:
    return next(name for n in count() if (name := f"{base}{n or ''}") not in known)
