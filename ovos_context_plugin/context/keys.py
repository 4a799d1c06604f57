"""How context keys are spelled: ``skill_id:name`` when private, bare when shared."""

from functools import lru_cache
from sys import intern
from typing import Literal

Visibility = Literal["private", "shared"]
"""Who may read a key; authors pass it as ``scope``."""

MAX_NAME_LENGTH = 256


def check_name(name: object) -> str:
    """Return `name` if it can name a context entry; raise otherwise."""
    if not isinstance(name, str):
        raise TypeError(f"a context key must be a string, not {type(name).__name__}")
    if not name.strip():
        raise ValueError("a context key must not be empty")
    if len(name) > MAX_NAME_LENGTH:
        raise ValueError(f"a context key must be at most {MAX_NAME_LENGTH} characters long")
    if ":" in name:
        raise ValueError(f"context key {name!r} must not hold a colon")
    return name


def check_key(key: object) -> str:
    """Return `key` if it is a well-formed stored key, private or shared; raise otherwise."""
    for part in key.split(":", 1) if isinstance(key, str) else [key]:
        check_name(part)
    return intern(str(key))  # every conversation has the same few


def stored_key(name: object, scope: object, skill_id: str) -> str:
    """The key under which `skill_id` keeps `name`."""
    if scope not in ("private", "shared"):
        raise ValueError(f"unknown scope {scope!r}: use 'private' or 'shared'")
    return f"{skill_id}:{check_name(name)}" if scope == "private" else check_name(name)


def name_of(key: str) -> str:
    """A key without its skill's id."""
    return key.rpartition(":")[2]


@lru_cache(maxsize=4096)
def legacy_prefix(skill_id: str) -> str:
    """What OVOS puts before a skill's keywords. Two skills can share it: ``a.b`` and ``a_b``."""
    return "".join(char if char.isalnum() else "_" for char in skill_id)


@lru_cache(maxsize=4096)
def legacy_key(key: str) -> str:
    """Adapt's older spelling of a private key. A shared key has only one spelling."""
    skill_id, _, name = key.rpartition(":")
    return intern(legacy_prefix(skill_id) + name)


def as_flag(key: str, value: object) -> object:
    """None for each way in which stock OVOS spells "no value": empty, or the key's own name."""
    return None if value is None or value in ("", name_of(key), legacy_key(key)) else value
