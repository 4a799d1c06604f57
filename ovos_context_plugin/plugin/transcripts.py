"""Keep transcripts where the owner has turned them on, and delete them when their time is up."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from queue import Empty, Full, Queue
from threading import Thread

from ovos_utils.log import LOG

from ..memory.storage.base import Line, Owner
from ..ovos.settings import Settings

LOG_NAME = "transcript"

_BACKLOG = 1000
_FIRST_PURGE_SECONDS = 60
_PURGE_SECONDS = 3600


class Transcripts:
    """The storage may be slow or down, so a thread of its own does the writing, in order."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._jobs: Queue[Callable[[], None] | None] = Queue(_BACKLOG)
        self._last_fault = ""
        Thread(target=self._work, name="context transcripts", daemon=True).start()

    def add(self, owner: Owner, role: str, text: str) -> None:
        if days := self._settings.transcript_days:
            now = time.time()
            line = Line(role, text, now, now + days * 86_400)
            self._submit(lambda: self._settings.storage.append(owner, LOG_NAME, [line]))

    def flush(self) -> Future[None]:
        """Done once every line so far has been written or given up on."""
        done: Future[None] = Future()
        self._submit(lambda: done.set_result(None))
        return done

    def close(self) -> None:
        self._submit(None)

    def _submit(self, job: Callable[[], None] | None) -> None:
        try:
            self._jobs.put_nowait(job)
        except Full:
            self._report("the storage is too slow")

    def _work(self) -> None:
        purge_at = time.monotonic() + _FIRST_PURGE_SECONDS
        while True:
            if time.monotonic() >= purge_at:
                purge_at = time.monotonic() + _PURGE_SECONDS
                self._run(lambda: self._settings.storage.purge())
            try:
                job = self._jobs.get(timeout=max(0, purge_at - time.monotonic()))
            except Empty:
                continue
            if job is None:
                return
            self._run(job)

    def _run(self, job: Callable[[], None]) -> None:
        try:
            job()
        except (RuntimeError, ValueError) as error:
            self._report(str(error))

    def _report(self, fault: str) -> None:
        if fault != self._last_fault:
            self._last_fault = fault
            LOG.error(f"Transcripts are not being kept up: {fault}")
