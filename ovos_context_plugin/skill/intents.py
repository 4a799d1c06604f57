"""The mixin's versions of ovos-workshop's methods for registering intents."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ovos_bus_client.message import Message

from ..context.gates import GateSpec
from .binding import Skill
from .decorators import IntentRules
from .engines import Engines
from .faults import blaming
from .naming import Handler, name_for
from .registry import Registry
from .resources import Resources

_LONGEST_HINT = 2000
"""Lines. Padatious uses an entity only as a hint, and spends 8 kB on each of its values."""


class IntentMethods(Skill):
    _engines: Engines
    _registry: Registry

    def register_intent(
        self,
        intent_parser: Any,
        handler: Handler | None,
        voc_blacklist: Sequence[str] | None = None,
        requires_context: Sequence[GateSpec] | None = None,
        excludes_context: Sequence[GateSpec] | None = None,
        **dialog: Any,
    ) -> None:
        """Takes all that ``@intent_handler`` does."""
        rules = intent_parser
        if not isinstance(rules, IntentRules):
            rules = IntentRules(
                intent_parser, voc_blacklist, requires_context, excludes_context, **dialog
            )
        if hasattr(rules.intent, "build"):
            rules = replace(rules, intent=rules.intent.build())
        with blaming(self.skill_id):
            name = name_for(self, rules, handler, self._registry.intents)
        with blaming(f"{self.skill_id}: {name}"):
            self._registry.add(name, rules, handler)

    def register_intent_file(
        self, intent_file: str, handler: Handler | None, *args: Any, **kwargs: Any
    ) -> None:
        file_name = f"{intent_file.removesuffix('.intent')}.intent"
        self.register_intent(file_name, handler, *args, **kwargs)

    def register_entity_file(self, entity_file: str) -> None:
        self._engines.entity_files.append(entity_file)
        super().register_entity_file(entity_file)

    def _register_entity_file_for_lang(
        self, *args: Any, resolved_path: Path | None = None, **kwargs: Any
    ) -> None:
        """The newer ovos-workshop passes a path for each file that it sends the engines unasked."""
        if resolved_path is None or resolved_path.read_bytes().count(b"\n") <= _LONGEST_HINT:
            super()._register_entity_file_for_lang(*args, resolved_path=resolved_path, **kwargs)

    def register_vocabulary(self, entity: str, entity_type: str, lang: str | None = None) -> None:
        self._registry.add_phrases(lang or self.lang, entity_type, {entity: entity})

    def register_regex(self, regex_str: str, lang: str | None = None) -> None:
        with blaming(self.skill_id):
            self._registry.add_pattern(lang or self.lang, regex_str)

    def load_vocab_files(self, root_directory: str | None = None) -> None:
        for lang in self.native_langs:
            resources = Resources(self, lang, root_directory)
            for file_name in resources.file_names(".voc"):
                with blaming(self.skill_id):
                    found = resources.synonyms(file_name)
                values = {phrase.lower(): value.lower() for phrase, value in found.items()}
                if values:
                    self._registry.add_phrases(lang, file_name.removesuffix(".voc"), values)

    def load_regex_files(self, root_directory: str | None = None) -> None:
        for lang in self.native_langs:
            resources = Resources(self, lang, root_directory)
            for file_name in resources.file_names(".rx"):
                for pattern in resources.lines(file_name):
                    self.register_regex(pattern, lang)

    def enable_intent(self, intent_name: str) -> bool:
        return self._registry.enable(intent_name) or bool(super().enable_intent(intent_name))

    def disable_intent(self, intent_name: str) -> bool:
        return self._registry.disable(intent_name) or bool(super().disable_intent(intent_name))

    def handle_enable_intent(self, message: Message) -> None:
        self._registry.enable(message.data["intent_name"])

    def handle_disable_intent(self, message: Message) -> None:
        self._registry.disable(message.data["intent_name"])
