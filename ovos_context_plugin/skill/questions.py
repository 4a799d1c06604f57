"""A question that a skill's code asks: a form of one slot, which knows where its answer goes."""

import hmac
import secrets
from collections.abc import Iterator, Mapping
from inspect import getattr_static, signature
from pathlib import Path
from threading import Lock
from typing import Any

from ..caching import unlocked_property
from ..forms.form import Asked, Form
from ..forms.lists import ANSWER, NO_VALUES, SHELF, list_text
from ..forms.state import from_json, to_json
from ..ovos.adapter import Skill
from ..reading.slots import TYPES
from .declaring import RESERVED
from .decorators import Handler, listed_type
from .room import Room
from .slot_code import call_with_slots

MAX_KEPT_LENGTH = 64 * 1024
_LONGEST_REQUEST = 200
_KEY_LOCK = Lock()


class Questions:
    """One skill's."""

    def __init__(self, skill: Skill) -> None:
        self._skill = skill

    def form_for(
        self,
        room: Room,
        dialog: str,
        then: Handler,
        kind: str | None,
        values: Any,
        keep: Mapping[str, Any] | None,
    ) -> Form:
        """Check the arguments of ``ask_user``. The question's text is still to be rendered."""
        if not isinstance(dialog, str) or not dialog.strip():
            raise TypeError(f"ask_user needs the name of a .dialog file, not {dialog!r:.40}")
        if kind not in (None, *TYPES):
            raise ValueError(f"ask_user has type {kind!r}: use {', '.join(TYPES)}")
        name, kept, lists = self._name_of(then), _checked(keep), {}
        if callable(values):
            values = call_with_slots(values, room, {})
        if values is not None:
            values = list(values) if isinstance(values, Iterator) else values
            kind = listed_type(kind, values)
            if (text := list_text(values, kind)) == NO_VALUES:
                raise ValueError("ask_user has no values to offer")
            lists[ANSWER] = SHELF.put(text, room.lang).ref
        request = str(room.message.data.get("utterance") or "")[:_LONGEST_REQUEST]
        asked = Asked(dialog, "", name, self._seal(name, kept), kept, kind, request)
        return Form(lists=lists, asked=asked)

    def handler_of(self, asked: Asked) -> Handler | None:
        """None unless this skill asked the question as it now stands."""
        seal = self._seal(asked.then, asked.keep)
        is_ours = hmac.compare_digest(seal.encode(), asked.seal.encode(errors="replace"))
        return getattr(self._skill, asked.then, None) if is_ours else None

    def _name_of(self, then: Any) -> str:
        """The name that the skill has it under, which a decorator or a private name may hide."""
        skill, function = self._skill, getattr(then, "__func__", None)
        if getattr(then, "__self__", None) is skill:
            for name in (then.__name__, *dir(type(skill))):
                if getattr_static(skill, name, None) in (function, then):
                    _check_parameters(then)
                    return str(name)
        raise TypeError(f"then must be a method of the skill, such as self.play, not {then!r:.60}")

    def _seal(self, then: str, keep: Mapping[str, Any]) -> str:
        text = to_json([then, keep], sort_keys=True)
        return hmac.new(self._key, text.encode(errors="replace"), "sha256").hexdigest()[:32]

    @unlocked_property
    def _key(self) -> bytes:
        """It is on disk, so that a question outlasts a restart of its skill."""
        with _KEY_LOCK:  # ovos-workshop makes the folder on first use, and not safely for threads
            path = Path(self._skill.file_system.path, "questions.key")
            path.touch(0o600)
            if not path.stat().st_size:
                path.write_bytes(secrets.token_bytes(32))
            return path.read_bytes()


def _check_parameters(then: Handler) -> None:
    try:
        if (parameters := signature(then)).parameters:
            parameters.bind("message")
    except TypeError:
        raise TypeError(f"then={then.__name__} must take only a message") from None


def _checked(keep: Mapping[str, Any] | None) -> dict[str, Any]:
    """As the method will get it."""
    if not isinstance(keep, Mapping | None) or not all(isinstance(key, str) for key in keep or ()):
        raise TypeError(f"keep must be a dict with texts for keys, not {keep!r:.40}")
    if taken := [name for name in (ANSWER, *RESERVED) if name in (keep or ())]:
        raise ValueError(f"keep cannot hold {taken[0]!r}, which message.data has already")
    try:
        text = to_json(dict(keep or {}))
    except TypeError as error:
        raise TypeError(str(error).replace("a slot", "keep")) from None
    if len(text) > MAX_KEPT_LENGTH:
        raise ValueError(f"keep may hold at most {MAX_KEPT_LENGTH:,} characters of JSON")
    kept: dict[str, Any] = from_json(text)
    return kept
