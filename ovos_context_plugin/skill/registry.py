"""A mixin skill's intents: which the engines may have, and what the plugin is told."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from threading import RLock
from typing import Any

from ..bridge import stack, topics
from ..matching.declaration import intent_from, texts
from ..matching.intent import plain_name
from ..matching.keywords import Vocabulary
from .decorators import IntentRules
from .engines import Engines
from .link import Link
from .resources import Resources


@dataclass
class Registered:
    rules: IntentRules
    declaration: dict[str, Any]
    handler: Callable[..., Any] | None
    is_enabled: bool = True
    with_engines: bool = False

    @property
    def topic(self) -> str:
        return str(self.declaration["name"])


class Registry:
    def __init__(self, skill: Any, link: Link, engines: Engines) -> None:
        self.intents: dict[str, Registered] = {}
        self.vocabularies: dict[str, Vocabulary] = {}
        self._skill = skill
        self._link = link
        self._engines = engines
        self._lock = RLock()

    def add_phrases(self, lang: str, keyword: str, values: dict[str, str]) -> None:
        with self._lock:
            self._vocabulary(lang).phrases.setdefault(keyword.lower(), {}).update(values)
            self._engines.add_phrases(lang, keyword, values)
            self._update(self._waiting_for_words(), phrases=[(lang, keyword, values)])

    def add_pattern(self, lang: str, pattern: str) -> None:
        try:
            compiled = re.compile(pattern)
        except re.error as error:
            raise ValueError(f"bad regular expression {pattern!r}: {error}") from None
        with self._lock:
            self._vocabulary(lang).patterns[pattern] = compiled
            self._engines.add_pattern(lang, pattern)
            self._update(self._waiting_for_words(), patterns=[(lang, pattern)])

    def add(self, name: str, rules: IntentRules, handler: Callable[..., Any] | None) -> None:
        declaration = {
            "name": stack.intent_topic(self._skill.skill_id, name),
            "requires_context": rules.requires_context,
            "excludes_context": rules.excludes_context,
            **self._grammar(rules),
        }
        intent_from(declaration)
        with self._lock:
            known = self.intents.get(plain_name(name))
            self.disable(name)
            self.intents[plain_name(name)] = Registered(
                rules, declaration, handler or (known.handler if known else None), is_enabled=False
            )
            self.enable(name)

    def enable(self, name: str) -> bool:
        with self._lock:
            registered = self.intents.get(plain_name(name))
            if registered and not registered.is_enabled:
                registered.is_enabled = True
                if registered.handler:
                    self._engines.listen(registered.topic, registered.handler)
                self._update([registered])
            return registered is not None

    def disable(self, name: str) -> bool:
        with self._lock:
            registered = self.intents.get(plain_name(name))
            if registered and registered.is_enabled:
                if registered.with_engines:
                    self._engines.remove(registered.topic)
                registered.is_enabled = registered.with_engines = False
                self._skill.remove_event(registered.topic)
                self._update([], withdrawn=[registered.topic])
            return registered is not None

    def forget_engines(self) -> None:
        """A new core has none of the intents. The bus's reader calls this, so it takes no lock."""
        for registered in self._enabled():
            registered.with_engines = False
        self.declare_all()

    def declare_all(self) -> None:
        vocabularies = list(self.vocabularies.items())
        self._declare(
            self._enabled(),
            clears_on_stop=self._skill.clear_context_on_stop,
            phrases=[
                (lang, *each)
                for lang, words in vocabularies
                for each in list(words.phrases.items())
            ],
            patterns=[
                (lang, each) for lang, words in vocabularies for each in list(words.patterns)
            ],
        )

    def restore_engines(self) -> None:
        with self._lock:
            self._engines.restore(self.vocabularies)
            self._hand_over(self._enabled())
            self.declare_all()

    def _update(self, intents: list[Registered], **other_changes: Any) -> None:
        self._declare(self._hand_over(intents), **other_changes)

    def _hand_over(self, intents: list[Registered]) -> list[Registered]:
        """Give the engines what they can match rightly. They would ignore a gate."""
        for registered in intents:
            rules = registered.rules
            if rules.requires_context or rules.excludes_context or self._needs_context(registered):
                self._link.advise_if_disabled(self._skill.skill_id)
            elif not registered.with_engines:
                self._engines.add(rules, registered.declaration)
                registered.with_engines = True
        return intents

    def _declare(self, intents: list[Registered], **other_changes: Any) -> None:
        declarations = [
            {
                **each.declaration,
                "with_engines": each.with_engines,
                "needs_context": self._needs_context(each),
            }
            for each in intents
        ]
        data = {"skill_id": self._skill.skill_id, "intents": declarations, **other_changes}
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

    def _vocabulary(self, lang: str) -> Vocabulary:
        return self.vocabularies.setdefault(lang, Vocabulary())

    def _grammar(self, rules: IntentRules) -> dict[str, Any]:
        by_lang = {lang: Resources(self._skill, lang) for lang in self._skill.native_langs}
        blocked: dict[str, list[str]] = {lang: [] for lang in by_lang}
        for name in texts(rules.voc_blacklist or ()):
            file_name = f"{name.removesuffix('.voc')}.voc"
            for lang in _languages_with(file_name, by_lang):
                blocked[lang] += by_lang[lang].synonyms(file_name)
        intent = rules.intent
        if not isinstance(intent, str):
            return {
                "required": [keyword for keyword, _ in intent.requires],
                "optional": [keyword for keyword, _ in intent.optional],
                "one_of": [list(group) for group in intent.at_least_one],
                "excluded": list(intent.excludes),
                "blocked": blocked,
            }
        langs = _languages_with(intent, by_lang)
        return {
            "templates": {lang: by_lang[lang].templates(intent) for lang in langs},
            "blocked": {lang: blocked[lang] + by_lang[lang].blacklist(intent) for lang in langs},
        }


def _languages_with(file_name: str, by_lang: dict[str, Resources]) -> list[str]:
    """A file may be untranslated, but one that is missing in every language is a mistake."""
    langs = [lang for lang, resources in by_lang.items() if resources.lines(file_name)]
    if not langs:
        raise ValueError(f"{file_name} is missing or empty in {' and '.join(sorted(by_lang))}")
    return langs
