"""What a frame becomes in a request to a model."""

from datetime import datetime
from typing import Any

from .frames import Frame

CITE = "After each factual claim, name its source in this form: [evidence: the source]."
CITE_AGAIN = f"That answer names no source. Give it again. {CITE}"

# Servers agree on three efforts only, so the wording tells the deepest two apart.
_DEPTHS = {
    "shallow": ("low", "Give a quick, short answer."),
    "standard": ("medium", "Think as much as the question needs."),
    "deep": ("high", "Think the question through carefully."),
    "exhaustive": ("high", "Think through every side of the question, and check your answer."),
}


def system_prompt(frame: Frame, lang: str, moment: datetime | None) -> str:
    lines = [
        "Your answer will be read aloud, so write plain sentences.",
        f"Answer in the language with the tag {frame.language or lang}.",
    ]
    if frame.depth:
        lines.append(_DEPTHS[frame.depth][1])
    if frame.cite_sources:
        lines.append(CITE)
    if moment:
        lines.append(f"It is now {moment.isoformat()} in the time zone {moment.tzinfo}.")
    return "\n".join(lines)


def parameters(frame: Frame) -> dict[str, Any]:
    given = {
        "max_tokens": frame.max_tokens,
        "temperature": frame.temperature,
        "reasoning_effort": frame.depth and _DEPTHS[frame.depth][0],
    }
    return {name: value for name, value in given.items() if value is not None}
