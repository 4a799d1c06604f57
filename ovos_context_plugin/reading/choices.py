"""The values that a skill's code gives a slot.

Such a list may serve one conversation only, so it is made ready in bulk, and searched as one text.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..language.text import Sentence
from .listing import Listing, near_among, number_words, spelling_keys

MAX_NAMED = 5
"""A form speaks no more values than this at a time."""
_SHORTEST_STEM = 4


class Choices(Listing):
    """`values` in the author's order, and `ways`: other phrases, each with its value's index."""

    most_options = MAX_NAMED + 1  # one more than is spoken, which tells that there are others

    def __init__(
        self, values: Sequence[Any], ways: Sequence[tuple[str, int]], lang: str, ref: str = ""
    ) -> None:
        self.ref = ref
        """What stands for the list in a form's state."""
        self.values = values
        self._members = set(values)
        self._names = {values[at]: way for way, at in reversed(ways)}
        own = [
            each
            for each in values
            if type(each) is str or (type(each) in (int, float) and each not in self._names)
        ]
        meant = [*own, *(values[at] for _, at in ways)]
        texts, spelt = _spelt([*map(str, own), *(way for way, _ in ways)], lang)
        self._lines = " " + " \n ".join(spelt) + " "
        self._words = set(self._lines.split())
        keys = self._lines.replace(" ", "").split("\n") if spelt else []
        self._values = self.phrases = dict(zip(texts, meant, strict=True))
        self._texts = dict(zip(keys, texts, strict=True))
        self._shared = _shared(keys, texts, meant) if len(self._texts) < len(keys) else {}
        self._texts.pop("", None)
        self.longest = max((each.count(" ") + 1 for each in spelt), default=0)

    def has(self, value: Any) -> bool:
        """Whether it is one of the values."""
        return not isinstance(value, list | dict) and value in self._members

    def has_word(self, key: str) -> bool:
        """Whether any phrase has this word."""
        return key in self._words

    def stem_of(self, key: str) -> str | None:
        """A word of a longer phrase that `key` begins with, or is the beginning of."""
        if len(key) < _SHORTEST_STEM or not key.isalpha():
            return None
        stems = [key[:end] for end in range(len(key) - 1, _SHORTEST_STEM - 1, -1)]
        if (at := self._lines.find(f" {key}")) >= 0:
            stems.append(self._lines[at + 1 : self._lines.find(" ", at + 1)])
        return next(filter(self._is_a_part, stems), None)

    def near_word(self, key: str) -> str | None:
        """A word of a longer phrase that is one letter away."""
        return next(filter(self._is_a_part, near_among(self._words, key)), None)

    def _is_a_part(self, key: str) -> bool:
        return key in self._words and key not in self._texts

    def name(self, value: Any) -> Any:
        """What to call a value. A number that has other words stands for those: it is an id."""
        return value if isinstance(value, str) else self._names.get(value, value)

    def meanings(self, text: str) -> tuple[Any, ...]:
        """Two contacts may both be called "Tom"."""
        return self._shared.get(text) or super().meanings(text)

    def fitting(self, keys: Sequence[str]) -> Iterator[Any]:
        """The values of the phrases that have all these words, in the author's order."""
        if not (keys and self._words.issuperset(keys)):
            return
        lines, words = self._lines, [f" {key} " for key in set(keys)]
        rarest = min(words, key=lines.count) if len(words) > 1 else words[0]
        end = 0
        while (at := lines.find(rarest, end)) >= 0:
            start, end = lines.rfind("\n", 0, at) + 1, lines.find("\n", at) % (len(lines) + 1)
            if all(word in lines[start:end] for word in words):
                yield from self.meanings(self._texts[lines[start:end].replace(" ", "")])


def first_few(values: Iterable[Any], count: int = Choices.most_options) -> tuple[Any, ...]:
    """The first of `values` that differ."""
    found: dict[Any, None] = {}
    for value in values:
        found[value] = None
        if len(found) == count:
            break
    return tuple(found)


def _spelt(phrases: list[str], lang: str) -> tuple[list[str], list[str]]:
    """Each phrase's words, and its spelling keys. Most words need no more than lower case."""
    texts = [" ".join(each.lower().split()) for each in phrases]
    words, numbers = set(" ".join(texts).split()), number_words(lang)
    odd = {each for each in words if not (each.isascii() and each.isalnum()) or each in numbers}
    as_text, as_keys = dict[str, str](), dict[str, str]()
    for word in odd:
        as_text[word], as_keys[word] = _spelt_alone(word, lang)
    counts = {word for word in odd if not numbers.keys().isdisjoint(as_text[word].split())}
    spelt = list(texts)
    for at, split in enumerate(map(str.split, texts) if odd else ()):
        if counts and sum(map(counts.__contains__, split)) > 1:  # "twenty one" is one key
            texts[at], spelt[at] = _spelt_alone(phrases[at], lang)
        elif not odd.isdisjoint(split):
            texts[at] = " ".join(filter(None, map(as_text.get, split, split)))
            spelt[at] = " ".join(filter(None, map(as_keys.get, split, split)))
    return texts, spelt


def _spelt_alone(phrase: str, lang: str) -> tuple[str, str]:
    sentence = Sentence(phrase)
    return sentence.text, " ".join(" ".join(spelling_keys(sentence, lang)).split())


def _shared(keys: list[str], texts: list[str], meant: list[Any]) -> dict[str, tuple[Any, ...]]:
    """The phrases that sound like another value's, and all the values that each may mean."""
    by_key: dict[str, dict[Any, None]] = {}
    for key, value in zip(keys, meant, strict=True):
        by_key.setdefault(key, {})[value] = None
    shared = {key: tuple(values) for key, values in by_key.items() if len(values) > 1}
    return {text: shared[key] for key, text in zip(keys, texts, strict=True) if key in shared}
