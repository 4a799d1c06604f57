"""Split text into the words that matching compares."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import accumulate
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

PUNCTUATION = '.,!?;:¿¡…"“”„«»。，？！、：；「」『』《》؟،؛।'
APOSTROPHES = "'’"

_LETTER = rf"[^\s{APOSTROPHES}{PUNCTUATION}]"
# Marks inside a word: "2,5", "6:30", "p.m", but not the full stop of "Yes.Thanks".
_INNER = r'(?<=\d),(?=\d)|(?!(?<=[a-z]{2})\.[A-Z][a-z ])[.:"“”]+'
_WORD = re.compile(rf"({_LETTER}+(?:(?:{_INNER}){_LETTER}+)*)")
_MARK = re.compile(f"[{PUNCTUATION}]")
_TERM = re.compile(r"\w+")


class Span(NamedTuple):
    """The words from `start` up to, not including, `end`."""

    start: int
    end: int

    @property
    def positions(self) -> range:
        """The index in the sentence of each of its words."""
        return range(self.start, self.end)

    def overlaps(self, other: "Span") -> bool:
        """Whether they share a word."""
        return self.start < other.end and other.start < self.end


class Sentence:
    """Lower-case words without the punctuation around them. An apostrophe splits a word."""

    __slots__ = ("_pieces", "_terms", "marks", "raw", "text", "words")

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
        self._terms: set[str] | None = None

    @property
    def terms(self) -> set[str]:
        """Its words, and the smaller parts that a template may name."""
        if self._terms is None:
            self._terms = terms_in(self.raw).union(self.words)
        return self._terms

    def offsets(self) -> tuple[list[int], list[int]]:
        """Where in `raw` each word starts, and where each ends."""
        offsets = list(accumulate(map(len, self._pieces[:-1])))
        return offsets[::2], offsets[1::2]

    def without_marks(self) -> str:
        """`raw` with a space for each character that is in no word."""
        return "".join(each if at % 2 else " " * len(each) for at, each in enumerate(self._pieces))

    def as_said(self, span: Span) -> str:
        """Those words with their original case and inner punctuation."""
        return "".join(self._pieces[2 * span.start + 1 : 2 * span.end])

    def locate(self, text: str, taken: Collection[int] = ()) -> Span | None:
        """Where `text` was said as whole words, if it was, outside the `taken` positions."""
        return next((span for span, _ in phrases([text]).find(self.words, taken)), None)

    def has(self, phrase: str) -> bool:
        """Whether `phrase` was said: as whole words, or anywhere in a script that has none."""
        text = normalise(phrase)
        has_no_words = any(not "가" <= each <= "힣" for each in unspaced_letters(text))
        return text in self.text if has_no_words else f" {text} " in f" {self.text} "

    def placing(
        self, texts: Mapping[str, str], *, may_cut: bool = False
    ) -> tuple["Sentence", dict[str, Span]]:
        """Where each text was said; with `may_cut`, in a copy where "4th" is cut down to "4"."""
        places: dict[str, Span] = {}
        taken: set[int] = set()
        for name, text in texts.items():
            if span := self.locate(text, taken):
                places[name] = span
                taken.update(span.positions)
            elif may_cut:
                return self._cut_to(texts.values()).placing(texts)
        return self, places

    def _cut_to(self, texts: Iterable[str]) -> "Sentence":
        rest, kept = folded(self.raw), []
        for text in filter(None, map(folded, texts)):
            escaped = re.escape(text)
            clearest = rf"(?<!\w){escaped}(?!\w)", rf"(?<!\d){escaped}(?!\d)", escaped
            if found := next(filter(None, (re.search(each, rest) for each in clearest)), None):
                kept.append(range(*found.span()))
                rest = rest[: found.start()] + "\0" * len(text) + rest[found.end() :]
        pieces = list(self._pieces)
        for at, (start, end) in enumerate(zip(*self.offsets(), strict=True)):
            shares = sorted((max(start, each.start), min(end, each.stop)) for each in kept)
            if parts := [self.raw[first:last] for first, last in shares if first < last]:
                pieces[2 * at + 1] = ", ".join(parts)  # or "twenty-five" would stay one number
        return Sentence("".join(pieces))

    def pause_before(self, position: int) -> bool:
        """Whether punctuation parts this word from the one before it."""
        return position in self.marks


def folded(text: str) -> str:
    """In lower case, with each character in its place and the same wherever it is in a word."""
    return text.replace("İ", "i").lower().replace("ς", "σ").replace("％", "%")


def unspaced_letters(text: str) -> set[str]:
    """Its Han, kana, Hangul and Thai, in which a run of letters may hold several words."""
    return {
        each
        for each in (() if text.isascii() else set(text))
        if each.isalpha() and (unicodedata.east_asian_width(each) == "W" or "ก" <= each <= "๎")
    }


def terms_in(text: str) -> set[str]:
    """Each run of letters and digits, and each letter of a script that takes no spaces."""
    return unspaced_letters(text).union(_TERM.findall(folded(text)))


def normalise(text: str) -> str:
    """The lower-case words of `text`, one space apart and without punctuation."""
    return Sentence(text).text


class Phrases(Generic[T]):
    """Phrases to look for, each standing for a value. A look-up costs the same at any size."""

    def __init__(
        self,
        values: Mapping[str, T],
        words_of: Callable[[str], tuple[str, ...]] = lambda phrase: Sentence(phrase).words,
    ) -> None:
        self.values = {words_of(phrase): value for phrase, value in reversed([*values.items()])}
        self.values.pop((), None)
        self._firsts = {words[0] for words in self.values}
        self._longest = max(map(len, self.values), default=0)

    def find(self, words: tuple[str, ...], taken: Collection[int] = ()) -> Iterator[tuple[Span, T]]:
        """The longest phrase at each place, left to right, avoiding the `taken` positions."""
        start = len(words) if self._firsts.isdisjoint(words) else 0
        while start < len(words):
            end = start
            limit = min(len(words), start + self._longest) if words[start] in self._firsts else 0
            while end < limit and end not in taken:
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
