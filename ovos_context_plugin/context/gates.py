"""Gates: what an intent requires of the context, and what rules it out."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ..caching import unlocked_property
from .entry import Entry
from .keys import legacy_key, stored_key

GateSpec = str | Mapping[str, Any]


class LiveContext:
    """The entries that one turn sees, oldest first."""

    def __init__(self, entries: Mapping[str, Entry], waiting: Collection[str] = ()) -> None:
        self.entries = entries
        self.waiting = waiting
        """The keys of the forms that wait quietly, since the talk has moved on."""

    @unlocked_property
    def folded(self) -> dict[str, str]:
        """Keys by their lower-case form, since Adapt compares keyword names without case."""
        return {key.lower(): key for key in self.entries}

    @unlocked_property
    def _positions(self) -> dict[str, int]:
        return {key: position for position, key in enumerate(self.entries)}

    def newest(self, keys: Iterable[str]) -> int:
        """How recent the newest of `keys` is; higher is newer."""
        return max(map(self._positions.__getitem__, keys), default=-1)

    def find(self, key: str) -> str | None:
        """The spelling under which `key` is live, if it is."""
        if key in self.entries:
            return key
        older = self.entries.get(legacy_key(key))
        return legacy_key(key) if older and older.route == "legacy" else None

    def keys_for(self, name: str, skill_id: str) -> list[str]:
        """The live keys that answer to a slot or keyword, private before shared."""
        private, older, shared = map(self.folded.get, slot_keys(name, skill_id))
        if older and self.entries[older].route == "shared":
            older = None
        return [key for key in (private, older, shared) if key]

    def value_key(self, name: str, skill_id: str) -> str | None:
        """The key whose value would fill the slot `name`. A flag fills nothing."""
        keys = self.keys_for(name, skill_id)
        return next((key for key in keys if self.entries[key].value is not None), None)

    def value_keys(self, names: Iterable[str], skill_id: str) -> dict[str, str]:
        """For each of `names` that has a live value, the key that holds it."""
        return {name: key for name in names if (key := self.value_key(name, skill_id))}


def slot_keys(name: str, skill_id: str) -> tuple[str, str, str]:
    """The lower-case keys that could answer to a slot or keyword, private before shared."""
    private = f"{skill_id}:{name}"
    return private.lower(), legacy_key(private).lower(), name.lower()


@dataclass(frozen=True, slots=True)
class Gate:
    """Holds while `key` is live and, if `values` are given, has one of them."""

    key: str
    values: tuple[str, ...] = ()

    @classmethod
    def parse(cls, spec: object, skill_id: str) -> "Gate":
        """Read one gate as an author wrote it."""
        if isinstance(spec, str):
            spec = {"key": spec}
        if not isinstance(spec, Mapping):
            raise TypeError(f"a gate must be a string or a dict, not {spec!r:.40}")
        if "key" not in spec or set(spec) - {"key", "scope", "value"}:
            raise ValueError(f"gate {spec!r:.80} needs a 'key', and may add 'scope' and 'value'")
        key = stored_key(spec["key"], spec.get("scope", "private"), skill_id)
        if "value" not in spec:
            return cls(key)
        values = spec["value"] if isinstance(spec["value"], list | tuple) else [spec["value"]]
        if not values or not all(isinstance(value, str) for value in values):
            raise TypeError(f"the value of gate {spec['key']!r} must be one or more strings")
        return cls(key, tuple(values))

    def holds(self, context: LiveContext) -> bool:
        """Whether `context` has what the gate asks for."""
        key = context.find(self.key)
        if key is None or not self.values:
            return key is not None
        # Values are mostly heard, and only some engines and recognisers keep capitals.
        value = context.entries[key].value
        return isinstance(value, str) and value.casefold() in map(str.casefold, self.values)

    def __str__(self) -> str:
        return f"{self.key} = {' or '.join(self.values)}" if self.values else self.key


@dataclass(frozen=True, slots=True)
class Gates:
    """All that one intent requires and excludes. With neither it is false."""

    requires: tuple[Gate, ...] = ()
    excludes: tuple[Gate, ...] = ()

    @classmethod
    def parse(cls, requires: object, excludes: object, skill_id: str) -> "Gates":
        """Read ``requires_context`` and ``excludes_context``; raise if they cannot both hold."""
        gates = cls(
            _parse_list("requires_context", requires, skill_id),
            _parse_list("excludes_context", excludes, skill_id),
        )
        for excluded in gates.excludes:
            if any(_rules_out(excluded, required) for required in gates.requires):
                raise ValueError(
                    f"{excluded.key!r} is in both requires_context and excludes_context"
                )
        return gates

    def why_closed(self, context: LiveContext) -> str | None:
        """The reason that these gates are closed, or None if they are open."""
        for gate in self.requires:
            if not gate.holds(context):
                return f"requires {gate}"
        for gate in self.excludes:
            if gate.holds(context):
                return f"excluded by {gate}"
        return None

    def __bool__(self) -> bool:
        return bool(self.requires or self.excludes)


def _parse_list(label: str, specs: object, skill_id: str) -> tuple[Gate, ...]:
    if specs is None:
        return ()
    if not isinstance(specs, list | tuple):
        raise TypeError(f"{label} must be a list, not {specs!r:.40}")
    return tuple(Gate.parse(spec, skill_id) for spec in specs)


def _rules_out(excluded: Gate, required: Gate) -> bool:
    """One key may be in both lists only to say "set, but not to this value"."""
    if excluded.key != required.key:
        return False
    return not excluded.values or not set(required.values).isdisjoint(excluded.values)
