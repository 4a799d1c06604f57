"""Notice a client whose session dates from before a crash of core."""

import os
import time
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from ovos_bus_client.message import Message

from ..context.conversation import Conversation
from ..ovos.sessions import DEFAULT_SESSION, carrier, session_id, view_of
from ..ovos.stack import STACK

_KEPT_SECONDS = 86_400


class Recovery:
    """Such a session is a step behind what the user heard, so its dialog must end.

    While a client that carries context is in mid-turn, an empty file in `folder` says so to the
    next core. A disk that refuses the file must not stop a turn.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._marked: set[str] = set()
        self._has_heard_default = False
        with suppress(OSError):
            folder.mkdir(0o700, parents=True, exist_ok=True)
            for mark in folder.iterdir():
                if mark.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    mark.unlink()

    def disregard_if_behind(self, utterance: Message, conversation: Conversation) -> None:
        """Note that a turn begins, and take no context from it if an earlier one was cut off."""
        name, session = session_id(utterance), carrier(utterance)
        is_behind = False
        if STACK.is_carried(name):
            is_behind = bool(session.get("intent_context")) and not self._mark(name)
        elif name == DEFAULT_SESSION and not self._has_heard_default:
            # Clients keep this one as the last core broadcast it, which is a turn behind.
            # Active skills in the first one heard show that it dates from before this plugin.
            self._has_heard_default = True
            is_behind = bool(session.get("active_skills") or session.get("active_handlers"))
        if is_behind:
            conversation.disregard(view_of(session))

    def note_end(self, name: str) -> None:
        """The session's client has been shown how its turn ended."""
        if name in self._marked:
            self._marked.remove(name)
            with suppress(OSError):
                os.unlink(self._path(name))

    def _mark(self, name: str) -> bool:
        """False if an earlier core has left its own mark."""
        if name not in self._marked:
            self._marked.add(name)
            try:
                os.close(os.open(self._path(name), os.O_CREAT | os.O_EXCL, 0o600))
            except OSError as error:
                return not isinstance(error, FileExistsError)
        return True

    def _path(self, name: str) -> str:
        return os.path.join(self._folder, sha256(name.encode(errors="replace")).hexdigest())
