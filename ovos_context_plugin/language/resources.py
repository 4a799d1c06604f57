"""Read a skill's resource files as people save them. A faulty line costs only that line."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from .syntax import expand, numbered_lines, parse, synonyms

T = TypeVar("T")

_VOCABULARY = re.compile(r"<\s*(\w+)\s*>")
_Trail = tuple[str, ...]
"""The ``.voc`` files that are being inlined."""


class Resources:
    """One language's files. The mixin logs what is reported, and ``check`` fails on it."""

    def __init__(
        self, find: Callable[[str], Path | None], report: Callable[[Path, int, str], None]
    ) -> None:
        self.find, self._report = find, report

    def templates(self, file_name: str, trail: _Trail = ()) -> list[str]:
        """The lines as the engines take them: each ``<name>`` is replaced by that vocabulary."""

        def template(line: str) -> str:
            parse(line := self._inlined(line, trail))
            return line

        return self.read(file_name, template)

    def synonyms(self, file_name: str) -> dict[str, str]:
        """Each phrase in a ``.voc``, ``.entity`` or ``.blacklist`` file, and its value."""
        trail = (file_name,)
        return synonyms(self.read(file_name, lambda line: expand(self._inlined(line, trail))))

    def patterns(self, file_name: str) -> list[str]:
        """The lines of an ``.rx`` file."""
        return self.read(file_name, lambda line: compiled(line).pattern)

    def lines(self, file_name: str) -> list[str]:
        """Without comments and blank lines. A missing file has none."""
        return self.read(file_name, str)

    def read(self, file_name: str, read: Callable[[str], T]) -> list[T]:
        """What `read` makes of each line. One for which it raises ValueError is left out."""
        path, results = self.find(file_name), list[T]()
        if path is None:
            return results
        try:
            lines = numbered_lines(path)
        except ValueError:
            self._report(path, 1, "this file must be saved as UTF-8")
            return results
        for number, line in lines.items():
            try:
                results.append(read(line))
            except ValueError as error:
                self._report(path, number, str(error))
        return results

    def _inlined(self, line: str, trail: _Trail) -> str:
        def choice(reference: re.Match[str]) -> str:
            file_name = f"{reference[1]}.voc"
            if file_name in trail:
                raise ValueError(f"{reference[0]} leads back to itself")
            if lines := self.templates(file_name, (*trail, file_name)):
                return f"({joint})" if "|" in (joint := "|".join(lines)) else joint
            raise ValueError(f"{reference[0]} needs a file named {file_name}")

        return _VOCABULARY.sub(choice, line) if "<" in line else line


def compiled(pattern: str) -> re.Pattern[str]:
    """Raises ValueError if the regular expression is malformed."""
    try:
        return re.compile(pattern)
    except re.error as error:
        raise ValueError(f"bad regular expression {pattern!r:.200}: {error}") from None
