"""Put one question to a language model, within a frame."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from datetime import datetime, timezone
from pathlib import Path
from typing import Any, Protocol
from zoneinfo import TZPATH

from ..memory.storage.base import MAX_LINE_LENGTH, Line, Owner
from ..ovos.settings import Settings
from ..transport import ServiceError
from .answers import answer_in
from .fitting import complete
from .frames import Frame, frame_for, zone_named
from .messages import Said, before_turn, exchanges
from .service import Service

_CITE = "After each factual claim, name its source in this form: [evidence: the source]."
_CITE_AGAIN = f"That answer names no source. Give it again. {_CITE}"

# Servers agree on three efforts only, so the wording tells the deepest two apart.
_DEPTHS = {
    "shallow": ("low", "Give a quick, short answer."),
    "standard": ("medium", "Think as much as the question needs."),
    "deep": ("high", "Think the question through carefully."),
    "exhaustive": ("high", "Think through every side of the question, and check your answer."),
}

_SECONDS = 60
_MARK = re.compile(r" ?\[evidence:((?:[^\[\]]|\[[^\[\]]*\])*)\]", re.IGNORECASE)


class _Stores(Protocol):
    """What a question needs of the request that it is asked in."""

    @property
    def settings(self) -> Settings: ...
    @property
    def owner(self) -> Owner: ...
    @property
    def recalled(self) -> Mapping[str, Any]: ...
    def is_forgotten(self) -> bool: ...


class Question:
    """A prompt with its frame, server and instant, all checked before anything is sent."""

    def __init__(self, prompt: str, within: object, now: str | None, stores: _Stores) -> None:
        if not isinstance(prompt, str):
            raise TypeError(f"a prompt must be text, not {type(prompt).__name__}")
        if not prompt.strip():
            raise ValueError("a prompt must not be empty")
        self._prompt, self._stores = prompt, stores
        self._frame = frame_for(within, stores.settings.section.get("frames"))
        self._log = f"frame:{self._frame.name}"
        zone_name = self._frame.now if now is None else now
        self._zone = None if zone_name is None else zone_named(zone_name)
        self._instant = datetime.fromtimestamp(int(time.time()), timezone.utc)
        self._service = Service.named("llm", stores.settings.section, _SECONDS)

    def audit(self) -> dict[str, Any]:
        """How the model is asked, without anything that was said."""
        return {
            "frame": asdict(self._frame),
            "model": self._service.model,
            "captured_utc": self._instant.isoformat(),
            "zone": self._zone and self._zone.key,
            "tzdb_version": _database_version(),
        }

    def ask(self, lang: str) -> str:
        """The answer without its source marks. `lang` counts unless the frame names a language."""
        moment = self._instant.astimezone(self._zone) if self._zone else None
        chat = [
            ("system", _system_prompt(self._frame, lang, moment)),
            *exchanges(self._recall(), self._service.memory_chars),
            ("user", self._prompt),
        ]
        answer = self._answer(chat, time.monotonic() + self._service.timeout)
        self._remember(answer)
        return _spoken(answer)

    def _answer(self, chat: list[Said], deadline: float) -> str:
        answer = self._complete(chat, deadline)
        if self._frame.cite_sources and not _cites(answer):
            again = [*chat, ("assistant", answer), ("user", _CITE_AGAIN)]
            answer = self._complete(again, deadline)
            if not _cites(answer):
                raise ServiceError("the model was asked twice, and named no source")
        return answer

    def _complete(self, chat: list[Said], deadline: float) -> str:
        response = complete(self._service, chat, _parameters(self._frame), deadline)
        answer = answer_in(response, self._service)
        if not _spoken(answer):
            raise response.error("an empty answer")
        return answer

    def _recall(self) -> list[Said]:
        stores = self._stores
        if self._frame.memory == "session":
            return list(before_turn(stores.recalled["lines"], self._prompt))
        if self._frame.memory == "persistent":
            lines = stores.settings.storage.lines(stores.owner, self._log)
            return [(line.role, line.text) for line in lines]
        return []

    def _remember(self, answer: str) -> None:
        if self._frame.memory == "persistent" and not self._stores.is_forgotten():
            said = ("user", self._prompt), ("assistant", answer)
            lines = [Line(role, text[:MAX_LINE_LENGTH], time.time()) for role, text in said]
            self._stores.settings.storage.append(self._stores.owner, self._log, lines)


def _system_prompt(frame: Frame, lang: str, moment: datetime | None) -> str:
    lines = [
        "Your answer will be read aloud, so write plain sentences.",
        f"Answer in the language with the tag {frame.language or lang}.",
    ]
    if frame.depth:
        lines.append(_DEPTHS[frame.depth][1])
    if frame.cite_sources:
        lines.append(_CITE)
    if moment:
        lines.append(f"It is now {moment.isoformat()} in the time zone {moment.tzinfo}.")
    return "\n".join(lines)


def _parameters(frame: Frame) -> dict[str, Any]:
    given = {
        # Ollama reads 0 as no limit at all.
        "max_tokens": 1 if frame.max_tokens == 0 else frame.max_tokens,
        "temperature": frame.temperature,
        "reasoning_effort": frame.depth and _DEPTHS[frame.depth][0],
    }
    return {name: value for name, value in given.items() if value is not None}


def _database_version() -> str | None:
    """The release of the system's time-zone database, such as "2025b", if it states one."""
    for folder in TZPATH:
        with suppress(OSError), Path(folder, "tzdata.zi").open(encoding="utf-8") as file:
            return file.readline().removeprefix("# version").strip()
    return None


def _cites(answer: str) -> bool:
    return any(re.search(r"\w", source) for source in _MARK.findall(answer))


def _spoken(answer: str) -> str:
    return _MARK.sub("", answer).strip()
