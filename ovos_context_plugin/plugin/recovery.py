"""End the dialogs that a crash has left a step behind what the user heard."""

import time
from collections.abc import Iterable

from ovos_bus_client.message import Message

from ..context.conversation import MAX_CONVERSATIONS
from ..ovos import stack, topics, views
from ..ovos.tap import CONNECTED, DISPATCH, Handler
from .open_turns import OpenTurns
from .tracker import Tracker

_Held = tuple[str, str]
"""A session and one of its keys."""


class Recovery:
    """Must hear a turn begin and end before the tracker does."""

    def __init__(self, tracker: Tracker, open_turns: OpenTurns) -> None:
        self._tracker = tracker
        self._open_turns = open_turns
        self._has_heard_default = False
        self._unfinished: dict[tuple[str, str], None] = {}
        """The session and the skill of each handler that was called and has not returned."""
        self._cut_before: dict[str, tuple[str, set[_Held]]] = {}
        """For a skill that may have a new load: that load, and what cut turns left before it."""

    @property
    def handlers(self) -> dict[str, Handler]:
        return {
            CONNECTED: self._on_reconnected,
            DISPATCH: self._on_dispatch,
            stack.HANDLER_COMPLETE: self._on_handler_complete,
            stack.HANDLED: self._on_handled,
            topics.WRITE: self._on_write,
            **dict.fromkeys(stack.UTTERANCE, self._on_utterance),
        }

    def note_new_load(self, skill_id: str, writer: str) -> None:
        """What it writes while it is still proving itself is no part of a cut turn."""
        if skill_id not in self._cut_before or self._cut_before[skill_id][0] != writer:
            self._cut_before[skill_id] = writer, self._left_by_cut_turns(skill_id)

    def end_turns_of_old_load(self, skill_id: str) -> None:
        self._end(self._cut_before.pop(skill_id)[1], skill_id)

    def _on_reconnected(self, _connected: Message) -> None:
        self._end(self._left_by_cut_turns(None), None)

    def _left_by_cut_turns(self, skill_id: str | None) -> set[_Held]:
        """A handler that was cut off may have asked its question, and not written its keys."""
        cut = [session for session, skill in list(self._unfinished) if skill_id in (None, skill)]
        held, prefix = set[_Held](), f"{skill_id}:" if skill_id else ""
        for session_id in {*self._tracker.busy_sessions(), *cut}:
            with self._tracker.editing(session_id) as conversation:
                keys = conversation.store.entries
                held.update((session_id, key) for key in keys if key.startswith(prefix))
        return held

    def _end(self, held: Iterable[_Held], skill_id: str | None) -> None:
        for each in [each for each in list(self._unfinished) if skill_id in (None, each[1])]:
            self._unfinished.pop(each, None)
        for session_id, key in held:
            with self._tracker.editing(session_id) as conversation:
                conversation.write(key, None, time.time())

    def _on_write(self, message: Message) -> None:
        key = message.data["target"]
        if noted := self._cut_before.get(key.partition(":")[0]):
            noted[1].discard((message.data["session_id"], key))

    def _on_dispatch(self, message: Message) -> None:
        self._unfinished[_handler(message)] = None
        if len(self._unfinished) > MAX_CONVERSATIONS:
            del self._unfinished[next(iter(self._unfinished))]

    def _on_handler_complete(self, message: Message) -> None:
        self._unfinished.pop(_handler(message), None)

    def _on_utterance(self, message: Message) -> None:
        session_id, session = stack.session_id(message), stack.carrier(message)
        if stack.is_carried(session_id):
            is_behind = bool(session.get("intent_context")) and self._open_turns.begin(session_id)
        elif session_id == stack.DEFAULT_SESSION and not self._has_heard_default:
            # Clients keep this one as the last core broadcast it, which is a turn behind.
            # Active skills in the first one heard show that it dates from before this plugin.
            self._has_heard_default = True
            is_behind = bool(session.get("active_skills") or session.get("active_handlers"))
        else:
            is_behind = False
        if is_behind:
            with self._tracker.editing(session_id) as conversation:
                conversation.disregard(views.read(session))

    def _on_handled(self, message: Message) -> None:
        session_id = stack.session_id(message)
        if stack.is_carried(session_id):
            with self._tracker.editing(session_id) as conversation:
                is_over = conversation.is_ended_by(message.context.get(topics.ROUND))
            if is_over:
                self._open_turns.end(session_id)


def _handler(message: Message) -> tuple[str, str]:
    return stack.session_id(message), str(message.context.get("skill_id"))
