"""Find a skill's resource files where ovos-workshop does, and read them as people save them."""

import re
from pathlib import Path
from typing import Any

from ovos_workshop.resource_files import ResourceFile

from ..language.syntax import parse, read_lines, synonyms
from .faults import blaming

_KINDS = {
    ".intent": "intent",
    ".voc": "vocabulary",
    ".entity": "entity",
    ".rx": "regex",
    ".dialog": "dialog",
}


class Resources:
    """One skill's files in one language."""

    def __init__(self, skill: Any, lang: str, root: str | None = None) -> None:
        self._types = skill.load_lang(root or skill.res_dir, lang).types

    def find(self, file_name: str) -> Path | None:
        kind = getattr(self._types, _KINDS[Path(file_name).suffix])
        path = ResourceFile(kind, file_name).file_path
        return path and Path(path)

    def file_names(self, suffix: str) -> list[str]:
        folder = getattr(self._types, _KINDS[suffix]).base_directory
        return sorted({path.name for path in Path(folder).rglob(f"*{suffix}")}) if folder else []

    def lines(self, file_name: str) -> list[str]:
        path = self.find(file_name)
        return read_lines(path) if path else []

    def synonyms(self, file_name: str) -> dict[str, str]:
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

    def _inline(self, reference: re.Match[str]) -> str:
        lines = self.lines(f"{reference[1]}.voc")
        if not lines:
            raise ValueError(f"{reference[0]} needs a file named {reference[1]}.voc")
        return f"({'|'.join(lines)})"
