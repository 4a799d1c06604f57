"""Entry point."""

import sys

from ... import channel


def main() -> None:
    """Run a command, or say in one line what this environment lacks for it."""
    if outdated := channel.outdated_library():
        sys.exit(f"Error: {outdated}")
    from .commands import ovos_context  # noqa: PLC0415 - needs those libraries

    try:
        ovos_context()
    except ImportError:
        if unfit := channel.unfit():
            sys.exit(f"Error: {unfit}")
        raise
