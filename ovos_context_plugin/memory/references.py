"""References such as ``{user.name | uppercase_first}``, evaluated in Jinja's sandbox.

Only an author's text is ever parsed. A value is put in as it is, and never looked at again.
"""

import re
from collections.abc import Callable, Collection, Mapping, Set
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import Any

from jinja2 import TemplateError, nodes
from jinja2.sandbox import SandboxedEnvironment

from ..language.speaking import spoken_list, spoken_moment
from .filters import FILTERS, LOCALE, as_text

STORES = (
    *("user", "session", "global", "context", "conversation"),
    *("history", "message_history", "interpretation", "_intent"),
)
_WRITABLE = ("user", "session")
_MAX_LENGTH = 1000
QUOTED_LENGTH = 200

REFERENCE = re.compile(r"""\{(\{)?\s*([^\W\d](?:[^{}'"]|'[^']*'|"[^"]*")*)\}(?(1)\})""")
FIELD = re.compile(rf"{REFERENCE.pattern}|\{{((?:[^{{}}]|\{{\w+\}})+)\}}")
"""In a dialog: a reference, or anything else that ``str.format`` takes, such as ``{2nd}``."""
_PLACEHOLDER = re.compile(r"([^.\[!:|]+)(?:[.\[!:][^|]*)?")
_ODD_NAME = re.compile(r"\w+(?:[- ]\w+)+|\d\w*")
_ALLOWED = (
    *(nodes.Name, nodes.Getattr, nodes.Getitem, nodes.Filter),
    *(nodes.Const, nodes.Neg, nodes.Keyword),
)

Lookup = Callable[[str], Any]
"""A store: gives the value of a name, or None."""


@dataclass(frozen=True)
class Scope:
    """All that a reference can read: the stores by name, and the language and time to speak in."""

    stores: Mapping[str, Lookup]
    lang: str
    now: datetime
    data: Mapping[str, Any] = field(default_factory=dict)
    """OVOS's own placeholders, which come before any store."""


@dataclass(frozen=True)
class _Store:
    get: Lookup


class _Sandbox(SandboxedEnvironment):
    """Looks only into stores, dicts and lists; what is missing is None all the way down."""

    def getitem(self, obj: Any, argument: Any) -> Any:
        if isinstance(obj, _Store | Mapping):
            return obj.get(argument)
        if isinstance(obj, list) and isinstance(argument, int) and -len(obj) <= argument < len(obj):
            return obj[argument]
        return None

    def getattr(self, obj: Any, attribute: str) -> Any:
        return self.getitem(obj, attribute)


_SANDBOX = _Sandbox(optimized=False)
_SANDBOX.filters = dict(FILTERS)


@dataclass(frozen=True)
class Reference:
    """What stands between a pair of braces, parsed and compiled."""

    source: str
    names: frozenset[str]
    stores: frozenset[str]
    """The names that a dot follows."""
    run: Callable[..., Any]

    def check(self, known: Collection[str] = STORES) -> None:
        """Raise ValueError if it names a store that is not `known`."""
        for name in self.stores.difference(known):
            raise ValueError(f"unknown store {name!r} in {self.source!r}: use {', '.join(STORES)}")

    def evaluate(self, scope: Scope) -> Any:
        """Its value, or None if unset. A name without a store is one of the user's attributes."""
        self.check({*scope.stores, *scope.data})
        values = {name: self._root(name, scope) for name in self.names}
        try:
            return self.run({**values, LOCALE: (scope.lang, scope.now)})
        except (TemplateError, TypeError, ValueError) as error:
            raise ValueError(f"in {self.source!r}: {error}") from None

    def _root(self, name: str, scope: Scope) -> Any:
        if name in scope.data:
            return scope.data[name]
        return _Store(scope.stores[name]) if name in self.stores else scope.stores["user"](name)


@lru_cache(maxsize=1024)
def reference(source: str) -> Reference:
    """Parse what stands between the braces."""
    if len(source) > _MAX_LENGTH:
        raise ValueError(f"a reference must be at most {_MAX_LENGTH:,} characters long")
    try:
        (output,) = _SANDBOX.parse(f"{{{{ {source} }}}}").body
        parts = list(output.find_all(nodes.Node))
        for part in parts:
            if isinstance(part, nodes.Filter) and part.name not in FILTERS:
                raise ValueError(f"unknown filter {part.name!r}: use {', '.join(FILTERS)}")
            if not isinstance(part, _ALLOWED):
                raise ValueError("only attributes, filters and constants may be used")
        run = _SANDBOX.compile_expression(source)
    except (RecursionError, SyntaxError, TemplateError):  # their words would quote a literal key
        raise ValueError(f"bad reference {source!r:.{QUOTED_LENGTH}}: it does not parse") from None
    except ValueError as error:
        raise ValueError(f"bad reference {source!r:.{QUOTED_LENGTH}}: {error}") from None
    names = {part.name for part in parts if isinstance(part, nodes.Name)}
    owners = (part.node for part in parts if isinstance(part, nodes.Getattr))
    stores = {owner.name for owner in owners if isinstance(owner, nodes.Name)}
    return Reference(source, frozenset(names), frozenset(stores), run)


def render(text: str, scope: Scope, escape: Callable[[str], str] = str) -> str:
    """`text` with each reference replaced by its value."""
    return REFERENCE.sub(lambda found: escape(text_of(source_of(found), scope)), text)


def source_of(found: re.Match[str]) -> str:
    """What stands between the braces of a `REFERENCE` or a `FIELD`."""
    return (found[2] or found[3]).strip()


def data_name(source: str) -> str | None:
    """The name that `source` would look up as one of OVOS's own placeholders: ``degrees:.1f``."""
    placeholder = _PLACEHOLDER.fullmatch(source)
    return placeholder[1] if placeholder else None


def text_of(source: str, scope: Scope, *, is_spoken: bool = False) -> str:
    """The value of a reference or of one of OVOS's own placeholders. Spoken, a list has "and"."""
    name = data_name(source)
    if name is None or name not in scope.data:
        # No attribute can be called "first-name", so that is a placeholder with no value.
        value = None if _ODD_NAME.fullmatch(source) else reference(source).evaluate(scope)
    elif (value := scope.data[name]) is not None and source != name:
        return f"{{{source}}}".format_map(scope.data)
    if isinstance(value, date | time | timedelta):
        return spoken_moment(value, scope.lang, scope.now)
    if is_spoken and isinstance(value, list | tuple | Set):
        items = [as_text(each) if isinstance(each, dict) else each for each in value]
        return spoken_list(items, "and", scope.lang, scope.now)
    return as_text(value)


def target(name: object) -> tuple[str, str]:
    """The store and the attribute that `name` would write to."""
    if not isinstance(name, str):
        raise TypeError(f"an attribute's name must be a string, not {type(name).__name__}")
    store, _, attribute = name.rpartition(".")
    if store and store not in STORES:
        raise ValueError(f"unknown store {store!r:.80}: write to {' or '.join(_WRITABLE)}")
    if store and store not in _WRITABLE:
        advice = "use set_context" if store == "context" else f"write to {' or '.join(_WRITABLE)}"
        raise ValueError(f"the store {store!r} is read-only: {advice}")
    if not attribute.isidentifier():
        raise ValueError(f"{attribute!r:.80} cannot name an attribute: use letters, digits and _")
    return store or "user", attribute
