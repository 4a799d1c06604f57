"""Find a skill's resource files where ovos-workshop does."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..language.resources import Resources

_KINDS = {
    ".intent": "intent",
    ".blacklist": "intent",
    ".voc": "vocabulary",
    ".entity": "entity",
    ".rx": "regex",
    ".dialog": "dialog",
}


class Files(Resources):
    """One skill's files in one language. `types` is ovos-workshop's table of their folders."""

    def __init__(self, types: Any, report: Callable[[str], None]) -> None:
        super().__init__(
            self._find, lambda path, line, why: report(f"{path}:{line}: left out: {why}")
        )
        self._types = types
        self._listings: dict[Path, tuple[dict[str, Path], dict[str, int]]] = {}

    def names(self, suffix: str) -> list[str]:
        """The skill's files of one kind."""
        folder = getattr(self._types, _KINDS[suffix]).base_directory
        return (
            sorted(each for each in self._listing(folder) if each.endswith(suffix))
            if folder
            else []
        )

    def values(self, slot: str) -> dict[str, str] | None:
        """What can be said for a slot, or None if it has no file of values."""
        file_names = f"{slot}.entity", f"{slot}.voc"
        found = next(filter(None, map(self.synonyms, file_names)), {})
        return found if found or any(map(self.find, file_names)) else None

    def _find(self, file_name: str) -> Path | None:
        """The owner's override comes first, then the skill's file, then ovos-workshop's own."""
        kind = getattr(self._types, _KINDS[Path(file_name).suffix])
        folders = filter(None, (kind.user_directory, kind.base_directory, kind.workshop_directory))
        return next(filter(None, (self._listing(each).get(file_name) for each in folders)), None)

    def _listing(self, folder: Path) -> dict[str, Path]:
        """Kept until a folder changes: ovos-workshop walks them all again for each file."""
        paths, stamps = self._listings.get(folder, ({}, {}))
        if not stamps or any(_changed_at(each) != stamp for each, stamp in stamps.items()):
            walk = list(os.walk(folder))
            paths = {name: Path(place, name) for place, _, names in walk for name in names}
            stamps = {place: _changed_at(place) for place, _, _ in walk}
            self._listings[folder] = paths, stamps
        return paths


def _changed_at(folder: str) -> int:
    return os.stat(folder).st_mtime_ns if os.path.isdir(folder) else 0
