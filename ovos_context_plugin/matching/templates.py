"""Match ``.intent`` templates with no training: each line becomes a regular expression."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property

from ..language.lexicon import Lexicon
from ..language.syntax import Choice, Placeholder, parse
from ..language.text import APOSTROPHES, PUNCTUATION, Sentence, Span
from .coverage import is_answer, leftover, loose_confidence, means_otherwise
from .intent import Reading, Tier

_LONGEST_PREAMBLE = 6

# Sentences are matched as " word word ", so this stands for any run of spaces in a template.
_GAP = "(?:(?<= )|[ ])"
_PIECE = re.compile(rf"(?<=\w)[.:](?=\w)|(?<=\d),(?=\d)|([\s{APOSTROPHES}{PUNCTUATION}]+)|.")


class Line:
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

    def __init__(self, lines: Sequence[str]) -> None:
        self.lines = lines

    @cached_property
    def words(self) -> frozenset[str]:
        """The words in the lines, with and without optional letters: ``light[s]``."""
        text = re.sub(r"\{[^}]*\}", " ", "\n".join(self.lines))
        spaced, joined = re.sub(r"[()\[\]|]", " ", text), re.sub(r"[()\[\]]", "", text)
        return frozenset(Sentence(f"{spaced} {joined.replace('|', ' ')}").words)

    @cached_property
    def _parsed(self) -> list[Line]:
        return [Line(line) for line in self.lines]

    def could_fit(self, sentence: Sentence) -> bool:
        return any(line.needs.issubset(sentence.words) for line in self._parsed)

    def read(self, sentence: Sentence, lexicon: Lexicon) -> Reading | None:
        """The exact match if there is one, or else a match of most of the sentence."""
        said, whole = set(sentence.words), Span(0, len(sentence.words))
        lines = [line for line in self._parsed if line.needs <= said]
        for span, is_complete in _spans(sentence, lexicon) if lines else ():
            # A slot would have to guess where to end in an opening that other words follow.
            usable = lines if is_complete else [line for line in lines if not line.has_slots]
            slots = _best(usable, sentence, span, lexicon)
            if slots is None:
                continue
            values = {name: sentence.as_said(place) for name, place in slots.items()}
            captured = sum(len(place.positions) for place in slots.values())
            if slots and captured == lexicon.without_courtesy(sentence, span).end - span.start:
                # A bare {slot} fits anything, so every other skill gets its chance first.
                return Reading(Tier.LOW.value, values)
            if span == whole:
                return Reading(1 - 0.04 * captured / whole.end, values)
            if not means_otherwise(sentence, span.positions, lexicon):
                rest = leftover(sentence, span.positions, lexicon)
                confidence = loose_confidence(span.positions, len(rest))
                answer = is_answer(sentence, span.positions, lexicon)
                return Reading(confidence, values, () if answer else rest)
        return None


def _best(
    lines: list[Line], sentence: Sentence, span: Span, lexicon: Lexicon
) -> dict[str, Span] | None:
    """The slots of the line that spells out the most words."""
    words = sentence.words[span.start : span.end]
    found = [slots for line in lines if (slots := line.match(words)) is not None]
    if not found:
        return None
    best = min(found, key=lambda slots: sum(len(place.positions) for place in slots.values()))
    return {
        name: lexicon.without_courtesy(sentence, Span(start + span.start, end + span.start))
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
