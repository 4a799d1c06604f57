"""``chat``, ``demo`` and ``test``: the commands that run skills, in scratch folders."""

import sys
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import click

from ... import channel
from ...paths import bundled
from ..harness.report import summary, why
from ..harness.scratch import use_scratch
from ..harness.script import SILENCE, Line, Mismatch, language_in, play, read_script, seconds_in
from .terminal import (
    SKILL_DIR,
    WrongCall,
    plain,
    refuse,
    show,
    show_rows,
    show_speech,
    without_traceback,
)

if TYPE_CHECKING:
    from ..harness.chat import Chat

_COMMANDS = """\
/why           explain the last turn
/context       list the live context
/session NAME  speak from another room
/lang TAG      speak another language
/wait SECONDS  let time pass
/save FILE     write this conversation as a test
/quit          end, as Ctrl-D does"""

_LINES = """\b
User: bring me some tea
OVOS: * Do you take milk?     all that is said, or (silence)
Dialog: ask_milk              that .dialog file was spoken
Intent: order                 or (none)
Slot: size = large            or = (none)
Context: milk_question        or = a value, or = (none)
Session: kitchen
Lang: de-DE
Wait: 2 minutes"""

_lang_option = click.option(
    "--lang", default="en-US", type=language_in, metavar="TAG", help="The language to start in."
)


@click.command(epilog=f"\b\n{_COMMANDS}")
@click.argument("skill_dirs", metavar="SKILL_DIR...", nargs=-1, required=True, type=SKILL_DIR)
@_lang_option
def chat(skill_dirs: tuple[Path, ...], lang: str) -> None:
    """Type to skills, and see what each turn did.

    Needs no microphone, network or running assistant. Also reads from a pipe.
    """
    with _sandbox(skill_dirs, lang) as assistant:
        show("Type to the skills. /help lists the commands; Ctrl-D ends.", err=True)
        _Console(assistant, is_detailed=True).run()


@click.command()
def demo() -> None:
    """Type to the example skills."""
    examples = sorted(each.parent for each in bundled("skills_examples").glob("*/__init__.py"))
    with _sandbox(examples, "en-US") as assistant:
        tips = '"bring me some tea", "order a pizza" or "who is Ada Lovelace"'
        show(f"Try {tips}. /why explains a turn; Ctrl-D ends.", err=True)
        _Console(assistant, is_detailed=False).run()


class _Console:
    def __init__(self, assistant: "Chat", is_detailed: bool) -> None:
        self._assistant, self._is_detailed = assistant, is_detailed
        self._script = [] if assistant.lang == "en-US" else [f"Lang: {assistant.lang}"]
        self._trace: dict[str, Any] = {}
        self._commands: dict[str, Callable[[str], None]] = {
            "why": lambda _: show_rows(why(self._trace) or ["  Nothing has been said yet."]),
            "context": self._context,
            "session": self._session,
            "lang": self._lang,
            "wait": self._wait,
            "save": self._save,
            "help": lambda _: show(_COMMANDS),
        }

    def run(self) -> None:
        self._assistant.get_ready()
        for line in filter(None, _typed_lines()):
            name, _, argument = line[1:].partition(" ")
            try:
                if not line.startswith("/"):
                    self._say(line)
                elif name.lower() in ("quit", "exit"):
                    return
                elif name.lower() in self._commands:
                    self._commands[name.lower()](argument.strip())
                else:
                    raise ValueError(f"there is no /{name}; /help lists the commands")
            except (OSError, ValueError) as error:
                show(click.style(plain(f"Error: {error}"), fg="red"), err=True)

    def _say(self, utterance: str) -> None:
        outcome = self._assistant.say(utterance)
        self._trace = outcome.trace
        show_speech(outcome.speech)
        show_rows([f"  error   {error}" for error in outcome.errors])
        if self._is_detailed:
            show_rows(summary(outcome.trace))
        said = [" ".join(each.split()) for each in outcome.speech if each.strip()]
        self._script += [f"User: {utterance}", *(f"OVOS: {each}" for each in said or [SILENCE])]

    def _context(self, _argument: str) -> None:
        from ...plugin.tracing import describe  # noqa: PLC0415

        entries, now = self._assistant.entries.items(), time.time()
        rows = [f"  {key} {describe(key, entry, now)}" for key, entry in entries]
        show_rows(rows or ["  The context is empty."])

    def _session(self, name: str) -> None:
        if name:
            self._assistant.session_id = name
            self._script.append(f"Session: {name}")
        show_rows([f"  session {self._assistant.session_id}"])

    def _lang(self, tag: str) -> None:
        if tag:
            self._assistant.use_language(language_in(tag))
            self._script.append(f"Lang: {self._assistant.lang}")
        show_rows([f"  lang    {self._assistant.lang}"])

    def _wait(self, text: str) -> None:
        before = self._assistant.entries
        self._assistant.wait(seconds_in(text))
        self._script.append(f"Wait: {text}")
        show_rows([f"  ran out {key}" for key in before if key not in self._assistant.entries])

    def _save(self, name: str) -> None:
        if not name:
            raise ValueError("name the file: /save tea.txt")
        try:
            with Path(name).expanduser().open("x", encoding="utf-8") as file:
                file.writelines(f"{line}\n" for line in self._script)
        except FileExistsError:
            raise ValueError(f"{name} exists already; choose another name") from None
        show_rows([f"  saved   {name}"])


def _typed_lines() -> Iterator[str]:
    if not sys.stdin.isatty():
        for line in TextIOWrapper(sys.stdin.buffer, "utf-8-sig", "replace"):
            if line.strip():
                show(f"User: {plain(line.strip())}")
            yield line.strip()
        return
    with suppress(ImportError):
        import_module("readline")  # gives input() its history and editing keys
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            yield input("User: ").strip()
    show()


@click.command(epilog=_LINES)
@click.option(
    "--skill",
    "skills",
    multiple=True,
    required=True,
    type=SKILL_DIR,
    metavar="SKILL_DIR",
    help="A skill to load. Repeat it for more.",
)
@_lang_option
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
    with _sandbox(skills, lang) as assistant:
        try:
            play(lines, assistant)
        except Mismatch as mismatch:
            return str(mismatch)
    return None


@contextmanager
def _sandbox(skills: Sequence[Path], lang: str) -> Iterator["Chat"]:
    refuse(channel.unfit_for_assistant())
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        use_scratch(Path(scratch))
        from ..harness.chat import Chat  # noqa: PLC0415 - after the scratch folders are set

        with Chat(lang=lang) as assistant:
            for folder in skills:
                _load(assistant, folder)
            yield assistant


def _load(assistant: "Chat", folder: Path) -> None:
    try:
        skill = assistant.load(folder)
    except Exception as error:  # the skill's own code ran, and may raise anything
        frames = traceback.extract_tb(error.__traceback__)
        own = [each for each in frames if Path(each.filename).is_relative_to(folder.resolve())]
        place = f"{own[-1].filename}:{own[-1].lineno}" if own else f"cannot load {folder}"
        raise WrongCall(plain(f"{place}: {type(error).__name__}: {error}")) from None
    runtime = getattr(skill, "_context_runtime", None)
    for fault in runtime.registry.faults if runtime else ():  # OVOS's log is off here
        show(plain(fault), err=True)
