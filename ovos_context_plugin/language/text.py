"""Split text into the words that matching compares."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

PUNCTUATION = '.,!?;:¿¡…"“”„«»。，？！'
APOSTROPHES = "'’"

_LETTER = rf"[^\s{APOSTROPHES}{PUNCTUATION}]"
# Marks inside a word: "2,5", "6:30", "p.m", but not the full stop of "Yes.Thanks".
_INNER = r'(?<=\d),(?=\d)|(?!(?<=[a-z]{2})\.[A-Z][a-z ])[.:"“”]+'
_WORD = re.compile(rf"({_LETTER}+(?:(?:{_INNER}){_LETTER}+)*)")
_MARK = re.compile(f"[{PUNCTUATION}]")


class Span(NamedTuple):
    """The words from `start` up to, not including, `end`."""

    start: int
    end: int

    @property
    def positions(self) -> range:
        """The index in the sentence of each of its words."""
        return range(self.start, self.end)


class Sentence:
    """Lower-case words without the punctuation around them. An apostrophe splits a word."""

    __slots__ = ("_pieces", "marks", "raw", "text", "words")

    def __init__(self, raw: str) -> None:
        self.raw = unicodedata.normalize("NFC", raw)
        self._pieces = _WORD.split(self.raw)  # gap, word, gap, ..., gap
        self.words = tuple(map(str.lower, self._pieces[1::2]))
        self.text = " ".join(self.words)
        self.marks = {
            position: marks
            for position, gap in enumerate(self._pieces[::2])
            if gap != " " and gap and (marks := "".join(_MARK.findall(gap)))
        }
        """The punctuation before each word that has any, and after the last."""

    def as_said(self, span: Span) -> str:
        """Those words with their original case and inner punctuation."""
        return "".join(self._pieces[2 * span.start + 1 : 2 * span.end])

    def locate(self, text: str) -> Span | None:
        """Where `text` was said, if it was."""
        return next((span for span, _ in phrases([text]).find(self.words)), None)

    def pause_before(self, position: int) -> bool:
        """Whether punctuation parts this word from the one before it."""
        return position in self.marks


def normalise(text: str) -> str:
    """The lower-case words of `text`, one space apart and without punctuation."""
    return Sentence(text).text


class Phrases(Generic[T]):
    """Phrases to look for, each standing for a value. A look-up costs the same at any size."""

    def __init__(self, values: Mapping[str, T]) -> None:
        self.values = {
            Sentence(phrase).words: value for phrase, value in reversed([*values.items()])
        }
        self.values.pop((), None)
        self._firsts = {words[0] for words in self.values}
        self._longest = max(map(len, self.values), default=0)

    def find(self, words: tuple[str, ...], taken: Collection[int] = ()) -> Iterator[tuple[Span, T]]:
        """The longest phrase at each place, left to right, avoiding the `taken` positions."""
        start = len(words) if self._firsts.isdisjoint(words) else 0
        while start < len(words):
            end = start
            while end < min(len(words), start + self._longest) and end not in taken:
                end += 1
            while end > start and words[start:end] not in self.values:
                end -= 1
            if end > start:
                yield Span(start, end), self.values[words[start:end]]
            start = max(end, start + 1)

    def positions(self, words: tuple[str, ...]) -> set[int]:
        """The words that are in a phrase that `find` gives."""
        return {position for span, _ in self.find(words) for position in span.positions}

    def __contains__(self, words: tuple[str, ...]) -> bool:
        return words in self.values


def stretches(positions: Iterable[int]) -> list[Span]:
    """The runs of neighbours among `positions`."""
    runs: list[Span] = []
    for at in sorted(positions):
        start = runs.pop().start if runs and runs[-1].end == at else at
        runs.append(Span(start, at + 1))
    return runs


def phrases(lines: Iterable[str]) -> Phrases[str]:
    """Phrases that each stand for their own text."""
    return Phrases({line: line for line in lines})


def _primary_language(lang: str) -> str:
    return re.split("[-_]", lang.lower())[0]


def closest_language(lang: str, available: Collection[str]) -> str | None:
    """`lang` itself if it is available, or else another variety of the same language."""
    if lang in available:
        return lang
    same = [each for each in available if _primary_language(each) == _primary_language(lang)]
    return next((each for each in same if each.lower() == lang.lower()), same[0] if same else None)
