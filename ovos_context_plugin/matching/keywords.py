"""Find an intent's keywords with Adapt's tagger.

Adapt is never shown the context: it divides its confidence by the number of live keys,
and cuts stored words out of what was said.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..language.lexicon import Cues
from ..language.text import Sentence, Span, normalise
from ..reading.listing import Listing, listing_of
from .coverage import leftover, loose_confidence, means_otherwise
from .intent import Intent, Wording

MAX_PHRASE_LENGTH = 256  # Adapt's trie recurses once a character
_PARSES = 20


@dataclass
class Vocabulary:
    """One skill's keywords in one language, by lower-case name."""

    phrases: dict[str, dict[str, str]] = field(default_factory=dict)
    """For each keyword, what can be said and the value that it stands for."""
    patterns: dict[str, re.Pattern[str]] = field(default_factory=dict)
    lists: dict[str, Listing] = field(default_factory=dict)
    """The values in each slot's file, by the slot's name."""
    _merged: dict[str, Listing] = field(default_factory=dict)

    def add_phrases(self, keyword: str, values: Mapping[str, str]) -> None:
        """A phrase that is there already keeps its value."""
        known = self.phrases.setdefault(keyword.lower(), {})
        known |= {phrase: value for phrase, value in values.items() if phrase not in known}
        self._merged = {k: v for k, v in self._merged.items() if k.lower() != keyword.lower()}

    def set_list(self, name: str, listing: Listing) -> None:
        """Give the slots of that name their values."""
        self.lists[name] = listing
        self._merged.pop(name, None)

    def listing(self, name: str, lang: str) -> Listing | None:
        """A slot's values: those in its file, and any that the skill registered as a keyword.

        None means that the slot has no list. With an empty file it has one, and takes nothing.
        """
        if name not in self._merged:
            listed = self.lists.get(name) or listing_of({}, lang)
            keywords = self.phrases.get(name.lower(), {})
            added = {k: v for k, v in keywords.items() if listed.value(k) is None}
            self._merged[name] = listing_of({**listed.phrases, **added}, lang) if added else listed
        return self._merged[name] if name in self.lists or self._merged[name].phrases else None

    def has(self, keyword: str) -> bool:
        """Whether the keyword can be said at all."""
        return keyword.lower() in self.phrases or bool(self.patterns_for({keyword.lower()}))

    def patterns_for(self, keywords: Collection[str]) -> list[re.Pattern[str]]:
        """The patterns that catch any of these lower-case keywords."""
        return [
            pattern
            for pattern in self.patterns.values()
            if any(group.lower() in keywords for group in pattern.groupindex)
        ]


class Keywords:
    """One intent's keywords in one language."""

    def __init__(self, intent: Intent, vocabulary: Vocabulary) -> None:
        self._intent = intent
        self._names = {name.lower(): name for name in (*intent.slot_names, *intent.excluded)}
        self._vocabulary = vocabulary
        self._patterns = vocabulary.patterns_for(self._names)

    @property
    def words(self) -> frozenset[str]:
        """Every word of its phrases and patterns."""
        said = [*self._meanings, *(re.sub(r"\W", " ", each.pattern) for each in self._patterns)]
        return frozenset(" ".join(said).split())

    @property
    def phrases(self) -> Iterator[tuple[str, dict[str, str]]]:
        """If one keyword is all that must be said: its phrases, and the slot that each fills."""
        groups = (*([name] for name in self._intent.required), *self._intent.one_of)
        spoken = [group for group in groups if any(map(self._vocabulary.has, group))]
        for name in spoken[0] if len(spoken) == 1 else ():
            for phrase, value in self._vocabulary.phrases.get(name.lower(), {}).items():
                yield phrase, {name: value}

    def read(self, cues: Cues) -> Iterator[Wording]:
        """Each way to find keywords in the sentence. Required ones may still be missing."""
        parses = self._parses(cues.sentence)
        assigned = [(self._assign(tags), tags) for tags in parses]
        if any(name in found for found, _ in assigned for name in self._intent.excluded):
            return
        for found, tags in assigned:
            tagged = {at for tag in tags for at in _span(tag).positions}
            if found and (wording := _score(found, tagged, cues)):
                yield wording

    def _parses(self, sentence: Sentence) -> list[list[dict[str, Any]]]:
        if len(sentence.words) > 1 or self._patterns:
            return [parse["tags"] for parse in self._parser.parse(sentence.text, N=_PARSES)]
        # Most answers are one word, which can be tagged in only one way.
        entity = {"data": self._meanings.get(sentence.text, ()), "confidence": 1.0}
        return [[{"start_token": 0, "end_token": 0, "entities": [entity]}]]

    @cached_property
    def _meanings(self) -> dict[str, list[tuple[str, str]]]:
        """For each phrase, its values and their keywords."""
        meanings: dict[str, list[tuple[str, str]]] = {}
        for keyword in self._names:
            for phrase, value in self._vocabulary.phrases.get(keyword, {}).items():
                if 0 < len(said := normalise(phrase)) <= MAX_PHRASE_LENGTH:
                    meanings.setdefault(said, []).append((value, keyword))
        return meanings

    @cached_property
    def _parser(self) -> Any:
        # A host that runs only skills imports this module, and may have no Adapt.
        from ovos_adapt.entity_tagger import EntityTagger  # noqa: PLC0415
        from ovos_adapt.parser import Parser  # noqa: PLC0415
        from ovos_adapt.tools.text.trie import Trie  # noqa: PLC0415

        trie = Trie()
        for said, meanings in self._meanings.items():
            for meaning in meanings:
                trie.insert(said, data=meaning)
        patterns = [_Pattern(each) for each in self._patterns]
        return Parser(_Tokenizer, EntityTagger(trie, _Tokenizer, patterns))

    def _assign(self, tags: list[dict[str, Any]]) -> dict[str, "_Found"]:
        """Give each tag to one keyword, the required ones first."""
        found: dict[str, _Found] = {}
        for tag in tags:
            entity = tag["entities"][0]
            values = {
                keyword.lower(): value for value, keyword in sorted(entity["data"], reverse=True)
            }
            free = (
                each for each in self._names if each in values and self._names[each] not in found
            )
            if keyword := next(free, None):
                found[self._names[keyword]] = _Found(
                    values[keyword], _span(tag), entity["confidence"]
                )
        return found


@dataclass(frozen=True, slots=True)
class _Found:
    value: str
    span: Span
    weight: float
    """1 for a listed phrase; Adapt gives less to what a regular expression caught."""


def _span(tag: dict[str, Any]) -> Span:
    return Span(tag["start_token"], tag["end_token"] + 1)


def _score(found: Mapping[str, _Found], tagged: set[int], cues: Cues) -> Wording | None:
    sentence = cues.sentence
    values = {name: each.value for name, each in found.items()}
    weights = {at: each.weight for each in found.values() for at in each.span.positions}
    covered = sum(len(sentence.words[at]) * weight for at, weight in weights.items())
    confidence = covered / sum(map(len, sentence.words))
    if confidence == 1:
        return Wording(confidence, values, by_engine=confidence)
    if means_otherwise(cues, weights):
        return None
    rest = leftover(cues, tagged)
    # Adapt's own measure counts the spaces around the keywords against them.
    as_adapt = (
        covered + sum(each.span.end - each.span.start - 1 for each in found.values())
    ) / len(sentence.text)
    confidence = max(as_adapt, loose_confidence(weights, len(rest)))
    return Wording(confidence, values, rest, as_adapt)


class _Tokenizer:
    """Sentences arrive already split into words."""

    tokenize = staticmethod(str.split)


@dataclass(frozen=True, slots=True)
class _Pattern:
    """Hides the groups that caught nothing, which Adapt's tagger cannot take."""

    pattern: re.Pattern[str]
    groups: Mapping[str, str] = field(default_factory=dict)

    def match(self, text: str) -> "_Pattern | None":
        found = self.pattern.match(text)
        if found is None:
            return None
        caught = {name: value.strip() for name, value in found.groupdict("").items()}
        return _Pattern(
            self.pattern, {k: v for k, v in caught.items() if 0 < len(v) <= MAX_PHRASE_LENGTH}
        )

    def groupdict(self) -> Mapping[str, str]:
        return self.groups
