"""Every registered intent, indexed by the keys that open it and the words that it knows."""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from threading import RLock

from ..context.gates import LiveContext, slot_keys
from ..context.keys import legacy_key
from ..forms.lists import NO_VALUES, choices_in
from ..language.lexicon import lexicon
from ..language.text import closest_language
from ..reading.listing import Listing
from ..reading.slots import Slots, SlotSpec, trailing_slots
from .intent import Intent, Wording, plain_name
from .keywords import Keywords, Vocabulary
from .near import NearMisses
from .templates import Templates
from .yes_no import Answer, answer_in

_Index = defaultdict[Hashable, set[Intent]]


@dataclass
class _Language:
    """What is worked out for one language on first use, and dropped when a skill changes."""

    grammars: dict[Intent, Templates | Keywords] = field(default_factory=dict)
    slots: dict[tuple[Intent, bool], Slots] = field(default_factory=dict)
    answers: dict[Intent, Answer | None] = field(default_factory=dict)
    listed: defaultdict[Intent, dict[str, Wording]] = field(
        default_factory=lambda: defaultdict(dict)
    )
    unsayable: dict[Intent, list[str]] = field(default_factory=dict)
    words: dict[Intent, frozenset[str]] = field(default_factory=dict)
    by_word: _Index = field(default_factory=lambda: defaultdict(set))
    """By a word, and by whether the engines have the intent."""
    unindexed: set[Intent] = field(default_factory=set)


class Catalog:
    """The plugin has one for all skills, and each mixin skill has one of its own."""

    def __init__(self, near: NearMisses | None = None) -> None:
        self.near = near or NearMisses(None)
        self.lock = RLock()
        """Held by whoever reads or changes the catalog."""
        self.intents: dict[str, Intent] = {}
        self.gated_stock_intents: set[str] = set()
        """The names of those that the plugin matches, though the engines have them too."""
        self._order: dict[Intent, tuple[str, int, int]] = {}
        self._added = 0
        self._by_skill: defaultdict[str, set[Intent]] = defaultdict(set)
        self._by_key: _Index = defaultdict(set)
        """By a key, or by a key and the value that a gate wants of it."""
        self._valued: set[str] = set()
        self._needs_no_key: set[Intent] = set()
        self._resting: defaultdict[str, dict[str, Mapping[str, Sequence[str]]]] = defaultdict(dict)
        """By skill: the lines of its disabled intents, whose near-miss models are kept."""
        self._vocabularies: dict[str, dict[str, Vocabulary]] = {}
        self._languages: dict[str, _Language] = {}

    def add(self, intent: Intent) -> None:
        """Add an intent, in place of any of the same name."""
        self.remove(intent.name)
        self.intents[plain_name(intent.name)] = intent
        self._added += 1
        self._order[intent] = intent.skill_id, intent.position, self._added
        self._by_skill[intent.skill_id].add(intent)
        for key in _opening_keys(intent):
            self._by_key[key].add(intent)
            self._valued.update(key[:1] if isinstance(key, tuple) else ())
        if not (intent.with_engines or intent.gates.requires or intent.needs_context):
            self._needs_no_key.add(intent)
        if not intent.with_engines:
            self.near.learn(intent.templates)
            if not intent.from_mixin:
                self.gated_stock_intents.add(plain_name(intent.name))
        self.near.forget(self._resting[intent.skill_id].pop(plain_name(intent.name), {}))
        for language in self._languages.values():
            language.unindexed.add(intent)

    def remove(self, name: str) -> None:
        """Remove an intent, if it is there."""
        intent = self.intents.pop(plain_name(name), None)
        if intent is None:
            return
        del self._order[intent]
        self.gated_stock_intents.discard(plain_name(name))
        self._by_skill[intent.skill_id].discard(intent)
        for key in _opening_keys(intent):
            self._by_key[key].discard(intent)
        self._needs_no_key.discard(intent)
        if not intent.with_engines:
            self._resting[intent.skill_id][plain_name(name)] = intent.templates
        self._drop_grammars(intent)

    def remove_skill(self, skill_id: str) -> None:
        """Remove its intents and its vocabulary."""
        self.keep_only(skill_id, ())
        for templates in self._resting.pop(skill_id, {}).values():
            self.near.forget(templates)
        self._vocabularies.pop(skill_id, None)

    def keep_only(self, skill_id: str, names: Collection[str]) -> None:
        """Remove the skill's other intents."""
        for intent in list(self._by_skill.get(skill_id, ())):
            if plain_name(intent.name) not in names:
                self.remove(intent.name)

    def set_vocabularies(self, skill_id: str, by_lang: dict[str, Vocabulary]) -> None:
        """Replace all of the skill's keywords, lists and patterns."""
        self._drop_skills_grammars(skill_id)
        self._vocabularies[skill_id] = by_lang

    def add_phrases(
        self, skill_id: str, lang: str, keyword: str, values: Mapping[str, str]
    ) -> None:
        """Add to what can be said for a keyword. `values` gives each phrase's value."""
        self._changing(skill_id, lang).add_phrases(keyword, values)

    def set_list(self, skill_id: str, lang: str, name: str, listing: Listing) -> None:
        """Give the skill's slots of that name their values."""
        self._changing(skill_id, lang).set_list(name, listing)

    def add_pattern(self, skill_id: str, lang: str, pattern: str) -> None:
        """Add a regular expression whose named groups are keywords."""
        self._changing(skill_id, lang).patterns[pattern] = re.compile(pattern, re.IGNORECASE)

    @property
    def skill_ids(self) -> set[str]:
        """The skills that have registered anything."""
        return {*self._by_skill, *self._vocabularies}

    def has_skill(self, skill_id: str) -> bool:
        """Whether it has registered anything."""
        return skill_id in self._by_skill or skill_id in self._vocabularies

    def vocabularies(self, skill_id: str) -> dict[str, Vocabulary]:
        """The skill's words in each language."""
        return dict(self._vocabularies.get(skill_id, {}))

    def vocabulary(self, skill_id: str, lang: str) -> Vocabulary:
        """The skill's words in that language, or in another variety of it."""
        by_lang = self._vocabularies.get(skill_id, {})
        return by_lang.get(closest_language(lang, by_lang) or "") or Vocabulary()

    def grammar(self, intent: Intent, lang: str) -> Templates | Keywords:
        """What finds the intent's words in a sentence."""
        grammars = self._language(lang).grammars
        if intent not in grammars:
            vocabulary = self.vocabulary(intent.skill_id, lang)
            if intent.templates:
                grammars[intent] = Templates(intent.lines(lang), lexicon(lang), vocabulary.lists)
            else:
                grammars[intent] = Keywords(intent, vocabulary)
        return grammars[intent]

    def is_gated(self, intent: Intent, lang: str) -> bool:
        """Whether it needs a live key: by a gate, or by a keyword that has no vocabulary."""
        return bool(intent.gates.requires or self.unsayable(intent, lang))

    def unsayable(self, intent: Intent, lang: str) -> list[str]:
        """The required keywords that only context can supply."""
        known = self._language(lang).unsayable
        if intent not in known:
            has = self.vocabulary(intent.skill_id, lang).has
            known[intent] = [name for name in intent.required if not has(name)]
        return known[intent]

    def listed_sentences(self, intent: Intent, lang: str) -> dict[str, Wording]:
        """Where the matcher keeps what it read of utterances that are just the author's words."""
        return self._language(lang).listed[intent]

    def answer(self, intent: Intent, lang: str) -> Answer | None:
        """Whether the intent's phrases are a plain yes or a plain no."""
        answers = self._language(lang).answers
        if intent not in answers:
            answers[intent] = answer_in(self.grammar(intent, lang).phrases, lexicon(lang))
        return answers[intent]

    def slots(self, intent: Intent, lang: str, *, for_fragments: bool = False) -> Slots:
        """The intent's slots as the reader needs them. A fragment can name more of them."""
        built = self._language(lang).slots
        if (intent, for_fragments) not in built:
            built[intent, for_fragments] = self._build_slots(intent, lang, for_fragments)
        return built[intent, for_fragments]

    def _build_slots(self, intent: Intent, lang: str, for_fragments: bool) -> Slots:
        grammar, vocabulary = self.grammar(intent, lang), self.vocabulary(intent.skill_id, lang)
        specs = {spec.name: spec for spec in intent.slots}
        trailing = trailing_slots(grammar.lines) if isinstance(grammar, Templates) else set()
        for spec in intent.implied_slots:
            can_be_said = bool(intent.templates) or vocabulary.has(spec.name)
            if spec.name in trailing or (for_fragments and can_be_said):
                specs[spec.name] = spec
        listed = {name: each for name in specs if (each := vocabulary.listing(name, lang))}
        for spec in (each for each in intent.slots if each.values is not None):
            listed[spec.name] = choices_in(spec.values or NO_VALUES, lang)
        blacklists = intent.blacklists.get(closest_language(lang, intent.blacklists) or "")
        if isinstance(grammar, Keywords):
            return Slots(specs.values(), lang, listed, (), grammar.words, blacklists)
        undeclared = [
            SlotSpec(name, is_declared=False) for name in intent.slot_names if name not in specs
        ]
        every = [*specs.values(), *undeclared]
        return Slots(every, lang, listed, grammar.lines, grammar.words, blacklists)

    def opened_by(self, context: LiveContext) -> list[Intent]:
        """The intents whose fate may rest with this plugin, given the live keys."""
        opened = set(self._needs_no_key)
        for key, spelling in context.folded.items():
            opened.update(self._by_key.get(key, ()))
            if isinstance(value := context.entries[spelling].value, str) and key in self._valued:
                opened.update(self._by_key.get((key, value.casefold()), ()))
        return self._in_order(opened)

    def sharing_words(self, words: Iterable[str], lang: str, *, with_engines: bool) -> list[Intent]:
        """The intents that have any of `words`, among the engines' or among the others."""
        language = self._language(lang)
        while language.unindexed:
            intent = language.unindexed.pop()
            language.words[intent] = self.grammar(intent, lang).words
            for word in language.words[intent]:
                language.by_word[word, intent.with_engines].add(intent)
        found = (language.by_word.get((word, with_engines), ()) for word in words)
        return self._in_order(set().union(*found))

    @property
    def has_keyless_intents(self) -> bool:
        """Whether the plugin has anything to match while no key is live."""
        return bool(self._needs_no_key)

    def _in_order(self, intents: Iterable[Intent]) -> list[Intent]:
        return sorted(intents, key=self._order.__getitem__)

    def _language(self, lang: str) -> _Language:
        if lang not in self._languages:
            if len(self._languages) >= 32:  # clients name the language, so keep a bound
                self._languages.clear()
            self._languages[lang] = _Language(unindexed=set(self._order))
        return self._languages[lang]

    def _changing(self, skill_id: str, lang: str) -> Vocabulary:
        self._drop_skills_grammars(skill_id)
        return self._vocabularies.setdefault(skill_id, {}).setdefault(lang, Vocabulary())

    def _drop_skills_grammars(self, skill_id: str) -> None:
        if self._languages:
            for intent in self._by_skill.get(skill_id, ()):
                self._drop_grammars(intent)
                for language in self._languages.values():
                    language.unindexed.add(intent)

    def _drop_grammars(self, intent: Intent) -> None:
        for language in self._languages.values():
            language.grammars.pop(intent, None)
            language.answers.pop(intent, None)
            language.listed.pop(intent, None)
            language.unsayable.pop(intent, None)
            for for_fragments in False, True:
                language.slots.pop((intent, for_fragments), None)
            language.unindexed.discard(intent)
            for word in language.words.pop(intent, ()):
                language.by_word[word, intent.with_engines].discard(intent)


def _opening_keys(intent: Intent) -> set[str | tuple[str, str]]:
    """Lower-case keys, one of which must be live before context can matter to the intent."""
    if intent.gates.requires:
        gate = intent.gates.requires[0]
        keys = gate.key.lower(), legacy_key(gate.key).lower()
        return {(key, value.casefold()) for key in keys for value in gate.values} or {*keys}
    return {key for name in intent.slot_names for key in slot_keys(name, intent.skill_id)}
