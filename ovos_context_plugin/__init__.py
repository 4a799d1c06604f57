"""Conversational context for OpenVoiceOS."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .forms.form import Reject
    from .llm.frames import Frame
    from .memory.storage.base import StorageError
    from .skill.decorators import Slot, adds_context, intent_handler, removes_context
    from .skill.mixin import ContextMixin
    from .transport import ServiceError
    from .webhooks.declaring import Webhook

__all__ = [
    "ContextMixin",
    "Frame",
    "Reject",
    "ServiceError",
    "Slot",
    "StorageError",
    "Webhook",
    "adds_context",
    "intent_handler",
    "removes_context",
]

PLUGIN_ID = "ovos-context-pipeline-plugin"

# Loaded on first use: OVOS fixes its paths at import, and the command line sets them first.
_HOMES = {
    "ContextMixin": ".skill.mixin",
    "Frame": ".llm.frames",
    "Reject": ".forms.form",
    "ServiceError": ".transport",
    "Slot": ".skill.decorators",
    "StorageError": ".memory.storage.base",
    "Webhook": ".webhooks.declaring",
    "adds_context": ".skill.decorators",
    "intent_handler": ".skill.decorators",
    "removes_context": ".skill.decorators",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if unfit := import_module(".channel", __name__).unfit():
        raise ImportError(str(unfit))
    return getattr(import_module(_HOMES[name], __name__), name)
