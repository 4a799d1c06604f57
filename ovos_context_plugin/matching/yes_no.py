"""Let a gated intent whose phrases are a plain yes or no hear every way of saying it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import islice

from ..language.lexicon import Cues, Lexicon, any_of
from ..language.text import Sentence, Span
from ..reading.acts import read_act
from ..reading.reply import Act
from .intent import EXACT, PADDED, Tier, Wording

_MOST_PHRASES = 200
_PLAIN = {Act.AGREED: any_of("yes", "okay"), Act.REFUSED: any_of("no")}
_UNLISTED = 0.55
"""Below an intent that lists the very words, such as "maybe later" beside "no"."""


@dataclass(frozen=True, slots=True)
class Answer:
    """What an intent is the answer for."""

    act: Act
    slots: Mapping[str, str]
    """Its keyword's value, for a reply that has none of its phrases."""

    def wordings(
        self,
        listed: list[Wording],
        cues: Cues,
        act: Act | None,
        read: Callable[[Sentence], list[Wording]],
    ) -> list[Wording]:
        """The ways in which a reply fits. `listed` are those that `read` finds by its phrases."""
        if act is not self.act:  # it may be a phrase that the tables lack: "okay, tell me more"
            core = self._core(cues)
            found = read(core) if core else []
            return [replace(each, confidence=PADDED) for each in found if each.confidence >= EXACT]
        best = max(listed, key=lambda each: each.confidence, default=Wording(0))
        is_plain = all(cues.of) and "question" not in cues.said
        confidence = max(min(best.confidence, PADDED), _UNLISTED) if is_plain else Tier.LOW.value
        if best.slots.keys() - self.slots.keys() and not best.leftover:  # "yes, with honey"
            confidence = best.confidence
        return [
            replace(best, confidence=confidence, slots={**self.slots, **best.slots}, leftover=())
        ]

    def _core(self, cues: Cues) -> Sentence | None:
        """The reply without the polite words, and those of this answer, at its ends."""
        wrapping = _PLAIN[self.act] | any_of("polite", "filler")
        kept = [at for at, own in enumerate(cues.of) if not own & wrapping]
        return Sentence(cues.sentence.as_said(Span(kept[0], kept[-1] + 1))) if kept else None


def answer_in(phrases: Iterable[tuple[str, Mapping[str, str]]], lexicon: Lexicon) -> Answer | None:
    """The answer that most of `phrases` give, if one is the word itself and none says otherwise.

    Each phrase comes with the slots that it fills.
    """
    said = [(Sentence(phrase), slots) for phrase, slots in islice(phrases, _MOST_PHRASES)]
    for act, plain in _PLAIN.items():
        for sentence, slots in said:
            cues = lexicon.cues(sentence)
            if cues.at(0) & plain and all(each & plain or "courtesy" in each for each in cues.of):
                acts = [read_act(lexicon.cues(each)) for each, _ in said]
                is_mixed = Act.AGREED in acts and Act.REFUSED in acts
                if 2 * acts.count(act) >= len(acts) and not is_mixed:
                    return Answer(act, slots)
                break
    return None
