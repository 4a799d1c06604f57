"""How the two OVOS stacks differ. They are told apart by what they can do, not by version."""

import time
from collections.abc import Sequence
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from ovos_bus_client.message import Message
from ovos_bus_client.session import Session
from ovos_config import Configuration

from .. import PLUGIN_ID
from ..matching.intent import plain_name

HAS_SPEC = hasattr(Session, "set_intent_context")
"""Whether this stack implements OVOS-CONTEXT-1."""

DEFAULT_SESSION = "default"

UTTERANCE = ("recognizer_loop:utterance", "ovos.utterance.handle")
SPEAK = ("speak", "ovos.utterance.speak")
# The newer core repeats a stop under the last two names, which may come after the next turn.
STOP = ("mycroft.stop", *(["ovos.stop"] if HAS_SPEC else ["stop:global", "stop:skill"]))
HANDLED = "ovos.utterance.handled"
HANDLER_START = "mycroft.skill.handler.start"
HANDLER_COMPLETE = "mycroft.skill.handler.complete"
PROBE = "intent.service.intent.get"

_OLD_NAMES = (UTTERANCE[0], SPEAK[0], "detach_intent", "detach_skill")


def is_wire_twin(message: Message) -> bool:
    """The newer stack sends a renamed message twice, and marks the copy under the old name.

    An older skill's replies inherit the mark, so the name must be an old one too.
    """
    topic = message.msg_type
    if topic.endswith(".intent"):
        return "_intent_compat_twin" in message.context
    is_old_name = topic in _OLD_NAMES or topic.endswith(".stop")
    return is_old_name and "_namespace_compat_twin" in message.context


def carrier(message: Message) -> dict[str, Any]:
    """The session as it travels in `message`. Building a ``Session`` costs far more."""
    session = message.context.get("session")
    return session if isinstance(session, dict) else {}


def session_id(message: Message) -> str:
    name = carrier(message).get("session_id")
    return name if isinstance(name, str) and name else DEFAULT_SESSION


def is_carried(session: str) -> bool:
    """Whether the client, not this plugin, owns the session's context."""
    return HAS_SPEC and session != DEFAULT_SESSION


def intent_topic(skill_id: str, intent: str) -> str:
    return f"{skill_id}:{plain_name(intent) if HAS_SPEC else intent}"


def local_now(message: Message) -> datetime:
    """The time where the conversation is held, if its session says; or else on this machine."""
    try:
        place = carrier(message).get("location") or Configuration()["location"]
        zone = ZoneInfo(place.get("tz") or place["timezone"]["code"])
    except (AttributeError, LookupError, OSError, TypeError, ValueError):
        zone = None
    return datetime.fromtimestamp(time.time(), zone)


def is_enabled(pipeline: Sequence[str] | None = None) -> bool:
    if pipeline is None:
        pipeline = Configuration().get("intents", {}).get("pipeline") or ()
    return any(stage.startswith(PLUGIN_ID) for stage in pipeline)
