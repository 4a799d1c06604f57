"""What a message says of its conversation: which one, where, and with what context."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from ovos_bus_client.message import Message
from ovos_config import Configuration
from ovos_utils.log import LOG

from .. import PLUGIN_ID
from ..context.copies import as_shown
from ..context.entry import Entry, expiry
from ..context.keys import check_key, legacy_key

DEFAULT_SESSION = "default"
OUR_STAGES = frozenset(PLUGIN_ID + tier for tier in ("", "-high", "-medium", "-low"))
_CONTEXT_FIELDS = ("context", "intent_context")
"""Where a serialised session keeps context: as legacy frames, and as entries."""


def carrier(message: Message) -> dict[str, Any]:
    """The session as it travels in `message`. Building a ``Session`` costs far more."""
    session = message.context.get("session")
    return session if isinstance(session, dict) else {}


def session_id(message: Message) -> str:
    """The name of the conversation that `message` belongs to."""
    session = message.context.get("session")
    name = session.get("session_id") if isinstance(session, dict) else None
    return name if isinstance(name, str) and name else DEFAULT_SESSION


def lang_of(message: Message) -> str:
    """The language that `message` names, or else its session's, or else the device's."""
    return str(message.data.get("lang") or carrier(message).get("lang") or Configuration()["lang"])


def without_context(message: Message) -> dict[str, Any]:
    """A copy of the message's session with no context in it."""
    session = dict(carrier(message))
    for name in _CONTEXT_FIELDS:
        session.pop(name, None)
    return session


def local_now(message: Message) -> datetime:
    """The time where the conversation is held, if its session says; or else on this machine."""
    try:
        place = carrier(message).get("location") or Configuration()["location"]
        zone = ZoneInfo(place.get("tz") or place["timezone"]["code"])
    except (AttributeError, LookupError, OSError, TypeError, ValueError):
        zone = None
    return datetime.fromtimestamp(time.time(), zone)


def has_our_stages(pipeline: Sequence[object] | None = None) -> bool:
    """Whether a session's pipeline runs this plugin. With none, the configured one counts."""
    if not pipeline or not isinstance(pipeline, list):
        pipeline = Configuration().get("intents", {}).get("pipeline") or ()
    return not OUR_STAGES.isdisjoint(map(str, pipeline))


def view_of(session: Mapping[str, Any], *, report: bool = False) -> dict[str, Entry | None]:
    """The entries in a serialised session, oldest first, without legacy twins or malformed ones."""
    view: dict[str, Entry | None] = {}
    wires, faults = session.get("intent_context"), []
    is_legacy = wires is None
    frames = session.get("context") if is_legacy else None
    if not wires and (not frames or (isinstance(frames, dict) and not frames.get("frame_stack"))):
        return view
    if is_legacy:
        wires = dict(_frames(frames))
    elif not isinstance(wires, dict):
        wires = {"intent_context": []}
    twins = {legacy_key(key) for key in wires if ":" in key}
    for key, wire in wires.items():
        try:
            if key not in twins:
                view[check_key(key)] = None if wire is None else _entry(key, wire, is_legacy)
        except (TypeError, ValueError) as error:
            faults.append(f"{key!r:.80}: {error}")
    if faults and report:
        LOG.warning(f"Dropped malformed context ({len(faults)}): {'; '.join(faults[:3])}")
    return view


def _entry(key: str, wire: object, is_legacy: bool) -> Entry:
    entry = as_shown(key, Entry.from_wire(wire))
    return replace(entry, route="legacy") if is_legacy else entry


def _frames(stack: Any) -> Iterator[tuple[str, object]]:
    try:
        for frame, started in reversed(stack.get("frame_stack", ())):
            ends = expiry(started, stack.get("timeout", 120))
            for entity in frame["entities"]:
                value, key = entity["data"][0]
                yield str(key), {"value": value, "expires_at": ends}
    except (AttributeError, LookupError, TypeError, ValueError):
        yield "frame_stack", []
