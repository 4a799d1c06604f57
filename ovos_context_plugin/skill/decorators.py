"""What an author declares: slots, an intent's rules, and a handler's changes to the context."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property, wraps
from inspect import Parameter, signature
from itertools import count
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn, TypeVar, cast

from ..context.gates import GateSpec
from ..context.keys import Visibility
from ..context.writes import Change
from ..forms.form import Reject
from ..forms.lists import type_of
from ..matching.declaration import conditions_from
from ..reading.slots import ANY

if TYPE_CHECKING:
    from ..memory.conditions import Conditions
    from ..ovos.adapter import Skill

Handler = Callable[..., Any]
F = TypeVar("F", bound=Handler)


@contextmanager
def blaming(culprit: str) -> Iterator[None]:
    """Name the skill or the file in the errors that its author caused."""
    try:
        yield
    except TypeError as error:
        raise TypeError(f"{culprit}: {error}") from None
    except ValueError as error:
        raise ValueError(f"{culprit}: {error}") from None


@dataclass(frozen=True)
class Slot:
    """A value that the handler needs. `prompt` and `confirm` name ``.dialog`` files."""

    name: str
    prompt: str | None = None
    _: KW_ONLY
    type: str | None = None
    validate: Callable[..., Any] | None = None
    allow_any: bool = False
    confirm: str | None = None
    remember: bool = False
    """Whether the value is kept as ``user.<name>``, so that it is asked for only once."""
    values: Any = None
    """A list, a dict of value to other ways of saying it, or a function ``(self, slots)``."""
    many: bool = False
    """Whether the slot is a list, in the order said."""
    default: Any = None
    """A value, or a function ``(self, slots)``, that replaces the prompt."""
    when: Any = None
    """Conditions. While they fail, the slot is neither asked for nor passed on."""

    ANY: ClassVar[str] = ANY
    """What the handler gets for "doesn't matter"."""

    @cached_property
    def conditions(self) -> "Conditions | None":
        """Its `when`, parsed."""
        return conditions_from(self.when)

    @cached_property
    def sees_others(self) -> bool:
        """Whether its validator takes ``slots`` beside the value."""
        names = _parameters(self.validate).keys()
        return "slots" in names and bool(names - {"slots", "self"})

    @property
    def is_kept_as_said(self) -> bool:
        """Whether memory holds it as it was given, so that a form can check it anew."""
        return self.sees_others or self.many or self.values is not None

    def held(self, value: Any) -> Any:
        """A value from code as the slot holds it."""
        if not self.many or value is None or (self.allow_any and value == ANY):
            return value
        return list(value) if isinstance(value, list | tuple) else [value]

    def checked(self, skill: "Skill", value: Any, others: Mapping[str, Any]) -> Any:
        """The value to keep. Raises `Reject` if the validator turns it down."""
        if self.validate is None or (self.allow_any and value == ANY):
            return value
        extra = {"slots": others} if self.sees_others else {}
        needed = [
            name
            for name, each in _parameters(self.validate).items()
            if each.default is Parameter.empty and name not in extra
        ]
        given = [skill, value] if len(needed) == 2 else [value]  # written like a method
        try:
            result = self.validate(*given, **extra)
        except ValueError as error:
            raise error if isinstance(error, Reject) else Reject() from None
        if result is None or result is True:
            return value
        if result is False:
            raise Reject
        return result


def _parameters(function: Callable[..., Any] | None) -> Mapping[str, Parameter]:
    """A built-in such as ``str.title`` or ``int`` may not say."""
    return signature(function).parameters if function and hasattr(function, "__code__") else {}


def listed_type(kind: str | None, values: Any) -> str | None:
    """The type of a slot that has `values`. Days and times bring their own, and names need none."""
    if kind in ("text", "yesno"):
        raise ValueError(f"type {kind!r} takes no values")
    if kind == "name":
        return None
    return kind or (type_of(values) if isinstance(values, Collection) else None)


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
        """All that decides when the intent may match."""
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
    scope: Visibility = "private",
    turns_remaining: int | None = None,
    ttl: float | None = None,
) -> Callable[[F], F]:
    """Set a key once the handler has returned."""
    return _after_return(Change(context, scope, words, turns_remaining, ttl=ttl))


def removes_context(context: str, *, scope: Visibility = "private") -> Callable[[F], F]:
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
        def wrapper(skill: "Skill", *args: Any, **kwargs: Any) -> Any:
            if not (runtime := getattr(skill, "_context_runtime", None)):
                raise TypeError(
                    _needs_mixin("removes_context" if change.is_removal else "adds_context")
                )
            result = handler(skill, *args, **kwargs)
            if not is_overruled:
                from ovos_bus_client.message import Message  # noqa: PLC0415 - check has no OVOS

                # @killable_intent runs this on a thread, where only the argument names the room.
                message = next((each for each in args if isinstance(each, Message)), None)
                runtime.change(change, message)
            return result

        vars(wrapper)["context_changes"] = [*earlier, change]
        return cast(F, wrapper)

    return decorate


def _needs_mixin(decorator: str) -> str:
    return f"this @{decorator} needs a skill declared as class MySkill(ContextMixin, OVOSSkill)"
