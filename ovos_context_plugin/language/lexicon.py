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
        self.link = self._phrases("link")
        """Words that lead up to a value: "in the"."""
        self.grammar = self._phrases("grammar", "link")
        """Words that name nothing: "the", "is"."""
        self.pronoun = self._phrases("pronoun")
        self.negation = self._phrases("negation")
        self.yes = self._phrases("yes")
        self.no = self._phrases("no")
        self.answers = Phrases(
            {" ".join(words): words in self.yes for words in (*self.yes.values, *self.no.values)}
        )
        self.cancel = self._phrases("cancel")
        self.repeat = self._phrases("repeat")
        self.hesitation = self._phrases("hesitation")
        self.unsure = self._phrases("unsure")
        self.question = self._phrases("question")
        self.plain_not = self.first("negation")
        self.correction = self._phrases("correction")
        self.connector = self._phrases("connector")
        """How a follow-up opens: "and", "what about"."""
        self.any = self._phrases("any")
        """Words that waive a choice when they stand alone or before its name: "any size"."""
        self.indifferent = self._phrases("indifferent")
        """Phrases that always do: "doesn't matter"."""
        self.clock = self._phrases("clock")
        """Words that make a number a time of day: "at"."""
        self.when = self._phrases("when")
        """Words that can only be a day or a time: "tomorrow"."""
        self.shift = self._phrases("shift")
        """Words that move a day or a time from where it was: "earlier"."""
        self.respellings = [
            (pattern, replacement)
            for line in self.lines("respellings.txt")
            for pattern, _, replacement in [line.partition(" => ")]
        ]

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

    def first(self, name: str) -> str | None:
        """The usual way to say what a list holds."""
        return next(iter(synonyms(self.lines(f"{name}.voc"))), None)

    def lines(self, file_name: str) -> list[str]:
        path = self._folder and self._folder / file_name
        return read_lines(path) if path and path.exists() else []

    def _phrases(self, *names: str) -> Phrases[str]:
        return Phrases(synonyms(line for name in names for line in self.lines(f"{name}.voc")))


@lru_cache(maxsize=64)
def lexicon(lang: str) -> Lexicon:
    folders = {folder.name: folder for folder in bundled("locale").iterdir() if folder.is_dir()}
    return _load(folders.get(closest_language(lang, folders) or ""))


_load = cache(Lexicon)
