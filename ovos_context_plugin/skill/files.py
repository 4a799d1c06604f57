"""Find a skill's resource files where ovos-workshop does, and read them as people save them."""

import os
import re
from pathlib import Path
from typing import Any

from ..language.syntax import parse, read_lines, synonyms
from .decorators import blaming

_KINDS = {
    ".intent": "intent",
    ".voc": "vocabulary",
    ".entity": "entity",
    ".rx": "regex",
    ".dialog": "dialog",
}


class Files:
    """One skill's files in one language. `types` is ovos-workshop's table of their folders."""

    def __init__(self, types: Any) -> None:
        self._types = types
        self._listings: dict[Path, tuple[dict[str, Path], dict[str, int]]] = {}

    def find(self, file_name: str) -> Path | None:
        """The owner's override comes first, then the skill's file, then ovos-workshop's own."""
        kind = getattr(self._types, _KINDS[Path(file_name).suffix])
        folders = filter(None, (kind.user_directory, kind.base_directory, kind.workshop_directory))
        return next(filter(None, (self._listing(each).get(file_name) for each in folders)), None)

    def names(self, suffix: str) -> list[str]:
        """The skill's files of one kind."""
        folder = getattr(self._types, _KINDS[suffix]).base_directory
        return (
            sorted(each for each in self._listing(folder) if each.endswith(suffix))
            if folder
            else []
        )

    def lines(self, file_name: str) -> list[str]:
        """Without comments and blank lines. A missing file has none."""
        path = self.find(file_name)
        return read_lines(path) if path else []

    def synonyms(self, file_name: str) -> dict[str, str]:
        """Each phrase in a ``.voc`` or ``.entity`` file, and the value that it stands for."""
        with blaming(file_name):
            return synonyms(self.lines(file_name))

    def templates(self, file_name: str) -> list[str]:
        """The lines of an ``.intent`` file, with each ``<name>`` replaced by that vocabulary."""
        lines = [re.sub(r"<\s*(\w+)\s*>", self._inline, line) for line in self.lines(file_name)]
        with blaming(file_name):
            for line in lines:
                parse(line)
        return lines

    def blacklist(self, intent_file: str) -> list[str]:
        """The phrases in the ``.blacklist`` file beside an ``.intent`` file."""
        path = self.find(intent_file)
        beside = path and path.with_suffix(".blacklist")
        return list(synonyms(read_lines(beside))) if beside and beside.exists() else []

    def _listing(self, folder: Path) -> dict[str, Path]:
        """Kept until a folder changes: ovos-workshop walks them all again for each file."""
        paths, stamps = self._listings.get(folder, ({}, {}))
        if not stamps or any(_changed_at(each) != stamp for each, stamp in stamps.items()):
            walk = list(os.walk(folder))
            paths = {name: Path(place, name) for place, _, names in walk for name in names}
            stamps = {place: _changed_at(place) for place, _, _ in walk}
            self._listings[folder] = paths, stamps
        return paths

    def _inline(self, reference: re.Match[str]) -> str:
        lines = self.lines(f"{reference[1]}.voc")
        if not lines:
            raise ValueError(f"{reference[0]} needs a file named {reference[1]}.voc")
        return f"({'|'.join(lines)})"


def _changed_at(folder: str) -> int:
    return os.stat(folder).st_mtime_ns if os.path.isdir(folder) else 0
