"""The mixin's methods for attributes."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from ovos_bus_client.message import Message

from ..context.gates import LiveContext
from ..memory.references import reference, target
from ..memory.storage.base import Owner, to_json
from ..ovos import stack
from ..ovos.settings import Settings
from ..plugin.stores import Stores
from .context import ContextMethods
from .faults import blaming


class AttributeMethods(ContextMethods):
    _plugin_settings: Settings

    def get_attribute(
        self, name: str, default: Any = None, *, message: Message | None = None
    ) -> Any:
        """The value of a reference such as ``"history.utterances | last"``, or `default`."""
        with blaming(self.skill_id):
            if not isinstance(name, str):
                raise TypeError(f"a reference must be a string, not {type(name).__name__}")
            value = reference(name).evaluate(self._stores(message).scope(self.lang))
        return default if value is None else value

    def set_attribute(self, name: str, value: Any, *, message: Message | None = None) -> None:
        """Store a JSON value as ``user.x`` (the default) or ``session.x``. None removes it."""
        with blaming(self.skill_id):
            (store, attribute), stores = target(name), self._stores(message)
            if store == "user":
                stores.settings.storage.set(stores.owner, attribute, value)
            else:
                to_json(value)
                stores.session[attribute] = value

    def forget_user(self, *, message: Message | None = None) -> None:
        """Erase this person's values, transcripts and history, for every skill."""
        with blaming(self.skill_id):
            stores = self._stores(message)
            _OverTheBus(self, stores.message).ask("forget", stores.owner)
            stores.settings.storage.erase(stores.owner)

    def _stores(self, message: Message | None) -> Stores:
        message = self._conversation(message)
        source = _OverTheBus(self, message)
        return Stores(message, self.skill_id, self._plugin_settings, source, message.data.get)


@dataclass
class _OverTheBus:
    skill: AttributeMethods
    message: Message

    def context(self, name: str) -> LiveContext:
        return self.skill._read(self.message, [name])

    def recall(self, owner: Owner) -> Mapping[str, Any]:
        nothing: dict[str, Any] = {
            "lines": [],
            "intents": [],
            **dict.fromkeys(("dialog", "question", "form", "is_forgotten")),
        }
        return self.ask("recall", owner) or nothing

    def flush(self) -> None:
        self.ask("flush", None)

    def ask(self, about: str, owner: Owner | None) -> Any:
        link, session_id = self.skill._link, stack.session_id(self.message)
        if not link.has_plugin():
            return None
        return link.ask(about, session_id=session_id, owner=owner and asdict(owner))
