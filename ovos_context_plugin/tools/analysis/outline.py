"""What a skill's source and resource files say about its dialogs, and where they say it."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Any

from ...language.syntax import placeholders, read_lines

FOLDERS = ("locale", "vocab", "dialog", "regex")
_SUFFIXES = (".intent", ".voc", ".entity", ".rx", ".dialog", ".blacklist")

UNKNOWN = "(computed)"
"""Shown for a name that only running the skill would give."""


class Locales:
    """A skill's resource files, in every language that it has."""

    def __init__(self, root: Path) -> None:
        self.files: dict[str, list[Path]] = {}
        """By language. A folder with no resource file in it is not a language yet."""
        for folder in (each for name in FOLDERS for each in sorted(root.glob(f"{name}/*/"))):
            for path in sorted(folder.rglob("*")):
                if path.suffix in _SUFFIXES and path.is_file():
                    self.files.setdefault(_language(folder.name), []).append(path)

    @cached_property
    def languages_by_file(self) -> dict[str, set[str]]:
        """For each file name, the languages in which it has something to say."""
        return self._languages_by(lambda path: [path.name] if _is_filled(path) else [])

    @cached_property
    def keywords(self) -> dict[str, set[str]]:
        """For each Adapt keyword in lower case, the languages in which it can be said."""
        return self._languages_by(lambda path: map(str.lower, _keywords_in(path)))

    def placeholders(self, file_name: str) -> list[str]:
        """The slots in an ``.intent`` file, in any language."""
        found: list[str] = []
        for path in (each for paths in self.files.values() for each in paths):
            if path.name == file_name:
                with suppress(ValueError):
                    found += placeholders("\n".join(read_lines(path)))
        return found

    def _languages_by(self, names_in: Callable[[Path], Iterable[str]]) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for lang, paths in self.files.items():
            for name in (each for path in paths for each in names_in(path)):
                found.setdefault(name, set()).add(lang)
        return found


def group_names(regex: str) -> list[str]:
    """The keywords that an Adapt regex gives. It need not compile."""
    return re.findall(r"\(\?P<(\w+)>", regex)


def hint(name: str, known: Iterable[str]) -> str:
    """The end of a finding, if `name` is near one that is `known`."""
    spellings = {each.lower(): each for each in sorted(known)}
    near = get_close_matches(name.lower(), spellings, n=1, cutoff=0.8)
    return f"; did you mean {spellings[near[0]]!r}?" if near else ""


def _language(folder_name: str) -> str:
    language, dash, region = folder_name.partition("-")
    return language.lower() + dash + region.upper()


def _is_filled(path: Path) -> bool:
    # A file that is not UTF-8 has a finding of its own.
    with suppress(ValueError):
        return bool(read_lines(path))
    return True


def _keywords_in(path: Path) -> list[str]:
    if path.suffix == ".rx":
        with suppress(ValueError):
            return group_names("\n".join(read_lines(path)))
    return [path.stem] if path.suffix == ".voc" and _is_filled(path) else []


@dataclass(frozen=True, order=True)
class Place:
    """A file and a line in it, counted from 1."""

    path: Path
    line: int


@dataclass(frozen=True)
class Mention:
    """A name or a message, and the line that it belongs to."""

    text: str
    place: Place


@dataclass(frozen=True)
class Name:
    """A string that may be known only in part: None stands for what the skill computes."""

    parts: tuple[str | None, ...] = (None,)

    @property
    def text(self) -> str | None:
        """The whole string, or None if any part is computed."""
        return None if None in self.parts else "".join(map(str, self.parts))

    def may_be(self, text: str, *, any_case: bool = False) -> bool:
        """Whether the computed parts could make this equal `text`."""
        pattern = "".join(".*" if part is None else re.escape(part) for part in self.parts)
        flags = re.DOTALL | re.IGNORECASE if any_case else re.DOTALL
        return bool(re.fullmatch(pattern, text, flags))


@dataclass(frozen=True)
class Need:
    """A key that an intent requires or excludes."""

    name: str
    scope: str | None
    """None for an Adapt keyword, which either scope supplies, in any letter case."""
    place: Place
    values: tuple[str, ...] = ()


@dataclass(frozen=True)
class Write:
    """A call that sets a context key, and the function that it stands in."""

    key: Name
    scope: str | None
    """None if it is computed."""
    value: Name
    function: str
    place: Place

    def may_set(self, need: Need) -> bool:
        """Whether key and scope could fit `need`. The value is not compared."""
        in_scope = None in (self.scope, need.scope) or self.scope == need.scope
        return in_scope and self.key.may_be(need.name, any_case=need.scope is None)


@dataclass(frozen=True)
class Slot:
    """A declared slot. None stands for an argument that is absent or computed."""

    name: str
    prompt: str | None
    type: str | None
    confirm: str | None
    place: Place
    has_values: bool
    is_many: bool
    default: str | None
    when: str | None
    """This and `default` are text to show, even where they are computed."""
    known: Mapping[str, Any] = field(hash=False)
    """Its `values`, `many`, `default` and `when`, as far as they are given and not computed."""
    may_be_remembered: bool


@dataclass(frozen=True)
class Question:
    """A call of ``ask_user``, and the function that it stands in."""

    dialog: str
    answer: Slot
    then: str | None
    """None unless it is a method in the source."""
    function: str


@dataclass(frozen=True)
class FormStart:
    """A call of ``start_form``, and the function that it stands in."""

    handler: str | None
    """None unless it is a method in the source."""
    filled: tuple[Mention, ...]
    function: str
    place: Place


@dataclass(frozen=True)
class Actions:
    """What some code, with all that it calls, may do to carry the conversation on."""

    writes: tuple[Write, ...]
    questions: tuple[Question, ...]
    starts: tuple[FormStart, ...]
    reopenings: tuple[Mention, ...]
    """The slot of each ``Reject(slot=...)``."""

    def __contains__(self, action: Write | Question | FormStart) -> bool:
        return action in self.writes or action in self.questions or action in self.starts


@dataclass(frozen=True)
class Intent:
    """One declared intent: what gates it, what it asks, and what it sets."""

    name: str
    handler: str
    place: Place
    requires: tuple[Need, ...]
    excludes: tuple[Need, ...]
    keywords: tuple[tuple[Need, ...], ...]
    """One keyword of each group is required."""
    captures: tuple[Name, ...]
    """All its keywords, or the slots in its templates."""
    slots: tuple[Slot, ...]
    has_computed_slots: bool
    confirm: str | None
    follow_up: bool
    actions: Actions
    """Those of its handler."""


@dataclass(frozen=True)
class Condition:
    """A test on attributes that an intent declares."""

    value: object
    """One item of a ``conditions=`` list, as written."""
    place: Place


@dataclass
class Outline:
    """All that the checks and the graph know of one skill."""

    locales: Locales
    has_mixin: bool
    actions: Actions
    """Those of the whole source."""
    intents: list[Intent] = field(default_factory=list)
    has_computed_handlers: bool = False
    sequels: dict[str, Actions] = field(default_factory=dict)
    """The methods that take the answer to a question, by name."""
    own_keys: list[Need] = field(default_factory=list)
    """Private keys that the skill reads or removes."""
    slots: list[Slot] = field(default_factory=list)
    files: list[Mention] = field(default_factory=list)
    """The resource files that the code names."""
    registered_keywords: list[Name] = field(default_factory=list)
    kept_on_self: list[Mention] = field(default_factory=list)
    attribute_reads: list[Mention] = field(default_factory=list)
    attribute_writes: list[Mention] = field(default_factory=list)
    conditions: list[Condition] = field(default_factory=list)
    data_names: set[str] = field(default_factory=set)
    """Every word in the source, any of which could name a dialog's data."""
    faults: list[Mention] = field(default_factory=list)
    """Why the plugin or OVOS would refuse a declaration."""

    def setters(self, need: Need) -> list[Write]:
        """The writes that could supply `need`, counting those with computed keys."""
        return [write for write in self.actions.writes if write.may_set(need)]

    def handled_by(self, method: str | None) -> list[Intent]:
        """The intents that `method` is registered for."""
        return [intent for intent in self.intents if intent.handler == method]

    def _can_be_said(self, keyword: str) -> bool:
        if keyword.lower() in self.locales.keywords:
            return True
        return any(name.may_be(keyword, any_case=True) for name in self.registered_keywords)

    def keyword_gates(self, intent: Intent) -> list[tuple[Need, ...]]:
        """The groups of keywords that only context can supply."""
        return [
            group
            for group in intent.keywords
            if not any(self._can_be_said(keyword.name) for keyword in group)
        ]
