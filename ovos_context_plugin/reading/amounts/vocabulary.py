"""What each word can be, according to a language's tables.

``locale/en-US/numbers.txt`` explains the tables.
"""

import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from ...language.syntax import expand, read_lines
from ...language.text import closest_language
from ...paths import bundled
from .terms import Tags, Term, digit_tags, ordinal_tags, term, whole_tags

TABLES = ("numbers.txt", "calendar.txt")
MAX_WORD = 120

_MARKS = {
    ",": ["comma", "stop"],
    ".": ["stop"],
    "/": ["slash", "separator"],
    "-": ["dash", "separator"],
    "·": ["separator"],
    "−": ["sign"],
}
_PIECE = re.compile(
    r"[0-9]+(?:[.,:][0-9]+)*|[a-z]+|(?<=[0-9])[-/·](?=[0-9])|^[-−.]|[^-−/·.()\[\]{}*]"
)
_DOTTED_DATE = re.compile(r"[0-9]{1,4}\.[0-9]{1,2}\.(?:[0-9]{1,2}|[0-9]{4})")
_BARE_CENTS = re.compile(r"(?<=[$€£])\.(?=[0-9])")
_NEGATIVE = re.compile(r"^-(?=\W?[0-9][^-]*$)")
_ACCENT = re.compile("[\u0300-\u036f]")
_MIXED_FRACTION = re.compile("(?<=[0-9])(?=[¼-¾⅐-⅞])")
_HEAD = re.compile(r"([a-z_ ]+?)(?: (-?[0-9][0-9./]*)(?: by ([0-9]+))?)?")


class Vocabulary:
    """One language's tables. Without a folder it knows only digits."""

    def __init__(self, folder: Path | None) -> None:
        self.has_tables = folder is not None
        lines = [line for name in TABLES if folder for line in read_lines(folder / name)]
        settings = [line.partition(" = ") for line in lines if " = " in line]
        self.settings = {name: value.split() for name, _, value in settings}
        self._tags: dict[tuple[str, ...], Tags] = {
            (mark,): dict.fromkeys(tags) for mark, tags in _MARKS.items()
        }
        for line in lines:
            if " = " not in line:
                self._learn(line)
        self.terms = {words: term(" ".join(words), tags) for words, tags in self._tags.items()}
        self.openings = {words[:end] for words in self.terms for end in range(1, len(words))}
        """How the phrases of several words begin."""
        self._known = {word for words in self.terms for word in words}
        valued = [words for words, tags in self._tags.items() if set(tags.values()) != {None}]
        self._telling = {max(words, key=len) for words in valued}
        joining = {*self.settings.get("compounds", ())}
        self._joinable = {each.text for each in self.terms.values() if each.shape & joining}
        self.split = lru_cache(maxsize=4096)(self._split)
        self.tells = lru_cache(maxsize=4096)(self._tells)

    def _learn(self, line: str) -> None:
        head, _, body = line.partition(":")
        found = _HEAD.fullmatch(head)
        if not found:
            raise ValueError(f"expected tags, perhaps a value, and a colon in {line!r}")
        for place, template in enumerate(body.split(",")):
            value = _value(found[2], place * int(found[3] or 1))
            tags = dict.fromkeys(found[1].split(), value)
            tags |= whole_tags(value) if "whole" in tags else {}
            tags |= ordinal_tags(value) if "ordinal" in tags else {}
            weak = {f"{tag}?": value for tag, value in tags.items()}
            for phrase in expand(template):
                for words in self._spellings(phrase.rstrip("?")):
                    self._tags.setdefault(words, {}).update(tags | weak if "?" in phrase else tags)

    def _spellings(self, phrase: str) -> list[tuple[str, ...]]:
        words = tuple(map(self._plain, re.split(r"[ ']|\b-\b", phrase.removesuffix("."))))
        if phrase.endswith("."):
            return [words, (*words, ".")] if words[0] else [(".",)]
        return [words]

    def _plain(self, word: str) -> str:
        if word.isascii() or word in self.settings.get("accented", ()):
            return word
        word = unicodedata.normalize("NFKD", _MIXED_FRACTION.sub(" ", word.replace("°", "º")))
        return _ACCENT.sub("", word).casefold().replace("⁄", "/").replace("–", "-")

    def _tells(self, word: str) -> bool:
        """Whether there can be an amount for this word's sake."""
        return any(
            each.text in self._telling or each.text[0].isdigit() for each in self.split(word)
        )

    def _split(self, word: str) -> tuple[Term, ...]:
        """The terms in a word: "7.30pm", "twenty-one", "dreihundertste"."""
        if len(word) > MAX_WORD:
            return (term("?", {}),)
        plain = self._plain(word)
        if plain in self._known:
            return (self._term(plain),)
        plain = _DOTTED_DATE.sub(lambda found: found[0].replace(".", "·"), plain)
        plain = _BARE_CENTS.sub("0.", plain)
        pieces = _PIECE.findall(_NEGATIVE.sub("−", plain).replace('"', "-").replace(" ", "-*"))
        terms: list[Term] = []
        for piece in pieces:
            is_ending = terms and terms[-1].text.isdigit() and f"#{piece}" in self._known
            terms += map(self._term, [f"#{piece}"] if is_ending else self._compound(piece))
        strangers = [each for each in terms if not each.tags and each.text not in self._known]
        if not terms or (terms[0] in strangers and terms[0].text.isalpha()):
            return (term("?", {}),)  # a name such as "mp3"
        if strangers and sum(each.text[0].isdigit() for each in terms) > 1:
            return (term("0", {"unreadable": None}),)  # "1e10", "2x3"
        return tuple(map(_only_a_number, terms) if strangers else terms)

    def _term(self, text: str) -> Term:
        if text[0] in "0123456789":
            return term(text, digit_tags(text, self.settings.get("decimal_mark", ["."])[0]))
        return self.terms.get((text,)) or term(text, {})

    def _compound(self, word: str) -> list[str]:
        """The fewest words that were joined to make this one, or else the word itself."""
        heads: dict[int, list[str]] = {0: []}
        for start in range(0 if word in self._known else len(word)):
            for end in range(start + 1, len(word) + 1) if start in heads else ():
                piece = word[start:end]
                if end < len(word):
                    forms = {piece, f"{piece}-"} & self._joinable
                else:
                    forms = {piece} & self._joinable or {f"-{piece}"} & self._known
                if forms and (start or end < len(word)):
                    joined = [*heads[start], min(forms)]
                    heads[end] = min(heads.get(end, joined), joined, key=len)
        return heads.get(len(word), [word])


def _only_a_number(each: Term) -> Term:
    """The digits in "$12" and "5kg" are no day and no hour."""
    number = each.tags.get("written", each.tags.get("decimal"))
    doubt = {tag: value for tag, value in each.tags.items() if tag == "either_mark"}
    return each if number is None else term(each.text, {"decimal": number, **doubt})


def _value(text: str | None, step: int) -> Any:
    if text is None:
        return None
    if "/" in text:
        return tuple(map(int, text.split("/")))
    return float(text) if "." in text else int(text) + step


@lru_cache(maxsize=64)
def vocabulary(lang: str) -> Vocabulary:
    """The tables of this language or of another variety of it, read when first needed."""
    folders = {path.parent.name: path.parent for path in bundled("locale").glob(f"*/{TABLES[0]}")}
    return _load(folders.get(closest_language(lang, folders) or ""))


_load = cache(Vocabulary)
