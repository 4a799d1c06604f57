"""Start skills in scratch folders, for the commands that run them."""

import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import click

from ..harness.scratch import use_scratch
from ..harness.script import language_in
from .terminal import WrongCall, plain

if TYPE_CHECKING:
    from ..harness.chat import Chat

SKILL_DIR = click.Path(exists=True, file_okay=False, path_type=Path)

lang_option = click.option(
    "--lang", default="en-US", type=language_in, metavar="TAG", help="The language to start in."
)


@contextmanager
def sandbox(skills: Sequence[Path], lang: str) -> Iterator["Chat"]:
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        use_scratch(Path(scratch))
        try:
            from ..harness.chat import Chat  # noqa: PLC0415 - after the scratch folders are set
        except ModuleNotFoundError as error:
            raise WrongCall(
                f"{error}: install ovos-context-plugin with its 'tools' extra"
            ) from None
        with Chat(lang=lang) as chat:
            for folder in skills:
                _load(chat, folder)
            yield chat


def _load(chat: "Chat", folder: Path) -> None:
    try:
        chat.load(folder)
    except Exception as error:  # the skill's own code ran, and may raise anything
        frames = traceback.extract_tb(error.__traceback__)
        own = [each for each in frames if Path(each.filename).is_relative_to(folder.resolve())]
        place = f"{own[-1].filename}:{own[-1].lineno}" if own else f"cannot load {folder}"
        raise WrongCall(plain(f"{place}: {type(error).__name__}: {error}")) from None
