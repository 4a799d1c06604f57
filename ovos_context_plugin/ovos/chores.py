"""Spare the older stack two chores that take half of its time, and that the newer one has dropped.

Neither changes a result. They only save time, so a library that is built differently is left be.
"""

import inspect
import sys
from contextlib import suppress
from types import FrameType, SimpleNamespace
from typing import Any

from ovos_bus_client import message
from ovos_utils import log


def skip_reading_source() -> None:
    """Each log call and ``dig_for_message`` reads the source of every frame, and uses none."""
    for module in log, message:
        module.inspect = SimpleNamespace(**vars(inspect) | {"stack": _stack})


def skip_second_utf8_check(bus: Any) -> None:
    """The websocket checks each message byte by byte in Python, and then decodes it strictly."""

    def skip() -> None:
        with suppress(AttributeError):  # or it is not connected yet
            bus.client.sock.cont_frame.skip_utf8_validation = True

    bus.on("open", skip)
    skip()


def _stack() -> list[inspect.FrameInfo]:
    frame: FrameType | None = sys._getframe(1)
    records = []
    while frame:
        file, function = frame.f_code.co_filename, frame.f_code.co_name
        records.append(inspect.FrameInfo(frame, file, frame.f_lineno, function, None, None))
        frame = frame.f_back
    return records
