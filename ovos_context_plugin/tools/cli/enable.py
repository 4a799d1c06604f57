"""``ovos-context enable``"""

import logging

import click

from .terminal import plain, show, without_traceback


@click.command()
@click.option("--undo", is_flag=True, help="Take the last change back, keeping your later edits.")
def enable(undo: bool) -> None:
    """Add the plugin to the pipeline in your mycroft.conf.

    Puts its three stages in the right places, and keeps every other setting and comment.
    Restart OVOS afterwards.
    """
    logging.disable()  # OVOS logs a traceback for a file that it cannot parse.
    from ..install import switch  # noqa: PLC0415

    with without_traceback(click.ClickException):
        report = switch.undo() if undo else switch.enable()
    show(plain("\n".join(report)))
