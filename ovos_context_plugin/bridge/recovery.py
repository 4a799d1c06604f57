"""End the dialogs that a crash has left a step behind what the user heard."""

import time

from ovos_bus_client.message import Message

from . import stack, views
from .tap import CONNECTED, Handler
from .tracker import Tracker


class Recovery:
    """Must hear an utterance before the tracker does."""

    def __init__(self, tracker: Tracker) -> None:
        self._tracker = tracker
        self._has_heard_default = False

    @property
    def handlers(self) -> dict[str, Handler]:
        return {
            CONNECTED: self._on_reconnected,
            **dict.fromkeys(stack.UTTERANCE, self._on_utterance),
        }

    def end_cut_turns(self, key_prefix: str) -> None:
        """A handler that was cut off may have asked its question, and not written its keys."""
        for session_id in self._tracker.busy_sessions():
            with self._tracker.editing(session_id) as conversation:
                conversation.clear(key_prefix, time.time())

    def _on_reconnected(self, _connected: Message) -> None:
        self.end_cut_turns("")

    def _on_utterance(self, message: Message) -> None:
        """Clients keep the default session as the last core broadcast it, which is a turn behind.

        Active skills in the first one heard show that it dates from before this plugin.
        """
        if self._has_heard_default or stack.session_id(message) != stack.DEFAULT_SESSION:
            return
        self._has_heard_default = True
        session = stack.carrier(message)
        if session.get("active_skills") or session.get("active_handlers"):
            with self._tracker.editing(stack.DEFAULT_SESSION) as conversation:
                for key, entry in views.read(session).items():
                    conversation.echoes.expect(key, entry)
