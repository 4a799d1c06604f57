"""Hand a skill's ungated intents and its vocabulary to the stock engines."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ovos_workshop.intents import Intent

from ..matching.keywords import Vocabulary
from ..ovos import stack
from .decorators import IntentRules


class Engines:
    """`stock` is the skill as ovos-workshop sees it, without the mixin's overrides."""

    def __init__(self, skill: Any, stock: Any) -> None:
        self._skill = skill
        self._stock = stock
        self.entity_files: list[str] = []

    def listen(self, topic: str, handler: Callable[..., Any]) -> None:
        self._skill.add_event(
            topic, handler, "mycroft.skill.handler", activation=True, is_intent=True
        )

    def add_phrases(self, lang: str, keyword: str, values: Mapping[str, str]) -> None:
        service = self._skill.intent_service
        register = service.register_keyword if stack.HAS_SPEC else service.register_adapt_keyword
        aliases: dict[str, list[str]] = defaultdict(list)
        for phrase, value in values.items():
            aliases[value] += [phrase] if phrase != value else []
        for value, phrases in aliases.items():
            register(self._skill.alphanumeric_skill_id + keyword, value, phrases, lang)

    def add_pattern(self, lang: str, pattern: str) -> None:
        self._stock.register_regex(pattern, lang)

    def add(self, rules: IntentRules, declaration: Mapping[str, Any]) -> None:
        intent, topic = rules.intent, declaration["name"]
        if not isinstance(intent, str):
            # Registering rewrites the intent in place, and a decorator's is shared by the class.
            parts = intent.requires, intent.at_least_one, intent.optional, intent.excludes
            self._stock.register_intent(Intent(topic.partition(":")[2], *map(list, parts)), None)
        elif stack.HAS_SPEC:
            self._stock.register_intent_file(intent, None, rules.voc_blacklist)
        else:
            self._add_templates(declaration)

    def remove(self, topic: str) -> None:
        self._skill.intent_service.remove_intent(
            topic if stack.HAS_SPEC else topic.partition(":")[2]
        )

    def restore(self, vocabularies: Mapping[str, Vocabulary]) -> None:
        """Send a restarted core all but the intents again."""
        self._skill.intent_service.registered_intents = []  # or they count as sent already
        for lang, vocabulary in vocabularies.items():
            for keyword, values in vocabulary.phrases.items():
                self.add_phrases(lang, keyword, values)
            for pattern in vocabulary.patterns:
                self.add_pattern(lang, pattern)
        for entity_file in self.entity_files:
            self._stock.register_entity_file(entity_file)

    def _add_templates(self, declaration: Mapping[str, Any]) -> None:
        """The older ovos-workshop takes only a file, and misreads one with a byte order mark."""
        with TemporaryDirectory() as folder:
            path = Path(folder, "clean.intent")
            for lang, lines in declaration["templates"].items():
                path.write_text("\n".join(lines))
                self._skill.intent_service.register_padatious_intent(
                    declaration["name"], str(path), lang, declaration["blocked"][lang]
                )
