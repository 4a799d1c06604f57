"""Read frames written as ``context Name { field: value ... }``."""

import re
from collections import deque
from typing import Any

from .frames import Frame, check_field

_TOKEN = re.compile(r'#.*|"[^"]*"|[{}:"]|[^\s{}:"#]+')
_NAME = r"[^\W\d]\w{0,199}"
_VALUE = r'"[^"]*"|[^{}:"]+'
_QUOTED = ("language", "now")


class _Tokens:
    def __init__(self, text: str) -> None:
        self.line = 1
        """Where the last token that was taken stands."""
        self.left = deque(
            (number, token)
            for number, line in enumerate(re.split(r"\r\n?|\n", text), 1)
            for token in _TOKEN.findall(line)
            if not token.startswith("#")
        )

    def take(self, pattern: str, wanted: str) -> str:
        if not self.left:
            raise ValueError(f"expected {wanted}, but the text ends")
        self.line, token = self.left.popleft()
        if not re.fullmatch(pattern, token):
            raise ValueError(f"expected {wanted}, not {token!r:.60}")
        return str(token)


def parse_frames(text: str) -> dict[str, Frame]:
    if not isinstance(text, str):
        raise TypeError(f"frames are parsed from text, not {type(text).__name__}")
    tokens = _Tokens(text.removeprefix("\ufeff"))
    frames: dict[str, Frame] = {}
    try:
        while tokens.left:
            tokens.take("context", "'context'")
            name = tokens.take(_NAME, "the frame's name")
            if name in frames:
                raise ValueError(f"frame {name!r} is declared twice")
            frames[name] = Frame(name, **_fields(tokens))
    except ValueError as error:
        raise ValueError(f"line {tokens.line}: {error}") from None
    return frames


def _fields(tokens: _Tokens) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    tokens.take("{", "'{'")
    while (field := tokens.take(_NAME + "|}", "a field or '}'")) != "}":
        check_field(field, None)
        if field in fields:
            raise ValueError(f"{field} is given twice")
        tokens.take(":", f"':' after {field}")
        fields[field] = _value(field, tokens.take(_VALUE, f"a value for {field}"))
        check_field(field, fields[field])
    return fields


def _value(field: str, token: str) -> Any:
    if token.startswith('"') != (field in _QUOTED):
        manner = "in" if field in _QUOTED else "without"
        raise ValueError(f'write the value of {field} {manner} straight double quotes (")')
    if field in _QUOTED:
        return token[1:-1]
    if re.fullmatch(r"-?[0-9]{1,18}", token):
        return int(token)
    if re.fullmatch(r"-?[0-9]*\.[0-9]+", token):
        return float(token)
    return {"true": True, "false": False}.get(token, token)
