"""Read and write the context that an OVOS session shows."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from ovos_bus_client.message import Message
from ovos_bus_client.session import SessionManager
from ovos_utils.log import LOG

from ..context.echoes import as_flag
from ..context.entry import Entry, expiry
from ..context.keys import check_key, legacy_key, name_of
from .stack import DEFAULT_SESSION, HAS_SPEC, carrier, session_id


def read(session: Mapping[str, Any], *, report: bool = False) -> dict[str, Entry]:
    """The entries in a serialised session, oldest first, without legacy twins or malformed ones."""
    entries: dict[str, Entry] = {}
    faults = []
    for key, wire in _wire_entries(session):
        try:
            entry = Entry.from_wire(wire)
            is_flag = entry.value is not None and as_flag(key, entry.value) is None
            entries[check_key(key)] = replace(entry, value=None) if is_flag else entry
        except (TypeError, ValueError) as error:
            faults.append(f"{key!r:.80}: {error}")
    if faults and report:
        LOG.warning(f"Dropped malformed context ({len(faults)}): {'; '.join(faults[:3])}")
    for key in [legacy_key(key) for key in entries if ":" in key]:
        entries.pop(key, None)
    return entries


def read_round(message: Message) -> dict[str, Entry]:
    """The entries in the session that core is running this round on."""
    if HAS_SPEC:
        return read({"intent_context": dict(SessionManager.get(message).intent_context or {})})
    if session_id(message) == DEFAULT_SESSION:
        return read({"context": SessionManager.default_session.context.serialize()})
    return read(carrier(message))


def show(message: Message, entries: Mapping[str, Entry], is_keyword: Callable[[str], bool]) -> None:
    """Make the round's session agree with `entries`, and keep them from stock Adapt.

    Adapt scores every utterance lower for each key that it can see. A session on the older
    stack is therefore left empty, and the default one on the newer stack lacks the keys
    that pass `is_keyword`. For a named session Adapt reads a copy, which is emptied.
    """
    is_default = session_id(message) == DEFAULT_SESSION
    if HAS_SPEC:
        session = SessionManager.get(message)
        if is_default:
            entries = {key: entry for key, entry in entries.items() if not is_keyword(key)}
        session.intent_context = _to_wire(entries, session.intent_context or {})
    elif is_default:
        SessionManager.default_session.context.clear_context()
    hidden = ("context", "intent_context")
    if "session" in message.context:
        message.context["session"] = {k: v for k, v in carrier(message).items() if k not in hidden}


def record(message: Message, key: str, entry: Entry | None) -> None:
    """Put a skill's write in its handler's session, under both spellings, where the stack can."""
    if not HAS_SPEC:
        return
    session = SessionManager.get(message)
    shown = dict(session.intent_context or {})
    keys = [each for each in shown if each.startswith(key)] if key.endswith(":") else [key]
    for spelling in (spelling for each in keys for spelling in _spellings(each)):
        if entry is not None or spelling in shown:
            shown[spelling] = entry and entry.to_wire()
    session.intent_context = shown


def heal_default_session() -> None:
    """Core raises on a malformed entry before any plugin runs, and keeps it for next time."""
    if HAS_SPEC:
        session = SessionManager.get_default_session()
        for key, wire in list((session.intent_context or {}).items()):
            if wire is not None and not _is_well_formed(wire):
                session.intent_context.pop(key, None)


def removed_keys(session: Mapping[str, Any]) -> set[str]:
    entries = session.get("intent_context") or {}
    return {key for key, wire in entries.items() if wire is None}


def _is_well_formed(wire: object) -> bool:
    try:
        Entry.from_wire(wire)
    except (TypeError, ValueError):
        return False
    return True


def _spellings(key: str) -> tuple[str, ...]:
    """The plugin's own entries start with an underscore, and no older code looks for them."""
    return (key, legacy_key(key)) if ":" in key and not name_of(key).startswith("_") else (key,)


def _to_wire(entries: Mapping[str, Entry], shown: Mapping[str, Any]) -> dict[str, Any]:
    wires = {}
    for key, entry in entries.items():
        uncharged = entry.add_turns(1)
        for spelling in _spellings(key):
            if spelling in shown or key not in shown:
                # After the round, core charges a turn to just the entries left untouched.
                wire = shown.get(spelling)
                wires[spelling] = wire if _says(spelling, wire, uncharged) else entry.to_wire()
    return wires


def _says(key: str, wire: object, entry: Entry) -> bool:
    return (
        isinstance(wire, dict)
        and as_flag(key, wire.get("value")) == as_flag(key, entry.value)
        and wire.get("expires_at") == entry.expires_at
        and wire.get("turns_remaining") == entry.turns_remaining
    )


def _wire_entries(session: Mapping[str, Any]) -> Iterator[tuple[str, object]]:
    if entries := session.get("intent_context"):
        pairs: Any = entries.items() if isinstance(entries, dict) else [("intent_context", [])]
        yield from ((key, wire) for key, wire in pairs if wire is not None)
        return
    try:
        stack = session.get("context") or {}
        for frame, started in reversed(stack.get("frame_stack", ())):
            for entity in frame["entities"]:
                value, key = entity["data"][0]
                yield (
                    key,
                    {"value": value, "expires_at": expiry(started, stack.get("timeout", 120))},
                )
    except (AttributeError, LookupError, TypeError, ValueError):
        yield "frame_stack", []
