"""A mixin skill's intents: which the engines may have, and what the plugin is told."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from inspect import unwrap
from math import inf
from typing import Any
from uuid import uuid4

from ovos_bus_client.message import Message
from ovos_utils.log import LOG
from ovos_workshop.intents import Intent as KeywordIntent

from ..context.keys import name_of
from ..language.resources import compiled
from ..matching.catalog import Catalog
from ..matching.declaration import intent_from, question_intent
from ..matching.intent import Intent, plain_name
from ..matching.keywords import Vocabulary
from ..ovos.adapter import Skill, StockMethods
from ..ovos.hooks import forget_registrations
from ..ovos.stack import STACK
from ..reading.listing import LONGEST_HINT, listing_of
from .declaring import Names, declare
from .decorators import Handler, IntentRules, blaming
from .files import Files
from .handlers import Handlers
from .link import Link
from .room import Room


@dataclass(eq=False)
class _Registered:
    rules: IntentRules
    declaration: dict[str, Any]
    handler: Handler | None
    is_enabled: bool = False
    with_engines: bool = False

    @property
    def topic(self) -> str:
        return str(self.declaration["name"])

    @property
    def file(self) -> str | None:
        return plain_name(self.rules.intent) if isinstance(self.rules.intent, str) else None

    @property
    def keyword_groups(self) -> list[list[str]]:
        """One keyword of each must be said, or come from context."""
        required, one_of = (self.declaration.get(key, ()) for key in ("required", "one_of"))
        return [*([name] for name in required), *one_of]


class Registry:
    """Each change is announced, and the plugin then asks for the whole `declaration`."""

    def __init__(
        self,
        skill: Skill,
        stock: StockMethods,
        link: Link,
        room_of: Callable[[Message], Room],
        announce: Callable[[], None],
    ) -> None:
        self._skill, self._stock, self._link = skill, stock, link
        self._announce = announce
        self._catalog = Catalog()
        """The skill's own copy, for reading slots."""
        self._lock = self._catalog.lock
        self.handlers = Handlers(skill, self._catalog, room_of)
        self._intents: dict[str, _Registered] = {}
        self._names = Names(type(skill))
        self._files: dict[tuple[str, str], Files] = {}
        self._stamps: dict[tuple[str, str, str], str] = {}
        """For the kind, language and name of each part of the vocabulary; new at each change."""
        self._lacking: defaultdict[str, set[_Registered]] = defaultdict(set)
        """By keyword: the intents that the engines may have once that can be said."""
        self._entity_files: list[str] = []
        self.faults: dict[str, None] = {}
        """What is wrong with the skill's files, each thing once."""

    def add(self, rules: IntentRules, handler: Handler | None) -> None:
        """Check an intent, and register it in place of any of the same name."""
        skill_id, files = self._skill.skill_id, self._files_in(None)
        if hasattr(rules.intent, "build"):
            rules = replace(rules, intent=rules.intent.build())
        with blaming(skill_id), self._lock:
            name = self._names.name_for(rules, handler, skill_id)
            known = self._intents.get(plain_name(name))
            if known and known.is_enabled and not isinstance(rules.intent, str):
                raise ValueError(f"the intent name {name!r} is already taken")

        def report(fault: str) -> None:
            self._report(f"{_place_of(handler) or skill_id}: {fault}")

        with blaming(f"{skill_id}: {name}"):
            declaration = declare(STACK.intent_topic(skill_id, name), rules, files, report)
            intent = intent_from(declaration)
            self._add_lists(intent, files)
        with self._lock:
            if known:
                self._disable(known)
            self._catalog.add(intent)
            handler = handler or (known.handler if known else None)
            self._names.take(plain_name(name), rules, handler)
            registered = self._intents[plain_name(name)] = _Registered(rules, declaration, handler)
            self._enable(registered)
        self._announce()

    def add_phrases(self, lang: str, keyword: str, values: Mapping[str, str]) -> None:
        """Add to what can be said for a keyword. `values` gives each phrase's value."""
        with self._lock:
            self._catalog.add_phrases(self._skill.skill_id, lang, keyword, values)
            self._send_phrases(lang, keyword, values)
            self._stamps["phrases", lang, keyword.lower()] = uuid4().hex
            self._hand_over(self._lacking.pop(keyword.lower(), ()))
        self._announce()

    def add_pattern(self, lang: str, pattern: str) -> None:
        """Add a regular expression whose named groups are keywords."""
        keywords = compiled(pattern).groupindex
        with self._lock:
            self._catalog.add_pattern(self._skill.skill_id, lang, pattern)
            self._stock.register_regex(pattern, lang)
            self._stamps["pattern", lang, pattern] = uuid4().hex
            for keyword in keywords:
                self._hand_over(self._lacking.pop(keyword.lower(), ()))
        self._announce()

    def add_entity_file(self, name: str) -> None:
        """Give the engines an ``.entity`` file."""
        self._entity_files.append(name)
        self._send_entity_file(name)

    def load_vocabulary(self, root: str | None) -> None:
        """Add every ``.voc`` file under `root`, or in the skill's own folder."""
        for lang, files in self._files_in(root).items():
            for name in files.names(".voc"):
                found = files.synonyms(name).items()
                if values := {phrase.lower(): value.lower() for phrase, value in found}:
                    self.add_phrases(lang, name.removesuffix(".voc"), values)

    def load_patterns(self, root: str | None) -> None:
        """Add every ``.rx`` file under `root`, or in the skill's own folder."""
        for lang, files in self._files_in(root).items():
            for pattern in (line for name in files.names(".rx") for line in files.patterns(name)):
                self.add_pattern(lang, pattern)

    def enable(self, name: str) -> bool:
        """Returns whether the skill has an intent or a file of that name."""
        return self._switch(name, self._enable)

    def disable(self, name: str) -> bool:
        """Returns whether the skill has an intent or a file of that name."""
        return self._switch(name, self._disable)

    def intent_of(self, handler: object) -> tuple[str, IntentRules, Handler]:
        """The topic, rules and handler of the enabled intent that `handler` serves."""
        own = [each for each in list(self._intents.values()) if each.handler == handler]
        own.sort(key=lambda each: (not each.is_enabled, not each.rules.slots, each.rules.position))
        if not (own and own[0].handler):
            raise TypeError(
                f"start_form needs a method that handles an intent, not {handler!r:.60}"
            )
        if not own[0].is_enabled:
            raise ValueError(f"start_form cannot start {name_of(own[0].topic)}, which is disabled")
        return own[0].topic, own[0].rules, own[0].handler

    def declaration(self, known: Collection[str]) -> dict[str, Any]:
        """All that the skill can match, but for the parts of its vocabulary that are `known`.

        The bus's reader calls this, so it takes no lock. A change that it misses is announced.
        """
        intents = [
            each.declaration
            | {"with_engines": each.with_engines, "needs_context": bool(self._unsayable(each))}
            for each in self._enabled()
        ]
        known, stamps = set(known), list(self._stamps.items())
        parts = {stamp: None if stamp in known else self._part(*key) for key, stamp in stamps}
        return {"intents": [*intents, question_intent(self._skill.skill_id)], "vocabulary": parts}

    def forget_engines(self) -> None:
        """A new core has none of the intents. The bus's reader calls this, so it takes no lock."""
        for registered in self._enabled():
            registered.with_engines = False

    def restore_engines(self) -> None:
        """Send a restarted core all that its engines had."""
        with self._lock:
            forget_registrations(self._skill.intent_service)
            for lang, vocabulary in self._vocabularies.items():
                for keyword, values in vocabulary.phrases.items():
                    self._send_phrases(lang, keyword, values)
                for pattern in vocabulary.patterns:
                    self._stock.register_regex(pattern, lang)
            for name in self._entity_files:
                self._send_entity_file(name)
            self._hand_over(self._enabled())
        self._announce()

    @property
    def _vocabularies(self) -> dict[str, Vocabulary]:
        return self._catalog.vocabularies(self._skill.skill_id)

    def _report(self, fault: str) -> None:
        if fault not in self.faults:
            self.faults[fault] = None
            LOG.error(fault)

    def _files_in(self, root: str | None) -> dict[str, Files]:
        root, langs = root or self._skill.res_dir, self._skill.native_langs
        for lang in langs:
            if (root, lang) not in self._files:
                self._files[root, lang] = Files(
                    self._skill.load_lang(root, lang).types, self._report
                )
        return {lang: self._files[root, lang] for lang in langs}

    def _part(self, kind: str, lang: str, name: str) -> tuple[str, str, str, dict[str, str]]:
        words = self._vocabularies[lang]
        values = words.lists[name].phrases if kind == "list" else words.phrases.get(name, {})
        return kind, lang, name, dict(values)

    def _add_lists(self, intent: Intent, by_lang: Mapping[str, Files]) -> None:
        """A template's other slots have lists only as hints, which are not worth much memory."""
        declared, implied = (
            {each.name for each in s} for s in (intent.slots, intent.implied_slots)
        )
        for name in declared.union(implied, intent.slot_names if intent.templates else ()):
            most = inf if name in implied else LONGEST_HINT
            for lang, files in by_lang.items():
                values = files.values(name)
                if values is not None and (name in declared or 0 < len(values) <= most):
                    self._set_list(name, lang, values)

    def _set_list(self, name: str, lang: str, values: dict[str, str]) -> None:
        """A list belongs to the skill, and is sent once however many intents share it."""
        known = self._vocabularies.get(lang, Vocabulary()).lists.get(name)
        if known is None or values != known.phrases:
            listing = listing_of(values, lang)
            with self._lock:
                self._catalog.set_list(self._skill.skill_id, lang, name, listing)
                self._stamps["list", lang, name] = uuid4().hex

    def _switch(self, name: str, switch: Callable[[_Registered], None]) -> bool:
        with self._lock:
            intents = self._intents.items()
            named = [each for key, each in intents if plain_name(name) in (key, each.file)]
            for registered in named:
                switch(registered)
        if named:
            self._announce()
        return bool(named)

    def _enable(self, registered: _Registered) -> None:
        if not registered.is_enabled:
            registered.is_enabled = True
            if handler := registered.handler:
                self.handlers.serve(registered.topic, registered.rules, handler)
            self._hand_over([registered])

    def _disable(self, registered: _Registered) -> None:
        if registered.is_enabled:
            if registered.with_engines:
                STACK.remove_intent(self._skill, registered.topic)
            registered.is_enabled = registered.with_engines = False
            self._skill.remove_event(registered.topic)

    def _hand_over(self, intents: Iterable[_Registered]) -> None:
        """Give the engines what they can match rightly.

        They would ignore a gate, and they know a file by one name only.
        """
        for each in sorted(intents, key=lambda each: each.rules.position):
            rules, lacking = each.rules, self._unsayable(each)
            for keyword in lacking:
                self._lacking[keyword.lower()].add(each)
            is_renamed = each.file not in (None, plain_name(name_of(each.topic)))
            is_gated = any(rules.gating) or bool(lacking) or is_renamed
            if is_gated or rules.slots or rules.confirm or rules.follow_up:
                self._link.advise_if_disabled(self._skill.skill_id)
            if each.is_enabled and not is_gated and not each.with_engines:
                self._send_intent(each)
                each.with_engines = True

    def _send_intent(self, registered: _Registered) -> None:
        intent, declared = registered.rules.intent, registered.declaration
        if isinstance(intent, str):
            for lang in filter(declared["templates"].get, declared["templates"]):
                STACK.register_templates(self._skill, declared, lang)
        else:  # Registering rewrites the intent in place, and a decorator's is shared by the class.
            parts = intent.requires, intent.at_least_one, intent.optional, intent.excludes
            name = registered.topic.partition(":")[2]
            self._stock.register_intent(KeywordIntent(name, *map(list, parts)), None)

    def _send_entity_file(self, name: str) -> None:
        file_name = f"{name.removesuffix('.entity')}.entity"
        lines = {lang: files.templates(file_name) for lang, files in self._files_in(None).items()}
        if not any(lines.values()):
            self._report(f"{self._skill.skill_id}: {file_name} is missing or empty")
        STACK.register_entity(self._skill, self._stock, name, lines)

    def _send_phrases(self, lang: str, keyword: str, values: Mapping[str, str]) -> None:
        aliases: defaultdict[str, list[str]] = defaultdict(list)
        for phrase, value in values.items():
            aliases[value] += [phrase] if phrase != value else []
        prefixed = self._skill.alphanumeric_skill_id + keyword
        for value, phrases in aliases.items():
            STACK.register_keyword(self._skill, prefixed, value, phrases, lang)

    def _enabled(self) -> list[_Registered]:
        return [each for each in list(self._intents.values()) if each.is_enabled]

    def _unsayable(self, registered: _Registered) -> list[str]:
        """The keywords that the intent needs, and that only context can supply."""
        vocabularies = self._vocabularies.values()
        return [
            name
            for group in registered.keyword_groups
            if not any(words.has(each) for each in group for words in vocabularies)
            for name in group
        ]


def _place_of(handler: Handler | None) -> str | None:
    """The file and line where it is declared."""
    code = getattr(handler and unwrap(handler), "__code__", None)
    return code and f"{code.co_filename}:{code.co_firstlineno}"
