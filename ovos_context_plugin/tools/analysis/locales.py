"""A skill's resource files, in every language that it has."""

import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from ...language.syntax import read_lines

FOLDERS = ("locale", "vocab", "dialog", "regex")
_SUFFIXES = (".intent", ".voc", ".entity", ".rx", ".dialog", ".blacklist")


class Locales:
    def __init__(self, root: Path) -> None:
        self.files: dict[str, list[Path]] = {}
        """By language. A folder with no resource file in it is not a language yet."""
        for folder in (each for name in FOLDERS for each in sorted(root.glob(f"{name}/*/"))):
            for path in sorted(folder.rglob("*")):
                if path.suffix in _SUFFIXES and path.is_file():
                    self.files.setdefault(_language(folder.name), []).append(path)

    @cached_property
    def languages_by_file(self) -> dict[str, set[str]]:
        """For each file name, the languages in which it has something to say."""
        found: dict[str, set[str]] = {}
        for lang, paths in self.files.items():
            for path in filter(_is_filled, paths):
                found.setdefault(path.name, set()).add(lang)
        return found

    @cached_property
    def keywords(self) -> dict[str, set[str]]:
        """For each Adapt keyword in lower case, the languages in which it can be said."""
        found: dict[str, set[str]] = {}
        for lang, paths in self.files.items():
            for keyword in (each for path in paths for each in _keywords_in(path)):
                found.setdefault(keyword.lower(), set()).add(lang)
        return found


def group_names(regex: str) -> list[str]:
    return re.findall(r"\(\?P<(\w+)>", regex)


def _language(folder_name: str) -> str:
    language, dash, region = folder_name.partition("-")
    return language.lower() + dash + region.upper()


def _is_filled(path: Path) -> bool:
    # A file that is not UTF-8 has a finding of its own.
    with suppress(ValueError):
        return bool(read_lines(path))
    return True


def _keywords_in(path: Path) -> list[str]:
    if path.suffix == ".rx":
        with suppress(ValueError):
            return group_names("\n".join(read_lines(path)))
    return [path.stem] if path.suffix == ".voc" and _is_filled(path) else []
