"""Match ``.intent`` templates with no training: each line becomes a regular expression."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property

from ..language.lexicon import Cues, Lexicon
from ..language.syntax import Choice, Placeholder, parse, sample
from ..language.text import APOSTROPHES, PUNCTUATION, Sentence, Span
from .coverage import leftover, loose_confidence, means_otherwise
from .intent import Tier, Wording

_LONGEST_PREAMBLE = 6
_SAMPLES_A_LINE = 20

# Sentences are matched as " word word ", so this stands for any run of spaces in a template.
_GAP = "(?:(?<= )|[ ])"
_PIECE = re.compile(rf"(?<=\w)[.:](?=\w)|(?<=\d),(?=\d)|([\s{APOSTROPHES}{PUNCTUATION}]+)|.")


class _Line:
    def __init__(self, line: str) -> None:
        self._choice = parse(unicodedata.normalize("NFC", line))
        self._names: list[str] = []
        self.has_slots = "{" in line
        self.needs = _fixed_words(self._choice)
        """Words that every match has. Most lines are ruled out by these and never compiled."""

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(f"{_GAP}{self._translate(self._choice)}{_GAP}(?<= )")

    def match(self, words: tuple[str, ...]) -> dict[str, Span] | None:
        """Where each slot is, if the line accounts for all of `words`."""
        text = f" {' '.join(words)} "
        found = self._pattern.fullmatch(text, 1)
        if found is None:
            return None
        return {
            name: Span(text.count(" ", 1, start), text.count(" ", 1, end) + 1)
            for group, name in enumerate(self._names, 1)
            for start, end in [found.span(group)]
            if start >= 0
        }

    def _translate(self, choice: Choice) -> str:
        return f"(?:{'|'.join(''.join(map(self._translate_part, parts)) for parts in choice)})"

    def _translate_part(self, part: "str | Placeholder | Choice") -> str:
        if isinstance(part, list):
            return self._translate(part)
        if isinstance(part, Placeholder):
            self._names.append(part.name)
            return r"(\S+(?: \S+)*?)"
        return "".join(
            _GAP if piece[1] else r"\d" if piece[0] == "#" else re.escape(piece[0])
            for piece in _PIECE.finditer(part.lower())
        )


def _fixed_words(choice: Choice) -> frozenset[str]:
    if len(choice) > 1:
        return frozenset()
    text = "".join(part if isinstance(part, str) else "#" for part in choice[0])
    return frozenset(word for word in Sentence(text).words if word.isalpha())


class Templates:
    """One intent's lines in one language."""

    def __init__(self, lines: Sequence[str], lexicon: Lexicon) -> None:
        self.lines = lines
        self._lexicon = lexicon

    @property
    def phrases(self) -> Iterator[tuple[str, dict[str, str]]]:
        """Some of the sentences that have no slot, and so fill none."""
        sentences = (each for line in self.lines for each in sample(line, _SAMPLES_A_LINE))
        return ((each, {}) for each in sentences if "{" not in each)

    @cached_property
    def words(self) -> frozenset[str]:
        """The words in the lines, with and without optional letters: ``light[s]``."""
        text = re.sub(r"\{[^}]*\}", " ", "\n".join(self.lines))
        spaced, joined = re.sub(r"[()\[\]|]", " ", text), re.sub(r"[()\[\]]", "", text)
        return frozenset(Sentence(f"{spaced} {joined.replace('|', ' ')}").words)

    @cached_property
    def _parsed(self) -> list[_Line]:
        return [_Line(line) for line in self.lines]

    def could_fit(self, sentence: Sentence) -> bool:
        """A quick look: whether it has all the fixed words of some line."""
        return any(line.needs.issubset(sentence.words) for line in self._parsed)

    def read(self, cues: Cues) -> Wording | None:
        """The exact match if there is one, or else a match of most of the sentence."""
        sentence = cues.sentence
        said, whole = set(sentence.words), Span(0, len(sentence.words))
        lines = [line for line in self._parsed if line.needs <= said]
        for span, is_complete in _spans(sentence, self._lexicon) if lines else ():
            # A slot would have to guess where to end in an opening that other words follow.
            usable = lines if is_complete else [line for line in lines if not line.has_slots]
            slots = _best(usable, cues, span)
            if slots is None:
                continue
            values = {name: sentence.as_said(place) for name, place in slots.items()}
            captured = sum(len(place.positions) for place in slots.values())
            if slots and captured == cues.without_courtesy(span).end - span.start:
                # A bare {slot} fits anything, so every other skill gets its chance first.
                return Wording(Tier.LOW.value, values)
            if span == whole:
                return Wording(1 - 0.04 * captured / whole.end, values)
            if not means_otherwise(cues, span.positions):
                rest = leftover(cues, span.positions)
                return Wording(loose_confidence(span.positions, len(rest)), values, rest)
        return None


def _best(lines: list[_Line], cues: Cues, span: Span) -> dict[str, Span] | None:
    """The slots of the line that spells out the most words."""
    words = cues.sentence.words[span.start : span.end]
    found = [slots for line in lines if (slots := line.match(words)) is not None]
    if not found:
        return None
    best = min(found, key=lambda slots: sum(len(place.positions) for place in slots.values()))
    return {
        name: cues.without_courtesy(Span(start + span.start, end + span.start))
        for name, (start, end) in best.items()
    }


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
