"""The filters that a reference can chain. A missing value passes through them as missing."""

import base64
import hmac
import json
from collections.abc import Callable
from datetime import date, datetime
from functools import wraps
from typing import Any
from urllib.parse import quote

from jinja2 import pass_context

from ..language.speaking import spoken_moment, spoken_number

LOCALE = "$locale"
"""Where filters find the conversation's language and time. No reference can spell this."""

_Filter = Callable[..., Any]
_DIGESTS = ("sha1", "sha256", "sha384", "sha512")


def as_text(value: Any) -> str:
    """A value as it goes into a template: None is empty, a list has commas, a dict is JSON."""
    if value is None:
        return ""
    if isinstance(value, list):
        return ", ".join(as_text(each) for each in value if each is not None)
    if isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def _items(value: Any) -> list[Any]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def _field(item: Any, name: str) -> Any:
    """A plain item is its own "value"."""
    if isinstance(item, dict):
        return item.get(name)
    return item if name == "value" else None


def _on_text(change: _Filter) -> _Filter:
    return lambda value, *args: (
        None if value is None else change(as_text(value), *map(as_text, args))
    )


def _in_language(speak: _Filter) -> _Filter:
    @pass_context
    @wraps(speak)
    def filter_(context: Any, value: Any) -> Any:
        return None if value is None else speak(value, *context[LOCALE])

    return filter_


def _range(value: Any, start: int, length: int | None = None) -> list[Any]:
    return _items(value)[start:][:length]


def _select(value: Any, name: str) -> Any:
    if isinstance(value, list):
        return [_field(each, name) for each in value]
    return _field(value, name)


def _number(value: Any) -> float:
    try:
        number = float(value)
        return int(number) if number == int(number) else number
    except (OverflowError, TypeError, ValueError):
        raise ValueError("the value is not a number") from None


def _spoken_date(value: Any, lang: str, now: datetime) -> str:
    """Takes a date, its ISO form, or a Unix time."""
    try:
        if isinstance(value, str):
            value = date.fromisoformat(value[:10])
        elif not isinstance(value, date):
            value = datetime.fromtimestamp(value, now.tzinfo)
    except (OSError, OverflowError, TypeError, ValueError):
        raise ValueError("the value is not a date") from None
    return spoken_moment(value, lang, now)


def _hmac(value: Any, digest: str, key: Any, encoding: str = "hex") -> str:
    # No message here quotes an argument: one in the wrong place could be the key.
    if digest not in _DIGESTS or encoding not in ("hex", "base64"):
        raise ValueError(f"hmac takes one of {', '.join(_DIGESTS)}, a key, and hex or base64")
    if not as_text(key):
        raise ValueError("the key for hmac is not set")
    signature = hmac.digest(as_text(key).encode(), as_text(value).encode(), digest)
    return signature.hex() if encoding == "hex" else base64.b64encode(signature).decode()


FILTERS: dict[str, _Filter] = {
    "where": lambda value, name, wanted: [x for x in _items(value) if _field(x, name) == wanted],
    "count": lambda value: len(_items(value)),
    "first": lambda value: next(iter(_items(value)), None),
    "last": lambda value: next(reversed(_items(value)), None),
    "range": _range,
    "select": _select,
    "default": lambda value, fallback: fallback if value in (None, "", []) else value,
    "uppercase": _on_text(str.upper),
    "lowercase": _on_text(str.lower),
    "uppercase_first": _on_text(lambda text: text[:1].upper() + text[1:]),
    "uppercase_words": _on_text(
        lambda text: " ".join(w[:1].upper() + w[1:] for w in text.split(" "))
    ),
    "replace": _on_text(str.replace),
    "spoken_number": _in_language(lambda value, lang, _: spoken_number(_number(value), lang)),
    "spoken_ordinal": _in_language(
        lambda value, lang, _: spoken_number(_number(value), lang, ordinal=True)
    ),
    "spoken_date": _in_language(_spoken_date),
    "url_encode": _on_text(lambda text: quote(text, safe="")),
    "base64": _on_text(lambda text: base64.b64encode(text.encode()).decode()),
    "hmac": _hmac,
}
