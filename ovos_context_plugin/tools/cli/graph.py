"""``ovos-context graph``."""

import shutil
import subprocess
from pathlib import Path

import click

from ..analysis.drawing import as_dot, as_mermaid
from ..analysis.graph import dialog_tree
from ..analysis.outline import Outline
from ..analysis.reader import read_skill
from .terminal import show, without_traceback


@click.command()
@click.argument("skill_dir", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--svg",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Draw into this file instead. Needs Graphviz.",
)
def graph(skill_dir: Path, svg: Path | None) -> None:
    """Print a skill's dialog tree as Mermaid.

    Reads the source in SKILL_DIR without running it.
    """
    with without_traceback():
        edges = dialog_tree(_read(skill_dir))
        if svg:
            svg.write_bytes(_draw(as_dot(edges)))
        else:
            show(as_mermaid(edges))


def _read(folder: Path) -> Outline:
    try:
        return read_skill(folder)
    except SyntaxError as error:
        raise ValueError(f"{error.filename}:{error.lineno}: {error.msg}") from None


def _draw(source: str) -> bytes:
    if not shutil.which("dot"):
        raise ValueError("--svg needs the 'dot' program: install Graphviz, or leave out --svg")
    drawn = subprocess.run(["dot", "-Tsvg"], input=source.encode(), stdout=subprocess.PIPE)
    if drawn.returncode:
        raise ValueError("Graphviz could not draw this graph")
    return drawn.stdout
