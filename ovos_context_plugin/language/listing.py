"""A slot's listed values, found as said or slightly misheard. Size does not slow a look-up."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property

from .text import Phrases, Span

_SHORTEST = 5  # below this, one letter makes another word
_MOST_WORDS = 3
_SOUND_ALIKE = ("aeiouy", "ckq", "csz", "mn", "bp", "fvw", "bv", "dt", "gj")


class Listing(Phrases[str]):
    def find_misheard(
        self, words: tuple[str, ...], taken: Collection[int]
    ) -> Iterator[tuple[Span, str]]:
        """Runs of words that are one slip away from exactly one value."""
        for start in range(len(words)):
            for end in range(start + 1, min(start + _MOST_WORDS, len(words)) + 1):
                if end - 1 in taken:
                    break
                heard = _sound(words[start:end])
                near = {
                    value
                    for key in (_shortened(heard) if heard.isalpha() else ())
                    for sound, value in self._by_shortened.get(key, ())
                    if _is_slip(heard, sound)
                }
                if len(near) == 1:
                    yield Span(start, end), near.pop()

    @cached_property
    def _by_shortened(self) -> dict[str, list[tuple[str, str]]]:
        """Two spellings that are one edit apart agree once each has lost at most a letter."""
        index = defaultdict(list)
        for words, value in self.values.items():
            if len(words) <= _MOST_WORDS and sum(map(len, words)) >= _SHORTEST:
                spelling = _sound(words), value
                for key in _shortened(spelling[0]) if spelling[0].isalpha() else ():
                    index[key].append(spelling)
        return index


def _sound(words: tuple[str, ...]) -> str:
    """The letters, without spaces, hyphens, accents or doubling."""
    letters = filter(str.isalnum, unicodedata.normalize("NFKD", "".join(words)))
    return re.sub(r"(.)\1+", r"\1", "".join(letters))


def _shortened(sound: str) -> set[str]:
    return {sound[:at] + sound[at + 1 :] for at in range(1, min(len(sound), 64) + 1)}


def _is_slip(heard: str, listed: str) -> bool:
    """One letter added, lost or swapped, or replaced by one that sounds alike."""
    if len(heard) != len(listed) or heard == listed:
        return len(heard) >= _SHORTEST - 1
    at = next(at for at, letter in enumerate(heard) if letter != listed[at])
    if heard[at + 1 :] == listed[at + 1 :]:
        return any(heard[at] in group and listed[at] in group for group in _SOUND_ALIKE)
    return heard[at : at + 2] == listed[at : at + 2][::-1] and heard[at + 2 :] == listed[at + 2 :]
