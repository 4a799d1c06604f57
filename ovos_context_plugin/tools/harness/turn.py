"""What one utterance led to."""

from dataclasses import dataclass, field
from typing import Any


@dataclass
class Turn:
    utterance: str
    speech: list[str] = field(default_factory=list)
    dialogs: list[str] = field(default_factory=list)
    """The ``.dialog`` files that were spoken."""
    intent: str | None = None
    errors: list[str] = field(default_factory=list)
    """What handlers raised."""
    trace: dict[str, Any] = field(default_factory=dict)
    """The plugin's own account, if the assistant is tracing."""

    @property
    def said(self) -> str:
        return " ".join(self.speech)

    @property
    def slots(self) -> dict[str, str]:
        """Each slot's value, as text."""
        return {name: value for name, (value, _) in self.trace.get("slots", {}).items()}
