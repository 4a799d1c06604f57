"""Find what a server says went wrong, and make it fit for a log."""

import json
import re
from collections.abc import Iterator
from urllib.parse import unquote, unquote_plus, urlsplit

from ..transport import Response, ServiceError

_MAX_LENGTH = 300
_TOKEN_LENGTH = 16
"""A part of a URL's path that is this long may be a token."""


def complaint_in(response: Response) -> str:
    """The server's words as they came, secrets and all. Empty if it made no complaint."""
    try:
        body = response.json()
    except ServiceError:
        text = "" if response.is_ok else response.content.decode(errors="replace")
        is_web_page = text.lstrip().startswith("<")
        return "" if is_web_page else text
    match body:
        case {"error": error} | {"choices": [{"error": error}]} if error:
            return _message_in(error)
    return "" if response.is_ok or not body else _message_in(body)


def _message_in(error: object) -> str:
    match error:
        case str(text) | {"message": str(text)} | {"detail": str(text)}:
            return text
    return json.dumps(error, ensure_ascii=False)


def quoted(text: str, url: str, key: str | None) -> str:
    """One short, printable line, without any word that shows the key or the URL's secrets."""
    pieces = [piece for secret in _secrets(url, key) for piece in secret.split()]
    # A gateway can also echo a key of its own, of which only the mask is known.
    telltale = re.compile("|".join([r"\*\*\*", *map(_traces_of, pieces)]))
    words = ["".join(filter(str.isprintable, word)) for word in text.split()[:_MAX_LENGTH]]
    line = " ".join("[hidden]" if telltale.search(unquote(word)) else word for word in words)
    return line if len(line) <= _MAX_LENGTH else line[: _MAX_LENGTH - 3] + "..."


def _secrets(url: str, key: str | None) -> Iterator[str]:
    parts = urlsplit(url)
    path = unquote(parts.path).rstrip("/")
    yield from (unquote(key or ""), path)
    yield from (part for part in path.split("/") if len(part) >= _TOKEN_LENGTH)
    for pair in parts.query.split("&"):
        value = pair.split("=", 1)[-1]
        yield from (unquote(value), unquote_plus(value))


def _traces_of(secret: str) -> str:
    """Servers echo a key whole, or only its start, or its last four characters behind a mask."""
    end = rf"(?<!\w){re.escape(secret[-4:])}(?!\w)"
    return f"{re.escape(secret[:6])}|{end}" if len(secret) > 4 else end
