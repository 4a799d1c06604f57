"""A mixin skill's intents: which the engines may have, and what the plugin is told."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import Any
from uuid import uuid4

from ..context.keys import name_of
from ..matching.catalog import Catalog
from ..matching.declaration import intent_from
from ..matching.intent import plain_name
from ..matching.keywords import Vocabulary
from ..ovos import topics
from ..reading.listing import listing_of
from .declaring import declare, listed_values
from .decorators import IntentRules
from .engines import Engines
from .link import Link
from .serving import served


@dataclass
class Registered:
    rules: IntentRules
    declaration: dict[str, Any]
    handler: Callable[..., Any] | None
    is_enabled: bool = False
    with_engines: bool = False

    @property
    def topic(self) -> str:
        return str(self.declaration["name"])

    @property
    def file(self) -> str | None:
        return plain_name(self.rules.intent) if isinstance(self.rules.intent, str) else None


class Registry:
    def __init__(self, skill: Any, link: Link, engines: Engines) -> None:
        self.intents: dict[str, Registered] = {}
        self._skill = skill
        self._link = link
        self._engines = engines
        self._catalog = Catalog()
        """The skill's own copy, for reading slots."""
        self._lock = self._catalog.lock
        self._writer, self._numbers = uuid4().hex, count()
        self._last_answer = 0
        self._succeeds: str | None = None

    @property
    def vocabularies(self) -> dict[str, Vocabulary]:
        return self._catalog.vocabularies(self._skill.skill_id)

    def add_phrases(self, lang: str, keyword: str, values: dict[str, str]) -> None:
        with self._lock:
            self._catalog.add_phrases(self._skill.skill_id, lang, keyword, values)
            self._engines.add_phrases(lang, keyword, values)
            self._update(self._waiting_for_words(), phrases=[(lang, keyword, values)])

    def add_pattern(self, lang: str, pattern: str) -> None:
        try:
            re.compile(pattern)
        except re.error as error:
            raise ValueError(f"bad regular expression {pattern!r}: {error}") from None
        with self._lock:
            self._catalog.add_pattern(self._skill.skill_id, lang, pattern)
            self._engines.add_pattern(lang, pattern)
            self._update(self._waiting_for_words(), patterns=[(lang, pattern)])

    def add(self, name: str, rules: IntentRules, handler: Callable[..., Any] | None) -> None:
        declaration = declare(self._skill, name, rules)
        intent = intent_from(declaration)
        for slot in (*intent.slots, *intent.implied_slots):
            self._add_list(slot.name)
        with self._lock:
            if known := self.intents.get(plain_name(name)):
                self._disable(known)
            self._catalog.add(intent)
            handler = handler or (known.handler if known else None)
            registered = self.intents[plain_name(name)] = Registered(rules, declaration, handler)
            self._enable(registered)

    def _add_list(self, name: str) -> None:
        """A list belongs to the skill, and is sent once however many intents share it."""
        skill_id = self._skill.skill_id
        for lang, values in listed_values(self._skill, name):
            known = self.vocabularies.get(lang, Vocabulary()).lists.get(name)
            if values != (known.phrases if known else {}):
                listing = listing_of(values, lang)
                with self._lock:
                    self._catalog.set_list(skill_id, lang, name, listing)
                    self._update([], lists=[(lang, name, values)])

    def enable(self, name: str) -> bool:
        return self._switch(name, self._enable)

    def disable(self, name: str) -> bool:
        return self._switch(name, self._disable)

    def forget_engines(self) -> None:
        """A new core has none of the intents. The bus's reader calls this, so it takes no lock."""
        for registered in self._enabled():
            registered.with_engines = False
        self.declare_all()

    def declare_again(self, writer: str, number: int, holder: str) -> None:
        """Answer the plugin's doubt about one declaration, unless an answer has followed that."""
        if writer == self._writer and number >= self._last_answer:
            self._succeeds = holder
            self._last_answer = self.declare_all()

    def declare_all(self) -> int:
        """Returns the declaration's number."""
        # Numbered first: a change that this misses, made on another thread, then outranks it.
        number = next(self._numbers)
        vocabularies = list(self.vocabularies.items())
        self._declare(
            number,
            self._enabled(),
            succeeds=self._succeeds,
            clears_on_stop=self._skill.clear_context_on_stop,
            phrases=[
                (lang, keyword, dict(values))
                for lang, words in vocabularies
                for keyword, values in list(words.phrases.items())
            ],
            lists=[
                (lang, name, listing.phrases)
                for lang, words in vocabularies
                for name, listing in list(words.lists.items())
            ],
            patterns=[
                (lang, each) for lang, words in vocabularies for each in list(words.patterns)
            ],
        )
        return number

    def restore_engines(self) -> None:
        with self._lock:
            self._engines.restore(self.vocabularies)
            self._hand_over(self._enabled())
            self.declare_all()

    def _switch(self, name: str, switch: Callable[[Registered], None]) -> bool:
        """A file's name stands for all the handlers that share it."""
        with self._lock:
            named = [
                each for key, each in self.intents.items() if plain_name(name) in (key, each.file)
            ]
            for registered in named:
                switch(registered)
            return bool(named)

    def _enable(self, registered: Registered) -> None:
        if not registered.is_enabled:
            registered.is_enabled = True
            if handler := registered.handler:
                topic, rules = registered.topic, registered.rules
                self._engines.listen(
                    topic, served(self._skill, self._catalog, topic, rules, handler)
                )
            self._update([registered])

    def _disable(self, registered: Registered) -> None:
        if registered.is_enabled:
            if registered.with_engines:
                self._engines.remove(registered.topic)
            registered.is_enabled = registered.with_engines = False
            self._skill.remove_event(registered.topic)
            self._update([], withdrawn=[registered.topic])

    def _update(self, intents: list[Registered], **other_changes: Any) -> None:
        self._hand_over(intents)
        self._declare(next(self._numbers), intents, **other_changes)

    def _hand_over(self, intents: list[Registered]) -> None:
        """Give the engines what they can match rightly.

        They would ignore a gate, and they know a file by one name only.
        """
        for registered in intents:
            rules = registered.rules
            is_gated = any(rules.gating) or self._needs_context(registered)
            is_gated |= registered.file not in (None, plain_name(name_of(registered.topic)))
            if is_gated or rules.slots or rules.confirm or rules.follow_up:
                self._link.advise_if_disabled(self._skill.skill_id)
            if not is_gated and not registered.with_engines:
                self._engines.add(rules, registered.declaration)
                registered.with_engines = True

    def _declare(self, number: int, intents: list[Registered], **other_changes: Any) -> None:
        declarations = [
            {
                **each.declaration,
                "with_engines": each.with_engines,
                "needs_context": self._needs_context(each),
            }
            for each in intents
        ]
        data = {"skill_id": self._skill.skill_id, "intents": declarations, **other_changes}
        data |= {"writer": self._writer, "number": number}
        self._link.send(topics.DECLARE, data)

    def _enabled(self) -> list[Registered]:
        return [each for each in list(self.intents.values()) if each.is_enabled]

    def _waiting_for_words(self) -> list[Registered]:
        return [
            each
            for each in self._enabled()
            if not each.with_engines and "required" in each.declaration
        ]

    def _needs_context(self, registered: Registered) -> bool:
        required, one_of = (registered.declaration.get(key, ()) for key in ("required", "one_of"))
        vocabularies = list(self.vocabularies.values())
        return any(
            not any(words.has(name) for name in group for words in vocabularies)
            for group in (*([name] for name in required), *one_of)
        )
