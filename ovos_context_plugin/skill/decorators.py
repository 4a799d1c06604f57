"""Decorators that declare an intent's gates and a handler's changes to the context."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import wraps
from itertools import count
from typing import Any, NoReturn, TypeVar, cast

from ovos_bus_client.message import Message

from ..context.changes import Change
from ..context.gates import GateSpec
from ..context.keys import Scope
from .slot import Slot

F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True)
class IntentRules:
    """An intent and all that was declared about it, on its way to ``register_intent``."""

    intent: Any
    voc_blacklist: Sequence[str] | None = None
    requires_context: Sequence[GateSpec] | None = None
    excludes_context: Sequence[GateSpec] | None = None
    slots: Sequence[Slot] | None = None
    confirm: str | None = None
    follow_up: bool = False
    conditions: Any = None
    position: int = field(default_factory=count().__next__)
    """Breaks ties as the source reads: ovos-workshop registers handlers in a random order."""

    @property
    def gating(self) -> list[Any]:
        return [
            self.requires_context or None,
            self.excludes_context or None,
            self.conditions or None,
        ]

    @property
    def name(self) -> NoReturn:
        """Only a skill without the mixin asks for this, and it would ignore the gates."""
        raise TypeError(_needs_mixin("intent_handler"))


def intent_handler(
    intent: Any,
    voc_blacklist: Sequence[str] | None = None,
    requires_context: Sequence[GateSpec] | None = None,
    excludes_context: Sequence[GateSpec] | None = None,
    *,
    slots: Sequence[Slot] | None = None,
    confirm: str | None = None,
    follow_up: bool = False,
    conditions: Any = None,
) -> Callable[[F], F]:
    """Run the method for `intent`: an ``.intent`` file's name, or an ``IntentBuilder``.

    With `slots` it runs once they are all filled, and with `confirm` once the user has
    agreed to that dialog. With `follow_up`, a fragment such as "and tomorrow?" runs it again.
    With `conditions` it matches only while those attributes hold.
    """
    gates = requires_context, excludes_context
    rules = IntentRules(intent, voc_blacklist, *gates, slots, confirm, follow_up, conditions)

    def decorate(handler: F) -> F:
        # ovos-workshop registers whatever it finds under this name.
        vars(handler)["intents"] = [*getattr(handler, "intents", ()), rules]
        return handler

    return decorate


def adds_context(
    context: str,
    words: str = "",
    *,
    scope: Scope = "private",
    turns_remaining: int | None = None,
    ttl: float | None = None,
) -> Callable[[F], F]:
    """Set a key once the handler has returned."""
    return _after_return(Change(context, scope, words, turns_remaining, ttl=ttl))


def removes_context(context: str, *, scope: Scope = "private") -> Callable[[F], F]:
    """Remove a key once the handler has returned."""
    return _after_return(Change(context, scope, is_removal=True))


def _after_return(change: Change) -> Callable[[F], F]:
    if name := getattr(change.name, "__name__", None):
        raise TypeError(f"the decorator on {name} needs a key in brackets")

    def decorate(handler: F) -> F:
        earlier: list[Change] = getattr(handler, "context_changes", [])
        # Adding wins over removing the same key, so that the stacking order never matters.
        is_overruled = change.is_removal and any(
            (each.name, each.scope) == (change.name, change.scope) for each in earlier
        )

        @wraps(handler)
        def wrapper(skill: Any, *args: Any, **kwargs: Any) -> Any:
            if not hasattr(skill, "_change_context"):
                raise TypeError(
                    _needs_mixin("removes_context" if change.is_removal else "adds_context")
                )
            result = handler(skill, *args, **kwargs)
            if not is_overruled:
                # @killable_intent runs this on a thread, where only the argument names the room.
                message = next((each for each in args if isinstance(each, Message)), None)
                skill._change_context(change, message)
            return result

        vars(wrapper)["context_changes"] = [*earlier, change]
        return cast(F, wrapper)

    return decorate


def _needs_mixin(decorator: str) -> str:
    return f"this @{decorator} needs a skill declared as class MySkill(ContextMixin, OVOSSkill)"
