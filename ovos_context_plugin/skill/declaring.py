"""Turn what an author declared, and the skill's files, into the declaration the plugin reads."""

from collections.abc import Iterator, Sequence
from typing import Any

from ..matching.declaration import intent_from, texts
from ..ovos import stack
from ..reading.slots import trailing_slots
from .decorators import IntentRules
from .resources import Resources
from .slot import Slot

_ByLang = dict[str, Resources]
_RESERVED = ("utterance", "utterances", "lang")


def declare(skill: Any, name: str, rules: IntentRules) -> dict[str, Any]:
    by_lang = {lang: Resources(skill, lang) for lang in skill.native_langs}
    slots = _checked_slots(rules, by_lang)
    declaration = {
        "name": stack.intent_topic(skill.skill_id, name),
        "requires_context": rules.requires_context,
        "excludes_context": rules.excludes_context,
        "slots": [_slot(slot, by_lang) for slot in slots],
        "needs_confirming": bool(rules.confirm),
        "follows_up": rules.follow_up,
        "position": rules.position,
        "conditions": rules.conditions,
        **_grammar(rules, by_lang),
    }
    intent = intent_from(declaration)
    trailing = trailing_slots(line for lines in intent.templates.values() for line in lines)
    declaration["implied_slots"] = [
        _slot(Slot(name), by_lang)
        for name in intent.slot_names
        if (rules.follow_up or name in trailing) and all(name != slot.name for slot in slots)
    ]
    return declaration


def listed_values(skill: Any, name: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Each language, with the values in the slot's file."""
    for lang in skill.native_langs:
        files = Resources(skill, lang)
        yield lang, files.synonyms(f"{name}.entity") or files.synonyms(f"{name}.voc")


def _grammar(rules: IntentRules, by_lang: _ByLang) -> dict[str, Any]:
    blocked: dict[str, list[str]] = {lang: [] for lang in by_lang}
    for name in texts(rules.voc_blacklist or ()):
        file_name = f"{name.removesuffix('.voc')}.voc"
        for lang in _languages_with(file_name, by_lang):
            blocked[lang] += by_lang[lang].synonyms(file_name)
    intent = rules.intent
    if not isinstance(intent, str):
        return {
            "required": [keyword for keyword, _ in intent.requires],
            "optional": [keyword for keyword, _ in intent.optional],
            "one_of": [list(group) for group in intent.at_least_one],
            "excluded": list(intent.excludes),
            "blocked": blocked,
        }
    langs = _languages_with(intent, by_lang)
    return {
        "templates": {lang: by_lang[lang].templates(intent) for lang in langs},
        "blocked": {lang: blocked[lang] + by_lang[lang].blacklist(intent) for lang in langs},
    }


def _checked_slots(rules: IntentRules, by_lang: _ByLang) -> Sequence[Slot]:
    slots = rules.slots or ()
    if not isinstance(slots, list | tuple) or not all(isinstance(each, Slot) for each in slots):
        raise TypeError(f"slots must be a list of Slot, not {slots!r:.60}")
    names = [slot.name for slot in slots]
    for slot in slots:
        if names.count(slot.name) > 1:
            raise ValueError(f"slot {slot.name!r} is declared twice")
        if slot.name in _RESERVED:
            raise ValueError(f"OVOS uses the name {slot.name!r} itself; give the slot another")
        if slot.validate is not None and not callable(slot.validate):
            raise TypeError(f"validate of slot {slot.name!r} must be a function")
    dialogs = [rules.confirm, *(name for slot in slots for name in (slot.prompt, slot.confirm))]
    for name in (each for each in dialogs if each is not None):
        if not isinstance(name, str):
            raise TypeError(f"prompt and confirm must each name a .dialog file, not {name!r:.40}")
        _languages_with(f"{name.removesuffix('.dialog')}.dialog", by_lang)
    return slots


def _slot(slot: Slot, by_lang: _ByLang) -> dict[str, Any]:
    return {
        "name": slot.name,
        "type": slot.type,
        "is_required": slot.prompt is not None,
        "needs_confirming": slot.confirm is not None,
        "allow_any": bool(slot.allow_any),
        "labels": {
            lang: list(files.synonyms(f"{slot.name}_name.voc")) for lang, files in by_lang.items()
        },
    }


def _languages_with(file_name: str, by_lang: _ByLang) -> list[str]:
    """A file may be untranslated, but one that is missing in every language is a mistake."""
    langs = [lang for lang, resources in by_lang.items() if resources.lines(file_name)]
    if not langs:
        raise ValueError(f"{file_name} is missing or empty in {' and '.join(sorted(by_lang))}")
    return langs
