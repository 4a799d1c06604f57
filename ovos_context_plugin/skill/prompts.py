"""What a form says."""

import random
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from typing import Any

from ..forms.form import Form, Reject, Step
from ..language.markup import as_words
from ..language.speaking import spoken_moment
from ..ovos.adapter import Skill
from ..reading.slots import ANY, Slots
from .decorators import IntentRules

_BY_STEP = {
    Step.CHANGE: "form_change",
    Step.CANCELLED: "form_cancelled",
    Step.GAVE_UP: "form_gave_up",
    Step.REFUSED: "form_refused",
}
_BUILT_IN = {*_BY_STEP.values(), "form_which", "form_heard", "form_too_long"}


class Prompts:
    """Speaks the author's dialogs, and the built-in ones where the skill has none."""

    def __init__(self, skill: Skill, rules: IntentRules, slots: Slots, now: datetime) -> None:
        self._skill = skill
        self._confirm = rules.confirm
        self._slots = {slot.name: slot for slot in rules.slots or ()}
        self._free, self._lexicon, self._now = slots.free, slots.lexicon, now

    def speak(self, form: Form, objections: list[Reject]) -> Form:
        """Say the objections and the next question. Returns `form` with that question noted."""
        if form.step is Step.DONE and not objections:
            return form
        data = dict.fromkeys(self._slots, "") | {
            name: self._spoken(name, value) for name, value in form.values.items()
        }
        if form.options:
            data["options"] = self._either(form.options)
        for objection in objections:
            if objection.dialog in _BUILT_IN:
                self._say(str(objection.dialog), data, is_question=False)
            elif objection.dialog:
                self._skill.speak_dialog(objection.dialog, {**data, **objection.data})
        text = self._say(self._dialog(form), data, is_question=form.is_open)
        if not text and form.step is Step.CHANGE:  # a language that cannot ask
            return replace(form, step=Step.CANCELLED)
        return replace(form, question=text)

    def _dialog(self, form: Form) -> str | None:
        match form.step:
            case Step.ASK:
                return self._slots[str(form.slot)].prompt
            case Step.CLARIFY:
                return "form_heard" if form.slot in self._free else "form_which"
            case Step.CONFIRM_SLOT:
                return self._slots[str(form.slot)].confirm
            case Step.CONFIRM:
                return self._confirm
        return _BY_STEP.get(form.step or Step.DONE)

    def _say(self, dialog: str | None, data: dict[str, Any], *, is_question: bool) -> str:
        name = (dialog or "").removesuffix(".dialog")
        text = self._render(name, data) if name else ""
        if text:
            self._skill.speak(text, is_question, meta={"dialog": name, "data": data})
        return text

    def _render(self, name: str, data: dict[str, Any]) -> str:
        dialogs = self._skill.dialog_renderer
        if name in _BUILT_IN and not (dialogs and name in dialogs.templates):
            # With no words for it, the options are a question by themselves.
            bare = "{options}?" if "options" in data and name != "form_too_long" else ""
            line = random.choice(self._lexicon.lines(f"{name}.dialog") or [bare])
            return line.replace("{options}", as_words(data.get("options", "")))
        text: str = dialogs.render(name, data)
        return text

    def _either(self, options: tuple[Any, ...]) -> str:
        *others, last = (
            spoken_moment(each, self._skill.lang, self._now)
            if isinstance(each, date | time | timedelta)
            else str(each)
            for each in options
        )
        joint = f" {word} " if (word := self._lexicon.first("or")) else ", "
        return joint.join(filter(None, [", ".join(others), last]))

    def _spoken(self, name: str, value: Any) -> Any:
        if isinstance(value, bool):
            return self._lexicon.first("yes" if value else "no") or value
        is_waived = value == ANY and name in self._slots and self._slots[name].allow_any
        return (self._lexicon.first("any") or value) if is_waived else value
