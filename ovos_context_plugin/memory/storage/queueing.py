"""Taking turns to update a value.

An update writes only if the value is still the one that it read, and that alone makes it atomic.
An owner's writers also queue, so that quick ones cannot keep a slow one from ever finishing. A
ticket lapses, so a writer that dies or hangs holds nobody up for long.
"""

import os
import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from hashlib import sha256
from pathlib import Path
from uuid import uuid4

TICKET_SECONDS = 5
PAUSE_SECONDS = 0.001
"""Between two looks at a queue or a lock."""

_UPDATING: ContextVar[tuple[Hashable, ...]] = ContextVar("ovos_context_updating", default=())


def is_in_update() -> bool:
    """Whether the running code is an update's function, which must not queue behind itself."""
    return bool(_UPDATING.get())


def check_writable(holder: Hashable, name: str) -> None:
    """Refuse a write that would make the update around it start again for ever."""
    if (holder, name) in _UPDATING.get():
        raise ValueError(f"the function that updates {name!r} must return its value, not set it")


@contextmanager
def updating(holder: Hashable, name: str) -> Iterator[None]:
    """Stands around the function that updates one of `holder`'s values."""
    check_writable(holder, name)
    token = _UPDATING.set((*_UPDATING.get(), (holder, name)))
    try:
        yield
    finally:
        _UPDATING.reset(token)


class FileQueue:
    """One owner's writers, in any process. A ticket is an empty file, named for when it came."""

    def __init__(self, folder: Path, owner: str) -> None:
        self._folder = folder
        self._prefix = f"ticket-{sha256(owner.encode()).hexdigest()[:16]}-"

    def tickets(self) -> list[str]:
        """Those that have not lapsed."""
        live = []
        for name in os.listdir(self._folder):
            if name.startswith(self._prefix):
                if abs(time.time() - float(name.split("-")[2])) < TICKET_SECONDS:
                    live.append(name)
                else:
                    self.leave(name)
        return live

    def join(self) -> str:
        """Take a ticket, and return it when all earlier ones are gone."""
        ticket = f"{self._prefix}{time.time():020.6f}-{uuid4().hex}"
        (self._folder / ticket).touch(mode=0o600)
        while ahead := sum(each < ticket for each in self.tickets()):
            time.sleep(ahead * PAUSE_SECONDS)
        return ticket

    def leave(self, ticket: str) -> None:
        """A ticket that cannot be removed still lapses."""
        with suppress(OSError):
            (self._folder / ticket).unlink()
