"""Keep only the rewritten follow-ups that the last request's skill has words for."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain, islice

from ..context.history import Request
from ..context.keys import legacy_prefix
from ..forms.follow_ups import Earlier, NewValues, Rewrite, Said, Way, may_point, pointed, rewrites
from ..forms.follow_ups.earlier import text_positions, values_in
from ..forms.follow_ups.wording import same_but_for_grammar
from ..language.lexicon import any_of, lexicon
from ..language.syntax import sample
from ..language.text import Sentence
from ..reading.amounts import plain_amounts
from ..reading.effects import Effect, asks, effect_of, is_named_for_asking
from .intent import PADDED, Intent, Verdict, plain_name
from .matcher import Round
from .rescuing import has_fitting_slots

LONGEST_FOLLOW_UP = 12
"""In words."""
_LINES_LOOKED_AT = 40
_SMALL = any_of("link", "article", "determiner")

Expected = tuple[Rewrite, set[str]]
"""A sentence, and the names of the intents that it may go to."""


class FollowUp:
    """The utterance of `round_`, as a follow-up to `request`, which ran `intent`."""

    def __init__(
        self, round_: Round, request: Request, intent: Intent, round_for: Callable[[str], Round]
    ) -> None:
        self._request, self._intent, self._round_for = request, intent, round_for
        self._catalog, self._lang, self._now = round_.catalog, round_.lang, round_.heard.now
        self._said = Said(round_.heard.sentence, self._lang, self._now)

    def rewrites(self) -> Iterator[Expected]:
        """For an utterance that nothing wants."""
        made = list(dict.fromkeys(rewrites(self._earlier, self._said)))
        for rewrite in chain(made, self._as_the_author_has_them(made)):
            if names := self._intents_for(rewrite):
                yield rewrite, names

    def pointed(self, matched: str, data: Mapping[str, object]) -> Iterator[Expected]:
        """For one that has `matched` an intent of the skill, which knows no "there" or "that"."""
        said = self._said
        if not may_point(said):  # as in most turns, which need not pay for the rest
            return
        # An engine that is looser than the templates may have given a slot just that word.
        texts = (each for each in data.values() if isinstance(each, str))
        is_caught = any(
            said.words.is_only(each, "then") or said.lexicon.points(each) for each in texts
        )
        also = {matched} if is_caught and asks(said.clause, said.lexicon) else set()
        for rewrite in pointed(self._earlier, said):
            as_said = self._within(said.clause.sentence.raw)
            if any(each.intent.templates and each.confidence == 1 for each in as_said):
                return  # the "it" of "what day is it" points at nothing
            if names := self._intents_for(rewrite) | also:
                yield rewrite, names

    def in_full(self) -> Rewrite | None:
        """For a fragment that an intent with ``follow_up=True`` has taken for its slots."""
        new = NewValues(self._earlier, self._said)
        return next(new.rewrites(), None) if new else None

    def _as_the_author_has_them(self, made: list[Rewrite]) -> Iterator[Rewrite]:
        """A swap can spoil a question's grammar: "where made you" is "where were you made"."""
        if self._earlier.effect is Effect.ASKS and not text_positions(self._earlier.values):
            for rewrite in (each for each in made if each.way in (Way.SWAPPED, Way.REPLACED)):
                lines = (
                    line
                    for intent in self._round_for(rewrite.text).skills_intents(
                        self._intent.skill_id
                    )
                    for line in intent.lines(self._lang)
                )
                same = same_but_for_grammar(rewrite.text, lines, lexicon(self._lang))
                yield from (Rewrite(each, Way.SWAPPED, rewrite.values) for each in islice(same, 1))

    @cached_property
    def _earlier(self) -> Earlier:
        sentence, intent = Sentence(self._request.sentence), self._intent
        prefix = legacy_prefix(intent.skill_id)
        data = {name.removeprefix(prefix): text for name, text in self._request.caught.items()}
        values = values_in(sentence, self._free_texts(intent, data), self._lang, self._now)
        effect = self._effect(sentence, text_positions(values), intent)
        with self._catalog.lock:
            slots = self._catalog.slots(intent, self._lang, for_fragments=True)
        return Earlier(sentence, values, effect, intent.name, slots, intent.from_mixin)

    def _free_texts(self, intent: Intent, data: Mapping[str, str]) -> dict[str, str]:
        """What its slots and patterns caught. A keyword is one of the intent's own words."""
        with self._catalog.lock:
            keywords = self._catalog.vocabulary(intent.skill_id, self._lang).phrases
        names = (name for name in intent.slot_names if name in data)
        return {k: data[k] for k in names if intent.templates or k.lower() not in keywords}

    def _effect(self, sentence: Sentence, quoted: set[int], intent: Intent) -> Effect:
        effect = effect_of(sentence, quoted, intent.name, self._lang, self._now)
        if effect is not Effect.ACTS:
            return effect
        # "Time in Tokyo" has no verb, but most of its author's other lines are questions.
        lines = intent.lines(self._lang)
        words, some = lexicon(self._lang), lines[:: len(lines) // _LINES_LOOKED_AT + 1]
        questions = sum(asks(words.cues(Sentence(*sample(line, 1))), words) for line in some)
        return Effect.ASKS if 2 * questions > len(some) else effect

    def _intents_for(self, rewrite: Rewrite) -> set[str]:
        """The same words may go to the same intent. Any other must account for all of them."""
        way = rewrite.way
        intents = [self._intent] if way in (Way.REPEATED, Way.REPLACED) else []
        if way is Way.REPHRASED:
            exact = self._round_for(rewrite.text).rival
            intents += [exact.intent] if exact and exact.confidence == 1 else []
        elif way is not Way.REPEATED:
            intents += [
                each.intent
                for each in self._within(rewrite.text)
                if self._accounts_for(each, rewrite.values) and self._may_run(each, rewrite)
            ]
        return {plain_name(each.name) for each in intents if each.follows_up}

    def _within(self, text: str) -> list[Verdict]:
        return self._round_for(text).within(self._intent.skill_id)

    def _accounts_for(self, verdict: Verdict, values: Iterable[str]) -> bool:
        """Whether each word is the intent's own, or is in a value that shares a slot with none."""
        if verdict.intent.templates and (verdict.confidence < PADDED or verdict.leftover):
            return False
        sentence = Sentence(verdict.utterance)
        amounts = (each.span for each in plain_amounts(sentence, self._lang, self._now))
        known = [set(Sentence(each).words) for each in (*values, *map(sentence.as_said, amounts))]
        others = [*self._free_texts(verdict.intent, verdict.slots).values()]
        others += [sentence.words[at] for at in verdict.leftover]
        return has_fitting_slots(verdict, self._lang, self._now) and all(
            any(self._telling_words(text) <= value for value in known) for text in others
        )

    def _telling_words(self, text: str) -> set[str]:
        cues = lexicon(self._lang).cues(Sentence(text))
        small = cues.positions(*_SMALL) - cues.positions("pronoun")
        return {word for at, word in enumerate(cues.sentence.words) if at not in small}

    def _may_run(self, verdict: Verdict, rewrite: Rewrite) -> bool:
        """What the user has not asked for in so many words must be safe."""
        sentence, intent, way = Sentence(verdict.utterance), verdict.intent, rewrite.way
        values = values_in(sentence, self._free_texts(intent, verdict.slots), self._lang, self._now)
        effect = self._effect(sentence, text_positions(values), intent)
        is_another_act = effect is Effect.ACTS and intent is not self._intent
        if not (intent.templates or self._keywords_mean_it(verdict, effect, way)):
            return False
        match way:
            case Way.ADDED:
                return effect is Effect.CREATES and intent is not self._intent
            case Way.POINTED:
                return effect is Effect.ASKS
            case Way.CHANGED:
                return is_another_act
            case Way.COMPLETED if is_another_act:
                return self._earlier.effect is not Effect.ASKS or not self._may_destroy(
                    sentence, rewrite
                )
        return effect.is_safe or effect is Effect.STEPS

    def _may_destroy(self, sentence: Sentence, rewrite: Rewrite) -> bool:
        """After "read my messages", "delete that one" means a part of the answer, and not all."""
        is_plural = rewrite.values[0].endswith(tuple(self._said.lexicon.endings))
        return is_plural or bool(self._said.words.spans(sentence, "removing"))

    def _keywords_mean_it(self, verdict: Verdict, effect: Effect, way: Way) -> bool:
        """Unlike a template, a keyword intent takes any sentence that has its few words."""
        intent, words, said = verdict.intent, lexicon(self._lang), self._said
        if way is Way.CHANGED:  # nothing shows that the skill will read the new value
            return False
        if way is Way.SWAPPED and said.core:
            with self._catalog.lock:
                own = self._catalog.grammar(intent, self._lang).words
            if said.sentence.words[said.core.end - 1] not in own:
                return False
        if effect is Effect.ASKS and intent is not self._intent:  # "should I cancel it?"
            keywords = (words.cues(Sentence(each)) for each in verdict.slots.values())
            return is_named_for_asking(intent.name) or any(asks(each, words) for each in keywords)
        if intent is self._intent and effect is not self._earlier.effect:
            return False  # "set the current volume to 35" has the keywords of a question
        if way is not Way.COMPLETED or effect is Effect.ASKS:
            return True
        if effect is Effect.ACTS:  # "open it tomorrow" would open it now
            has_amounts = plain_amounts(said.sentence, self._lang, self._now)
            return said.is_an_order and not (has_amounts or self._earlier.is_about_a_level)
        return said.is_an_order
