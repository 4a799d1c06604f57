"""``ovos-context watch``."""

from contextlib import suppress
from threading import Event
from typing import Any

import click

from ..harness.report import summary, why
from .terminal import plain, show, show_rows, show_speech, without_traceback

_RENEW_SECONDS = 3


@click.command()
@click.option("--why", "explains", is_flag=True, help="Also explain each turn.")
def watch(explains: bool) -> None:
    """Show each turn of a running assistant, live.

    Connects to the bus in your mycroft.conf. Ctrl-C ends, and tracing stops soon after.
    """
    with without_traceback(click.ClickException):
        from ...ovos import topics  # noqa: PLC0415
        from ...ovos.tap import tap_on  # noqa: PLC0415
        from ..install.ping import connected, hello_on  # noqa: PLC0415

        with connected() as bus, suppress(KeyboardInterrupt):
            renewal = topics.envelope(topics.WATCH, {"seconds": 3 * _RENEW_SECONDS})
            tap_on(bus).listen({topics.TRACE: lambda message: _show(message.data, explains)})
            bus.emit(renewal)
            advice = "" if hello_on(bus) else " The plugin does not answer yet: try doctor."
            show(f"Watching {bus.client.url}.{advice}", err=True)
            while not Event().wait(_RENEW_SECONDS):
                if bus.connected_event.is_set():
                    bus.emit(renewal)


def _show(trace: dict[str, Any], explains: bool) -> None:
    show(plain(f"User ({trace['session']}): {' '.join(trace['utterance'].split())}"))
    show_speech(trace["speech"])
    show_rows(summary(trace) + (why(trace) if explains else []))
