"""Render ``.dialog`` files so that no value is ever read as a template."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from ovos_utils.dialog import MustacheDialogRenderer

from ..memory.references import REFERENCE, Scope, render
from .decorators import blaming

_MARK = re.compile("\ue000([0-9a-f]*)\ue001")


class Dialogs:
    """Lets OVOS choose the line and its ``(a|b)`` with the references hidden, then fills them in.

    OVOS would do it the other way round, and choose between the halves of a spoken "(this|that)".
    """

    def __init__(self, stock: Any, scope: Callable[[Mapping[str, Any]], Scope]) -> None:
        self._stock = stock
        self._scope = scope

    def render(self, template_name: str, context: Any = None, index: int | None = None) -> str:
        """One line of that ``.dialog`` file. `context` holds its own placeholders."""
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
