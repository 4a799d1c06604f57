"""Match an intent's ``.intent`` templates, with no training."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property

from ..language.lexicon import Cues, Lexicon
from ..language.syntax import sample
from ..language.text import Sentence, Span, terms_in
from ..reading.amounts.vocabulary import vocabulary
from ..reading.listing import Listing
from .coverage import leftover, loose_confidence, means_otherwise
from .intent import Tier, Wording
from .lines import Fit, Line, Text

_LONGEST_PREAMBLE = 6
_SAMPLES_A_LINE = 20


class Templates:
    """One intent's lines in one language. `lists` help to tell where a slot ends."""

    def __init__(
        self, lines: Sequence[str], lexicon: Lexicon, lists: Mapping[str, Listing] | None = None
    ) -> None:
        self.lines = lines
        self._lexicon, self._lists = lexicon, lists or {}

    @property
    def phrases(self) -> Iterator[tuple[str, dict[str, str]]]:
        """Some of the sentences that have no slot, and so fill none."""
        sentences = (each for line in self.lines for each in sample(line, _SAMPLES_A_LINE))
        return ((each, {}) for each in sentences if "{" not in each)

    @cached_property
    def words(self) -> frozenset[str]:
        """The words in the lines and their terms, with and without optional letters: ``tea[s]``."""
        text = re.sub(r"\{[^}]*\}|(?<!\w):0", " ", "\n".join(self.lines))
        spaced, joined = re.sub(r"[()\[\]|]", " ", text), re.sub(r"[()\[\]]", "", text)
        sentence = Sentence(f"{spaced} {joined.replace('|', ' ')}")
        return frozenset(sentence.words) | terms_in(sentence.raw)

    @cached_property
    def _parsed(self) -> list[Line]:
        return [Line(line, self._lists) for line in self.lines]

    def could_fit(self, sentence: Sentence) -> bool:
        """A quick look: whether it has all the fixed words of some line."""
        return any(line.needs <= sentence.terms for line in self._parsed)

    def read(self, cues: Cues) -> Wording | None:
        """The exact match if there is one, or else a match of most of the sentence."""
        said, whole = cues.sentence.terms, Span(0, len(cues.sentence.words))
        lines = [line for line in self._parsed if line.needs <= said]
        if not lines:
            return None
        text = Text(cues.sentence)
        for span, fit in _fitting(lines, text, _spans(cues.sentence, self._lexicon)):
            places = {
                name: _trimmed(start, self._end(end, text, cues), text, cues)
                for name, start, end in fit.slots(text)
            }
            values = {name: text.raw[start:end] for name, (start, end) in places.items()}
            captured = sum(text.size(*place) for place in places.values())
            if values and captured >= text.size(
                *_trimmed(text.starts[span.start], text.ends[span.end - 1], text, cues)
            ):
                # A bare {slot} fits anything, so every other skill gets its chance first.
                return Wording(Tier.LOW.value, values)
            if span == whole:
                return Wording(1 - 0.04 * captured / len(cues.sentence.text), values)
            if not means_otherwise(cues, span.positions):
                rest = leftover(cues, span.positions)
                return Wording(loose_confidence(span.positions, len(rest)), values, rest)
        return None

    def _end(self, end: int, text: Text, cues: Cues) -> int:
        """A number keeps its ending: "{n}th" takes all of "fifth"."""
        if not (text.cuts_a_word(end) and self._lexicon.lang):
            return end
        at = text.word_at(end)
        is_amount = (
            cues.sentence.words[at].rpartition("-")[2:] in vocabulary(self._lexicon.lang).terms
        )
        return text.ends[at] if is_amount else end


def _fitting(
    lines: Collection[Line], text: Text, spans: Iterator[tuple[Span, bool]]
) -> Iterator[tuple[Span, Fit]]:
    """Each of `spans` that a line accounts for, with the line that spells out the most."""
    by_start: dict[int, list[tuple[Line, dict[int, Fit]]]] = {}
    for span, is_complete in spans:
        if span.start not in by_start:
            reach = ((line, line.fits(text, span.start)) for line in lines)
            by_start[span.start] = [(line, fits) for line, fits in reach if fits]
        found = [
            fit
            for line, fits in by_start[span.start]
            # A slot would have to guess where to end in an opening that other words follow.
            if (is_complete or not line.has_slots) and (fit := fits.get(text.starts[span.end]))
        ]
        if found:
            yield span, max(found, key=lambda fit: fit.score)


def _trimmed(start: int, end: int, text: Text, cues: Cues) -> tuple[int, int]:
    """Those offsets, less a closing "please"."""
    if "courtesy" not in cues.said:
        return start, end
    kept = cues.without_courtesy(Span(text.word_at(start), text.word_at(end - 1) + 1))
    return start, min(end, text.ends[kept.end - 1])


def _spans(sentence: Sentence, lexicon: Lexicon) -> Iterator[tuple[Span, bool]]:
    """The sentence, then its openings; and for each, whether only polite words are left out."""
    length = len(sentence.words)
    yield Span(0, length), True
    polite = lexicon.polite.positions(sentence.words)
    content = [at for at in range(length) if at not in polite] or [length - 1]
    for end in range(length, 0, -1):
        for start in range(min(content[0], end - 1, _LONGEST_PREAMBLE) + 1):
            if (start, end) != (0, length):
                yield Span(start, end), end > content[-1]
