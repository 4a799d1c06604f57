"""The checks. An error is sure to be wrong; advice depends on what the source cannot show."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from ...language.resources import Resources
from ...language.syntax import numbered_lines
from ...memory.conditions import parse_conditions
from ...memory.references import FIELD, REFERENCE, STORES, data_name, reference, source_of, target
from ...paths import bundled
from .form_checks import form_faults
from .outline import Need, Outline, Place, hint

_Level = Literal["error", "advice"]

_LISTS = (".entity", ".voc")
_GENERIC_NAME = re.compile(
    r"(active|answer|asked|choice|confirm|confirmed|current|data|done|flag|id|info|it|item|key"
    r"|last|mode|name|no|pending|question|response|result|state|status|step|temp|text|thing"
    r"|type|value|waiting|yes|)_?(context)?",
    re.IGNORECASE,
)


@dataclass(frozen=True, order=True)
class Finding:
    """One line of the report. Findings sort by file and line."""

    place: Place
    level: _Level
    text: str


def _refused_declarations(skill: Outline) -> Iterator[Finding]:
    for fault in *skill.faults, *form_faults(skill):
        yield Finding(fault.place, "error", fault.text)
    yield from _refused_attributes(skill)


def _dead_private_gates(skill: Outline) -> Iterator[Finding]:
    for need in _unset_gates(skill, "private"):
        if need.name in _keys(skill, "shared"):
            fix = {"key": need.name, "scope": "shared"}
            text = f"this gate is private, but {need.name!r} is only set as shared: write {fix}"
            # A stock skill files a private copy of each shared key that it hears of.
            yield Finding(need.place, "error" if skill.has_mixin else "advice", text)
        else:
            near = hint(need.name, _keys(skill, "private", "shared"))
            yield Finding(need.place, "error", f"nothing sets {need.name!r}{near}")


def _misspelt_reads(skill: Outline) -> Iterator[Finding]:
    for need in (each for each in skill.own_keys if not skill.setters(each)):
        if near := hint(need.name, _keys(skill, "private")):
            yield Finding(need.place, "advice", f"nothing sets {need.name!r}{near}")


def _foreign_shared_gates(skill: Outline) -> Iterator[Finding]:
    for need in _unset_gates(skill, "shared"):
        if need.name in _keys(skill, "private"):
            text = f"this gate is shared, but this skill only sets {need.name!r} as private"
        else:
            near = hint(need.name, _keys(skill, "shared"))
            text = f"only another skill can set the shared key {need.name!r}{near}"
        yield Finding(need.place, "advice", text)


def _dead_keywords(skill: Outline) -> Iterator[Finding]:
    for group in (each for intent in skill.intents for each in skill.keyword_gates(intent)):
        if any(map(skill.setters, group)):
            continue
        for need in group:
            near = hint(need.name, {*_keys(skill, "private", "shared"), *skill.locales.keywords})
            text = f"{need.name!r} is in no .voc or .rx file, and"
            if near or any(need.name == each.name for each in skill.own_keys):
                yield Finding(need.place, "error", f"{text} nothing sets it{near}")
            else:
                yield Finding(need.place, "advice", f"{text} only another skill can set it")


def _generic_shared_names(skill: Outline) -> Iterator[Finding]:
    for write in skill.actions.writes:
        if write.scope == "shared" and write.key.text and _GENERIC_NAME.fullmatch(write.key.text):
            text = f"any skill may mean something else by the shared key {write.key.text!r}"
            yield Finding(write.place, "advice", f"{text}: give it a more specific name")


def _missing_files(skill: Outline) -> Iterator[Finding]:
    known = skill.locales.languages_by_file
    built_in = {path.name for path in bundled("locale").glob("en-US/form_*.dialog")}
    for file in (each for each in skill.files if each.text not in built_in):
        if file.text in known:
            yield from _untranslated(skill, file.text, known[file.text], file.place)
        else:
            alike = [name for name in known if Path(name).suffix == Path(file.text).suffix]
            near = hint(Path(file.text).stem, [Path(name).stem for name in alike])
            text = f"{file.text} is missing or empty in every language{near}"
            yield Finding(file.place, "error", text)


def _untranslated_keywords(skill: Outline) -> Iterator[Finding]:
    for group in (each for intent in skill.intents for each in intent.keywords):
        found = (skill.locales.keywords.get(need.name.lower(), ()) for need in group)
        names = " or ".join(repr(need.name) for need in group)
        yield from _untranslated(skill, f"the keyword {names}", set().union(*found), group[0].place)


def _untranslated_slots(skill: Outline) -> Iterator[Finding]:
    known = skill.locales.languages_by_file
    for slot in (each for each in skill.slots if not each.has_values):
        langs = known.get(f"{slot.name}.entity", set()) | known.get(f"{slot.name}.voc", set())
        yield from _untranslated(skill, f"the list of values for {slot.name!r}", langs, slot.place)


def _unreadable_lines(skill: Outline) -> Iterator[Finding]:
    for paths in skill.locales.files.values():
        yield from _unreadable_in(paths)


def _empty_lists(skill: Outline) -> Iterator[Finding]:
    closed = {slot.name for slot in skill.slots if slot.type is None and not slot.has_values}
    for lang, paths in skill.locales.files.items():
        for path in paths:
            name, filled = path.stem, skill.locales.languages_by_file
            is_list = path.suffix == ".entity" or (path.suffix == ".voc" and name in closed)
            if not is_list or any(lang in filled.get(name + each, ()) for each in _LISTS):
                continue
            text = "this list is empty, or all comments"
            if name not in closed:
                yield Finding(Place(path, 1), "advice", text)
            elif not any(each.may_be(name, any_case=True) for each in skill.registered_keywords):
                yield Finding(Place(path, 1), "error", f"{text}: the slot {name!r} takes nothing")


def _state_on_self(skill: Outline) -> Iterator[Finding]:
    for kept in skill.kept_on_self:
        text = f"self.{kept.text} outlives the turn, and every room shares it: keep it in context"
        yield Finding(kept.place, "advice", text)


_CHECKS: list[Callable[[Outline], Iterable[Finding]]] = [
    _refused_declarations,
    _dead_private_gates,
    _misspelt_reads,
    _foreign_shared_gates,
    _dead_keywords,
    _generic_shared_names,
    _missing_files,
    _untranslated_keywords,
    _untranslated_slots,
    _unreadable_lines,
    _empty_lists,
    _state_on_self,
]


def findings(skill: Outline) -> list[Finding]:
    """What all the checks find, each thing once, in order of file and line."""
    return sorted({finding for check in _CHECKS for finding in check(skill)})


def _unset_gates(skill: Outline, scope: str) -> list[Need]:
    needs = (need for intent in skill.intents for need in (*intent.requires, *intent.excludes))
    return [need for need in needs if need.scope == scope and not skill.setters(need)]


def _keys(skill: Outline, *scopes: str) -> set[str]:
    return {
        key for write in skill.actions.writes if write.scope in scopes and (key := write.key.text)
    }


def _untranslated(skill: Outline, what: str, langs: set[str], place: Place) -> Iterator[Finding]:
    if langs and (missing := sorted(set(skill.locales.files) - langs)):
        yield Finding(place, "advice", f"{what} is missing or empty in {', '.join(missing)}")


def _unreadable_in(paths: list[Path]) -> list[Finding]:
    """Each is read as the mixin reads it, among the other files of its language."""
    found: list[Finding] = []
    by_name = {path.name: path for path in paths}
    files = Resources(
        by_name.get,
        lambda path, line, fault: found.append(Finding(Place(path, line), "error", fault)),
    )
    readers: dict[str, Callable[[str], object]] = {
        ".intent": files.templates,
        ".rx": files.patterns,
        ".dialog": partial(files.read, read=_check_braces),
    }
    for path in paths:
        by_name[path.name] = path  # two folders may have a file of one name
        readers.get(path.suffix, files.synonyms)(path.name)
    return found


def _check_braces(line: str) -> None:
    if stray := re.search("[{}]", FIELD.sub("", line)):
        raise ValueError(f"unmatched {stray[0]!r} in {line!r:.200}")


def _refused_attributes(skill: Outline) -> Iterator[Finding]:
    if not skill.has_mixin:
        return
    for read in skill.attribute_reads:
        yield from _refusal(read.place, partial(_check_reference, read.text, set()))
    for write in skill.attribute_writes:
        yield from _refusal(write.place, partial(target, write.text))
    for condition in skill.conditions:
        yield from _refusal(condition.place, partial(parse_conditions, [condition.value]))
    for place, source in _dialog_references(skill):
        if not _may_be_dialog_data(source, skill):
            yield from _refusal(place, partial(_check_reference, source, skill.data_names))


def _refusal(place: Place, attempt: Callable[[], object]) -> Iterator[Finding]:
    try:
        attempt()
    except (TypeError, ValueError) as error:
        yield Finding(place, "error", str(error))


def _dialog_references(skill: Outline) -> Iterator[tuple[Place, str]]:
    paths = (path for group in skill.locales.files.values() for path in group)
    for path in (each for each in paths if each.suffix == ".dialog"):
        with suppress(ValueError):  # a file that is not UTF-8 has a finding of its own
            for number, line in numbered_lines(path).items():
                for found in REFERENCE.finditer(line):
                    yield Place(path, number), source_of(found)


def _may_be_dialog_data(source: str, skill: Outline) -> bool:
    name = data_name(source)
    if name is None:
        return False
    return name in skill.data_names or not source.startswith(f"{name}.")


def _check_reference(source: str, data_names: set[str]) -> None:
    reference(source).check({*STORES, *data_names})
