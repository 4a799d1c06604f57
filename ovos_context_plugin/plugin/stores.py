"""The named stores, as one request sees them. Each is read only when a reference names it."""

from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from threading import Lock
from typing import Any, Protocol

from ovos_bus_client.message import Message

from ..caching import unlocked_property
from ..context.gates import LiveContext
from ..language.follow_ups import name_words
from ..matching.intent import plain_name
from ..memory.references import Lookup, Scope
from ..memory.storage.base import Owner, to_json
from ..memory.storage.queueing import check_writable, updating
from ..ovos.owners import owner_of
from ..ovos.sessions import local_now
from ..ovos.settings import Settings
from .records import LOG_NAME

_SPEAKERS = {"user": "User", "assistant": "OVOS"}
_POSITIONS = {
    "current_conversation": "skill",
    "current_scene": "form",
    "current_turn": "question",
    "current_intent": "intent",
    "current_message_template": "dialog",
}
_SESSION_LOCK = Lock()


class Source(Protocol):
    """What the plugin knows. A skill gets it over the bus."""

    @property
    def hub(self) -> str:
        """What tells this hub's satellites from another's."""

    def context(self, name: str) -> LiveContext:
        """At least the entries that could answer to `name`."""

    def recall(self, owner: Owner) -> Mapping[str, Any]:
        """What `owner` has said here, and where the dialog stands."""

    def flush(self) -> None:
        """Wait until the transcripts are up to date."""


class _IntentName(str):
    """``skill:name``, which is also equal to the bare name that its author gave it."""

    __slots__ = ()
    __hash__ = str.__hash__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, str) and plain_name(other) in (str(self), self.partition(":")[2])

    def __ne__(self, other: object) -> bool:
        return not self == other


class Stores:
    """Serves a condition in the plugin, and a dialog or ``get_attribute`` in a skill."""

    def __init__(
        self, message: Message, skill_id: str, settings: Settings, source: Source, intent: Lookup
    ) -> None:
        self.message, self.settings = message, settings
        self._skill_id, self._source, self._intent = skill_id, source, intent

    @unlocked_property
    def owner(self) -> Owner:
        """Whose memory the request may use."""
        return owner_of(self.message, self.settings.trusts_identity, self._source.hub)

    @property
    def session(self) -> dict[str, Any]:
        """The values of this one request. They live on its message, and are never sent."""
        values: dict[str, Any] = vars(self.message).setdefault("ovos_context_session", {})
        return values

    @unlocked_property
    def recalled(self) -> Mapping[str, Any]:
        """The conversation's history, as it stood at the first look."""
        return self._source.recall(self.owner)

    def is_forgotten(self) -> bool:
        """Whether the user has asked to be forgotten since this turn began."""
        return bool(self._source.recall(self.owner)["is_forgotten"])

    def set(self, store: str, name: str, value: Any) -> None:
        """Write to ``user`` or ``session``."""
        if store == "user":
            self.settings.storage.set(self.owner, name, value)
            return
        check_writable(id(self.session), name)
        to_json(value)
        with _SESSION_LOCK:
            self.session[name] = value

    def update(self, store: str, name: str, function: Callable[[Any], Any]) -> Any:
        """Replace a value of ``user`` or ``session`` with `function` of it, atomically."""
        if store == "user":
            return self.settings.storage.update(self.owner, name, function)
        while True:
            old = self.session.get(name)
            with updating(id(self.session), name):
                new = function(deepcopy(old))
            to_json(new)
            with _SESSION_LOCK:
                if self.session.get(name) is old:
                    self.session[name] = new
                    return new

    def scope(self, lang: str, data: Mapping[str, Any] | None = None) -> Scope:
        """What a reference is evaluated in. `data` holds a dialog's own placeholders."""
        stores: dict[str, Callable[[str], Any]] = {
            "user": lambda name: self.settings.storage.get(self.owner, name),
            "session": self.session.get,
            "global": self.settings.constants.get,
            "context": self._context,
            "conversation": self._conversation,
            "history": self._history,
            "message_history": self._message_history,
            "interpretation": self._interpretation,
            "_intent": self._intent,
        }
        return Scope(stores, lang, local_now(self.message), data or {})

    def _context(self, name: str) -> Any:
        live = self._source.context(name)
        if key := live.value_key(name, self._skill_id):
            return live.entries[key].value
        return True if live.keys_for(name, self._skill_id) else None

    def _conversation(self, name: str) -> Any:
        intent = next(reversed(self._intents), None)
        position = {key: self.recalled[key] for key in ("question", "dialog")}
        position["form"] = self.recalled["form"] and _IntentName(self.recalled["form"])
        position |= {"intent": intent, "skill": intent and intent.partition(":")[0]}
        if name not in _POSITIONS:
            return position.get(name)
        value, said = position[_POSITIONS[name]], dict(self.recalled["lines"])
        description = {
            "current_turn": said.get("user"),
            "current_message_template": value and said.get("assistant"),
        }.get(name, value and _in_words(value))
        return {"name": value, "description": description} if value or description else None

    @property
    def _intents(self) -> list[str]:
        return [_IntentName(each) for each in self.recalled["intents"]]

    def _history(self, name: str) -> Any:
        lines = self.recalled["lines"]
        return {
            "transcript": _transcript(lines),
            "intents": self._intents,
            "utterances": [text for _, text in lines],
        }.get(name)

    def _interpretation(self, name: str) -> Any:
        if self.settings.section.get("moderation") is None:
            return None
        from ..llm.moderation import verdict_on  # noqa: PLC0415 - an optional feature

        return verdict_on(self.message, self.settings.section).get(name)

    def _message_history(self, name: str) -> str | None:
        if name != "all" or not self.settings.transcript_days:
            return None
        self._source.flush()
        lines = self.settings.storage.lines(self.owner, LOG_NAME)
        return _transcript((line.role, line.text) for line in lines)


def _in_words(name: str) -> str:
    """``clinic:BookAppointment`` is "book appointment"."""
    return name_words(name.rpartition(":")[2]).raw.lower()


def _transcript(lines: Iterable[tuple[str, str]]) -> str:
    """One line for each thing said, so that no text can pose as another speaker's."""
    return "\n".join(f"{_SPEAKERS[role]}: {' '.join(text.split())}" for role, text in lines)
