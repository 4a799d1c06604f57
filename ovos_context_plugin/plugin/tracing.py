"""Tell whoever is watching how each turn went. With nobody watching, nothing is collected."""

import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from ovos_bus_client.message import Message

from ..context.entry import Entry
from ..context.keys import legacy_prefix
from ..forms.state import decode, is_state_key
from ..matching.explaining import how_it_was_read, reason
from ..matching.intent import Tier, Verdict, plain_name
from ..matching.matcher import Round
from ..ovos import stack, topics
from ..ovos.tap import DISPATCH, Handler
from .lease import Lease
from .tracker import Tracker

_LONGEST_VALUE = 200
_MOST_OPEN = 256


@dataclass
class Trace:
    session: str
    utterance: str
    speech: list[str] = field(default_factory=list)
    intent: str | None = None
    stage: str | None = None
    """The plugin's stage that made the match, if one did."""
    reason: str = "stop or converse took it before the plugin's stages"
    slots: dict[str, tuple[str, str]] = field(default_factory=dict)
    """Each slot's value, and where that came from."""
    reading: list[tuple[str, str]] = field(default_factory=list)
    """Each step of the reader, and what it found."""
    findings: list[tuple[str, float, str | None]] = field(default_factory=list)
    """Each intent whose words fit, how well, and what kept it out."""
    changes: list[tuple[str, str, str]] = field(default_factory=list)
    """What happened to each key that changed, the key, and how it now stands."""


@dataclass
class _Open:
    trace: Trace
    before: dict[str, Entry]
    round: Round | None = None
    winner: Verdict | None = None


class Tracer:
    def __init__(self, bus: Any, tracker: Tracker) -> None:
        self._bus, self._tracker = bus, tracker
        self._is_watched = Lease()
        self._open: dict[str, _Open] = {}

    @property
    def first_handlers(self) -> dict[str, Handler]:
        """These must hear an utterance before it is counted."""
        return dict.fromkeys(stack.UTTERANCE, self._on_utterance)

    @property
    def handlers(self) -> dict[str, Handler]:
        ends = (stack.HANDLED, *(() if stack.HAS_SPEC else stack.STOP))
        return {
            topics.WATCH: self._on_watch,
            topics.SLOTS: self._on_slots,
            DISPATCH: self._on_dispatch,
            **dict.fromkeys(stack.SPEAK, self._on_speak),
            **dict.fromkeys(ends, self._on_end),
        }

    def note(self, message: Message, round_: Round, tier: Tier, winner: Verdict | None) -> None:
        turn = self._open.get(stack.session_id(message))
        if turn is None or message.msg_type == stack.PROBE:
            return
        if turn.round is None or (winner and turn.round is not round_):
            turn.round = round_
            findings = round_.findings()
            turn.trace.reading = [
                (step, _clip(text)) for step, text in how_it_was_read(round_, findings)
            ]
            turn.trace.findings = [
                (plain_name(each.intent.name), each.confidence, each.refusal) for each in findings
            ]
        if winner:
            turn.winner, turn.trace.stage = winner, tier.name.lower()

    def finish(self, session_id: str) -> None:
        if turn := self._open.pop(session_id, None):
            trace, now = turn.trace, time.time()
            if turn.round:
                trace.reason = reason(turn.round, turn.winner, trace.intent)
            with self._tracker.editing(session_id) as conversation:
                after, written = conversation.store.live(now), set(conversation.written)
            for key in turn.before:
                if key not in after:
                    trace.changes.append(("removed" if key in written else "ran out", key, ""))
            for key, entry in after.items():
                if entry != turn.before.get(key):
                    is_older = key in turn.before and entry == turn.before[key].add_turns(-1)
                    trace.changes.append(
                        ("aged" if is_older else "set", key, describe(key, entry, now))
                    )
            self._bus.emit(topics.envelope(topics.TRACE, asdict(trace)))

    def _on_watch(self, message: Message) -> None:
        self._is_watched.renew(message)

    def _on_utterance(self, message: Message) -> None:
        session_id = stack.session_id(message)
        self.finish(session_id)  # a turn that waits in get_response has no end of its own
        if self._is_watched and len(self._open) < _MOST_OPEN:
            with self._tracker.editing(session_id) as conversation:
                before = {
                    k: v for k, v in conversation.store.entries.items() if v.turns_remaining != 0
                }
            trace = Trace(session_id, _clip(message.data["utterances"][0]))
            self._open[session_id] = _Open(trace, before)
        elif not self._is_watched:
            self._open.clear()

    def _on_dispatch(self, message: Message) -> None:
        if turn := self._open.get(stack.session_id(message)):
            turn.trace.intent = plain_name(message.msg_type)
            intent = turn.round and turn.round.catalog.intents.get(turn.trace.intent)
            sources = turn.winner.sources if turn.winner else {}
            prefix = legacy_prefix(message.context["skill_id"])
            data = {name.removeprefix(prefix): value for name, value in message.data.items()}
            names = intent.slot_names if intent else ()
            turn.trace.slots = with_sources({k: data[k] for k in names if k in data}, sources)

    def _on_slots(self, message: Message) -> None:
        if turn := self._open.get(message.data["session_id"]):
            turn.trace.slots = {
                k: (str(v), str(of)) for k, (v, of) in message.data["slots"].items()
            }

    def _on_speak(self, message: Message) -> None:
        if turn := self._open.get(stack.session_id(message)):
            turn.trace.speech = [*turn.trace.speech[-50:], str(message.data["utterance"])[:2000]]

    def _on_end(self, message: Message) -> None:
        self.finish(stack.session_id(message))


def with_sources(
    values: Mapping[str, Any], sources: Mapping[str, str]
) -> dict[str, tuple[str, str]]:
    return {name: (_clip(value), sources.get(name, "said")) for name, value in values.items()}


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
    return life if value is None else f"= {_clip(value)} {life}"


def _clip(value: object) -> str:
    text = str(value)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"
