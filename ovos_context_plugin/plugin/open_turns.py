"""Note on disk which sessions are in mid-turn, so that the next core can tell what was cut off."""

import time
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

_KEPT_SECONDS = 86_400


class OpenTurns:
    """An empty file for each, named by a hash. A disk that refuses them must not stop a turn."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._ours: set[str] = set()
        with suppress(OSError):
            folder.mkdir(0o700, parents=True, exist_ok=True)
            for mark in folder.iterdir():
                if mark.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    mark.unlink()

    def begin(self, session_id: str) -> bool:
        """Returns whether an earlier core left a turn of this session open."""
        if session_id in self._ours:
            return False
        self._ours.add(session_id)
        try:
            self._mark(session_id).touch(0o600, exist_ok=False)
        except OSError as error:
            return isinstance(error, FileExistsError)
        return False

    def end(self, session_id: str) -> None:
        if session_id in self._ours:
            self._ours.remove(session_id)
            with suppress(OSError):
                self._mark(session_id).unlink()

    def _mark(self, session_id: str) -> Path:
        return self._folder / sha256(session_id.encode(errors="replace")).hexdigest()
