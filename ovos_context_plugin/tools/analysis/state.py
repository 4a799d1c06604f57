"""Attributes of ``self`` that carry something from one turn to another."""

import ast
from collections.abc import Collection, Iterator

from .code import Code
from .outline import Mention

_MUTATORS = ("append", "add", "extend", "update")


def kept_on_self(handlers: list[list[Code]], assigned: Collection[str]) -> Iterator[Mention]:
    """What a handler counts up, or stores for a handler that only reads it.

    Only `assigned` attributes count, which leaves out OVOS's own ``settings`` and ``gui``.
    """
    stores = [dict(_stores(handler)) for handler in handlers]
    carried = {name for handler in handlers for name in _counters(handler)}
    for handler, stored in zip(handlers, stores, strict=True):
        carried |= {name for code in handler if (name := _on_self(code.node))} - set(stored)
    first = {name: code for stored in reversed(stores) for name, code in stored.items()}
    for name, code in first.items():
        if name in carried and name in assigned:
            yield Mention(name, code.place)


def _stores(handler: list[Code]) -> Iterator[tuple[str, Code]]:
    for code in handler:
        if name := _on_self(_changed_by(code.node)):
            yield name, code


def _changed_by(node: ast.AST) -> ast.AST | None:
    match node:
        case ast.Attribute(ctx=ast.Store()):
            return node
        # A computed index may well be the session's id.
        case ast.Subscript(value=owner, slice=ast.Constant(), ctx=ast.Store()):
            return owner
        case ast.Call(func=ast.Attribute(value=owner, attr=method)) if method in _MUTATORS:
            return owner
    return None


def _counters(handler: list[Code]) -> set[str]:
    """What the handler adds to without ever starting it afresh."""
    nodes = [code.node for code in handler]
    added = {_on_self(node.target) for node in nodes if isinstance(node, ast.AugAssign)}
    reset = {_on_self(to) for node in nodes if isinstance(node, ast.Assign) for to in node.targets}
    return set(filter(None, added - reset))


def _on_self(node: ast.AST | None) -> str | None:
    match node:
        case ast.Attribute(value=ast.Name(id="self"), attr=name):
            return name
    return None
