"""The checks. An error is sure to be wrong; advice depends on what the source cannot show."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Literal

from ...language.syntax import expand, numbered_lines, parse
from ...reading.slots import TYPES as SLOT_TYPES
from .attributes import attribute_faults
from .outline import Need, Outline, Place

Level = Literal["error", "advice"]

_GENERIC_NAME = re.compile(
    r"(active|answer|asked|choice|confirm|confirmed|current|data|done|flag|id|info|it|item|key"
    r"|last|mode|name|no|pending|question|response|result|state|status|step|temp|text|thing"
    r"|type|value|waiting|yes|)_?(context)?",
    re.IGNORECASE,
)


@dataclass(frozen=True, order=True)
class Finding:
    place: Place
    level: Level
    text: str


def refused_declarations(skill: Outline) -> Iterator[Finding]:
    for fault in (*skill.faults, *attribute_faults(skill)):
        yield Finding(fault.place, "error", fault.text)


def dead_private_gates(skill: Outline) -> Iterator[Finding]:
    for need in _unset_gates(skill, "private"):
        if need.name in _keys(skill, "shared"):
            fix = {"key": need.name, "scope": "shared"}
            text = f"this gate is private, but {need.name!r} is only set as shared: write {fix}"
            # A stock skill files a private copy of each shared key that it hears of.
            yield Finding(need.place, "error" if skill.has_mixin else "advice", text)
        else:
            hint = _hint(need.name, _keys(skill, "private", "shared"))
            yield Finding(need.place, "error", f"nothing sets {need.name!r}{hint}")


def misspelt_reads(skill: Outline) -> Iterator[Finding]:
    for need in (each for each in skill.own_keys if not skill.setters(each)):
        if hint := _hint(need.name, _keys(skill, "private")):
            yield Finding(need.place, "advice", f"nothing sets {need.name!r}{hint}")


def foreign_shared_gates(skill: Outline) -> Iterator[Finding]:
    for need in _unset_gates(skill, "shared"):
        if need.name in _keys(skill, "private"):
            text = f"this gate is shared, but this skill only sets {need.name!r} as private"
        else:
            hint = _hint(need.name, _keys(skill, "shared"))
            text = f"only another skill can set the shared key {need.name!r}{hint}"
        yield Finding(need.place, "advice", text)


def dead_keywords(skill: Outline) -> Iterator[Finding]:
    for group in (each for intent in skill.intents for each in skill.keyword_gates(intent)):
        if any(map(skill.setters, group)):
            continue
        for need in group:
            hint = _hint(need.name, {*_keys(skill, "private", "shared"), *skill.locales.keywords})
            text = f"{need.name!r} is in no .voc or .rx file, and"
            if hint or any(need.name == each.name for each in skill.own_keys):
                yield Finding(need.place, "error", f"{text} nothing sets it{hint}")
            else:
                yield Finding(need.place, "advice", f"{text} only another skill can set it")


def generic_shared_names(skill: Outline) -> Iterator[Finding]:
    for write in skill.writes:
        if write.scope == "shared" and write.key.text and _GENERIC_NAME.fullmatch(write.key.text):
            text = f"any skill may mean something else by the shared key {write.key.text!r}"
            yield Finding(write.place, "advice", f"{text}: give it a more specific name")


def missing_files(skill: Outline) -> Iterator[Finding]:
    known = skill.locales.languages_by_file
    for file in skill.files:
        if file.text in known:
            yield from _untranslated(skill, file.text, known[file.text], file.place)
        else:
            alike = [name for name in known if Path(name).suffix == Path(file.text).suffix]
            hint = _hint(Path(file.text).stem, [Path(name).stem for name in alike])
            text = f"{file.text} is missing or empty in every language{hint}"
            yield Finding(file.place, "error", text)


def untranslated_keywords(skill: Outline) -> Iterator[Finding]:
    for group in (each for intent in skill.intents for each in intent.keywords):
        found = (skill.locales.keywords.get(need.name.lower(), ()) for need in group)
        names = " or ".join(repr(need.name) for need in group)
        yield from _untranslated(skill, f"the keyword {names}", set().union(*found), group[0].place)


def untranslated_slots(skill: Outline) -> Iterator[Finding]:
    known = skill.locales.languages_by_file
    for slot in skill.slots:
        langs = known.get(f"{slot.name}.entity", set()) | known.get(f"{slot.name}.voc", set())
        yield from _untranslated(skill, f"the list of values for {slot.name!r}", langs, slot.place)


def unknown_slot_types(skill: Outline) -> Iterator[Finding]:
    for slot in skill.slots:
        if slot.type is not None and slot.type not in SLOT_TYPES:
            text = f"unknown slot type {slot.type!r}: use one of {', '.join(SLOT_TYPES)}"
            yield Finding(slot.place, "error", text)


def unreadable_lines(skill: Outline) -> Iterator[Finding]:
    for paths in skill.locales.files.values():
        file_names = {path.name for path in paths}
        for path in paths:
            yield from _unreadable_in(path, file_names)


def state_on_self(skill: Outline) -> Iterator[Finding]:
    for kept in skill.kept_on_self:
        text = f"self.{kept.text} outlives the turn, and every room shares it: keep it in context"
        yield Finding(kept.place, "advice", text)


CHECKS: list[Callable[[Outline], Iterable[Finding]]] = [
    refused_declarations,
    dead_private_gates,
    misspelt_reads,
    foreign_shared_gates,
    dead_keywords,
    generic_shared_names,
    missing_files,
    untranslated_keywords,
    untranslated_slots,
    unknown_slot_types,
    unreadable_lines,
    state_on_self,
]


def findings(skill: Outline) -> list[Finding]:
    return sorted({finding for check in CHECKS for finding in check(skill)})


def _unset_gates(skill: Outline, scope: str) -> list[Need]:
    needs = (need for intent in skill.intents for need in (*intent.requires, *intent.excludes))
    return [need for need in needs if need.scope == scope and not skill.setters(need)]


def _keys(skill: Outline, *scopes: str) -> set[str]:
    return {key for write in skill.writes if write.scope in scopes and (key := write.key.text)}


def _hint(name: str, known: Iterable[str]) -> str:
    spellings = {each.lower(): each for each in sorted(known)}
    near = get_close_matches(name.lower(), spellings, n=1, cutoff=0.8)
    return f"; did you mean {spellings[near[0]]!r}?" if near else ""


def _untranslated(skill: Outline, what: str, langs: set[str], place: Place) -> Iterator[Finding]:
    if langs and (missing := sorted(set(skill.locales.files) - langs)):
        yield Finding(place, "advice", f"{what} is missing or empty in {', '.join(missing)}")


def _unreadable_in(path: Path, file_names: Collection[str]) -> Iterator[Finding]:
    try:
        lines = numbered_lines(path)
    except ValueError:
        yield Finding(Place(path, 1), "error", "this file must be saved as UTF-8")
        return
    for number, line in lines.items():
        try:
            _parse_line(line, path.suffix, file_names)
        except ValueError as error:
            yield Finding(Place(path, number), "error", str(error))
        except re.error as error:
            yield Finding(Place(path, number), "error", f"bad regular expression: {error}")


def _parse_line(line: str, suffix: str, file_names: Collection[str]) -> None:
    if suffix == ".rx":
        re.compile(line)
    elif suffix == ".intent":
        parse(line)
        for name in re.findall(r"<\s*(\w+)\s*>", line):
            if f"{name}.voc" not in file_names:
                raise ValueError(f"<{name}> needs a file named {name}.voc")
    elif suffix != ".dialog":
        expand(line)
