"""The small words of each language, read from ``locale/``."""

from functools import cache, lru_cache
from pathlib import Path

from ..paths import bundled
from .syntax import read_lines, synonyms
from .text import Phrases, Sentence, Span, closest_language


class Lexicon:
    """One language's word lists. Every list is empty for a language that has no folder."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self.polite = self._phrases("polite")
        """Words that wrap an answer and change nothing: "please", "well"."""
        self.courtesy = self._phrases("courtesy")
        """The polite words that are never the end of a name or a title."""
        self.grammar = self._phrases("grammar")
        """Words that name nothing: "the", "is"."""
        self.pronoun = self._phrases("pronoun")
        self.negation = self._phrases("negation")
        self.yes = self._phrases("yes")
        self.no = self._phrases("no")

    def idle_positions(self, words: tuple[str, ...]) -> set[int]:
        """The positions of the words that could be left out without losing a fact."""
        return set().union(
            *(each.positions(words) for each in (self.polite, self.grammar, self.pronoun))
        )

    def without_courtesy(self, sentence: Sentence, span: Span) -> Span:
        """Leave the "please" out of "who is Ada please"."""
        for end in range(span.start + 1, span.end):
            if sentence.words[end:] in self.courtesy:
                return Span(span.start, end)
        return span

    def lines(self, file_name: str) -> list[str]:
        return read_lines(self._folder / file_name) if self._folder else []

    def _phrases(self, name: str) -> Phrases[str]:
        return Phrases(synonyms(self.lines(f"{name}.voc")))


@lru_cache(maxsize=64)
def lexicon(lang: str) -> Lexicon:
    folders = {folder.name: folder for folder in bundled("locale").iterdir() if folder.is_dir()}
    return _load(folders.get(closest_language(lang, folders) or ""))


_load = cache(Lexicon)
