"""``ovos-context test``."""

import sys
from pathlib import Path

import click

from ..harness.script import Line, Mismatch, play, read_script
from .sandbox import SKILL_DIR, lang_option, sandbox
from .terminal import plain, show, without_traceback

LINES = """\b
User: bring me some tea
OVOS: * Do you take milk?     all that is said, or (silence)
Dialog: ask_milk              that .dialog file was spoken
Intent: order                 or (none)
Slot: size = large            or = (none)
Context: milk_question        or = a value, or = (none)
Session: kitchen
Lang: de-DE
Wait: 2 minutes"""


@click.command(epilog=LINES)
@click.option(
    "--skill",
    "skills",
    multiple=True,
    required=True,
    type=SKILL_DIR,
    metavar="SKILL_DIR",
    help="A skill to load. Repeat it for more.",
)
@lang_option
@click.argument(
    "files",
    metavar="FILE...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
)
def test(skills: tuple[Path, ...], lang: str, files: tuple[Path, ...]) -> None:
    """Play written conversations to skills.

    Each FILE starts with fresh skills, context and memory, and has lines such as these:
    """
    with without_traceback():
        scripts = {file: read_script(file) for file in files}
    failures = 0
    for file, lines in scripts.items():
        failure = _failure(lines, skills, lang)
        failures += bool(failure)
        verdict = click.style("FAIL", fg="red") if failure else click.style("ok  ", fg="green")
        show(f"{verdict} {plain(failure or file)}")
    show(f"{len(scripts) - failures} passed, {failures} failed.")
    sys.exit(1 if failures else 0)


def _failure(lines: list[Line], skills: tuple[Path, ...], lang: str) -> str | None:
    with sandbox(skills, lang) as assistant:
        try:
            play(lines, assistant)
        except Mismatch as mismatch:
            return str(mismatch)
    return None
