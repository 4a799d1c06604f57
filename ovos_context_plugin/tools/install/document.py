"""JSON with OVOS's whole-line comments, edited in place so that all other text stays."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

Keys = Sequence[str]
"""The way down to an object or a list. ``()`` is the outermost object."""

_LINE_END = re.compile(r"\r\n|\r|\n")
_TOKEN = re.compile(r"[^\s,:]")
_BLANKS = " \t"
_STEP = "  "


@dataclass(frozen=True)
class _Item:
    """Where a member of an object, or an element of a list, lies in the text."""

    key: str | None
    start: int
    value_start: int
    end: int


@dataclass(frozen=True)
class Document:
    """The text of one file. Each edit gives a new document."""

    text: str

    @cached_property
    def value(self) -> Any:
        """What OVOS would read. Raises ValueError, with the line, for bad JSON."""
        try:
            return json.loads(self._code)
        except json.JSONDecodeError as error:
            line = len(_LINE_END.findall(self.text, 0, error.pos)) + 1
            raise ValueError(f"line {line}: {self._explain(error)}") from None

    @property
    def is_blank(self) -> bool:
        """Whether there is nothing but comments and white space."""
        return not self._code.strip()

    @property
    def newline(self) -> str:
        """The first line end in the text, which added lines copy."""
        return found[0] if (found := _LINE_END.search(self.text)) else "\n"

    def with_member(self, keys: Keys, key: str, value: Any) -> "Document":
        """Add `key` at the end of the object at `keys`."""
        member = f"{json.dumps(key)}: {json.dumps(value, indent=_STEP)}"
        return self._inserted(keys, len(self._items(self._start(keys))), member)

    def with_element(self, keys: Keys, index: int, value: Any) -> "Document":
        """Insert `value` at `index` in the list at `keys`, laid out like its neighbour."""
        return self._inserted(keys, index, json.dumps(value))

    def without_member(self, keys: Keys, key: str) -> "Document":
        """Remove `key` from the object at `keys`, unless that would take a comment with it."""
        items = self._items(self._start(keys))
        index = _index_of(key, items)
        lines = self.text[items[index].start : items[index].end].splitlines()
        return self if any(map(_is_comment, lines)) else self.without_element(keys, index)

    def without_element(self, keys: Keys, index: int) -> "Document":
        """Remove an item with its comma, and with its line if it had that to itself."""
        items = self._items(self._start(keys))
        item = items[index]
        before, after = self.text[: item.start], self.text[item.end :]
        if item is not items[-1]:
            after = _cut(after, self._code.index(",", item.end) - item.end)
        elif index:
            before = _cut(before, self._code.rindex(",", 0, item.start))
        return Document(_closed_up(before, after))

    @cached_property
    def _code(self) -> str:
        """What OVOS parses, with spaces for what it drops, so that positions match the text."""
        return "".join(
            ("" if _is_comment(line) else line.splitlines()[0]).ljust(len(line))
            for line in self.text.splitlines(keepends=True)
        )

    def _explain(self, error: json.JSONDecodeError) -> str:
        if self._code.startswith(("//", "/*", "#"), error.pos):
            return "a comment must start with // or # and have a line to itself"
        # Python 3.13 points at the comma, and earlier ones at the bracket.
        commas = re.finditer(r",\s*[]}]", self._code)
        if any(error.pos in (each.start(), each.end() - 1) for each in commas):
            return "no comma may come before a closing bracket"
        return f"not valid JSON ({error.msg})"

    def _next_token(self, at: int) -> int:
        return next(_TOKEN.finditer(self._code, at)).start()

    def _start(self, keys: Keys) -> int:
        at = self._next_token(0)
        for key in keys:
            items = self._items(at)
            at = items[_index_of(key, items)].value_start
        return at

    def _items(self, bracket: int) -> list[_Item]:
        decode = json.JSONDecoder().raw_decode
        items, end = [], bracket + 1
        while self._code[start := self._next_token(end)] not in "]}":
            key, end = decode(self._code, start) if self._code[bracket] == "{" else (None, start)
            value_start = self._next_token(end)
            _, end = decode(self._code, value_start)
            items.append(_Item(key, start, value_start, end))
        return items

    def _inserted(self, keys: Keys, index: int, source: str) -> "Document":
        """Lay `source` out like its neighbour: on lines of its own, or on the same line."""
        bracket = self._start(keys)
        items = self._items(bracket)
        if not items:
            return self._filled(bracket, source)
        neighbour = items[max(index - 1, 0)]
        indent = _last_line(self.text[: neighbour.start])
        if indent.strip(_BLANKS):
            source = _on_one_line(source)
            source = f", {source}" if index else f"{source}, "
        else:
            source = self._on_new_lines(source, indent)
            source = f",{source}" if index else f"{source},"
        return self._spliced(neighbour.end if index else bracket + 1, source)

    def _filled(self, bracket: int, source: str) -> "Document":
        line = _last_line(self.text[:bracket])
        indent = line.removesuffix(line.lstrip(_BLANKS))
        source = self._on_new_lines(source, indent + _STEP)
        if not _LINE_END.search(self.text, bracket, self._next_token(bracket + 1)):
            source += self.newline + indent
        return self._spliced(bracket + 1, source)

    def _on_new_lines(self, source: str, indent: str) -> str:
        return "".join(self.newline + indent + line for line in source.splitlines())

    def _spliced(self, at: int, source: str) -> "Document":
        return Document(self.text[:at] + source + self.text[at:])


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith(("//", "#"))


def _index_of(key: str, items: Sequence[_Item]) -> int:
    """Of a key that is written twice, the last one counts."""
    return max(index for index, item in enumerate(items) if item.key == key)


def _last_line(text: str) -> str:
    return _LINE_END.split(text)[-1]


def _on_one_line(source: str) -> str:
    return re.sub(r"\n *", "", re.sub(r",\n *", ", ", source))


def _cut(text: str, at: int) -> str:
    return text[:at] + text[at + 1 :]


def _closed_up(before: str, after: str) -> str:
    """Join the text around a removed item, dropping the space or the line that it stood on."""
    starts_line = not _last_line(before).strip(_BLANKS)
    rest = after.lstrip(_BLANKS)
    if starts_line and (line_end := _LINE_END.match(rest)):
        return before.rstrip(_BLANKS) + rest[line_end.end() :]
    if starts_line or before.endswith(("[", "{")):
        return before + rest
    return before.rstrip(_BLANKS) + after
