"""OVOS's resource files: one template a line, with ``(a|b)``, ``[optional]`` and ``{slot}``."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

_MAX_EXPANSIONS = 100_000
_MAX_DEPTH = 20

_TOKEN = re.compile(r"\{+\s*(?:\w+:)?([^{}\s]+)\s*\}+|[()\[\]|]|[^(){}\[\]|]+|.")
_SYNTAX = re.compile(r"[(){}\[\]|]")


@dataclass(frozen=True, slots=True)
class Placeholder:
    """A ``{slot}`` in a template."""

    name: str


Choice = list[list["str | Placeholder | Choice"]]
"""Alternatives, each a sequence of parts."""


def read_lines(path: Path) -> list[str]:
    """The lines of a resource file, without blank lines and comments."""
    return list(numbered_lines(path).values())


def read_text(path: Path) -> str:
    """The file without any byte order mark. Raises ValueError unless it is UTF-8."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise ValueError(f"{path} must be saved as UTF-8") from error


def numbered_lines(path: Path) -> dict[int, str]:
    """What `read_lines` gives, by line number from 1."""
    lines = enumerate(map(str.strip, read_text(path).splitlines()), 1)
    return {number: line for number, line in lines if line and not line.startswith("#")}


def parse(line: str) -> Choice:
    """The template as a tree. Raises ValueError if its brackets are unmatched or too deep."""
    groups: list[tuple[str, Choice]] = [("", [[]])]
    for token in _TOKEN.finditer(line):
        text, (closer, choice) = token[0], groups[-1]
        if token[1]:
            choice[-1].append(Placeholder(token[1]))
        elif text in "([":
            groups.append((")" if text == "(" else "]", [[]]))
            choice[-1].append(groups[-1][1])
        elif text == "|":
            choice.append([])
        elif text == closer:
            groups.pop()
            if closer == "]":
                choice.append([])
        elif text in ")]{}":
            raise ValueError(f"unmatched {text!r} in {line!r:.200}")
        else:
            choice[-1].append(text)
        if len(groups) > _MAX_DEPTH:
            raise ValueError(f"brackets nest over {_MAX_DEPTH} deep in {line!r:.200}")
    if len(groups) > 1:
        raise ValueError(f"missing {groups[-1][0]!r} in {line!r:.200}")
    return groups[0][1]


def expand(line: str) -> list[str]:
    """Every sentence that `line` stands for, the first alternatives first."""
    if _SYNTAX.search(line) is None:  # most lines of a long list
        return [" ".join(line.split())] if line.strip() else []
    choice = parse(line)
    if _count(choice) > _MAX_EXPANSIONS:
        raise ValueError(f"{line!r:.200} stands for over {_MAX_EXPANSIONS:,} sentences")
    sentences = (" ".join(sentence.split()) for sentence in _sentences(choice))
    return [sentence for sentence in dict.fromkeys(sentences) if sentence]


def sample(line: str, limit: int) -> list[str]:
    """Up to `limit` of the sentences that `line` stands for, however many there are."""
    return [" ".join(each.split()) for each in islice(_sentences(parse(line), limit), limit)]


def synonyms(lines: Iterable[list[str]]) -> dict[str, str]:
    """Each phrase in the expanded `lines`, mapped to the first one of the first line with it."""
    values: dict[str, str] = {}
    for alternatives in lines:
        for phrase in alternatives:
            values.setdefault(phrase, alternatives[0])
    return values


def placeholders(line: str) -> list[str]:
    """The slot names in `line`, in order and with repeats."""
    return [token[1] for token in _TOKEN.finditer(line) if token[1]]


def widest(choice: Choice) -> int:
    """The most alternatives that any one group has."""
    inner = (widest(part) for parts in choice for part in parts if isinstance(part, list))
    return max([len(choice), *inner])


def _count(choice: Choice) -> int:
    total = 0
    for parts in choice:
        product = 1
        for part in parts:
            product *= _count(part) if isinstance(part, list) else 1
        total += product
    return total


def _sentences(choice: Choice, limit: int = _MAX_EXPANSIONS) -> Iterator[str]:
    for parts in choice:
        heads = [""]
        for part in parts:
            if isinstance(part, list):
                tails = list(islice(_sentences(part, limit), limit))
            else:
                tails = [part if isinstance(part, str) else f"{{{part.name}}}"]
            heads = list(islice((head + tail for head in heads for tail in tails), limit))
        yield from heads
