"""Gate first, then match; and claim an utterance only when context changes the outcome."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from ..caching import unlocked_property
from ..context.gates import LiveContext
from ..dialog.requests import read_request, without_values
from ..dialog.state import is_state_key
from ..language.agreement import is_plain_answer
from ..language.lexicon import lexicon
from ..language.quantities import Quantities
from ..language.text import Sentence, closest_language, phrases
from .catalog import Catalog
from .filling import offered_keys, without_pronouns
from .intent import PADDED, Intent, Reading, Tier, Verdict
from .keywords import Keywords
from .resuming import form_verdict, fragment_verdicts
from .templates import Templates

MAX_WORDS = 50  # as in the stock engines
MAX_CHARACTERS = 2000
MAX_TRANSCRIPTS = 10

_NO_CONTEXT = LiveContext({})
_Finder = Callable[[], Iterable[Intent]]


class Round:
    """The matching of one utterance, in one language, against one context."""

    def __init__(
        self,
        catalog: Catalog,
        utterances: Sequence[str],
        lang: str,
        context: LiveContext,
        now: datetime,
        why_barred: Callable[[Verdict, str], str | None],
    ) -> None:
        """`why_barred` has the last word on a match. It may be slow, so no lock is held for it."""
        self.catalog = catalog
        self.lang = lang
        self.context = context
        self.lexicon = lexicon(lang)
        self._now = now
        self._why_barred = why_barred
        self._utterances = utterances
        self._judged: dict[tuple[Intent, LiveContext], Verdict | None] = {}

    @unlocked_property
    def sentences(self) -> list[Sentence]:
        short = [each for each in self._utterances[:MAX_TRANSCRIPTS] if len(each) <= MAX_CHARACTERS]
        return [each for each in map(Sentence, short) if 0 < len(each.words) <= MAX_WORDS]

    @unlocked_property
    def claims(self) -> list[Verdict]:
        """The matches that only this plugin can make, best first."""
        verdicts = (each for each in self._verdicts(self._open, self.context) if not each.refusal)
        claims = [each for each in verdicts if each.sources or not each.intent.with_engines]
        claims += [each for each in self._resumptions if not each.refusal]
        claims.sort(key=lambda verdict: verdict.rank, reverse=True)
        if len(claims) > 1 and is_plain_answer(self.sentences[0].words, self.lexicon):
            # "Yes please" is for the newest question, even if an older one lists those very words.
            claims.sort(key=lambda each: (each.confidence < Tier.MEDIUM, -each.recency))
        return claims

    @unlocked_property
    def rival(self) -> Verdict | None:
        """The best match that the stock engines can make on their own."""
        return self._best_unaided(lambda: self._sharing_words(with_engines=True))

    def missed(self, tier: Tier) -> Verdict | None:
        """An exact match of a mixin skill's intent, which the engines should have made.

        They miss a template while they train, where Padatious is not installed, and on the
        older stack whenever the line ends in a slot. Adapt misses only an intent whose
        registration is still in the bus client's pool, so keywords wait for the low stage.
        """

        def find() -> list[Intent]:
            ours = (each for each in self._sharing_words(with_engines=True) if each.from_mixin)
            return [each for each in ours if each.templates or tier is Tier.LOW]

        best = self._best_unaided(find)
        return best if best and best.confidence >= PADDED else None

    def winner(self, tier: Tier) -> Verdict | None:
        best = self.claims[0] if self.claims and self.claims[0].confidence >= tier else None
        if best and best.confidence == 1:
            return best
        if tier is not Tier.HIGH and (missed := self.missed(tier)):
            best = best if best and best.confidence >= missed.confidence else missed
        return None if best is None or self._gives_way(best, tier) else best

    def _gives_way(self, claim: Verdict, tier: Tier) -> bool:
        """Whether the engines are about to make a better match."""
        if tier is not Tier.LOW:
            return bool(self.rival and self.rival.confidence > claim.confidence)
        # They have had their chance but for Adapt's low stage, which a form must not starve.
        rival = self.rival if claim.resumes and claim.confidence < Tier.MEDIUM else None
        if rival is None or rival.intent.name == claim.intent.name:
            return False
        return rival.by_engine >= Tier.LOW

    def findings(self) -> list[Verdict]:
        """The verdict on every intent whose words fit, open or not."""
        return [*self._resumptions, *self._verdicts(self._all_in_reach, self.context)]

    @unlocked_property
    def _resumptions(self) -> list[Verdict]:
        if not any(map(is_state_key, self.context.entries)):
            return []
        turn = self.catalog, self.sentences, self.lang, self.context, self._now
        with self.catalog.lock:
            verdicts = [*form_verdict(*turn), *fragment_verdicts(*turn)]
        return list(map(self._checked, verdicts))

    def _best_unaided(self, find: _Finder) -> Verdict | None:
        verdicts = (each for each in self._verdicts(find, _NO_CONTEXT) if not each.refusal)
        return max(verdicts, key=lambda verdict: verdict.confidence, default=None)

    def _open(self) -> list[Intent]:
        return [
            intent
            for intent in self.catalog.opened_by(self.context)
            if not intent.gates.why_closed(self.context) and self._has_its_keys(intent)
        ]

    def _all_in_reach(self) -> Iterable[Intent]:
        sharing = self._sharing_words(with_engines=False) + self._sharing_words(with_engines=True)
        return dict.fromkeys(self.catalog.opened_by(self.context) + sharing)

    def _sharing_words(self, *, with_engines: bool) -> list[Intent]:
        words = {word for sentence in self.sentences for word in sentence.words}
        return self.catalog.sharing_words(words, self.lang, with_engines=with_engines)

    def _has_its_keys(self, intent: Intent) -> bool:
        """A quick look at the keywords that only context can supply."""
        vocabulary = self.catalog.vocabulary(intent.skill_id, self.lang)
        return all(
            vocabulary.has(name) or self.context.offers(name, intent.skill_id)
            for name in intent.required
        )

    def _verdicts(self, find: _Finder, context: LiveContext) -> list[Verdict]:
        """One hold of the lock finds and reads the intents, which a skill may declare anew."""
        with self.catalog.lock:
            keys = [(intent, context) for intent in find()]
            fresh = {key: self._best_verdict(*key) for key in keys if key not in self._judged}
        for key, verdict in fresh.items():
            self._judged[key] = verdict and self._checked(verdict)
        return [verdict for key in keys if (verdict := self._judged[key])]

    def _best_verdict(self, intent: Intent, context: LiveContext) -> Verdict | None:
        verdicts = [
            self._judge(intent, sentence, reading, context)
            for sentence in self.sentences
            for reading in self._readings(intent, sentence)
            if reading.confidence >= Tier.LOW
        ]
        return max(verdicts, key=lambda each: (not each.refusal, each.confidence), default=None)

    def _readings(self, intent: Intent, sentence: Sentence) -> Iterator[Reading]:
        grammar = self.catalog.grammar(intent, self.lang)
        if isinstance(grammar, Keywords):
            yield from grammar.read(sentence, self.lexicon)
            return
        exact = grammar.read(sentence, self.lexicon)
        if exact:
            yield exact
        if exact is None or exact.confidence < PADDED:
            if intent.slots and self._fits_around_values(intent, grammar, sentence):
                yield Reading(PADDED)
            lang = closest_language(self.lang, intent.templates) or ""
            near = self.catalog.near.read(intent.name, lang, grammar.words, sentence, self.lexicon)
            if near:
                yield near

    def _fits_around_values(self, intent: Intent, grammar: Templates, sentence: Sentence) -> bool:
        """Whether "order a large pizza with ham" is "order a pizza" once its values are out."""
        if not grammar.could_fit(sentence):
            return False
        rest = without_values(sentence, self.catalog.slots(intent, self.lang), self._now)
        readings = (grammar.read(each, self.lexicon) for each in rest)
        return any(each and each.confidence >= PADDED and not each.slots for each in readings)

    def _judge(
        self, intent: Intent, sentence: Sentence, reading: Reading, context: LiveContext
    ) -> Verdict:
        named = without_pronouns(reading.slots, self.lexicon) if context.entries else reading.slots
        sources = self._sources(intent, reading, named, context)
        remembered = {name: context.entries[key].value for name, key in sources.items()}
        slots = {**reading.slots, **{k: v for k, v in remembered.items() if v is not None}}
        refusal = (
            self._why_blocked(intent, sentence)
            or intent.gates.why_closed(context)
            or _why_incomplete(intent, {*slots, *sources}, reading, context)
        )
        gate_keys = [key for gate in intent.gates.requires if (key := context.find(gate.key))]
        recency = context.newest([*gate_keys, *sources.values()])
        found = intent, sentence.raw, reading.confidence, slots, sources, recency
        return Verdict(*found, refusal, by_engine=reading.by_engine)

    def _checked(self, verdict: Verdict) -> Verdict:
        refusal = None if verdict.refusal else self._why_barred(self._typed(verdict), self.lang)
        return replace(verdict, refusal=refusal) if refusal else verdict

    def _typed(self, verdict: Verdict) -> Verdict:
        """Conditions see the slots as the handler would: "fifty" is 50."""
        if not (verdict.intent.conditions and verdict.intent.slots) or verdict.resumes:
            return verdict
        with self.catalog.lock:
            slots = self.catalog.slots(verdict.intent, self.lang)
        said = {
            k: v for k, v in verdict.slots.items() if k in slots.specs and k not in verdict.sources
        }
        typed = read_request(Sentence(verdict.utterance), said, slots, self._now).values
        return replace(verdict, slots={**verdict.slots, **typed})

    def _sources(
        self, intent: Intent, reading: Reading, named: Iterable[str], context: LiveContext
    ) -> dict[str, str]:
        """The key that stands in for each slot or keyword that the utterance did not name."""
        unsaid = [name for name in intent.slot_names if name not in named]
        for group in intent.one_of:
            if any(name in named for name in group):
                unsaid = [name for name in unsaid if name not in group]
        sources = {
            name: key
            for name, key in offered_keys(unsaid, intent.skill_id, context).items()
            if not (intent.from_mixin and self._may_replace(reading, context.entries[key].value))
        }
        if not intent.templates:
            vocabulary = self.catalog.vocabulary(intent.skill_id, self.lang)
            for name in unsaid:
                offers = context.offers(name, intent.skill_id)
                if offers and context.entries[offers[0]].value is None and not vocabulary.has(name):
                    sources[name] = offers[0]
        return sources

    def _may_replace(self, reading: Reading, remembered: object) -> bool:
        """Whether the unexplained words could be the value: "turn on the garage light"."""
        if len(self.lexicon.when.positions(reading.leftover)) < len(reading.leftover):
            return True
        parser = Quantities(self.lang, self.lexicon, self._now)
        return bool(reading.leftover and parser.read("date", str(remembered)[:64]))

    def _why_blocked(self, intent: Intent, sentence: Sentence) -> str | None:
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
