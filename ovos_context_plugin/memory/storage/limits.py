"""What may be stored, and how much of it."""

import json

MAX_VALUE_BYTES = 256 * 1024
MAX_VALUE_DEPTH = 32
MAX_NAME_LENGTH = 256
MAX_VALUES = 1024
MAX_LINES = 1000
MAX_LINE_LENGTH = 10_000


def check_text(label: str, text: object, limit: int) -> None:
    if not isinstance(text, str):
        raise TypeError(f"{label} must be text, not {type(text).__name__}")
    if len(text) > limit:
        raise ValueError(f"{label} of {len(text):,} characters is over the limit of {limit:,}")


def checked_name(name: str) -> str:
    check_text("a name", name, MAX_NAME_LENGTH)
    if not name.encode():  # also refuses a lone surrogate
        raise ValueError("a name cannot be empty")
    return name


def to_json(value: object) -> str:
    """`value` as JSON, provided that it reads back as it is."""
    _check_shape(value, MAX_VALUE_DEPTH)
    text = json.dumps(value, allow_nan=False, ensure_ascii=False, separators=(",", ":"))
    if (size := len(text.encode())) > MAX_VALUE_BYTES:
        raise ValueError(f"a value of {size:,} bytes is over the limit of {MAX_VALUE_BYTES:,}")
    return text


def _check_shape(value: object, depth_left: int) -> None:
    if depth_left < 0:
        raise ValueError(f"a value is nested over the limit of {MAX_VALUE_DEPTH} levels")
    if isinstance(value, dict):
        if not all(isinstance(key, str) for key in value):
            raise TypeError("the keys of a stored dict must be text")
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            _check_shape(item, depth_left - 1)
    elif not isinstance(value, str | int | float | None):
        raise TypeError(f"only JSON values can be stored, not {type(value).__name__}")
