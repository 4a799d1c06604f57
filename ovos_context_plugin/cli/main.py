"""Entry point. Each command imports what it needs, after OVOS's paths are chosen."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from ..harness.scratch import use_scratch
from ..paths import bundled
from .check import check
from .doctor import doctor
from .enable import enable
from .graph import graph
from .memory import memory


@click.group()
def main() -> None:
    """Try, test and set up conversational context for OpenVoiceOS."""


@main.command()
def demo() -> None:
    """Type to the example skills. Needs no microphone, network or running assistant."""
    with TemporaryDirectory() as folder:
        use_scratch(Path(folder))
        from ..harness.assistant import Assistant  # noqa: PLC0415

        with Assistant() as assistant:
            for skill in sorted(bundled("skills_examples").glob("*/__init__.py")):
                assistant.load(skill.parent)
            click.echo('Try "bring me some tea" or "who is Ada Lovelace". Ctrl-D ends.', err=True)
            for line in filter(None, map(str.strip, sys.stdin)):
                click.echo(f"OVOS: {assistant.say(line).said or '(nothing matched)'}")


main.add_command(enable)
main.add_command(doctor)
main.add_command(check)
main.add_command(graph)
main.add_command(memory)
