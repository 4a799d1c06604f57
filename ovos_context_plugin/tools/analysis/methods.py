"""Whether an argument such as ``then=self.play`` is a method of the skill."""

import ast

from .code import COMPUTED, Code
from .outline import hint
from .program import Function, Program

_UNBOUND = ("staticmethod", "classmethod")


def method_name(argument: Code, program: Program) -> str | None:
    """The name of the method that `argument` refers to, if the source defines it."""
    code = argument.resolved
    is_method = isinstance(code.node, ast.Attribute) and code.name in program.methods
    return code.name if is_method and not why_no_method(code, program) else None


def why_no_method(argument: Code, program: Program) -> str | None:
    """None for a method, and for all that could turn out to be one when the skill runs."""
    code = argument.resolved
    if code.literal is not COMPUTED:
        return f"{code.literal!r:.40} is a value"
    if any(code.namespace is each.namespace for each in program.classes):
        return None  # an alias in the class's body
    match code.node:
        case ast.Lambda():
            return "this is a lambda"
        case ast.Call() if code.origin == "functools.partial":
            return "this is a partial"
        case ast.Call(func=callee) if methods := program.methods.get(code.name):
            if code.owner == "self" and not any(map(_returns_something, methods)):
                return f"this calls {ast.unparse(callee)}, so leave out the brackets"
        case ast.Attribute(value=ast.Name(id="self")) if code.is_on_skill:
            return _why_not_on_skill(code.name, program)
        case ast.Attribute(value=ast.Attribute(value=ast.Name(id="self"))) if not code.is_on_skill:
            return f"{ast.unparse(code.node)} belongs to another object"
        case ast.Name(id=name) if code.namespace.binds(name):
            return None
        case ast.Name() | ast.Attribute() if code.name in program.functions:
            if isinstance(code.node, ast.Name) or program.defines(code.owner):
                return f"{ast.unparse(code.node)} is a plain function"
    return None


def _why_not_on_skill(name: str, program: Program) -> str | None:
    if name in program.methods:
        decorators = (each.name for method in program.methods[name] for each in method.decorators)
        return next((f"{name} is a {each}" for each in decorators if each in _UNBOUND), None)
    is_alias = any(name in each.namespace.values for each in program.classes)
    if is_alias or name in program.assigned_attributes or program.inherits_unread_code:
        return None
    return f"it has none named {name!r}{hint(name, program.methods)}"


def _returns_something(function: Function) -> bool:
    nodes = (code.node for code in function.body().walk())
    return any(isinstance(node, ast.Return) and node.value for node in nodes)
