"""``ovos-context check``."""

import sys
from pathlib import Path

import click

from ..analysis.checks import Finding, findings
from ..analysis.outline import Place
from ..analysis.reader import read_skill
from .terminal import plain, show, without_traceback

_COLOURS = {"error": "red", "advice": "yellow"}


@click.command()
@click.argument("skill_dir", type=click.Path(exists=True, file_okay=False, path_type=Path))
def check(skill_dir: Path) -> None:
    """Find dead gates and missing files in a skill.

    Reads the source in SKILL_DIR without running it. Errors exit with 1; advice does not.
    """
    with without_traceback():
        found = _findings_in(skill_dir)
    for finding in found:
        level = click.style(finding.level, fg=_COLOURS[finding.level])
        show(f"{plain(finding.place.path)}:{finding.place.line}: {level}: {plain(finding.text)}")
    errors = sum(finding.level == "error" for finding in found)
    show(f"{errors or 'No'} error{'' if errors == 1 else 's'}.", err=True)
    sys.exit(1 if errors else 0)


def _findings_in(folder: Path) -> list[Finding]:
    try:
        return findings(read_skill(folder))
    except SyntaxError as error:
        return [Finding(Place(Path(str(error.filename)), error.lineno or 1), "error", error.msg)]
