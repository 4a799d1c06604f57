"""The adapter for the OVOS that is installed. It is chosen by ability, not by version."""

from collections.abc import Iterable

from ovos_bus_client.session import Session

from .adapter import Adapter
from .core2 import Core2
from .core3 import Core3
from .hooks import Hook

STACK: Adapter = Core3() if hasattr(Session, "set_intent_context") else Core2()


def missing_hooks(hooks: Iterable[Hook] = STACK.hooks) -> list[str]:
    """The private parts of OVOS that the adapter needs and this version lacks."""
    return [str(hook) for hook in hooks if hook.is_missing]
