"""Know which conversation the running code serves, at any call depth."""

import threading
from collections.abc import Callable
from contextvars import ContextVar
from inspect import signature
from typing import TYPE_CHECKING, Any, TypeAlias

from ovos_bus_client.message import Message, dig_for_message
from ovos_utils.events import get_handler_name

from ..ovos import stack, topics

if TYPE_CHECKING:
    from ovos_workshop.skills import OVOSSkill

    Skill: TypeAlias = OVOSSkill
else:
    Skill = object

_SERVING: ContextVar[Message | None] = ContextVar("ovos_context_message", default=None)


def current_message() -> Message | None:
    # OVOS runs converse and fallback handlers on threads of their own, which no variable follows.
    return _SERVING.get() or dig_for_message(1000)


def serving(message: Message | None, work: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Run `work` for the conversation of `message`. OVOS finds it too, as this call's argument."""
    token = _SERVING.set(message)
    try:
        return work(*args, **kwargs)
    finally:
        _SERVING.reset(token)


class ConversationBinding(Skill):
    """Binds each handler to the message that it was called with."""

    _serves_satellites = False

    def add_event(self, name: str, handler: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        bound = self._bound(handler)
        bound.__name__ = get_handler_name(handler)
        return super().add_event(name, bound, *args, **kwargs)

    def schedule_event(self, handler: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        schedule = super().schedule_event
        return serving(current_message(), schedule, self._bound(handler), *args, **kwargs)

    def schedule_repeating_event(
        self, handler: Callable[..., Any], *args: Any, **kwargs: Any
    ) -> Any:
        schedule = super().schedule_repeating_event
        return serving(current_message(), schedule, self._bound(handler), *args, **kwargs)

    def speak(self, *args: Any, **kwargs: Any) -> Any:
        return serving(current_message(), super().speak, *args, **kwargs)

    def _conversation(self, message: Message | None) -> Message:
        """The message that names the conversation to read or write."""
        if message is not None and not isinstance(message, Message):
            raise TypeError(f"message must be a Message, not {type(message).__name__}")
        message = message or current_message()
        if message is not None:
            return message
        if self._serves_satellites and threading.current_thread() is not threading.main_thread():
            raise ValueError("this thread belongs to no conversation: pass message= to name one")
        return topics.envelope(topics.WRITE, {})

    def _bound(self, handler: Callable[..., Any]) -> Callable[[Message], Any]:
        takes_message = bool(signature(handler).parameters)
        # Every skill hears OVOS's own broadcasts, whichever room they come from.
        is_ours = not str(getattr(handler, "__module__", "")).startswith("ovos_workshop.")

        def bound(message: Message) -> Any:
            is_for_us = self.skill_id in message.msg_type and not message.msg_type.endswith("ping")
            if (is_ours or is_for_us) and stack.session_id(message) != stack.DEFAULT_SESSION:
                self._serves_satellites = True
            return serving(message, handler, *([message] if takes_message else []))

        bound.__name__ = getattr(handler, "__name__", "handler")
        return bound
