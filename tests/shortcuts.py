"""Cheaper routes to the same answers, for the chores that take most of OVOS's time in a test.

Benchmarks do not take them: they measure OVOS as it ships.
"""

import inspect
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from math import inf

from websocket import _abnf

_stack_with_source = inspect.stack


def take_shortcuts():
    """Call this before importing OVOS."""
    inspect.stack = _stack
    _abnf.validate_utf8 = _is_utf8  # it decodes each bus message in pure Python
    for name in "importlib.metadata", "importlib_metadata":
        with suppress(ImportError):
            _scan_once(import_module(name))


def _stack(context=1):
    """The older stack reads the source of every frame for each log call, and uses none of it."""
    frame, records = sys._getframe(1), []
    if not frame.f_globals.get("__name__", "").startswith("ovos_"):
        return _stack_with_source(context)[1:]
    depth = 3 if frame.f_code.co_name == "_get_real_logger" else inf  # it wants only its caller
    while frame and len(records) < depth:
        code = frame.f_code
        records.append(
            inspect.FrameInfo(frame, code.co_filename, frame.f_lineno, code.co_name, None, None)
        )
        frame = frame.f_back
    return records


def _is_utf8(data):
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True


def _scan_once(metadata):
    """Each core looks for plugins a dozen times, reading every installed package each time."""
    scan = metadata.entry_points
    on_path = cache(lambda _path: scan())
    metadata.entry_points = lambda **choice: on_path(tuple(sys.path)).select(**choice)
