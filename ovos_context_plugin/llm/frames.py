"""Frames: how a language model is asked."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any

from langcodes import tag_is_valid
from ovos_utils.log import LOG

from .clock import zone_named

MEMORIES = ("ephemeral", "none", "session", "persistent")
DEPTHS = ("shallow", "standard", "deep", "exhaustive")
MAX_NAME_LENGTH = 200


@dataclass(frozen=True)
class Frame:
    """What a model remembers, and how it answers. A field left at None is not sent."""

    name: str
    _: KW_ONLY
    memory: str | None = None
    language: str | None = None
    depth: str | None = None
    max_tokens: int | None = None
    temperature: float | None = None
    cite_sources: bool = False
    now: str | None = None

    def __post_init__(self) -> None:
        name = self.name
        if not (isinstance(name, str) and name.isprintable() and 0 < len(name) <= MAX_NAME_LENGTH):
            raise ValueError(f"a frame's name must be 1 to {MAX_NAME_LENGTH} printable characters")
        _check_fields(name, {field: getattr(self, field) for field in FIELDS})
        if self.temperature is not None and self.temperature > 1:
            LOG.warning(f"Frame {name!r}: a temperature over 1 makes answers erratic")

    @staticmethod
    def parse(text: str) -> "dict[str, Frame]":
        """The frames that `text` declares as ``context Name { ... }``, by name."""
        from .frame_text import parse_frames  # noqa: PLC0415 - it imports this module

        return parse_frames(text)


def frame_for(within: object, setting: object) -> Frame:
    """`within` is a frame, None, or a name that the setting ``frames`` declares."""
    if within is None or isinstance(within, Frame):
        return within or Frame("default")
    if not isinstance(within, str):
        raise TypeError(f"within must be a Frame or a frame's name, not {type(within).__name__}")
    declared = Frame.parse(setting) if isinstance(setting, str) else setting
    found = declared.get(within) if isinstance(declared, Mapping) else None
    if isinstance(found, Frame):
        return found
    if not isinstance(found, Mapping):
        raise ValueError(f"the setting 'frames' declares no frame {within!r:.80}")
    _check_fields(within, found)
    return Frame(within, **found)


def check_field(field: str, value: object) -> None:
    if field not in FIELDS:
        raise ValueError(f"unknown field {field!r:.60}: use {', '.join(FIELDS)}")
    is_valid, wanted = FIELDS[field]
    if value is not None and not is_valid(value):
        raise ValueError(f"{field} must be {wanted}, not {value!r:.60}")


def _check_fields(name: str, values: Mapping[str, object]) -> None:
    try:
        for field, value in values.items():
            check_field(field, value)
    except ValueError as error:
        raise ValueError(f"frame {name!r}: {error}") from None


_Rule = tuple[Callable[[Any], object], str]


def _one_of(choices: Collection[str]) -> _Rule:
    return choices.__contains__, f"one of {', '.join(choices)}"


def _is_language(tag: object) -> bool:
    # langcodes would also take a POSIX locale's underscore.
    return isinstance(tag, str) and len(tag) < 100 and "_" not in tag and tag_is_valid(tag)


FIELDS: dict[str, _Rule] = {
    "memory": _one_of(MEMORIES),
    "language": (_is_language, "a BCP 47 tag such as 'pt-PT'"),
    "depth": _one_of(DEPTHS),
    "max_tokens": (lambda n: type(n) is int and n >= 0, "a whole number, 0 or more"),
    "temperature": (lambda n: type(n) in (int, float) and 0 <= n <= 2, "a number from 0 to 2"),
    "cite_sources": (lambda flag: isinstance(flag, bool), "true or false"),
    "now": (zone_named, "an IANA time zone"),
}
