"""What a form says."""

import random
from dataclasses import replace
from typing import Any

from ..dialog.form import Form, Reject, Step
from ..dialog.slots import ANY
from ..language.lexicon import lexicon
from .decorators import IntentRules

_BUILT_IN = {
    Step.CHANGE: "form_change",
    Step.CANCELLED: "form_cancelled",
    Step.GAVE_UP: "form_gave_up",
    Step.REFUSED: "form_refused",
}


class Prompts:
    def __init__(self, skill: Any, rules: IntentRules) -> None:
        self._skill = skill
        self._confirm = rules.confirm
        self._slots = {slot.name: slot for slot in rules.slots or ()}

    def speak(self, form: Form, objections: list[Reject]) -> Form:
        """Say the objections and the next question. Returns `form` with that question noted."""
        if form.step is Step.DONE and not objections:
            return form
        data = dict.fromkeys(self._slots, "") | {
            name: self._spoken(name, value) for name, value in form.values.items()
        }
        for objection in objections:
            if objection.dialog:
                self._skill.speak_dialog(objection.dialog, {**data, **objection.data})
        name = (self._dialog(form) or "").removesuffix(".dialog")
        text = self._render(name, data) if name else ""
        if text:
            self._skill.speak(text, form.is_open, meta={"dialog": name, "data": data})
        elif form.step is Step.CHANGE:  # a language that cannot ask
            return replace(form, step=Step.CANCELLED)
        return replace(form, question=text)

    def _dialog(self, form: Form) -> str | None:
        match form.step:
            case Step.ASK:
                return self._slots[str(form.slot)].prompt
            case Step.CONFIRM_SLOT:
                return self._slots[str(form.slot)].confirm
            case Step.CONFIRM:
                return self._confirm
        return _BUILT_IN.get(form.step or Step.DONE)

    def _render(self, name: str, data: dict[str, Any]) -> str:
        dialogs = self._skill.dialog_renderer
        if name in _BUILT_IN.values() and name not in dialogs.templates:
            return random.choice(lexicon(self._skill.lang).lines(f"{name}.dialog") or [""])
        return str(dialogs.render(name, data))

    def _spoken(self, name: str, value: Any) -> Any:
        words = lexicon(self._skill.lang)
        if isinstance(value, bool):
            return words.first("yes" if value else "no") or value
        is_waived = value == ANY and name in self._slots and self._slots[name].allow_any
        return (words.first("any") or value) if is_waived else value
