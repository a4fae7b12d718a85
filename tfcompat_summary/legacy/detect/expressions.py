"""Notes what the expressions of one scope refer to."""

import ast
from typing import Any, Container, Iterable, List, Tuple

from . import guards
from .namespace import IMPORT_FUNCTIONS, Namespace, is_named, last_word, split_attributes, string
from .source import ANY_NAME, HERE, UNKNOWN, VERSION_TEST, Context, Reference, Scope, Source

_Work = List[Tuple[ast.AST, Context]]

# These find a function by a name that only their data holds.
_LOADERS = {"load", "loads", "locate"}
_READS_OWN_GLOBALS = {"builtins.eval", "builtins.globals", "builtins.locals"}


class ExpressionReader:
    """It keeps a stack of its own, since generated code can nest deeper than Python recurses."""

    def __init__(
        self, source: Source, scope: Scope, namespace: Namespace, signs: Container[str]
    ) -> None:
        self._source = source
        self._scope = scope
        self._namespace = namespace
        self._signs = signs

    def read(self, root: ast.AST, context: Context) -> None:
        work: _Work = [(root, context)]
        while work:
            node, context = work.pop()
            read = _READERS.get(type(node).__name__)
            if read is None:
                work += reversed(_within(ast.iter_child_nodes(node), context))
            else:
                work += reversed(read(self, node, context))

    def refer(self, path: str, line: int, context: Context, keywords: Tuple[str, ...] = ()) -> None:
        optional = [
            start for start in self._source.optional_imports if f"{path}.".startswith(f"{start}.")
        ]
        reference = Reference(path, line, context, keywords, max(optional, default="", key=len))
        self._scope.references.append(reference)

    def name(self, node: Any, context: Context, keywords: Tuple[str, ...] = ()) -> _Work:
        """Read a variable, or a chain of attributes."""
        base, names = split_attributes(node)
        if not isinstance(node.ctx, ast.Load):
            return self._target(node, context)
        for name in names:
            self._source.lookups[name].append(node.lineno)
        if names and _is_self(base):
            self._scope.own_reads.append((names[0], node.lineno))
        elif names and isinstance(base, ast.Call) and last_word(base) == "super":
            self._scope.super_reads.add(names[0])
        for path in self._namespace.paths(node):
            if path in (UNKNOWN, VERSION_TEST):
                self._scope.attributes.update(names)
            elif is_named(path) and not path.startswith("builtins."):
                self.refer(path, node.lineno, context, keywords)
        return [] if isinstance(base, ast.Name) else [(base, context)]

    def _target(self, node: Any, context: Context) -> _Work:
        if isinstance(node, ast.Name):
            # The variable of a comprehension hides the outer one only for a while.
            self._namespace.bind(node.id, (UNKNOWN,), context._replace(is_conditional=True))
            return []
        if _is_self(node.value):
            self._scope.own_writes.add(node.attr)
            return []
        paths = self._namespace.paths(node)
        self._source.assigned.update(path if is_named(path) else f".{node.attr}" for path in paths)
        return [] if all(map(is_named, paths)) else [(node.value, context)]

    def call(self, node: ast.Call, context: Context) -> _Work:
        work = _within([*node.args, *(keyword.value for keyword in node.keywords)], context)
        if not isinstance(node.func, (ast.Attribute, ast.Name)):
            return [(node.func, context), *work]
        function = self._namespace.paths(node.func)[0]
        if isinstance(node.func, ast.Attribute) and not self._namespace.is_library(function):
            self._sign(f".{node.func.attr}()", node.lineno, context)
        self._note_lookup_by_name(function, node, context)
        keywords = tuple(keyword.arg for keyword in node.keywords if keyword.arg)
        return self.name(node.func, context, keywords) + work

    def _note_lookup_by_name(self, function: str, node: ast.Call, context: Context) -> None:
        line, texts = node.lineno, [string(argument) or ANY_NAME for argument in node.args]
        if function in ("builtins.getattr", "builtins.hasattr") and len(texts) > 1:
            if function == "builtins.hasattr" or len(texts) > 2:
                self._source.tests[texts[1]].append(line)
                return
            self._source.lookups[texts[1]].append(line)
            for path in filter(is_named, self._namespace.paths(node)):
                self.refer(path, line, context)
        elif function in IMPORT_FUNCTIONS and texts:
            self.import_(texts[0], line, context)
        elif function in _READS_OWN_GLOBALS:
            self.refer(HERE, line, context)
        elif function.endswith(".find_spec"):
            self._source.tests[ANY_NAME].append(line)
        elif function.rpartition(".")[2] in _LOADERS:
            self._source.lookups[ANY_NAME].append(line)

    def import_(self, path: str, line: int, context: Context) -> None:
        self._source.import_lines.append(line)
        for name in path.split("."):
            self._source.lookups[name].append(line)
        if self._namespace.is_library(path):
            self._scope.references.append(Reference(path, line, context))
        elif path != ANY_NAME:
            self._scope.imports.append(Reference(path, line, context))

    def subscript(self, node: ast.Subscript, context: Context) -> _Work:
        # Before Python 3.9, the key is wrapped in an Index.
        key = string(node.slice) or string(getattr(node.slice, "value", None))
        if key is not None:
            self._sign(f"[{key!r}]", node.lineno, context)
        return _within([node.value, node.slice], context)

    def constant(self, node: Any, context: Context) -> _Work:
        text = string(node)
        if text is not None and text.isidentifier():
            self._scope.attributes.add(text)
            self._sign(repr(text), node.lineno, context)
        return []

    def lambda_(self, node: ast.Lambda, context: Context) -> _Work:
        return _within([node.args, node.body], context._replace(is_conditional=True))

    def if_expression(self, node: ast.IfExp, context: Context) -> _Work:
        return self._branches(node.test, [node.body, node.orelse], context)

    def boolean(self, node: ast.BoolOp, context: Context) -> _Work:
        return self._branches(node.values[0], node.values[1:], context)

    def _branches(self, test: ast.AST, branches: Iterable[ast.AST], context: Context) -> _Work:
        context = guards.under_test(test, self._namespace, context)
        return [(test, context), *_within(branches, context._replace(is_conditional=True))]

    def _sign(self, text: str, line: int, context: Context) -> None:
        if text in self._signs:
            self._scope.signs.append(Reference(text, line, context))


_READERS: Any = {
    "Attribute": ExpressionReader.name,
    "BoolOp": ExpressionReader.boolean,
    "Call": ExpressionReader.call,
    "Constant": ExpressionReader.constant,
    "IfExp": ExpressionReader.if_expression,
    "Lambda": ExpressionReader.lambda_,
    "Name": ExpressionReader.name,
    "Str": ExpressionReader.constant,
    "Subscript": ExpressionReader.subscript,
}


def _within(nodes: Iterable[ast.AST], context: Context) -> _Work:
    return [(node, context) for node in nodes]


def _is_self(node: ast.AST) -> bool:
    return isinstance(node, ast.Name) and node.id == "self"
