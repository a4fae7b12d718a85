"""What the variables of one scope stand for, as its code is read from top to bottom."""

import ast
import builtins
from typing import Container, Dict, List, Optional, Set, Tuple

from .source import LIBRARY_OBJECT, UNKNOWN, Context, Source

Paths = Tuple[str, ...]

IMPORT_FUNCTIONS = ("importlib.import_module", "builtins.__import__")
NOT_KNOWN: Paths = (UNKNOWN,)
STRING_NODE = type(ast.parse("''", mode="eval").body)  # It became Constant in Python 3.8.


class Namespace:
    def __init__(
        self, source: Source, libraries: Container[str], outer: Optional["Namespace"] = None
    ) -> None:
        self._source = source
        self._libraries = libraries
        self.outer = outer
        self.variables: Dict[str, Paths] = source.globals if outer is None else {}
        self.declared_global: Set[str] = set()

    def inner(self) -> "Namespace":
        return Namespace(self._source, self._libraries, self)

    def is_library(self, path: str) -> bool:
        return path.partition(".")[0] in self._libraries

    def bind(self, name: str, paths: Paths, context: Context) -> None:
        variables = self._source.globals if name in self.declared_global else self.variables
        earlier = variables.get(name, ())
        is_alternative = context.is_conditional or name in self.declared_global
        # Where one branch binds `library` and another `library.compat`, today the second one runs.
        if not is_alternative or _extends(paths, earlier):
            variables[name] = paths
        elif not (context.is_guarded and _extends(earlier, paths)):
            variables[name] = tuple(dict.fromkeys(earlier + paths))

    def lookup(self, name: str) -> Paths:
        namespace: Optional[Namespace] = self
        while namespace is not None:
            if name in namespace.variables:
                return namespace.variables[name]
            namespace = namespace.outer
        if name in vars(builtins):
            return (f"builtins.{name}",)
        return (*(join(module, name) for module in self._source.star_imports), UNKNOWN)

    def paths(self, node: ast.AST) -> Paths:
        """All that an expression may stand for."""
        base, names = split_attributes(node)
        starts = NOT_KNOWN
        if isinstance(base, ast.Name):
            starts = self.lookup(base.id)
        elif isinstance(base, ast.IfExp) and not isinstance(base.orelse, ast.IfExp):
            starts = self.paths(base.body) + self.paths(base.orelse)
        elif isinstance(base, ast.Call) and isinstance(split_attributes(base.func)[0], ast.Name):
            starts = self._result(base)
        if not names or starts == NOT_KNOWN:
            return starts
        return tuple(".".join([start, *names]) if is_named(start) else start for start in starts)

    def _result(self, call: ast.Call) -> Paths:
        functions = self.paths(call.func)
        if functions == NOT_KNOWN:
            return functions
        texts = [string(argument) for argument in call.args]
        if functions[0] == "builtins.getattr" and len(texts) == 2 and texts[1]:
            return self.paths(ast.Attribute(call.args[0], texts[1], ast.Load()))
        if functions[0] in IMPORT_FUNCTIONS and texts and texts[0]:
            is_whole_path = functions[0] == IMPORT_FUNCTIONS[0]
            return (texts[0] if is_whole_path else texts[0].partition(".")[0],)
        return (LIBRARY_OBJECT if all(map(self.is_library, functions)) else UNKNOWN,)


def is_named(path: str) -> bool:
    """False for the markers that stand for an object without a name."""
    return path[-1] != ">"


def join(module: str, name: str) -> str:
    return module + name if module.endswith(".") else f"{module}.{name}"


def split_attributes(node: ast.AST) -> Tuple[ast.AST, List[str]]:
    """`f().a.b` as `f()` and the names `a` and `b`."""
    names: List[str] = []
    while isinstance(node, ast.Attribute):
        names.insert(0, node.attr)
        node = node.value
    return node, names


def last_word(node: ast.AST) -> str:
    """The last name in `a.b`, or in `a.b(c)`."""
    node = node.func if isinstance(node, ast.Call) else node
    return str(getattr(node, "attr", None) or getattr(node, "id", ""))


def string(node: object) -> Optional[str]:
    value = getattr(node, STRING_NODE._fields[0]) if type(node) is STRING_NODE else None
    return value if isinstance(value, str) else None


def _extends(longer: Paths, shorter: Paths) -> bool:
    return any(path.startswith(f"{start}.") for path in longer for start in shorter)
