"""Render ``.dialog`` files so that no value is ever read as a template."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from ovos_bus_client.message import Message
from ovos_utils.dialog import MustacheDialogRenderer

from ..memory.references import REFERENCE, STORES, Scope, render
from ..ovos import stack
from ..reading.slots import as_json
from .attributes import AttributeMethods
from .binding import current_message
from .faults import blaming

_MARK = re.compile("\ue000([0-9a-f]*)\ue001")


class SpeechMethods(AttributeMethods):
    @property
    def dialog_renderer(self) -> Any:
        stock = super().dialog_renderer
        return stock and Dialogs(stock, self._dialog_scope)

    def speak(self, utterance: str, *args: Any, meta: Any = None, **kwargs: Any) -> Any:
        # speak_dialog sends its data along, and a slot's date is not JSON.
        if meta and isinstance(meta.get("data"), dict):
            meta = {**meta, "data": {name: as_json(each) for name, each in meta["data"].items()}}
        return super().speak(utterance, *args, **kwargs, **({"meta": meta} if meta else {}))

    def _dialog_scope(self, data: Mapping[str, Any]) -> Scope:
        """Looks for the conversation only on need: a plain placeholder works on any thread."""

        def look_up(store: str, name: str) -> Any:
            return self._stores(None).scope(self.lang).stores[store](name)

        now = stack.local_now(current_message() or Message("speak"))
        return Scope({store: partial(look_up, store) for store in STORES}, self.lang, now, data)


class Dialogs:
    """Lets OVOS choose the line and its ``(a|b)`` with the references hidden, then fills them in.

    OVOS would do it the other way round, and choose between the halves of a spoken "(this|that)".
    """

    def __init__(self, stock: Any, scope: Callable[[Mapping[str, Any]], Scope]) -> None:
        self._stock = stock
        self._scope = scope

    def render(self, template_name: str, context: Any = None, index: int | None = None) -> str:
        lines = [line.lstrip("\ufeff") for line in self._stock.templates.get(template_name, ())]
        chooser = MustacheDialogRenderer()
        chooser.recent_phrases = self._stock.recent_phrases
        if hidden := [REFERENCE.sub(_hide, line) for line in lines if line[:1] not in ("", "#")]:
            chooser.templates[template_name] = hidden
        chosen: str = chooser.render(template_name, {}, index)
        if not hidden or not _MARK.search(chosen):
            return chosen
        with blaming(f"{template_name}.dialog"):
            scope = self._scope(context or {})
            parts = _MARK.split(chosen)
            parts[1::2] = (render(bytes.fromhex(each).decode(), scope) for each in parts[1::2])
        return _joined(parts)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stock, name)


def _hide(found: re.Match[str]) -> str:
    return f"\ue000{found[0].encode().hex()}\ue001"


def _joined(parts: list[str]) -> str:
    """Close the gap that a missing value leaves: "Hello {name}." is "Hello."."""
    for at in range(1, len(parts), 2):
        if not parts[at] and not parts[at + 1][:1].isalnum():
            parts[at - 1] = parts[at - 1].rstrip(" ")
    return "".join(parts).strip()
