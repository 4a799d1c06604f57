"""An intent as a mixin skill declares it to the plugin."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ..context.gates import Gates
from ..context.keys import check_name
from ..forms.lists import ANSWER
from ..forms.state import QUESTION
from ..language.syntax import parse
from ..reading.slots import TYPES, SlotSpec
from .intent import Intent

if TYPE_CHECKING:
    from ..memory.conditions import Conditions


def intent_from(declaration: Mapping[str, Any]) -> Intent:
    """Check a declaration and build its intent. The skill and the plugin both call this."""
    name = declaration["name"]
    templates = _lists(declaration.get("templates", {}))
    for lines in templates.values():
        for line in lines:
            parse(line)
    return Intent(
        name,
        gates=Gates.parse(
            declaration.get("requires_context"),
            declaration.get("excludes_context"),
            name.partition(":")[0],
        ),
        templates=templates,
        required=texts(declaration.get("required", ())),
        optional=texts(declaration.get("optional", ())),
        one_of=tuple(map(texts, declaration.get("one_of", ()))),
        excluded=texts(declaration.get("excluded", ())),
        blocked=_lists(declaration.get("blocked", {})),
        blacklists={k: _lists(v) for k, v in declaration.get("blacklists", {}).items()},
        with_engines=bool(declaration.get("with_engines")),
        needs_context=bool(declaration.get("needs_context")),
        from_mixin=True,
        slots=tuple(map(_slot_from, declaration.get("slots", ()))),
        implied_slots=tuple(map(_slot_from, declaration.get("implied_slots", ()))),
        needs_confirming=bool(declaration.get("needs_confirming")),
        follows_up=bool(declaration.get("follows_up")),
        position=int(declaration.get("position", 0)),
        conditions=conditions_from(declaration.get("conditions")),
    )


def question_intent(skill_id: str) -> dict[str, Any]:
    """The declaration under which a skill hears the answers to its code's questions.

    It has no words and no key opens it, so only its form can lead to it.
    """
    slot = {"name": ANSWER, "is_required": True}
    return {"name": f"{skill_id}:{QUESTION}", "needs_context": True, "slots": [slot]}


def conditions_from(spec: object) -> "Conditions | None":
    """The parsed conditions, or None if there are none."""
    if spec is None or spec == []:
        return None
    from ..memory.conditions import parse_conditions  # noqa: PLC0415 - Jinja is slow to import

    return parse_conditions(spec)


def _slot_from(declaration: Mapping[str, Any]) -> SlotSpec:
    spec = SlotSpec(**declaration)
    check_name(spec.name)
    if spec.type not in (None, *TYPES):
        raise ValueError(f"slot {spec.name!r} has type {spec.type!r}: use {', '.join(TYPES)}")
    _lists(spec.labels)
    texts([spec.values or ""])
    return spec


def texts(values: object) -> tuple[str, ...]:
    """Check a list of strings that came from an author or from the bus."""
    if not isinstance(values, list | tuple) or not all(isinstance(each, str) for each in values):
        raise TypeError(f"expected a list of strings, not {values!r:.60}")
    return tuple(values)


def _lists(by_lang: Mapping[str, object]) -> dict[str, tuple[str, ...]]:
    return {lang: texts(values) for lang, values in by_lang.items()}
