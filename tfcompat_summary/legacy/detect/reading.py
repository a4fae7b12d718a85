"""Reads the statements of a file into a `Source`."""

import ast
import warnings
from typing import Any, Container, List, NamedTuple, Optional, Sequence, Tuple, Union

from . import guards
from .expressions import ExpressionReader
from .namespace import NOT_KNOWN, Namespace, is_named, join, last_word
from .source import HERE, MAIN, TOP, VERSION_TEST, Context, Scope, Source

UNREADABLE = (MemoryError, OSError, RecursionError, SyntaxError, ValueError)

# A function with one of these decorators still runs only if some code names it.
_PLAIN_DECORATORS = {
    *("abstractmethod", "add_arg_scope", "cached_property", "classmethod", "contextmanager"),
    *("dataclass", "function", "lru_cache", "property", "setter", "staticmethod", "wraps"),
}
# Any unknown name may come from a `*`. Of the libraries, only these are worth that doubt.
_TELLING_STARS = ("keras.callbacks", "keras.optimizers")


class Vocabulary(NamedTuple):
    """What the reader has to know of the catalogue."""

    libraries: Container[str]
    signs: Container[str]


def parse(text: Union[bytes, str], path: str = "<unknown>") -> ast.Module:
    with warnings.catch_warnings():  # Old code is full of escapes that Python now warns about.
        warnings.simplefilter("ignore")
        return ast.parse(text, path)


def read(text: Union[bytes, str], path: str, vocabulary: Vocabulary) -> Source:
    """Raises one of UNREADABLE unless it is Python 3."""
    tree = parse(text, path)
    source = Source()
    namespace = Namespace(source, vocabulary.libraries)

    # A function sees the globals as they are once the file has run, so it is read later.
    functions: List[_Body] = []
    _Block(source, TOP, namespace, vocabulary.signs, functions).read(tree.body, Context())
    for block, body, context in functions:
        block.read(body, context)
    source.statements.sort()
    return source


class _Block:
    """Reads the statements of one scope."""

    def __init__(
        self,
        source: Source,
        name: str,
        namespace: Namespace,
        signs: Container[str],
        functions: List["_Body"],
    ) -> None:
        self._source = source
        self._name = name
        self._scope = source.scopes[name]
        self._namespace = namespace
        self._signs = signs
        self._functions = functions
        self._expressions = ExpressionReader(source, self._scope, namespace, signs)

    def read(self, statements: Sequence[ast.stmt], context: Context) -> None:
        for node in statements:
            self._start_statement(node, context)
            read = getattr(self, f"_read_{type(node).__name__}", self._read_other)
            context = read(node, context) or context

    def _start_statement(self, node: Any, context: Context) -> None:
        self._source.statements.append((node.lineno, self._name))
        self._source.contexts[node.lineno] = context

    def _read_other(self, node: Any, context: Context) -> None:
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.stmt):
                self.read([child], context)
            elif type(child).__name__ == "match_case":
                self._read_other(child, context._replace(is_conditional=True))
            else:
                self._expressions.read(child, context)

    def _read_Import(self, node: ast.Import, context: Context) -> None:
        for name in node.names:
            top = name.name.partition(".")[0]
            self._expressions.import_(name.name, node.lineno, context)
            self._bind_import(name.asname or top, name.name if name.asname else top, context)

    def _read_ImportFrom(self, node: ast.ImportFrom, context: Context) -> None:
        module = "." * node.level + (node.module or "")
        for name in node.names:
            path = module if name.name == "*" else join(module, name.name)
            self._expressions.import_(path, node.lineno, context)
            if name.name != "*":
                self._bind_import(name.asname or name.name, path, context)
            elif module.endswith(_TELLING_STARS) or not self._namespace.is_library(module):
                self._source.star_imports.append(module)

    def _bind_import(self, name: str, path: str, context: Context) -> None:
        self._namespace.bind(name, (path,), context)
        if context.is_guarded and "." in path:
            self._source.optional_imports.add(path)

    def _read_Global(self, node: ast.Global, context: Context) -> None:
        self._namespace.declared_global.update(node.names)

    def _read_Assign(self, node: ast.Assign, context: Context) -> None:
        self._assign(node.targets, node.value, context)

    def _read_AnnAssign(self, node: ast.AnnAssign, context: Context) -> None:
        if node.value is not None:
            self._assign([node.target], node.value, context)

    def _assign(self, targets: Sequence[ast.expr], value: ast.expr, context: Context) -> None:
        self._expressions.read(value, context)
        paths = self._value(value)
        for target in targets:
            is_split_version = paths == (VERSION_TEST,) and isinstance(target, ast.Tuple)
            for part in getattr(target, "elts", ()) if is_split_version else [target]:
                if isinstance(part, ast.Name):
                    self._expressions.arguments.assign(part.id, value)
                    self._namespace.bind(part.id, paths, context)
                else:
                    self._expressions.read(part, context)

    def _value(self, node: ast.expr) -> Tuple[str, ...]:
        paths = self._namespace.paths(node)
        is_version = paths[0].endswith((".__version__", ".VERSION"))
        if is_version or (not is_named(paths[0]) and guards.is_version_test(node, self._namespace)):
            return (VERSION_TEST,)
        return paths

    def _read_FunctionDef(self, node: Any, context: Context) -> None:
        arguments = node.args
        self._read_all([*arguments.defaults, *filter(None, arguments.kw_defaults)], context)
        name = self._define(node, context, is_class=False)
        # A method does not see the variables of its class.
        outer = self._namespace.outer if self._scope.is_class else None
        namespace = (outer or self._namespace).inner()
        parameters = [x for x in ast.iter_child_nodes(arguments) if isinstance(x, ast.arg)]
        namespace.variables.update(dict.fromkeys((x.arg for x in parameters), NOT_KNOWN))
        if self._source.globals.get("annotations") != ("__future__.annotations",):
            annotations = [node.returns, *(parameter.annotation for parameter in parameters)]
            self._read_all(list(filter(None, annotations)), context)
        inside = context._replace(is_conditional=False)
        self._functions.append((self._block(name, namespace), node.body, inside))

    _read_AsyncFunctionDef = _read_FunctionDef

    def _read_ClassDef(self, node: ast.ClassDef, context: Context) -> None:
        self._read_all([*node.bases, *node.keywords], context)
        bases = [path for base in node.bases for path in self._namespace.paths(base)]
        name = self._define(node, context, is_class=True)
        self._source.scopes[name].bases += bases
        self._block(name, self._namespace.inner()).read(node.body, context)

    def _define(self, node: Any, context: Context, is_class: bool) -> str:
        self._read_all(node.decorator_list, context)
        name = node.name if self._name in (TOP, MAIN) else f"{self._name}.{node.name}"
        is_registered = not _PLAIN_DECORATORS.issuperset(map(last_word, node.decorator_list))
        # Definitions of one name, as in the branches of an `if`, share a scope.
        self._source.scopes.setdefault(name, Scope(is_class, is_registered))
        self._scope.children.append(name)
        self._namespace.bind(node.name, (f"{HERE}.{name}",), context)
        return name

    def _read_If(self, node: ast.If, context: Context) -> Optional[Context]:
        """Returns the context of the statements that follow, if a guard has returned early."""
        if self._name == TOP and guards.is_main_test(node.test):
            self._source.scopes.setdefault(MAIN, Scope())
            self._block(MAIN, self._namespace).read(node.body, context)
            self.read(node.orelse, context)
            return None
        following, branch = None, context
        while True:  # A long chain of `elif` is as deep a tree, so it is not read by recursion.
            branch = guards.under_test(node.test, self._namespace, branch)
            self._expressions.read(node.test, branch)
            if branch.guards_calls and isinstance(node.body[-1], (ast.Continue, ast.Return)):
                following = branch._replace(is_conditional=context.is_conditional)
            branch = branch._replace(is_conditional=True)
            self.read(node.body, branch)
            if not (len(node.orelse) == 1 and isinstance(node.orelse[0], ast.If)):
                self.read(node.orelse, branch)
                return following
            node = node.orelse[0]
            self._start_statement(node, branch)

    def _read_Try(self, node: ast.Try, context: Context) -> None:
        handlers = guards.handlers_of_try(node)
        self._source.handlers += [handler._replace(scope=self._name) for handler in handlers]
        guarded = guards.under_handlers(handlers, context)
        self.read(node.body, guarded)
        afterwards = context._replace(is_guarded=guarded.is_guarded)
        self.read(node.orelse, afterwards)
        if guarded.guards_calls and guards.names_a_library(node.body, self._namespace):
            afterwards = guarded  # The `except` clause is the way for another version.
        for case in node.handlers:
            self._start_statement(case, afterwards._replace(is_conditional=True))
            self._read_other(case, afterwards._replace(is_conditional=True))
        self.read(node.finalbody, context)

    _read_TryStar = _read_Try

    def _read_With(self, node: ast.With, context: Context) -> None:
        handlers = guards.handlers_of_with(node)
        self._source.handlers += [handler._replace(scope=self._name) for handler in handlers]
        self._read_all(node.items, context)
        self.read(node.body, guards.under_handlers(handlers, context))

    def _read_all(self, expressions: Sequence[ast.AST], context: Context) -> None:
        for node in expressions:
            self._expressions.read(node, context)

    def _block(self, name: str, namespace: Namespace) -> "_Block":
        return _Block(self._source, name, namespace, self._signs, self._functions)


_Body = Tuple[_Block, Sequence[ast.stmt], Context]
