"""Open forms and last slots are private context entries: they decay and travel like any other."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import fields
from datetime import date, time, timedelta
from typing import Any

from ..context.entry import Entry
from ..reading.reply import Act, Fit, Reply
from .form import Form, Step

FORM = ":_form."
LAST = ":_last."


def state_key(kind: str, intent: str) -> str:
    """The intent's private key for `FORM` or `LAST`: ``skill:_form.order``."""
    return intent.removesuffix(".intent").replace(":", kind, 1)


def is_state_key(key: str) -> bool:
    """Whether the entry is a form or last slots, and so no author's own context."""
    return FORM in key or LAST in key


def form_keys(entries: Mapping[str, Entry]) -> frozenset[str]:
    """The keys of the open forms."""
    return frozenset(key for key in entries if FORM in key)


def newest_first(kind: str, entries: Mapping[str, Entry]) -> Iterator[tuple[str, str, Form]]:
    """The key, the intent and the state of each entry of that kind that is well formed."""
    for key in reversed([key for key in entries if kind in key]):
        if form := decode(entries[key].value):
            yield key, key.replace(kind, ":", 1), form


def encode(state: Form | Reply) -> str:
    """JSON for a context entry, or for the match that takes a reply to its skill."""
    parts = {each.name: getattr(state, each.name) for each in fields(state)}
    return json.dumps(parts, default=tagged, ensure_ascii=False, allow_nan=False)


def decode(text: Any) -> Form | None:
    """None for anything but a form; a client that carries its session can send anything."""
    try:
        parts = json.loads(text, object_hook=_untagged)
        return Form(
            dict(parts["values"]),
            tuple(map(str, parts["confirmed"])),
            Step(parts["step"]),
            parts["slot"] and str(parts["slot"]),
            int(parts["misses"]),
            str(parts["question"]),
            tuple(map(str, parts["borrowed"])),
            {name: tuple(options) for name, options in parts["doubts"].items()},
            _hours(parts["daypart"]),
        )
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
        return None


def decode_reply(text: str) -> Reply:
    """The reply that the plugin read."""
    parts = json.loads(text, object_hook=_untagged)
    return Reply(
        parts["values"],
        {name: tuple(options) for name, options in parts["doubts"].items()},
        parts["presumed"],
        tuple(map(tuple, parts["rejected"])),
        tuple(parts["reopened"]),
        tuple(parts["pointed"]),
        _hours(parts["daypart"]),
        parts["act"] and Act(parts["act"]),
        Fit(parts["fit"]),
    )


def _hours(daypart: Any) -> tuple[int, int] | None:
    return (int(daypart[0]), int(daypart[1])) if daypart else None


def tagged(value: object) -> dict[str, Any]:
    """JSON for the slot values that have none of their own."""
    if isinstance(value, timedelta):
        return {"$duration": value.total_seconds()}
    if type(value) is date or type(value) is time:
        return {f"${type(value).__name__}": value.isoformat()}
    raise TypeError(f"a slot holds JSON, a date, a time or a timedelta, not {value!r:.40}")


def _untagged(value: Any) -> Any:
    match value:
        case {"$duration": seconds}:
            return timedelta(seconds=seconds)
        case {"$date": text}:
            return date.fromisoformat(text)
        case {"$time": text}:
            return time.fromisoformat(text)
    return value
