"""Whether anyone is watching. Both the plugin and the skills need to know."""

import time

from ovos_bus_client.message import Message

from ..context.entry import check_number

_LONGEST_LEASE = 60


class Lease:
    """Watchers renew this every few seconds, so tracing ends by itself when they are gone."""

    _until = 0.0

    def renew(self, message: Message) -> None:
        seconds = min(check_number("seconds", message.data["seconds"]), _LONGEST_LEASE)
        self._until = max(self._until, time.monotonic() + seconds)

    def __bool__(self) -> bool:
        return time.monotonic() < self._until
