"""Fit one template line to a sentence, letter by letter, so that a slot may be part of a word.

As in Padatious, of all the ways to read a line the one that spells out the most wins.
"""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from itertools import pairwise
from math import inf
from typing import NamedTuple

from ..language.syntax import Choice, Placeholder, parse
from ..language.text import APOSTROPHES, PUNCTUATION, Sentence, folded, unspaced_letters
from ..reading.listing import Listing

_UNITS = "%°$€£¥"
"""Signs that a recogniser may write or leave out."""
_OPERATORS = "+*/=×÷^&"
_ANY_WORD = "\ue000"
_MARKS = re.compile(rf"[-\s{APOSTROPHES}{PUNCTUATION}{_UNITS}{_OPERATORS}]+")
_PIECE = re.compile(rf"(?<=[\d#])[-.,:](?=[\d#])|({_MARKS.pattern})|.")
_AT_SPACE, _OUTSIDE_LATIN = "(?<![^ ])", "(?<![a-z0-9])|(?![a-z0-9])"
_LINE_END = re.compile(" +|(?<= )")
_LISTED = 0.99
"""What a letter of a listed value counts for, beside one that the line spells itself."""
_CUT = 1000
"""What it costs to part two letters of a spaced word, so that "{item}[s]" keeps a glass whole."""
_LONGEST_LISTED = 64


class Fit(NamedTuple):
    """One way to read a line as far as some place in the sentence."""

    score: float = 0
    trail: tuple[tuple[str | None, int], ...] = ()
    """Where each slot begins, and with None, where the line's own text does."""

    @property
    def is_in_slot(self) -> bool:
        """Whether the last thing that it read is a slot, which nothing has ended yet."""
        return bool(self.trail and self.trail[-1][0])

    def slots(self, text: "Text") -> Iterator[tuple[str, int, int]]:
        """Each slot, and where its value starts and ends in the sentence as it was written."""
        for (name, start), (_, end) in pairwise(self.trail):
            if name:
                yield name, start, start + len(text.letters[start:end].rstrip())


_Fits = dict[int, Fit]
"""The best for each place that can be reached."""


class Text:
    """A sentence in lower case, with a space for each character that is in no word."""

    def __init__(self, sentence: Sentence) -> None:
        self.raw = sentence.raw
        self.letters = f"{folded(sentence.without_marks())} "
        self.starts, self.ends = sentence.offsets()
        self.starts.append(len(self.letters))

    def size(self, start: int, end: int) -> int:
        """How many of the characters between two offsets are in words."""
        return end - start - self.letters.count(" ", start, end)

    def cuts_a_word(self, offset: int) -> bool:
        """Whether it falls between two letters, in a script that takes spaces."""
        pair = self.letters[offset - 1 : offset + 1]
        return pair.isalpha() and not unspaced_letters(pair)

    def word_at(self, offset: int) -> int:
        """The position of the word that has this character."""
        return bisect_right(self.starts, offset) - 1


class Line:
    """One line of an ``.intent`` file."""

    def __init__(self, line: str, lists: Mapping[str, Listing]) -> None:
        self._choice = parse(unicodedata.normalize("NFC", line))
        self._lists = lists
        self.has_slots = "{" in line
        self._is_spaced = not unspaced_letters(line)
        fixed = _fixed_text(self._choice)
        self.needs = _whole_words(fixed) if self._is_spaced else unspaced_letters(fixed)
        """Terms that every match has. They rule most lines out."""

    def fits(self, text: Text, start: int) -> _Fits:
        """How the line reads from the word at `start`, by the offset of the word after it."""
        fits = self._past(self._choice, {text.starts[start]: Fit()}, text)
        return fits and _past_text(_LINE_END, fits, text)

    def _past(self, choice: Choice, before: _Fits, text: Text) -> _Fits:
        best: _Fits = {}
        for parts in choice:
            fits = before
            for part in parts:
                if isinstance(part, str):
                    fits = _past_text(_pattern(part, self._is_spaced), fits, text)
                elif isinstance(part, Placeholder):
                    fits = _past_slot(part.name, self._lists.get(part.name), fits, text)
                else:
                    fits = self._past(part, fits, text)
                if not fits:
                    break
            if fits:
                best = fits | {
                    k: v for k, v in best.items() if k not in fits or v.score >= fits[k].score
                }
        return best


def _offer(fits: _Fits, end: int, fit: Fit) -> None:
    if end not in fits or fit.score > fits[end].score:
        fits[end] = fit


def _past_text(pattern: re.Pattern[str], before: _Fits, text: Text) -> _Fits:
    fits: _Fits = {}
    # After a slot nearly every place is open, and searching is quicker than trying each.
    find = pattern.match if len(before) == 1 else pattern.search
    start, last = min(before), max(before)
    while start <= last and (found := find(text.letters, start)):
        start, end = found.span()
        if fit := before.get(start):
            if end > start:
                cost = _CUT * (fit.is_in_slot and text.cuts_a_word(start))
                fit = Fit(fit.score + text.size(start, end) - cost, (*fit.trail, (None, start)))
            _offer(fits, end, fit)
        start += 1
    return fits


def _past_slot(name: str, listing: Listing | None, before: _Fits, text: Text) -> _Fits:
    """A slot may end anywhere. Where that makes no difference, the earlier slots stay short."""
    letters, fits, listed, top = text.letters, dict[int, Fit](), list[tuple[int, Fit]](), -inf
    for at in sorted(before):
        fit = before[at]
        if fit.is_in_slot and " " not in letters[at - 1 : at + 1]:  # "{a}-{b}" does not divide "21"
            continue
        start = len(letters) - len(letters[at:].lstrip())
        if start and letters[start - 1 : start + 1].isdigit():  # nor does "#{n}"
            continue
        opened = Fit(fit.score - _CUT * text.cuts_a_word(start), (*fit.trail, (name, start)))
        if opened.score > top:
            top = opened.score
            fits |= dict.fromkeys(range(start + 1, len(letters)), opened)
        listed += _past_listed(listing, opened, text) if listing else ()
    for end, fit in listed:
        _offer(fits, end, fit)
    return fits


def _past_listed(listing: Listing, opened: Fit, text: Text) -> list[tuple[int, Fit]]:
    """A listed value shows where the slot ends: within a word, and even right before another."""
    start, found = opened.trail[-1][1], []
    words = text.ends[text.word_at(start) :][: listing.longest]
    for end in range(start + 1, min(max(words, default=0), start + _LONGEST_LISTED) + 1):
        said = text.letters[start:end]
        if said[-1] != " " and " ".join(said.split()) in listing:
            score = opened.score + _LISTED * text.size(start, end)
            is_clear = said[-1].isalpha() and text.letters[end].isalpha()
            found.append((end, Fit(score, (*opened.trail, *[(None, end)] * is_clear))))
    return found


@lru_cache(maxsize=16_384)
def _pattern(written: str, is_spaced: bool) -> re.Pattern[str]:
    """For a stretch of a line's own text, where ``#`` is any digit and ``:0`` any word."""
    text = re.sub(r"(?<!\S):0(?!\S)", _ANY_WORD, folded(written))
    return re.compile(_PIECE.sub(partial(_translate, is_spaced), text))


def _translate(is_spaced: bool, piece: re.Match[str]) -> str:
    if marks := piece[1]:
        is_first, is_last = piece.start() == 0, piece.end() == len(piece.string)
        return _between(marks, is_first, is_last, _AT_SPACE if is_spaced else _OUTSIDE_LATIN)
    letter = {"#": r"[\d#]", _ANY_WORD: "(?<![^ ])[^ ]+(?= )"}.get(piece[0]) or re.escape(piece[0])
    # Recognisers disagree on where Chinese, Japanese and Korean take spaces. Marks take their own.
    follows_marks = _MARKS.match(piece.string[piece.start() - 1 : piece.start()])
    return letter if is_spaced or follows_marks else f" *{letter}"


def _between(marks: str, is_first: bool, is_last: bool, at_break: str) -> str:
    """For spaces, punctuation and signs. Only an operator, or a minus before a slot, must be said.

    Inside the text a hyphen, a space and a mark stand for each other: "wake-up", "whats".
    """
    own, is_inner = "".join(marks.split()), not (is_first or is_last)
    is_spaced = own != marks
    needed = [each for each in own if each in _OPERATORS or (each == "-" and is_spaced and is_last)]
    if needed:
        others = f"[ {re.escape(''.join(each for each in own if each not in needed))}]*"
        return others.join(["", *map(re.escape, needed), ""])
    is_before_ending = is_first and own in ("-", ":", ".")  # "{place}:ssä"
    if is_spaced or not (is_inner or is_before_ending or set(own).intersection(_UNITS)):
        unsaid = at_break
    else:  # a sign that stands alone, as in "(-|minus)", is a word
        unsaid = "" if set(own).isdisjoint(f"-{_UNITS}") else "(?<! )"
    return f"(?:[ {re.escape(own + '-' * is_inner)}]+|{unsaid})"


def _fixed_text(choice: Choice) -> str:
    """What every match has, with ``#`` for the rest."""
    parts = choice[0] if len(choice) == 1 else ()
    return "".join(part if isinstance(part, str) else "#" for part in parts)


def _whole_words(text: str) -> set[str]:
    return {word for each in folded(text).split() if (word := each.strip(PUNCTUATION)).isalpha()}
