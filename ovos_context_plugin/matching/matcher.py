"""Gate first, then match; and claim an utterance only when context changes the outcome."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from ..context.gates import LiveContext
from ..language.lexicon import lexicon
from ..language.text import Sentence, closest_language, phrases
from .catalog import Catalog
from .filling import offered_keys, without_pronouns
from .intent import PADDED, Intent, Reading, Tier, Verdict
from .keywords import Keywords

MAX_WORDS = 50  # as in the stock engines
MAX_CHARACTERS = 2000
MAX_TRANSCRIPTS = 10

_NO_CONTEXT = LiveContext({})


class Round:
    """The matching of one utterance, in one language, against one context."""

    def __init__(
        self,
        catalog: Catalog,
        utterances: Sequence[str],
        lang: str,
        context: LiveContext,
        is_allowed: Callable[[Intent], bool] = lambda intent: True,
    ) -> None:
        self.catalog = catalog
        self.lang = lang
        self.context = context
        self.lexicon = lexicon(lang)
        self.is_allowed = is_allowed
        self._utterances = utterances

    @cached_property
    def sentences(self) -> list[Sentence]:
        short = [each for each in self._utterances[:MAX_TRANSCRIPTS] if len(each) <= MAX_CHARACTERS]
        return [sentence for sentence in map(Sentence, short) if sentence.words]

    @cached_property
    def claims(self) -> list[Verdict]:
        """The matches that only this plugin can make, best first."""
        intents = [
            intent
            for intent in self.catalog.opened_by(self.context)
            if not intent.gates.why_closed(self.context) and self._has_its_keys(intent)
        ]
        verdicts = (each for each in self._verdicts(intents, self.context) if not each.refusal)
        claims = [each for each in verdicts if each.sources or not each.intent.with_engines]
        return sorted(claims, key=lambda verdict: verdict.rank, reverse=True)

    @cached_property
    def rival(self) -> Verdict | None:
        """The best match that the stock engines can make on their own."""
        return self._best_unaided(intent for intent in self._sharing_words() if intent.with_engines)

    @cached_property
    def missed(self) -> Verdict | None:
        """An exact match of a mixin skill's template, which the engines should have made.

        They miss it while they train, where Padatious is not installed, and on the older
        stack whenever the line ends in a slot.
        """
        intents = (each for each in self._sharing_words() if each.from_mixin and each.templates)
        best = self._best_unaided(each for each in intents if each.with_engines)
        return best if best and best.confidence >= PADDED else None

    def winner(self, tier: Tier) -> Verdict | None:
        best = self.claims[0] if self.claims and self.claims[0].confidence >= tier else None
        if tier is not Tier.HIGH and (missed := self.missed):
            best = best if best and best.confidence >= missed.confidence else missed
        # By the low stage the engines have had their chance at a better match.
        if best is None or tier is Tier.LOW or best.confidence == 1 or self.rival is None:
            return best
        return best if best.confidence >= self.rival.confidence else None

    def findings(self) -> list[Verdict]:
        """The verdict on every intent whose words fit, open or not."""
        intents = dict.fromkeys([*self.catalog.opened_by(self.context), *self._sharing_words()])
        return list(self._verdicts(intents, self.context))

    def _best_unaided(self, intents: Iterable[Intent]) -> Verdict | None:
        verdicts = (each for each in self._verdicts(intents, _NO_CONTEXT) if not each.refusal)
        return max(verdicts, key=lambda verdict: verdict.confidence, default=None)

    def _sharing_words(self) -> list[Intent]:
        words = {word for sentence in self.sentences for word in sentence.words}
        return self.catalog.sharing_words(words, self.lang)

    def _has_its_keys(self, intent: Intent) -> bool:
        """A quick look at the keywords that only context can supply."""
        vocabulary = self.catalog.vocabulary(intent.skill_id, self.lang)
        return all(
            vocabulary.has(name) or self.context.offers(name, intent.skill_id)
            for name in intent.required
        )

    def _verdicts(self, intents: Iterable[Intent], context: LiveContext) -> Iterator[Verdict]:
        for intent in intents:
            verdicts = [
                self._judge(intent, sentence, reading, context)
                for sentence in self.sentences
                if len(sentence.words) <= MAX_WORDS
                for reading in self._readings(intent, sentence)
                if reading.confidence >= Tier.LOW
            ]
            if verdicts:
                yield max(verdicts, key=lambda verdict: (not verdict.refusal, verdict.confidence))

    def _readings(self, intent: Intent, sentence: Sentence) -> Iterator[Reading]:
        grammar = self.catalog.grammar(intent, self.lang)
        if isinstance(grammar, Keywords):
            yield from grammar.read(sentence, self.lexicon)
            return
        exact = grammar.read(sentence, self.lexicon)
        if exact:
            yield exact
        if exact is None or exact.confidence < PADDED:
            lang = closest_language(self.lang, intent.templates) or ""
            near = self.catalog.near.read(intent.name, lang, grammar.words, sentence, self.lexicon)
            if near:
                yield near

    def _judge(
        self, intent: Intent, sentence: Sentence, reading: Reading, context: LiveContext
    ) -> Verdict:
        named = without_pronouns(reading.slots, self.lexicon)
        sources = self._sources(intent, reading, named, context)
        remembered = {name: context.entries[key].value for name, key in sources.items()}
        slots = {**reading.slots, **{k: v for k, v in remembered.items() if v is not None}}
        refusal = (
            self._why_barred(intent, sentence)
            or intent.gates.why_closed(context)
            or _why_incomplete(intent, {*slots, *sources}, reading, context)
        )
        gate_keys = [key for gate in intent.gates.requires if (key := context.find(gate.key))]
        recency = context.newest([*gate_keys, *sources.values()])
        return Verdict(intent, sentence.raw, reading.confidence, slots, sources, recency, refusal)

    def _sources(
        self, intent: Intent, reading: Reading, named: Iterable[str], context: LiveContext
    ) -> dict[str, str]:
        """The key that stands in for each slot or keyword that the utterance did not name."""
        unsaid = [name for name in intent.slot_names if name not in named]
        for group in intent.one_of:
            if any(name in named for name in group):
                unsaid = [name for name in unsaid if name not in group]
        # Unexplained words may be the value itself: "turn on the garage light".
        may_fill = not reading.leftover or not intent.from_mixin
        sources = offered_keys(unsaid, intent.skill_id, context) if may_fill else {}
        if not intent.templates:
            vocabulary = self.catalog.vocabulary(intent.skill_id, self.lang)
            for name in unsaid:
                offers = context.offers(name, intent.skill_id)
                if offers and context.entries[offers[0]].value is None and not vocabulary.has(name):
                    sources[name] = offers[0]
        return sources

    def _why_barred(self, intent: Intent, sentence: Sentence) -> str | None:
        if not self.is_allowed(intent):
            return "blacklisted in this session"
        blocked = intent.blocked.get(closest_language(self.lang, intent.blocked) or "", ())
        for _, phrase in phrases(blocked).find(sentence.words) if blocked else ():
            return f"blocked by the words {phrase!r}"
        return None


def _why_incomplete(
    intent: Intent, filled: set[str], reading: Reading, context: LiveContext
) -> str | None:
    for group in (*([name] for name in intent.required), *intent.one_of):
        if filled.isdisjoint(group):
            reason = f"needs {' or '.join(group)}"
            if reading.leftover and offered_keys(group, intent.skill_id, context):
                reason += f", and context may not stand in for {' '.join(reading.leftover)!r}"
            return reason
    return None
