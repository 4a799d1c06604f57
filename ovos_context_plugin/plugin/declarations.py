"""Ask mixin skills for all of their intents, and swap those into the catalog."""

import re
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Condition, Timer
from typing import Any
from uuid import uuid4

from ovos_bus_client.message import Message
from ovos_utils.log import LOG

from ..matching.catalog import Catalog
from ..matching.declaration import intent_from, texts
from ..matching.intent import plain_name
from ..matching.keywords import Vocabulary
from ..ovos import topics
from ..ovos.adapter import Bus, Listeners
from ..reading.listing import listing_of

_QUIET_SECONDS = 0.2
"""A skill that is loading changes many times, so it is asked when it has stopped."""
_ANSWER_SECONDS = 2.0
_MOST_PUT_OFF = 1000

_Part = tuple[str, str, str, Any]
"""A piece of vocabulary: its kind, its language, its name and what it holds."""


@dataclass
class MixinSkill:
    """What the plugin knows of one."""

    clears_on_stop: bool = True
    question: str = ""
    """The latest request for its intents. Only the answer to that counts."""
    intents: dict[str, Any] = field(default_factory=dict)
    """As declared, so that those which have not changed keep their compiled grammars."""
    parts: dict[str, _Part] = field(default_factory=dict)
    """By a stamp that changes with the part. A skill leaves out those that are known here."""


class Declarations:
    """A skill says only that it has changed. No turn begins until it has said how."""

    def __init__(self, bus: Bus, catalog: Catalog, on_load: Callable[[str, bool], None]) -> None:
        """`on_load` gets each skill's id, and whether the skill has only just started."""
        self.skills: dict[str, MixinSkill] = {}
        self._bus, self._catalog, self._on_load = bus, catalog, on_load
        self._changed: set[str] = set()
        self._awaited: set[str] = set()
        self._state = Condition()
        self._put_off: deque[Callable[[], None]] = deque(maxlen=_MOST_PUT_OFF)
        self._timer: Timer | None = None
        self._ask_at = 0.0
        self.listeners: Listeners = {
            topics.CHANGED: self._on_changed,
            topics.DECLARATION: self._on_declaration,
        }

    def catch_up(self) -> None:
        """Return once the catalog has every change heard of. Never call this on the tap."""
        if not (self._changed or self._awaited):
            return
        self._ask()
        with self._state:
            if not self._state.wait_for(lambda: not self._awaited, _ANSWER_SECONDS):
                LOG.warning(f"Still waiting for the intents of {', '.join(sorted(self._awaited))}")
                self._awaited.clear()
                self._put_off.clear()

    def when_caught_up(self, work: Callable[[], None]) -> None:
        """For the tap, which cannot wait: do `work` now, or when the last answer has come."""
        with self._state:
            if is_behind := bool(self._changed or self._awaited):
                self._put_off.append(work)
        if is_behind:
            self._ask()
        else:
            work()

    def remove(self, skill_id: str) -> None:
        """Forget a skill that has shut down."""
        with self._state:
            self.skills.pop(skill_id, None)
            self._changed.discard(skill_id)
            self._awaited.discard(skill_id)
            self._state.notify_all()

    def close(self) -> None:
        """Ask nothing more."""
        with self._state:
            self._changed.clear()

    def _on_changed(self, message: Message) -> None:
        (skill_id,) = texts([message.data["skill_id"]])
        with self._state:
            is_known = skill_id in self.skills
            skill = self.skills.setdefault(skill_id, MixinSkill())
            skill.clears_on_stop = bool(message.data["clears_on_stop"])
            self._changed.add(skill_id)
            self._ask_at = time.monotonic() + _QUIET_SECONDS
            self._timer = self._timer or self._start_timer()
        if (is_new := bool(message.data.get("is_new"))) or not is_known:
            self._on_load(skill_id, is_new)

    def _start_timer(self) -> Timer:
        timer = Timer(_QUIET_SECONDS, self._ask_if_quiet)
        timer.daemon = True
        timer.start()
        return timer

    def _ask_if_quiet(self) -> None:
        with self._state:
            is_quiet = time.monotonic() >= self._ask_at or not self._changed
            self._timer = None if is_quiet else self._start_timer()
        if is_quiet:
            self._ask()

    def _ask(self) -> None:
        with self._state:
            question, known = uuid4().hex, {}
            self._awaited |= self._changed
            for skill_id in self._changed:
                self.skills[skill_id].question = question
                known[skill_id] = list(self.skills[skill_id].parts)
            self._changed.clear()
        if known:
            self._bus.emit(topics.envelope(topics.DECLARE, {"id": question, "skills": known}))

    def _on_declaration(self, message: Message) -> None:
        skill_id, question = message.data["skill_id"], message.data["id"]
        skill = self.skills.get(skill_id)
        if skill is None or not question or question != skill.question:
            return
        try:
            self._swap(skill_id, skill, message.data)
        finally:
            with self._state:
                if question == skill.question:
                    skill.question = ""
                    self._awaited.discard(skill_id)
                self._state.notify_all()
        while self._put_off and not self._awaited:
            self._put_off.popleft()()

    def _swap(self, skill_id: str, skill: MixinSkill, data: dict[str, Any]) -> None:
        """All is checked and indexed first, so a bad declaration changes nothing."""
        declared = {plain_name(each["name"]): each for each in data["intents"]}
        fresh = [intent_from(v) for k, v in declared.items() if v != skill.intents.get(k)]
        parts = {k: skill.parts.get(k) or _part(*v) for k, v in data["vocabulary"].items()}
        with self._catalog.lock:
            if parts.keys() != skill.parts.keys():
                self._catalog.set_vocabularies(skill_id, _vocabularies(parts))
            self._catalog.keep_only(skill_id, declared)
            for intent in fresh:
                self._catalog.add(intent)
        skill.intents, skill.parts = declared, parts


def _part(kind: str, lang: str, name: str, values: dict[str, str]) -> _Part:
    texts([lang, name, *values.values()])
    if kind == "pattern":
        return kind, lang, name, re.compile(name, re.IGNORECASE)
    return kind, lang, name, listing_of(values, lang) if kind == "list" else values


def _vocabularies(parts: dict[str, _Part]) -> dict[str, Vocabulary]:
    by_lang: dict[str, Vocabulary] = {}
    for kind, lang, name, content in parts.values():
        words = by_lang.setdefault(lang, Vocabulary())
        tables: dict[str, Any] = {"list": words.lists, "pattern": words.patterns}
        tables.get(kind, words.phrases)[name] = content
    return by_lang
