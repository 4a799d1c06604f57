"""Settle the slots of a request as it reaches its handler, whichever plugin matched it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from ..context.gates import LiveContext
from ..language.text import Sentence
from ..matching.catalog import Catalog
from ..matching.filling import offered_keys
from ..matching.intent import PADDED, Intent
from ..matching.templates import Templates
from ..reading.reply import Reply
from ..reading.requests import read_request, read_stored


@dataclass
class Filled:
    values: dict[str, Any] = field(default_factory=dict)
    sources: dict[str, str] = field(default_factory=dict)
    """Where each value came from that the utterance did not give."""
    reply: Reply = field(default_factory=Reply)
    """What the utterance itself said."""
    still_open: list[str] = field(default_factory=list)
    """The empty slots that memory may fill without standing in for something that was said."""


class Arrival:
    def __init__(
        self,
        catalog: Catalog,
        intent: Intent,
        lang: str,
        now: datetime,
        read_context: Callable[[list[str]], LiveContext],
    ) -> None:
        self._intent, self._now, self._read_context = intent, now, read_context
        with catalog.lock:
            self._grammar = catalog.grammar(intent, lang)
            self._vocabulary = catalog.vocabulary(intent.skill_id, lang)
            self.slots = catalog.slots(intent, lang)

    def fill(self, data: dict[str, Any], from_context: dict[str, str] | None) -> Filled:
        """`from_context` is what the plugin filled, or None if an engine made the match."""
        sentence, specs = _as_transcribed(data), self.slots.specs
        caught = self._caught(sentence, data, from_context)
        texts = {k: v for k, v in caught.items() if k in specs and isinstance(v, str)}
        request = read_request(sentence, texts, self.slots, self._now)
        filled = Filled(
            {k: v for k, v in caught.items() if k not in texts} | dict(request.reply.values)
        )
        filled.reply = request.reply
        pointing = [name for name, value in caught.items() if self._points(name, value)]
        for name in pointing:
            filled.values.pop(name, None)
        declared = {spec.name for spec in self._intent.slots}
        for name, key in (from_context or {}).items():
            if name not in declared and name in data and name not in filled.values:
                filled.values[name], filled.sources[name] = data[name], key
        # For other slots the plugin has already looked, and would have made the match itself.
        offered = {*pointing, *declared, *(data.keys() - caught.keys())}
        wanted = [name for name in (*pointing, *request.open_to_context) if name in offered]
        self.remember([name for name in wanted if name not in filled.values], filled)
        filled.still_open = [name for name in request.open_to_context if name not in filled.values]
        return filled

    def remember(self, names: list[str], filled: Filled) -> None:
        """Fill `names` from context, where it has a value that they can take."""
        if not names:
            return
        context = self._read_context(names)
        for name, key in offered_keys(names, self._intent.skill_id, context).items():
            value = context.entries[key].value
            if name in self.slots.specs:
                value = read_stored(value, name, self.slots, self._now)
            if value is not None:
                filled.values[name], filled.sources[name] = value, key

    def _caught(
        self, sentence: Sentence, data: dict[str, Any], from_context: dict[str, str] | None
    ) -> dict[str, Any]:
        """What the utterance itself gave each slot."""
        if isinstance(self._grammar, Templates):
            # The engines differ in letter case and in where they end a slot.
            wording = self._grammar.read(self.slots.lexicon.cues(sentence))
            if wording and wording.confidence >= PADDED:
                return dict(wording.slots)
        names = [name for name in self._intent.slot_names if data.get(name) not in (None, "")]
        caught = {name: data[name] for name in names if name not in (from_context or ())}
        unsaid = [name for name, value in caught.items() if not sentence.locate(str(value))]
        if unsaid and from_context is None and self._intent.templates:
            # The newer Padatious fills from context too, whatever else was said.
            remembered = [entry.value for entry in self._read_context(unsaid).entries.values()]
            caught = {k: v for k, v in caught.items() if k not in unsaid or v not in remembered}
        return caught

    def _points(self, name: str, value: object) -> bool:
        is_keyword = not self._intent.templates and name.lower() in self._vocabulary.phrases
        return not is_keyword and self.slots.lexicon.points(str(value))


def _as_transcribed(data: dict[str, Any]) -> Sentence:
    """The matched utterance with the capitals that some engines take out."""
    matched = Sentence(data["utterance"])
    transcripts = (Sentence(each) for each in data.get("utterances") or () if isinstance(each, str))
    return next((each for each in transcripts if each.words == matched.words), matched)
