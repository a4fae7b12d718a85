"""Notes what the expressions of one scope refer to."""

import ast
from typing import Any, Callable, Container, Dict, Iterable, List, Tuple

from ..catalogue.keras_signs import TF_OP_ON_INPUT
from ..engine.rows import is_within
from . import guards
from .arguments import Arguments
from .namespace import (
    IMPORT_FUNCTIONS,
    NOT_KNOWN,
    STRING_NODE,
    Namespace,
    Paths,
    is_named,
    last_word,
    split_attributes,
    string,
)
from .source import ANY_NAME, HERE, UNKNOWN, VERSION_TEST, Context, Reference, Scope, Source

_Work = List[Tuple[ast.AST, Context]]

_READ_OWN_GLOBALS = ("builtins.eval", "builtins.globals", "builtins.locals")
_RUN_ALL_CLASSES = ("test.main", "fire.Fire")
# A call of a function with one of these names may reach code that it does not spell.
_REFLECTIVE = {
    name.rpartition(".")[2]
    for name in (
        *("find_spec", "getattr", "hasattr"),
        *(*IMPORT_FUNCTIONS, *_READ_OWN_GLOBALS, *_RUN_ALL_CLASSES),
    )
}


class ExpressionReader:
    """It keeps a stack of its own, since generated code can nest deeper than Python recurses."""

    def __init__(
        self, source: Source, scope: Scope, namespace: Namespace, signs: Container[str]
    ) -> None:
        self._source = source
        self._scope = scope
        self._namespace = namespace
        self._signs = signs
        self.arguments = Arguments(namespace)

    def read(self, root: ast.AST, context: Context) -> None:
        work: _Work = [(root, context)]
        while work:
            node, context = work.pop()
            more = _READERS.get(type(node), _children)(self, node, context)
            if more:
                work += reversed(more)

    def variable(self, node: ast.Name, context: Context) -> _Work:
        if not isinstance(node.ctx, ast.Load):
            self.arguments.forget(node.id)
            # The variable of a comprehension hides the outer one only for a while.
            self._namespace.bind(node.id, NOT_KNOWN, context._replace(is_conditional=True))
            return []
        paths = self._namespace.lookup(node.id)
        if paths == ("builtins.hasattr",):  # It is passed on, and will be called elsewhere.
            self._source.tests[ANY_NAME].append(node.lineno)
        return [] if paths == NOT_KNOWN else self._name(node, paths, context)

    def attribute(self, node: ast.Attribute, context: Context) -> _Work:
        if not isinstance(node.ctx, ast.Load):
            return self._target(node, context)
        return self._name(node, self._namespace.paths(node), context)

    def _name(
        self, node: Any, paths: Paths, context: Context, marks: Tuple[str, ...] = ()
    ) -> _Work:
        """Read a variable, or a chain of attributes, that stands for `paths`."""
        base, names = split_attributes(node)
        for name in names:
            self._source.lookups[name].append(node.lineno)
        for path in paths:
            if path in (UNKNOWN, VERSION_TEST):
                self._scope.attributes.update(names)
            elif is_named(path) and not path.startswith("builtins."):
                self._refer(path, node.lineno, context, marks, is_variable=not names)
        if isinstance(base, ast.Name):
            if names and base.id == "self" and not context.is_guarded:
                self._scope.own_reads.add(names[0])
            return []
        if last_word(base) == "super" and not context.is_guarded:
            self._scope.super_reads.add(names[0])
        return [(base, context)]

    def _refer(
        self,
        path: str,
        line: int,
        context: Context,
        marks: Tuple[str, ...] = (),
        is_variable: bool = False,
    ) -> None:
        starts = (start for start in self._source.optional_imports if is_within(path, start))
        optional_import = max(starts, default="", key=len) if self._source.optional_imports else ""
        reference = Reference(path, line, context, marks, is_variable, optional_import)
        self._scope.references.append(reference)

    def _target(self, node: Any, context: Context) -> _Work:
        if isinstance(node.value, ast.Name) and node.value.id == "self":
            self._scope.own_writes.add(node.attr)
            return []
        paths = self._namespace.paths(node)
        self._source.assigned.update(path if is_named(path) else f".{node.attr}" for path in paths)
        return [(node.value, context)]

    def call(self, node: ast.Call, context: Context) -> _Work:
        work = _within([*node.args, *(keyword.value for keyword in node.keywords)], context)
        if not isinstance(node.func, (ast.Attribute, ast.Name)):
            return [(node.func, context), *work]
        paths = self._namespace.paths(node.func)
        marks = self.arguments.marks(node)
        self._note_signs_of_call(paths[0], node, marks, context)
        if not (context.is_conditional or context.is_guarded):
            self._scope.calls.update(p if is_named(p) else f".{last_word(node)}" for p in paths)
        if paths[0].rpartition(".")[2] in _REFLECTIVE:
            self._note_reflection(paths[0], node, context)
        return self._name(node.func, paths, context, marks) + work

    def _note_signs_of_call(
        self, function: str, node: ast.Call, marks: Tuple[str, ...], context: Context
    ) -> None:
        texts = self.arguments.texts(node)
        if isinstance(node.func, ast.Attribute) and not self._namespace.is_library(function):
            texts += [f".{node.func.attr}({mark})" for mark in ("", *marks)]
            if node.func.attr == "get" and node.args:
                texts.append(f"{last_word(node.func.value)}[{string(node.args[0])!r}]")
        elif self.arguments.gives_keras_tensor_to_op(function, node):
            texts.append(TF_OP_ON_INPUT)
        for text in texts:
            self._sign(text, node.lineno, context)

    def _note_reflection(self, function: str, node: ast.Call, context: Context) -> None:
        line, texts = node.lineno, [string(argument) or ANY_NAME for argument in node.args]
        if function in ("builtins.getattr", "builtins.hasattr") and len(texts) > 1:
            if function == "builtins.hasattr" or len(texts) > 2:
                self._source.tests[texts[1]].append(line)
                return
            self._source.lookups[texts[1]].append(line)
            for path in filter(is_named, self._namespace.paths(node)):
                self._refer(path, line, context)
        elif function in IMPORT_FUNCTIONS and texts:
            self.import_(texts[0], line, context)
        elif function in _READ_OWN_GLOBALS:
            self._refer(HERE, line, context)
        elif function.endswith(_RUN_ALL_CLASSES):
            self._refer(f"{HERE}.{ANY_NAME}", line, context)
        elif function.endswith(".find_spec"):
            self._source.tests[ANY_NAME].append(line)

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
            if isinstance(node.ctx, ast.Load):
                self._sign(f"{last_word(node.value)}[{key!r}]", node.lineno, context)
        return _within([node.value, node.slice], context)

    def constant(self, node: Any, context: Context) -> _Work:
        text = string(node)
        if text is not None and text.isidentifier():
            self._scope.attributes.add(text)
            self._sign(repr(text), node.lineno, context)
        return []

    def lambda_(self, node: ast.Lambda, context: Context) -> _Work:
        self.arguments.forget_those_hidden_by(node)
        return _within([node.args, node.body], context._replace(is_conditional=True))

    def comprehension(self, node: ast.expr, context: Context) -> _Work:
        self.arguments.forget_those_hidden_by(node)
        return _children(self, node, context)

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


def _children(_: ExpressionReader, node: ast.AST, context: Context) -> _Work:
    # An operator has no fields, and so nothing to read.
    return [(child, context) for child in ast.iter_child_nodes(node) if child._fields]


_READERS: Dict[type, Callable[[ExpressionReader, Any, Context], _Work]] = {
    ast.Attribute: ExpressionReader.attribute,
    ast.BoolOp: ExpressionReader.boolean,
    ast.Call: ExpressionReader.call,
    ast.DictComp: ExpressionReader.comprehension,
    ast.GeneratorExp: ExpressionReader.comprehension,
    ast.IfExp: ExpressionReader.if_expression,
    ast.Lambda: ExpressionReader.lambda_,
    ast.ListComp: ExpressionReader.comprehension,
    ast.Name: ExpressionReader.variable,
    ast.Subscript: ExpressionReader.subscript,
    STRING_NODE: ExpressionReader.constant,
}


def _within(nodes: Iterable[ast.AST], context: Context) -> _Work:
    return [(node, context) for node in nodes]
