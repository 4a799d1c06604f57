"""Tell whoever is watching how a turn went. With nobody watching, nothing is collected."""

import time
from collections.abc import Iterator
from typing import Any

from ovos_bus_client.message import Message

from ..context.conversation import Conversation
from ..context.entry import Entry, check_number
from ..context.keys import legacy_prefix
from ..forms.state import decode, is_state_key
from ..matching.catalog import Catalog
from ..matching.explaining import how_it_was_read, reason
from ..matching.intent import plain_name
from ..matching.matcher import Round
from ..ovos import topics
from .turn import Turn

_LONGEST_LEASE = 60
_LONGEST_VALUE = 200
_LONGEST_SPEECH = 2000


class Lease:
    """True while anyone is watching. Watchers renew it, so it ends by itself when they are gone."""

    _until = 0.0

    def renew(self, message: Message) -> None:
        """Hold for the seconds that a watcher asks for, up to a minute."""
        seconds = min(check_number("seconds", message.data["seconds"]), _LONGEST_LEASE)
        self._until = max(self._until, time.monotonic() + seconds)

    def __bool__(self) -> bool:
        return time.monotonic() < self._until


def trace_of(turn: Turn, conversation: Conversation) -> dict[str, Any]:
    """The turn as ``watch`` and ``chat`` get it."""
    why = "stop or converse took it before the plugin's stages"
    if turn.intent == topics.REPEAT:
        why = "it asks to hear the open question again"
    elif turn.rewritten:
        why = turn.rewritten.way.value
    elif turn.round:
        why = reason(turn.round, turn.winner, turn.intent)
    return {
        "session": turn.session_id,
        "utterance": clip(turn.utterance),
        "rewritten": turn.rewritten and clip(turn.rewritten.text),
        "speech": [each[:_LONGEST_SPEECH] for each in turn.speech],
        "intent": turn.intent,
        "stage": turn.tier and turn.tier.name.lower(),
        "reason": why,
        "slots": turn.slots,
        "changes": list(_changes(turn, conversation)),
        **(turn.explanation or {"reading": [], "findings": []}),
    }


def explanation_of(round_: Round) -> dict[str, Any]:
    """The reader's steps; and each intent whose words fit, how well, and what kept it out."""
    found = round_.findings()
    return {
        "reading": [(step, clip(text)) for step, text in how_it_was_read(round_, found)],
        "findings": [
            (plain_name(each.intent.name), each.confidence, each.refusal) for each in found
        ],
    }


def dispatched_slots(turn: Turn, dispatch: Message, catalog: Catalog) -> dict[str, tuple[str, str]]:
    """The slots as core sent them to the handler."""
    intent = None if turn.before is None else catalog.intents.get(turn.intent or "")
    if intent is None:
        return {}
    sources, prefix = turn.winner.sources if turn.winner else {}, legacy_prefix(intent.skill_id)
    data = {name.removeprefix(prefix): value for name, value in dispatch.data.items()}
    names = (name for name in intent.slot_names if name in data)
    return {name: (clip(data[name]), sources.get(name, "said")) for name in names}


def reported_slots(report: Message) -> dict[str, tuple[str, str]]:
    """The slots as a mixin skill has settled them."""
    return {name: (clip(value), clip(of)) for name, (value, of) in report.data["slots"].items()}


def describe(key: str, entry: Entry, now: float) -> str:
    """An entry's value and what is left of its life."""
    left = []
    if (turns := entry.turns_remaining) is not None:
        left.append(f"{turns} turn{'' if turns == 1 else 's'}")
    if entry.expires_at is not None:
        left.append(f"{entry.expires_at - now:.0f} s")
    value = entry.value
    if form := decode(value) if is_state_key(key) else None:
        value = "{" + ", ".join(f"{name}: {each}" for name, each in form.values.items()) + "}"
    life = f"({' or '.join(left)} left)" if left else "(no end)"
    return life if value is None else f"= {clip(value)} {life}"


def clip(value: object) -> str:
    """As much of a value as a trace shows."""
    text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"


def _changes(turn: Turn, conversation: Conversation) -> Iterator[tuple[str, str, str]]:
    """What happened to each key that changed, the key, and how it now stands."""
    now = time.time()
    before, after = turn.before or {}, conversation.store.live(now)
    for key, entry in before.items():
        if key not in after:
            has_run_out = not entry.add_turns(-1).is_live(now) and key not in turn.written
            yield "ran out" if has_run_out else "removed", key, ""
    for key, entry in after.items():
        if entry != before.get(key):
            is_older = key in before and entry == before[key].add_turns(-1)
            yield "aged" if is_older else "set", key, describe(key, entry, now)
