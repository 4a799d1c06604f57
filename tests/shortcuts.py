"""Cheaper routes to the same answers, for two look-ups that take most of OVOS's time in a test.

Benchmarks do not take them: they measure OVOS as it ships.
"""

import inspect
import sys
from functools import cache
from types import SimpleNamespace


def take_shortcuts():
    """Call this once the scratch folders are set: it imports OVOS."""
    from ovos_bus_client import message  # noqa: PLC0415
    from ovos_plugin_manager import utils  # noqa: PLC0415
    from ovos_utils import log  # noqa: PLC0415

    # The older stack reads the source of every frame for each log call, shown or not.
    log.inspect = message.inspect = SimpleNamespace(**vars(inspect) | {"stack": _stack})

    # Both read the metadata of every installed package, a dozen times for each core.
    scan = utils._iter_plugins
    on_path = cache(lambda group, _path: tuple(scan(group)))
    utils._iter_plugins = lambda group: on_path(group, tuple(sys.path))


def _stack():
    """``inspect.stack()`` without the lines of source."""
    frame, records = sys._getframe(1), []
    while frame:
        code = frame.f_code
        records.append(
            inspect.FrameInfo(frame, code.co_filename, frame.f_lineno, code.co_name, None, None)
        )
        frame = frame.f_back
    return records
