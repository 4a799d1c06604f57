"""The words of each language for steering a form and choosing, read from ``forms.txt``."""

from functools import cache
from typing import Any, Literal, get_args

from .lexicon import Lexicon, read_lists
from .text import Phrases, Span

Command = Literal["options", "back", "recap", "restart", "skip", "none"]
Place = Literal["first", "last", "next_to_last", "middle", "earliest", "latest", "earlier", "later"]
Kind = Literal[
    "listing",
    "number",
    "thing",
    "all",
    "both",
    "instead",
    "neither",
    "adding",
    "removing",
    "removed",
    "taking",
    "swapping",
]
"""``locale/en-US/forms.txt`` explains each command, place and kind."""


class FormWords:
    """A language that has no such file has no words."""

    def __init__(self, lexicon: Lexicon) -> None:
        names = (*get_args(Command), *get_args(Place), *get_args(Kind), "choosing")
        self._lists = read_lists(lexicon, "forms.txt", names)
        self.commands: Phrases[Command] = self._table(*get_args(Command))
        self.places: Phrases[Place] = self._table(*get_args(Place))
        self.choosing = {word for each in self._lists.get("choosing", ()) for word in each.split()}
        """The words that only say that a choice is being made."""
        self._editing = self._table("adding", "removing", "removed", "swapping")
        self._kinds = {kind: self._table(kind) for kind in get_args(Kind)}

    def has(self, kind: Kind) -> bool:
        """Whether the language has any phrase of this kind."""
        return bool(self._lists.get(kind))

    def spans(self, words: tuple[str, ...], kind: Kind) -> list[Span]:
        """Where phrases of this kind were said."""
        return [span for span, _ in self._kinds[kind].find(words)]

    def positions(self, words: tuple[str, ...], kind: Kind) -> set[int]:
        """The words of those phrases."""
        return self._kinds[kind].positions(words)

    def editing(self, words: tuple[str, ...]) -> set[int]:
        """The words that add to a list, or take from it."""
        return self._editing.positions(words)

    def _table(self, *names: str) -> Phrases[Any]:
        listed = {phrase: name for name in names for phrase in self._lists.get(name, ())}
        bare = {phrase.replace("'", ""): name for phrase, name in listed.items()}
        return Phrases(bare | listed)


form_words = cache(FormWords)
