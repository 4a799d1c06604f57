"""End the dialogs that a crash has left a step behind what the user heard."""

import time

from ovos_bus_client.message import Message

from .tap import CONNECTED, Handler
from .tracker import Tracker


class Recovery:
    def __init__(self, tracker: Tracker) -> None:
        self._tracker = tracker

    @property
    def handlers(self) -> dict[str, Handler]:
        return {CONNECTED: self._on_reconnected}

    def end_cut_turns(self, key_prefix: str) -> None:
        """A handler that was cut off may have asked its question, and not written its keys."""
        for session_id in self._tracker.busy_sessions():
            with self._tracker.editing(session_id) as conversation:
                conversation.clear(key_prefix, time.time())

    def _on_reconnected(self, _connected: Message) -> None:
        self.end_cut_turns("")
