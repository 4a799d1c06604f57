"""All of a skill's Python files: their constants and functions, and what calls what."""

import ast
import os
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from .code import FUNCTIONS, Code, Module, Namespace

_OTHER_FOLDERS = {"test", "tests", "build", "dist", "venv", "site-packages", "node_modules"}
_KNOWN_BASES = ("ovos_workshop.", "ovos_context_plugin.")


@dataclass(frozen=True)
class Function:
    """A function or method, which can be read afresh for each caller."""

    node: ast.FunctionDef | ast.AsyncFunctionDef
    home: Namespace
    """Where it is defined, which is where its decorators run."""
    closure: Namespace

    @property
    def decorators(self) -> list[Code]:
        """Read in `home`, so that a method's can use its class's constants."""
        return Code(self.node, self.home).decorators

    def body(self, arguments: Mapping[str, Code] | None = None) -> Code:
        """Its code, with `arguments` as the values of its parameters."""
        namespace = Namespace(self.node.name, self.home.module, self.closure)
        return _bind(Code(self.node, namespace), arguments or {})

    def arguments(self, call: Code) -> dict[str, Code]:
        """What `call` passes, by the name of the parameter."""
        names = [each.arg for each in (*self.node.args.posonlyargs, *self.node.args.args)]
        if names[:1] in (["self"], ["cls"]):
            # In Base.method(self, ...) the positions are off by one.
            if call.argument(0).name == "self":
                return {}
            del names[0]
        given = {name: call.argument(at, name, default=...) for at, name in enumerate(names)}
        return {name: code for name, code in given.items() if code.literal is not ...}


class Program:
    """A skill's source, parsed but never run. Tests and virtual environments are left out."""

    def __init__(self, folder: Path) -> None:
        """Raises SyntaxError if a file is not Python."""
        self.modules: list[Code] = []
        self.classes: list[Code] = []
        self.functions: dict[str, list[Function]] = {}
        self.methods: dict[str, list[Function]] = {}
        """The functions that stand in a class."""
        self._namespaces: dict[str, list[Namespace]] = {}
        self.assigned_attributes: set[str] = set()
        for path in _python_files(folder):
            self._add_module(path)

    @cached_property
    def has_mixin(self) -> bool:
        """Whether any class names ``ContextMixin`` as a base."""
        return any(base.name == "ContextMixin" for each in self.classes for base in each.bases)

    @cached_property
    def inherits_unread_code(self) -> bool:
        """Whether the skill has a base from a package other than its own, OVOS's and this one."""
        pending = [base for each in self.skill_classes for base in each.bases]
        seen = set[ast.AST]()
        while pending:
            base = pending.pop()
            own = [each for each in self.classes if each.namespace.name == base.name]
            if not own and not base.origin.startswith(_KNOWN_BASES):
                return True
            pending += [parent for each in own if each.node not in seen for parent in each.bases]
            seen.update(each.node for each in own)
        return False

    @property
    def skill_classes(self) -> list[Code]:
        """Those with a base such as ``OVOSSkill``."""
        return [
            each
            for each in self.classes
            if any(base.name.endswith(("Skill", "Application")) for base in each.bases)
        ]

    def defines(self, name: str) -> bool:
        """Whether `name` is one of the skill's modules or classes."""
        return name in self._namespaces

    def reach(self, start: Code) -> list[Code]:
        """All the code that running `start` may run, with helpers read where they are called."""
        return list(self._reach(start, (start.node,), set()))

    def calls(self) -> list[Code]:
        """Every call. A function that is only ever called is read with its callers' arguments."""
        functions = [each for group in self.functions.values() for each in group]
        bodies = [*self.modules, *self.classes, *(each.body() for each in functions)]
        helpers = self._only_called([code for body in bodies for code in body.walk()])
        found: list[Code] = []
        reached: set[ast.AST] = set()
        seen: set[object] = set()
        for body in sorted(bodies, key=lambda each: each.node in helpers):
            if body.node not in helpers or body.node not in reached:
                codes = list(self._reach(body, (body.node,), seen))
                found += (code for code in codes if isinstance(code.node, ast.Call))
                reached.update(code.node for code in codes)
        return found

    def _reach(self, start: Code, stack: tuple[ast.AST, ...], seen: set[object]) -> Iterator[Code]:
        for code in start.walk():
            yield code
            for function in self._callees(code):
                arguments = function.arguments(code)
                known = ((each.string, each.resolved.origin) for each in arguments.values())
                visit = (code.node, function.node, *known)
                if function.node not in stack and visit not in seen:
                    seen.add(visit)
                    yield from function.decorators
                    yield from self._reach(function.body(arguments), (*stack, function.node), seen)

    def _callees(self, code: Code) -> list[Function]:
        if not isinstance(code.node, ast.Call):
            return []
        is_ours = code.owner in ("", "super", "skill") or self.defines(code.owner)
        return self.functions.get(code.name, []) if is_ours else []

    def _only_called(self, codes: list[Code]) -> set[ast.AST]:
        calls = Counter(code.name for code in codes if self._callees(code))
        uses = Counter(
            code.name for code in codes if isinstance(code.node, ast.Name | ast.Attribute)
        )
        names = (name for name in calls if calls[name] == uses[name])
        return {each.node for name in names for each in self.functions[name]}

    def _add_module(self, path: Path) -> None:
        tree = _parse(path)
        name = path.resolve().parent.name if path.stem == "__init__" else path.stem
        module = Module(path, dict(_imports(tree)), self._find_constant)
        code = _bind(Code(tree, Namespace(name, module)), {})
        for node in ast.walk(tree):
            if isinstance(node, ast.Global):
                code.namespace.values.update(dict.fromkeys(node.names))
            elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                self.assigned_attributes.add(node.attr)
        self.modules.append(code)
        self._namespaces.setdefault(name, []).append(code.namespace)
        self._add_definitions(code, code.namespace)

    def _add_definitions(self, body: Code, closure: Namespace) -> None:
        for node in body.definitions():
            if isinstance(node, FUNCTIONS):
                function = Function(node, body.namespace, closure)
                self.functions.setdefault(node.name, []).append(function)
                if isinstance(body.node, ast.ClassDef):
                    self.methods.setdefault(node.name, []).append(function)
                inner = function.body()
                self._add_definitions(inner, inner.namespace)
            elif isinstance(node, ast.ClassDef):
                inner = _bind(Code(node, Namespace(node.name, closure.module, closure)), {})
                self.classes.append(inner)
                for owner in node.name, "self", "cls":
                    self._namespaces.setdefault(owner, []).append(inner.namespace)
                self._add_definitions(inner, closure)

    def _find_constant(self, owner: str, name: str) -> Code | None:
        namespaces = self._namespaces.get(owner, ())
        found = [namespace.values[name] for namespace in namespaces if name in namespace.values]
        is_constant = len(found) == 1 and name not in self.assigned_attributes
        return found[0] if is_constant else None


def _bind(body: Code, arguments: Mapping[str, Code]) -> Code:
    """Give the namespace of `body` the value of each name that is bound only once."""
    values = dict(arguments)
    bindings: Counter[str] = Counter()
    for code in body.walk():
        match code.node:
            case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
                bindings[name] += 1
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                values[name] = code.at(value)
            case ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value):
                values[name] = code.at(value)
    for name, count in bindings.items():
        body.namespace.values[name] = values.get(name) if count == 1 else None
    return body


def _imports(tree: ast.AST) -> Iterator[tuple[str, str]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            for alias in node.names:
                yield alias.asname or alias.name, f"{node.module or ''}.{alias.name}"
        elif isinstance(node, ast.Import):
            yield from ((alias.asname, alias.name) for alias in node.names if alias.asname)


def _parse(path: Path) -> ast.Module:
    try:
        return ast.parse(path.read_bytes(), path)
    except (SyntaxError, ValueError) as error:
        reason, line = getattr(error, "msg", str(error)), getattr(error, "lineno", None)
        raise SyntaxError(reason, (str(path), line or 1, None, None)) from None


def _python_files(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if _is_source(Path(parent, name)))
        for name in sorted(names):
            if name.endswith(".py") and not name.startswith((".", "test_", "conftest.")):
                yield Path(parent, name)


def _is_source(folder: Path) -> bool:
    is_other = folder.name in _OTHER_FOLDERS or folder.name.startswith(".")
    return not is_other and not (folder / "pyvenv.cfg").exists()
