"""What one file uses, imports and refers to.

A use is spelled in one of these ways, with every alias resolved:

    package.module.name              a name, or an import of it
    package.function(keyword=)       a call with that keyword
    .method()                        a call of a method, on an object of unknown type
    'text'  and  ['text']            a string, and a string that is used as a key
"""

import ast
import collections
import re
from typing import Any, Callable, Dict, Iterable, List, NamedTuple, Optional, Set, Tuple

MAIN = "<main>"  # The scope of `if __name__ == "__main__":`.

_VERSION_TEST = "<version test>"  # The alias of a variable that holds the result of one.
_VERSION_WORDS = re.compile(
    r"(?i)__version__|^version$|^(has|get)attr$|executing_eagerly|tf_?(major|version)|(^|_)tf_?v?[12]$"
)
_LOOKUP_ERRORS = {"AttributeError", "ImportError", "ModuleNotFoundError"}
_MAX_PROBE_STATEMENTS = 3  # A longer block that catches everything is a job, and not a test.


class Context(NamedTuple):
    scope: Tuple[str, ...] = ()
    """The names that some code has to mention before this code can run."""
    is_guarded: bool = False
    """Whether a test of the version, or an `except` clause, offers another way."""
    is_conditional: bool = False
    """Whether it is in a branch within its function."""


class Use(NamedTuple):
    text: str
    line: int
    context: Context


class Import(NamedTuple):
    module: str
    """With leading dots, if it is relative."""
    context: Context


class Scan(ast.NodeVisitor):
    """Collects the uses that `is_wanted`. `aliases_in(module)` gives an imported file's aliases."""

    def __init__(
        self, is_wanted: Callable[[str], bool], aliases_in: Callable[[str], Dict[str, str]]
    ) -> None:
        self._is_wanted, self._aliases_in, self._context = is_wanted, aliases_in, Context()
        self.uses: List[Use] = []
        self.imports: List[Import] = []
        self.aliases: Dict[str, str] = {}
        self.mentions: Dict[Tuple[str, ...], Set[str]] = collections.defaultdict(set)
        self.provided: Set[str] = set()
        """The uses that the file makes work by itself, by an assignment or a definition."""

    def visit_Import(self, node: ast.Import) -> None:
        for name in node.names:
            top = name.name.partition(".")[0]
            self._bind(name.asname or top, name.name if name.asname else top)
            self._use(name.name, node)
            self.imports.append(Import(name.name, self._context))

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        module = "." * node.level + (node.module or "")
        passed_on = self._aliases_in(module)
        for name in node.names:
            path = f"{module}.{name.name}" if node.module else module + name.name
            if name.name == "*":
                self.aliases.update(passed_on)
                path = module
            else:
                self._bind(name.asname or name.name, passed_on.get(name.name, path))
            if name.asname:
                self._mention(name.name)
            self._use(path, node)
            self.imports.append(Import(path, self._context))

    def visit_Assign(self, node: ast.Assign) -> None:
        path = self._path(node.value) or (
            _VERSION_TEST if self._tests_version(node.value) else None
        )
        self.visit(node.value)
        for target in node.targets:
            if isinstance(target, ast.Name):
                if path is not None:
                    self._bind(target.id, path)
            elif self._path(target) is not None:
                self.provided.add(str(self._path(target)))
            else:
                self.visit(target)

    def visit_Name(self, node: ast.Name) -> None:
        self._mention(node.id)

    def visit_Attribute(self, node: ast.Attribute) -> None:
        path = self._path(node)
        if path is None:
            self._mention(node.attr)
            self.visit(node.value)
        else:
            self._mention(*path.split("."))
            self._use(path, node)

    def visit_Call(self, node: ast.Call) -> None:
        path = self._path(node.func)
        if path is not None:
            for keyword in node.keywords:
                self._use(f"{path}({keyword.arg}=)", node)
        elif isinstance(node.func, ast.Attribute):
            self._use(f".{node.func.attr}()", node)
        self.generic_visit(node)

    def visit_Subscript(self, node: ast.Subscript) -> None:
        # Before Python 3.9, the key is wrapped in an Index.
        key = _string(node.slice) or _string(getattr(node.slice, "value", None))
        if key is not None:
            self._use(f"[{key!r}]", node)
        self.generic_visit(node)

    def visit_Constant(self, node: ast.AST) -> None:
        text = _string(node)
        if text is not None and text.isidentifier():
            self._mention(text)  # Programs pick functions by name.
            self._use(repr(text), node)

    visit_Str = visit_Constant  # before Python 3.8

    def visit_Module(self, node: ast.Module) -> None:
        self._visit_in(node.body)

    def visit_FunctionDef(self, node: Any, owner: Optional[ast.ClassDef] = None) -> None:
        self._visit_in([*node.decorator_list, node.args])
        self.provided.add(f".{node.name}()")
        # A decorator, a base class or Python itself may call it without saying its name.
        is_implicit = node.decorator_list or (owner and (owner.bases or node.name[:2] == "__"))
        names = ([owner.name] if owner else []) + ([] if is_implicit else [node.name])
        # The scope of a function that nothing has to name must still differ from the module's.
        scope = (*self._context.scope, *(names or [""]))
        self._visit_in(node.body, scope=scope, is_conditional=False)

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        self._visit_in([*node.decorator_list, *node.bases])
        for statement in node.body:
            if isinstance(statement, ast.FunctionDef):
                self.visit_FunctionDef(statement, node)
            else:
                self.visit(statement)

    def visit_Lambda(self, node: ast.Lambda) -> None:
        self._visit_in([node.args, node.body], is_conditional=True)

    def visit_If(self, node: ast.If) -> None:
        if "__name__" in _words(node.test):
            self._visit_in(node.body, scope=(*self._context.scope, MAIN))
            self._visit_in(node.orelse)
        else:
            self._visit_branches(node.test, node.body, node.orelse)
            if self._tests_version(node.test) and isinstance(node.body[-1], ast.Return):
                self._context = self._context._replace(is_guarded=True)

    def visit_IfExp(self, node: ast.IfExp) -> None:
        self._visit_branches(node.test, [node.body, node.orelse])

    def visit_BoolOp(self, node: ast.BoolOp) -> None:
        self._visit_branches(node.values[0], node.values[1:])

    def visit_Try(self, node: ast.Try) -> None:
        caught = {word for case in node.handlers for word in _words(case.type)}
        catches_all = any(case.type is None for case in node.handlers) or "Exception" in caught
        is_probe = caught & _LOOKUP_ERRORS or (
            catches_all and len(node.body) <= _MAX_PROBE_STATEMENTS
        )
        is_guarded = self._context.is_guarded or bool(is_probe)
        self._visit_in(node.body + node.orelse, is_guarded=is_guarded)
        self._visit_in(node.handlers, is_guarded=is_guarded, is_conditional=True)
        self._visit_in(node.finalbody)

    def _visit_branches(self, test: ast.AST, *branches: Iterable[ast.AST]) -> None:
        is_guarded = self._context.is_guarded or self._tests_version(test)
        self._visit_in([test], is_guarded=is_guarded)
        for branch in branches:
            self._visit_in(branch, is_guarded=is_guarded, is_conditional=True)

    def _visit_in(self, nodes: Iterable[ast.AST], **changes: Any) -> None:
        outer, self._context = self._context, self._context._replace(**changes)
        for node in nodes:
            self.visit(node)
        self._context = outer

    def _tests_version(self, node: ast.AST) -> bool:
        return any(
            self.aliases.get(word) == _VERSION_TEST or _VERSION_WORDS.search(word)
            for word in _words(node)
        )

    def _path(self, node: ast.AST) -> Optional[str]:
        """The full name of `a.b.c`, if `a` comes from an import."""
        if isinstance(node, ast.Attribute):
            parent = self._path(node.value)
            return parent and f"{parent}.{node.attr}"
        path = self.aliases.get(node.id) if isinstance(node, ast.Name) else None
        return None if path == _VERSION_TEST else path

    def _bind(self, name: str, path: str) -> None:
        # Of two alternatives, `library.compat` is the one that newer versions take.
        is_fallback = self._context.is_guarded and self.aliases.get(name, "").startswith(f"{path}.")
        if not is_fallback:
            self.aliases[name] = path

    def _mention(self, *names: str) -> None:
        self.mentions[self._context.scope].update(names)

    def _use(self, text: str, node: Any) -> None:
        if self._is_wanted(text):
            self.uses.append(Use(text, node.lineno, self._context))


def _string(node: Any) -> Optional[str]:
    kind = type(node).__name__
    value = node.value if kind == "Constant" else node.s if kind == "Str" else None
    return value if isinstance(value, str) else None


def _words(node: Optional[ast.AST]) -> Set[str]:
    inner = ast.walk(node) if node else ()
    return {getattr(part, "id", "") or getattr(part, "attr", "") for part in inner} - {""}
