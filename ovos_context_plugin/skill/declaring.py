"""Turn what an author declared, and the skill's files, into the declaration the plugin reads."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from inspect import ismethod, signature
from itertools import count
from typing import Any

from ..forms.lists import list_text
from ..forms.state import to_json
from ..matching.declaration import conditions_from, intent_from, texts
from ..matching.intent import plain_name
from ..reading.slots import trailing_slots
from .decorators import Handler, IntentRules, Slot, blaming, listed_type
from .files import Files

_ByLang = Mapping[str, Files]
RESERVED = ("utterance", "utterances", "lang")


class Names:
    """Chooses the name of each intent. Handlers with different gates may share a file."""

    def __init__(self, skill_class: type) -> None:
        self._taken: set[str] = set()
        self._numbers: defaultdict[str, Iterator[int]] = defaultdict(count)
        self._by_gates: dict[tuple[str, str], str] = {}
        self._by_handler: dict[tuple[str, Handler | None], str] = {}
        """By a file and its handler. None stands for the file's first."""
        # ovos-workshop registers decorated handlers in a random order.
        self._decorated = {each.position: each for each in _decorated(skill_class)}
        self._first: dict[object, int] = {}
        """The first decorator written for each file, and for each file with its gates."""
        for position, rules in sorted(self._decorated.items()):
            if isinstance(rules.intent, str):
                self._first.setdefault(rules.intent, position)
                self._first.setdefault(_gated(rules), position)

    def name_for(self, rules: IntentRules, handler: Handler | None, skill_id: str) -> str:
        """A name that is taken already means that the intent replaces that one."""
        intent = rules.intent
        if isinstance(intent, str):
            if not intent.endswith(".intent"):
                raise ValueError(f"{intent!r} must be the name of an .intent file")
            return f"{self._name_for_file(rules, handler)}.intent"
        if not hasattr(intent, "requires"):
            raise TypeError(
                f"expected an .intent file's name or an IntentBuilder, not {intent!r:.40}"
            )
        if not intent.name:
            return self._unused(getattr(handler, "__name__", "intent"))
        return str(intent.name).removeprefix(f"{skill_id}:")

    def take(self, name: str, rules: IntentRules, handler: Handler | None) -> None:
        """Note that the intent has been registered."""
        if name in self._taken:
            self._by_gates = {k: v for k, v in self._by_gates.items() if v != name}
        self._taken.add(name)
        if isinstance(rules.intent, str):
            self._by_gates[_gated(rules)] = self._by_handler[rules.intent, handler] = name
            self._by_handler.setdefault((rules.intent, None), name)

    def _name_for_file(self, rules: IntentRules, handler: Handler | None) -> str:
        """The first handler written takes the file's name, and the others add their own."""
        file, is_decorated = plain_name(rules.intent), rules.position in self._decorated
        if is_decorated and self._first[_gated(rules)] != rules.position:
            raise ValueError(f"two handlers take {rules.intent}: give them different gates")
        same_handler = None if is_decorated else self._by_handler.get((rules.intent, handler))
        if name := self._by_gates.get(_gated(rules)) or same_handler:
            return name
        if file in self._taken or (is_decorated and self._first[rules.intent] != rules.position):
            return self._unused(f"{file}.{getattr(handler, '__name__', 'handler')}")
        return file

    def _unused(self, base: str) -> str:
        names = (f"{base}{number or ''}" for number in self._numbers[base])
        return next(name for name in names if name not in self._taken)


def _gated(rules: IntentRules) -> tuple[str, str]:
    return rules.intent, repr(rules.gating)


def _decorated(skill_class: type) -> Iterator[IntentRules]:
    members = {k: v for owner in reversed(skill_class.__mro__) for k, v in vars(owner).items()}
    for method in filter(callable, members.values()):
        yield from (
            each for each in getattr(method, "intents", ()) if isinstance(each, IntentRules)
        )


def declare(
    topic: str, rules: IntentRules, by_lang: _ByLang, report: Callable[[str], None]
) -> dict[str, Any]:
    """The intent as JSON. Raises if a rule is malformed or a form lacks a dialog.

    A file that stock OVOS does without is only reported: the skill may be partly translated.
    """
    slots, grammar = _checked_slots(rules), _grammar(rules, by_lang, report)
    if "templates" not in grammar or any(grammar["templates"].values()):
        _check_dialogs(rules, slots, by_lang)
    declaration = {
        "name": topic,
        "requires_context": rules.requires_context,
        "excludes_context": rules.excludes_context,
        "slots": [_slot(slot, by_lang) for slot in slots],
        "needs_confirming": bool(rules.confirm),
        "follows_up": rules.follow_up,
        "position": rules.position,
        "conditions": rules.conditions,
        **grammar,
    }
    intent = intent_from(declaration)
    _check_dependencies(slots, intent.slot_names)
    trailing = trailing_slots(line for lines in intent.templates.values() for line in lines)
    declaration["implied_slots"] = [
        _slot(Slot(name), by_lang) | {"is_declared": False}
        for name in intent.slot_names
        if (rules.follow_up or name in trailing) and all(name != slot.name for slot in slots)
    ]
    declaration["blacklists"] = {
        lang: {
            name: list(phrases)
            for name in (*(intent.slot_names if intent.templates else ()), *(s.name for s in slots))
            if (phrases := files.synonyms(f"{name}.blacklist"))
        }
        for lang, files in by_lang.items()
    }
    return declaration


def _grammar(rules: IntentRules, by_lang: _ByLang, report: Callable[[str], None]) -> dict[str, Any]:
    blocked: dict[str, list[str]] = {lang: [] for lang in by_lang}
    for name in texts(rules.voc_blacklist or ()):
        file_name = f"{name.removesuffix('.voc')}.voc"
        if not any(files.lines(file_name) for files in by_lang.values()):
            report(_missing(file_name, by_lang))
        for lang, files in by_lang.items():
            blocked[lang] += files.synonyms(file_name)
    intent = rules.intent
    if not isinstance(intent, str):
        return {
            "required": [keyword for keyword, _ in intent.requires],
            "optional": [keyword for keyword, _ in intent.optional],
            "one_of": [list(group) for group in intent.at_least_one],
            "excluded": list(intent.excludes),
            "blocked": blocked,
        }
    templates = {lang: files.templates(intent) for lang, files in by_lang.items()}
    if translated := {lang: lines for lang, lines in templates.items() if lines}:
        templates = translated
    else:
        report(_missing(intent, by_lang))
    for lang in templates:
        blocked[lang] += by_lang[lang].synonyms(f"{plain_name(intent)}.blacklist")
    return {"templates": templates, "blocked": {lang: blocked[lang] for lang in templates}}


def _checked_slots(rules: IntentRules) -> Sequence[Slot]:
    slots = rules.slots or ()
    if not isinstance(slots, list | tuple) or not all(isinstance(each, Slot) for each in slots):
        raise TypeError(f"slots must be a list of Slot, not {slots!r:.60}")
    names = [slot.name for slot in slots]
    for slot in slots:
        if names.count(slot.name) > 1:
            raise ValueError(f"slot {slot.name!r} is declared twice")
        if slot.name in RESERVED:
            raise ValueError(f"OVOS uses the name {slot.name!r} itself; give the slot another")
        if slot.validate is not None and not callable(slot.validate):
            raise TypeError(f"validate of slot {slot.name!r} must be a function")
        with blaming(f"slot {slot.name!r}"):
            _check_code(slot)
    return slots


def check_slots(slots: Sequence[Slot], other_names: Collection[str]) -> None:
    """Raise if their `values`, `many`, `default` or `when` are malformed."""
    for slot in slots:
        with blaming(f"slot {slot.name!r}"):
            _check_code(slot)
            _values(slot)
    _check_dependencies(slots, other_names)


def _check_code(slot: Slot) -> None:
    if slot.many and slot.type in ("text", "yesno"):
        raise ValueError(f"type {slot.type!r} cannot take many values")
    for kind, function in ("values", slot.values), ("default", slot.default):
        if callable(function):
            try:
                signature(function).bind(*(["slots"] if ismethod(function) else ["self", "slots"]))
            except TypeError:
                raise TypeError(f"a function for {kind} must take (self, slots)") from None
    if not callable(slot.default):
        to_json(slot.default)
    with blaming("when"):
        conditions_from(slot.when)


def _check_dependencies(slots: Sequence[Slot], other_names: Collection[str]) -> None:
    names, needs = [slot.name for slot in slots], {}
    forgetful = [slot.name for slot in slots if not slot.remember]
    for slot in slots:
        if slot.conditions is None:
            continue
        needs[slot.name] = slot.conditions.facts
        if unknown := sorted(needs[slot.name].difference(names, other_names)):
            raise ValueError(f"when of slot {slot.name!r} names {unknown[0]!r}, which is no slot")
        for source in (test.attribute.source.strip() for test in slot.conditions.tests):
            if source in forgetful:
                raise ValueError(
                    f"when of slot {slot.name!r} reads user.{source}: write _intent.{source}"
                )
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        raise ValueError(f"when goes round in a circle: {', '.join(error.args[1])}") from None


def _values(slot: Slot) -> dict[str, Any]:
    """What a slot's `values` add to its declaration."""
    if slot.values is None:
        return {}
    kind = listed_type(slot.type, slot.values)
    return {"type": kind, "values": "" if callable(slot.values) else list_text(slot.values, kind)}


def _check_dialogs(rules: IntentRules, slots: Sequence[Slot], by_lang: _ByLang) -> None:
    dialogs = [rules.confirm, *(name for slot in slots for name in (slot.prompt, slot.confirm))]
    for name in (each for each in dialogs if each is not None):
        if not isinstance(name, str):
            raise TypeError(f"prompt and confirm must each name a .dialog file, not {name!r:.40}")
        file_name = f"{name.removesuffix('.dialog')}.dialog"
        if not any(files.lines(file_name) for files in by_lang.values()):
            raise ValueError(_missing(file_name, by_lang))


def _slot(slot: Slot, by_lang: _ByLang) -> dict[str, Any]:
    with blaming(f"slot {slot.name!r}"):
        values = _values(slot)
    return {
        "name": slot.name,
        "type": slot.type,
        "is_required": slot.prompt is not None,
        "needs_confirming": slot.confirm is not None,
        "allow_any": bool(slot.allow_any),
        "is_many": bool(slot.many),
        "has_default": slot.default is not None,
        **values,
        "labels": {
            lang: list(files.synonyms(f"{slot.name}_name.voc")) for lang, files in by_lang.items()
        },
    }


def _missing(file_name: str, by_lang: _ByLang) -> str:
    return f"{file_name} is missing or empty in {' and '.join(sorted(by_lang))}"
