"""What every command needs to talk to a person."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from ...channel import Unfit

SKILL_DIR = click.Path(exists=True, file_okay=False, path_type=Path)

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_COLOURS = {"won": "green", "closed": "yellow", "error": "red", "why": "magenta"}


def plain(text: object) -> str:
    """`text` with its control characters spelled out, so that it cannot drive the terminal."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], str(text))


def show(text: str = "", *, err: bool = False) -> None:
    """Print `text`. Its ``click.style`` colours reach only a terminal, and none under NO_COLOR."""
    click.echo(text, err=err, color=False if os.environ.get("NO_COLOR") else None)


def show_speech(speech: list[str]) -> None:
    """Print each utterance on one line, or say that there was silence."""
    for line in speech or ["(silence)"]:
        show(f"{click.style('OVOS:', fg='cyan', bold=True)} {plain(' '.join(line.split()))}")


def show_rows(rows: list[str]) -> None:
    """Print the details of a turn, coloured by each row's first word."""
    for row in rows:
        colour = _COLOURS.get(row.split()[0])
        text = plain(" ".join(row.splitlines()))
        show(click.style(text, fg=colour) if colour else click.style(text, dim=True))


class WrongCall(click.ClickException):
    """A mistake in the arguments, which exits with 2 where a failed check exits with 1."""

    exit_code = 2


def refuse(unfit: Unfit | None) -> None:
    """End the command if this environment is unfit for it."""
    if unfit:
        raise click.ClickException(plain(unfit))


@contextmanager
def without_traceback(report: type[click.ClickException] = WrongCall) -> Iterator[None]:
    """Turn an error that the user caused into one line."""
    try:
        yield
    except (OSError, TypeError, ValueError) as error:
        raise report(plain(error)) from None
